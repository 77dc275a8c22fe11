from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from phmlib.decisions import Monitor, best_action, value_of_information
from tests.truth import assert_matches_example, example_inputs

COSTS = [[0, 100], [10, 10]]
CHANCES = [[0.9, 0.2], [0.1, 0.8]]
MONITORS = [Monitor(2, 4, 0.5, 0.02), Monitor(310, 250, 22, 0.3)]


def test_worked_classifier():
    inputs = dict(example_inputs("dec.classifier"))
    costs = inputs.pop("cost_miss"), inputs.pop("cost_false_alarm")
    monitor = Monitor(**inputs)
    assert_matches_example(
        "dec.classifier",
        threshold_min_risk=monitor.threshold(*costs),
        threshold_min_error=monitor.threshold(1, 1),
        risk=monitor.risk(monitor.threshold(*costs), *costs),
    )


def test_worked_value_of_information():
    inputs = example_inputs("dec.voi")
    hit = np.array([inputs["pfa"], inputs["pod"]])
    costs = [[0, inputs["cost_failure"]], [inputs["cost_repair"]] * 2]
    worth = value_of_information([1 - inputs["prior"], inputs["prior"]], [hit, 1 - hit], costs)
    assert_matches_example(
        "dec.voi",
        cost_no_information=worth.cost_without,
        cost_with_inspection=worth.cost_with,
        evsi=worth.value,
        evpi=worth.perfect_value,
    )


@pytest.mark.parametrize("monitor", MONITORS)
def test_fault_probability_is_bayes_rule(monitor):
    x = np.linspace(monitor.mean_healthy, monitor.mean_faulty, 9)
    faulty = monitor.prior_faulty * stats.norm.pdf(x, monitor.mean_faulty, monitor.sd)
    healthy = (1 - monitor.prior_faulty) * stats.norm.pdf(x, monitor.mean_healthy, monitor.sd)
    assert monitor.fault_probability(x) == pytest.approx(faulty / (faulty + healthy))
    assert {monitor.fault_probability(-1e6), monitor.fault_probability(1e6)} == {0, 1}


@pytest.mark.parametrize("monitor", MONITORS)
def test_the_threshold_minimises_a_risk_that_simulation_confirms(monitor):
    level = monitor.threshold(7, 2)
    search = optimize.minimize_scalar(monitor.risk, (monitor.mean_healthy, monitor.mean_faulty), args=(7, 2))
    assert level == pytest.approx(search.x, rel=1e-6)

    rng = np.random.default_rng(0)
    faulty = rng.random(400_000) < monitor.prior_faulty
    x = rng.normal(np.where(faulty, monitor.mean_faulty, monitor.mean_healthy), monitor.sd)
    alarm = (x > level) == (monitor.mean_faulty > monitor.mean_healthy)
    bills = 7 * (faulty & ~alarm) + 2 * (alarm & ~faulty)
    assert monitor.risk(level, 7, 2) == pytest.approx(bills.mean(), abs=4 * stats.sem(bills))


def test_the_best_action_may_suit_no_single_state():
    choice = best_action([0.5, 0.5], [[0, 10], [10, 0], [3, 4]])
    assert (choice.action, choice.cost, choice.expected_costs.tolist()) == (2, 3.5, [5, 5, 3.5])


@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(1, 3), st.integers(1, 3))
def test_the_cost_with_a_test_is_that_of_the_best_of_all_plans(seed, states, actions, results):
    rng = np.random.default_rng(seed)
    prior, chances = rng.dirichlet(np.ones(states)), rng.dirichlet(np.ones(results), states).T
    prior, chances = prior.clip(0, 1), chances.clip(0, 1)
    costs = rng.uniform(-10, 100, (actions, states))
    plans = product(range(actions), repeat=results)
    least = min(np.sum(prior * chances * costs[list(plan)]) for plan in plans)
    worth = value_of_information(prior, chances, costs)
    assert worth.cost_with == pytest.approx(least)
    assert 0 <= worth.value <= worth.perfect_value + 1e-9
    assert value_of_information(prior, np.eye(states), costs).value == pytest.approx(
        worth.perfect_value, abs=1e-9
    )


def test_a_test_that_cannot_change_the_action_is_worthless():
    assert value_of_information([0.999, 0.001], CHANCES, COSTS).value == pytest.approx(0)
    assert value_of_information([0.9, 0.1], [[1, 1], [0, 0]], COSTS).value == pytest.approx(0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: best_action([0.5, 0.4], COSTS), "sums to 0.9"),
        (lambda: best_action([98, 2], COSTS), "between 0 and 1"),
        (lambda: best_action([0.5, 0.5], [0, 100]), "row for each action"),
        (lambda: best_action([0.5, 0.5], [[0, np.nan]]), "missing"),
        (lambda: value_of_information([0.5, 0.5], np.transpose(CHANCES), COSTS), "columns of chances"),
        (lambda: value_of_information([0.5, 0.5], [[1, 1, 1]], COSTS), "row for each result"),
        (lambda: value_of_information([1], np.full((4000, 1), 1 / 4000), np.ones((4000, 1))), "Merge"),
        (lambda: Monitor(2, 4, [0.5, 0.6], 0.02), "sd must be one number"),
        (lambda: Monitor(2, 2, 0.5, 0.02), "means are equal"),
        (lambda: Monitor(2, np.nan, 0.5, 0.02), "missing"),
        (lambda: Monitor(2, 4, 0, 0.02), "sd is a standard deviation"),
        (lambda: Monitor(2, 4, 0.5, 2), "between 0 and 1"),
        (lambda: MONITORS[0].threshold(0, 1), "cost_miss must be above zero"),
        (lambda: MONITORS[0].risk(3, 1, -1), "cost_false_alarm must be above zero"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
