"""Checks and hints for assignment 1. Reading on will spoil the exercises."""

import math
from itertools import count

import numpy as np
from numpy.typing import NDArray

import phmlib
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.exercises.compare import difference

TAUGHT = [phmlib.birthday_probability]

FLIGHTS = phmlib.datasets.load("challenger_orings")
DISTRESSED = FLIGHTS["n_distressed"].to_numpy()
DAMAGED, COLD = DISTRESSED >= 1, FLIGHTS["temperature_degF"].to_numpy() < 65


def wrench_trial() -> NDArray[np.float64]:
    """The torques, in N m, of 64 simulated pulls on a wrench that is set to 100."""
    return np.random.default_rng(5).normal(102.2, 2.5, size=64).round(1)


ERROR, SCATTER = phmlib.mean(wrench_trial()) - 100, phmlib.sd(wrench_trial())


def pump_survey() -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Whether each of 600 made-up pumps is coastal, and whether it is corroded."""
    kinds = [[True, True], [True, False], [False, True], [False, False]]
    pumps = np.random.default_rng(8).permutation(np.repeat(kinds, [33, 67, 27, 473], axis=0))
    return pumps[:, 0], pumps[:, 1]


COASTAL, CORRODED = pump_survey()


def _corroded_share(coastal_share: float) -> float:
    return float(CORRODED[COASTAL].mean() * coastal_share + CORRODED[~COASTAL].mean() * (1 - coastal_share))


def _most_sensors(addresses: int, risk: float) -> int:
    return next(n for n in count(1) if phmlib.birthday_probability(n + 1, addresses) > risk)


def _more_than(p: float, units: int, spares: int) -> float:
    """The exact probability that more than `spares` of the independent `units` need a seal."""
    return sum(math.comb(units, k) * p**k * (1 - p) ** (units - k) for k in range(spares + 1, units + 1))


def _near_the_chance(given: float, expected: float) -> str | None:
    """One voyage has a random outcome, so any whole number matches the whole number that stands for it."""
    if isinstance(expected, int):
        return None if float(given).is_integer() else "That is not a whole number."
    problem = difference(given, expected, rtol=0, atol=0.06)  # six standard errors or more
    return problem and f"{problem} The exact chance is {expected:.3f}."


tutor = Tutor(
    Exercise(
        name="damaged_share",
        key=lambda: np.mean(DAMAGED),
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "count for fraction",
                lambda: float(np.sum(DAMAGED)),
                "That is how many flights were damaged. What fraction of all the flights is it?",
            ),
            Mistake(
                "rings counted for flights",
                lambda: np.mean(DISTRESSED),
                "That is the average number of distressed rings, in which a flight with two counts twice. "
                "First turn each count into True or False.",
            ),
            Mistake(
                "exactly one for at least one",
                lambda: np.mean(DISTRESSED == 1),
                "Those flights had exactly one distressed ring. A flight with two was damaged as well.",
            ),
            Mistake(
                "more than one for at least one",
                lambda: np.mean(DISTRESSED > 1),
                "Those flights had more than one distressed ring. For 'at least', use >=.",
            ),
            Mistake(
                "percentage for fraction",
                lambda: 100 * np.mean(DAMAGED),
                "That is the percentage. Give a fraction, between 0 and 1.",
            ),
        ],
        hints=[
            "Compare the array with a number, to get True for each damaged flight and False for the others.",
            "True counts as 1 and False as 0, so the mean of that array is the fraction that is True.",
        ],
        praise="Three flights in ten, taking all weathers together. The next exercise takes them apart.",
    ),
    Exercise(
        name="damage_chances",
        key=lambda: (np.mean(DAMAGED[COLD]), np.mean(DAMAGED[~COLD])),
        parts=["the chance when cold", "the chance when warm"],
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "condition reversed",
                lambda: (np.mean(COLD[DAMAGED]), np.mean(~COLD[DAMAGED])),
                "Those are the shares of the damaged flights that were cold and warm, which ignores every "
                "flight that went well. Select by the weather, and then ask about damage.",
            ),
            Mistake(
                "joint for conditional",
                lambda: (np.mean(DAMAGED & COLD), np.mean(DAMAGED & ~COLD)),
                "You divided by all 23 flights, which gives 'damaged and cold'. Given that a flight was "
                "cold, only the cold flights count.",
            ),
            Mistake(
                "complement of the condition",
                lambda: (np.mean(DAMAGED[COLD]), 1 - np.mean(DAMAGED[COLD])),
                "The two need not add up to 1, because they describe different groups of flights. Count "
                "the warm ones separately.",
            ),
            Mistake(
                "rings counted for flights",
                lambda: (np.mean(DISTRESSED[COLD]), np.mean(DISTRESSED[~COLD])),
                "A probability cannot exceed 1. You averaged the number of rings: use True or False for "
                "each flight, as in exercise 1.",
            ),
        ],
        hints=[
            "Make two arrays of True and False, damaged and cold. 'Given cold' keeps only the cold flights.",
            "The lesson found P(fails | flagged) as np.mean(failed[flagged]), and ~ turns True into False.",
        ],
        praise="Every cold flight was damaged, against 16% of the warm ones: far from independent.",
    ),
    Exercise(
        name="sound_share",
        key=lambda cracked, corroded, both: 1 - (cracked + corroded - both),
        cases=[Case(cracked=0.1, corroded=0.2, both=0.08), Case(cracked=0.25, corroded=0.15, both=0.0)],
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "overlap counted twice",
                lambda cracked, corroded, _both: 1 - cracked - corroded,
                "Probabilities add only for exclusive events. You removed a blade with both faults twice.",
            ),
            Mistake(
                "independence assumed",
                lambda cracked, corroded, _both: (1 - cracked) * (1 - corroded),
                "Multiplying assumes that the faults are independent. You are told their overlap, so use it.",
            ),
            Mistake(
                "complement not taken",
                lambda cracked, corroded, both: cracked + corroded - both,
                "That is the probability that a blade is scrapped. We asked for its complement.",
            ),
            Mistake(
                "overlap counted three times",
                lambda cracked, corroded, both: 1 - cracked - corroded - both,
                "Blades with both faults are already in `cracked`, and again in `corroded`. Check the sign "
                "of the overlap, and your brackets.",
            ),
            Mistake(
                "events not exhaustive",
                lambda _cracked, _corroded, both: 1 - both,
                "'Both' and 'neither' are exclusive, but not exhaustive: some blades have just one fault.",
            ),
        ],
        hints=[
            "Of 100 blades, 10 are cracked and 20 corroded, and 8 are in both groups. How many are scrapped?",
            "P(A or B) = P(A) + P(B) - P(A and B), and 'neither' is the complement of that.",
        ],
        praise="The more the two faults overlap, the more blades escape both.",
    ),
    Exercise(
        name="more_specimens",
        key=lambda s, done, target: max(math.ceil((s / target) ** 2) - done, 0),
        cases=[
            Case(s=25.0, done=10, target=4.0),
            Case(s=25.0, done=10, target=2.0),
            Case(s=10.0, done=20, target=3.0),
            Case(s=16.0, done=10, target=2.0),  # met exactly, and in powers of two so that nothing is rounded
        ],
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "square root forgotten",
                lambda s, done, target: max(math.ceil(s / target) - done, 0),
                "The standard error falls as the square root of n, so the ratio s / target must be squared.",
            ),
            Mistake(
                "rounded down",
                lambda s, done, target: max(int((s / target) ** 2) - done, 0),
                "That leaves the standard error just above the target. Round up.",
            ),
            Mistake(
                "one more at an exact tie",
                lambda s, done, target: max(int((s / target) ** 2) + 1 - done, 0),
                "One fewer would meet the target exactly, and that is good enough. np.ceil leaves a whole "
                "number alone. (A root finder may land a hair above it: round to six decimals first.)",
            ),
            Mistake(
                "not rounded",
                lambda s, done, target: max((s / target) ** 2 - done, 0.0),
                "Specimens are counted, so the answer is a whole number. Round up with np.ceil.",
            ),
            Mistake(
                "total for further specimens",
                lambda s, _done, target: math.ceil((s / target) ** 2),
                "That is the total needed. The specimens already tested count toward it.",
            ),
            Mistake(
                "negative number of specimens",
                lambda s, done, target: math.ceil((s / target) ** 2) - done,
                "When there are enough specimens already, return 0.",
            ),
        ],
        hints=[
            "Find the total n first, by setting the standard error equal to the target.",
            "Solve s / sqrt(n) = target for n. Which way must it be rounded, and how many are done already?",
        ],
        praise="With s = 25 MPa, a target of 4 takes 40 specimens in all, and a target of 2 takes 157.",
    ),
    Exercise(
        name="wrench_verdict",
        key=lambda: (ERROR / (SCATTER / 8), "adjust"),
        parts=["the number of standard errors", "the remedy"],
        options=["more pulls", "adjust"],
        rtol=0.04,  # admits either divisor for s, and a standard error found by simulation
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "scatter for standard error",
                lambda: (ERROR / SCATTER, "more pulls"),
                "You compared the error with the scatter of single pulls. A mean of 64 is far steadier.",
            ),
            Mistake(
                "scatter for standard error, right remedy",
                lambda: (ERROR / SCATTER, "adjust"),
                "That number is the error over s. The standard error of a mean is s over the root of n.",
            ),
            Mistake(
                "square root forgotten",
                lambda: (ERROR / (SCATTER / 64), "adjust"),
                "You divided s by n. The standard error divides it by the square root of n.",
            ),
            Mistake(
                "error not scaled",
                lambda: (ERROR, "adjust"),
                "That is the error as a torque. How many standard errors does it make?",
            ),
            Mistake(
                "more data for a systematic error",
                lambda: (ERROR / (SCATTER / 8), "more pulls"),
                "The number is right, and far more than chance would give. Does averaging remove an error "
                "that all the pulls share?",
            ),
        ],
        hints=[
            "Find two torques: how far the mean is from 100, and how far chance might put it.",
            "The second is phmlib.sd(torques) / np.sqrt(len(torques)). Divide the first by it.",
        ],
        praise="An error smaller than the scatter is hidden in one pull, and plain in the mean of 64.",
    ),
    Exercise(
        name="most_sensors",
        key=_most_sensors,
        # No chance equals its risk exactly: a method that works in logarithms could land on either side.
        cases=[
            Case(addresses=365, risk=0.5),
            Case(addresses=256, risk=0.05),
            Case(addresses=65_536, risk=0.01),
            Case(addresses=20, risk=0.95),
            Case(addresses=10, risk=0.05),
            Case(addresses=100, risk=0.99),
            Case(addresses=131_072, risk=0.5),
        ],
        mistakes=[
            Mistake(
                "one sensor too many",
                lambda addresses, risk: _most_sensors(addresses, risk) + 1,
                "That is the first number of sensors to break the limit. We want the last that keeps to it.",
            ),
            Mistake(
                "one sensor too few",
                lambda addresses, risk: _most_sensors(addresses, risk) - 1,
                "One more would fit. The first sensor has nothing to clash with, so its factor is 1.",
            ),
            Mistake(
                "clash with one named sensor",
                lambda addresses, risk: 1 + int(math.log(1 - risk) / math.log(1 - 1 / addresses)),
                "That guards one named sensor against a clash. Any pair can clash, so each new sensor must "
                "miss all the addresses already taken.",
            ),
            Mistake(
                "overlapping events added",
                lambda addresses, risk: next(n for n in count(1) if n * (n + 1) / 2 / addresses > risk),
                "You added up the chances of a clash, but several clashes can happen together, so they are "
                "not exclusive. Multiply the chances of no clash.",
            ),
            Mistake(
                "pairs taken as independent",
                lambda addresses, risk: next(
                    n for n in count(1) if 1 - (1 - 1 / addresses) ** (n * (n + 1) / 2) > risk
                ),
                "That treats the pairs as independent, which is close but not exact. Multiply in one factor "
                "for each sensor, given that the earlier ones all differ.",
            ),
            Mistake(
                "square-root approximation",
                lambda addresses, risk: int(math.sqrt(-2 * addresses * math.log(1 - risk))),
                "The square-root formula is an approximation, and can be one out. Use the exact product.",
            ),
        ],
        hints=[
            "Add sensors one at a time, keeping track of the probability that all their addresses differ.",
            "You do not know in advance how many will fit, so use a loop that begins `while condition:`, "
            "which repeats for as long as the condition holds.",
            "With n in place, the next multiplies it by 1 - n / addresses. Stop before 1 minus it passes risk.",
        ],
        praise="At a 1% risk, 65,536 addresses serve only 36 sensors, because those make 630 pairs.",
    ),
    Exercise(
        name="shortage_chance",
        key=lambda p, units, spares, _rng: _more_than(p, units, spares),
        cases=[
            Case(p=0.2, units=10, spares=2, rng=np.random.default_rng(11)),
            Case(p=0.35, units=2, spares=0, rng=np.random.default_rng(12)),
        ],
        judge=_near_the_chance,
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "last spare counted as a shortage",
                lambda p, units, spares, _rng: _more_than(p, units, spares - 1),
                "A voyage that uses its last spare has not run short. Compare with > instead of >=.",
            ),
            Mistake(
                "complement for event",
                lambda p, units, spares, _rng: 1 - _more_than(p, units, spares),
                "That is the chance that the spares are enough. We asked how often they run out.",
            ),
            Mistake(
                "one draw for all the pumps",
                lambda p, _units, _spares, _rng: p,
                "That is the chance for one pump. Each voyage needs a separate random number for every pump.",
            ),
            Mistake(
                "failure and survival swapped",
                lambda p, units, spares, _rng: _more_than(1 - p, units, spares),
                "Your pumps need a seal with probability 1 - p. A draw falls below p with probability p.",
            ),
            Mistake(
                "one voyage only",
                lambda p, units, spares, rng: int(np.sum(rng.random(units) < p) > spares),
                "That is a count, or the outcome of a single voyage. Return the fraction of 2,500 voyages "
                "that ran short, after the loop has finished. If you do, check that you are not making a "
                "seeded generator inside the loop, which would repeat one voyage 2,500 times.",
            ),
        ],
        hints=[
            "Simulate one voyage first: a random number for each pump, and a count of those below p.",
            "Repeat that in a loop, as the lesson did for its 2,000 laboratories, and append True or False "
            "to a list for each voyage.",
            "One voyage needs np.sum(rng.random(units) < p) seals. Record whether that exceeds spares.",
        ],
        praise="Ten pumps at p = 0.2 need two seals on average, yet two spares fall short one voyage in three.",
    ),
    Exercise(
        name="fleet_verdict",
        key=lambda: (_corroded_share(0.6), "recoat"),
        parts=["the fraction corroded", "the decision"],
        options=["recoat", "leave"],
        rtol=3e-3,
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "sample taken for population",
                lambda: (np.mean(CORRODED), "leave"),
                "That describes the survey. Compare its share of coastal pumps with the company's 60%.",
            ),
            Mistake(
                "regions weighted equally",
                lambda: (_corroded_share(0.5), "recoat"),
                "You gave the two regions equal weight, but the company has more pumps on the coast.",
            ),
            Mistake(
                "weights swapped",
                lambda: (_corroded_share(0.4), "recoat"),
                "The weights are the wrong way round: 60% of the company's pumps are coastal.",
            ),
            Mistake(
                "inland pumps left out",
                lambda: (0.6 * CORRODED[COASTAL].mean(), "recoat"),
                "That is the share that is coastal and corroded. Add the share that is inland and corroded.",
            ),
            Mistake(
                "joint for conditional",
                lambda: (0.6 * np.mean(CORRODED & COASTAL) + 0.4 * np.mean(CORRODED & ~COASTAL), "leave"),
                "You divided each region's corroded pumps by all 600. Divide by the number surveyed there.",
            ),
        ],
        hints=[
            "The survey is unfair between the regions and fair within each. Find each region's fraction.",
            "Combine the two by total probability. Should the weights be the survey's or the company's?",
            "P(corroded and coastal) = P(corroded | coastal) * 0.6. Do the same inland, and add the two.",
        ],
        praise="The survey said 10%, and the fleet is near 22%. A larger survey of that kind would not help.",
    ),
)
check, hint = tutor.check, tutor.hint
