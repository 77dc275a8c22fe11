"""Checks and hints for assignment 6. Reading on will spoil the exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special, stats

import phmlib
from phmlib import decisions, ringdown
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

WHEELS = phmlib.datasets.load("turbine_wheels")
AGES, INSPECTED, CRACKED = (WHEELS[column].to_numpy() for column in ("age_h", "inspected", "cracked"))
SHARES = (CRACKED + 1) / (INSPECTED + 2)


def tap(frequency: float, seed: int, **settings: float) -> ringdown.Signal:
    """A simulated record, one sample each millisecond. `settings` go to `ringdown.simulate_tap`."""
    samples = int(settings.pop("samples", 64))
    return ringdown.simulate_tap(frequency, np.random.default_rng(seed), samples=samples, **settings)


def _posterior(prior: float, ratio: float) -> float:
    return float(phmlib.bayes_rule([1 - prior, prior], [1, ratio]).posterior[1])


def _trip(prior: float = 0.03, miss: float = 18_000, false_alarm: float = 12_000, sd: float = 25) -> float:
    return decisions.Monitor(400, 320, sd, prior).threshold(miss, false_alarm)


def _density_ratio(healthy: Floats, faulty: Floats, x: float, ddof: int = 1) -> float:
    f0, f1 = (stats.norm.pdf(x, sample.mean(), sample.std(ddof=ddof)) for sample in (healthy, faulty))
    return float(f1 / f0)


def _choice(belief: Floats, costs: Floats) -> tuple[int, float]:
    best = decisions.best_action(belief, costs)
    return best.action, best.cost


def _most_probable(prior: Floats, likelihood: Floats, costs: Floats) -> tuple[int, float]:
    belief = phmlib.bayes_rule(prior, likelihood).posterior
    action = int(costs[:, belief.argmax()].argmin())
    return action, float(costs[action] @ belief)


def _unweighted_results(prior: Floats, chances: Floats, costs: Floats) -> float:
    after = [_choice(phmlib.bayes_rule(prior, row).posterior, costs)[1] for row in chances]
    return _choice(prior, costs)[1] - float(np.mean(after))


def _log_ratio(y: ringdown.Signal, tau: float, noise_sd: float, sound: float, cracked: float) -> float:
    table = ringdown.log_likelihood(y, 1000, noise_sd, [sound, cracked], [tau])
    return float(table[1, 0] - table[0, 0])


def _crack_chance(
    y: ringdown.Signal, tau: float, noise_sd: float, sound: float, cracked: float, prior: float
) -> float:
    return float(special.expit(_log_ratio(y, tau, noise_sd, sound, cracked) + special.logit(prior)))


def _link_risk(mean: float | Floats, sd: float) -> Floats:
    return np.asarray(special.ndtr((900 - mean) / np.hypot(sd, 100)))


def _cost_after_rig(
    noise_sd: float = 100 / 3**0.5, spread: float | None = None, *, doubt: bool = True
) -> float:
    """The expected cost after seeing an average with this noise, whose own sd is `spread`.

    Without `doubt`, each future takes its posterior mean as exact.
    """
    spread = np.hypot(55, noise_sd) if spread is None else spread
    sd = phmlib.normal_update(1123, 55, y=1123, noise_sd=noise_sd).sd
    # Evenly spaced quantiles stand in for random averages, so that the key has no noise of its own.
    surprises = spread * special.ndtri((np.arange(4000) + 0.5) / 4000)
    risks = _link_risk(1123 + surprises * (sd / noise_sd) ** 2, sd if doubt else 0)
    return float(np.minimum(1e6 * risks, 20_000).mean())


def _wheel_worth(shares: Floats = SHARES) -> list[decisions.InformationValue]:
    chances, costs = [[0.05, 0.9], [0.95, 0.1]], [[0, 200_000], [40_000, 40_000]]
    return [decisions.value_of_information([1 - share, share], chances, costs) for share in shares]


def _campaign(values: list[float], price: float = 8000, wheels: Floats = INSPECTED) -> tuple[Floats, float]:
    gains = np.array(values)
    chosen = gains > 8000
    return AGES[chosen], float(wheels[chosen] @ (gains[chosen] - price))


GEARBOX = [[0.0, 9000.0, 60000.0], [800.0, 1500.0, 50000.0], [7000.0, 7000.0, 7000.0]]
OIL_TEST = [[0.85, 0.2, 0.05], [0.13, 0.6, 0.25], [0.02, 0.2, 0.7]]
TOOLS: list[Callable[..., Any]] = [
    phmlib.bayes_rule,
    phmlib.bernoulli_mle,
    phmlib.crack_probability,
    phmlib.describe,
    phmlib.expectation,
    phmlib.fit,
    phmlib.from_moments,
    phmlib.grid_prior,
    phmlib.marginals,
    phmlib.Network,
    phmlib.Node,
    phmlib.normal_update,
    phmlib.rms,
]
DECIDING: list[Callable[..., Any]] = [decisions.best_action, decisions.value_of_information]

tutor = Tutor(
    Exercise(
        name="fleet_probability",
        may_use=[*TOOLS, *DECIDING],
        key=lambda: _posterior(0.015, 9 / (150 / 450)),
        mistakes=[
            Mistake(
                "training set taken as balanced",
                lambda: _posterior(0.015, 9),
                "You took the screen's odds of 9 for the likelihood ratio. That holds only when the "
                "training classes are equal in size. Divide out the training odds first.",
            ),
            Mistake(
                "probability scaled for odds",
                lambda: 0.9 * 0.015 / 0.25,
                "You rescaled the faulty class alone. The healthy class changes its prior too, and the two "
                "must still add up to 1. Working in odds takes care of both.",
            ),
            Mistake(
                "odds for probability",
                lambda: 27 * 0.015 / 0.985,
                "Those are the right odds. Turn them into a probability.",
            ),
            Mistake(
                "fleet share for fleet odds",
                lambda: 27 * 0.015 / (1 + 27 * 0.015),
                "Nearly. The likelihood ratio multiplies the fleet's odds, and 0.015 is its probability.",
            ),
            Mistake(
                "training share for training odds",
                lambda: _posterior(0.015, 9 / 0.25),
                "You divided by the faulty share of the training set. Its odds are faulty to healthy.",
            ),
        ],
        hints=[
            "The screen's odds are the likelihood ratio times the training odds. Only the ratio carries over.",
            "Divide 0.9 / 0.1 by 150 / 450, multiply by the fleet's odds, and turn odds o into o / (1 + o).",
        ],
        praise="You have corrected a classifier without seeing its features or training it again.",
    ),
    Exercise(
        name="trip_pressure",
        may_use=[*TOOLS, *DECIDING],
        key=_trip,
        mistakes=[
            Mistake(
                "whole failure cost for a miss",
                lambda: _trip(miss=30_000),
                "A worn pump costs 12,000 dollars even when it is caught. What does missing it add?",
            ),
            Mistake(
                "shifted the wrong way",
                lambda: 720 - _trip(),
                "That is the right distance from the midpoint, on the wrong side. Wear lowers the pressure, "
                "and a rare fault should make the alarm harder to set off.",
            ),
            Mistake(
                "costs left out",
                lambda: _trip(miss=1, false_alarm=1),
                "That level makes the fewest mistakes, but the two kinds of mistake differ in cost.",
            ),
            Mistake(
                "priors left out",
                lambda: _trip(prior=0.5),
                "That level would suit a fleet in which half of the pumps were worn.",
            ),
            Mistake(
                "share for odds",
                lambda: _trip(prior=0.03 / 1.03),
                "Nearly. Only healthy pumps give false alarms, so weight that cost by their share, 0.97.",
            ),
            Mistake(
                "costs swapped",
                lambda: _trip(miss=12_000, false_alarm=18_000),
                "The costs have changed places. The cost of a miss goes with the prior of a worn pump.",
            ),
        ],
        hints=[
            "Write out the table of costs, and find what each mistake adds to the right action in its column.",
            "The log of the likelihood ratio is the lesson's straight line in x, now sloping down. Find where "
            "it equals the log of the right-hand side of the minimum-risk rule.",
        ],
        praise="The level is far nearer the worn mean, since wear is rare and a miss is not much the dearer error.",
    ),
    Exercise(
        name="fault_probability",
        may_use=[*TOOLS, *DECIDING],
        key=lambda healthy, faulty, prior, x: _posterior(prior, _density_ratio(healthy, faulty, x)),
        cases=[
            Case(healthy=[58.0, 60.0, 62.0, 61.0, 59.0], faulty=[64.0, 72.0, 80.0], prior=0.05, x=64.0),
            Case(healthy=[58.0, 60.0, 62.0, 61.0, 59.0], faulty=[64.0, 72.0, 80.0], prior=0.05, x=53.0),
            Case(healthy=[3.1, 2.6, 3.5], faulty=[2.0, 2.4, 1.7, 2.2], prior=0.2, x=2.3),
        ],
        mistakes=[
            Mistake(
                "training fractions as priors",
                lambda healthy, faulty, prior, x: _posterior(
                    faulty.size / (healthy.size + faulty.size), _density_ratio(healthy, faulty, x)
                ),
                "You weighted the classes by their numbers of examples. Use the fleet's `prior`.",
            ),
            Mistake(
                "priors left out",
                lambda healthy, faulty, prior, x: _posterior(0.5, _density_ratio(healthy, faulty, x)),
                "You compared the two densities alone. Multiply each by its class's prior first.",
            ),
            Mistake(
                "divisor n for n - 1",
                lambda healthy, faulty, prior, x: _posterior(prior, _density_ratio(healthy, faulty, x, 0)),
                "Your standard deviations divide by n, as np.std does unless you give it ddof=1.",
            ),
            Mistake(
                "1 / sigma dropped",
                lambda healthy, faulty, prior, x: _posterior(
                    prior, _density_ratio(healthy, faulty, x) * faulty.std(ddof=1) / healthy.std(ddof=1)
                ),
                "You kept only the exponentials. The 1 / sigma in front of a normal density no longer "
                "cancels when the classes have different scatter.",
            ),
        ],
        hints=[
            "Each class gets its own mean and standard deviation, so the lesson's straight line will not do.",
            "Find the height of each fitted density at x. Those are the two likelihoods for Bayes' rule.",
        ],
        praise="Try the question's bearings at 53 degrees, cooler than any example. The solution explains the result.",
    ),
    Exercise(
        name="what_to_do",
        may_use=TOOLS,
        key=lambda prior, likelihood, costs: _choice(phmlib.bayes_rule(prior, likelihood).posterior, costs),
        parts=["the action", "its expected cost"],
        cases=[
            Case(prior=[0.9, 0.08, 0.02], likelihood=[0.13, 0.6, 0.25], costs=GEARBOX),
            Case(prior=[0.9, 0.08, 0.02], likelihood=[0.02, 0.2, 0.7], costs=GEARBOX),
            Case(
                prior=[0.7, 0.3], likelihood=[2.5, 0.1], costs=[[0.0, 900.0], [60.0, 400.0], [200.0, 200.0]]
            ),
        ],
        mistakes=[
            Mistake(
                "acted on the most probable state",
                _most_probable,
                "You chose the action that suits the most probable state. A less likely state can matter "
                "more: average each action's costs over all of them.",
            ),
            Mistake(
                "posterior not normalised",
                lambda prior, likelihood, costs: (
                    int((costs @ (prior * likelihood)).argmin()),
                    (costs @ (prior * likelihood)).min(),
                ),
                "The action is right, but your weights do not add up to 1. Divide prior times likelihood "
                "by its total.",
            ),
            Mistake(
                "reading ignored",
                lambda prior, likelihood, costs: _choice(prior, costs),
                "That is the best action before the reading. Update the prior first.",
            ),
            Mistake(
                "prior ignored",
                lambda prior, likelihood, costs: _choice(likelihood / likelihood.sum(), costs),
                "You weighted the states by their likelihoods alone, as if all were equally common.",
            ),
        ],
        hints=[
            "First find the posterior of each state. Each action's expected cost is then a weighted sum of its row.",
            "costs * posterior weights every row by broadcasting. Along which axis must you then add?",
        ],
        praise="The first gearbox is probably sound, and its oil should be changed all the same.",
    ),
    Exercise(
        name="survey_value",
        may_use=[*TOOLS, decisions.best_action],
        key=lambda *tables: decisions.value_of_information(*tables).value,
        atol=1e-6,
        cases=[
            Case(prior=[0.9, 0.08, 0.02], chances=OIL_TEST, costs=GEARBOX),
            Case(prior=[0.6, 0.25, 0.15], chances=[[0.9, 0.5, 0.1], [0.1, 0.5, 0.9]], costs=GEARBOX),
            Case(prior=[0.3, 0.7], chances=[[0.8, 0.3], [0.2, 0.7]], costs=[[0.0, 500.0], [40.0, 40.0]]),
        ],
        mistakes=[
            Mistake(
                "cost for value",
                lambda *tables: decisions.value_of_information(*tables).cost_with,
                "That is the expected cost with the survey. Its value is what it saves.",
            ),
            Mistake(
                "perfect information",
                lambda *tables: decisions.value_of_information(*tables).perfect_value,
                "That is the value of learning the state itself. You will learn only the result, and must "
                "choose one action for each result.",
            ),
            Mistake(
                "results weighted equally",
                _unweighted_results,
                "You gave every result the same weight. Weight each by its total probability.",
            ),
            Mistake(
                "compared with doing nothing",
                lambda prior, chances, costs: (
                    costs[0] @ prior - decisions.value_of_information(prior, chances, costs).cost_with
                ),
                "You measured the saving against action 0. Without the survey you would still take the best "
                "action for the prior, which may be another.",
            ),
            Mistake(
                "one action for every result",
                lambda *_: 0.0,
                "If you average over the results before choosing, you are back at the prior and the survey "
                "seems worthless. Choose the cheapest action for each result, and then average.",
            ),
        ],
        hints=[
            "Loop over the rows of `chances`. Each is the likelihood of one result, as in exercise 4.",
            "Each result needs two numbers: its total probability, and the least expected cost after it.",
            "Add up sum(prior * row) times the least expected cost after that row, and take the total from "
            "the least expected cost under the prior.",
        ],
        praise="The same few lines price any test with a list of results, before a single sample is taken.",
    ),
    Exercise(
        name="rig_value",
        may_use=[*TOOLS, *DECIDING],
        key=lambda: 20_000 - _cost_after_rig(),
        rtol=0.03,
        mistakes=[
            Mistake(
                "perfect information",
                lambda: 20_000 - _cost_after_rig(noise_sd=1e-3),
                "You chose as if the true mean had been revealed. The plant sees only three specimens.",
            ),
            Mistake(
                "posterior mean taken as exact",
                lambda: 20_000 - _cost_after_rig(doubt=False),
                "You gave the fitted link an sd of 100. After three more specimens the mean is still in "
                "doubt, so use the predictive sd, which includes the posterior's.",
            ),
            Mistake(
                "compared with keeping the link",
                lambda: 1e6 * _link_risk(1123, 55) - _cost_after_rig(),
                "You measured the saving against keeping the link. Is that the best action without more tests?",
            ),
            Mistake(
                "cost for value",
                _cost_after_rig,
                "That is the expected cost after testing. Subtract it from the least expected cost today.",
            ),
            Mistake(
                "true mean held fixed",
                lambda: 20_000 - _cost_after_rig(spread=100 / 3**0.5),
                "Your specimens all come from a mean of exactly 1,123. Draw a true mean for each future first.",
            ),
            Mistake(
                "one specimen for three",
                lambda: 20_000 - _cost_after_rig(noise_sd=100),
                "That is the value of one specimen. An average of three has standard deviation 100 / sqrt(3).",
            ),
        ],
        hints=[
            "For each future, draw a true mean, then the average of three specimens, and update as in lesson 5b.",
            "Each future ends with its own posterior mean, and all share one posterior sd. What risk does the "
            "predictive give in each, and which action is then cheaper?",
            "Keeping the link then costs 1e6 * stats.norm.cdf(900, new_mean, sqrt(new_sd**2 + 100**2)). Take "
            "np.minimum of that and 20,000, average, and subtract from the cheaper of today's two costs.",
        ],
        praise="Three more specimens are worth buying at up to about 1,600 dollars each.",
    ),
    Exercise(
        name="campaign",
        may_use=[*TOOLS, *DECIDING],
        key=lambda: _campaign([worth.value for worth in _wheel_worth()]),
        parts=["the ages", "the saving"],
        mistakes=[
            Mistake(
                "compared with doing nothing",
                lambda: _campaign(
                    [
                        200_000 * share - worth.cost_with
                        for share, worth in zip(SHARES, _wheel_worth(), strict=True)
                    ]
                ),
                "You assumed that an uninspected wheel always runs. The oldest would be replaced unseen.",
            ),
            Mistake(
                "price not deducted",
                lambda: _campaign([worth.value for worth in _wheel_worth()], price=0),
                "Those are the right groups, but the saving must be net of the inspections' price.",
            ),
            Mistake(
                "one wheel in each group",
                lambda: _campaign([worth.value for worth in _wheel_worth()], wheels=np.ones(AGES.size)),
                "Those are the right groups, but that is the saving on one wheel from each. Count them all.",
            ),
            Mistake(
                "raw shares",
                lambda: _campaign([worth.value for worth in _wheel_worth(CRACKED / INSPECTED)]),
                "You used cracked / inspected as the prior. Add 1 above the line and 2 below it.",
            ),
            Mistake(
                "perfect information",
                lambda: _campaign([worth.perfect_value for worth in _wheel_worth()]),
                "That plan is for an inspection that never errs. This one has misses and false calls.",
            ),
        ],
        hints=[
            "Find the value of inspecting one wheel in each group, and compare it with the price.",
            "A chosen group saves (value - 8000) times its number of wheels. A hit has chances 0.05 and 0.9.",
        ],
        praise="The inspections go to the wheels whose fate is in doubt, and skip two of the three worst groups.",
    ),
    Exercise(
        name="crack_chance",
        may_use=[*TOOLS, ringdown.simulate_tap],
        key=_crack_chance,
        cases=[
            Case(y=tap(203.5, 4), tau=0.015, noise_sd=0.1, sound=205.0, cracked=202.0, prior=0.09),
            Case(
                y=tap(118, 5, decay_time=0.008, noise_sd=0.3, samples=40),
                tau=0.008,
                noise_sd=0.3,
                sound=125.0,
                cracked=117.0,
                prior=0.3,
            ),
            Case(
                y=tap(204.4, 9, amplitude=2), tau=0.015, noise_sd=0.1, sound=205.0, cracked=204.0, prior=0.02
            ),
        ],
        mistakes=[
            Mistake(
                "turned forwards",
                lambda y, *rest: _crack_chance(y.conj(), *rest),
                "You turned the samples forwards, which spins them faster. The exponent needs a minus sign.",
            ),
            Mistake(
                "samples not weighted",
                lambda y, tau, *rest: _crack_chance(y, 1e12, *rest),
                "You gave every sample the same weight, as the DFT does. Weight each by exp(-t / tau).",
            ),
            Mistake(
                "weights in S only",
                lambda y, tau, *rest: _crack_chance(y * np.exp(np.arange(y.size) / 1000 / tau), tau, *rest),
                "Your S has the weights, but your B is the plain Fourier sum. Weight each sample in it too.",
            ),
            Mistake(
                "time in milliseconds",
                lambda *inputs: inputs[-1],
                "That is the prior, unchanged, so both frequencies scored the same. Are your times in "
                "milliseconds? With Hz and `tau` they must be in seconds.",
            ),
            Mistake(
                "prior left out",
                lambda *inputs: special.expit(_log_ratio(*inputs[:-1])),
                "That would be right if cracked and sound parts were equally common. Bring in the prior.",
            ),
            Mistake(
                "2 missing from the exponent",
                lambda y, tau, noise_sd, *rest: _crack_chance(y, tau, noise_sd / 2**0.5, *rest),
                "Your log-likelihoods are twice too large. The divisor is 2 sigma^2 S.",
            ),
            Mistake(
                "probability of sound",
                lambda *inputs: 1 - _crack_chance(*inputs),
                "That is the probability that the part is sound.",
            ),
        ],
        hints=[
            "This is the lesson's grid with two frequencies and one decay time. The 1 / S in front cancels.",
            "The formula's exponent, at each frequency, is that class's log-likelihood. Work in odds from there.",
            "With t = np.arange(len(y)) / 1000, find |B|^2 / (2 sigma^2 S) at each frequency. Subtract the "
            "sound one from the cracked one before calling np.exp: that gives the likelihood ratio.",
        ],
        praise="A hit or a clear would have hidden how close the call was. This keeps all that the record says.",
    ),
)
check, hint = tutor.check, tutor.hint
