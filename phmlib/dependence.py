"""How two variables go together: joint and marginal mass, covariance and correlation (lesson 2b)."""

import numpy as np
from numpy.typing import ArrayLike

from phmlib.descriptors import Divisor, denominator, deviations, unit_free
from phmlib.probability import as_pmf
from phmlib.validation import Floats, as_sample, require_spread


def _as_joint(table: ArrayLike) -> Floats:
    joint = as_pmf(table, "table")
    if joint.ndim != 2:
        raise ValueError(f"table must have rows for X and columns for Y, but its shape is {joint.shape}.")
    return joint


def marginals(table: ArrayLike) -> tuple[Floats, Floats]:
    """The mass functions of the row variable and of the column variable, from counts or probabilities.

    >>> marginals([[1, 1], [2, 4]])
    (array([0.25, 0.75]), array([0.375, 0.625]))
    """
    joint = _as_joint(table)
    return joint.sum(axis=1), joint.sum(axis=0)


def independent_joint(table: ArrayLike) -> Floats:
    """The joint mass function that has the same marginals as `table` and no dependence: their product."""
    return np.outer(*marginals(table))


def _as_pairs(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    first, second = as_sample(x, "x", at_least=2), as_sample(y, "y", at_least=2)
    if first.size != second.size:
        raise ValueError(f"x has {first.size} values and y has {second.size}. Give one y for each x.")
    return first, second


def covariance(x: ArrayLike, y: ArrayLike, divisor: Divisor = "n-1") -> float:
    """The sum of the products of paired deviations over `divisor`, in x's unit times y's.

    >>> covariance([1, 2, 3], [2, 4, 9])
    3.5
    """
    first, second = _as_pairs(x, y)
    return float(np.sum(deviations(first) * deviations(second)) / denominator(first.size, divisor))


def correlation(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's coefficient, covariance / (sd(x) sd(y)). It measures straight-line association only."""
    first, second = _as_pairs(x, y)
    require_spread(first, "correlation", "x")
    require_spread(second, "correlation", "y")
    (dx, _), (dy, _) = unit_free(deviations(first)), unit_free(deviations(second))
    return float(np.clip(np.sum(dx * dy) / np.sqrt(np.sum(dx**2) * np.sum(dy**2)), -1, 1))
