"""Says how an answer differs from the key's, accepting any container or number type that means the same."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LONGEST_SHOWN = 160


def shown(value: Any) -> str:
    """A value as a student would like to read it: short, and without NumPy's wrappers."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        value = value.item()
    if isinstance(value, float | complex):
        return f"{value:.7g}"
    if isinstance(value, np.ndarray | list | tuple):
        most = 4 if getattr(value, "ndim", 1) > 1 and np.size(value) > 24 else 10
        items = [shown(item) for item in value[:most]] + [f"... {len(value)} in all"] * (len(value) > most)
        return ("({})" if isinstance(value, tuple) else "[{}]").format(", ".join(items))
    if hasattr(value, "dist") and hasattr(value, "kwds"):  # a frozen SciPy distribution
        settings = [*map(shown, value.args), *(f"{k}={shown(v)}" for k, v in value.kwds.items())]
        return f"{value.dist.name}({', '.join(settings)})"
    if hasattr(value, "to_numpy"):
        return shown(value.to_numpy())
    if callable(value):
        summary = (value.__doc__ or "").strip().partition("\n")[0]
        return f"<function {summary or getattr(value, '__name__', '')}>"
    text = re.sub(r" at 0x\w+", "", repr(value))
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "..."


def plain_word(word: str) -> str:
    """A word as it is compared: "X-ray", "x ray" and "xray" are one choice."""
    return re.sub(r"(?<=[^\W\d_])[\s_-]+(?=[^\W_])", "", word.strip().casefold())


def _as_array(value: Any) -> NDArray[Any] | None:
    """Plain numbers, truth values or words. Nothing else is compared, so `__eq__` tricks earn nothing."""
    try:
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(item, Real | Decimal) for item in array.flat):
            array = array.astype(float)
        elif array.dtype == object and all(isinstance(item, str) for item in array.flat):
            array = array.astype(str)
    except (TypeError, ValueError, OverflowError):
        return None
    return array if array.dtype.kind in "biufU" else None


def _form(array: NDArray[Any]) -> str:
    one, many = {"b": ("True or False", "True/False values"), "U": ("text", "words")}.get(
        array.dtype.kind, ("one number", "numbers")
    )
    if array.ndim == 0:
        return one
    if array.shape == (1,):
        return "a list or array of one item"
    return f"a list or array of {' by '.join(map(str, array.shape))} {many}"


def _slip(got: float, wanted: float, rtol: float) -> str | None:
    """What a wrong number's ratio to the right one suggests, in any exercise."""
    if math.isclose(got, wanted, rel_tol=0.01):
        return "That is close, but not close enough. Use the method asked for, and do not round on the way."
    if 0 < wanted < 1 and math.isclose(got, 100 * wanted, rel_tol=rtol):
        return "That is 100 times too high. If it is a percentage, give the fraction."
    for factor in (1e3, 1e6, 1e-3, 1e-6):
        if math.isclose(got, factor * wanted, rel_tol=rtol):
            return f"That is out by a factor of {max(factor, 1 / factor):,.0f}. Check the units."
    return None


def _difference_in_parts(
    given: Any, expected: tuple[Any, ...], rtol: float, atol: float, parts: Sequence[str]
) -> str | None:
    names = list(parts) or [f"part {position}" for position in range(1, len(expected) + 1)]
    ordered = hasattr(given, "__getitem__") and not isinstance(given, str | Mapping | np.generic)
    if not ordered or getattr(given, "ndim", 1) == 0 or len(given) != len(expected):
        return f"The answer should have {len(expected)} parts, in this order: {', '.join(names)}."
    problems = [
        f"{name[0].upper()}{name[1:]}: {problem[0].lower()}{problem[1:]}"
        for name, piece, wanted in zip(names, given, expected, strict=True)
        if (problem := difference(piece, wanted, rtol, atol))
    ]
    return " ".join(problems) or None


def difference(given: Any, expected: Any, rtol: float, atol: float, parts: Sequence[str] = ()) -> str | None:
    """What is off about `given`, without giving `expected` away; None if it is right."""
    if isinstance(expected, tuple):
        return _difference_in_parts(given, expected, rtol, atol, parts)
    wanted, got = _as_array(expected), _as_array(given)
    if wanted is None:
        raise TypeError(
            f"The key returned {expected!r}, which cannot be compared. Give the exercise a judge."
        )
    if got is None:
        return f"The answer should be {_form(wanted)}, and this is of type {type(given).__name__}."
    if got.size == wanted.size == 0:
        return None
    kinds = {"b": "b" if wanted.ndim == 0 else "biu", "U": "U"}.get(wanted.dtype.kind, "iuf")
    if isinstance(given, tuple) and (got.shape, wanted.shape) == ((2,), ()):
        return "That is a pair. Some functions, such as quad, return a result and a second thing: take [0]."
    if got.size == 1 and wanted.ndim == 0:  # gaussian_kde, fsolve and others wrap their one result
        got = got.reshape(())
    if got.shape != wanted.shape or got.dtype.kind not in kinds:
        return f"The answer should be {_form(wanted)}, and this is {_form(got)}."

    if wanted.dtype.kind == "U":
        agrees = np.vectorize(lambda a, b: plain_word(a) == plain_word(b))(got, wanted)
    elif wanted.dtype.kind in "biu":  # counts and truth values are exact
        agrees = np.isclose(got, wanted, rtol=1e-12, atol=max(atol, 1e-9))
    else:
        agrees = np.isclose(got, wanted, rtol=rtol, atol=atol, equal_nan=True)
    if np.all(agrees):
        return None
    if got.dtype.kind == "f" and np.isnan(got).any():
        return "There is a nan (not a number). Look for 0/0, an empty selection or the root of a negative."
    if wanted.ndim > 0:
        first = ", ".join(map(str, np.argwhere(~agrees)[0]))
        return f"It differs in {np.count_nonzero(~agrees)} of {wanted.size} places, first at index {first}."
    if wanted.dtype.kind in "bU":
        return "That is not the right choice."
    if wanted.dtype.kind == "f" and (slip := _slip(float(got), float(wanted), rtol)):
        return slip
    return "That is too high." if got > wanted else "That is too low."
