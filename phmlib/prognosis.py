"""The remaining life of one cracked unit, from its own readings and a fleet's prior (lesson 13).

Assumes that a unit keeps one (C, m) for life, and that its reading errors are independent and normal.
Real cracks stray from their curves, so test the intervals with `leave_one_out` before relying on them.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import integrate

from phmlib.crack_growth import CrackPath, Fleet, cycles_to, fit_path, fleet_prior, paris_curve
from phmlib.posterior import GridPosterior, grid_prior
from phmlib.results import Result
from phmlib.validation import Floats, as_list_of, as_number, as_positive, require_kind, require_level

# Points along ln life and along m. A thin ridge, such as a small fleet or a long record gives, can slip between
# the points of one grid, and then the next is tried.
_GRIDS = ((161, 41), (161, 161), (321, 321), (601, 601))
_REACH = 8  # prior standard deviations searched
_NEGLIGIBLE = 20  # a fall in log density, to 2 billionths of the peak
_UNLIKE = "This unit lies far outside the fleet's prior. Check its units, and that its duty is the same."


@dataclass(frozen=True)
class Forecast(Result):
    """Belief about remaining life, counted from the inspection at `age`, given that the unit is unbroken.

    `posterior` is over `log_life`, the log of the age at failure, and `m`. Risks below about one in a
    million are beyond its grid, and may read as 0.
    """

    age: float
    posterior: GridPosterior = field(repr=False)
    remaining: Floats = field(repr=False)
    density: Floats = field(repr=False)
    cdf: Floats = field(repr=False)

    def risk(self, further: float) -> float:
        """The probability of failing within `further` more cycles."""
        return float(np.interp(as_number(further, "further"), self.remaining, self.cdf))

    def quantile(self, p: float) -> float:
        """The remaining life that the unit falls short of with probability `p`."""
        require_level(p, "p")
        return float(np.interp(p, self.cdf, self.remaining))

    def interval(self, level: float = 0.9) -> tuple[float, float]:
        """The central range of remaining life that holds probability `level`."""
        require_level(level, "level")
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

    def rows(self) -> dict[str, object]:
        return super().rows() | {
            f"remaining life, {p:.0%} point": self.quantile(p) for p in (0.05, 0.5, 0.95)
        }


def _log_posterior(log_life: Floats, m: Floats, fleet: Fleet, path: CrackPath, limit: float) -> Floats:
    # At any one m, ln life is a constant less ln C. Trading one for the other shifts the density without
    # stretching it, and makes the distribution of life a plain marginal.
    ln_c = np.log(cycles_to(limit, 0, m, path.start)) - log_life
    x, y = ln_c - fleet.mean[0], m - fleet.mean[1]
    precision = np.linalg.inv(fleet.covariance)
    squares = precision[0, 0] * x**2 + 2 * precision[0, 1] * x * y + precision[1, 1] * y**2  # the prior
    curve = paris_curve(ln_c, m, path.start)
    for age, length in zip(path.ages[1:], path.lengths[1:], strict=True):
        squares += ((length - curve(age)) / fleet.noise_sd) ** 2
    return np.asarray(-0.5 * squares)


def _prior_ranges(fleet: Fleet, path: CrackPath, limit: float) -> Floats:
    """The ranges of ln life and of m round the rim of the prior."""
    angle = np.linspace(0, 2 * np.pi, 60)
    circle = _REACH * np.array([np.cos(angle), np.sin(angle)])
    ln_c, m = np.reshape(fleet.mean, (2, 1)) + np.linalg.cholesky(fleet.covariance) @ circle
    log_life = np.log(cycles_to(limit, ln_c, m, path.start))
    return np.array([[log_life.min(), log_life.max()], [m.min(), m.max()]])


def _occupied(points: Floats, heights: Floats) -> Floats:
    """The ends of the stretch where the log density matters, with a step to spare on each side."""
    kept = np.flatnonzero(heights > heights.max() - _NEGLIGIBLE)
    return points[[max(kept[0] - 1, 0), min(kept[-1] + 1, points.size - 1)]]


def _close_in(fleet: Fleet, path: CrackPath, limit: float, points: tuple[int, int]) -> GridPosterior:
    """No fixed grid suits both the first inspection and the last, so shrink it until the posterior fills it."""
    ranges, age = _prior_ranges(fleet, path, limit), path.ages[-1]
    survived = np.log(age) if age > 0 else -np.inf
    ranges[0, 0] = max(ranges[0, 0], survived)  # lives already outlived are ruled out
    if ranges[0, 0] >= ranges[0, 1]:
        raise ValueError(_UNLIKE)
    while True:
        log_life, m = (np.linspace(low, high, n) for (low, high), n in zip(ranges, points, strict=True))
        heights = _log_posterior(log_life[:, None], m, fleet, path, limit)
        closer = np.array([_occupied(log_life, heights.max(axis=1)), _occupied(m, heights.max(axis=0))])
        if (np.diff(closer) > 0.7 * np.diff(ranges)).all():
            break
        ranges = closer
    edges = [heights[-1], heights[:, 0], heights[:, -1]] + ([heights[0]] if log_life[0] > survived else [])
    if np.concatenate(edges).max() > heights.max() - _NEGLIGIBLE / 2:
        raise ValueError(_UNLIKE)
    try:
        return grid_prior({"log_life": log_life, "m": m}, lambda **_: heights)
    except ValueError:
        raise ValueError(
            "The posterior is too thin a ridge to resolve. Build the prior from more units, or check noise_sd."
        ) from None


def _posterior(fleet: Fleet, path: CrackPath, limit: float) -> GridPosterior:
    for points in _GRIDS[:-1]:
        with suppress(ValueError):
            return _close_in(fleet, path, limit, points)
    return _close_in(fleet, path, limit, _GRIDS[-1])


def forecast(fleet: Fleet, path: CrackPath, limit: float, noise_factor: float = 1.0) -> Forecast:
    """Update the fleet's prior with every reading of `path`, and carry the result forward to `limit`.

    `path` and `limit` must be in the units of the fleet's own paths.
    `noise_factor` multiplies the fleet's standard deviation of a reading.
    Time grows with the number of readings. Thin a sensor's record first: its errors are not independent.
    """
    require_kind(fleet, Fleet, "fleet", "what fleet_prior(fits) returns")
    require_kind(path, CrackPath, "path", "a CrackPath(ages, lengths)")
    limit = as_number(limit, "limit")
    fleet = replace(fleet, noise_sd=as_positive(noise_factor, "noise_factor") * fleet.noise_sd)
    shortest, longest = fleet.span
    if path.start < shortest / 3 or limit > 3 * longest:
        raise ValueError(
            f"The prior was learnt from cracks of {shortest:g} to {longest:g}, and cannot speak for one that grows "
            f"from {path.start:g} to {limit:g}. Give the path and the limit in the fleet's own unit."
        )
    if path.outcome(limit)[1]:
        raise ValueError("This crack has already reached the limit. Use path.until(age) for an earlier view.")
    posterior = _posterior(fleet, path, limit)
    age, log_life, marginal = float(path.ages[-1]), posterior.grid["log_life"], posterior.marginal("log_life")
    cdf = integrate.cumulative_simpson(marginal, x=log_life, initial=0)
    cdf = np.maximum.accumulate(np.clip(cdf / cdf[-1], 0, 1))
    life = np.exp(log_life)
    return Forecast(age, posterior, np.maximum(life - age, 0), marginal / life, cdf)


def leave_one_out(
    paths: Sequence[CrackPath], limit: float, noise_factor: float = 1.0
) -> list[dict[float, Forecast]]:
    """For each unit, {age: forecast} at every inspection that it passed, with a prior from the others alone.

    Each forecast uses all the readings before it, so time grows with the square of their number.
    """
    paths = as_list_of(paths, CrackPath, "paths", "a CrackPath(ages, lengths)")
    fits = [fit_path(path) for path in paths]
    histories = []
    for unit, path in enumerate(paths):
        fleet = fleet_prior(fits[:unit] + fits[unit + 1 :])
        path.outcome(limit)  # refuses a limit that no inspection could pass
        passed = path.ages[np.maximum.accumulate(path.lengths) < limit]
        histories.append(
            {float(age): forecast(fleet, path.until(age), limit, noise_factor) for age in passed}
        )
    return histories
