import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

from phmlib.mixtures import _loss_and_slopes, fit_mixture, mixture
from tests.truth import assert_matches_example, example_inputs


def fit(x, components, min_sd=0.1, **options):
    return fit_mixture(x, components, min_sd=min_sd, rng=np.random.default_rng(0), **options)


def two_regimes(n):
    rng = np.random.default_rng(3)
    return np.where(rng.random(n) < 0.7, rng.normal(10, 1, n), rng.normal(16, 2, n))


def test_worked_example():
    life = mixture(**example_inputs("model.average"))
    assert_matches_example(
        "model.average",
        mean=life.mean,
        var_within=life.within,
        var_between=life.between,
        sd=life.sd,
        q05=life.quantile(0.05),
    )


def test_density_integrates_to_the_cdf_and_the_moments():
    model = mixture([0.2, 0.5, 0.3], [-3, 0, 4], [0.5, 1, 2])
    assert integrate.quad(model.pdf, -20, 1)[0] == pytest.approx(model.cdf(1))
    variance = integrate.quad(lambda x: (x - model.mean) ** 2 * model.pdf(x), -20, 30)[0]
    assert variance == pytest.approx(model.sd**2)


@given(st.floats(0, 1), st.floats(-50, 50), st.floats(0.01, 20), st.floats(1e-6, 1 - 1e-6))
def test_quantile_inverts_the_cdf(weight, mean, sd, alpha):
    x = mixture([weight, 1 - weight], [0, mean], [1, sd]).quantile(alpha)
    assert weight * stats.norm.cdf(x) + (1 - weight) * stats.norm.cdf(x, mean, sd) == pytest.approx(alpha)


def test_one_component_is_the_normal_fit():
    x = two_regimes(200)
    log_likelihood = stats.norm.logpdf(x, x.mean(), x.std()).sum()
    assert fit(x, 1).bic == pytest.approx(2 * np.log(200) - 2 * log_likelihood)


def test_slopes_match_finite_differences():
    point, x = np.random.default_rng(1).normal(size=9), np.linspace(-2, 3, 20)
    numerical = optimize.approx_fprime(point, lambda p: _loss_and_slopes(p, x)[0])
    assert _loss_and_slopes(point, x)[1] == pytest.approx(numerical, abs=1e-5)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_recovers_known_regimes_in_any_unit(unit):
    found = fit(two_regimes(3000) * unit, 2, min_sd=0.1 * unit)
    assert found.mixture.weights == pytest.approx([0.7, 0.3], abs=0.03)
    assert found.mixture.means / unit == pytest.approx([10, 16], abs=0.25)
    assert found.mixture.sds / unit == pytest.approx([1, 2], rel=0.1)
    assert not found.at_floor


def test_bic_finds_the_true_count_where_the_likelihood_does_not():
    fits = [fit(two_regimes(400), components) for components in (1, 2, 3, 4)]
    assert np.argmin([each.bic for each in fits]) == 1
    assert fits[3].log_likelihood > fits[1].log_likelihood
    assert fits[1].bic == pytest.approx(5 * np.log(400) - 2 * fits[1].log_likelihood)


def test_a_stuck_reading_stops_at_the_floor_and_says_so():
    found = fit(np.append(np.zeros(30), two_regimes(100)), 2, min_sd=0.25)
    assert found.at_floor and found.mixture.sds[0] == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mixture([0.7, 0.2], [0, 1], [1, 1]), "not 1"),
        (lambda: mixture([0.5, 0.5], [0, 1], [1]), "one for each"),
        (lambda: mixture([1], [0], [0]), "above zero"),
        (lambda: mixture([1], [0], [1]).quantile(5), "between 0 and 1"),
        (lambda: mixture([0.001] * 1000, [0] * 1000, [1] * 1000).cdf(np.zeros(20_000)), "limit"),
        (lambda: fit([1, 2, 3, 4], 2), "at least 6"),
        (lambda: fit([2] * 9, 2), "stuck"),
        (lambda: fit(np.append(two_regimes(100), 1e9), 3), "beyond its bulk"),
        (lambda: fit(range(9), 1.5), "whole number"),
        (lambda: fit(range(9), 2, min_sd=0), "above zero"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
