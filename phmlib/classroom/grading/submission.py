"""Finds the work in a student's folder, whatever the files are called."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from filecmp import cmp
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from nbgrader.utils import parse_utc

from phmlib.classroom import CourseError
from phmlib.classroom.grading.assignment import Assignment, digest
from phmlib.classroom.notebooks import (
    LARGEST_NOTEBOOK_MB,
    SOLUTION_ONLY,
    Cell,
    Notebook,
    files_in,
    has_tag,
    is_answer,
    read_notebook,
)
from phmlib.classroom.repair import SAME_ASSIGNMENT, Template, rebuild, resemblance

TIMESTAMP = "timestamp.txt"
BOOKKEEPING = (TIMESTAMP, "submission_secret.txt")  # what nbgrader's exchange adds
REFUSED = ".refused"  # left by `phm collect` in place of a file that it could not take, saying why
MOST_NOTEBOOKS = 50
_IMPORTABLE = (".py", ".pyc", ".so", ".pyd")


def may_be_notebook(name: Path) -> bool:
    """Browsers and editors sometimes save a notebook as .json or .txt, or drop the extension."""
    return ".ipynb" in name.name.lower() or name.suffix.lower() in ("", ".json", ".txt")


def handed_files(folder: Path) -> list[Path]:
    """What the student handed in, less what nbgrader added."""
    return [file for file in files_in(folder) if file.name not in BOOKKEEPING]


@dataclass(frozen=True)
class Work:
    """The copy of one notebook that is to be graded, and what is worth saying about the choice."""

    notebook: Notebook
    file: Path | None
    repairs: list[str]
    doubts: list[str]
    is_blank: bool
    answers: int = 0


@dataclass(frozen=True)
class _Copy:
    template: Template
    file: Path
    notebook: Notebook
    arrival: int

    @cached_property
    def _own_cells(self) -> list[Cell]:
        released = {tuple(cell["source"].split()) for cell in self.template.graded["cells"]} | {()}
        cells = rebuild(self.template, self.notebook).cells
        return [cell for cell in cells if tuple(cell["source"].split()) not in released]

    @property
    def typed(self) -> tuple[str, ...]:
        """The answers and the code that are not as released."""
        return tuple(
            cell["source"] for cell in self._own_cells if is_answer(cell) or cell["cell_type"] == "code"
        )

    @property
    def answers(self) -> int:
        return sum(map(is_answer, self._own_cells))

    @property
    def is_the_worked_solution(self) -> bool:
        cells = (self.template.solved or self.template.released)["cells"]
        explanations = {cell["source"] for cell in cells if has_tag(cell, SOLUTION_ONLY)}
        return any(
            cell["source"] in explanations for cell in self.notebook["cells"] if len(cell["source"]) > 200
        )

    def merit(self) -> tuple[object, ...]:
        """Most answers first, then the latest to arrive. Of equals, "name (2)" was saved after "name"."""
        name = self.file.name.casefold()
        is_own_work = bool(self.typed) and not self.is_the_worked_solution
        return is_own_work, self.answers, self.arrival, "final" in name, len(name), name


def _arrival(folder: Path, file: Path, attempts: Sequence[Path]) -> int:
    """The position of the first attempt that held this very file. One that none held comes after them all."""
    held = (
        (attempt / file).is_file() and cmp(attempt / file, folder / file, shallow=False)
        for attempt in attempts
    )
    return [*held, True].index(True)


def _why_chosen(best: _Copy, others: list[_Copy]) -> str:
    runner_up = max(copy.merit() for copy in others)
    if best.merit()[:2] > runner_up[:2]:
        return "which has the most work"
    return "which was added last" if best.merit()[:3] > runner_up[:3] else "chosen by its name alone"


def _choose(name: str, template: Template, copies: list[_Copy], unreadable: list[str]) -> Work:
    if unreadable and not any(copy.typed for copy in copies):
        raise CourseError(unreadable[0])  # the damaged file is probably the one with the work in it
    if not copies:
        return Work(
            template.released, None, [], [f"{name}.ipynb was not handed in, and counts as blank"], True
        )
    best = max(copies, key=_Copy.merit) if len(copies) > 1 else copies[0]
    repairs: list[str] = []
    doubts = [f"{problem.partition('. ')[0]}; graded {best.file}" for problem in unreadable]
    if best.is_the_worked_solution:
        doubts.append(f"{best.file} holds text from the published solutions")
    if others := [copy for copy in copies if copy is not best]:
        rivals = any(copy.typed not in ((), best.typed) for copy in others)
        choice = f"graded {best.file}, {_why_chosen(best, others)}, and not {', '.join(str(c.file) for c in others)}"
        (doubts if rivals else repairs).append(choice)
    elif not re.fullmatch(rf"{re.escape(name)}(-\d+)?\.ipynb", str(best.file)):  # Canvas numbers each upload
        repairs.append(f"found under the name {best.file}")
    if not best.typed:
        doubts.append(f"{best.file} has no answers: was the wrong copy sent?")
    return Work(best.notebook, best.file, repairs, doubts, not best.typed, best.answers)


def find_work(assignment: Assignment, folder: Path, attempts: Sequence[Path] = ()) -> dict[str, Work]:
    """The work for each of the assignment's notebooks, or a CourseError with the reason it cannot be graded.

    The student's other `attempts` show which of two copies was added later.
    """
    templates = assignment.templates
    copies: dict[str, list[_Copy]] = {name: [] for name in templates}
    unreadable = []
    files = list(filter(may_be_notebook, handed_files(folder)))
    if sum(".ipynb" in file.name.lower() for file in files) > MOST_NOTEBOOKS:
        raise CourseError(
            f"There are more than {MOST_NOTEBOOKS} notebooks. Remove those that are not the work."
        )
    for file in files:
        if file.suffix == REFUSED:
            unreadable.append((folder / file).read_text(encoding="utf-8", errors="replace")[:300])
            continue
        try:
            notebook = read_notebook(folder / file)
        except CourseError as error:
            unreadable += [str(error)] if ".ipynb" in file.name.lower() else []
            continue
        likeness, _, name = max(
            (resemblance(each, notebook), name == file.stem, name) for name, each in templates.items()
        )
        if likeness >= SAME_ASSIGNMENT:
            copies[name].append(_Copy(templates[name], file, notebook, _arrival(folder, file, attempts)))
    if not unreadable and not any(copies.values()):
        names = ", ".join(map(str, handed_files(folder)[:5])) or "nothing"
        raise CourseError(
            f"No file is a copy of this assignment (handed in: {names}). Ask for the right notebook."
        )
    return {name: _choose(name, templates[name], found, unreadable) for name, found in copies.items()}


def fingerprint(folder: Path) -> str:
    """Changes whenever what was handed in does."""

    def parts() -> Iterator[bytes]:
        for file in files_in(folder):
            yield bytes(file)
            with (folder / file).open("rb") as content:
                yield content.read(min((folder / file).stat().st_size, LARGEST_NOTEBOOK_MB * 2**20) + 1)

    return digest(parts())


def handed_in_at(folder: Path) -> datetime | None:
    """The submission's time in UTC, if it has one."""
    path = folder / TIMESTAMP
    if not path.exists() or not (text := path.read_text(encoding="utf-8-sig", errors="replace").strip()):
        return None
    try:
        return parse_utc(text)
    except (ValueError, OverflowError):
        raise CourseError(f"{TIMESTAMP} holds no time. Write one like 2027-02-01 23:59:00 UTC.") from None


def extra_files(assignment: Assignment, folder: Path) -> list[Path]:
    """The student's own data and modules, less any that would stand in for a library or one of ours."""
    ours = {name.parts[0].partition(".")[0].lower() for name in assignment.files if name.suffix == ".py"}
    tops = {name.parts[0] for name in assignment.files}

    def shadows(file: Path) -> bool:
        module = file.parts[0].partition(".")[0]
        importable = len(file.parts) > 1 or file.suffix in _IMPORTABLE
        if not importable or not module.isidentifier():
            return file.parts[0] in tops
        found = find_spec(module)
        # The course folder is on nbgrader's own path, and its folders are no libraries.
        is_library = found is not None and found.origin is not None
        return module.lower() in ours or is_library or (file.parts[0] in tops and file.suffix in _IMPORTABLE)

    return [file for file in files_in(folder) if file.suffix != ".ipynb" and not shadows(file)]
