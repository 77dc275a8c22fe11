"""`fit`: the parameters of a family, estimated from a sample."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from phmlib.distributions import Distribution
from phmlib.fitting.families import Bounds, Family, Params, family_named
from phmlib.fitting.observations import Observations, observe
from phmlib.results import Result
from phmlib.validation import Floats, as_parameter, number_or_array, require_broadcast, require_choice

Method = Literal["mle", "moments"]

_METHODS = get_args(Method)
_LARGEST_ESTIMATE = 1e150  # its variance has to be a float too
_MOST_GRID_POINTS = 10_000_000
BLOCK_VALUES = 2**14  # working arrays of this size stay in the processor's cache


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Result):
    """A fitted distribution. All but the estimates are worked out when first asked for."""

    model: Family
    method: Method
    estimates: tuple[float, ...]
    data: Observations

    @property
    def family(self) -> str:
        return self.model.name

    @property
    def params(self) -> dict[str, float]:
        """The estimates, named as in `weibull(shape, scale)` and its fellows."""
        return dict(zip(self.model.parameters, self.estimates, strict=True))

    @property
    def n(self) -> int:
        return int(self.data.units)

    @property
    def failures(self) -> int:
        return int(self.data.failures)

    @cached_property
    def distribution(self) -> Distribution:
        return self.model.freeze(self.estimates)

    @cached_property
    def log_likelihood(self) -> float:
        return float(self.model.log_likelihood(self.data, self.estimates))

    @property
    def aic(self) -> float:
        """Akaike's criterion, 2 (number of parameters) - 2 ln L. Lower is better, on the same data."""
        return 2 * len(self.estimates) - 2 * self.log_likelihood

    @property
    def covariance(self) -> Floats:
        """Of the estimates, from the curvature of the log-likelihood at its peak. It needs many failures."""
        if self.method != "mle":
            raise ValueError(
                "A fit by moments is not at the peak of the likelihood, so the curvature does not give its "
                "standard errors. Use bootstrap(fitted).standard_errors."
            )
        return self.model.covariance(self.data, self.estimates)

    @property
    def standard_errors(self) -> dict[str, float]:
        return dict(zip(self.model.parameters, np.sqrt(np.diag(self.covariance)).tolist(), strict=True))

    def rows(self) -> dict[str, object]:
        errors = self.standard_errors if self.method == "mle" else {}
        return {
            "family": self.family,
            "method": "maximum likelihood" if self.method == "mle" else "moments",
            "n": self.n,
            **({"failures": self.failures} if self.data.censored else {}),
            **self.params,
            **{f"standard error of {name}": error for name, error in errors.items()},
            "log-likelihood": self.log_likelihood,
        }

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value:.6g}" for name, value in self.params.items())
        return f"Fit({self.family}, {values}, method={self.method}, n={self.n}, failures={self.failures})"


def solve(model: Family, method: Method, data: Observations) -> Params:
    """The estimates for each sample, all of which must pass `model.has_estimate`. Check them with `is_usable`."""
    with np.errstate(all="ignore"):
        if method == "mle":
            return model.maximise(data)
        return model.match_moments(*data.mean_and_sd(ddof=1))


def is_usable(model: Family, params: Params) -> Any:
    """Whether each sample's estimates are finite, and positive where they have to be."""
    usable: Any = True
    for name, value in zip(model.parameters, params, strict=True):
        lowest = -_LARGEST_ESTIMATE if name in model.signed else 0
        usable = usable & (value > lowest) & (value < _LARGEST_ESTIMATE)
    return usable


def require_usable(model: Family, params: Params, method: Method) -> tuple[float, ...]:
    """One sample's estimates as plain floats."""
    estimates = tuple(map(float, params))
    if is_usable(model, estimates):
        return estimates
    if model.name == "beta" and method == "moments":
        raise ValueError("No beta is that wide: sd^2 must be below (mean - a)(b - mean). Check the bounds.")
    raise ValueError(
        f"There is no finite {model.name} estimate: the spread is too extreme to compute with. "
        "Look for a mistyped value, a mixture of units, or values that differ only by rounding."
    )


def _why_no_estimate(data: Observations) -> str:
    if data.failures == 0:
        return (
            "No unit has failed, so the longer the life the better the fit, and there is no finite estimate. "
            "Check that failed is 1 for a failure, or wait for one."
        )
    if data.after is not None and data.failed.all() and (data.after <= 0).all():
        return (
            "Every unit was found failed and none was ever seen working, so the shorter the life the better "
            "the fit, and there is no finite estimate. Inspect some units earlier."
        )
    if data.shows_spread():
        return (
            "The units found failed are on average no older than those found sound, so the wider the spread "
            "the better the fit, and there is no finite estimate. Check that failed is 1 for a failure."
        )
    if data.after is not None:
        cause = f"Every life could be {data.values[data.failed].min():g} or very near it"
    elif data.censored:
        cause = f"Every failure is at {data.values.max():g} and no unit has outlasted it"
    else:
        cause = f"Every value of x is {data.values[0]:g}"
    return (
        f"{cause}, so the data show no spread and there is no finite estimate. Collect more data, or fit a "
        'family with one parameter, such as "exponential".'
    )


def fit(
    family: str,
    x: ArrayLike,
    failed: ArrayLike | None = None,
    *,
    after: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    method: Method = "mle",
    bounds: Bounds | None = None,
) -> Fit:
    """Fit "normal", "lognormal", "beta", "exponential", "weibull" or "rayleigh" to independent values x.

    `failed` is 1 where x is a life and 0 where the unit was still working at age x (right censoring).
    If failures were only found at inspections, x is the age when found and `after` the age when last seen
    working (interval censoring). Make `after` 0 for a unit never seen working (left censoring), or -inf if x
    can be negative, and equal to x for a failure at a known age. For a survivor it is not used.
    `counts` says how many units each value stands for, up to a billion in all.

    The method is maximum likelihood, "mle", whose normal sigma has divisor n. Or it is "moments", which
    matches the mean and, if there is a second parameter, the sd with divisor n - 1.
    The beta lies on known `bounds`, by default (0, 1).

    >>> fit("exponential", [300, 700, 1000], failed=[1, 1, 0]).params
    {'rate': 0.001}
    >>> half_failed = fit("exponential", [100, 100], failed=[1, 0], after=0, counts=[20, 20])
    >>> print(half_failed.distribution.median().round(6))
    100.0
    """
    return fit_observations(family_named(family, bounds), observe(x, failed, after, counts), method)


def fit_observations(model: Family, data: Observations, method: Method = "mle") -> Fit:
    """`fit`, for data that have been through `observe`."""
    require_choice(method, "method", _METHODS)
    if method == "moments" and data.censored:
        raise ValueError('A sample with survivors or intervals does not show its moments. Use method="mle".')
    model.require_support(data)
    if not model.has_estimate(data):
        raise ValueError(_why_no_estimate(data))
    return Fit(model, method, require_usable(model, solve(model, method, data), method), data)


def log_likelihood(
    family: str,
    x: ArrayLike,
    failed: ArrayLike | None = None,
    *,
    after: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    bounds: Bounds | None = None,
    **params: ArrayLike,
) -> float | Floats:
    """The sum of ln f over the failures and of ln R over the survivors, at parameters of your choice.

    With `after` and `counts`, as in `fit`, a failure between two ages adds ln(F(x) - F(after)).
    Arrays of parameters broadcast to a curve or a surface, of at most ten million points.

    >>> log_likelihood("exponential", [1, 2], rate=1)
    -3.0
    """
    model, data = family_named(family, bounds), observe(x, failed, after, counts)
    model.require_support(data)
    if set(params) != set(model.parameters):
        raise ValueError(
            f"The {model.name} takes {' and '.join(model.parameters)}. Pass exactly that, by name."
        )
    given = {name: as_parameter(params[name], name, name not in model.signed) for name in model.parameters}
    require_broadcast(**given)
    grids = np.broadcast_arrays(*given.values())
    if grids[0].size > _MOST_GRID_POINTS:
        raise ValueError(f"The grid has {grids[0].size:,} points. Use at most {_MOST_GRID_POINTS:,}.")
    heights, rows = np.empty(grids[0].shape), max(1, BLOCK_VALUES // data.size)
    with np.errstate(over="ignore"):  # far from the data, -inf is the nearest float to the answer
        for start in range(0, heights.size, rows):
            block = slice(start, start + rows)
            heights.reshape(-1)[block] = model.log_likelihood(data, tuple(grid.flat[block] for grid in grids))
    return number_or_array(heights)
