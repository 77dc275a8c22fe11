"""Jobs that show how time and memory grow, for description, estimation, fitting and data. All are simulated.

`JOBS` maps a label to (usual size, a function of the size that returns the call to be timed). `FIXED` names
the public functions whose input has no size.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import phmlib
from phmlib import datasets
from phmlib.validation import Floats

Call = Callable[[], Any]
Prepare = Callable[[int], Call]

LIFE, SKEWED = phmlib.weibull(2, 1000), phmlib.lognormal(6.7, 0.5)
SCRATCH = TemporaryDirectory()


def lives(n: int) -> Floats:
    return 1000 * np.random.default_rng(n).weibull(2, n)


def censored(n: int) -> tuple[Floats, Any]:
    x, watched = lives(n), np.random.default_rng(0).uniform(200, 2000, n)
    return np.minimum(x, watched), x < watched


def shares(n: int) -> Floats:
    return np.linspace(0.01, 0.99, n)


def on_lives(function: Callable[..., Any], *arguments: Any, **options: Any) -> Prepare:
    return lambda n: partial(function, lives(n), *arguments, **options)


def on_fit(function: Callable[..., Any], *arguments: Any, **options: Any) -> Prepare:
    return lambda n: partial(function, phmlib.fit("weibull", *censored(n)), *arguments, **options)


def on_table(function: Callable[..., Any]) -> Prepare:
    return lambda n: partial(function, lives(n).reshape(-1, 10))


def fitting(family: str, kind: str) -> Prepare:
    def prepare(n: int) -> Call:
        x, failed = (lives(n), None) if kind == "complete" else censored(n)
        options = {"interval": {"after": 0.8 * x}, "grouped": {"counts": np.arange(n) % 9 + 1}}.get(kind, {})
        return lambda: phmlib.fit(family, x, failed, **options).rows()

    return prepare


def grid(points: int) -> dict[str, Floats]:
    return {"mu": np.linspace(-3, 3, points // 100), "sigma": np.linspace(0.3, 3, 100)}


def updating(points: int, observations: int) -> Call:
    prior, y = phmlib.grid_prior(grid(points)), np.random.default_rng(0).normal(size=observations)
    return partial(prior.update, lambda y, mu, sigma: -(((y - mu) / sigma) ** 2) / 2 - np.log(sigma), y)


def reading(suffix: str) -> Prepare:
    def prepare(n: int) -> Call:
        (ages, failed), path = censored(n), Path(SCRATCH.name) / f"simulated-{n}{suffix}"
        table = pd.DataFrame({"Hours": np.ceil(ages), "Status": np.where(failed, "failed", "running")})
        (table.to_csv if suffix == ".csv" else table.to_excel)(path, index=False)
        return partial(datasets.read_lives, path)

    return prepare


OF_ONE_SAMPLE = "mean median modes variance sd cv skewness kurtosis rms describe as_pmf t_interval"

JOBS: dict[str, tuple[int, Prepare]] = {
    **{f"{name}, n values": (10_000, on_lives(getattr(phmlib, name))) for name in OF_ONE_SAMPLE.split()},
    "quantile, n values": (10_000, on_lives(phmlib.quantile, 0.1, "inverted_cdf")),
    "histogram_density, n values": (10_000, on_lives(phmlib.histogram_density, np.linspace(0, 9000, 50))),
    "discrete_cdf, n values": (
        1000,
        lambda n: partial(phmlib.discrete_cdf, lives(n), np.full(n, 1 / n), 900),
    ),
    "marginals, n cells": (1000, on_table(phmlib.marginals)),
    "independent_joint, n cells": (1000, on_table(phmlib.independent_joint)),
    "covariance, n pairs": (10_000, lambda n: partial(phmlib.covariance, lives(n), shares(n))),
    "correlation, n pairs": (10_000, lambda n: partial(phmlib.correlation, lives(n), shares(n))),
    "estimator_error, n estimates": (10_000, on_lives(phmlib.estimator_error, 900)),
    "bernoulli_likelihood, n chances": (
        1000,
        lambda n: partial(phmlib.bernoulli_likelihood, shares(n), 3, 20),
    ),
    "z_interval, n values": (1000, on_lives(phmlib.z_interval, 400)),
    "t_test, n values": (1000, on_lives(phmlib.t_test, 900)),
    "z_test, n values": (1000, on_lives(phmlib.z_test, 900, 400)),
    "t_power, n shifts": (200, lambda n: partial(phmlib.t_power, 10, shares(n), 1)),
    "z_power, n shifts": (200, lambda n: partial(phmlib.z_power, 10, shares(n), 1)),
    "t_sample_size, answer near n": (100, lambda n: partial(phmlib.t_sample_size, 0.8, 2.8 / n**0.5, 1)),
    "z_sample_size, answer near n": (100, lambda n: partial(phmlib.z_sample_size, 0.8, 2.8 / n**0.5, 1)),
    "ecdf, n values at n points": (1000, lambda n: partial(phmlib.ecdf, lives(n), lives(n))),
    "ks_distance, n values": (1000, on_lives(phmlib.ks_distance, LIFE)),
    "ks_test of a given model, n values": (1000, on_lives(phmlib.ks_test, LIFE)),
    "ks_test of a family, n values": (100, on_lives(phmlib.ks_test, "weibull", rng=1)),
    "ks_test, n resamples": (
        2000,
        lambda n: partial(phmlib.ks_test, lives(30), "weibull", resamples=n, rng=1),
    ),
    "chi_square_test, n bins": (20, lambda n: partial(phmlib.chi_square_test, [9, 11] * (n // 2), [10] * n)),
    "chi_square_fit_test, n values": (100, on_lives(phmlib.chi_square_fit_test, "weibull", rng=1)),
    "birthday_probability, n people": (1000, lambda n: partial(phmlib.birthday_probability, n, 10**7)),
    "bayes_rule, n hypotheses": (1000, lambda n: partial(phmlib.bayes_rule, np.full(n, 1 / n), shares(n))),
    "crack_probability, n priors": (1000, lambda n: partial(phmlib.crack_probability, shares(n), 0.9, 0.05)),
    "normal_update, n measurements": (1000, lambda n: partial(phmlib.normal_update, 900, 200, lives(n), 400)),
    "grid_prior, n points": (40_000, lambda n: partial(phmlib.grid_prior, grid(n))),
    "GridPosterior.update, n points": (40_000, lambda n: updating(n, 10)),
    "GridPosterior.update, n observations": (20, lambda n: updating(40_000, n)),
    "GridPosterior summaries, n points": (40_000, lambda n: updating(n, 10)().rows),
    "GridPosterior.expectation, n points": (
        40_000,
        lambda n: partial(updating(n, 10)().expectation, lambda mu, sigma: mu / sigma),
    ),
    "hazard, n ages": (1000, lambda n: partial(phmlib.hazard, SKEWED, lives(n))),
    "conditional_reliability, n ages": (
        1000,
        lambda n: partial(phmlib.conditional_reliability, LIFE, lives(n), 50),
    ),
    "kaplan_meier, n lives": (1000, lambda n: partial(phmlib.kaplan_meier, *censored(n))),
    "KaplanMeier.at, n steps and ages": (1000, lambda n: partial(phmlib.kaplan_meier(lives(n)).at, lives(n))),
    **{
        f"fit {family}, n {kind} lives": (1000, fitting(family, kind))
        for family in ("normal", "lognormal", "exponential", "weibull", "rayleigh")
        for kind in ("complete", "right-censored", "interval", "grouped")
    },
    "fit beta, n values": (1000, lambda n: partial(phmlib.fit, "beta", lives(n), bounds=(0, 9000))),
    "fit by moments, n values": (1000, lambda n: partial(phmlib.fit, "weibull", lives(n), method="moments")),
    "log_likelihood, n lives": (
        100,
        lambda n: partial(phmlib.log_likelihood, "weibull", lives(n), shape=4 * shares(1000), scale=1000),
    ),
    "log_likelihood, n grid points": (
        10_000,
        lambda n: partial(phmlib.log_likelihood, "weibull", lives(30), shape=4 * shares(n), scale=1000),
    ),
    "rank_families, n lives": (1000, lambda n: partial(phmlib.rank_families, *censored(n))),
    "bootstrap, n lives": (100, on_fit(phmlib.bootstrap, rng=1)),
    "bootstrap, n resamples": (2000, lambda n: on_fit(phmlib.bootstrap, n, rng=1)(30)),
    **{
        f"b_life by {method}, n lives": (100, on_fit(phmlib.b_life, method=method, rng=1))
        for method in ("profile", "wald", "bootstrap")
    },
    "b_life_profile, n lives": (100, on_fit(phmlib.b_life_profile, np.linspace(200, 500, 100))),
    "b_life_profile, n ages": (100, lambda n: on_fit(phmlib.b_life_profile, np.linspace(200, 500, n))(100)),
    "probability_plot, n lives": (100, on_fit(phmlib.probability_plot)),
    "datasets.read_lives, n CSV rows": (1000, reading(".csv")),
    "datasets.read_lives, n Excel rows": (1000, reading(".xlsx")),
    "datasets.simulate_bearing_vibration, n seconds": (
        1,
        lambda n: partial(datasets.simulate_bearing_vibration, 0.5, np.random.default_rng(0), n),
    ),
}

FIXED = {
    *("normal", "lognormal", "beta", "exponential", "weibull", "rayleigh"),
    *("expectation", "mean_squared_error", "bernoulli_mle", "z_critical", "t_critical"),
    *("moment_parameters", "from_moments", "weibull_shortcut", "datasets.load", "datasets.credit"),
}
