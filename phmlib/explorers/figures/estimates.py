"""Figures for lesson 4a, on judging an estimator and on maximum likelihood."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.contour import QuadContourSet
from matplotlib.patches import Polygon
from scipy import stats

import phmlib
from phmlib.explorers import BLACK, BLUE, GREEN, GREY, ORANGE, RED, SKY, Panel, choice, figure, slider
from phmlib.validation import Floats

LIVES = phmlib.datasets.load("ball_bearing_lives")["life_million_rev"].to_numpy()


@figure(
    *(
        Panel("Mean of six times (min)", label, xlim=(8.4, 12.2), ylim=(0, 1.1), title=title)
        for title, label in (("A sound stopwatch", "Density (per min)"), ("One that adds 0.5 min", ""))
    ),
    alt="Two histograms of sample means, equally wide. One is centred on the true mean of 10 minutes, and "
    "the other half a minute to its right.",
    height=3,
)
def centred_and_shifted(sound: Axes, faulty: Axes, means: Floats) -> None:
    for ax, estimates in ((sound, means), (faulty, means + 0.5)):
        ax.stairs(*np.histogram(estimates, bins=50, density=True), fill=True, color=SKY, alpha=0.6)
        ax.axvline(10, color=BLACK, linestyle="-", linewidth=1.2, label="True mean")
        ax.axvline(estimates.mean(), color=ORANGE, linestyle="--", label="Average of the estimates")
    faulty.annotate("", (10.5, 1.02), (10, 1.02), arrowprops={"arrowstyle": "->", "color": RED, "lw": 2})
    faulty.text(10.58, 1.02, "bias", va="center")


RATIO = np.linspace(0.2, 1.9, 341)
GAUGE_A = phmlib.mean_squared_error(mean=1.2, variance=0.02, truth=1)


def _stack(ax: Axes, position: float, error: phmlib.EstimatorQuality) -> None:
    edges = [position - 0.3, position + 0.3]
    ax.stairs([error.variance], edges, fill=True, color=SKY, label="Variance (below)")
    ax.stairs([error.mse], edges, baseline=error.variance, fill=True, color=RED, label="Bias squared (above)")


def _gauge_a(curves: Axes, bars: Axes) -> None:
    curves.axvline(1, color=BLACK, linestyle="-", linewidth=1.2, label="Truth")
    curves.plot(RATIO, stats.norm.pdf(RATIO, 1.2, np.sqrt(0.02)), "--", color=GREEN, label="Gauge A")
    _stack(bars, 0, GAUGE_A)
    bars.set_xticks([0, 1], ["A", "B"])
    bars.axhline(GAUGE_A.mse, color=GREY, linestyle=":", linewidth=1.2)


@figure(
    Panel("Estimate / true depth", "Density", xlim=(0.2, 1.9), ylim=(0, 4.2)),
    Panel("Gauge", "Mean squared error / depth²", xlim=(-0.6, 1.6), ylim=(0, 0.175)),
    alt="Gauge A's narrow bell lies well above the truth, and gauge B's wide one a little below it. Beside "
    "them, each gauge's variance and squared bias are stacked into a bar, and B's bar is the shorter.",
    controls={
        "bias": slider("Bias of B / depth", -0.3, 0.3, step=0.05, start=-0.1),
        "variance": slider("Variance of B / depth²", 0.01, 0.08, step=0.005, start=0.04),
    },
    backdrop=_gauge_a,
)
def bias_against_variance(curves: Axes, bars: Axes, bias: float, variance: float) -> str:
    error = phmlib.mean_squared_error(1 + bias, variance, truth=1)
    curves.plot(RATIO, stats.norm.pdf(RATIO, 1 + bias, np.sqrt(variance)), "-", color=ORANGE, label="Gauge B")
    _stack(bars, 1, error)
    return f"MSE of A: {GAUGE_A.mse:.4f}.  MSE of B: {variance:.4f} + {bias**2:.4f} = {error.mse:.4f}"


def _true_variance(curve: Axes, _errors: Axes) -> None:
    curve.axvline(1, color=BLACK, linestyle="-", linewidth=1.2, label="Truth")


@figure(
    Panel("Estimate of the variance (min²)", "Density (per min²)", xlim=(0, 3), ylim=(0, 2.3)),
    Panel(
        "Divisor",
        "Squared error (min⁴)",
        xlim=(-1.2, 5.2),
        ylim=(0, 0.7),
        xticks=range(-1, 6),
        xticklabels=["n - 1", "n", *(f"n + {extra}" for extra in range(1, 6))],
    ),
    alt="The skewed sampling distribution of a variance estimate, beside its errors. As the divisor grows, "
    "variance falls and squared bias rises, and their sum is least at n + 1.",
    controls={
        "extra": slider("Divide by n plus", -1, 5, step=1, start=-1),
        "n": slider("Panels in a trial, n", 4, 30, step=1, start=6),
    },
    backdrop=_true_variance,
)
def divisors(curve: Axes, errors: Axes, extra: int, n: int) -> str:
    # For normal data of variance 1, the sum of squares is chi-square with n - 1 degrees of freedom.
    estimate, divisor = np.linspace(0, 3, 241), n + extra
    curve.fill_between(estimate, stats.chi2.pdf(estimate, n - 1, scale=1 / divisor), color=SKY, alpha=0.6)
    curve.axvline((n - 1) / divisor, color=ORANGE, linestyle="--", label="Average estimate")
    extras = np.linspace(-1, 5, 61)
    variance, bias = 2 * (n - 1) / (n + extras) ** 2, (n - 1) / (n + extras) - 1
    errors.plot(extras, variance, "-.", color=BLUE, label="Variance")
    errors.plot(extras, bias**2, ":", color=RED, label="Bias squared")
    errors.plot(extras, variance + bias**2, "-", color=GREY, label="MSE")
    error = phmlib.mean_squared_error((n - 1) / divisor, 2 * (n - 1) / divisor**2, truth=1)
    errors.plot(extra, error.mse, "o", color=BLACK)
    return f"Divisor {divisor}:  bias {error.bias:.3f},  variance {error.variance:.3f},  MSE {error.mse:.3f}"


DRAWS = {"1 in 10": (1, 10), "10 in 100": (10, 100), "0 in 10": (0, 10)}


@figure(
    Panel(
        "Share of black balls, p", "Likelihood / its highest value", xlim=(-0.02, 1.02), ylim=(-0.03, 1.08)
    ),
    alt="The likelihood of one black ball in ten. It rises from zero to a peak at p = 0.1, falls away, and "
    "lies flat along the axis as it nears p = 1.",
    controls={
        "p": slider("Your candidate for p", 0, 1, step=0.01, start=0.3),
        "drawn": choice("Black balls drawn", list(DRAWS)),
    },
    height=3.2,
)
def black_balls(ax: Axes, p: float, drawn: str) -> str:
    k, n = DRAWS[drawn]
    candidates = np.linspace(0, 1, 501)
    peak = float(phmlib.bernoulli_likelihood(phmlib.bernoulli_mle(k, n), k, n))
    likelihood = float(phmlib.bernoulli_likelihood(p, k, n))
    ax.plot(candidates, phmlib.bernoulli_likelihood(candidates, k, n) / peak, "-", color=ORANGE)
    ax.plot([p, p], [0, likelihood / peak], "o:", color=BLACK, linewidth=1.2, markevery=[1])
    share = "under 1%" if 0 < likelihood / peak < 0.01 else f"{likelihood / peak:.0%}"
    return f"L({p:g}) = {likelihood:.3g}, which is {share} of the peak"


SHAPE = slider("Shape k", 0.8, 3.6, step=0.1, start=1.0)
SCALE = slider("Scale λ (million revolutions)", 50, 120, step=1, start=72)
MAP = Panel("Shape k", "Scale λ (million revolutions)", xlim=(0.7, 3.7), ylim=(47, 123))
AGES = np.linspace(0.5, 200, 200)


def _height(shape: float | Floats, scale: float | Floats) -> float | Floats:
    return phmlib.log_likelihood("weibull", LIVES, shape=shape, scale=scale)


def _hill(ax: Axes) -> QuadContourSet:
    shape, scale = np.meshgrid(np.linspace(0.7, 3.7, 61), np.linspace(47, 123, 61))
    heights = _height(shape, scale)
    levels = [-200, -160, -140, -130, -124, -120, -117, -115, -114]
    # Shading by band, since the far slopes would otherwise use up the whole range of colour.
    shades = [(SKY, alpha) for alpha in np.linspace(0.03, 0.9, len(levels) + 1)]
    ax.contourf(shape, scale, heights, [-1e4, *levels, 0], colors=shades)
    return ax.contour(shape, scale, heights, levels, colors=BLUE, linewidths=0.7, linestyles="solid")


def _lives_and_hill(curve: Axes, hill: Axes) -> None:
    curve.plot(LIVES, np.full(LIVES.size, 0.0005), "|", color=BLACK, markersize=9, label="One bearing")
    _hill(hill)


def _fog(ax: Axes, shape: float, scale: float) -> None:
    """Cover the map except for a ring round the climber: one polygon, out along a seam and back."""
    turn = np.linspace(0, 2 * np.pi, 50)
    ring = np.column_stack([0.42 * np.cos(turn), 13 * np.sin(turn)])
    outline = np.vstack([ring, 12 * ring[::-1]]) + np.array([shape, scale])
    ax.add_patch(Polygon(outline, facecolor="0.92", linewidth=0, zorder=2.1))


@figure(
    Panel("Life (million revolutions)", "Density (per million rev)", xlim=(0, 200), ylim=(0, 0.03)),
    MAP,
    alt="A Weibull density with a stem up to it from each of 23 lives, beside a map of the log-likelihood "
    "over shape and scale. Fog hides all of the map but a patch round the current setting.",
    controls={"shape": SHAPE, "scale": SCALE},
    backdrop=_lives_and_hill,
)
def climb(curve: Axes, hill: Axes, shape: float, scale: float) -> str:
    at_lives = stats.weibull_min.pdf(LIVES, shape, scale=scale)
    curve.vlines(LIVES, 0, at_lives, color=BLUE, linewidth=0.8, label="Its density")
    curve.plot(AGES, stats.weibull_min.pdf(AGES, shape, scale=scale), "-", color=ORANGE, label="Your Weibull")
    _fog(hill, shape, scale)
    hill.plot(shape, scale, "o", color=BLACK, zorder=3, label="You (darker is higher)")
    return f"Log-likelihood {_height(shape, scale):.3f}"


def climbing_route() -> list[tuple[float, float]]:
    """Each stop of a climber who moves the shape slider to its best setting, then the scale, and so on."""
    shapes, scales = np.array(SHAPE.settings), np.array(SCALE.settings)
    route = [(SHAPE.start, SCALE.start)]
    while len(route) < 3 or route[-1] != route[-3]:
        scale = route[-1][1]
        shape = shapes[np.argmax(_height(shapes, scale))]
        route += [(shape, scale), (shape, scales[np.argmax(_height(shape, scales))])]
    return route


@figure(
    MAP,
    alt="Contours of the log-likelihood form a single hill. A route of alternate horizontal and vertical "
    "steps climbs from shape 1 and scale 72 to the summit, near shape 2.1 and scale 82.",
    height=4,
)
def whole_hill(ax: Axes) -> None:
    ax.clabel(_hill(ax), fmt="%d", fontsize=8, colors=BLACK)
    ax.plot(
        *np.transpose(climbing_route()), "o-", color=BLACK, linewidth=1.2, markersize=4, label="The climb"
    )
    summit = phmlib.fit("weibull", LIVES).estimates
    ax.plot(*summit, "*", color=ORANGE, markeredgecolor=BLACK, markersize=14, label="The summit")
