"""Replacing a part when it fails or reaches a set age, whichever comes first (lesson 11).

Each replacement is as good as new and takes no time, and the plan runs for many lives.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

from phmlib.distributions import Distribution, require_distribution
from phmlib.results import Result
from phmlib.validation import Floats, as_parameter, as_positive, number_or_array

_NODES, _WEIGHTS = special.roots_sh_legendre(8)  # Gauss's rule for an integral from 0 to 1
_TAILS = special.expit(-np.arange(0, 50, 0.25))
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class AgeReplacement(Result):
    """The cheapest plan. `age` is inf if none beats running to failure. `saving` is a fraction of that cost."""

    age: float
    cost_rate: float
    run_to_failure_rate: float
    saving: float
    share_failing: float


def _check(life: Distribution, planned_cost: float, failure_cost: float) -> None:
    require_distribution(life, "life")
    as_positive(planned_cost, "planned_cost")
    as_positive(failure_cost, "failure_cost")
    below_zero = life.cdf(0)
    if below_zero > _NEGLIGIBLE:
        raise ValueError(
            f"Under this distribution a share {below_zero:.2g} of lives are negative. Use a family for lives, "
            "such as the Weibull or the lognormal."
        )


def _milestones(life: Distribution) -> Floats:
    """Ages from 0 to the end of life, so close together that R is smooth between each and the next."""
    ages = np.concatenate([[0], life.ppf(_TAILS), life.isf(_TAILS)])
    return np.unique(ages[np.isfinite(ages) & (ages >= 0)])


def _cost_rate(
    life: Distribution, ages: Floats, planned: float, failure: float, milestones: Floats
) -> Floats:
    stops = np.minimum(ages, milestones[-1])
    edges = np.union1d(milestones[milestones < stops.max(initial=0)], stops)
    widths = np.diff(edges)
    strips = widths * (life.sf(edges[:-1, None] + widths[:, None] * _NODES) @ _WEIGHTS)
    mean_run = np.append(0, np.cumsum(strips))[np.searchsorted(edges, stops)]
    return np.asarray((planned + (failure - planned) * life.cdf(stops)) / mean_run)


def replacement_cost_rate(
    life: Distribution, age: ArrayLike, planned_cost: float, failure_cost: float
) -> float | Floats:
    """Cost per unit of running, (c_p R(T) + c_f F(T)) / (area under R up to T), at one age T or an array.

    `failure_cost` is the whole cost of a failure, the new part included.

    >>> from phmlib import exponential
    >>> round(replacement_cost_rate(exponential(0.01), 50, planned_cost=100, failure_cost=1000), 3)
    11.541
    """
    _check(life, planned_cost, failure_cost)
    ages = as_parameter(age, "age", positive=True)
    rates = _cost_rate(life, ages, planned_cost, failure_cost, _milestones(life))
    return number_or_array(rates)


def age_replacement(life: Distribution, planned_cost: float, failure_cost: float) -> AgeReplacement:
    """The age with the lowest `replacement_cost_rate`. A saving below one part in a billion counts as none.

    >>> from phmlib import weibull
    >>> round(age_replacement(weibull(shape=2, scale=1000), planned_cost=100, failure_cost=1000).age)
    336
    """
    _check(life, planned_cost, failure_cost)
    milestones, run_to_failure = _milestones(life), float(failure_cost / life.mean())

    def rate(ages: ArrayLike) -> Floats:
        return _cost_rate(life, np.asarray(ages), planned_cost, failure_cost, milestones)

    # A hazard that rises and then falls gives a dip that need not be the lowest cost, so survey all ages first.
    rates = rate(milestones[1:])
    best = int(rates.argmin())
    low, high = milestones[best], milestones[min(best + 2, milestones.size - 1)]
    found = optimize.minimize_scalar(
        lambda age: float(rate(age)), bounds=(low, high), options={"xatol": 1e-9 * high}
    )
    age, cost_rate = float(found.x), float(found.fun)
    if cost_rate > run_to_failure * (1 - _NEGLIGIBLE):
        return AgeReplacement(np.inf, run_to_failure, run_to_failure, saving=0.0, share_failing=1.0)
    return AgeReplacement(
        age, cost_rate, run_to_failure, 1 - cost_rate / run_to_failure, float(life.cdf(age))
    )
