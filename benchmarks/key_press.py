"""Times from a key press on a slider to the new picture, in Chromium, beside `interact` with pyplot."""

import os
import shutil
import socket
import statistics
import subprocess
import tempfile
from pathlib import Path

import nbformat
from measuring import SCRIPTS
from playwright.sync_api import Page, expect, sync_playwright
from table import record

FIGURES = ("summaries.replacement_age", "summaries.bearing_alarm")
SET_UP = "from phmlib.explorers import explore\nfrom phmlib.explorers.figures import explorers\n"
OURS = "explore(figure)"
USUAL = """
import ipywidgets, matplotlib.pyplot as plt
from phmlib.explorers.figure import annotate
from phmlib.explorers.style import course_style

def redraw(**values):
    with course_style():
        canvas = plt.figure()
        axes = figure.lay_out(canvas)
        annotate(canvas, axes, figure.draw(*axes, **values))
        plt.show()

sliders = {n: ipywidgets.SelectionSlider(options=c.settings, value=c.start) for n, c in figure.controls.items()}
ipywidgets.interact(redraw, **sliders);
"""
PRESS = """(handle, key) => new Promise(done => {
    const began = performance.now();
    document.addEventListener("load", () => done(performance.now() - began), {capture: true, once: true});
    handle.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
})"""


def median_ms(page: Page, address: str) -> float:
    with page.expect_websocket(lambda opened: "/kernels/" in opened.url):
        page.goto(address)
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle", timeout=60_000)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()
    page.locator(".jp-OutputArea img").wait_for()
    times = []
    for press in range(21):
        page.wait_for_timeout(300)
        times.append(page.locator(".noUi-handle").evaluate(PRESS, "ArrowLeft" if press % 2 else "ArrowRight"))
    return statistics.median(times)


def main() -> None:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [SCRIPTS / "phm", "start", folder, "--no-browser", f"--port={port}"]
        environment = os.environ | {"JUPYTER_TOKEN": (token := os.urandom(16).hex())}
        with Path(folder, "log").open("w") as log:
            server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page()
            while server.poll() is None and "is running at" not in Path(folder, "log").read_text():
                page.wait_for_timeout(200)
            for name in FIGURES:
                times = []
                for side, code in (("ours", OURS), ("usual", USUAL)):
                    cell = f"{SET_UP}figure = explorers({name.partition('.')[0]!r})[{name!r}]\n{code}"
                    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)])
                    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
                    nbformat.write(notebook, Path(folder, file := f"{side}-{name}.ipynb"))
                    times.append(
                        median_ms(page, f"http://127.0.0.1:{port}/lab/tree/{file}?reset&token={token}")
                    )
                detail = f"{times[0]:.0f} ms; interact {times[1]:.0f} ms"
                record("Key press to picture", name, times[1] / times[0], 2, detail=detail)
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
