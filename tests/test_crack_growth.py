"""Paris growth against closed forms, numerical integration and recovered constants."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, special

import phmlib
from phmlib.crack_growth import CrackPath, PathFit, crack_length, cycles_to, fit_path, fleet_prior

AGES = np.arange(0, 101, 10.0)


@pytest.mark.parametrize(
    ("m", "expected"),
    [(0, 6 / 0.01), (1, np.log(4) / 0.01), (1 + 1e-13, np.log(4) / 0.01), (2, (1 / 2 - 1 / 8) / 0.01)],
)
def test_closed_forms(m, expected):
    assert cycles_to(8, np.log(0.01), m, start=2) == pytest.approx(expected, rel=1e-11)


@given(st.floats(-12, 0), st.floats(-1, 5), st.floats(0.01, 20), st.floats(1.01, 6))
def test_life_is_the_integral_and_length_is_its_inverse(ln_c, m, start, ratio):
    life = cycles_to(ratio * start, ln_c, m, start)
    area = integrate.quad(lambda a: (a / start) ** -m, start, ratio * start)[0] / start**m
    assert life == pytest.approx(area / np.exp(ln_c), rel=1e-7)
    assert crack_length(life, ln_c, m, start) == pytest.approx(ratio * start, rel=1e-9)


def test_a_crack_that_has_run_away_is_infinite():
    assert crack_length([0, 50, 150], np.log(0.01), 2, start=1) == pytest.approx([1, 2, np.inf])


@pytest.mark.parametrize(("metres", "cycles"), [(1, 1), (0.0254, 1000), (25.4, 1e-3)])
@pytest.mark.parametrize("m", [0.5, 1, 2.6, 3])
def test_exact_constants_are_recovered_in_any_units(m, metres, cycles):
    fit = fit_path(CrackPath(AGES * cycles, metres * crack_length(AGES, -5.5, m, 0.9)))
    assert (fit.ln_c, fit.m) == pytest.approx((-5.5 + (1 - m) * np.log(metres) - np.log(cycles), m), abs=1e-5)


def test_real_paths_agree_with_curve_fit():
    def textbook(n, ln_c, m):
        return (0.9 ** (1 - m) - (m - 1) * np.exp(ln_c) * n) ** (1 / (1 - m))

    failures = 0
    for _, rows in phmlib.datasets.load("alloy_a_crack_growth").groupby("specimen"):
        path = CrackPath(rows["cycles"] / 1000, rows["crack_length_in"])
        fit, (expected, _) = (
            fit_path(path),
            optimize.curve_fit(textbook, path.ages, path.lengths, [-5.6, 2.5]),
        )
        assert (fit.ln_c, fit.m) == pytest.approx(expected, abs=1e-4)
        assert fit.residuals == pytest.approx((path.lengths - textbook(path.ages, *expected))[1:], abs=1e-5)
        failures += path.outcome(1.6)[1]
    assert failures == 12


def test_a_simulated_fleet_is_recovered():
    rng = np.random.default_rng(1)
    constants = rng.multivariate_normal([-5.6, 2.6], [[0.01, -0.012], [-0.012, 0.09]], 80)
    errors = rng.normal(0, 0.001, (80, AGES.size)) * (AGES > 0)
    lengths = crack_length(AGES, constants[:, :1], constants[:, 1:], 0.9) + errors
    fleet = fleet_prior([fit_path(CrackPath(AGES, row)) for row in lengths])
    assert fleet.mean == pytest.approx(constants.mean(axis=0), abs=0.01)
    assert fleet.covariance == pytest.approx(np.cov(constants.T), rel=0.1)
    assert fleet.noise_sd == pytest.approx(0.001, rel=0.07)  # the wrong divisor would be 11% low


def test_outcomes_and_earlier_views():
    path = CrackPath([0, 10, 20, 30], [1, 2, 1.9, 4])
    assert [path.outcome(limit) for limit in (1.95, 4, 5)] == [(9.5, True), (30, True), (30, False)]
    assert path.until(20).lengths.tolist() == path.until(29).lengths.tolist() == [1, 2, 1.9]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CrackPath([0, 1], [1]), "Pair them"),
        (lambda: CrackPath([1, 2], [1, 2]), "start at 0"),
        (lambda: CrackPath([0, 2, 2], [1, 2, 3]), "increase"),
        (lambda: CrackPath([0, 1], [0, 2]), "above zero"),
        (lambda: CrackPath([0, 1], [1, np.nan]), "missing"),
        (lambda: CrackPath([0, 1], [1, 2]).until(-1), "Nothing is known"),
        (lambda: CrackPath([0, 1], [1, 2]).outcome(1), "must exceed"),
        (lambda: crack_length(-1, -5, 2, 1), "cannot be -1"),
        (lambda: cycles_to(1, -5, 2, 0), "above zero"),
        (lambda: fit_path(CrackPath([0, 1, 2], [1, 2, 3])), "three readings"),
        (lambda: fit_path(CrackPath([0, 1, 2, 3], [1, 1, 1, 1])), "has grown"),
        (lambda: fit_path(CrackPath([0, 1, 2, 3], [1, 1, 1, 1.01])), "No Paris curve"),
        (lambda: fit_path(CrackPath([0, 1, 2, 3], [1, 1.5, 1.5, 1.5])), "No Paris curve"),
        (lambda: fit_path(CrackPath([0, 1, 2, 3], [1, 0.9, 0.8, 1.01])), "No Paris curve"),
        (lambda: fleet_prior([CrackPath([0, 1], [1, 2])] * 3), "what fit_path"),
        (lambda: fleet_prior([]), "three or more"),
        (lambda: fleet_prior([PathFit(-5, 2, np.ones(5))] * 4), "differ"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("m", [-1, 0, 0.5, 1 - 1e-15, 1, 1 + 1e-13, 2.2])
def test_length_agrees_with_the_inverse_box_cox_transform(m):
    expected = 2 * special.inv_boxcox(np.exp(-6) * 2.0 ** (m - 1) * AGES, 1 - m)
    assert crack_length(AGES, -6, m, start=2) == pytest.approx(expected, rel=1e-12)
