import sys
import warnings
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phmlib
from phmlib.exercises import Case, CheckFailed, Exercise, Mistake, State, Tutor
from phmlib.exercises.compare import difference
from phmlib.exercises.verdict import Verdict

X = [2.0, 4.0, 9.0]
tutor = Tutor(
    Exercise(
        name="spread",
        key=phmlib.sd,
        cases=[Case(x=X), Case(x=[1.0, 5.0])],
        mistakes=[Mistake("divisor n", lambda x: phmlib.sd(x, "n"), "Divide by n - 1.")],
        may_use=[phmlib.describe],
        may_not_use=[phmlib.variance],
        hints=["The idea.", "The formula."],
        praise="Well done.",
    ),
    Exercise(
        name="centre", key=lambda: phmlib.mean(X), mistakes=[], hints=[], praise="", may_not_use=[phmlib.mean]
    ),
)


class EqualsEverything:
    def __eq__(self, other):
        return True


def verdict(name, *cells, hidden=()):
    namespace = {"np": np, "phmlib": phmlib, "X": X, "_ih": list(cells)}
    for cell in cells:
        exec(cell, namespace)
    return tutor.judge(name, namespace, *hidden)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (np.float32(2.5), 2.5),
        (Fraction(5, 2), 2.5),
        (Decimal("2.5"), 2.5),
        (np.array(2.5), 2.5),
        (np.array([2.5]), 2.5),
        (3.0, 3),
        (np.True_, True),
        (" Weibull ", "weibull"),
        (("X-ray", "Log normal"), ("xray", "lognormal")),
        ((1, 2), np.array([1.0, 2.0])),
        (pd.Series([1, 2], index=[7, 8]), [1.0, 2.0]),
        (np.array([1.0, 2.0]), (1.0, 2.0)),
        (["keep", [1, 2]], ("keep", np.array([1.0, 2.0]))),
        (np.inf, np.inf),
    ],
)
def test_every_form_of_a_right_answer_is_accepted(answer, expected):
    assert difference(answer, expected, 1e-6, 1e-12) is None


@pytest.mark.parametrize(
    ("answer", "expected", "what_is_off"),
    [
        (EqualsEverything(), 2.5, "type EqualsEverything"),
        ("2.5", 2.5, "this is text"),
        ("-1", "1", "not the right choice"),
        (True, 1.0, "True or False"),
        (np.nan, 2.5, "nan"),
        ([2.5, 2.5], 2.5, "2 numbers"),
        (2.5, np.array([2.5, 2.5]), "this is one number"),
        ([1, 3], [1.0, 2.0], "index 1"),
        (2.49, 2.5, "do not round"),
        (6.7, 0.067, "percentage"),
        (0.0025, 2.5, "factor of 1,000."),
        (1_000_001, 1_000_000, "too high"),
        (0.0, 1e-9, "too low"),
        ({0: 1.0, 1: 2.0}, (1.0, 2.0), "2 parts"),
        ((1.0, 5.0), (1.0, 2.0), "Part 2: that is too high"),
        (2.5 + 0j, 2.5, "complex"),
    ],
)
def test_nothing_else_is(answer, expected, what_is_off):
    assert what_is_off in difference(answer, expected, 1e-6, 1e-12)


@given(st.recursive(st.none() | st.floats() | st.text() | st.integers(), st.lists, max_leaves=6))
def test_no_answer_makes_the_check_itself_fail(answer):
    assert tutor.judge("spread", {"spread": lambda x: answer}).state is not State.RIGHT
    assert difference(answer, (np.pi, "word"), 1e-6, 0)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("centre", ""),
        ("centre", "centre = ..."),
        ("spread", "def spread(x):\n    return ..."),
        ("spread", "def spread(x):\n    'Doc.'\n    pass"),
        ("spread", "def spread(x):\n    raise NotImplementedError()"),
        ("spread", "def spread(x):\n    total = ...\n    return total / 2"),
    ],
)
def test_blanks_are_not_attempted(name, source):
    assert verdict(name, source).state is State.NOT_ATTEMPTED


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "return np.std(x)",
            ["spread(x=np.array([2, 4, 9]))", "returned 2.94392", "expected 3.605551", "Divide by n - 1."],
        ),
        ("print(np.std(x, ddof=1))", ["returns nothing"]),
        ("return x[7]", ["IndexError"]),
        ("return nmp.std(x)", ["nmp", "spelling"]),
        ("raise SystemExit", ["SystemExit"]),
        ("return phmlib.sd(x)", ["phmlib's sd", "answer key"]),
        ("return phmlib.variance(x) ** 0.5", ["phmlib's variance", "answer key"]),
        ("return phmlib.cv(x) * phmlib.mean(x)", ["phmlib's cv", "answer key"]),
    ],
)
def test_feedback_shows_the_evidence_and_names_the_mistake(body, words):
    result = verdict("spread", f"def spread(x):\n    {body}")
    assert result.state is State.WRONG
    assert all(word in result.message for word in words), result.message


@pytest.mark.parametrize(
    "cells",
    [
        ["centre = phmlib.mean(X)"],
        ["from phmlib import mean as average", "found = average(X)", "centre = found + 0"],
        ["def mine(x):\n    return phmlib.mean(x)", "centre = mine(X)"],
    ],
)
def test_a_value_from_the_key_is_refused(cells):
    assert verdict("centre", *cells).mistake == "called the answer key"


def test_comparing_with_the_key_or_using_a_permitted_tool_is_fine():
    cells = ["centre = phmlib.mean(X)", "centre = sum(X) / 3\nagrees = centre == phmlib.mean(X)"]
    assert verdict("centre", *cells).state is State.RIGHT
    assert verdict("spread", "spread = lambda x: phmlib.describe(x).sd").state is State.RIGHT
    assert verdict("spread", "spread = phmlib.sd").mistake == "called the answer key"


def test_the_everyday_functions_need_no_permission():
    assert verdict("centre", "centre = phmlib.normal(sum(X) / 3, phmlib.sd(X)).median()").state is State.RIGHT
    spread = "spread = lambda x: np.sqrt(np.sum((x - phmlib.mean(x)) ** 2) / (len(x) - 1))"
    assert verdict("spread", spread).state is State.RIGHT


def test_hidden_cases_are_never_shown(capsys):
    for body in ("print(x); return 1.0", "raise ValueError(x)"):
        result = verdict("spread", f"def spread(x):\n    {body}", hidden=[Case(x=[771.0, 773.0])])
        assert result.state is State.WRONG
        assert not any(leak in result.message + capsys.readouterr().out for leak in ("771", "1.41"))


def test_a_failing_call_is_shown_as_it_can_be_typed_with_what_it_printed():
    message = verdict(
        "spread", "def spread(x):\n    for i in range(50): print('step', i)\n    return 1.0"
    ).message
    assert "spread(x=np.array([2, 4, 9]))\n  printed  step 0\n" in message
    assert "50 lines in all" in message and "step 20" not in message


def test_a_long_reply_is_broken_between_words():
    advice = " ".join(["unbreakable"] * 40)
    lines = CheckFailed(Verdict(State.WRONG, advice))._render_traceback_()
    assert max(map(len, lines)) < 110 and " ".join(lines) == advice


def test_a_function_may_warn_log_and_change_its_input(capsys):
    def spread(x):
        warnings.warn("careful", stacklevel=1)
        print("logging", file=sys.stderr)
        x -= x.mean()
        return np.sqrt(x @ x / (len(x) - 1))

    assert tutor.judge("spread", {"spread": spread}).state is State.RIGHT
    assert capsys.readouterr().err == ""
    assert list(tutor.exercises["spread"].cases[0].inputs["x"]) == X


def test_a_failure_is_displayed_without_a_traceback():
    with pytest.raises(CheckFailed) as failure:
        exec("centre = 4\ncheck('centre')", {"check": tutor.check})
    assert failure.value._render_traceback_()[:3] == ["Not right yet.", "  centre is 4", "That is too low."]


def test_hints_come_one_at_a_time(capsys):
    tutor.hint("spread")
    assert "The formula" not in capsys.readouterr().out
    tutor.hint("spread")
    tutor.hint("sprad")
    assert "Hint 2 of 2. The formula.\nNo exercise is called" in capsys.readouterr().out
