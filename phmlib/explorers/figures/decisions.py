"""Figures for lesson 6, on decisions from monitoring data. The fans are made up and the taps simulated."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from phmlib import decisions, ringdown
from phmlib.explorers import BLACK, BLUE, GREEN, GREY, ORANGE, RED, SKY, Panel, figure, log_slider, slider
from phmlib.validation import Floats

READING = "Vibration (mm/s)"
READINGS = np.linspace(0, 6, 241)
HEALTHY, CRACKED = stats.norm.pdf(READINGS, 2, 0.5), stats.norm.pdf(READINGS, 4, 0.5)
FLEET = decisions.Monitor(2, 4, sd=0.5, prior_faulty=0.02)
COSTS = np.array([[0, 100_000], [5000, 5000]])
TAP_PRICE = 600


def _fan_seven(_densities: Axes, posterior: Axes) -> None:
    posterior.axvline(3.2, color=GREY, linestyle=":", label="Fan 7")


@figure(
    Panel(READING, "Prior × density (per mm/s)", xlim=(0, 6), ylim=(0, 0.85)),
    Panel(READING, "Probability of a crack", xlim=(2, 4.5), ylim=(-0.02, 1.02)),
    alt="Two bell curves, each scaled by its class's prior, beside the S-shaped probability of a crack.",
    controls={"prior": log_slider("Share of fans cracked", 0.002, 0.5, start=0.5)},
    backdrop=_fan_seven,
)
def two_classes(densities: Axes, posterior: Axes, prior: float) -> str:
    monitor = decisions.Monitor(2, 4, sd=0.5, prior_faulty=prior)
    densities.plot(READINGS, (1 - prior) * HEALTHY, color=BLUE, linestyle="-", label="Healthy")
    densities.plot(READINGS, prior * CRACKED, color=RED, linestyle="--", label="Cracked")
    posterior.plot(READINGS, monitor.fault_probability(READINGS), color=ORANGE, linestyle="-")
    posterior.plot(3.2, monitor.fault_probability(3.2), "o", color=BLACK)
    return f"Fan 7: {monitor.fault_probability(3.2):.1%}.  Even odds at {monitor.threshold(1, 1):.2f} mm/s"


def _fleet_densities(densities: Axes, _risk: Axes) -> None:
    densities.plot(READINGS, 0.98 * HEALTHY, color=BLUE, linestyle="-", label="Healthy")
    densities.plot(READINGS, 0.02 * CRACKED, color=RED, linestyle="--", label="Cracked")


@figure(
    Panel(READING, "Prior × density (per mm/s)", xlim=(2.2, 5.2), ylim=(0, 0.05), title="Magnified"),
    Panel("Alarm level (mm/s)", "Risk (false alarms per fan)", xlim=(2.4, 4), ylim=(0.001, 2), yscale="log"),
    alt="The overlap of the two classes, with false alarms and misses shaded on either side of the alarm "
    "level, beside a valley-shaped curve of risk against that level.",
    controls={
        "level": slider("Alarm level (mm/s)", 2.5, 3.9, step=0.01, start=3.49),
        "ratio": log_slider("Cost of a miss (false alarms)", 1, 200, start=20),
    },
    backdrop=_fleet_densities,
)
def alarm_level(densities: Axes, risk: Axes, level: float, ratio: float) -> str:
    above, below = np.linspace(level, 5.2, 80), np.linspace(2.2, level, 80)
    accused, missed = 0.98 * np.interp(above, READINGS, HEALTHY), 0.02 * np.interp(below, READINGS, CRACKED)
    densities.fill_between(below, missed, color=RED, alpha=0.35, label="Misses (left)")
    densities.fill_between(above, accused, color=SKY, alpha=0.4, label="False alarms (right)")
    densities.axvline(level, color=BLACK, linestyle="-", linewidth=1.2)
    here = FLEET.risk(level, ratio, 1)
    risk.plot(READINGS, FLEET.risk(READINGS, ratio, 1), color=ORANGE, linestyle="-")
    risk.plot(level, here, "o", color=BLACK)
    misses, false_alarms = 200 * stats.norm.cdf(level, 4, 0.5), 9800 * stats.norm.sf(level, 2, 0.5)
    return f"In 10,000 fans: {misses:.0f} missed, {false_alarms:,.0f} falsely accused.  Risk {here:.4f}"


def _worth(prior: float, pod: float = 0.95, false_call: float = 0.01) -> decisions.InformationValue:
    chances = [[false_call, pod], [1 - false_call, 1 - pod]]
    return decisions.value_of_information([1 - prior, prior], chances, COSTS)


PRIORS = np.append(np.geomspace(1e-4, 0.05, 30), np.geomspace(0.05, 1, 31)[1:])


@cache
def _values(pod: float, false_call: float) -> Floats:
    return np.array([_worth(prior, pod, false_call).value for prior in PRIORS])


def _ceiling_and_price(ax: Axes) -> None:
    ax.plot(PRIORS, _values(1, 0), color=BLACK, linestyle="--", linewidth=1.2, label="A perfect test")
    ax.axhline(TAP_PRICE, color=GREY, linestyle=":", label="Price of a tap")


@figure(
    Panel(
        "Probability of a crack before the test",
        "Value (dollars)",
        xlim=(1e-4, 1),
        ylim=(-100, 5000),
        xscale="log",
    ),
    alt="The value of a test against the prior: zero at both ends, with a sharp peak at a prior of 0.05.",
    controls={
        "prior": log_slider("Probability of a crack", 2e-4, 0.8, start=0.02),
        "pod": slider("POD", 0.5, 1, step=0.05, start=0.95),
        "false_call": log_slider("False-call rate", 0.001, 0.4, start=0.01),
    },
    backdrop=_ceiling_and_price,
)
def worth_of_a_test(ax: Axes, prior: float, pod: float, false_call: float) -> str:
    worth = _worth(prior, pod, false_call)
    ax.plot(PRIORS, _values(pod, false_call), color=ORANGE, linestyle="-", label="This test")
    ax.plot(prior, worth.value, "o", color=BLACK)
    return f"Worth {worth.value:,.0f} dollars;  a perfect test, {worth.perfect_value:,.0f}"


T = np.arange(64) / 1000
TAP = ringdown.simulate_tap(205, np.random.default_rng(3))


@figure(
    Panel("Time (ms)", "Acceleration (g)", xlim=(-1, 64), ylim=(-1.2, 1.2), title="Two channels"),
    Panel(
        "First channel (g)",
        "Second channel (g)",
        xlim=(-1.2, 1.2),
        ylim=(-1.2, 1.2),
        aspect="equal",
        title="The first 10 samples",
    ),
    alt="Two oscillations that die into noise. Plotted against each other, the samples spiral inwards.",
)
def one_tap(channels: Axes, plane: Axes) -> None:
    channels.plot(1000 * T, TAP.real, color=BLUE, linestyle="-", linewidth=1.2, label="First channel")
    channels.plot(1000 * T, TAP.imag, color=GREEN, linestyle="--", linewidth=1.2, label="Second channel")
    t = np.linspace(0, 0.009, 300)
    start = ringdown.simulate_tap(205, np.random.default_rng(3), noise_sd=0)[0]
    ring = start * np.exp(-t / 0.015 + 2j * np.pi * 205 * t)
    plane.plot(ring.real, ring.imag, color=GREY, linestyle="-", linewidth=1, label="The ring without noise")
    plane.plot(TAP.real[:10], TAP.imag[:10], "o", color=BLUE)
    for n, sample in enumerate(TAP[:10]):
        plane.annotate(str(n), (sample.real, sample.imag), (4, 3), textcoords="offset points", fontsize=9)


def _unwound(frequency: float) -> ringdown.Signal:
    return np.asarray(TAP * np.exp(-2j * np.pi * frequency * T))


def _spectrum(_plane: Axes, lengths: Axes) -> None:
    fine, bins = np.linspace(140, 270, 261), np.arange(9, 18) * 1000 / 64
    lengths.plot(fine, [abs(_unwound(f).sum()) for f in fine], color=GREY, linestyle="-", linewidth=1.2)
    lengths.plot(bins, [abs(_unwound(f).sum()) for f in bins], "s", color=GREEN, label="DFT bins")


@figure(
    Panel("Real part (g)", "Imaginary part (g)", xlim=(-4, 16), ylim=(-6, 14), aspect="equal"),
    Panel("Trial frequency (Hz)", "Length of the sum (g)", xlim=(140, 270), ylim=(0, 17)),
    alt="The unwound samples laid end to end curl up at a wrong frequency and stretch out at the right one, "
    "where the length of their sum has a broad peak.",
    controls={"frequency": slider("Trial frequency (Hz)", 145, 265, step=1, start=180)},
    backdrop=_spectrum,
)
def unwinding(plane: Axes, lengths: Axes, frequency: float) -> str:
    chain = np.append(0, np.cumsum(_unwound(frequency)))
    plane.plot(
        chain.real, chain.imag, ".", color=BLUE, linestyle="-", linewidth=1, label="Samples, end to end"
    )
    plane.plot(chain.real[[0, -1]], chain.imag[[0, -1]], color=ORANGE, linestyle="--", label="Their sum")
    lengths.plot(frequency, abs(chain[-1]), "o", color=ORANGE)
    return f"At {frequency:g} Hz the sum is {abs(chain[-1]):.1f} g long"


def _three_plans(reading: float) -> list[float]:
    p = float(FLEET.fault_probability(reading))
    return [*decisions.best_action([1 - p, p], COSTS).expected_costs, TAP_PRICE + _worth(p).cost_with]


@figure(
    Panel(READING, "Expected cost (dollars)", xlim=(2.5, 3.8), ylim=(0, 10_000)),
    alt="Expected cost against the reading for three plans. Running is cheapest below 2.87, tapping first "
    "between 2.87 and 3.46, and repairing above that.",
)
def three_plans(ax: Axes) -> None:
    readings = np.linspace(2.5, 3.8, 261)
    costs = np.array([_three_plans(reading) for reading in readings])
    for name, colour, cost in zip(("Run", "Repair", "Tap first"), (RED, BLUE, ORANGE), costs.T, strict=True):
        ax.plot(readings, cost, color=colour, label=name)
    tapped = readings[costs.argmin(axis=1) == 2]
    ax.axvspan(tapped[0], tapped[-1], color=SKY, alpha=0.2, label="Tapping is cheapest")
    ax.plot(3.2, _three_plans(3.2)[2], "o", color=BLACK, label="Fan 7")
