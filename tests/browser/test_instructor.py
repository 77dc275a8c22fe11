"""Formgrader's Autograde button and manual marking, and the pages that grading writes."""

import re

from playwright.sync_api import expect

from tests.grading_helpers import grade, hand_in, standing
from tests.helpers import (
    ASSIGNMENT,
    answering,
    cell_named,
    linux_only,
    new_cell,
    small_course,
    snapshot,
    solved,
)

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


@linux_only
def test_autograde_mark_by_hand_and_read_the_feedback(page, serving, tmp_path):
    course = small_course(tmp_path / "course")
    work = answering(solved(), charge_cv="def charge_cv(x):\n    return np.std(x) / (x.mean() + 101.3)")
    cell_named(work, "two_suppliers")["source"] += f" {SCRIPT} [link](javascript:alert(1))"
    work["cells"].append(new_cell(f"from IPython.display import HTML\nHTML({SCRIPT!r})"))
    hand_in(course, "ada", work, name="homework (1).ipynb")

    with serving(course.root, "jupyter-lab", "--allow-root", "--LabApp.news_url=") as (address, _log):
        root, query = address.split("?")
        page.goto(f"{root}lab?{query}")
        expect(page.locator("#jp-MainMenu")).to_contain_text("Nbgrader")
        page.goto(f"{root}formgrader/manage_submissions/{ASSIGNMENT}")
        page.locator("td.autograde a").click()
        expect(page.locator(".modal-body")).to_contain_text("Successfully autograded")
        assert standing(course)["ada"].total == 10

        page.goto(f"{root}formgrader/gradebook/{ASSIGNMENT}/02a-exercises")
        page.get_by_role("link", name=re.compile("Submission #1")).click()
        expect(page.locator("#check-kurtosis")).to_have_attribute("placeholder", "1")
        for field, text in (("#two_suppliers", "2"), ("#two_suppliers-comment", "Say why B10 is uncertain.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()
        snapshot(page, "formgrader")
        assert page.evaluate("window.ran") is None
        expect(page.locator(".rendered_html a[href^=javascript]")).to_have_count(0)

    assert grade(course) == []
    page.goto((course.root / f"feedback/ada/{ASSIGNMENT}/02a-exercises.html").as_uri())
    for words in ("12 of 14 points", "Say why B10 is uncertain.", "divisor n for n - 1"):
        expect(page.locator("body")).to_contain_text(words)
    assert page.evaluate("window.ran") is None
    snapshot(page, "student-feedback")
    page.goto((course.root / f"reports/{ASSIGNMENT}.html").as_uri())
    expect(page.locator("body")).to_contain_text("1 graded, 0 not graded")
