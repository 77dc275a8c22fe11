import numpy as np
import pytest
from scipy import integrate, special, stats

import phmlib


@pytest.mark.parametrize("shape", [0.3, 1, 2.1, 40])
@pytest.mark.parametrize("scale", [1e-6, 80, 1e9])
def test_cost_rate_matches_the_weibull_closed_form(shape, scale):
    life, ages = phmlib.weibull(shape, scale), scale * np.array([1e-3, 2, 0.5, 1, 1e6])
    mean_run = life.mean() * special.gammainc(1 / shape, (ages / scale) ** shape)
    expected = (life.sf(ages) + 10 * life.cdf(ages)) / mean_run
    assert phmlib.replacement_cost_rate(life, ages, 1, 10) == pytest.approx(expected, rel=1e-8, abs=0)


@pytest.mark.parametrize(
    "life",
    [
        phmlib.weibull(1.06, 26000),
        phmlib.weibull(8, 1e-5),
        phmlib.lognormal(4, 0.5),
        phmlib.beta(2, 5, 2, 9),
        phmlib.normal(100, 10),
    ],
)
def test_at_the_best_age_the_cost_of_waiting_equals_the_average_cost(life):
    plan = phmlib.age_replacement(life, 100, 1000)
    assert plan.cost_rate == pytest.approx(900 * phmlib.hazard(life, plan.age), rel=1e-5)
    mean_run = integrate.quad(life.sf, 0, plan.age)[0]
    assert plan.cost_rate == pytest.approx((100 + 900 * plan.share_failing) / mean_run)
    assert plan.saving == pytest.approx(1 - plan.cost_rate * life.mean() / 1000)


def test_a_uniform_life_has_a_closed_form():
    assert phmlib.age_replacement(stats.uniform(), 1, 5).age == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("life", "failure_cost"),
    [
        (phmlib.exponential(0.01), 1000),
        (phmlib.weibull(0.7, 50), 1000),
        (phmlib.weibull(3, 50), 1),
        (phmlib.lognormal(0, 1), 12),
    ],
)
def test_running_to_failure_can_be_best(life, failure_cost):
    plan = phmlib.age_replacement(life, 1, failure_cost)
    assert (plan.age, plan.saving, plan.cost_rate) == pytest.approx((np.inf, 0, failure_cost / life.mean()))


def test_a_simulated_plant_pays_the_predicted_rate():
    life = phmlib.weibull(2.1, 82)
    plan, lives = phmlib.age_replacement(life, 100, 1000), life.rvs(200_000, random_state=1)
    paid = np.where(lives < plan.age, 1000, 100).sum() / np.minimum(lives, plan.age).sum()
    assert paid == pytest.approx(plan.cost_rate, rel=0.01)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((phmlib.normal(1, 1), 1, 1, 5), "negative"),
        ((phmlib.weibull([1, 2], 1), 1, 1, 5), "one at a time"),
        ((phmlib.weibull(2, 1), 0, 1, 5), "age must be above zero"),
        ((phmlib.weibull(2, 1), 1, 0, 5), "planned_cost must be above zero"),
        ((phmlib.weibull(2, 1), 1, 1, [5, 6]), "one number"),
        (([1, 2], 1, 1, 5), "frozen"),
    ],
)
def test_refusals(args, message):
    with pytest.raises(ValueError, match=message):
        phmlib.replacement_cost_rate(*args)
