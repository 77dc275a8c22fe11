"""Figures for lesson 13, on remaining life."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

import phmlib
from phmlib import crack_growth, hindsight, prognosis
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

PATHS = [
    crack_growth.CrackPath(rows["cycles"] / 1000, rows["crack_length_in"])
    for _, rows in phmlib.datasets.load("alloy_a_crack_growth").groupby("specimen")
]
START, LIMIT, GAP, OVERHAUL = 0.9, 1.6, 10, 120
LIVES = np.array([path.outcome(LIMIT)[0] for path in PATHS])
FAILED = np.array([path.outcome(LIMIT)[1] for path in PATHS])
NUMBERS = np.arange(1, len(PATHS) + 1)
AGE, LENGTH = "Age (thousand cycles)", "Crack length (in)"
AGES = np.linspace(0, 200, 81)
TICKS = [1, 5, 9, 13, 17, 21]


@cache
def _histories() -> dict[str, list[dict[float, prognosis.Forecast]]]:
    """Every forecast is made once, so that a slider only has to draw."""
    return {name: prognosis.leave_one_out(PATHS, LIMIT, k) for name, k in (("as fitted", 1), ("doubled", 2))}


def _curves(ln_c: Floats | float, m: Floats | float) -> Floats:
    return np.minimum(crack_growth.crack_length(AGES, ln_c, m, START), 3)


def _limit(ax: Axes) -> None:
    ax.axhline(LIMIT, color=GREY, linestyle=":", linewidth=1.2)


@figure(
    Panel(AGE, LENGTH, xlim=(0, 125), ylim=(0.85, 1.8), title="Twenty whole paths"),
    Panel("ln C", "Exponent m", xlim=(-6.3, -4.95), ylim=(1.7, 3.5), title="Their constants"),
    alt="Paris curves pass closely through twenty sets of readings. Their constants form a loose, slightly "
    "tilted cloud, with an ellipse round it.",
)
def the_others(left: Axes, right: Axes) -> None:
    others = PATHS[:7] + PATHS[8:]
    fits = [crack_growth.fit_path(path) for path in others]
    for path, fit in zip(others, fits, strict=True):
        (curve,) = left.plot(AGES, _curves(fit.ln_c, fit.m), color=ORANGE, linestyle="-", linewidth=0.8)
        (dots,) = left.plot(path.ages, path.lengths, ".", color=BLUE, markersize=4)
    curve.set_label("Paris curve")
    dots.set_label("Reading")
    _limit(left)
    ln_c, m = np.transpose([(fit.ln_c, fit.m) for fit in fits])
    failed = np.delete(FAILED, 7)
    right.plot(ln_c[failed], m[failed], "X", color=RED, label="Failed")
    right.plot(ln_c[~failed], m[~failed], "o", color=BLUE, fillstyle="none", label="Survived")
    fleet, angle = crack_growth.fleet_prior(fits), np.linspace(0, 2 * np.pi, 100)
    circle = np.sqrt(-2 * np.log(0.05)) * np.array([np.cos(angle), np.sin(angle)])
    rim = fleet.mean[:, None] + np.linalg.cholesky(fleet.covariance) @ circle
    right.plot(*rim, color=GREEN, linestyle="--", label="95% of the prior")


def _plausible_curves(forecast: prognosis.Forecast, count: int = 15) -> Floats:
    """Curves whose lives sit at evenly spaced quantiles, each with the likeliest exponent for that life."""
    posterior = forecast.posterior
    lives = forecast.age + np.array([forecast.quantile(p) for p in (np.arange(count) + 0.5) / count])
    m = np.interp(
        np.log(lives), posterior.grid["log_life"], posterior.grid["m"][posterior.mass.argmax(axis=1)]
    )
    ln_c = np.log(crack_growth.cycles_to(LIMIT, 0, m, START) / lives)
    return _curves(ln_c[:, None], m[:, None])


@figure(
    Panel(AGE, LENGTH, xlim=(0, 190), ylim=(0.85, 1.7)),
    Panel("Age at failure (thousand cycles)", "Density / its peak", xlim=(70, 190), ylim=(0, 1.25)),
    alt="One specimen's readings so far, with a fan of curves that fit them, beside the density of its age "
    "at failure. As readings are added, the fan closes and the density narrows.",
    controls={
        "age": slider("Latest inspection (thousand cycles)", 0, 110, step=GAP, start=40),
        "specimen": slider("Specimen", 1, 21, step=1, start=8),
    },
    backdrop=lambda left, _right: _limit(left),
)
def narrowing(left: Axes, right: Axes, age: float, specimen: int) -> str:
    unit = specimen - 1
    path, history = PATHS[unit], _histories()["as fitted"][unit]
    now = min(age, max(history))  # a broken specimen is not inspected again
    forecast, seen = history[now], path.ages <= now
    curves = _plausible_curves(forecast)
    curves[:, -1] = np.nan  # one broken line draws faster than many
    left.plot(np.tile(AGES, len(curves)), curves.ravel(), color=ORANGE, linestyle="-", linewidth=0.6)
    left.plot(path.ages[seen], path.lengths[seen], "o", color=BLUE, markersize=5, label="Seen")
    left.plot(
        path.ages[~seen], path.lengths[~seen], "o", color=BLACK, ms=4, fillstyle="none", label="To come"
    )

    low, high = forecast.interval()
    inside = np.linspace(low, high, 40)
    density = forecast.density / forecast.density.max()  # or the early ones would be too low to see
    right.fill_between(
        now + inside, np.interp(inside, forecast.remaining, density), color=SKY, label="90% interval"
    )
    right.plot(now + forecast.remaining, density, color=ORANGE, linestyle="-", label="Forecast")
    if FAILED[unit]:
        right.axvline(LIVES[unit], color=BLACK, linestyle="--", linewidth=1.2, label="True failure")
    else:
        right.axvspan(LIVES[unit], 190, ymin=0.94, color=GREY)
        right.text(155, 1.09, "not failed by 120", ha="center", fontsize=9)
    truth = f"{LIVES[unit] - now:.1f}" if FAILED[unit] else f"over {LIVES[unit] - now:.0f}"
    when = "Broken; last seen at" if now < age else "At"
    return f"{when} {now:.0f}: {low:.1f} to {high:.1f} thousand cycles left (truth {truth})"


@figure(
    Panel("Age at failure (thousand cycles)", "Specimen", xlim=(70, 210), ylim=(0, 22), yticks=TICKS),
    alt="A 90% interval for each specimen's age at failure, with the true failure marked, or an arrow at "
    "120 thousand cycles for a survivor.",
    controls={
        "age": slider("Forecast made at (thousand cycles)", 0, 110, step=GAP, start=40),
        "noise": choice("Reading error", ["as fitted", "doubled"]),
    },
    height=4,
)
def scorecard(ax: Axes, age: float, noise: str) -> str:
    histories = _histories()[noise]
    running = np.array([age in history for history in histories])
    low, high = age + np.transpose([history[age].interval() for history in histories if age in history])
    rows, lives, failed = NUMBERS[running], LIVES[running], FAILED[running]
    missed = failed & ((lives < low) | (lives > high))
    hit = failed & ~missed
    ax.hlines(rows, low, high, color=ORANGE, linewidth=3, label="90% interval")
    ax.plot(lives[hit], rows[hit], "|", color=BLACK, markersize=8, markeredgewidth=1.5, label="Failed inside")
    ax.plot(lives[missed], rows[missed], "X", color=RED, label="Failed outside")
    ax.plot(lives[~failed], rows[~failed], ">", color=BLUE, markersize=5, label="Still running")
    return f"Of {running.sum()} then unbroken: {str(hindsight.coverage(low, high, lives, failed)).strip()}"


@cache
def _age_only() -> list[dict[float, float]]:
    """For each failure, the median remaining life at each inspection, from the other specimens' lives."""
    medians = []
    for unit in np.flatnonzero(FAILED):
        life = phmlib.fit("lognormal", np.delete(LIVES, unit), np.delete(FAILED, unit)).distribution
        ages = PATHS[unit].ages[PATHS[unit].ages < LIVES[unit]]
        medians.append(dict(zip(ages, life.isf(life.sf(ages) / 2) - ages, strict=True)))
    return medians


@cache
def _from_cracks() -> list[dict[float, float]]:
    histories = [_histories()["as fitted"][unit] for unit in np.flatnonzero(FAILED)]
    return [{age: forecast.quantile(0.5) for age, forecast in history.items()} for history in histories]


def _tracks(*axes: Axes) -> None:
    for ax, predictions in zip(axes, (_age_only(), _from_cracks()), strict=True):
        ax.fill_between([0, 1], [0.8, 0], [1.2, 0], color=SKY, alpha=0.4, label="Within 20% of the truth")
        for predicted, life in zip(predictions, LIVES[FAILED], strict=True):
            ages, remaining = np.transpose(list(predicted.items())) / life
            (track,) = ax.plot(ages, remaining, color=GREY, linestyle="-", linewidth=0.7)
        track.set_label("One specimen")


@figure(
    Panel(
        "Share of life used",
        "Forecast remaining life\n/ whole life",
        xlim=(0, 1),
        ylim=(0, 1.5),
        title="Age alone",
    ),
    Panel("Share of life used", "", xlim=(0, 1), ylim=(0, 1.5), title="Crack readings"),
    alt="Predicted remaining life of twelve specimens, over a cone that narrows to the failure. Predictions "
    "from age alone leave the cone; most of those from crack readings stay in it until near the end.",
    controls={"lam": slider("Judge at this share of life, λ", 0.1, 0.95, step=0.05, start=0.5)},
    backdrop=_tracks,
)
def cone(left: Axes, right: Axes, lam: float) -> str:
    counts, lives = [], LIVES[FAILED]
    for ax, predictions in ((left, _age_only()), (right, _from_cracks())):
        pairs = list(zip(predictions, lives, strict=True))
        passed = np.array([hindsight.alpha_lambda(predicted, life, 0.2, lam) for predicted, life in pairs])
        latest = [
            max(item for item in predicted.items() if item[0] <= lam * life) for predicted, life in pairs
        ]
        used, remaining = np.transpose(latest) / lives
        ax.axvline(lam, color=BLACK, linestyle="--", linewidth=1)
        ax.plot(used[passed], remaining[passed], "o", color=BLUE, markersize=4, label="Inside")
        ax.plot(used[~passed], remaining[~passed], "X", color=RED, label="Outside")
        counts.append(passed.sum())
    return f"Of 12 specimens, {counts[0]} pass by age alone and {counts[1]} with crack readings"


@figure(
    Panel(AGE, "Specimen", xlim=(60, 125), ylim=(0, 22), yticks=TICKS),
    alt="Each specimen's running as a bar that ends at its retirement, a little short of its failure. Nearly "
    "all reach well past the fixed age of 80 thousand cycles.",
    controls={
        "risk": log_slider("Retire when the risk exceeds", 1e-4, 0.8, start=0.005),
        "price": slider("One inspection (dollars)", 0, 60, step=5, start=10),
    },
    backdrop=lambda ax: ax.axvline(80, color=GREEN, linestyle="--", label="Fixed age"),
    height=4,
)
def retirement(ax: Axes, risk: float, price: float) -> str:
    ages = np.array(
        [hindsight.retirement_age(history, risk, GAP, OVERHAUL) for history in _histories()["doubled"]]
    )
    broke, run = FAILED & (ages >= LIVES), np.minimum(ages, LIVES)
    spared = FAILED & ~broke
    ax.hlines(NUMBERS, 0, run, color=BLUE, linewidth=3, label="In service")
    ax.plot(LIVES[spared], NUMBERS[spared], "|", color=BLACK, markersize=8, label="Would have failed")
    ax.plot(LIVES[broke], NUMBERS[broke], "X", color=RED, markersize=8, label="Failed in service")
    cost = hindsight.fleet_cost(ages, LIVES, FAILED, 1000, 20_000, price / GAP)
    fixed = hindsight.fleet_cost(80, LIVES, FAILED, 1000, 20_000)
    return f"{cost.failures} fail.  Dollars per thousand cycles: {cost.cost_rate:.2f} (fixed age {fixed.cost_rate:.2f})"
