"""The age by which a given fraction has failed, and three intervals for it (lesson 11).

The work is done in the fit's own z, where the estimate is the standard quantile z_p and one unit is the
fitted spread. A `shift` is a rival B-life's distance from the estimate, in that unit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize

from phmlib.fitting.estimate import BLOCK_VALUES, Fit
from phmlib.fitting.families import LocationScale
from phmlib.fitting.location_scale import climb_one, surface
from phmlib.fitting.resampling import Seed, bootstrap
from phmlib.intervals import Bound, tail_area, z_critical
from phmlib.results import Result
from phmlib.validation import Floats, as_number, as_parameter, require_choice

IntervalMethod = Literal["profile", "bootstrap", "wald"]

_FARTHEST_SHIFT = 1e9  # an end that has not been found by here is reported as open


@dataclass(frozen=True)
class BLife(Result):
    """An end that was not asked for, or that the data cannot fix, is 0 (-inf for the normal) or inf."""

    fraction: float
    estimate: float
    lower: float
    upper: float
    confidence: float
    method: IntervalMethod

    def covers(self, value: float) -> bool:
        """Whether `value` lies in the interval."""
        return bool(self.lower <= as_number(value, "value", infinite=True) <= self.upper)


def life_model(fitted: Fit) -> LocationScale:
    """The family of a fit, provided that it can be used for lives."""
    if not isinstance(fitted, Fit):
        raise ValueError('Pass the result of fit, such as fit("weibull", x, failed).')
    if not isinstance(fitted.model, LocationScale) or fitted.method != "mle":
        raise ValueError('This needs a fit by method="mle" of any family but the beta. Fit the data again.')
    return fitted.model


def _standard_quantile(model: LocationScale, fraction: float) -> float:
    if not 0 < as_number(fraction, "fraction") < 1:
        raise ValueError(f"fraction must lie strictly between 0 and 1, not {fraction}. For B10, pass 0.1.")
    return float(model.standard.quantile(fraction))


def _deviance(fitted: Fit, z_p: float) -> Callable[[Any], Any]:
    """Twice the fall in ln L from its peak to the best curve whose B-life lies at each given shift."""
    model = life_model(fitted)
    z = model.z(fitted.data, fitted.estimates)

    def height(shift: Any) -> Any:
        # Measured from the rival B-life, every curve through it has a = -z_p, and only b is left to choose.
        y, point = z.standardised(z_p + shift, 1.0), np.full((*np.shape(shift), 2), [-z_p, 1.0])
        with np.errstate(all="ignore"):
            if len(fitted.estimates) > 1:
                point[..., 1] = 1 / (1 + abs(shift))
                point = climb_one(model.standard, y, point, free=1)
                # Units inspected only once may prefer a falling F. The nearest real one is all but flat.
                point[..., 1] = np.maximum(point[..., 1], 1e-100)
            return surface(model.standard, y, point)[0]

    peak = height(0)
    return lambda shift: np.maximum(2 * (peak - height(shift)), 0)


def _profile_shift(deviance: Callable[[float], float], critical: float, standard_error: float) -> float:
    """Where the deviance reaches critical^2, on the side that the sign of `critical` gives."""
    near, far = 0.0, critical * min(standard_error, 1)
    while deviance(far) < critical**2:
        if abs(far) > _FARTHEST_SHIFT:
            return float(np.copysign(np.inf, far))
        near, far = far, 2 * far
    # The root of the deviance is nearly a straight line, which Brent's method follows in a few steps.
    return float(optimize.brentq(lambda shift: deviance(shift) ** 0.5 - abs(critical), near, far, rtol=1e-10))


def b_life_profile(fitted: Fit, ages: ArrayLike, fraction: float = 0.1) -> Floats:
    """For each of `ages`, twice the fall in ln L when the B-life is held there and the spread refitted.

    The 95% profile interval is where this is below 3.84.
    """
    model = life_model(fitted)
    z_p, rivals = _standard_quantile(model, fraction), as_parameter(ages, "ages", positive=model.is_life)
    location, spread = model.location_and_spread(*fitted.estimates)
    shifts = ((np.log(rivals) if model.is_life else rivals) - location) / spread - z_p
    deviance, blocks = _deviance(fitted, z_p), 1 + shifts.size // max(1, BLOCK_VALUES // fitted.data.size)
    return np.concatenate([deviance(each) for each in np.array_split(shifts.ravel(), blocks)]).reshape(
        shifts.shape
    )


def b_life(
    fitted: Fit,
    fraction: float = 0.1,
    *,
    method: IntervalMethod = "profile",
    confidence: float = 0.95,
    bound: Bound = "both",
    resamples: int = 2000,
    rng: Seed = None,
) -> BLife:
    """The age by which `fraction` of the units fail (B10 by default), with a confidence interval.

    "profile" keeps the B-lives that the likelihood ratio does not reject. "bootstrap" is the percentile
    interval of `resamples` refits. "wald" is the estimate plus or minus z standard errors, taken in ln(age)
    for every family but the normal. All are approximate, and all assume that the family is right.
    `bound="lower"` spends the whole risk on the lower end, as a safe life does.

    >>> from phmlib import fit
    >>> b10 = b_life(fit("exponential", [300, 700, 1000], failed=[1, 1, 0]))
    >>> round(b10.lower), round(b10.estimate), round(b10.upper)
    (34, 105, 634)
    """
    model = life_model(fitted)
    z_p = _standard_quantile(model, fraction)
    require_choice(method, "method", get_args(IntervalMethod))
    tail = tail_area(confidence, bound)
    with np.errstate(over="ignore"):  # with very few failures an upper end can pass the largest float
        if method == "bootstrap":
            refitted = tuple(bootstrap(fitted, resamples, rng=rng).samples.values())
            lower, upper = np.quantile(model.x_at(z_p, refitted), [tail, 1 - tail])
        else:
            # When z becomes b z - a, the B-life moves to (z_p + a) / b.
            slopes = np.array([1, -z_p])[: len(fitted.estimates)]
            error = np.sqrt(slopes @ model.covariance_of_a_and_b(fitted.data, fitted.estimates) @ slopes)
            criticals = np.array([-1, 1]) * z_critical(tail)
            shifts = criticals * error
            if method == "profile":
                deviance = _deviance(fitted, z_p)
                shifts = np.array([_profile_shift(deviance, critical, error) for critical in criticals])
            lower, upper = model.x_at(z_p + shifts, fitted.estimates)
    return BLife(
        fraction=fraction,
        estimate=float(model.x_at(z_p, fitted.estimates)),
        lower=float(model.x_at(-np.inf, fitted.estimates) if bound == "upper" else lower),
        upper=float(np.inf if bound == "lower" else upper),
        confidence=confidence,
        method=method,
    )
