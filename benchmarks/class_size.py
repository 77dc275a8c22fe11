"""Times an instructor's commands on a simulated class and on one ten times as large, and a regrade of each.

Run as `python benchmarks/class_size.py [STUDENTS]`.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from measuring import SCRIPTS, seconds
from table import record

from phmlib.classroom.course import Course
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.initialise import initialise
from phmlib.classroom.notebooks import notebook_bytes, read_notebook
from phmlib.classroom.rehearsal import PREFIX, clear_simulated
from phmlib.classroom.running.launcher import USUAL_LIBRARIES
from phmlib.classroom.simulate import simulate

NAME = "02a-summaries"


def cost(course: Course, *arguments: object) -> tuple[float, int]:
    """The seconds that `phm` takes, and the peak of its own memory, apart from the notebooks' processes."""
    began, peak = time.perf_counter(), 0
    command = [SCRIPTS / "phm", *map(str, arguments)]
    process = psutil.Popen(command, cwd=course.root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while (status := process.poll()) is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if status:
        sys.exit(f"phm {arguments[0]} failed.")
    return time.perf_counter() - began, peak


def make_download(assignment: Assignment, students: int, folder: Path) -> None:
    """A folder for each simulated student, under a name that `phm collect` will take."""
    simulate(assignment, students, seed=students)
    for student in assignment.students():
        shutil.copytree(assignment.folder("submitted", student), folder / student.replace(PREFIX, "s"))
    clear_simulated(assignment.course)


def regrade(course: Course) -> float:
    path = next(course.submitted.glob(f"s0001/{NAME}/*.ipynb"))
    resubmission = read_notebook(path)
    resubmission["cells"][-1]["source"] += " "
    path.write_bytes(notebook_bytes(resubmission))
    return seconds(course.root, "phm", "grade", NAME)


def term(students: int) -> dict[str, tuple[float, int]]:
    with tempfile.TemporaryDirectory() as folder:
        initialise(Path(folder, "course"))
        course = Course.find(Path(folder, "course"))
        make_download(assignment := Assignment.load(course, NAME), students, Path(folder, "download"))
        costs = {
            "collect": cost(course, "collect", NAME, Path(folder, "download")),
            "grade": cost(course, "grade", NAME),
            "export": cost(course, "export", NAME),
        }
        whole, again = costs["grade"][0], sorted(regrade(course) for _ in range(3))[1]
        # No regrade can be quicker than a Python that only imports what the notebook runs on.
        needed = ", ".join(["IPython", *USUAL_LIBRARIES, *assignment.libraries])
        floor = min(seconds(course.root, "python", "-c", f"import {needed}") for _ in range(3))
    detail = (
        f"{again:.1f} s against {whole:.1f} s; the imports alone take {floor:.1f} s ({whole / floor:.1f}x)"
    )
    record(f"Regrading one resubmission in {students:,}", NAME, whole / again, 10, detail=detail)
    return costs


def main(students: int = 200) -> None:
    usual, large = term(students), term(10 * students)
    for command, (spent, memory) in usual.items():
        more_spent, more_memory = large[command]
        detail = (
            f"{spent:.1f} s, then {more_spent:.1f} s; {memory / 1e6:.0f} MB, then {more_memory / 1e6:.0f} MB"
        )
        what = f"Growth of a command's time from {students:,} to {10 * students:,} students"
        record(what, f"phm {command}", more_spent / spent, 20, "fold", detail)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
