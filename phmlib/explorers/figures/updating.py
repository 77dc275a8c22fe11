"""Figures for lesson 5b, on updating a parameter with test results."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

import phmlib
from phmlib.explorers import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    Panel,
    figure,
    log_slider,
    slider,
)
from phmlib.validation import Floats

# The made-up link of the lesson, in thousands of cycles.
PRIOR_MEAN, PRIOR_SD, SCATTER = 1000, 200, 100
TESTS = np.array([1200, 1050, 1150])
MEAN_LIFE = "Mean life (thousand cycles)"
DENSITY = "Density (per thousand cycles)"
X = np.linspace(400, 1700, 521)


def _bell(mean: float, sd: float) -> Floats:
    return np.asarray(stats.norm.pdf(X, mean, sd))


def _one_update(ax: Axes, mean: float, sd: float, y: float) -> phmlib.NormalPosterior:
    after = phmlib.normal_update(mean, sd, y, SCATTER)
    ax.fill_between(X, _bell(after.mean, after.sd), color=ORANGE, alpha=0.2, linewidth=0)
    ax.plot(X, _bell(mean, sd), color=GREY, linestyle="--", label="Prior")
    ax.plot(X, _bell(y, SCATTER), color=BLUE, linestyle=":", label="Likelihood")
    ax.plot(X, _bell(after.mean, after.sd), color=ORANGE, linestyle="-", label="Posterior")
    return after


@figure(
    Panel(MEAN_LIFE, DENSITY, xlim=(400, 1700), ylim=(0, 0.0095)),
    alt="A broad prior, the likelihood of one specimen, and between them a posterior narrower than either.",
    controls={
        "prior_sd": slider("Prior sd (thousand cycles)", 50, 500, step=25, start=PRIOR_SD),
        "y": slider("Specimen's life (thousand cycles)", 600, 1500, step=25, start=1200),
    },
)
def one_specimen(ax: Axes, prior_sd: float, y: float) -> str:
    after = _one_update(ax, PRIOR_MEAN, prior_sd, y)
    weight = (after.sd / SCATTER) ** 2
    return f"Posterior mean {after.mean:.0f}, sd {after.sd:.1f};  the specimen has {weight:.0%} of the weight"


TRUE_MEAN = 1100
CAMPAIGN = np.append(TESTS, np.random.default_rng(3).normal(TRUE_MEAN, SCATTER, 13).round(-1))
BELIEFS = [
    phmlib.normal_update(PRIOR_MEAN, PRIOR_SD, CAMPAIGN[:n], SCATTER) for n in range(CAMPAIGN.size + 1)
]
INTERVALS = np.array([belief.distribution.ppf([0.025, 0.975]) for belief in BELIEFS])


def _truth(_update: Axes, history: Axes) -> None:
    history.axhline(TRUE_MEAN, color=BLACK, linewidth=1, linestyle="-.", label="Simulation's true mean")


@figure(
    Panel(MEAN_LIFE, DENSITY, xlim=(600, 1500), ylim=(0, 0.017), title="The latest update"),
    Panel(
        "Specimens broken",
        "Life (thousand cycles)",
        xlim=(-0.6, 16.6),
        ylim=(550, 1500),
        xticks=range(0, 17, 2),
        title="The story so far",
    ),
    alt="On the left, the last posterior serves as the prior for the next specimen. On the right, the "
    "95% credible interval shortens with each specimen, quickly at first.",
    controls={"n": slider("Specimens broken (simulated after 3)", 1, CAMPAIGN.size, step=1, start=3)},
    backdrop=_truth,
    height=3.9,
)
def specimen_by_specimen(update: Axes, history: Axes, n: int) -> str:
    before, y, count = BELIEFS[n - 1], CAMPAIGN[n - 1], np.arange(n + 1)
    after = _one_update(update, before.mean, before.sd, y)
    history.vlines(count, *INTERVALS[: n + 1].T, color=ORANGE, linewidth=4, alpha=0.6, label="95% interval")
    history.plot(count, [belief.mean for belief in BELIEFS[: n + 1]], "_", color=BLACK, markersize=8)
    history.plot(count[1:], CAMPAIGN[:n], "o", color=BLUE, markersize=4, label="One specimen")
    return (
        f"Specimen {n} lasts {y:.0f}:  mean {before.mean:.0f} → {after.mean:.0f},  "
        f"sd {before.sd:.1f} → {after.sd:.1f}"
    )


SAME_AVERAGE = log_slider("Specimens, averaging 1,133 thousand cycles", 1, 300, start=3)


def _after(n: int, mean: float = PRIOR_MEAN, sd: float = PRIOR_SD) -> phmlib.NormalPosterior:
    """The posterior after `n` specimens with the same average as the lesson's three."""
    return phmlib.normal_update(mean, sd, TESTS.mean(), SCATTER / np.sqrt(n))


@figure(
    Panel("Life (thousand cycles)", "Density, scaled to its peak", xlim=(700, 1550), ylim=(0, 1.08)),
    alt="A narrow posterior for the mean life inside a wider curve for the life of the next link. Only the "
    "wider one has a visible tail below the retirement age.",
    controls={
        "n": SAME_AVERAGE,
        "age": slider("Retire at (thousand cycles)", 750, 1050, step=5, start=900),
    },
)
def next_link(ax: Axes, n: int, age: float) -> str:
    after = _after(n)
    spread = np.hypot(after.sd, SCATTER)
    z = np.linspace(-5, 5, 201)
    height, lives = np.exp(-(z**2) / 2), after.mean + spread * z
    early = np.linspace(700, age, 100)
    tail = np.exp(-(((early - after.mean) / spread) ** 2) / 2)
    ax.fill_between(early, tail, color=RED, alpha=0.6, linewidth=0, label="Fails in service")
    ax.plot(after.mean + after.sd * z, height, color=ORANGE, linestyle="-", label="The mean life")
    ax.plot(lives, height, color=GREEN, linestyle="--", label="The next link's life")
    ax.axvline(age, color=BLACK, linestyle=":", linewidth=1.2)
    risk = stats.norm.cdf(age, after.mean, spread)
    return f"sd of the mean {after.sd:.1f}, of the next link {spread:.1f};  risk {risk:.2%}"


PRIORS = {
    "Analyst": (PRIOR_MEAN, PRIOR_SD, ORANGE, "-"),
    "Optimist": (1400, 200, GREEN, "--"),
    "Veteran": (800, 25, PURPLE, "-."),
}


def _paths(_posteriors: Axes, paths: Axes) -> None:
    paths.axhline(TESTS.mean(), color=BLUE, linestyle=":", linewidth=1.2, label="Average of the specimens")
    for mean, sd, colour, dashes in PRIORS.values():
        means = [_after(n, mean, sd).mean for n in SAME_AVERAGE.settings]
        paths.plot(SAME_AVERAGE.settings, means, color=colour, linestyle=dashes)


@figure(
    Panel(MEAN_LIFE, "Posterior, scaled to its peak", xlim=(700, 1500), ylim=(0, 1.08)),
    Panel(
        "Specimens broken",
        "Posterior mean (thousand cycles)",
        xscale="log",
        xlim=(0.85, 350),
        ylim=(780, 1280),
        xticks=[1, 3, 10, 30, 100, 300],
        xticklabels=["1", "3", "10", "30", "100", "300"],
    ),
    alt="Posteriors from three priors. The two broad priors agree after a few specimens; the narrow, "
    "mistaken one needs hundreds.",
    controls={"n": SAME_AVERAGE},
    backdrop=_paths,
)
def three_priors(posteriors: Axes, paths: Axes, n: int) -> str:
    z, readout = np.linspace(-4, 4, 101), []
    for name, (mean, sd, colour, dashes) in PRIORS.items():
        after = _after(n, mean, sd)
        posteriors.plot(
            after.mean + after.sd * z, np.exp(-(z**2) / 2), color=colour, linestyle=dashes, label=name
        )
        paths.plot(n, after.mean, "o", color=colour)
        readout.append(f"{name} {after.mean:.0f} ± {after.sd:.0f}")
    return ",   ".join(readout)


# The table is sorted by life. Taken in that order, the first few would not be a random sample.
BEARINGS = np.random.default_rng(1).permutation(
    phmlib.datasets.load("ball_bearing_lives")["life_million_rev"].to_numpy()
)
SHAPES, SCALES = np.linspace(0.5, 5, 91), np.linspace(30, 180, 151)


@cache
def _weibull_posterior(n: int) -> phmlib.GridPosterior:
    if n == 0:
        return phmlib.grid_prior({"shape": SHAPES, "scale": SCALES})
    return _weibull_posterior(n - 1).update(
        lambda y, shape, scale: stats.weibull_min.logpdf(y, shape, scale=scale), BEARINGS[n - 1]
    )


def _heights_enclosing(posterior: phmlib.GridPosterior, shares: list[float]) -> Floats:
    """The contours of density that have these shares of the probability inside them."""
    density = posterior.density.ravel()
    highest_first = np.argsort(-density)
    enclosed = np.cumsum(posterior.mass.ravel()[highest_first])
    return np.asarray(density[highest_first][np.searchsorted(enclosed, shares)])


def _key_to_regions(ax: Axes) -> None:
    ax.fill([], [], color=ORANGE, alpha=0.75, linewidth=0, label="Likeliest 50% (inner)")
    ax.fill([], [], color=SKY, alpha=0.75, linewidth=0, label="Likeliest 95%")


@figure(
    Panel("Weibull scale (million revolutions)", "Weibull shape", xlim=(30, 180), ylim=(0.5, 5)),
    alt="The posterior of the Weibull shape and scale as a map. With all 23 bearings it is a small island "
    "near shape 2.1 and scale 82, well above a shape of 1.",
    controls={"n": slider("Bearings tested", 1, BEARINGS.size, step=1, start=BEARINGS.size)},
    backdrop=_key_to_regions,
    height=4,
)
def weibull_map(ax: Axes, n: int) -> str:
    posterior = _weibull_posterior(n)
    levels = [*_heights_enclosing(posterior, [0.95, 0.5]), posterior.density.max()]
    ax.contourf(SCALES, SHAPES, posterior.density, levels=levels, colors=[SKY, ORANGE], alpha=0.75)
    peak = posterior.mode["scale"], posterior.mode["shape"]
    ax.plot(*peak, "+", color=BLACK, markersize=10, clip_on=False, label="Peak")
    ax.axhline(1, color=BLACK, linestyle="--", linewidth=1.2, label="Constant hazard")
    wearing = SHAPES > 0.99  # from the grid point at 1, whichever way it was rounded
    wear_out = np.trapezoid(posterior.marginal("shape")[wearing], SHAPES[wearing])
    return (
        f"Shape {posterior.mean('shape'):.2f} ± {posterior.sd('shape'):.2f},  "
        f"scale {posterior.mean('scale'):.0f} ± {posterior.sd('scale'):.0f};  P(shape > 1) = {wear_out:.2%}"
    )
