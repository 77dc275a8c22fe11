"""A student's first sitting, in a real browser."""

import re

from playwright.sync_api import expect

from phmlib.explorers.figures import explorers
from tests.helpers import blank, new_cell, save, snapshot


def shown(page):
    tab = page.locator(".lm-DockPanel-tabBar .lm-mod-current").get_attribute("data-id")
    return page.locator(f".jp-NotebookPanel[id='{tab}']")


def scroll_to(page, locator):
    """JupyterLab draws only the cells near the screen, so scroll as a reader would."""
    scroller = shown(page).locator(".jp-WindowedPanel-outer")
    for _ in range(300):
        if locator.count() and locator.first.is_visible():
            locator.first.scroll_into_view_if_needed()
            return locator.first
        scroller.evaluate(
            "s => s.scrollTop = s.scrollTop + s.clientHeight + 2 >= s.scrollHeight ? 0 : s.scrollTop + 500"
        )
        page.wait_for_timeout(120)
    raise AssertionError(f"never saw {locator}")


def follow(page, link, title):
    """Open a link and wait for its kernel: JupyterLab drops cells that are run before it has connected."""
    target = scroll_to(page, shown(page).locator(link))
    with page.expect_websocket(lambda socket: "/kernels/" in socket.url):
        target.click()
    expect(page.locator(".lm-DockPanel-tabBar .lm-mod-current")).to_contain_text(title)
    expect(page.locator("#jp-main-statusbar")).to_contain_text("(ipykernel) | Idle")


def menu(page, heading, item):
    page.get_by_role("menuitem", name=heading, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def answer(page, code):
    """Type over the first answer, run it, then run its check."""
    cell = scroll_to(page, shown(page).locator(".jp-CodeCell", has_text="share_below_mean ="))
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")


def test_a_lesson_a_slider_a_wrong_answer_and_a_right_one(page, serving, tmp_path):
    with serving(tmp_path, "phm", "start", "my course") as (address, log):
        page.goto(address)
        expect(page.get_by_role("heading", name="Probability and statistics for PHM")).to_be_visible()
        expect(page.locator("#jp-MainMenu")).to_contain_text("Kernel")
        expect(page.locator("#jp-MainMenu")).not_to_contain_text(re.compile("nbgrader", re.IGNORECASE))
        snapshot(page, "welcome")

        follow(page, "a[href*='02a-summaries.ipynb']", "02a-summaries")
        still = shown(page).locator("img[alt*='Tallest bar: 50 to 75']")
        assert scroll_to(page, still).evaluate("image => image.naturalWidth") > 0
        menu(page, "Run", "Run All Cells")
        slider = scroll_to(page, shown(page).locator(".widget-slider", has_text="Replace at"))
        explorer = shown(page).locator(".widget-vbox", has_text="Replace at")
        picture, described = explorer.locator("img"), explorer.locator("[role=img]")
        expect(described).to_have_accessible_name(re.compile("15 of 23 fail in service"))
        picture.scroll_into_view_if_needed()
        before = picture.screenshot()
        picture.evaluate("image => { window.first = image; window.loads = 0; image.onload = () => loads++ }")
        handle = slider.locator(".noUi-handle")
        handle.focus()
        handle.evaluate(
            """handle => { for (let i = 0; i < 40; i++)
                handle.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft", bubbles: true})) }"""
        )
        expect(described).to_have_accessible_name(re.compile(r"\b2 of 23 fail in service"))
        assert picture.screenshot() != before
        assert picture.evaluate("image => image === window.first"), "a replaced element would flicker"
        assert page.evaluate("loads") < 10, "values that the slider had passed were drawn"
        snapshot(page, "explorer")

        with page.expect_response(
            lambda response: response.request.method == "PUT" and ".ipynb" in response.url
        ):
            page.keyboard.press("ControlOrMeta+s")
        saved = (tmp_path / "my course/course/2-descriptors/02a-summaries.ipynb").read_text(encoding="utf-8")
        assert "image/png" in saved and "vnd.jupyter.widget" not in saved

        follow(page, "a[href*='02a-exercises.ipynb']", "02a-exercises")
        menu(page, "Run", "Run All Cells")
        feedback = (
            shown(page)
            .locator(".jp-CodeCell", has_text='check("share_below_mean")')
            .locator(".jp-OutputArea")
        )
        expect(scroll_to(page, feedback)).to_contain_text("Not attempted yet")
        answer(page, "share_below_mean = np.mean(intervals > intervals.mean())")
        expect(feedback).to_contain_text("Turn the comparison round")
        expect(feedback).not_to_contain_text("Traceback")
        snapshot(page, "feedback")
        answer(page, "share_below_mean = phmlib.ecdf(intervals, intervals.mean())")
        expect(feedback).to_contain_text("here it is the answer key")
        answer(page, "share_below_mean = np.mean(intervals < intervals.mean())")
        expect(feedback).to_contain_text("Correct.")

        follow(page, "a[href*='02a-solutions.ipynb']", "02a-solutions")
        expect(page.locator(".Toastify__toast, .jp-Dialog")).to_have_count(0)
        assert page.outside_requests == []
        assert not re.search(r"nbgrader|exchange|Traceback", log.read_text())


EVERY_CONTROL = """
import ipywidgets
from phmlib.explorers.figures import explorers
from phmlib.explorers.live import _widget
ipywidgets.VBox([_widget(control) for each in explorers().values() for control in each.controls.values()])
"""


def test_every_control_fits_on_one_line_beside_its_whole_label(page, serving, tmp_path):
    with serving(tmp_path, "phm", "start", "work") as (address, _):
        save(blank() | {"cells": [new_cell(EVERY_CONTROL) | {"id": "all"}]}, tmp_path / "work/controls.ipynb")
        with page.expect_websocket(lambda socket: "/kernels/" in socket.url):
            page.goto(address.replace("/?", "/lab/tree/controls.ipynb?"))
        expect(page.locator("#jp-main-statusbar")).to_contain_text("(ipykernel) | Idle")
        menu(page, "Run", "Run All Cells")
        rows = page.locator(".widget-vbox > *")
        expect(rows).to_have_count(sum(len(figure.controls) for figure in explorers().values()))
        snapshot(page, "controls")
        misfits = rows.evaluate_all(
            """rows => rows.filter(row => {
                const label = row.querySelector(".widget-label");
                return label.scrollWidth > label.clientWidth || row.offsetHeight > 45;
            }).map(row => row.textContent)"""
        )
        assert misfits == []
