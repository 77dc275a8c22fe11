"""Grades a class on every core, skipping work that has not changed."""

import os
import shutil
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from nbgrader.converters import Autograde
from traitlets.utils.importstring import import_item

from phmlib.classroom.grading.grader import Grader
from phmlib.classroom.grading.preprocessors import to_grade
from phmlib.classroom.grading.results import results
from phmlib.classroom.grading.submission import BOOKKEEPING
from phmlib.classroom.notebooks import notebook_bytes, write_whole


def students_to_grade(grader: Grader, *, force: bool = False) -> list[str]:
    """Those whose work or tests have changed since they were last graded, or who never were."""
    assignment = grader.assignment

    def has_notebooks(student: str) -> bool:
        folder = assignment.folder("autograded", student)
        return all((folder / f"{name}.ipynb").exists() for name in assignment.templates)

    return [r.student for r in results(grader) if force or r.not_graded or not has_notebooks(r.student)]


def copy_bookkeeping(grader: Grader, student: str, step: str) -> None:
    """Formgrader and the exchange look for the submission's timestamp beside each step's files."""
    for name in BOOKKEEPING:
        original = grader.assignment.folder("submitted", student) / name
        if original.is_file() and not original.is_symlink():
            write_whole(grader.assignment.folder(step, student) / name, original.read_bytes())


def _grade_one(grader: Grader, student: str, steps: list[Any]) -> None:
    assignment = grader.assignment
    graded = assignment.folder("autograded", student)
    # Removed first, so that an interrupted run cannot leave an old notebook beside new marks.
    shutil.rmtree(graded, ignore_errors=True)
    try:
        for name, notebook in to_grade(grader, student).items():
            names = {"student": student, "assignment": assignment.name, "notebook": name}
            resources = {"phm": grader, "nbgrader": {**names, "db_url": assignment.course.folders.db_url}}
            for step in steps:
                notebook, resources = step(notebook, resources)
            copy_bookkeeping(grader, student, "autograded")
            write_whole(graded / f"{name}.ipynb", notebook_bytes(notebook))
    except Exception as error:
        grader.refuse(student, error)


def grade(grader: Grader, students: list[str], workers: int | None = None) -> Generator[str, None, None]:
    """Grade `students`, yielding each as it is finished."""
    course = grader.assignment.course
    converter = Autograde(coursedir=course.folders, config=course.config)
    named = [*converter.sanitize_preprocessors, *converter.autograde_preprocessors]
    steps = [(import_item(kind) if isinstance(kind, str) else kind)(parent=converter) for kind in named]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Threads suffice: each spends its time waiting for a process of its own.
    with ThreadPoolExecutor(workers or cores) as pool:
        try:
            if students:
                pool.submit(grader.require_sound_tests).result()  # in a worker, which keeps its warm process
            futures = {pool.submit(_grade_one, grader, student, steps): student for student in students}
            for future in as_completed(futures):
                future.result()
                yield futures[future]
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            grader.cancel()
            raise
