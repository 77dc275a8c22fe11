"""The bootstrap: fit many imitations of the sample, and see how much the estimates scatter."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phmlib.fitting.estimate import BLOCK_VALUES, Fit, is_usable, solve
from phmlib.fitting.families import Params
from phmlib.fitting.observations import Observations
from phmlib.results import Result
from phmlib.validation import Floats, as_count, require_choice, require_level, require_rng

Seed = np.random.Generator | int | None

_MOST_RESAMPLES = 1_000_000
_MOST_SIMULATED = 10_000_000
_MOST_LOST = 0.1  # resamples with no estimate are the extreme ones, so leaving out many hides the scatter


def refits(fitted: Fit, resamples: int, parametric: bool, rng: Seed) -> Iterator[tuple[Observations, Params]]:
    """Yield blocks of resamples with their estimates, leaving out any resample that has none."""
    if (resamples := as_count(resamples, "resamples", at_least=2)) > _MOST_RESAMPLES:
        raise ValueError(f"resamples must be a whole number from 2 to {_MOST_RESAMPLES:,}, not {resamples}.")
    if parametric and fitted.data.censored:
        raise ValueError("The fit does not say when units would be withdrawn. Use parametric=False.")
    if parametric and fitted.data.counts is not None and fitted.n > _MOST_SIMULATED:
        raise ValueError(f"At most {_MOST_SIMULATED:,} units can be simulated. Use parametric=False.")
    if rng is not None and not (isinstance(rng, int | np.integer) and rng >= 0):
        require_rng(rng)
    generator, model, data = np.random.default_rng(rng), fitted.model, fitted.data
    entries = fitted.n if parametric else data.size
    rows, lost = max(1, BLOCK_VALUES // entries), 0
    for done in range(0, resamples, rows):
        size = (min(rows, resamples - done), entries)
        if parametric:
            block = Observations.exact(model.draw(fitted.estimates, size, generator))
            model.require_support(block, "A sample simulated from the fit")
        elif data.counts is None:
            block = data[generator.integers(fitted.n, size=size)]
        else:  # units are drawn, not entries, so only the counts change
            block = data.counted(
                generator.multinomial(fitted.n, data.counts / fitted.n, size[0]).astype(float)
            )
        block = block.where(model.has_estimate(block))
        params = solve(model, fitted.method, block)
        usable = is_usable(model, params)
        lost += size[0] - int(np.count_nonzero(usable))
        if lost > _MOST_LOST * resamples:
            raise ValueError(
                f"Over {_MOST_LOST:.0%} of the resamples have no finite estimate, so the bootstrap would "
                "understate the uncertainty. It needs more failures, at different ages."
            )
        yield block.where(usable), tuple(values[usable] for values in params)


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Result):
    """`samples` holds each parameter's estimates, one for each resample that had any."""

    fitted: Fit
    samples: dict[str, Floats]
    resamples: int
    without_estimate: int

    @property
    def standard_errors(self) -> dict[str, float]:
        return {name: float(values.std(ddof=1)) for name, values in self.samples.items()}

    def interval(self, parameter: str, confidence: float = 0.95) -> tuple[float, float]:
        """The percentile interval. With few failures it covers the truth less often than it claims."""
        require_choice(parameter, "parameter", self.samples)
        require_level(confidence, "confidence")
        low, high = np.quantile(self.samples[parameter], [(1 - confidence) / 2, (1 + confidence) / 2])
        return float(low), float(high)

    def rows(self) -> dict[str, object]:
        rows: dict[str, object] = {"family": self.fitted.family, "resamples": self.resamples}
        if self.without_estimate:
            rows["left out, with no estimate"] = self.without_estimate
        for name, error in self.standard_errors.items():
            low, high = self.interval(name)
            rows[name] = self.fitted.params[name]
            rows[f"standard error of {name}"] = error
            rows[f"95% interval for {name}"] = f"{low:.4g} to {high:.4g}"
        return rows

    def __repr__(self) -> str:
        return f"Bootstrap({self.fitted!r}, resamples={self.resamples}, left out={self.without_estimate})"


def bootstrap(fitted: Fit, resamples: int = 2000, *, parametric: bool = False, rng: Seed = None) -> Bootstrap:
    """Repeat a fit, by the same method, on up to a million resamples.

    A resample is n of the units drawn with replacement or, if `parametric`, n draws from the fitted
    distribution. Those with no finite estimate are left out and counted; more than a tenth is an error.
    """
    if not isinstance(fitted, Fit):
        raise ValueError('bootstrap takes the result of fit, as in bootstrap(fit("weibull", x)).')
    estimates = np.hstack([params for _, params in refits(fitted, resamples, parametric, rng)])
    samples = dict(zip(fitted.params, estimates, strict=True))
    return Bootstrap(fitted, samples, int(resamples), without_estimate=int(resamples) - estimates.shape[1])
