"""Runs an answer against an exercise and words the verdict."""

import dis
import io
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from phmlib.exercises.borrowing import borrowed_for_value, watching_calls
from phmlib.exercises.compare import difference, plain_word, shown
from phmlib.exercises.exercise import Case, Exercise, Mistake
from phmlib.exercises.verdict import State, Verdict

_DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
_MOST_LINES_PRINTED = 6
_HIDDEN = "Your function fails on inputs other than the ones shown in the notebook."


@dataclass(frozen=True)
class _Attempt:
    """What the student's code gave for one case."""

    case: Case
    given: Any = None
    error: BaseException | None = None
    borrowed: str | None = None
    printed: str = ""


@contextmanager
def _quietly() -> Iterator[None]:
    """nbgrader scores 0 for anything on stderr, and a printed hidden input would be a leak."""
    discarded = io.StringIO()
    with redirect_stdout(discarded), redirect_stderr(discarded), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def _fresh_inputs(case: Case) -> list[Any]:
    """Copies of whatever a function could change, so that one call cannot affect the next."""
    return [v if hasattr(v, "dist") else deepcopy(v) for v in case.inputs.values()]


def _attempt(exercise: Exercise, function: Callable[..., Any], case: Case) -> _Attempt:
    inputs, printed = _fresh_inputs(case), io.StringIO()
    try:
        with redirect_stdout(printed), watching_calls(exercise, inputs) as borrowed:
            given = function(*inputs)
    except (Exception, SystemExit) as error:
        return _Attempt(case, error=error, printed=printed.getvalue())
    return _Attempt(case, given, borrowed=borrowed[0] if borrowed else None, printed=printed.getvalue())


def _fault(exercise: Exercise, attempt: _Attempt, method: Callable[..., Any]) -> str | None:
    """How the attempt differs from what `method` gives."""
    expected = method(*_fresh_inputs(attempt.case))
    if exercise.judge is None:
        pieces = attempt.given if isinstance(attempt.given, tuple | list) else [attempt.given]
        allowed = [plain_word(option) for option in exercise.options]
        if allowed and any(isinstance(word, str) and plain_word(word) not in allowed for word in pieces):
            return f"Choose from these, spelled as they are here: {', '.join(map(repr, exercise.options))}."
        return difference(attempt.given, expected, exercise.tolerance, exercise.atol, exercise.parts)
    try:
        return exercise.judge(attempt.given, expected)
    except (TypeError, ValueError, AttributeError, LookupError):
        return "That is not the kind of answer asked for. Reread what the exercise says to return."


def _recognise(exercise: Exercise, attempts: Sequence[_Attempt]) -> Mistake | None:
    """The known mistake that accounts for every answer given, so that a coincidence is not blamed."""

    def explains(mistake: Mistake, attempt: _Attempt) -> bool:
        try:
            return _fault(exercise, attempt, mistake.answer) is None
        except (ArithmeticError, ValueError, LookupError):  # a wrong method may not cope with every case
            return False

    answered = [attempt for attempt in attempts if attempt.given is not None]
    return next((m for m in exercise.mistakes if all(explains(m, a) for a in answered)), None)


def _has_placeholder(answer: Any) -> bool:
    return answer is ... or (isinstance(answer, tuple | list) and any(part is ... for part in answer))


def _is_blank(function: Any, attempt: _Attempt) -> bool:
    if isinstance(attempt.error, NotImplementedError) or _has_placeholder(attempt.given):
        return True
    code = getattr(function, "__code__", None)
    if code is None or attempt.given is not None:
        return False
    steps = list(dis.get_instructions(code))
    if any(step.opname == "LOAD_CONST" and step.argval is ... for step in steps):
        return True
    return attempt.error is None and all(step.opname in _DOES_NOTHING for step in steps)


def _not_attempted(what: str) -> Verdict:
    return Verdict(
        State.NOT_ATTEMPTED, f"Not attempted yet. {what}, run that cell, then run this check again."
    )


def _wrong(evidence: Sequence[str], advice: str, mistake: str | None = None) -> Verdict:
    return Verdict(State.WRONG, "\n".join(["Not right yet.", *evidence, advice]), mistake, advice)


def _borrowed(name: str) -> Verdict:
    advice = (
        f"Your answer comes from {name}. That is the right tool at work, but here it is the answer key, "
        "so agreeing with it shows nothing. Build the result yourself; NumPy and SciPy are fine."
    )
    return _wrong([], advice, "called the answer key")


def _locate_error(function: Any, error: BaseException) -> list[str]:
    lines = [f"  stopped with {type(error).__name__}: {str(error)[:300]}"]
    own_file = getattr(getattr(function, "__code__", None), "co_filename", None)
    own_frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == own_file]
    if own_frames and own_frames[-1].line:
        lines.append(f"  at line {own_frames[-1].lineno} of your cell: {own_frames[-1].line}")
    return lines


def _as_typed(value: Any) -> str:
    """An input as the student must type it to repeat the call: a list would not behave as the array did."""
    return f"np.array({shown(value)})" if isinstance(value, np.ndarray) else shown(value)


def _what_it_printed(attempt: _Attempt) -> list[str]:
    """Beginners debug with print, and the check may be the only cell that calls their function."""
    lines = attempt.printed.splitlines()
    quoted = [f"  printed  {line[:200]}" for line in lines[:_MOST_LINES_PRINTED]]
    return quoted + [f"  printed  ... {len(lines):,} lines in all"] * (len(lines) > _MOST_LINES_PRINTED)


def _advice_on_error(error: BaseException) -> str:
    if isinstance(error, NameError):
        return "Your function uses a name that is not defined. Check its spelling, and run the cells above."
    if isinstance(error, TypeError) and "positional argument" in str(error):
        return "A call has the wrong number of arguments. Keep the parameters that the exercise gave you."
    return "Your function stops with an error. Call it yourself in a new cell to see the whole story."


def judge_value(exercise: Exercise, namespace: Mapping[str, Any]) -> Verdict:
    """Judge the variable that `exercise` asks for. The expected value is never shown."""
    given = namespace.get(exercise.name, ...)
    if _has_placeholder(given):
        return _not_attempted(f"Set {exercise.name} in the cell above")
    if borrowed := borrowed_for_value(exercise, namespace):
        return _borrowed(borrowed)
    attempt = _Attempt(Case(), given)
    with _quietly():
        fault = _fault(exercise, attempt, exercise.key)
        if fault is None:
            return Verdict(State.RIGHT, f"Correct. {exercise.praise}")
        mistake = _recognise(exercise, [attempt])
    got = f"  {exercise.name} is {shown(given)}"
    if given is None:
        return _wrong([got], "None comes from print, or from a function with no return.", "missing return")
    return _wrong([got], mistake.advice, mistake.name) if mistake else _wrong([got], fault)


def judge_function(exercise: Exercise, namespace: Mapping[str, Any], hidden: Sequence[Case] = ()) -> Verdict:
    """Judge the function that `exercise` asks for. With `hidden` cases, no input or value is shown."""
    function = namespace.get(exercise.name, ...)
    if function is ...:
        return _not_attempted(f"Write {exercise.name} in the cell above")
    if not callable(function):
        return _wrong(
            [f"  {exercise.name} is {shown(function)}"], "It should be a function. Keep the def line."
        )
    with _quietly(), np.errstate(all="ignore"):
        attempts = [_attempt(exercise, function, case) for case in hidden or exercise.cases]
        if _is_blank(function, attempts[0]):
            return _not_attempted(f"Replace each ... in {exercise.name} with your code")
        for attempt in attempts:
            if attempt.borrowed:
                return _borrowed(attempt.borrowed)
            fault = "error" if attempt.error else _fault(exercise, attempt, exercise.key)
            if fault:
                return _explain(exercise, function, attempt, attempts, fault, reveal=not hidden)
    return Verdict(State.RIGHT, f"Correct. {exercise.praise}")


def _explain(
    exercise: Exercise,
    function: Any,
    failed: _Attempt,
    attempts: Sequence[_Attempt],
    fault: str,
    reveal: bool,
) -> Verdict:
    inputs = ", ".join(f"{name}={_as_typed(value)}" for name, value in failed.case.inputs.items())
    evidence = [f"  {exercise.name}({inputs})", *_what_it_printed(failed)] if reveal else [_HIDDEN]
    if failed.error:
        where = _locate_error(function, failed.error) if reveal else []
        return _wrong([*evidence, *where], _advice_on_error(failed.error), "stopped with an error")
    if failed.given is None:
        advice = "Your function returns nothing. Printing or computing a result is not enough: return it."
        return _wrong(evidence, advice, "missing return")
    if reveal:
        evidence.append(f"  returned {shown(failed.given)}")
    if reveal and exercise.judge is None:
        evidence.append(f"  expected {shown(exercise.key(*_fresh_inputs(failed.case)))}")
    if mistake := _recognise(exercise, attempts):
        return _wrong(evidence, mistake.advice, mistake.name)
    if reveal:
        return _wrong(evidence, fault)
    return _wrong([], _HIDDEN + " Make sure that it works from its inputs alone.")
