"""Slips that a user makes with any of the core functions. Each must be named, or come out right."""

import numpy as np
import pandas as pd
import pytest

import phmlib
from phmlib import datasets

X = np.array([3.0, 5, 4, 9, 7, 6.5, 8, 2, 11, 5.5, 6, 7.7])
LIFE, FITTED = phmlib.weibull(2, 6), phmlib.fit("weibull", X)
PRIOR = phmlib.grid_prior({"mu": np.linspace(0, 10, 99)})

ONE_NUMBER = [
    ("fraction", lambda v: phmlib.quantile(X, v)),
    ("high", lambda v: phmlib.expectation(abs, LIFE.pdf, 0, v)),
    ("truth", lambda v: phmlib.estimator_error(X, v)),
    ("k", lambda v: phmlib.bernoulli_mle(v, 5)),
    ("df", lambda v: phmlib.t_critical(0.1, v)),
    ("value", lambda v: phmlib.t_interval(X).covers(v)),
    ("mu0", lambda v: phmlib.t_test(X, v)),
    ("n", lambda v: phmlib.t_power(v, 1, 1)),
    ("shift", lambda v: phmlib.z_sample_size(0.8, v, 1)),
    ("alpha", lambda v: phmlib.ks_test(X, LIFE, v)),
    ("prior_mean", lambda v: phmlib.normal_update(v, 1, X, 1)),
    ("fraction", lambda v: phmlib.b_life(FITTED, v)),
    ("sd", lambda v: phmlib.moment_parameters("weibull", 3, v)),
    ("mean", lambda v: phmlib.weibull_shortcut(v, 1)),
    ("resamples", lambda v: phmlib.bootstrap(FITTED, v)),
    ("damage", lambda v: datasets.simulate_bearing_vibration(v, np.random.default_rng(0))),
]


@pytest.mark.parametrize(("name", "call"), ONE_NUMBER)
@pytest.mark.parametrize("value", [[0.2, 0.3], "0.2", np.nan])
def test_an_argument_that_is_not_one_number_is_named(name, call, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        call(value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: phmlib.sd(X, X), 'divisor must be "n" or "n-1"'),
        (lambda: phmlib.expectation(abs, LIFE, 0, 50), "density must be a function"),
        (lambda: PRIOR.update(X, X), "log_likelihood must be a function"),
        (lambda: PRIOR.update(lambda y, mean: -((y - mean) ** 2), X), "lambda y, mu:"),
        (lambda: phmlib.crack_probability([0.1, 0.2], [0.7, 0.8, 0.9], 0.1), r"prior \(2,\), pod \(3,\)"),
        (lambda: phmlib.conditional_reliability(LIFE, [1, 2], [1, 2, 3]), "shapes do not match"),
        (lambda: phmlib.log_likelihood("weibull", X, shape=[1, 2], scale=[1, 2, 3]), "every combination"),
        (lambda: phmlib.normal_update(0, 1e200, X, 1), "prior_sd .* Choose a unit"),
        (lambda: phmlib.bootstrap(FITTED, rng=0.5), "default_rng"),
        (lambda: phmlib.rank_families(X, bounds=(20, 0)), "a below b"),
        (lambda: datasets.simulate_bearing_vibration(0.5, 42), "default_rng"),
        (lambda: datasets.read_lives(pd.DataFrame({"age": X})), "path must name a file"),
        (lambda: datasets.read_lives(datasets.SAMPLES / "fans.csv", skip_lines="7"), "skip_lines"),
    ],
)
def test_other_slips_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_a_spread_is_right_in_any_unit(unit):
    assert phmlib.sd(X * unit) / unit == pytest.approx(X.std(ddof=1))
    assert phmlib.rms(X * unit) / unit == pytest.approx(np.sqrt(np.mean(X**2)))
    assert phmlib.correlation(X * unit, X**2 * unit) == pytest.approx(np.corrcoef(X, X**2)[0, 1])
    assert phmlib.grid_prior({"mu": np.linspace(0, unit, 999)}).sd() / unit == pytest.approx(12**-0.5, 1e-5)


def test_a_series_is_read_by_position_whatever_its_index():
    ages, failed = pd.Series(X, index=range(50, 38, -1)), pd.Series(X < 8, index=list("abcdefghijkl"))
    assert phmlib.fit("weibull", ages, failed).params == phmlib.fit("weibull", X, X < 8).params


def test_results_of_different_data_are_not_equal():
    assert phmlib.fit("weibull", 2 * X) != FITTED
    assert phmlib.kaplan_meier(X) != phmlib.kaplan_meier(2 * X)
    assert phmlib.t_interval(X) == phmlib.t_interval(X) != phmlib.t_interval(2 * X)
