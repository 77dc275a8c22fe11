"""The outcome of a check, and how a notebook shows it."""

import textwrap
from dataclasses import dataclass
from enum import StrEnum


class State(StrEnum):
    """Where an exercise stands."""

    NOT_ATTEMPTED = "not attempted"
    WRONG = "not right yet"
    RIGHT = "correct"


@dataclass(frozen=True)
class Verdict:
    """A state and the message for the student.

    A recognised `mistake` comes with its `advice`, which quotes no input or value and so is safe in feedback.
    """

    state: State
    message: str
    mistake: str | None = None
    advice: str = ""


def wrapped(message: str) -> str:
    """JupyterLab would break a long line in the middle of a word. This width fits a laptop's screen."""
    return "\n".join(
        textwrap.fill(line, 105, subsequent_indent="    " * line.startswith(" "), break_on_hyphens=False)
        for line in message.splitlines()
    )


class CheckFailed(AssertionError):
    """Raised so that nbgrader sees a failed test; displayed as its message alone."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.message)
        self.verdict = verdict

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return wrapped(self.verdict.message).splitlines()


class NotAttempted(CheckFailed):
    """The placeholder is still there."""


class NotRightYet(CheckFailed):
    """There is an answer, and it is wrong."""
