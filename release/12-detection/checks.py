"""Checks and hints for assignment 12. Reading on will spoil the exercises."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

import phmlib
from phmlib import detection, regression
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

FLIGHTS = phmlib.datasets.load("challenger_orings")
TEMPERATURE, DAMAGED = FLIGHTS["temperature_degF"].to_numpy(), FLIGHTS["n_distressed"].to_numpy() > 0


def _pod(size: Floats, a50: float, slope: float) -> Floats:
    return np.asarray(special.expit(slope * np.log(size / a50)))


def axle_trial() -> tuple[Floats, NDArray[np.bool_], NDArray[np.bool_]]:
    """A simulated trial: 150 crack depths in mm, and whether methods A and B found each."""
    rng = np.random.default_rng(3)
    depth = np.geomspace(0.3, 10, 150).round(2)
    return depth, rng.random(150) < _pod(depth, 0.8, 2), rng.random(150) < _pod(depth, 2.3, 7)


def _skipped(tried: Floats, found: Floats, pod: Callable[[float], Floats]) -> float:
    """The likeliest share skipped, when `pod` gives each row's POD at any such share."""

    def depth(share: float) -> float:
        return float(-np.sum(found * np.log(pod(share)) + (tried - found) * np.log1p(-pod(share))))

    return float(optimize.minimize_scalar(depth, bounds=(0, 0.9)).x)


def _share_skipped(size: Floats, tried: Floats, found: Floats, a50: float, slope: float) -> float:
    return _skipped(tried, found, lambda share: (1 - share) * _pod(size, a50, slope))


def _cuts(pod: Floats) -> Floats:
    """For each k from 0 to n, the chance of missing the first k cracks and finding the rest."""
    return np.array([np.prod(1 - pod[:k]) * np.prod(pod[k:]) for k in range(len(pod) + 1)])


@cache
def _warm_enough(confidence: float = 0.95, convention: detection.Convention = "one-sided profile") -> Floats:
    # The chance of no damage rises with temperature, as a POD does with size.
    curve = detection.fit_pod(TEMPERATURE, ~DAMAGED, log_size=False)
    bound = curve.bound(0.9, confidence, convention=convention)
    return np.array([bound.estimate, bound.upper])


@cache
def _warm_enough_at_one_slope() -> Floats:
    line, estimate = detection.fit_logistic(TEMPERATURE, DAMAGED), _warm_enough()[0]

    def excess(pin: float) -> float:
        chance = special.expit(-np.log(9) + line.slope * (TEMPERATURE - pin))
        return float(2 * (line.log_likelihood - np.log(np.where(DAMAGED, chance, 1 - chance)).sum()) - 2.71)

    return np.array([estimate, optimize.brentq(excess, estimate, 100)])


def _roc_area(sound: Floats, cracked: Floats, tie: float = 0.5) -> float:
    return float(np.mean(np.heaviside(cracked[:, None] - sound, tie)))


def _roc_area_without_corner(sound: Floats, cracked: Floats) -> float:
    levels = np.unique(np.append(sound, cracked))[::-1, None]
    return float(np.trapezoid(np.mean(cracked > levels, axis=1), np.mean(sound > levels, axis=1)))


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum())


@cache
def _axle_curve(method: str) -> detection.PodCurve:
    depth, *found = axle_trial()
    return detection.fit_pod(depth, found["AB".index(method)])


def _escaping(method: str, among_misses: bool = False, median: float = 1.5) -> Floats:
    """The share of cracks that are missed and reach 20 mm within 0, 1, 2... months."""
    edges = 20 / 2 ** (np.arange(-1000, 3001) / 240)  # twenty strips for each month of growth
    mass = -np.diff(phmlib.lognormal(np.log(median), 0.6).cdf(edges))
    escaped = np.cumsum(mass * (1 - _axle_curve(method).pod(np.sqrt(edges[1:] * edges[:-1]))))
    return np.asarray(escaped[999::20] / (escaped[-1] if among_misses else 1))


def _plan(method: str, among_misses: bool = False, median: float = 1.5) -> tuple[str, int, float]:
    shares = _escaping(method, among_misses, median)
    months = int(np.sum(shares <= 1e-4)) - 1
    return method, months, shares[months]


def _plan_from_bound(method: str) -> tuple[str, int, float]:
    months = int(12 * np.log2(20 / _axle_curve(method).bound().upper))
    return method, months, _escaping(method)[months]


# What earlier lessons taught, and an answer might use for a side step.
EARLIER: list[Callable[..., object]] = [
    *(phmlib.quantile, phmlib.describe, phmlib.ecdf, phmlib.covariance, phmlib.correlation),
    *(phmlib.as_pmf, phmlib.discrete_cdf, phmlib.expectation, phmlib.hazard, phmlib.conditional_reliability),
    *(phmlib.fit, phmlib.log_likelihood, phmlib.bernoulli_likelihood, phmlib.z_critical, phmlib.t_critical),
    *(phmlib.bayes_rule, phmlib.crack_probability, phmlib.normal_update, phmlib.grid_prior),
    regression.least_squares,
]
TOOLS: list[Callable[..., object]] = [*EARLIER, detection.fit_logistic, detection.fit_pod]

tutor = Tutor(
    Exercise(
        name="miss_at_5",
        key=lambda: 1 - _pod(np.array(5.0), 1.5, np.log(9) / np.log(2.7 / 1.5)),
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "POD for miss",
                lambda: _pod(np.array(5.0), 1.5, np.log(9) / np.log(1.8)),
                "That is the chance of finding the crack. We asked for the chance of missing it.",
            ),
            Mistake(
                "size for log size",
                lambda: special.expit(-np.log(9) * 3.5 / 1.2),
                "You made the log odds a straight line in the length. This curve is straight in ln(length).",
            ),
            Mistake(
                "odds for probability",
                lambda: (1.5 / 5) ** (np.log(9) / np.log(1.8)),
                "Those are the odds of a miss. Odds o become the probability o / (1 + o).",
            ),
        ],
        hints=[
            "The odds of a hit are 1 at a50 and 9 at a90. Two points fix the straight line.",
            "Solve (2.7 / 1.5)**slope = 9 for the slope. At 5 mm the odds of a hit are (5 / 1.5)**slope.",
        ],
        praise="At nearly twice a90, one crack in 91 still gets through.",
    ),
    Exercise(
        name="to_millimetres",
        key=lambda b0, b1, log_size: (b0 - b1 * np.log(25.4), b1) if log_size else (b0, b1 / 25.4),
        parts=["intercept", "slope"],
        rtol=1e-3,  # for ln(25.4) or 1 / 25.4 typed to four digits
        atol=2e-3,
        cases=[
            Case(intercept=-5.0, slope=40.0, log_size=False),
            Case(intercept=9.0, slope=3.5, log_size=True),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "conversion upside down",
                lambda b0, b1, log_size: (b0 + b1 * np.log(25.4), b1) if log_size else (b0, b1 * 25.4),
                "The conversion is upside down. The old formula wants inches, so give it millimetres / 25.4.",
            ),
            Mistake(
                "shift with the wrong sign",
                lambda b0, b1, log_size: (b0 + b1 * np.log(25.4), b1) if log_size else (b0, b1 / 25.4),
                "The shift has the wrong sign. The length in inches is a / 25.4, and its logarithm is "
                "ln(a) - ln(25.4).",
            ),
            Mistake(
                "slope rescaled on log size",
                lambda b0, b1, _log_size: (b0, b1 / 25.4),
                "That is right for plain length. Under a logarithm, dividing by 25.4 becomes a subtraction.",
            ),
            Mistake(
                "shift not multiplied by the slope",
                lambda b0, b1, log_size: (b0 - np.log(25.4), b1) if log_size else (b0, b1 / 25.4),
                "The slope multiplies the whole of ln(a / 25.4), so it multiplies the shift too.",
            ),
        ],
        hints=[
            "A crack of a millimetres is a / 25.4 inches, and must have the same log odds either way.",
            "Expand intercept + slope * ln(a / 25.4) as a constant plus a multiple of ln(a).",
        ],
        praise="On log size the slope has no unit, so slopes from different laboratories can be compared.",
    ),
    Exercise(
        name="share_skipped",
        key=_share_skipped,
        atol=1.1e-3,
        cases=[
            Case(size=[1.0, 4.0], tried=[30, 20], found=[11, 17], a50=1.2, slope=4.0),
            Case(size=[0.8, 1.5, 3.0, 6.0], tried=[6, 12, 9, 40], found=[0, 5, 7, 33], a50=1.1, slope=3.2),
            Case(size=[1.0, 2.0], tried=[10, 10], found=[6, 9], a50=1.0, slope=2.0),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "every miss blamed on skipping",
                lambda _size, tried, found, *_curve: 1 - found.sum() / tried.sum(),
                "That is the share of cracks missed, but she misses some on the bench too, where she skips none.",
            ),
            Mistake(
                "totals matched",
                lambda size, tried, found, *curve: max(1 - found.sum() / (tried @ _pod(size, *curve)), 0),
                "You matched the total number of hits. The likelihood also cares which cracks were missed.",
            ),
            Mistake(
                "each row counted once",
                lambda size, tried, found, *curve: _share_skipped(size, tried / tried, found / tried, *curve),
                "You used shares, which gives a row of 2 cracks as much say as a row of 200. Use the counts.",
            ),
            Mistake(
                "every crack counted as a miss too",
                lambda size, tried, found, *curve: _share_skipped(size, tried + found, found, *curve),
                "`tried` includes the cracks that were found. The misses number tried - found.",
            ),
            Mistake(
                "share scanned for share skipped",
                lambda *audit: 1 - _share_skipped(*audit),
                "That is the share of the holes that she scans. We asked for the rest.",
            ),
        ],
        hints=[
            "A hit needs two things: that the hole is scanned, and that the crack is then seen.",
            "With pod = (1 - skipped) * the bench POD, maximise the sum of found * ln(pod) + "
            "(tried - found) * ln(1 - pod).",
        ],
        praise="Skipping puts a ceiling on the POD, and no crack is long enough to break through it.",
    ),
    Exercise(
        name="wasted_trial",
        key=lambda pod: _cuts(pod).sum(),
        cases=[Case(pod=[0.2, 0.7]), Case(pod=[0.05, 0.3, 0.45, 0.8, 0.9]), Case(pod=[0.6, 0.7, 0.95])],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "all hits and all misses left out",
                lambda pod: _cuts(pod)[1:-1].sum(),
                "You left out the two trials in which every crack is found, or none is. They have no fit either.",
            ),
            Mistake(
                "all misses left out",
                lambda pod: _cuts(pod)[:-1].sum(),
                "One pattern is missing, that of all misses. With n cracks there are n + 1 places for the cut.",
            ),
            Mistake(
                "one cut only",
                lambda pod: _cuts(pod).max(),
                "That is the likeliest tidy pattern, but the misses may change to hits at any place.",
            ),
            Mistake(
                "complement",
                lambda pod: 1 - _cuts(pod).sum(),
                "That is the chance that the trial has a miss above a hit. We asked for the opposite.",
            ),
        ],
        hints=[
            "List the tidy patterns for three cracks: HHH, MHH, MMH and MMM. No two can happen together.",
            "In each pattern the k shortest cracks are missed and the rest found. What is its probability?",
            "The misses contribute np.prod(1 - pod[:k]). Bring in the hits, and add up over every possible k.",
        ],
        praise="You can now test a set of specimens before paying for it.",
    ),
    Exercise(
        name="warm_enough",
        key=lambda: tuple(_warm_enough()),
        parts=["estimate", "upper bound"],
        rtol=2e-3,
        may_use=[*EARLIER, detection.fit_logistic],
        mistakes=[
            Mistake(
                "two-sided cut-off",
                lambda: tuple(_warm_enough(convention="two-sided profile")),
                "That bound has the cut-off 3.84, and leaves only 2.5% above it. We asked for the one-sided one.",
            ),
            Mistake(
                "slope not refitted",
                lambda: tuple(_warm_enough_at_one_slope()),
                "You slid the curve along with its slope fixed. At each pin, let it pivot to its best slope.",
            ),
            Mistake(
                "fall not doubled",
                lambda: tuple(_warm_enough(float(special.ndtr(np.sqrt(2 * 2.71))))),
                "It is twice the fall in ln L that is compared with the cut-off.",
            ),
            Mistake(
                "Wald for profile",
                lambda: tuple(_warm_enough(convention="one-sided wald")),
                "That is Wald's bound, which takes the likelihood to be symmetric. Pin the curve and refit.",
            ),
        ],
        hints=[
            "At a chance of 10% the log odds are -ln 9. Pin the line there, at a rival temperature.",
            "The pinned log odds are -np.log(9) + slope * (temperature - pin). Each pin needs its own best slope.",
            "Write a function that gives twice the fall in ln L at one pin, and find where it reaches 2.71.",
        ],
        praise="The warmest of the 23 launches was at 81 °F, so these data could not vouch for any of them.",
    ),
    Exercise(
        name="roc_area",
        key=_roc_area,
        cases=[
            Case(sound=[30.0, 55.0, 20.0, 70.0, 40.0], cracked=[90.0, 55.0, 60.0, 35.0]),
            Case(sound=[12.0, 31.0, 18.0, 44.0, 31.0, 25.0], cracked=[52.0, 31.0, 80.0, 12.0, 44.01]),
            Case(sound=[3.0, 8.0, 5.0], cracked=[7.0, 12.0, 9.0, 2.0]),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "last corner left out",
                _roc_area_without_corner,
                "Your curve stops short of (1, 1). It needs a threshold below every reading.",
            ),
            Mistake(
                "axes swapped",
                lambda sound, cracked: 1 - _roc_area(sound, cracked),
                "That is the area above the curve. The POD goes up the side, and false calls along the bottom.",
            ),
            Mistake(
                "curve traced backwards",
                lambda sound, cracked: -_roc_area(sound, cracked),
                "The area is negative because your false-call rates fall. Start from the highest threshold.",
            ),
            Mistake(
                "tie counted against the probe",
                lambda sound, cracked: _roc_area(sound, cracked, tie=0),
                "Nearly. Where a sound and a cracked reading are equal, both rates rise at once, along a "
                "sloping line. You left out the triangle under it.",
            ),
            Mistake(
                "tie counted for the probe",
                lambda sound, cracked: _roc_area(sound, cracked, tie=1),
                "Nearly. Where a sound and a cracked reading are equal, the line slopes. You counted the "
                "whole rectangle, and only half of it is underneath.",
            ),
        ],
        hints=[
            "Lower the threshold from above every reading to below them all. When does either rate change?",
            "Use each distinct reading as a level, highest first, and then -np.inf. At each, the point is "
            "np.mean(sound > level), np.mean(cracked > level).",
        ],
        praise="That area is also the chance that a cracked weld reads higher than a sound one, ties shared.",
    ),
    Exercise(
        name="after_two_misses",
        key=lambda size, prior, growth, *curve: _shares(
            prior * (1 - _pod(size, *curve)) * (1 - _pod(size / growth, *curve))
        ),
        cases=[
            Case(size=[1.0, 2.0], prior=[0.5, 0.5], growth=2.0, a50=1.0, slope=2.0),
            Case(size=[0.5, 1.5, 3.0, 6.0], prior=[0.4, 0.3, 0.2, 0.1], growth=1.5, a50=1.8, slope=3.0),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "growth ignored",
                lambda size, prior, _growth, *curve: _shares(prior * (1 - _pod(size, *curve)) ** 2),
                "You used today's length twice. Last year the crack was shorter, and easier to miss.",
            ),
            Mistake(
                "grown the wrong way",
                lambda size, prior, growth, *curve: _shares(
                    prior * (1 - _pod(size, *curve)) * (1 - _pod(size * growth, *curve))
                ),
                "`size` is the length today, so last year's is size / growth.",
            ),
            Mistake(
                "first miss forgotten",
                lambda size, prior, _growth, *curve: _shares(prior * (1 - _pod(size, *curve))),
                "That uses today's miss only. Last year's is evidence too.",
            ),
            Mistake(
                "not normalised",
                lambda size, prior, growth, *curve: (
                    prior * (1 - _pod(size, *curve)) * (1 - _pod(size / growth, *curve))
                ),
                "Those add up to the chance of two misses. We know that they happened, so divide by it.",
            ),
        ],
        hints=[
            "For each candidate, how long was the crack at each inspection, and how likely was each miss?",
            "Last year the length was size / growth. The two misses are independent, so their chances multiply.",
        ],
        praise="The older miss counts for less, because the crack was then easier to overlook.",
    ),
    Exercise(
        name="axle_plan",
        key=lambda: max(_plan("A"), _plan("B"), key=lambda plan: plan[1]),
        rtol=0.03,
        parts=["method", "months", "share"],
        options=["A", "B"],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "chosen by a90",
                lambda: _plan("A"),
                "That is the right interval for A, which is better on shallow cracks. Work out B's as well.",
            ),
            Mistake(
                "a90/95 as the longest miss",
                lambda: _plan_from_bound("B"),
                "That is the time for a crack to grow from a90/95, which takes no account of the risk allowed. "
                "Add up the cracks that are both missed and deep enough.",
            ),
            Mistake(
                "one month too many",
                lambda: ("B", _plan("B")[1] + 1, _escaping("B")[_plan("B")[1] + 1]),
                "That is the first interval that breaks the limit. We want the last that meets it.",
            ),
            Mistake(
                "share of misses for share of cracks",
                lambda: _plan("B", among_misses=True),
                "You divided by the chance of a miss. The limit is on the share of all cracks, found or not.",
            ),
            Mistake(
                "median for its logarithm",
                lambda: _plan("B", median=np.exp(1.5)),
                "Your cracks are too deep. The lognormal's first parameter is the logarithm of the median.",
            ),
        ],
        hints=[
            "Fit each method. A crack reaches 20 mm within t months if it is now deeper than 20 / 2**(t / 12).",
            "The share that matters is the lesson's integral of (1 - POD) * density, from that depth upward.",
            "On a fine grid, add up density * strip width * (1 - POD) over those depths. Raise t until the "
            "sum passes 1e-4, and keep the month before.",
        ],
        praise="B is nearly blind to shallow cracks, but it is the deep ones that set the interval.",
    ),
)
check, hint = tutor.check, tutor.hint
