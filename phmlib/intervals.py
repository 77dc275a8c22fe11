"""Critical values and confidence intervals for a mean (lesson 4c).

The values are taken to be independent draws from a normal distribution, or numerous enough for their mean
to be close to normal.
"""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from phmlib.descriptors import sd
from phmlib.results import Result
from phmlib.validation import as_number, as_sample, require_choice, require_level, require_sd, require_spread

Bound = Literal["both", "lower", "upper"]


def z_critical(alpha: float) -> float:
    """z_alpha, the point with area `alpha` to its right under the standard normal density.

    >>> round(z_critical(0.025), 3)
    1.96
    """
    require_level(alpha, "alpha")
    return float(-special.ndtri(alpha))


def t_critical(alpha: float, df: float) -> float:
    """t_(alpha, df), the point with area `alpha` to its right under Student's t density.

    >>> round(t_critical(0.025, df=5), 3)
    2.571
    """
    require_level(alpha, "alpha")
    if as_number(df, "df", infinite=True) <= 0:
        raise ValueError(f"df must be positive, not {df}. For the mean of n values, pass n - 1.")
    return float(-special.stdtrit(df, alpha))


def tail_area(confidence: float, bound: Bound = "both") -> float:
    """The probability left beyond each end of an interval: alpha / 2, or all of alpha if it has one end."""
    require_level(confidence, "confidence")
    require_choice(bound, "bound", get_args(Bound))
    alpha = 1 - confidence
    return alpha / 2 if bound == "both" else alpha


def critical_point(alpha: float, df: int | None) -> float:
    """The upper-tail point of t, or of z where sigma is known and so `df` is None."""
    return z_critical(alpha) if df is None else t_critical(alpha, df)


@dataclass(frozen=True)
class MeanEstimate(Result):
    """A sample mean and its standard error. `df` is n - 1, or None where sigma is known."""

    n: int
    mean: float
    standard_error: float
    df: int | None

    def rows(self) -> dict[str, object]:
        return {label: value for label, value in super().rows().items() if value is not None}


def mean_with_estimated_sd(x: ArrayLike) -> MeanEstimate:
    """The sample mean, with standard error s / sqrt(n)."""
    sample = as_sample(x, at_least=2)
    require_spread(sample, "t statistic")
    return MeanEstimate(sample.size, float(sample.mean()), sd(sample) / sample.size**0.5, sample.size - 1)


def mean_with_known_sd(x: ArrayLike, sigma: float) -> MeanEstimate:
    """The sample mean, with standard error sigma / sqrt(n)."""
    sample = as_sample(x)
    require_sd(sigma, "sigma")
    return MeanEstimate(sample.size, float(sample.mean()), float(sigma) / sample.size**0.5, None)


@dataclass(frozen=True)
class ConfidenceInterval(MeanEstimate):
    """The mean plus or minus `critical` standard errors. The open end of a one-sided bound is infinite."""

    confidence: float
    critical: float
    lower: float
    upper: float

    def covers(self, value: float) -> bool:
        """Whether `value` lies in the interval."""
        return bool(self.lower <= as_number(value, "value", infinite=True) <= self.upper)


def _interval(estimate: MeanEstimate, confidence: float, bound: Bound) -> ConfidenceInterval:
    critical = critical_point(tail_area(confidence, bound), estimate.df)
    margin = critical * estimate.standard_error
    return ConfidenceInterval(
        **vars(estimate),
        confidence=confidence,
        critical=critical,
        lower=-np.inf if bound == "upper" else estimate.mean - margin,
        upper=np.inf if bound == "lower" else estimate.mean + margin,
    )


def t_interval(x: ArrayLike, *, confidence: float = 0.95, bound: Bound = "both") -> ConfidenceInterval:
    """An interval for the population mean when sigma is unknown: mean +- t s / sqrt(n).

    `bound="upper"` gives only a value that the mean lies below, and "lower" one that it lies above.

    >>> round(t_interval([10.3, 9.3, 11.2, 8.8, 9.5, 9.0], confidence=0.9, bound="upper").upper, 2)
    10.23
    """
    return _interval(mean_with_estimated_sd(x), confidence, bound)


def z_interval(
    x: ArrayLike, sigma: float, *, confidence: float = 0.95, bound: Bound = "both"
) -> ConfidenceInterval:
    """As `t_interval`, when one value's standard deviation `sigma` is known: mean +- z sigma / sqrt(n)."""
    return _interval(mean_with_known_sd(x, sigma), confidence, bound)
