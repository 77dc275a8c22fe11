"""Checks and hints for assignment 10b. Reading on will spoil the exercises."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

import phmlib
from phmlib import diagnostics, slice_sampling
from phmlib.calibration import shear_modulus
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

WEAR_MM = np.array([0.62, 0.83, 1.39, 1.52, 2.08, 2.21, 2.79, 2.95])
# Fair for a side step: none of these answers an exercise.
TOOLS: list[Callable[..., object]] = [
    phmlib.quantile,
    phmlib.cv,
    phmlib.rms,
    phmlib.describe,
    phmlib.covariance,
    phmlib.correlation,
    phmlib.as_pmf,
    phmlib.expectation,
    phmlib.marginals,
    phmlib.ecdf,
    phmlib.z_critical,
    phmlib.t_critical,
    phmlib.z_interval,
    phmlib.t_interval,
    phmlib.bayes_rule,
    phmlib.grid_prior,
    shear_modulus,
    diagnostics.r_hat,
    diagnostics.effective_sample_size,
    diagnostics.monte_carlo_error,
]


class LogDensity:
    """A log density for a student's sampler, which stops one that never ends or never shrinks."""

    def __init__(self, name: str, formula: Callable[[float], float], low: float, high: float) -> None:
        self.__doc__, self.formula, self.low, self.high, self.calls = name, formula, low, high, 0

    def __call__(self, x: float) -> float:
        self.calls += 1
        if self.calls > 100_000:
            raise RuntimeError(
                "log_f was called 100,000 times. Either a loop never ends, or the interval does not shrink "
                "after a trial that misses."
            )
        return self.formula(x) if self.low < x < self.high else -math.inf


def bell(mean: float, sd: float, top: float = 0) -> LogDensity:
    """The log of a normal density, scaled so that its peak is at `top`."""
    name = f"ln of a normal curve with mean {mean:g} and sd {sd:g}, peaking at {top:g}"
    return LogDensity(name, lambda x: top - ((x - mean) / sd) ** 2 / 2, mean - 40 * sd, mean + 40 * sd)


def hump(q: float, r: float) -> LogDensity:
    """The log of a beta density, up to a constant."""
    name = f"ln of a beta({q:g}, {r:g}) density"
    return LogDensity(name, lambda x: (q - 1) * math.log(x) + (r - 1) * math.log(1 - x), 0, 1)


def two_blocks() -> LogDensity:
    """Flat in two pieces. An interval 2.2 wide can span the gap, but never if it is centred on the point."""
    name = "ln of a flat density in two pieces, 0 to 1 and 2.2 to 3.2"
    return LogDensity(name, lambda x: -math.inf if 1 <= x <= 2.2 else 0.0, 0, 3.2)


def _next_bin(heights: Floats, start: int) -> Floats:
    """Between one bin's height and the next, every level has the same slice."""
    tops = np.unique(heights[heights <= heights[start]])
    slices = heights >= tops[:, None]
    return np.asarray(np.diff(tops, prepend=0) / heights[start] @ (slices / slices.sum(1, keepdims=True)))


def _step_out(
    log_f: LogDensity, level: float, left: float, right: float, *, most: int = 10**6, growth: int = 1
) -> tuple[float, float]:
    ends, width = [left, right], right - left
    for side, outward in enumerate((-1, 1)):
        for _ in range(most):
            if log_f(ends[side]) <= level:
                break
            ends[side] += outward * width
            width *= growth
    return ends[0], ends[1]


def _ideal_draws(log_f: LogDensity, _x: float, _width: float, n: int, rng: np.random.Generator) -> Floats:
    """Evenly spaced quantiles, shuffled: what the best possible run would look like."""
    x = np.linspace(log_f.low, log_f.high, 2001)
    heights = np.array([log_f(point) for point in x.tolist()])
    density = np.exp(heights - heights.max())
    cdf = (np.cumsum(density) - density / 2) / density.sum()
    return rng.permutation(np.interp((np.arange(n) + 0.5) / n, cdf, x))


def _faulty_chain(
    drop: Callable[[float], float], moves: bool = True, centred: bool = False
) -> Callable[..., Floats]:
    """A sampler whose level lies `drop(u)` below ln f, and which may forget to move or to place at random."""

    def chain(log_f: LogDensity, x: float, width: float, n: int, rng: np.random.Generator) -> Floats:
        draws = np.empty(n)
        for i in range(n):
            level, left = log_f(x) - drop(rng.random()), x - width * (0.5 if centred else rng.random())
            left, right = _step_out(log_f, level, left, left + width)
            while log_f(trial := rng.uniform(left, right)) < level:
                left, right = (trial, right) if trial < x else (left, trial)
            draws[i], x = trial, trial if moves else x
        return draws

    return chain


def _same_distribution(given: ArrayLike, expected: Floats) -> str | None:
    """Each tolerance is six or more standard deviations of what a right sampler gives in these cases."""
    draws = np.asarray(given, dtype=float)
    # Every starting point is a round number, which a draw never is.
    if draws.shape != expected.shape or not np.isfinite(draws).all() or draws[0] == round(draws[0], 2):
        return f"Return {expected.size} finite numbers, one for each step, without the starting point."
    ordered = np.sort(expected)
    if np.diff(ordered).max() > np.ptp(ordered) / 4:  # two pieces, between which even a right sampler is slow
        below_gap = ordered[np.diff(ordered).argmax()] + np.ptp(ordered) / 8
        if abs(np.mean(draws < below_gap) - np.mean(expected < below_gap)) > 0.3:
            return "The draws do not share their time between the two pieces. Place each interval at random."
        return None
    if np.abs(np.diff(draws)).mean() < 0.5 * np.abs(np.diff(expected)).mean():
        return "Successive draws are too close together. Step out until both ends are outside the slice."
    shares = np.array([0.1, 0.25, 0.5, 0.75, 0.9])
    cuts = np.quantile(expected, shares)
    spread = np.abs(draws - cuts[2]).mean() / np.abs(expected - cuts[2]).mean()
    if np.abs(np.mean(draws[:, None] < cuts, axis=0) - shares).max() > 0.095 or not 0.8 < spread < 1.22:
        return "The draws do not follow the density. Check that every step draws a new level, in logs."
    return None


def _r_hat(chains: Floats, pieces: int = 2, ddof: int = 1) -> float:
    parts = np.vstack(np.hsplit(chains, pieces))
    n, within = parts.shape[1], parts.var(axis=1, ddof=ddof).mean()
    return float(np.sqrt((n - 1) / n + parts.mean(axis=1).var(ddof=ddof) / within))


def _burn_in(chains: Floats, limit: float, *, r_hat: Callable[[Floats], float] = _r_hat) -> tuple[int, float]:
    for dropped in range(0, chains.shape[1] - 2, 2):
        if (found := r_hat(chains[:, dropped:])) <= limit:
            break
    return dropped, found


def _kde(draws: Floats, x: float, bandwidth: float) -> float:
    return float(np.mean(np.exp(-(((x - draws) / bandwidth) ** 2) / 2)) / (bandwidth * np.sqrt(2 * np.pi)))


def _folded_kde(draws: Floats, x: float, bandwidth: float, bound: float) -> float:
    return _kde(draws, x, bandwidth) + _kde(2 * bound - draws, x, bandwidth) if x >= bound else 0.0


def _risk_and(error: Callable[[Floats], float]) -> Callable[..., tuple[float, float]]:
    def answer(E: Floats, nu: Floats, limit: float) -> tuple[float, float]:
        soft = np.asarray(shear_modulus(E, nu) < limit, dtype=float)
        return float(soft.mean()), float(error(soft))

    return answer


_A, _M = np.linspace(0.1, 1.5, 400)[:, None], np.linspace(0.3, 1.5, 250)


@cache
def _wear_squares() -> Floats:
    return np.asarray(sum((wear - _A * month**_M) ** 2 for month, wear in enumerate(WEAR_MM, start=1)))


def _lining(weight: Callable[[Floats], Floats]) -> tuple[float, str]:
    """The risk and the verdict by quadrature, when the posterior is `weight` of the sum of squares."""
    mass = weight(_wear_squares())
    risk = float(mass[_A * 14**_M > 5.1].sum() / mass.sum())
    return risk, "reline" if risk > 0.05 else "run"


CLIMBING = [[1.0, 2.0, 3.0, 5.0, 6.0, 7.0, 5.0, 8.0], [2.0, 1.0, 3.0, 6.0, 7.0, 5.0, 8.0, 6.0]]
SETTLED = [[0.3, -1.1, 0.8, 0.1], [1.9, 0.2, -0.4, 0.9], [-0.7, 0.5, 1.2, -1.5]]

tutor = Tutor(
    Exercise(
        name="draws_needed",
        may_use=TOOLS,
        key=lambda: 0.04 * 0.96 / 0.002**2 * 4000 / 250,
        mistakes=[
            Mistake(
                "draws taken as independent",
                lambda: 0.04 * 0.96 / 0.002**2,
                "That many independent draws would do, so it is the ESS that you need. How many draws is that?",
            ),
            Mistake(
                "error taken to fall as 1 / n",
                lambda: 4000 * np.sqrt(0.04 * 0.96 / 250) / 0.002,
                "The error falls with the square root of the run's length, so the factor must be squared.",
            ),
            Mistake(
                "factor 1 - p left out",
                lambda: 0.04 / 0.002**2 * 4000 / 250,
                "Nearly. A draw that is 1 with probability p, and otherwise 0, has variance p(1 - p).",
            ),
        ],
        hints=[
            "The Monte Carlo error is s / sqrt(ESS), and here s is sqrt(0.04 * 0.96).",
            "Solve for the ESS. Each effective draw costs 4000 / 250 real ones.",
        ],
        praise="The pilot's own error was 0.012, too large to say on which side of 5% the risk lies.",
    ),
    Exercise(
        name="next_bin",
        may_use=TOOLS,
        key=_next_bin,
        cases=[
            Case(heights=[1.0, 3.0], start=1),
            Case(heights=[2.0, 5.0, 1.0, 4.0], start=3),
            Case(heights=[6.0, 2.0, 2.0], start=0),
        ],
        atol=1e-3,
        mistakes=[
            Mistake(
                "stationary distribution for one step",
                lambda heights, start: heights / heights.sum(),
                "That is where the walker ends up after many steps. One step still depends on the start.",
            ),
            Mistake(
                "level at the top of the bin",
                lambda heights, start: (heights >= heights[start]) / np.sum(heights >= heights[start]),
                "Your walker can never go downhill. The level is anywhere from 0 up to the bin's height.",
            ),
            Mistake(
                "size of the slice ignored",
                lambda heights, start: (cut := np.minimum(heights, heights[start])) / cut.sum(),
                "You weighted each bin by how often it is in the slice. A low slice is shared among more bins "
                "than a high one, so divide within each range of levels.",
            ),
        ],
        hints=[
            "With heights 2, 5, 1, 4, from the last bin: levels 0 to 1 reach four bins, 1 to 2 three, 2 to 4 two.",
            "A range of levels has probability (its length) / heights[start], shared equally among its bins.",
        ],
        praise="Check any two bins: height times the chance of crossing is the same in both directions.",
    ),
    Exercise(
        name="step_out",
        may_use=TOOLS,
        key=_step_out,
        cases=[
            Case(log_f=bell(0, 1), level=-2.0, left=-0.3, right=0.2),
            Case(log_f=bell(10, 2), level=-1.0, left=12.0, right=13.5),
            Case(log_f=hump(2, 4), level=-5.0, left=-0.5, right=1.5),
        ],
        mistakes=[
            Mistake(
                "one step only",
                lambda *inputs: _step_out(*inputs, most=1),
                "Each end moved once at most. Use while, so that it goes on until it is outside the slice.",
            ),
            Mistake(
                "width grows with the interval",
                lambda *inputs: _step_out(*inputs, growth=2),
                "Your steps grow, because right - left changes as you go. Store the width before the loops.",
            ),
            Mistake(
                "width measured again for the right end",
                lambda log_f, level, left, right: _step_out(
                    log_f, level, _step_out(log_f, level, left, right)[0], right
                ),
                "The right end takes steps as long as the widened interval. Both ends use the first width.",
            ),
        ],
        hints=[
            "The two ends are independent. An end that starts outside the slice does not move.",
            "Store the width before either end moves. Then give each end a while loop of its own.",
        ],
        praise="The interval overshoots the slice, and shrinking will take care of that.",
    ),
    Exercise(
        name="slice_chain",
        may_use=TOOLS,
        key=_ideal_draws,
        cases=[
            Case(log_f=bell(50, 2, top=-900), x=54.0, width=1.0, n=1200, rng=np.random.default_rng(1)),
            Case(log_f=hump(2, 4), x=0.3, width=200.0, n=1200, rng=np.random.default_rng(2)),
            Case(log_f=two_blocks(), x=0.5, width=2.2, n=800, rng=np.random.default_rng(4)),
        ],
        judge=_same_distribution,
        mistakes=[
            Mistake(
                "u for ln u",
                _faulty_chain(lambda u: u),
                "Your draws are too tightly bunched, as happens when the level is log_f(x) - u. A uniform "
                "height under f is log_f(x) + np.log(u).",
            ),
            Mistake(
                "chain never moves on",
                _faulty_chain(lambda u: -math.log(u), moves=False),
                "Your draws look as if every step began at the starting point. Set x to the accepted point.",
            ),
            Mistake(
                "interval centred on the point",
                _faulty_chain(lambda u: -math.log(u), centred=True),
                "Your chain is right for one hump but never finds a second, as happens when the interval is "
                "centred on x. Place it at random: left = x - width * rng.random().",
            ),
        ],
        hints=[
            "Each step has four parts: a new level, a new interval over x, stepping out, and shrinking.",
            "level = log_f(x) + np.log(rng.random()); left = x - width * rng.random(); right = left + width.",
            "Shrink as the lesson's slice_step does. When a trial is accepted, set x to it and record it.",
        ],
        praise="It coped with a width far too small, one far too large, a density too tiny to store, and a gap.",
    ),
    Exercise(
        name="burn_in",
        may_use=TOOLS,
        key=_burn_in,
        parts=["the sweeps dropped", "R-hat"],
        cases=[
            Case(chains=CLIMBING, limit=1.05),
            Case(chains=[[9.0, 8.0, 8.5, 7.0, 6.5, 6.0, 3.0, 4.0, 2.0, 3.5, 4.0, 2.5]], limit=1.1),
            Case(chains=SETTLED, limit=1.01),
        ],
        mistakes=[
            Mistake(
                "chains not split",
                lambda *given: _burn_in(*given, r_hat=lambda kept: _r_hat(kept, pieces=1)),
                "You compared whole chains. Chains that drift together agree until you cut them in half.",
            ),
            Mistake(
                "divisor n for n - 1",
                lambda *given: _burn_in(*given, r_hat=lambda kept: _r_hat(kept, ddof=0)),
                "np.var divides by the count unless told otherwise. Give both variances ddof=1.",
            ),
            Mistake(
                "root left out",
                lambda *given: _burn_in(*given, r_hat=lambda kept: _r_hat(kept) ** 2),
                "That is a ratio of variances. R-hat is its square root.",
            ),
            Mistake(
                "n of the whole chain",
                lambda *given: _burn_in(
                    *given, r_hat=lambda kept: np.sqrt(_r_hat(kept) ** 2 + 1 / kept.shape[1])
                ),
                "In (n - 1) / n, the n is the number of draws in one half of what is left.",
            ),
            Mistake(
                "dropped from the end",
                lambda chains, limit: _burn_in(chains[:, ::-1], limit),
                "You dropped the latest sweeps. It is the earliest that remember the start.",
            ),
        ],
        hints=[
            "First write R-hat for a table: cut each row in two, and stack the halves as rows.",
            "W is the mean of the rows' variances (axis=1), and V is the variance of the rows' means.",
            "Then loop over dropped = 0, 2, 4, ..., and apply it to chains[:, dropped:].",
        ],
        praise="Left whole, the first two chains score 0.94 and pass, though both are plainly still climbing.",
    ),
    Exercise(
        name="folded_kde",
        may_use=TOOLS,
        key=_folded_kde,
        cases=[
            Case(draws=[0.01, 0.04, 0.1, 0.22], x=0.02, bandwidth=0.05, bound=0.0),
            Case(draws=[-4.9, -4.6, -4.0], x=-5.0, bandwidth=0.3, bound=-5.0),
            Case(draws=[1.2, 1.5, 2.5], x=0.9, bandwidth=0.4, bound=1.0),
        ],
        mistakes=[
            Mistake(
                "leak not folded back",
                lambda draws, x, bandwidth, bound: _kde(draws, x, bandwidth) * (x >= bound),
                "You cut off the leak and did not put it back, so the area is now less than 1.",
            ),
            Mistake(
                "rescaled instead of folded",
                lambda draws, x, w, bound: (
                    _kde(draws, x, w) * (x >= bound) / special.ndtr((draws - bound) / w).mean()
                ),
                "You cut off the leak and scaled up the rest. That spreads it everywhere, and the curve still "
                "sags at the bound. Folding puts it back beside the bound.",
            ),
            Mistake(
                "mirror images counted as draws",
                lambda *inputs: _folded_kde(*inputs) / 2,
                "That is half the answer. A bump and its mirror image share one draw's area: divide by n.",
            ),
            Mistake(
                "mirrored about zero",
                lambda draws, x, w, bound: (_kde(draws, x, w) + _kde(-draws, x, w)) * (x >= bound),
                "You reflected in zero. The image of a draw in the bound is 2 * bound - draw.",
            ),
            Mistake(
                "bandwidth left out of the divisor",
                lambda draws, x, bandwidth, bound: _folded_kde(draws, x, bandwidth, bound) * bandwidth,
                "A wider bump must be lower, to keep its area. Divide by the bandwidth as well as by n.",
            ),
            Mistake(
                "density beyond the bound",
                lambda draws, x, w, bound: _kde(draws, x, w) + _kde(2 * bound - draws, x, w),
                "Right above the bound. Below it the leak has been folded away, and the density is 0.",
            ),
        ],
        hints=[
            "Whatever leaked to a distance d below the bound comes back at the same distance above it.",
            "Add the ordinary estimate at x to the ordinary estimate at 2 * bound - x. Below the bound return 0.",
        ],
        praise="At the bound itself the estimate doubles, which restores the half that the lesson saw missing.",
    ),
    Exercise(
        name="risk_and_error",
        may_use=TOOLS,
        key=_risk_and(lambda soft: soft.mean(axis=1).std(ddof=1) / np.sqrt(len(soft))),
        parts=["the risk", "its error"],
        cases=[
            Case(
                E=[[100.0, 102.0, 101.0, 110.0], [112.0, 115.0, 111.0, 114.0], [104.0, 111.0, 113.0, 109.0]],
                nu=[[0.16, 0.17, 0.15, 0.18], [0.18, 0.2, 0.17, 0.19], [0.2, 0.17, 0.18, 0.16]],
                limit=45.0,
            ),
            Case(
                E=[[66.0, 67.0, 71.0, 65.0, 64.0], [72.0, 70.0, 66.0, 73.0, 71.0]],
                nu=[[0.33, 0.34, 0.31, 0.3, 0.32], [0.33, 0.3, 0.35, 0.34, 0.32]],
                limit=26.0,
            ),
        ],
        mistakes=[
            Mistake(
                "draws taken as independent",
                _risk_and(lambda soft: soft.std() / np.sqrt(soft.size)),
                "sqrt(p(1 - p) / n) is for independent draws. Here only the chains are independent.",
            ),
            Mistake(
                "scatter for standard error",
                _risk_and(lambda soft: soft.mean(axis=1).std(ddof=1)),
                "That is the error of one chain's estimate. You averaged several, which is better.",
            ),
            Mistake(
                "divisor n for n - 1",
                _risk_and(lambda soft: soft.mean(axis=1).std() / np.sqrt(len(soft))),
                "The chains are a small sample, so their standard deviation needs ddof=1.",
            ),
            Mistake(
                "averaged across the chains",
                _risk_and(lambda soft: soft.mean(axis=0).std(ddof=1) / np.sqrt(soft.shape[1])),
                "You found one fraction for each sweep. A chain is a row, so average with axis=1.",
            ),
        ],
        hints=[
            "Make a table of True and False, and find the fraction that is True in each row.",
            "Those fractions are an ordinary independent sample. Return their mean and s / sqrt(their number).",
        ],
        praise="This needs no autocorrelations, so it is a good check on any error that software reports.",
    ),
    Exercise(
        name="lining",
        may_use=[*TOOLS, slice_sampling.sample],
        key=lambda: _lining(lambda squares: squares**-4.0),  # what integrating out sigma leaves
        parts=["the probability", "the decision"],
        options=["reline", "run"],
        atol=0.0125,  # over six Monte Carlo errors for the run that the question suggests
        mistakes=[
            Mistake(
                "best estimates plugged in",
                lambda: _lining(lambda squares: 1.0 * (squares == squares.min())),
                "One typical curve stays under the limit, but the risk lies in the others. Work out the wear "
                "for every draw.",
            ),
            Mistake(
                "draws unpaired",
                lambda: _lining(lambda squares: np.outer((squares**-4.0).sum(1), (squares**-4.0).sum(0))),
                "That is the risk if a and m were independent. Keep each draw of a with its own draw of m.",
            ),
            Mistake(
                "sigma fixed at its best value",
                lambda: _lining(lambda squares: np.exp(-4 * squares / squares.min())),
                "That is too low, as it is when sigma is fixed at its best value. Sample log_sigma too.",
            ),
            Mistake(
                "too much noise",
                lambda: _lining(
                    lambda squares: squares**-3.5
                ),  # adding the gauge's noise gives the same risk
                "That is a little high. Either you added the gauge's noise to the true wear, or your prior is "
                "flat in sigma and not in log_sigma. Each of the eight readings brings one -ln(sigma).",
            ),
        ],
        hints=[
            "Write log_f(a, m, log_sigma). Its Q adds up eight squared residuals, separately for each chain.",
            "The log posterior is -8 ln(sigma) - Q / (2 sigma**2), and -np.inf outside the three ranges.",
            "Each draw of a, with its own m, is one wear curve. What share of them is over the limit at 14?",
        ],
        praise="The expected wear is only 4.8 mm. The decision comes from the tail, which the draws carry for you.",
    ),
)
check, hint = tutor.check, tutor.hint
