"""Reading and writing notebooks, and telling their cells apart."""

import json
import os
import re
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from phmlib.classroom import CourseError
from phmlib.classroom.running.job import Outcome, Role, Step

# Plain dictionaries in nbformat 4, with each source as one string. nbformat's own reader refuses the small
# irregularities that other editors leave, and importing it takes longer than reading a class's notebooks.
Notebook = dict[str, Any]
Cell = dict[str, Any]

SOLUTION_ONLY = "solution-only"
AS_GIVEN = "phm_as_given"
LARGEST_NOTEBOOK_MB = 100
MOST_CELLS = 2_000


def _read_cell(cell: Any) -> Cell:
    source = "".join(cell.get("source") or "").replace("\r\n", "\n")
    metadata = cell.get("metadata")
    return {
        **cell,
        "cell_type": cell["cell_type"] if cell["cell_type"] in ("code", "markdown") else "raw",
        "source": source.encode(errors="replace").decode(),
        "metadata": metadata if isinstance(metadata, dict) else {},
    }


def parse_notebook(content: bytes, name: str) -> Notebook:
    """The notebook in `content`, or a CourseError that says why there is none."""
    if len(content) > LARGEST_NOTEBOOK_MB * 2**20:
        raise CourseError(
            f"{name} is larger than {LARGEST_NOTEBOOK_MB} MB. Clear its outputs and save it again."
        )
    try:
        notebook = json.loads(content)
        if len(notebook["cells"]) > MOST_CELLS:
            raise CourseError(f"{name} has more than {MOST_CELLS} cells. Remove those that it does not need.")
        metadata = notebook.get("metadata")
        cells = [_read_cell(cell) for cell in notebook["cells"]]
        return {**notebook, "cells": cells, "metadata": metadata if isinstance(metadata, dict) else {}}
    except (ValueError, RecursionError):
        problem = "is cut short, or is not a notebook"
    except (KeyError, TypeError, AttributeError):
        problem = "is not a notebook"
    raise CourseError(f"{name} {problem}. Save it again from JupyterLab as an .ipynb file.")


def read_notebook(path: Path) -> Notebook:
    """The notebook at `path`."""
    try:
        with path.open("rb") as file:
            return parse_notebook(
                file.read(min(path.stat().st_size, LARGEST_NOTEBOOK_MB * 2**20) + 1), path.name
            )
    except OSError as error:
        raise CourseError(
            f"{path} cannot be read: {error.strerror}. Check the name and the folder."
        ) from None


def notebook_bytes(notebook: Notebook) -> bytes:
    """The file that JupyterLab would save."""
    cells = [{**cell, "source": cell["source"].splitlines(keepends=True)} for cell in notebook["cells"]]
    text = json.dumps({**notebook, "cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return (text + "\n").encode(errors="replace")


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that an interruption leaves the old one or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    os.replace(partial, path)


def files_in(folder: Path) -> list[Path]:
    """The files under `folder`, relative to it, less links, hidden files and caches."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__", "__MACOSX"))]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        found += [path.relative_to(folder) for path in paths if path.is_file() and not path.is_symlink()]
    return sorted(found)


def marks(cell: Cell) -> dict[str, Any]:
    """The cell's nbgrader metadata."""
    found = cell["metadata"].get("nbgrader")
    return found if isinstance(found, dict) else {}


def grade_id(cell: Cell) -> str:
    return str(marks(cell).get("grade_id") or "")


def is_answer(cell: Cell) -> bool:
    return bool(marks(cell).get("solution"))


def is_test(cell: Cell) -> bool:
    return bool(marks(cell).get("grade")) and not is_answer(cell) and cell["cell_type"] == "code"


def is_locked(cell: Cell) -> bool:
    return not is_answer(cell) and any(marks(cell).get(flag) for flag in ("locked", "grade", "task"))


def cell_label(cell: Cell, most_chars: int = 50) -> str:
    """Enough to find a cell by, in quotes: its id, or else how it begins."""
    return repr(grade_id(cell) or cell["source"].strip().partition("\n")[0][:most_chars])


def text_stamp(source: str) -> int:
    """Kept under `AS_GIVEN` in an ordinary cell, to tell a student's edit from the instructor's later one."""
    return zlib.crc32(source.encode(errors="replace"))


def has_tag(cell: Cell, tag: str) -> bool:
    return tag in cell["metadata"].get("tags", ())


def first_heading(cell: Cell) -> str:
    """The text of a Markdown cell's first heading, if it has one."""
    heading = (
        re.search(r"^#+ +(.+)", cell["source"], re.MULTILINE) if cell["cell_type"] == "markdown" else None
    )
    return heading[1].strip() if heading else ""


def code_cells(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell["cell_type"] == "code"]


def steps(cells: Iterable[Cell]) -> list[Step]:
    """The code cells, as the runner takes them."""
    return [
        Step(cell["source"], Role.TEST if is_test(cell) else Role.GIVEN if is_locked(cell) else Role.STUDENT)
        for cell in code_cells(cells)
    ]


def store_outputs(cells: Iterable[Cell], outcomes: Sequence[Outcome]) -> None:
    """Put each outcome's outputs in its code cell, numbered as after Run All."""
    for count, (cell, outcome) in enumerate(zip(code_cells(cells), outcomes, strict=True), start=1):
        cell["execution_count"] = count
        cell["outputs"] = [
            {**output, "execution_count": count} if output["output_type"] == "execute_result" else output
            for output in outcome.outputs
        ]
