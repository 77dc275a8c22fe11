"""An author's slips are refused before they can leak an answer or cost a point."""

import posixpath
import zipfile

import pytest
from nbformat import v4

from phmlib.classroom import CourseError
from phmlib.classroom.build import build
from phmlib.classroom.lms.handout import handout
from phmlib.classroom.notebooks import read_notebook, write_whole
from tests.grading_helpers import PLAIN, add_plain_assignment, edit_source
from tests.helpers import ASSIGNMENT, NOTEBOOK, linux_only, new_cell, save


@pytest.fixture
def plain(course):
    add_plain_assignment(course)
    return course


def add_cell(course, source, kind="code", tags=(), name="added"):
    (path,) = course.source_notebooks(PLAIN)
    notebook = read_notebook(path)
    notebook["cells"].insert(2, new_cell(source, kind) | {"id": name, "metadata": {"tags": list(tags)}})
    save(notebook, path)


@pytest.mark.parametrize(
    ("cell", "old", "new", "cause"),
    [
        ("test-half", "HIDDEN TESTS", "hidden tests", "not one of the markers"),
        ("test-half", "HIDDEN", "HIDEN", "not one of the markers"),
        ("test-half", "### BEGIN HIDDEN TESTS", "", "without its pair"),
        ("test-half", "### END HIDDEN TESTS", "", "in the cell 'test-half'"),
        ("double", "SOLUTION", "solution", "not one of the markers"),
        ("test-half", "END HIDDEN TESTS", "END HIDDEN TESTS\nhalf(1)", "ends in the value 0.5"),
        (
            "test-double",
            "assert double(2) == 4\nassert abs(double(3) - 6) < 1",
            "assert double",
            "blank notebook",
        ),
    ],
)
def test_a_slip_in_a_cell_is_named(plain, cell, old, new, cause):
    edit_source(plain, cell, old, new, PLAIN)
    with pytest.raises(CourseError, match=cause):
        handout(plain, (PLAIN,))


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("Because", ["solution_only"]),
        ("Because", ["solution"]),
        ("**Marking guide**", []),
        ("Marking guide - 3 points", []),
        ("<!-- Marking guide: one point for the reason -->", []),
        ("Why?\n\n**Model answer:** Because.", []),
        ("## Answer key for part 2\nBecause.", []),
    ],
)
def test_an_explanation_without_the_right_tag_is_not_released(plain, text, tags):
    add_cell(plain, text, "markdown", tags)
    with pytest.raises(CourseError, match="solution-only"):
        build(plain, (PLAIN,))


def test_a_test_cannot_lean_on_a_cell_that_students_lack(plain):
    add_cell(plain, "four = 4", tags=["solution-only"])
    edit_source(plain, "test-double", "== 4", "== four", PLAIN)
    with pytest.raises(CourseError, match="no solution-only cells"):
        build(plain, (PLAIN,))


@linux_only
def test_an_answer_cannot_need_a_file_that_only_its_author_has(plain, tmp_path):
    (data := tmp_path / "factor.txt").write_text("2")
    edit_source(plain, "double", "2 * x", f"int(open({str(data)!r}).read()) * x", PLAIN)
    for make in (build, handout):
        with pytest.raises(CourseError, match="Put data beside the notebook"):
            make(plain, (PLAIN,))


def test_ordinary_headings_pass_and_what_a_solution_writes_is_not_released(plain):
    add_cell(plain, "# Solution\nopen('answers.txt', 'w').close()", tags=["solution-only"])
    add_cell(plain, "Model answers follow next week.", "markdown", name="promise")
    edit_source(plain, "test-double", "assert", "# assert", PLAIN)  # waived: everyone gets its point
    assert [path.name for path in build(plain, (PLAIN,))] == ["plain.ipynb"] * 2
    assert not list(plain.root.rglob("answers.txt"))


def test_a_check_of_another_exercise_is_refused(course):
    edit_source(course, "check-bar_height", '"bar_height"', '"share_below_mean"')
    with pytest.raises(CourseError, match="checks 'share_below_mean', and not 'bar_height'"):
        build(course)


@pytest.mark.parametrize(
    ("copy", "cause"),
    [
        (f"{NOTEBOOK}.bak", "holds solutions"),
        (f"{NOTEBOOK}~", "holds solutions"),
        ("02a-exercises.pdf", "an export"),
        ("week2-Solutions.pdf", "its answers"),
        ("02a-Copy1.ipynb", "copies"),
    ],
)
def test_a_stray_copy_of_the_source_is_neither_built_nor_handed_out(course, copy, cause):
    folder = course.source / ASSIGNMENT
    (folder / copy).write_bytes((folder / NOTEBOOK).read_bytes())
    for publish in (build, handout):
        with pytest.raises(CourseError, match=cause):
            publish(course)
    assert not list(course.release.rglob(copy)) and not (course.root / "handouts").exists()


def test_a_scratch_notebook_is_not_handed_out(plain):
    save(v4.new_notebook(cells=[v4.new_code_cell("2 * 21")]), plain.source / PLAIN / "Untitled.ipynb")
    with pytest.raises(CourseError, match="would go to students whole"):
        handout(plain, (PLAIN,))


def test_a_chapters_other_files_go_out_only_if_a_lesson_mentions_them(course):
    chapter = course.root / "course/9-own"
    cells = [
        v4.new_markdown_cell("![A pump](our%20pump.png)"),
        v4.new_code_cell("import tools\nglob('runs/*')"),
    ]
    save(v4.new_notebook(cells=cells), chapter / "15-own.ipynb")
    used = ["our pump.png", "resolution.csv", "runs/1.csv", "tools.py"]
    private = ["../1-uncertainty/runs/exam.csv", "midterm.md", "runs/old.ipynb", "solutions/exam.pdf"]
    contents = {"tools.py": b"open('resolution.csv')", "runs/old.ipynb": b"### BEGIN SOLUTION"}
    for name in (*used, *private):
        write_whole((chapter / name).resolve(), contents.get(name, b""))
    made = handout(course, ("15-own",))
    assert made.extras == [f"course/9-own/{name}" for name in ("15-own.ipynb", *used)]
    assert made.left_out == [posixpath.normpath(f"course/9-own/{name}") for name in private]
    with zipfile.ZipFile(made.path) as archive:
        assert set(made.extras) == set(archive.namelist()) & {*made.extras, *made.left_out}
    save(v4.new_notebook(), chapter / "15-solutions.ipynb")
    assert set(handout(course).left_out) == {*made.left_out, "course/9-own/15-solutions.ipynb"}
