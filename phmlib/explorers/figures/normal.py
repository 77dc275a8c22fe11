"""Figures for lesson 3a, on the normal distribution."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

import phmlib
from phmlib.explorers import BLACK, BLUE, GREEN, GREY, ORANGE, RED, SKY, Panel, choice, figure, slider
from phmlib.validation import Floats

# The made-up workshop, in micrometres: the standard deviation of each error, and the limit on their sum.
READING, SHIMS, WARMING = 30, 20, 10
LIMIT = 100
STANDARD = phmlib.normal(0, 1)


def audited_offsets() -> Floats:
    """Simulated vertical offsets of 30 aligned pumps, in whole micrometres."""
    errors = np.random.default_rng(19).normal(0, [READING, SHIMS, WARMING], size=(30, 3))
    return np.asarray(errors.sum(axis=1).round())


# Each has a standard deviation of READING, so that only the shape differs.
SHAPES = {
    "flat": stats.uniform(-READING * np.sqrt(3), 2 * READING * np.sqrt(3)),
    "peaked": stats.laplace(scale=READING / np.sqrt(2)),
    "bell": phmlib.normal(0, READING),
}


@cache
def _spots(shape: str) -> Floats:
    return np.asarray(SHAPES[shape].rvs(size=(2, 60_000), random_state=np.random.default_rng(3)))


def _histogram(ax: Axes, values: Floats, edges: Floats, label: str) -> None:
    # Dividing by the whole sample keeps the heights right when some values fall outside the picture.
    heights = np.histogram(values, edges)[0] / (values.size * np.diff(edges))
    ax.stairs(heights, edges, fill=True, color=SKY, label=label)


@figure(
    Panel("Horizontal error (µm)", "Vertical error (µm)", xlim=(-130, 130), ylim=(-130, 130), aspect="equal"),
    Panel("Error along the line (µm)", "Density (per µm)", xlim=(-130, 130), ylim=(0, 0.025)),
    alt="A cloud of simulated errors with a line through it, beside a histogram of the errors along that "
    "line. A flat density makes a square cloud, whose histogram along the diagonal is a triangle.",
    controls={
        "shape": choice("Density of each error", list(SHAPES)),
        "angle": slider("Direction of the line (degrees)", 0, 90, step=5, start=45),
    },
)
def turn_the_axes(cloud: Axes, along: Axes, shape: str, angle: float) -> str:
    x, y = _spots(shape)
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    turned = x * cos + y * sin
    cloud.plot(x[:2000], y[:2000], ".", color=BLUE, markersize=2.5)
    cloud.plot([-125 * cos, 125 * cos], [-125 * sin, 125 * sin], color=BLACK, linestyle="-", linewidth=1.2)
    _histogram(along, turned, np.linspace(-130, 130, 66), "Along the line")
    error = np.linspace(-130, 130, 261)
    along.plot(error, SHAPES[shape].pdf(error), color=ORANGE, linestyle="-", label="Along the horizontal")
    return (
        f"Along the line: standard deviation {turned.std():.0f} µm,  kurtosis {phmlib.kurtosis(turned):.1f}"
    )


@figure(
    Panel("Error (µm)", "Density (per µm)", xlim=(-130, 160), ylim=(0, 0.028)),
    alt="Three bell curves. Halving the standard deviation doubles the height; changing the mean slides "
    "the curve along unchanged.",
    height=3.2,
)
def bell_curves(ax: Axes) -> None:
    error = np.linspace(-130, 160, 581)
    for mu, sigma, colour in [(0, 30, ORANGE), (0, 15, GREEN), (60, 30, BLUE)]:
        ax.plot(error, phmlib.normal(mu, sigma).pdf(error), color=colour, label=f"μ = {mu}, σ = {sigma}")


def _standard_curve(_life: Axes, standard: Axes) -> None:
    z = np.linspace(-5, 5, 201)
    standard.plot(z, STANDARD.pdf(z), color=BLACK)


# Width times height is the same in both panels, so that equal probabilities cover equal areas of the page.
@figure(
    Panel("Life (years)", "Density (per year)", xlim=(0.5, 5.5), ylim=(0, 1.7), title="The battery"),
    Panel("z", "Density", xlim=(-5, 5), ylim=(0, 0.85), title="The standard normal"),
    alt="A battery's bell curve, shaded from 2 to 3.5 years, beside the standard normal, shaded from "
    "z = -2 to z = 1. The two areas are equal.",
    controls={
        "mu": slider("Mean life (years)", 2.5, 3.5, step=0.05, start=3),
        "sigma": slider("Standard deviation (years)", 0.25, 0.8, step=0.05, start=0.5),
    },
    backdrop=_standard_curve,
    height=3.3,
)
def matching_areas(life: Axes, standard: Axes, mu: float, sigma: float) -> str:
    battery = phmlib.normal(mu, sigma)
    years, inside = np.linspace(0.5, 5.5, 241), np.linspace(2, 3.5, 101)
    z = (inside - mu) / sigma
    life.fill_between(inside, battery.pdf(inside), color=SKY, alpha=0.6)
    life.plot(years, battery.pdf(years), color=ORANGE)
    standard.fill_between(z, STANDARD.pdf(z), color=SKY, alpha=0.6)
    low, high = STANDARD.cdf(z[[0, -1]])
    return f"P(2 < X < 3.5) = Φ({z[-1]:.3f}) − Φ({z[0]:.3f}) = {high - low:.4f}".replace("-", "−")


MEAN_LIFE = 1000  # hours; an exponential life has the same standard deviation


@cache
def _running_means() -> Floats:
    """Row n - 1 holds 20,000 means of n lives."""
    lives = np.random.default_rng(4).exponential(MEAN_LIFE, size=(50, 20_000))
    return np.asarray(lives.cumsum(axis=0) / np.arange(1, 51)[:, None])


@figure(
    Panel("Mean of n lives (h)", "Density (per h)", xlim=(-1000, 4500), ylim=(0, 0.003)),
    alt="A histogram of simulated means of exponential lives under a normal curve. For two lives it is "
    "lopsided, with more beyond three standard deviations than the curve allows.",
    controls={"n": slider("Lives in each mean, n", 1, 50, step=1, start=2)},
)
def means_of_lives(ax: Axes, n: int) -> str:
    bell = phmlib.normal(MEAN_LIFE, MEAN_LIFE / np.sqrt(n))
    far = MEAN_LIFE + 3 * bell.std()
    hours = np.linspace(-1000, 4500, 551)
    _histogram(ax, _running_means()[n - 1], np.linspace(0, 4500, 91), "20,000 simulated means")
    ax.plot(hours, bell.pdf(hours), color=ORANGE, linestyle="-", label="Normal")
    ax.axvline(far, color=RED, linestyle="--", linewidth=1.2, label="3 standard deviations up")
    exact = stats.gamma.sf(far, n, scale=MEAN_LIFE / n)  # a mean of exponentials has a gamma distribution
    return f"Beyond the line: exactly {exact:.2%},  by the normal {bell.sf(far):.2%}"


@figure(
    Panel("Measured speed less 299,000 (km/s)", "Density (per km/s)", xlim=(580, 1120), ylim=(0, 0.0065)),
    alt="A bell-shaped histogram of Michelson's 100 measurements. The true speed lies well to the left of "
    "the short bar that marks their mean and its expected scatter.",
)
def michelson(ax: Axes) -> None:
    speeds = phmlib.datasets.load("michelson_speed_of_light")["speed_km_s"].to_numpy() - 299_000
    mean, sd = phmlib.mean(speeds), phmlib.sd(speeds)
    speed = np.linspace(580, 1120, 271)
    _histogram(ax, speeds, np.arange(575.0, 1126, 50), "100 runs")
    ax.plot(speed, phmlib.normal(mean, sd).pdf(speed), color=ORANGE, label="Normal")
    ax.axvline(792.458, color=BLACK, linestyle="--", label="Truth (vacuum)")
    reach = 3 * sd / np.sqrt(speeds.size)
    ax.errorbar(mean, 0.001, xerr=reach, fmt="o", color=BLUE, capsize=4, label="Mean ± 3s/√n")


COUNTS = np.arange(1, 13)


def _limits(offset: Axes, risk: Axes) -> None:
    offset.vlines([-LIMIT, LIMIT], 0, 0.019, color=RED, linestyle="--", linewidth=1.2, label="Limits")
    risk.axhline(1, color=GREY, linestyle=":", label="The contract")


@figure(
    Panel("Vertical offset (µm)", "Density (per µm)", xlim=(-150, 150), ylim=(0, 0.019)),
    Panel(
        "Readings averaged",
        "Jobs out of limits, per 1,000",
        xlim=(0.5, 12.5),
        ylim=(0.01, 100),
        yscale="log",
        yticks=[0.01, 0.1, 1, 10, 100],
        yticklabels=["0.01", "0.1", "1", "10", "100"],
    ),
    alt="The bell curve of the offset between its two limits, beside the risk for each number of readings. "
    "With no bias, the risk falls below the contract's line at three readings.",
    controls={
        "readings": slider("Readings averaged", 1, 12, step=1, start=3),
        "bias": slider("Bias of the laser (µm)", 0, 40, step=1, start=0),
    },
    backdrop=_limits,
)
def the_contract(offset: Axes, risk: Axes, readings: int, bias: float) -> str:
    sigmas = np.sqrt(READING**2 / COUNTS + SHIMS**2 + WARMING**2)
    per_1000 = 1000 * (STANDARD.cdf((-LIMIT - bias) / sigmas) + STANDARD.sf((LIMIT - bias) / sigmas))
    sigma, chosen = sigmas[readings - 1], per_1000[readings - 1]
    x = np.linspace(-150, 150, 301)
    offset.plot(x, STANDARD.pdf((x - bias) / sigma) / sigma, color=ORANGE, linestyle="-")
    risk.plot(COUNTS, per_1000, ".", color=ORANGE, linestyle="-")
    risk.plot(readings, chosen, "o", color=BLACK, label="Your choice")
    return f"σ = {sigma:.1f} µm;  {chosen:.2f} jobs in 1,000 are out of limits"
