"""Runs a student's notebooks afresh and says where each exercise stands."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from phmlib.classroom import CourseError
from phmlib.classroom.bundle import ASSIGNMENTS, BUNDLE
from phmlib.classroom.matching import same_text
from phmlib.classroom.notebooks import Cell, Notebook, code_cells, grade_id, is_answer, is_test, read_notebook
from phmlib.classroom.repair import SAME_ASSIGNMENT, Template, rebuild, resemblance
from phmlib.classroom.running.job import Outcome
from phmlib.classroom.running.runner import Runner
from phmlib.classroom.scoring import exercise_name, passed
from phmlib.exercises.verdict import State


@dataclass(frozen=True)
class Standing:
    """One exercise's state, with the check's message."""

    name: str
    state: State
    message: str = ""


@dataclass(frozen=True)
class Progress:
    """One notebook. `written` says which written questions have an answer, where that can be told."""

    path: Path
    exercises: list[Standing]
    written: dict[str, bool] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def correct(self) -> int:
        return sum(exercise.state is State.RIGHT for exercise in self.exercises)

    @property
    def to_do(self) -> list[str]:
        unsolved = [exercise.name for exercise in self.exercises if exercise.state is not State.RIGHT]
        return unsolved + [name for name, answered in self.written.items() if not answered]

    @property
    def started(self) -> bool:
        return any(e.state is not State.NOT_ATTEMPTED for e in self.exercises) or any(self.written.values())


@cache
def _stock_notebooks() -> dict[Path, Notebook]:
    return {path: read_notebook(path) for path in BUNDLE.glob("release/*/*.ipynb")}


def _stock_assignment(notebook: Notebook, folder: Path) -> Path | None:
    """The course's own copy of this assignment, unless an instructor has changed its exercises."""
    for path, stock in _stock_notebooks().items():
        if resemblance(Template(stock, stock), notebook) >= SAME_ASSIGNMENT:
            ours, theirs = path.with_name("checks.py"), folder / "checks.py"
            same_checks = not theirs.exists() or theirs.read_bytes() == ours.read_bytes()
            same_tests = notebook["metadata"].get("phm", stock["metadata"]["phm"]) == stock["metadata"]["phm"]
            return path if same_checks and same_tests else None
    return None


def _error_in(outcome: Outcome) -> str:
    tracebacks = (output["traceback"] for output in outcome.outputs if output["output_type"] == "error")
    return str(next((lines[-1] for lines in tracebacks if lines), ""))


def _standing(test: Cell, outcome: Outcome, error_in_answer: str) -> Standing:
    name = exercise_name(test)
    if passed(test, outcome):
        return Standing(name, State.RIGHT)
    if any(error.startswith("NotImplementedError") for error in (error_in_answer, _error_in(outcome))):
        return Standing(name, State.NOT_ATTEMPTED)  # nbgrader's own blank
    if error_in_answer and outcome.verdict.get("state") == State.NOT_ATTEMPTED:
        return Standing(name, State.WRONG, f"Your answer's cell stops with {error_in_answer}")
    if outcome.verdict:
        return Standing(name, State(outcome.verdict["state"]), outcome.verdict["message"])
    return Standing(name, State.WRONG, _error_in(outcome) or "The test gave less than full marks.")


def _read_run(cells: list[Cell], outcomes: list[Outcome]) -> tuple[list[Standing], list[str]]:
    """Each exercise's standing, and a note on each cell of another kind that stopped."""
    standings, errors, error_in_answer = [], [], ""
    for cell, outcome in zip(code_cells(cells), outcomes, strict=True):
        if is_test(cell):
            standings.append(_standing(cell, outcome, error_in_answer))
            error_in_answer = ""
        elif error := _error_in(outcome):
            if not error.startswith("NotImplementedError"):
                errors.append(f"The cell `{cell['source'].strip().splitlines()[0][:60]}` stops: {error}")
            error_in_answer = error if is_answer(cell) else error_in_answer
    return standings, errors


def check(path: Path, runner: Runner) -> Progress:
    """Run the notebook at `path` as the grader would, less the hidden tests. The file is not changed."""
    notebook, folder = read_notebook(path), path.resolve().parent
    stock = _stock_assignment(notebook, folder)
    original = _stock_notebooks()[stock] if stock else notebook
    template = Template(original, original)
    expected = original["metadata"].get("phm", {}).get("tests", [])
    if not expected and not any(map(is_test, original["cells"])):
        raise CourseError(f"{path} has no exercises to check. Name a notebook from the {ASSIGNMENTS} folder.")
    if "checks" in template.imports and not (folder / "checks.py").exists():
        raise CourseError(
            f"checks.py is missing from {folder}. Move the notebook back beside it, or run `phm start`."
        )

    rebuilt = rebuild(template, notebook)
    pairs = zip(rebuilt.cells, original["cells"], strict=False)
    if stock and all(same_text(ours["source"], theirs["source"]) for ours, theirs in pairs):
        exercises = [
            Standing(exercise_name(cell), State.NOT_ATTEMPTED) for cell in rebuilt.cells if is_test(cell)
        ]
        errors: list[str] = []
    else:
        exercises, errors = _read_run(rebuilt.cells, runner.run(template.job(rebuilt.cells, folder, folder)))
    present = {grade_id(cell) for cell in rebuilt.cells}
    gone = "Its check cell was deleted. Copy it back from a fresh copy of the assignment."
    exercises += [Standing(name, State.WRONG, gone) for name in expected if name not in present]

    notes = [f"Allowed for: {repair}." for repair in rebuilt.repairs] + errors
    prose = [cell for cell in rebuilt.cells if is_answer(cell) and cell["cell_type"] == "markdown"]
    written = {grade_id(cell): cell["source"].strip() not in ("", "YOUR ANSWER HERE") for cell in prose}
    return Progress(path, exercises, written, notes)


def course_progress(workspace: Path, runner: Runner) -> Iterator[Progress]:
    """Each assignment of a workspace in turn; of several copies, the one that is furthest on."""
    folders = sorted({path.parent for path in workspace.glob(f"{ASSIGNMENTS}/[!.]*/*.ipynb")})
    if not folders:
        raise CourseError(
            f"There is no workspace at {workspace}. Change to yours, or make one with `phm start`."
        )
    for folder in folders:
        copies, problems = [], []
        for path in sorted(folder.glob("*.ipynb"), key=lambda path: len(path.name)):
            try:
                copies.append(check(path, runner))
            except CourseError as error:
                problems.append(Progress(path, [Standing(path.name, State.WRONG)], notes=[str(error)]))
        yield max(copies or problems, key=lambda progress: (progress.correct, progress.started))
