"""Reliability from failures and survivors, with no family assumed (lesson 11)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phmlib.fitting.observations import observe
from phmlib.intervals import tail_area, z_critical
from phmlib.results import Result
from phmlib.validation import Floats, as_floats, number_or_array


@dataclass(frozen=True, eq=False)
class KaplanMeier(Result):
    """A staircase with one step at each of the `ages` at which a unit failed. It ends at `oldest`.

    The band from `lower` to `upper` has its confidence at one age at a time, not at all ages together.
    """

    ages: Floats
    at_risk: NDArray[np.int64]
    failures: NDArray[np.int64]
    reliability: Floats
    standard_error: Floats
    lower: Floats
    upper: Floats
    confidence: float
    oldest: float

    def at(self, age: ArrayLike) -> float | Floats:
        """The estimate of R(age). A failure at exactly that age has already happened."""
        ages, heights = as_floats(age, "age"), np.append(1.0, self.reliability)
        if (ages > self.oldest).any() and heights[-1] > 0:
            raise ValueError(
                f"No unit was watched beyond {self.oldest:g}, so the data do not give R({ages.max():g}). "
                "To go further, fit a family."
            )
        return number_or_array(heights[np.searchsorted(self.ages, ages, side="right")])

    @property
    def plotting_positions(self) -> Floats:
        """F half way up each step. With no survivors and no ties it is (i - 0.5) / n."""
        return np.asarray(1 - (np.append(1.0, self.reliability)[:-1] + self.reliability) / 2)


def kaplan_meier(
    x: ArrayLike,
    failed: ArrayLike | None = None,
    *,
    counts: ArrayLike | None = None,
    confidence: float = 0.95,
) -> KaplanMeier:
    """R(t) as the product of 1 - failures / at risk, over the failure ages up to t. Data are as in `fit`.

    A survivor whose age equals a failure's counts as at risk of it. The standard error is Greenwood's, and the
    band applies it to ln(-ln R), so that it stays between 0 and 1. With no failure there is no step.

    >>> kaplan_meier([2, 3, 5, 8], failed=[1, 0, 1, 0]).reliability
    array([0.75 , 0.375])
    """
    data = observe(x, failed, counts=counts)
    critical = z_critical(tail_area(confidence))
    ages, which = np.unique(data.values, return_inverse=True)
    leaving, failing = np.bincount(which, data.counts), np.bincount(which, data.weighted(data.failed))
    steps = failing > 0
    n, d = np.cumsum(leaving[::-1])[::-1][steps].astype(float), failing[steps]
    reliability = np.cumprod(1 - d / n)
    with np.errstate(divide="ignore", invalid="ignore"):  # if the last unit fails, R is 0: see below
        error_of_log = np.sqrt(np.cumsum(d / (n * (n - d))))
        power = np.exp(critical * error_of_log / -np.log(reliability))
        error, lower, upper = reliability * error_of_log, reliability**power, reliability ** (1 / power)
    if n.size and n[-1] == d[-1]:  # Greenwood has nothing to say, but R cannot have risen since the last step
        error[-1], lower[-1], upper[-1] = 0, 0, np.append(1, upper)[-2]
    at_risk, failures = n.astype(np.int64), d.astype(np.int64)
    return KaplanMeier(
        ages[steps], at_risk, failures, reliability, error, lower, upper, confidence, float(ages[-1])
    )
