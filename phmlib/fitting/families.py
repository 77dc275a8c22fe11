"""What fitting needs to know about each family.

These methods do the arithmetic themselves because freezing a SciPy distribution takes longer than a fit.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from scipy import special

from phmlib import distributions
from phmlib.distributions import Distribution
from phmlib.fitting import moments
from phmlib.fitting.beta_likelihood import beta_information, beta_mle
from phmlib.fitting.location_scale import (
    EXTREME_VALUE,
    NORMAL,
    Standard,
    best_location,
    best_location_and_spread,
    log_terms,
    surface,
)
from phmlib.fitting.newton import symmetric
from phmlib.fitting.observations import Observations, dot
from phmlib.fitting.weibull_profile import weibull_mle
from phmlib.validation import Floats, as_bounds

# In the order of `Family.parameters`. Each is a number, or an array with one entry for each sample.
Params = tuple[Any, ...]
Bounds = tuple[float, float]

# Within this range the ratio of any two values, and the square of any one, is an ordinary float.
_SMALLEST, _LARGEST = 1e-100, 1e100


class Family(ABC):
    name: str
    parameters: tuple[str, ...]
    signed: tuple[str, ...] = ()  # the parameters that need not be positive

    @abstractmethod
    def require_support(self, data: Observations, name: str = "x") -> None:
        """Refuse data that this family cannot have produced."""

    def has_estimate(self, data: Observations) -> Any:
        """Whether each sample determines the parameters."""
        return data.shows_spread() if len(self.parameters) > 1 else data.failures > 0

    @abstractmethod
    def freeze(self, params: Params) -> Distribution: ...

    @abstractmethod
    def match_moments(self, mean: Any, sd: Any) -> Params:
        """A family with one parameter matches the mean."""

    @abstractmethod
    def maximise(self, data: Observations) -> Params: ...

    @abstractmethod
    def log_likelihood(self, data: Observations, params: Params) -> Any: ...

    @abstractmethod
    def covariance(self, data: Observations, params: Params) -> Floats:
        """The inverse of the observed information, for one sample at its maximum."""

    @abstractmethod
    def cdf(self, x: Floats, params: Params) -> Floats: ...

    @abstractmethod
    def draw(self, params: Params, size: tuple[int, ...], rng: np.random.Generator) -> Floats: ...


def _per_unit(value: Any) -> Floats:
    """Give each sample's parameter an axis to run along its units."""
    return np.asarray(value)[..., None]


class LocationScale(Family):
    """A family in which z = (y - location) / spread is `standard`. For a life, y is ln x."""

    standard: Standard
    is_life = True

    @abstractmethod
    def location_and_spread(self, *params: Any) -> tuple[Any, Any]: ...

    @abstractmethod
    def sensitivity(self, *params: Any) -> list[list[float]]:
        """The derivatives of each parameter by a and b, when z is changed to b z - a."""

    def require_support(self, data: Observations, name: str = "x") -> None:
        lowest, highest = data.values.min(), data.values.max()
        if self.is_life and lowest <= 0:
            raise ValueError(
                f"The {self.name} family needs values above zero, but {name} has {lowest:g} at position "
                f"{data.values.argmin()}. Correct or remove it, or use the normal if the quantity has a sign."
            )
        if self.is_life and data.after is not None and ((data.after < 0) & (data.after > -np.inf)).any():
            raise ValueError("after holds a negative age. Use 0 for a unit that was never seen working.")
        if max(highest, -lowest) > _LARGEST or (self.is_life and lowest < _SMALLEST):
            raise ValueError(
                f"{name} runs from {lowest:g} to {highest:g}. Choose a unit that brings its size between "
                f"{_SMALLEST:g} and {_LARGEST:g}."
            )

    def y(self, data: Observations) -> Observations:
        return data.in_logs() if self.is_life else data

    def z(self, data: Observations, params: Params) -> Observations:
        return self.y(data).standardised(*self.location_and_spread(*params))

    def x_at(self, z: Any, params: Params) -> Any:
        location, spread = self.location_and_spread(*params)
        return np.exp(location + spread * z) if self.is_life else location + spread * z

    def has_estimate(self, data: Observations) -> Any:
        enough = super().has_estimate(data)
        if data.after is None:
            return enough
        y = self.y(data)
        return enough & (
            y.shows_ageing() if len(self.parameters) > 1 else np.isfinite(y.reached).any(axis=-1)
        )

    def log_likelihood(self, data: Observations, params: Params) -> Any:
        y, timed = self.y(data), data.weighted(data.timed)
        location, spread = self.location_and_spread(*params)
        of_z = data.total(log_terms(self.standard, y.standardised(location, spread)))
        # A density of x is the density of z times dz/dx, which is 1 / spread, or 1 / (spread x) for a life.
        return of_z - timed.sum(axis=-1) * np.log(spread) - (dot(y.values, timed) if self.is_life else 0)

    def covariance_of_a_and_b(self, data: Observations, params: Params) -> Floats:
        with np.errstate(all="ignore"):
            _, _, information = surface(self.standard, self.z(data, params), np.array([0.0, 1.0]))
        return np.asarray(np.linalg.inv(information[: len(params), : len(params)]), dtype=float)

    def covariance(self, data: Observations, params: Params) -> Floats:
        sensitivity = np.array(self.sensitivity(*params))
        return np.asarray(sensitivity @ self.covariance_of_a_and_b(data, params) @ sensitivity.T)

    def cdf(self, x: Floats, params: Params) -> Floats:
        return self.standard.cdf(self.z(Observations.exact(x), params).values)

    def draw(self, params: Params, size: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return np.asarray(self.x_at(self.standard.draw(rng, size), params))


class Normal(LocationScale):
    name, parameters, signed = "normal", ("mu", "sigma"), ("mu",)
    standard, is_life = NORMAL, False

    def freeze(self, params: Params) -> Distribution:
        return distributions.normal(*params)

    def match_moments(self, mean: Any, sd: Any) -> Params:
        return mean, sd

    def maximise(self, data: Observations) -> Params:
        return best_location_and_spread(NORMAL, self.y(data))

    def location_and_spread(self, *params: Any) -> tuple[Any, Any]:
        return params[0], params[1]

    def sensitivity(self, *params: Any) -> list[list[float]]:
        _, spread = params
        return [[spread, 0], [0, -spread]]


class Lognormal(Normal):
    name, parameters, signed = "lognormal", ("lam", "zeta"), ("lam",)
    is_life = True

    def freeze(self, params: Params) -> Distribution:
        return distributions.lognormal(*params)

    def match_moments(self, mean: Any, sd: Any) -> Params:
        return moments.lognormal_moments(mean, sd)


class Weibull(LocationScale):
    name, parameters, standard = "weibull", ("shape", "scale"), EXTREME_VALUE

    def freeze(self, params: Params) -> Distribution:
        return distributions.weibull(*params)

    def match_moments(self, mean: Any, sd: Any) -> Params:
        return moments.weibull_moments(mean, sd)

    def maximise(self, data: Observations) -> Params:
        if data.after is None:
            return weibull_mle(data)
        location, spread = best_location_and_spread(EXTREME_VALUE, data.in_logs())
        return 1 / spread, np.exp(location)

    def location_and_spread(self, *params: Any) -> tuple[Any, Any]:
        shape, scale = params
        return np.log(scale), 1 / shape

    def sensitivity(self, *params: Any) -> list[list[float]]:
        shape, scale = params
        return [[0, shape], [scale / shape, 0]]


def _scale_to_the_shape(data: Observations, shape: int) -> Any:
    """The most likely scale^k of a Weibull whose shape k is known: sum(x^k) / failures, if no x is in doubt."""
    if data.after is None:
        return data.total(data.values**shape) / data.failures
    least = data.total(np.maximum(data.after, 0) ** shape) / data.failures
    return np.exp(shape * best_location(EXTREME_VALUE, data.in_logs(), np.log(least) / shape, 1 / shape))


class Exponential(LocationScale):
    """A Weibull with shape 1 and scale 1 / rate."""

    name, parameters, standard = "exponential", ("rate",), EXTREME_VALUE

    def freeze(self, params: Params) -> Distribution:
        return distributions.exponential(*params)

    def match_moments(self, mean: Any, sd: Any) -> Params:
        return (1 / mean,)

    def maximise(self, data: Observations) -> Params:
        return (1 / _scale_to_the_shape(data, 1),)

    def location_and_spread(self, *params: Any) -> tuple[Any, Any]:
        return -np.log(params[0]), 1.0

    def sensitivity(self, *params: Any) -> list[list[float]]:
        return [[-params[0]]]


class Rayleigh(LocationScale):
    """A Weibull with shape 2 and scale alpha sqrt(2)."""

    name, parameters, standard = "rayleigh", ("alpha",), EXTREME_VALUE

    def freeze(self, params: Params) -> Distribution:
        return distributions.rayleigh(*params)

    def match_moments(self, mean: Any, sd: Any) -> Params:
        return (mean * np.sqrt(2 / np.pi),)

    def maximise(self, data: Observations) -> Params:
        return (np.sqrt(_scale_to_the_shape(data, 2) / 2),)

    def location_and_spread(self, *params: Any) -> tuple[Any, Any]:
        return np.log(params[0] * np.sqrt(2)), 0.5

    def sensitivity(self, *params: Any) -> list[list[float]]:
        return [[params[0] / 2]]


class Beta(Family):
    """The bounds are known, not fitted: with them free the likelihood has no maximum."""

    name, parameters = "beta", ("q", "r")

    def __init__(self, bounds: Bounds = (0.0, 1.0)) -> None:
        self.a, self.b = as_bounds(bounds)
        self.width = self.b - self.a

    def require_support(self, data: Observations, name: str = "x") -> None:
        if data.censored:
            raise ValueError('The beta is fitted to complete samples only. For lives, use "weibull".')
        outside = (data.values <= self.a) | (data.values >= self.b)
        if outside.any():
            raise ValueError(
                f"{name} has {data.values[outside][0]:g}, which is not strictly between {self.a:g} and "
                f"{self.b:g}. Pass the quantity's physical limits as bounds=(a, b)."
            )

    def freeze(self, params: Params) -> Distribution:
        return distributions.beta(params[0], params[1], self.a, self.b)

    def match_moments(self, mean: Any, sd: Any) -> Params:
        return moments.beta_moments((mean - self.a) / self.width, sd / self.width)

    def _mean_logs(self, data: Observations) -> tuple[Any, Any]:
        """The means of ln u and ln(1 - u), for u on (0, 1): all that the likelihood needs of the data."""
        u, rest = (data.values - self.a) / self.width, (self.b - data.values) / self.width
        return data.total(np.log(u)) / data.units, data.total(np.log(rest)) / data.units

    def maximise(self, data: Observations) -> Params:
        return beta_mle(*self._mean_logs(data))

    def log_likelihood(self, data: Observations, params: Params) -> Any:
        (q, r), (log_u, log_rest) = params, self._mean_logs(data)
        return data.units * ((q - 1) * log_u + (r - 1) * log_rest - special.betaln(q, r) - np.log(self.width))

    def covariance(self, data: Observations, params: Params) -> Floats:
        return np.asarray(np.linalg.inv(data.units * symmetric(*beta_information(*params))), dtype=float)

    def cdf(self, x: Floats, params: Params) -> Floats:
        q, r = params
        return np.asarray(special.betainc(_per_unit(q), _per_unit(r), (x - self.a) / self.width))

    def draw(self, params: Params, size: tuple[int, ...], rng: np.random.Generator) -> Floats:
        x = self.a + self.width * rng.beta(params[0], params[1], size)
        # A U-shaped beta gives draws that round onto a bound, where the likelihood is infinite.
        return np.asarray(np.clip(x, np.nextafter(self.a, self.b), np.nextafter(self.b, self.a)))


FAMILIES = {each.name: each for each in (Normal(), Lognormal(), Beta(), Exponential(), Weibull(), Rayleigh())}


def family_named(name: str, bounds: Bounds | None = None) -> Family:
    if not isinstance(name, str) or name.lower() not in FAMILIES:
        raise ValueError(f"family must be one of {', '.join(map(repr, FAMILIES))}, not {name!r:.40}.")
    family = FAMILIES[name.lower()]
    if bounds is None:
        return family
    if not isinstance(family, Beta):
        raise ValueError(f"Only the beta has bounds. Leave them out for the {family.name}.")
    return Beta(bounds)
