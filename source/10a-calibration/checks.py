"""Checks and hints for assignment 10a. Reading on will spoil the exercises."""

from collections.abc import Callable

import numpy as np

import phmlib
from phmlib import calibration, regression
from phmlib.bar import Bar
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

FREQUENCY_RATIO, MASS_RATIO = 149.0 / 154.4, 1.02
CABLE_HZ = np.array([1.31, 2.55, 3.93, 5.12])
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
    phmlib.fit,
    phmlib.log_likelihood,
    regression.least_squares,
    regression.fit_surface,
    Bar,
    calibration.shear_modulus,
    calibration.least_squares,
    calibration.fit_surrogate,
    calibration.log_posterior,
    calibration.grid_posterior,
    calibration.synthetic_frequencies,
]


def _log_likelihood(residuals: Floats, sigmas: Floats, count: float) -> float:
    """`count` is the power of 1 / sigma for each mode."""
    return float(-count * np.sum(np.log(sigmas)) - np.sum((residuals / sigmas) ** 2) / 2)


def _mean_sigma(log_sigma: Floats, mass: Floats, power: int) -> float:
    sigma = 10**log_sigma
    return float(np.average(sigma, weights=mass * sigma**power))


def _scaled_fit(
    E_runs: Floats,
    nu_runs: Floats,
    f_runs: Floats,
    E: float,
    nu: float,
    *,
    power: float = 0.5,
    degree: int = 3,
) -> float:
    return float(E**power * np.polyval(np.polyfit(nu_runs, f_runs / E_runs**power, degree), nu))


def _split_noise(residuals: Floats, ddof: int = 1) -> tuple[float, float]:
    of_sum, of_difference = np.var(residuals @ [[1, 1], [1, -1]], axis=0, ddof=ddof)
    return np.sqrt((of_sum - of_difference) / 4), np.sqrt(of_difference / 2)


def _cable(weight: Callable[[Floats], Floats]) -> tuple[float, str]:
    """The risk and the verdict, when the posterior of the tension is `weight` of the sum of squares."""
    tension = np.arange(1500.25, 2700, 0.5)
    calculated = np.arange(1, 5) / (2 * 80) * np.sqrt(1000 * tension[:, None] / 48)
    mass = weight(np.sum((CABLE_HZ / calculated - 1) ** 2, axis=1))
    risk = float(mass[tension < 2000].sum() / mass.sum())
    return risk, "retension" if risk > 0.05 else "leave"


def _over_sigma(power: int) -> Callable[[Floats], Floats]:
    sigma = np.logspace(-4, 0, 101)
    return lambda squares: np.sum(np.exp(-squares[:, None] / (2 * sigma**2)) / sigma**power, axis=1)


tutor = Tutor(
    Exercise(
        name="stiffness_lost",
        may_use=TOOLS,
        key=lambda: 1 - FREQUENCY_RATIO**2 * MASS_RATIO,
        mistakes=[
            Mistake(
                "frequency taken as proportional to E",
                lambda: 1 - FREQUENCY_RATIO * MASS_RATIO,
                "Frequency goes as the square root of E over the density, so its ratio must be squared.",
            ),
            Mistake(
                "fall in frequency for fall in E",
                lambda: 1 - FREQUENCY_RATIO,
                "That is the fall in the frequency. Work back from it to E, through c = sqrt(E / density).",
            ),
            Mistake(
                "added mass ignored",
                lambda: 1 - FREQUENCY_RATIO**2,
                "That blames the whole fall on stiffness. The water alone would have lowered the frequency.",
            ),
            Mistake(
                "density on the wrong side",
                lambda: 1 - FREQUENCY_RATIO**2 / MASS_RATIO,
                "A heavier bar needs more stiffness to ring at a given frequency, and you gave it less.",
            ),
            Mistake(
                "share kept for share lost",
                lambda: FREQUENCY_RATIO**2 * MASS_RATIO,
                "That is the share of E that remains. How much has gone?",
            ),
        ],
        hints=[
            "The dimensions are unchanged, so they cancel when you divide the new frequency by the old.",
            "E is proportional to density times frequency squared. Find new E over old E, and take it from 1.",
        ],
        praise="A monitor that ignored the water would have reported 6.9%, and blamed the foam for all of it.",
    ),
    Exercise(
        name="poisson_from_steel",
        may_use=TOOLS,
        key=lambda bending, torsion, steel_bending, steel_torsion, steel_nu: (
            (1 + steel_nu) * (steel_torsion / steel_bending * bending / torsion) ** 2 - 1
        ),
        cases=[
            Case(bending=410.0, torsion=2105.0, steel_bending=402.0, steel_torsion=2100.0, steel_nu=0.3),
            Case(bending=260.0, torsion=880.0, steel_bending=700.0, steel_torsion=2290.0, steel_nu=0.29),
        ],
        mistakes=[
            Mistake(
                "ratio not squared",
                lambda b, t, steel_b, steel_t, nu: (1 + nu) * steel_t / steel_b * b / t - 1,
                "The ratio of the frequencies contains the square root of 1 + nu. Square it.",
            ),
            Mistake(
                "ratio upside down",
                lambda b, t, steel_b, steel_t, nu: (1 + nu) * (steel_b / steel_t * t / b) ** 2 - 1,
                "A higher torsion-to-bending ratio means a lower nu, and your function says the opposite.",
            ),
            Mistake(
                "steel's own ratio ignored",
                lambda b, t, steel_b, steel_t, nu: (steel_t / steel_b * b / t) ** 2 - 1,
                "That would be right if steel had nu = 0. Use steel_nu to find the shape's constant.",
            ),
            Mistake(
                "lesson's constant reused",
                lambda b, t, *_steel: (4.45 * b / t) ** 2 - 1,
                "The 4.450 belongs to the lesson's bar. Find this shape's constant from the steel copy.",
            ),
        ],
        hints=[
            "For both bars, torsion / bending = C / sqrt(1 + nu), with the same unknown C.",
            "The steel gives C = steel_torsion / steel_bending * sqrt(1 + steel_nu). Then solve for nu.",
        ],
        praise="You needed no ruler and no scales: the size, the density and E all cancel.",
    ),
    Exercise(
        name="best_frequency",
        may_use=TOOLS,
        key=lambda observed: np.sum(observed**2) / np.sum(observed),
        cases=[Case(observed=[100.0, 200.0]), Case(observed=[48.0, 61.0, 39.0, 55.0, 72.0])],
        rtol=1e-4,
        mistakes=[
            Mistake(
                "absolute residuals",
                np.mean,
                "The mean minimises the squares of observed - f. Ours are divided by f, which moves too.",
            ),
            Mistake(
                "divided by the observed value",
                lambda observed: np.sum(1 / observed) / np.sum(1 / observed**2),
                "You divided each residual by the observed frequency. The lesson divides by the calculated.",
            ),
            Mistake(
                "reciprocal returned",
                lambda observed: np.sum(observed) / np.sum(observed**2),
                "That is the best value of 1 / f. Turn it over.",
            ),
        ],
        hints=[
            "Write u = 1 / f. Each residual is then observed * u - 1, and Q is a parabola in u.",
            "dQ/du = 2 * sum(observed * (observed * u - 1)). Set it to zero, and return 1 / u.",
        ],
        praise="It is always a little above the mean, because a larger f also shrinks every residual.",
    ),
    Exercise(
        name="log_likelihood",
        may_use=TOOLS,
        key=lambda observed, f, logs: _log_likelihood(observed / f - 1, 10**logs, len(observed)),
        cases=[
            Case(
                observed=[[102.0, 396.0], [97.0, 404.0], [101.0, 408.0]],
                calculated=[100.0, 400.0],
                log_sigmas=[-1.5, -2.0],
            ),
            Case(
                observed=[[52.0, 139.0, 281.0], [49.0, 143.0, 266.0]],
                calculated=[50.0, 140.0, 275.0],
                log_sigmas=[-1.0, -2.2, -1.7],
            ),
        ],
        mistakes=[
            Mistake(
                "factor 1 / sigma left out",
                lambda observed, f, logs: _log_likelihood(observed / f - 1, 10**logs, 0),
                "You have the exponent alone, which a huge sigma would always win. Each density has 1 / sigma.",
            ),
            Mistake(
                "factor 1 / sigma once for each mode",
                lambda observed, f, logs: _log_likelihood(observed / f - 1, 10**logs, 1),
                "You took ln sigma once for each mode. Every residual brings its own, in every row.",
            ),
            Mistake(
                "natural log for base 10",
                lambda observed, f, logs: _log_likelihood(observed / f - 1, np.exp(logs), len(observed)),
                "log_sigmas are to base 10, so the noise levels are 10**log_sigmas.",
            ),
            Mistake(
                "bases mixed",
                lambda observed, f, logs: (
                    _log_likelihood(observed / f - 1, 10**logs, 0) - len(observed) * np.sum(logs)
                ),
                "The log-likelihood is a natural log, so it needs np.log(sigma), and log_sigmas is not that.",
            ),
            Mistake(
                "absolute residuals",
                lambda observed, f, logs: _log_likelihood(observed - f, 10**logs, len(observed)),
                "Your residuals are in Hz, but sigma is a fraction. Divide by the calculated frequency.",
            ),
            Mistake(
                "divided by the observed value",
                lambda observed, f, logs: _log_likelihood(1 - f / observed, 10**logs, len(observed)),
                "Divide each residual by the calculated frequency, not the observed one.",
            ),
            Mistake(
                "constant kept",
                lambda observed, f, logs: (
                    _log_likelihood(observed / f - 1, 10**logs, len(observed))
                    - observed.size * np.log(2 * np.pi) / 2
                ),
                "That is the full log density, which is sound. Here, leave out each residual's sqrt(2 pi).",
            ),
        ],
        hints=[
            "observed / calculated - 1 is the table of residuals. Dividing it by the sigmas works by column.",
            "Each residual contributes -ln(sigma) - r**2 / (2 * sigma**2), with the sigma of its own mode.",
        ],
        praise="A mode that is hard to measure now earns a larger sigma, and with it a smaller say.",
    ),
    Exercise(
        name="mean_sigma",
        may_use=TOOLS,
        key=lambda log_sigma, mass: _mean_sigma(log_sigma, mass, 1),
        cases=[
            Case(log_sigma=[-3.0, -2.0, -1.0], mass=[0.5, 0.4, 0.1]),
            Case(log_sigma=[-1.8, -1.7, -1.6, -1.5, -1.4], mass=[0.02, 0.23, 0.49, 0.22, 0.04]),
        ],
        mistakes=[
            Mistake(
                "prior not changed",
                lambda log_sigma, mass: _mean_sigma(log_sigma, mass, 0),
                "That is the mean under the lesson's prior. Hers gives the wider steps in sigma more weight.",
            ),
            Mistake(
                "Jacobian upside down",
                lambda log_sigma, mass: _mean_sigma(log_sigma, mass, -1),
                "You divided by sigma. A prior that is flat in sigma has more in each higher power of ten.",
            ),
            Mistake(
                "not normalised again",
                lambda log_sigma, mass: np.sum(mass * 100**log_sigma),
                "Your new weights are in the right proportions, but they no longer add up to 1.",
            ),
            Mistake(
                "mean of the logs",
                lambda log_sigma, mass: 10 ** np.average(log_sigma, weights=mass * 10**log_sigma),
                "You averaged the logs and then converted. Convert to sigma first, and average that.",
            ),
        ],
        hints=[
            "Under her prior, how much likelier is sigma to lie between 0.1 and 1 than between 0.01 and 0.1?",
            "The likelihood is the same for both of you, and under a flat prior `mass` is proportional to it.",
            "Her prior gives each grid point a weight proportional to sigma. Multiply, normalise, average.",
        ],
        praise="A narrow posterior hardly notices the change of prior. A broad one is at its mercy.",
    ),
    Exercise(
        name="predict_frequency",
        may_use=TOOLS,
        key=_scaled_fit,
        cases=[
            Case(
                E_runs=[100e3, 125e3, 110e3, 130e3, 105e3],
                nu_runs=[0.0, 0.1, 0.2, 0.3, 0.45],
                f_runs=[653.81, 696.96, 625.97, 653.81, 556.36],
                E=118e3,
                nu=0.25,
            ),
            Case(
                E_runs=[70.0, 210.0, 110.0, 45.0, 190.0, 120.0],
                nu_runs=[0.33, 0.28, 0.4, 0.1, 0.2, 0.05],
                f_runs=[725.5, 1280.9, 886.4, 639.6, 1258.3, 1069.0],
                E=150.0,
                nu=0.15,
            ),
        ],
        rtol=2e-4,  # a cubic through g squared or ln g is as good as one through g
        mistakes=[
            Mistake(
                "E ignored",
                lambda *inputs: _scaled_fit(*inputs, power=0),
                "You fitted the frequencies themselves against nu, but each run had its own E.",
            ),
            Mistake(
                "frequency taken as proportional to E",
                lambda *inputs: _scaled_fit(*inputs, power=1),
                "Frequency goes as the square root of E. Divide out that, and put that back.",
            ),
            Mistake(
                "E not put back",
                lambda *inputs: _scaled_fit(*inputs) / np.sqrt(inputs[3]),
                "That is g(nu). Multiply by the square root of the new E to get a frequency.",
            ),
            Mistake(
                "straight line for cubic",
                lambda *inputs: _scaled_fit(*inputs, degree=1),
                "You fitted a straight line, and g is curved. Ask for degree 3.",
            ),
            Mistake(
                "quadratic for cubic",
                lambda *inputs: _scaled_fit(*inputs, degree=2),
                "You fitted a quadratic. A cubic has four coefficients, and degree 3.",
            ),
        ],
        hints=[
            "Which combination of a run's frequency and its E depends on nu alone?",
            "Each run gives g = f / sqrt(E) at its own nu. Fit those, and remember what you divided out.",
        ],
        praise="A cubic in both E and nu has ten coefficients. Physics cut that to four, and is exact in E.",
    ),
    Exercise(
        name="split_noise",
        may_use=TOOLS,
        key=_split_noise,
        parts=["the bar's sd", "the reading's sd"],
        cases=[
            Case(residuals=[[0.03, 0.02], [-0.01, -0.03], [-0.02, -0.005]]),
            Case(residuals=[[0.012, 0.007], [-0.025, -0.018], [0.004, 0.011], [0.019, 0.01]]),
        ],
        mistakes=[
            Mistake(
                "reading error left in the bar's scatter",
                lambda residuals: (residuals.mean(axis=1).std(ddof=1), _split_noise(residuals)[1]),
                "Your first number is the scatter of the bars' averages, which still holds some reading error.",
            ),
            Mistake(
                "one error in the difference",
                lambda residuals: tuple(np.multiply(_split_noise(residuals), [1, np.sqrt(2)])),
                "Your second number is the scatter of a difference, which holds the errors of two readings.",
            ),
            Mistake(
                "offsets added as if independent",
                lambda residuals: tuple(np.multiply(_split_noise(residuals), [np.sqrt(2), 1])),
                "The sum holds the same offset twice. Doubling a quantity multiplies its variance by four.",
            ),
            Mistake(
                "divisor n for n - 1",
                lambda residuals: _split_noise(residuals, ddof=0),
                "np.var divides by the number of bars unless you give it ddof=1.",
            ),
            Mistake(
                "variances for standard deviations",
                lambda residuals: tuple(np.square(_split_noise(residuals))),
                "Those are the two variances. Return their square roots.",
            ),
        ],
        hints=[
            "Write a bar's residuals as offset + error 1 and offset + error 2. Add them, and subtract them.",
            "The difference has variance 2 * read**2, and the sum 4 * bar**2 + 2 * read**2. Solve for both.",
        ],
        praise="Now you can tell the laboratory what to buy: a better instrument, or time to cut more bars.",
    ),
    Exercise(
        name="cable",
        may_use=TOOLS,
        key=lambda: _cable(_over_sigma(4)),
        parts=["the probability", "the decision"],
        options=["retension", "leave"],
        atol=0.004,
        mistakes=[
            Mistake(
                "sigma fixed at its best value",
                lambda: _cable(lambda squares: np.exp(-squares / (2 * squares.min() / 4))),
                "That is too sure of the tension. Either sigma is fixed at its best value, when it needs an "
                "axis of the grid, or each row has the lesson's -2 ln(sigma). A row here has one residual.",
            ),
            Mistake(
                "factor 1 / sigma left out",
                lambda: _cable(_over_sigma(0)),
                "That is nearly the prior's answer. Without -ln(sigma) for each residual, huge noise wins.",
            ),
            Mistake(
                "prior flat in sigma",
                lambda: _cable(_over_sigma(3)),
                "Three slips give about that: a grid even in sigma and not in log10(sigma), one factor of "
                "1 / sigma too few, or a normal curve put through the posterior's mean and sd. The posterior "
                "is not normal, so add up its own probability below 2,000 kN.",
            ),
        ],
        hints=[
            "Follow the lesson's grid, with two parameters. One observation is a row: mode number, frequency.",
            "Each row contributes -ln(sigma) - r**2 / (2 * sigma**2). The formula needs the tension in newtons.",
            "posterior.expectation(lambda tension, log_sigma: tension < 2000) adds up the risk.",
        ],
        praise="The best fit, 2,057 kN, is above the limit. It is the doubt about sigma that calls the crew out.",
    ),
)
check, hint = tutor.check, tutor.hint
