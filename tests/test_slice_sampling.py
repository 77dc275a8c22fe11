import numpy as np
import pytest
from scipy import stats

from phmlib import calibration, slice_sampling
from phmlib.bar import Bar
from phmlib.diagnostics import monte_carlo_error
from phmlib.slice_sampling import sample

BAR = Bar()
FREQUENCIES = calibration.synthetic_frequencies()


def run(log_density, start, **sizes):
    sizes = {"chains": 100, "draws": 300, "warm_up": 50} | sizes
    return sample(log_density, start, rng=np.random.default_rng(1), **sizes)


def assert_mean(draws, expected):
    assert draws.mean() == pytest.approx(expected, abs=4 * monte_carlo_error(draws))


def normal(x):
    return -(x**2) / 2


@pytest.mark.parametrize("model", [BAR.formulas, calibration.fit_surrogate(BAR.solid)], ids=["bar", "solid"])
def test_calibration_matches_quadrature_within_monte_carlo_error(model):
    grid = calibration.grid_posterior(FREQUENCIES, model)
    samples = run(calibration.log_posterior(FREQUENCIES, model), calibration.PRIOR, chains=500)
    assert samples.converged and min(samples.ess.values()) > 0.5 * 500 * 300
    deviations = {name: draws - grid.mean(name) for name, draws in samples.chains.items()}
    for name, deviation in deviations.items():
        assert_mean(deviation, 0)
        assert_mean(deviation**2, grid.sd(name) ** 2)
    E_mean, nu_mean = grid.mean("E"), grid.mean("nu")
    covariance = grid.expectation(lambda E, nu, log_sigma: (E - E_mean) * (nu - nu_mean))
    assert_mean(deviations["E"] * deviations["nu"], covariance)


def test_the_funnel_of_one_specimen():
    # The reference integrates over r / sigma, in which the funnel is a cylinder.
    log_sigma, z = np.linspace(-5, 1, 121), stats.norm.ppf((np.arange(150) + 0.5) / 150)
    r = 10 ** log_sigma[:, None] * z
    bending, torsion = FREQUENCIES[1, 0] / (1 + r[:, :, None]), FREQUENCIES[1, 1] / (1 + r[:, None, :])
    E = (bending / BAR.bending(1.0)) ** 2
    nu = (BAR.torsion(E, 0.0) / torsion) ** 2 - 1
    jacobian = E * (1 + nu) * bending * torsion
    allowed = (bending > 0) & (torsion > 0) & (E > 1e5) & (E < 1.3e5) & (nu > 0) & (nu < 0.45)
    marginal = np.mean(jacobian * allowed, axis=(1, 2))
    exact = np.trapezoid(marginal[:41]) / np.trapezoid(marginal)
    assert exact == pytest.approx(0.51, abs=0.005)

    log_density = calibration.log_posterior(FREQUENCIES[1], BAR.formulas)
    samples = run(log_density, calibration.PRIOR, chains=600, draws=200, warm_up=250)
    in_the_neck = samples.chains["log_sigma"] < -3
    assert monte_carlo_error(in_the_neck) < 0.015
    assert_mean(in_the_neck, exact)
    assert not samples.converged  # no one chain has yet been up and down the funnel often enough


@pytest.mark.parametrize(
    ("log_density", "cdf"),
    [
        (lambda x: np.where(x > 0, -x, -np.inf), stats.expon.cdf),
        (lambda x: -2 * np.log1p(x**2 / 3) - 5000, stats.t(3).cdf),
        (lambda x: np.where(abs(x) < 3, 0, -np.inf), stats.uniform(-3, 6).cdf),
        (
            lambda x: np.logaddexp(normal(x + 2), normal(x - 2) + np.log(3)),
            lambda x: (stats.norm.cdf(x, -2) + 3 * stats.norm.cdf(x, 2)) / 4,
        ),
    ],
    ids=["bounded", "heavy tails, tiny density", "flat", "two peaks"],
)
def test_known_distributions(log_density, cdf):
    draws = run(log_density, {"x": (0.1, 2)}).chains["x"]
    for x in (0.2, 1, 2.5):
        assert_mean(draws < x, cdf(x))


def test_a_limit_on_stepping_out_leaves_the_density_unchanged(monkeypatch):
    monkeypatch.setattr(slice_sampling, "_MOST_STEPS_OUT", 2)
    monkeypatch.setattr(slice_sampling, "_WIDTH", 0.7)
    assert_mean(run(lambda x: np.where(x > 0, -x, -np.inf), {"x": (0.1, 2)}, chains=1000).chains["x"], 1)


def test_warm_up_straightens_a_thin_ridge_in_unlike_units():
    samples = run(
        lambda a, b: normal(a / 1e6) + normal((b - a / 1e6) / 0.01), {"a": (-5e6, 5e6), "b": (-5, 5)}
    )
    assert samples.converged and min(samples.ess.values()) > 20_000
    assert_mean(samples.chains["b"] ** 2, 1.0001)


def test_a_run_that_has_not_converged_says_so():
    samples = run(lambda x: normal(abs(x) - 3) * 1e4, {"x": (-4, 4)}, draws=50)
    assert not samples.converged and "Not converged" in samples._repr_html_()
    assert "mean" not in samples._repr_html_() and samples.chains["x"].shape == (100, 50)
    with pytest.raises(ValueError, match="Not converged"):
        samples["x"]


def test_a_seed_repeats_the_run_and_nothing_is_printed(capsys):
    first, second = (run(normal, {"x": (-5, 5)})["x"] for _ in range(2))
    assert np.array_equal(first, second) and capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("log_density", "start", "sizes", "message"),
    [
        (normal, [(-1, 1)], {}, "a range for each parameter"),
        (normal, {"x": (1, -1)}, {}, "a below b"),
        (normal, {"x": (-1, 1)}, {"chains": 1}, "from 4 up"),
        (normal, {"x": (-1, 1)}, {"draws": 100.5}, "whole number"),
        (normal, {"x": (-1, 1)}, {"draws": 10**7}, "fewer chains or draws"),
        (lambda x: np.sum(normal(x)), {"x": (-1, 1)}, {}, "one value for each"),
        (lambda x: np.log(x) - x, {"x": (1, 2)}, {}, "is nan at x = -"),
        (lambda x: np.where(x > 0, -x, -np.inf), {"x": (-1, 1)}, {}, "zero at the starting point"),
    ],
)
def test_bad_input_is_explained(log_density, start, sizes, message):
    with pytest.raises(ValueError, match=message):
        run(log_density, start, **sizes)
