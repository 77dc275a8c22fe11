"""Checks and hints for assignment 11. Reading on will spoil the exercises."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import integrate

import phmlib
from phmlib.distributions import Distribution
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.fitting.observations import Flags
from phmlib.validation import Floats

DRIVE_AGES = np.array([700.0, 2600.0, 5100.0, 1500.0, 4000.0, 9000.0])
DRIVE_COUNTS = np.array([1, 2, 1, 30, 45, 21])
RUNNING = float(DRIVE_AGES @ DRIVE_COUNTS)
REQUIRED_B10 = 3900
# Fair for a side step, except in the two exercises that leave one out.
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
    phmlib.hazard,
    phmlib.conditional_reliability,
    phmlib.fit,
    phmlib.log_likelihood,
    phmlib.bootstrap,
    phmlib.rank_families,
    phmlib.kaplan_meier,
    phmlib.probability_plot,
    phmlib.b_life,
    phmlib.b_life_profile,
    phmlib.replacement_cost_rate,
    phmlib.age_replacement,
]


def pump_log() -> tuple[Floats, NDArray[np.str_]]:
    """Simulated ages in hours of 90 pump seals, and how the record of each ends."""
    rng = np.random.default_rng(6)
    ends = np.array([9000 * rng.weibull(3, 90), rng.exponential(14_000, 90), rng.uniform(1000, 8000, 90)])
    return ends.min(axis=0).round(), np.array(["leaked", "motor", "running"])[ends.argmin(axis=0)]


def _product(ages: Floats, failed: Flags, t: float, at_risk: Callable[[float], Flags]) -> float:
    steps = np.unique(ages[failed & (ages <= t)])
    return float(np.prod([1 - np.sum(ages[failed] == age) / np.sum(at_risk(age)) for age in steps]))


def _late(entered: Floats, ages: Floats, failed: Flags, t: float) -> float:
    return _product(ages, failed, t, lambda age: (entered < age) & (ages >= age))


def _inspected(life: Distribution, days: Floats, found: Floats, withdrawn: Floats, chances: Floats) -> float:
    return float(found @ np.log(chances) + np.sum(withdrawn * life.logsf(days)))


def _gaps(life: Distribution, days: Floats) -> Floats:
    return np.asarray(np.diff(life.cdf(days), prepend=0))


def _line(age_1: float, age_2: float, y_1: float, y_2: float) -> tuple[float, float]:
    shape = (y_2 - y_1) / np.log(age_2 / age_1)
    return shape, age_1 * np.exp(-y_1 / shape)


def _from_paper(age_1: float, share_1: float, age_2: float, share_2: float) -> tuple[float, float]:
    return _line(age_1, age_2, np.log(-np.log1p(-share_1)), np.log(-np.log1p(-share_2)))


def _scale_shown(ages: Floats, shape: float, chance: float) -> float:
    return float((np.sum(ages**shape) / -np.log(chance)) ** (1 / shape))


def _b10_shown(ages: Floats, shape: float, chance: float) -> float:
    return float(_scale_shown(ages, shape, chance) * (-np.log(0.9)) ** (1 / shape))


def _fall(ages: Floats, failed: Flags, shape: float, scale: float) -> float:
    pinned = phmlib.log_likelihood("weibull", ages, failed, shape=shape, scale=scale)
    return float(2 * (phmlib.fit("weibull", ages, failed).log_likelihood - pinned))


def _shape_fall(ages: Floats, failed: Flags, shape: float) -> float:
    return _fall(ages, failed, shape, (np.sum(ages**shape) / failed.sum()) ** (1 / shape))


def _break_even(life: Distribution, age: float, planned: float, run: float | None = None) -> float:
    run = integrate.fixed_quad(life.sf, 0, age, n=60)[0] if run is None else run
    return float(planned * life.sf(age) / (run / life.mean() - life.cdf(age)))


def _verdict(bound: float) -> tuple[float, str]:
    return bound, "accept" if bound >= REQUIRED_B10 else "reject"


@cache
def _seal_b10(failures: tuple[str, ...] = ("leaked",), dropped: str = "", **options: Any) -> phmlib.BLife:
    hours, ending = pump_log()
    kept = ending != dropped
    fitted = phmlib.fit("weibull", hours[kept], np.isin(ending[kept], failures))
    return phmlib.b_life(fitted, **{"confidence": 0.9, "bound": "lower", **options})


FIVE = {"ages": [2.0, 3.0, 5.0, 7.0, 8.0], "failed": [True, False, True, True, False]}
TIED = {"ages": [6.0, 4.0, 9.0, 4.0, 1.0, 4.0, 12.0], "failed": [True, False, True, True, False, True, False]}
FIVE_ENTERED, TIED_ENTERED = [0.0, 0.0, 0.0, 4.0, 4.0], [2.0, 0.0, 5.0, 0.0, 0.0, 3.0, 0.0]

tutor = Tutor(
    Exercise(
        name="drive_mean_life",
        may_use=[tool for tool in TOOLS if tool is not phmlib.fit],
        key=lambda: phmlib.fit(
            "exponential", DRIVE_AGES, np.arange(6) < 3, counts=DRIVE_COUNTS
        ).distribution.mean(),
        mistakes=[
            Mistake(
                "survivors dropped",
                lambda: 11_000 / 4,
                "That is the average age of the four that failed. The other 96 drives have been running too.",
            ),
            Mistake(
                "survivors called failures",
                lambda: RUNNING / 100,
                "That is the average age of all 100, as if every one had failed. How many failures were there?",
            ),
            Mistake(
                "counts ignored",
                lambda: DRIVE_AGES.sum() / 3,
                "You counted each row once. A row stands for as many drives as its count says.",
            ),
            Mistake(
                "failed rows for failed units",
                lambda: RUNNING / 3,
                "The running is right, but the three rows of failures hold more than three drives.",
            ),
            Mistake(
                "running of the failures left out",
                lambda: (RUNNING - 11_000) / 4,
                "Nearly. The drives that failed did some running first, and it counts.",
            ),
            Mistake(
                "rate for mean",
                lambda: 4 / RUNNING,
                "That is the rate, in failures per hour. The mean life is its reciprocal.",
            ),
        ],
        hints=[
            "Every drive adds its age to the running. Only a drive that failed adds to the failures.",
            "Divide the sum of age times count, over all six rows, by the number of drives that failed.",
        ],
        praise="That is over twelve years. Read it as a failure rate for young drives: none has passed 9,000 h.",
    ),
    Exercise(
        name="late_reliability",
        may_use=TOOLS,
        key=_late,
        cases=[
            Case(entered=FIVE_ENTERED, **FIVE, t=6.0),
            Case(entered=FIVE_ENTERED, **FIVE, t=1.0),
            Case(entered=TIED_ENTERED, **TIED, t=5.0),
            Case(entered=TIED_ENTERED, **TIED, t=9.0),
        ],
        mistakes=[
            Mistake(
                "late entry ignored",
                lambda entered, ages, failed, t: phmlib.kaplan_meier(ages, failed).at(t),
                "You count a pump as at risk before it entered. Had it failed then, would it be in the log?",
            ),
            Mistake(
                "age counted from entry",
                lambda entered, ages, failed, t: _late(0 * entered, ages - entered, failed, t),
                "You restarted each pump's clock at its entry, but an old pump is not as good as new.",
            ),
            Mistake(
                "late entrants dropped",
                lambda entered, ages, failed, t: _product(
                    ages, failed & (entered == 0), t, lambda age: (entered == 0) & (ages >= age)
                ),
                "You kept only the pumps logged from new. That is fair, but wastes the others: from its "
                "entry onward, each is as good a witness as any.",
            ),
            Mistake(
                "survivors called failures",
                lambda entered, ages, failed, t: _late(entered, ages, np.ones_like(failed), t),
                "Your estimate steps down at the survivors' ages too. Only a failure makes a step.",
            ),
            Mistake(
                "failure at t left out",
                lambda entered, ages, failed, t: _late(entered, ages, failed, t - 1e-9),
                "R(t) is the chance of lasting beyond t, so a failure at exactly t has already made its step.",
            ),
            Mistake(
                "tied survivor not at risk",
                lambda entered, ages, failed, t: _late(entered, ages - 1e-9 * ~failed, failed, t),
                "A survivor whose age equals a failure's did reach that age, so it counts as at risk.",
            ),
            Mistake(
                "failing units not at risk",
                lambda entered, ages, failed, t: _product(
                    ages, failed, t, lambda age: (entered < age) & (ages > age)
                ),
                "The units that fail at an age were among those at risk of it. Count with >= rather than >.",
            ),
            Mistake(
                "tied failures taken singly",
                lambda entered, ages, failed, t: np.prod(
                    [1 - 1 / np.sum((entered < age) & (ages >= age)) for age in ages[failed & (ages <= t)]]
                ),
                "Two failures at one age make one factor, 1 - 2/n. You used 1 - 1/n twice, with the same n.",
            ),
        ],
        hints=[
            "The steps are still 1 - d/n, at the failure ages up to t. Only the number at risk, n, changes.",
            "A pump is at risk at an age if it had entered before it, and its own age is at least that great.",
        ],
        praise="Old pumps found running are the pick of their batch, so they count only from when you met them.",
    ),
    Exercise(
        name="from_paper",
        may_use=TOOLS,
        key=_from_paper,
        parts=["shape", "scale"],
        rtol=1e-4,
        cases=[
            Case(age_1=9.2, share_1=0.01, age_2=28.1, share_2=0.1),
            Case(age_1=40.0, share_1=0.2, age_2=900.0, share_2=0.85),
        ],
        mistakes=[
            Mistake(
                "ln F for the height",
                lambda age_1, share_1, age_2, share_2: _line(age_1, age_2, np.log(share_1), np.log(share_2)),
                "You took ln F as the height. That is close only while F is small: use ln(-ln(1 - F)).",
            ),
            Mistake(
                "slope upside down",
                lambda *points: (1 / _from_paper(*points)[0], _from_paper(*points)[1]),
                "Your shape is the reciprocal of the slope. Divide the rise in height by the run in ln(age).",
            ),
            Mistake(
                "R for F",
                lambda age_1, share_1, age_2, share_2: _from_paper(age_1, 1 - share_1, age_2, 1 - share_2),
                "Your line falls with age. The shares are those that have failed, so R is 1 - share.",
            ),
            Mistake(
                "log of the scale",
                lambda *points: (_from_paper(*points)[0], np.log(_from_paper(*points)[1])),
                "The shape is right, and your second number is ln(scale). Undo the logarithm.",
            ),
        ],
        hints=[
            "Turn each point into x = ln(age) and y = ln(-ln(1 - share)). The shape is the slope between them.",
            "The line is y = shape * (x - ln(scale)). Put either point in, and solve for the scale.",
        ],
        praise="Two B-lives from a catalogue are enough to recover its whole Weibull.",
    ),
    Exercise(
        name="inspection_log_likelihood",
        may_use=[tool for tool in TOOLS if tool is not phmlib.log_likelihood],
        key=lambda life, days, found, sound: _inspected(life, days, found, sound, _gaps(life, days)),
        cases=[
            Case(life=phmlib.exponential(0.01), days=[50.0, 100.0], found=[4, 2], withdrawn=[1, 3]),
            Case(
                life=phmlib.weibull(2, 400),
                days=[90.0, 250.0, 300.0, 500.0],
                found=[1, 6, 0, 9],
                withdrawn=[2, 0, 4, 5],
            ),
        ],
        mistakes=[
            Mistake(
                "dated by discovery",
                lambda life, days, found, sound: _inspected(life, days, found, sound, life.pdf(days)),
                "The density says that each crack appeared on the day that it was found. What was really seen?",
            ),
            Mistake(
                "earlier inspection forgotten",
                lambda life, days, found, sound: _inspected(life, days, found, sound, life.cdf(days)),
                "F(day) forgets that these parts were sound at the inspection before. Subtract F of that day.",
            ),
            Mistake(
                "survivors dropped",
                lambda life, days, found, sound: _inspected(life, days, found, 0 * sound, _gaps(life, days)),
                "The cracked parts are right. Each part that left the study sound adds a term too.",
            ),
            Mistake(
                "withdrawn parts credited with the whole study",
                lambda life, days, found, sound: _inspected(life, days[-1:], found, sound, _gaps(life, days)),
                "You took every sound part to have lasted until the last day. We know only that it lasted "
                "until it left.",
            ),
            Mistake(
                "early withdrawals dropped",
                lambda life, days, found, sound: _inspected(
                    life, days[-1:], found, sound[-1:], _gaps(life, days)
                ),
                "The parts that left before the last day are missing. Each is a survivor at its own age.",
            ),
            Mistake(
                "first interval left out",
                lambda life, days, found, sound: _inspected(
                    life, days, found[1:], sound, _gaps(life, days)[1:]
                ),
                "The parts found at the first inspection are missing. Their interval starts at age 0.",
            ),
        ],
        hints=[
            "A part found on one day was sound on the day of the inspection before, or at age 0 for the first.",
            "For each inspection, add found * ln(F(day) - F(previous day)) and withdrawn * ln R(day).",
        ],
        praise="However untidy the log, each part contributes the probability of just what was seen of it.",
    ),
    Exercise(
        name="b10_shown",
        may_use=TOOLS,
        key=lambda ages, shape, confidence: _b10_shown(ages, shape, 1 - confidence),
        rtol=1e-4,
        cases=[
            Case(ages=[1000.0] * 10, shape=2.0, confidence=0.9),
            Case(ages=[300.0, 2200.0, 900.0, 1400.0], shape=3.0, confidence=0.95),
        ],
        mistakes=[
            Mistake(
                "confidence for its complement",
                _b10_shown,
                "You made the clean record as likely as the confidence. The bound is the life so short that "
                "a clean record would be a surprise, with probability 1 - confidence.",
            ),
            Mistake(
                "scale for B10",
                lambda ages, shape, confidence: _scale_shown(ages, shape, 1 - confidence),
                "That is the bound on the scale, by which 63% fail. Turn it into a B10 life.",
            ),
            Mistake(
                "ages pooled before the power",
                lambda ages, shape, confidence: _b10_shown(ages.sum(keepdims=True), shape, 1 - confidence),
                "You treated the test as one unit that ran all the hours. Raise each age to the shape, then add.",
            ),
            Mistake(
                "average age used",
                lambda ages, shape, confidence: _b10_shown(
                    np.full(ages.size, ages.mean()), shape, 1 - confidence
                ),
                "You gave every unit the average age. With wear-out the old ones prove more: use each one's own.",
            ),
        ],
        hints=[
            "The chance that all survive is the product of their reliabilities, exp(-sum(ages**shape) / scale**shape).",
            "Set that equal to 1 - confidence, and take logarithms to solve for the scale.",
            "The lesson's formula for t_p turns that scale into a B10 life.",
        ],
        praise="With no failure there is no estimate, and yet there is a bound. It leans hard on the assumed shape.",
    ),
    Exercise(
        name="shape_fall",
        may_use=TOOLS,
        key=_shape_fall,
        rtol=2e-3,
        atol=2e-3,
        cases=[Case(**FIVE, shape=1.0), Case(**TIED, shape=0.8), Case(**TIED, shape=5.0)],
        mistakes=[
            Mistake(
                "scale not refitted",
                lambda ages, failed, shape: _fall(
                    ages, failed, shape, phmlib.fit("weibull", ages, failed).params["scale"]
                ),
                "You kept the scale of the best fit. A profile lets the other parameter move to its own best.",
            ),
            Mistake(
                "fall not doubled",
                lambda *given: _shape_fall(*given) / 2,
                "That is the fall. It is twice the fall that is compared with 3.84.",
            ),
            Mistake(
                "wrong sign",
                lambda *given: -_shape_fall(*given),
                "A pinned fit cannot beat the best one, so the result is never negative. Subtract the other way.",
            ),
            Mistake(
                "units for failures",
                lambda ages, failed, shape: _fall(ages, failed, shape, np.mean(ages**shape) ** (1 / shape)),
                "Your scale divides the sum of ages**shape by the number of units. Divide by the failures.",
            ),
            Mistake(
                "survivors called failures",
                lambda ages, failed, shape: _shape_fall(ages, np.ones(ages.size, bool), shape),
                "You treated every age as a failure. Pass `failed` to each fit and each likelihood.",
            ),
        ],
        hints=[
            "If a life is Weibull with shape k, then life**k is exponential with mean scale**k.",
            "Apply the lesson's rule, all the running over the number of failures, to ages**k.",
            "So the best scale**k is sum(ages**k) / failures. Compare ln L there with the fit's .log_likelihood.",
        ],
        praise="For the lesson's fans, shape 1 scores 0.05, which is no evidence of ageing. Shape 2 scores 8.4.",
    ),
    Exercise(
        name="break_even",
        may_use=TOOLS,
        key=_break_even,
        rtol=2e-3,
        cases=[
            Case(life=phmlib.weibull(2.1, 82), age=30.0, planned=100.0),
            Case(life=phmlib.lognormal(8, 0.3), age=2200.0, planned=450.0),
        ],
        mistakes=[
            Mistake(
                "every unit runs to the planned age",
                lambda life, age, planned: _break_even(life, age, planned, run=age),
                "You credit every part with the full planned age. The mean run is the area under R up to it.",
            ),
            Mistake(
                "planned cost charged to failures too",
                lambda life, age, planned: _break_even(life, age, planned) / life.sf(age),
                "You charge the planned cost for every part. One that fails first costs only the failure cost.",
            ),
            Mistake(
                "ratio for cost",
                lambda life, age, planned: _break_even(life, age, 1),
                "That is the ratio of the two costs. Return the cost of a failure in dollars.",
            ),
            Mistake(
                "failures under the plan ignored",
                lambda life, age, planned: planned * life.mean() / age,
                "That assumes that no part fails under the plan. A share F(age) still does, at the full cost.",
            ),
        ],
        hints=[
            "Set the lesson's g(T) equal to the cost of running to failure, c_f / MTTF. It is linear in c_f.",
            "The bottom of g is the area under R up to the age: integrate life.sf from 0.",
            "With A the area under R up to the age, c_f * (A / MTTF - F) = c_p * R.",
        ],
        praise="Nobody knows just what a failure costs, but most people can say which side of this figure it is on.",
    ),
    Exercise(
        name="seal_verdict",
        may_use=TOOLS,
        key=lambda: _verdict(_seal_b10().lower),
        parts=["bound", "decision"],
        options=["accept", "reject"],
        rtol=3e-3,
        mistakes=[
            Mistake(
                "other cause counted as failure",
                lambda: _verdict(_seal_b10(("leaked", "motor")).lower),
                "You blamed the seals for the motors. What do you know about a seal whose motor burnt out?",
            ),
            Mistake(
                "other cause dropped",
                lambda: _verdict(_seal_b10(dropped="motor").lower),
                "You left out the seals whose motors burnt out. Each ran for a known time without leaking.",
            ),
            Mistake(
                "running units dropped",
                lambda: _verdict(_seal_b10(dropped="running").lower),
                "You left out the seals that are still running, which are most of the evidence for a long life.",
            ),
            Mistake(
                "two-sided for one-sided",
                lambda: _verdict(_seal_b10(bound="both").lower),
                "That is the lower end of a two-sided 90% interval. The contract asks for a one-sided bound.",
            ),
            Mistake(
                "95% for 90%",
                lambda: _verdict(_seal_b10(bound="both", confidence=0.95).lower),
                "That is the end of the default 95% interval. The contract asks for a one-sided 90% bound.",
            ),
            Mistake(
                "Wald for profile",
                lambda: _verdict(_seal_b10(method="wald").lower),
                "That is the Wald bound. With so few failures, the contract is right to ask for the profile.",
            ),
            Mistake(
                "estimate for bound",
                lambda: _verdict(_seal_b10().estimate),
                "That is the best estimate, and the truth is about as likely to be below it as above.",
            ),
        ],
        hints=[
            "For each of the three endings, ask whether the seal's life is known, or only known to be longer.",
            'Only "leaked" is a failure. Fit all 90, and give b_life a confidence and bound="lower".',
        ],
        praise="To study one cause of failure, treat every other cause as censoring, provided that it is unrelated.",
    ),
)
check, hint = tutor.check, tutor.hint
