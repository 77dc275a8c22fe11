"""Young's modulus, Poisson's ratio and the noise level, from natural frequencies (lessons 10a and 10b).

A *model* is a function of E (psi) and nu that returns one frequency (Hz) for each mode, and accepts arrays.
*Frequencies* are a table with a row for each specimen and a column for each of the model's modes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize

from phmlib.bar import Values
from phmlib.posterior import GridPosterior, grid_prior
from phmlib.results import Result
from phmlib.validation import (
    Floats,
    as_floats,
    as_parameter,
    number_or_array,
    require_broadcast,
    require_function,
    require_moderate,
)

Model = Callable[[Values, Values], Sequence[Values]]

# The ranges of three independent uniform priors. log_sigma is the logarithm to base 10.
PRIOR = MappingProxyType({"E": (100_000.0, 130_000.0), "nu": (0.0, 0.45), "log_sigma": (-5.0, 5.0)})
_GRID_POINTS = {"E": 121, "nu": 91, "log_sigma": 201}
_WORST_SURROGATE_MISS = 1e-3  # relative; the lesson's cubics miss by 5e-5
_FURTHEST_OUTSIDE = 1.1  # a mode's mean may lie this factor beyond what the prior allows, as noise
_LN_ROOT_2PI = float(np.log(2 * np.pi)) / 2  # the constant that log_posterior drops, for each residual


def synthetic_frequencies() -> Floats:
    """First bending and torsion frequencies of nine foam bars, in Hz. They are not measurements.

    Nine (E, nu) pairs from a study in *Linking Models and Experiments, Volume 2* (Society for Experimental
    Mechanics) were passed through `Bar().formulas`, and the results rounded to 0.1 Hz.
    """
    bending = [160.5, 154.9, 157.1, 147.8, 158.4, 152.7, 151.4, 152.6, 153.7]
    torsion = [659.0, 635.5, 645.6, 608.1, 650.4, 627.7, 621.6, 626.4, 632.2]
    return np.column_stack([bending, torsion])


def shear_modulus(E: Values, nu: Values) -> Values:
    """G = E / (2(1 + nu)) for an isotropic material, in the unit of E."""
    E, nu = as_floats(E, "E"), as_floats(nu, "nu")
    require_broadcast(E=E, nu=nu)
    return number_or_array(E / (2 * (1 + nu)))


def fit_surrogate(costly: Callable[[float, float], ArrayLike | Sequence[Values]]) -> Model:
    """A quick model from seven runs of `costly(E, nu)`, a linear elastic model of one material.

    Such frequencies are exactly sqrt(E) g(nu), so only g is fitted: a cubic for each mode. `costly` must
    return its modes in order of shape, never sorted. Outside the prior's range of nu the surrogate gives nan.
    """
    require_function(costly, "costly", "E", "nu")
    E, (low, high) = PRIOR["E"][0], PRIOR["nu"]
    nodes = np.linspace(low, high, 7)
    runs = np.array([costly(E, nu) for nu in nodes])
    g = as_parameter(runs, "The model's frequencies", positive=True) / np.sqrt(E)
    g = g.reshape(7, -1)
    coefficients = np.polyfit(nodes, g, 3)
    if (miss := np.abs(np.vander(nodes, 4) @ coefficients / g - 1).max()) > _WORST_SURROGATE_MISS:
        raise ValueError(
            f"A cubic in nu misses these runs by {miss:.2%}. Two modes may have swapped places: "
            "return them in order of shape, not of frequency."
        )
    cubics = coefficients.T.tolist()

    def surrogate(E: Values, nu: Values) -> list[Values]:
        E, nu = np.asarray(E, dtype=float), np.asarray(nu, dtype=float)
        root = np.sqrt(E) * np.where((low <= nu) & (nu <= high), 1, np.nan)
        return [root * (((a * nu + b) * nu + c) * nu + d) for a, b, c, d in cubics]

    return surrogate


def _as_table(frequencies: ArrayLike, model: Model) -> Floats:
    table = np.atleast_2d(as_parameter(frequencies, "frequencies", positive=True))
    require_function(model, "model", "E", "nu")
    modes = len(model(PRIOR["E"][0], PRIOR["nu"][0]))
    if table.shape[1:] != (modes,) or table.size == 0:
        raise ValueError(
            f"frequencies has shape {table.shape}. Give a row for each specimen, with one column for each "
            f"of the model's {modes} mode(s)."
        )
    require_moderate(table, "frequencies")
    return table


def _require_within_reach(means: Floats, model: Model) -> None:
    """A posterior would explain swapped modes or wrong units as enormous noise, and look respectable."""
    corners = np.array([model(E, nu) for E in PRIOR["E"] for nu in PRIOR["nu"]])
    for mode, (mean, low, high) in enumerate(
        zip(means, corners.min(0), corners.max(0), strict=True), start=1
    ):
        if not low / _FURTHEST_OUTSIDE <= mean <= high * _FURTHEST_OUTSIDE:
            raise ValueError(
                f"Mode {mode} averages {mean:.4g} Hz, but the prior allows only {low:.4g} to {high:.4g} Hz. "
                "Check the bar's size, the units and the order of the modes."
            )


@dataclass(frozen=True)
class BestFit(Result):
    """The least-squares constants, and the root mean square of the relative residuals that they leave."""

    E: float
    nu: float
    rms_residual: float


def least_squares(frequencies: ArrayLike, model: Model) -> BestFit:
    """Minimise the sum of squared relative residuals, within the prior's ranges."""
    table = _as_table(frequencies, model)
    low, high = np.transpose([PRIOR["E"], PRIOR["nu"]])

    def residuals(constants: Floats) -> Floats:
        return np.ravel(table / np.array(model(*constants)) - 1)

    found = optimize.least_squares(
        residuals,
        (low + high) / 2,
        bounds=(low, high),
        x_scale=high - low,
        ftol=1e-14,
        xtol=1e-14,
        gtol=1e-14,
    )
    if np.linalg.matrix_rank(found.jac * (high - low), rtol=1e-6) < 2:
        raise ValueError("These modes cannot separate E from nu. Include a bending mode and a torsion mode.")
    if not found.success or found.active_mask.any():
        raise ValueError(
            f"There is no best fit inside E = {PRIOR['E']} psi and nu = {PRIOR['nu']}. "
            "Check the bar's size, the units and the order of the modes."
        )
    return BestFit(float(found.x[0]), float(found.x[1]), float(np.sqrt(np.mean(found.fun**2))))


def log_posterior(frequencies: ArrayLike, model: Model) -> Callable[..., Floats]:
    """The function ln f(E, nu, log_sigma | frequencies), up to a constant. It is -inf outside `PRIOR`.

    The relative residuals r = observed / calculated - 1 are taken as independent N(0, sigma²).
    """
    table = _as_table(frequencies, model)
    means, variances = table.mean(axis=0), table.var(axis=0)
    _require_within_reach(means, model)

    def log_density(E: Values, nu: Values, log_sigma: Values) -> Floats:
        # A mode's mean and variance are all that its sum of r² needs, however many specimens there are.
        sum_of_squares = len(table) * sum(
            ((mean - f) ** 2 + variance) / f**2
            for mean, variance, f in zip(means, variances, model(E, nu), strict=True)
        )
        ln_sigma = log_sigma * np.log(10)
        log_likelihood = -table.size * ln_sigma - sum_of_squares / 2 * np.exp(-2 * ln_sigma)
        allowed = _within(E, "E") & _within(nu, "nu") & _within(log_sigma, "log_sigma")
        return np.where(allowed, log_likelihood, -np.inf)

    return log_density


def _within(values: Values, name: str) -> np.ndarray | bool:
    low, high = PRIOR[name]
    return (low <= values) & (values <= high)


def grid_posterior(frequencies: ArrayLike, model: Model) -> GridPosterior:
    """The posterior of E, nu and log_sigma by quadrature over the whole prior, on 2.2 million points.

    A posterior too narrow for this grid, as from over about 25 specimens of two modes, is refused;
    `slice_sampling.sample` has no such limit.
    """
    table = _as_table(frequencies, model)
    if len(table) < 2:
        raise ValueError(
            "One specimen can be fitted almost exactly, and the posterior then has a neck that a grid "
            "misses. Add specimens, or pass log_posterior(frequencies, model) to slice_sampling.sample."
        )
    prior = grid_prior({name: np.linspace(*PRIOR[name], points) for name, points in _GRID_POINTS.items()})
    # The whole table goes in as one observation, which saves a pass over the grid for each specimen.
    posterior = prior.update(lambda rows, **point: log_posterior(rows, model)(**point), [table])
    return replace(posterior, n=len(table), log_evidence=posterior.log_evidence - table.size * _LN_ROOT_2PI)
