"""Scores the work in `attempts/`, so that the report can say when the attempt that counts is not the best."""

from collections.abc import Iterator

from phmlib.classroom import CourseError
from phmlib.classroom.grading.grader import Grader
from phmlib.classroom.grading.marking import items_of
from phmlib.classroom.grading.records import OtherAttempt
from phmlib.classroom.grading.submission import find_work, handed_in_at
from phmlib.classroom.repair import rebuild

_MOST_SCORED = 5  # the latest; each costs a run whenever the student is graded


def score_other_attempts(grader: Grader, student: str, notebook: str) -> Iterator[OtherAttempt]:
    assignment = grader.assignment
    template, shelved = assignment.templates[notebook], assignment.attempts(student)
    for folder in shelved[-_MOST_SCORED:]:
        try:
            work, time = find_work(assignment, folder, shelved)[notebook], handed_in_at(folder)
        except CourseError:
            continue
        if not work.is_blank:
            cells = rebuild(template, work.notebook).cells
            items = items_of(template, cells, grader.run(folder, notebook, cells))
            points = sum(item.points or 0 for item in items)
            yield OtherAttempt(folder.name, points, time.isoformat() if time else "")
