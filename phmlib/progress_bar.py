"""A progress bar that appears only when someone is watching and has begun to wait."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

_PATIENCE = 1.0  # seconds before a bar appears
_REDRAW = 0.1  # seconds between redraws


def _in_notebook() -> bool:
    """True in a live kernel. Building lessons and grading run cells without one."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def _drawn(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Show a bar, give a function that sets it, and take it away at the end."""
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    # The percentage keeps the page's own text colour: rich's purple vanishes on a dark theme.
    columns = ("{task.description}", BarColumn(), "{task.percentage:>3.0f}%", TimeRemainingColumn())
    bar = Progress(*columns, transient=True, auto_refresh=False, redirect_stdout=False, redirect_stderr=False)
    task = bar.add_task(label, total=total)
    if not _in_notebook():
        with bar:
            yield lambda done: bar.update(task, completed=done, refresh=True)
        return

    # rich's own live display would leave a dead widget in the saved notebook.
    from IPython.display import display

    place = display({}, raw=True, display_id=True)

    def redraw(done: int) -> None:
        bar.update(task, completed=done)
        place.update(bar.make_tasks_table(bar.tasks))

    try:
        yield redraw
    finally:
        place.update({}, raw=True)


@contextmanager
def progress_bar(label: str, total: int, wanted: bool = True) -> Iterator[Callable[[], None]]:
    """Give a function to call after each of `total` steps."""
    watched = wanted and (_in_notebook() or (sys.stdout is not None and sys.stdout.isatty()))
    done, due = 0, monotonic() + _PATIENCE
    redraw: Callable[[int], None] | None = None
    with ExitStack() as stack:

        def advance() -> None:
            nonlocal done, due, redraw
            done += 1
            if watched and monotonic() >= due:
                redraw = redraw or stack.enter_context(_drawn(label, total))
                redraw(done)
                due = monotonic() + _REDRAW

        yield advance
