"""Builds `release/` and `solutions/` from `source/`, and refreshes the outputs stored in lessons."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from phmlib.classroom import CourseError
from phmlib.classroom.course import Course
from phmlib.classroom.notebooks import (
    Cell,
    Notebook,
    code_cells,
    files_in,
    has_tag,
    notebook_bytes,
    parse_notebook,
    read_notebook,
    steps,
    store_outputs,
    write_whole,
)
from phmlib.classroom.proving import blank_fault, model_fault
from phmlib.classroom.releasing import Versions, make_versions, register_assignments, without_delimiters
from phmlib.classroom.repair import Template
from phmlib.classroom.running.job import Limits, Outcome
from phmlib.classroom.running.runner import Job, Runner, why_not_confinable

ASSIGNMENT_ONLY = "assignment-only"
_PRELOAD = ("phmlib", "phmlib.exercises")
_PATIENT = Limits(cell_seconds=300)


def solution_name(notebook_name: str) -> str:
    """So that an assignment and its solution can be told apart in JupyterLab's tabs."""
    return notebook_name.replace("exercises", "solutions")


def run_and_store(notebook: Notebook, path: Path, folder: Path, runner: Runner) -> None:
    """Run a notebook in `folder` and keep the outputs; any error or warning is a mistake in it."""
    outcomes = runner.run(Job(steps(notebook["cells"]), folder, _PATIENT))
    for cell, outcome in zip(code_cells(notebook["cells"]), outcomes, strict=True):
        for output in outcome.outputs:
            if output["output_type"] == "error" or output.get("name") == "stderr":
                problem = "\n".join(output.get("traceback", ())) or output["text"]
                raise CourseError(
                    f"{path} does not run cleanly. Correct this cell:\n\n{cell['source']}\n\n{problem}"
                )
    store_outputs(notebook["cells"], outcomes)


def _runner_as_in_grading(course: Course) -> Runner:
    """Confined if grading will be, which shows up an answer that needs a file that only its author has."""
    is_open = course.config.Grader.get("trust_submissions") or why_not_confinable()
    return Runner(_PRELOAD, None if is_open else course.private_folders)


def _prove(course: Course, path: Path, version: Versions, runner: Runner) -> None:
    template = Template(version.released, version.graded, version.source)
    files = course.companion_files(path.parent.name)

    def run(cells: list[Cell]) -> list[Outcome]:
        with runner.scratch(files) as folder:
            return runner.run(replace(template.job(cells, folder, path.parent), limits=_PATIENT))

    if fault := model_fault(template, run) or blank_fault(template, run):
        raise CourseError(f"Correct {path}: {fault}")


def require_working(course: Course, made: dict[Path, Versions]) -> None:
    """Grade the model answers and the blank, as `build` does, and write nothing."""
    with _runner_as_in_grading(course) as runner:
        for path, version in made.items():
            _prove(course, path, version, runner)


def _solution(source: Notebook, path: Path, files: dict[Path, bytes], runner: Runner | None) -> Notebook:
    solution = deepcopy(source)
    solution["cells"] = [cell for cell in solution["cells"] if not has_tag(cell, ASSIGNMENT_ONLY)]
    if runner:
        with runner.scratch(files) as folder:  # in source/, whatever it wrote would go out to students
            run_and_store(solution, path, folder, runner)
    for cell in solution["cells"]:
        cell["source"] = without_delimiters(cell["source"])
        cell["metadata"] = {}
    return solution


def _products(course: Course, made: dict[Path, Versions], runner: Runner | None) -> dict[Path, bytes]:
    products = {}
    for path, version in made.items():
        assignment = path.parent.name
        files = course.companion_files(assignment)
        products[course.release / assignment / path.name] = notebook_bytes(version.released)
        solution = _solution(version.source, path, files, runner)
        products[course.solutions / assignment / solution_name(path.name)] = notebook_bytes(solution)
        for name, content in files.items():
            for folder in (course.release, course.solutions):
                products[folder / assignment / name] = content
    return products


def _leftovers(course: Course, wanted: tuple[str, ...], products: Iterable[Path]) -> list[Path]:
    folders = [course.release, course.solutions]
    if wanted:
        folders = [folder / name for folder in folders for name in course.assignments(wanted)]
    return sorted({folder / name for folder in folders for name in files_in(folder)} - set(products))


def build(course: Course, wanted: tuple[str, ...] = ()) -> list[Path]:
    """Build the assignments, or change nothing if one cannot be built. Returns the files changed."""
    with _runner_as_in_grading(course) as runner:
        made = make_versions(course, wanted)
        for path, version in made.items():
            _prove(course, path, version, runner)
        products = _products(course, made, runner)
    if course.has_gradebook:
        register_assignments(course, made)
    changed = [
        path for path, content in products.items() if not path.exists() or path.read_bytes() != content
    ]
    for path in changed:
        write_whole(path, products[path])
    leftovers = _leftovers(course, wanted, products)
    for path in leftovers:
        path.unlink()
        if not any(path.parent.iterdir()):
            path.parent.rmdir()
    return changed + leftovers


def stale_files(course: Course, wanted: tuple[str, ...] = ()) -> list[Path]:
    """The built files that `build` would change. A solution's outputs, which vary by machine, are ignored."""

    def comparable(path: Path, content: bytes) -> object:
        if path.suffix == ".ipynb" and path.is_relative_to(course.solutions):
            return [
                (cell["cell_type"], cell["source"]) for cell in parse_notebook(content, path.name)["cells"]
            ]
        return content

    products = _products(course, make_versions(course, wanted), None)
    stale = [
        path
        for path, content in products.items()
        if not path.exists() or comparable(path, path.read_bytes()) != comparable(path, content)
    ]
    return stale + _leftovers(course, wanted, products)


def refresh_lessons(course: Course, wanted: tuple[str, ...] = ()) -> Iterator[Path]:
    """Rerun lessons and store their outputs, without widget state. Yields those that changed."""
    lessons = course.lessons()
    names = [Path(name).stem for name in wanted]
    if unknown := set(names) - lessons.keys():
        raise CourseError(f"There is no lesson called {min(unknown)!r}. Choose from: {', '.join(lessons)}.")
    with Runner(preload=["phmlib", "phmlib.explorers"]) as runner:
        for path in (lessons[name] for name in names or lessons):
            lesson = read_notebook(path)
            lesson["metadata"].pop("widgets", None)
            run_and_store(lesson, path, path.parent, runner)
            if (content := notebook_bytes(lesson)) != path.read_bytes():
                write_whole(path, content)
                yield path
