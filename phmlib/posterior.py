"""Bayes' rule for continuous parameters, on a grid and in logs (lesson 5b).

Integrals use the trapezium rule, so a grid may be uneven. The grid is also the prior's range: values
beyond its ends are ruled out, and `GridPosterior.edge_height` shows whether that matters.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from math import prod

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate, special

from phmlib.descriptors import unit_free
from phmlib.results import Result
from phmlib.validation import Floats, as_floats, as_sample, require_function, require_level

GridFunction = Callable[..., ArrayLike]

_MOST_POINTS = 10**7  # 80 MB for each array over the grid
_FEWEST_EFFECTIVE_POINTS = 3  # reached by a normal density when the step is about 1.2 sd


def _widths(points: Floats) -> Floats:
    """The length that each point stands for: half the gap on either side."""
    half_gaps = np.diff(points) / 2
    return np.asarray(np.append(half_gaps, 0) + np.append(0, half_gaps))


def _volumes(grid: Mapping[str, Floats]) -> Floats:
    return reduce(np.multiply.outer, map(_widths, grid.values()))


def _evaluate(function: GridFunction, grid: Mapping[str, Floats], *observation: object) -> Floats:
    """Call `function` with each parameter as a keyword, shaped to broadcast over the whole grid."""
    mesh = dict(zip(grid, np.meshgrid(*grid.values(), indexing="ij", sparse=True), strict=True))
    shape = tuple(points.size for points in grid.values())
    # Far from the data, log(0) and overflow give -inf, which rightly rules a point out.
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        values = np.asarray(function(*observation, **mesh), dtype=float)
    if values.ndim not in (0, len(shape)) or any(
        size not in (1, full) for size, full in zip(values.shape, shape, strict=False)
    ):
        raise ValueError(
            f"The function returned shape {values.shape} on a grid of shape {shape}. "
            "Return one value for each grid point, and do not sum over the grid."
        )
    return np.broadcast_to(values, shape)


def _require_log_density(values: Floats, grid: Mapping[str, Floats], name: str) -> None:
    valid = values < np.inf
    if not valid.all():
        index = np.unravel_index(np.argmin(valid), valid.shape)
        place = ", ".join(f"{key} = {grid[key][i]:g}" for key, i in zip(grid, index, strict=True))
        raise ValueError(
            f"{name} is {values[index]} at {place}. Keep the grid where the model is defined and its "
            "density is finite: start a scale above 0, for example."
        )


@dataclass(frozen=True, eq=False)
class GridPosterior(Result):
    """Belief about parameters, as a normalised density with one array axis for each entry of `grid`.

    `log_evidence` is ln K, the log density of all `n` observations so far, averaged over the prior.
    Where there is only one parameter, its name may be left out of the methods.
    """

    grid: Mapping[str, Floats] = field(repr=False)
    log_density: Floats = field(repr=False)
    n: int
    log_evidence: float

    @property
    def density(self) -> Floats:
        """The joint density at each grid point."""
        return np.exp(self.log_density)

    @property
    def mass(self) -> Floats:
        """The probability that each grid point stands for. These sum to 1."""
        return self.density * _volumes(self.grid)

    @property
    def mode(self) -> dict[str, float]:
        """The grid point of highest joint density (the first, if several tie)."""
        index = np.unravel_index(np.argmax(self.log_density), self.log_density.shape)
        return {name: float(self.grid[name][i]) for name, i in zip(self.grid, index, strict=True)}

    def update(self, log_likelihood: GridFunction, data: ArrayLike) -> "GridPosterior":
        """A new posterior after `data`: one number, a list of numbers, or a table with a row for each.

        `log_likelihood(y, **parameters)` is ln f(y | parameters) for one observation. The observations
        must be independent given the parameters; then any order or grouping gives the same result.
        """
        require_function(log_likelihood, "log_likelihood", "y", keywords=self.grid)
        observations = np.atleast_1d(as_floats(data, "data"))
        log_joint = self.log_density.copy()
        for position, y in enumerate(observations):
            log_factor = _evaluate(log_likelihood, self.grid, y)
            _require_log_density(log_factor, self.grid, f"log_likelihood of {y}")
            log_joint += log_factor
            if log_joint.max() == -np.inf:
                raise ValueError(
                    f"The data are impossible under the prior: after observation {y} (position {position}) "
                    "no grid point is left. Check that value, widen the prior and the grid, or use logpdf "
                    "where log(pdf) may have underflowed."
                )
        log_density, log_constant = _normalise(log_joint, self.grid)
        return GridPosterior(
            self.grid, log_density, self.n + len(observations), self.log_evidence + log_constant
        )

    def expectation(self, g: GridFunction) -> float:
        """The posterior mean of `g(**parameters)`. With g a reliability, this is the predictive one."""
        require_function(g, "g", keywords=self.grid)
        mass = self.mass
        values = as_floats(_evaluate(g, self.grid)[mass > 0], "g, evaluated on the grid,")
        return float(np.sum(values * mass[mass > 0]))

    def marginal(self, name: str | None = None) -> Floats:
        """The density of one parameter at its grid points, with the others integrated out."""
        name = self._parameter(name)
        others = tuple(axis for axis, other in enumerate(self.grid) if other != name)
        return np.asarray(self.mass.sum(axis=others) / _widths(self.grid[name]))

    def mean(self, name: str | None = None) -> float:
        """The posterior mean of one parameter."""
        points = self.grid[self._parameter(name)]
        return float(np.trapezoid(points * self.marginal(name), points))

    def sd(self, name: str | None = None) -> float:
        """The posterior standard deviation of one parameter."""
        points = self.grid[self._parameter(name)]
        offsets, unit = unit_free(points - self.mean(name))
        return unit * float(np.sqrt(np.trapezoid(offsets**2 * self.marginal(name), points)))

    def credible_interval(self, name: str | None = None, *, level: float = 0.95) -> tuple[float, float]:
        """The range that holds probability `level`, with equal probability left out on each side.

        For a bell-shaped marginal, a step of sd / 4 puts the ends of a 95% interval within 0.03 sd.
        """
        require_level(level, "level")
        points = self.grid[self._parameter(name)]
        cdf = integrate.cumulative_trapezoid(self.marginal(name), points, initial=0)
        lower, upper = np.interp([(1 - level) / 2, (1 + level) / 2], cdf, points)
        return float(lower), float(upper)

    def edge_height(self, name: str | None = None) -> float:
        """The marginal's height at the higher end of its grid, as a share of its peak.

        Unless this is near 0 or that end is a real limit, the grid is cutting the posterior off: widen it.
        """
        density = self.marginal(name)
        return float(max(density[0], density[-1]) / density.max())

    def rows(self) -> dict[str, object]:
        rows = super().rows()
        for name in self.grid:
            lower, upper = self.credible_interval(name)
            rows[f"{name}: mean"] = self.mean(name)
            rows[f"{name}: sd"] = self.sd(name)
            rows[f"{name}: 95% credible interval"] = f"{lower:.6g} to {upper:.6g}"
            rows[f"{name}: height at grid edge"] = f"{self.edge_height(name):.1%} of peak"
        return rows

    def _parameter(self, name: str | None) -> str:
        if name is None and len(self.grid) == 1:
            return next(iter(self.grid))
        if not isinstance(name, str) or name not in self.grid:
            raise ValueError(f"Name one of the parameters {list(self.grid)}, not {name!r}.")
        return name


def _normalise(log_values: Floats, grid: Mapping[str, Floats]) -> tuple[Floats, float]:
    """The log density with unit area, and the log of the area that was divided out."""
    log_mass = log_values + np.log(_volumes(grid))
    log_constant = float(special.logsumexp(log_mass))
    _require_resolved(np.exp(log_mass - log_constant), grid)
    return log_values - log_constant, log_constant


def _require_resolved(mass: Floats, grid: Mapping[str, Floats]) -> None:
    """Refuse a density that falls between the grid points, whose sd and evidence would be wrong."""
    for axis, name in enumerate(grid):
        # Counting along each grid line, not in the marginal, also catches a thin diagonal ridge.
        line_mass, squares = mass.sum(axis=axis), np.sum(mass**2, axis=axis)
        concentration = np.sum(squares / np.where(line_mass > 0, line_mass, 1))
        if concentration > 1 / _FEWEST_EFFECTIVE_POINTS:
            peak = grid[name][np.unravel_index(np.argmax(mass), mass.shape)[axis]]
            raise ValueError(
                f"The probability rests on fewer than {_FEWEST_EFFECTIVE_POINTS} grid points along {name}, "
                f"near {peak:g}. Use more points there or, if that is an end of the grid, extend the grid."
            )


def grid_prior(grid: Mapping[str, ArrayLike], log_prior: GridFunction | None = None) -> GridPosterior:
    """Belief before any data, ready to `update`. The whole grid may have up to 10^7 points.

    `grid` maps each parameter's name to its increasing values. `log_prior(**parameters)` is the log of the
    prior density, up to a constant. Without it the density is flat, however the points are spaced.

    >>> prior = grid_prior({"p": np.linspace(0, 1, 201)})
    >>> posterior = prior.update(lambda y, p: np.log(p if y else 1 - p), [1, 0, 0])
    >>> round(posterior.mean(), 3), round(posterior.sd(), 3)
    (0.4, 0.2)
    """
    if not isinstance(grid, Mapping) or not grid:
        raise ValueError('grid must name each parameter, as in {"scale": np.linspace(500, 2000, 200)}.')
    axes = {
        name: as_sample(values, f"The grid of {name}", at_least=4).copy() for name, values in grid.items()
    }
    for name, points in axes.items():
        if (np.diff(points) <= 0).any():
            raise ValueError(f"The grid of {name} must increase. Sort it and remove repeats.")
        points.flags.writeable = False  # every later posterior shares these arrays
    size = prod(points.size for points in axes.values())
    if size > _MOST_POINTS:
        raise ValueError(f"The grid has {size:,} points and the limit is {_MOST_POINTS:,}. Use fewer.")
    log_prior = (lambda **_: 0.0) if log_prior is None else log_prior
    require_function(log_prior, "log_prior", keywords=axes)
    log_values = _evaluate(log_prior, axes)
    _require_log_density(log_values, axes, "log_prior")
    if log_values.max() == -np.inf:
        raise ValueError("The prior is zero all over the grid. Move the grid to where the prior lies.")
    return GridPosterior(axes, _normalise(log_values, axes)[0], n=0, log_evidence=0.0)
