"""The closing notebook's descriptors, reading and plot, on data of every awkward kind."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from phmlib.assessment import assess
from phmlib.datasets import load
from phmlib.explorers.figures.your_data import draw, show_paper
from phmlib.reading import findings, in_plain_words, replacement_advice

FANS = load("generator_fans")
SHARES = (np.arange(200) + 0.5) / 200


def weibull(shape, scale=1000):
    return stats.weibull_min.ppf(SHARES, shape, scale=scale)


def reading(x, failed=None, counts=None):
    return " ".join(findings(assess(x, failed, counts=counts)))


@pytest.mark.parametrize("unit", [1e-20, 1, 1e20])
def test_the_fans_b10_is_scipys_in_any_unit(unit):
    data = stats.CensoredData.right_censored(FANS["time_h"], FANS["failed"] == 0)
    truth = stats.weibull_min.ppf(0.1, *stats.weibull_min.fit(data, floc=0))
    assert assess(FANS["time_h"] * unit, FANS["failed"]).b10.estimate / unit == pytest.approx(truth, rel=1e-4)


def test_descriptors_give_no_mean_or_median_that_was_not_seen():
    rows = assess([2, 3, 5, 8, 9], [1, 0, 1, 0, 0]).rows()  # R falls to 4/5, then to 8/15
    assert [rows[f"{share}% failed by (Kaplan-Meier)"] for share in (10, 25, 50)] == ["2", "5", "not reached"]
    assert "mean life" not in rows
    rows = assess([1, 4], counts=[2, 1]).rows()
    assert (rows["mean life"], rows["sd of life (divisor n - 1)"]) == ("2", f"{3**0.5:.4g}")


def test_the_lognormal_is_used_when_it_is_clearly_better():
    result = assess(stats.lognorm.ppf(SHARES, 1))
    assert result.fitted.family == "lognormal" and result.b10.covers(stats.lognorm.ppf(0.1, 1))


def test_with_no_failures_the_bounds_are_the_binomials():
    upper = stats.binomtest(0, 10, alternative="less").proportion_ci().high
    assert f"age of 50, you can be 95% confident that at most {np.ceil(100 * upper):.0f}%" in reading(
        [50, 70], [0, 0], [4, 6]
    )
    assert stats.binom.pmf(0, 29, 0.1) < 0.05 < stats.binom.pmf(0, 28, 0.1)
    assert "reached an age of 12," in reading(np.arange(1, 41), np.zeros(40))


@pytest.mark.parametrize(
    ("data", "said", "unsaid"),
    [
        ((weibull(3),), "Units wear out", "Do not rely"),
        ((weibull(0.7),), "cannot rule it out among the oldest", "too few"),
        ((weibull(1),), "cannot tell from 1", "first look"),
        ((np.append(weibull(1, 50), weibull(8)),), "Do not rely", "Weibull shape"),
        ((stats.lognorm.ppf(SHARES, 0.3),), "until more than nine in ten", "Weibull shape"),
        ((stats.lognorm.ppf(SHARES, 2),), "no sign of wear-out", "Weibull shape"),
        (([3, 5, 7],), "only 3 failures", "Weibull shape"),
        (([3, 5, 7],), "earlier than your first failure", "had not failed"),
        (([5, 90, 100], [1, 1, 0], [1, 1, 10**6]), "B10 life is an extrapolation", "plan on"),
        (([1, 2, 3, 3], [1, 1, 1, 0], [5, 20, 30, 40]), "55 failures share just 3 ages", "Every unit here"),
        ((FANS["time_h"], FANS["failed"]), "lognormal fits about as well", "The normal"),
        (([2, 3, 5, 4e6],), "typing slip", "share just"),
        (([5, 5, 5],), "no B10 life can be estimated", "interval"),
        (([5],), "no B10 life can be estimated", "interval"),
        (([3, 4, 5], [0, 0, 1]), "no unit has outlasted it", "interval"),
    ],
)
def test_the_caveats_follow_the_data(data, said, unsaid):
    text = reading(*data)
    assert said in text and unsaid not in text


@pytest.mark.parametrize("watched", [np.inf, 1.0])
def test_a_true_weibull_is_seldom_called_a_misfit(watched):
    samples = np.random.default_rng(1).weibull(2, (100, 60))
    assert sum("Do not rely" in reading(np.minimum(x, watched), x < watched) for x in samples) <= 7


def test_rounded_ages_are_seldom_called_a_misfit():
    rng = np.random.default_rng(1)
    fleets = zip(10 * rng.weibull(3, (40, 400)), rng.uniform(1, 20, (40, 400)), strict=True)
    readings = (reading(np.minimum(x, watched).round().clip(1), x < watched) for x, watched in fleets)
    assert sum("Do not rely" in text for text in readings) <= 4


@pytest.mark.parametrize("interval", [250, 500, 1000])
def test_a_steady_hazard_seen_at_inspections_is_seldom_taken_for_wear_out(interval):
    fooled = 0
    for lives in np.random.default_rng(1).exponential(3000, (40, 40)):
        result = assess(np.minimum(np.ceil(lives / interval) * interval, 4000), lives < 4000)
        advice = replacement_advice(result, 100, 1000)
        fooled += "cheapest" in advice or "Units wear out" in " ".join(findings(result))
    assert fooled <= 4


@pytest.mark.parametrize("watched", [np.inf, 5000])
@pytest.mark.parametrize("seed", range(10))
def test_a_bathtub_gets_no_advice_on_replacement(seed, watched):
    rng = np.random.default_rng(seed)
    lives = np.append(1 + 150 * rng.weibull(0.7, 20), 5000 * rng.weibull(6, 30))
    result = assess(np.minimum(lives, watched), lives < watched)
    text = " ".join(findings(result))
    assert "Do not rely" in text and "replacing" not in text
    assert "would mislead" in replacement_advice(result, 100, 1000)


@pytest.mark.parametrize("units", [30, 60, 100])  # about half of them fail
def test_a_bathtub_that_passes_for_early_failures_leaves_replacement_open(units):
    rng, passed = np.random.default_rng(1), 0
    for _ in range(25):
        lives = np.minimum(8000 * rng.weibull(0.4, units), 5000 * rng.weibull(6, units))
        watched = rng.uniform(2000, 6000, units)
        result = assess(np.minimum(lives, watched), lives < watched)
        text, advice = " ".join(findings(result)), " ".join(replacement_advice(result, 100, 1000).split())
        if "clearly below 1" in text or "no sign of wear-out" in text:
            passed += 1
            assert f"{result.failures} failures are too few to rule out wear-out" in text
        if "no age of replacement" in advice:
            assert "still open" in advice or "do not settle" in advice
    assert passed


def test_the_peak_of_a_lognormal_hazard_is_reported():
    life, ages = stats.lognorm(0.8, scale=1000), np.arange(1, 5000)
    peak = ages[np.argmax(life.pdf(ages) / life.sf(ages))]
    said = re.search(r"rises until an age of about ([\d,]+), when (\d+)%", reading(life.ppf(SHARES)))
    assert float(said[1].replace(",", "")) == pytest.approx(peak, rel=0.06)
    assert int(said[2]) == pytest.approx(100 * life.cdf(peak), abs=2)


@pytest.mark.parametrize(
    ("data", "said", "unsaid"),
    [
        ((weibull(2),), "replace at an age of about 340", "do not settle"),  # 336 for the true life
        ((weibull(0.7),), "no age of replacement saves", "do not settle"),
        ((FANS["time_h"], FANS["failed"]), "do not settle", "cheapest"),
        ((np.minimum(weibull(2), 300), weibull(2) < 300), "extrapolation", "no age"),
        (([1000, 1010, 900], [1, 1, 0], [1, 1, 10]), "Fewer than 10 failures", "cheapest"),
        ((np.ceil(weibull(3) / 100) * 100,), "saving is overstated", "No age"),
        (([5, 6], [0, 0]), "no fit", "cheapest"),
    ],
)
def test_replacement_is_priced_with_its_caveats(data, said, unsaid):
    result = assess(*data[:2], counts=data[2] if len(data) > 2 else None)
    text = " ".join(replacement_advice(result, 100, 1000).split())
    assert said in text and unsaid not in text
    with pytest.raises(ValueError, match="failure_cost"):
        replacement_advice(result, 100, -1)


@pytest.mark.parametrize(
    ("x", "failed", "counts"),
    [
        ([5, 100, 100], [1, 0, 0], None),
        ([1e-3, 1e6], [1, 0], [1, 1000]),
        ([5, 90, 100], [1, 1, 0], [1, 1, 10**9 - 2]),
        ([999.99, 1000, 1000.02], None, None),
        ([1e-30, 1, 1e30], None, None),
    ],
)
def test_awkward_data_are_read_and_plotted_in_view(x, failed, counts):
    result, ax = assess(x, failed, counts=counts), Figure().subplots()
    text = f"{result} {in_plain_words(result)} {replacement_advice(result, 1, 10)}"
    assert not {"nan", "inf"} & {word.strip("().,%") for word in text.split()}
    draw(ax, result.fitted, result.b10, r"Age $\oops$")
    ax.figure.draw_without_rendering()
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    for points in (line for line in ax.lines if line.get_label() in ("Failures", "B10")):
        assert all(left < age < right and bottom < height < top for age, height in points.get_xydata())
    assert len(ax.get_xticks()) >= 2 and ax.get_xlabel() == r"Age $\oops$"


def test_with_no_fit_there_is_no_plot(capsys):
    show_paper(assess([5, 6], [0, 0]))
    assert "no fit" in capsys.readouterr().out
