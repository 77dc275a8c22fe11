"""Slips that users make, tried through the public functions that must explain them."""

import numpy as np
import pandas as pd
import pytest

from phmlib import (
    Network,
    Node,
    assessment,
    calibration,
    decisions,
    design,
    evidence,
    fuzzy,
    hindsight,
    mixtures,
    normal,
    prognosis,
    reading,
    ringdown,
    slice_sampling,
    strength,
)
from phmlib.bar import Bar
from phmlib.crack_growth import CrackPath, Fleet, cycles_to, fit_path

RNG = np.random.default_rng(1)
FLEET = Fleet([-5.6, 2.6], [[0.04, -0.02], [-0.02, 0.075]], 0.007)
PATH = CrackPath([0, 10], [0.9, 0.93])
NETWORK = Network([Node("crack", 0.2)])


def weigh(t=(1, 2), y=(1, 2), noise_sd=1):
    return evidence.weigh_power_laws(t, y, [1, 2], prior_mean=1, prior_sd=1, noise_sd=noise_sd)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: prognosis.forecast(PATH, FLEET, 1.6), "what fleet_prior"),
        (lambda: prognosis.leave_one_out(PATH, 1.6), "paths must be a list"),
        (lambda: fit_path([0.9, 1.0]), "a CrackPath"),
        (lambda: Fleet([-5.6, 2.6], [0.04, 0.075], 0.007), "2 by 2"),
        (lambda: Fleet([-5.6, 2.6], [[0.04, 0.5], [0.5, 0.075]], 0.007), "correlation"),
        (lambda: Fleet([-5.6, 2.6], [[0.04, 0], [-0.02, 0.075]], 0.007), "symmetric"),
        (lambda: hindsight.retirement_age([{}], 0.01, 10, 120), "one unit's"),
        (lambda: hindsight.alpha_lambda({np.nan: 1, 40: 70}, 100, 0.2, 0.5), "An age in predicted"),
        (lambda: reading.in_plain_words([1, 2, 3]), "what assess"),
        (lambda: assessment.assess([1, 2, 4]).age_when_failed(50), "between 0 and 1"),
        (lambda: Network([fuzzy.FuzzyNode("a", 0.5)]), "must be a Node"),
        (lambda: fuzzy.FuzzyProbability(NETWORK.nodes, "crack"), "must be a FuzzyNode"),
        (lambda: NETWORK.probability("crack", given="crack"), "given must be a dict"),
        (lambda: NETWORK.probability({}), "no event"),
        (lambda: Node("crack", [0.2, 0.8]), "one number"),
        (lambda: Bar(density=[600, 700]), "one number"),
        (lambda: calibration.least_squares([154, 634], Bar()), "must be a function"),
        (lambda: slice_sampling.sample(lambda x: -x * x, {"y": (0, 1)}, rng=RNG), "lambda y"),
        (lambda: slice_sampling.sample(lambda x: -x * x, {"x": (0, 1)}, rng=1), "default_rng"),
        (lambda: ringdown.simulate_tap(205, 1), "default_rng"),
        (lambda: mixtures.fit_mixture([1, 2, 4], 1, min_sd=0.1, rng=1), "default_rng"),
        (lambda: cycles_to([1, 2], [-5, -5, -5], 2, 0.9), "shapes do not match"),
        (lambda: design.separation([1, 2], 1, [1, 2, 3], 1), "shapes do not match"),
    ],
)
def test_a_slip_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("unit", [1e-200, 1e200])
@pytest.mark.parametrize(
    "call",
    [
        lambda unit: strength.margin_index(normal(500 * unit, 40 * unit), normal(350 * unit, 30 * unit)),
        lambda unit: mixtures.mixture([1], [unit], [unit]),
        lambda unit: mixtures.fit_mixture([unit, 2 * unit, 4 * unit], 1, min_sd=unit, rng=RNG),
        lambda unit: weigh(noise_sd=unit),
        lambda unit: weigh(t=[unit, 1 / unit]),
        lambda unit: ringdown.log_likelihood([unit, unit * 1j, -unit], 1000, unit, [250], [0.01]),
        lambda unit: decisions.Monitor(0, unit, unit, 0.5),
        lambda unit: slice_sampling.sample(lambda x: -((x / unit) ** 2), {"x": (0, unit)}, rng=RNG),
    ],
)
def test_a_unit_whose_square_is_no_float_is_refused(call, unit):
    with pytest.raises(ValueError, match="a unit"):
        call(unit)


def test_a_series_is_read_by_position():
    shuffled = Fleet(pd.Series(FLEET.mean, index=[1, 0]), FLEET.covariance, FLEET.noise_sd)
    assert (
        prognosis.forecast(shuffled, PATH, 1.6).interval() == prognosis.forecast(FLEET, PATH, 1.6).interval()
    )
    E, nu = pd.Series([1e5, 1.2e5], index=[1, 0]), pd.Series([0.0, 0.25])
    assert calibration.shear_modulus(E, nu).tolist() == [50_000, 48_000]
    assert Bar().torsion(E, nu).tolist() == [Bar().torsion(1e5, 0), Bar().torsion(1.2e5, 0.25)]
