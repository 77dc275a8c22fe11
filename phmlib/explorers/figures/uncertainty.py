"""Figures for lesson 1, on the kinds of uncertainty and the rules of probability."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

import phmlib
from phmlib.explorers import BLACK, BLUE, GREEN, GREY, ORANGE, RED, Panel, choice, figure, log_slider, slider
from phmlib.validation import Floats

# One row for each specimen, one column for each reading. A failed specimen has no further readings.
PATHS = phmlib.datasets.load("alloy_a_crack_growth").pivot(
    index="specimen", columns="cycles", values="crack_length_in"
)
LIMIT = 1.60
LENGTH = "Crack length (in)"


def crack_lengths(cycles: int) -> Floats:
    """The 21 crack lengths, in inches, after `cycles`. A specimen that has failed keeps its last reading."""
    if cycles not in PATHS.columns:
        raise ValueError(f"No reading was taken at {cycles} cycles. Give a multiple of 10000, up to 120000.")
    return np.array(PATHS.ffill(axis=1)[cycles], dtype=float)


FAILED = crack_lengths(120_000) >= LIMIT


@figure(
    Panel("Load cycles (thousands)", LENGTH, xlim=(0, 123), ylim=(0.85, 1.8)),
    alt="Twenty-one crack paths start together, fan out and bend upward. Twelve reach the limit.",
)
def crack_paths(ax: Axes) -> None:
    thousands, paths = PATHS.columns.to_numpy() / 1000, PATHS.to_numpy()
    for group, colour, dashes, label in ((FAILED, RED, "-", "Failed"), (~FAILED, BLUE, "--", "Survived")):
        lines = ax.plot(thousands, paths[group].T, color=colour, linestyle=dashes, linewidth=1.1)
        lines[0].set_label(label)
    ax.axhline(LIMIT, color=BLACK, linestyle=":", label="Limit, 1.60 in")


CHANCE = 0.57
TESTS = np.arange(1, 10_001)
FRACTIONS = np.cumsum(np.random.default_rng(3).random((10, TESTS.size)) < CHANCE, axis=1) / TESTS


def _ten_laboratories(ax: Axes) -> None:
    lines = ax.plot(TESTS, FRACTIONS.T, color=BLUE, linestyle="-", linewidth=0.8, alpha=0.5)
    lines[0].set_label("One simulated laboratory")
    ax.axhline(CHANCE, color=BLACK, linestyle="--", linewidth=1.4, label="True probability, 0.57")


@figure(
    Panel(
        "Specimens tested, n",
        "Fraction failed so far, k/n",
        xscale="log",
        xlim=(0.9, 12e3),
        ylim=(-0.04, 1.04),
    ),
    alt="Ten running failure fractions swing widely at first, then close in on 0.57.",
    controls={"n": log_slider("Specimens tested", 1, 10_000, start=21)},
    backdrop=_ten_laboratories,
)
def running_fraction(ax: Axes, n: int) -> str:
    reports = FRACTIONS[:, n - 1]
    ax.plot(np.full(reports.size, n), reports, "o", color=ORANGE, markeredgecolor=BLACK, label="Reports at n")
    return f"At n = {n:,} the ten reports run from {reports.min():.2f} to {reports.max():.2f}"


# Simulated cracks with about the mean and scatter of the real ones at 90,000 cycles.
TRUE_MEAN = 1.32
CRACKS = np.random.default_rng(5).normal(TRUE_MEAN, 0.13, size=2000)
ACROSS = np.random.default_rng(0).random(CRACKS.size)  # spreads the dots sideways so that they can be seen


def _both_curves(cloud: Axes, curves: Axes) -> None:
    cloud.axhline(TRUE_MEAN, color=BLACK, linestyle=":", linewidth=1.2, label="True mean")
    sizes = np.unique(np.geomspace(3, CRACKS.size, 300).round().astype(int))
    scatter = np.array([phmlib.sd(CRACKS[:n]) for n in sizes])
    curves.plot(sizes, scatter, color=BLUE, linestyle="-", label="Scatter, s")
    curves.plot(sizes, scatter / np.sqrt(sizes), color=ORANGE, linestyle="--", label="Standard error, s/√n")


@figure(
    Panel(
        "",
        LENGTH,
        xlim=(-0.05, 1.7),
        ylim=(0.8, 1.8),
        xticks=[0.5, 1.2, 1.5],
        xticklabels=["Simulated specimens", "± s", "± s/√n"],
    ),
    Panel(
        "Specimens tested, n", "Size of the uncertainty (in)", xscale="log", xlim=(2.7, 2300), ylim=(0, 0.2)
    ),
    alt="As specimens are added, their cloud keeps its height and s levels off, while the standard error "
    "of their mean falls toward zero.",
    controls={"n": log_slider("Specimens tested", 3, 2000, start=21)},
    backdrop=_both_curves,
)
def scatter_stays(cloud: Axes, curves: Axes, n: int) -> str:
    mean, s = phmlib.mean(CRACKS[:n]), phmlib.sd(CRACKS[:n])
    error = s / np.sqrt(n)
    cloud.plot(ACROSS[:n], CRACKS[:n], ".", color=BLUE, markersize=7 if n < 200 else 3)
    cloud.vlines([1.2, 1.5], [mean - s, mean - error], [mean + s, mean + error], [BLUE, ORANGE], linewidth=12)
    curves.plot([n, n], [s, error], "o", color=BLACK)
    return f"Mean {mean:.3f} in,  scatter {s:.3f} in,  standard error {error:.3f} in"


@cache
def _fleet() -> tuple[Floats, Floats]:
    """The load (% of nominal) and crack length (in) of 3,000 simulated brackets, in random order."""
    rng = np.random.default_rng(2)
    load = rng.uniform(85, 115, size=3000)
    return load, 1.32 + 0.01 * (load - 100) + rng.normal(0, 0.08, size=load.size)


HOME_BASE_LOAD = 95


def _population(ax: Axes) -> None:
    load, crack = _fleet()
    ax.plot(load, crack, ".", color=GREY, markersize=3, alpha=0.4, label="Population")
    ax.axhline(phmlib.mean(crack), color=BLACK, linestyle="--", linewidth=1.4, label="Its mean")
    ax.axvline(HOME_BASE_LOAD, color=GREY, linestyle=":", linewidth=1.2)
    ax.text(90, 1.68, "Home base", ha="center")


@figure(
    Panel("Load in service (% of nominal)", LENGTH, xlim=(84, 116), ylim=(0.85, 1.75)),
    alt="A sample marked within a simulated population of 3,000 brackets. Taken from the lightly loaded "
    "home base alone, its mean lies below the population's.",
    controls={
        "n": log_slider("Brackets in the sample", 5, 400, start=20),
        "source": choice("Taken from", ["home base", "whole fleet"]),
    },
    backdrop=_population,
)
def sample_in_population(ax: Axes, n: int, source: str) -> str:
    load, crack = _fleet()
    chosen = np.flatnonzero((load < HOME_BASE_LOAD) | (source == "whole fleet"))[:n]
    mean, error = phmlib.mean(crack[chosen]), phmlib.sd(crack[chosen]) / np.sqrt(n)
    ax.plot(load[chosen], crack[chosen], "o", color=BLUE, markersize=4, label="Sample")
    ax.axhline(mean, color=ORANGE, linestyle="-", label="Sample mean")
    return f"Sample {mean:.3f} in (standard error {error:.3f});  population {phmlib.mean(crack):.3f} in"


@figure(
    Panel(
        "Crack length at the inspection (in)",
        "Specimen",
        xlim=(0.89, 1.5),
        ylim=(0, 22),
        yticks=[1, 7, 14, 21],
    ),
    alt="Each specimen's crack length at one inspection. Most of those to the right of the line go on to "
    "fail, and most of those to the left survive.",
    controls={
        "thousands": slider("Inspect at (thousand cycles)", 10, 80, step=10, start=20),
        "threshold": slider("Flag a crack of at least (in)", 0.92, 1.40, step=0.01, start=0.97),
    },
)
def early_look(ax: Axes, thousands: int, threshold: float) -> str:
    lengths, specimen = PATHS[1000 * thousands].to_numpy(), PATHS.index.to_numpy()
    flagged = lengths >= threshold
    ax.plot(lengths[FAILED], specimen[FAILED], "X", color=RED, markersize=7, label="Goes on to fail")
    ax.plot(lengths[~FAILED], specimen[~FAILED], "o", color=BLUE, fillstyle="none", label="Survives")
    edge = threshold - 0.005  # between two readings, so that no marker sits on the line
    ax.axvline(edge, color=BLACK, linestyle="--", linewidth=1.2, label="Flagged to the right")
    return ".  ".join(
        f"{name}: {FAILED[group].sum()} of {group.sum()} fail" if group.any() else f"None {name.lower()}"
        for name, group in (("Flagged", flagged), ("Passed", ~flagged))
    )


@figure(
    Panel("Number of failures, n", "Probability of a shared date", xlim=(0, 61), ylim=(0, 1.04)),
    alt="The chance that some two failures share a date climbs steeply with their number. The chance that "
    "one named failure shares its date climbs slowly.",
    controls={
        "n": slider("Number of failures", 2, 60, step=1, start=23),
        "days": slider("Days on which one can happen", 30, 365, step=5, start=365),
    },
)
def shared_dates(ax: Axes, n: int, days: int) -> str:
    sizes = np.arange(1, 61)
    some_two = [phmlib.birthday_probability(int(size), days) for size in sizes]
    named = 1 - (1 - 1 / days) ** (sizes - 1)
    ax.plot(sizes, some_two, color=ORANGE, linestyle="-", label="Some two share a date")
    ax.plot(sizes, named, color=GREEN, linestyle="--", label="One named failure shares its date")
    ax.plot([n, n], [some_two[n - 1], named[n - 1]], "o", color=BLACK)
    return f"Some two: {some_two[n - 1]:.3f};  one named failure: {named[n - 1]:.3f}"
