"""Strength against load: the chance of breaking, proof tests and sizing (lesson 9)."""

import numpy as np
from scipy import special

from phmlib.distributions import Distribution, require_distribution
from phmlib.validation import Floats, as_number, require_level, require_moderate

# Less than 1e-32 of any distribution lies beyond these standard normal scores.
_SCORES = np.linspace(-12, 12, 49)
_NODES, _WEIGHTS = special.roots_legendre(12)
_FEWEST_SURVIVORS = 1e-12


def reliability_index(probability: float) -> float:
    """beta = -Phi^-1(P_f), for a probability of failure P_f.

    >>> round(reliability_index(0.00135), 3)
    3.0
    """
    require_level(probability, "probability")
    return float(-special.ndtri(probability))


def _normal_moments(model: Distribution, name: str) -> tuple[float, float]:
    require_distribution(model, name)
    if model.dist.name != "norm":
        raise ValueError(
            f"This formula needs a normal {name}, not {model.dist.name}. Use failure_probability instead."
        )
    with np.errstate(over="ignore"):  # SciPy squares the sd on the way
        moments = float(model.mean()), float(model.std())
    require_moderate(moments, name)
    return moments


def margin_index(resistance: Distribution, load: Distribution) -> float:
    """beta for independent normals: the mean of the margin R - S over its standard deviation.

    >>> from phmlib import normal
    >>> margin_index(normal(500, 40), normal(350, 30))
    3.0
    """
    mu_r, sigma_r = _normal_moments(resistance, "resistance")
    mu_s, sigma_s = _normal_moments(load, "load")
    return float((mu_r - mu_s) / np.hypot(sigma_r, sigma_s))


def _value_at(model: Distribution, z: Floats) -> Floats:
    """The quantile that matches each normal score. Each tail is reached from its own end, to keep its digits."""
    tail = special.ndtr(-np.abs(z))
    return np.asarray(np.where(z < 0, model.ppf(tail), model.isf(tail)), dtype=float)


def _score_of(model: Distribution, values: Floats) -> Floats:
    below, above = model.cdf(values), model.sf(values)
    return np.asarray(np.where(below < above, special.ndtri(below), -special.ndtri(above)), dtype=float)


def _strengths_and_shares(
    resistance: Distribution, loads: tuple[Distribution, ...], proof: float
) -> tuple[Floats, Floats]:
    """Strengths r above `proof`, and the share f(r) dr of the survivors that each stands for.

    A general integrator can step over the thin tail where failures happen. So the range is cut at
    quantiles of the resistance and of every load, and each piece gets its own Gauss-Legendre rule.
    """
    cuts = np.concatenate([_SCORES, *(_score_of(resistance, _value_at(load, _SCORES)) for load in loads)])
    lowest = max(_score_of(resistance, np.array([proof]))[0], _SCORES[0])
    cuts = np.unique(np.clip(cuts, lowest, _SCORES[-1]))
    half_widths = np.diff(cuts)[:, None] / 2
    z = cuts[:-1, None] + half_widths * (1 + _NODES)
    shares = np.exp(-(z**2) / 2) * half_widths * _WEIGHTS
    return _value_at(resistance, z), shares / shares.sum()


def failure_probability(
    resistance: Distribution, *loads: Distribution, years: float = 1, proof: float | None = None
) -> float:
    """The chance that a member breaks within `years`: the integral of f(r) (1 - F_S(r)^years).

    The member keeps one strength for life. Each of `loads` is the annual maximum of one action, in the
    units of the resistance; years and actions are independent, and no two actions come at once. With
    `proof`, the member has already survived that load, unharmed. Results below 1e-20 mean only "negligible".

    >>> from phmlib import normal
    >>> round(failure_probability(normal(300, 45), normal(180, 30), years=20, proof=260), 5)
    0.00589
    """
    require_distribution(resistance, "resistance")
    if not loads:
        raise ValueError("There is no load. Pass at least one distribution after the resistance.")
    for load in loads:
        require_distribution(load, "load")
    if not 1 <= as_number(years, "years", infinite=True) < np.inf:
        raise ValueError(f"years counts annual maxima, so it must be finite and at least 1, not {years}.")
    survived = -np.inf if proof is None else as_number(proof, "proof")
    if resistance.sf(survived) < _FEWEST_SURVIVORS:
        raise ValueError(f"Practically no member survives a proof load of {proof:g}. Check its units.")

    r, shares = _strengths_and_shares(resistance, loads, survived)
    with np.errstate(divide="ignore", over="ignore"):  # a strength below every load has ln F = -inf
        log_survival = years * sum(np.log1p(-load.sf(r)) for load in loads)
    return min(float(np.sum(shares * -np.expm1(log_survival))), 1.0)


def required_area(strength: Distribution, load: Distribution, beta: float) -> float:
    """The smallest section A for which the margin A * strength - load has the index `beta`.

    Both are normal and independent. A strength in MPa and a load in N give square millimetres.

    >>> from phmlib import normal
    >>> round(required_area(normal(250, 20), normal(100_000, 15_000), beta=3), 1)
    636.0
    """
    mu, sigma = _normal_moments(strength, "strength")
    mu_s, sigma_s = _normal_moments(load, "load")
    if mu_s <= 0 or as_number(beta, "beta", infinite=True) < 0:
        raise ValueError("Sizing needs a mean load above zero and a beta of zero or more. Check their signs.")
    if beta >= mu / sigma:
        raise ValueError(
            f"No area reaches beta = {beta:g}: the strength's own scatter limits it to {mu / sigma:.4g}. "
            "Use a more consistent material, or a lower target."
        )
    # The larger root of (A mu - mu_s)^2 = beta^2 (A^2 sigma^2 + sigma_s^2); the smaller has index -beta.
    leading = mu**2 - (beta * sigma) ** 2
    return float((mu * mu_s + beta * np.sqrt((mu_s * sigma) ** 2 + leading * sigma_s**2)) / leading)
