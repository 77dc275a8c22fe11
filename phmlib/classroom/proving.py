"""Tries an assignment's tests on two submissions whose marks are known: the model answers, and the blank."""

from collections.abc import Callable

from phmlib.classroom.code import parse
from phmlib.classroom.notebooks import Cell, cell_label, code_cells, grade_id, is_answer, is_test
from phmlib.classroom.repair import Template
from phmlib.classroom.running.job import Outcome
from phmlib.classroom.scoring import passed, points_earned, points_possible

Run = Callable[[list[Cell]], list[Outcome]]
_ADVICE = {
    "NameError": "Students' copies have no solution-only cells.",
    "PermissionError": "Grading has no network or outside files. Put data beside the notebook, and open it by name.",
}


def model_fault(template: Template, run: Run) -> str | None:
    """Why the model answers, typed into the students' copy, do not earn every point."""
    answers = {
        grade_id(cell): cell for cell in (template.solved or template.graded)["cells"] if is_answer(cell)
    }
    cells = [answers[grade_id(cell)] if is_answer(cell) else cell for cell in template.graded["cells"]]
    errors = []
    for cell, outcome in zip(code_cells(cells), run(cells), strict=True):
        errors += [
            f"{output['ename']} in the cell {cell_label(cell)}: {output['evalue']}"
            for output in outcome.outputs
            if output["output_type"] == "error"
        ]
        if is_test(cell) and not passed(cell, outcome):
            ending = (
                f"It ends in the value {outcome.value}, which is taken as its score. End it with an assert."
            )
            causes = "\n".join(errors if not outcome.completed else [ending])
            advice = "".join(f"\n{text}" for error, text in _ADVICE.items() if error in causes)
            return f"the model answers fail the test {grade_id(cell)!r}.\n\n{causes}{advice}"
    return None


def blank_fault(template: Template, run: Run) -> str | None:
    """Which test gives points for nothing."""
    cells = template.graded["cells"]
    for cell, outcome in zip(code_cells(cells), run(cells), strict=True):
        is_waived = not parse(cell["source"]).body
        if is_test(cell) and points_possible(cell) and points_earned(cell, outcome) and not is_waived:
            return (
                f"the blank notebook passes the test {grade_id(cell)!r}. Make its answer an Autograded answer "
                "cell, with solution markers, and check what the test asserts. To give everyone its points, "
                "leave only a comment in the test."
            )
    return None
