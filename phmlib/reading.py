"""What an assessment of lives means, in plain words, with the caveats that its data call for."""

from collections.abc import Iterator
from textwrap import fill

import numpy as np

from phmlib.assessment import CLEAR_LEAD, Assessment, rounded
from phmlib.fitting.b_lives import BLife, b_life
from phmlib.fitting.estimate import Fit
from phmlib.fitting.misfit import FEW_FAILURES, misses_the_data
from phmlib.fitting.observations import Observations
from phmlib.fitting.ranking import Ranking
from phmlib.intervals import z_critical
from phmlib.replacement import age_replacement
from phmlib.validation import as_positive, require_kind

_FAILURES_TO_SHOW_BATHTUB = 100  # with fewer, one whose oldest units survive can pass the tests of fit
_WORTH_SAVING = 0.01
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


def _hazard_changes(ranking: Ranking) -> bool:
    """The exponential is the Weibull with shape 1, so their likelihoods test for a changing hazard."""
    gain = ranking.fits["weibull"].log_likelihood - ranking.fits["exponential"].log_likelihood
    return bool(2 * gain >= z_critical(0.025) ** 2)


def _wear_out_may_be_false(result: Assessment, fitted: Fit) -> bool:
    """Dating a failure by its discovery empties the youngest ages, which makes any hazard seem to rise."""
    if not result.has_ties or _hazard_falls(fitted):
        return False
    found = result.as_inspections()
    weibull = found.fits.get("weibull")
    return not (weibull and weibull.params["shape"] > 1 and _hazard_changes(found))


def _unseen_wear_out(fitted: Fit) -> str:
    """Neither family's hazard can fall and then rise, so no fit is evidence against a bathtub."""
    if fitted.data.failures < _FAILURES_TO_SHOW_BATHTUB:
        return (
            f"The fitted hazard cannot turn upward again, and {fitted.data.failures:.0f} failures are too few to "
            "rule out wear-out among the older units. Whether replacing by age pays is still open."
        )
    return (
        "These records show no wear-out at the ages where most of their failures lie, but cannot rule it out "
        "among the oldest units, or later."
    )


def _weibull_ageing(ranking: Ranking) -> str:
    weibull = ranking.fits["weibull"]
    shape = weibull.params["shape"]
    if not _hazard_changes(ranking):
        meaning = "which these data cannot tell from 1. They do not show wear-out, nor do they rule it out."
    elif shape > 1:
        meaning = "clearly above 1. Units wear out, so replacing them by age may pay, depending on the costs."
    else:
        meaning = (
            "clearly below 1. More units fail young than a steady hazard explains, so look for a weak batch or "
            f"faulty installation. {_unseen_wear_out(weibull)}"
        )
    return f"The Weibull shape is {rounded(shape)}, {meaning}"


def _hazard_peak(fitted: Fit) -> tuple[float, float]:
    """The age at which the fitted hazard is highest, and the share, from 1% to 99%, that fail by then."""
    life, shares = fitted.distribution, np.arange(1, 100) / 100
    ages = life.ppf(shares)
    peak = int(np.argmax(life.logpdf(ages) - life.logsf(ages)))
    return float(ages[peak]), float(shares[peak])


def _hazard_falls(fitted: Fit) -> bool:
    """Whether it falls through nearly the whole of life."""
    return fitted.params["shape"] < 1 if fitted.family == "weibull" else _hazard_peak(fitted)[1] < 0.1


def _lognormal_ageing(fitted: Fit) -> str:
    """A lognormal's hazard always rises and then falls, so what matters is how many fail before its peak."""
    age, share = _hazard_peak(fitted)
    if share > 0.9:
        return (
            "The fitted hazard rises until more than nine in ten have failed. Units wear out, so replacing them "
            "by age may pay, depending on the costs."
        )
    if _hazard_falls(fitted):
        return (
            "The fitted hazard peaks before one in ten has failed, and falls from then on. That is no sign of "
            f"wear-out. {_unseen_wear_out(fitted)}"
        )
    return (
        f"The fitted hazard rises until an age of about {rounded(age, 2)}, when {share:.0%} have "
        "failed, and then falls. Every lognormal's does, so the fall is no evidence that old units are safe. By "
        "this fit, replacing by age can pay only before the peak, and only if failures are dear."
    )


def _ageing(result: Assessment, ranking: Ranking, fitted: Fit) -> str:
    if _wear_out_may_be_false(result, fitted):
        return (
            "These data do not show wear-out, nor do they rule it out. Many failures share an age, as they do when "
            "found at inspections, and that alone could explain any rise in the fitted hazard."
        )
    return _weibull_ageing(ranking) if fitted.family == "weibull" else _lognormal_ageing(fitted)


def _cautions(result: Assessment, b10: BLife) -> Iterator[str]:
    failures, oldest = result.data.values[result.data.failed], result.data.values.max()
    if result.failures < FEW_FAILURES:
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
    if result.has_ties:
        yield (
            f"The {result.failures:,} failures share just {failures.size:,} age{'s' * (failures.size > 1)}. If "
            "those are inspections, the units failed earlier than recorded, so this B10 life is too long and "
            "wear-out is overstated: use fit with `after`, as in lesson 11."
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
        if misses_the_data(fitted):
            yield (
                f"Do not rely on that yet: the {_name(fitted.family)} misses the data by more than chance "
                "explains, so it cannot say whether units wear out. Look for a bend in the plot, which may mean "
                "two kinds of unit, or early faults followed by wear-out. Until you know, go by the Kaplan-Meier "
                "staircase, which assumes no family."
            ) + " Coarsely rounded ages can also cause a miss." * result.has_ties
        else:
            if result.failures >= FEW_FAILURES:
                yield _ageing(result, ranking, fitted)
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


def _replacement(result: Assessment, planned_cost: float, failure_cost: float) -> Iterator[str]:
    ranking, fitted = result.ranking, result.fitted
    if ranking is None or fitted is None:
        yield "These data allow no fit, so no age of replacement can be priced."
        return
    family = _name(fitted.family)
    if misses_the_data(fitted):
        yield f"The {family} misses the data, so a cost worked out from it would mislead. See the reading."
        return
    if result.failures < FEW_FAILURES:
        yield f"Fewer than {FEW_FAILURES} failures cannot settle whether units wear out, so no age is priced."
        return
    if _wear_out_may_be_false(result, fitted):
        yield "No age is priced: failures dated by inspection could explain all the wear-out in this fit."
        return
    with np.errstate(over="ignore"):  # at a tiny enough age, the cost rate is as good as infinite
        plan = age_replacement(fitted.distribution, planned_cost, failure_cost)
    if plan.saving < _WORTH_SAVING:
        yield f"By the {family} fit, no age of replacement saves even {_WORTH_SAVING:.0%} over running to failure."
    else:
        yield (
            f"By the {family} fit, it is cheapest to replace at an age of about {rounded(plan.age, 2)}. That saves "
            f"{plan.saving:.0%} of the cost of running to failure, and {rounded(100 * plan.share_failing, 2)}% of "
            "units would still fail first."
        )
        if plan.age > result.data.values.max():
            yield "No unit has reached that age, so it is an extrapolation."
        if result.has_ties:
            yield "If the ages are those of inspections, the saving is overstated."
    if fitted.family == "weibull" and not _hazard_changes(ranking):
        yield "These data do not settle whether units wear out, so more failures could change this answer."
    elif plan.saving < _WORTH_SAVING and _hazard_falls(fitted):
        yield _unseen_wear_out(fitted)


def replacement_advice(result: Assessment, planned_cost: float, failure_cost: float) -> str:
    """What `age_replacement` makes of the fit, as text to print. A fit that cannot be trusted is not priced."""
    require_kind(result, Assessment, "result", "what assess(x, failed) returns")
    costs = as_positive(planned_cost, "planned_cost"), as_positive(failure_cost, "failure_cost")
    return fill(" ".join(_replacement(result, *costs)), 100)
