import pickle

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import phmlib
from phmlib.datasets import load
from phmlib.fitting import newton, weibull_profile
from tests.truth import assert_matches_example, example_inputs, reference_table

FAMILIES = ["normal", "lognormal", "exponential", "weibull", "rayleigh"]
BEARINGS = load("ball_bearing_lives")["life_million_rev"].to_numpy()
FANS = tuple(load("generator_fans")[column].to_numpy() for column in ("time_h", "failed"))


def summary(fitted):
    return (*fitted.params.values(), fitted.log_likelihood)


def assert_at_the_peak(family, x, failed=None):
    """By SciPy's densities, a small move of any parameter either way must lower the likelihood."""
    fitted = phmlib.fit(family, x, failed)
    x, failed = np.asarray(x, float), np.ones(len(x), bool) if failed is None else np.asarray(failed, bool)
    estimates = np.array(fitted.estimates)
    moves = np.diag(np.minimum(1e-3 * np.array(list(fitted.standard_errors.values())), abs(estimates) / 2))
    model = getattr(phmlib, family)(*np.vstack([estimates, estimates + moves, estimates - moves]).T)
    heights = model.logpdf(x[failed, None]).sum(axis=0) + model.logsf(x[~failed, None]).sum(axis=0)
    assert fitted.log_likelihood == pytest.approx(heights[0], rel=1e-7)
    assert heights[0] >= heights[1:].max()


def test_normal_example():
    x = example_inputs("est.mle.normal")["x"]
    fitted = phmlib.fit("normal", x)
    assert_matches_example(
        "est.mle.normal",
        mu=fitted.params["mu"],
        var_mle=fitted.params["sigma"] ** 2,
        var_unbiased=phmlib.fit("normal", x, method="moments").params["sigma"] ** 2,
        nll=-fitted.log_likelihood,
    )


def test_check_values_of_the_course_data():
    assert summary(phmlib.fit("weibull", BEARINGS)) == pytest.approx((2.101847, 81.87456, -113.691959))
    assert phmlib.fit("lognormal", BEARINGS).estimates == pytest.approx((4.15038, 0.52169), abs=5e-6)
    assert summary(phmlib.fit("weibull", *FANS)) == pytest.approx((1.058446, 26296.85, -135.152720))
    intervals = load("air_conditioning_intervals")["interval_h"]
    assert phmlib.fit("weibull", intervals).estimates == pytest.approx((0.92896, 87.270), rel=1e-5)
    assert phmlib.fit("exponential", intervals).distribution.mean() == pytest.approx(90.52195)


def test_check_values_of_the_reference_data():
    def close(*values):
        return pytest.approx(values, rel=1e-5)

    coupons = reference_table("aluminium_6061_fatigue").groupby("max_stress_psi")["life_kcycles"]
    known = {21000: (3.94633, 1545.957), 26000: (7.00754, 424.378), 31000: (6.07340, 143.167)}
    for stress, estimates in known.items():
        assert phmlib.fit("weibull", coupons.get_group(stress)).estimates == close(*estimates)
    shocks = reference_table("shock_absorbers")
    assert summary(phmlib.fit("weibull", shocks.distance_km, shocks.failed)) == close(
        3.16047, 27718.7, -123.9954
    )
    assert phmlib.fit("lognormal", shocks.distance_km, shocks.failed).estimates == close(10.14477, 0.53007)
    cages = reference_table("bearing_cage")
    cages = cages.loc[cages.index.repeat(cages["count"])]
    assert summary(phmlib.fit("weibull", cages.time_h, cages.failed)) == close(2.03532, 11792.2, -76.4369)
    engines = reference_table("cmapss_fd001_lifetimes").life_cycles
    assert phmlib.fit("weibull", engines).estimates == close(4.40871, 225.026)
    assert phmlib.fit("lognormal", engines).estimates == pytest.approx((5.30624, 0.21212), abs=5e-6)
    cycles = reference_table("virkler_crack_growth").groupby("specimen").cycles.max()
    assert phmlib.fit("lognormal", cycles).estimates == pytest.approx((12.45505, 0.06890), abs=5e-6)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("censored", [False, True])
def test_agrees_with_scipy(family, censored):
    failed = BEARINGS < 100 if censored else BEARINGS > 0
    x = np.where(failed, BEARINGS, 100)
    ours = phmlib.fit(family, x, failed).distribution
    fixed = {} if family == "normal" else {"floc": 0}
    theirs = ours.dist(*ours.dist.fit(stats.CensoredData.right_censored(x, ~failed), **fixed))
    assert ours.ppf([0.1, 0.9]) == pytest.approx(theirs.ppf([0.1, 0.9]), rel=1e-4)


@pytest.mark.parametrize(("q", "r"), [(0.02, 0.5), (0.02, 1e5), (3, 1e8), (1e8, 1e8)])
def test_beta_is_recovered_however_lopsided_or_narrow(q, r):
    fitted = phmlib.fit("beta", np.clip(np.random.default_rng(1).beta(q, r, 20_000), 1e-300, 1 - 1e-15))
    assert fitted.estimates == pytest.approx((q, r), rel=0.2)


def test_a_beta_too_narrow_for_the_arithmetic_is_refused():
    with pytest.raises(ValueError, match="rounding hides"):
        phmlib.fit("beta", [1e-15, 3e-15, 4e-15])


@pytest.mark.parametrize(("q", "r"), [(0.3, 0.4), (2, 5), (300, 40)])
def test_beta_agrees_with_scipy(q, r):
    x = phmlib.beta(q, r, 10, 14).rvs(50, random_state=1)
    fitted = phmlib.fit("beta", x, bounds=(10, 14))
    assert fitted.estimates == pytest.approx(stats.beta.fit(x, floc=10, fscale=4)[:2], rel=1e-6)
    assert fitted.log_likelihood == pytest.approx(fitted.distribution.logpdf(x).sum())


@pytest.mark.parametrize("family", [*FAMILIES, "beta"])
def test_covariance_is_the_inverse_of_the_numerical_curvature(family):
    data = (BEARINGS / 200, None) if family == "beta" else FANS
    fitted = phmlib.fit(family, *data)
    steps = np.diag(fitted.estimates) * 1e-4

    def height(move):
        point = dict(zip(fitted.params, fitted.estimates + move, strict=True))
        return phmlib.log_likelihood(family, *data, **point)

    bend = [[height(u + v) - height(u - v) - height(v - u) + height(-u - v) for u in steps] for v in steps]
    expected = steps @ np.linalg.inv(-np.array(bend) / 4) @ steps
    assert fitted.covariance == pytest.approx(expected, rel=1e-4, abs=0)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_unit_of_time_does_not_matter(family, unit):
    for x, options in [(FANS[0], {"failed": FANS[1]}), (BEARINGS, {}), (BEARINGS, {"method": "moments"})]:
        plain, scaled = (phmlib.fit(family, x * factor, **options) for factor in (1, unit))
        assert scaled.distribution.ppf([0.1, 0.9]) / unit == pytest.approx(
            plain.distribution.ppf([0.1, 0.9]), 1e-9
        )
        assert scaled.log_likelihood + scaled.failures * np.log(unit) == pytest.approx(plain.log_likelihood)


SCORES = stats.norm.ppf(np.linspace(0.02, 0.98, 25))
AWKWARD = {
    "99.97% censored": (np.r_[3, 40, 75, np.full(10_000, 100)], np.arange(10_003) < 3),
    "one failure, then survivors": ([5, 9, 9, 9], [1, 0, 0, 0]),
    "ties and one censoring time": (np.repeat([2, 8, 9, 20], [1, 9, 5, 85]), np.arange(100) < 25),
    "earliest censored": ([1e-6, 100, 100.1, 100.3], [0, 1, 1, 1]),
    "many decades": (np.logspace(-15, 15, 12), np.arange(12) % 4 > 0),
    "tiny spread": (np.exp(5 + 1e-6 * SCORES), SCORES < 1),
    "huge spread, median below 1": (np.exp(-8 + 12 * SCORES), SCORES < 1),
    "one outlier among thousands": (np.r_[np.linspace(1, 1.01, 5000), 1e6], None),
    "two values": ([1, 2], None),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("family", FAMILIES)
def test_awkward_samples_reach_the_peak(family, case):
    assert_at_the_peak(family, *AWKWARD[case])


@given(st.sampled_from(FAMILIES), st.lists(st.tuples(st.integers(1, 10**6), st.booleans()), min_size=2))
def test_any_sample_with_spread_reaches_the_peak(family, units):
    x, failed = np.array(units).T
    assume(failed.any() and x[failed == 1].min() < x.max())
    assert_at_the_peak(family, x, failed)


def test_standard_errors_give_intervals_that_cover():
    rng, hits = np.random.default_rng(2), []
    for lives in 1000 * rng.weibull(2, (600, 100)):
        fitted = phmlib.fit("weibull", np.minimum(lives, 1000), lives < 1000)
        errors = np.array(list(fitted.standard_errors.values()))
        hits.append(abs(np.subtract(fitted.estimates, (2, 1000))) < 1.96 * errors)
    assert np.mean(hits, axis=0) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize(
    ("args", "options", "message"),
    [
        (("weibull", [1, 2], [0, 0]), {}, "No unit has failed"),
        (("exponential", [1, 2], [0, 0]), {}, "No unit has failed"),
        (("weibull", [1, 2, 3], [0, 0, 1]), {}, "no unit has outlasted"),
        (("lognormal", [1, 3, 3], [0, 0, 1]), {}, "no unit has outlasted"),
        (("normal", [0.1] * 3), {}, "Every value of x is 0.1"),
        (("weibull", [7]), {"method": "moments"}, "no finite estimate"),
        (("weibull", np.r_[1e-90, np.full(999, 1e90)], np.arange(1000) < 1), {}, "no finite weibull"),
        (("weibull", [3, 0, 1]), {}, "0 at position 1"),
        (("rayleigh", [1e200, 1]), {}, "Choose a unit"),
        (("weibull", [1, np.nan]), {}, "missing"),
        (("weibull", [1, 2], [1]), {}, "one for each"),
        (("weibull", [1, 2], [1, 2]), {}, "failed holds 2"),
        (("weibull", [1, 2], [1, 0]), {"method": "moments"}, "survivors"),
        (("weibull", [1, 2]), {"method": "eye"}, "method must"),
        (("weibull", [1, 2]), {"bounds": (0, 3)}, "Only the beta"),
        (("gamma", [1, 2]), {}, "family must"),
        (("beta", [0.5, 1]), {}, "strictly between"),
        (("beta", [0.5, 0.6], [1, 0]), {}, "complete samples"),
    ],
)
def test_no_estimate_is_an_error_and_never_a_number(args, options, message):
    with pytest.raises(ValueError, match=message):
        phmlib.fit(*args, **options)


@pytest.mark.parametrize(("family", "solver"), [("weibull", weibull_profile), ("lognormal", newton)])
def test_an_unfinished_search_is_an_error(family, solver, monkeypatch):
    monkeypatch.setattr(solver, "MOST_STEPS", 1)
    with pytest.raises(ValueError, match="did not converge"):
        phmlib.fit(family, *FANS)


def test_a_fit_keeps_its_own_data_and_displays_itself():
    x = BEARINGS.copy()
    fitted = phmlib.fit("weibull", x)
    x[:] = 1
    assert pickle.loads(pickle.dumps(fitted)).log_likelihood == pytest.approx(-113.691959)
    assert "<th>shape</th><td>2.10185</td>" in fitted._repr_html_()
    by_moments = phmlib.fit("weibull", BEARINGS, method="moments")
    assert by_moments.distribution.std() == pytest.approx(BEARINGS.std(ddof=1))
    assert "standard error" not in by_moments._repr_html_()
    with pytest.raises(ValueError, match="bootstrap"):
        _ = by_moments.standard_errors


def test_likelihood_surface():
    shapes, scales = np.linspace(1, 4, 40)[:, None], np.linspace(50, 120, 50)
    expected = stats.weibull_min.logpdf(BEARINGS[:, None, None], shapes, scale=scales).sum(axis=0)
    assert phmlib.log_likelihood("weibull", BEARINGS, shape=shapes, scale=scales) == pytest.approx(expected)
    with pytest.raises(ValueError, match="shape and scale"):
        phmlib.log_likelihood("weibull", BEARINGS, k=2, scale=80)
    with pytest.raises(ValueError, match="at most"):
        phmlib.log_likelihood("normal", BEARINGS, mu=np.ones((4000, 1)), sigma=np.ones(4000))
