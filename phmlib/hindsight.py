"""Scoring forecasts of life, and rules for retirement, against what then happened (lesson 13).

As in `phmlib.fit`, `lives` holds each unit's age at failure or, where `failed` is false, the age at which
it was last seen working.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phmlib.prognosis import Forecast
from phmlib.results import Result
from phmlib.validation import (
    Floats,
    as_list_of,
    as_number,
    as_parameter,
    as_positive,
    as_sample,
    require_kind,
    require_level,
)


def _outcomes(lives: ArrayLike, failed: ArrayLike) -> tuple[Floats, NDArray[np.bool_]]:
    ages, flags = as_parameter(as_sample(lives, "lives"), "lives", positive=True), as_sample(failed, "failed")
    if flags.size != ages.size or not np.isin(flags, [0, 1]).all():
        raise ValueError("failed must hold one True or False (or 1 or 0) for each of the lives.")
    return ages, flags == 1


def _for_each(values: ArrayLike, name: str, lives: Floats) -> Floats:
    array = as_parameter(values, name)
    if array.ndim and array.shape != lives.shape:
        raise ValueError(f"{name} has shape {array.shape}. Give one number, or one for each of the lives.")
    return np.broadcast_to(array, lives.shape)


@dataclass(frozen=True)
class Coverage(Result):
    """How many units failed inside, before and after their intervals, and how many may yet do either."""

    inside: int
    early: int
    late: int
    undecided: int

    @property
    def bounds(self) -> tuple[float, float]:
        """The share covered if every undecided unit misses, and if none does."""
        n = self.inside + self.early + self.late + self.undecided
        return self.inside / n, (self.inside + self.undecided) / n

    def __str__(self) -> str:
        return f"{self.inside:2} inside, {self.early} early, {self.late} late, {self.undecided} undecided"


def coverage(lower: ArrayLike, upper: ArrayLike, lives: ArrayLike, failed: ArrayLike) -> Coverage:
    """Score intervals for the age at failure. A survivor is late once it has reached its upper end.

    >>> coverage(90, 110, lives=[100, 80, 120, 100], failed=[True, True, False, False])
    Coverage(inside=1, early=1, late=1, undecided=1)
    """
    lives, failed = _outcomes(lives, failed)
    lower, upper = _for_each(lower, "lower", lives), _for_each(upper, "upper", lives)
    if (lower > upper).any():
        raise ValueError("An interval has its lower end above its upper end. Swap them.")
    early, late = failed & (lives < lower), np.where(failed, lives > upper, lives >= upper)
    return Coverage(*(int(group.sum()) for group in (failed & ~early & ~late, early, late, ~failed & ~late)))


def alpha_lambda(predicted: Mapping[float, float], life: float, alpha: float, lam: float) -> bool:
    """Was the last prediction made by age `lam * life` within a share `alpha` of the true remaining life?

    `predicted` maps inspection ages to predicted remaining lives. Only a unit that failed can be scored.

    >>> alpha_lambda({40: 70, 60: 55}, life=100, alpha=0.2, lam=0.5)
    True
    """
    require_level(alpha, "alpha")
    require_level(lam, "lam")
    life = as_positive(life, "life")
    require_kind(predicted, Mapping, "predicted", "a dict such as {age: remaining life}")
    for age, prediction in predicted.items():
        as_number(age, "An age in predicted")
        as_number(prediction, f"predicted[{age}]")
    ages = [age for age in predicted if age <= lam * life]
    if not ages:
        raise ValueError(f"No prediction had been made by age {lam * life:g}. Use a larger lam.")
    remaining = life - max(ages)
    return bool(abs(predicted[max(ages)] - remaining) <= alpha * remaining)


def retirement_age(history: Mapping[float, Forecast], risk: float, gap: float, overhaul: float) -> float:
    """The first inspection at which the chance of failing before the next exceeds `risk`, else `overhaul`.

    Inspections are `gap` apart. The last look ahead stops at the overhaul.
    """
    require_level(risk, "risk")
    as_positive(gap, "gap")
    as_positive(overhaul, "overhaul")
    require_kind(history, Mapping, "history", "one unit's {age: forecast}, as from leave_one_out")
    widest = np.diff(sorted(history)).max(initial=0)
    if widest > gap and not np.isclose(widest, gap, atol=0):
        raise ValueError(
            f"Inspections are up to {widest:g} apart, so a gap of {gap:g} would overlook some of the risk. "
            "Pass their real spacing."
        )
    as_list_of(history.values(), Forecast, "the values in history", "a Forecast")
    for age in sorted(history):
        if age < overhaul and history[age].risk(min(gap, overhaul - age)) > risk:
            return age
    return overhaul


@dataclass(frozen=True)
class FleetCost(Result):
    """What a plan would have cost. `cost_rate` is all the money divided by all the running."""

    failures: int
    mean_run: float
    cost_rate: float


def fleet_cost(
    retire_at: ArrayLike,
    lives: ArrayLike,
    failed: ArrayLike,
    planned_cost: float,
    failure_cost: float,
    inspection_rate: float = 0.0,
) -> FleetCost:
    """Replay a plan, with one retirement age for all or one each. Failing exactly at that age is failing.

    `failure_cost` includes the new part. `inspection_rate` is the cost of an inspection over their spacing.

    >>> fleet_cost(60, [40, 90], [True, False], planned_cost=100, failure_cost=900)
    FleetCost(failures=1, mean_run=50.0, cost_rate=10.0)
    """
    lives, failed = _outcomes(lives, failed)
    retire_at = _for_each(retire_at, "retire_at", lives)
    costs = {"planned_cost": planned_cost, "failure_cost": failure_cost, "inspection_rate": inspection_rate}
    if (
        min(as_number(cost, name) for name, cost in costs.items()) < 0
        or retire_at.min() < 0
        or retire_at.max() == 0
    ):
        raise ValueError("Costs and retirement ages cannot be negative, and some unit must run. Check them.")
    if (~failed & (retire_at > lives)).any():
        raise ValueError(
            "The plan keeps a survivor beyond its last record, where nobody knows whether it would fail. "
            "Retire every unit by the age at which the records end."
        )
    broke, run = failed & (lives <= retire_at), np.minimum(lives, retire_at)
    rate = np.where(broke, failure_cost, planned_cost).sum() / run.sum() + inspection_rate
    return FleetCost(int(broke.sum()), float(run.mean()), float(rate))
