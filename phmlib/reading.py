"""What an assessment of lives means, in plain words, with the caveats that its data call for."""

from collections.abc import Iterator
from textwrap import fill

import numpy as np

from phmlib.assessment import CLEAR_LEAD, Assessment, rounded
from phmlib.fitting.b_lives import BLife, b_life
from phmlib.fitting.estimate import Fit
from phmlib.fitting.observations import Observations
from phmlib.fitting.ranking import Ranking
from phmlib.intervals import z_critical
from phmlib.nonparametric import kaplan_meier
from phmlib.validation import require_kind

_FEW_FAILURES = 10
_UNITS_TO_SHOW_B10 = 29  # the fewest n for which 0.9^n is below 0.05


def _name(family: str) -> str:
    return family.replace("weibull", "Weibull")


def _digits(b10: BLife) -> int:
    """Three significant figures, or more if the ends of the interval would look alike."""
    width = max((b10.upper - b10.lower) / b10.estimate, 1e-12)
    return 3 if width > 0.1 else int(np.ceil(2 - np.log10(width)))


def _figures(b10: BLife, digits: int) -> tuple[str, str]:
    end = f"to {rounded(b10.upper, digits)}" if np.isfinite(b10.upper) else "upwards, with no limit"
    return rounded(b10.estimate, digits), f"{rounded(b10.lower, digits)} {end}"


def _without_failures(data: Observations) -> str:
    """If a share p fail by some age, n units all get there with probability (1 - p)^n. Set that to 5%."""
    start = "No unit has failed, so no life can be estimated. The survivors still set a bound."
    if data.units < _UNITS_TO_SHOW_B10:
        return (
            f"{start} With {data.units:.0f} past an age of {rounded(data.values.min(), 6)}, you can be 95% "
            f"confident that at most {np.ceil(100 * (1 - 0.05 ** (1 / data.units))):.0f}% fail by then. To show "
            f"that the B10 life exceeds some age, {_UNITS_TO_SHOW_B10} units must reach it without a failure."
        )
    at_least_this_old = np.cumsum(data.weighted(np.ones(data.size))[::-1])[::-1]
    age = data.values[at_least_this_old >= _UNITS_TO_SHOW_B10][-1]
    return (
        f"{start} At least {_UNITS_TO_SHOW_B10} have reached an age of {rounded(age, 6)}, so you can be 95% "
        "confident that the B10 life is longer than that, whatever the family."
    )


def _without_spread(data: Observations) -> str:
    return (
        f"Every failure is at an age of {rounded(data.values.max(), 6)}, and no unit has outlasted it. That "
        "says nothing of how much lives vary, so no B10 life can be estimated. Run this again when a unit has "
        "passed that age. If it is the date of an inspection, use fit with `after`, as in lesson 11."
    )


def _answer(fitted: Fit, b10: BLife) -> str:
    estimate, interval = _figures(b10, _digits(b10))
    observed = b10.lower <= fitted.data.values.max()
    advice = " Where an early failure is costly, plan on the lower end." if observed else ""
    return (
        f"By the {_name(fitted.family)} fit, one unit in ten fails by an age of about {estimate}. The 95% "
        f"interval for this B10 life runs from {interval}.{advice}"
    )


def _rivals(ranking: Ranking, fitted: Fit, b10: BLife) -> Iterator[str]:
    """The other two-parameter families that the data do not put clearly behind the one used."""
    for family, rival in ranking.fits.items():
        if rival is fitted or family == "exponential" or rival.aic > fitted.aic + CLEAR_LEAD:
            continue
        other = b_life(rival)
        if other.lower > 0:  # a normal that reaches below zero is no model of a life
            verdict = "better" if rival.aic < fitted.aic - CLEAR_LEAD else "about as well"
            estimate, interval = _figures(other, _digits(b10))
            yield (
                f"The {_name(family)} fits {verdict}, and gives a B10 life of {estimate} ({interval}). "
                "A decision is safer if it holds under both families."
            )


def _ageing(ranking: Ranking) -> str:
    """The exponential is the Weibull with shape 1, so their likelihoods test for a changing hazard."""
    weibull, constant = ranking.fits["weibull"], ranking.fits["exponential"]
    shape = weibull.params["shape"]
    if 2 * (weibull.log_likelihood - constant.log_likelihood) < z_critical(0.025) ** 2:
        meaning = "which these data cannot tell from 1. They do not show wear-out, nor do they rule it out"
    elif shape > 1:
        meaning = "clearly above 1. Units wear out, so replacing them by age may pay, depending on the costs"
    else:
        meaning = (
            "clearly below 1. Young units fail more readily than old ones, so replacing by age would do harm. "
            "Look for a weak batch or faulty installation"
        )
    return f"The Weibull shape is {rounded(shape)}, {meaning}."


def _misses_the_data(fitted: Fit) -> bool:
    """Whether the curve passes wholly above or below some step of a Kaplan-Meier band.

    The band is a wide one because every step is another chance of a false alarm.
    """
    data = fitted.data
    steps = kaplan_meier(data.values, data.failed, counts=data.counts, confidence=0.9999)
    curve = fitted.distribution.sf(steps.ages)
    return bool(((curve < steps.lower) | (curve > np.append(1, steps.upper)[:-1])).any())


def _cautions(result: Assessment, b10: BLife) -> Iterator[str]:
    failures, oldest = result.data.values[result.data.failed], result.data.values.max()
    if result.failures < _FEW_FAILURES:
        yield (
            f"With only {result.failures} failure{'s' * (result.failures > 1)}, treat all this as a first look. "
            "The interval may miss more often than one time in twenty, and the data can say little about the "
            "family or about wear-out."
        )
    if b10.estimate > oldest:
        yield (
            f"The B10 life is an extrapolation: no unit is older than {rounded(oldest, 6)}. It rests on the "
            "family's curve, and a cause of failure that appears later would not show here."
        )
    elif b10.estimate < failures.min():
        yield (
            f"The B10 life is earlier than your first failure, at {rounded(failures.min(), 6)}, so it rests on "
            "the family's tail more than on anything observed."
        )
    elif result.age_when_failed(0.5) is None:
        yield (
            f"The records end at {rounded(oldest, 6)}, before half have failed. A median or mean life taken from "
            "the fit would be an extrapolation."
        )
    if 2 * failures.size <= result.failures:
        yield (
            f"The {result.failures:,} failures share just {failures.size:,} age{'s' * (failures.size > 1)}. If "
            "those are inspections, the units failed earlier than recorded and this B10 life is too long: use "
            "fit with `after`, as in lesson 11."
        )
    if failures.max() > 1e4 * failures.min():
        yield "The failure ages span a factor of over 10,000. Check for a typing slip or a mixture of units."


def findings(result: Assessment) -> Iterator[str]:
    """The reading, a paragraph at a time."""
    require_kind(result, Assessment, "result", "what assess(x, failed) returns")
    ranking, fitted, b10 = result.ranking, result.fitted, result.b10
    if ranking is None or fitted is None or b10 is None:
        yield _without_spread(result.data) if result.failures else _without_failures(result.data)
    else:
        yield _answer(fitted, b10)
        if _misses_the_data(fitted):
            yield (
                f"Do not rely on that yet: the {_name(fitted.family)} misses the data by more than chance "
                "explains. Look for a bend in the plot, which may mean two causes of failure or two kinds of "
                "unit, and compare the Kaplan-Meier ages among the descriptors."
            )
        elif fitted.family == "weibull" and result.failures >= _FEW_FAILURES:
            yield _ageing(ranking)
        yield from _rivals(ranking, fitted, b10)
        yield from _cautions(result, b10)
    if result.data.censored:
        yield (
            f"Of your units, {result.units - result.failures:,} had not failed. If any were "
            "taken out because they seemed about to fail, the true life is shorter than this suggests."
        )
    else:
        yield (
            "Every unit here counts as a failure. If others of the same fleet are still working, add them: "
            "without them the life comes out too short."
        )


def in_plain_words(result: Assessment) -> str:
    """The reading as text to print. Its ages are in the unit of the data."""
    return "\n\n".join(fill(paragraph, 100) for paragraph in findings(result))
