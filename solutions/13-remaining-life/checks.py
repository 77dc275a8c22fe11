"""Checks and hints for assignment 13. Reading on will spoil the exercises."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import special

import phmlib
from phmlib import crack_growth, hindsight, prognosis, regression
from phmlib.crack_growth import CrackPath
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

Flags = NDArray[np.bool_]


def shaft_records() -> tuple[list[CrackPath], dict[str, CrackPath]]:
    """Simulated cracks, in mm against months: ten retired shafts, and four that are in service."""
    rng = np.random.default_rng(13)

    def inspect(ln_c: float, m: float, months: float) -> CrackPath:
        ages = np.arange(0, months + 1, 3)
        errors = rng.normal(0, 0.08, ages.size) * (ages > 0)
        return CrackPath(ages, np.round(crack_growth.crack_length(ages, ln_c, m, 2) + errors, 2))

    retired = [
        inspect(ln_c, m, float(crack_growth.cycles_to(9, ln_c, m, 2)))
        for ln_c, m in zip(rng.normal(-4.2, 0.35, 10), rng.normal(1.5, 0.1, 10), strict=True)
    ]
    running = {"A": (-4.75, 1.45, 84), "B": (-4.1, 1.5, 24), "C": (-3.55, 1.55, 15), "D": (-4.3, 1.5, 45)}
    in_service = {name: inspect(*shaft) for name, shaft in running.items()}
    return retired, in_service | {"B": in_service["B"].until(12)}  # too short a record to fit by itself


@cache
def _shaft_forecasts(also_in_prior: str = "") -> dict[str, prognosis.Forecast]:
    retired, in_service = shaft_records()
    paths = retired + [in_service[name] for name in also_in_prior]
    fleet = crack_growth.fleet_prior([crack_growth.fit_path(path) for path in paths])
    return {name: prognosis.forecast(fleet, path, 12) for name, path in in_service.items()}


def _first_shaft(p: float, also_in_prior: str = "") -> tuple[str, float]:
    months, name = min((each.quantile(p), name) for name, each in _shaft_forecasts(also_in_prior).items())
    return name, months


def _months_by_own_fit(name: str) -> float:
    path = shaft_records()[1][name]
    own = crack_growth.fit_path(path)
    return float(crack_growth.cycles_to(12, own.ln_c, own.m, 2) - path.ages[-1])


def _share_used(m: float) -> float:
    return float(crack_growth.cycles_to(11, 0, m, 2) / crack_growth.cycles_to(20, 0, m, 2))


def _line(lengths: Floats, rates: Floats) -> tuple[float, float]:
    m, ln_c = np.polyfit(np.log(lengths), np.log(rates), 1)
    return ln_c, m


def _middles(lengths: Floats) -> Floats:
    return (lengths[1:] + lengths[:-1]) / 2


def _rates(ages: Floats, lengths: Floats) -> Floats:
    return np.diff(lengths) / np.diff(ages)


def _point(values: Floats, weights: Floats, p: float) -> float:
    return float(np.quantile(values, p, weights=weights, method="inverted_cdf"))


def pad_rates() -> Floats:
    """Simulated wear rates of 2,000 brake pads, in mm per hour: a lognormal's quantiles, shuffled."""
    z = special.ndtri((np.arange(2000) + 0.5) / 2000)
    return np.random.default_rng(13).permutation(0.0019 * np.exp(0.3 * z))


def _likelihood(rates: Floats, hours: Floats, wear: Floats, noise_sd: float) -> Floats:
    return np.asarray(np.exp(-np.sum((wear - np.outer(rates, hours)) ** 2, axis=1) / (2 * noise_sd**2)))


def _pad_life(rates: Floats, hours: Floats, wear: Floats, noise_sd: float, *, p: float = 0.05) -> float:
    return _point(3 / rates - hours[-1], _likelihood(rates, hours, wear, noise_sd), p)


def _safe_load(remaining: Floats, m: Floats, weights: Floats, needed: float, risk: float) -> float:
    return _point((remaining / needed) ** (1 / (2 * m)), weights, risk)


def _inside(lower: Floats, upper: Floats, lives: Floats) -> Flags:
    return (lower <= lives) & (lives <= upper)


def _in_cone(ages: Floats, predicted: Floats, life: float, alpha: float) -> Flags:
    return np.abs(predicted - (life - ages)) <= alpha * (life - ages)


def _warning(ages: Floats, life: float, good: Flags) -> float:
    from_then_on = np.logical_and.accumulate(good[::-1])[::-1]
    return float(life - ages[from_then_on].min(initial=life))


def _retire_at(risks: Floats, threshold: float) -> Floats:
    over = risks > threshold
    return np.asarray(100.0 * (1 + np.where(over.any(axis=1), over.argmax(axis=1), risks.shape[1])))


def _replay(retire_at: Floats, lives: Floats) -> float:
    return hindsight.fleet_cost(retire_at, lives, np.ones(len(lives)), 500, 8000).cost_rate


def _bills(risks: Floats, lives: Floats, threshold: float) -> Floats:
    return np.where(lives <= _retire_at(risks, threshold), 8000, 500)


ARM = {
    "remaining": [70.0, 52.0, 81.0, 58.0, 64.0],
    "m": [2.6, 3.1, 2.2, 1.9, 2.8],
    "weights": [4.0, 0.6, 2.2, 0.3, 2.9],
}
RISKS = [[0.0, 0.02, 0.6], [0.001, 0.004, 0.008], [0.03, 0.3, 0.0]]

# What earlier lessons taught, and an answer might use for a side step.
EARLIER: list[Callable[..., object]] = [
    *(phmlib.quantile, phmlib.describe, phmlib.ecdf, phmlib.covariance, phmlib.correlation),
    *(phmlib.as_pmf, phmlib.discrete_cdf, phmlib.expectation, phmlib.hazard, phmlib.conditional_reliability),
    *(phmlib.fit, phmlib.log_likelihood, phmlib.bernoulli_likelihood, phmlib.z_critical, phmlib.t_critical),
    *(phmlib.bayes_rule, phmlib.crack_probability, phmlib.normal_update, phmlib.grid_prior),
    regression.least_squares,
]
TOOLS: list[Callable[..., object]] = [
    *EARLIER,
    *(crack_growth.fit_path, crack_growth.fleet_prior, crack_growth.crack_length, crack_growth.cycles_to),
    *(prognosis.forecast, prognosis.leave_one_out, hindsight.alpha_lambda, hindsight.retirement_age),
    hindsight.fleet_cost,
]

tutor = Tutor(
    Exercise(
        name="share_used",
        key=lambda: _share_used(1.8),
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "steady growth assumed",
                lambda: 0.5,
                "Half of the growth takes half of the life only if the rate is constant. This crack speeds up.",
            ),
            Mistake(
                "share left for share used",
                lambda: 1 - _share_used(1.8),
                "That is the share of its life that is still to come. How much has gone?",
            ),
            Mistake(
                "power not integrated",
                lambda: _share_used(2.8),
                "You raised the lengths to the power -m. Integrating a**-m gives the power 1 - m.",
            ),
            Mistake(
                "percentage for fraction",
                lambda: 100 * _share_used(1.8),
                "That is the percentage. Give a fraction, between 0 and 1.",
            ),
        ],
        hints=[
            "Write down the cycles from 2 to 11 mm, and from 2 to 20 mm. What happens to C in their ratio?",
            "The cycles from a0 to a are proportional to a0**(1 - m) - a**(1 - m).",
        ],
        praise="Half way in length is nearly nine tenths of the way in life, whatever the load.",
    ),
    Exercise(
        name="paris_constants",
        key=lambda ages, lengths: _line(_middles(lengths), _rates(ages, lengths)),
        parts=["ln C", "m"],
        cases=[
            Case(ages=[0.0, 40.0, 60.0, 70.0], lengths=[2.0, 3.1, 4.4, 5.6]),
            Case(ages=[5.0, 20.0, 50.0, 58.0, 75.0], lengths=[0.92, 0.98, 1.14, 1.2, 1.36]),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "slope and intercept swapped",
                lambda ages, lengths: _line(_middles(lengths), _rates(ages, lengths))[::-1],
                "np.polyfit gives the slope first, and the slope is m. Return ln C first.",
            ),
            Mistake(
                "growth for growth rate",
                lambda ages, lengths: _line(_middles(lengths), np.diff(lengths)),
                "You used the growth in each gap, but the gaps are unequal. Divide each by its cycles.",
            ),
            Mistake(
                "length at the start of the gap",
                lambda ages, lengths: _line(lengths[:-1], _rates(ages, lengths)),
                "You paired each rate with the length at the start of its gap. Use the average of both ends.",
            ),
            Mistake(
                "length at the end of the gap",
                lambda ages, lengths: _line(lengths[1:], _rates(ages, lengths)),
                "You paired each rate with the length at the end of its gap. Use the average of both ends.",
            ),
            Mistake(
                "logarithms to base 10",
                lambda ages, lengths: tuple(
                    np.divide(_line(_middles(lengths), _rates(ages, lengths)), [np.log(10), 1])
                ),
                "Your m is right, but your intercept is log10 C. Use np.log, the natural logarithm.",
            ),
        ],
        hints=[
            "Take logarithms of both sides of Paris's law. What is the slope, and what the intercept?",
            "Fit np.log(np.diff(lengths) / np.diff(ages)) against np.log((lengths[1:] + lengths[:-1]) / 2).",
        ],
        praise="A bend in this plot is the quickest sign that a crack is not following Paris's law.",
    ),
    Exercise(
        name="pad_life",
        key=_pad_life,
        rtol=5e-3,
        cases=[
            Case(rates=pad_rates(), hours=[100.0, 400.0], wear=[0.41, 0.88], noise_sd=0.1),
            Case(rates=pad_rates(), hours=[50.0, 200.0, 300.0], wear=[0.02, 0.25, 0.54], noise_sd=0.15),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "wrong tail",
                lambda *pad: _pad_life(*pad, p=0.95),
                "That is the life that only 5% of such pads exceed. We want the short end.",
            ),
            Mistake(
                "median for a low quantile",
                lambda *pad: _pad_life(*pad, p=0.5),
                "That is the median remaining life. Carry the doubt about the rate forward too.",
            ),
            Mistake(
                "whole life for remaining life",
                lambda rates, hours, *rest: _pad_life(rates, hours, *rest) + hours[-1],
                "That is an age at failure. Take off the hours that the pad has already run.",
            ),
            Mistake(
                "last reading taken as exact",
                lambda rates, hours, wear, noise_sd: _point(
                    (3 - wear[-1]) / rates, _likelihood(rates, hours, wear, noise_sd), 0.05
                ),
                "You counted on from the last reading, which has an error in it. The true wear is rate * hours.",
            ),
            Mistake(
                "last reading only",
                lambda rates, hours, wear, noise_sd: _pad_life(rates, hours[-1:], wear[-1:], noise_sd),
                "You weighted by the last reading only. Each of the earlier ones adds a factor too.",
            ),
            Mistake(
                "half left out of the exponent",
                lambda rates, hours, wear, noise_sd: _pad_life(rates, hours, wear, noise_sd / np.sqrt(2)),
                "Your weights are too sharp. A normal likelihood is exp(-z**2 / 2), with the half.",
            ),
            Mistake(
                "readings left out",
                lambda rates, hours, *_rest: np.quantile(3 / rates - hours[-1], 0.05),
                "That is the answer for a pad that was never measured. Weight each rate by the readings.",
            ),
        ],
        hints=[
            "Each of the rates is a candidate. What does it predict for each reading, and for the life?",
            "A candidate predicts rate * age at each reading. Its weight is the product of the normal "
            "likelihoods of its misses, as in the lesson's loop.",
            "Its remaining life is 3 / rate - hours[-1]. Take a weighted quantile of those, at the short end.",
        ],
        praise="Weigh the candidates, then push them forward: that works for any law of wear and any prior.",
    ),
    Exercise(
        name="safe_load",
        key=_safe_load,
        rtol=1e-3,
        cases=[
            Case(**ARM, needed=80.0, risk=0.05),
            Case(**ARM, needed=150.0, risk=0.02),
            Case(**ARM, needed=45.0, risk=0.25),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "load to the power m",
                lambda remaining, m, *rest: _safe_load(remaining, m / 2, *rest),
                "You raised the load to the power m. It sits beside the root of a, so its power is 2m.",
            ),
            Mistake(
                "life inversely proportional to load",
                lambda remaining, m, *rest: _safe_load(remaining, np.full(m.size, 0.5), *rest),
                "You made life inversely proportional to the load. It is far more sensitive than that.",
            ),
            Mistake(
                "one exponent for all",
                lambda remaining, m, weights, *rest: _safe_load(
                    remaining, np.average(m, weights=weights), weights, *rest
                ),
                "You gave every candidate the average m. Convert each with its own, then take the quantile.",
            ),
            Mistake(
                "weights ignored",
                lambda remaining, m, _weights, *rest: _safe_load(remaining, m, np.ones(m.size), *rest),
                "You counted candidates, which forgets the readings. Add up their weights.",
            ),
            Mistake(
                "weights not normalised",
                lambda remaining, m, weights, needed, risk: _safe_load(
                    remaining, m, weights, needed, risk / weights.sum()
                ),
                "You compared the weights themselves with the risk. Divide them by their sum first.",
            ),
            Mistake(
                "wrong tail",
                lambda remaining, m, weights, needed, risk: _safe_load(
                    remaining, m, weights, needed, 1 - risk
                ),
                "That is a load that only the strongest candidates can bear. The risk lies with the weakest.",
            ),
        ],
        hints=[
            "At load u, every crack grows u**(2 * m) times as fast. What does that do to its remaining life?",
            "Find, for each candidate, the load at which its remaining life is exactly `needed`.",
            "That load is (remaining / needed)**(1 / (2 * m)). Take a weighted quantile, as for the lives.",
        ],
        praise="A posterior over the constants can answer a what-if. One over the remaining life alone cannot.",
    ),
    Exercise(
        name="coverage_range",
        key=lambda *record: hindsight.coverage(*record).bounds,
        parts=["lowest", "highest"],
        cases=[
            Case(
                lower=[80.0, 90.0, 70.0, 100.0, 130.0, 85.0],
                upper=[110.0, 115.0, 105.0, 140.0, 170.0, 125.0],
                lives=[95.0, 84.0, 120.0, 120.0, 120.0, 101.0],
                failed=[True, True, False, False, False, True],
            ),
            Case(
                lower=[10.0, 12.0, 9.0, 20.0, 5.0],
                upper=[15.0, 18.0, 14.0, 30.0, 11.0],
                lives=[16.0, 13.0, 17.0, 8.0, 10.0],
                failed=[True, True, False, False, False],
            ),
            Case(
                lower=[40.0, 30.0, 50.0, 20.0],
                upper=[60.0, 45.0, 70.0, 35.0],
                lives=[40.0, 45.0, 70.0, 25.0],
                failed=[True, True, False, False],
            ),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "survivors dropped",
                lambda lower, upper, lives, failed: (np.mean(_inside(lower, upper, lives)[failed]),) * 2,
                "That scores only the units that failed, which are the short-lived ones. Keep them all.",
            ),
            Mistake(
                "survivors called failures",
                lambda lower, upper, lives, failed: (np.mean(_inside(lower, upper, lives)),) * 2,
                "You treated each survivor as failing on the day that it was last seen. Its life is longer.",
            ),
            Mistake(
                "every survivor undecided",
                lambda lower, upper, lives, failed: (
                    np.mean(_inside(lower, upper, lives) & failed),
                    np.mean(_inside(lower, upper, lives) | ~failed),
                ),
                "A survivor that has outlived its whole interval can never fail inside it. It is a miss.",
            ),
            Mistake(
                "young survivor called a miss",
                lambda lower, upper, lives, failed: (
                    np.mean(_inside(lower, upper, lives) & failed),
                    np.mean(_inside(lower, upper, lives)),
                ),
                "A survivor that has not yet reached its interval may still fail inside it. It is undecided.",
            ),
            Mistake(
                "survivor at the upper end undecided",
                lambda lower, upper, lives, failed: (
                    np.mean(_inside(lower, upper, lives) & failed),
                    np.mean(np.where(failed, _inside(lower, upper, lives), lives <= upper)),
                ),
                "Nearly. A pump still running at exactly its upper end will fail after it, so it is a miss.",
            ),
        ],
        hints=[
            "Sort the units into certain hits, certain misses and undecided. Can a survivor be a certain hit?",
            "The hits failed inside their intervals. The undecided are ~failed & (lives < upper).",
        ],
        praise="If even the higher figure is well below the promise, no further waiting can rescue the method.",
    ),
    Exercise(
        name="warning_time",
        key=lambda ages, predicted, life, alpha: _warning(ages, life, _in_cone(ages, predicted, life, alpha)),
        cases=[
            Case(
                ages=[10.0, 30.0, 50.0, 70.0, 90.0],
                predicted=[85.0, 86.0, 41.0, 33.0, 11.0],
                life=100.0,
                alpha=0.2,
            ),
            Case(ages=[0.0, 20.0, 40.0], predicted=[52.0, 31.0, 14.0], life=50.0, alpha=0.1),
            Case(ages=[5.0, 15.0, 25.0], predicted=[46.5, 22.0, 16.0], life=40.0, alpha=0.3),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "first entry into the cone",
                lambda ages, predicted, life, alpha: life - ages[_in_cone(ages, predicted, life, alpha)][0],
                "That is the first forecast inside the cone, but a later one leaves it. Work back from the end.",
            ),
            Mistake(
                "first entry, if the last is inside",
                lambda ages, predicted, life, alpha: (
                    (life - ages[_in_cone(ages, predicted, life, alpha).argmax()])
                    * _in_cone(ages, predicted, life, alpha)[-1]
                ),
                "You check the first forecast inside the cone and the last, but one in between may leave it. "
                "Work back from the end.",
            ),
            Mistake(
                "band of fixed width",
                lambda ages, predicted, life, alpha: _warning(
                    ages, life, np.abs(predicted - (life - ages)) <= alpha * life
                ),
                "You allow a share alpha of the whole life. The cone allows that share of what is left.",
            ),
            Mistake(
                "error relative to the forecast",
                lambda ages, predicted, life, alpha: _warning(
                    ages, life, np.abs(predicted - (life - ages)) <= alpha * predicted
                ),
                "You allow a share alpha of the forecast, which rewards optimism. Use the true remaining life.",
            ),
            Mistake(
                "age for remaining life",
                lambda ages, predicted, life, alpha: (
                    life - _warning(ages, life, _in_cone(ages, predicted, life, alpha))
                ),
                "That is the age from which the forecasts were good. How much life was left then?",
            ),
        ],
        hints=[
            "The true remaining lives are life - ages. Mark each forecast as inside or outside the cone.",
            "Step backwards from the last forecast, and stop at the first one that is outside.",
        ],
        praise="Compare this with the time it takes to get a spare: a warning shorter than that is of little use.",
    ),
    Exercise(
        name="rule_cost",
        key=lambda risks, lives, threshold: _replay(_retire_at(risks, threshold), lives),
        cases=[
            Case(risks=RISKS, lives=[340.0, 620.0, 260.0], threshold=0.01),
            Case(risks=RISKS, lives=[340.0, 620.0, 260.0], threshold=0.5),
            Case(risks=[[0.002, 0.04], [0.2, 0.9]], lives=[285.0, 230.0], threshold=0.1),
            Case(risks=[[0.01, 0.3], [0.05, 0.02]], lives=[200.0, 450.0], threshold=0.05),
        ],
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "retired one inspection early",
                lambda risks, lives, threshold: _replay(_retire_at(risks, threshold) - 100, lives),
                "Your units come out 100 h too soon. Column 0 is the inspection at 100 h.",
            ),
            Mistake(
                "no alarm taken for the first",
                lambda risks, lives, threshold: _replay(
                    100 * (1.0 + (risks > threshold).argmax(axis=1)), lives
                ),
                "A unit whose risk never passes the threshold runs on to the overhaul. np.argmax gives 0 for it.",
            ),
            Mistake(
                "failures overlooked",
                lambda risks, lives, threshold: 500 / _retire_at(risks, threshold).mean(),
                "Every unit is charged as a planned change. Compare each retirement age with the true life.",
            ),
            Mistake(
                "failed unit runs on",
                lambda risks, lives, threshold: (
                    _bills(risks, lives, threshold).sum() / _retire_at(risks, threshold).sum()
                ),
                "A unit that fails stops running at its life, short of the age at which it was to come out.",
            ),
            Mistake(
                "mean of ratios",
                lambda risks, lives, threshold: np.mean(
                    _bills(risks, lives, threshold) / np.minimum(lives, _retire_at(risks, threshold))
                ),
                "You averaged each unit's own rate. Divide all the money by all the running.",
            ),
            Mistake(
                "failure at the retirement age overlooked",
                lambda risks, lives, threshold: _replay(_retire_at(risks, threshold), lives + 1e-9),
                "Nearly. A spindle whose life equals its retirement age counts as a failure.",
            ),
            Mistake(
                "retired at a risk equal to the threshold",
                lambda risks, lives, threshold: _replay(_retire_at(risks, threshold - 1e-9), lives),
                "Nearly. A spindle is retired only when its risk is strictly above the threshold.",
            ),
        ],
        hints=[
            "For each row, first find when the rule would retire that unit. Then ask whether it got that far.",
            "In the example the units come out at 200, 400 and 100 h, and none fails: 1,500 dollars for 700 h.",
        ],
        praise="In the example, raising the threshold from 0.01 to 0.5 gains 260 h of running and one failure.",
    ),
    Exercise(
        name="next_stop",
        key=lambda: _first_shaft(0.01),
        parts=["shaft", "months"],
        options=["A", "B", "C", "D"],
        rtol=0.015,
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "longest crack taken for the most urgent",
                lambda: ("A", _shaft_forecasts()["A"].quantile(0.01)),
                "A has the longest crack, but took seven years to grow it. Forecast all four.",
            ),
            Mistake(
                "median for a low quantile",
                lambda: _first_shaft(0.5),
                "That is the median remaining life, by which the shaft has an even chance of having failed.",
            ),
            Mistake(
                "end of the 90% interval",
                lambda: _first_shaft(0.05),
                "That is the lower end of the 90% interval, a risk of 5%. The plant allows 1%.",
            ),
            Mistake(
                "shafts in service put into the prior",
                lambda: _first_shaft(0.01, also_in_prior="ABCD"),
                "Your prior includes shafts that are being forecast, and B's short record fits a wild exponent. "
                "Build it from the retired shafts alone.",
            ),
            Mistake(
                "own fit with no prior",
                lambda: ("C", _months_by_own_fit("C")),
                "That is where C's own best curve reaches 12 mm, with no allowance for doubt. Five readings "
                "cannot fix two constants: start from the retired shafts, and take a low quantile.",
            ),
            Mistake(
                "age for remaining life",
                lambda: (_first_shaft(0.01)[0], _first_shaft(0.01)[1] + 15),
                "That is the shaft's age at the stop. Count the months from today.",
            ),
        ],
        hints=[
            "The retired shafts give the prior and the reading error. Each running shaft then gets a forecast.",
            "A forecast's quantile(0.01) is how long that shaft can run at a risk of 1%. Which is shortest?",
        ],
        praise="A young shaft sets the date, though two others have longer cracks. Age and length both mislead.",
    ),
)
check, hint = tutor.check, tutor.hint
