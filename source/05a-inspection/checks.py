"""Checks and hints for assignment 5a. Reading on will spoil the exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import phmlib
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

Flags = NDArray[np.bool_]


def casting_trial() -> tuple[Flags, Flags, Flags, Flags]:
    """A made-up trial of 1,200 castings: which are cracked, and which give a hit by dye, magnet and X-ray."""
    outcomes = np.indices((2, 2, 2, 2)).reshape(4, -1).T == 1
    sound, cracked = [906, 38, 5, 1, 18, 2, 28, 2], [1, 3, 2, 14, 1, 5, 26, 148]
    castings = np.random.default_rng(5).permutation(np.repeat(outcomes, sound + cracked, axis=0))
    return castings[:, 0], castings[:, 1], castings[:, 2], castings[:, 3]


def _posterior(prior: float, if_cracked: float, if_sound: float) -> float:
    return float(phmlib.bayes_rule([prior, 1 - prior], [if_cracked, if_sound]).posterior[0])


def _ratios(pods: Floats, false_calls: Floats, hits: Flags) -> Floats:
    return np.where(hits, pods / false_calls, (1 - pods) / (1 - false_calls))


def _updated(prior: float, ratios: Floats) -> float:
    return _posterior(prior, float(np.prod(ratios)), 1)


def _this_and_next(rates: Floats, weights: Floats, pod: float, false_call: float) -> tuple[float, float]:
    revised = phmlib.bayes_rule(weights, rates * pod + (1 - rates) * false_call).posterior
    return _posterior(float(weights @ rates), pod, false_call), float(revised @ rates)


def _gearbox(worn_if_low: float = 0.30, worn_if_full: float = 0.02) -> phmlib.Network:
    hot: dict[tuple[bool, ...], float] = {
        (True, True): 0.95,
        (True, False): 0.50,
        (False, True): 0.60,
        (False, False): 0.01,
    }
    return phmlib.Network(
        [
            phmlib.Node("low", 0.04),
            phmlib.Node("worn", {True: worn_if_low, False: worn_if_full}, parents="low"),
            phmlib.Node("hot", hot, parents=["low", "worn"]),
            phmlib.Node("noisy", {True: 0.85, False: 0.05}, parents="worn"),
        ]
    )


HOT_AND_QUIET = {"hot": True, "noisy": False}
WORN = _gearbox().probability("worn")


def _after_dye_and(method: str, prior: float = 0.004, *, independent: bool = False) -> tuple[str, float]:
    cracked, dye, magnet, xray = casting_trial()
    second = {"magnet": magnet, "xray": xray}[method]
    if_cracked, if_sound = (
        dye[group].mean() * second[group].mean() if independent else (dye & second)[group].mean()
        for group in (cracked, ~cracked)
    )
    return method, _posterior(prior, if_cracked, if_sound)


METHODS = ["magnet", "xray"]
# From exercise 4 on, applying the rule is one step of the work and no longer the whole of it.
RULES: list[Callable[..., Any]] = [
    phmlib.bayes_rule,
    phmlib.crack_probability,
    phmlib.Network,
    phmlib.Node,
]
TOOLS: list[Callable[..., Any]] = [phmlib.bernoulli_mle, phmlib.independent_joint, phmlib.marginals]

tutor = Tutor(
    Exercise(
        name="hit_rate",
        may_use=TOOLS,
        key=lambda: phmlib.bayes_rule([0.03, 0.01, 0.96], [0.55, 0.98, 0.04]).evidence,
        mistakes=[
            Mistake(
                "states not exhaustive",
                lambda: 0.03 * 0.55 + 0.01 * 0.98,
                "Those are the hits on cracked welds. The states must cover every weld, and sound ones "
                "give hits too.",
            ),
            Mistake(
                "false calls not weighted",
                lambda: 0.03 * 0.55 + 0.01 * 0.98 + 0.04,
                "You applied the false-call rate to all the welds. It applies only to the share that is sound.",
            ),
            Mistake(
                "plain mean of the likelihoods",
                lambda: (0.55 + 0.98 + 0.04) / 3,
                "That treats the three states as equally common. Weight each by its share of the welds.",
            ),
            Mistake(
                "percentage for fraction",
                lambda: 6.47,
                "That is the percentage. Give a fraction, between 0 and 1.",
            ),
        ],
        hints=[
            "Draw a tree for 10,000 welds. It has three branches, and each ends in some hits.",
            "Add up P(hit | state) * P(state) over short crack, long crack and sound.",
        ],
        praise="About 65 welds in 1,000 will give a hit, and 38 of those will be sound.",
    ),
    Exercise(
        name="real_share",
        may_use=TOOLS,
        key=lambda: _posterior(0.005, 54 / 60, 7 / 140),
        mistakes=[
            Mistake(
                "trial's base rate used",
                lambda: 54 / 61,
                "That is the share of real hits in the trial, where 30% of the bolts were cracked. Take only "
                "the POD and the false-call rate from the trial.",
            ),
            Mistake(
                "conditional reversed",
                lambda: 54 / 60,
                "That is P(hit | crack), the POD. We have seen the hit, and want P(crack | hit).",
            ),
            Mistake(
                "false calls over all parts",
                lambda: _posterior(0.005, 54 / 60, 7 / 200),
                "Only a sound bolt can give a false call, so divide the 7 by the number of sound bolts.",
            ),
            Mistake(
                "false calls not weighted",
                lambda: 0.9 * 0.005 / (0.9 * 0.005 + 0.05),
                "Nearly. In the total, weight the false-call rate by the share of bolts that are sound.",
            ),
            Mistake(
                "odds for probability",
                lambda: 18 * 0.005 / 0.995,
                "Those are the posterior odds. Turn odds o into a probability with o / (1 + o).",
            ),
        ],
        hints=[
            "The trial tells you about the tester, and the bridge supplies the prior.",
            "Find the POD from the 60 cracked bolts and the false-call rate from the 140 sound ones. Then "
            "divide pod * prior by the total probability of a hit.",
        ],
        praise="One hit in twelve is real on the bridge, though nearly nine in ten were real in the trial.",
    ),
    Exercise(
        name="after_silence",
        may_use=TOOLS,
        key=lambda prior, alarm: phmlib.bayes_rule(prior, 1 - alarm).posterior,
        cases=[
            Case(prior=[0.7, 0.2, 0.1], alarm=[0.1, 0.5, 0.9]),
            Case(prior=[0.9, 0.05, 0.03, 0.02], alarm=[0.02, 0.3, 0.8, 1.0]),
        ],
        mistakes=[
            Mistake(
                "updated on the wrong result",
                lambda prior, alarm: phmlib.bayes_rule(prior, alarm).posterior,
                "That is the posterior after an alarm. What is the chance of silence in each state?",
            ),
            Mistake(
                "not divided by the total",
                lambda prior, alarm: prior * (1 - alarm),
                "Those are the joint probabilities of each state and silence. Divide by their total.",
            ),
            Mistake(
                "complement of the wrong event",
                lambda prior, alarm: 1 - phmlib.bayes_rule(prior, alarm).posterior,
                "One minus P(state | alarm) is P(another state | alarm). Take the complement of the "
                "likelihood, before you apply the rule.",
            ),
            Mistake(
                "base rate ignored",
                lambda prior, alarm: (1 - alarm) / np.sum(1 - alarm),
                "You scaled the likelihoods to add up to 1, which treats all the states as equally common. "
                "Multiply by the prior first.",
            ),
        ],
        hints=[
            "Silence is an observation like any other, and has a likelihood in each state.",
            "Multiply prior by 1 - alarm, and divide the result by its sum.",
        ],
        praise="Silence is evidence: it moves belief away from the states that would have raised an alarm.",
    ),
    Exercise(
        name="allowed_false_call",
        may_use=[*TOOLS, *RULES],
        key=lambda prior, pod, target: pod * prior / (1 - prior) * (1 - target) / target,
        rtol=1e-4,  # room for a root finder
        cases=[Case(prior=0.02, pod=0.9, target=0.8), Case(prior=0.001, pod=0.7, target=0.25)],
        mistakes=[
            Mistake(
                "probability for prior odds",
                lambda prior, pod, target: pod * prior * (1 - target) / target,
                "Nearly. False calls come only from the sound parts, which are 1 - prior of the whole.",
            ),
            Mistake(
                "probability for posterior odds",
                lambda prior, pod, target: pod * prior / (1 - prior) / target,
                "The likelihood ratio multiplies odds. Turn the target into odds too.",
            ),
            Mistake(
                "conditional reversed",
                lambda prior, pod, target: 1 - target,
                "That is P(sound | hit), the share of hits that are false. The false-call rate is "
                "P(hit | sound).",
            ),
        ],
        hints=[
            "What likelihood ratio would carry the prior odds to the target odds?",
            "target / (1 - target) = (pod / false_call) * prior / (1 - prior). Solve for false_call.",
        ],
        praise="For nine in ten of its hits to be real, the lesson's probe could make one false call in 95,000.",
    ),
    Exercise(
        name="after_record",
        may_use=[*TOOLS, *RULES],
        key=lambda prior, *record: _updated(prior, _ratios(*record)),
        cases=[
            Case(prior=0.1, pods=[0.9, 0.8], false_calls=[0.05, 0.2], hits=[True, False]),
            Case(prior=0.002, pods=[0.7, 0.95, 0.6], false_calls=[0.1, 0.02, 0.01], hits=[False, True, True]),
            Case(prior=0.3, pods=[0.85], false_calls=[0.04], hits=[False]),
        ],
        mistakes=[
            Mistake(
                "clear readings ignored",
                lambda prior, pods, false_calls, hits: _updated(prior, (pods / false_calls)[hits]),
                "You used the hits and skipped the clears. A clear has a likelihood ratio too.",
            ),
            Mistake(
                "every reading taken as a clear",
                lambda prior, pods, false_calls, _hits: _updated(prior, (1 - pods) / (1 - false_calls)),
                "You treated every reading as a clear. If you wrote `hits[i] is True`, write just `hits[i]`: "
                "an array's True is not the very same object as Python's.",
            ),
            Mistake(
                "a clear undoes a hit",
                lambda prior, pods, false_calls, hits: _updated(
                    prior, np.where(hits, pods / false_calls, false_calls / pods)
                ),
                "The ratio for a clear is not the reciprocal of the ratio for a hit. It is "
                "P(clear | crack) / P(clear | sound).",
            ),
            Mistake(
                "odds for probability",
                lambda prior, *record: prior / (1 - prior) * np.prod(_ratios(*record)),
                "Those are the posterior odds. Turn them back into a probability.",
            ),
            Mistake(
                "probability for prior odds",
                lambda prior, *record: _updated(prior / (1 + prior), _ratios(*record)),
                "You multiplied the prior probability by the ratios, but they multiply odds. Start from "
                "prior / (1 - prior).",
            ),
            Mistake(
                "only the last reading counts",
                lambda prior, *record: _updated(prior, _ratios(*record)[-1:]),
                "Each reading starts again from the original prior. Carry each posterior into the next step.",
            ),
        ],
        hints=[
            "Work in odds. Each reading multiplies them by its own likelihood ratio.",
            "The ratio is pod / false_call for a hit, and (1 - pod) / (1 - false_call) for a clear.",
        ],
        praise="The ratios multiply, so the order of the inspections cannot matter.",
    ),
    Exercise(
        name="this_and_next",
        may_use=[*TOOLS, *RULES],
        key=_this_and_next,
        parts=["this blade", "the next blade"],
        cases=[
            Case(rates=[0.001, 0.2], weights=[0.9, 0.1], pod=0.9, false_call=0.02),
            Case(rates=[0.0, 0.01, 0.1], weights=[0.5, 0.3, 0.2], pod=0.8, false_call=0.05),
        ],
        mistakes=[
            Mistake(
                "posteriors averaged over the prior",
                lambda rates, weights, *probe: (
                    float(weights @ phmlib.crack_probability(rates, *probe)),
                    _this_and_next(rates, weights, *probe)[1],
                ),
                "For this blade you averaged the answers with the old weights, but the hit has changed the "
                "weights. Average the numerator and the denominator separately.",
            ),
            Mistake(
                "nothing learnt about the batch",
                lambda rates, weights, *probe: (_this_and_next(rates, weights, *probe)[0], weights @ rates),
                "This blade is right. For the next you kept the old mean rate, but a hit is more probable "
                "in a bad batch. Apply Bayes' rule to the weights.",
            ),
            Mistake(
                "weights never revised",
                lambda rates, weights, *probe: (
                    float(weights @ phmlib.crack_probability(rates, *probe)),
                    weights @ rates,
                ),
                "Both averages use the weights from before the hit. The hit is evidence about which kind of "
                "batch this is, so revise the weights first.",
            ),
            Mistake(
                "hit taken for a crack",
                lambda rates, weights, *probe: (
                    _this_and_next(rates, weights, *probe)[0],
                    weights @ rates**2 / (weights @ rates),
                ),
                "You revised the weights as if the blade were known to be cracked. We saw only a hit, which "
                "may be a false call.",
            ),
        ],
        hints=[
            "For this blade only the mean rate matters. For the next, treat the kinds of batch as hypotheses.",
            "Run Bayes' rule with `weights` as the prior. How likely is a hit in a batch of each kind?",
            "The likelihood of each kind is rates * pod + (1 - rates) * false_call. Revise the weights with "
            "it, and take the mean rate again.",
        ],
        praise="In the example, a hit on one blade takes the risk for its untested neighbour from 2.1% to 10%.",
    ),
    Exercise(
        name="p_worn",
        may_use=[*TOOLS, *RULES],
        key=lambda: _gearbox().probability("worn", HOT_AND_QUIET),
        mistakes=[
            Mistake(
                "silent sensor ignored",
                lambda: _gearbox().probability("worn", {"hot": True}),
                "That uses the temperature alarm alone. The vibration alarm's silence is evidence too.",
            ),
            Mistake(
                "not divided by the total",
                lambda: _gearbox().probability({"worn": True, **HOT_AND_QUIET}),
                "That is the joint probability of wear and these readings. Divide by the total probability "
                "of the readings.",
            ),
            Mistake(
                "unseen event taken as false",
                lambda: _gearbox().probability("worn", {"low": False, **HOT_AND_QUIET}),
                "You assumed that the oil is not low, but nobody has looked. Add up over both possibilities.",
            ),
            Mistake(
                "an arrow left out",
                lambda: _gearbox(WORN, WORN).probability("worn", HOT_AND_QUIET),
                "You used one overall chance of wear, as if it were independent of the oil. In each case "
                "use the chance of wear for that oil level.",
            ),
        ],
        hints=[
            "Four cases agree with the readings: oil low or not, with the bearing worn or not.",
            "Each case is a product of four factors, one for each box. One of them is for an alarm's silence.",
            "Each is P(oil) * P(bearing | oil) * P(hot | oil, bearing) * P(no vibration alarm | bearing). "
            "Divide the sum of the two worn cases by the sum of all four.",
        ],
        praise="Heat alone would have said 49%. The silent vibration alarm makes wear an unlikely cause.",
    ),
    Exercise(
        name="second_opinion",
        may_use=[*TOOLS, *RULES],
        key=lambda: max(map(_after_dye_and, METHODS), key=lambda choice: choice[1]),
        parts=["the method", "the probability"],
        options=METHODS,
        mistakes=[
            Mistake(
                "independence assumed",
                lambda: _after_dye_and("magnet", independent=True),
                "You multiplied the two methods' separate rates. Look at the sound castings that fooled the "
                "dye: how many of them fooled the magnet as well?",
            ),
            Mistake(
                "chosen on its separate rates",
                lambda: _after_dye_and("magnet"),
                "That is the right probability for the magnet. Do the same count for the X-ray before you choose.",
            ),
            Mistake(
                "independence assumed for the right method",
                lambda: _after_dye_and("xray", independent=True),
                "That is the right method, but you multiplied separate rates. Count the castings on which "
                "both gave a hit, as the question asks.",
            ),
            Mistake(
                "trial's base rate used",
                lambda: _after_dye_and("xray", prior=200 / 1200),
                "That is the right method, but one in six of the trial's castings is cracked. Use the "
                "foundry's own rate as the prior.",
            ),
        ],
        hints=[
            "Treat 'both gave a hit' as one observation, and find its chance on cracked and on sound castings.",
            "dye & magnet marks the double hits. What share of the cracked castings is that, and of the sound?",
            "np.mean((dye & magnet)[cracked]) is one likelihood, and ~cracked selects for the other. Apply "
            "Bayes' rule with a prior of 0.004, and repeat for the X-ray.",
        ],
        praise="The weaker test is the better second opinion, because its mistakes are its own.",
    ),
)
check, hint = tutor.check, tutor.hint
