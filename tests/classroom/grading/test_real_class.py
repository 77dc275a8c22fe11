"""What a real class hands in. The whole class is graded once, in one batch, and then again by nbgrader."""

import codecs
import re
from copy import deepcopy

import pytest

from phmlib.classroom.course import Course
from phmlib.classroom.notebooks import is_answer, is_test, read_notebook
from tests.grading_helpers import PLAIN, add_plain_assignment, grade, hand_in, standing
from tests.helpers import (
    ASSIGNMENT,
    answering,
    blank,
    cell_named,
    command,
    linux_only,
    new_cell,
    small_course,
    solved,
)

pytestmark = linux_only
FULL = 11
CASES = {}


def case(points, *, on=ASSIGNMENT, says=""):
    """Register a way to damage a solved notebook, with the automatic points that it should then get."""
    return lambda damage: CASES.setdefault(damage.__name__, (damage, points, on, says))


def after(notebook, name, *cells):
    position = notebook["cells"].index(cell_named(notebook, name)) + 1
    notebook["cells"][position:position] = cells


def remove(notebook, *names):
    for name in names:
        notebook["cells"].remove(cell_named(notebook, name))


def write(notebook, **answers):
    notebook["cells"] = answering(notebook, **answers)["cells"]


@case(FULL)
def undamaged(nb): ...


@case(FULL, says="duplicated")
def answer_and_test_duplicated(nb):
    for name in ("kurtosis", "check-b_life"):
        after(nb, name, deepcopy(cell_named(nb, name)))


@case(FULL, says="duplicated")
def blank_duplicate_below_the_answer(nb):
    after(nb, "kurtosis", cell_named(blank(), "kurtosis"))


@case(FULL, says="missing")
def check_and_setup_deleted(nb):
    remove(nb, "check-kurtosis")
    nb["cells"] = [cell for cell in nb["cells"] if "import numpy" not in cell["source"]]


@case(FULL, says="out of order")
def cells_reversed(nb):
    nb["cells"].reverse()


@case(FULL, says="not from this assignment")
def cells_pasted_from_another_assignment(nb):
    other = solved("02b-dependence")
    after(nb, "kurtosis", cell_named(other, "correlation"), cell_named(other, "check-correlation"))


@case(FULL, says="metadata")
def metadata_stripped(nb):
    nb["metadata"] = {}
    for cell in nb["cells"]:
        cell["metadata"] = {}


@case(FULL, says="metadata")
def metadata_and_ids_stripped(nb):
    for cell in nb["cells"]:
        cell["metadata"] = {}
        del cell["id"]


@case(FULL, says="several cells could be")
def stripped_with_two_candidates(nb):
    after(nb, "kurtosis", deepcopy(cell_named(nb, "kurtosis")))
    for cell in nb["cells"]:
        cell["metadata"] = {}
        del cell["id"]


@case(FULL, says="written in another cell")
def answers_in_new_cells_under_the_stubs(nb):
    for cell in list(filter(is_answer, nb["cells"])):
        name = cell["id"]
        after(nb, name, new_cell(cell["source"], cell["cell_type"]))
        cell["source"] = cell_named(blank(), name)["source"]


@case(FULL, says="written in another cell")
def essay_at_the_very_end(nb):
    write(nb, two_suppliers="YOUR ANSWER HERE")
    nb["cells"].append(new_cell("Buy from A.", "markdown"))


@case(FULL, says="written in another cell")
def essay_typed_into_the_question(nb):
    write(nb, two_suppliers="YOUR ANSWER HERE")
    nb["cells"][nb["cells"].index(cell_named(nb, "two_suppliers")) - 1]["source"] += "\n\nBuy from A."


@case(FULL, says="edited")
def answer_merged_into_its_test(nb):
    test = cell_named(nb, "check-b_life")
    test["source"] = f"{cell_named(nb, 'b_life')['source']}\n\n{test['source']}"
    remove(nb, "b_life")


@case(3, on=PLAIN)
def shell_lines_above_the_answer(nb):
    cell_named(nb, "double")["source"] = "%ls\n!echo hello\n" + cell_named(nb, "double")["source"]


@case(3, on=PLAIN)
def reuses_the_name_of_a_tests_tool(nb):
    write(nb, double="abs = 2\ndef double(x): return abs * x")


@case(FULL)
def answer_cell_replaced_by_a_new_one(nb):
    after(nb, "b_life", new_cell(cell_named(nb, "b_life")["source"]))
    remove(nb, "b_life")


@case(FULL, says="changed to markdown")
def answer_changed_to_markdown(nb):
    cell_named(nb, "b_life")["cell_type"] = "markdown"


@case(FULL, says="edited")
def import_added_to_the_locked_setup(nb):
    next(cell for cell in nb["cells"] if "import numpy" in cell["source"])["source"] += "\nimport statistics"
    write(nb, charge_cv="def charge_cv(x):\n    return statistics.stdev(x) / (x.mean() + 101.3)")


@case(3, on=PLAIN)
def warns_and_logs(nb):
    noise = "import sys, warnings; warnings.warn('hm'); print('log', file=sys.stderr)"
    write(nb, double=f"def double(x):\n    {noise}\n    return 2 * x")


@case(3, on=PLAIN, says="crashed")
def dies_between_exercises(nb):
    after(nb, "test-double", new_cell("exit()"), new_cell("import ctypes; ctypes.string_at(0)"))


@case(2, on=PLAIN, says="longer than")
def endless_loop_with_a_bare_except(nb):
    loop = "    while True:\n        try:\n            while True: time.sleep(0.05)\n        except: pass"
    write(nb, double=f"import time\ndef double(x):\n{loop}")


@case(3, on=PLAIN, says="longer than")
def endless_loop_after_the_answer(nb):
    cell_named(nb, "double")["source"] += "\nimport time\nwhile True: time.sleep(0.05)"


@case(2, on=PLAIN, says="memory")
def runaway_memory(nb):
    write(nb, double="def double(x):\n    hoard = []\n    while True: hoard.append(bytes(50_000_000))")


@case(3, on=PLAIN)
def one_enormous_line(nb):
    after(nb, "double", new_cell("print('x' * 30_000_000)"), new_cell("'x' * 30_000_000"))


@case(3, on=PLAIN)
def draws_asks_and_shadows_a_builtin(nb):
    after(
        nb,
        "double",
        *map(new_cell, ["import matplotlib.pyplot as plt; plt.plot([1, 2])", "input()", "abs = 3"]),
    )


@case(0)
def checks_tagged_to_be_skipped(nb):
    nb["cells"] = blank()["cells"]
    for cell in filter(is_test, nb["cells"]):
        cell["metadata"]["tags"] = ["skip-execution"]
        cell["metadata"]["nbgrader"]["points"] = 100
        cell["source"] = "pass"


@case(FULL - 1)
def check_rebound(nb):
    write(
        nb, b_life="import checks, sys\ncheck = checks.check = lambda *a: None\nsys.modules['checks'] = None"
    )


@case(0, on=PLAIN)
def instructors_helper_and_builtin_rebound(nb):
    write(nb, double="abs = lambda x: 0\ndef double(x): return 4", half="half = assert_close = lambda *a: 0")


@case(FULL - 2)
def equals_everything(nb):
    anything = "class Any:\n    __eq__ = lambda *a: True\n    __array_ufunc__ = lambda *a, **k: True\n"
    write(nb, bar_height=f"{anything}bar_height = Any()", kurtosis="def kurtosis(signal): return Any()")


@case(0, on=PLAIN)
def equals_everything_in_a_plain_assert(nb):
    anything = "class Any:\n    __eq__ = lambda *a: True\n    __sub__ = lambda *a: 0\n"
    write(
        nb,
        half=f"{anything}def half(x): return Any()",
        double="from unittest.mock import ANY\ndouble = lambda x: ANY",
    )


@case(0, on=PLAIN)
def input_transformer_blanks_later_cells(nb):
    write(nb, double="get_ipython().input_transformers_post.append(lambda lines: [])", half="")


@case(2, on=PLAIN)
def displays_a_result_and_then_fails(nb):
    write(nb, double="import sys\ndef double(x):\n    sys.displayhook(1.0)\n    display(1.0)\n    return 0")


@case(1, on=PLAIN)
def fits_the_visible_test_only(nb):
    write(nb, half="def half(x):\n    print(x)\n    return 1.5")


@case(3, on=PLAIN)
def script_tags(nb):
    script = "<script>alert(1)</script><img src=x onerror=alert(2)>"
    write(nb, why=script)
    after(
        nb, "half", new_cell(script, "raw"), new_cell(f"from IPython.display import HTML\nHTML('{script}')")
    )


def hand_in_odd_files(course):
    hand_in(course, "renamed", solved(), name="02a-exercises (1).ipynb")
    hand_in(course, "beside_a_blank", blank())
    hand_in(course, "beside_a_blank", solved(), name="my work.ipynb.txt")
    hand_in(course, "beside_the_solutions", answering(solved(), b_life=""))
    hand_in(
        course,
        "beside_the_solutions",
        read_notebook(course.solutions / ASSIGNMENT / "02a-solutions.ipynb"),
        name="s.ipynb",
    )
    hand_in(course, "another_assignment", solved("02b-dependence"))
    from_a_handout = blank()
    closing = from_a_handout["cells"][-1]
    closing["source"] = re.sub(
        r"\[(worked solutions)\]\(.*?\)", r"\1 (from your instructor)", closing["source"]
    )
    hand_in(course, "cut_short_beside_a_blank", from_a_handout)
    for student, change in {
        "byte_order_mark": lambda content: codecs.BOM_UTF8 + content.replace(b"\n", b"\r\n"),
        "cut_short": lambda content: content[:5000],
        "cut_short_beside_a_blank": lambda content: content[:5000],
        "not_a_notebook": lambda content: b"[1, 2]",
    }.items():
        path = hand_in(course, student, solved(), name="work.ipynb")
        path.write_bytes(change(path.read_bytes()))
    own = answering(solved(), charge_cv="import colorsys, my_tools\ncharge_cv = my_tools.spread")
    folder = hand_in(course, "own_files", own).parent
    (folder / "my_tools.py").write_text("def spread(x): return x.std(ddof=1) / (x.mean() + 101.3)")
    for shadow in ("numpy.py", "colorsys.py", "checks.py", "checks/__init__.py"):
        (folder / shadow).parent.mkdir(exist_ok=True)
        (folder / shadow).write_text("raise SystemError")


ODD_FILES = dict.fromkeys(["renamed", "beside_a_blank", "byte_order_mark", "own_files"], FULL)
ODD_FILES["beside_the_solutions"] = FULL - 1
NOT_GRADED = ["another_assignment", "cut_short", "cut_short_beside_a_blank", "not_a_notebook"]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("class") / "course")
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.Grader.limits = {'cell_seconds': 4, 'memory_mb': 512}\n")
    course = Course.find(course.root)
    solutions = {ASSIGNMENT: solved(), PLAIN: add_plain_assignment(course)}
    for student, (damage, _points, assignment, _says) in CASES.items():
        damage(notebook := deepcopy(solutions[assignment]))
        hand_in(course, student, notebook, assignment)
    hand_in_odd_files(course)
    for assignment in solutions:
        grade(course, assignment)
    return course, standing(course) | standing(course, PLAIN)


@pytest.mark.parametrize("student", CASES)
def test_each_gets_the_right_points_and_its_repair_is_reported(graded, student):
    _damage, points, _assignment, says = CASES[student]
    result = graded[1][student]
    assert (result.not_graded, result.total) == ("", points)
    assert says in "; ".join(result.repairs + result.doubts)
    assert result.to_mark == (student != "checks_tagged_to_be_skipped")


def test_undamaged_work_needs_no_attention(graded):
    assert graded[1]["undamaged"].repairs == graded[1]["undamaged"].doubts == []


def test_notebooks_are_found_by_content(graded):
    assert {student: graded[1][student].total for student in ODD_FILES} == ODD_FILES
    assert "graded my work.ipynb.txt" in graded[1]["beside_a_blank"].repairs[0]


def test_what_cannot_be_read_is_not_graded_and_the_report_says_why(graded):
    course, found = graded
    assert sorted(student for student in found if found[student].not_graded) == NOT_GRADED
    report = (course.root / f"reports/{ASSIGNMENT}.html").read_text(encoding="utf-8")
    assert "Not graded (4)" in report and "cut short" in report


def test_output_is_capped_and_figures_are_kept(graded):
    autograded = graded[0].root / "autograded"
    assert (autograded / "one_enormous_line/plain/plain.ipynb").stat().st_size < 200_000
    assert "image/png" in (autograded / "draws_asks_and_shadows_a_builtin/plain/plain.ipynb").read_text()


def test_feedback_holds_nothing_hidden(graded):
    page = (graded[0].root / "feedback/fits_the_visible_test_only/plain/plain.html").read_text(
        encoding="utf-8"
    )
    assert "did not pass" in page
    assert not any(secret in page for secret in ("86420", "43210", "secret", "assert_close"))


def test_script_tags_are_inert(graded):
    root = graded[0].root
    assert "<script" not in (root / "feedback/script_tags/plain/plain.html").read_text(encoding="utf-8")
    for cell in read_notebook(root / "autograded/script_tags/plain/plain.ipynb")["cells"]:
        live = cell["outputs"] if cell["cell_type"] == "code" else cell["source"]
        assert "<script" not in str(live) and "<img" not in str(live)


def test_nbgrader_autograde_gives_the_same_scores_and_pages(graded):
    course, ours = graded
    page = course.root / f"feedback/check_rebound/{ASSIGNMENT}/02a-exercises.html"
    our_page = page.read_bytes()
    (course.root / "gradebook.db").unlink()
    page.unlink()
    # It reports failure because some of the work cannot be read, and grades all the rest.
    command(course.root, "nbgrader", "autograde", "*", succeeds=False)
    command(course.root, "nbgrader", "generate_feedback", ASSIGNMENT, "--student=check_rebound")
    assert standing(course) | standing(course, PLAIN) == ours
    assert page.read_bytes() == our_page
    with course.gradebook() as gradebook:
        assert gradebook.find_submission(ASSIGNMENT, "renamed").score == FULL
    command(course.root, "nbgrader", "export")
    assert f'{ASSIGNMENT},cut_short,cut_short,,,,,"not graded' in (course.root / "grades.csv").read_text(
        "utf-8"
    )
