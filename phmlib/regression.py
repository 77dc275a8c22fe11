"""Least squares, and quadratic response surfaces that stand in for a costly model (lesson 9)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from phmlib.descriptors import unit_free
from phmlib.results import Result
from phmlib.validation import Floats, as_floats, as_sample, require_broadcast, require_kind, require_spread

_WORST_CONDITION = 1e10  # beyond this, rounding would leave the coefficients fewer than six digits


@dataclass(frozen=True)
class LeastSquares(Result):
    """One coefficient for each term. `s` estimates the noise, with divisor n - (number of terms).

    The standard errors assume a correct model and independent errors of equal variance.
    """

    coefficients: Floats
    standard_errors: Floats
    s: float
    residuals: Floats = field(repr=False)


def least_squares(terms: ArrayLike, y: ArrayLike) -> LeastSquares:
    """The coefficients b that minimise the sum of (y - b_0 term_0 - b_1 term_1 - ...)^2.

    `terms` has a row for each observation and a column for each term. An intercept is a column of ones.

    >>> least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 6]).coefficients
    array([0.5, 2.5])
    """
    table, observed = as_floats(terms, "terms"), as_sample(y, "y")
    if table.ndim != 2 or len(table) != observed.size or table.size == 0:
        raise ValueError(
            f"terms has shape {table.shape}, but needs a row for each of the {observed.size} values of y. "
            "Put the terms side by side with np.column_stack."
        )
    n, count = table.shape
    if n <= count:
        raise ValueError(
            f"{count} terms can fit {n} values exactly, hiding any error. Pass at least {count + 1}."
        )
    units = np.array([unit_free(term)[1] for term in table.T])  # so that no square overflows or vanishes
    table, (observed, y_unit) = table / units, unit_free(observed)
    lengths = np.linalg.norm(table, axis=0)  # scaling the columns keeps their units out of the rounding
    if not lengths.all() or np.linalg.cond(table / lengths) > _WORST_CONDITION:
        raise ValueError(
            "These data cannot tell the terms apart: one is zero or (nearly) a combination of the others. "
            "Drop a term, centre the inputs, or vary each input separately, over three levels for a square."
        )
    weights = np.linalg.pinv(table / lengths) / lengths[:, None]  # each coefficient is a weighted sum of y
    coefficients = weights @ observed
    residuals = observed - table @ coefficients
    s = float(np.sqrt(np.sum(residuals**2) / (n - count)))
    with np.errstate(over="ignore"):
        per_term = y_unit / units
    if not (np.isfinite(per_term) & (per_term > 0)).all():
        raise ValueError(
            "A coefficient is too large or small to hold. Use units that bring the data nearer to 1."
        )
    errors = s * np.linalg.norm(weights, axis=1)
    return LeastSquares(coefficients * per_term, errors * per_term, s * y_unit, residuals * y_unit)


def _quadratic_terms(inputs: Sequence[Floats], low: Floats, high: Floats) -> Iterator[Floats]:
    """1, each input, and each product of two, with every input rescaled to run from -1 to 1."""
    coded = [(2 * x - a - b) / (b - a) for x, a, b in zip(inputs, low, high, strict=True)]
    yield np.ones_like(coded[0])
    yield from coded
    for u, v in combinations_with_replacement(coded, 2):
        yield u * v  # one at a time, since a simulation may have millions of points


@dataclass(frozen=True)
class Surface(Result):
    """A quadratic in inputs rescaled to -1 at `low` and 1 at `high`. For two: 1, u, v, u^2, uv, v^2."""

    coefficients: Floats
    low: Floats
    high: Floats

    def predict(self, *inputs: ArrayLike, extrapolate: bool = False) -> Floats:
        """The response at one number or array for each input, in their own units.

        An input outside its fitted range is refused unless `extrapolate`. Each is checked alone, so runs
        that leave a corner of the box empty give no protection there.
        """
        if len(inputs) != self.low.size:
            raise ValueError(
                f"This surface has {self.low.size} input(s), not {len(inputs)}. Pass one for each."
            )
        named = {f"input {position}": as_floats(x, "An input") for position, x in enumerate(inputs, start=1)}
        require_broadcast(**named)
        points = np.broadcast_arrays(*named.values())
        for position, (x, low, high) in enumerate(zip(points, self.low, self.high, strict=True), start=1):
            if not extrapolate and ((x < low) | (x > high)).any():
                raise ValueError(
                    f"Input {position} goes outside the fitted range, {low:g} to {high:g}. Add runs that "
                    "cover it, or pass extrapolate=True and distrust the result."
                )
        terms = _quadratic_terms(points, self.low, self.high)
        return np.asarray(sum(b * term for b, term in zip(self.coefficients, terms, strict=True)))[()]


def fit_surface(inputs: Sequence[ArrayLike], response: ArrayLike) -> Surface:
    """Fit a full quadratic. `inputs` lists one array for each input, holding its value in every run.

    >>> print(fit_surface([[0, 1, 2, 3]], [0, 1, 4, 9]).predict(1.5).round(6))
    2.25
    """
    y = as_sample(response, "response")
    require_kind(inputs, Iterable, "inputs", "a list with one array for each input")
    columns = [as_sample(x, "Each input") for x in inputs]
    if not columns or any(x.size != y.size for x in columns):
        raise ValueError(
            f"inputs must list one array for each input, each with {y.size} values like response."
        )
    for position, x in enumerate(columns, start=1):
        require_spread(x, "effect", f"input {position}")
    low, high = np.min(columns, axis=1), np.max(columns, axis=1)
    fitted = least_squares(np.column_stack(list(_quadratic_terms(columns, low, high))), y)
    return Surface(fitted.coefficients, low, high)
