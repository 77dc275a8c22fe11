"""Times `fit`, `bootstrap` and the bootstrap KS test beside other libraries, on simulated lives.

Run as `python benchmarks/fitting.py [weibull] [others] [bootstrap]`, with surpyval, reliability and lifelines
installed. Each ratio is the fastest peer's processor time over ours. A peer races only if its estimates agree
with ours, and one that finds a higher likelihood stops the run. Where SciPy refits resamples one at a time, it
is timed on fewer of them and scaled up, and the row says so.
"""

import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats
from table import record

import phmlib
from phmlib.validation import Floats

Estimates = tuple[float, ...]
Job = Callable[[], Any]
Resampling = Callable[[int], Any]

RESAMPLES = 2000
FEWER_RESAMPLES = 200
TRUTHS = {
    "weibull": phmlib.weibull(2, 1000),
    "lognormal": phmlib.lognormal(6.7, 0.5),
    "normal": phmlib.normal(900, 180),
    "exponential": phmlib.exponential(1e-3),
    "rayleigh": phmlib.rayleigh(700),
    "beta": phmlib.beta(2, 5),
}
CLOSED_FORMS = {
    "normal": {"complete"},
    "lognormal": {"complete"},
    "exponential": {"complete", "right", "grouped"},
    "rayleigh": {"complete", "right", "grouped"},
}


@dataclass(frozen=True)
class Sample:
    """Each life lies from `lower` to `upper`; an open end is infinite."""

    kind: str
    lower: Floats
    upper: Floats
    counts: Any = None

    @property
    def failed(self) -> Any:
        return np.isfinite(self.upper)

    @property
    def x(self) -> Floats:
        return np.where(self.failed, self.upper, self.lower)

    def arguments(self) -> dict[str, Any]:
        return {
            "x": self.x,
            "failed": None if self.kind == "complete" else self.failed,
            "after": self.lower if self.kind in ("left", "interval") else None,
            "counts": self.counts,
        }

    def one_row_each(self) -> "Sample":
        if self.counts is None:
            return self
        return Sample("right", self.lower.repeat(self.counts), self.upper.repeat(self.counts))


def simulate(family: str, kind: str, n: int) -> Sample:
    rng = np.random.default_rng(n)
    lives, watched = TRUTHS[family].rvs(n, random_state=rng), rng.uniform(200, 2000, n)
    if kind == "complete":
        return Sample(kind, lives, lives)
    if kind == "left":
        return Sample(kind, np.where(lives < watched / 2, -np.inf, lives), np.maximum(lives, watched / 2))
    if kind == "interval":
        return Sample(kind, lives * rng.uniform(0.7, 1, n), lives * rng.uniform(1, 1.3, n))
    counts = rng.integers(1, 10, n) if kind == "grouped" else None
    return Sample(kind, np.minimum(lives, watched), np.where(lives < watched, lives, np.inf), counts)


def known_to_scipy(family: str) -> dict[str, float]:
    """The parameters that SciPy would fit and the course holds fixed."""
    return {"normal": {}, "beta": {"loc": 0, "scale": 1}}.get(family, {"loc": 0})


def by_scipy(family: str, sample: Sample) -> Job | None:
    sample = sample.one_row_each()
    data = (
        sample.x
        if sample.kind == "complete"
        else stats.CensoredData.interval_censored(sample.lower, sample.upper)
    )
    fixed = {f"f{name}": value for name, value in known_to_scipy(family).items()}
    convert: Callable[[Any], Estimates] = {
        "weibull": lambda p: (p[0], p[2]),
        "lognormal": lambda p: (np.log(p[2]), p[0]),
        "exponential": lambda p: (1 / p[1],),
        "rayleigh": lambda p: (p[1],),
    }.get(family, lambda p: p[:2])
    return lambda: convert(TRUTHS[family].dist.fit(data, **fixed))


def by_surpyval(family: str, sample: Sample) -> Job | None:
    model = getattr(import_module("surpyval"), "LogNormal" if family == "lognormal" else family.title())
    data = {"x": sample.x, "c": np.isinf(sample.upper) * 1 - np.isinf(sample.lower), "n": sample.counts}
    if sample.kind == "interval":
        data = {"xl": sample.lower, "xr": sample.upper}
    order = -1 if family == "weibull" else 1
    return lambda: tuple(model.fit(**data).params[::order])


def by_reliability(family: str, sample: Sample) -> Job | None:
    offered = {
        "weibull": ("Fit_Weibull_2P", "beta", "alpha"),
        "lognormal": ("Fit_Lognormal_2P", "mu", "sigma"),
        "normal": ("Fit_Normal_2P", "mu", "sigma"),
        "beta": ("Fit_Beta_2P", "alpha", "beta"),
    }
    if family not in offered or sample.kind in ("left", "interval"):
        return None
    name, *parameters = offered[family]
    fitter, sample = getattr(import_module("reliability.Fitters"), name), sample.one_row_each()
    failures, survivors = sample.x[sample.failed], sample.x[~sample.failed]

    def job() -> Estimates:
        fitted = fitter(failures, survivors, show_probability_plot=False, print_results=False)
        return tuple(getattr(fitted, each) for each in parameters)

    return job


def by_lifelines(family: str, sample: Sample) -> Job | None:
    name = {"weibull": "WeibullFitter", "lognormal": "LogNormalFitter", "exponential": "ExponentialFitter"}
    if family not in name:
        return None
    fitter, x, failed = getattr(import_module("lifelines"), name[family]), sample.x, sample.failed

    def job() -> Estimates:
        if sample.kind == "left":
            fitted = fitter().fit_left_censoring(x, np.isfinite(sample.lower))
        elif sample.kind == "interval":
            fitted = fitter().fit_interval_censoring(sample.lower, sample.upper)
        else:
            fitted = fitter().fit(x, failed, weights=sample.counts)
        if family == "lognormal":
            return fitted.mu_, fitted.sigma_
        return (fitted.rho_, fitted.lambda_) if family == "weibull" else (1 / fitted.lambda_,)

    return job


PEERS = {"scipy": by_scipy, "surpyval": by_surpyval, "reliability": by_reliability, "lifelines": by_lifelines}


def timed(job: Callable[[], Any]) -> tuple[Any, float]:
    began = time.process_time()
    return job(), time.process_time() - began


def best_seconds(job: Callable[[], Any], first: float) -> float:
    """The quickest of as many runs as fill a fifth of a second, and of at least three unless they are slow."""
    runs = 0 if first > 2 else max(2, int(0.2 / max(first, 1e-4)))
    return min([first, *(timed(job)[1] for _ in range(runs))])


def report(what: str, case: str, ours: float, peer: str, theirs: float, target: int, note: str) -> None:
    detail = f"{1000 * ours:.3f} ms; {peer} {1000 * theirs:,.3f} ms{note}"
    record(what, case, theirs / ours, target, detail=detail)


def race(what: str, family: str, kind: str, n: int, target: int) -> None:
    sample = simulate(family, kind, n)
    data = sample.arguments()
    job = partial(phmlib.fit, family, **data)
    fitted, first = timed(job)
    errors, times, note = np.sqrt(np.diag(fitted.covariance)), {}, ""
    for name, prepare in PEERS.items():
        if (peer := prepare(family, sample)) is None:
            continue
        try:
            estimates, seconds = timed(peer)
        except Exception as error:  # each library fails in its own way
            note += f"; {name} raised {type(error).__name__}"
            continue
        theirs = phmlib.log_likelihood(family, **data, **dict(zip(fitted.params, estimates, strict=True)))
        if theirs > fitted.log_likelihood + 1e-6:
            sys.exit(f"{name} found a higher likelihood for {family}, {kind}, n = {n}.")
        if (abs(np.subtract(estimates, fitted.estimates)) < 0.1 * errors).all():
            times[name] = best_seconds(peer, seconds)
        else:
            note += f"; {name} stopped short"
    if not times:
        sys.exit(f"No peer agrees for {family}, {kind}, n = {n}{note}.")
    fastest = min(times, key=times.__getitem__)
    report(
        what, f"{family}, {kind}, n = {n:,}", best_seconds(job, first), fastest, times[fastest], target, note
    )


def weibull_fits() -> None:
    for n, target in [(30, 20), (1000, 20), (100_000, 10)]:
        for kind in ("complete", "right"):
            race(
                f"Weibull `fit`, n {'up to 1,000' if n <= 1000 else '= 100,000'}", "weibull", kind, n, target
            )


def other_fits() -> None:
    for family in TRUTHS:
        skipped = {"complete", "right"} if family == "weibull" else CLOSED_FORMS.get(family, set())
        for kind in (
            ["complete"] if family == "beta" else ["complete", "right", "left", "interval", "grouped"]
        ):
            for n in () if kind in skipped else (30, 1000):
                race("`fit`, other families and censoring", family, kind, n, target=2)


def _our_interval(x: Floats, resamples: int) -> Any:
    return phmlib.bootstrap(phmlib.fit("weibull", x), resamples, rng=1).interval("shape")


def _scipy_interval(x: Floats, resamples: int) -> Any:
    rows = x[np.random.default_rng(1).integers(x.size, size=(resamples, x.size))]
    return np.quantile([stats.weibull_min.fit(each, floc=0)[0] for each in rows], [0.025, 0.975])


def _our_test(family: str, x: Floats, resamples: int) -> Any:
    test = phmlib.ks_test(x, family, resamples=resamples, rng=1)
    return test.statistic, test.p_value


def _scipy_test(family: str, x: Floats, resamples: int) -> Any:
    # A frozen distribution holds a copy of its family, for which SciPy would miss its vectorised fit.
    original, known = getattr(stats, TRUTHS[family].dist.name), known_to_scipy(family)
    test = stats.goodness_of_fit(
        original, x, known_params=known, statistic="ks", n_mc_samples=resamples, rng=1
    )
    return test.statistic, test.pvalue


def _draws_and_cdf(family: str, x: Floats) -> Job:
    """What any bootstrap KS test must do even if fitting is free: draw, sort, and work out the CDF."""
    fitted, rng = phmlib.fit(family, x), np.random.default_rng(1)
    model, params, rows = fitted.model, fitted.estimates, RESAMPLES // 20

    def job() -> None:
        for _ in range(20):  # in blocks that stay in the cache
            model.cdf(np.sort(model.draw(params, (rows, x.size), rng)), params)

    return job


def race_resampling(
    what: str,
    case: str,
    ours: Resampling,
    peer: str,
    theirs: Resampling,
    tried: int,
    tolerance: ArrayLike,
    floor: Job | None = None,
) -> None:
    """Compare answers at `tried` resamples, and times at the full number. No method can beat `floor`."""
    answer, (expected, first) = ours(tried), timed(partial(theirs, tried))
    if (abs(np.subtract(answer, expected)) > tolerance).any():
        sys.exit(f"{what}, {case}: we find {answer}, but SciPy finds {expected}.")
    seconds, note = best_seconds(partial(theirs, tried), first), ""
    if tried < RESAMPLES:
        setup = best_seconds(partial(theirs, 2), first)  # paid once, so it must not be scaled up
        seconds = setup + (seconds - setup) * (RESAMPLES - 2) / (tried - 2)
        note = f", scaled from {tried} resamples"
    if floor:
        note += f"; with free fits {seconds / best_seconds(floor, timed(floor)[1]):.1f}x"
    job = partial(ours, RESAMPLES)
    report(what, case, best_seconds(job, timed(job)[1]), peer, seconds, 100, note)


def bootstraps() -> None:
    for n in (30, 1000):
        x = simulate("weibull", "complete", n).x
        ours, theirs = partial(_our_interval, x), partial(_scipy_interval, x)
        case = f"interval, weibull, n = {n:,}"
        race_resampling("Bootstrap interval", case, ours, "SciPy loop", theirs, FEWER_RESAMPLES, 1e-3)
    for family, n in product(TRUTHS, (30, 1000)):
        x = simulate(family, "complete", n).x
        ours, theirs = partial(_our_test, family, x), partial(_scipy_test, family, x)
        tried = RESAMPLES if family == "normal" else FEWER_RESAMPLES  # SciPy fits all its normals at once
        # SciPy's normal has divisor n - 1, which moves D a little. Two p-values from different resamples
        # may differ by three standard errors.
        tolerance = [0.15 / n if family == "normal" else 1e-4, 3 * np.sqrt(0.5 / tried)]
        case = f"KS test, {family}, n = {n:,}"
        what = "Bootstrap KS test, " + ("Weibull" if family == "weibull" else "other families")
        race_resampling(
            what, case, ours, "goodness_of_fit", theirs, tried, tolerance, _draws_and_cdf(family, x)
        )


def main(*names: str) -> None:
    parts = {"weibull": weibull_fits, "others": other_fits, "bootstrap": bootstraps}
    if not set(names) <= set(parts):
        sys.exit(f"Choose from: {', '.join(parts)}.")
    warnings.simplefilter("ignore")  # the peers warn freely as they search
    for name in names or parts:
        parts[name]()


if __name__ == "__main__":
    main(*sys.argv[1:])
