"""Figures for lesson 3b, on lifetimes and bounded quantities."""

import numpy as np
from matplotlib.axes import Axes
from scipy import special

import phmlib
from phmlib.distributions import Distribution
from phmlib.explorers import BLACK, BLUE, GREY, ORANGE, RED, SKY, Panel, figure, slider
from phmlib.validation import Floats

INTERVALS = phmlib.datasets.load("air_conditioning_intervals")["interval_h"].to_numpy()
LIVES = phmlib.datasets.load("ball_bearing_lives")["life_million_rev"].to_numpy()
HOURS = "Age (h)"
REVOLUTIONS = "Age (million rev)"


def _observed_hazard(ax: Axes, lives: Floats, edges: Floats, label: str) -> None:
    """Failures in each band of age, over the running done in that band."""
    failures = np.diff([np.sum(lives <= edge) for edge in edges])
    running = np.diff([np.minimum(lives, edge).sum() for edge in edges])
    ax.stairs(failures / running, edges, baseline=None, color=BLUE, linewidth=1.5, linestyle="-", label=label)


def _three_panels(xlabel: str, end: float, unit: str, *, density: float, hazard: float) -> list[Panel]:
    """Density, CDF and hazard from 0 to `end`, with the given tops to the first and last."""
    return [
        Panel(xlabel, unit, xlim=(0, end), ylim=(0, density), title="Density f"),
        Panel(xlabel, "Probability", xlim=(0, end), ylim=(0, 1.02), title="CDF F"),
        Panel(xlabel, unit, xlim=(0, end), ylim=(0, hazard), title="Hazard h"),
    ]


def _three_curves(
    axes: tuple[Axes, ...], model: Distribution, label: str, colour: str = ORANGE, dashes: str = "-"
) -> None:
    # Both ends are left out, because a density or a hazard may be infinite there.
    x = np.linspace(*axes[0].get_xlim(), 401)[1:-1]
    for ax, y in zip(axes, (model.pdf(x), model.cdf(x), phmlib.hazard(model, x)), strict=True):
        ax.plot(x, y, label=label, color=colour, linestyle=dashes)


def _three_views_of_data(
    axes: tuple[Axes, ...], lives: Floats, bins: Floats, bands: Floats, label: str = "Data"
) -> None:
    density, cdf, hazard = axes
    heights = np.histogram(lives, bins)[0] / (lives.size * np.diff(bins))
    density.stairs(heights, bins, fill=True, color=SKY, alpha=0.5)
    # The staircase starts at zero, and runs level from the last failure to the edge of the panel.
    ages = np.r_[0, np.sort(lives), max(lives.max(), cdf.get_xlim()[1])]
    cdf.step(ages, np.r_[np.arange(lives.size + 1) / lives.size, 1], where="post", color=BLUE, linewidth=1.5)
    _observed_hazard(hazard, lives, bands, label)


def _air_conditioners(*axes: Axes) -> None:
    _three_views_of_data(axes, INTERVALS, np.linspace(0, 300, 13), np.linspace(0, 300, 7))


@figure(
    *_three_panels(HOURS, 300, "Per hour", density=0.026, hazard=0.026),
    alt="An exponential density, CDF and flat hazard over those of the air conditioners.",
    controls={"rate": slider("Rate λ (per hour)", 0.004, 0.025, step=0.001, start=0.011)},
    backdrop=_air_conditioners,
    height=3.2,
)
def exponential(density: Axes, cdf: Axes, hazard: Axes, rate: float) -> str:
    life = phmlib.exponential(rate)
    _three_curves((density, cdf, hazard), life, "Exponential")
    cdf.plot(life.mean(), life.cdf(life.mean()), "o", color=BLACK, label="At the mean life")
    return f"Mean life {life.mean():.0f} h;  {life.cdf(life.mean()):.1%} fail before it"


def _bearings(*axes: Axes) -> None:
    _three_views_of_data(axes, LIVES, np.linspace(0, 175, 8), np.linspace(0, 160, 5))


@figure(
    *_three_panels(REVOLUTIONS, 200, "Per million rev", density=0.035, hazard=0.08),
    alt="A Weibull density, CDF and rising hazard over those of the 23 bearings.",
    controls={
        "shape": slider("Shape k", 0.5, 5, step=0.1, start=2.1),
        "scale": slider("Scale λ (million revolutions)", 56, 150, step=2, start=82),
    },
    backdrop=_bearings,
    height=3.2,
)
def weibull(density: Axes, cdf: Axes, hazard: Axes, shape: float, scale: float) -> str:
    life = phmlib.weibull(shape, scale)
    _three_curves((density, cdf, hazard), life, "Weibull")
    cdf.plot(scale, life.cdf(scale), "o", color=BLACK, label="At the age λ")
    return f"Mean life {life.mean():.1f},  B10 life {life.ppf(0.1):.1f} million revolutions"


def _run_to_failure(_hazard: Axes, failures: Axes) -> None:
    failures.axhline(1, color=GREY, linestyle=":", linewidth=1.5)


@figure(
    Panel("Running time (mean lives)", "Hazard (per mean life)", xlim=(0, 2), ylim=(0, 4)),
    Panel("Replacement age (mean lives)", "Failures, relative to no plan", xlim=(0, 2), ylim=(0, 2.7)),
    alt="On the left, replacement cuts a rising hazard into a low sawtooth. On the right, failures fall "
    "as the replacement age is shortened.",
    controls={
        "shape": slider("Shape k", 0.7, 4, step=0.1, start=2.1),
        "age": slider("Replace at (mean lives)", 0.1, 1.9, step=0.05, start=0.55),
    },
    backdrop=_run_to_failure,
    height=3.3,
)
def replacement(hazard: Axes, failures: Axes, shape: float, age: float) -> str:
    life = phmlib.weibull(shape, scale=1 / special.gamma(1 + 1 / shape))

    def relative_failures(at: float | Floats) -> Floats:
        # With a mean life of 1, the integral of a Weibull's R is this incomplete gamma function.
        return np.asarray(life.cdf(at) / special.gammainc(1 / shape, -life.logsf(at)))

    time = np.arange(0.0025, 2, 0.005)  # never on a replacement, where the hazard may be infinite
    hazard.plot(time, phmlib.hazard(life, time), color=GREY, linestyle=":", label="No plan")
    hazard.plot(time, phmlib.hazard(life, time % age), color=ORANGE, linestyle="-", label="Replaced by age")
    failures.plot(time, relative_failures(time), color=ORANGE, linestyle="-")
    failures.plot(age, relative_failures(age), "o", color=BLACK, label="Your plan")
    return f"{100 * relative_failures(age):.0f} failures in service for every 100 with no plan"


def _misses(*axes: Axes) -> None:
    distances = np.hypot(*np.random.default_rng(1).normal(0, 0.1, size=(2, 5000)))
    _three_views_of_data(axes, distances, np.linspace(0, 0.4, 21), np.linspace(0, 0.32, 9), "Simulated holes")


@figure(
    *_three_panels("Miss distance (mm)", 0.4, "Per mm", density=13, hazard=50),
    alt="A Rayleigh density, CDF and straight-line hazard over those of 5,000 simulated miss distances.",
    controls={"alpha": slider("Scale α (mm)", 0.05, 0.2, step=0.01, start=0.1)},
    backdrop=_misses,
    height=3.2,
)
def rayleigh(density: Axes, cdf: Axes, hazard: Axes, alpha: float) -> str:
    miss = phmlib.rayleigh(alpha)
    _three_curves((density, cdf, hazard), miss, "Rayleigh")
    return f"{miss.sf(0.2):.2%} miss by more than 0.2 mm"


@figure(
    Panel("x", "y = ln x", xlim=(0, 5), ylim=(-2, 2), title="The map"),
    Panel("y", "Density of Y", xlim=(-2, 2), ylim=(0, 1), title="Normal, λ = 0, ζ = 0.5"),
    Panel("x", "Density of X", xlim=(0, 5), ylim=(0, 1), title="Lognormal"),
    alt="The logarithm maps two equally wide strips under a normal curve to a narrow, tall strip and a "
    "wide, low one under a lognormal curve.",
    height=2.9,
)
def log_map(curve: Axes, of_y: Axes, of_x: Axes) -> None:
    normal, lognormal = phmlib.normal(0, 0.5), phmlib.lognormal(0, 0.5)
    x, y = np.linspace(0.01, 5, 400), np.linspace(-2, 2, 400)
    curve.plot(x, np.log(x), color=BLACK)
    of_y.plot(y, normal.pdf(y), color=ORANGE)
    of_x.plot(x, lognormal.pdf(x), color=ORANGE)
    for low, colour, hatch in ((-1, RED, "///"), (0.5, SKY, "")):
        strip = np.linspace(low, low + 0.5, 50)
        curve.fill_betweenx(strip, 0, np.exp(strip), color=colour, alpha=0.5, hatch=hatch)
        for ax, along, base, top in (
            (curve, np.exp(strip), -2, strip),
            (of_y, strip, 0, normal.pdf(strip)),
            (of_x, np.exp(strip), 0, lognormal.pdf(np.exp(strip))),
        ):
            ax.fill_between(along, base, top, color=colour, alpha=0.5, hatch=hatch)


def _bearings_and_weibull(*axes: Axes) -> None:
    _bearings(*axes)
    _three_curves(axes, phmlib.weibull(2.1, 82), "Weibull", GREY, "--")


@figure(
    *_three_panels(REVOLUTIONS, 200, "Per million rev", density=0.035, hazard=0.08),
    alt="A lognormal and a Weibull over the bearings. Their CDFs are close, but the lognormal's hazard "
    "levels off while the Weibull's keeps rising.",
    controls={
        "lam": slider("λ, the mean of ln X", 3.9, 4.8, step=0.05, start=4.15),
        "zeta": slider("ζ, the standard deviation of ln X", 0.3, 1.5, step=0.02, start=0.52),
    },
    backdrop=_bearings_and_weibull,
    height=3.2,
)
def lognormal(density: Axes, cdf: Axes, hazard: Axes, lam: float, zeta: float) -> str:
    life = phmlib.lognormal(lam, zeta)
    _three_curves((density, cdf, hazard), life, "Lognormal")
    return f"Median {life.median():.1f},  mean {life.mean():.1f},  B10 life {life.ppf(0.1):.1f} million revolutions"


BETA_SHAPES = ((0.5, 0.5), (5, 1), (1, 3), (2, 2), (2, 5))


@figure(
    *(
        Panel("x", "Density" if q == 0.5 else "", xlim=(0, 1), ylim=(0, 6), title=f"q = {q}, r = {r}")
        for q, r in BETA_SHAPES
    ),
    alt="Five beta densities: a U, a rising curve, a falling curve, an arch, and a hump on the left.",
    height=2.1,
)
def five_betas(*axes: Axes) -> None:
    x = np.linspace(0.002, 0.998, 300)
    for ax, (q, r) in zip(axes, BETA_SHAPES, strict=True):
        ax.plot(x, phmlib.beta(q, r).pdf(x), color=ORANGE)


@figure(
    *_three_panels("Age, as a fraction of the limit", 1, "Per unit of the axis", density=6, hazard=20),
    alt="A beta density, CDF and hazard. The hazard climbs without bound at the upper limit.",
    controls={
        "q": slider("Shape q", 0.5, 6, step=0.5, start=2),
        "r": slider("Shape r", 0.5, 6, step=0.5, start=5),
    },
    height=2.9,
)
def beta(density: Axes, cdf: Axes, hazard: Axes, q: float, r: float) -> str:
    life = phmlib.beta(q, r)
    _three_curves((density, cdf, hazard), life, "")
    return f"Mean {life.mean():.3f},  variance {life.var():.4f};  hazard at 0.99 is {phmlib.hazard(life, 0.99):.0f}"


@figure(
    Panel("x", "Density", xlim=(0, 4), ylim=(0, 2), title="Exponential: λ is a rate"),
    Panel("x", "", xlim=(0, 4), ylim=(0, 2), title="Weibull: λ is a scale"),
    Panel("x", "", xlim=(0, 14), ylim=(0, 1), title="Lognormal, ζ = 0.5: λ is a log"),
    alt="Three densities from each of three families. A larger lambda shortens an exponential life and "
    "lengthens a Weibull or lognormal one.",
    height=3,
)
def three_lambdas(*axes: Axes) -> None:
    families = (
        {f"λ = {rate}": phmlib.exponential(rate) for rate in (0.5, 1, 1.5)},
        {f"λ = {scale}, k = {k}": phmlib.weibull(k, scale) for scale, k in ((0.5, 1), (1, 1), (1, 2))},
        {f"λ = {lam}": phmlib.lognormal(lam, 0.5) for lam in (0, 1, 2)},
    )
    for ax, models in zip(axes, families, strict=True):
        x = np.linspace(*ax.get_xlim(), 400)
        lines = [ax.plot(x, model.pdf(x))[0] for model in models.values()]
        labels = [f"{name}: mean {model.mean():.3g}" for name, model in models.items()]
        ax.legend(lines, labels, loc="upper right", fontsize=8.5, borderaxespad=0)
