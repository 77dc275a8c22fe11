"""Every lesson runs cleanly, and its stored outputs are the ones that its code gives."""

import re
from copy import deepcopy

import pytest

from phmlib.classroom.build import run_and_store
from phmlib.classroom.notebooks import code_cells, read_notebook
from tests.truth import ROOT

LESSONS = sorted(ROOT.glob("course/[!.]*/*.ipynb"))
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")


def text_of(cell):
    return "".join("".join(out.get("text") or out["data"]["text/plain"]) for out in cell["outputs"])


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_stored_outputs_are_current(path, runner):
    stored = read_notebook(path)
    fresh = deepcopy(stored)
    run_and_store(fresh, path, path.parent, runner)
    for old, new in zip(code_cells(stored["cells"]), code_cells(fresh["cells"]), strict=True):
        was, now = text_of(old), text_of(new)
        assert NUMBER.sub("", was).split() == NUMBER.sub("", now).split(), old["source"]
        numbers = [[float(number) for number in NUMBER.findall(text)] for text in (was, now)]
        assert numbers[0] == pytest.approx(numbers[1], rel=1e-3, abs=1e-9), old["source"]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_picture_has_alt_text_and_is_discussed(path):
    cells = read_notebook(path)["cells"]
    pictures = [
        (output["data"], after)
        for cell, after in zip(cells, [*cells[1:], None], strict=True)
        for output in cell.get("outputs", ())
        if "image/png" in output.get("data", {})
    ]
    if (ROOT / "source" / path.stem).exists():
        assert sum(cell["source"].startswith("explore(") for cell in cells) >= 3
    for data, after in pictures:
        assert len(data["text/plain"]) > 20 and "<img alt=" in data["text/html"]
        assert after["cell_type"] == "markdown" and not after["source"].startswith("#")


def test_the_course_is_small_and_holds_no_widget_state():
    assert sum(path.stat().st_size for path in LESSONS) < 15e6
    assert not any("vnd.jupyter.widget" in path.read_text(encoding="utf-8") for path in LESSONS)
