import pytest

from phmlib.classroom import CourseError
from phmlib.classroom.build import build, refresh_lessons, stale_files
from phmlib.classroom.course import Course
from phmlib.classroom.initialise import initialise
from phmlib.classroom.notebooks import files_in, read_notebook
from tests.grading_helpers import edit_source
from tests.helpers import ASSIGNMENT, NOTEBOOK, cell_named, command, save
from tests.truth import ROOT


def contents(folder):
    return {name: (folder / name).read_bytes() for name in files_in(folder)}


def test_the_committed_release_and_solutions_are_current():
    assert stale_files(Course.find(ROOT)) == []


def test_a_change_is_stale_until_built_and_a_rebuild_changes_no_byte(course):
    edit_source(course, "b_life", "(lives, fraction):", "(lives, fraction):  # in any order")
    (course.release / ASSIGNMENT / "answers.txt").write_text("left by mistake")
    report = command(course.root, "phm", "build", "--check", succeeds=False)
    assert all(name in report for name in (NOTEBOOK, "02a-solutions.ipynb", "answers.txt"))
    assert len(build(course)) == 3
    assert stale_files(course) == build(course) == []


def test_rerunning_a_lesson_twice_changes_no_byte(course):
    list(refresh_lessons(course, (ASSIGNMENT,)))
    assert list(refresh_lessons(course, (ASSIGNMENT,))) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("charge_cv", "len(gauge) - 1", "len(gauge)", "divided by n"),
        ("charge_cv", "### END SOLUTION", "", "no end solution"),
        ("check-charge_cv", "[10.5, 11.25]", "[10.5]", "at least 2"),
    ],
)
def test_a_faulty_source_changes_nothing(course, name, old, new, cause):
    edit_source(course, name, old, new)
    before = contents(course.root)
    with pytest.raises(CourseError, match=cause):
        build(course)
    assert contents(course.root) == before


def test_nbgrader_too_keeps_the_old_release_when_it_cannot_make_a_new_one(course):
    edit_source(course, "charge_cv", "### END SOLUTION", "")
    before = contents(course.release)
    command(course.root, "nbgrader", "generate_assignment", ASSIGNMENT, "--force", succeeds=False)
    assert contents(course.release) == before


def test_a_picture_in_a_model_answer_is_not_released(course):
    path = course.source / ASSIGNMENT / NOTEBOOK
    notebook = read_notebook(path)
    cell_named(notebook, "two_suppliers").update(
        source="![](attachment:a.png)", attachments={"a.png": {"image/png": "U0VDUkVU"}}
    )
    save(notebook, path)
    build(course)
    assert b"U0VDUkVU" not in (course.release / ASSIGNMENT / NOTEBOOK).read_bytes()


def test_init_again_keeps_the_instructors_edits(course):
    edit_source(course, "b_life", "rank", "position")
    before = contents(course.source / ASSIGNMENT)
    assert initialise(course.root)
    assert contents(course.source / ASSIGNMENT) == before


def test_init_does_not_move_into_another_nbgrader_course(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("")
    with pytest.raises(CourseError, match="already an nbgrader course"):
        initialise(tmp_path)
