"""Figures for lesson 8, on priors and vague knowledge."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

import phmlib
from phmlib import fuzzy, maximum_entropy
from phmlib.explorers import BLACK, BLUE, GREEN, GREY, ORANGE, RED, SKY, Panel, choice, figure, slider
from phmlib.validation import Floats

GRADES = np.arange(5)
GRADE_PANEL = Panel("Damage grade", "Probability", xlim=(-0.6, 4.6), ylim=(0, 1), xticks=GRADES)
LIMIT = 0.002
LUG = fuzzy.Triangle(2, 3, 5)
TIRED = fuzzy.Triangle(0.1, 0.2, 0.3)
IF_TIRED, IF_RESTED = fuzzy.Triangle(0.05, 0.1, 0.2), fuzzy.Triangle(0.005, 0.01, 0.02)
LEVELS = np.linspace(0, 1, 21)


def _grade_bars(ax: Axes, p: Floats) -> None:
    ax.vlines(GRADES[:4], 0, p[:4], color=SKY, linewidth=26)
    ax.vlines(4, 0, p[4], color=RED, linewidth=26)


@cache
def _fleet_with(cracked: float) -> Floats:
    """Mean grade 1, with the given share at grade 4 and the rest as spread out as they can be."""
    mean_of_rest = (1 - 4 * cracked) / (1 - cracked)
    rest = (
        maximum_entropy.match_means(GRADES[:4], mean_of_rest).probabilities if mean_of_rest else np.eye(4)[0]
    )
    return np.append((1 - cracked) * rest, cracked)


CRACKED = slider("Share at grade 4", 0, 0.25, step=0.002, start=0.2)


def _entropy_curve(_bars: Axes, curve: Axes) -> None:
    entropies = stats.entropy([_fleet_with(share) for share in CRACKED.settings], axis=1)
    curve.plot(CRACKED.settings, entropies, color=ORANGE)


@figure(
    GRADE_PANEL,
    Panel("Share at grade 4", "Entropy (nats)", xlim=(-0.005, 0.255), ylim=(0.5, 1.45)),
    alt="Five bars with a mean grade of 1, beside a curve of their entropy, which peaks when about 5% of "
    "gearboxes are at grade 4.",
    controls={"cracked": CRACKED},
    backdrop=_entropy_curve,
    height=3.3,
)
def same_mean(bars: Axes, curve: Axes, cracked: float) -> str:
    p = _fleet_with(cracked)
    _grade_bars(bars, p)
    for grade, share in enumerate(p):
        bars.text(grade, share + 0.015, f"{share:.3f}", ha="center", fontsize=9)
    curve.plot(cracked, stats.entropy(p), "o", color=BLACK)
    return f"Mean grade {p @ GRADES:.2f},  entropy {stats.entropy(p):.4f}"


@figure(
    GRADE_PANEL,
    alt="The maximum-entropy probabilities of five grades. With a mean of 1 they fall by a constant ratio.",
    controls={
        "mean": slider("Mean grade", 0.2, 3.8, step=0.1, start=1.0),
        "kinds": slider("Kinds of crack on the form", 1, 6, step=1, start=1),
    },
    height=3.3,
)
def redrawn_form(ax: Axes, mean: float, kinds: int) -> str:
    p = maximum_entropy.match_means([0, 1, 2, 3] + [4] * kinds, mean).probabilities
    _grade_bars(ax, np.append(p[:4], p[4:].sum()))
    ax.hlines(np.cumsum(p[4:])[:-1], 3.8, 4.2, color="white", linewidth=0.8)  # one slice for each kind
    ax.text(4, p[4:].sum() + 0.015, f"{kinds} × {p[4]:.3f}", ha="center", fontsize=9)
    return f"{4 + kinds} states on the form:  P(cracked) = {p[4:].sum():.3f}"


@figure(
    Panel("Life (million revolutions)", "Fraction failed", xlim=(0, 200), ylim=(0, 1.02)),
    alt="The staircase of 23 bearing lives with three curves. The uniform and exponential predict early "
    "failures that did not happen, and the normal follows the staircase more closely.",
)
def three_states_of_knowledge(ax: Axes) -> None:
    lives = np.sort(phmlib.datasets.load("ball_bearing_lives")["life_million_rev"].to_numpy())
    x, mean = np.linspace(0, 200, 201), lives.mean()
    ax.stairs(
        np.arange(24) / 23, [0, *lives, 200], baseline=None, color=BLUE, linewidth=1.6, label="23 bearings"
    )
    ax.plot(x, x / 200, color=GREY, linestyle=":", label="Uniform")
    ax.plot(x, stats.expon.cdf(x, scale=mean), color=ORANGE, linestyle="--", label="Exponential")
    ax.plot(x, stats.norm.cdf(x, mean, phmlib.sd(lives)), color=GREEN, linestyle="-.", label="Normal")


def _about_three(ax: Axes) -> None:
    ax.plot([1, 2, 3, 5, 6], [0, 0, 1, 0, 0], color=BLUE, label='"About 3 mm"')


@figure(
    Panel("Crack length (mm)", "Membership", xlim=(1, 6), ylim=(-0.02, 1.08)),
    alt="A triangle from 2 to 5 mm with its peak at 3. The part beyond a limit of 4 mm is shaded, and its "
    "highest point, at 0.5, is marked.",
    controls={"limit": slider("Permitted length (mm)", 1.5, 5.5, step=0.1, start=4.0)},
    backdrop=_about_three,
    height=3.3,
)
def too_long(ax: Axes, limit: float) -> str:
    best = max(limit, LUG.peak)
    beyond = np.array([limit, max(limit, LUG.low), best, max(limit, LUG.high)])
    ax.fill_between(beyond, LUG.membership(beyond), color=RED, alpha=0.25, linewidth=0, label="Too long")
    ax.axvline(limit, color=BLACK, linestyle="--", linewidth=1.2, label="Limit")
    ax.plot(best, LUG.membership(best), "o", color=RED, markersize=8, label="Best fit beyond it")
    return f"Too long:  possibility {LUG.possibility_above(limit):.2f},  necessity {LUG.necessity_above(limit):.2f}"


@cache
def _miss_cuts(second_look: bool) -> Floats:
    """The ends of the chance that a crack gets through, a row for each of LEVELS."""
    nodes = [
        fuzzy.FuzzyNode("tired", TIRED),
        fuzzy.FuzzyNode("first", {True: IF_TIRED, False: IF_RESTED}, parents="tired"),
    ]
    misses = {"first": True}
    if second_look:
        nodes.append(fuzzy.FuzzyNode("second", IF_RESTED))
        misses["second"] = True
    miss = fuzzy.FuzzyProbability(nodes, misses)
    return np.array([miss.cut(alpha) for alpha in LEVELS])


def _risk(prior: float, miss: Floats) -> Floats:
    return prior * miss / (prior * miss + 1 - prior)


def _outline(ax: Axes, cuts: Floats) -> None:
    ends, levels = np.append(cuts[:, 0], cuts[::-1, 1]), np.append(LEVELS, LEVELS[::-1])
    ax.plot(ends, levels, color=ORANGE, linestyle="-", label="Fuzzy risk")


def _limit(ax: Axes) -> None:
    ax.axvline(LIMIT, color=BLACK, linestyle="--", linewidth=1.2, label="Insurer's limit")


@figure(
    Panel(
        "P(cracked | passed)", "Membership", xlim=(0, 0.004), ylim=(0, 1.05), title="Triangles as memberships"
    ),
    Panel("P(cracked | passed)", "Density", xlim=(0, 0.004), ylim=(0, 1150), title="Triangles as densities"),
    alt="The fuzzy risk stretches from 0.0005 to 0.0037. A histogram of simulated risks is narrower, and "
    "about a fifth of it lies beyond the limit of 0.002.",
    height=3.3,
)
def two_readings(memberships: Axes, densities: Axes) -> None:
    prior, rng = maximum_entropy.match_means(GRADES, 1).probabilities[4], np.random.default_rng(2)
    t, a, b = (rng.triangular(p.low, p.peak, p.high, 200_000) for p in (TIRED, IF_TIRED, IF_RESTED))
    edges = np.linspace(0, 0.004, 41)
    heights = phmlib.histogram_density(_risk(prior, t * a + (1 - t) * b), edges)
    densities.stairs(heights, edges, fill=True, color=SKY, label="Simulated risks")
    _outline(memberships, _risk(prior, _miss_cuts(second_look=False)))
    for ax in (memberships, densities):
        _limit(ax)
        ax.set_xticks(edges[::10])


@figure(
    Panel("P(cracked | passed)", "Membership", xscale="log", xlim=(3e-7, 0.04), ylim=(0, 1.05)),
    alt="The fuzzy risk on a logarithmic axis. After one inspection it straddles the insurer's limit.",
    controls={
        "prior": slider("Prior probability of a crack", 0.01, 0.25, step=0.002, start=0.048),
        "looks": choice("Passed by", ["one inspector", "two inspectors"]),
    },
    backdrop=_limit,
    height=3.3,
)
def second_look(ax: Axes, prior: float, looks: str) -> str:
    cuts = _risk(prior, _miss_cuts(second_look=looks == "two inspectors"))
    _outline(ax, cuts)
    possibility = np.interp(LIMIT, cuts[::-1, 1], LEVELS[::-1])
    return f"Risk at most {cuts[0, 1]:.5f};  possibility of exceeding the limit {possibility:.2f}"
