"""Figures for lesson 10a, on calibrating elastic constants."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes

from phmlib import calibration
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
from phmlib.validation import Floats

BAR = Bar()
FREQUENCIES = calibration.synthetic_frequencies()
LIMIT = 45_000  # psi, the least shear modulus that the lesson's plant accepts
MODULUS, RATIO = "Young's modulus E (thousand psi)", "Poisson's ratio ν"
PLANE = Panel(MODULUS, RATIO, xlim=(100, 130), ylim=(0, 0.45), yticks=[0, 0.1, 0.2, 0.3, 0.4])
E, NU = np.linspace(100_000, 130_000, 151), np.linspace(0, 0.45, 121)


def _sum_of_squares(frequencies: Floats, model: calibration.Model, E: Values, nu: Values) -> Floats:
    """At sigma = 1 the log posterior is -Q / 2."""
    return -2 * calibration.log_posterior(frequencies, model)(E, nu, 0.0)


def _mass(frequencies: Floats, model: calibration.Model, E: Floats, nu: Floats) -> Floats:
    """The posterior over a row for each nu and a column for each E. Integrating out sigma leaves Q^(-N/2)."""
    squares = _sum_of_squares(frequencies, model, E, nu[:, None])
    mass = (squares / squares.min()) ** (-frequencies.size / 2)
    return np.asarray(mass / mass.sum())


def _island(ax: Axes, E: Floats, nu: Floats, mass: Floats) -> None:
    """Shade the smallest regions that hold 95% and 50% of the probability."""
    heights = np.sort(mass, axis=None)
    levels = heights[np.searchsorted(np.cumsum(heights), [0.05, 0.5])]
    ax.contourf(E / 1000, nu, mass, levels=[*levels, 2 * heights[-1]], colors=[SKY, ORANGE], alpha=0.75)


def _island_key(ax: Axes) -> None:
    ax.fill([], [], color=ORANGE, alpha=0.75, label="Inner 50%")
    ax.fill([], [], color=SKY, alpha=0.75, label="Out to 95%")


@figure(
    PLANE,
    alt="The pairs of constants that match one bar. The bending band is vertical, the torsion band slopes, "
    "and they cross in a small patch.",
    controls={
        "second": choice("Other mode recorded", ["Torsion", "Second bending"]),
        "tolerance": slider("Mismatch allowed (%)", 0.25, 3, step=0.25, start=1.0),
    },
)
def two_bands(ax: Axes, second: str, tolerance: float) -> str:
    bending, torsion = FREQUENCIES[1]
    # Frequency goes as sqrt(E), so these are the moduli at which a residual reaches each end of its range.
    stretch = 1 / (1 + np.array([[tolerance], [-tolerance]]) / 100) ** 2
    first = stretch * (bending / BAR.bending(1.0)) ** 2 * np.ones_like(NU)
    other = stretch * (torsion / BAR.torsion(1.0, NU)) ** 2 if second == "Torsion" else first
    ax.fill_betweenx(NU, *first / 1000, color=SKY, alpha=0.6, linewidth=0, label="Matches first bending")
    ax.fill_betweenx(
        NU, *other / 1000, facecolor="none", edgecolor=GREEN, hatch="//", label="Matches the other mode"
    )
    spread = (stretch[1, 0] / stretch[0, 0]) ** np.array([-1, 1])
    crossing = (bending / torsion * BAR.torsion(1.0, 0.0) / BAR.bending(1.0)) ** 2
    low, high = crossing * spread - 1 if second == "Torsion" else (0, 0.45)
    return (
        f"Both match for E from {first[0, 0]:,.0f} to {first[1, 0]:,.0f} psi, ν from {low:.2f} to {high:.2f}"
    )


_BEST = calibration.least_squares(FREQUENCIES, BAR.formulas)
_RESIDUALS = FREQUENCIES / np.array(BAR.formulas(_BEST.E, _BEST.nu)) - 1
_WITH_FACTOR = {"Kept": True, "Left out": False}


def _score(log_sigma: Values, factor: str) -> Floats:
    """The log-likelihood of the least-squares constants."""
    sigma = 10.0**log_sigma
    misfit = np.sum(_RESIDUALS**2) / (2 * sigma**2)
    return np.asarray(-misfit - _WITH_FACTOR[factor] * _RESIDUALS.size * np.log(sigma))


def _residual_marks(ax: Axes, _likelihood: Axes) -> None:
    ax.plot(100 * _RESIDUALS.ravel(), np.full(18, 0.02), "|", color=BLUE, markersize=14, label="18 residuals")


@figure(
    Panel("Relative residual (%)", "Density (per %)", xlim=(-15, 15), ylim=(0, 0.55)),
    Panel(
        "Noise level σ (%)",
        "Likelihood, as a share of its top",
        xscale="log",
        xlim=(0.7, 110),
        ylim=(-0.04, 1.05),
        xticks=[1, 3, 10, 30, 100],
        xticklabels=["1", "3", "10", "30", "100"],
    ),
    alt="A normal curve over the 18 residuals, and the likelihood against its width, which peaks near 2.3%.",
    controls={
        "sigma": log_slider("Noise level σ (%)", 0.8, 100.0, start=2.5),
        "factor": choice("The factor 1/σ in each density", list(_WITH_FACTOR)),
    },
    backdrop=_residual_marks,
)
def noise_level(residuals: Axes, likelihood: Axes, sigma: float, factor: str) -> str:
    r, log_sigmas = np.linspace(-15, 15, 301), np.linspace(-2.2, 0.05, 226)
    width_in_front = sigma if _WITH_FACTOR[factor] else 1
    bell = np.exp(-((r / sigma) ** 2) / 2) / (width_in_front * np.sqrt(2 * np.pi))
    residuals.plot(r, bell, color=ORANGE, label="Noise model")
    scores = _score(log_sigmas, factor)
    share = np.exp(_score(np.log10(sigma / 100), factor) - scores.max())
    likelihood.plot(100 * 10**log_sigmas, np.exp(scores - scores.max()), color=GREEN, linestyle="-")
    likelihood.plot(sigma, share, "o", color=BLACK)
    shown = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    return f"σ = {sigma:g}%: the likelihood is {shown} of its highest value"


def _sides(ax: Axes) -> None:
    _island_key(ax)
    ax.text(102, 0.4, "too soft", color=RED)
    ax.text(124, 0.03, "stiff enough", color=BLACK)


@figure(
    PLANE,
    alt="The posterior of the two constants is a tilted island, which lies along the line of the least "
    "acceptable shear modulus and almost wholly on its safe side.",
    controls={"n": slider("Bars tapped", 2, 9, step=1, start=9)},
    backdrop=_sides,
)
def island(ax: Axes, n: int) -> str:
    mass = _mass(FREQUENCIES[:n], BAR.formulas, E, NU)
    _island(ax, E, NU, mass)
    ax.plot(2 * LIMIT * (1 + NU) / 1000, NU, color=RED, linestyle="--", label="G = 45,000 psi")
    G = calibration.shear_modulus(E, NU[:, None])
    mean = np.sum(mass * G)
    sd = np.sqrt(np.sum(mass * (G - mean) ** 2))
    return f"G = {mean:,.0f} ± {sd:,.0f} psi;  P(G < 45,000) = {np.sum(mass * (G < LIMIT)):.1%}"


@figure(
    Panel("Bending residual (%)", "Torsion residual (%)", xlim=(-6, 6), ylim=(-6, 6), title="The nine bars"),
    Panel(MODULUS, RATIO, xlim=(100, 122), ylim=(0.08, 0.28), title="Each bar's own constants"),
    alt="Each bar's two residuals are nearly equal, so the nine lie on a diagonal. Their own constants form "
    "a flat row, wider in E than the posterior and far narrower in Poisson's ratio.",
)
def residual_pairs(pairs: Axes, plane: Axes) -> None:
    assumed = np.random.default_rng(2).normal(0, 100 * _BEST.rms_residual, (2, 150))
    pairs.plot(*assumed, ".", color=GREY, markersize=3, label="What the model expects (simulated)")
    pairs.plot(*100 * _RESIDUALS.T, "o", color=BLUE, label="One bar")
    _island(plane, E, NU, _mass(FREQUENCIES, BAR.formulas, E, NU))
    _island_key(plane)
    own = [calibration.least_squares(row, BAR.formulas) for row in FREQUENCIES]
    plane.plot([fit.E / 1000 for fit in own], [fit.nu for fit in own], "o", color=BLUE)


@figure(
    Panel(RATIO, "Frequency (Hz)", title="Followed by shape", ylim=(485, 600)),
    Panel(RATIO, "", title="Third in the sorted list", ylim=(485, 600)),
    alt="In a wider bar the torsion frequency falls through the level sideways one. The third-lowest "
    "frequency therefore has a corner, which a cubic cannot follow.",
    height=3.3,
)
def swapping_modes(by_shape: Axes, by_rank: Axes) -> None:
    wide, nodes = Bar(width=0.048), np.linspace(0, 0.45, 7)
    runs = np.array([wide.solid(110_410, nu, ("torsion", "sideways")) for nu in nodes])
    torsion, sideways = (np.polyval(cubic, NU) for cubic in np.polyfit(nodes, runs, 3).T)
    by_shape.plot(nodes, runs, "o", color=BLUE)
    by_shape.plot(NU, np.transpose([torsion, sideways]), color=ORANGE, linestyle="-", zorder=1)
    by_shape.text(0.3, 574, "sideways bending")
    by_shape.text(0.3, 526, "torsion")
    third = runs.min(axis=1)
    by_rank.plot(nodes, third, "o", color=BLUE, label="Run of the solid model")
    by_rank.plot(NU, np.polyval(np.polyfit(nodes, third, 3), NU), "-", color=ORANGE, label="Cubic", zorder=1)
    by_rank.plot(NU, np.minimum(torsion, sideways), ":", color=BLACK, linewidth=1.3, label="True curve")


_TRUE_E, _TRUE_NU = 110_410, 0.173


@cache
def _solid_surrogate() -> calibration.Model:
    return calibration.fit_surrogate(BAR.solid)


@cache
def _simulated_taps() -> Floats:
    """Identical solid bars, with independent errors of 1% in each frequency."""
    return BAR.solid(_TRUE_E, _TRUE_NU) * np.random.default_rng(3).normal(1, 0.01, (1000, 2))


def _truth(ax: Axes) -> None:
    _island_key(ax)
    ax.axvline(_TRUE_E / 1000, color=BLACK, linestyle=":", linewidth=1.2, label="True values")
    ax.axhline(_TRUE_NU, color=BLACK, linestyle=":", linewidth=1.2)


@figure(
    Panel(MODULUS, RATIO, xlim=(103, 117), ylim=(0.05, 0.27), yticks=[0.05, 0.1, 0.15, 0.2, 0.25]),
    alt="The posterior from simulated solid bars, analysed with the handbook formulas. As bars are added it "
    "shrinks round a point below and to the left of the truth.",
    controls={
        "n": log_slider("Simulated bars", 5, 1000, start=5),
        "model": choice("Model used to calibrate", ["Formulas", "Surrogate of the solid"]),
    },
    backdrop=_truth,
)
def wrong_model(ax: Axes, n: int, model: str) -> str:
    taps, chosen = _simulated_taps()[:n], BAR.formulas if model == "Formulas" else _solid_surrogate()
    best, reach = calibration.least_squares(taps, chosen), np.linspace(-1, 1, 81) / np.sqrt(n)
    moduli = np.clip(best.E + 20_000 * reach, *calibration.PRIOR["E"])
    ratios = np.clip(best.nu + 0.3 * reach, *calibration.PRIOR["nu"])
    mass = _mass(taps, chosen, moduli, ratios)
    _island(ax, moduli, ratios, mass)
    mean = mass.sum(axis=0) @ moduli
    sd = np.sqrt(mass.sum(axis=0) @ (moduli - mean) ** 2)
    return f"E = {mean:,.0f} ± {sd:,.0f} psi, which is {abs(mean - _TRUE_E) / sd:.1f} sd from the truth"
