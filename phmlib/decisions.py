"""Acting at least expected cost, and what a test is worth before it is made (lesson 6).

A table of costs has a row for each action and a column for each state. Costs may be in any one unit.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from phmlib.results import Result
from phmlib.validation import (
    TOTAL_TOLERANCE,
    Floats,
    as_floats,
    as_number,
    as_positive,
    as_probabilities,
    as_weights,
    number_or_array,
    require_level,
    require_sd,
)

_MOST_PAIRS = 10**7  # results times actions: 80 MB


def _as_table(values: ArrayLike, name: str, row: str, states: int) -> Floats:
    table = as_floats(values, name)
    if table.ndim != 2 or table.shape[1] != states or table.size == 0:
        raise ValueError(
            f"{name} has shape {table.shape}. Give it a row for each {row} and a column for each of the "
            f"{states} states."
        )
    return table


@dataclass(frozen=True)
class Choice(Result):
    """The expected cost of every action, the row of the cheapest (the first, in a tie) and its cost."""

    expected_costs: Floats
    action: int
    cost: float


def best_action(probabilities: ArrayLike, costs: ArrayLike) -> Choice:
    """Choose the row of `costs` with the least expected cost, given the probability of each state.

    >>> best_action([0.75, 0.25], costs=[[0, 100], [10, 10]])
    Choice(expected_costs=array([25., 10.]), action=1, cost=10.0)
    """
    belief = as_weights(probabilities, "probabilities")
    expected = _as_table(costs, "costs", "action", belief.size) @ belief
    return Choice(expected, int(expected.argmin()), float(expected.min()))


@dataclass(frozen=True)
class InformationValue(Result):
    """Least expected costs without and with a test, its price left out, and the saving between them.

    `perfect_value` is the saving from learning the state itself, which no test can exceed.
    """

    cost_without: float
    cost_with: float
    value: float
    perfect_value: float


def value_of_information(prior: ArrayLike, chances: ArrayLike, costs: ArrayLike) -> InformationValue:
    """The most that it is worth paying for a test, if each result will be followed by its best action.

    `chances[r, s]` is P(result r | state s), so each column sums to 1. Results times actions may be up to 10^7.

    >>> value_of_information([0.75, 0.25], chances=[[1, 0.5], [0, 0.5]], costs=[[0, 40], [10, 10]])
    InformationValue(cost_without=10.0, cost_with=6.25, value=3.75, perfect_value=7.5)
    """
    belief = as_weights(prior, "prior")
    table = _as_table(costs, "costs", "action", belief.size)
    likelihoods = as_probabilities(_as_table(chances, "chances", "result", belief.size), "chances")
    if (abs(likelihoods.sum(axis=0) - 1) > TOTAL_TOLERANCE).any():
        raise ValueError(
            f"The columns of chances sum to {likelihoods.sum(axis=0)}, not 1. Give a row for every result, "
            "a clear as well as a hit, and a column for each state."
        )
    if len(likelihoods) * len(table) > _MOST_PAIRS:
        raise ValueError(f"Results times actions may be {_MOST_PAIRS:,} at most. Merge similar results.")
    without = best_action(belief, table).cost
    # P(result) times the posterior is the joint probability, so an impossible result needs no 0 / 0.
    joint = likelihoods * belief
    with_test = float((joint @ table.T).min(axis=1).sum())
    knowing = float(table.min(axis=0) @ belief)
    # Neither saving can be negative, except by rounding.
    return InformationValue(without, with_test, max(without - with_test, 0.0), max(without - knowing, 0.0))


@dataclass(frozen=True)
class Monitor(Result):
    """A reading that is normal, with the same `sd`, on healthy machines and on faulty ones.

    `prior_faulty` is the share of faulty machines in service, which is seldom their share of the training
    examples. The alarm sounds on the faulty mean's side of the threshold, whether above or below.
    The cost of a miss or a false alarm is what it adds to the cost of the right action.

    >>> round(Monitor(2, 4, sd=0.5, prior_faulty=0.02).threshold(cost_miss=20, cost_false_alarm=1), 3)
    3.112
    """

    mean_healthy: float
    mean_faulty: float
    sd: float
    prior_faulty: float

    def __post_init__(self) -> None:
        for name in ("mean_healthy", "mean_faulty", "prior_faulty"):
            as_number(getattr(self, name), name)
        require_sd(self.sd, "sd")
        if self.mean_healthy == self.mean_faulty:
            raise ValueError("The two means are equal, so the reading says nothing. Choose another feature.")
        require_level(self.prior_faulty, "prior_faulty")

    @property
    def _midpoint(self) -> float:
        return (self.mean_healthy + self.mean_faulty) / 2

    @property
    def _slope(self) -> float:
        """The log of the likelihood ratio f1 / f0 is this slope times (x - midpoint)."""
        return (self.mean_faulty - self.mean_healthy) / self.sd**2

    def fault_probability(self, x: ArrayLike) -> float | Floats:
        """P(faulty | x), for one reading or for each of an array."""
        log_ratio = self._slope * (as_floats(x, "x") - self._midpoint)
        return number_or_array(special.expit(log_ratio + special.logit(self.prior_faulty)))

    def threshold(self, cost_miss: float, cost_false_alarm: float) -> float:
        """The reading at which f1 / f0 = prior_healthy C_FA / (prior_faulty C_miss): the least risk."""
        miss, false_alarm = self._weights(cost_miss, cost_false_alarm)
        return float(self._midpoint + np.log(false_alarm / miss) / self._slope)

    def risk(self, threshold: ArrayLike, cost_miss: float, cost_false_alarm: float) -> float | Floats:
        """The expected cost of errors for each machine read, at one threshold or at each of an array."""
        miss, false_alarm = self._weights(cost_miss, cost_false_alarm)
        level, signed_sd = as_floats(threshold, "threshold"), np.copysign(self.sd, self._slope)
        missed = special.ndtr((level - self.mean_faulty) / signed_sd)  # ndtr is the standard normal CDF
        accused = special.ndtr((self.mean_healthy - level) / signed_sd)
        return number_or_array(miss * missed + false_alarm * accused)

    def _weights(self, cost_miss: float, cost_false_alarm: float) -> tuple[float, float]:
        """Each error's cost, times the prior of the class in which it can happen."""
        return (
            self.prior_faulty * as_positive(cost_miss, "cost_miss"),
            (1 - self.prior_faulty) * as_positive(cost_false_alarm, "cost_false_alarm"),
        )
