"""Checks and hints for assignment 4a. Reading on will spoil the exercises."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

import phmlib
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.exercises.compare import difference
from phmlib.validation import Floats

# What the lessons have taught, and so may serve for a side step.
TOOLS: list[Callable[..., object]] = [
    phmlib.birthday_probability,
    phmlib.correlation,
    phmlib.covariance,
    phmlib.cv,
    phmlib.describe,
    phmlib.independent_joint,
    phmlib.kurtosis,
    phmlib.marginals,
    phmlib.modes,
    phmlib.quantile,
    phmlib.rms,
    phmlib.skewness,
    phmlib.conditional_reliability,
    phmlib.hazard,
    phmlib.bernoulli_likelihood,
    phmlib.bernoulli_mle,
    phmlib.estimator_error,
    phmlib.fit,
    phmlib.log_likelihood,
    phmlib.mean_squared_error,
]
INTERVALS = phmlib.datasets.load("air_conditioning_intervals")["interval_h"].to_numpy()
MEAN_S_OF_THREE = math.sqrt(math.pi) / 2  # E[S] / sigma for three normal values


def _squares_within(batches: Floats) -> float:
    return float(np.sum((batches - batches.mean(axis=1, keepdims=True)) ** 2))


def _readings_to_beat(bias: float, fine_sd: float, rough_sd: float) -> int:
    return math.floor((rough_sd**2 - fine_sd**2) / bias**2) + 1


@cache
def _weibull() -> tuple[float, ...]:
    return phmlib.fit("weibull", INTERVALS).estimates


@cache
def _gain() -> float:
    """How far the best Weibull's log-likelihood is above the best exponential's."""
    weibull, exponential = phmlib.fit("weibull", INTERVALS), phmlib.fit("exponential", INTERVALS)
    return weibull.log_likelihood - exponential.log_likelihood


def _loss_at_scale(scale: float) -> float:
    """How far an exponential with this scale scores below the best one."""
    best, other = (
        phmlib.log_likelihood("exponential", INTERVALS, rate=1 / s) for s in (INTERVALS.mean(), scale)
    )
    return float(best - other)


def _judge_climb(given: Any, expected: tuple[float, float, float, str]) -> str | None:
    """A near miss comes from a coarse grid, where "too low" would send the student looking for a bug."""
    fault = difference(given, expected, rtol=0.012, atol=0, parts=["shape", "scale", "ratio", "choice"])
    if fault and difference(given, expected, rtol=0.08, atol=0) is None:
        return "You are close to the summit. Refine your grid round this point, and search again."
    return fault


tutor = Tutor(
    Exercise(
        name="wall_error",
        key=lambda: math.sqrt(phmlib.mean_squared_error(0.05, 0.12**2 / 4, truth=0).mse),
        may_use=[tool for tool in TOOLS if tool is not phmlib.mean_squared_error],
        mistakes=[
            Mistake(
                "bias averaged away",
                lambda: math.sqrt((0.05**2 + 0.12**2) / 4),
                "You divided the squared bias by 4 as well. Every reading is high by the same amount, so "
                "their mean is just as high.",
            ),
            Mistake(
                "one reading for the mean of four",
                lambda: math.hypot(0.05, 0.12),
                "That is the error of one reading. What does averaging four do to the variance?",
            ),
            Mistake(
                "bias added to standard deviation",
                lambda: 0.05 + 0.06,
                "You added the bias to the standard deviation. It is their squares that add.",
            ),
            Mistake(
                "root not taken",
                lambda: 0.05**2 + 0.06**2,
                "That is the mean squared error, in mm squared. Take its root.",
            ),
            Mistake(
                "bias left out",
                lambda: 0.06,
                "That is the scatter of the mean about its own centre, which is not the true thickness.",
            ),
        ],
        hints=[
            "Find the bias and the variance of the mean of four readings. Averaging changes only one.",
            "The mean squared error is sd**2 / 4 + bias**2, and you want its square root.",
        ],
        praise="No number of readings would bring it below 0.05 mm. Only calibrating the gauge can do that.",
    ),
    Exercise(
        name="block_variance",
        key=lambda x, true_value: np.mean((x - true_value) ** 2),
        may_use=TOOLS,
        cases=[
            Case(x=[10.2, 9.9, 10.4], true_value=10.0),
            Case(x=[24.7, 25.1, 24.8, 24.6, 25.2], true_value=25.0),
        ],
        mistakes=[
            Mistake(
                "n - 1 with a known mean",
                lambda x, true_value: np.sum((x - true_value) ** 2) / (len(x) - 1),
                "The n - 1 pays for estimating the mean, and here you estimated none. What is the "
                "expectation of each squared deviation from the true value?",
            ),
            Mistake(
                "true value ignored",
                lambda x, _true_value: phmlib.variance(x),
                "That is unbiased too, but it ignores the true value, and is noisier for it. Measure the "
                "deviations from true_value.",
            ),
            Mistake(
                "own mean with divisor n",
                lambda x, _true_value: phmlib.variance(x, "n"),
                "np.var measures from the sample's own mean, so with divisor n it runs low. Measure the "
                "deviations from true_value.",
            ),
        ],
        hints=[
            "In the lesson's proof, find the sum that is measured from the true mean. What does it average?",
            "Each (x - true_value)**2 has expectation sigma squared, so n of them add to n sigma squared.",
        ],
        praise="With the mean known, even a single reading says something about the variance.",
    ),
    Exercise(
        name="break_even",
        key=_readings_to_beat,
        may_use=TOOLS,
        cases=[
            Case(bias=0.05, fine_sd=0.12, rough_sd=0.3),
            Case(bias=-0.3, fine_sd=0.5, rough_sd=1.1),
            Case(bias=2.0, fine_sd=1.0, rough_sd=1.5),
            Case(bias=2.0, fine_sd=3.0, rough_sd=5.0),  # a draw at n = 4, exact in floating point
        ],
        mistakes=[
            Mistake(
                "rounded down",
                lambda *gauges: _readings_to_beat(*gauges) - 1,
                "That is one too few: with that many readings the rough gauge is not yet ahead.",
            ),
            Mistake(
                "draw counted as a win",
                lambda bias, fine, rough: math.ceil((rough**2 - fine**2) / bias**2),
                "With that many readings the two errors are equal. The rough gauge's must be lower.",
            ),
            Mistake(
                "not rounded",
                lambda bias, fine, rough: (rough**2 - fine**2) / bias**2,
                "That is where the two errors cross. Return the first whole number beyond it.",
            ),
            Mistake(
                "rounded to nearest",
                lambda bias, fine, rough: round((rough**2 - fine**2) / bias**2),
                "Rounding to the nearest whole number can stop short of the crossing. Go to the next one up.",
            ),
            Mistake(
                "fine gauge's scatter left out",
                lambda bias, _fine, rough: math.floor(rough**2 / bias**2) + 1,
                "You charged the fine gauge for its bias alone. The mean of its readings has a variance too.",
            ),
            Mistake(
                "only one gauge averaged",
                lambda bias, fine, rough: math.floor(rough**2 / (bias**2 + fine**2)) + 1,
                "You compared n rough readings with one fine reading. Both gauges get n readings.",
            ),
        ],
        hints=[
            "Write each gauge's mean squared error for a mean of n readings, as in exercise 1.",
            "Find the first n with rough_sd**2 / n < fine_sd**2 / n + bias**2, by a loop or by algebra.",
        ],
        praise="The rough gauge is consistent and the fine one is not, so the rough one wins in the end.",
    ),
    Exercise(
        name="pooled_variance",
        key=lambda batches: _squares_within(batches) / (batches.size - len(batches)),
        may_use=TOOLS,
        cases=[
            Case(batches=[[9.0, 11.0], [12.0, 16.0], [7.0, 8.0]]),
            Case(batches=[[10.3, 9.3, 11.2, 9.9], [8.8, 9.5, 9.0, 8.7]]),
        ],
        mistakes=[
            Mistake(
                "only one mean paid for",
                lambda batches: _squares_within(batches) / (batches.size - 1),
                "You subtracted 1 from the number of panels, but you estimated a mean for every batch, and "
                "each of them costs one sigma squared.",
            ),
            Mistake(
                "no mean paid for",
                lambda batches: _squares_within(batches) / batches.size,
                "That is the maximum likelihood estimate. It runs low in every batch, and averaging over "
                "batches does not remove a bias.",
            ),
            Mistake(
                "deviations from the grand mean",
                lambda batches: batches.var(ddof=1),
                "You measured from the mean of all the panels, which counts the differences between batches "
                "as scatter. Measure each row from its own mean.",
            ),
            Mistake(
                "standard deviations averaged",
                lambda batches: batches.std(axis=1, ddof=1).mean() ** 2,
                "You averaged standard deviations, and each of those is biased low. Average the variances.",
            ),
        ],
        hints=[
            "Apply the lesson's proof to one row of n panels. What is its expected sum of squares?",
            "Each row's squares about its own mean average (n - 1) sigma squared. Add up the rows, and "
            "divide by the number of rows times (n - 1).",
        ],
        praise="With pairs of panels, divisor n would find half of the variance however many pairs you had.",
    ),
    Exercise(
        name="sd_factor",
        key=lambda: 1 / MEAN_S_OF_THREE,
        may_use=TOOLS,
        rtol=0.012,  # seven standard errors of a simulation of 100,000 samples
        mistakes=[
            Mistake(
                "root taken after averaging",
                lambda: 1.0,
                "The variance needs no correction, but its root does. Take each sample's standard deviation "
                "first, and average afterwards.",
            ),
            Mistake(
                "factor upside down",
                lambda: MEAN_S_OF_THREE,
                "That is the average of s when sigma is 1. What must you multiply it by to get back to 1?",
            ),
            Mistake(
                "the lesson's factor for six",
                lambda: 1 / 0.9515,
                "That factor suits samples of six, as in the lesson. The bias is larger with three.",
            ),
            Mistake(
                "divisor n for n - 1",
                lambda: math.sqrt(3 / 2) / MEAN_S_OF_THREE,
                "That factor suits a standard deviation with divisor n. The laboratory uses n - 1: ddof=1.",
            ),
        ],
        hints=[
            "Choose a sigma yourself, simulate many samples of three, and see how low s is on average.",
            "With one sample in each row, axis=1 and ddof=1 give each sample's s. The factor must bring "
            "their average back to your sigma.",
        ],
        praise="The exact factor is 2 over the root of pi, 1.128. Uncorrected, s averages 11% too low.",
    ),
    Exercise(
        name="start_failure_chance",
        key=lambda starts: phmlib.bernoulli_mle(len(starts), int(starts.sum())),
        may_use=TOOLS,
        cases=[Case(starts=[3, 12, 5]), Case(starts=[41, 1, 17, 8, 26])],
        rtol=5e-3,
        mistakes=[
            Mistake(
                "separate estimates averaged",
                lambda starts: np.mean(1 / starts),
                "You averaged each generator's own estimate, so one early failure can swamp the rest. "
                "Multiply their likelihoods, and find the peak of the product.",
            ),
            Mistake(
                "failed start not counted",
                lambda starts: len(starts) / (starts.sum() - len(starts)),
                "That is failures per successful start. A probability is failures per attempt.",
            ),
            Mistake(
                "failed start counted twice",
                lambda starts: len(starts) / (starts.sum() + len(starts)),
                "Each count already includes the failure: a 3 means starts, starts, fails.",
            ),
            Mistake(
                "height of the peak for its position",
                lambda starts: phmlib.bernoulli_likelihood(1 / starts.mean(), len(starts), int(starts.sum())),
                "That is the likelihood at its peak. The estimate is the p at which the peak stands.",
            ),
        ],
        hints=[
            "A count of 3 means starts, starts, fails, which has probability (1 - p)**2 * p.",
            "The generators are independent, so multiply their probabilities. How many factors are p?",
            "With n generators the product is p**n * (1 - p)**(sum(starts) - n): the lesson's "
            "likelihood, with a black ball for each failure.",
        ],
        praise="The likelihood has the same form as for the black balls, though the test stopped differently.",
    ),
    Exercise(
        name="delayed_exponential",
        key=lambda lives: (float(lives.min()), 1 / (lives.mean() - lives.min())),
        may_use=TOOLS,
        cases=[Case(lives=[130.0, 100.0, 220.0]), Case(lives=[61.0, 48.5, 95.0, 52.0, 143.5])],
        parts=["delay", "rate"],
        rtol=5e-3,
        mistakes=[
            Mistake(
                "wrong boundary",
                lambda lives: (0.0, 1 / lives.mean()),
                "That is the best fit with no delay. Does the likelihood rise or fall as the delay grows?",
            ),
            Mistake(
                "delay not subtracted",
                lambda lives: (float(lives.min()), 1 / lives.mean()),
                "The delay is right. The rate acts only on the part of each life that comes after it.",
            ),
            Mistake(
                "moments matched",
                lambda lives: (lives.mean() - lives.std(), 1 / lives.std()),
                "That matches the mean and the standard deviation, which is another method. Would a longer "
                "delay raise the likelihood?",
            ),
            Mistake(
                "mean for rate",
                lambda lives: (float(lives.min()), lives.mean() - lives.min()),
                "Your second number is the mean life after the delay, in hours. A rate is per hour.",
            ),
            Mistake(
                "divisor n - 1 in a likelihood",
                lambda lives: (float(lives.min()), (len(lives) - 1) / np.sum(lives - lives.min())),
                "You corrected for a bias, which maximum likelihood does not do. All n lives give a factor.",
            ),
        ],
        hints=[
            "Write down ln L. Its slope with respect to the delay is never zero, so look at the boundary: "
            "how large can the delay be before one of the lives becomes impossible?",
            "ln L = n ln(rate) - rate * sum(lives - delay), so long as no life is below the delay. Fix the "
            "delay, and then set the slope with respect to the rate to zero.",
        ],
        praise="This delay is never below the true one, so it is biased, and on the unsafe side.",
    ),
    Exercise(
        name="cooler_fit",
        key=lambda: (*_weibull(), math.exp(_gain()), "exponential"),
        may_use=[tool for tool in TOOLS if tool is not phmlib.fit],
        judge=_judge_climb,
        mistakes=[
            Mistake(
                "stopped at the edge of the search",
                lambda: (1.0, INTERVALS.mean(), 1.0, "exponential"),
                "A shape of exactly 1 suggests that your search began there. When the best point is on the "
                "edge of a grid, the hill may still be rising beyond it.",
            ),
            Mistake(
                "logarithm not undone",
                lambda: (*_weibull(), _gain(), "exponential"),
                "The fit is right, but your ratio is still made of logarithms. Subtract one log-likelihood "
                "from the other, and take np.exp of the difference.",
            ),
            Mistake(
                "exponential given the Weibull's scale",
                lambda: (*_weibull(), math.exp(_gain() + _loss_at_scale(_weibull()[1])), "exponential"),
                "The fit is right, but the best exponential has a scale of its own: the mean interval.",
            ),
            Mistake(
                "ratio upside down",
                lambda: (*_weibull(), math.exp(-_gain()), "exponential"),
                "The Weibull includes the exponential, so its likelihood cannot be the lower. Turn the ratio "
                "over.",
            ),
            Mistake(
                "higher score taken as enough",
                lambda: (*_weibull(), math.exp(_gain()), "weibull"),
                "The numbers are right. A Weibull always scores at least as well, so read the airline's rule "
                "again.",
            ),
        ],
        hints=[
            "Score a pair by np.sum(stats.weibull_min.logpdf(intervals, shape, scale=scale)). Do not "
            "multiply the densities: with 205 of them, the product rounds to zero.",
            "Loop over a coarse grid and keep the best pair, then search round it in steps of 0.01 in shape "
            "and 1 h in scale.",
            "The best exponential has shape 1 and the mean interval as its scale. "
            "The ratio is np.exp of the difference between the two scores.",
        ],
        praise="A ratio of 2.7 is weak evidence. The bearings, with only 23 lives, gave about 2,300.",
    ),
)
check, hint = tutor.check, tutor.hint
