"""Checks and hints for assignment 9. Reading on will spoil the exercises."""

from collections.abc import Callable

import numpy as np
from scipy import integrate, special, stats

import phmlib
from phmlib.distributions import Distribution
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.regression import fit_surface, least_squares
from phmlib.strength import failure_probability as risk
from phmlib.strength import margin_index, reliability_index, required_area
from phmlib.validation import Floats

_CAPACITOR = phmlib.datasets.load("capacitor_discharge")
_CONCRETE = phmlib.datasets.load("concrete_strength")
_MIXES = {"A": 1.5, "B": 1.9, "C": 2.3, "D": 2.8}
_BETA = float(-special.ndtri(1e-4))


def young_concrete() -> tuple[Floats, Floats]:
    """Cement over water, and strength in MPa, for the 7-day tests with no slag or fly ash."""
    tests = _CONCRETE[
        (_CONCRETE["age_days"] == 7) & (_CONCRETE["slag_kg_m3"] + _CONCRETE["fly_ash_kg_m3"] == 0)
    ]
    return (tests["cement_kg_m3"] / tests["water_kg_m3"]).to_numpy(), tests["strength_MPa"].to_numpy()


def _log_index(mean_r: float, cv_r: float, mean_s: float, cv_s: float, medians: bool = True) -> float:
    zeta2_r, zeta2_s = np.log1p(cv_r**2), np.log1p(cv_s**2)
    return float((np.log(mean_r / mean_s) - medians * (zeta2_r - zeta2_s) / 2) / np.sqrt(zeta2_r + zeta2_s))


def _chain(link: Distribution, load: Distribution, links: int) -> float:
    # Changing every sign turns the weakest of n links into the largest of n loads.
    return risk(stats.norm(-load.mean(), load.std()), stats.norm(-link.mean(), link.std()), years=links)


def _within(resistance: Distribution, load: Distribution, years: int) -> float:
    return risk(resistance, load, years=years) if years else 0.0


def _first_breaks(resistance: Distribution, load: Distribution, survived: int) -> float:
    return _within(resistance, load, survived + 1) - _within(resistance, load, survived)


def _next_year(resistance: Distribution, load: Distribution, survived: int) -> float:
    gone = _within(resistance, load, survived)
    return (_within(resistance, load, survived + 1) - gone) / (1 - gone)


def _worn(resistance: Distribution, load: Distribution, proof: float, loss: float) -> float:
    return risk(resistance, stats.norm(load.mean() / (1 - loss), load.std() / (1 - loss)), proof=proof)


def _across_the_cliff(resistance: Distribution, load: Distribution, proof: float, loss: float) -> float:
    r = np.linspace(resistance.ppf(1e-10), resistance.ppf(1 - 1e-10), 1001)
    heights = (r > proof) * resistance.pdf(r) * load.sf((1 - loss) * r)
    return float(integrate.trapezoid(heights, r) / resistance.sf(proof))


def _line(x: Floats, y: Floats) -> tuple[float, float, float]:
    """The intercept, the slope and s."""
    fit = least_squares(np.column_stack([np.ones(len(x)), x]), y)
    return fit.coefficients[0], fit.coefficients[1], fit.s


def _decay(time: Floats, volts: Floats, fitted: int = 2) -> tuple[float, float]:
    _, slope, s = _line(time, np.log(volts))
    return -1 / slope, s * np.sqrt((len(time) - 2) / (len(time) - fitted))


def _misses(runs: Floats, spare: Floats) -> Floats:
    return fit_surface([runs[:, 0], runs[:, 1]], runs[:, 2]).predict(spare[:, 0], spare[:, 1]) - spare[:, 2]


def _without_product(runs: Floats, spare: Floats) -> float:
    def terms(table: Floats) -> Floats:
        return np.column_stack([np.ones(len(table)), table[:, :2], table[:, :2] ** 2])

    return float(
        np.abs(terms(spare) @ least_squares(terms(runs), runs[:, 2]).coefficients - spare[:, 2]).max()
    )


def _plate(*points: tuple[float, float]) -> Floats:
    """Made-up runs: a plate's thickness and span in mm, and its sag in mm."""
    return np.array([[t, span, round(span**3 / (4000 * t**3), 3)] for t, span in points])


_NINE_RUNS = _plate(*((t, span) for t in (8, 10, 12) for span in (200, 250, 300)))


def _mix(
    scatter: str = "residual", added: bool = False, fitted: int = 2, stress_sd: float = 1.5
) -> tuple[str, float]:
    ratio, strength = young_concrete()
    a, b, s = _line(ratio, strength)
    s *= np.sqrt((ratio.size - 2) / (ratio.size - fitted))
    sd = {"residual": s, "none": 0, "raw": strength.std(ddof=1)}[scatter]
    spread = sd + stress_sd if added else np.hypot(sd, stress_sd)
    indices = [(name, float((a + b * x - 12) / spread)) for name, x in _MIXES.items()]
    return next((pair for pair in indices if pair[1] >= 3), indices[-1])


# Functions of the earlier lessons that could serve for a side step. None answers an exercise here.
TOOLS: list[Callable[..., object]] = [
    *(phmlib.quantile, phmlib.cv, phmlib.rms, phmlib.describe, phmlib.covariance, phmlib.correlation),
    *(phmlib.independent_joint, phmlib.conditional_reliability, phmlib.hazard, phmlib.bernoulli_likelihood),
    *(phmlib.bernoulli_mle, phmlib.fit, phmlib.from_moments, phmlib.moment_parameters, phmlib.bayes_rule),
    *(phmlib.crack_probability, phmlib.Network, phmlib.Node, phmlib.normal_update, phmlib.grid_prior),
    *(margin_index, reliability_index, required_area, least_squares),
]

tutor = Tutor(
    Exercise(
        name="mean_strength",
        key=lambda: 500 + _BETA * 50,
        may_use=[*TOOLS, risk],
        mistakes=[
            Mistake(
                "standard deviations added",
                lambda: 500 + _BETA * 70,
                "You added the two standard deviations. For independent quantities it is the variances "
                "that add.",
            ),
            Mistake(
                "load scatter left out",
                lambda: 500 + _BETA * 40,
                "That would do if the load were always 500 kN. The load scatters too, and widens the margin.",
            ),
            Mistake(
                "sign of the index",
                lambda: 500 - _BETA * 50,
                "That shackle is weaker than its load. The index is minus the normal quantile of the risk.",
            ),
            Mistake(
                "two tails",
                lambda: 500 - 50 * special.ndtri(5e-5),
                "You split the risk between two tails. A margin that is too large breaks nothing.",
            ),
        ],
        hints=[
            "Turn the allowed risk into an index, and find the standard deviation of the margin.",
            "beta = -stats.norm.ppf(1e-4), and the mean margin must be beta of its standard deviations.",
        ],
        praise="The safety factor, 1.37, has come out as a result. With other scatters it would be "
        "different.",
    ),
    Exercise(
        name="lognormal_index",
        key=_log_index,
        cases=[
            Case(mean_r=300.0, cv_r=0.15, mean_s=180.0, cv_s=0.3),
            Case(mean_r=40.0, cv_r=0.5, mean_s=9.0, cv_s=0.2),
        ],
        rtol=1e-4,
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "normal formula",
                lambda r, cv_r, s, cv_s: (r - s) / np.hypot(r * cv_r, s * cv_s),
                "That treats R - S as normal, and it is not. Which margin is normal when R and S are "
                "lognormal?",
            ),
            Mistake(
                "log of the mean",
                lambda r, cv_r, s, cv_s: _log_index(r, cv_r, s, cv_s, medians=False),
                "The mean of ln X is less than the log of the mean: lambda = ln(mean) - zeta**2 / 2.",
            ),
            Mistake(
                "cv for zeta",
                lambda r, cv_r, s, cv_s: np.log(r / s) / np.hypot(cv_r, cv_s),
                "That shortcut holds only for small scatter. Find each lambda and zeta exactly, as in "
                "lesson 4b.",
            ),
        ],
        hints=[
            "R < S exactly when ln R - ln S < 0, and those two logarithms are independent normals.",
            "For each, zeta**2 = ln(1 + cv**2) and lambda = ln(mean) - zeta**2 / 2. Use the lesson's "
            "index on them.",
        ],
        praise="Only the ratio of the means matters here, so doubling both strength and load changes "
        "nothing.",
    ),
    Exercise(
        name="chain_risk",
        key=_chain,
        cases=[
            Case(link=stats.norm(100, 8), load=stats.norm(60, 12), links=50),
            Case(link=stats.norm(30, 4), load=stats.norm(15, 2), links=6),
        ],
        rtol=2e-3,
        may_use=[*TOOLS, risk],
        mistakes=[
            Mistake(
                "independent links",
                lambda link, load, n: 1 - (1 - risk(link, load)) ** n,
                "That gives each link a load of its own. They share one, so fix the load, take the power, "
                "and only then average.",
            ),
            Mistake(
                "roles not swapped",
                lambda link, load, n: risk(link, load, years=n),
                "That is one link under many loads, as in the lesson. Here there are many links and one "
                "load.",
            ),
            Mistake(
                "risks added",
                lambda link, load, n: n * risk(link, load),
                "Adding the links' risks counts a heavy lift once for every link that it could break.",
            ),
            Mistake(
                "survival for failure",
                lambda *chain: 1 - _chain(*chain),
                "That is the chance that the chain holds. We asked whether it breaks.",
            ),
        ],
        hints=[
            "Suppose that you knew the load to be s. What is the chance that every link is stronger than s?",
            "Integrate load.pdf(s) * (1 - link.sf(s) ** links) over s.",
        ],
        praise="Whatever is shared goes outside the power: the rod in the lesson, and the load here.",
    ),
    Exercise(
        name="next_year_risk",
        key=_next_year,
        cases=[
            Case(resistance=stats.norm(300, 45), load=stats.norm(180, 30), survived=19),
            Case(resistance=stats.lognorm(0.25, scale=50), load=stats.norm(35, 5), survived=3),
        ],
        rtol=2e-3,
        may_use=[*TOOLS, risk],
        mistakes=[
            Mistake(
                "service ignored",
                lambda resistance, load, _: risk(resistance, load),
                "That is the risk for a new hanger. Each year survived is evidence that this is no weak one.",
            ),
            Mistake(
                "not conditioned on survival",
                _first_breaks,
                "That is the share of new hangers that break in that year. Divide by the share that reach "
                "it.",
            ),
            Mistake(
                "whole life for one year",
                lambda resistance, load, n: risk(resistance, load, years=n + 1),
                "That includes the years gone by, and we know that it did not break in those.",
            ),
            Mistake(
                "one year early",
                lambda r, s, n: _next_year(r, s, n - 1),
                "That is the risk of the year just finished. The coming year is number survived + 1.",
            ),
        ],
        hints=[
            "You know how to find the chance of surviving n years. Condition on it, as in lesson 3b.",
            "Call that chance P(n). Of the hangers that last `survived` years, what share last one more?",
            "P(n) is the integral of resistance.pdf(r) * load.cdf(r) ** n, and the risk is 1 - P(n + 1) /"
            " P(n).",
        ],
        praise="The lesson's rod has a risk of 1.3% in its first year and 0.23% in its twentieth. "
        "Service is a slow proof test.",
    ),
    Exercise(
        name="worn_risk",
        key=_worn,
        cases=[
            Case(resistance=stats.norm(300, 45), load=stats.norm(180, 30), proof=260.0, loss=0.1),
            Case(resistance=stats.norm(80, 10), load=stats.norm(45, 6), proof=78.0, loss=0.25),
        ],
        rtol=2e-3,
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "wear ignored",
                lambda r, s, proof, _: risk(r, s, proof=proof),
                "That is the risk on the day of the test. A hook that had strength r now has (1 - loss) * r.",
            ),
            Mistake(
                "not rescaled",
                lambda r, s, proof, loss: _worn(r, s, proof, loss) * r.sf(proof),
                "You cut the density off but did not scale it back to unit area. Only survivors go into "
                "service.",
            ),
            Mistake(
                "grid across the cliff",
                _across_the_cliff,
                "Your integrand is right, but its cliff falls between two points of the grid, just where most "
                "of the risk lies. Start the grid at `proof`.",
            ),
            Mistake(
                "tested after the wear",
                lambda r, s, proof, loss: _worn(r, s, proof / (1 - loss), loss),
                "You made the worn hook stronger than the proof load. It was the new hook that passed the "
                "test.",
            ),
            Mistake(
                "cliff moved twice",
                lambda r, s, q, loss: _worn(r, s, q * (1 - loss), loss) * r.sf(q * (1 - loss)) / r.sf(q),
                "Your integral starts at the worn proof load, but runs over the strength when new. No hook "
                "that passed was weaker than `proof` then.",
            ),
            Mistake(
                "load raised by the loss",
                lambda r, s, q, loss: risk(
                    r, stats.norm(s.mean() * (1 + loss), s.std() * (1 + loss)), proof=q
                ),
                "Losing a quarter of the strength is like a third more load. Divide by 1 - loss.",
            ),
            Mistake(
                "only the cliff moved",
                lambda r, s, q, loss: risk(r, s, proof=q * (1 - loss)),
                "You moved the cliff but left the strengths as they were, which describes a gentler test. "
                "Corrosion weakens every hook: one that had strength r meets the load with (1 - loss) * r.",
            ),
        ],
        hints=[
            "Integrate over the strength r that the hook had when new, since that is what the test tells "
            "us about.",
            "Which values of r passed the test? And what load would break such a hook today?",
            "From proof upward, integrate resistance.pdf(r) * load.sf((1 - loss) * r). Then rescale for "
            "the survivors.",
        ],
        praise="A proof certificate describes the day of the test, which is one reason for repeating it.",
    ),
    Exercise(
        name="fit_decay",
        key=_decay,
        parts=["time constant", "scatter"],
        cases=[
            Case(time=[0.0, 1.0, 2.0, 4.0], volts=[10.0, 6.5, 3.4, 1.5]),
            Case(time=_CAPACITOR["time_s"].to_numpy(), volts=_CAPACITOR["voltage_V"].to_numpy()),
        ],
        rtol=1e-4,
        may_use=[*TOOLS, fit_surface],
        mistakes=[
            Mistake(
                "divisor n",
                lambda t, v: _decay(t, v, fitted=0),
                "The time constant is right. Two coefficients were fitted, so s divides by n - 2 and not "
                "by n.",
            ),
            Mistake(
                "divisor n - 1",
                lambda t, v: _decay(t, v, fitted=1),
                "The time constant is right. The divisor n - 1 allows for one fitted coefficient, and a "
                "line has two.",
            ),
            Mistake(
                "rate for time constant",
                lambda t, v: (1 / _decay(t, v)[0], _decay(t, v)[1]),
                "That is the rate of decay, per second. The slope is -1 / tau.",
            ),
            Mistake(
                "sign of the slope",
                lambda t, v: (-_decay(t, v)[0], _decay(t, v)[1]),
                "The slope is negative, and a time constant is positive: the slope is -1 / tau.",
            ),
            Mistake(
                "common logarithm",
                lambda t, v: _decay(t, v ** (1 / np.log(10))),
                "You took logarithms to base 10. The inverse of exp is np.log.",
            ),
            Mistake(
                "the law's two constants",
                lambda t, v: (np.exp(_line(t, np.log(v))[0]), _decay(t, v)[0]),
                "Those are V0 and tau, and the fit is right. Return tau first, and then the scatter s.",
            ),
        ],
        hints=[
            "Take logarithms: ln V = ln V0 - t / tau is a straight line in t.",
            "Fit a + b * time to np.log(volts). Then tau = -1 / b, and s**2 is the sum of squared "
            "residuals over n - 2.",
        ],
        praise="The real capacitor has a time constant of 0.486 s. Now plot its residuals against time: "
        "are they noise?",
    ),
    Exercise(
        name="worst_miss",
        key=lambda runs, spare: np.abs(_misses(runs, spare)).max(),
        cases=[
            Case(runs=_NINE_RUNS, spare=_plate((9, 220), (11, 280), (8.5, 290))),
            Case(runs=_NINE_RUNS, spare=_plate((11.5, 290), (10.5, 240))),
        ],
        rtol=1e-4,
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "product term left out",
                _without_product,
                "Your surface has five terms. Without x * y, neither input can change the effect of the "
                "other.",
            ),
            Mistake(
                "spare runs fitted too",
                lambda runs, spare: np.abs(_misses(np.vstack([runs, spare]), spare)).max(),
                "The fit has seen the spare runs, so they no longer test it. Fit to `runs` alone.",
            ),
            Mistake(
                "tested on the fitted runs",
                lambda runs, _: np.abs(_misses(runs, runs)).max(),
                "That is the largest residual among the fitted runs. Predict the spare ones.",
            ),
            Mistake(
                "sign kept",
                lambda runs, spare: _misses(runs, spare).max(),
                "A prediction that is too low misses too. Take np.abs before the maximum.",
            ),
            Mistake(
                "opposite sign kept",
                lambda runs, spare: (-_misses(runs, spare)).max(),
                "A prediction that is too high misses too. Take np.abs before the maximum.",
            ),
        ],
        hints=[
            "Write a small function that turns a table into its six columns of terms, and use it on both "
            "tables.",
            "The terms are 1, x, y, x**2, x * y and y**2. Only `runs` may go into the fit.",
            "With coefficients b, the predictions are np.sum(terms * b, axis=1), for the terms of `spare`.",
        ],
        praise="Whether that miss is small enough depends on the margin that the surface will be used to "
        "judge.",
    ),
    Exercise(
        name="chosen_mix",
        key=_mix,
        parts=["mix", "index"],
        options=list(_MIXES),
        rtol=2e-3,
        may_use=[*TOOLS, risk, fit_surface],
        mistakes=[
            Mistake(
                "strength taken as exact",
                lambda: _mix("none"),
                "The line gives only the mean strength of a mix. One pour scatters about it, as the tests "
                "do.",
            ),
            Mistake(
                "scatter of all the strengths",
                lambda: _mix("raw"),
                "Most of that scatter comes from differences between mixes, which the line explains. Use "
                "the residuals.",
            ),
            Mistake(
                "standard deviations added",
                lambda: _mix(added=True),
                "You added the two standard deviations, and so paid for too much cement. Add the variances.",
            ),
            Mistake(
                "divisor n",
                lambda: _mix(fitted=0),
                "The mix is right, but your s is a little small. A line has two coefficients, so divide "
                "by n - 2.",
            ),
            Mistake(
                "divisor n - 1",
                lambda: _mix(fitted=1),
                "The mix is right. The divisor n - 1 suits scatter about a mean; about a line it is n - 2.",
            ),
            Mistake(
                "stress taken as exact",
                lambda: _mix(stress_sd=0),
                "You divided by s alone. The stress scatters too, and its variance adds to the margin's.",
            ),
        ],
        hints=[
            "Fit the line. Its height at a mix's ratio is the mean of R, and the residuals give the "
            "standard deviation.",
            "Strength and stress are then independent normals, as the rod and its load were. Both scatter.",
            "For each mix, beta = (a + b * ratio - 12) / sqrt(s**2 + 1.5**2). Take the first to reach 3.",
        ],
        praise="Even mix A is stronger than the stress on average, and it would fail about three times "
        "in ten.",
    ),
)
check, hint = tutor.check, tutor.hint
