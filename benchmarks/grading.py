"""Times `phm grade` beside default `nbgrader autograde` and `generate_feedback`, start-up included.

    python benchmarks/grading.py [ASSIGNMENT...] [--students 100] [--baseline 100]

Default nbgrader takes minutes for each assignment. With a smaller --baseline it grades only the first few of
the class, and its time for each of them, apart from its measured start-up, is scaled to the whole class.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from measuring import seconds
from table import record

from phmlib.classroom.course import Course
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.initialise import initialise
from phmlib.classroom.simulate import simulate

DEFAULT_CONFIG = 'c = get_config()\nc.CourseDirectory.course_id = "phm"\n'
STOPS_DEFAULT_NBGRADER = "duplicated cell"


def scores(course: Course, name: str) -> dict[str, float]:
    with course.gradebook() as gradebook:
        return {row["student"]: row["code_score"] for row in gradebook.submission_dicts(name)}


def race(course: Course, name: str, students: int, baseline: int) -> None:
    damage = simulate(Assignment.load(course, name), students)
    plain = course.root.with_name(f"default-{name}")
    shutil.copytree(course.source / name, plain / "source" / name)
    shutil.copy(course.root / "gradebook.db", plain)
    (plain / "nbgrader_config.py").write_text(DEFAULT_CONFIG)
    # The first two are the perfect and the blank one, and would tilt a small sample.
    runnable = [student for student, kind in damage.items() if kind != STOPS_DEFAULT_NBGRADER]
    sample = (runnable[2:] + runnable[:2])[:baseline]
    for student in sample:
        shutil.copytree(course.submitted / student / name, plain / "submitted" / student / name)

    ours = seconds(course.root, "phm", "grade", name)
    steps = ("autograde", "generate_feedback")
    start_up = sum(seconds(plain, "nbgrader", step, "nothing", check=False) for step in steps)
    measured = sum(seconds(plain, "nbgrader", step, name, check=False) for step in steps)
    default = start_up + (measured - start_up) * students / len(sample)

    mine, theirs = scores(course, name), scores(Course.find(plain), name)
    undamaged = [student for student in sample if not damage[student]]
    assert all(mine[student] == theirs[student] for student in undamaged), (mine, theirs)
    how = "run in full" if baseline >= students else f"scaled from {baseline}"
    detail = f"{ours:.1f} s; nbgrader {default:.1f} s, from {len(sample)}"
    what = f"`phm grade`, {students} submissions; nbgrader {how}"
    record(what, name, default / ours, 4, detail=detail, median_target=10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--baseline", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        initialise(Path(folder, "course"))
        course = Course.find(Path(folder, "course"))
        for name in course.assignments(tuple(options.assignments)):
            race(course, name, options.students, options.baseline)


if __name__ == "__main__":
    main()
