"""Probability of detection (POD) from an inspection trial of hits and misses (lesson 12).

The log odds of a hit are a straight line in x, which is the flaw's size or its logarithm. Outcomes must be
independent, and the curve assumes that a large enough flaw is always found.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

from phmlib.intervals import z_critical
from phmlib.results import Result
from phmlib.validation import (
    Floats,
    as_floats,
    as_number,
    as_parameter,
    as_sample,
    require_choice,
    require_level,
    require_spread,
)

Convention = Literal["two-sided profile", "one-sided profile", "one-sided wald"]

_ROUNDING = 1e-12  # values that differ by a smaller share than this count as equal


def _log_likelihood(log_odds: Floats, outcome: Floats) -> float:
    return float(special.log_expit(np.where(outcome == 1, log_odds, -log_odds)).sum())


def _zero_of(falling: Callable[[float], float]) -> float:
    """Where a decreasing function crosses zero, found by stepping out from 0 until its sign changes."""
    side = 1.0 if falling(0) > 0 else -1.0
    near, far = 0.0, side
    while side * falling(far) > 0:
        near, far = far, 2 * far
        if np.isinf(far):
            raise ValueError("The search for the curve did not converge. Check the data for a wild value.")
    return float(optimize.brentq(falling, near, far, maxiter=500))


def _as_trial(x: ArrayLike, outcome: ArrayLike, x_name: str, name: str) -> tuple[Floats, Floats]:
    values, flags = as_sample(x, x_name, at_least=2), as_sample(outcome, name)
    if values.size != flags.size:
        raise ValueError(f"{x_name} has {values.size} values and {name} has {flags.size}. Pass one for each.")
    if not np.isin(flags, (0, 1)).all():
        raise ValueError(f"{name} must hold only 1 and 0, or True and False. Give each trial its own row.")
    if flags.min() == flags.max():
        found, wanted = ("hit", "misses") if flags[0] else ("miss", "hits")
        raise ValueError(
            f"Every outcome is a {found} ({flags[0]:g}), so no curve can be estimated. "
            f"Extend the range of {x_name} until there are some {wanted}."
        )
    require_spread(values, "effect on the outcome", x_name)
    return values, flags


def _require_overlap(x: Floats, outcome: Floats, name: str) -> None:
    """Where one cut sorts the outcomes, a steeper curve is always likelier, so none is the likeliest."""
    hits, misses = x[outcome == 1], x[outcome == 0]
    for low, high in ((misses.max(), hits.min()), (hits.max(), misses.min())):
        touching = np.isclose(low, high, rtol=_ROUNDING, atol=0)
        if touching or low < high:
            how = (
                f"quasi-separated: they overlap only at {name} = {low:g}"
                if touching
                else f"perfectly separated: they part between {name} = {low:g} and {high:g}"
            )
            raise ValueError(
                f"The hits and misses are {how}. The slope has no finite estimate. Run more trials near there."
            )


@dataclass(frozen=True)
class LogisticFit(Result):
    """The likeliest line for the log odds: ln(p / (1 - p)) = intercept + slope * x."""

    intercept: float
    slope: float
    log_likelihood: float

    def probability(self, x: ArrayLike) -> Floats:
        """The chance of the outcome 1, at one x or an array."""
        return np.asarray(special.expit(self.intercept + self.slope * as_floats(x, "x")))[()]


def fit_logistic(x: ArrayLike, outcome: ArrayLike) -> LogisticFit:
    """Fit outcomes of 1 and 0 against `x` by maximum likelihood. The slope may have either sign.

    >>> fit_logistic([0, 0, 0, 1, 1], [1, 0, 0, 1, 0]).probability([0, 1]).round(3)
    array([0.333, 0.5  ])
    """
    x, y = _as_trial(x, outcome, "x", "outcome")
    _require_overlap(x, y, "x")
    centre, width = np.median(x), np.ptp(x)
    z = (x - centre) / width  # so that the search is the same in any unit

    def best_intercept(slope: float) -> float:
        return _zero_of(lambda intercept: np.sum(y - special.expit(intercept + slope * z)))

    # At the peak both derivatives of ln L vanish: sum(y - p) above, and sum((y - p) z) here.
    slope = _zero_of(lambda slope: np.sum((y - special.expit(best_intercept(slope) + slope * z)) * z))
    intercept = best_intercept(slope)
    peak = _log_likelihood(intercept + slope * z, y)
    return LogisticFit(float(intercept - slope * centre / width), float(slope / width), peak)


@dataclass(frozen=True)
class SizeBound(Result):
    """The size found with probability `pod`, and its upper bound, which is inf if the trial sets none."""

    pod: float
    estimate: float
    upper: float
    confidence: float
    convention: Convention


@dataclass(frozen=True)
class PodCurve(Result):
    """ln(POD / (1 - POD)) = intercept + slope * x, where x is ln(size) if `log_size`, and otherwise size.

    Sizes are in the trial's unit. On plain size the curve runs on below zero, so a size may be negative.
    """

    intercept: float
    slope: float
    log_size: bool
    log_likelihood: float
    log_odds: Floats = field(repr=False, compare=False)  # as fitted, for each flaw in the trial
    hit: Floats = field(repr=False, compare=False)

    def pod(self, size: ArrayLike) -> Floats:
        """The probability of detection, at one size or an array."""
        sizes = as_floats(size, "size")
        if (sizes < 0).any():
            raise ValueError(f"size cannot be {sizes.min():g}. Pass the size itself, not its logarithm.")
        with np.errstate(divide="ignore"):  # ln 0 rightly gives a POD of 0
            x = np.log(sizes) if self.log_size else sizes
        return np.asarray(special.expit(self.intercept + self.slope * x))[()]

    def size_at(self, pod: float) -> float:
        """The size that is found with probability `pod`."""
        require_level(pod, "pod")
        return self._size(special.logit(pod))

    @property
    def a50(self) -> float:
        """The size that is found half of the time."""
        return self.size_at(0.5)

    @property
    def a90(self) -> float:
        """The size that is found nine times in ten."""
        return self.size_at(0.9)

    def bound(
        self, pod: float = 0.9, confidence: float = 0.95, *, convention: Convention = "two-sided profile"
    ) -> SizeBound:
        """An upper confidence bound on the size found with probability `pod`: by default, a90/95.

        "two-sided profile" is the upper end of the profile-likelihood interval. At 95% its cut-off is 3.84,
        which leaves 2.5% above it and reproduces Example 3 of MIL-HDBK-1823A. "one-sided profile" spends
        the whole 5% on that end (2.71). "one-sided wald" adds 1.645 standard errors to x. In small trials
        all three are too low more often than they claim, and Wald's most often.
        """
        estimate, target = self.size_at(pod), special.logit(pod)
        require_choice(convention, "convention", get_args(Convention))
        if not 0.5 < as_number(confidence, "confidence") < 1:
            raise ValueError(f"confidence must lie between 0.5 and 1, not {confidence}. Write 95% as 0.95.")
        z = z_critical((1 - confidence) / (2 if convention == "two-sided profile" else 1))
        shift = z * self._error(target) if convention == "one-sided wald" else self._profile_shift(target, z)
        return SizeBound(pod, estimate, self._size(target + shift), confidence, convention)

    def rows(self) -> dict[str, object]:
        return super().rows() | {"a50": self.a50, "a90": self.a90}

    # Below, a size is named by the fitted log odds there, which have no unit.

    def _size(self, log_odds: float) -> float:
        x = (log_odds - self.intercept) / self.slope
        with np.errstate(over="ignore"):  # a nearly flat curve can pass the largest float
            return float(np.exp(x) if self.log_size else x)

    def _error(self, target: float) -> float:
        """The standard error of the log odds where they equal `target`, from the curvature of ln L."""
        weights = special.expit(self.log_odds) * special.expit(-self.log_odds)
        centre = np.average(self.log_odds, weights=weights)
        spread = weights @ (self.log_odds - centre) ** 2
        return float(np.sqrt(1 / weights.sum() + (target - centre) ** 2 / spread))

    def _profile_shift(self, target: float, z: float) -> float:
        """How far beyond the estimate the curve can be pinned before twice the fall in ln L reaches z^2."""
        lowest = self.log_likelihood - z**2 / 2

        def best_height(shift: float) -> float:
            lever = self.log_odds - (target + shift)
            tilt = _zero_of(lambda tilt: np.sum((self.hit - special.expit(target + tilt * lever)) * lever))
            return _log_likelihood(target + max(tilt, 0) * lever, self.hit)  # POD may not fall with size

        # A curve pinned ever further out becomes flat. If the data allow that, they set no bound.
        flat = np.full(self.hit.size, min(special.logit(self.hit.mean()), target))
        if _log_likelihood(flat, self.hit) >= lowest:
            return np.inf
        return _zero_of(lambda shift: best_height(shift) - lowest)


def fit_pod(size: ArrayLike, hit: ArrayLike, *, log_size: bool = True) -> PodCurve:
    """Fit a POD curve to flaws of known `size`, in any one unit. `hit` is 1 if found and 0 if missed.

    >>> curve = fit_pod([1, 1, 4, 4, 4, 4], [0, 1, 0, 1, 1, 1])
    >>> round(curve.a50, 3), round(curve.a90, 3), curve.bound().upper
    (1.0, 16.0, inf)
    """
    sizes, y = _as_trial(as_parameter(size, "size", positive=True), hit, "size", "hit")
    x = np.log(sizes) if log_size else sizes
    # The fitted slope has the sign of this difference.
    if x[y == 1].mean() - x[y == 0].mean() <= _ROUNDING * np.ptp(x):
        raise ValueError(
            "In these data POD falls with size, or does not change, so a50 and a90 have no meaning. "
            "Check that 1 means found and 0 missed, and that the sizes are in the same order as the outcomes."
        )
    _require_overlap(sizes, y, "size")
    line = fit_logistic(x, y)
    log_odds = line.intercept + line.slope * x
    return PodCurve(line.intercept, line.slope, log_size, line.log_likelihood, log_odds, y.copy())
