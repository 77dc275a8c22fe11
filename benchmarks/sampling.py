"""Effective samples a second: phmlib's slice sampler beside vectorised emcee.

Run as `python benchmarks/sampling.py [CHAINS...]`. Both get the same function and number of chains, and both
are charged for warm-up. One estimator finds both sample sizes, and the worst parameter counts. Two things
favour emcee: it starts in a small ball at the posterior's centre, while ours starts all over the ranges
given, and only our time includes the diagnostics. The sampler was tuned on the calibration alone.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable, Mapping

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # so that one thread's clock sees all the work

import emcee
import numpy as np
from table import record

from phmlib import calibration, datasets, diagnostics, slice_sampling
from phmlib.bar import Bar
from phmlib.validation import Floats

Problem = tuple[Callable[..., Floats], Mapping[str, tuple[float, float]]]

REPEATS = 3
# A tenth of each run is warm-up. emcee's run is longer, since its ESS needs 50 autocorrelation times or so.
OUR_DRAWS, EMCEE_DRAWS = 900, 5400


def elastic_constants() -> Problem:
    return calibration.log_posterior(calibration.synthetic_frequencies(), Bar().formulas), calibration.PRIOR


def censored_weibull() -> Problem:
    """70 generator fans, 12 failed, with flat priors on the shape and the log of the scale: a curved ridge."""
    fans = datasets.load("generator_fans")
    log_age, failed = np.log(fans["time_h"].to_numpy()), fans["failed"].to_numpy()

    def log_density(shape: Floats, log_scale: Floats) -> Floats:
        z = shape[:, None] * (log_age - log_scale[:, None])
        value = failed.sum() * np.log(shape) + z @ failed - np.exp(z).sum(axis=1)
        return np.where((shape > 0.2) & (shape < 5) & (log_scale > 7) & (log_scale < 14), value, -np.inf)

    return log_density, {"shape": (0.2, 5), "log_scale": (7, 14)}


def concrete_regression() -> Problem:
    """Strength against an intercept and seven nearly collinear ingredients, for 425 mixes at 28 days."""
    mixes = datasets.load("concrete_strength").query("age_days == 28")
    x = np.column_stack([np.ones(len(mixes)), mixes.filter(like="kg_m3").to_numpy()])
    y = mixes["strength_MPa"].to_numpy()

    def log_density(log_sigma: Floats, **slopes: Floats) -> Floats:
        squares = np.sum((np.transpose(list(slopes.values())) @ x.T - y) ** 2, axis=1)
        return np.asarray(-y.size * log_sigma - squares / 2 * np.exp(-2 * log_sigma))

    ranges = {f"slope_{i}": (-0.5, 0.5) for i in range(1, x.shape[1])}
    return log_density, {"intercept": (-200, 200), **ranges, "log_sigma": (0, 5)}


def run_emcee(problem: Problem, near: Floats, chains: int, seed: int) -> Floats:
    """Draws indexed by parameter, chain and step."""
    log_density, names = problem
    sampler = emcee.EnsembleSampler(
        chains,
        len(names),
        lambda points: log_density(**dict(zip(names, points.T, strict=True))),
        vectorize=True,
    )
    sampler.random_state = np.random.RandomState(seed).get_state()
    with np.errstate(all="ignore"):
        sampler.run_mcmc(near, EMCEE_DRAWS * 10 // 9)
    return np.ascontiguousarray(sampler.get_chain(discard=EMCEE_DRAWS // 9).T)


def require_agreement(ours: Floats, theirs: Floats) -> None:
    """Every mean and variance must agree within five Monte Carlo errors."""
    centre = ours.mean(axis=(1, 2), keepdims=True)
    for power in (1, 2):
        for a, b in zip((ours - centre) ** power, (theirs - centre) ** power, strict=True):
            error = np.hypot(diagnostics.monte_carlo_error(a), diagnostics.monte_carlo_error(b))
            if abs(a.mean() - b.mean()) > 5 * error:
                raise SystemExit(f"The samplers disagree: {a.mean():g} against {b.mean():g} ± {error:g}.")


def race(problem: Problem, chains: int, seed: int) -> tuple[float, float]:
    """Our effective samples for each second of processor time, then emcee's."""
    rng, began = np.random.default_rng(seed), time.thread_time()
    samples = slice_sampling.sample(
        *problem, rng=rng, chains=chains, draws=OUR_DRAWS, warm_up=OUR_DRAWS // 9, progress=False
    )
    our_time = time.thread_time() - began
    if not samples.converged:
        raise SystemExit(samples.verdict)
    ours = np.array(list(samples.chains.values()))
    centre = ours.mean(axis=(1, 2))
    near, began = centre + 0.1 * (ours[..., -1].T - centre), time.thread_time()
    theirs = run_emcee(problem, near, chains, seed)
    their_time = time.thread_time() - began
    require_agreement(ours, theirs)
    return min(samples.ess.values()) / our_time, min(
        map(diagnostics.effective_sample_size, theirs)
    ) / their_time


def main(*chain_counts: int) -> None:
    for make, goal in ((elastic_constants, 5), (censored_weibull, 2), (concrete_regression, 2)):
        for chains in chain_counts or (32, 256):
            rates = [race(make(), chains, seed) for seed in range(REPEATS)]
            ours, theirs = map(statistics.median, zip(*rates, strict=True))
            ratios = sorted(a / b for a, b in rates)
            what = "Effective samples a second, " + ("calibration" if goal == 5 else "other posteriors")
            detail = f"{ours:,.0f} a second; emcee {theirs:,.0f}; ratios {ratios[0]:.1f} to {ratios[-1]:.1f}"
            record(what, f"{make.__name__}, {chains} chains", statistics.median(ratios), goal, detail=detail)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
