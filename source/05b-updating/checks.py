"""Checks and hints for assignment 5b. Reading on will spoil the exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special, stats

import phmlib
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.exercises.compare import difference
from phmlib.validation import Floats

SPRINGS = {"A": [560, 610], "B": [455, 720, 390, 540, 615, 350, 500, 810, 470, 525]}


def _wall(
    prior_sd: float = 0.3,
    noise_sd: float = 0.4 / 2,
    *,
    level: float = 0.9,
    spread: Callable[[float], float] = lambda sd: sd,
) -> tuple[float, float]:
    after = phmlib.normal_update(8.0, prior_sd, 7.4, noise_sd)
    margin = float(special.ndtri((1 + level) / 2)) * spread(after.sd)
    return after.mean - margin, after.mean + margin


def _life_needed(
    spread: Callable[[float, float, float], float], *, overshoot: bool = True
) -> Callable[..., float]:
    """The exercise's answer, if `spread(old sd, new sd, noise)` is taken as the sd of a new part."""

    def answer(mean: float, sd: float, noise_sd: float, age: float, risk: float) -> float:
        new_sd = phmlib.normal_update(mean, sd, mean, noise_sd).sd
        mean_needed = float(age - special.ndtri(risk) * spread(sd, new_sd, noise_sd))
        return mean + (mean_needed - mean) * (noise_sd / new_sd) ** 2 if overshoot else mean_needed

    return answer


def _predictive_sd(_old: float, new: float, noise: float) -> float:
    return float(np.hypot(new, noise))


def _track(
    mean: float,
    sd: float,
    readings: Floats,
    noise_sd: float,
    growth: float,
    growth_sd: float,
    *,
    widen: Callable[[float, float], float] = np.hypot,
) -> tuple[float, float]:
    after = phmlib.normal_update(mean, sd, readings[0], noise_sd)
    for y in readings[1:]:
        after = phmlib.normal_update(after.mean + growth, widen(after.sd, growth_sd), y, noise_sd)
    return after.mean, after.sd


def _a_year_on(mean: float, sd: float, growth: float, growth_sd: float) -> tuple[float, float]:
    return mean + growth, float(np.hypot(sd, growth_sd))


def _pool(mean: float, sd: float, means: Floats, sds: Floats, *, removed: int) -> tuple[float, float]:
    """Multiply the reports together, and divide out `removed` copies of the prior."""
    precision = np.sum(1 / sds**2) - removed / sd**2
    return float((np.sum(means / sds**2) - removed * mean / sd**2) / precision), float(precision**-0.5)


def _log_likelihoods(sigmas: Floats, errors: Floats) -> Floats:
    return np.asarray(np.sum(stats.norm.logpdf(errors[:, None], 0, sigmas), axis=0))


def _masses(log_values: Floats) -> Floats:
    relative = np.exp(log_values - log_values.max())
    return np.asarray(relative / relative.sum())


def _without_logs(sigmas: Floats, prior: Floats, errors: Floats) -> Floats:
    product = prior * np.exp(_log_likelihoods(sigmas, errors))
    return np.asarray(product / product.sum())


def _same_masses(given: Floats, expected: Floats) -> str | None:
    # nan never equals nan, so the usual comparison could not recognise an underflow.
    if np.isnan(expected).all() and np.isnan(given).all():
        return None
    return difference(given, expected, rtol=1e-6, atol=1e-9)


def _failed_by(age: float, shape: Floats, scale: Floats) -> Floats:
    return np.asarray(1 - np.exp(-((age / scale) ** shape)))


def _warranty_risk(shapes: Floats, scales: Floats, mass: Floats, age: float) -> float:
    return float(np.sum(mass * _failed_by(age, shapes[:, None], scales)))


def _risk_at_peak(shapes: Floats, scales: Floats, mass: Floats, age: float) -> float:
    return float(_failed_by(age, shapes[:, None], scales).flat[np.argmax(mass)])


def _springs(risk: Callable[[Floats], float]) -> tuple[float, float, str]:
    a, b = (float(risk(np.log(lives))) for lives in SPRINGS.values())
    return a, b, "A" if a < b else "B"


def _spring(log_lives: Floats) -> phmlib.NormalPosterior:
    return phmlib.normal_update(np.log(400), 0.4, log_lives, 0.3)


LOG_LIMIT = np.log(250)
GAUGE_ERRORS = np.random.default_rng(5).normal(0, 5, 600).round(1)
TWO_BY_THREE = {"shapes": [1.0, 3.0], "scales": [600.0, 1000.0, 1500.0]}
TOOLS: list[Callable[..., Any]] = [
    phmlib.bayes_rule,
    phmlib.conditional_reliability,
    phmlib.describe,
    phmlib.expectation,
    phmlib.log_likelihood,
    phmlib.marginals,
    phmlib.quantile,
    phmlib.rms,
    phmlib.z_critical,
    phmlib.z_interval,
]
UPDATES: list[Callable[..., Any]] = [phmlib.normal_update, phmlib.grid_prior]

tutor = Tutor(
    Exercise(
        name="was_over",
        may_use=[*TOOLS, *UPDATES],
        key=lambda: 1 - (0.5 / 0.8) ** 2,
        rtol=3e-3,  # room for a sum over a grid
        mistakes=[
            Mistake(
                "slice not normalised",
                lambda: 2.4 * (0.8**2 - 0.5**2),
                "That is an area under the slice at y = 0.8, but the whole slice does not have area 1. "
                "Divide by its whole area, which is the marginal density f(y).",
            ),
            Mistake(
                "prior for posterior",
                lambda: 0.3125,
                "That is the share of all rings that are over 0.5 mm at the first stop. Use what you know "
                "about this one.",
            ),
            Mistake(
                "impossible values included",
                lambda: 1 - 0.5**2,
                "You let x run up to 1. Wear cannot shrink, so the joint density is zero beyond x = 0.8.",
            ),
            Mistake(
                "slice taken as flat",
                lambda: 0.3 / 0.8,
                "That takes every wear from 0 to 0.8 as equally likely, but the slice is not flat. Put "
                "y = 0.8 into the joint density, and see how it depends on x.",
            ),
            Mistake(
                "wrong side of the limit",
                lambda: (0.5 / 0.8) ** 2,
                "That is the probability that the wear was under 0.5 mm.",
            ),
        ],
        hints=[
            "Put y = 0.8 into the joint density. What is left is the posterior of x, apart from a constant.",
            "The slice is 4.8 x for x from 0 to 0.8. Divide its area beyond 0.5 by its whole area.",
        ],
        praise="The later measurement has nearly doubled the prior 0.3125. Evidence can run backwards in time.",
    ),
    Exercise(
        name="wall",
        may_use=TOOLS,
        key=_wall,
        parts=["lower end", "upper end"],
        mistakes=[
            Mistake(
                "average counted as one reading",
                lambda: _wall(noise_sd=0.4),
                "You gave 7.4 the precision of one reading. It is the average of four.",
            ),
            Mistake(
                "prior counted for every reading",
                lambda: _wall(prior_sd=0.3 / 2),
                "The prior has come in four times, once with each reading. There was only one forecast.",
            ),
            Mistake(
                "standard error divided by n",
                lambda: _wall(noise_sd=0.4 / 4),
                "Averaging four readings divides the variance by 4, and the standard deviation only by 2.",
            ),
            Mistake(
                "variance for standard deviation",
                lambda: _wall(spread=lambda sd: sd**2),
                "The centre is right. One over the precision is the variance: take its square root.",
            ),
            Mistake(
                "predictive for posterior",
                lambda: _wall(spread=lambda sd: float(np.hypot(sd, 0.4))),
                "That is the range for the next reading. The wall itself has no measurement error.",
            ),
            Mistake(
                "10% in each tail",
                lambda: _wall(level=0.8),
                "That leaves out 10% on each side. A central 90% interval leaves out 5%.",
            ),
            Mistake(
                "95% for 90%",
                lambda: _wall(level=0.95),
                "That is the 95% interval. For 90%, leave out 5% on each side.",
            ),
        ],
        hints=[
            "The update needs only the number of readings and their sum, and you can recover the sum.",
            "The precision is 1/0.3**2 + 4/0.4**2. Weight 8.0 by the first term and 7.4 by the second, then "
            "find the posterior's 5% and 95% points.",
        ],
        praise="Four readings take 69% of the weight, and leave the forecast of 8.0 outside the interval.",
    ),
    Exercise(
        name="life_needed",
        may_use=[*TOOLS, *UPDATES],
        key=_life_needed(_predictive_sd),
        rtol=2e-4,  # room for a search
        cases=[
            Case(mean=1123.08, sd=55.47, noise_sd=100.0, age=900.0, risk=0.01),
            Case(mean=50.0, sd=12.0, noise_sd=8.0, age=35.0, risk=0.05),
        ],
        mistakes=[
            Mistake(
                "posterior mean for the specimen's life",
                _life_needed(_predictive_sd, overshoot=False),
                "That is where the posterior mean must end up. One specimen pulls the mean only part of "
                "the way towards itself, so what life would pull it that far?",
            ),
            Mistake(
                "posterior for predictive",
                _life_needed(lambda old, new, noise: new),
                "That keeps the mean life above `age`. A new part also has its own scatter.",
            ),
            Mistake(
                "posterior mean taken as exact",
                _life_needed(lambda old, new, noise: noise),
                "You allowed for the new part's scatter, but not for the doubt that remains about the mean.",
            ),
            Mistake(
                "standard deviation not updated",
                _life_needed(lambda old, new, noise: _predictive_sd(old, old, noise)),
                "You used today's predictive sd. The specimen will narrow the posterior, whatever its life.",
            ),
            Mistake(
                "standard deviations added",
                _life_needed(lambda old, new, noise: new + noise),
                "For a new part, add the two variances. You added the standard deviations.",
            ),
        ],
        hints=[
            "The new sd does not depend on the result. Find it, and then the posterior mean that would just pass.",
            "That mean is age - stats.norm.ppf(risk) * sqrt(new_sd**2 + noise_sd**2). Set it equal to "
            "new_sd**2 * (mean/sd**2 + y/noise_sd**2), and solve for y.",
        ],
        praise="To rescue the link, the fourth specimen would have to outlast all of the first three.",
    ),
    Exercise(
        name="tracked_depth",
        may_use=[*TOOLS, *UPDATES],
        key=_track,
        parts=["mean", "standard deviation"],
        rtol=1e-3,  # room for a grid
        cases=[
            Case(mean=2.0, sd=1.0, readings=[2.4, 2.7, 3.5], noise_sd=0.3, growth=0.5, growth_sd=0.15),
            Case(mean=3.0, sd=0.3, readings=[3.9, 4.1], noise_sd=0.5, growth=0.9, growth_sd=0.3),
        ],
        mistakes=[
            Mistake(
                "growth ignored",
                lambda mean, sd, y, noise, *_year: _track(mean, sd, y, noise, 0, 0),
                "You treated the readings as measurements of one fixed depth. Move the belief on between them.",
            ),
            Mistake(
                "growth taken as exact",
                lambda *inputs: _track(*inputs, widen=lambda sd, growth_sd: sd),
                "You move the mean each year, but the growth is uncertain, so the belief must also widen.",
            ),
            Mistake(
                "standard deviations added",
                lambda *inputs: _track(*inputs, widen=np.add),
                "The old depth and the growth are independent, so it is their variances that add.",
            ),
            Mistake(
                "grown before the first reading",
                lambda mean, sd, y, noise, *year: _track(*_a_year_on(mean, sd, *year), y, noise, *year),
                "The prior already describes the first shutdown. Add growth only between readings.",
            ),
            Mistake(
                "grown after the last reading",
                lambda *inputs: _a_year_on(*_track(*inputs), *inputs[4:]),
                "That is the forecast for next year's shutdown. Stop just after the last reading.",
            ),
        ],
        hints=[
            "Alternate two steps. A reading is the lesson's update, and a year is a sum of two normals.",
            "Before every reading but the first, add growth to the mean and growth_sd**2 to the variance.",
        ],
        praise="Each reading narrows the belief and each year widens it, so the sd levels off above zero.",
    ),
    Exercise(
        name="merge_reports",
        may_use=[*TOOLS, *UPDATES],
        key=lambda mean, sd, means, sds: _pool(mean, sd, means, sds, removed=len(means) - 1),
        parts=["mean", "standard deviation"],
        cases=[
            Case(prior_mean=1000.0, prior_sd=200.0, means=[1160.0, 1040.0], sds=[8000**0.5, 8000**0.5]),
            Case(prior_mean=50.0, prior_sd=4.0, means=[53.0, 55.5, 51.0], sds=[3.0, 2.0, 3.5]),
            Case(prior_mean=50.0, prior_sd=4.0, means=[53.0], sds=[3.0]),
        ],
        mistakes=[
            Mistake(
                "prior counted in every report",
                lambda *inputs: _pool(*inputs, removed=0),
                "You multiplied the posteriors. Each already contains the prior, so it has been counted "
                "once for every laboratory.",
            ),
            Mistake(
                "reports treated as measurements",
                lambda *inputs: _pool(*inputs, removed=-1),
                "You updated the prior with the reports as if they were raw measurements. Each already "
                "contains the prior: take it out of them first.",
            ),
            Mistake(
                "prior removed altogether",
                lambda mean, sd, means, sds: _pool(mean, sd, means, sds, removed=len(means)),
                "You took the prior out of every report, which leaves the tests alone. Put it back once.",
            ),
            Mistake(
                "only one copy removed",
                lambda *inputs: _pool(*inputs, removed=1),
                "Removing one copy of the prior is right for two laboratories. How many copies are spare with three?",
            ),
        ],
        hints=[
            "In the lesson's a and b, a report is the prior's share plus that laboratory's own share.",
            "Adding up the reports' precisions counts the prior's once for each laboratory. How many are spare?",
            "A report has a = 1/sd**2 and b = mean/sd**2. Subtract the prior's a and b from each, add up what "
            "is left, and add the prior's once. The mean is b/a and the variance 1/a.",
        ],
        praise="You have the posterior that all the raw lives would give, without seeing any of them.",
    ),
    Exercise(
        name="scatter_posterior",
        may_use=TOOLS,
        key=lambda sigmas, prior, errors: _masses(np.log(prior) + _log_likelihoods(sigmas, errors)),
        judge=_same_masses,
        cases=[
            Case(sigmas=[1.0, 2.0, 4.0], prior=[0.5, 0.3, 0.2], errors=[1.0, -3.0]),
            Case(sigmas=[4.6, 4.8, 5.0, 5.2], prior=[0.1, 0.2, 0.4, 0.3], errors=GAUGE_ERRORS),
        ],
        mistakes=[
            Mistake(
                "product underflows",
                _without_logs,
                "Right for a short record, but on a long one every product underflows to 0, and 0/0 is nan. "
                "Add logs, and subtract the largest total before calling np.exp.",
            ),
            Mistake(
                "1/sigma dropped",
                lambda sigmas, prior, errors: _masses(np.log(prior) - np.sum(errors**2) / (2 * sigmas**2)),
                "You left out the 1/sigma in front of the normal density. It was a constant in the lesson, "
                "but now sigma is the unknown, and without it the widest candidate always fits best.",
            ),
            Mistake(
                "prior inside the product",
                lambda sigmas, prior, errors: _masses(
                    len(errors) * np.log(prior) + _log_likelihoods(sigmas, errors)
                ),
                "The prior comes in once for every error. Add its log once, outside the loop.",
            ),
            Mistake(
                "prior left out",
                lambda sigmas, _prior, errors: _masses(_log_likelihoods(sigmas, errors)),
                "That is the likelihood, normalised. The prior has not been used.",
            ),
            Mistake(
                "prior added without its log",
                lambda sigmas, prior, errors: _masses(prior + _log_likelihoods(sigmas, errors)),
                "You added the prior itself to a sum of logs. Add np.log(prior).",
            ),
        ],
        hints=[
            "Follow the lesson's grid, but let the candidates be the standard deviation and fix the mean at 0.",
            "Keep one log posterior for each candidate. The prior enters it once, and each error adds a term.",
            "Start from np.log(prior) and add stats.norm.logpdf(error, 0, sigmas) for each error. Subtract "
            "the maximum, take np.exp, and divide by the sum.",
        ],
        praise="For the 600 errors each likelihood is below 1e-700, yet their ratios came through intact.",
    ),
    Exercise(
        name="warranty_risk",
        may_use=[*TOOLS, *UPDATES],
        key=_warranty_risk,
        cases=[
            Case(**TWO_BY_THREE, mass=[[0.15, 0.05, 0.0], [0.05, 0.45, 0.3]], age=200.0),
            Case(shapes=[1.5, 2.5], scales=[40.0, 90.0], mass=[[0.1, 0.2], [0.6, 0.1]], age=25.0),
        ],
        mistakes=[
            Mistake(
                "peak plugged in",
                _risk_at_peak,
                "That is the risk if the likeliest pair is exactly right. The other pairs are possible too.",
            ),
            Mistake(
                "posterior means plugged in",
                lambda shapes, scales, mass, age: _failed_by(
                    age, shapes @ mass.sum(axis=1), scales @ mass.sum(axis=0)
                ),
                "You averaged the parameters and then found one risk. Find each pair's risk, then average.",
            ),
            Mistake(
                "marginals multiplied",
                lambda shapes, scales, mass, age: _warranty_risk(
                    shapes, scales, np.outer(mass.sum(axis=1), mass.sum(axis=0)), age
                ),
                "You weighted by the product of the marginals, but shape and scale are not independent. "
                "Use the joint table.",
            ),
            Mistake(
                "reliability for risk",
                lambda *inputs: 1 - _warranty_risk(*inputs),
                "That is the probability of surviving the warranty. We asked for the chance of failing.",
            ),
        ],
        hints=[
            "This is total probability: each cell of the table is one way that the world might be.",
            "Build a table of the Weibull CDF at `age`, laid out like `mass`, and weight one by the other.",
            "Loop over i and j, or broadcast shapes[:, None] against scales. Multiply by mass, and add up.",
        ],
        praise="A posterior's gloomy corner can supply most of the risk, and its likeliest pair leaves that out.",
    ),
    Exercise(
        name="spring_choice",
        may_use=[*TOOLS, *UPDATES],
        key=lambda: _springs(lambda y: _spring(y).predictive.cdf(LOG_LIMIT)),
        parts=["risk for A", "risk for B", "design"],
        options=["A", "B"],
        rtol=0.01,
        mistakes=[
            Mistake(
                "posterior mean taken as exact",
                lambda: _springs(lambda y: stats.norm.cdf(LOG_LIMIT, _spring(y).mean, 0.3)),
                "You allowed for the scatter between springs, but treated each posterior mean as exact. "
                "One of them rests on two tests.",
            ),
            Mistake(
                "posterior for predictive",
                lambda: _springs(lambda y: _spring(y).distribution.cdf(LOG_LIMIT)),
                "Those are the chances that each design's median is below 250. A single spring also has "
                "its own scatter.",
            ),
            Mistake(
                "standard deviations added",
                lambda: _springs(lambda y: stats.norm.cdf(LOG_LIMIT, _spring(y).mean, _spring(y).sd + 0.3)),
                "You added the two standard deviations. It is the variances that add.",
            ),
            Mistake(
                "test average taken as exact",
                lambda: _springs(lambda y: stats.norm.cdf(LOG_LIMIT, y.mean(), 0.3)),
                "That is the test engineer's method: it drops the analysis and takes each average as exact.",
            ),
            Mistake(
                "chosen on typical life",
                lambda: (*_springs(lambda y: _spring(y).predictive.cdf(LOG_LIMIT))[:2], "A"),
                "Both risks are right. A spring only has to reach 250, so choose by those risks, whichever "
                "design had the longer test lives.",
            ),
        ],
        hints=[
            "The logarithm of a lognormal life is normal. Take logs of the lives, of 400 and of 250.",
            "On the log scale each design is the lesson's link. Which distribution describes one new spring?",
            "Update N(ln 400, 0.4**2) with each design's log lives. The next log life has the posterior "
            "mean, and the posterior variance plus 0.3**2. Find its area below ln 250.",
        ],
        praise="A probably has the longer median life, yet B is the safer spring, because more is known about it.",
    ),
)
check, hint = tutor.check, tutor.hint
