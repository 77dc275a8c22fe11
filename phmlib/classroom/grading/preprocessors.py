"""The three steps of grading a notebook. `phm grade`, `nbgrader autograde` and formgrader all run these.

Each finds its `Grader` in `resources["phm"]`, and leaves what the next step needs in the notebook's metadata.
"""

from dataclasses import asdict
from typing import Any

from nbformat import NotebookNode, from_dict
from nbgrader.preprocessors import NbGraderPreprocessor

from phmlib.classroom.grading.grader import Grader
from phmlib.classroom.grading.inert import disarm_text, plain_outputs
from phmlib.classroom.grading.marking import items_of
from phmlib.classroom.grading.other_attempts import score_other_attempts
from phmlib.classroom.grading.records import Item, Record
from phmlib.classroom.grading.submission import find_work, handed_in_at
from phmlib.classroom.notebooks import code_cells, is_locked, is_test, store_outputs
from phmlib.classroom.repair import rebuild


def _context(resources: Any) -> tuple[Grader, str, str]:
    return resources["phm"], resources["nbgrader"]["student"], resources["nbgrader"]["notebook"]


def to_grade(grader: Grader, student: str) -> dict[str, NotebookNode]:
    """A student's notebooks by name, as the first step takes them. Their own metadata are not believed."""
    folder = grader.assignment.folder("submitted", student)
    fingerprint = grader.fingerprint(student)  # first, so that work which changes meanwhile is graded again
    handed_in_at(folder)  # a bad timestamp is refused before anything is run
    notebooks = {}
    for name, work in find_work(grader.assignment, folder, grader.assignment.attempts(student)).items():
        notes = {"fingerprint": fingerprint, "repairs": work.repairs, "doubts": work.doubts}
        notebooks[name] = NotebookNode(cells=work.notebook["cells"], metadata=from_dict({"phm": notes}))
    return notebooks


class RepairSubmission(NbGraderPreprocessor):
    """Rebuilds the notebook from the assignment's source and the student's own cells."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        grader, _student, name = _context(resources)
        template = grader.assignment.templates[name]
        rebuilt, notes = rebuild(template, nb), nb.metadata.phm
        notes |= {"repairs": notes.repairs + rebuilt.repairs, "doubts": notes.doubts + rebuilt.doubts}
        for position, cell in enumerate(rebuilt.cells):
            cell["id"] = f"cell-{position}"
        metadata = {"kernelspec": template.graded["metadata"].get("kernelspec"), "phm": notes}
        metadata = {key: value for key, value in metadata.items() if value}
        return from_dict(
            {"cells": rebuilt.cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
        ), resources


class RunSubmission(NbGraderPreprocessor):
    """Runs the notebook, confined, and notes what each test showed."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        grader, student, name = _context(resources)
        template = grader.assignment.templates[name]
        outcomes = grader.run(grader.assignment.folder("submitted", student), name, nb.cells)
        for cell, outcome in zip(code_cells(nb.cells), outcomes, strict=True):
            outcome.outputs = plain_outputs(outcome.outputs)
            if outcome.stopped:
                where = "a test" if is_test(cell) else "a cell"
                nb.metadata.phm.doubts.append(f"{where} {outcome.stopped[:80]}")
        nb.metadata.phm["items"] = [asdict(item) for item in items_of(template, nb.cells, outcomes)]
        store_outputs(nb.cells, outcomes)
        released = {cell["source"] for cell in template.released["cells"]}
        for cell in nb.cells:
            if not is_locked(cell) and cell.source not in released:
                disarm_text(cell)
        return from_dict(nb), resources


class SaveScores(NbGraderPreprocessor):
    """Enters the scores in the gradebook, and records what the student's other attempts would have earned."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        grader, student, name = _context(resources)
        notes = nb.metadata.pop("phm")
        items = [Item(**item) for item in notes["items"]]
        doubts, others = list(dict.fromkeys(notes.doubts)), list(score_other_attempts(grader, student, name))
        grader.save(student, name, Record(notes.fingerprint, items, notes.repairs, doubts, others))
        return nb, resources
