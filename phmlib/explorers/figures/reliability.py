"""Figures for lesson 9, on reliability and design. The crane is made up; the concrete tests are real."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

import phmlib
from phmlib import regression, strength
from phmlib.explorers import BLACK, BLUE, GREEN, GREY, ORANGE, RED, SKY, Panel, choice, figure, slider
from phmlib.validation import Floats

ROD, LOAD = phmlib.normal(300, 45), phmlib.normal(180, 30)
FORCES = np.linspace(80, 500, 421)
FORCE, DENSITY = "Force (kN)", "Density (per kN)"


def _annual_load(ax: Axes) -> None:
    ax.plot(FORCES, LOAD.pdf(FORCES), color=GREEN, linestyle="--", label="Heaviest load of a year")


def _load_and_zero(forces: Axes, margins: Axes) -> None:
    _annual_load(forces)
    margins.axvline(0, color=BLACK, linewidth=1, linestyle="-")


@figure(
    Panel(FORCE, DENSITY, xlim=(80, 500), ylim=(0, 0.028)),
    Panel("Margin, strength − load (kN)", DENSITY, xlim=(-100, 350), ylim=(0, 0.0125)),
    alt="Overlapping bell curves of load and strength, beside the margin with its part below zero shaded.",
    controls={
        "mean": slider("Mean strength (kN)", 240, 360, step=5, start=300),
        "sd": slider("Standard deviation of strength (kN)", 15, 60, step=5, start=45),
    },
    backdrop=_load_and_zero,
)
def margin(forces: Axes, margins: Axes, mean: float, sd: float) -> str:
    forces.plot(FORCES, stats.norm.pdf(FORCES, mean, sd), color=BLUE, linestyle="-", label="Strength")
    m = np.linspace(-100, 350, 226)
    density = stats.norm.pdf(m, mean - LOAD.mean(), np.hypot(sd, LOAD.std()))
    margins.plot(m, density, color=ORANGE, linestyle="-", label="Margin")
    margins.fill_between(m[m <= 0], density[m <= 0], color=RED, label="Breaks")
    beta = strength.margin_index(phmlib.normal(mean, sd), LOAD)
    return f"Safety factor {mean / 180:.2f},  β = {beta:.2f},  breaks in the first year: {stats.norm.sf(beta):.3%}"


PROOF = slider("Proof load (kN)", 150, 300, step=5, start=260)
LOSS = choice("Strength lost after the test (%)", [0, 5, 10])


@cache
def _risk(proof: float, loss: float) -> float:
    kept = 1 - loss / 100  # a weaker rod under the same load is the same rod under a larger one
    return strength.failure_probability(ROD, phmlib.normal(180 / kept, 30 / kept), years=20, proof=proof)


def _risk_curves(forces: Axes, risks: Axes) -> None:
    _annual_load(forces)
    forces.plot(FORCES, ROD.pdf(FORCES), color=GREY, linestyle="-", linewidth=1, label="Untested rods")
    for loss, width in zip(LOSS.settings, (2.4, 1.4, 0.8), strict=True):
        curve = [100 * _risk(proof, loss) for proof in PROOF.settings]
        risks.plot(PROOF.settings, curve, color=RED, linestyle="-", linewidth=width)
        risks.text(305, curve[-1], f"{loss}% lost", va="center", fontsize=9)
    risks.axhline(1, color=BLACK, linestyle=":", linewidth=1.2, label="The 1% limit")


@figure(
    Panel(FORCE, DENSITY, xlim=(80, 500), ylim=(0, 0.021)),
    Panel("Proof load (kN)", "Breaks within 20 years (%)", xlim=(145, 340), ylim=(0.004, 40), yscale="log"),
    alt="The strength density with everything below the proof load cut away, beside the twenty-year risk, "
    "which hardly falls until the proof load passes 200 kN.",
    controls={"proof": PROOF, "loss": LOSS},
    backdrop=_risk_curves,
)
def proof_test(forces: Axes, risks: Axes, proof: float, loss: float) -> str:
    r, kept = np.linspace(proof, 560, 200), 1 - loss / 100
    density = ROD.pdf(r) / ROD.sf(proof)
    forces.fill_between(kept * r, density / kept, facecolor=SKY, edgecolor=BLUE, alpha=0.6, label="Survivors")
    risks.plot(proof, 100 * _risk(proof, loss), "o", color=BLACK)
    return f"The test breaks {ROD.cdf(proof):.1%};  of the survivors, {_risk(proof, loss):.2%} break within 20 years"


AMPS, VOLTS = np.arange(1.0, 6), np.array([4.06, 3.99, 3.96, 3.89, 3.85])


def _readings(line: Axes, bowl: Axes) -> None:
    line.plot(AMPS, VOLTS, "o", color=BLUE, label="Reading")
    b0, b1 = np.meshgrid(np.linspace(4.04, 4.16, 61), np.linspace(-0.065, -0.035, 61))
    squares = sum((volts - b0 - b1 * amps) ** 2 for amps, volts in zip(AMPS, VOLTS, strict=True))
    rings = bowl.contour(b0, b1, squares, levels=[0.0006, 0.002, 0.008, 0.025], colors=GREY, linewidths=1)
    bowl.clabel(rings, fmt="%g", fontsize=8)


@figure(
    Panel("Current (A)", "Voltage (V)", xlim=(0, 5.5), ylim=(3.72, 4.17)),
    Panel("Intercept (V)", "Slope (V per A)", xlim=(4.04, 4.16), ylim=(-0.065, -0.035), title="Q (V²)"),
    alt="Five readings and a movable line, with the residuals drawn in. Beside them, the contours of the "
    "sum of squares are long, tilted ellipses.",
    controls={
        "b0": slider("Intercept (V)", 4.06, 4.15, step=0.002, start=4.08),
        "b1": slider("Slope (V per A)", -0.06, -0.04, step=0.001, start=-0.04),
    },
    backdrop=_readings,
)
def best_line(line: Axes, bowl: Axes, b0: float, b1: float) -> str:
    predicted = b0 + b1 * AMPS
    line.plot([0, 5.5], [b0, b0 + 5.5 * b1], color=ORANGE, linestyle="-", linewidth=1.2, label="Your line")
    line.vlines(AMPS, predicted, VOLTS, color=RED, linewidth=2.5, label="Residual")
    bowl.plot(b0, b1, "D", color=ORANGE)
    return f"Sum of squared residuals, Q = {np.sum((VOLTS - predicted) ** 2):.5f} V²"


RATIO = "Water / cement, by mass"


@figure(
    Panel(RATIO, "Strength at 28 days (MPa)", xlim=(0.2, 0.95), ylim=(0, 85)),
    Panel(RATIO, "Residual (MPa)", xlim=(0.2, 0.95), ylim=(-22, 30), title="About the line"),
    Panel(RATIO, "", xlim=(0.2, 0.95), ylim=(-22, 30), title="About the parabola"),
    alt="Concrete strength falls as water is added. The residuals of a line are high at both ends and low "
    "in the middle; those of a parabola lie about zero throughout.",
    height=3.3,
)
def concrete_residuals(data: Axes, about_line: Axes, about_parabola: Axes) -> None:
    tests = phmlib.datasets.load("concrete_strength")
    plain = tests.query("age_days == 28 and slag_kg_m3 == 0 and fly_ash_kg_m3 == 0")
    x, y = (plain["water_kg_m3"] / plain["cement_kg_m3"]).to_numpy(), plain["strength_MPa"].to_numpy()
    data.plot(x, y, "o", color=BLUE, markersize=3, label="One test")
    order = np.argsort(x)
    for ax, count, name, colour, dashes in (
        (about_line, 2, "Line", ORANGE, "-"),
        (about_parabola, 3, "Parabola", GREEN, "--"),
    ):
        residuals = regression.least_squares(np.vander(x, count), y).residuals
        data.plot(x[order], (y - residuals)[order], color=colour, linestyle=dashes, label=name)
        ax.plot(x, residuals, "o", color=BLUE, markersize=3)
        ax.axhline(0, color=colour, linestyle=dashes)


def _stress_per_kn(diameter: Floats | float, offset: Floats | float) -> Floats:
    return np.asarray(4000 / (np.pi * diameter**2) * (1 + 8 * offset / diameter))


RUNS = np.repeat([28.0, 32, 36], 3), np.tile([0, 0.5, 1], 3)
SURFACE = regression.fit_surface(RUNS, _stress_per_kn(*RUNS))


def _runs(ax: Axes) -> None:
    ax.axvspan(28, 36, color=SKY, alpha=0.2, label="Range of the runs")
    ax.plot(RUNS[0], _stress_per_kn(*RUNS), "o", color=BLUE, markersize=4, label="Nine runs")


@figure(
    Panel("Diameter (mm)", "Peak stress per kN (MPa)", xlim=(23, 53), ylim=(0, 3.4)),
    alt="The stress model and its quadratic surface against diameter. They coincide among the nine runs; "
    "beyond them the model keeps falling and the surface turns upward.",
    controls={
        "diameter": slider("Diameter (mm)", 24, 52, step=1, start=30),
        "offset": slider("Offset of the eye (mm)", 0, 1, step=0.1, start=0.5),
    },
    backdrop=_runs,
)
def beyond_the_runs(ax: Axes, diameter: float, offset: float) -> str:
    d = np.linspace(23, 53, 61)
    ax.plot(d, _stress_per_kn(d, offset), color=BLACK, linestyle="-", linewidth=1.2, label="Model")
    ax.plot(d, SURFACE.predict(d, offset, extrapolate=True), color=ORANGE, linestyle="--", label="Surface")
    ax.axvline(diameter, color=GREY, linestyle=":", linewidth=1.2)
    true, cheap = _stress_per_kn(diameter, offset), SURFACE.predict(diameter, offset, extrapolate=True)
    return f"Model {true:.3f},  surface {cheap:.3f} MPa per kN,  error {cheap / true - 1:+.1%}"
