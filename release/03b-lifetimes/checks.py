"""Checks and hints for assignment 3b. Reading on will spoil the exercises."""

from collections.abc import Callable

import numpy as np
from scipy import special, stats

import phmlib
from phmlib.exercises import Case, Exercise, Mistake, Tutor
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
]
BURN_INS = (0, 25, 100, 400, 1600)
MISSION = 2000


def board_lives() -> Floats:
    """Simulated lives, in hours, of 3,000 circuit boards, some of which were built with a flaw."""
    rng = np.random.default_rng(31)
    flawed = rng.random(3000) < 0.15
    return np.where(flawed, 80 * rng.weibull(0.8, 3000), 7000 * rng.weibull(3, 3000))


BOARDS = board_lives()


def _surviving(age: float) -> float:
    return float(np.mean(age < BOARDS))


def _delivered(burn_in: int) -> float:
    return _surviving(burn_in + MISSION) / _surviving(burn_in)


def _best_burn_in() -> int:
    return max(BURN_INS, key=_delivered)


def _insulation_failed(log_age: float, zeta: float) -> float:
    return float(special.ndtr((log_age - 9.2) / zeta))


def _scale(shape: float, b10: float, reliability: float = 0.9) -> float:
    return float(b10 / (-np.log(reliability)) ** (1 / shape))


def _lognormal_hazard(age: float, median: float, zeta: float) -> float:
    return float(phmlib.hazard(phmlib.lognormal(np.log(median), zeta), age))


def _r(low: float, high: float, mean: float, q: float) -> float:
    return q * (high - mean) / (mean - low)


def _share_below(limit: float, low: float, high: float, mean: float, q: float) -> float:
    return float(phmlib.beta(q, _r(low, high, mean, q), low, high).cdf(limit))


tutor = Tutor(
    Exercise(
        name="p_rewind",
        key=lambda: phmlib.lognormal(9.2, 0.6).cdf(5000),
        may_use=TOOLS,
        may_not_use=[phmlib.lognormal],
        rtol=5e-3,  # allows z to be rounded to two decimals for a table
        mistakes=[
            Mistake(
                "variance taken for zeta",
                lambda: _insulation_failed(np.log(5000), 0.36),
                "N(9.2, 0.36) shows the variance of ln X. Zeta is its standard deviation.",
            ),
            Mistake(
                "survivors for failures",
                lambda: 1 - _insulation_failed(np.log(5000), 0.6),
                "That is the reliability at 5,000 h. We asked for the share that have failed by then.",
            ),
            Mistake(
                "life compared with lambda",
                lambda: 1.0,
                "Not every winding fails. 9.2 is a logarithm: compare it with ln 5000, or give SciPy "
                "scale=np.exp(9.2).",
            ),
            Mistake(
                "median given as the shift",
                lambda: 0.0,
                "Some windings do fail. If you left out the word scale, SciPy took np.exp(9.2) for the shift, "
                "loc, and built a winding that cannot fail before 9,897 h.",
            ),
        ],
        hints=[
            "A life is below 5,000 h exactly when its natural logarithm (np.log) is below ln 5000.",
            "Find z = (ln 5000 - lambda) / zeta, where zeta squared is 0.36, and then Phi(z).",
        ],
        praise="The median life is 9,897 h, and one winding in eight fails by about half of it.",
    ),
    Exercise(
        name="hours_more",
        key=lambda: phmlib.exponential(1 / 20_000).ppf(0.1),
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "age taken off the mean",
                lambda: -5000 * np.log(0.9),
                "You gave it a mean of 5,000 h more. With a constant hazard, running uses up no life.",
            ),
            Mistake(
                "age taken off the answer",
                lambda: -20_000 * np.log(0.9) - 15_000,
                "That counts the risk of the first 15,000 h, which this controller has already survived.",
            ),
            Mistake(
                "total age for further time",
                lambda: 15_000 - 20_000 * np.log(0.9),
                "That is its age at the end. We asked for the further hours only.",
            ),
            Mistake(
                "hazard times time",
                lambda: 2000.0,
                "Rate times time only approximates the chance of failure. Solve R(t) = 0.9 exactly.",
            ),
            Mistake(
                "wrong tail",
                lambda: -20_000 * np.log(0.1),
                "By then 90% have failed. We want 90% to survive.",
            ),
        ],
        hints=[
            "Write R(15000 + t) / R(15000) for an exponential life, and see what cancels.",
            "Solve exp(-rate * t) = 0.9, where the rate is one over the mean.",
        ],
        praise="The spare on the shelf would give exactly the same figure, so fitting it would gain nothing.",
    ),
    Exercise(
        name="mttf_from_b10",
        key=lambda shape, b10: phmlib.weibull(shape, _scale(shape, b10)).mean(),
        may_use=TOOLS,
        cases=[Case(shape=2.1, b10=28.0), Case(shape=1.0, b10=500.0), Case(shape=0.7, b10=40.0)],
        rtol=1e-4,
        mistakes=[
            Mistake(
                "scale used as a rate",
                lambda shape, b10: special.gamma(1 + 1 / shape) / _scale(shape, b10),
                "You divided by lambda, as for an exponential's rate. A Weibull's lambda is an age: multiply.",
            ),
            Mistake(
                "scale for mean",
                _scale,
                "That is the scale, by which 63.2% have failed. It equals the mean only when the shape is 1.",
            ),
            Mistake(
                "B10 taken for the scale",
                lambda shape, b10: b10 * special.gamma(1 + 1 / shape),
                "You used B10 as the scale. Find the scale first, from the reliability at the age b10.",
            ),
            Mistake(
                "share failed for its logarithm",
                lambda shape, b10: b10 / 0.1 ** (1 / shape) * special.gamma(1 + 1 / shape),
                "You set (b10 / scale)**shape to 0.1. It is -ln 0.9, which is close to 0.1 but not equal.",
            ),
            Mistake(
                "wrong tail",
                lambda shape, b10: _scale(shape, b10, 0.1) * special.gamma(1 + 1 / shape),
                "You set the reliability to 0.1. At the B10 life a tenth have failed, so R is 0.9.",
            ),
        ],
        hints=[
            "The mean needs the scale, and the catalogue gives you one point on R from which to find it.",
            "exp(-(b10 / scale)**shape) = 0.9 gives scale = b10 / (-ln 0.9)**(1 / shape).",
        ],
        praise="The mean is 2.6 times B10 at shape 2.1 and 9.5 times at shape 1: neither fixes the other.",
    ),
    Exercise(
        name="fatigue_hazard",
        key=_lognormal_hazard,
        may_use=[tool for tool in TOOLS if tool is not phmlib.hazard],
        cases=[
            Case(age=40.0, median=63.0, zeta=0.5),
            Case(age=900.0, median=300.0, zeta=1.2),
            Case(age=5.0, median=8.0, zeta=0.3),
        ],
        rtol=1e-3,  # allows a numerical derivative
        mistakes=[
            Mistake(
                "1/x left out",
                lambda age, median, zeta: age * _lognormal_hazard(age, median, zeta),
                "That is the hazard per unit of ln x. The lognormal density has a factor 1/x.",
            ),
            Mistake(
                "zeta taken for a variance",
                lambda age, median, zeta: _lognormal_hazard(age, median, np.sqrt(zeta)),
                "You treated zeta as the variance of ln X. It is the standard deviation.",
            ),
            Mistake(
                "density for hazard",
                lambda age, median, zeta: stats.lognorm.pdf(age, zeta, scale=median),
                "That is the density, which counts failures among all the brackets ever fitted. Which "
                "of them are still at risk?",
            ),
            Mistake(
                "divided by F",
                lambda age, median, zeta: (
                    stats.lognorm.pdf(age, zeta, scale=median) / stats.lognorm.cdf(age, zeta, scale=median)
                ),
                "You divided by the share that have failed. Divide by the share that survive.",
            ),
            Mistake(
                "lambda given as the scale",
                lambda age, median, zeta: _lognormal_hazard(age, np.log(median), zeta),
                "You took one logarithm too many. SciPy's scale is exp(lambda), which is the median itself.",
            ),
        ],
        hints=[
            "The hazard is the density over the reliability. How is the median related to lambda?",
            "The median is exp(lambda). Build the lognormal life from that, or standardise ln(age).",
            "With z = ln(age / median) / zeta, R is the standard normal's area beyond z, and f is its density "
            "at z divided by age * zeta.",
        ],
        praise="Try a median of 300 and a zeta of 1.2: a bracket is safer at age 900 than at age 100.",
    ),
    Exercise(
        name="alarm_level",
        key=lambda rms, frequency: phmlib.rayleigh(rms).isf(1 / (3600 * frequency)),
        may_use=TOOLS,
        cases=[Case(rms=0.2, frequency=50.0), Case(rms=1.5, frequency=8.0)],
        rtol=1e-4,
        mistakes=[
            Mistake(
                "alpha taken for the Weibull scale",
                lambda rms, frequency: rms * np.sqrt(np.log(3600 * frequency)),
                "A factor is missing. The Rayleigh's exponent has 2 alpha^2, so its Weibull scale is "
                "alpha times the root of 2.",
            ),
            Mistake(
                "alpha given as the shift",
                lambda rms, frequency: stats.rayleigh.isf(1 / (3600 * frequency), loc=rms),
                "SciPy took your rms for the shift, loc. Pass it by name, as scale=rms.",
            ),
            Mistake(
                "once a second",
                lambda rms, frequency: rms * np.sqrt(2 * np.log(frequency)),
                "That level is crossed once a second. How many peaks are there in an hour?",
            ),
            Mistake(
                "normal for Rayleigh",
                lambda rms, frequency: -rms * special.ndtri(1 / (3600 * frequency)),
                "That is a normal quantile, right for the signal at a random instant. Its peaks run higher.",
            ),
            Mistake(
                "wrong tail",
                lambda rms, frequency: stats.rayleigh.ppf(1 / (3600 * frequency), scale=rms),
                "Nearly every peak exceeds that level. The small probability belongs above it.",
            ),
        ],
        hints=[
            "If an hour holds n peaks, each must have a chance of 1/n of exceeding the level.",
            "Solve exp(-level**2 / (2 * rms**2)) = 1 / n, with n = 3600 * frequency.",
        ],
        praise="At 50 Hz a healthy machine reaches 4.9 times its RMS about once an hour.",
    ),
    Exercise(
        name="share_below",
        key=_share_below,
        may_use=TOOLS,
        cases=[
            Case(limit=0.7, low=0.6, high=0.9, mean=0.8, q=4.0),
            Case(limit=0.25, low=0.0, high=1.0, mean=0.4, q=2.0),
            Case(limit=0.6, low=0.5, high=0.8, mean=0.62, q=1.5),
        ],
        rtol=1e-4,
        mistakes=[
            Mistake(
                "upper limit given as the scale",
                lambda limit, low, high, mean, q: stats.beta.cdf(limit, q, _r(low, high, mean, q), low, high),
                "Your beta runs from low to low + high. SciPy's scale is the width of the range.",
            ),
            Mistake(
                "mean not rescaled",
                lambda limit, low, high, mean, q: stats.beta.cdf(
                    limit, q, _r(0, 1, mean, q), low, high - low
                ),
                "q / (q + r) is the mean of the standard beta: how far along the range the mean lies.",
            ),
            Mistake(
                "q and r swapped",
                lambda limit, low, high, mean, q: stats.beta.cdf(
                    limit, _r(low, high, mean, q), q, low, high - low
                ),
                "Your distribution is the mirror image of the right one. q comes first and r second.",
            ),
            Mistake(
                "range left out",
                lambda limit, low, high, mean, q: stats.beta.cdf(limit, q, _r(low, high, mean, q)),
                "Your r is right, but your beta runs from 0 to 1. Move it to the range, or rescale the limit.",
            ),
        ],
        hints=[
            "Find r first, from the formula for the mean. Then you need one value of the CDF.",
            "How far along the range does the mean lie, as a fraction? That is the standard beta's mean.",
            "With m = (mean - low) / (high - low), m = q / (q + r) gives r = q * (1 - m) / m.",
        ],
        praise="Unlike a normal model, this one gives no probability to a pump better than its design allows.",
    ),
    Exercise(
        name="expected_failures",
        key=lambda life, ages, mission: np.sum(1 - phmlib.conditional_reliability(life, ages, mission)),
        may_use=[tool for tool in TOOLS if tool is not phmlib.conditional_reliability],
        cases=[
            Case(life=phmlib.weibull(2, 1000), ages=[0.0, 800.0, 1500.0], mission=200.0),
            Case(life=phmlib.exponential(0.002), ages=[10.0, 900.0], mission=100.0),
            Case(life=phmlib.lognormal(6, 0.8), ages=[50.0, 300.0, 300.0, 1200.0], mission=250.0),
        ],
        rtol=1e-4,
        mistakes=[
            Mistake(
                "survival so far ignored",
                lambda life, ages, mission: np.sum(life.sf(ages) - life.sf(ages + mission)),
                "Those are the chances, seen from new, of failing in each window. You know more: every one "
                "of these seals has reached its age.",
            ),
            Mistake(
                "past failures counted",
                lambda life, ages, mission: np.sum(life.cdf(ages + mission)),
                "That includes the chance of having failed already, and these seals are all working.",
            ),
            Mistake(
                "all treated as new",
                lambda life, ages, mission: len(ages) * life.cdf(mission),
                "That is right for new seals, or for a constant hazard. Otherwise their ages count.",
            ),
            Mistake(
                "survivors for failures",
                lambda life, ages, mission: np.sum(life.sf(ages + mission) / life.sf(ages)),
                "That is how many are expected to survive until the shutdown.",
            ),
            Mistake(
                "hazard times time",
                lambda life, ages, mission: mission * np.sum(phmlib.hazard(life, ages)),
                "Hazard times time holds only over a sliver of time. Use the ratio of two reliabilities.",
            ),
            Mistake(
                "average age used",
                lambda life, ages, mission: (
                    len(ages) * (1 - life.sf(ages.mean() + mission) / life.sf(ages.mean()))
                ),
                "The risk is not a straight line in age, so the average seal does not have the average risk.",
            ),
        ],
        hints=[
            "Find each seal's own chance of failing, given that it has reached its age, and add them up.",
            "Of the seals that reach a given age, what share also reach age + mission? The rest fail.",
            "A seal survives with probability R(age + mission) / R(age), and life.sf accepts an array.",
        ],
        praise="In the example the three risks are 4%, 30% and 47%, so you also know which seal to change.",
    ),
    Exercise(
        name="burn_in_plan",
        key=lambda: (float(_best_burn_in()), _delivered(_best_burn_in())),
        may_use=TOOLS,
        parts=["burn-in time", "probability"],
        mistakes=[
            Mistake(
                "bench failures held against the plan",
                lambda: (0.0, _surviving(MISSION)),
                "With no burn-in the most boards get through overall, but the customer never sees one that "
                "fails on the bench. Count among the boards that are shipped.",
            ),
            Mistake(
                "survival so far ignored",
                lambda: (float(_best_burn_in()), _surviving(_best_burn_in() + MISSION)),
                "The time is right, but you divided by all the boards. Divide by those that are shipped.",
            ),
            Mistake(
                "burn-in counted toward the mission, at the right time",
                lambda: (float(_best_burn_in()), _surviving(MISSION) / _surviving(_best_burn_in())),
                "The time is right. But a shipped board must last 2,000 h on top of its time on the bench.",
            ),
            Mistake(
                "burn-in counted toward the mission",
                lambda: (1600.0, _surviving(MISSION) / _surviving(1600)),
                "The customer's 2,000 h begin after the burn-in, so a board must outlast the two together.",
            ),
        ],
        hints=[
            "For each burn-in time, which boards are shipped, and how long must they live in all?",
            "You need a conditional reliability, with counts of survivors in place of R.",
            "Divide the count of boards > time + 2000 by the count of boards > time, for each of the five.",
        ],
        praise="The hazard is a bathtub: stop too soon and flaws get through, too late and wear-out begins.",
    ),
)
check, hint = tutor.check, tutor.hint
