"""Mass functions, distribution functions and expectations of one variable (lesson 2b)."""

from collections.abc import Callable

from numpy.typing import ArrayLike
from scipy import integrate

from phmlib.validation import (
    TOTAL_TOLERANCE,
    Floats,
    as_floats,
    as_number,
    as_sample,
    as_weights,
    require_function,
)


def as_pmf(weights: ArrayLike, name: str = "counts") -> Floats:
    """Scale counts, in an array of any shape, to probabilities that sum to 1.

    >>> as_pmf([1, 3])
    array([0.25, 0.75])
    """
    counts = as_floats(weights, name)
    if counts.ndim == 0 or (counts < 0).any() or counts.sum() == 0:
        raise ValueError(
            f"{name} must be a list or table of counts, none negative and at least one positive."
        )
    return counts / float(counts.sum())


def discrete_cdf(values: ArrayLike, probabilities: ArrayLike, x: float) -> float:
    """F(x) = P(X <= x) for a variable that takes each of `values` with the matching probability.

    >>> discrete_cdf([0, 1, 2], [0.5, 0.25, 0.25], 1)
    0.75
    """
    atoms = as_sample(values, "values")
    mass = as_weights(probabilities, "probabilities", atoms.size)
    return float(mass[atoms <= as_number(x, "x", infinite=True)].sum())


def expectation(
    g: Callable[[float], float], density: Callable[[float], float], low: float, high: float
) -> float:
    """E[g(X)], the integral of g(x) f(x), for a density f whose whole area lies between `low` and `high`.

    The integral is numerical, and can miss a step or spike in g that covers under 1% of the range.

    >>> round(expectation(lambda x: x, lambda x: 2 * x, 0, 1), 6)
    0.666667
    """
    require_function(g, "g", "x")
    require_function(density, "density", "x")
    low, high = as_number(low, "low", infinite=True), as_number(high, "high", infinite=True)
    area = integrate.quad(density, low, high)[0]
    if not abs(area - 1) <= TOTAL_TOLERANCE:
        raise ValueError(
            f"The density's area from {low:g} to {high:g} comes out as {area:.6g}, not 1. Check its "
            "constant, and choose limits that enclose it closely."
        )
    value, _, _, *trouble = integrate.quad(lambda x: g(x) * density(x), low, high, epsabs=0, full_output=1)
    # An integral of exactly zero cannot meet a relative tolerance, so ask whether |g| f converges.
    if trouble and integrate.quad(lambda x: abs(g(x)) * density(x), low, high, epsabs=0, full_output=1)[3:]:
        raise ValueError(
            "The integral did not converge. With tails this heavy the expectation may not exist."
        )
    return float(value)
