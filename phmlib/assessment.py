"""Lesson 11's analysis in one call, for any set of lives. `phmlib.reading` puts the result into words."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from phmlib.fitting.b_lives import BLife, b_life
from phmlib.fitting.estimate import Fit
from phmlib.fitting.observations import Observations, observe
from phmlib.fitting.ranking import Ranking, rank_families
from phmlib.nonparametric import kaplan_meier
from phmlib.results import Result
from phmlib.validation import as_number, as_probabilities

FAMILIES = ("weibull", "lognormal", "normal", "exponential")
CLEAR_LEAD = 2  # in AIC
_MOSTLY_DISTINCT = 0.8  # fewer ages than this for each failure suggests inspections or rounding


def rounded(value: float, digits: int = 3) -> str:
    """A number of any size, to `digits` significant figures.

    >>> rounded(3137.2), rounded(0.0123456), rounded(2.5e14)
    ('3,140', '0.0123', '2.5e+14')
    """
    short = f"{value:.{digits}g}"
    return f"{float(short):,.{max(digits, 12)}g}" if 1e-4 <= abs(value) < 1e12 else short


@dataclass(frozen=True, eq=False)
class Assessment(Result):
    """It displays as the descriptors. `ranking`, `fitted` and `b10` are None if the data allow no fit."""

    data: Observations = field(repr=False)
    ranking: Ranking | None
    fitted: Fit | None
    b10: BLife | None

    @property
    def units(self) -> int:
        return int(self.data.units)

    @property
    def failures(self) -> int:
        return int(self.data.failures)

    @property
    def has_ties(self) -> bool:
        """Whether many failures share their age with another."""
        return np.unique(self.data.values[self.data.failed]).size < _MOSTLY_DISTINCT * self.failures

    def as_inspections(self) -> Ranking:
        """The Weibull and the exponential, if each failure was only found at its age, and came after the last."""
        data = self.data
        rounds = np.unique(np.append(0, data.values[data.failed]))
        after = rounds[np.searchsorted(rounds, data.values) - 1]
        families = ["weibull", "exponential"]
        return rank_families(data.values, data.failed, after=after, counts=data.counts, families=families)

    def age_when_failed(self, fraction: float) -> float | None:
        """The first age at which Kaplan-Meier has `fraction` failed, or None if it never gets there."""
        fraction = float(as_probabilities(as_number(fraction, "fraction"), "fraction"))
        steps = kaplan_meier(self.data.values, self.data.failed, counts=self.data.counts)
        reached = steps.ages[1 - steps.reliability >= fraction - 1e-12]
        return float(reached[0]) if reached.size else None

    def rows(self) -> dict[str, object]:
        data, failures = self.data, self.data.values[self.data.failed]
        rows: dict[str, object] = {
            "units": f"{self.units:,}",
            "failures": f"{self.failures:,}",
            "survivors": f"{self.units - self.failures:,}",
            "total running": rounded(data.total(data.values), 6),
            "oldest unit": rounded(data.values.max(), 6),
            "first failure": rounded(failures.min(), 6) if failures.size else "none",
        }
        for fraction in (0.1, 0.25, 0.5, 0.75):
            age = self.age_when_failed(fraction)
            rows[f"{fraction:.0%} failed by (Kaplan-Meier)"] = (
                "not reached" if age is None else rounded(age, 6)
            )
        if data.censored:
            rows["mean and sd of life"] = "unknown while some survive"
        elif self.units > 1:
            mean, sd = data.mean_and_sd(ddof=1)
            rows |= {"mean life": rounded(mean, 6), "sd of life (divisor n - 1)": rounded(sd, 4)}
        return rows

    def __repr__(self) -> str:
        return "\n".join(f"{label:30}{value}" for label, value in self.rows().items())


def _grouped(data: Observations) -> Observations:
    """One entry for each age and status, so that a large fleet with many ties is quick to fit."""
    pairs, which = np.unique(np.column_stack([data.values, data.failed]), axis=0, return_inverse=True)
    return Observations(pairs[:, 0], pairs[:, 1] == 1, np.bincount(which, data.counts).astype(float))


def assess(x: ArrayLike, failed: ArrayLike | None = None, *, counts: ArrayLike | None = None) -> Assessment:
    """Describe the lives, rank four families, and find the B10 life. The data are as in `fit`.

    The B10 life is the Weibull's, unless the lognormal is clearly ahead of it. The exponential would narrow
    the interval by assuming the shape, and the normal would allow negative lives, so those two are only ranked.
    """
    data = _grouped(observe(x, failed, counts=counts))
    if data.values.min() <= 0:
        raise ValueError(f"Ages must be above zero, but x has {data.values.min():g}. Correct or remove it.")
    if not data.shows_spread():
        return Assessment(data, None, None, None)
    ranking = rank_families(data.values, data.failed, counts=data.counts, families=FAMILIES)
    behind = {name: ranking.delta_aic.get(name, np.inf) for name in ("weibull", "lognormal")}
    family = "lognormal" if behind["weibull"] > behind["lognormal"] + CLEAR_LEAD else "weibull"
    if family not in ranking.fits:
        raise ValueError(ranking.left_out[family])
    return Assessment(data, ranking, ranking.fits[family], b_life(ranking.fits[family]))
