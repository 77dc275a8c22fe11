"""Keeps the gradebook's record of an assignment's cells in step with its source.

nbgrader refuses to add or remove a cell once there are submissions. Here that is allowed, unless it would
lose a mark or a comment that a person entered.
"""

import json
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils

from phmlib.classroom import CourseError


def _wanted_records(notebook: NotebookNode) -> dict[tuple[type, str], dict[str, Any]]:
    records: dict[tuple[type, str], dict[str, Any]] = {}
    for cell in notebook.cells:
        marks = cell.metadata.get("nbgrader", {})
        name = marks.get("grade_id")
        for kind, applies in ((api.GradeCell, utils.is_grade), (api.TaskCell, utils.is_task)):
            if applies(cell):
                records[kind, name] = {"max_score": float(marks["points"]), "cell_type": cell.cell_type}
        if utils.is_solution(cell):
            records[api.SolutionCell, name] = {}
        if utils.is_solution(cell) or utils.is_locked(cell) or utils.is_task(cell):
            records[api.SourceCell, name] = {
                "cell_type": cell.cell_type,
                "locked": utils.is_locked(cell),
                "source": cell.source,
                "checksum": marks.get("checksum"),
            }
    return records


def add_blank_marks(database: Any, submitted: Any, cells: list[Any]) -> None:
    """Give a submitted notebook the empty grades and comments that nbgrader expects for `cells`."""
    for cell in cells:
        if isinstance(cell, api.GradeCell | api.TaskCell):
            database.add(api.Grade(cell_id=cell.id, notebook=submitted))
        if isinstance(cell, api.SolutionCell | api.TaskCell):
            database.add(api.Comment(cell_id=cell.id, notebook=submitted))


def _flag_manual_marks(database: Any, cell: Any) -> None:
    """A mark that was given out of another maximum needs another look."""
    for grade in database.query(api.Grade).filter_by(cell_id=cell.id):
        grade.needs_manual_grade |= grade.manual_score is not None


def _marks_on(database: Any, cell: Any) -> list[Any]:
    return [
        mark for kind in (api.Grade, api.Comment) for mark in database.query(kind).filter_by(cell_id=cell.id)
    ]


def _is_manual(mark: Any) -> bool:
    if isinstance(mark, api.Comment):
        return bool(mark.manual_comment)
    return mark.manual_score is not None or bool(mark.extra_credit)


def require_marked_notebooks(gradebook: Any, assignment: str, present: set[str]) -> None:
    """Marks are filed under the notebook's name, so renaming it would drop them from the grades."""
    for entry in gradebook.find_assignment(assignment).notebooks:
        cells = (
            () if entry.name in present else (*entry.grade_cells, *entry.solution_cells, *entry.task_cells)
        )
        if any(_is_manual(mark) for cell in cells for mark in _marks_on(gradebook.db, cell)):
            raise CourseError(
                f"{entry.name}.ipynb has manual marks or comments, and is no longer in source/{assignment}. Put "
                "it back under that name, or clear them in formgrader first."
            )


def _remove(database: Any, record: Any) -> None:
    if not isinstance(record, api.SourceCell):
        marks = _marks_on(database, record)
        if any(map(_is_manual, marks)):
            raise CourseError(
                f"The cell {record.name!r} has manual marks or comments, which removing it would lose. "
                "Put the cell back (it may be worth 0 points), or clear them in formgrader first."
            )
        for mark in marks:
            database.delete(mark)
    database.delete(record)


def register(gradebook: Any, assignment_name: str, name: str, notebook: NotebookNode) -> None:
    """Record a notebook's cells, hidden tests included. The caller commits."""
    database = gradebook.db
    assignment = database.query(api.Assignment).filter_by(name=assignment_name).one_or_none()
    assignment = assignment or api.Assignment(assignment_name, course_id=gradebook.course_id)
    database.add(assignment)
    entry: Any = next((known for known in assignment.notebooks if known.name == name), None)
    if entry is None:
        entry = api.Notebook(name=name, assignment=assignment)
        database.add(entry)
        for submission in assignment.submissions:
            database.add(api.SubmittedNotebook(notebook=entry, assignment=submission))
    entry.kernelspec = json.dumps(notebook.metadata.get("kernelspec", {}))

    records = (*entry.grade_cells, *entry.solution_cells, *entry.task_cells, *entry.source_cells)
    existing = {(type(record), record.name): record for record in records}
    added = []
    for (kind, cell_name), fields in _wanted_records(notebook).items():
        if record := existing.pop((kind, cell_name), None):
            if "max_score" in fields and fields["max_score"] != record.max_score:
                _flag_manual_marks(database, record)
            for field, value in fields.items():
                setattr(record, field, value)
        else:
            added.append(kind(name=cell_name, notebook=entry, **fields))
            database.add(added[-1])
    for record in existing.values():
        _remove(database, record)
    database.flush()
    for submitted in entry.submissions:
        add_blank_marks(database, submitted, added)
