"""Reads the outcomes of a run as marks, and enters them in nbgrader's gradebook."""

import builtins
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from nbgrader import api

from phmlib.classroom.grading.records import Item, Record
from phmlib.classroom.matching import same_text
from phmlib.classroom.notebooks import Cell, first_heading, grade_id, is_answer, is_locked, is_test, marks
from phmlib.classroom.registry import add_blank_marks
from phmlib.classroom.repair import Template
from phmlib.classroom.running.job import Outcome
from phmlib.classroom.scoring import exercise_name, passed, points_earned
from phmlib.exercises.verdict import State

TO_MARK = "to be marked"
_LONGEST_ANSWER = 20_000


def _error_in(outcome: Outcome) -> str:
    """The kind of error that ended a cell, if one did. A name of the student's making could carry a secret."""
    name = next((output["ename"] for output in outcome.outputs if output["output_type"] == "error"), "")
    return name if not name or hasattr(builtins, name) else "an error"


def _explain(item: Item, outcome: Outcome, error_in_answer: str) -> None:
    """Say why a test failed in words that quote nothing from it, since it may be a hidden one."""
    error = _error_in(outcome)
    is_blank = outcome.verdict.get("state") == State.NOT_ATTEMPTED or error == "NotImplementedError"
    if outcome.stopped:
        item.mistake = "too slow or too large"
        item.advice = f"The test {outcome.stopped[:80]}. Look for a loop that never ends, or a huge array."
    elif error_in_answer and (is_blank or error == "NameError"):
        item.mistake, item.advice = (
            "stopped with an error",
            f"Your answer's cell stopped with {error_in_answer}.",
        )
    elif is_blank:
        item.state = State.NOT_ATTEMPTED
    elif outcome.verdict:
        item.mistake = str(outcome.verdict.get("mistake", ""))[:80]
        item.advice = str(outcome.verdict.get("advice", ""))[:600]
    elif error not in ("", "AssertionError"):
        item.mistake, item.advice = "stopped with an error", f"The test stopped with {error}."
    else:
        item.advice = "Your answer did not pass every test."


def items_of(template: Template, cells: Sequence[Cell], outcomes: Sequence[Outcome]) -> list[Item]:
    """One item for each cell that earns points. `outcomes` are those of the code cells among `cells`."""
    blanks = {grade_id(cell): cell["source"] for cell in template.released["cells"] if is_answer(cell)}
    remaining = iter(outcomes)
    items, title, error_in_answer = [], "", ""
    answers: dict[str, str] = {}
    for cell in cells:
        outcome = next(remaining) if cell["cell_type"] == "code" else Outcome()
        name = grade_id(cell)
        if is_locked(cell):
            title = first_heading(cell) or title
        if is_answer(cell):
            untouched = same_text(cell["source"], blanks[name]) or not cell["source"].strip()
            answers[name] = "" if untouched else cell["source"][:_LONGEST_ANSWER]
            error_in_answer = "" if untouched else _error_in(outcome)
        if not (marks(cell).get("grade") or marks(cell).get("task")):
            continue
        item = Item(name, title or exercise_name(cell), None, TO_MARK, answers)
        if is_test(cell):
            item.points = points_earned(cell, outcome)
            right = passed(cell, outcome)
            item.state = State.RIGHT if right else State.WRONG
            if not right:
                _explain(item, outcome, error_in_answer)
        elif answers.get(name) == "" and not cell.get("attachments"):
            item.points, item.state = 0.0, State.NOT_ATTEMPTED
        items.append(item)
        title, answers, error_in_answer = "", {}, ""
    return items


def submission_of(database: Any, assignment_name: str, student: str) -> Any:
    """The gradebook's entry for a student's submission, made if need be. The caller commits."""
    assignment = database.query(api.Assignment).filter_by(name=assignment_name).one()
    found = database.query(api.SubmittedAssignment).filter_by(assignment_id=assignment.id, student_id=student)
    if submission := found.one_or_none():
        return submission
    database.add(database.get(api.Student, student) or api.Student(id=student))
    submission = api.SubmittedAssignment(assignment_id=assignment.id, student_id=student)
    database.add(submission)
    for notebook in assignment.notebooks:
        submitted = api.SubmittedNotebook(notebook_id=notebook.id, assignment=submission)
        database.add(submitted)
        add_blank_marks(
            database, submitted, [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
        )
    database.flush()
    return submission


def marks_in_doubt(database: Any) -> dict[tuple[str, str], list[str]]:
    """The ids of the manual marks that wait for another look, by assignment and student."""
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for grade in database.query(api.Grade).filter(
        api.Grade.needs_manual_grade, api.Grade.manual_score.isnot(None)
    ):
        found[grade.assignment.name, grade.student.id].append(grade.id)
    return found


def put_in_doubt(database: Any, ids: Sequence[str]) -> None:
    database.query(api.Grade).filter(api.Grade.id.in_(ids)).update({"needs_manual_grade": True})


def enter_marks(
    database: Any,
    submission: Any,
    notebook: str,
    record: Record,
    earlier: Record | None,
    time: datetime | None,
) -> None:
    """Set the automatic scores. Manual ones stay, and are flagged for another look if the work has changed."""
    submission.timestamp = time
    entry = (
        database.query(api.Notebook).filter_by(name=notebook, assignment_id=submission.assignment_id).one()
    )
    submitted = database.query(api.SubmittedNotebook).filter_by(
        notebook_id=entry.id, assignment_id=submission.id
    )
    names = dict(database.query(api.BaseCell.id, api.BaseCell.name).filter_by(notebook_id=entry.id).all())
    submitted_id = submitted.one().id

    def rows(kind: Any) -> list[Any]:
        # Naming the cells lets SQLite use its index, so that a large class takes no longer for each student.
        return list(database.query(kind).filter(kind.cell_id.in_(names), kind.notebook_id == submitted_id))

    items = {item.name: item for item in record.items}
    before = {item.name: (item.points, item.answers) for item in (earlier.items if earlier else ())}
    for grade in rows(api.Grade):
        item = items.get(names[grade.cell_id])
        grade.auto_score = item.points if item else None
        if item is None or grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif before.get(item.name) != (item.points, item.answers):
            grade.needs_manual_grade = True
    answers = {name: text for item in record.items for name, text in item.answers.items()}
    for comment in rows(api.Comment):
        comment.auto_comment = "No response." if answers.get(names[comment.cell_id]) == "" else None
