"""Each student's result as it stands now: the gradebook's marks, manual ones included, beside the records."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.grading.grader import Grader
from phmlib.classroom.grading.records import Item, Record, read_record
from phmlib.classroom.grading.submission import TIMESTAMP, handed_in_at
from phmlib.classroom.lms.origins import Origin, read_origins
from phmlib.classroom.notebooks import grade_id
from phmlib.classroom.scoring import points_possible

_NO_TIME = timedelta(0)


@dataclass(frozen=True)
class Mark:
    """One exercise. `points` is None while it waits for a person."""

    item: Item
    possible: float
    points: float | None
    by_hand: bool
    look_again: bool
    comments: list[str]

    @property
    def lost(self) -> bool:
        """Whether it has been marked and is short of full points."""
        return self.points is not None and self.points < self.possible


@dataclass
class Result:
    """One student's assignment. `marks` and `penalties` are by notebook."""

    student: str
    origin: Origin | None
    marks: dict[str, list[Mark]] = field(default_factory=dict)
    penalties: dict[str, float] = field(default_factory=dict)
    seconds_late: float = 0
    repairs: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    not_graded: str = ""

    @property
    def name(self) -> str:
        return self.origin.name if self.origin else self.student

    @property
    def all_marks(self) -> list[Mark]:
        return [mark for marks in self.marks.values() for mark in marks]

    @property
    def to_mark(self) -> int:
        """Answers that wait for a person, or that have changed since one marked them."""
        return sum(mark.points is None or mark.look_again for mark in self.all_marks)

    @property
    def penalty(self) -> float:
        return sum(self.penalties.values())

    @property
    def total(self) -> float:
        """The points so far, less any late penalty."""
        return sum(mark.points or 0 for mark in self.all_marks) - self.penalty


class _Ledger:
    """The gradebook's rows for an assignment, read in three queries however large the class."""

    def __init__(self, database: Any, assignment: str, student: str | None) -> None:
        def rows(*columns: Any) -> Any:
            query = (
                database.query(api.SubmittedAssignment.student_id, api.Notebook.name, *columns)
                .select_from(api.SubmittedNotebook)
                .join(
                    api.SubmittedAssignment, api.SubmittedNotebook.assignment_id == api.SubmittedAssignment.id
                )
                .join(api.Notebook, api.SubmittedNotebook.notebook_id == api.Notebook.id)
                .join(api.Assignment, api.Notebook.assignment_id == api.Assignment.id)
                .filter(api.Assignment.name == assignment)
            )
            return query if student is None else query.filter(api.SubmittedAssignment.student_id == student)

        def by_cell(kind: Any, *columns: Any) -> dict[tuple[str, str], dict[str, Any]]:
            query = rows(api.BaseCell.name, *columns).join(kind, kind.notebook_id == api.SubmittedNotebook.id)
            found: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
            for who, notebook, cell, *values in query.join(api.BaseCell, kind.cell_id == api.BaseCell.id):
                found[who, notebook][cell] = values
            return found

        grade = api.Grade
        self.grades = by_cell(
            grade, grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade
        )
        self.comments = by_cell(api.Comment, api.Comment.manual_comment)
        times = (api.Assignment.duedate, api.SubmittedAssignment.extension, api.SubmittedAssignment.timestamp)
        self.entries = {(who, notebook): rest for who, notebook, *rest in rows(api.SubmittedNotebook, *times)}

    def agrees(self, key: tuple[str, str], record: Record, folder: Path) -> bool:
        """False where the gradebook has been restored from a backup made before this work was graded."""
        if key not in self.entries or record.not_graded:
            return key in self.entries
        scores = {name: values[0] for name, values in self.grades[key].items()}
        same_scores = all(item.name in scores and scores[item.name] == item.points for item in record.items)
        return same_scores and self.entries[key][-1] == handed_in_at(folder)

    def mark(self, key: tuple[str, str], item: Item, possible: float) -> Mark:
        auto, manual, extra, flagged = self.grades[key][item.name]
        points = auto if manual is None else manual
        if points is not None or not flagged:  # formgrader's Resolve, with no score typed, means 0
            points = (points or 0) + (extra or 0)
        comments = (
            self.comments[key].get(name, [None])[0] for name in dict.fromkeys([*item.answers, item.name])
        )
        by_hand = manual is not None
        return Mark(item, possible, points, by_hand, by_hand and flagged, [text for text in comments if text])


def _doubts_about_time(assignment: Assignment, result: Result, most_are_timed: bool) -> Iterator[str]:
    folder = assignment.folder("submitted", result.student)
    if (folder / TIMESTAMP).exists():
        return
    if (folder.parent / TIMESTAMP).exists():
        yield f"their {TIMESTAMP} is not used until it is moved into their folder {assignment.name}"
    elif result.origin and result.origin.late:
        yield "the LMS marked it late but gave no time, so no penalty is applied here"
    elif most_are_timed:
        yield f"there is no {TIMESTAMP}, as most have, so it counts as on time"


@dataclass(frozen=True)
class _Deadline:
    """One student's due date, if there is one, and the course's rule for work that misses it."""

    student: str
    due: datetime | None
    rule: Any

    def seconds_late(self, time: datetime | None) -> float:
        return max(0.0, (time - self.due).total_seconds()) if self.due and time else 0.0

    def penalty(self, score: float, time: datetime | None) -> float:
        late = self.seconds_late(time)
        penalty = self.rule.late_submission_penalty(self.student, score, late) if late else 0
        return max(0.0, min(penalty or 0.0, score))


def _better_attempt(record: Record, time: datetime | None, deadline: _Deadline, shelf: str) -> Iterator[str]:
    ours = sum(item.points or 0 for item in record.items)
    ours -= deadline.penalty(ours, time)
    scores = {
        other.folder: other.points
        - deadline.penalty(other.points, parse_utc(other.time) if other.time else None)
        for other in record.other_attempts
    }
    best = max(scores, key=scores.__getitem__, default=None)
    if best and scores[best] > ours + 1e-9:
        yield f"{shelf}/{best} would earn {scores[best]:g} automatic points, and this attempt earns {ours:g}"


def results(grader: Grader, student: str | None = None) -> Iterator[Result]:
    """Everyone's results, or one student's. Late penalties are worked out afresh, on the whole score."""
    assignment = grader.assignment
    origins = read_origins(assignment.course, assignment.name)
    penalties: Any = AssignLatePenalties(config=grader.config, log=logging.Logger("late", logging.CRITICAL))
    penalties.init_plugin()
    possible = {
        name: {grade_id(cell): points_possible(cell) for cell in template.graded["cells"]}
        for name, template in assignment.templates.items()
    }
    with assignment.course.gradebook() as gradebook:
        ledger = _Ledger(gradebook.db, assignment.name, student)
        timed = sum(bool(due and time) for _, due, _, time in ledger.entries.values())
        most_are_timed = 2 * timed >= len(ledger.entries) > 0
        for who in assignment.students() if student is None else [student]:
            result, current = Result(who, origins.get(who)), grader.fingerprint(who)
            folder = assignment.folder("submitted", who)
            for name in assignment.templates:
                record = read_record(assignment, who, name)
                if (
                    record is None
                    or record.fingerprint != current
                    or not ledger.agrees((who, name), record, folder)
                ):
                    result.not_graded = (
                        "This version of the work and its tests has not been graded. Run `phm grade`."
                    )
                elif record.not_graded:
                    result.not_graded = record.not_graded
                else:
                    marks = [
                        ledger.mark((who, name), item, possible[name][item.name]) for item in record.items
                    ]
                    entry, due, extension, time = ledger.entries[who, name]
                    extension = max(extension or _NO_TIME, _NO_TIME)  # the class's date may have overtaken it
                    deadline = _Deadline(who, due and due + extension, penalties.plugin_inst)
                    result.marks[name], result.seconds_late = marks, deadline.seconds_late(time)
                    result.penalties[name] = deadline.penalty(sum(mark.points or 0 for mark in marks), time)
                    entry.late_submission_penalty = result.penalties[name] or None
                    result.repairs += record.repairs
                    result.doubts += record.doubts
                    part = f"for {name}, " * (len(assignment.templates) > 1)
                    shelf = f"{part}attempts/{who}/{assignment.name}"
                    result.doubts += _better_attempt(record, time, deadline, shelf)
            result.doubts += _doubts_about_time(assignment, result, most_are_timed)
            yield Result(who, result.origin, not_graded=result.not_graded) if result.not_graded else result
        gradebook.db.commit()
