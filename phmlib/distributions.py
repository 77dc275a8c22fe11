"""The six families in the course's parameterisation, each as a frozen SciPy distribution (lessons 3a, 3b).

A frozen distribution has its parameters fixed, and offers `pdf`, `cdf`, `sf` (the reliability, 1 - F),
`ppf` (quantiles), `mean`, `std` and `rvs` (random draws).
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from phmlib.validation import as_bounds, as_parameter

# SciPy has no public name for the class of a frozen continuous distribution.
Distribution: TypeAlias = Any


def normal(mu: ArrayLike, sigma: ArrayLike) -> Distribution:
    """N(mu, sigma^2). Pass the standard deviation, although the notation shows the variance.

    >>> print(normal(mu=3, sigma=0.5).sf(2.3).round(4))
    0.9192
    """
    return stats.norm(loc=as_parameter(mu, "mu")[()], scale=as_parameter(sigma, "sigma", positive=True)[()])


def lognormal(lam: ArrayLike, zeta: ArrayLike) -> Distribution:
    """X such that ln X is normal, with mean `lam` (lambda) and standard deviation `zeta`."""
    log_median = as_parameter(lam, "lam")
    if (np.abs(log_median) > 700).any():
        raise ValueError(
            "lam is the mean of ln X, and exp(lam) is out of range. If you have the mean of X itself, use "
            'from_moments("lognormal", mean, sd).'
        )
    return stats.lognorm(as_parameter(zeta, "zeta", positive=True)[()], scale=np.exp(log_median))


def beta(q: ArrayLike, r: ArrayLike, a: float = 0.0, b: float = 1.0) -> Distribution:
    """A density on (a, b) proportional to (x - a)^(q - 1) (b - x)^(r - 1)."""
    a, b = as_bounds((a, b))
    return stats.beta(
        as_parameter(q, "q", positive=True)[()], as_parameter(r, "r", positive=True)[()], loc=a, scale=b - a
    )


def exponential(rate: ArrayLike) -> Distribution:
    """R(x) = exp(-rate x): a constant hazard, and a mean of 1 / rate."""
    return stats.expon(scale=1 / as_parameter(rate, "rate", positive=True)[()])


def weibull(shape: ArrayLike, scale: ArrayLike) -> Distribution:
    """R(x) = exp(-(x / scale)^shape). The lessons write k for the shape and lambda for the scale.

    >>> print(weibull(shape=2, scale=1000).mean().round(1))
    886.2
    """
    return stats.weibull_min(
        as_parameter(shape, "shape", positive=True)[()], scale=as_parameter(scale, "scale", positive=True)[()]
    )


def rayleigh(alpha: ArrayLike) -> Distribution:
    """R(x) = exp(-x^2 / (2 alpha^2)): a Weibull with shape 2 and scale alpha sqrt(2)."""
    return stats.rayleigh(scale=as_parameter(alpha, "alpha", positive=True)[()])


def require_distribution(model: object, name: str) -> None:
    """Refuse anything but one frozen continuous distribution with valid parameters."""
    frozen: Distribution = model
    if not isinstance(getattr(model, "dist", None), stats.rv_continuous):
        raise ValueError(
            f"{name} must be a frozen continuous distribution, such as weibull(2, 1000), "
            f"not {type(model).__name__}."
        )
    if any(np.ndim(parameter) for parameter in (*frozen.args, *frozen.kwds.values())):
        raise ValueError(f"{name} has an array for a parameter. Pass its distributions one at a time.")
    if np.isnan(frozen.support()).any():
        raise ValueError(f"{name} has an impossible parameter. Check that shapes and scales are above zero.")
