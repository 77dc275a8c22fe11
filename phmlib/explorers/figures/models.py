"""Figures for lesson 7, on choosing models, combining them and planning tests. The battery is made up."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from phmlib import design, evidence, mixtures
from phmlib.explorers import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, Panel, figure, slider
from phmlib.validation import Floats

TIMES = np.arange(1.0, 6)
LOSSES = np.array([1.1, 1.7, 2.9, 3.5, 4.8])
NOISE_SD = 0.4
LAWS = {0.5: (GREEN, "--", "Slowing"), 1.0: (ORANGE, "-", "Steady"), 1.5: (PURPLE, "-.", "Quickening")}
AGE = "Age (hundreds of hours)"
LOSS = "Capacity lost (%)"


def _draw_laws(ax: Axes, thetas: Floats, until: float) -> None:
    t = np.linspace(0, until, 150)
    for theta, (m, (colour, dashes, name)) in zip(thetas, LAWS.items(), strict=True):
        ax.plot(t, theta * t**m, color=colour, linestyle=dashes, label=f"{name}, m = {m:g}")


def _draw_readings(ax: Axes, n: int) -> None:
    ax.vlines(TIMES[:n], LOSSES[:n] - 2 * NOISE_SD, LOSSES[:n] + 2 * NOISE_SD, color=BLUE, linewidth=1.2)
    ax.plot(TIMES[:n], LOSSES[:n], "o", color=BLUE, label="Reading ± 2 sd")


@figure(
    Panel(AGE, LOSS, xlim=(0, 4.5), ylim=(0, 5), title="What we have seen"),
    Panel(AGE, LOSS, xlim=(0, 30), ylim=(0, 25), title="What we must predict"),
    alt="Three curves pass close to four readings. Extended, one reaches 20% loss at 1,200 hours, one at "
    "2,200, and one is not half way there at 3,000.",
)
def three_laws(near: Axes, far: Axes) -> None:
    x = TIMES[:4, None] ** np.array(list(LAWS))
    for ax in (near, far):
        _draw_laws(ax, LOSSES[:4] @ x / np.sum(x**2, axis=0), ax.get_xlim()[1])
        _draw_readings(ax, 4)
    far.axhline(20, color=RED, linestyle=":", label="Worn out")


def _stopping_line(_fits: Axes, bars: Axes) -> None:
    bars.set_xticks(list(LAWS), [name for *_, name in LAWS.values()])
    bars.axhline(0.95, color=GREY, linestyle=":", label="Probability 0.95")


@figure(
    Panel(AGE, LOSS, xlim=(0, 5.5), ylim=(0, 7)),
    Panel("Law", "Probability", xlim=(0.2, 1.8), ylim=(0, 1.02)),
    alt="The three laws fitted to the readings so far, beside a bar for the probability of each law.",
    controls={
        "readings": slider("Readings so far", 1, 5, step=1, start=4),
        "prior_sd": slider("Prior sd of θ (%)", 0.1, 2, step=0.1, start=0.5),
    },
    backdrop=_stopping_line,
)
def weighing(fits: Axes, bars: Axes, readings: int, prior_sd: float) -> str:
    rivals = evidence.weigh_power_laws(
        TIMES[:readings], LOSSES[:readings], list(LAWS), prior_mean=1, prior_sd=prior_sd, noise_sd=NOISE_SD
    )
    _draw_laws(fits, rivals.theta_means, 5.5)
    _draw_readings(fits, readings)
    bars.vlines(list(LAWS), 0, rivals.probabilities, colors=[law[0] for law in LAWS.values()], linewidth=40)
    return "Slowing {:.3f},  steady {:.3f},  quickening {:.3f}".format(*rivals.probabilities)


@figure(
    Panel("Remaining life (h)", "Density (per h)", xlim=(0, 210), ylim=(0, 0.042)),
    alt="A tall hump at 100 hours and a lower one for the rival forecast. Their mixture is shaded, with "
    "its 5% point marked, and a single normal curve of equal mean and variance fits it badly.",
    controls={
        "weight": slider("Probability of the rival", 0, 1, step=0.01, start=0.3),
        "rival_mean": slider("Rival's mean (h)", 60, 150, step=5, start=140),
    },
)
def two_forecasts(ax: Axes, weight: float, rival_mean: float) -> str:
    life = mixtures.mixture([1 - weight, weight], [100, rival_mean], [10, 20])
    x = np.linspace(0, 210, 211)
    safe = life.quantile(0.05)
    ax.fill_between(x, life.pdf(x), facecolor=SKY, edgecolor=BLUE, alpha=0.6, label="Mixture")
    one_bell = stats.norm.pdf(x, life.mean, life.sd)
    ax.plot(x, one_bell, color=ORANGE, linestyle="--", label="Normal of equal mean and variance")
    ax.axvline(safe, color=RED, linestyle="-", label="Mixture's 5% point")
    variance = f"{life.within:.0f} + {life.between:.0f} h²"
    return f"Mean {life.mean:.0f} h,  variance {variance},  5% point {safe:.1f} h"


def load_record(seed: int = 1) -> Floats:
    """600 simulated spot readings of a robot's current in amperes: waiting, driving and lifting."""
    rng = np.random.default_rng(seed)
    regime = rng.choice(3, size=600, p=[0.30, 0.55, 0.15])
    return rng.normal(np.array([4, 14, 24])[regime], np.array([1, 3, 4])[regime])


@cache
def _regimes(components: int) -> mixtures.MixtureFit:
    return mixtures.fit_mixture(load_record(), components, min_sd=0.2, rng=np.random.default_rng(1))


def _record(record: Axes, _scores: Axes) -> None:
    heights, edges = np.histogram(load_record(), np.arange(0, 41), density=True)
    record.stairs(heights, edges, fill=True, color=SKY, alpha=0.6, label="Simulated record")


@figure(
    Panel("Current (A)", "Density (per A)", xlim=(0, 40), ylim=(0, 0.16)),
    Panel("Components", "Score (lower is better)", xlim=(0.7, 5.3), ylim=(3650, 4200), xticks=range(1, 6)),
    alt="A histogram of current with a sharp peak, a broad hump and a shoulder, under a fitted mixture. "
    "Beside it are the misfit and the BIC of each number of components tried so far.",
    controls={"components": slider("Normal components", 1, 5, step=1, start=2)},
    backdrop=_record,
)
def regimes(record: Axes, scores: Axes, components: int) -> str:
    fit = _regimes(components)
    x, model = np.linspace(0, 40, 401), fit.mixture
    parts = model.weights * stats.norm.pdf(x[:, None], model.means, model.sds)
    record.plot(x, parts, color=GREEN, linestyle=":", linewidth=1.3)[0].set_label("Components")
    record.plot(x, model.pdf(x), color=ORANGE, linestyle="-", label="Mixture")
    tried = range(1, components + 1)
    misfits, bics = [-2 * _regimes(c).log_likelihood for c in tried], [_regimes(c).bic for c in tried]
    scores.plot(tried, misfits, "s", color=GREY, linestyle="--", label="−2 ln L")
    scores.plot(tried, bics, "o", color=BLACK, linestyle="-", label="BIC")
    scores.plot(components, fit.bic, "o", color=ORANGE, markersize=13, fillstyle="none", markeredgewidth=2)
    return f"ln L = {fit.log_likelihood:.1f},  BIC = {fit.bic:.1f}"


OVEN = "Oven temperature (°C)"


@figure(
    Panel(OVEN, "Predicted loss ± 2 sd (%)", xlim=(23, 77), ylim=(-1, 47)),
    Panel(OVEN, "Separation", xlim=(23, 77), ylim=(0, 5.2)),
    alt="A straight and a curved band of predicted loss meet at 25 and 65 degrees and are furthest apart "
    "at 75. Their separation, which allows for the bands' widths, peaks near 40 degrees.",
    controls={
        "oven": slider(OVEN, 25, 75, step=1, start=75),
        "hours": slider("Length of the test (h)", 10, 100, step=10, start=100),
    },
)
def next_test(predictions: Axes, score: Axes, oven: int, hours: float) -> str:
    temperature = np.arange(25, 76)
    u = (temperature - 25) / 40
    straight, compound = hours / 100 * np.array([0.93 + (18 - 0.93) * u, 0.93 * (18 / 0.93) ** u])
    sds = np.hypot(0.1 * np.array([straight, compound]), NOISE_SD)
    styles = [(GREEN, "--", "Straight"), (ORANGE, "-", "Compound")]
    for loss, sd, (colour, dashes, name) in zip((straight, compound), sds, styles, strict=True):
        predictions.fill_between(
            temperature, loss - 2 * sd, loss + 2 * sd, color=colour, alpha=0.2, linewidth=0
        )
        predictions.plot(temperature, loss, color=colour, linestyle=dashes, label=name)
    apart = design.separation(straight, sds[0], compound, sds[1])
    chosen = oven - temperature[0]
    gap = [straight[chosen], compound[chosen]]
    predictions.plot([oven, oven], gap, "D", color=BLACK, linestyle="-", markersize=4)
    score.plot(temperature, apart, color=BLUE, linestyle="-")
    score.plot(oven, apart[chosen], "D", color=BLACK, clip_on=False, label="Your test")
    return f"At {oven} °C:  gap {np.ptp(gap):.1f}%,  separation {apart[chosen]:.2f}"


def _fade(curve: Axes, _region: Axes) -> None:
    t = np.linspace(0, 1800, 100)
    curve.plot(t, 100 * np.exp(-0.002 * t), color=ORANGE, label="Expected fade")


@figure(
    Panel("Time in the oven (h)", "Capacity (% of label)", xlim=(-40, 1800), ylim=(0, 105)),
    Panel("A (%)", "k (per h)", xlim=(96, 104), ylim=(0.00184, 0.00216)),
    alt="Two readings on a decaying curve, beside the parallelogram of values of A and k that they cannot "
    "tell from our guess.",
    controls={
        "first": slider("First reading (h)", 0, 200, step=50, start=0),
        "wait": slider("Wait until the second (h)", 100, 1600, step=50, start=100),
    },
    backdrop=_fade,
)
def two_readings(curve: Axes, region: Axes, first: float, wait: float) -> str:
    t = np.array([first, first + wait])
    fade = np.exp(-0.002 * t)
    jacobian = np.column_stack([fade, -100 * t * fade])
    corners = np.linalg.solve(jacobian, NOISE_SD * np.array([[1, 1, -1, -1], [1, -1, -1, 1]]))
    curve.plot(t, 100 * fade, "o", color=BLUE, markersize=8, label="Readings")
    start, rate = 100 + corners[0], 0.002 + corners[1]
    region.fill(start, rate, facecolor=SKY, edgecolor=BLUE, label="Within 1 sd of both")
    region.plot(100, 0.002, "+", color=BLACK, zorder=3, label="Our guess")
    best = 100 * 500 / np.e  # the determinant for readings at 0 and 500 h
    return f"Area: {best / abs(np.linalg.det(jacobian)):.2f} times the smallest possible"
