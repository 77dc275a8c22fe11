"""Several families fitted to the same data, best first."""

from collections.abc import Collection
from dataclasses import dataclass
from html import escape

from numpy.typing import ArrayLike

from phmlib.fitting.estimate import Fit, fit_observations
from phmlib.fitting.families import Bounds, family_named
from phmlib.fitting.observations import observe
from phmlib.results import Result

_USUAL = ("normal", "lognormal", "exponential", "weibull", "rayleigh")


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Result):
    """`fits` maps family to fit, in order of AIC. `left_out` says why any other could not be fitted."""

    fits: dict[str, Fit]
    left_out: dict[str, str]

    @property
    def best(self) -> Fit:
        return next(iter(self.fits.values()))

    @property
    def delta_aic(self) -> dict[str, float]:
        """Each AIC minus the lowest. The data hardly tell apart families within about 2 of each other."""
        return {family: fitted.aic - self.best.aic for family, fitted in self.fits.items()}

    def _table(self) -> list[list[str]]:
        table = [["family", "parameters", "log-likelihood", "AIC", "above best"]]
        for family, fitted in self.fits.items():
            params = ", ".join(f"{name} = {value:.5g}" for name, value in fitted.params.items())
            scores = (fitted.log_likelihood, fitted.aic, self.delta_aic[family])
            table.append([family, params, *(f"{score:.2f}" for score in scores)])
        return table

    def _notes(self) -> list[str]:
        return [f"Not fitted: {family}. {reason}" for family, reason in self.left_out.items()]

    def _repr_html_(self) -> str:
        header, *body = self._table()
        lines = ["".join(f"<th>{cell}</th>" for cell in header)]
        lines += ["".join(f"<td>{cell}</td>" for cell in row) for row in body]
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes())
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>{notes}"

    def __repr__(self) -> str:
        table = self._table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
        return "\n".join(lines + self._notes())


def rank_families(
    x: ArrayLike,
    failed: ArrayLike | None = None,
    *,
    after: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    families: Collection[str] | None = None,
    bounds: Bounds | None = None,
) -> Ranking:
    """Fit each family by maximum likelihood and order them by AIC. The best of them may still fit badly.

    The data are as in `fit`. By default every family is tried, the beta only if `bounds` are given.
    """
    data = observe(x, failed, after, counts)
    if families is None:
        families = _USUAL if bounds is None else (*_USUAL, "beta")
    if isinstance(families, str) or not isinstance(families, Collection) or len(families) == 0:
        raise ValueError('families must be a list of names, such as ["weibull", "lognormal"].')
    fits, left_out = [], {}
    for name in [family_named(name).name for name in families]:
        model = family_named(
            name, bounds if name == "beta" else None
        )  # wrong bounds are no fault of the data
        try:
            fits.append(fit_observations(model, data))
        except ValueError as error:
            left_out[name] = str(error)
    if not fits:
        raise ValueError(f"No family could be fitted. {next(iter(left_out.values()))}")
    return Ranking({each.family: each for each in sorted(fits, key=lambda each: each.aic)}, left_out)
