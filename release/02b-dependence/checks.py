"""Checks and hints for assignment 2b. Reading on will spoil the exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import integrate

import phmlib
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

Curve = Callable[[float], float]

TAUGHT: list[Callable[..., Any]] = [
    phmlib.birthday_probability,
    phmlib.modes,
    phmlib.quantile,
    phmlib.cv,
    phmlib.skewness,
    phmlib.kurtosis,
    phmlib.rms,
    phmlib.describe,
    phmlib.independent_joint,
    phmlib.covariance,
    phmlib.correlation,
]


def gearbox_survey() -> pd.DataFrame:
    """Four simulated readings from each of 200 gearboxes, and the tooth wear found on opening them."""
    rng = np.random.default_rng(8)
    wear = rng.gamma(9, 10, 200)
    side = rng.permutation(np.repeat([-1, 1], 100))
    survey = pd.DataFrame(
        {
            "oil_temperature_degC": 55 + 0.05 * wear + rng.normal(0, 2.6, 200),
            "iron_ppm": rng.gamma(16, 2, 200),
            "shaft_offset_um": side * (0.5 * wear + rng.normal(0, 3, 200)),
            "noise_dB": rng.normal(78, 2, 200),
            "wear_um": wear,
        }
    )
    survey.loc[117, ["iron_ppm", "shaft_offset_um", "wear_um"]] = [900, 205, 420]
    return survey.round(1)


def _best_by(score: Callable[[pd.Series, pd.Series], float], survey: pd.DataFrame) -> str:
    readings = survey.drop(columns="wear_um").items()
    scores = {str(name): abs(score(column, survey["wear_um"])) for name, column in readings}
    return max(scores, key=lambda name: scores[name])


def _pad_cdf(x: float) -> float:
    return 3 * x**2 / 4 - x**3 / 4


def _pad_density(x: float) -> float:
    return 0.75 * x * (2 - x)


def flat(load: float) -> float:
    """f(load) = 0.5"""
    return 0.5


def rising(load: float) -> float:
    """f(load) = load / 4"""
    return load / 4


def _covariance_of_table(x: Floats, y: Floats, joint: Floats) -> float:
    of_x, of_y = phmlib.marginals(joint)
    return float(x @ joint @ y - (x @ of_x) * (y @ of_y))


def _masses(cdf: Floats) -> Floats:
    """The joint mass function behind a joint CDF, with rounding errors below zero removed."""
    return np.diff(np.diff(cdf, axis=0, prepend=0), axis=1, prepend=0).clip(0)


def _correlation(first: float, second: float, growth: float) -> float:
    return (first**2 + second**2 - growth**2) / (2 * first * second)


def _mean_load(density: Curve, low: float, high: float) -> float:
    return phmlib.expectation(lambda load: load, density, low, high)


def _spares(mass: Floats, enough: Floats) -> int:
    return int(np.argmax(enough)) if enough.any() else len(mass)


tutor = Tutor(
    Exercise(
        name="p_moderate",
        key=lambda: (_pad_cdf(1.2) - _pad_cdf(0.5)) / _pad_cdf(1.2),
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "joint for conditional",
                lambda: _pad_cdf(1.2) - _pad_cdf(0.5),
                "That is the share of all the pads that are worn between 0.5 and 1.2 mm. We asked for a "
                "share of those that go back in.",
            ),
            Mistake(
                "scrapped pads counted",
                lambda: 1 - _pad_cdf(0.5),
                "That is every pad worn by more than 0.5 mm, including those that were scrapped.",
            ),
            Mistake(
                "condition reversed",
                lambda: (_pad_cdf(1.2) - _pad_cdf(0.5)) / (1 - _pad_cdf(0.5)),
                "That is the share of the pads worn beyond 0.5 mm that go back in. Condition the other way.",
            ),
            Mistake(
                "density for probability",
                lambda: (_pad_density(1.2) - _pad_density(0.5)) / _pad_density(1.2),
                "You worked with heights of the density. Probability is the area under it.",
            ),
        ],
        hints=[
            "Sketch f. Shade the pads that go back in, and then the part of those worn beyond 0.5 mm.",
            "Divide the area from 0.5 to 1.2 by the area from 0 to 1.2. integrate.quad(f, a, b) returns two "
            "numbers, and the area is the first.",
        ],
        praise="This band holds half of all the pads, but three quarters of those that go back in.",
    ),
    Exercise(
        name="constant",
        key=lambda: 1 / integrate.quad(lambda depth: (0.5 - depth) ** 2, 0, 0.5)[0],
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "area for its reciprocal",
                lambda: 1 / 24,
                "That is the area under the shape with c = 1. What must you multiply it by to make it 1?",
            ),
            Mistake(
                "peak scaled to 1",
                lambda: 4.0,
                "That makes the density's greatest height 1. It is the area that must be 1; the height may "
                "be anything.",
            ),
            Mistake(
                "integrated past the range",
                lambda: 12.0,
                "You integrated from 0 to 1, but the density is zero beyond 0.5 mm.",
            ),
        ],
        hints=[
            "One of the two rules for a density fixes c.",
            "Integrate (0.5 - x)**2 from 0 to 0.5. Then c times that area must equal 1.",
        ],
        praise="The density at zero depth is then 6 per mm, and there is nothing wrong with that.",
    ),
    Exercise(
        name="spares_needed",
        key=lambda mass, target: next(
            k for k in range(len(mass)) if phmlib.discrete_cdf(range(len(mass)), mass, k) >= target
        ),
        cases=[
            Case(mass=[0.325, 0.443, 0.201, 0.031], target=0.95),
            Case(mass=[0.5, 0.25, 0.125, 0.125], target=0.75),
            Case(mass=[0.325, 0.443, 0.201, 0.031], target=0.8),
            Case(mass=[0.92, 0.05, 0.03], target=0.9),
            Case(mass=[0.1, 0.2, 0.3, 0.25, 0.15], target=0.99),
        ],
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "< for <= in the CDF",
                lambda mass, target: _spares(mass, np.cumsum(mass) >= target) + 1,
                "That is one too many. With k spares, a stop that needs exactly k is covered: use P(K <= k).",
            ),
            Mistake(
                "target must be exceeded",
                lambda mass, target: _spares(mass, np.cumsum(mass) > target),
                "A probability exactly equal to the target is good enough: the exercise says at least.",
            ),
            Mistake(
                "nearest for at least",
                lambda mass, target: int(np.argmin(np.abs(np.cumsum(mass) - target))),
                "You chose the stock whose probability is nearest the target, which may fall short of it.",
            ),
            Mistake(
                "mass for CDF",
                lambda mass, target: int(np.argmax(mass >= target)),
                "You compared the target with single masses. A stock of k also covers every smaller demand, "
                "so add them up as you go.",
            ),
        ],
        hints=[
            "A stock of k spares is enough with probability F(k).",
            "np.cumsum(mass) is F(0), F(1), ... Return the first position at which it reaches the target.",
        ],
        praise="You have written the quantile of a discrete variable, in a storekeeper's words.",
    ),
    Exercise(
        name="mean_damage",
        key=lambda density, low, high: phmlib.expectation(lambda load: load**3, density, low, high),
        cases=[Case(density=flat, low=0.0, high=2.0), Case(density=rising, low=1.0, high=3.0)],
        rtol=2e-3,
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "function of the mean",
                lambda *model: _mean_load(*model) ** 3,
                "That is the damage at the mean load. Heavy loads add more damage than light ones save, so "
                "cube first and average afterwards.",
            ),
            Mistake(
                "density left out",
                lambda density, low, high: (high**4 - low**4) / 4,
                "You integrated the damage alone. Weight each load by its density.",
            ),
            Mistake("mean load", _mean_load, "That is the mean load. The damage is the load cubed."),
        ],
        hints=[
            "E[g(X)] is the integral of g(x) f(x). What is g here?",
            "Give integrate.quad a function of the load that returns load**3 * density(load).",
        ],
        praise="A load spread evenly from 0 to 2 does twice the damage of a steady load with the same mean.",
    ),
    Exercise(
        name="marginals",
        key=lambda cdf: phmlib.marginals(_masses(cdf)),
        parts=["the mass function of X", "the mass function of Y"],
        cases=[Case(cdf=[[0.1, 0.4, 0.6], [0.15, 0.6, 1.0]]), Case(cdf=[[0.2, 0.25], [0.35, 1.0]])],
        may_use=[*TAUGHT, phmlib.marginals],
        mistakes=[
            Mistake(
                "axes swapped",
                lambda cdf: phmlib.marginals(_masses(cdf))[::-1],
                "Those are the right two, in the wrong order. X is the row number, so its values run down "
                "a column.",
            ),
            Mistake(
                "CDF for mass",
                lambda cdf: (cdf[:, -1], cdf[-1, :]),
                "Those are the two marginal CDFs. The masses are their jumps.",
            ),
            Mistake(
                "totals added again",
                lambda cdf: (cdf.sum(axis=1), cdf.sum(axis=0)),
                "Adding along rows suits a table of masses. Each entry here is a running total already.",
            ),
            Mistake(
                "totals added again and rescaled",
                phmlib.marginals,
                "You treated the entries as counts, but each includes all those before it. Which entries "
                "put no limit on Y at all?",
            ),
            Mistake(
                "first mass lost",
                lambda cdf: (np.diff(cdf[:, -1]), np.diff(cdf[-1, :])),
                "You have lost the mass at 0, which is the first jump, up from nothing. Use prepend=0.",
            ),
        ],
        hints=[
            "Y is certain to be at or below its largest value. What, then, does the last column hold?",
            "cdf[:, -1] is the CDF of X, and a mass is the jump from one value of a CDF to the next.",
        ],
        praise="You needed only two edges of the table. The rest describes dependence, which exercise 6 measures.",
    ),
    Exercise(
        name="table_covariance",
        key=_covariance_of_table,
        atol=1e-9,
        cases=[
            Case(x=[0, 1], y=[0, 1], joint=[[0.7, 0.1], [0.05, 0.15]]),
            Case(x=[1, 2], y=[0, 1, 4], joint=[[0.1, 0.1, 0.2], [0.4, 0.15, 0.05]]),
            Case(x=[-1, 0, 1], y=[0, 1], joint=[[0, 0.25], [0.5, 0], [0, 0.25]]),
        ],
        may_use=[*TAUGHT, phmlib.marginals],
        mistakes=[
            Mistake(
                "means not subtracted",
                lambda x, y, joint: x @ joint @ y,
                "That is E[XY]. The covariance is how far it exceeds the product of the two means.",
            ),
            Mistake(
                "values paired by position",
                lambda x, y, joint: np.sum(x * y * joint) - (x @ joint.sum(axis=1)) * (y @ joint.sum(axis=0)),
                "x * y pairs x[0] with y[0] and x[1] with y[1] only. E[XY] needs every x with every y, one "
                "product for each cell of the table: use two loops, or np.outer(x, y).",
            ),
            Mistake(
                "values paired by position, means not subtracted",
                lambda x, y, joint: np.sum(x * y * joint),
                "Two things. x * y pairs the values by position, where E[XY] needs every x with every y: "
                "use two loops, or np.outer(x, y). Then subtract the product of the means.",
            ),
            Mistake(
                "unweighted means",
                lambda x, y, joint: x @ joint @ y - x.mean() * y.mean(),
                "You took plain averages of the possible values. Weight each by its marginal probability.",
            ),
            Mistake(
                "independence assumed",
                lambda x, y, joint: 0.0,
                "Zero is what you get by weighting each pair by the product of its marginals. Use the "
                "joint probability of the pair.",
            ),
        ],
        hints=[
            "Find the two means from the marginals first.",
            "Each row of the table belongs to one value of X, so adding along the rows gives the masses of X.",
            "E[XY] adds x[i] * y[j] * joint[i, j] over every i and j. Then subtract the product of the means.",
        ],
        praise="One of the tables was Y = X², with a covariance of zero and complete dependence.",
    ),
    Exercise(
        name="correlation",
        key=_correlation,
        cases=[
            Case(first=0.2, second=0.2, growth=0.163),
            Case(first=3.0, second=5.0, growth=7.0),
            Case(first=0.1, second=0.4, growth=0.32),
        ],
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "covariance for correlation",
                lambda first, second, growth: first * second * _correlation(first, second, growth),
                "That is the covariance, which depends on the units. Divide by both standard deviations.",
            ),
            Mistake(
                "cross term counted once",
                lambda *sds: 2 * _correlation(*sds),
                "That is twice too large, and could exceed 1. The square of a difference has the cross "
                "term twice.",
            ),
            Mistake(
                "sum for difference",
                lambda *sds: -_correlation(*sds),
                "The sign is wrong. If X and Y move together, does their difference scatter more or less?",
            ),
            Mistake(
                "standard deviations for variances",
                lambda first, second, growth: (first + second - growth) / (2 * first * second),
                "Expanding the square relates the three variances. Square each standard deviation first.",
            ),
        ],
        hints=[
            "The growth's deviation is Y's deviation less X's. Square that, and name the expectation of "
            "each of the three terms.",
            "By linearity, the three expectations add. Two of them are variances, and the third is a "
            "multiple of the covariance.",
            "growth**2 = first**2 + second**2 - 2 * covariance. Solve for the covariance, then remove its units.",
        ],
        praise="The more alike the rings' growth, the better the first measurement foretells the second.",
    ),
    Exercise(
        name="best_reading",
        key=lambda: _best_by(lambda x, y: phmlib.correlation(x.abs(), y), gearbox_survey().drop(117)),
        options=["oil_temperature_degC", "iron_ppm", "shaft_offset_um", "noise_dB"],
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "misled by an outlier",
                lambda: _best_by(phmlib.correlation, gearbox_survey()),
                "It has the highest correlation. Plot it against the wear: how many of the 200 gearboxes "
                "does that correlation come from?",
            ),
            Mistake(
                "only straight lines considered",
                lambda: "oil_temperature_degC",
                "It does rise with the wear, though loosely. Another reading pins the wear down far better, "
                "in a way that correlation cannot see. Plot them all.",
            ),
            Mistake(
                "unrelated reading",
                lambda: "noise_dB",
                "Plot it against the wear: quiet and noisy gearboxes are worn alike.",
            ),
        ],
        hints=[
            "Draw a scatter plot of the wear against each reading before you compute anything.",
            "Ask of each picture: if I knew this reading, how narrow would the range of wear be?",
        ],
        praise="Its correlation with wear is small, yet its size, whichever the side, predicts wear closely.",
    ),
)
check, hint = tutor.check, tutor.hint
