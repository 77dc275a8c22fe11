import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import phmlib
from phmlib.regression import fit_surface, least_squares
from tests.truth import assert_matches_example, example_inputs

X, Y = np.repeat([28.0, 32, 36], 3), np.tile([0, 0.5, 1], 3)


def line_terms(x):
    return np.column_stack([np.ones(len(x)), x])


def test_the_battery_example():
    inputs = example_inputs("sys.regression")
    intercept, slope = least_squares(line_terms(inputs["current_A"]), inputs["voltage_V"]).coefficients
    assert_matches_example("sys.regression", V0=intercept, R=-slope)


def test_a_line_through_real_data_matches_scipy():
    table = phmlib.datasets.load("capacitor_discharge")
    t, y = table["time_s"], np.log(table["voltage_V"])
    ours, theirs = least_squares(line_terms(t), y), stats.linregress(t, y)
    assert ours.coefficients == pytest.approx([2.189945, -2.059065], rel=1e-6)
    assert ours.standard_errors == pytest.approx([theirs.intercept_stderr, theirs.stderr])
    assert ours.residuals == pytest.approx((y - theirs.intercept - theirs.slope * t).to_numpy())


def test_t_intervals_cover_the_true_coefficients():
    rng, truth = np.random.default_rng(9), np.array([2, -1, 0.5, 3])
    terms = np.column_stack([np.ones(9), X, Y, X * Y])
    fits = [least_squares(terms, terms @ truth + rng.normal(size=9)) for _ in range(1000)]
    covered = [abs(fit.coefficients - truth) < stats.t.isf(0.05, 5) * fit.standard_errors for fit in fits]
    assert np.mean(covered, axis=0) == pytest.approx([0.9] * 4, abs=0.035)


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_units_do_not_matter(unit):
    assert least_squares(line_terms(X * unit), 3 + 2 * X).coefficients * [1, unit] == pytest.approx([3, 2])


@given(b=st.lists(st.integers(-9, 9), min_size=6, max_size=6), shift=st.sampled_from([0, 1e6]))
def test_a_surface_recovers_any_quadratic(b, shift):
    def truth(x, y):
        return b[0] + b[1] * x + b[2] * y + b[3] * x**2 + b[4] * x * y + b[5] * y**2

    x = np.array([28, 29.5, 35])
    assert fit_surface([X + shift, Y], truth(X, Y)).predict(x + shift, 0.3) == pytest.approx(
        truth(x, 0.3), abs=1e-7
    )


def test_a_surface_in_three_inputs():
    x, y, z = np.random.default_rng(9).uniform(size=(3, 30))
    assert fit_surface([x, y, z], x * z - y**2).predict(0.5, 0.4, 0.6) == pytest.approx(0.14)


def test_extrapolation_must_be_asked_for():
    surface = fit_surface([X, Y], X * Y)
    with pytest.raises(ValueError, match="Input 2 goes outside"):
        surface.predict(30, [0.5, 2])
    assert surface.predict(30, 2, extrapolate=True) == pytest.approx(60)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: least_squares(X, Y), "column_stack"),
        (lambda: least_squares([[1, 0], [1, 1]], [1, 2]), "at least 3"),
        (lambda: least_squares(np.column_stack([X, 2 * X]), Y), "apart"),
        (lambda: least_squares(line_terms(0 * X), Y), "apart"),
        (lambda: fit_surface([X, Y > 0], X), "three levels"),
        (lambda: fit_surface([X, 0 * Y], X), "input 2"),
        (lambda: fit_surface(np.column_stack([X, Y]), X), "one array for each input"),
        (lambda: fit_surface([X, Y], X).predict(30), "2 input"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("x_unit", "y_unit"), [(1e200, 1), (1e-200, 1), (1, 1e200), (1, 1e-200), (1e200, 1e200)]
)
def test_extreme_units_only_rescale_the_answer(x_unit, y_unit):
    x, y = np.arange(5.0), np.array([1, 2, 6, 5, 9])
    line, found = stats.linregress(x, y), least_squares(np.column_stack([np.ones(5), x * x_unit]), y * y_unit)
    units = np.array([y_unit, y_unit / x_unit])
    assert found.coefficients / units == pytest.approx([line.intercept, line.slope])
    assert found.standard_errors / units == pytest.approx([line.intercept_stderr, line.stderr])


def test_a_coefficient_beyond_any_float_is_refused():
    with pytest.raises(ValueError, match="too large"):
        least_squares([[1e-200], [2e-200]], [1e200, 2e200])
