"""Choosing the member of a family that has a given mean and standard deviation (lesson 4b)."""

import numpy as np

from phmlib.distributions import Distribution
from phmlib.fitting.estimate import require_usable
from phmlib.fitting.families import Bounds, family_named
from phmlib.fitting.observations import observe
from phmlib.validation import as_number, as_positive


def moment_parameters(
    family: str, mean: float | None = None, sd: float | None = None, *, bounds: Bounds | None = None
) -> dict[str, float]:
    """The parameters that give `family` this mean and standard deviation.

    The exponential and the Rayleigh have one parameter, which fixes sd / mean at 1 and at 0.5227. They can
    match only one moment, so pass either `mean` or `sd`. The beta lies on `bounds`, by default (0, 1).

    >>> moment_parameters("exponential", mean=1000)
    {'rate': 0.001}
    """
    model = family_named(family, bounds)
    spread = None if sd is None else np.float64(as_positive(sd, "sd"))
    if len(model.parameters) == 1:
        unit = model.freeze((1.0,))
        cv = unit.std() / unit.mean()
        if (mean is None) == (sd is None):
            raise ValueError(
                f"The {model.name} has one parameter, and its sd is always {cv:.4g} times its mean. "
                "Pass either mean or sd, whichever it should match."
            )
        mean = mean if spread is None else spread / cv
    elif mean is None or sd is None:
        raise ValueError(f"The {model.name} has two parameters. Pass both mean and sd.")
    centre = observe([as_number(mean, "mean")], None)
    model.require_support(centre, "mean")
    with np.errstate(all="ignore"):
        params = model.match_moments(centre.values[0], spread)
    return dict(zip(model.parameters, require_usable(model, params, "moments"), strict=True))


def from_moments(
    family: str, mean: float | None = None, sd: float | None = None, *, bounds: Bounds | None = None
) -> Distribution:
    """The frozen distribution with the parameters that `moment_parameters` finds."""
    params = moment_parameters(family, mean, sd, bounds=bounds)
    return family_named(family, bounds).freeze(tuple(params.values()))
