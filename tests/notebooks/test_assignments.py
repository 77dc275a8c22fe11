"""For every exercise: right answers pass, and each wrong one fails with its own message."""

import runpy
import sys
import tomllib
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from phmlib.classroom.notebooks import (
    code_cells,
    grade_id,
    has_tag,
    is_answer,
    is_test,
    read_notebook,
)
from phmlib.exercises import CheckFailed, State
from tests.truth import ROOT

NOTEBOOKS = {path.parent.name: path for path in sorted(ROOT.glob("source/*/*.ipynb"))}


@cache
def checks(assignment):
    return SimpleNamespace(
        **runpy.run_path(str(NOTEBOOKS[assignment].with_name("checks.py")), run_name="checks")
    )


def cells(assignment, folder="source"):
    return read_notebook(ROOT / folder / assignment / NOTEBOOKS[assignment].name)["cells"]


@contextmanager
def importable(assignment):
    sys.modules["checks"] = checks(assignment)
    try:
        yield
    finally:
        del sys.modules["checks"]


def run(assignment, sources):
    """Run cells as a notebook would, history included."""
    namespace = {"_ih": [], "__name__": "__main__"}
    with importable(assignment):
        for source in sources:
            namespace["_ih"].append(source)
            exec(source, namespace)
    return namespace


EXERCISES = [
    pytest.param(assignment, exercise, id=f"{assignment}:{name}")
    for assignment in NOTEBOOKS
    for name, exercise in checks(assignment).tutor.exercises.items()
]
every_exercise = pytest.mark.parametrize(("assignment", "exercise"), EXERCISES)
every_assignment = pytest.mark.parametrize("assignment", NOTEBOOKS)


@every_assignment
def test_the_solution_and_another_method_pass_visible_and_hidden_tests(assignment, capsys):
    code = code_cells(cells(assignment))
    tests = {grade_id(cell): cell["source"] for cell in code if is_test(cell)}
    names = checks(assignment).tutor.exercises
    assert list(tests) == [f"check-{name}" for name in names]
    assert [cell["id"] for cell in code if has_tag(cell, "another-way")] == [
        f"another-{name}" for name in names
    ]
    sources = []
    for cell in code:
        if has_tag(cell, "another-way"):
            name = cell["id"].removeprefix("another-")
            sources += [f"del {name}", cell["source"], tests[f"check-{name}"]]
        else:
            sources.append(cell["source"])
    run(assignment, sources)
    assert capsys.readouterr().out.count("Correct. ") == 2 * len(names)


def answers_on_file():
    """Answers that a check could easily misjudge, kept in answers/ASSIGNMENT.toml as [[right]] and [[wrong]]."""
    for path in sorted(Path(__file__).with_name("answers").glob("*.toml")):
        for kind, answers in tomllib.loads(path.read_text(encoding="utf-8")).items():
            for answer in answers:
                yield pytest.param(path.stem, kind, answer, id=f"{path.stem}:{answer['exercise']}:{kind}")


@pytest.mark.parametrize(("assignment", "kind", "answer"), list(answers_on_file()))
def test_an_answer_on_file_gets_its_verdict(assignment, kind, answer):
    """The visible check alone must refuse a wrong one, with the words in `reply` if there are any."""
    name, released = answer["exercise"], code_cells(cells(assignment, "release"))
    given = [cell["source"] for cell in released if not is_test(cell) and not is_answer(cell)]
    source = cells(assignment) if kind == "right" else released
    test = next(cell["source"] for cell in source if grade_id(cell) == f"check-{name}")
    if kind == "right":
        run(assignment, [*given, answer["code"], test])
    else:
        with pytest.raises(CheckFailed, match="Not right yet") as failure:
            run(assignment, [*given, answer["code"], test])
        assert answer.get("reply", "") in failure.value.verdict.message


@every_assignment
def test_the_blank_runs_quietly_and_every_check_says_not_attempted(assignment):
    released = code_cells(cells(assignment, "release"))
    namespace = run(assignment, [cell["source"] for cell in released if not is_test(cell)])
    for cell in filter(is_test, released):
        with importable(assignment), pytest.raises(CheckFailed, match="Not attempted yet"):
            exec(cell["source"], namespace)


@every_assignment
def test_the_release_holds_no_solution_or_hidden_test(assignment):
    released = {cell["id"]: cell for cell in cells(assignment, "release")}
    text = "\n".join(cell["source"] for cell in released.values())
    assert not any(word in text for word in ("SOLUTION", "HIDDEN", "Case(", "Marking guide"))
    assert not any(cell.get("outputs") for cell in released.values())
    for cell in cells(assignment):
        if has_tag(cell, "solution-only"):
            assert cell["id"] not in released
        elif is_answer(cell):
            assert released[cell["id"]]["source"].count("YOUR") == max(
                cell["source"].count("BEGIN SOLUTION"), 1
            )
    assert "HIDDEN" not in next((ROOT / "solutions" / assignment).glob("*.ipynb")).read_text(encoding="utf-8")


@every_assignment
def test_there_is_a_written_question_with_a_marking_guide(assignment):
    prose = [cell for cell in cells(assignment) if cell["cell_type"] == "markdown"]
    assert sum(map(is_answer, prose)) == sum("Marking guide" in cell["source"] for cell in prose) == 1


@every_exercise
def test_each_known_mistake_fails_with_its_own_message(assignment, exercise):
    tutor = checks(assignment).tutor
    assert len({mistake.advice for mistake in exercise.mistakes}) == len(exercise.mistakes) >= 2
    assert len(exercise.hints) >= 2
    for mistake in exercise.mistakes:
        verdict = tutor.judge(exercise.name, {exercise.name: tutor.mistaken(exercise.name, mistake.name)})
        assert (verdict.state, verdict.mistake) == (State.WRONG, mistake.name)
        assert mistake.advice in verdict.message


@every_exercise
def test_a_constant_fails(assignment, exercise):
    if exercise.cases:  # even the constant that is right for the first case
        first = exercise.key(*deepcopy(list(exercise.cases[0].inputs.values())))
        answers = [lambda *_: first, lambda *_: 0]
    else:
        answers = [0, 1.0, "yes"]
    for answer in answers:
        assert checks(assignment).tutor.judge(exercise.name, {exercise.name: answer}).state is State.WRONG


@every_exercise
def test_functions_are_tested_on_hidden_inputs_too(assignment, exercise):
    test = next(cell for cell in cells(assignment) if grade_id(cell) == f"check-{exercise.name}")
    assert ("BEGIN HIDDEN TESTS" in test["source"]) == bool(exercise.cases)
