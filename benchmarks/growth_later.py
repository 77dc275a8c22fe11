"""Jobs that show how time and memory grow, for the modules of lessons 5a to 14. All the data are simulated.

`JOBS` maps a label to (usual size, a function of the size that returns the call to be timed). Where the work
doubles with each factor or node, the size is the number of runs or cases. `FIXED` names what has no size.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from phmlib import (
    assessment,
    bar,
    calibration,
    crack_growth,
    decisions,
    design,
    detection,
    diagnostics,
    evidence,
    fuzzy,
    hindsight,
    maximum_entropy,
    mixtures,
    network,
    normal,
    prognosis,
    reading,
    regression,
    replacement,
    ringdown,
    slice_sampling,
    strength,
    weibull,
)
from phmlib.validation import Floats

Call = Callable[[], object]
JOBS: dict[str, tuple[int, Callable[[int], Call]]] = {}

BAR = bar.Bar()
FLEET = crack_growth.Fleet(np.array([-5.6, 2.6]), np.array([[0.04, -0.02], [-0.02, 0.075]]), 0.007)
MONITOR = decisions.Monitor(2, 4, sd=0.5, prior_faulty=0.02)
VAGUE = fuzzy.Triangle(0.1, 0.2, 0.4)


def job(label: str, size: int, function: Callable[..., object], inputs: Callable[[int], Any]) -> None:
    """`inputs(size)` gives the arguments of `function`, and is not timed."""
    JOBS[label] = size, lambda n: partial(function, *inputs(n))


def rng() -> np.random.Generator:
    return np.random.default_rng(1)


def uniform(*shape: int) -> Floats:
    return rng().uniform(0.1, 1, shape)


def even(n: int) -> Floats:
    return np.full(n, 1 / n)


def doublings(n: int) -> int:
    return round(float(np.log2(n)))


def lives(n: int) -> tuple[Floats, Any]:
    ages = 100 * rng().weibull(2, n)
    return np.minimum(ages, 120), ages < 120


def frequencies(n: int) -> tuple[Floats, calibration.Model]:
    return np.array(BAR.formulas(110_000, 0.17)) * rng().normal(1, 0.02, (n, 2)), BAR.formulas


def paths(units: int, readings: int = 5) -> list[crack_growth.CrackPath]:
    random, ages = rng(), np.linspace(0, 60, readings)
    constants = random.multivariate_normal(FLEET.mean, FLEET.covariance, units)
    curves = [crack_growth.crack_length(ages, ln_c, m, 0.9) for ln_c, m in constants]
    return [crack_growth.CrackPath(ages, random.normal(a, 0.004 * (ages > 0))) for a in curves]


def history(n: int) -> dict[float, prognosis.Forecast]:
    return dict.fromkeys(np.arange(n).tolist(), prognosis.forecast(FLEET, paths(1)[0], 1.6))


def trial(n: int) -> tuple[Floats, Any]:
    sizes = np.geomspace(0.3, 5, n)
    return sizes, rng().random(n) < special.expit(4 * np.log(sizes / 1.2))


def chain(nodes: int, node: Any = network.Node, if_true: object = 0.9) -> list[Any]:
    later = [node(str(i), {True: if_true, False: 0.1}, str(i - 1)) for i in range(1, nodes)]
    return [node("0", 0.2), *later]


def regimes(n: int) -> Floats:
    return rng().normal(4 * (np.arange(n) % 3), 1)


def blend(components: int) -> mixtures.Mixture:
    return mixtures.mixture(even(components), np.arange(components), uniform(components))


def tap(samples: int = 64, pitches: int = 200, decays: int = 40) -> tuple[object, ...]:
    y = ringdown.simulate_tap(205, rng(), samples=samples)
    return y, 1000, 0.1, np.linspace(195, 215, pitches), np.linspace(0.005, 0.04, decays)


def sample(parameters: int, chains: int, draws: int) -> slice_sampling.Samples:
    def log_density(**point: Floats) -> Any:
        return -sum(x**2 for x in point.values()) / 2

    start = {f"x{i}": (-5, 5) for i in range(parameters)}
    return slice_sampling.sample(log_density, start, rng=rng(), chains=chains, draws=draws, progress=False)


function: Any

job("assessment.assess, n lives", 1000, assessment.assess, lives)
for name, function in {
    "assessment.Assessment.rows": assessment.Assessment.rows,
    "assessment.Assessment.age_when_failed": lambda result: result.age_when_failed(0.5),
    "reading.findings": lambda result: list(reading.findings(result)),
    "reading.in_plain_words": reading.in_plain_words,
    "reading.replacement_advice": lambda result: reading.replacement_advice(result, 100, 1000),
}.items():
    job(f"{name}, n lives", 1000, function, lambda n: [assessment.assess(*lives(n))])

for name, function in {
    "bar.Bar.formulas": BAR.formulas,
    "calibration.shear_modulus": calibration.shear_modulus,
    "calibration.fit_surrogate": calibration.fit_surrogate(BAR.formulas),
}.items():
    job(f"{name}, n points", 10_000, function, lambda n: (1e5 * uniform(n), 0.4 * uniform(n)))
for function in (calibration.least_squares, calibration.log_posterior, calibration.grid_posterior):
    job(f"calibration.{function.__name__}, n specimens", 2, function, frequencies)

for function in (crack_growth.cycles_to, crack_growth.crack_length):
    job(
        f"crack_growth.{function.__name__}, n values", 200_000, function, lambda n: (1.6, -5, uniform(n), 0.9)
    )
job(
    "crack_growth.paris_curve, n values",
    200_000,
    lambda m: crack_growth.paris_curve(-5, m, 0.9)(10),
    lambda n: [uniform(n)],
)
job("crack_growth.CrackPath, n readings", 13, crack_growth.CrackPath, lambda n: (np.arange(n), uniform(n)))
job("crack_growth.fit_path, n readings", 13, crack_growth.fit_path, lambda n: paths(1, n))
job(
    "crack_growth.fleet_prior, n units",
    20,
    crack_growth.fleet_prior,
    lambda n: [[crack_growth.fit_path(path) for path in paths(n)]],
)
job("prognosis.forecast, n readings", 13, prognosis.forecast, lambda n: (FLEET, paths(1, n)[0], 1.6))
job("prognosis.leave_one_out, n units", 21, prognosis.leave_one_out, lambda n: (paths(n), 1.6))
job("prognosis.leave_one_out, n readings", 5, prognosis.leave_one_out, lambda n: (paths(8, n), 1.6))

job("hindsight.coverage, n units", 21, hindsight.coverage, lambda n: (50, 110, *lives(n)))
job("hindsight.fleet_cost, n units", 21, hindsight.fleet_cost, lambda n: (80, *lives(n), 1, 20))
job(
    "hindsight.alpha_lambda, n inspections",
    13,
    hindsight.alpha_lambda,
    lambda n: ({age: n - age for age in range(n)}, n, 0.2, 0.5),
)
job(
    "hindsight.retirement_age, n inspections", 13, hindsight.retirement_age, lambda n: (history(n), 0.5, 1, n)
)

job("decisions.best_action, n states", 10, decisions.best_action, lambda n: (even(n), uniform(3, n)))
job(
    "decisions.value_of_information, n results",
    100,
    decisions.value_of_information,
    lambda n: (even(2), np.full((n, 2), 1 / n), uniform(3, 2)),
)
job(
    "decisions.Monitor.fault_probability, n readings", 1000, MONITOR.fault_probability, lambda n: [uniform(n)]
)
job("decisions.Monitor.risk, n thresholds", 1000, MONITOR.risk, lambda n: (uniform(n), 20, 1))

job("design.factorial, n runs", 16, design.factorial, lambda n: [doublings(n)])
job(
    "design.main_effects, n runs",
    16,
    design.main_effects,
    lambda n: (design.factorial(doublings(n)), uniform(2 ** doublings(n))),
)
job("design.separation, n tests", 1000, design.separation, lambda n: (uniform(n), 1, 2, uniform(n)))
job(
    "design.d_optimal, n designs",
    5000,
    design.d_optimal,
    lambda n: (uniform(round((2 * n) ** 0.5), 2), 2),  # pairs of candidates
)

for function in (detection.fit_logistic, detection.fit_pod):
    job(f"detection.{function.__name__}, n flaws", 60, function, trial)
job(
    "detection.PodCurve.bound, n flaws",
    60,
    detection.PodCurve.bound,
    lambda n: [detection.fit_pod(*trial(n))],
)
job("detection.PodCurve.pod, n sizes", 40_000, detection.fit_pod(*trial(60)).pod, lambda n: [uniform(n)])
job(
    "detection.LogisticFit.probability, n values",
    1000,
    detection.fit_logistic(*trial(60)).probability,
    lambda n: [uniform(n)],
)

for function in (diagnostics.r_hat, diagnostics.effective_sample_size, diagnostics.monte_carlo_error):
    job(f"diagnostics.{function.__name__}, n draws", 1000, function, lambda n: [uniform(32, n)])
job("slice_sampling.sample, n parameters", 1, sample, lambda n: (n, 32, 200))
job("slice_sampling.sample, n chains", 32, sample, lambda n: (3, n, 200))
job("slice_sampling.sample, n draws", 200, sample, lambda n: (3, 32, n))

weigh = partial(evidence.weigh_power_laws, prior_mean=1, prior_sd=0.5, noise_sd=0.4)
job("evidence.weigh_power_laws, n readings", 20, weigh, lambda n: (uniform(n), uniform(n), [0.5, 1, 1.5]))
job("evidence.weigh_power_laws, n laws", 3, weigh, lambda n: (uniform(20), uniform(20), uniform(n)))
job("evidence.model_probabilities, n models", 3, evidence.model_probabilities, lambda n: [uniform(n)])

fit_mixture = partial(mixtures.fit_mixture, min_sd=0.2)
job("mixtures.fit_mixture, n values", 400, lambda x: fit_mixture(x, 3, rng=rng()), lambda n: [regimes(n)])
job("mixtures.fit_mixture, n components", 1, lambda c: fit_mixture(regimes(400), c, rng=rng()), lambda n: [n])
job("mixtures.mixture, n components", 3, blend, lambda n: [n])
job("mixtures.Mixture.quantile, n components", 3, mixtures.Mixture.quantile, lambda n: (blend(n), 0.05))
for function in (blend(3).logpdf, blend(3).pdf, blend(3).cdf):
    job(f"mixtures.Mixture.{function.__name__}, n values", 1000, function, lambda n: [regimes(n)])

job(
    "network.Network.probability, n cases",
    64,
    network.Network.probability,
    lambda n: (network.Network(chain(doublings(n))), "0", {str(doublings(n) - 1): True}),
)
job("fuzzy.Triangle.membership, n values", 1000, VAGUE.membership, lambda n: [uniform(n)])
job(
    "fuzzy.FuzzyProbability.cut, n corners",
    8,
    fuzzy.FuzzyProbability.cut,
    lambda n: (
        fuzzy.FuzzyProbability(chain(doublings(n) + 1, fuzzy.FuzzyNode, VAGUE), "0", {"1": True}),
        0.5,
    ),
)

job("maximum_entropy.match_means, n states", 100, maximum_entropy.match_means, lambda n: (range(n), n / 4))
job(
    "maximum_entropy.extend_pairs, n triples",
    1000,
    maximum_entropy.extend_pairs,
    lambda n: [np.ones((round(n ** (1 / 3)),) * 2)],
)

job("regression.least_squares, n rows", 1000, regression.least_squares, lambda n: (uniform(n, 4), uniform(n)))
job(
    "regression.least_squares, n terms",
    4,
    regression.least_squares,
    lambda n: (uniform(500, n), uniform(500)),
)
job("regression.fit_surface, n runs", 100, regression.fit_surface, lambda n: (uniform(3, n), uniform(n)))
job(
    "regression.Surface.predict, n points",
    100_000,
    partial(regression.fit_surface(list(uniform(3, 100)), uniform(100)).predict, extrapolate=True),
    lambda n: uniform(3, n),
)

job(
    "replacement_cost_rate, n ages",
    200,
    replacement.replacement_cost_rate,
    lambda n: (weibull(2, 1), uniform(n), 1, 10),
)
job(
    "strength.failure_probability, n loads",
    2,
    strength.failure_probability,
    lambda n: (normal(300, 45), *(normal(180 - i, 30) for i in range(n))),
)

job("ringdown.simulate_tap, n samples", 64, tap, lambda n: [n])
job("ringdown.dft_peak, n points", 4096, ringdown.dft_peak, lambda n: (*tap()[:2], n))
for function in (ringdown.log_likelihood, ringdown.fit):
    job(f"ringdown.{function.__name__}, n samples", 64, function, tap)
    job(f"ringdown.{function.__name__}, n frequencies", 200, function, lambda n: tap(pitches=n))
    job(f"ringdown.{function.__name__}, n decay times", 40, function, lambda n: tap(decays=n))

FIXED = {
    "assessment.rounded",
    "bar.Bar.solid",
    "calibration.synthetic_frequencies",
    "decisions.Monitor.threshold",
    "detection.PodCurve.size_at",
    "fuzzy.Triangle.cut",
    "prognosis.Forecast.interval",
    "prognosis.Forecast.quantile",
    "prognosis.Forecast.risk",
    "age_replacement",
    "strength.margin_index",
    "strength.reliability_index",
    "strength.required_area",
}
