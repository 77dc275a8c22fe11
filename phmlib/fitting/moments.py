"""Each family's parameters from its mean and standard deviation, for numbers or arrays of them."""

import numpy as np
from scipy import special
from scipy.optimize import elementwise

from phmlib.validation import Floats, as_positive

_POWERS = np.arange(2, 10)
_GAMMA_RATIO_SERIES = np.r_[0, 0, (-1.0) ** _POWERS * special.zeta(_POWERS) * (2**_POWERS - 2) / _POWERS]


def lognormal_moments(mean: Floats, sd: Floats) -> tuple[Floats, Floats]:
    """zeta^2 = ln(1 + cv^2) and lambda = ln(mean) - zeta^2 / 2."""
    zeta = np.sqrt(np.log1p((sd / mean) ** 2))
    return np.log(mean) - zeta**2 / 2, zeta


def beta_moments(mean: Floats, sd: Floats) -> tuple[Floats, Floats]:
    """q and r on (0, 1), where mean = q / (q + r) and variance = mean (1 - mean) / (q + r + 1)."""
    total = mean * (1 - mean) / sd**2 - 1
    return mean * total, (1 - mean) * total


def _log_gamma_ratio(shape: Floats) -> Floats:
    """ln[Gamma(1 + 2/k) / Gamma(1 + 1/k)^2]. For large k the two logs cancel, so a Taylor series is used."""
    direct = special.gammaln(1 + 2 / shape) - 2 * special.gammaln(1 + 1 / shape)
    return np.where(shape > 200, np.polynomial.polynomial.polyval(1 / shape, _GAMMA_RATIO_SERIES), direct)


def _excess_ratio(shape: Floats, target: Floats) -> Floats:
    return _log_gamma_ratio(shape) - target


def _weibull_scale(mean: Floats, shape: Floats) -> Floats:
    return np.asarray(mean / special.gamma(1 + 1 / shape))


def weibull_moments(mean: Floats, sd: Floats) -> tuple[Floats, Floats]:
    """Solve Gamma(1 + 2/k) / Gamma(1 + 1/k)^2 = 1 + cv^2 for the shape k; the mean then fixes the scale."""
    target = np.log1p((sd / mean) ** 2)
    # The log ratio lies below both 1.65 / k^2 and 1.39 / k, and is never far below the smaller.
    highest = np.minimum(np.sqrt(2 / target), 2 / target)
    found = elementwise.find_root(_excess_ratio, (highest / 4, highest), args=(target,))
    shape = np.where(found.success, found.x, np.nan)
    return shape, _weibull_scale(mean, shape)


def weibull_shortcut(mean: float, sd: float) -> dict[str, float]:
    """The hand approximation shape = cv^-1.086: within 2% for shapes from 1 to 10, and 17% low at 0.5.

    >>> round(weibull_shortcut(mean=1000, sd=300)["shape"], 3)
    3.697
    """
    centre = np.array(as_positive(mean, "mean"))
    shape = (as_positive(sd, "sd") / centre) ** -1.086
    return {"shape": float(shape), "scale": float(_weibull_scale(centre, shape))}
