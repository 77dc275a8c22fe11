"""Mixtures of normal distributions: averaged forecasts, and operating regimes counted by BIC (lesson 7)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

from phmlib.results import Result
from phmlib.validation import (
    Floats,
    as_count,
    as_floats,
    as_parameter,
    as_positive,
    as_sample,
    as_weights,
    require_level,
    require_moderate,
    require_rng,
    require_spread,
)

_MOST_TERMS = 10**7  # values times components: 80 MB for each working array
_WIDEST_RANGE = 10**4  # interquartile ranges; beyond this the search stalls far from any peak


def _log_normal(z: Floats, sds: Floats) -> Floats:
    return np.asarray(-(z**2) / 2 - np.log(sds * np.sqrt(2 * np.pi)))


@dataclass(frozen=True, eq=False)
class Mixture(Result):
    """With probability `weights[j]`, a value comes from N(means[j], sds[j]^2). Make one with `mixture`."""

    weights: Floats
    means: Floats
    sds: Floats

    @property
    def mean(self) -> float:
        return float(self.weights @ self.means)

    @property
    def within(self) -> float:
        """The part of the variance that would remain, on average, if the component were known."""
        return float(self.weights @ self.sds**2)

    @property
    def between(self) -> float:
        """The part of the variance that comes from the components' different means."""
        return float(self.weights @ (self.means - self.mean) ** 2)

    @property
    def sd(self) -> float:
        return float(np.sqrt(self.within + self.between))

    def logpdf(self, x: ArrayLike) -> Floats:
        """The log of the density. Its sum over data that were not fitted is a held-out score."""
        terms = _log_normal(self._standardise(x), self.sds)
        return np.asarray(special.logsumexp(terms, b=self.weights, axis=-1))

    def pdf(self, x: ArrayLike) -> Floats:
        return np.exp(self.logpdf(x))

    def cdf(self, x: ArrayLike) -> Floats:
        return np.asarray(special.ndtr(self._standardise(x))) @ self.weights

    def quantile(self, alpha: float) -> float:
        """The value with probability `alpha` below it."""
        require_level(alpha, "alpha")
        # The answer lies among the components' own quantiles; the margin allows for rounding.
        own = self.means + self.sds * special.ndtri(alpha)
        low, high = np.min(own - self.sds), np.max(own + self.sds)
        tolerance = 1e-12 * self.sds.min()
        return float(optimize.brentq(lambda x: float(self.cdf(x)) - alpha, low, high, xtol=tolerance))

    def _standardise(self, x: ArrayLike) -> Floats:
        values = as_floats(x, "x")
        _require_room(values.size, self.weights.size)
        return (values[..., None] - self.means) / self.sds


def _require_room(values: int, components: int) -> None:
    if values * components > _MOST_TERMS:
        raise ValueError(
            f"{values:,} values times {components} components is over the limit of {_MOST_TERMS:,}. "
            "Pass fewer values."
        )


def mixture(weights: ArrayLike, means: ArrayLike, sds: ArrayLike) -> Mixture:
    """A mixture of normal distributions, given their standard deviations (not their variances).

    >>> life = mixture([0.7, 0.3], means=[100, 140], sds=[10, 20])
    >>> round(life.within), round(life.between), round(life.quantile(0.05), 2)
    (190, 336, 85.25)
    """
    centres, spreads = as_sample(means, "means"), as_parameter(sds, "sds", positive=True)
    if spreads.shape != centres.shape:
        raise ValueError(f"sds must be a list of {centres.size} value(s), one for each of the means.")
    require_moderate(spreads, "sds")
    require_moderate(np.hypot(centres, spreads), "means")
    return Mixture(as_weights(weights, "weights", centres.size), centres.copy(), spreads.copy())


@dataclass(frozen=True, eq=False)
class MixtureFit(Result):
    """A fitted mixture, in order of its means. A lower `bic` is better.

    `at_floor` says that a component would have been narrower if allowed: suspect a spike on a few values.
    """

    mixture: Mixture
    log_likelihood: float
    bic: float
    at_floor: bool


def _unpack(parameters: Floats) -> tuple[Floats, Floats, Floats]:
    """Log weights, means and sds. Searching in logs keeps the weights and sds above zero."""
    scores, means, log_sds = parameters.reshape(3, -1, 1)
    return scores - np.logaddexp.reduce(scores), means, np.exp(log_sds)


def _loss_and_slopes(parameters: Floats, x: Floats) -> tuple[float, Floats]:
    """Minus the mean log-likelihood, and its derivatives. Arrays have a row for each component."""
    log_weights, means, sds = _unpack(parameters)
    z = (x - means) / sds
    log_joint = log_weights + _log_normal(z, sds)
    log_density = np.logaddexp.reduce(log_joint)
    membership = np.exp(log_joint - log_density)  # Bayes' rule: P(component | value)
    slopes = np.array([membership - np.exp(log_weights), membership * z / sds, membership * (z**2 - 1)])
    return -float(log_density.mean()), -slopes.mean(axis=2).ravel()


def fit_mixture(
    x: ArrayLike, components: int, *, min_sd: float, rng: np.random.Generator, starts: int = 8
) -> MixtureFit:
    """Fit normal components to independent values by maximum likelihood, none narrower than `min_sd`.

    Without that floor the likelihood has no maximum; the sensor's own noise is a sensible choice. The
    likelihood has several peaks, and the best of `starts` searches may not be the highest of all.
    Values times components may be up to 10^7.
    """
    components, starts = as_count(components, "components", 1), as_count(starts, "starts", 1)
    require_rng(rng)
    sample = as_sample(x, "x", at_least=3 * components)
    require_spread(sample, "mixture")
    require_moderate(sample, "x")
    _require_room(sample.size, components)
    lower, upper = np.quantile(np.unique(sample), [0.25, 0.75])  # a stuck reading counts only once
    if np.ptp(sample) > _WIDEST_RANGE * (upper - lower):
        raise ValueError(
            f"x runs from {sample.min():g} to {sample.max():g}, too far beyond its bulk, {lower:g} to "
            f"{upper:g}, for a sound fit. Remove any code for a missing reading, or fit the logarithms."
        )
    # In standard units the search behaves alike for amperes and for microamperes.
    centre, unit = sample.mean(), sample.std()
    z = (sample - centre) / unit
    log_floor = np.log(as_positive(min_sd, "min_sd") / unit)
    limits = [(-30, 30), (z.min(), z.max()), (log_floor, max(log_floor, np.log(np.ptp(z))) + 1)]
    bounds = [pair for pair in limits for _ in range(components)]

    searches = []
    for _ in range(starts):
        means = np.quantile(z, rng.random(components))
        log_sds = np.full(components, max(-np.log(components), log_floor))
        start = np.concatenate([np.zeros(components), means, log_sds])
        # Not L-BFGS-B, whose linear algebra starts threads that make it crawl on a busy computer.
        search = optimize.minimize(
            _loss_and_slopes,
            start,
            (z,),
            "TNC",
            jac=True,
            bounds=bounds,
            options={"maxfun": 5000, "ftol": 1e-8},
        )
        searches.append(search)
    converged = [search for search in searches if search.success]
    if not converged:
        raise ValueError(f"None of {starts} searches converged. Use more starts or fewer components.")
    log_weights, means, sds = (part.ravel() for part in _unpack(min(converged, key=lambda s: s.fun).x))

    order = np.argsort(means)
    fitted = Mixture(np.exp(log_weights[order]), centre + unit * means[order], unit * sds[order])
    log_likelihood = float(fitted.logpdf(sample).sum())
    free_parameters = 3 * components - 1  # the last weight is whatever the others leave
    bic = float(free_parameters * np.log(sample.size) - 2 * log_likelihood)
    return MixtureFit(fitted, log_likelihood, bic, at_floor=bool(fitted.sds.min() < min_sd * (1 + 1e-6)))
