"""Figures for lesson 10b, on sampling a posterior."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from scipy import integrate, signal, stats

from phmlib import calibration, diagnostics
from phmlib.bar import Bar, Values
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
from phmlib.posterior import GridPosterior
from phmlib.slice_sampling import Samples
from phmlib.validation import Floats

BAR = Bar()
ONE_BAR = calibration.synthetic_frequencies()[1]
LIMIT = 45_000  # psi, the least shear modulus that the lesson's plant accepts
MODULUS, RATIO, NOISE = "E (thousand psi)", "Poisson's ratio ν", "log₁₀ σ"


def risk_on_grid(log_density: Callable[..., Floats], points: int) -> float:
    """P(G < LIMIT) on an even grid over the prior: `points` values each of E and nu, and 101 noise levels."""
    E = np.linspace(*calibration.PRIOR["E"], points)[:, None, None]
    nu = np.linspace(*calibration.PRIOR["nu"], points)[:, None]
    height = np.exp(log_density(E, nu, np.linspace(*calibration.PRIOR["log_sigma"], 101)))
    return float(np.sum(height * (calibration.shear_modulus(E, nu) < LIMIT)) / np.sum(height))


def _two_humps(x: Values) -> Values:
    return np.exp(-((x - 4) ** 2) / 2) + 0.6 * np.exp(-(((x - 7.5) / 0.7) ** 2) / 2)


@dataclass(frozen=True)
class _Stage:
    """One evaluation of the density: the interval after it, the point tried and what was found."""

    left: float
    right: float
    tried: float | None
    inside: bool
    caption: str


_X, _HEIGHT = 3.4, 0.3


@cache
def _stages(width: float) -> list[_Stage]:
    """One slice step from _X, told as a story. Every width meets the same random numbers."""
    rng = np.random.default_rng(3)
    left = _X - 0.4 * width
    ends = {"left": left, "right": left + width}
    stages = [_Stage(left, left + width, None, False, "Draw a level; place the interval at random")]
    for side, outward in (("left", -width), ("right", width)):
        while _two_humps(tried := ends[side]) > _HEIGHT:
            ends[side] += outward
            stages.append(
                _Stage(ends["left"], ends["right"], tried, True, f"The {side} end is inside: step out")
            )
        stages.append(_Stage(ends["left"], ends["right"], tried, False, f"The {side} end is outside: stop"))
    while _two_humps(tried := rng.uniform(ends["left"], ends["right"])) <= _HEIGHT:
        ends["left" if tried < _X else "right"] = tried
        stages.append(_Stage(ends["left"], ends["right"], tried, False, f"{tried:.1f} misses: shrink"))
    return [*stages, _Stage(ends["left"], ends["right"], tried, True, f"{tried:.1f} is inside: move there")]


def _slice_backdrop(ax: Axes) -> None:
    x = np.linspace(-4, 14, 901)
    ax.plot(x, _two_humps(x), color=BLACK, linewidth=1.5)
    ax.fill_between(
        x, _HEIGHT - 0.015, _HEIGHT + 0.015, where=_two_humps(x) > _HEIGHT, color=SKY, label="Slice"
    )
    ax.vlines(_X, 0, _two_humps(_X), linestyle=":", color=GREY)
    ax.plot(_X, _HEIGHT, "D", color=BLUE, label="Start")
    ax.plot([], [], "o", color=GREEN, label="Tried: inside")
    ax.plot([], [], "X", color=RED, label="Tried: outside")


@figure(
    Panel("x", "Density, not normalised", xlim=(-4, 14), ylim=(0, 1.05)),
    alt="A density with two humps, cut by a horizontal slice. An interval round the current point steps out "
    "until both ends are outside the slice, then shrinks until a trial point lands inside.",
    controls={
        "evaluations": slider("Evaluations so far", 0, 9, step=1, start=8),
        "width": choice("Width", [0.5, 2, 15], start=2),
    },
    backdrop=_slice_backdrop,
)
def one_step(ax: Axes, evaluations: int, width: float) -> str:
    stages = _stages(width)[: evaluations + 1]
    now = stages[-1]
    ax.plot([now.left, now.right], [0.2, 0.2], "|-", color=ORANGE, markersize=14, label="Interval")
    for inside, marker, colour in ((True, "o", GREEN), (False, "X", RED)):
        tried = [stage.tried for stage in stages[1:] if stage.inside == inside]
        ax.plot(np.array(tried), np.full(len(tried), _HEIGHT), marker, color=colour)
    if now.tried is not None:
        ax.plot(now.tried, _HEIGHT, "o", color=BLACK, markersize=14, fillstyle="none", label="Latest")
    done = len(stages) - 1
    progress = f"Finished after {done} evaluations" if evaluations > done else f"Evaluation {done}"
    return f"{progress}.  {now.caption}"


@cache
def _chains(memory: float) -> Floats:
    """Four standard normal chains from far-flung starts, each keeping `memory` of its last deviation."""
    shocks = np.sqrt(1 - memory**2) * np.random.default_rng(4).normal(size=(4, 1000))
    shocks[:, 0] = [-9, -5, 6, 9]
    return np.asarray(signal.lfilter([1], [1, -memory], shocks))


@figure(
    Panel("Sweep", "Draw", xlim=(-20, 1000), ylim=(-10, 10), yticks=[-10, -5, 0, 5, 10]),
    alt="Traces of four simulated chains that start far apart and merge into one band.",
    controls={
        "memory": choice("Correlation of successive draws", [0, 0.5, 0.9, 0.99], start=0.9),
        "dropped": slider("Sweeps dropped as burn-in", 0, 500, step=50, start=0),
    },
)
def four_chains(ax: Axes, memory: float, dropped: int) -> str:
    chains = _chains(memory)
    for chain, colour in zip(chains, (BLUE, ORANGE, GREEN, GREY), strict=True):
        # Rounded corners, the default, are slow on so jagged a line.
        ax.plot(np.arange(dropped, 1000), chain[dropped:], "-", color=colour, lw=0.7, solid_joinstyle="bevel")
    ax.axvline(dropped, color=BLACK, linestyle="--", linewidth=1.2)
    kept = chains[:, dropped:]
    return (
        f"{kept.size:,} draws kept: sd {kept.std(ddof=1):.2f},  "
        f"ESS {diagnostics.effective_sample_size(kept):,.0f},  R-hat {diagnostics.r_hat(kept):.3f}"
    )


_NU = np.linspace(-0.2, 0.65, 341)


def _flat_truth(ax: Axes) -> None:
    ax.plot(
        [-0.2, 0, 0, 0.45, 0.45, 0.65], np.array([0, 0, 1, 1, 0, 0]) / 0.45, "--", color=BLACK, label="Truth"
    )


@figure(
    Panel(RATIO, "Density", xlim=(-0.2, 0.65), ylim=(0, 5)),
    alt="A kernel density estimate from 500 draws of a flat density. It wobbles on top, and spills past both "
    "ends of the range.",
    controls={"bandwidth": log_slider("Bandwidth w", 0.002, 0.1, start=0.03)},
    backdrop=_flat_truth,
    height=3.2,
)
def kernels(ax: Axes, bandwidth: float) -> str:
    draws = np.random.default_rng(1).uniform(0, 0.45, 500)
    estimate = stats.gaussian_kde(draws, bandwidth / draws.std(ddof=1))
    density = estimate(_NU)
    ax.plot(_NU, density, color=ORANGE, label="Estimate from 500 draws")
    ax.fill_between(_NU, density, where=(_NU < 1e-9) | (_NU > 0.4499), color=RED, alpha=0.5, label="Leaked")
    return f"{1 - estimate.integrate_box_1d(0, 0.45):.1%} of the area lies where ν is ruled out"


@figure(
    Panel(MODULUS, "Density (per thousand psi)", xlim=(98, 132)),
    Panel(RATIO, "Density", xlim=(-0.03, 0.48)),
    Panel(NOISE, "Density", xlim=(-5.5, 5.5)),
    alt="For each of the three parameters, a low flat prior and a narrow posterior peak. The kernel estimate "
    "and the grid's marginal coincide.",
    height=3.2,
)
def prior_and_posterior(*axes: Axes, samples: Samples, grid: GridPosterior) -> None:
    for ax, (name, (low, high)), unit in zip(axes, calibration.PRIOR.items(), (1000, 1, 1), strict=True):
        draws = samples[name][::5] / unit
        x = np.linspace(draws.min(), draws.max(), 120)
        edges, level = np.array([low, low, high, high]) / unit, unit / (high - low)
        ax.plot(edges, [0, level, level, 0], "--", color=GREY, label="Prior")
        ax.plot(x, stats.gaussian_kde(draws)(x), "-", color=ORANGE, label="Posterior, from draws")
        points, heights = grid.grid[name] / unit, grid.marginal(name) * unit
        shown = np.flatnonzero(heights > 0.01 * heights.max())
        shown = shown[:: 1 + shown.size // 20]
        ax.plot(
            points[shown], heights[shown], ".", color=BLACK, markersize=4, label="Posterior, from the grid"
        )


@figure(
    Panel(MODULUS, NOISE, xlim=(100, 130), ylim=(-5, 0), title="Draws from one bar's posterior"),
    Panel("Sweep", "", ylim=(-5, 0), title="Three of the chains"),
    alt="The draws form a funnel, wide at large noise levels and thinner than a line at small ones. Each "
    "chain wanders slowly up and down it.",
)
def funnel(draws: Axes, traces: Axes, *, samples: Samples) -> None:
    E, log_sigma = samples.chains["E"], samples.chains["log_sigma"]
    draws.plot(E[:, ::10].ravel() / 1000, log_sigma[:, ::10].ravel(), ".", color=BLUE, markersize=1.5)
    for chain, colour in zip(log_sigma, (BLUE, ORANGE, GREEN), strict=False):
        traces.plot(chain, color=colour, linewidth=0.9, linestyle="-")


LOG_SIGMA = np.linspace(-5, 0.5, 111)


@cache
def one_bar_marginals() -> Floats:
    """At each LOG_SIGMA, the unnormalised posterior and its part with G below LIMIT.

    Each noise level has a grid of its own, centred on the exact fit and scaled to the funnel's width there.
    """
    best = calibration.least_squares(ONE_BAR, BAR.formulas)
    log_density, found = calibration.log_posterior(ONE_BAR, BAR.formulas), []
    cells = (np.arange(120) + 0.5) / 120
    for log_sigma in LOG_SIGMA:
        reach = np.array([-20, 20]) * 10**log_sigma
        E_ends = np.clip(best.E * (1 + reach), *calibration.PRIOR["E"])
        nu_ends = np.clip(best.nu + 1.5 * reach, *calibration.PRIOR["nu"])
        E, nu = E_ends[0] + np.ptp(E_ends) * cells, nu_ends[0] + np.ptp(nu_ends) * cells[:, None]
        mass = np.exp(log_density(E, nu, log_sigma)) * np.ptp(E_ends) * np.ptp(nu_ends)
        found.append([mass.sum(), mass[calibration.shear_modulus(E, nu) < LIMIT].sum()])
    return np.transpose(found)


@figure(
    Panel(NOISE, "Posterior density", xlim=(-5.1, 0.5), ylim=(0, 1.2)),
    alt="The posterior of the noise level from one bar is a plateau that reaches down to the prior's lower "
    "limit. The risk of soft foam all lies at its upper end.",
    controls={"lowest": slider("Prior's lower limit for log₁₀ σ", -5, -2, step=0.25, start=-5)},
    height=3.3,
)
def lowest_noise(ax: Axes, lowest: float) -> str:
    allowed = lowest - 1e-9 < LOG_SIGMA
    x, marginals = LOG_SIGMA[allowed], one_bar_marginals()[:, allowed]
    density, soft = marginals / np.trapezoid(marginals[0], x)
    ax.plot([lowest, *x], [0, *density], color=ORANGE, label="Posterior, by quadrature")
    ax.fill_between(x, soft, color=RED, alpha=0.6, label="Part with G < 45,000 psi")
    neck = np.interp(-3, x, integrate.cumulative_trapezoid(density, x, initial=0))
    return f"P(σ < 0.001) = {neck:.2f};  P(G < 45,000) = {np.trapezoid(soft, x):.1%}"
