"""Forecasts against a closed form, weighted prior draws, simulated truth and real panels."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import phmlib
from phmlib.crack_growth import CrackPath, Fleet, crack_length, cycles_to, fit_path, fleet_prior
from phmlib.prognosis import forecast, leave_one_out
from tests.truth import reference_table

FLEET = Fleet(np.array([-5.6, 2.6]), np.array([[0.04, -0.02], [-0.02, 0.075]]), 0.007)
NEW = CrackPath([0], [0.9])
SEEN = CrackPath([0, 10, 20, 30, 40], [0.9, 0.93, 0.97, 1.0, 1.06])


def simulate(count, rng):
    """Paths read every 10 cycles while they are unbroken, and their true lives."""
    for ln_c, m in rng.multivariate_normal(FLEET.mean, FLEET.covariance, count):
        life = float(cycles_to(1.6, ln_c, m, 0.9))
        ages = np.arange(0, life, 10)
        errors = rng.normal(0, FLEET.noise_sd, ages.size) * (ages > 0)
        yield CrackPath(ages, np.minimum(crack_length(ages, ln_c, m, 0.9) + errors, 1.599)), life


@pytest.mark.parametrize("age", [0, 90, 150])
def test_with_a_known_exponent_and_a_useless_gauge_life_is_a_truncated_lognormal(age):
    fleet = Fleet(np.array([-5.6, 2]), np.diag([0.04, 1e-10]), noise_sd=1e6)
    life = stats.lognorm(0.2, scale=(1 / 0.9 - 1 / 1.6) / np.exp(-5.6))
    found = forecast(fleet, CrackPath([0, age], [0.9, 1]) if age else NEW, 1.6)
    for p in (0.005, 0.05, 0.5, 0.95):
        remaining = life.isf((1 - p) * life.sf(age)) - age
        assert found.quantile(p) == pytest.approx(remaining, abs=0.15)
        assert found.risk(remaining) == pytest.approx(p, rel=0.03)
    assert found.density == pytest.approx(life.pdf(age + found.remaining) / life.sf(age), rel=2e-3)
    assert (found.risk(0), found.risk(1e9)) == (0, 1)


def test_agrees_with_weighted_draws_from_the_prior():
    ln_c, m = np.random.default_rng(1).multivariate_normal(FLEET.mean, FLEET.covariance, 200_000).T
    weights = stats.norm.pdf(
        SEEN.lengths[:, None], crack_length(SEEN.ages[:, None], ln_c, m, 0.9), 0.007
    ).prod(0)
    remaining = cycles_to(1.6, ln_c, m, 0.9) - 40
    expected = np.quantile(remaining, [0.05, 0.95], weights=weights, method="inverted_cdf")
    assert forecast(FLEET, SEEN, 1.6).interval() == pytest.approx(expected, abs=0.15)


def test_is_calibrated_on_simulated_paths():
    units = list(simulate(300, np.random.default_rng(2)))
    for age in (20, 70, 110):  # by the last, a third have failed, and the others are known to have survived
        ranks = [forecast(FLEET, p.until(age), 1.6).risk(life - age) for p, life in units if life > age]
        assert stats.kstest(ranks, "uniform").pvalue > 0.01
        assert np.mean(np.abs(np.subtract(ranks, 0.5)) < 0.45) == pytest.approx(0.9, abs=0.05)


def test_a_fine_gauge_closes_in_on_the_true_life():
    ages = np.arange(0, 91, 10)
    path = CrackPath(ages, crack_length(ages, -5.4, 2.2, 0.9))
    low, high = forecast(replace(FLEET, noise_sd=1e-5), path, 1.6).interval()
    assert low < cycles_to(1.6, -5.4, 2.2, 0.9) - 90 < high < low + 0.02


def test_leaving_out_hides_a_units_own_future():
    paths = [path for path, _ in simulate(6, np.random.default_rng(3))]
    changed = CrackPath(paths[0].ages, paths[0].lengths - 0.02 * (paths[0].ages > 40))
    before, after = leave_one_out(paths, 1.6), leave_one_out([changed, *paths[1:]], 1.6)
    assert before[0][40].interval() == after[0][40].interval()
    assert before[1][40].interval() != after[1][40].interval()
    assert np.diff(leave_one_out(paths, 1.6, noise_factor=2)[0][40].interval()) > np.diff(
        before[0][40].interval()
    )


def test_virkler_panels_left_out_in_turn():
    paths = []
    for _, rows in reference_table("virkler_crack_growth").groupby("specimen"):
        cycles = rows["cycles"].to_numpy()
        ages = np.append(np.arange(0, cycles[-1], 20_000), cycles[-1])
        paths.append(CrackPath(ages, np.interp(ages, cycles, rows["half_crack_length_mm"])))
    lives, histories = np.array([path.ages[-1] for path in paths]), leave_one_out(paths, 49.8)
    for age in (0, 80_000, 160_000, 200_000):
        low, high = age + np.transpose([history[age].interval() for history in histories])
        assert np.mean((low < lives) & (lives < high)) == pytest.approx(0.9, abs=0.075)  # two standard errors
    medians = np.array([200_000 + history[200_000].quantile(0.5) for history in histories])
    assert np.sqrt(np.mean((medians - lives) ** 2)) < lives.std() / 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: forecast(FLEET, SEEN, 1.05), "already reached"),
        (lambda: forecast(FLEET, SEEN, 0.5), "must exceed"),
        (lambda: forecast(FLEET, CrackPath(SEEN.ages * 1000, SEEN.lengths), 1.6), "far outside"),
        (lambda: forecast(FLEET, CrackPath(SEEN.ages / 10, [0.9, 1, 1.1, 1.3, 1.5]), 1.6), "far outside"),
        (lambda: forecast(replace(FLEET, noise_sd=0), SEEN, 1.6), "noise_sd"),
        (lambda: forecast(FLEET, SEEN, 1.6).interval(90), "between 0 and 1"),
        (lambda: forecast(FLEET, SEEN, 1.6).risk(np.nan), "missing"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("factor", [25.4, 1 / 25.4])
def test_a_path_in_another_unit_than_its_fleet_is_refused(factor):
    table = phmlib.datasets.load("alloy_a_crack_growth")
    paths = [CrackPath(unit.cycles / 1000, unit.crack_length_in) for _, unit in table.groupby("specimen")]
    fleet = fleet_prior([fit_path(path) for path in paths[1:]])
    with pytest.raises(ValueError, match="own unit"):
        forecast(fleet, CrackPath(paths[0].ages[:2], factor * paths[0].lengths[:2]), factor * 1.6)


@pytest.mark.parametrize("readings", [30, 300])
def test_a_long_record_matches_a_dense_grid_on_fewer_points(readings):
    ages = np.linspace(0, 40, readings)
    errors = np.random.default_rng(4).normal(0, 0.002, readings) * (ages > 0)
    path, fleet = CrackPath(ages, crack_length(ages, -5.5, 2.5, 0.9) + errors), replace(FLEET, noise_sd=0.002)
    found = forecast(fleet, path, 1.6)
    ln_c, m = np.meshgrid(np.linspace(-5.65, -5.35, 301), np.linspace(1.2, 4, 201))
    log_weights = stats.multivariate_normal(fleet.mean, fleet.covariance).logpdf(np.dstack([ln_c, m]))
    for age, length in zip(ages, path.lengths, strict=True):
        log_weights -= ((length - crack_length(age, ln_c, m, 0.9)) / 0.002) ** 2 / 2
    weights, remaining = np.exp(log_weights - log_weights.max()), cycles_to(1.6, ln_c, m, 0.9) - 40
    expected = np.quantile(remaining, [0.05, 0.95], weights=weights, method="inverted_cdf")
    assert found.interval() == pytest.approx(expected, abs=0.15)
    assert 41 < found.posterior.grid["m"].size < 601


def test_leaving_out_takes_a_generator_and_refuses_a_limit_that_nothing_passed():
    paths = [path for path, _ in simulate(6, np.random.default_rng(3))]
    assert len(leave_one_out(iter(paths), 1.6)) == 6
    for limit in (np.nan, 0.5):
        with pytest.raises(ValueError, match="limit"):
            leave_one_out(paths, limit)
