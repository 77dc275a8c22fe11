"""Decides what each of a student's uploads changes, and keeps whatever it replaces in `attempts/`."""

import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from phmlib.classroom import CourseError
from phmlib.classroom.grading.assignment import Assignment, digest
from phmlib.classroom.grading.submission import (
    TIMESTAMP,
    Work,
    find_work,
    fingerprint,
    handed_files,
    handed_in_at,
)
from phmlib.classroom.lms.origins import Origin
from phmlib.classroom.lms.unpacking import Files, unpack
from phmlib.classroom.notebooks import files_in, write_whole

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def usable_work(assignment: Assignment, folder: Path) -> list[Work]:
    """What would be graded; nothing if the work cannot be."""
    try:
        return list(find_work(assignment, folder).values())
    except CourseError:
        return []


@dataclass
class Attempts:
    """One student's submission as it takes in their uploads. `origin` is the LMS's word on the current one."""

    assignment: Assignment
    student: str
    origin: Origin
    changed: bool = False
    problems: list[str] = field(default_factory=list)

    @property
    def _current(self) -> Path:
        return self.assignment.folder("submitted", self.student)

    def _notebook_files(self, folder: Path) -> set[Path]:
        """Damaged ones too, and any that was saved under another extension."""
        named = {file for file in handed_files(folder) if ".ipynb" in file.name.lower()}
        return named or {work.file for work in usable_work(self.assignment, folder) if work.file}

    def _shelve(self, folder: Path) -> None:
        shelf = self.assignment.shelf(self.student)
        shelf.mkdir(parents=True, exist_ok=True)
        shutil.move(folder, next(shelf / str(n) for n in count(1) if not (shelf / str(n)).exists()))

    def _adopt(self, attempt: Path) -> None:
        try:
            for name, work in find_work(self.assignment, attempt).items():
                if work.file and not any(attempt.glob("*.ipynb")):  # nbgrader would pass over the folder
                    (attempt / work.file).rename(attempt / f"{name}.ipynb")
        except CourseError as error:
            self.problems = [str(error)]
        if self._current.is_dir():
            if fingerprint(attempt) == fingerprint(self._current):
                return
            self._shelve(self._current)
        self._current.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(attempt, self._current)
        self.changed = True

    def _carry_over(self, attempt: Path, files: Iterable[Path]) -> None:
        for file in files:
            if not (attempt / file).exists():
                write_whole(attempt / file, (self._current / file).read_bytes())

    def _add_other_files(self, attempt: Path, notebooks: set[Path]) -> None:
        """The current notebooks and their time stay, and a forgotten file joins them."""
        for file in (*notebooks, Path(TIMESTAMP)):
            (attempt / file).unlink(missing_ok=True)
        self._carry_over(attempt, files_in(self._current))
        self._adopt(attempt)

    def _parts(self, attempt: Path) -> list[tuple[Work, Work]]:
        """Its work and the current work on each of the assignment's notebooks, if both can be graded."""
        if not self._current.is_dir():
            return []
        sent, current = (usable_work(self.assignment, folder) for folder in (attempt, self._current))
        return list(zip(sent, current, strict=False))

    def _complete(self, attempt: Path, kept: list[Path], by_email: bool) -> None:
        """One part of an assignment, or an emailed notebook, does not take back what else was handed in."""
        for file in kept:
            free = file.with_stem(f"{file.stem} (kept)") if (attempt / file).exists() else file
            write_whole(attempt / free, (self._current / file).read_bytes())
            self.problems.append(f"their earlier {file} still counts, as nothing new replaces it")
        if kept or (by_email and self._current.is_dir()):
            self._carry_over(attempt, set(handed_files(self._current)) - self._notebook_files(self._current))

    def _is_older(self, attempt: Path, sender: Origin) -> bool:
        theirs, ours = handed_in_at(attempt), handed_in_at(self._current)
        return (
            0 < sender.serial < self.origin.serial
            or "" < sender.downloaded < self.origin.downloaded
            or bool(theirs and ours and theirs < ours)
        )

    def _version(self, attempt: Path) -> str:
        return digest(sorted((attempt / file).read_bytes() for file in self._notebook_files(attempt)))

    def _goes_back(self, attempt: Path, sender: Origin) -> bool:
        """Whether an upload that was collected before has since been sent again, over a different notebook."""
        return (
            "" < self.origin.downloaded < sender.downloaded
            and self._version(attempt) != self.origin.version
            and not all(work.is_blank for work in usable_work(self.assignment, attempt))
        )

    def _weigh(self, attempt: Path, sender: Origin) -> None:
        notebooks, version = self._notebook_files(attempt), self._version(attempt)
        by_email = sender.lms != self.origin.lms
        if self._current.is_dir() and self._notebook_files(self._current):
            if self._is_older(attempt, sender):
                if notebooks:
                    self.problems.append("an upload older than their current work is kept in attempts/")
                return self._shelve(attempt)
            # Comparing with the last upload, and not with the folder, protects what was emailed or mended since.
            if not notebooks or (version == self.origin.version and not by_email):
                self.problems.append(
                    "a later upload has no new notebook; their earlier one and its time stand"
                )
                return self._add_other_files(attempt, notebooks)
        parts = self._parts(attempt)
        kept = [ours.file for sent, ours in parts if sent.is_blank and ours.file and not ours.is_blank]
        if kept and all(sent.is_blank for sent, _ in parts):
            self.problems.append("handed in a notebook with no answers; their earlier work stands")
            return self._shelve(attempt)
        if not handed_in_at(attempt) and (time := handed_in_at(self._current)):
            shutil.copyfile(self._current / TIMESTAMP, attempt / TIMESTAMP)
            self.problems.append(
                f"this upload has no time, so {time:%Y-%m-%d %H:%M} UTC stands, in {TIMESTAMP}"
            )
        if notebooks and not by_email:
            self.origin = replace(self.origin, version=version, serial=sender.serial, late=sender.late)
        self._complete(attempt, kept, by_email)
        return self._adopt(attempt)

    def _corrects_current(self, email: Path) -> bool:
        """An email usually corrects an upload, unless it has fewer answers or was in hand before that was made."""
        uploaded, in_hand = handed_in_at(self._current), email.stat().st_mtime
        if uploaded and uploaded.replace(tzinfo=UTC).timestamp() > in_hand:
            return False
        is_displaced = self._version(email) != self._version(self._current)
        return is_displaced and all(
            sent.answers >= ours.answers for sent, ours in self._parts(email) if sent.file
        )

    def take_after_email(self, files: Files, sender: Origin, emailer: Origin) -> None:
        """Take in the first uploads of a student whose work so far came by email."""
        with tempfile.TemporaryDirectory(dir=self.assignment.course.root, prefix=".") as staging:
            email = shutil.copytree(self._current, Path(staging, "email"), symlinks=True)
            self.take(files, sender)
            if self._corrects_current(email):
                self.problems = ["their emailed notebook counts, and their upload is kept in attempts/"]
                self._weigh(email, emailer)

    def take(self, files: Files, sender: Origin) -> None:
        """Take in the uploads, oldest first. One that was collected before changes nothing."""
        for time in sorted({placed.time for placed, _ in files}, key=lambda time: time or _LONG_AGO):
            with tempfile.TemporaryDirectory(dir=self.assignment.course.root, prefix=".") as staging:
                (attempt := Path(staging, "attempt")).mkdir()
                self.problems = unpack([pair for pair in files if pair[0].time == time], attempt)
                if time:
                    (attempt / TIMESTAMP).write_text(f"{time:%Y-%m-%d %H:%M:%S} UTC")
                upload, seen = f"{fingerprint(attempt)}-{sender.serial}", self.origin.collected
                if upload not in seen or self._goes_back(attempt, sender):
                    in_order = [upload, *seen] if self._is_older(attempt, sender) else [*seen, upload]
                    self._weigh(attempt, sender)
                    self.origin = replace(self.origin, collected=in_order)
                elif upload != seen[-1] and not (time or sender.serial):
                    self.problems = [
                        "this download has an earlier version of their work, which stays in attempts/"
                    ]
        self.origin = replace(self.origin, downloaded=max(self.origin.downloaded, sender.downloaded))
