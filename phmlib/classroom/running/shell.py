"""An IPython shell that behaves like a notebook's kernel, without the cost of starting one."""

import re
import subprocess
import traceback
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from phmlib.classroom.running.outputs import Outputs

_PIP_INSTALL = re.compile(r"[^;&|]*\bpip3? +install [^;&|]*")


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        NotebookShell.outputs.display("execute_result", format_dict)


class _Displays(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_args: Any, **_options: Any) -> None:
        NotebookShell.outputs.display("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        NotebookShell.outputs.take()


def record_error(error: BaseException, outputs: Outputs) -> None:
    """Note an error briefly. IPython's own tracebacks take longer to format than most cells take to run."""
    # Python 3.13 raises a private subclass of SyntaxError for an unclosed bracket.
    name = next(kind.__name__ for kind in type(error).__mro__ if not kind.__name__.startswith("_"))
    if hasattr(error, "_render_traceback_"):
        lines = error._render_traceback_()
    else:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f"line {f.lineno}: {f.line}" for f in frames if f.filename.startswith("<ipython-input")]
        lines.append(f"{name}: {error}")
    outputs.error(name, str(error), lines)


class NotebookShell(InteractiveShell):
    """Sends whatever a cell shows to `outputs`."""

    outputs: Outputs

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no event loop to start, but `%matplotlib inline` asks."""

    def system(self, cmd: str) -> None:
        """`!command` and `%pip`, without the terminal device that confined code cannot have."""
        if _PIP_INSTALL.fullmatch(cmd):  # confined it could only fail, and unconfined it would alter Python
            self.user_ns["_exit_code"] = 0
            print("Skipped: nothing is installed while a notebook is checked or graded.")
            return
        streams: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = self.var_expand(cmd, depth=1)  # type: ignore[no-untyped-call]
        done = subprocess.run(command, shell=True, text=True, errors="replace", **streams)
        self.user_ns["_exit_code"] = done.returncode
        print(done.stdout, end="")

    def ask_exit(self) -> None:
        """`exit()` ends the cell, and the notebook goes on."""
        raise SystemExit

    def showtraceback(self, *_args: Any, **_options: Any) -> None:
        """Errors are recorded from the result of the cell."""

    def showsyntaxerror(self, *_args: Any, **_options: Any) -> None:
        """Errors are recorded from the result of the cell."""


def make_shell(folder: str) -> NotebookShell:
    """The process's one shell, with its profile in `folder` and no history on disk."""
    config = Config({"HistoryManager": {"enabled": False}})
    return NotebookShell.instance(
        config=config, ipython_dir=folder, displayhook_class=_LastValue, display_pub_class=_Displays
    )
