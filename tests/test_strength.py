import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import phmlib
from phmlib.strength import failure_probability, margin_index, reliability_index, required_area
from tests.truth import assert_matches_example, example_inputs

ROD, LOAD = stats.norm(300, 45), stats.norm(180, 30)


def test_the_proof_load_example():
    inputs = example_inputs("sys.proofload")
    rod, load = stats.norm(*inputs["R"]), stats.norm(*inputs["S"])
    proof, years = inputs["proof"], inputs["years"]
    after = failure_probability(rod, load, proof=proof)
    assert_matches_example(
        "sys.proofload",
        beta_before=margin_index(rod, load),
        pf_before=failure_probability(rod, load),
        pf_after=after,
        beta_after=reliability_index(after),
        p_fail_in_proof=rod.cdf(proof),
        pf_20y_before=failure_probability(rod, load, years=years),
        pf_20y_after=failure_probability(rod, load, years=years, proof=proof),
    )


def test_the_sizing_example():
    inputs = example_inputs("sys.rbdo")
    steel, load = np.array(inputs["strength_MPa"]), stats.norm(*inputs["load_N"])
    area = required_area(stats.norm(*steel), load, inputs["beta"])
    assert_matches_example("sys.rbdo", area=area, pf=failure_probability(stats.norm(*area * steel), load))


@given(beta=st.floats(-4, 9), log_ratio=st.floats(-4, 4))
def test_the_integral_finds_thin_tails_however_unequal_the_scatters(beta, log_ratio):
    sigma = 10**log_ratio
    resistance = stats.norm(7 + beta * np.hypot(1, sigma), sigma)
    expected = pytest.approx(stats.norm.sf(beta), rel=1e-7, abs=0)
    assert failure_probability(resistance, stats.norm(7, 1)) == expected


@pytest.mark.parametrize(
    ("resistance", "load", "expected"),
    [
        (phmlib.lognormal(6, 0.3), phmlib.lognormal(4, 0.4), stats.norm.sf(4)),
        (phmlib.weibull(0.5, 900), phmlib.weibull(0.5, 100), 1 / 4),
        (phmlib.weibull(10, 300), phmlib.weibull(10, 100), 1 / (1 + 3**10)),
        (stats.uniform(1, 2), stats.uniform(0, 2), 1 / 8),
        (stats.uniform(3, 1), stats.uniform(0, 2), 0),
        (stats.uniform(0, 2), stats.uniform(3, 1), 1),
    ],
)
def test_closed_forms_for_other_families(resistance, load, expected):
    assert failure_probability(resistance, load) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("years", [1, 20, 10_000])
def test_a_strength_drawn_like_the_loads_is_the_largest_with_equal_chance(years):
    assert 1 - failure_probability(LOAD, LOAD, years=years) == pytest.approx(1 / (years + 1))
    assert 1 - failure_probability(LOAD, LOAD, LOAD, years=years) == pytest.approx(1 / (2 * years + 1))


def test_two_actions_after_a_proof_load_match_simulation():
    rng, storm = np.random.default_rng(9), stats.gumbel_r(150, 25)
    rods = ROD.rvs(100_000, rng)
    rods = rods[rods > 230]
    worst = np.maximum(LOAD.rvs((5, rods.size), rng), storm.rvs((5, rods.size), rng)).max(axis=0)
    computed = failure_probability(ROD, LOAD, storm, years=5, proof=230)
    assert computed == pytest.approx(np.mean(worst > rods), abs=4 * np.sqrt(computed / rods.size))


@given(beta=st.floats(0, 12), sigma=st.floats(1, 20))
def test_the_required_area_has_the_index_asked_for(beta, sigma):
    area = required_area(stats.norm(250, sigma), LOAD, beta)
    assert margin_index(stats.norm(250 * area, sigma * area), LOAD) == pytest.approx(beta, abs=1e-9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: reliability_index(0), "between 0 and 1"),
        (lambda: reliability_index(np.nan), "missing"),
        (lambda: margin_index(phmlib.weibull(9, 300), LOAD), "normal resistance"),
        (lambda: failure_probability(ROD), "no load"),
        (lambda: failure_probability(ROD, LOAD, 20), "frozen"),
        (lambda: failure_probability(ROD, LOAD, years=0), "at least 1"),
        (lambda: failure_probability(ROD, LOAD, proof=260_000), "units"),
        (lambda: failure_probability(ROD, LOAD, proof=np.nan), "missing"),
        (lambda: failure_probability(stats.norm([300, 320], 45), LOAD), "one at a time"),
        (lambda: required_area(stats.norm(250, 100), LOAD, 3), "limits it to 2.5"),
        (lambda: required_area(ROD, LOAD, -3), "signs"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
