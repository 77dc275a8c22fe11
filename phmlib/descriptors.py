"""Numbers that summarise one sample: its centre, spread and shape (lesson 2a)."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from phmlib.results import Result
from phmlib.validation import Floats, as_number, as_sample, require_choice, require_spread

Divisor = Literal["n", "n-1"]
Convention = Literal["linear", "inverted_cdf"]


def mean(x: ArrayLike) -> float:
    """The balance point of the sample, sum(x) / n.

    >>> mean([1, 2, 6])
    3.0
    """
    return float(as_sample(x).mean())


def median(x: ArrayLike) -> float:
    """The middle value, or the average of the middle two when n is even."""
    return float(np.median(as_sample(x)))


def modes(x: ArrayLike) -> Floats:
    """Every value that occurs most often, in increasing order. Ties are all returned.

    >>> modes([1, 2, 3, 4, 5, 5])
    array([5.])
    """
    values, counts = np.unique(as_sample(x), return_counts=True)
    return np.compress(counts == counts.max(), values)


def quantile(x: ArrayLike, fraction: float, convention: Convention = "linear") -> float:
    """The value that `fraction` of the sample lies at or below.

    "inverted_cdf" is the definition: the smallest observation with at least that fraction at or below it.
    "linear", NumPy's default, interpolates at position fraction * (n - 1) in the sorted sample.

    >>> quantile([1, 2, 3, 4, 5, 5], 0.25), quantile([1, 2, 3, 4, 5, 5], 0.25, "inverted_cdf")
    (2.25, 2.0)
    """
    sample = as_sample(x)
    require_choice(convention, "convention", get_args(Convention))
    if not 0 <= as_number(fraction, "fraction") <= 1:
        raise ValueError(f"fraction must lie between 0 and 1, not {fraction}. For 10%, pass 0.1.")
    if convention == "linear":
        return float(np.quantile(sample, fraction))
    # Comparing i/n with the fraction avoids NumPy's n * fraction, where 100 * 0.07 rounds up past 7.
    share_at_or_below = np.arange(1, sample.size + 1) / sample.size
    return float(np.sort(sample)[np.searchsorted(share_at_or_below, fraction)])


def deviations(sample: Floats) -> Floats:
    """Each value minus the mean. A second pass removes the mean's rounding error, so a constant gives 0."""
    first_pass = sample - float(sample.mean())
    return first_pass - float(first_pass.mean())


def unit_free(values: Floats) -> tuple[Floats, float]:
    """The values in a unit near their own size, so that their powers stay in range, and that unit."""
    _, exponent = np.frexp(np.abs(values).max())
    unit = 2.0 ** (int(exponent) - 1)  # dividing by a power of two rounds nothing
    return values / unit, unit


def denominator(size: int, divisor: Divisor) -> int:
    """What a sum of `size` squares or products is divided by."""
    require_choice(divisor, "divisor", get_args(Divisor))
    if divisor == "n-1" and size < 2:
        raise ValueError('One value shows no spread. Pass at least 2, or use divisor="n".')
    return size if divisor == "n" else size - 1


def variance(x: ArrayLike, divisor: Divisor = "n-1") -> float:
    """The sum of squared deviations over `divisor`, in the data's units squared.

    >>> variance([1, 2, 6]), variance([1, 3], divisor="n")
    (7.0, 1.0)
    """
    sample = as_sample(x)
    return float(np.sum(deviations(sample) ** 2) / denominator(sample.size, divisor))


def sd(x: ArrayLike, divisor: Divisor = "n-1") -> float:
    """The standard deviation: the square root of the variance, in the data's units."""
    values, unit = unit_free(as_sample(x))
    return unit * float(np.sqrt(variance(values, divisor)))


def cv(x: ArrayLike, divisor: Divisor = "n-1") -> float:
    """The coefficient of variation, sd / mean. It has meaning only on a scale with a true zero."""
    centre = mean(x)
    if centre <= 0:
        raise ValueError(
            f"The coefficient of variation needs a positive mean, and this one is {centre:g}. "
            "Use a scale with a true zero (kelvin, not Celsius), or report sd(x)."
        )
    return sd(x, divisor) / centre


def _standardised_moment(x: ArrayLike, order: int, quantity: str) -> float:
    sample = as_sample(x, at_least=2)
    require_spread(sample, quantity)
    offsets, _ = unit_free(deviations(sample))
    squares = offsets**2  # NumPy squares many times faster than it takes a third or fourth power
    return float(np.mean(squares * offsets ** (order - 2)) / np.mean(squares) ** (order / 2))


def skewness(x: ArrayLike) -> float:
    """m_3 / m_2^(3/2): positive when the longer tail is on the right."""
    return _standardised_moment(x, 3, "skewness")


def kurtosis(x: ArrayLike) -> float:
    """m_4 / m_2^2: the weight of the tails, 3 for a normal. SciPy and pandas report the excess over 3."""
    return _standardised_moment(x, 4, "kurtosis")


def rms(x: ArrayLike) -> float:
    """The root mean square, sqrt(sum(x^2) / n): a signal's size, measured from zero."""
    values, unit = unit_free(as_sample(x))
    return unit * float(np.sqrt(np.mean(values**2)))


def histogram_density(x: ArrayLike, edges: ArrayLike) -> Floats:
    """Bar heights that give a histogram unit area: count / (n * width).

    A bin holds its left edge; the last holds its right edge too.

    >>> histogram_density([1, 2, 3, 7], edges=[0, 5, 10])
    array([0.15, 0.05])
    """
    sample, bounds = as_sample(x), as_sample(edges, "edges", at_least=2)
    widths = np.diff(bounds)
    if (widths <= 0).any():
        raise ValueError("edges must increase from left to right. Sort them and remove repeats.")
    if sample.min() < bounds[0] or sample.max() > bounds[-1]:
        raise ValueError(
            f"The data run from {sample.min():g} to {sample.max():g} but the edges from {bounds[0]:g} to "
            f"{bounds[-1]:g}. Widen the edges so that no value is left out."
        )
    counts, _ = np.histogram(sample, bounds)
    return np.asarray(counts / (sample.size * widths), dtype=float)


@dataclass(frozen=True)
class Description(Result):
    """A sample at a glance. The sd has divisor n - 1, quartiles are interpolated, normal kurtosis is 3."""

    n: int
    mean: float
    sd: float
    minimum: float
    lower_quartile: float
    median: float
    upper_quartile: float
    maximum: float
    skewness: float
    kurtosis: float


def describe(x: ArrayLike) -> Description:
    """The usual descriptors of a sample that is not constant."""
    sample = as_sample(x, at_least=2)
    return Description(
        n=sample.size,
        mean=mean(sample),
        sd=sd(sample),
        minimum=float(sample.min()),
        lower_quartile=quantile(sample, 0.25),
        median=median(sample),
        upper_quartile=quantile(sample, 0.75),
        maximum=float(sample.max()),
        skewness=skewness(sample),
        kurtosis=kurtosis(sample),
    )
