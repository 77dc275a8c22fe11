"""Checks made once, where arguments enter the library."""

import inspect
import math
import reprlib
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Item = TypeVar("Item")

TOTAL_TOLERANCE = 1e-6  # how far from 1 a total probability may be
_LARGEST = 1e70  # its fourth power, and that of its inverse, still fit in a float


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Return finite real numbers as an array of any shape, or say what is wrong with them."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries. Pass {name}.compressed() to leave them out.")
    try:
        given = np.asarray(values)
        if given.dtype.kind in "cmM":
            raise TypeError(f"got {given.dtype}")
        array = given.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold real numbers only, in a list, an array or one column of a table ({error})."
        ) from None
    finite = np.isfinite(array)
    if not finite.all():
        raise ValueError(
            f"{name} has {np.count_nonzero(~finite)} missing or infinite value(s), the first at position "
            f"{np.argmin(finite)}. Find out why, then correct or remove them."
        )
    return array


def as_sample(values: ArrayLike, name: str = "x", at_least: int = 1) -> Floats:
    """Return a one-dimensional sample of `at_least` finite values."""
    sample = as_floats(values, name)
    if sample.ndim != 1:
        raise ValueError(
            f"{name} must be one-dimensional, but has shape {sample.shape}. "
            "Pass a list, a flat array or one column of a table."
        )
    if sample.size < at_least:
        found = "is empty" if sample.size == 0 else f"has only {sample.size} value(s)"
        raise ValueError(f"{name} {found}. Pass at least {at_least}.")
    return sample


def require_spread(sample: Floats, quantity: str, name: str = "x") -> None:
    """Refuse a constant sample where `quantity` would divide by its spread."""
    if sample.min() == sample.max():
        raise ValueError(
            f"Every value of {name} is {sample[0]:g}, so its {quantity} is undefined. "
            "Check for a stuck sensor or the wrong column."
        )


def as_parameter(value: ArrayLike, name: str, positive: bool = False) -> Floats:
    """Return a distribution's parameter, or an array of them, which may have to be above zero."""
    parameter = as_floats(value, name)
    if positive and (parameter <= 0).any():
        raise ValueError(f"{name} must be above zero, not {parameter.min():g}. Check its sign and its place.")
    return parameter


def as_number(value: object, name: str, infinite: bool = False) -> float:
    """Return one real number, which is finite unless `infinite` allows otherwise."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, Real | np.bool_):
        raise ValueError(
            f"{name} must be one number, not the {type(value).__name__} {reprlib.repr(value)}. "
            "Check the order of the arguments, and pass one value at a time."
        )
    number = float(value)
    if math.isnan(number) or (math.isinf(number) and not infinite):
        raise ValueError(f"{name} is {number}. Find out why it is missing or infinite, and pass a number.")
    return number


def as_positive(value: object, name: str) -> float:
    """Return one finite number above zero."""
    return float(as_parameter(as_number(value, name), name, positive=True))


def as_count(value: object, name: str, at_least: int = 0) -> int:
    """Return one whole number. A float such as 1e4 will do."""
    number = as_number(value, name)
    if number < at_least or not number.is_integer():
        raise ValueError(f"{name} must be a whole number from {at_least} up, not {value}.")
    return int(number)


def require_level(level: float, name: str) -> None:
    """Refuse a confidence, significance level or other probability that is not one number in (0, 1)."""
    if not 0 < as_number(level, name) < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {level}. Write 95% as 0.95.")


def require_sd(value: float, name: str) -> None:
    """Refuse a standard deviation that is not one positive, finite number."""
    if as_number(value, name) <= 0:
        raise ValueError(f"{name} is a standard deviation, so it must be positive and finite, not {value}.")
    if not 1e-150 < float(value) < 1e150:
        raise ValueError(f"{name} is {value:g}, whose square is out of range. Choose a unit nearer its size.")


def require_choice(value: object, name: str, choices: Collection[str]) -> None:
    """Refuse anything but one of the words in `choices`."""
    if not isinstance(value, str) or value not in choices:
        *others, last = (f'"{choice}"' for choice in choices)
        listed = f"{', '.join(others)} or {last}" if others else last
        raise ValueError(f"{name} must be {listed}, not {reprlib.repr(value)}.")


def require_function(function: Any, name: str, *positional: str, keywords: Collection[str] = ()) -> None:
    """Refuse what cannot be called with these arguments, the `keywords` by name."""
    try:
        inspect.signature(function).bind(*positional, **dict.fromkeys(keywords))
    except TypeError as error:
        raise ValueError(
            f"{name} must be a function, such as lambda {', '.join([*positional, *keywords])}: ... ({error})."
        ) from None
    except ValueError:
        pass  # some built-in functions do not say what they take


def require_broadcast(**arrays: Floats) -> None:
    """Refuse arrays that cannot be paired off entry by entry."""
    try:
        np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise ValueError(
            f"The shapes do not match: {shapes}. Give arrays of one length or, for every combination, "
            "make one of them a column with [:, None]."
        ) from None


def require_rng(rng: object) -> None:
    """Refuse a seed, or anything else, in place of a random generator."""
    if not isinstance(rng, np.random.Generator):
        raise ValueError(
            f"rng must be a random generator, not {reprlib.repr(rng)}. Pass np.random.default_rng(seed)."
        )


def as_probabilities(values: ArrayLike, name: str) -> Floats:
    """Return numbers from 0 to 1 as an array of any shape."""
    probabilities = as_floats(values, name)
    outside = probabilities[(probabilities < 0) | (probabilities > 1)]
    if outside.size:
        raise ValueError(f"{name} must lie between 0 and 1, not {outside[0]:g}. Write 95% as 0.95.")
    return probabilities


def as_weights(values: ArrayLike, name: str, count: int | None = None) -> Floats:
    """Return the probabilities of alternatives of which exactly one is true, `count` of them if given."""
    weights = as_sample(values, name)
    if count is not None and weights.size != count:
        raise ValueError(f"{name} has {weights.size} value(s). Give {count}, one for each alternative.")
    if weights.min() < 0 or weights.max() > 1 + TOTAL_TOLERANCE:
        raise ValueError(f"{name} must lie between 0 and 1, and sum to 1. Divide counts by their total.")
    total = float(weights.sum())
    if abs(total - 1) > TOTAL_TOLERANCE:
        raise ValueError(
            f"{name} sums to {total:.7g}, not 1. List alternatives that exclude each other and leave nothing "
            "out, such as crack and no crack. If these are only in proportion, divide each by their sum."
        )
    return weights / total


def as_bounds(bounds: ArrayLike) -> tuple[float, float]:
    """Return the ends (a, b) of a bounded quantity's range."""
    ends = as_floats(bounds, "(a, b)")
    if ends.shape != (2,) or ends[0] >= ends[1]:
        raise ValueError(f"The bounds (a, b) must be two numbers with a below b, not {ends}.")
    return float(ends[0]), float(ends[1])


def require_kind(value: object, kind: type, name: str, wanted: str) -> None:
    """Refuse a value that is not a `kind`. `wanted` describes one, and says where to get it."""
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {wanted}, but is of type {type(value).__name__}.")


def as_list_of(values: Iterable[Item], kind: type, name: str, wanted: str) -> list[Item]:
    """Return a list whose items are all of one `kind`."""
    require_kind(values, Iterable, name, "a list")
    items = list(values)
    for item in items:
        require_kind(item, kind, f"Each of {name}", wanted)
    return items


def require_moderate(values: ArrayLike, name: str) -> None:
    """Refuse values whose largest is so far from 1 that squaring it could give inf or 0."""
    largest = np.abs(values).max()
    if not 1 / _LARGEST <= largest <= _LARGEST:
        raise ValueError(
            f"The size of {name}, {largest:.3g}, is too extreme to compute with. Use a unit that brings it nearer to 1."
        )


def number_or_array(values: ArrayLike) -> float | Floats:
    """A result in the form that its input had: a plain number for one, an array for many."""
    array = np.asarray(values, dtype=float)
    return array if array.ndim else float(array)
