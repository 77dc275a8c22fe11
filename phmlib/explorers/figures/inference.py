"""Figures for lesson 4c, on confidence intervals and tests of a mean."""

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

import phmlib
from phmlib.explorers import BLACK, BLUE, GREY, ORANGE, RED, SKY, Panel, choice, figure, slider
from phmlib.intervals import Bound
from phmlib.significance import Alternative
from phmlib.validation import Floats

TIMES = np.array([10.3, 9.3, 11.2, 8.8, 9.5, 9.0])
OLD_MEAN, PROMISED_MEAN, SIGMA = 10, 9.5, 0.9
T_AXIS = np.linspace(-5, 5, 401)
T_DENSITY = stats.t.pdf(T_AXIS, TIMES.size - 1)
ALTERNATIVES: dict[str, Alternative] = {"μ < 10": "less", "μ > 10": "greater", "μ ≠ 10": "two-sided"}
MATCHING_BOUND: dict[Alternative, Bound] = {"less": "upper", "greater": "lower", "two-sided": "both"}
ALPHA = slider("Significance level α", 0.01, 0.3, step=0.01, start=0.1)


def _slice(x: Floats, density: Floats, low: float, high: float) -> tuple[Floats, Floats]:
    """The outline of the area under a curve between two points, for `Axes.fill`."""
    inside = np.linspace(max(low, x[0]), min(high, x[-1]), 150)
    return np.r_[inside[0], inside, inside[-1]], np.r_[0, np.interp(inside, x, density), 0]


def _tails(alternative: Alternative, edge: float) -> list[tuple[float, float]]:
    """The stretches of the t axis that lie beyond `edge`, in the alternative's direction."""
    if alternative == "two-sided":
        return [(-np.inf, -abs(edge)), (abs(edge), np.inf)]
    return [(-np.inf, edge)] if alternative == "less" else [(edge, np.inf)]


def _null_density(ax: Axes, *_others: Axes) -> None:
    ax.plot(T_AXIS, T_DENSITY, color=BLACK, linestyle="-", linewidth=1.5)


def _p_area(ax: Axes, test: phmlib.MeanTest) -> None:
    for tail in _tails(test.alternative, test.statistic):
        ax.fill(*_slice(T_AXIS, T_DENSITY, *tail), color=SKY, alpha=0.6, linewidth=0, label="Area p")


def _alpha_area(ax: Axes, test: phmlib.MeanTest) -> None:
    for tail in _tails(test.alternative, test.critical):
        outline = _slice(T_AXIS, T_DENSITY, *tail)
        ax.fill(*outline, facecolor="none", edgecolor=RED, hatch="////", label="Area α")
        ax.hlines(0, *np.clip(tail, -5, 5), color=RED, linewidth=7, label="Rejection region")


def _observed(ax: Axes, test: phmlib.MeanTest) -> None:
    ax.axvline(test.statistic, color=BLUE, linestyle="--", linewidth=1.5, label="Observed t")


@figure(
    Panel("Standard errors from the mean", "Density", xlim=(-5, 5), ylim=(0, 0.42), title="80% confidence"),
    Panel("Standard errors from the mean", "", xlim=(-5, 5), ylim=(0, 0.42), title="95% confidence"),
    alt="Student's t density, lower at the peak and heavier in the tails than the normal. Its central 80% "
    "reaches 1.476 on each side and its central 95% reaches 2.571.",
    height=3.3,
)
def two_confidence_levels(*axes: Axes) -> None:
    for ax, confidence in zip(axes, (0.8, 0.95), strict=True):
        interval = phmlib.t_interval(TIMES, confidence=confidence)
        reach = interval.critical
        ax.fill(*_slice(T_AXIS, T_DENSITY, -reach, reach), color=SKY, alpha=0.6, linewidth=0)
        ax.plot(T_AXIS, T_DENSITY, color=BLACK, linestyle="-", label="t, 5 degrees of freedom")
        ax.plot(T_AXIS, stats.norm.pdf(T_AXIS), color=GREY, linestyle="--", label="Standard normal")
        ax.text(0, 0.1, f"area {confidence:.2f}", ha="center")
        ax.set_xticks([-reach, 0, reach], [f"−{reach:.3f}", "0", f"{reach:.3f}"])
        ax.set_title(f"{ax.get_title()}: {interval.lower:.2f} to {interval.upper:.2f} min")


TRIALS = np.random.default_rng(1).normal(PROMISED_MEAN, SIGMA, size=(100, 40))


def _true_mean(ax: Axes) -> None:
    ax.axhline(PROMISED_MEAN, color=BLACK, linewidth=1.2, label="True mean")


@figure(
    Panel("Simulated trial", "Mean time (min)", xlim=(0, 101), ylim=(6, 13)),
    alt="A hundred intervals of varying centre and length, drawn across the true mean. The few that miss it "
    "are marked with a cross.",
    controls={
        "percent": slider("Confidence (%)", 50, 99, step=1, start=95),
        "n": slider("Panels in each trial", 6, 40, step=1, start=6),
        "multiplier": choice("Critical value", ["t", "z"]),
    },
    backdrop=_true_mean,
)
def hundred_intervals(ax: Axes, percent: int, n: int, multiplier: str) -> str:
    tail = (1 - percent / 100) / 2
    critical = phmlib.t_critical(tail, n - 1) if multiplier == "t" else phmlib.z_critical(tail)
    trial, centre = np.arange(1, 101), TRIALS[:, :n].mean(axis=1)
    margin = critical * TRIALS[:, :n].std(axis=1, ddof=1) / np.sqrt(n)
    lower, upper = centre - margin, centre + margin
    miss = np.abs(centre - PROMISED_MEAN) > margin
    ax.vlines(trial[~miss], lower[~miss], upper[~miss], color=SKY, linewidth=2, label="Covers it")
    ax.vlines(trial[miss], lower[miss], upper[miss], color=RED, linewidth=2)
    ax.plot(trial[miss], centre[miss], "X", color=RED, markersize=7, label="Misses it")
    return f"{miss.sum()} of 100 miss;  average length {2 * margin.mean():.2f} min"


@figure(
    *(
        Panel(xlabel, "Density" if alternative == "less" else "", xlim=(-5, 5), ylim=(0, 0.42))
        for xlabel in ("", "t statistic")
        for alternative in ALTERNATIVES.values()
    ),
    alt="The t density six times. The top row shades the p-value for the lower, upper and two-sided "
    "alternatives; the bottom row hatches their rejection regions, none of which holds the observed t.",
    rows=2,
    height=5,
)
def three_alternatives(*axes: Axes) -> None:
    for (claim, alternative), top, bottom in zip(ALTERNATIVES.items(), axes[:3], axes[3:], strict=True):
        test = phmlib.t_test(TIMES, OLD_MEAN, alternative=alternative, alpha=0.1)
        _p_area(top, test)
        _alpha_area(bottom, test)
        for ax in (top, bottom):
            _null_density(ax)
            _observed(ax, test)
        rule = {"less": "t <", "greater": "t >", "two-sided": "|t| >"}[alternative]
        top.set_title(f"Alternative {claim}\np = {test.p_value:.3f}")
        bottom.set_title(f"Reject if {rule} {test.critical:.3f}".replace("-", "−"))


def _null_hypothesis(density: Axes, minutes: Axes) -> None:
    _null_density(density)
    minutes.axvline(OLD_MEAN, color=BLACK, linestyle=":", linewidth=1.5, label="Old method")


@figure(
    Panel("t statistic", "Density", xlim=(-5, 5), ylim=(0, 0.42), title="The test"),
    Panel("Time (min)", "", xlim=(7, 13), ylim=(0, 1), yticks=[], title="The matching interval"),
    alt="On the left, the observed t, its p-value and the rejection region. On the right, the six times and "
    "the matching confidence interval, which reaches past 10 minutes.",
    controls={
        "shift": slider("Add to every time (min)", -1, 1.5, step=0.05, start=0),
        "alpha": ALPHA,
        "claim": choice("Alternative", list(ALTERNATIVES)),
    },
    backdrop=_null_hypothesis,
)
def one_verdict(density: Axes, minutes: Axes, shift: float, alpha: float, claim: str) -> str:
    times, alternative = TIMES + shift, ALTERNATIVES[claim]
    test = phmlib.t_test(times, OLD_MEAN, alternative=alternative, alpha=alpha)
    interval = phmlib.t_interval(times, confidence=1 - alpha, bound=MATCHING_BOUND[alternative])
    _p_area(density, test)
    _alpha_area(density, test)
    _observed(density, test)
    ends = np.clip([interval.lower, interval.upper], 6, 14)  # an open end runs off the panel
    minutes.plot(ends, [0.6, 0.6], "|-", color=ORANGE, linewidth=4, markersize=16, label="Interval")
    minutes.plot(times, np.full(times.size, 0.3), "o", color=BLUE, label="One panel")
    bounds = {
        "less": f"μ < {interval.upper:.2f}",
        "greater": f"μ > {interval.lower:.2f}",
        "two-sided": f"{interval.lower:.2f} < μ < {interval.upper:.2f}",
    }[alternative]
    verdict = "reject" if test.reject else "do not reject"
    return f"t = {test.statistic:.2f}, p = {test.p_value:.3f}: {verdict} μ = 10.  Interval: {bounds} min"


@figure(
    Panel("t statistic", "Density", xlim=(-11, 5), ylim=(0, 0.42), title="Two possible worlds"),
    Panel("True mean (min)", "Chance of buying", xlim=(8.98, 10.02), ylim=(0, 1.03), title="Power curve"),
    alt="Two overlapping densities of the t statistic, with a cut-off. Alpha is the null density's area to "
    "its left and beta the other's area to its right. Beside them, power falls as the true mean nears 10.",
    controls={
        "alpha": ALPHA,
        "n": slider("Panels in the trial", 4, 40, step=1, start=6),
        "mu": slider("True mean (min)", 9, 9.95, step=0.05, start=PROMISED_MEAN),
    },
)
def two_errors(worlds: Axes, curve: Axes, alpha: float, n: int, mu: float) -> str:
    t, cutoff = np.linspace(-11, 5, 241), -phmlib.t_critical(alpha, n - 1)
    null = stats.t.pdf(t, n - 1)
    faster = stats.nct.pdf(t, n - 1, n**0.5 * (mu - OLD_MEAN) / SIGMA)
    worlds.fill(*_slice(t, faster, cutoff, np.inf), color=ORANGE, alpha=0.4, linewidth=0, label="β: missed")
    false_alarms = _slice(t, null, -np.inf, cutoff)
    worlds.fill(*false_alarms, facecolor="none", edgecolor=RED, hatch="////", label="α: false alarm")
    worlds.plot(t, null, color=BLACK, linestyle="-", linewidth=1.5, label="If μ = 10")
    worlds.plot(t, faster, color=ORANGE, linestyle="--", label="At the true mean")
    worlds.axvline(cutoff, color=GREY, linestyle=":", label="Cut-off")
    means = np.append(np.linspace(9, 10, 31), mu)
    powers = np.asarray(phmlib.t_power(n, means - OLD_MEAN, SIGMA, alternative="less", alpha=alpha))
    curve.plot(means[:-1], powers[:-1], color=BLUE, linestyle="-")
    curve.plot(mu, powers[-1], "o", color=BLACK)
    return f"α = {alpha:.2f},  β = {1 - powers[-1]:.3f},  power = {powers[-1]:.3f}"


SPEEDS = phmlib.datasets.load("michelson_speed_of_light")["speed_km_s"].to_numpy() - 299_000
SET_MEANS = SPEEDS.reshape(5, 20).mean(axis=1)
# Stigler (1977) converts the modern vacuum value to air with Michelson's own correction.
TRUE_SPEED = 734.5


def _runs_and_sets(ax: Axes) -> None:
    first_runs = np.arange(1, SPEEDS.size, 20)
    ax.plot(np.arange(1, SPEEDS.size + 1), SPEEDS, ".", color=GREY, markersize=4, label="One run")
    ax.hlines(SET_MEANS, first_runs, first_runs + 19, color=BLUE, linewidth=3, label="Mean of a set")
    ax.axhline(TRUE_SPEED, color=BLACK, linestyle="--", linewidth=1.5, label="Truth (in air)")


@figure(
    Panel("Run", "Speed above 299,000 (km/s)", xlim=(0, 101), ylim=(590, 1130)),
    alt="Michelson's hundred measurements, with a bar at the mean of each set of twenty. The 95% interval "
    "from the hundred runs is a narrow band, and three of the five bars lie outside it.",
    controls={"unit": choice("Count as one value each", ["run", "set"])},
    backdrop=_runs_and_sets,
)
def michelson(ax: Axes, unit: str) -> str:
    values = SPEEDS if unit == "run" else SET_MEANS
    interval = phmlib.t_interval(values)
    ax.axhspan(interval.lower, interval.upper, color=ORANGE, alpha=0.35, linewidth=0, label="95% interval")
    return f"{values.size} {unit}s: {interval.lower:.0f} to {interval.upper:.0f} km/s"
