"""Checks and hints for assignment 7. Reading on will spoil the exercises."""

from collections.abc import Callable

import numpy as np
from scipy import special

import phmlib
from phmlib import design, evidence, mixtures
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

LOG_EVIDENCE, CAUSE_PRIOR = np.array([-812.4, -810.1, -813.0]), np.array([0.6, 0.1, 0.3])
SPEED, GRIT = np.array([-1.0, -1, 1, 1] * 2), np.array([-1.0, 1] * 4)
PRESSURE = SPEED * GRIT * np.repeat([1, -1], 4)
WEAR = np.array([6.8, 7.2, 9.4, 16.6, 6.2, 7.8, 9.5, 16.4])
COUNTS = np.arange(1, 6, dtype=np.float64)
LOG_LIKELIHOODS = np.array([-1480.2, -1391.5, -1377.9, -1371.0, -1340.6])
CAPACITORS = phmlib.datasets.load("glass_capacitors")


def _likelihood(failures: int, n: int, p: float) -> float:
    return float(p**failures * (1 - p) ** (n - failures))


def _area(failures: int, n: int, worst: float) -> float:
    """The integral of the likelihood from 0 to `worst`."""
    q, r = failures + 1, n - failures + 1
    return float(special.beta(q, r) * special.betainc(q, r, worst))


def _bayes_factor(failures: int, n: int, claimed: float, worst: float) -> float:
    return _likelihood(failures, n, claimed) / (_area(failures, n, worst) / worst)


def _more_hours(weights: Floats, means: Floats, sds: Floats, age: float, risk: float) -> float:
    life = mixtures.mixture(weights, means, sds)
    gone = float(life.cdf(age))
    return life.quantile(gone + risk * (1 - gone)) - age


def _each_alone(means: Floats, sds: Floats, age: float, risk: float) -> Floats:
    return np.asarray(means - sds * special.ndtri((1 - risk) * special.ndtr((means - age) / sds)) - age)


def _with_old_weights(weights: Floats, means: Floats, sds: Floats, age: float, risk: float) -> float:
    return _more_hours(_unit_sum(weights / special.ndtr((means - age) / sds)), means, sds, age, risk)


def _unit_sum(values: Floats) -> Floats:
    return values / float(values.sum())


def _one_normal(weights: Floats, means: Floats, sds: Floats, age: float, risk: float) -> float:
    life = mixtures.mixture(weights, means, sds)
    return _more_hours(np.ones(1), np.array([life.mean]), np.array([life.sd]), age, risk)


def _not_rescaled(weights: Floats, means: Floats, sds: Floats, age: float, risk: float) -> float:
    life = mixtures.mixture(weights, means, sds)
    return life.quantile(float(life.cdf(age)) + risk) - age


def _lowest(charges: Floats, usable: int = 4) -> tuple[int, float]:
    scores = (charges - 2 * LOG_LIKELIHOODS)[:usable]
    return int(COUNTS[np.argmin(scores)]), float(scores.min())


def _best_reading(spread: Callable[[Floats, Floats, float], Floats]) -> Callable[..., tuple[float, float]]:
    """The exercise's answer, if `spread(sd of theta, t**m, noise)` is taken as each prediction's sd."""

    def answer(
        times: Floats, exponents: Floats, means: Floats, sds: Floats, noise: float
    ) -> tuple[float, float]:
        x = times ** exponents[:, None]
        mean, sd = means[:, None] * x, np.broadcast_to(spread(sds[:, None], x, noise), x.shape)
        apart = design.separation(mean[0], sd[0], mean[1], sd[1])
        return float(times[np.argmax(apart)]), float(apart.max())

    return answer


_next_reading = _best_reading(lambda sd, x, noise: np.hypot(sd * x, noise))


def _widest_gap(times: Floats, exponents: Floats, means: Floats, *rest: Floats) -> tuple[float, float]:
    gap = np.abs(means[0] * times ** exponents[0] - means[1] * times ** exponents[1])
    return _next_reading(times[[np.argmax(gap)]], exponents, means, *rest)


def _signed_gap(
    times: Floats, exponents: Floats, means: Floats, sds: Floats, noise: float
) -> tuple[float, float]:
    x = times ** exponents[:, None]
    apart = (means[0] * x[0] - means[1] * x[1]) / np.sqrt(sds**2 @ x**2 + 2 * noise**2)
    return float(times[np.argmax(apart)]), float(apart.max())


def _position_of_reading(times: Floats, *rest: Floats) -> tuple[int, float]:
    time, apart = _next_reading(times, *rest)
    return int(np.searchsorted(times, time)), apart


def _warm_up_times(times: Floats, k: float) -> Floats:
    return times[design.d_optimal(np.column_stack([1 - np.exp(-k * times), times * np.exp(-k * times)]), 2)]


def _effect(levels: Floats) -> float:
    """The effect on the seal's wear of a column of levels, over as many runs as the column has."""
    return float(design.main_effects(levels[:, None], WEAR[: levels.size])[0])


def capacitor_lives() -> tuple[Floats, Floats, Floats]:
    """For each group of glass capacitors: degrees Celsius, volts, and hours until the fourth failure."""
    failures = CAPACITORS[CAPACITORS["failed"] == 1].groupby(["temperature_degC", "voltage_V"])["time_h"]
    celsius, volts, life = failures.max().reset_index().to_numpy(float).T
    return celsius, volts, life


def _remedy(cooling: float, derating: float) -> tuple[str, float, float]:
    return "cool" if cooling > derating else "derate", float(np.exp(cooling)), float(np.exp(derating))


APPARENT = _effect(PRESSURE[:4])
LOG_LIVES = np.log(capacitor_lives()[2]).reshape(2, 4)  # temperature rises down it, and voltage across
COOLING = float(LOG_LIVES[0].mean() - LOG_LIVES[1].mean())
DERATING = float(LOG_LIVES[:, :2].mean() - LOG_LIVES[:, 2:].mean()) / 2

# Functions of the earlier lessons that could serve for a side step. None answers an exercise here.
TOOLS: list[Callable[..., object]] = [
    *(phmlib.quantile, phmlib.cv, phmlib.rms, phmlib.describe, phmlib.covariance, phmlib.correlation),
    *(phmlib.independent_joint, phmlib.conditional_reliability, phmlib.hazard, phmlib.bernoulli_likelihood),
    *(phmlib.bernoulli_mle, phmlib.fit, phmlib.from_moments, phmlib.moment_parameters, phmlib.bayes_rule),
    *(phmlib.crack_probability, phmlib.Network, phmlib.Node, phmlib.normal_update, phmlib.grid_prior),
    *(evidence.weigh_power_laws, mixtures.mixture, mixtures.fit_mixture),
    *(design.factorial, design.main_effects, design.separation, design.d_optimal),
]

tutor = Tutor(
    Exercise(
        name="p_misaligned",
        key=lambda: evidence.model_probabilities(LOG_EVIDENCE, CAUSE_PRIOR)[1],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "priors left out",
                lambda: evidence.model_probabilities(LOG_EVIDENCE)[1],
                "That would be right if the causes were equally common. Multiply each evidence by its prior.",
            ),
            Mistake(
                "logs used as evidence",
                lambda: _unit_sum(CAUSE_PRIOR * LOG_EVIDENCE)[1],
                "You multiplied the priors by the logarithms. Go back to the evidences with np.exp first.",
            ),
            Mistake(
                "prior added to a log",
                lambda: evidence.model_probabilities(LOG_EVIDENCE + CAUSE_PRIOR)[1],
                "You added the prior itself to a logarithm. Multiplying by it means adding its log.",
            ),
            Mistake(
                "underflow",
                lambda: np.nan,
                "np.exp(-810) is 0 to the computer, so you divided 0 by 0. Subtract the largest log first.",
            ),
        ],
        hints=[
            "Only ratios of evidence matter, so you may subtract the same number from all three logs.",
            "Take prior * np.exp(log_evidence - log_evidence.max()), and divide by its sum.",
        ],
        praise="A Bayes factor of 10 over unbalance has only just overcome prior odds of 6 to 1 against.",
    ),
    Exercise(
        name="bayes_factor",
        key=_bayes_factor,
        rtol=0.01,
        cases=[
            Case(failures=2, n=50, claimed=0.02, worst=0.3),
            Case(failures=0, n=20, claimed=0.01, worst=0.1),
            Case(failures=9, n=60, claimed=0.05, worst=0.2),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "best fit for evidence",
                lambda k, n, claimed, worst: _likelihood(k, n, claimed) / _likelihood(k, n, k / n),
                "You let the sceptic choose p after seeing the data, so she can never lose. Average her "
                "likelihood over her prior.",
            ),
            Mistake(
                "prior density left out",
                lambda k, n, claimed, worst: _likelihood(k, n, claimed) / _area(k, n, worst),
                "You integrated the likelihood alone. A uniform density from 0 to worst has height 1 / worst.",
            ),
            Mistake(
                "likelihood at the prior mean",
                lambda k, n, claimed, worst: _likelihood(k, n, claimed) / _likelihood(k, n, worst / 2),
                "That uses the likelihood at her average p. The evidence is the average of the likelihoods.",
            ),
            Mistake(
                "prior from 0 to 1",
                lambda k, n, claimed, worst: _bayes_factor(k, n, claimed, 1),
                "You averaged over p from 0 to 1, but her prior stops at worst.",
            ),
            Mistake(
                "ratio upside down",
                lambda *inputs: 1 / _bayes_factor(*inputs),
                "That is the factor in favour of the sceptic. Put the supplier's evidence on top.",
            ),
        ],
        hints=[
            "The supplier has no unknown parameter, so his evidence is just the likelihood at p = claimed.",
            "Hers is the integral of p**failures * (1 - p)**(n - failures) / worst from 0 to worst.",
        ],
        praise="With 2 failures in 50, p = 0.04 fits better than his 0.02, yet he wins by nearly 3 to 1.",
    ),
    Exercise(
        name="more_hours",
        key=_more_hours,
        rtol=0,
        atol=0.1,
        cases=[
            Case(weights=[0.4, 0.6], means=[500.0, 900.0], sds=[80.0, 120.0], age=520.0, risk=0.05),
            Case(
                weights=[0.1, 0.7, 0.2],
                means=[300.0, 650.0, 800.0],
                sds=[60.0, 90.0, 150.0],
                age=250.0,
                risk=0.1,
            ),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "survival ignored",
                lambda weights, means, sds, age, risk: (
                    mixtures.mixture(weights, means, sds).quantile(risk) - age
                ),
                "That counts failures before `age`, which did not happen. Condition on survival, as in 3b.",
            ),
            Mistake(
                "weights not updated",
                _with_old_weights,
                "You conditioned each model on survival but kept the old weights. Survival is also evidence "
                "against the gloomy model. Average first, then condition.",
            ),
            Mistake(
                "quantiles averaged",
                lambda weights, *rest: weights @ _each_alone(*rest),
                "You averaged the models' own answers. Average their probabilities, and then solve for the time.",
            ),
            Mistake(
                "most probable model only",
                lambda weights, *rest: _each_alone(*rest)[np.argmax(weights)],
                "That trusts the most probable model alone, and the early failures come from another.",
            ),
            Mistake(
                "one normal for the mixture",
                _one_normal,
                "A normal curve with the mixture's mean and variance has the wrong tails. Average the CDFs.",
            ),
            Mistake(
                "not divided by survival",
                _not_rescaled,
                "You found the chance of failing in the interval, but did not divide by that of reaching `age`.",
            ),
            Mistake(
                "age for further hours",
                lambda weights, means, sds, age, risk: age + _more_hours(weights, means, sds, age, risk),
                "That is the age at which to stop. Return the hours from now.",
            ),
        ],
        hints=[
            "The mixture is a life distribution like any other. Lesson 3b conditioned one on survival.",
            "Write the mixture's reliability R(t) first: the weighted sum of stats.norm.sf(t, means, sds).",
            "Solve 1 - R(age + h) / R(age) = risk for h, with optimize.brentq between 0 and 10,000.",
        ],
        praise="Survival is evidence: a gloomy model that expected failure by now has lost much of its weight.",
    ),
    Exercise(
        name="regimes",
        key=lambda: _lowest((3 * COUNTS - 1) * np.log(400)),
        parts=["number of regimes", "BIC"],
        rtol=2e-4,
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "collapsed component accepted",
                lambda: _lowest((3 * COUNTS - 1) * np.log(400), usable=5),
                "That is the lowest BIC, but look at that fit's narrowest component. Could this sensor see it?",
            ),
            Mistake(
                "best likelihood of the sound fits",
                lambda: (4, 11 * np.log(400) - 2 * LOG_LIKELIHOODS[3]),
                "You were right to distrust the fifth fit. Work out the BIC of each of the others: does the "
                "fourth component save more than it costs?",
            ),
            Mistake(
                "every weight counted",
                lambda: _lowest(3 * COUNTS * np.log(400)),
                "You counted one parameter too many. The last weight is fixed by the others.",
            ),
            Mistake(
                "components for parameters",
                lambda: _lowest(COUNTS * np.log(400)),
                "d counts parameters, and each component has a mean, a standard deviation and a weight.",
            ),
            Mistake(
                "weights not counted",
                lambda: _lowest(2 * COUNTS * np.log(400)),
                "You counted means and standard deviations. The weights were fitted too.",
            ),
            Mistake(
                "AIC for BIC",
                lambda: _lowest((3 * COUNTS - 1) * 2.0),
                "That is AIC, which charges 2 for a parameter. BIC charges ln n.",
            ),
            Mistake(
                "log to base 10",
                lambda: _lowest((3 * COUNTS - 1) * np.log10(400)),
                "The charge is the natural logarithm of n, np.log.",
            ),
        ],
        hints=[
            "Before comparing scores, ask whether every fit describes something that could be real.",
            "BIC is (3 * c - 1) * np.log(400) - 2 * ln L. No regime can be narrower than the sensor's noise.",
        ],
        praise="No fixed charge can pay for a likelihood that has no ceiling, which is why a fit needs a floor.",
    ),
    Exercise(
        name="untangled",
        key=lambda: (APPARENT, _effect(PRESSURE), _effect(SPEED * GRIT)),
        parts=["pressure from four runs", "pressure from eight", "interaction"],
        rtol=2e-3,
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "half effects",
                lambda: (APPARENT / 2, _effect(PRESSURE) / 2, _effect(SPEED * GRIT) / 2),
                "Each is half of what it should be. An effect is the whole change from -1 to +1.",
            ),
            Mistake(
                "sums for means",
                lambda: (2 * APPARENT, 4 * _effect(PRESSURE), 4 * _effect(SPEED * GRIT)),
                "You subtracted the totals at the two levels. Subtract the means.",
            ),
            Mistake(
                "both high against the rest",
                lambda: (
                    APPARENT,
                    _effect(PRESSURE),
                    WEAR[SPEED + GRIT == 2].mean() - WEAR[SPEED + GRIT < 2].mean(),
                ),
                "Your interaction includes the main effects of speed and grit. Its column is their product, "
                "which is also +1 when both are low.",
            ),
            Mistake(
                "main effects multiplied",
                lambda: (APPARENT, _effect(PRESSURE), _effect(SPEED) * _effect(GRIT)),
                "You multiplied the two main effects. Multiply the two columns, and find the effect of that.",
            ),
        ],
        hints=[
            "Write one function for the effect of any column of -1 and +1. wear[:4] is the first four runs.",
            "The interaction has a column too. Compare speed * grit with pressure, in each half.",
        ],
        praise="The first number is the sum of the other two. Most of the blame on pressure belonged elsewhere.",
    ),
    Exercise(
        name="next_reading",
        key=_next_reading,
        parts=["time", "separation"],
        cases=[
            Case(
                times=[0.5, 1.0, 2.0, 4.0, 6.0],
                exponents=[0.5, 1.0],
                means=[2.0, 1.0],
                sds=[0.1, 0.12],
                noise_sd=0.1,
            ),
            Case(
                times=[1.0, 3.0, 9.0, 12.0],
                exponents=[1.0, 1.5],
                means=[0.9, 0.5],
                sds=[0.07, 0.04],
                noise_sd=0.4,
            ),
            Case(
                times=[1.0, 2.0, 5.0, 9.0],
                exponents=[1.5, 0.5],
                means=[0.4, 2.0],
                sds=[0.08, 0.1],
                noise_sd=0.2,
            ),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "widest gap",
                _widest_gap,
                "You chose the widest gap, but the laws may be vague there. Choose by the separation.",
            ),
            Mistake(
                "sign of the gap kept",
                _signed_gap,
                "The laws also disagree where the second predicts more. Take the gap's absolute value.",
            ),
            Mistake(
                "position for time",
                _position_of_reading,
                "np.argmax gives a position in the array. Return the time that stands there.",
            ),
            Mistake(
                "the oven's 10% reused",
                lambda times, exponents, means, sds, noise: _next_reading(
                    times, exponents, means, 0.1 * means, noise
                ),
                "The 10% was an allowance for the lesson's oven. Here `sds` gives each law's doubt about theta.",
            ),
            Mistake(
                "noise left out",
                _best_reading(lambda sd, x, noise: sd * x),
                "The test gives a noisy reading. Add the noise's variance to each law's prediction.",
            ),
            Mistake(
                "noise counted once",
                _best_reading(lambda sd, x, noise: np.sqrt((sd * x) ** 2 + noise**2 / 2)),
                "In the lesson's separation each law's variance includes the noise, so it appears twice.",
            ),
            Mistake(
                "doubt about theta not scaled",
                _best_reading(lambda sd, x, noise: np.hypot(sd, noise)),
                "The prediction is theta times t**m, so the doubt about theta is multiplied by t**m too.",
            ),
            Mistake(
                "doubt about theta left out",
                _best_reading(lambda sd, x, noise: np.array(noise)),
                "You allowed for the noise only. Each law is also unsure of its theta.",
            ),
            Mistake(
                "standard deviations added",
                _best_reading(lambda sd, x, noise: sd * x + noise),
                "Independent errors add their variances, and you added their standard deviations.",
            ),
        ],
        hints=[
            "For each law find the mean and variance of a reading at every time, as in the lesson's table.",
            "A reading is theta times x, plus noise, where x = times**m. How does the factor x change "
            "theta's mean and standard deviation?",
            "The mean is mean * x and the variance (sd * x)**2 + noise_sd**2. Take the gap's absolute value.",
        ],
        praise="Where two fitted curves cross, a reading is worthless. Sometimes the best one comes before that.",
    ),
    Exercise(
        name="warm_up_times",
        key=_warm_up_times,
        cases=[Case(times=np.arange(0.0, 61, 2), k=0.042), Case(times=np.arange(5.0, 200, 5), k=0.03)],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "plan for a decay reused",
                lambda times, k: times[
                    design.d_optimal(np.exp(-k * times)[:, None] * np.vander(times, 2), 2)
                ],
                "That is the plan for A exp(-kt). This curve starts at 0 whatever A and k are, so its "
                "sensitivities differ. Differentiate it afresh.",
            ),
            Mistake(
                "positions for times",
                lambda times, k: np.searchsorted(times, _warm_up_times(times, k)),
                "The plan is right, but those are positions in `times`. Return the times that stand there.",
            ),
            Mistake(
                "ends of the window",
                lambda times, k: times[[0, -1]],
                "The two ends suit a straight line. Check the sensitivity to k: it should have a factor of t.",
            ),
            Mistake(
                "each parameter on its own",
                lambda times, k: times[[np.argmax(times * np.exp(-k * times)), -1]],
                "You chose the most sensitive time for each parameter separately. The determinant also asks "
                "that the two readings differ in what they respond to.",
            ),
            Mistake(
                "the lesson's times copied",
                lambda times, k: times[[0, np.argmin(np.abs(times - 1 / k))]],
                "The start and 1/k suit the lesson's decay. At t = 0 this curve is 0 whatever A and k are, "
                "so a reading there tells you nothing. Find its own sensitivities.",
            ),
        ],
        hints=[
            "Differentiate the rise with respect to A, and then with respect to k. What is each at t = 0?",
            "The sensitivities are a = 1 - exp(-kt) and b = A t exp(-kt). A scales every determinant alike.",
            "Keep the pair of times with the largest abs(a[i] * b[j] - a[j] * b[i]).",
        ],
        praise="One reading goes as late as possible, for A, and the other near 1/k or before it.",
    ),
    Exercise(
        name="remedy",
        key=lambda: _remedy(COOLING, DERATING),
        parts=["choice", "cooling factor", "derating factor"],
        options=["cool", "derate"],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "logs for factors",
                lambda: ("cool", COOLING, DERATING),
                "Those are the gains in ln(life). Turn them into factors with np.exp.",
            ),
            Mistake(
                "direction reversed",
                lambda: ("cool", np.exp(-COOLING), np.exp(-DERATING)),
                "Those are the factors for running hotter and at a higher voltage. The remedies go the other way.",
            ),
            Mistake(
                "whole main effect of voltage",
                lambda: _remedy(COOLING, 2 * DERATING),
                "Your derating factor is for the 100 V between the levels. The designer can give up only 50 V.",
            ),
            Mistake(
                "factor halved",
                lambda: _remedy(COOLING, 2 * DERATING - np.log(2)),
                "You halved the factor for 100 V. Halve its logarithm, so that two steps multiply to the whole.",
            ),
            Mistake(
                "gain halved",
                lambda: _remedy(COOLING, np.log1p(np.expm1(2 * DERATING) / 2)),
                "You halved the percentage gained over 100 V. The two steps compound, so halve the logarithm.",
            ),
            Mistake(
                "lives averaged before the logarithm",
                lambda: _remedy(
                    np.log(np.exp(LOG_LIVES[0]).sum() / np.exp(LOG_LIVES[1]).sum()),
                    np.log(np.exp(LOG_LIVES[:, :2]).sum() / np.exp(LOG_LIVES[:, 2:]).sum()) / 2,
                ),
                "You averaged the lives, which lets the long ones count for more. Average their logarithms.",
            ),
        ],
        hints=[
            "Take y = np.log(life). Each remedy gains the mean of y at its low level less the mean at its"
            " high one.",
            "y[volts <= 250] picks out the low voltages. Scale that gain to 50 V while it is still a "
            "logarithm.",
        ],
        praise="Cooling looks better, but single comparisons give it anything from 1.02 to 2.3, so hold it lightly.",
    ),
)
check, hint = tutor.check, tutor.hint
