import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import phmlib
from tests.truth import assert_matches_example, example_inputs, reference_table

X = example_inputs("desc.center")["x"]
samples = st.lists(st.integers(-1000, 1000), min_size=3, max_size=40).filter(lambda x: len(set(x)) > 1)
DESCRIPTORS = ["mean", "median", "modes", "variance", "sd", "cv", "skewness", "kurtosis", "rms", "describe"]


def test_worked_examples():
    assert_matches_example(
        "desc.center", mean=phmlib.mean(X), median=phmlib.median(X), mode=phmlib.modes(X)[0]
    )
    spread = {"var": phmlib.variance, "sd": phmlib.sd, "cv": phmlib.cv}
    assert_matches_example(
        "desc.variance",
        **{f"{name}_n": measure(X, "n") for name, measure in spread.items()},
        **{f"{name}_n1": measure(X) for name, measure in spread.items()},
    )
    assert_matches_example(
        "desc.skewness", m3=phmlib.skewness(X) * phmlib.sd(X, "n") ** 3, skewness=phmlib.skewness(X)
    )
    assert_matches_example(
        "desc.kurtosis",
        m4=phmlib.kurtosis(X) * phmlib.sd(X, "n") ** 4,
        kurtosis=phmlib.kurtosis(X),
        excess=phmlib.kurtosis(X) - 3,
    )
    assert_matches_example(
        "desc.quantile",
        q1_linear=phmlib.quantile(X, 0.25),
        q3_linear=phmlib.quantile(X, 0.75),
        q1_inverse_cdf=phmlib.quantile(X, 0.25, "inverted_cdf"),
        q3_inverse_cdf=phmlib.quantile(X, 0.75, "inverted_cdf"),
    )


def test_the_ordering_rule_has_its_counterexample():
    shape = example_inputs("desc.ordering")["shape"]
    life = stats.weibull_min(shape)
    mean = phmlib.expectation(lambda x: x, life.pdf, 0, 4)
    m2, m3 = (phmlib.expectation(lambda x, j=j: (x - mean) ** j, life.pdf, 0, 4) for j in (2, 3))
    mode = (1 - 1 / shape) ** (1 / shape)
    assert_matches_example("desc.ordering", mean=mean, median=life.median(), mode=mode, skewness=m3 / m2**1.5)


def test_nist_certified_values():
    data = reference_table("nist_strd_univariate")
    # Double precision cannot hold the values of these sets exactly.
    digits = {"NumAcc3": 9, "NumAcc4": 8}
    certified = reference_table("nist_strd_certified")
    assert len(certified) == 9
    for row in certified.itertuples():
        values = data.value[data.dataset == row.dataset]
        assert phmlib.mean(values) == pytest.approx(row.mean, rel=1e-14, abs=0)
        assert phmlib.sd(values) == pytest.approx(row.sd, rel=10.0 ** -digits.get(row.dataset, 13), abs=0)


@given(samples)
def test_agrees_with_scipy(x):
    summary = phmlib.describe(x)
    assert summary.sd == pytest.approx(stats.tstd(x))
    assert summary.skewness == pytest.approx(stats.skew(x), abs=1e-9)
    assert summary.kurtosis == pytest.approx(stats.kurtosis(x, fisher=False))
    assert phmlib.rms(x) ** 2 == pytest.approx(summary.mean**2 + phmlib.variance(x, "n"))


@given(samples, st.sampled_from([1e-100, 1e-9, 1e9, 1e100]))
def test_shape_has_no_unit_and_no_origin(x, scale):
    moved = (np.array(x) + 1e6) * scale
    assert phmlib.kurtosis(moved) == pytest.approx(phmlib.kurtosis(x), rel=1e-6)
    assert phmlib.skewness(moved) == pytest.approx(phmlib.skewness(x), abs=1e-6)


def test_every_percentile_of_a_hundred_values_is_its_own_rank():
    x = np.arange(1, 101)
    assert [phmlib.quantile(x, k / 100, "inverted_cdf") for k in x] == list(x)


@given(samples)
def test_histogram_has_unit_area(x):
    edges = [-1000, -10, 0, 300, 1000]
    assert phmlib.histogram_density(x, edges) @ np.diff(edges) == pytest.approx(1)


@pytest.mark.parametrize("name", DESCRIPTORS)
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ([], "empty"),
        ([1, np.nan, 3], "position 1"),
        ([1, None, 3], "missing"),
        ([1, np.inf], "infinite"),
        ([[1, 2], [3, 4]], "one-dimensional"),
        (pd.DataFrame({"life": [1, 2]}), "one column"),
        (5, "one-dimensional"),
        (["short", "long"], "real numbers"),
        ([1j, 2], "real numbers"),
        (np.ma.masked_equal([1, 2, 9], 9), "masked"),
    ],
)
def test_bad_input_names_its_cause(name, bad, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(phmlib, name)(bad)


def test_a_constant_has_no_spread_and_no_shape():
    assert phmlib.sd([0.1] * 7) == phmlib.cv([0.1] * 7) == 0
    for measure in (phmlib.skewness, phmlib.kurtosis, phmlib.describe):
        with pytest.raises(ValueError, match="Every value"):
            measure([0.1] * 7)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: phmlib.cv([-1, 1]), "positive mean"),
        (lambda: phmlib.sd([3]), "at least 2"),
        (lambda: phmlib.sd(X, 1), "divisor"),
        (lambda: phmlib.quantile(X, 25), "between 0 and 1"),
        (lambda: phmlib.histogram_density(X, [0, 4]), "Widen"),
    ],
)
def test_bad_options_are_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_description_displays_as_a_table():
    assert "<th>upper quartile</th><td>4.75</td>" in phmlib.describe(X)._repr_html_()
