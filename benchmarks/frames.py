"""Times a frame of each explorer beside the same figure under `interact` with pyplot.

Run as `python benchmarks/frames.py [MODULE...]`. Both sides move a real widget and end with an encoded image.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"

import ipywidgets as widgets
import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import select_figure_formats
from table import record

from phmlib.explorers import CourseFigure
from phmlib.explorers.figure import annotate
from phmlib.explorers.figures import explorers
from phmlib.explorers.live import Explorer
from phmlib.explorers.style import course_style

MOVES = 7


def usual_way(figure: CourseFigure) -> dict[str, Any]:
    """The controls of an `interact` that makes a new pyplot figure for each move."""

    def redraw(**values: Any) -> None:
        with course_style():
            canvas = plt.figure()
            axes = figure.lay_out(canvas)
            annotate(canvas, axes, figure.draw(*axes, **values))
            plt.show()

    controls = {
        name: widgets.SelectionSlider(options=control.settings, value=control.start)
        for name, control in figure.controls.items()
    }
    widgets.interactive(redraw, **controls)
    return controls


def median_ms(controls: dict[str, Any], figure: CourseFigure, clock: Callable[[], float]) -> float:
    """Sweep the control with the most settings."""
    name = max(figure.controls, key=lambda name: len(figure.controls[name].settings))
    settings, times = figure.controls[name].settings, []
    for move in range(MOVES):
        index = move * (len(settings) - 1) // (MOVES - 1)
        if index == controls[name].index:
            index = (index + 1) % len(settings)
        began = clock()
        controls[name].index = index
        times.append(1000 * (clock() - began))
    return statistics.median(times)


def main(*modules: str) -> None:
    shell = InteractiveShell.instance()
    shell.enable_gui = lambda gui=None: None
    select_figure_formats(shell, {"png"})
    for name, figure in explorers(*modules).items():
        with redirect_stdout(StringIO()):
            ours = median_ms(Explorer(figure).controls, figure, time.thread_time)
            usual = median_ms(usual_way(figure), figure, time.thread_time)
        record("An explorer's frame", name, usual / ours, 5, detail=f"interact {usual:.0f} ms")
        record("An explorer's frame, time", name, ours, 100, "ms", median_target=30)


if __name__ == "__main__":
    main(*sys.argv[1:])
