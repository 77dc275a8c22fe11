"""Figures for lesson 2b, on distribution functions and dependence.

The piston-ring wear model is made up for teaching: f(x, y) = 24 x (1 - y) for 0 < x < y < 1, in mm.
It is the law of the second and third smallest of four uniform numbers, which is how it is simulated.
"""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats

import phmlib
from phmlib.explorers import BLACK, BLUE, GREY, ORANGE, RED, SKY, Panel, choice, figure, slider
from phmlib.validation import Floats

LIMIT_MM = 0.8
FIRST, SECOND = stats.beta(2, 3), stats.beta(3, 2)
WEAR = np.linspace(0, 1, 201)
X_LABEL, Y_LABEL = "Wear at the first stop, x (mm)", "Wear at the second stop, y (mm)"


def simulate_rings(count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The wear, in mm, of simulated rings at the first stop and at the second."""
    ordered = np.sort(rng.random((count, 4)), axis=1)
    return ordered[:, 1], ordered[:, 2]


def ring_failures() -> pd.DataFrame:
    """Haberman's counts of piston-ring failures, with a row for each compressor and a column for each leg."""
    rings = phmlib.datasets.load("piston_ring_failures")
    return rings.pivot(index="compressor", columns="leg", values="failures")[["North", "Centre", "South"]]


def _joint_density(x: Floats, y: Floats) -> Floats:
    return np.where(x < y, 24 * x * (1 - y), 0.0)


def _joint_cdf(x: Floats, y: Floats) -> Floats:
    x = np.minimum(x, y)
    return np.asarray(12 * x**2 * (y - y**2 / 2) - 8 * x**3 + 3 * x**4)


def _density_and_cdf(density: Axes, cdf: Axes) -> None:
    density.plot(WEAR, FIRST.pdf(WEAR), color=ORANGE)
    cdf.plot(WEAR, FIRST.cdf(WEAR), color=ORANGE)


@figure(
    Panel(X_LABEL, "Density f (per mm)", xlim=(0, 1), ylim=(0, 2), title="Area under f"),
    Panel(X_LABEL, "Probability F", xlim=(0, 1.03), ylim=(0, 1.05), title="Rise of F"),
    alt="The wear density with an interval shaded, beside the CDF with its rise over that interval marked.",
    controls={
        "start": slider("Start of the interval, a (mm)", 0, 0.95, step=0.05, start=0.2),
        "width": slider("Width of the interval (mm)", 0, 1, step=0.05, start=0.3),
    },
    backdrop=_density_and_cdf,
)
def area_and_rise(density: Axes, cdf: Axes, start: float, width: float) -> str:
    end = min(start + width, 1)
    inside = np.linspace(start, end, 60)
    low, high = FIRST.cdf([start, end])
    density.fill_between(inside, FIRST.pdf(inside), color=SKY, alpha=0.6)
    cdf.plot([start, end, end], [low, low, high], color=GREY, linestyle=":", linewidth=1.2)
    cdf.plot([end, end], [low, high], color=BLUE, linestyle="-", linewidth=5, solid_capstyle="butt")
    return f"P({start:.2f} < X ≤ {end:.2f}) = {high:.3f} − {low:.3f} ≈ {high - low:.3f}"


@figure(
    Panel(
        "Rings replaced, k",
        "Probability p(k)",
        xticks=range(4),
        xlim=(-0.7, 3.7),
        ylim=(0, 0.5),
        title="Mass",
    ),
    Panel(
        "Rings replaced, k",
        "Probability F(k)",
        xticks=range(4),
        xlim=(-0.7, 3.7),
        ylim=(-0.04, 1.05),
        title="CDF",
    ),
    alt="Four stems at 0, 1, 2 and 3, beside a staircase that jumps by each stem's height. Each step has a "
    "filled dot at its left end and an open dot at its right.",
    height=3.1,
)
def stems_and_staircase(stems: Axes, stairs: Axes, mass: Floats) -> None:
    counts, levels = np.arange(4), np.append(0, np.cumsum(mass))
    stems.vlines(counts, 0, mass, color=ORANGE)
    stems.plot(counts, mass, "o", color=ORANGE)
    stairs.hlines(levels, [-1, *counts], [*counts, 4], color=ORANGE)
    stairs.plot(counts, levels[1:], "o", color=ORANGE)
    stairs.plot(counts, levels[:-1], "o", color=ORANGE, markerfacecolor="white")


@figure(
    Panel("x rounded up (mm)", "y rounded up (mm)", title="Joint mass p"),
    Panel("x rounded up (mm)", "y rounded up (mm)", title="Joint CDF F of the rounded wear"),
    Panel("x (mm)", "y (mm)", title="Joint density f (per mm²)"),
    Panel("x (mm)", "y (mm)", title="Joint CDF F"),
    alt="Five-by-five tables of the joint mass and the joint CDF. Below are contour maps of the joint "
    "density, a ridge just above the diagonal, and of its CDF, which climbs to 1 at the top right.",
    rows=2,
    height=6,
)
def four_views(mass: Axes, stairs: Axes, density: Axes, cdf: Axes) -> None:
    x, y = np.meshgrid(WEAR, WEAR)
    for ax, heights, levels in (
        (density, np.where(x <= y, 24 * x * (1 - y), np.nan), [0, 1, 2, 3, 4, 5, 6]),
        (cdf, _joint_cdf(x, y), [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.001]),
    ):
        ax.figure.colorbar(ax.contourf(x, y, heights, levels, cmap="Blues"), format="%.1f")
    density.text(0.72, 0.25, "f = 0", ha="center")
    edges = np.linspace(0, 1, 6)
    corners = _joint_cdf(*np.meshgrid(edges, edges))
    for ax, table in ((mass, np.diff(np.diff(corners, axis=0), axis=1)), (stairs, corners[1:, 1:])):
        ax.pcolormesh(edges + 0.1, edges + 0.1, table, cmap="Blues", vmin=0, vmax=1.8 * table.max())
        for (row, column), value in np.ndenumerate(table):
            text = f"{value:.3f}" if value > 1e-9 else "0"
            ax.text(edges[column + 1], edges[row + 1], text, ha="center", va="center")


@figure(
    Panel("Density of Y (per mm)", Y_LABEL, xlim=(2, 0), ylim=(0, 1)),
    Panel("", "", title="Joint density", xlim=(0, 1), ylim=(0, 1)),
    Panel("", ""),
    Panel(X_LABEL, "Density of X (per mm)", xlim=(0, 1), ylim=(0, 2)),
    alt="The joint density with the density of X below it and the density of Y at its side. The first "
    "peaks at a third of a millimetre and the second at two thirds.",
    rows=2,
    height=5.6,
)
def margins(side: Axes, joint: Axes, corner: Axes, below: Axes) -> None:
    grid = joint.get_gridspec()
    assert grid is not None
    grid.set_width_ratios([1, 2.6])
    grid.set_height_ratios([2.2, 1])
    corner.set_axis_off()
    x, y = np.meshgrid(WEAR, WEAR)
    joint.contourf(x, y, _joint_density(x, y), np.linspace(0.01, 6, 13), cmap="Blues")
    side.fill_betweenx(WEAR, SECOND.pdf(WEAR), color=ORANGE, alpha=0.6)
    below.fill_between(WEAR, FIRST.pdf(WEAR), color=ORANGE, alpha=0.6)
    joint.plot([0.5, 0.5], [0.5, 1], color=RED, label="The slice at x = 0.5, and its integral")
    below.plot([0.5, 0.5], [0, FIRST.pdf(0.5)], color=RED)


_FIRST_WEAR, _SECOND_WEAR = simulate_rings(600, np.random.default_rng(3))
_SHUFFLED = np.random.default_rng(4).permutation(_SECOND_WEAR)


def _wear_limit(ax: Axes) -> None:
    ax.axhline(LIMIT_MM, color=BLACK, linewidth=1, linestyle=":", label="Wear limit")


@figure(
    Panel(X_LABEL, Y_LABEL, xlim=(0, 1), ylim=(0, 1)),
    alt="Simulated rings by wear at the two stops. Those right of the threshold are replaced; those left of "
    "it and above the wear limit are missed.",
    controls={
        "threshold": slider("Replace if worn more than (mm)", 0.1, 0.8, step=0.05, start=0.5),
        "pairing": choice("Wear at the two stops", ["as modelled", "shuffled"]),
    },
    backdrop=_wear_limit,
    height=4.2,
)
def replacement_rule(ax: Axes, threshold: float, pairing: str) -> str:
    x, y = _FIRST_WEAR, _SECOND_WEAR if pairing == "as modelled" else _SHUFFLED
    replaced, missed = x > threshold, (x <= threshold) & (y > LIMIT_MM)
    fine = ~replaced & ~missed
    ax.plot(x[fine], y[fine], ".", color=BLUE, markersize=4, label="Kept, and lasts")
    ax.plot(x[replaced], y[replaced], "+", color=GREY, markersize=4, label="Replaced")
    ax.plot(x[missed], y[missed], "x", color=RED, markersize=5, label="Kept, and overruns")
    ax.axvline(threshold, color=BLACK, linestyle="--", linewidth=1.2)
    kept = FIRST.cdf(threshold)
    overruns = 0.24 * threshold**2 if pairing == "as modelled" else kept * SECOND.sf(LIMIT_MM)
    return f"Replaced: {1 - kept:.1%} of rings.  Kept and overrun: {overruns:.1%}"


def _standard_pair(count: int) -> tuple[Floats, Floats]:
    """Two standardised samples whose correlation is exactly zero."""
    x, noise = stats.zscore(np.random.default_rng(5).normal(size=(2, count)), axis=1)
    return x, stats.zscore(noise - x * np.mean(x * noise))


_X, _NOISE = _standard_pair(150)


def _with_correlation(rho: float) -> Floats:
    return np.asarray(rho * _X + np.sqrt(1 - rho**2) * _NOISE)


@figure(
    *(Panel("x", "y" if first else "", xticks=[], yticks=[]) for first in (True, False, False, False)),
    alt="Four simulated scatter plots: a rising cloud, a falling cloud, a round cloud and a parabola. The "
    "last two both have zero correlation.",
    height=2.5,
)
def four_scatters(*axes: Axes) -> None:
    balanced = np.append(_X[:75], -_X[:75])
    clouds = [(_X, _with_correlation(rho)) for rho in (0.8, -0.8, 0)] + [(balanced, balanced**2)]
    for ax, (x, y) in zip(axes, clouds, strict=True):
        ax.plot(x, y, ".", color=BLUE, markersize=4)
        ax.set_title(f"Correlation {round(phmlib.correlation(x, y), 2) + 0:g}")


@figure(
    Panel("x (standard deviations)", "y (standard deviations)", xlim=(-4, 21), ylim=(-4, 21)),
    alt="A cloud of 150 simulated points, and one stray point that can be moved away along the diagonal.",
    controls={
        "rho": slider("Correlation of the cloud", -1, 1, step=0.1, start=0),
        "stray": slider("Stray point (standard deviations out)", 0, 20, step=1, start=12),
    },
)
def one_stray_point(ax: Axes, rho: float, stray: float) -> str:
    y = _with_correlation(rho)
    ax.plot(_X, y, ".", color=BLUE, markersize=4, label="150 simulated readings")
    ax.plot(stray, stray, "D", color=RED, label="One stray reading")
    return f"Correlation of all 151 points: {round(phmlib.correlation([*_X, stray], [*y, stray]), 2) + 0:.2f}"
