"""Judging an estimator, and the simplest likelihood (lesson 4a)."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from phmlib.descriptors import variance
from phmlib.results import Result
from phmlib.validation import (
    Floats,
    as_count,
    as_number,
    as_probabilities,
    as_sample,
    number_or_array,
)


@dataclass(frozen=True)
class EstimatorQuality(Result):
    """How far an estimator falls from the truth: mse = variance + bias^2."""

    bias: float
    variance: float
    mse: float


def mean_squared_error(mean: float, variance: float, truth: float) -> EstimatorQuality:
    """The error of an estimator whose sampling distribution has this mean and variance.

    >>> mean_squared_error(mean=12, variance=2, truth=10)
    EstimatorQuality(bias=2.0, variance=2.0, mse=6.0)
    """
    bias, spread = as_number(mean, "mean") - as_number(truth, "truth"), as_number(variance, "variance")
    if spread < 0:
        raise ValueError(f"variance cannot be negative, and is {spread:g}. Check the order of the arguments.")
    return EstimatorQuality(bias, spread, mse=spread + bias**2)


def estimator_error(estimates: ArrayLike, truth: float) -> EstimatorQuality:
    """The error shown by one estimate from each of many simulated samples.

    The variance has divisor n, so that mse is exactly the average of (estimate - truth)^2.
    """
    sample = as_sample(estimates, "estimates", at_least=2)
    return mean_squared_error(float(sample.mean()), variance(sample, "n"), truth)


def _require_counts(k: int, n: int) -> None:
    if as_count(k, "k") > as_count(n, "n", at_least=1):
        raise ValueError(f"k <= n must hold, but k is {k} and n is {n}. Pass the events before the trials.")


def bernoulli_likelihood(p: ArrayLike, k: int, n: int) -> float | Floats:
    """p^k (1 - p)^(n - k): the probability of one particular sequence with k events in n trials.

    This rounds to zero beyond about a thousand trials. Work with its logarithm there.
    """
    _require_counts(k, n)
    chance = as_probabilities(p, "p")
    return number_or_array(chance**k * (1 - chance) ** (n - k))


def bernoulli_mle(k: int, n: int) -> float:
    """k / n, the p that makes k events in n trials most likely."""
    _require_counts(k, n)
    return float(k / n)
