"""What grading one assignment needs to hand: its settings, the gradebook and a runner for each thread."""

import shutil
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from traitlets import Bool, Dict
from traitlets.config import Configurable

from phmlib.classroom import CourseError
from phmlib.classroom.grading import submission
from phmlib.classroom.grading.assignment import Assignment, digest
from phmlib.classroom.grading.marking import enter_marks, submission_of
from phmlib.classroom.grading.records import Record, read_record, write_record
from phmlib.classroom.notebooks import Cell
from phmlib.classroom.proving import model_fault
from phmlib.classroom.rehearsal import require_one_kind
from phmlib.classroom.running.job import Limits, Outcome
from phmlib.classroom.running.launcher import USUAL_LIBRARIES, Launcher, RunnerError
from phmlib.classroom.running.runner import Runner, why_not_confinable


class Grader(Configurable):
    """Set `c.Grader.limits` and `c.Grader.trust_submissions` in nbgrader_config.py."""

    limits = Dict(help="Changes to the caps on a notebook's run, such as {'cell_seconds': 60}.").tag(
        config=True
    )
    trust_submissions = Bool(False, help="Run students' code unconfined, with your own rights.").tag(
        config=True
    )

    def __init__(self, assignment: Assignment, started_early: Iterable[Launcher] = ()) -> None:
        """Launchers for strangers' code that were `started_early` serve the first threads that need one."""
        super().__init__(config=assignment.course.config)
        require_one_kind(assignment.course)
        self.assignment = assignment
        try:
            self.caps = Limits(**self.limits)
        except TypeError:
            raise CourseError(f"c.Grader.limits may name only these: {', '.join(vars(Limits()))}.") from None
        self._gradebook = assignment.course.gradebook()
        self._entering_marks = threading.Lock()
        self._runners: dict[int, Runner] = {}
        self._started_early = iter(started_early)

    def require_confinement(self) -> None:
        """Stop before anything is changed, unless students' code can be confined or is trusted."""
        if not self.trust_submissions and (lack := why_not_confinable()):
            raise CourseError(
                f"Students' code cannot be confined on this machine: {lack}. Nothing was graded. Grade on a "
                "machine that can, or accept that the code could read and change all that you can: pass "
                "--trust-submissions, or set c.Grader.trust_submissions = True in nbgrader_config.py."
            )

    def fingerprint(self, student: str) -> str:
        """Equal for equal work, tests and limits, so that a record with this one is current."""
        work = submission.fingerprint(self.assignment.folder("submitted", student))
        others = " ".join(folder.name for folder in self.assignment.attempts(student))
        return digest(text.encode() for text in (work, others, self.assignment.fingerprint, repr(self.caps)))

    def _runner(self) -> Runner:
        thread, course = threading.get_ident(), self.assignment.course
        if thread not in self._runners:
            libraries = {*USUAL_LIBRARIES, *self.assignment.libraries}
            if self.trust_submissions:
                self._runners[thread] = Runner(libraries)
            else:
                self._runners[thread] = Runner(
                    libraries, course.private_folders, next(self._started_early, None)
                )
        return self._runners[thread]

    def _add_own_files(self, handed_in: Path, folder: Path) -> None:
        room = self.caps.folder_mb * 2**20 // 2
        for file in submission.extra_files(self.assignment, handed_in):
            if not (folder / file).exists() and (size := (handed_in / file).stat().st_size) <= room:
                room -= size
                with suppress(FileExistsError, NotADirectoryError):  # one of ours has the folder's name
                    (folder / file).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(handed_in / file, folder / file)

    def run(self, handed_in: Path | None, notebook: str, cells: list[Cell]) -> list[Outcome]:
        """Run rebuilt cells in a scratch folder, with a copy of the other files that were `handed_in`."""
        with self._runner().scratch(self.assignment.files) as folder:
            if handed_in:
                self._add_own_files(handed_in, folder)
            trusted = self.assignment.course.source / self.assignment.name
            job = self.assignment.templates[notebook].job(cells, folder, trusted)
            return self._runner().run(
                replace(job, limits=self.caps, environment={"NBGRADER_EXECUTION": "autograde"})
            )

    def _has_graded_like_this(self) -> bool:
        for student in self.assignment.students():
            for notebook in self.assignment.templates:
                record = read_record(self.assignment, student, notebook)
                if record and record.items and record.fingerprint == self.fingerprint(student):
                    return True
        return False

    def require_sound_tests(self) -> None:
        """Stop if the model answers fail as a submission: a slip in the tests would fail the whole class."""
        if self._has_graded_like_this():
            return
        for name, template in self.assignment.templates.items():
            if fault := model_fault(template, partial(self.run, None, name)):
                raise CourseError(
                    f"Nothing was graded. In {self.assignment.name}/{name}.ipynb, {fault}\n\nCorrect the source "
                    "until `phm build` succeeds. If it does already, the answers need more than grading allows: "
                    "see c.Grader.limits."
                )

    def save(self, student: str, notebook: str, record: Record) -> None:
        """Enter the marks, and only then the record that calls them current."""
        time = (
            None
            if record.not_graded
            else submission.handed_in_at(self.assignment.folder("submitted", student))
        )
        earlier = read_record(self.assignment, student, notebook)
        with self._entering_marks, self._gradebook.db() as database:
            entry = submission_of(database, self.assignment.name, student)
            enter_marks(database, entry, notebook, record, earlier, time)
            database.commit()
        write_record(self.assignment, student, notebook, record)

    def refuse(self, student: str, error: Exception) -> None:
        """Record that a submission could not be graded, so that no earlier score stands in for it."""
        if isinstance(error, RunnerError):
            raise error  # the machine's fault, and it would be the same for everyone
        cause = str(error)
        if not isinstance(error, CourseError):
            cause = f"Grading failed with {type(error).__name__}: {error}"
        for notebook in self.assignment.templates:
            self.save(student, notebook, Record(self.fingerprint(student), not_graded=cause))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def cancel(self) -> None:
        """Stop whatever the threads are running."""
        for runner in list(self._runners.values()):
            runner.cancel()

    def close(self) -> None:
        while self._runners:
            self._runners.popitem()[1].close()
        self._gradebook.close()
