import pytest

from phmlib.classroom import CourseError, progress
from phmlib.classroom.notebooks import is_test
from phmlib.classroom.running import launcher
from phmlib.classroom.running.runner import Runner
from phmlib.classroom.workspace import refresh
from phmlib.exercises import State
from tests.helpers import ASSIGNMENT, NOTEBOOK, answering, blank, command, new_cell, save, solved


@pytest.fixture
def mine(tmp_path):
    refresh(tmp_path)
    return tmp_path / "assignments" / ASSIGNMENT / NOTEBOOK


def states(path, runner):
    return {exercise.name: exercise.state for exercise in progress.check(path, runner).exercises}


def test_the_command_shows_each_state_and_what_to_do_next(mine, tmp_path):
    assert "Next: read course/" in command(tmp_path, "phm", "check")
    work = answering(
        solved(), charge_cv="def charge_cv(x):\n    return np.std(x) / (x.mean() + 101.3)", b_life=""
    )
    before = save(work, mine).read_bytes()
    report = " ".join(command(mine.parent, "phm", "check", NOTEBOOK, succeeds=False).split())
    for words in (
        "correct bar_height",
        "not right yet charge_cv",
        "divided by n",
        "not attempted b_life",
        "6 of 8",
    ):
        assert words in report
    assert "Next: charge_cv in assignments" in command(mine.parent, "phm", "check")
    assert mine.read_bytes() == before
    assert "8 of 8" in command(tmp_path, "phm", "check", save(solved(), mine))


def test_stored_outputs_and_deleted_checks_earn_nothing(mine, runner):
    notebook = answering(blank(), bar_height="bar_height = 1")
    notebook["cells"] = [cell for cell in notebook["cells"] if not is_test(cell)]
    found = states(save(notebook, mine), runner)
    assert len(found) == 8 and State.RIGHT not in found.values()


def test_deleted_checks_are_noticed_in_an_assignment_that_an_instructor_changed(mine, runner):
    with mine.with_name("checks.py").open("a") as checks:
        checks.write("# changed\n")
    notebook = solved()
    notebook["cells"].remove(next(filter(is_test, notebook["cells"])))
    result = progress.check(save(notebook, mine), runner)
    assert (result.correct, result.to_do) == (7, ["check-share_below_mean"])


def test_an_error_in_an_answer_cell_is_pointed_out(mine, runner):
    result = progress.check(save(answering(blank(), bar_height="bar_height = (1"), mine), runner)
    assert "SyntaxError" in result.notes[0]
    (standing,) = [exercise for exercise in result.exercises if exercise.state is not State.NOT_ATTEMPTED]
    assert (standing.name, standing.state) == ("bar_height", State.WRONG)
    assert "SyntaxError" in standing.message


def test_it_works_where_there_is_no_fork(mine, monkeypatch):
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    notebook = solved()
    notebook["cells"].insert(5, new_cell("import os; os._exit(1)"))
    with Runner() as cold:
        assert set(states(save(notebook, mine), cold).values()) == {State.RIGHT}


def test_what_cannot_be_checked_is_explained(mine, tmp_path, runner):
    with pytest.raises(CourseError, match="no exercises"):
        progress.check(tmp_path / "course/welcome.ipynb", runner)
    with pytest.raises(CourseError, match=r"checks\.py is missing"):
        progress.check(save(solved(), tmp_path / "moved.ipynb"), runner)
    mine.write_text('{"cells": [')
    with pytest.raises(CourseError, match="cut short"):
        progress.check(mine, runner)
