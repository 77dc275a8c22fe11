"""Figures for lesson 12, on the probability of detection. The inspection trial is simulated."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from scipy import special, stats

import phmlib
from phmlib import detection
from phmlib.explorers import BLACK, BLUE, GREEN, GREY, ORANGE, RED, SKY, Panel, figure, log_slider, slider
from phmlib.validation import Floats

GAIN = 100  # a crack's median signal, in mV for each mm
SCATTER = 0.25  # the logistic scale of ln(signal)
THRESHOLD = 120  # mV
NOISE = phmlib.lognormal(np.log(40), 0.45)  # a sound hole's signal, in mV


def simulated_trial(cracks: int = 60) -> tuple[Floats, NDArray[np.bool_]]:
    """Sizes in mm, and whether each was found, for the first `cracks` of 480 simulated cracks."""
    rng = np.random.default_rng(7)
    size = np.exp(rng.uniform(np.log(0.3), np.log(6), 480)).round(2)
    signal = GAIN * size * np.exp(rng.logistic(0, SCATTER, 480))
    return size[:cracks], signal[:cracks] > THRESHOLD


SIZE, HIT = simulated_trial()
LENGTHS = np.geomspace(0.25, 10, 200)


def _pod_panel(title: str = "") -> Panel:
    ticks = [0.3, 0.5, 1, 2, 3, 5, 10]
    return Panel(
        "Crack length (mm, logarithmic)",
        "Probability of detection",
        xscale="log",
        xlim=(0.25, 10),
        ylim=(-0.07, 1.07),
        xticks=ticks,
        xticklabels=[f"{tick:g}" for tick in ticks],
        title=title,
    )


def _pod(size: Floats, a50: float, slope: float) -> Floats:
    return np.asarray(special.expit(slope * np.log(size / a50)))


def _outcomes(ax: Axes, cracks: int = 60) -> None:
    size, hit = simulated_trial(cracks)
    ax.plot(size[hit], np.full(hit.sum(), 1.03), "|", color=BLUE, markersize=8, label="Hit (simulated)")
    ax.plot(size[~hit], np.full((~hit).sum(), -0.03), "x", color=RED, markersize=5, label="Miss")


@cache
def _curve(cracks: int = 60) -> detection.PodCurve:
    return detection.fit_pod(*simulated_trial(cracks))


@figure(
    _pod_panel(),
    alt="Sixty simulated cracks. The short ones were missed and the long ones found, with a mixed zone between.",
    height=3.2,
)
def trial(ax: Axes) -> None:
    _outcomes(ax)
    ax.axvspan(SIZE[HIT].min(), SIZE[~HIT].max(), color=SKY, alpha=0.2, label="Both outcomes")
    edges = np.array([0.3, 0.6, 1.2, 2.4, 6])
    found, tried = np.histogram(SIZE[HIT], edges)[0], np.histogram(SIZE, edges)[0]
    ax.hlines(found / tried, edges[:-1], edges[1:], color=BLACK, label="Share found")
    for middle, k, n in zip(np.sqrt(edges[:-1] * edges[1:]), found, tried, strict=True):
        ax.text(middle, k / n + (0.04 if k < n else -0.1), f"{k} of {n}", ha="center")


@figure(
    _pod_panel(),
    alt="An S-shaped curve among the hits and misses, with a line from each outcome to the curve.",
    controls={
        "a50": slider("Length found half the time (mm)", 0.5, 2.5, step=0.1, start=0.8),
        "slope": slider("Slope", 1, 12, step=0.5, start=2),
    },
    backdrop=_outcomes,
)
def fit_by_hand(ax: Axes, a50: float, slope: float) -> str:
    pod = _pod(SIZE, a50, slope)
    ax.vlines(SIZE, pod, HIT, color=GREY, linewidth=1, label="Outcome less POD")
    ax.plot(LENGTHS, _pod(LENGTHS, a50, slope), color=ORANGE, linestyle="-", label="Your curve")
    return f"ln L = {np.log(np.where(HIT, pod, 1 - pod)).sum():.2f};  {pod.sum():.1f} hits expected, 30 seen"


@figure(
    Panel("Launch temperature (°F)", "Probability of any damage", xlim=(28, 84), ylim=(-0.07, 1.07)),
    alt="Damage on 23 shuttle flights against temperature. The fitted curve falls from near 1 at 31 degrees "
    "to near 0 at 80, and no flight was colder than 53.",
    height=3.2,
)
def challenger(ax: Axes) -> None:
    flights = phmlib.datasets.load("challenger_orings")
    temperature, damaged = flights["temperature_degF"].to_numpy(), flights["n_distressed"].to_numpy() > 0
    line = detection.fit_logistic(temperature, damaged)
    spots, repeats = np.unique(np.column_stack([temperature, damaged]), axis=0, return_counts=True)
    ax.scatter(spots[:, 0], spots[:, 1], s=25 * repeats, color=BLUE, label="Flights (area shows how many)")
    for ends, style, label in (((53, 81), "-", "Fitted"), ((31, 53), ":", "Extrapolated")):
        span = np.linspace(*ends)
        ax.plot(span, line.probability(span), color=ORANGE, linestyle=style, label=label)


def _truth(ax: Axes) -> None:
    ax.axhline(0.9, color=GREY, linewidth=0.8, linestyle="-")
    pod = _pod(LENGTHS, THRESHOLD / GAIN, 1 / SCATTER)
    ax.plot(LENGTHS, pod, color=BLACK, linestyle=":", linewidth=1.5, label="Truth")


@figure(
    _pod_panel(),
    alt="The fitted and true POD curves. A bar at 90% runs from the estimate of a90 to its upper bound.",
    controls={"cracks": log_slider("Cracks in the trial", 15, 480, start=60)},
    backdrop=_truth,
)
def trial_size(ax: Axes, cracks: int) -> str:
    curve = _curve(cracks)
    upper = curve.bound().upper
    _outcomes(ax, cracks)
    ax.plot(LENGTHS, curve.pod(LENGTHS), color=ORANGE, linestyle="-", label="Fitted")
    ax.plot([curve.a90, upper], [0.9, 0.9], "o-", color=GREEN, linewidth=3, label="a90 to a90/95")
    return f"a90 = {curve.a90:.2f} mm,  a90/95 = {upper:.2f} mm (two-sided profile)"


SIGNALS = np.geomspace(10, 1000, 300)


def _signals(densities: Axes, roc: Axes) -> None:
    noise = SIGNALS * NOISE.pdf(SIGNALS)
    densities.plot(SIGNALS, noise, color=BLUE, linestyle="-", label="Sound hole")
    for size, colour, style in ((1, GREEN, "--"), (2, ORANGE, "-.")):
        crack = stats.logistic(np.log(GAIN * size), SCATTER)
        densities.plot(SIGNALS, crack.pdf(np.log(SIGNALS)), color=colour, ls=style, label=f"{size} mm crack")
        roc.plot(NOISE.sf(SIGNALS), crack.sf(np.log(SIGNALS)), color=colour, linestyle=style)
    roc.plot(NOISE.sf(SIGNALS), NOISE.sf(SIGNALS), color=GREY, linestyle=":", label="Guessing")


@figure(
    Panel(
        "Signal (mV, logarithmic)",
        "Density of ln(signal)",
        xscale="log",
        xlim=(10, 1000),
        ylim=(0, 1.1),
        xticks=[10, 30, 100, 300, 1000],
        xticklabels=["10", "30", "100", "300", "1,000"],
        title="Simulated probe",
    ),
    Panel("False-call rate (logarithmic)", "POD", xscale="log", xlim=(1e-4, 1), ylim=(0, 1.05), title="ROC"),
    alt="Overlapping signal densities for a sound hole and two cracks, cut by a threshold. Beside them, POD "
    "against false-call rate for each crack, with a dot for that threshold.",
    controls={"level": slider("Threshold (mV)", 40, 200, step=5, start=THRESHOLD)},
    backdrop=_signals,
)
def threshold(densities: Axes, roc: Axes, level: float) -> str:
    false_call, a50 = NOISE.sf(level), level / GAIN
    above = np.geomspace(level, 1000, 80)
    densities.fill_between(above, above * NOISE.pdf(above), color=RED, alpha=0.6, label="False calls")
    densities.axvline(level, color=BLACK, linestyle="-", linewidth=1.2)
    pod = _pod(np.array([1, 2]), a50, 1 / SCATTER)
    roc.plot([false_call, false_call], pod, "o", color=BLACK)
    return (
        f"False calls {false_call:.2%};  POD {pod[0]:.0%} at 1 mm, {pod[1]:.0%} at 2 mm;  "
        f"true a90 {a50 * 9**SCATTER:.2f} mm"
    )


CRACKS = phmlib.lognormal(0, 0.7)  # lengths in service, in mm
EDGES = np.geomspace(0.02, 60, 4001)
GRID = np.sqrt(EDGES[:-1] * EDGES[1:])
MASS = np.diff(CRACKS.cdf(EDGES))
FLIGHTS = np.linspace(0, 5000, 101)


def _escapes(skipped: float) -> Floats:
    """The chance that a crack of each length is missed, if a share `skipped` of holes is never scanned."""
    return 1 - (1 - skipped) * _curve().pod(GRID)


def _risk(flights: Floats | float, escapes: Floats, sound_clear: float) -> Floats:
    """The chance that a hole which read clear has a 16 mm crack after `flights`. One hole in 50 is cracked."""
    longer = 0.02 * np.cumsum((MASS * escapes)[::-1])[::-1]
    deadly = np.interp(16 / 2 ** (np.asarray(flights) / 1000), EDGES[:-1], longer)
    return np.asarray(deadly / (longer[0] + 0.98 * sound_clear))


def _before(sizes: Axes, risk: Axes) -> None:
    sizes.plot(GRID, CRACKS.pdf(GRID), color=BLUE, linestyle="--", label="Not inspected")
    risk.plot(FLIGHTS, _risk(FLIGHTS, np.ones(GRID.size), 1), color=BLUE, linestyle="--")
    risk.axhline(1e-5, color=BLACK, linestyle=":", linewidth=1.2, label="Limit")


@figure(
    Panel(
        "Crack length today (mm)", "Density (per mm)", xlim=(0, 5), ylim=(0, 1.2), title="If it is cracked"
    ),
    Panel(
        "Flights from today",
        "Chance of a 16 mm crack",
        yscale="log",
        xlim=(0, 5000),
        ylim=(1e-8, 0.03),
        yticks=[1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2],
        title="Risk for one hole",
    ),
    alt="A miss moves the density of crack length toward short cracks, and lowers the curve of risk against "
    "flights, which then reaches the limit later.",
    controls={
        "flights": slider("Flights to the next inspection", 1300, 4800, step=100, start=4800),
        "skipped": slider("Holes not really scanned (%)", 0, 5, step=1, start=0),
    },
    backdrop=_before,
)
def next_inspection(sizes: Axes, risk: Axes, flights: float, skipped: float) -> str:
    escapes = _escapes(skipped / 100)
    sound_clear = 1 - (1 - skipped / 100) * NOISE.sf(THRESHOLD)
    shortest, chance = 16 / 2 ** (flights / 1000), _risk(flights, escapes, sound_clear)
    size, after = GRID[::10], (escapes * CRACKS.pdf(GRID) / (MASS @ escapes))[::10]
    sizes.plot(size, after, color=ORANGE, linestyle="-", label="Read clear")
    sizes.fill_between(size, after, where=size >= shortest, color=RED, alpha=0.4, label="Will reach 16 mm")
    risk.plot(FLIGHTS, _risk(FLIGHTS, escapes, sound_clear), color=ORANGE, linestyle="-")
    risk.plot(flights, chance, "o", color=BLACK)
    in_a_million = float(f"{1e6 * chance:.2g}")
    return f"Cracks over {shortest:.2f} mm will reach 16 mm;  risk {in_a_million:,g} in a million"
