"""A term goes on: resubmissions, corrections, manual marks, late work and interruptions."""

import shutil
import signal
import subprocess
import sys
import time
import zipfile

import psutil
import pytest
from nbformat import v4

from phmlib.classroom import CourseError
from phmlib.classroom.course import Course
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.grading.lateness import set_due_date
from phmlib.classroom.lms.collect import collect
from phmlib.classroom.notebooks import notebook_bytes, read_notebook
from phmlib.classroom.running.job import Outcome
from phmlib.classroom.scoring import points_earned
from tests.grading_helpers import (
    PLAIN,
    add_plain_assignment,
    edit_source,
    grade,
    graded_cell,
    hand_in,
    mark_by_hand,
    standing,
)
from tests.helpers import SCRIPTS, answering, cell_named, command, linux_only, new_cell, save, zipped

pytestmark = linux_only


@pytest.fixture
def work(course):
    """Ada is right; Bo's `half` is wrong; both are graded, and Ada's written answer is marked."""
    notebook = add_plain_assignment(course)
    hand_in(course, "ada", notebook, PLAIN)
    hand_in(course, "bo", answering(notebook, half="def half(x): return x // 2"), PLAIN)
    assert grade(course, PLAIN) == ["ada", "bo"]
    mark_by_hand(course, "ada", "why", 3, "Good, <but> short.", PLAIN)
    return notebook


def totals(course):
    return {student: None if r.not_graded else r.total for student, r in standing(course, PLAIN).items()}


def test_only_changed_work_is_regraded_and_manual_marks_stay(course, work):
    assert grade(course, PLAIN) == []
    assert "Good, &lt;but&gt; short." in (course.root / "feedback/ada/plain/plain.html").read_text("utf-8")
    path = hand_in(course, "ada", answering(work, double=""), PLAIN)
    assert totals(course) == {"ada": None, "bo": 1}, "the old score must not stand for new work"
    assert grade(course, PLAIN) == ["ada"]
    assert (totals(course)["ada"], standing(course, PLAIN)["ada"].to_mark) == (5, 0)

    path.write_text("{")
    grade(course, PLAIN)
    assert totals(course)["ada"] is None
    hand_in(course, "ada", answering(work, why="A new answer."), PLAIN)
    grade(course, PLAIN)
    assert (totals(course)["ada"], standing(course, PLAIN)["ada"].to_mark) == (6, 1)


def test_a_machine_that_cannot_run_notebooks_leaves_the_grades_alone(course, work, monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    shutil.rmtree(course.root / "autograded")
    with pytest.raises(CourseError, match="could not be started"):
        grade(course, PLAIN)
    assert totals(course) == {"ada": 6, "bo": 1}


def test_a_test_can_be_corrected_added_or_removed_after_grading(course, work):
    edit_source(course, "test-half", "half(3), 1.5", "half(4), 2", PLAIN)
    (path,) = course.source_notebooks(PLAIN)
    source = read_notebook(path)
    source["cells"].remove(cell_named(source, "test-double"))
    source["cells"].append(
        graded_cell("test-more", "import numpy; numpy.float64(5 if half(1) else 0.5)", grade=True, points=5)
    )
    save(source, path)
    assert grade(course, PLAIN) == ["ada", "bo"]
    assert totals(course) == {"ada": 10, "bo": 2.5}
    assert standing(course, PLAIN)["ada"].to_mark == 0

    source["cells"].remove(cell_named(source, "why"))
    save(source, path)
    with pytest.raises(CourseError, match="manual marks"):
        grade(course, PLAIN)


def test_a_slip_in_a_corrected_test_grades_nobody(course, work):
    edit_source(course, "test-half", "half(3), 1.5", "half(3), 15", PLAIN)
    with pytest.raises(CourseError, match="model answers fail the test 'test-half'"):
        grade(course, PLAIN)
    assert "fail the test" in command(course.root, "nbgrader", "autograde", PLAIN, succeeds=False)
    assert totals(course) == {"ada": None, "bo": None}
    edit_source(course, "test-half", "half(3), 15", "half(3), 1.5", PLAIN)
    assert totals(course) == {"ada": 6, "bo": 1}


def test_work_with_no_time_is_worth_a_look_where_others_have_one(course, work):
    (course.submitted / "ada/plain/timestamp.txt").write_text("2027-02-02 13:00:00 UTC")
    grade(course, PLAIN)
    assert standing(course, PLAIN)["bo"].doubts == []
    set_due_date(Assignment.load(course, PLAIN), "2027-02-01")
    assert "counts as on time" in standing(course, PLAIN)["bo"].doubts[0]


def test_a_restored_gradebook_does_not_pass_off_old_scores(course, work):
    backup = (course.root / "gradebook.db").read_bytes()
    hand_in(course, "bo", work, PLAIN)
    grade(course, PLAIN)
    (course.root / "gradebook.db").write_bytes(backup)
    assert totals(course) == {"ada": 6, "bo": None}
    assert grade(course, PLAIN) == ["bo"] and totals(course)["bo"] == 3


def upload(course, files, day=1):
    (path := course.root.parent / "download.zip").write_bytes(
        zipped({name: notebook_bytes(notebook) for name, notebook in files.items()}, day)
    )
    collect(Assignment.load(course, PLAIN), path)


def test_one_time_typed_in_casts_no_doubt_on_the_rest_of_the_class(course, work):
    hand_in(course, "cy", work, PLAIN)
    (course.submitted / "ada/plain/timestamp.txt").write_text("2027-02-02 13:00:00 UTC")
    set_due_date(Assignment.load(course, PLAIN), "2027-02-01")
    grade(course, PLAIN)
    assert [result.doubts for result in standing(course, PLAIN).values()] == [[], [], []]


def test_nbgrader_autograde_keeps_a_mark_in_doubt_on_a_renamed_notebook(course, work):
    (course.submitted / "ada/plain/plain.ipynb").unlink()
    hand_in(course, "ada", answering(work, why="Another reason."), PLAIN, "final.ipynb")
    grade(course, PLAIN)
    for waiting in (1, 0):
        command(course.root, "nbgrader", "autograde", PLAIN, "--student=ada")
        assert standing(course, PLAIN)["ada"].to_mark == waiting
        mark_by_hand(course, "ada", "why", 4, assignment=PLAIN)


@pytest.mark.parametrize("order", [1, -1])
def test_the_parts_of_an_assignment_can_arrive_one_at_a_time(course, order):
    first = add_plain_assignment(course)
    solution = "### BEGIN SOLUTION\nthree = 3\n### END SOLUTION"
    cells = [
        graded_cell("three", solution, solution=True),
        graded_cell("test-three", "assert three == 3", grade=True, points=5),
    ]
    second = save(
        v4.new_notebook(cells=cells, metadata=first["metadata"]), course.source / PLAIN / "more.ipynb"
    )
    for files in [{"cy_3_10_cy_3.ipynb": first}, {"cy_3.ipynb": read_notebook(second)}][::order]:
        upload(course, files)
    grade(course, PLAIN)
    result = standing(course, PLAIN)["cy_3"]
    assert (result.total, result.doubts) == (3 + 5, [])


def test_a_better_attempt_is_reported_even_if_it_was_never_graded(course):
    right = add_plain_assignment(course)
    worse = answering(right, double="def double(x): return x")
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.LatePenalty.percent_per_day = 25\n")
    course = Course.find(course.root)
    set_due_date(Assignment.load(course, PLAIN), "2027-02-05 13:00")
    sent = {"fell": (right, worse, 2), "rose": (worse, right, 2), "late": (worse, right, 7)}
    name = "HW_{}_attempt_2027-02-0{}-12-00-00_a.ipynb".format
    upload(
        course,
        {name(who, 1): first for who, (first, _, _) in sent.items()}
        | {name(who, day): second for who, (_, second, day) in sent.items()},
    )
    grade(course, PLAIN)
    assert {who: (result.total, result.doubts) for who, result in standing(course, PLAIN).items()} == {
        "fell": (2, ["attempts/fell/plain/1 would earn 3 automatic points, and this attempt earns 2"]),
        "late": (1.5, ["attempts/late/plain/1 would earn 2 automatic points, and this attempt earns 1.5"]),
        "rose": (3, []),
    }


def test_a_corrected_copy_added_beside_the_old_one_is_graded(course):
    right, files = add_plain_assignment(course), {}
    added = {"plain_draft.ipynb": answering(right, double="def double(x): return x"), "hw.ipynb": right}
    for day, (name, notebook) in enumerate(added.items(), start=1):
        files[f"Cy_3_assignsubmission_file/{name}"] = notebook
        upload(course, files, day)
    upload(course, files | {"Cy_3_assignsubmission_file/data.bin": {"cells": []}}, day=3)
    grade(course, PLAIN)
    result = standing(course, PLAIN)["Cy"]
    assert result.total == 3 and "graded hw.ipynb, which was added last" in result.doubts[0]


def test_moodle_can_return_the_feedback_of_someone_who_only_emailed(course):
    right = add_plain_assignment(course)
    upload(course, {"New Guy_120.ipynb": right})
    upload(course, {"Cy_3_assignsubmission_file/a.ipynb": right})
    grade(course, PLAIN)
    with zipfile.ZipFile(course.root / "reports/plain-feedback.zip") as archive:
        folders = {name.partition("/")[0] for name in archive.namelist()}
    assert folders == {"Cy_3_assignsubmission_file", "New Guy_120_assignsubmission_file"}


def test_a_corrected_ordinary_cell_reaches_those_who_left_it_alone(course, work):
    (path,) = course.source_notebooks(PLAIN)
    source = read_notebook(path)
    next(cell for cell in source["cells"] if cell["id"] == "imports")["source"] += "\nTWO = 2"
    cell_named(source, "test-double")["source"] = "assert double(TWO) == 4"
    save(source, path)
    grade(course, PLAIN)
    assert totals(course) == {"ada": 6, "bo": 1}


def test_renaming_a_marked_notebook_is_refused(course, work):
    (path,) = course.source_notebooks(PLAIN)
    path.rename(path.with_stem("part1"))
    with pytest.raises(CourseError, match=r"plain\.ipynb has manual marks"):
        grade(course, PLAIN)


def test_a_manual_mark_waits_for_another_look_when_its_maximum_changes(course, work):
    (path,) = course.source_notebooks(PLAIN)
    source = read_notebook(path)
    cell_named(source, "why")["metadata"]["nbgrader"]["points"] = 8
    save(source, path)
    grade(course, PLAIN)
    assert (totals(course)["ada"], standing(course, PLAIN)["ada"].to_mark) == (6, 1)
    mark_by_hand(course, "ada", "why", 6, assignment=PLAIN)
    assert (totals(course)["ada"], standing(course, PLAIN)["ada"].to_mark) == (9, 0)


def test_a_missing_answer_and_a_misplaced_timestamp_are_worth_a_look(course, work):
    work["cells"].remove(cell_named(work, "why"))
    hand_in(course, "cy", work, PLAIN)
    (course.submitted / "cy/timestamp.txt").write_text("2027-02-02 13:00:00 UTC")
    grade(course, PLAIN)
    missing, misplaced = standing(course, PLAIN)["cy"].doubts
    assert "'why' counts as blank" in missing and "moved into their folder plain" in misplaced


@pytest.mark.parametrize(
    ("ending", "points"),
    [(None, 2), (True, 2), (1.5, 1.5), (9.0, 2), (0.0, 0), (False, 0), (float("nan"), 0), (-1.0, 0)],
)
def test_what_a_test_ends_in_is_its_partial_credit(ending, points):
    test = graded_cell("test", "", grade=True, points=2)
    assert points_earned(test, Outcome(completed=True, value=ending)) == points
    assert points_earned(test, Outcome(completed=False, value=ending)) == 0


def test_the_late_penalty_applies_to_the_total_and_an_extension_lifts_it(course, work):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.LatePenalty.percent_per_day = 25\n")
    course = Course.find(course.root)
    (course.submitted / "ada/plain/timestamp.txt").write_text("2027-02-02 13:00:00 UTC")
    command(course.root, "phm", "due", PLAIN, "2027-02-01 07:00", TZ="EST5")
    grade(course, PLAIN)
    assert totals(course)["ada"] == 3  # 25 hours late is two days begun
    mark_by_hand(course, "ada", "why", 4, assignment=PLAIN)
    assert totals(course)["ada"] == 3.5
    with course.gradebook() as gradebook:
        assert gradebook.find_submission(PLAIN, "ada").late_submission_penalty == 3.5
    set_due_date(Assignment.load(course, PLAIN), "2027-02-02 13:00Z", "ada")
    for for_class in ("2028-01-15", "2027-02-02 13:00Z", "2027-01-15"):  # past her date, and back
        set_due_date(Assignment.load(course, PLAIN), for_class)
        assert totals(course)["ada"] == 7
    with pytest.raises(CourseError, match="cannot end before"):
        set_due_date(Assignment.load(course, PLAIN), "2027-01-10", "ada")
    with pytest.raises(CourseError, match="year first"):
        set_due_date(Assignment.load(course, PLAIN), "01/02/2027")


@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_stopping_the_grader_loses_nothing_and_leaves_nothing_running(course, work, how):
    work["cells"].append(new_cell("import time; time.sleep(0.5)"))
    for number in range(6):
        hand_in(course, f"s{number}", work, PLAIN)
    grader = subprocess.Popen(
        [f"{SCRIPTS}/phm", "grade", "--workers=2"],
        cwd=course.root,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not list(course.root.glob("autograded/s*/plain/plain.ipynb")):
        assert grader.poll() is None
        time.sleep(0.02)
    helpers = psutil.Process(grader.pid).children(recursive=True)
    grader.send_signal(getattr(signal, how))
    assert grader.wait(30) != 0
    assert [p for p in psutil.wait_procs(helpers, timeout=10)[1] if p.status() != "zombie"] == []
    assert 0 < len(grade(course, PLAIN)) < 6
    assert totals(course) == {"ada": 6, "bo": 1} | {f"s{number}": 3 for number in range(6)}
