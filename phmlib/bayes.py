"""Probabilities of events, Bayes' rule and the normal update (lessons 1, 5a and 5b)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from phmlib.results import Result
from phmlib.validation import (
    Floats,
    as_count,
    as_floats,
    as_number,
    as_probabilities,
    as_sample,
    as_weights,
    number_or_array,
    require_broadcast,
    require_sd,
)

_MOST_DAYS = 10**7


def birthday_probability(n: int, days: int = 365) -> float:
    """The chance that some two of `n` people share a birthday, of `days` (at most 10^7) equally likely.

    >>> round(birthday_probability(23), 3)
    0.507
    """
    n, days = as_count(n, "n"), as_count(days, "days")
    if not 1 <= days <= _MOST_DAYS:
        raise ValueError(f"days must lie between 1 and {_MOST_DAYS:,}, not {days}.")
    if n > days:
        return 1.0
    return float(1 - np.prod(1 - np.arange(n) / days))


@dataclass(frozen=True, eq=False)
class BayesTable(Result):
    """Bayes' rule, one entry for each hypothesis. `evidence` is the total probability of what was seen."""

    prior: Floats
    likelihood: Floats
    joint: Floats
    evidence: float
    posterior: Floats


def bayes_rule(prior: ArrayLike, likelihood: ArrayLike) -> BayesTable:
    """Update hypotheses of which exactly one is true: P(A_i | B) = P(B | A_i) P(A_i) / P(B).

    `likelihood` holds P(B | A_i), or the density of a measurement under each hypothesis.

    >>> bayes_rule(prior=[0.2, 0.8], likelihood=[0.75, 0.0625]).posterior
    array([0.75, 0.25])
    """
    before = as_weights(prior, "prior")
    support = as_sample(likelihood, "likelihood").copy()
    if support.size != before.size or (support < 0).any():
        raise ValueError(f"likelihood must hold {before.size} values, one for each prior, none negative.")
    joint = before * support
    evidence = float(joint.sum())
    if evidence == 0:
        raise ValueError(
            "The observation has probability 0 under every hypothesis that the prior allows. "
            "Check the likelihoods, or add the hypothesis that is missing."
        )
    return BayesTable(before, support, joint, evidence, posterior=joint / evidence)


def crack_probability(
    prior: ArrayLike, pod: ArrayLike, false_call: ArrayLike, *, hits: int = 1, clears: int = 0
) -> float | Floats:
    """P(crack) after `hits` inspections that indicated a crack and `clears` that did not.

    `pod` is P(hit | crack) and `false_call` is P(hit | no crack); arrays broadcast, to give a curve.
    The inspections must be independent given the part's state. A scratch that fools every one breaks this.

    >>> round(crack_probability(1e-4, pod=0.95, false_call=0.01), 4)
    0.0094
    """
    hits, clears = as_count(hits, "hits"), as_count(clears, "clears")
    rate, pod = as_probabilities(prior, "prior"), as_probabilities(pod, "pod")
    false_call = as_probabilities(false_call, "false_call")
    require_broadcast(prior=rate, pod=pod, false_call=false_call)

    def log_likelihood(hit_chance: Floats) -> Floats:
        # Logs keep a long record from underflowing, and xlogy makes 0 log 0 equal 0.
        return np.asarray(special.xlogy(hits, hit_chance) + special.xlog1py(clears, -hit_chance))

    with np.errstate(divide="ignore"):
        cracked = np.log(rate) + log_likelihood(pod)
        sound = np.log1p(-rate) + log_likelihood(false_call)
    if (np.isneginf(cracked) & np.isneginf(sound)).any():
        raise ValueError(
            f"A record of {hits} hit(s) and {clears} clear(s) is impossible with this prior, pod and "
            "false_call. Move any value of exactly 0 or 1 that is not really certain."
        )
    return number_or_array(special.expit(cracked - sound))  # from log odds to probability


@dataclass(frozen=True)
class NormalPosterior(Result):
    """Belief about a mean, N(mean, sd^2), and the wider spread to expect of the next measurement."""

    mean: float
    sd: float
    predictive_sd: float

    @property
    def distribution(self) -> Any:
        """The frozen SciPy distribution of the unknown mean."""
        return stats.norm(self.mean, self.sd)

    @property
    def predictive(self) -> Any:
        """The frozen SciPy distribution of one more measurement."""
        return stats.norm(self.mean, self.predictive_sd)


def normal_update(prior_mean: float, prior_sd: float, y: ArrayLike, noise_sd: float) -> NormalPosterior:
    """Update a normal prior for a mean with measurements `y` that scatter about it by a known `noise_sd`.

    `y` is one number or several independent ones; an empty list returns the prior.

    >>> round(normal_update(1000, 200, y=1200, noise_sd=100).mean)
    1160
    """
    require_sd(prior_sd, "prior_sd")
    require_sd(noise_sd, "noise_sd")
    centre = as_number(prior_mean, "prior_mean")
    measurements = as_sample(np.atleast_1d(as_floats(y, "y")), "y", at_least=0)
    precision = 1 / prior_sd**2 + measurements.size / noise_sd**2
    mean = (centre / prior_sd**2 + measurements.sum() / noise_sd**2) / precision
    sd = float(precision**-0.5)
    return NormalPosterior(float(mean), sd, predictive_sd=float(np.hypot(sd, noise_sd)))
