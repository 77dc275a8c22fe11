"""What an author writes down about one exercise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


class Case:
    """One set of inputs for a student's function, in the order of its parameters.

    Lists arrive as NumPy arrays. The names appear in feedback; the student may call them anything.
    """

    def __init__(self, **inputs: Any) -> None:
        self.inputs = {name: np.array(v) if isinstance(v, list) else v for name, v in inputs.items()}


@dataclass(frozen=True)
class Mistake:
    """A wrong method that a thoughtful student might use, and the reply to it.

    `answer` takes the same inputs as the key. `name` is the few words that a class report counts it under.
    """

    name: str
    answer: Callable[..., Any]
    advice: str


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """One exercise. With `cases` the student writes the function `name`; without, they set the variable.

    What `key` returns fixes the form of the answer: a number, an array, True or False, a word, or a tuple
    of these, whose pieces `parts` names in feedback. `options` are the words to choose from.
    `phmlib`'s six distributions, `mean`, `median`, `variance` and `sd` are tools, unless one is the key or is
    in `may_not_use`. Calling any other of its functions is calling the answer key, unless it is in `may_use`.
    `judge(given, expected)` replaces the comparison where many answers are right: it returns what is off,
    or None.
    """

    name: str
    key: Callable[..., Any]
    mistakes: Sequence[Mistake]
    hints: Sequence[str]
    praise: str
    cases: Sequence[Case] = ()
    parts: Sequence[str] = ()
    options: Sequence[str] = ()
    may_use: Sequence[Callable[..., Any]] = ()
    may_not_use: Sequence[Callable[..., Any]] = ()
    rtol: float | None = None
    atol: float = 1e-12
    judge: Callable[[Any, Any], str | None] | None = None

    @property
    def tolerance(self) -> float:
        """Relative error allowed: rounding for a function, four typed digits for a value."""
        if self.rtol is not None:
            return self.rtol
        return 1e-6 if self.cases else 6e-4
