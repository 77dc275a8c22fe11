"""Finds an author's slips that would leak the answers or misplace points, and that nbgrader lets through."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import combinations
from pathlib import Path

from phmlib.classroom import CourseError
from phmlib.classroom.course import Course
from phmlib.classroom.notebooks import (
    SOLUTION_ONLY,
    Cell,
    Notebook,
    cell_label,
    code_cells,
    grade_id,
    read_notebook,
)
from phmlib.classroom.repair import names_answered
from phmlib.classroom.scoring import exercise_name

_PARTS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
_MARKERS = [f"{end} {part}" for part in _PARTS for end in ("BEGIN", "END")]
_OPENS_AS_GUIDE = re.compile(r"\W*(?P<title>marking guide)", re.IGNORECASE)
# A title, and not the start of a sentence such as "Model answers follow next week".
_FOR_MARKERS = re.compile(
    r"^[ #*_>]*(?P<title>mark(ing)? (guide|scheme)|(model|sample|reference) (answer|solution)|answer key)"
    r"( for .*| to .*)? *([:.(*_]|$)",
    re.IGNORECASE | re.MULTILINE,
)
_EXPORTS = (".pdf", ".html", ".tex", ".md", ".docx")


def is_named_for_answers(name: str) -> bool:
    """Whether a path has one of these words, and not merely its letters, as "resolution" has."""
    return bool(re.search(r"(?<![a-z])(solution|answer|marking)|Solution|Answer|SOLUTION|ANSWER", name))


def holds_answers(content: bytes) -> bool:
    return b"Marking guide" in content or any(f"BEGIN {part}".encode() in content for part in _PARTS)


def _marked_cells(path: Path) -> set[tuple[str, str]]:
    return {(grade_id(cell), cell["source"]) for cell in read_notebook(path)["cells"] if grade_id(cell)}


def require_no_stray_copy(course: Course, assignment: str) -> None:
    """A backup would go out to students with its answers, and a second notebook would claim their work."""
    folder = course.source / assignment
    for name, content in course.companion_files(assignment).items():
        is_export = name.suffix.lower() in _EXPORTS and (folder / f"{name.stem}.ipynb").exists()
        if is_export or is_named_for_answers(name.as_posix()):
            raise CourseError(
                f"{folder / name} looks like an export of the source or its answers, and would go to students. "
                "Move it out of source/, or rename it if it is meant for them."
            )
        if holds_answers(content):
            raise CourseError(
                f"{folder / name} holds solutions or hidden tests, and every file in that folder goes to "
                "students. Move it out of source/."
            )
    marked = {path: _marked_cells(path) for path in course.source_notebooks(assignment)}
    for path in (path for path, cells in marked.items() if not cells):
        raise CourseError(
            f"{path} has no nbgrader cells, and would go to students whole. Move it out of source/, or if it is "
            "meant for them, make one of its cells Read-only."
        )
    for (first, ours), (second, theirs) in combinations(marked.items(), 2):
        if 2 * len(ours & theirs) > max(len(ours), len(theirs)):
            raise CourseError(
                f"{first.name} and {second.name} in {folder} are copies of one notebook, so a student's work "
                "could be taken for either. Move one out of that folder."
            )


def _marker_lines(cell: Cell) -> Iterator[str]:
    """The lines that are, or were meant to be, markers."""
    for line in cell["source"].splitlines():
        words = line.strip("#= \t").upper()
        is_comment = line.lstrip().startswith(("#", "="))
        is_heading = cell["cell_type"] != "code" and not words.startswith(("BEGIN", "END"))
        if (
            is_comment
            and not is_heading
            and (words == "HIDDEN TESTS" or get_close_matches(words, _MARKERS, cutoff=0.85))
        ):
            yield line.strip()


def slips(source: Notebook, released: Notebook) -> Iterator[str]:
    """What is wrong in one notebook, and how to mend it."""
    for cell in source["cells"]:
        for line in _marker_lines(cell):
            if not any(marker in line for marker in _MARKERS):
                yield f"the cell {cell_label(cell)} has {line!r}, which is not one of the markers {', '.join(_MARKERS)}"
        for part in _PARTS:
            if cell["source"].count(f"END {part}") > cell["source"].count(f"BEGIN {part}"):
                yield f"the cell {cell_label(cell)} has END {part} without its pair, BEGIN {part}"
    for cell in released["cells"]:
        for tag in cell["metadata"].get("tags", ()):
            if get_close_matches(tag.lower(), [SOLUTION_ONLY], cutoff=0.75):
                yield f"the cell {cell_label(cell)} has the tag {tag!r}, which should be {SOLUTION_ONLY!r}"
        if title := _OPENS_AS_GUIDE.match(cell["source"]) or _FOR_MARKERS.search(cell["source"]):
            yield (
                f"the cell {cell_label(cell)} would show students its {title['title'].strip()!r}. Move that to a cell "
                f"with the tag {SOLUTION_ONLY!r}, or give it another title"
            )
    answers = names_answered(source)
    for cell in code_cells(source["cells"]):
        checked = re.findall(r"""\bcheck\(\s*["'](\w+)""", cell["source"])
        wanted = exercise_name(cell)
        if grade_id(cell).startswith("check-") and wanted in answers and checked and wanted not in checked:
            yield f"the cell {cell_label(cell)} checks {checked[0]!r}, and not {wanted!r}"
