"""The likelihood that the normal and all the life families share.

In each of them z = (y - location) / spread has one fixed, standard distribution, where y is x or ln x.
A failure adds ln f(z) to the log-likelihood and a survivor adds ln R(z). A unit that failed at some unknown
age between two limits adds ln(F(upper) - F(lower)).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from phmlib.fitting.newton import Surface, climb, symmetric
from phmlib.fitting.observations import Flags, Observations, dot
from phmlib.survival import standard_normal_hazard
from phmlib.validation import Floats


@dataclass(frozen=True)
class Standard:
    """The distribution of z. `derivatives` are the first and second, by z, of each unit's `log_term`."""

    cdf: Callable[[Floats], Floats]
    log_cdf: Callable[[Floats], Floats]
    quantile: Callable[[Any], Any]
    draw: Callable[[np.random.Generator, tuple[int, ...]], Floats]
    log_term: Callable[[Floats, Flags], Floats]
    derivatives: Callable[[Floats, Flags], tuple[Floats, Floats]]


def _normal_log_term(z: Floats, failed: Flags) -> Floats:
    log_density = np.asarray(-(z**2 + np.log(2 * np.pi)) / 2)
    return log_density if failed.all() else np.where(failed, log_density, special.log_ndtr(-z))


def _normal_derivatives(z: Floats, failed: Flags) -> tuple[Floats, Floats]:
    hazard = standard_normal_hazard(z)
    return np.where(failed, -z, -hazard), np.where(failed, -1.0, hazard * (z - hazard))


NORMAL = Standard(
    cdf=special.ndtr,
    log_cdf=special.log_ndtr,
    quantile=special.ndtri,
    draw=lambda rng, size: rng.standard_normal(size),
    log_term=_normal_log_term,
    derivatives=_normal_derivatives,
)

# The logarithm of a Weibull life has the smallest extreme value distribution: R(z) = exp(-e^z), f = e^z R.
EXTREME_VALUE = Standard(
    cdf=lambda z: -np.expm1(-np.exp(z)),
    log_cdf=lambda z: np.where(z < -40, z, np.log(-np.expm1(-np.exp(z)))),  # e^z may round to zero
    quantile=lambda p: np.log(-np.log1p(-p)),
    draw=lambda rng, size: np.log(rng.standard_exponential(size)),
    log_term=lambda z, failed: failed * z - np.exp(z),
    derivatives=lambda z, failed: (failed - np.exp(z), -np.exp(z)),
)


_FAILED, _SURVIVED = np.array(True), np.array(False)
# In an interval of z this narrow, rounding spoils F(upper) - F(lower), and f(middle) * width is better.
_NARROW = 1e-5


def _log_between(standard: Standard, lower: Floats, upper: Floats) -> Floats:
    """ln(F(upper) - F(lower)). In the right tail, where F rounds to 1, it is ln(R(lower) - R(upper))."""
    right = lower > 0
    larger = np.where(right, standard.log_term(lower, _SURVIVED), standard.log_cdf(upper))
    smaller = np.where(right, standard.log_term(upper, _SURVIVED), standard.log_cdf(lower))
    return np.where(larger == -np.inf, larger, larger + np.log(-np.expm1(smaller - larger)))


def _narrow_as_timed(y: Observations, width: Floats, b: Any) -> tuple[Flags, Floats, Floats]:
    """Which intervals are wide; and y and the extra term ln(width) that let the others pass as failures."""
    wide = abs(b) * width > _NARROW
    narrow = np.where(wide, 0, width)
    return wide, y.values - narrow / 2, np.log(np.where(narrow > 0, narrow, 1))


def log_terms(standard: Standard, z: Observations) -> Floats:
    """What one unit of each entry adds to the log-likelihood of z."""
    if z.width is None:
        return standard.log_term(z.values, z.failed)
    wide, middles, log_width = _narrow_as_timed(z, z.width, b=1)
    with np.errstate(all="ignore"):  # each formula is also worked out for the entries that use the other
        between = _log_between(standard, z.reached, z.values)
        return np.where(wide, between, standard.log_term(middles, z.failed) + log_width)


def _between_derivatives(standard: Standard, y: Observations, a: Floats, b: Floats) -> tuple[Floats, ...]:
    """ln P for P = F(upper) - F(lower), then its derivatives by a, b, aa, ab and bb."""
    ends = np.stack([y.reached, y.values])
    finite = np.isfinite(ends)
    z = np.where(finite, b * ends - a, ends)
    log_p = _log_between(standard, z[0], z[1])
    # By either end's z, P has the derivatives f and f (ln f)', with a minus sign at the lower end.
    first = np.exp(standard.log_term(z, _FAILED) - log_p)
    first[0] *= -1
    second = np.where(first != 0, first * standard.derivatives(z, _FAILED)[0], 0)
    ends = np.where(finite, ends, 0)
    by_a, by_b = -first.sum(axis=0), (first * ends).sum(axis=0)
    by_aa = second.sum(axis=0) - by_a * by_a
    by_ab = -(second * ends).sum(axis=0) - by_a * by_b
    by_bb = (second * ends * ends).sum(axis=0) - by_b * by_b
    return log_p, by_a, by_b, by_aa, by_ab, by_bb


def surface(standard: Standard, y: Observations, point: Floats) -> Surface:
    """The log-likelihood of y at point = (a, b), where z = b y - a.

    In a = location / spread and b = 1 / spread it is concave, so it has no false summit.
    """
    a, b = point[..., :1], point[..., 1:]
    wide, values, log_width = (np.False_, y.values, 0) if y.width is None else _narrow_as_timed(y, y.width, b)
    z = b * values - a
    slope, curvature = standard.derivatives(z, y.failed)
    log_term, bend = standard.log_term(z, y.failed) + log_width, curvature * values
    terms: Any = (log_term, -slope, slope * values, curvature, -bend, bend * values)
    if wide.any():
        terms = np.where(wide, _between_derivatives(standard, y, a, b), terms)
    height, by_a, by_b, by_aa, by_ab, by_bb = map(y.total, terms)
    # A density of y is b times the density of z, so each failure at a known age adds ln b.
    timed, b = y.total(y.failed & ~wide), b[..., 0]
    gradient = np.stack([by_a, by_b + timed / b], axis=-1)
    return height + special.xlogy(timed, b), gradient, symmetric(-by_aa, -by_ab, timed / b**2 - by_bb)


def climb_one(standard: Standard, y: Observations, start: Floats, free: int) -> Floats:
    """The best (a, b) when only a (free = 0) or only b (free = 1) may move from `start`."""
    moves, only = np.arange(2) == free, slice(free, free + 1)

    def section(value: Floats) -> Surface:
        height, gradient, information = surface(standard, y, np.where(moves, value, start))
        return height, gradient[..., only], information[..., only, only]

    return np.where(moves, climb(section, start[..., only]), start)


def _origin(location: Any) -> Floats:
    return np.broadcast_to([0.0, 1.0], (*np.shape(location), 2))


def best_location(standard: Standard, y: Observations, guess: Any, spread: float) -> Any:
    """The most likely location when the spread is known."""
    return guess + spread * climb_one(standard, y.standardised(guess, spread), _origin(guess), free=0)[..., 0]


def best_location_and_spread(standard: Standard, y: Observations) -> tuple[Floats, Floats]:
    """For a complete normal sample, its mean and its standard deviation with divisor n. Otherwise, climb."""
    if standard is NORMAL and not y.censored:
        return y.mean_and_sd(ddof=0)
    failures = y.failures
    location = dot(y.values, y.weighted(y.failed)) / failures
    offsets = y.values - location[..., None]
    # A unit withdrawn early says little about the spread, so it stays out of the first guess.
    telling = offsets * (y.failed | (offsets > 0))
    spread = np.sqrt(dot(y.weighted(telling), telling) / failures)
    if y.after is not None:  # start with no interval far out in a tail, where its curvature is inexact
        spread = abs(telling).max(axis=-1)
    unitless = y.standardised(location, spread)
    top = climb(lambda point: surface(standard, unitless, point), _origin(location))
    a, b = top[..., 0], top[..., 1]
    return location + spread * a / b, spread / b
