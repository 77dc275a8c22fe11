"""The risk to a unit that has survived so far: hazard and conditional reliability (lesson 3b).

Both divide by R(age), which rounds to zero far out in the tail while the ratio is still an ordinary number.
So R is cancelled by algebra where that is possible, and the division is done in logs where it is not.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from phmlib.distributions import Distribution, require_distribution
from phmlib.validation import Floats, as_floats, number_or_array, require_broadcast

# Subtracting logs of this size leaves about seven correct digits.
_LOWEST_LOG_RELIABILITY = -1e9


def _scipy_parameters(life: Distribution) -> dict[str, Any]:
    names = [*(life.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
    return {"loc": 0.0, "scale": 1.0, **dict(zip(names, life.args, strict=False)), **life.kwds}


def _as_weibull(life: Distribution) -> tuple[Any, Any, Any] | None:
    """The shape, scale and earliest life of a Weibull or one of its special cases."""
    given = _scipy_parameters(life)
    if life.dist.name == "weibull_min":
        return given["c"], given["scale"], given["loc"]
    if life.dist.name == "expon":
        return 1.0, given["scale"], given["loc"]
    if life.dist.name == "rayleigh":
        return 2.0, given["scale"] * np.sqrt(2), given["loc"]
    return None


def _log_reliability(life: Distribution, age: Floats) -> Any:
    log_reliability = life.logsf(age)
    if np.any(log_reliability < _LOWEST_LOG_RELIABILITY):
        raise ValueError(
            f"Under this distribution no unit survives to age {age.max():g}, or too few to compute with. "
            "Use an earlier age, and check that age and distribution are in the same unit."
        )
    return log_reliability


def standard_normal_hazard(z: Floats) -> Floats:
    """phi(z) / (1 - Phi(z)). SciPy's erfcx is the tail area with its factor exp(-z^2 / 2) taken out."""
    return np.asarray(np.sqrt(2 / np.pi) / special.erfcx(z / np.sqrt(2)))


def hazard(life: Distribution, age: ArrayLike) -> float | Floats:
    """h = f / R: failures per unit of time among the units that have reached `age` (a number or an array).

    >>> from phmlib import weibull
    >>> hazard(weibull(shape=2, scale=1000), 500)
    0.001
    """
    require_distribution(life, "life")
    ages = as_floats(age, "age")
    if weibull := _as_weibull(life):
        shape, scale, earliest = weibull
        with np.errstate(divide="ignore"):  # a shape below 1 does have an infinite hazard at age zero
            rate = shape / scale * (np.maximum(ages - earliest, 0) / scale) ** (shape - 1)
        return number_or_array(np.where(ages < earliest, 0.0, rate))
    if life.dist.name == "norm":
        given = _scipy_parameters(life)
        return number_or_array(
            standard_normal_hazard((ages - given["loc"]) / given["scale"]) / given["scale"]
        )
    log_reliability = _log_reliability(life, ages)
    return number_or_array(np.exp(life.logpdf(ages) - log_reliability))


def conditional_reliability(life: Distribution, age: ArrayLike, mission: ArrayLike) -> float | Floats:
    """R(age + mission) / R(age): the chance that a unit which has reached `age` lasts `mission` longer.

    >>> from phmlib import weibull
    >>> round(conditional_reliability(weibull(shape=2, scale=1000), age=800, mission=200), 3)
    0.698
    """
    require_distribution(life, "life")
    ages, missions = as_floats(age, "age"), as_floats(mission, "mission")
    require_broadcast(age=ages, mission=missions)
    if (missions < 0).any():
        raise ValueError("mission cannot be negative. Pass the further time that the unit has to last.")
    if not (weibull := _as_weibull(life)):
        log_reliability = _log_reliability(life, ages)
        return number_or_array(np.exp(life.logsf(ages + missions) - log_reliability))
    shape, scale, earliest = weibull
    end = np.maximum(ages + missions - earliest, 0)
    with np.errstate(all="ignore"):  # 0 / 0 arises only where no time at risk passes, which is set below
        # With H = -ln R, this is H(end) (1 - H(age) / H(end)), which subtracts no two huge numbers.
        share = -np.expm1(shape * np.log1p(-np.minimum(missions / end, 1)))
        added_hazard = (end / scale) ** shape * share
    return number_or_array(np.where((missions == 0) | (end == 0), 1.0, np.exp(-added_hazard)))
