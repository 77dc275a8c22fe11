"""Figures for lesson 11, on life data from the field."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

import phmlib
from phmlib.explorers import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
    SKY,
    Panel,
    choice,
    figure,
    log_slider,
    slider,
)
from phmlib.validation import Floats

_FANS = phmlib.datasets.load("generator_fans")
HOURS, FAILED = _FANS["time_h"].to_numpy(dtype=float), _FANS["failed"].to_numpy() == 1
FAN_FIT = phmlib.fit("weibull", HOURS, FAILED)
BEARING_FIT = phmlib.fit("weibull", phmlib.datasets.load("ball_bearing_lives")["life_million_rev"])
CUT_OFF = phmlib.z_critical(0.025) ** 2


@figure(
    Panel("Age (h)", "Fans, youngest first", xlim=(0, 12_000), ylim=(0, 72)),
    alt="Seventy horizontal lines, one for each fan. Twelve end in a failure, mostly among the shorter ones; "
    "the rest end in an arrow, and 42 of those reach past the average failure age.",
    height=4.2,
)
def fleet(ax: Axes) -> None:
    rank = np.arange(1, HOURS.size + 1)
    ax.hlines(rank, 0, HOURS, color=SKY, linewidth=1)
    ax.plot(HOURS[~FAILED], rank[~FAILED], ">", color=BLUE, markersize=4, label="Still running")
    ax.plot(HOURS[FAILED], rank[FAILED], "X", color=RED, markersize=7, label="Failed")
    ax.axvline(HOURS[FAILED].mean(), color=BLACK, linestyle="--", linewidth=1.2, label="Average failure age")


TRUTH = phmlib.weibull(2, 10_000)
_AGES = np.linspace(0, 20_000, 161)
_rng = np.random.default_rng(3)
_LIVES, _SHARE_OF_TIME = TRUTH.rvs(400, random_state=_rng), _rng.uniform(0, 1, 400)


def _truth(ax: Axes) -> None:
    ax.plot(_AGES, TRUTH.sf(_AGES), color=BLACK, linewidth=1.2, linestyle="-", label="Truth: mean 8,862 h")


@figure(
    Panel("Age (h)", "Reliability", xlim=(0, 20_000), ylim=(0, 1.02), xticks=range(0, 20_001, 5000)),
    alt="Three reliability curves fitted to one simulated fleet. The two that mistreat the survivors fall far "
    "too early, and the one that counts them as survivors stays near the truth.",
    controls={
        "watched": slider("Time since the first installation (h)", 4000, 60_000, step=2000, start=8000)
    },
    backdrop=_truth,
)
def three_readings(ax: Axes, watched: float) -> str:
    in_service = watched * _SHARE_OF_TIME
    ages, failed = np.minimum(_LIVES, in_service), in_service > _LIVES
    means = []
    for label, data, colour, dashes in [
        ("Survivors dropped", (ages[failed], None), RED, ":"),
        ("Survivors called failures", (ages, None), GREEN, "-."),
        ("Survivors as survivors", (ages, failed), ORANGE, "--"),
    ]:
        life = phmlib.fit("weibull", *data).distribution
        ax.plot(_AGES, life.sf(_AGES), color=colour, linestyle=dashes, label=label)
        means.append(life.mean())
    ax.text(19_500, 0.92, f"{failed.sum()} of {failed.size} have failed", ha="right")
    return "Mean life {:,.0f} h (dropped), {:,.0f} h (failures), {:,.0f} h (survivors)".format(*means)


@figure(
    Panel(
        "Age (days)", "Share cracked", xlim=(0, 2100), ylim=(0, 0.75), title="167 parts, inspected 8 times"
    ),
    Panel("Age (h)", "", xlim=(0, 5000), ylim=(0, 0.75), title="432 wheels, each inspected once"),
    alt="The share found cracked against age, for turbine parts and turbine wheels. In both, the Weibull that "
    "allows for the censoring runs through the points, and the one that dates each crack by its discovery "
    "runs below the early ones.",
    height=3.3,
)
def inspections(parts: Axes, wheels: Axes) -> None:
    days, new = phmlib.datasets.load("turbine_part_cracks").to_numpy().T
    hours, seen, cracked = phmlib.datasets.load("turbine_wheels").to_numpy().T
    parts.plot(days, new.cumsum() / 167, "o", color=BLUE, label="Found cracked")
    wheels.plot(hours, cracked / seen, "o", color=BLUE)
    for ax, x, failed, after, counts in [
        (parts, np.append(days, days[-1]), np.arange(9) < 8, np.append(0, days), np.append(new, 73)),
        (wheels, np.tile(hours, 2), np.arange(22) < 11, np.zeros(22), np.append(cracked, seen - cracked)),
    ]:
        ages = np.linspace(*ax.get_xlim(), 200)
        right = phmlib.fit("weibull", x, failed, after=after, counts=counts).distribution
        wrong = phmlib.fit("weibull", x, failed, counts=counts).distribution
        ax.plot(ages, right.cdf(ages), color=ORANGE, linestyle="-", label="Cracked before it was found")
        ax.plot(ages, wrong.cdf(ages), color=RED, linestyle=":", label="Cracked when it was found")


@figure(
    Panel("Age (h)", "Reliability", xlim=(0, 12_000), ylim=(0.4, 1.02)),
    alt="The fans' Kaplan-Meier staircase falls from 1 to 0.71 inside a band that widens with age. The fitted "
    "Weibull runs along it.",
)
def staircase(ax: Axes) -> None:
    steps = phmlib.kaplan_meier(HOURS, FAILED)
    edges = np.concatenate([[0], steps.ages, [steps.oldest]])
    lower, upper = np.append(1, steps.lower), np.append(1, steps.upper)
    ax.stairs(upper, edges, baseline=lower, fill=True, color=SKY, alpha=0.3, linewidth=0, label="95% band")
    heights = np.append(1, steps.reliability)
    ax.stairs(heights, edges, baseline=None, color=BLUE, linewidth=2, linestyle="-", label="Kaplan-Meier")
    ax.plot(HOURS[~FAILED], steps.at(HOURS[~FAILED]), "|", color=BLACK, markersize=8, label="Survivors")
    ages = np.linspace(0, 12_000, 100)
    ax.plot(ages, FAN_FIT.distribution.sf(ages), color=ORANGE, linestyle="--", label="Weibull fit")


def _height(fraction: Any) -> Any:
    return np.log(-np.log1p(-np.asarray(fraction)))


def _log_ages(*ticks: int) -> dict[str, Any]:
    labels = [f"{tick:,}" for tick in ticks]
    return {"xscale": "log", "xlim": (ticks[0], ticks[-1]), "xticks": ticks, "xticklabels": labels}


def _paper(xlabel: str, title: str, percents: tuple[float, ...], *ticks: int) -> Panel:
    heights = _height(np.array(percents) / 100)
    scale = {"ylim": heights[[0, -1]], "yticks": heights, "yticklabels": [f"{each:g}%" for each in percents]}
    return Panel(xlabel, "Share failed (Weibull scale)", title=title, **scale, **_log_ages(*ticks))


def draw_paper(ax: Axes, plot: phmlib.ProbabilityPlot) -> None:
    """The failures, the fitted line and its band."""
    line = plot.height(plot.line_fractions)
    ax.fill_betweenx(line, plot.lower, plot.upper, color=SKY, alpha=0.3, linewidth=0, label="95% band")
    ax.plot(plot.line_ages, line, color=ORANGE, linestyle="-", label="Maximum likelihood")
    ax.plot(plot.ages, plot.height(plot.fractions), "o", color=BLUE, markersize=5, label="Failures")
    ax.grid(alpha=0.3)


_PERCENTS = (0.3, 1, 3, 10, 30, 63.2, 99)


@figure(
    _paper("Life (million revolutions)", "23 bearings, all failed", _PERCENTS, 1, 10, 100, 1000),
    _paper("Age (h)", "70 fans, 12 failed", _PERCENTS, 100, 1000, 10_000, 100_000),
    alt="Two Weibull probability plots with fitted lines and bands. The bearings climb steeply across the "
    "whole paper. The fans climb less steeply and stop at a quarter failed, where their band fans out.",
)
def two_papers(*axes: Axes) -> None:
    for ax, fitted in zip(axes, (BEARING_FIT, FAN_FIT), strict=True):
        # Slopes compare only on equal axes, so each line is carried on to the edges of its paper.
        shares = -np.expm1(-np.exp(np.linspace(*ax.get_ylim(), 20)))
        lives = [phmlib.b_life(fitted, share) for share in shares]
        ages, lower, upper = np.transpose([(life.estimate, life.lower, life.upper) for life in lives])
        plot = phmlib.probability_plot(fitted)
        draw_paper(ax, replace(plot, line_fractions=shares, line_ages=ages, lower=lower, upper=upper))


_RIVALS = np.geomspace(500, 20_000, 70)
_FALL = Panel(
    "B10 life (h)", "Twice the fall in ln L", ylim=(0, 11), **_log_ages(500, 1000, 2000, 5000, 20_000)
)
_SHAPES = np.geomspace(0.2, 4, 300)


def _cut_off(ax: Axes) -> None:
    ax.axhline(CUT_OFF, color=GREY, linestyle=":", label="95% cut-off, 3.84")
    ax.xaxis.set_minor_locator(NullLocator())


def _fans_and_their_profile(paper: Axes, fall: Axes) -> None:
    steps, ends = phmlib.kaplan_meier(HOURS, FAILED), np.array([100, 30_000])
    paper.plot(steps.ages, _height(steps.plotting_positions), "o", color=BLUE, markersize=5, label="Failures")
    paper.plot(
        ends, _height(FAN_FIT.distribution.cdf(ends)), color=ORANGE, linestyle="-", label="Best of all"
    )
    fall.plot(_RIVALS, phmlib.b_life_profile(FAN_FIT, _RIVALS), color=BLACK, linestyle="-", linewidth=1.5)
    _cut_off(fall)


@figure(
    _paper("Age (h)", "", (0.3, 1, 3, 10, 30, 63.2), 100, 1000, 10_000, 30_000),
    _FALL,
    alt="On the left, the fans on Weibull paper with the best line through a pin at 10% failed. On the right, "
    "how far that line's likelihood falls short of the best, a valley with its floor at 3,137 h.",
    controls={"b10": slider("Pin the B10 life at (h)", 700, 9000, step=100, start=2000)},
    backdrop=_fans_and_their_profile,
)
def pinned_line(paper: Axes, fall: Axes, b10: float) -> str:
    scales, ends = b10 / (-np.log(0.9)) ** (1 / _SHAPES), np.array([100, 30_000])
    shape = _SHAPES[np.argmax(phmlib.log_likelihood("weibull", HOURS, FAILED, shape=_SHAPES, scale=scales))]
    line = _height(0.1) + shape * np.log(ends / b10)
    paper.plot(ends, line, color=GREEN, linestyle="--", label="Best through the pin")
    paper.plot(b10, _height(0.1), "D", color=GREEN, markeredgecolor=BLACK, label="The pin")
    drop = float(phmlib.b_life_profile(FAN_FIT, b10))
    fall.plot(b10, drop, "D", color=GREEN, markeredgecolor=BLACK)
    return f"Best shape {shape:.2f},  twice the fall {drop:.2f}:  {'kept' if drop < CUT_OFF else 'ruled out'}"


@cache
def _early_review(stop: float) -> tuple[int, Floats, phmlib.BLife, phmlib.BLife]:
    fitted = phmlib.fit("weibull", np.minimum(HOURS, stop), FAILED & (stop >= HOURS))
    intervals = phmlib.b_life(fitted), phmlib.b_life(fitted, method="wald")
    return fitted.failures, phmlib.b_life_profile(fitted, _RIVALS), *intervals


_STOP = slider("Use each fan's record up to (h)", 1200, 11_600, step=400, start=11_600)


def _prepare_reviews(ax: Axes) -> None:
    _cut_off(ax)
    for stop in _STOP.settings:  # profiling takes longer than drawing, so do it before the slider moves
        _early_review(stop)


@figure(
    _FALL,
    alt="The profile of the fans' B10 life and the parabola that the Wald interval puts in its place. With all "
    "the records they are alike; with few failures the profile is steep on the left and shallow on the right.",
    controls={"stop": _STOP},
    backdrop=_prepare_reviews,
)
def few_failures(ax: Axes, stop: float) -> str:
    failures, curve, profile, wald = _early_review(stop)
    parabola = CUT_OFF * (np.log(_RIVALS / wald.estimate) / np.log(wald.upper / wald.estimate)) ** 2
    ax.plot(_RIVALS, curve, color=BLACK, linestyle="-", linewidth=1.5, label="Profile")
    ax.plot(_RIVALS, parabola, color=RED, linestyle="--", label="Wald's parabola")
    ends = [f"{each.lower:,.0f} to {each.upper:,.0f} h" for each in (profile, wald)]
    return f"{failures} failures.  Profile {ends[0]},  Wald {ends[1]}"


def _fans_with_shape(shape: float) -> Any:
    return phmlib.weibull(shape, (np.sum(HOURS**shape) / FAILED.sum()) ** (1 / shape))


PARTS = {
    "bearings": (BEARING_FIT.distribution, "million revolutions"),
    "fans": (FAN_FIT.distribution, "h"),
    "fans, shape 1.67": (_fans_with_shape(1.67), "h"),
}
_MULTIPLES = np.geomspace(0.004, 2, 140)


def _no_plan(ax: Axes) -> None:
    ax.axhline(1, color=GREY, linestyle=":", label="Run to failure")


@figure(
    Panel("Replacement age / mean life", "Cost, relative to running to failure", xlim=(0, 2), ylim=(0, 2)),
    alt="Cost against replacement age. For the bearings it dips to half the cost of running to failure; for "
    "the fans it comes down to that cost and stays there.",
    controls={
        "part": choice("Part", list(PARTS)),
        "ratio": log_slider("Cost of a failure / cost of a planned change", 2, 100, start=10),
    },
    backdrop=_no_plan,
)
def replacement_cost(ax: Axes, part: str, ratio: float) -> str:
    life, unit = PARTS[part]
    plan = phmlib.age_replacement(life, 1, ratio)
    mean = ratio / plan.run_to_failure_rate
    rates = phmlib.replacement_cost_rate(life, _MULTIPLES * mean, 1, ratio)
    ax.plot(_MULTIPLES, rates / plan.run_to_failure_rate, color=ORANGE, label="Replace by age")
    if plan.age == np.inf:
        return "No age saves anything worth counting"
    beyond = plan.age / mean > _MULTIPLES[-1]
    place, marker = (_MULTIPLES[-1], ">") if beyond else (plan.age / mean, "o")
    ax.plot(place, 1 - plan.saving, marker, color=BLACK, clip_on=False, label="Cheapest")
    note = " (off the chart)" if beyond else ""
    return f"Cheapest at {plan.age:,.0f} {unit}{note}, saving {plan.saving:.2%}"
