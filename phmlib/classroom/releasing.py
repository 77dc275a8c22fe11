"""Makes the students' version of an assignment. nbgrader_config.py names these classes."""

import ast
import logging
import re
import traceback
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from typing import Any
from urllib.parse import unquote

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor, SaveCells
from traitlets.utils.importstring import import_item

from phmlib.classroom import CourseError
from phmlib.classroom.code import modules_imported, parse
from phmlib.classroom.course import Course
from phmlib.classroom.notebooks import (
    AS_GIVEN,
    SOLUTION_ONLY,
    Notebook,
    cell_label,
    grade_id,
    has_tag,
    is_test,
    read_notebook,
    text_stamp,
)
from phmlib.classroom.registry import register, require_marked_notebooks
from phmlib.classroom.vetting import require_no_stray_copy, slips

BLANK = "...  # YOUR CODE HERE"
_HIDDEN_TESTS = re.compile(r"^.*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*\n?", re.MULTILINE)
_DELIMITER = re.compile(r"^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?", re.MULTILINE)
_Step = tuple[NotebookNode, Any]


def without_delimiters(source: str) -> str:
    """A source cell as a worked solution: its answer kept, and its hidden tests and markers gone."""
    return _DELIMITER.sub("", _HIDDEN_TESTS.sub("", source)).rstrip()


class DropSolutionOnlyCells(NbGraderPreprocessor):
    """Removes the worked explanations, and notes which tests the notebook should hold and how it was given."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> _Step:
        nb.cells = [cell for cell in nb.cells if not has_tag(cell, SOLUTION_ONLY)]
        for cell in nb.cells:
            if cell.cell_type == "code" and not grade_id(cell):
                cell.metadata[AS_GIVEN] = text_stamp(cell.source)
        tests = [grade_id(cell) for cell in nb.cells if is_test(cell)]
        nb.metadata["phm"] = {"assignment": resources["nbgrader"]["assignment"], "tests": tests}
        return nb, resources


class LeaveBlanks(ClearSolutions):
    """Leaves `name = ...` or `return ...` where nbgrader would raise an error, so a blank runs quietly.

    Only assignments with a `checks` module get this: a plain `assert` might be satisfied by doing nothing.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> _Step:
        if any("checks" in modules_imported(cell.source) for cell in nb.cells if is_test(cell)):
            self.code_stub = {"python": BLANK}
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> _Step:
        begin, end = map(re.escape, (self.begin_solution_delimeter, self.end_solution_delimeter))
        regions = iter(re.findall(rf"{begin}.*\n((?:.*\n)*?).*{end}", cell.source))
        cell, resources = super().preprocess_cell(cell, resources, cell_index)

        def blank(_match: object) -> str:
            match parse(dedent(next(regions, ""))).body[-1:]:
                case [ast.Assign(targets=[ast.Name(id=name)])]:
                    return f"{name} = {BLANK}"
                case [ast.Return()]:
                    return f"return {BLANK}"
            return BLANK

        cell.source = re.sub(re.escape(BLANK), blank, cell.source)
        for name in list(cell.get("attachments", ())):
            if name not in unquote(cell.source):  # a picture of the model answer
                del cell.attachments[name]
        return cell, resources


class RegisterCells(SaveCells):
    """SaveCells, in one transaction, and open to corrections after grading has begun."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> _Step:
        names = resources["nbgrader"]
        with Gradebook(names["db_url"]) as gradebook:
            register(gradebook, names["assignment"], names["notebook"], nb)
            gradebook.db.commit()
        return nb, resources


@dataclass(frozen=True)
class Versions:
    """One notebook as its author wrote it, as it is graded (blank, with hidden tests), and as released."""

    source: Notebook
    graded: NotebookNode
    released: NotebookNode


def versions(course: Course, path: Path) -> Versions:
    """Put a source notebook through the course's GenerateAssignment preprocessors, writing nothing."""
    source = read_notebook(path)
    resources = {
        "nbgrader": {"assignment": path.parent.name, "notebook": path.stem, "student": "."},
        "metadata": {"path": str(path.parent)},
    }
    quiet = logging.Logger("releasing", logging.CRITICAL)
    notebook = graded = nbformat.from_dict(source)
    converter = GenerateAssignment(coursedir=course.folders, config=course.config, log=quiet)
    try:
        for named in converter.preprocessors:
            kind: Any = import_item(named) if isinstance(named, str) else named
            step = kind(parent=converter)
            if isinstance(step, SaveCells):
                graded = nbformat.from_dict(notebook)
            else:
                notebook, resources = step(notebook, resources)
    except Exception as error:
        cause = str(error.__context__ or error).splitlines()[0].rstrip(".")
        # nbgrader's message does not say where, but its preprocessors all call their argument `cell`.
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if "cell" in frame.f_locals]
        cause += f", in the cell {cell_label(frames[0].f_locals['cell'])}" if frames else ""
        raise CourseError(
            f"{path} cannot be made into an assignment: {cause}. Correct the source."
        ) from error
    if slip := next(slips(source, notebook), None):
        raise CourseError(f"{path} cannot be made into an assignment: {slip}. Correct the source.")
    return Versions(source, graded, notebook)


def _versions_of(course: Course, paths: list[Path]) -> dict[Path, Versions]:
    for assignment in dict.fromkeys(path.parent.name for path in paths):
        require_no_stray_copy(course, assignment)
    return {path: versions(course, path) for path in paths}


def make_versions(course: Course, wanted: tuple[str, ...]) -> dict[Path, Versions]:
    """Every version of every notebook in the assignments `wanted`."""
    paths = [path for name in course.assignments(wanted) for path in course.source_notebooks(name)]
    return _versions_of(course, paths)


def register_assignments(course: Course, made: dict[Path, Versions], *, commit: bool = True) -> None:
    """Bring the gradebook into step with these notebooks: all of them, or none."""
    with course.gradebook() as gradebook:
        for path, version in made.items():
            register(gradebook, path.parent.name, path.stem, version.graded)
        for name in {path.parent.name for path in made}:
            require_marked_notebooks(gradebook, name, {path.stem for path in course.source_notebooks(name)})
        if commit:
            gradebook.db.commit()


class RehearsingExporter(NotebookExporter):
    """nbgrader deletes the old release before it knows that it can make a new one. This finds out first."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        converter = options["parent"]
        course = Course(converter.config, converter.coursedir)
        paths = [Path(name) for names in converter.assignments.values() for name in names]
        try:
            made = _versions_of(course, paths)
            if not converter.no_database:
                register_assignments(course, made, commit=False)
        except CourseError as error:
            converter.log.error("%s Nothing was changed.", error)
            raise NbGraderException(str(error)) from None
