import numpy as np
import pytest
from arviz_stats.base import array_stats as arviz
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from phmlib.diagnostics import effective_sample_size, monte_carlo_error, r_hat


def autoregression(memory, shape, seed=0):
    return signal.lfilter([1], [1, -memory], np.random.default_rng(seed).normal(size=shape))


@given(
    memory=st.floats(-0.9, 0.999),
    shape=st.tuples(st.integers(2, 6), st.integers(10, 400)),
    seed=st.integers(0, 1000),
    reshape=st.sampled_from([np.asarray, np.round, np.cbrt, lambda x: x + np.arange(len(x))[:, None]]),
)
def test_agrees_with_arviz(memory, shape, seed, reshape):
    chains = reshape(autoregression(memory, shape, seed))
    assert r_hat(chains) == pytest.approx(arviz.rhat(chains), rel=1e-9)
    assert effective_sample_size(chains) == pytest.approx(arviz.ess(chains, method="mean"), rel=1e-9)
    assert monte_carlo_error(chains) == pytest.approx(arviz.mcse(chains, method="mean"), rel=1e-9)


@pytest.mark.parametrize("memory", [0, 0.5, 0.9])
def test_effective_size_of_an_autoregression_has_a_closed_form(memory):
    chains = autoregression(memory, (8, 20_000))
    assert effective_sample_size(chains) == pytest.approx(chains.size * (1 - memory) / (1 + memory), rel=0.1)
    assert r_hat(chains) < 1.01


@pytest.mark.parametrize(
    "spoil",
    [
        lambda x: x + np.array([[1], [0], [0], [0]]),
        lambda x: x * np.array([[3], [1], [1], [1]]),
        lambda x: x + np.linspace(0, 2, x.shape[1]),
        lambda x: 0 * x + np.arange(4)[:, None],
    ],
    ids=["shifted", "wider", "all drifting", "all stuck"],
)
def test_r_hat_notices(spoil):
    assert r_hat(spoil(autoregression(0, (4, 1000)))) > 1.05


def test_the_error_of_a_probability_is_binomial_for_independent_draws():
    assert monte_carlo_error(autoregression(0, (4, 2500)) > 0) == pytest.approx(0.005, rel=0.05)


@pytest.mark.parametrize("function", [r_hat, effective_sample_size, monte_carlo_error])
@pytest.mark.parametrize(
    ("chains", "message"),
    [(np.ones((4, 50)), "never moved"), (np.eye(50, 4), "a row of at least 10"), ([np.nan] * 20, "missing")],
)
def test_bad_chains_are_explained(function, chains, message):
    with pytest.raises(ValueError, match=message):
        function(chains)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_extreme_units_only_rescale_the_answer(unit):
    chains = np.random.default_rng(1).normal(size=(4, 101))
    assert r_hat(chains * unit) == pytest.approx(r_hat(chains), rel=1e-3)
    assert effective_sample_size(chains * unit) == pytest.approx(effective_sample_size(chains))
    assert monte_carlo_error(chains * unit) / unit == pytest.approx(monte_carlo_error(chains))
