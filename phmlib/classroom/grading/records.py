"""What the gradebook has no place for: each exercise's verdict, the repairs, and what was graded."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.notebooks import write_whole

_FORMAT = 1


@dataclass
class Item:
    """One cell that earns points. `points` is None if a person must mark it.

    `answers` maps the ids of the answer cells that it grades to what the student wrote in them.
    """

    name: str
    title: str
    points: float | None
    state: str
    answers: dict[str, str]
    mistake: str = ""
    advice: str = ""


@dataclass
class OtherAttempt:
    """The automatic points that a folder in `attempts/` would earn, and its time in UTC, if it has one."""

    folder: str
    points: float
    time: str


@dataclass
class Record:
    """The grading of one notebook of one student. `not_graded` gives the cause, if it could not be."""

    fingerprint: str
    items: list[Item] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    other_attempts: list[OtherAttempt] = field(default_factory=list)
    not_graded: str = ""


def records_folder(assignment: Assignment, student: str) -> Path:
    """Outside `autograded/`, which nbgrader empties before each regrade."""
    return assignment.course.root / ".phm" / "grading" / student / assignment.name


def read_record(assignment: Assignment, student: str, notebook: str) -> Record | None:
    """The last record, or None where grading again is the way to get a usable one."""
    try:
        stored = json.loads((records_folder(assignment, student) / f"{notebook}.json").read_bytes())
        if stored.pop("format") != _FORMAT:
            return None
        stored["items"] = [Item(**item) for item in stored["items"]]
        stored["other_attempts"] = [OtherAttempt(**other) for other in stored["other_attempts"]]
        return Record(**stored)
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def write_record(assignment: Assignment, student: str, notebook: str, record: Record) -> None:
    content = json.dumps({"format": _FORMAT, **asdict(record)}).encode()
    write_whole(records_folder(assignment, student) / f"{notebook}.json", content)
