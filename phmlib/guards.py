"""Checks of an argument's kind and magnitude. `phmlib.validation` checks the numbers themselves."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

Item = TypeVar("Item")

_LARGEST = 1e70  # its fourth power, and that of its inverse, still fit in a float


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
