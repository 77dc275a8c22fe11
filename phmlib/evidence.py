"""Rival laws of wear, weighed by their evidence and averaged (lesson 7)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from phmlib.mixtures import Mixture, mixture
from phmlib.results import Result
from phmlib.validation import (
    Floats,
    as_number,
    as_parameter,
    as_positive,
    as_sample,
    as_weights,
    require_moderate,
)


def model_probabilities(log_evidence: ArrayLike, prior: ArrayLike | None = None) -> Floats:
    """P(M | y), from each model's ln f(y | M) and its prior probability (equal, unless given).

    The result assumes that one of the models is true: it sums to 1 however badly they all fit.

    >>> model_probabilities([-1000, -1000 + np.log(3)])
    array([0.25, 0.75])
    """
    logs = as_sample(log_evidence, "log_evidence")
    if prior is not None:
        with np.errstate(divide="ignore"):  # a prior of 0 rightly rules a model out
            logs = logs + np.log(as_weights(prior, "prior", logs.size))
    return np.asarray(special.softmax(logs))


@dataclass(frozen=True, eq=False)
class Rivals(Result):
    """For each law theta * t**m: its evidence, its probability, and the normal posterior of its theta."""

    exponents: Floats
    log_evidence: Floats
    probabilities: Floats
    theta_means: Floats
    theta_sds: Floats

    def forecast(self, t: float) -> Mixture:
        """The true wear at time `t`, averaged over the laws. It leaves out the noise of a reading."""
        x = as_positive(t, "t") ** self.exponents
        return mixture(self.probabilities, self.theta_means * x, self.theta_sds * x)


def weigh_power_laws(
    t: ArrayLike, y: ArrayLike, exponents: ArrayLike, *, prior_mean: float, prior_sd: float, noise_sd: float
) -> Rivals:
    """Compare laws y = theta * t**m + noise, one for each exponent m, all equally probable beforehand.

    Under each law theta ~ N(prior_mean, prior_sd^2), so theta is the wear at t = 1 and the unit of time
    is part of the prior. The noise is normal, and independent from one reading to the next.

    >>> rivals = weigh_power_laws([1, 2], [1.1, 1.7], [0.5, 1, 1.5], prior_mean=1, prior_sd=0.5, noise_sd=0.4)
    >>> rivals.probabilities.round(2)
    array([0.5 , 0.36, 0.13])
    """
    times, readings = as_sample(t, "t"), as_sample(y, "y")
    if times.size != readings.size:
        raise ValueError(f"There are {times.size} times and {readings.size} readings. Give one for each.")
    if (times < 0).any():
        raise ValueError(f"t must not be negative, but holds {times.min():g}. Count time from new.")
    powers = as_parameter(as_sample(exponents, "exponents"), "exponents", positive=True).copy()
    noise = as_positive(noise_sd, "noise_sd")
    mean = np.full(powers.size, as_number(prior_mean, "prior_mean"))
    sd = np.full(powers.size, as_positive(prior_sd, "prior_sd"))
    require_moderate(noise, "noise_sd")
    require_moderate(sd, "prior_sd")
    with np.errstate(over="ignore"):
        require_moderate([1, *readings, *mean, *times.max() ** powers], "y, prior_mean or t**m")

    log_evidence = np.zeros(powers.size)
    for time, reading in zip(times, readings, strict=True):
        x = time**powers
        # Score each law's forecast of this reading, and only then let it learn from the reading.
        log_evidence += stats.norm.logpdf(reading, mean * x, np.hypot(sd * x, noise))
        precision = 1 / sd**2 + x**2 / noise**2
        mean, sd = (mean / sd**2 + x * reading / noise**2) / precision, precision**-0.5
    return Rivals(powers, log_evidence, model_probabilities(log_evidence), mean, sd)
