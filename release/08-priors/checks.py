"""Checks and hints for assignment 8. Reading on will spoil the exercises."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import optimize, stats

import phmlib
from phmlib import fuzzy, maximum_entropy, mixtures
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

Interval = tuple[float, float]

PROPOSALS = {"A": [10, 10, 10, 10], "B": [15, 11, 13, 1], "C": [17, 11, 7, 5], "D": [22, 6, 2, 10]}
PUMP = {
    "valve": fuzzy.Triangle(0.001, 0.002, 0.004),
    "electric": fuzzy.Triangle(0.02, 0.05, 0.20),
    "diesel": fuzzy.Triangle(0.04, 0.10, 0.30),
}
PUMP_LIMIT = 0.015


def _proposal(name: str, base: float = np.e) -> tuple[str, float]:
    return name, float(stats.entropy(PROPOSALS[name], base=base))


def _with_mean(depths: Floats, mean: float) -> Floats:
    return maximum_entropy.match_means(depths, mean).probabilities


def _after_unpitted(unpitted: float, weights: Floats) -> Floats:
    return np.append(unpitted, (1 - unpitted) * weights / weights.sum())


def _depth_prior(depths: Floats, mean: float, unpitted: float) -> Floats:
    return _after_unpitted(unpitted, _with_mean(depths[1:], mean / (1 - unpitted)))


def _in_constant_ratio(depths: Floats, mean: float) -> Floats:
    positions = np.arange(depths.size)
    step = optimize.brentq(lambda step: np.exp(step * positions) @ (depths - mean), -20, 20)
    return np.asarray(np.exp(step * positions))


def _one_box(boxes: Floats, mean: float) -> Floats:
    """The probability of a single box of each grade."""
    counts = boxes.astype(int)
    return np.asarray(_with_mean(np.repeat(_grades(boxes), counts), mean)[np.cumsum(counts) - 1])


def _grades(boxes: Floats) -> Floats:
    return np.arange(boxes.size, dtype=np.float64)


def _weighted_afterwards(boxes: Floats, mean: float) -> Floats:
    weights = boxes * _with_mean(_grades(boxes), mean)
    return weights / float(weights.sum())


def _run(pairs: Floats, states: Floats, divisors: slice = slice(1, -1)) -> float:
    path = states.astype(int)
    return float(pairs[path[:-1], path[1:]].prod() / pairs.sum(axis=1)[path[divisors]].prod())


def _tempering(
    triangle: Floats, coolest: float, hottest: float, either: Callable[[float, float], float] = max
) -> Interval:
    """Possibility and necessity of being outside, if `either` joins those of too cool and too hot."""
    heat = fuzzy.Triangle(*triangle)
    outside = either(1 - heat.necessity_above(coolest), heat.possibility_above(hottest))
    return outside, max(1 - heat.possibility_above(coolest), heat.necessity_above(hottest))


def _too_hot(triangle: Floats, _coolest: float, hottest: float) -> Interval:
    heat = fuzzy.Triangle(*triangle)
    return heat.possibility_above(hottest), heat.necessity_above(hottest)


def _best_limit(triangle: Floats, *limits: float) -> float:
    return float(fuzzy.Triangle(*triangle).membership(limits).max())


def _area_outside(triangle: Floats, coolest: float, hottest: float) -> float:
    low, peak, high = triangle
    heat = stats.triang((peak - low) / (high - low), low, high - low)
    return float(heat.cdf(coolest) + heat.sf(hottest))


def _cuts(alpha: float, *triangles: Floats) -> list[Interval]:
    return [fuzzy.Triangle(*corners).cut(alpha) for corners in triangles]


def _weeks(lining: Floats, rate: Floats, minimum: float, alpha: float, paired: bool = False) -> Interval:
    (thin, thick), (slow, fast) = _cuts(alpha, lining, rate)
    if paired:
        return (thin - minimum) / slow, (thick - minimum) / fast
    return (thin - minimum) / fast, (thick - minimum) / slow


def _as_if_triangle(cut: Callable[[float], Interval], alpha: float) -> Interval:
    low, high = cut(0)
    return fuzzy.Triangle(low, cut(1)[0], high).cut(alpha)


class _NoWater(fuzzy.FuzzyNumber):
    """The fire system's chance of failing, which rises with every input, with one perhaps pinned."""

    def __init__(self, studied: str | None = None, overlap: bool = True) -> None:
        self.studied, self.overlap = studied, overlap

    def cut(self, alpha: float) -> Interval:
        valve, electric, diesel = np.array(
            [PUMP[name].cut(1 if name == self.studied else alpha) for name in PUMP]
        )
        low, high = valve + (1 - valve if self.overlap else 1) * electric * diesel
        return low, high


def _study(name: str, straight_sides: bool = False, overlap: bool = True) -> tuple[str, float, float]:
    risks: list[fuzzy.FuzzyNumber] = [_NoWater(None, overlap), _NoWater(name, overlap)]
    if straight_sides:
        risks = [fuzzy.Triangle(risk.cut(0)[0], risk.cut(1)[0], risk.cut(0)[1]) for risk in risks]
    return name, risks[0].possibility_above(PUMP_LIMIT), risks[1].possibility_above(PUMP_LIMIT)


# Functions of the earlier lessons that could serve for a side step. None answers an exercise here.
TOOLS: list[Callable[..., object]] = [
    *(phmlib.quantile, phmlib.cv, phmlib.rms, phmlib.describe, phmlib.covariance, phmlib.correlation),
    *(phmlib.independent_joint, phmlib.conditional_reliability, phmlib.hazard, phmlib.bernoulli_likelihood),
    *(phmlib.bernoulli_mle, phmlib.fit, phmlib.from_moments, phmlib.moment_parameters, phmlib.bayes_rule),
    *(phmlib.crack_probability, phmlib.Network, phmlib.Node, phmlib.normal_update, phmlib.grid_prior),
    *(mixtures.mixture, maximum_entropy.extend_pairs),
]
MATCHING = [*TOOLS, maximum_entropy.match_means]
FUZZY = [*TOOLS, fuzzy.Triangle, fuzzy.FuzzyNode, fuzzy.FuzzyProbability]

tutor = Tutor(
    Exercise(
        name="best_proposal",
        key=lambda: max(
            (_proposal(name) for name, n in PROPOSALS.items() if np.average(range(4), weights=n) == 1),
            key=lambda proposal: proposal[1],
        ),
        parts=["the proposal", "its entropy"],
        options=list(PROPOSALS),
        may_use=MATCHING,
        mistakes=[
            Mistake(
                "known mean ignored",
                lambda: _proposal("A"),
                "That has the most entropy of all, but what is its mean grade? Only proposals that agree "
                "with the survey may compete.",
            ),
            Mistake(
                "bits for nats",
                lambda: _proposal("C", base=2),
                "The proposal is right, but that entropy is in bits. Use the natural logarithm, np.log.",
            ),
            Mistake(
                "minus sign lost",
                lambda: ("C", -_proposal("C")[1]),
                "The logarithm of a probability is negative, so entropy needs a minus sign in front.",
            ),
            Mistake(
                "lowest entropy chosen",
                lambda: _proposal("D"),
                "That has the least entropy, so it claims the most knowledge. Check your minus sign.",
            ),
        ],
        hints=[
            "Turn each row into probabilities, and find its mean before you find its entropy.",
            "Among the rows with a mean of 1, take the largest -np.sum(p * np.log(p)).",
        ],
        praise="Each of its counts is about two thirds of the one before, the mark of a maximum.",
    ),
    Exercise(
        name="early_failure",
        key=lambda shortest, mean, age: float(stats.expon.cdf(age, shortest, mean - shortest)),
        cases=[
            Case(shortest=2000.0, mean=5000.0, age=3000.0),
            Case(shortest=0.0, mean=800.0, age=1200.0),
            Case(shortest=2000.0, mean=5000.0, age=1500.0),
        ],
        may_use=MATCHING,
        mistakes=[
            Mistake(
                "lower bound ignored",
                lambda shortest, mean, age: stats.expon.cdf(age, 0, mean),
                "That exponential starts at zero, so it allows failures before the shortest life.",
            ),
            Mistake(
                "mean not shifted",
                lambda shortest, mean, age: stats.expon.cdf(age, shortest, mean),
                "You moved the start, but your lives now average shortest + mean. What is the mean of the "
                "life beyond the shortest?",
            ),
            Mistake(
                "survival for failure",
                lambda shortest, mean, age: stats.expon.sf(age, shortest, mean - shortest),
                "That is the chance of outlasting the age. We asked for the chance of failing by then.",
            ),
            Mistake(
                "negative probability",
                lambda shortest, mean, age: 1 - np.exp(-(age - shortest) / (mean - shortest)),
                "Right, except at ages below the shortest life, where your probability goes negative.",
            ),
        ],
        hints=[
            "The life beyond the shortest is a positive quantity of which you know only the mean.",
            "It is exponential with mean m = mean - shortest, and F(x) = 1 - exp(-x / m) for x above 0.",
        ],
        praise="With a mean of 5,000 h, learning that none fails by 2,000 h cuts the risk "
        "of failing by 3,000 h from 0.45 to 0.28.",
    ),
    Exercise(
        name="depth_prior",
        key=_depth_prior,
        cases=[
            Case(depths=[0.0, 0.5, 1.0, 2.0, 4.0], mean=0.9, unpitted=0.5),
            Case(depths=[0.0, 1.0, 2.0, 5.0], mean=2.2, unpitted=0.3),
        ],
        rtol=2e-3,
        atol=1e-4,
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "second fact ignored",
                lambda depths, mean, unpitted: _with_mean(depths, mean),
                "That has the right mean, but its first probability is not the share that was unpitted.",
            ),
            Mistake(
                "facts imposed in turn",
                lambda depths, mean, unpitted: _after_unpitted(unpitted, _with_mean(depths, mean)[1:]),
                "You matched the mean and then changed the first probability, which moved the mean again. "
                "Fix the first probability before you search.",
            ),
            Mistake(
                "overall mean given to the pitted",
                lambda depths, mean, unpitted: _after_unpitted(unpitted, _with_mean(depths[1:], mean)),
                "Your pitted pipes alone average `mean`. The survey's mean includes the zeros too.",
            ),
            Mistake(
                "position used for depth",
                lambda depths, mean, unpitted: _after_unpitted(
                    unpitted, _in_constant_ratio(depths[1:], mean / (1 - unpitted))
                ),
                "Your probabilities fall by a constant ratio, which suits evenly spaced values only. Put the "
                "depth itself in the exponent.",
            ),
            Mistake(
                "multiplier taken as 1 / mean",
                lambda depths, mean, unpitted: _after_unpitted(
                    unpitted, np.exp(-depths[1:] * (1 - unpitted) / mean)
                ),
                "One over the mean is the multiplier for a continuous quantity with no upper limit. On "
                "these few depths you must search for it.",
            ),
        ],
        hints=[
            "The first probability is known. Spread what is left over the other depths, as evenly as the "
            "mean allows.",
            "The other probabilities are proportional to np.exp(-lam * depths[1:]). What must they add up"
            " to?",
            "Scale them to sum to 1 - unpitted, put unpitted in front, and let brentq bring the mean of "
            "the whole to `mean`. The multiplier may be negative.",
        ],
        praise="With the mean fixed, learning that more have no pit raises the chance of the deepest one, "
        "since the rest must make up the mean.",
    ),
    Exercise(
        name="grade_prior",
        key=lambda boxes, mean: boxes * _one_box(boxes, mean),
        cases=[Case(boxes=[1, 6, 1, 1, 1], mean=1.0), Case(boxes=[2, 1, 3, 4], mean=1.4)],
        rtol=2e-3,
        atol=1e-4,
        may_use=MATCHING,
        mistakes=[
            Mistake(
                "form ignored",
                lambda boxes, mean: _with_mean(_grades(boxes), mean),
                "That counts each grade as one possibility. Here each box is one, and some grades have several.",
            ),
            Mistake(
                "boxes counted after the search",
                _weighted_afterwards,
                "You matched the mean and then weighted by the boxes, which moved it. Count the boxes first.",
            ),
            Mistake(
                "one box for the grade",
                _one_box,
                "Those are the probabilities of single boxes, and do not sum to 1. Add up each grade's boxes.",
            ),
            Mistake(
                "boxes not gathered",
                lambda boxes, mean: np.repeat(_one_box(boxes, mean), boxes),
                "You returned a probability for every box. Return one for each grade.",
            ),
        ],
        hints=[
            "The states are the boxes, and each has a grade. List them as a form would.",
            "Find the probabilities of the boxes that match the mean. Only then gather them into grades.",
        ],
        praise="The mean is the only fact, yet the form moves every probability. Report the form with the prior.",
    ),
    Exercise(
        name="run_probability",
        key=_run,
        cases=[
            Case(pairs=[[0.7, 0.1], [0.1, 0.1]], states=[1, 1, 1]),
            Case(
                pairs=[[0.4, 0.12, 0.04], [0.04, 0.08, 0.12], [0.12, 0.04, 0.04]], states=[0, 1, 2, 2, 0, 0]
            ),
            Case(pairs=[[0.4, 0.12, 0.04], [0.04, 0.08, 0.12], [0.12, 0.04, 0.04]], states=[2, 0]),
        ],
        may_use=MATCHING,
        mistakes=[
            Mistake(
                "shared states counted twice",
                lambda pairs, states: _run(pairs, states, slice(0)),
                "You multiplied the pairs, but each inner state belongs to two of them and has been paid "
                "for twice. Divide by its probability.",
            ),
            Mistake(
                "first state taken as given",
                lambda pairs, states: _run(pairs, states, slice(-1)),
                "That is the chance of the rest given the first state. Multiply by the chance of that state.",
            ),
            Mistake(
                "divided by the later state",
                lambda pairs, states: _run(pairs, states, slice(2, None)),
                "Each step is conditional on the state that it leaves, so divide by the chance of the "
                "earlier state of the pair. You used the later one.",
            ),
            Mistake(
                "shifts treated as independent",
                lambda pairs, states: pairs.sum(axis=1)[states].prod(),
                "That uses only how common each state is. The table also says which state follows which.",
            ),
            Mistake(
                "table read backwards",
                lambda pairs, states: _run(pairs.T, states),
                "That is the chance of the run in reverse. The row is the earlier shift.",
            ),
        ],
        hints=[
            "Start with the chance of the first state. Each later one depends only on the state before it.",
            "p(b) is the sum of row b, and each step from b to c multiplies by pairs[b, c] / p(b).",
        ],
        praise="If long runs prove commoner than this, the machine remembers more than its last shift.",
    ),
    Exercise(
        name="badly_tempered",
        key=_tempering,
        parts=["possibility", "necessity"],
        cases=[
            Case(triangle=[220.0, 240.0, 280.0], coolest=coolest, hottest=hottest)
            for coolest, hottest in [(230, 270), (225, 250), (250, 270), (200, 226), (210, 300), (290, 320)]
        ],
        atol=1e-3,
        may_use=FUZZY,
        mistakes=[
            Mistake(
                "lower limit ignored",
                _too_hot,
                "That is for too hot alone. A temperature below `coolest` is outside the range as well.",
            ),
            Mistake(
                "possibilities added",
                partial(_tempering, either=lambda cool, hot: cool + hot),
                "You added too cool and too hot, as if they were probabilities. A possibility is the height "
                "of the one value that fits best.",
            ),
            Mistake(
                "possibilities added, up to 1",
                partial(_tempering, either=lambda cool, hot: min(1, cool + hot)),
                "You added too cool and too hot, and capped the sum. For 'or', take the better fit of the two.",
            ),
            Mistake(
                "minimum for or",
                partial(_tempering, either=min),
                "The minimum is for 'and'. The spring is spoilt if it was too cool or too hot.",
            ),
            Mistake(
                "membership for possibility",
                lambda *spring: (_best_limit(*spring), _tempering(*spring)[1]),
                "You looked only at the two limits. When the peak is outside the range, which of the "
                "temperatures outside it fits best?",
            ),
            Mistake(
                "necessity from the same event",
                lambda *spring: (outside := _tempering(*spring)[0], 1 - outside),
                "Necessity is 1 less the possibility of the opposite event, being inside the range.",
            ),
            Mistake(
                "membership and its complement",
                lambda *spring: (best := _best_limit(*spring), 1 - best),
                "You returned a limit's membership and 1 less it. Possibility is the best fit anywhere "
                "outside the range, and necessity is 1 less the possibility of the opposite event.",
            ),
            Mistake(
                "inside for outside",
                lambda *spring: tuple(1 - grade for grade in reversed(_tempering(*spring))),
                "Those are for a temperature inside the range. We asked about one outside it.",
            ),
            Mistake(
                "area for height",
                lambda *spring: (_area_outside(*spring),) * 2,
                "That is a share of the triangle's area, a probability. A possibility is a height.",
            ),
        ],
        hints=[
            "Sketch the triangle and the range. Find the highest point outside the range, and then inside it.",
            "Whichever holds the peak scores 1, and the other scores the larger of the two limits' "
            "memberships (0 beyond the base). Return the outside's score, and 1 less the inside's.",
        ],
        praise="Nothing begins to be necessary until it is fully possible.",
    ),
    Exercise(
        name="weeks_left",
        key=_weeks,
        parts=["shortest", "longest"],
        cases=[
            Case(lining=[7.0, 8.0, 10.0], rate=[0.1, 0.2, 0.4], minimum=4.0, alpha=0.25),
            Case(lining=[5.0, 9.0, 9.5], rate=[0.05, 0.06, 0.1], minimum=3.0, alpha=0.0),
        ],
        may_use=FUZZY,
        mistakes=[
            Mistake(
                "like ends paired",
                partial(_weeks, paired=True),
                "You paired low with low and high with high. Which lining and which rate make the worst case?",
            ),
            Mistake(
                "like ends paired and sorted",
                lambda lining, rate, minimum, alpha: tuple(
                    sorted(_weeks(lining, rate, minimum, alpha, paired=True))
                ),
                "You tried two corners, low with low and high with high. The extremes are at the other two.",
            ),
            Mistake(
                "result taken for a triangle",
                lambda lining, rate, minimum, alpha: _as_if_triangle(
                    lambda level: _weeks(lining, rate, minimum, level), alpha
                ),
                "You cut a triangle drawn through three results, but division bends its sides. Cut the "
                "inputs first, and divide afterwards.",
            ),
            Mistake(
                "level upside down",
                lambda lining, rate, minimum, alpha: _weeks(lining, rate, minimum, 1 - alpha),
                "Your cuts widen as alpha rises. Level 0 is the whole base, and level 1 is the peak.",
            ),
        ],
        hints=[
            "Cut both triangles at alpha. Then find the least and the greatest life that those cuts allow.",
            "Life is (lining - minimum) / rate. It is least for the thinnest lining and the fastest wear.",
        ],
        praise="The shortest life pairs the thinnest lining with the fastest wear: the two doubts never cancel.",
    ),
    Exercise(
        name="which_study",
        key=lambda: min(map(_study, PUMP), key=lambda study: study[2]),
        parts=["the study", "the possibility now", "the possibility afterwards"],
        options=list(PUMP),
        rtol=0,
        atol=2e-3,
        may_use=FUZZY,
        mistakes=[
            Mistake(
                "widest triangle chosen",
                lambda: _study("diesel"),
                "The diesel has the widest triangle, but its chance is multiplied by the electric pump's. "
                "Try all three studies and compare what is left.",
            ),
            Mistake(
                "chances added",
                lambda: _study("electric", overlap=False),
                "Nearly. Adding the valve's chance to the pumps' counts twice the days when all three fail.",
            ),
            Mistake(
                "single point of failure chosen",
                lambda: _study("valve"),
                "The valve can defeat the system alone, but it is already known well. Try the other studies.",
            ),
            Mistake(
                "result taken for a triangle",
                lambda: _study("electric", straight_sides=True),
                "The study is right, but you drew a straight line from the peak to the worst case. A product "
                "has curved sides: find the level at which the cut itself reaches the limit.",
            ),
        ],
        hints=[
            "The chance of no water rises with every input, so its cut ends where all three inputs' cuts do.",
            "Write the top of that cut as a function of alpha, like the lesson's highest_risk. Water "
            "arrives if the valve is open and the pumps do not both fail.",
            "With upper ends v, e and d, find the alpha at which v + (1 - v) * e * d equals 0.015. Repeat"
            " with each input in turn held at its peak.",
        ],
        praise="In a product it is the ratio of worst case to peak that counts: 4 here, and 3 for the diesel.",
    ),
)
check, hint = tutor.check, tutor.hint
