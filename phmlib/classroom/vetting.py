"""Refuses an assignment's folder if it holds a stray copy of the source, as editors and backups leave."""

import re
from itertools import combinations
from pathlib import Path

from phmlib.classroom import CourseError
from phmlib.classroom.course import Course
from phmlib.classroom.notebooks import grade_id, read_notebook

_SECRET = re.compile(rb"BEGIN (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def _marked_cells(path: Path) -> set[tuple[str, str]]:
    return {(grade_id(cell), cell["source"]) for cell in read_notebook(path)["cells"] if grade_id(cell)}


def require_no_stray_copy(course: Course, assignment: str) -> None:
    """A backup would go out to students with its answers, and a second notebook would claim their work."""
    folder = course.source / assignment
    for name in course.companion_files(assignment):
        if _SECRET.search((folder / name).read_bytes()):
            raise CourseError(
                f"{folder / name} holds solutions or hidden tests, and every file in that folder goes to "
                "students. Move it out of source/."
            )
    for first, second in combinations(course.source_notebooks(assignment), 2):
        ours, theirs = _marked_cells(first), _marked_cells(second)
        if 2 * len(ours & theirs) > max(len(ours), len(theirs)):
            raise CourseError(
                f"{first.name} and {second.name} in {folder} are copies of one notebook, so a student's work "
                "could be taken for either. Move one out of that folder."
            )
