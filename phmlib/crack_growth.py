"""Fatigue cracks that grow by Paris's law, da/dN = C a^m (lesson 13).

The load and the geometry are absorbed into C, so C belongs to one duty and one choice of units, and m is
half of the exponent that handbooks put on the stress-intensity range.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

from phmlib.results import Result
from phmlib.validation import (
    Floats,
    as_floats,
    as_list_of,
    as_number,
    as_parameter,
    as_positive,
    as_sample,
    require_broadcast,
    require_kind,
    require_sd,
)

_WILDEST_M = 100  # a search that gets this far is chasing a step, which no finite m gives


def _relative_rate(ln_c: ArrayLike, m: Floats, start: float, **other: Floats) -> Floats:
    """The growth rate at the start, as a share of the starting length."""
    ln_c = as_floats(ln_c, "ln_c")
    require_broadcast(ln_c=ln_c, m=m, **other)
    return np.exp(ln_c) * as_positive(start, "start") ** (m - 1)


def cycles_to(length: ArrayLike, ln_c: ArrayLike, m: ArrayLike, start: float) -> Floats:
    """Cycles to grow from `start` to `length`: (start^(1-m) - length^(1-m)) / ((m - 1) C).

    >>> round(float(cycles_to(1.6, np.log(0.005), 2, start=0.9)), 1)
    97.2
    """
    length, m = as_parameter(length, "length", positive=True), as_floats(m, "m")
    rate = _relative_rate(ln_c, m, start, length=length)
    # boxcox(r, k) is (r^k - 1) / k, and stays accurate as it turns into ln r at k = 0.
    return np.asarray(special.boxcox(length / start, 1 - m) / rate)


def paris_curve(ln_c: ArrayLike, m: ArrayLike, start: float) -> Callable[[Floats | float], Floats]:
    """`crack_length` as a function of the cycles alone, which it does not check. It suits a loop over readings."""
    m = as_floats(m, "m")
    k = np.where(m == 1, 1e-100, 1 - m)  # a tiny k gives the limit at k = 0, which is exponential growth
    slope = k * _relative_rate(ln_c, m, start)

    def length(cycles: Floats | float) -> Floats:
        # start (1 + k rate cycles)^(1/k), quicker than by special.inv_boxcox. At a runaway the bracket reaches 0.
        with np.errstate(divide="ignore", over="ignore"):
            return np.asarray(start * np.exp(np.log1p(np.maximum(slope * cycles, -1)) / k))

    return length


def crack_length(cycles: ArrayLike, ln_c: ArrayLike, m: ArrayLike, start: float) -> Floats:
    """The inverse of `cycles_to`. With m above 1 a crack runs away in a finite time, and is then inf."""
    cycles = as_floats(cycles, "cycles")
    if (cycles < 0).any():
        raise ValueError(f"cycles cannot be {cycles.min():g}. Count them from when the length was `start`.")
    require_broadcast(cycles=cycles, ln_c=as_floats(ln_c, "ln_c"), m=as_floats(m, "m"))
    return paris_curve(ln_c, m, start)(cycles)


class CrackPath:
    """One unit's inspections. The first is at age 0, and its length is taken as exact."""

    def __init__(self, ages: ArrayLike, lengths: ArrayLike) -> None:
        self.ages, self.lengths = as_sample(ages, "ages").copy(), as_sample(lengths, "lengths").copy()
        if self.ages.size != self.lengths.size:
            raise ValueError(
                f"There are {self.ages.size} ages and {self.lengths.size} lengths. Pair them up."
            )
        if self.ages[0] != 0 or (np.diff(self.ages) <= 0).any():
            raise ValueError(
                "ages must start at 0 and increase. Sort them, and count from the first reading."
            )
        self.start = float(as_parameter(self.lengths, "lengths", positive=True)[0])

    def __repr__(self) -> str:
        return f"CrackPath(ages={self.ages.tolist()}, lengths={self.lengths.tolist()})"

    def until(self, age: float) -> "CrackPath":
        """What was known at `age`: the readings up to it, and including it."""
        if as_number(age, "age", infinite=True) < 0:
            raise ValueError(f"Nothing is known at age {age}. Give an age of 0 or more.")
        return CrackPath(self.ages[self.ages <= age], self.lengths[self.ages <= age])

    def outcome(self, limit: float) -> tuple[float, bool]:
        """(age, True) where straight lines between readings first reach `limit`; else (last age, False).

        >>> CrackPath([0, 10, 20], [1.0, 1.5, 2.5]).outcome(limit=2)
        (15.0, True)
        """
        if as_number(limit, "limit", infinite=True) <= self.start:
            raise ValueError(
                f"The limit, {limit}, must exceed the first length, {self.start}. Check its unit."
            )
        reached = np.flatnonzero(self.lengths >= limit)
        if reached.size == 0:
            return float(self.ages[-1]), False
        pair = slice(reached[0] - 1, reached[0] + 1)
        return float(np.interp(limit, self.lengths[pair], self.ages[pair])), True


@dataclass(frozen=True)
class PathFit(Result):
    """One crack's constants. `residuals` are reading less curve, for every reading but the first."""

    ln_c: float
    m: float
    residuals: Floats = field(repr=False)
    span: tuple[float, float] = field(default=(0, np.inf), repr=False)  # the shortest and longest readings


def fit_path(path: CrackPath) -> PathFit:
    """Least squares on the lengths, which is maximum likelihood if reading errors are iid normal."""
    require_kind(path, CrackPath, "path", "a CrackPath(ages, lengths)")
    ages, lengths = path.ages[1:], path.lengths[1:]
    if ages.size < 3 or lengths[-1] <= path.start:
        raise ValueError(
            "Fitting C and m needs three readings after the first, and a crack that has grown. "
            "With less, use prognosis.forecast, which borrows from other units."
        )

    # Searching over the curve's last length in place of C keeps clear of runaways, and of the choice of units.
    def ln_c(log_growth: float, m: float) -> float:
        return float(np.log(cycles_to(path.start * (1 + np.exp(log_growth)), 0, m, path.start) / ages[-1]))

    def misfit(trial: Floats) -> Floats:
        return (lengths - crack_length(ages, ln_c(*trial), trial[1], path.start)) / path.start

    no_curve = ValueError("No Paris curve fits these readings. Plot them, and look for a wrong entry.")
    try:
        with np.errstate(all="ignore"):
            found = optimize.least_squares(misfit, [np.log(lengths[-1] / path.start - 1), 2.0], gtol=1e-12)
    except ValueError:  # the search ran off to an infinite C
        raise no_curve from None
    no_better_than_flat = np.sum(found.fun**2) >= np.sum((lengths / path.start - 1) ** 2)
    if not found.success or abs(found.x[1]) > _WILDEST_M or no_better_than_flat:
        raise no_curve
    return PathFit(
        ln_c(*found.x), float(found.x[1]), found.fun * path.start, (path.start, float(path.lengths.max()))
    )


@dataclass(frozen=True)
class Fleet(Result):
    """A jointly normal prior for a new unit's (ln C, m), and the standard deviation of one reading."""

    mean: Floats
    covariance: Floats
    noise_sd: float
    span: tuple[float, float] = field(default=(0, np.inf), repr=False)  # the lengths that it was learnt from

    def __post_init__(self) -> None:
        mean, covariance = as_floats(self.mean, "mean"), as_floats(self.covariance, "covariance")
        if mean.shape != (2,) or covariance.shape != (2, 2):
            raise ValueError(
                "Give the mean of (ln C, m) as two numbers, and their covariance as a 2 by 2 table."
            )
        if not np.isclose(covariance[0, 1], covariance[1, 0]) or np.linalg.eigvalsh(covariance).min() <= 0:
            raise ValueError(
                "covariance must be symmetric, with variances above 0 and a correlation between -1 and 1."
            )
        require_sd(self.noise_sd, "noise_sd")
        object.__setattr__(self, "mean", mean)  # the only way to assign in a frozen dataclass
        object.__setattr__(self, "covariance", covariance)


def fleet_prior(fits: Sequence[PathFit]) -> Fleet:
    """The sample mean and covariance of other units' constants, and their pooled residual scatter.

    These are then treated as exact, which understates the doubt when there are few units. Each fit's own
    error is counted as scatter between units, which overstates it when the paths are short.
    """
    fits = as_list_of(fits, PathFit, "fits", "what fit_path(path) returns")
    constants = np.array([[fit.ln_c, fit.m] for fit in fits])
    if len(fits) < 3 or np.linalg.matrix_rank(np.cov(constants.T)) < 2:
        raise ValueError("A prior needs three or more units that differ in both C and m. Add more paths.")
    residuals = np.concatenate([fit.residuals for fit in fits])
    noise_sd = np.sqrt(np.sum(residuals**2) / (residuals.size - 2 * len(fits)))
    span = (min(fit.span[0] for fit in fits), max(fit.span[1] for fit in fits))
    return Fleet(constants.mean(axis=0), np.cov(constants.T), float(noise_sd), span)
