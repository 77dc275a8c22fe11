"""Tests of a hypothesis about a mean, their power, and the sample size they need (lesson 4c).

`alternative` says where the mean lies if the null hypothesis is wrong: "less" than mu0, "greater", or on
either side ("two-sided"). The assumptions are those of `phmlib.intervals`.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from phmlib.intervals import (
    MeanEstimate,
    critical_point,
    mean_with_estimated_sd,
    mean_with_known_sd,
)
from phmlib.validation import (
    Floats,
    as_count,
    as_floats,
    as_number,
    number_or_array,
    require_choice,
    require_level,
    require_sd,
)

Alternative = Literal["two-sided", "less", "greater"]

# The tails in which each alternative rejects: +1 is the upper and -1 the lower.
_TAILS = {"two-sided": (1, -1), "less": (-1,), "greater": (1,)}
_LARGEST_SAMPLE = 10**9


@dataclass(frozen=True)
class MeanTest(MeanEstimate):
    """The evidence against the hypothesis that the population mean is `mu0`.

    The test rejects when the statistic is below `critical` ("less"), above it ("greater"), or above it
    in absolute value ("two-sided"). Not rejecting does not show that the hypothesis is true.
    """

    mu0: float
    alternative: Alternative
    alpha: float
    statistic: float
    critical: float
    p_value: float
    reject: bool


def _rejection_region(
    alternative: Alternative, alpha: float, df: int | None
) -> tuple[tuple[int, ...], float]:
    """The tails that share `alpha`, and how far from zero each begins."""
    require_level(alpha, "alpha")
    require_choice(alternative, "alternative", _TAILS)
    tails = _TAILS[alternative]
    return tails, critical_point(alpha / len(tails), df)


def _decide(estimate: MeanEstimate, mu0: float, alternative: Alternative, alpha: float) -> MeanTest:
    tails, cutoff = _rejection_region(alternative, alpha, estimate.df)
    statistic = (estimate.mean - as_number(mu0, "mu0")) / estimate.standard_error
    extremity = max(tail * statistic for tail in tails)
    one_tail = stats.norm.sf(extremity) if estimate.df is None else stats.t.sf(extremity, estimate.df)
    p_value = len(tails) * float(one_tail)
    return MeanTest(
        **vars(estimate),
        mu0=mu0,
        alternative=alternative,
        alpha=alpha,
        statistic=statistic,
        critical=-cutoff if alternative == "less" else cutoff,
        p_value=p_value,
        reject=bool(p_value < alpha),
    )


def t_test(
    x: ArrayLike, mu0: float, *, alternative: Alternative = "two-sided", alpha: float = 0.05
) -> MeanTest:
    """Test a mean when sigma is unknown, with t = sqrt(n) (mean - mu0) / s.

    >>> paint = t_test([10.3, 9.3, 11.2, 8.8, 9.5, 9.0], mu0=10, alternative="less", alpha=0.1)
    >>> round(paint.p_value, 4), paint.reject
    (0.2156, False)
    """
    return _decide(mean_with_estimated_sd(x), mu0, alternative, alpha)


def z_test(
    x: ArrayLike, mu0: float, sigma: float, *, alternative: Alternative = "two-sided", alpha: float = 0.05
) -> MeanTest:
    """Test a mean when `sigma` is known, with z = sqrt(n) (mean - mu0) / sigma."""
    return _decide(mean_with_known_sd(x, sigma), mu0, alternative, alpha)


def _power(
    n: int, shift: ArrayLike, sigma: float, alternative: Alternative, alpha: float, df: int | None
) -> float | Floats:
    require_sd(sigma, "sigma")
    tails, cutoff = _rejection_region(alternative, alpha, df)
    noncentrality = n**0.5 * as_floats(shift, "shift") / sigma
    # By symmetry, the lower tail under a shift has the area of the upper tail under the opposite shift.
    centres = np.multiply.outer(tails, noncentrality)
    areas = stats.norm.sf(cutoff, loc=centres) if df is None else stats.nct.sf(cutoff, df, centres)
    power: Floats = np.sum(areas, axis=0)
    if np.isnan(power).any():
        raise ValueError("shift is too many times sigma to compute with. Check that they share one unit.")
    return number_or_array(power)


def t_power(
    n: int, shift: ArrayLike, sigma: float, *, alternative: Alternative = "two-sided", alpha: float = 0.05
) -> float | Floats:
    """The chance, 1 - beta, that a t test on `n` values rejects when the true mean is mu0 + `shift`.

    The statistic then has a noncentral t distribution. An array of shifts gives a power curve.

    >>> round(t_power(6, shift=-0.5, sigma=0.9, alternative="less", alpha=0.1), 3)
    0.486
    """
    n = as_count(n, "n", at_least=2)
    return _power(n, shift, sigma, alternative, alpha, df=n - 1)


def z_power(
    n: int, shift: ArrayLike, sigma: float, *, alternative: Alternative = "two-sided", alpha: float = 0.05
) -> float | Floats:
    """As `t_power`, for a z test, whose statistic is N(sqrt(n) shift / sigma, 1)."""
    return _power(as_count(n, "n", at_least=1), shift, sigma, alternative, alpha, df=None)


def _smallest_sample(
    power_at: Callable[[int], float | Floats], power: float, shift: float, alternative: str, fewest: int
) -> int:
    require_level(power, "power")
    require_choice(alternative, "alternative", _TAILS)
    if as_number(shift, "shift") == 0 or alternative == ("less" if shift > 0 else "greater"):
        raise ValueError(
            f"More data cannot help a {alternative!r} test to detect a shift of {shift:g}. "
            'shift is the true mean minus mu0: negative for "less", positive for "greater", never zero.'
        )
    enough = fewest
    while power_at(enough) < power:
        if enough >= _LARGEST_SAMPLE:
            raise ValueError(
                f"That power needs more than {_LARGEST_SAMPLE:,} values. "
                "Check that shift and sigma share one unit, or look for a larger shift."
            )
        enough *= 2
    return bisect_left(range(enough), True, lo=fewest, key=lambda n: bool(power_at(n) >= power))


def t_sample_size(
    power: float, shift: float, sigma: float, *, alternative: Alternative = "two-sided", alpha: float = 0.05
) -> int:
    """The smallest n at which `t_power` reaches `power`.

    >>> t_sample_size(0.8, shift=0.5, sigma=1)
    34
    """
    return _smallest_sample(
        lambda n: t_power(n, shift, sigma, alternative=alternative, alpha=alpha), power, shift, alternative, 2
    )


def z_sample_size(
    power: float, shift: float, sigma: float, *, alternative: Alternative = "two-sided", alpha: float = 0.05
) -> int:
    """The smallest n at which `z_power` reaches `power`."""
    return _smallest_sample(
        lambda n: z_power(n, shift, sigma, alternative=alternative, alpha=alpha), power, shift, alternative, 1
    )
