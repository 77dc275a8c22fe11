"""Checks and hints for assignment 4b. Reading on will spoil the exercises."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy import stats

import phmlib
from phmlib.distributions import Distribution
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

INTERVALS = phmlib.datasets.load("air_conditioning_intervals")["interval_h"].to_numpy()
_CONCRETE = phmlib.datasets.load("concrete_strength")
STRENGTHS = _CONCRETE["strength_MPa"][_CONCRETE["age_days"] == 7].to_numpy()
BACKLASH = np.array([112, 131, 118, 125, 109, 122, 158, 116, 127, 120])
TRIPS, HOURS = np.array([31, 22, 17, 10]), np.array([42_000, 31_000, 12_000, 15_000])
SEAL_LIVES = np.array(
    [
        [1130, 1290, 1420, 1510, 1580, 1690, 1760, 1850, 1910, 2020],
        [2090, 2180, 2260, 2370, 2480, 2590, 2740, 2920, 3150, 3480],
    ]
).ravel()
# The lessons' functions that answer none of these exercises.
TOOLS: list[Callable[..., object]] = [
    phmlib.cv,
    phmlib.describe,
    phmlib.modes,
    phmlib.quantile,
    phmlib.rms,
    phmlib.skewness,
    phmlib.kurtosis,
    phmlib.correlation,
    phmlib.covariance,
    phmlib.independent_joint,
    phmlib.hazard,
    phmlib.conditional_reliability,
    phmlib.estimator_error,
    phmlib.fit,
    phmlib.log_likelihood,
    phmlib.moment_parameters,
    phmlib.from_moments,
    phmlib.rank_families,
    phmlib.bootstrap,
    phmlib.ecdf,
    phmlib.ks_distance,
    phmlib.chi_square_test,
    phmlib.chi_square_fit_test,
]


def _limits(half_width: float) -> tuple[float, float]:
    return BACKLASH.mean() - half_width, BACKLASH.mean() + half_width


def _widest(x: Floats, model: Distribution, offsets: list[int]) -> tuple[float, float, str]:
    """The widest gap, its place and its side, measuring to the steps' tops (offset 1) or feet (0)."""
    gaps = np.array([(np.arange(len(x)) + up) / len(x) - model.cdf(x) for up in offsets])
    widest = np.abs(gaps).argmax()
    gap = float(gaps.flat[widest])
    return abs(gap), float(x[widest % len(x)]), "optimistic" if gap > 0 else "pessimistic"


def _gap(x: Floats, model: Distribution) -> tuple[float, float, str]:
    test = phmlib.ks_test(x, model)
    return test.statistic, test.widest_at, _widest(np.sort(x), model, [0, 1])[2]


def _side_reversed(x: Floats, model: Distribution) -> tuple[float, float, str]:
    gap, place, side = _gap(x, model)
    return gap, place, "optimistic" if side == "pessimistic" else "pessimistic"


def _place_unsorted(x: Floats, model: Distribution) -> tuple[float, float, str]:
    gap, place, side = _gap(x, model)
    return gap, x[np.sort(x).searchsorted(place)], side


def _counts(x: Floats, cuts: Floats, model: Distribution, start: float = -np.inf) -> Floats:
    """Observed counts in the first row and expected counts in the second."""
    edges = np.r_[start, cuts, np.inf]
    return np.array([np.histogram(x, edges)[0], len(x) * np.diff(model.cdf(edges))])


def _pearson(counts: Floats) -> float:
    observed, expected = counts
    return float(np.sum((observed - expected) ** 2 / expected))


def _trip_verdict(shares: Floats, fitted_parameters: int = 0) -> tuple[float, float, str]:
    test = phmlib.chi_square_test(TRIPS, TRIPS.sum() * shares / shares.sum(), fitted_parameters)
    return test.statistic, test.p_value, "reject" if test.reject else "do not reject"


def _exponential_gaps(x: Floats, means: Floats | float) -> Floats:
    return np.asarray(stats.ks_1samp(x / means, stats.expon.cdf, axis=-1, method="asymp").statistic)


def _share_as_wide(x: Floats, simulated: Floats) -> float:
    gaps = _exponential_gaps(simulated, simulated.mean(axis=1, keepdims=True))
    return float(np.mean(gaps >= _exponential_gaps(x, x.mean())))


def _simulation_case(x: list[float], rows: int) -> Case:
    return Case(x=x, simulated=np.random.default_rng(4).exponential(np.mean(x), (rows, len(x))))


@cache
def _cv_error(family: str | None = None) -> float:
    """By resampling the strengths, or by drawing from a family fitted to them."""
    rng, size = np.random.default_rng(4), (5000, STRENGTHS.size)
    if family is None:
        samples = rng.choice(STRENGTHS, size)
    else:
        samples = phmlib.fit(family, STRENGTHS).distribution.rvs(size=size, random_state=rng)
    return float(np.std(samples.std(axis=1, ddof=1) / samples.mean(axis=1)))


def _family_assumed(family: str, described: str) -> Mistake:
    return Mistake(
        f"{family} assumed",
        lambda: _cv_error(family),
        f"That is about what you get by assuming {described}. Draw from the 126 strengths themselves.",
    )


def _design(family: str, strength: float | None = None) -> tuple[str, float, float]:
    """The family, its gap, and the given strength or else the family's own 5% point."""
    model = phmlib.fit(family, STRENGTHS).distribution
    return family, phmlib.ks_distance(STRENGTHS, model), strength or float(model.ppf(0.05))


@cache
def _seal_refits() -> tuple[phmlib.Bootstrap, phmlib.Bootstrap]:
    weibull, lognormal = phmlib.fit("weibull", SEAL_LIVES), phmlib.fit("lognormal", SEAL_LIVES)
    return phmlib.bootstrap(weibull, 1000, rng=1), phmlib.bootstrap(lognormal, 1000, rng=1)


def _seal_verdict(weibull: float, lognormal: float) -> tuple[float, float, str]:
    return weibull, lognormal, "approve" if max(weibull, lognormal) < 0.05 else "hold"


def _seal_plan(level: float = 0.975) -> tuple[float, float, str]:
    """The verdict from this quantile of the refitted risks."""
    weibull, lognormal = (refits.samples for refits in _seal_refits())
    models = phmlib.weibull(**weibull), phmlib.lognormal(**lognormal)
    return _seal_verdict(*(float(np.quantile(model.cdf(900), level)) for model in models))


def _seal_plan_from_corners() -> tuple[float, float, str]:
    weibull, lognormal = _seal_refits()
    return _seal_verdict(
        float(phmlib.weibull(weibull.interval("shape")[0], weibull.interval("scale")[0]).cdf(900)),
        float(phmlib.lognormal(lognormal.interval("lam")[0], lognormal.interval("zeta")[1]).cdf(900)),
    )


tutor = Tutor(
    Exercise(
        name="backlash_limits",
        may_use=[*TOOLS, phmlib.ks_test],
        key=lambda: _limits(np.sqrt(3) * phmlib.sd(BACKLASH)),
        parts=["lower limit a", "upper limit b"],
        mistakes=[
            Mistake(
                "extremes for moments",
                lambda: (109.0, 158.0),
                "Those are the sample's extremes, which is the likelihood fit. Match the mean and the "
                "standard deviation instead.",
            ),
            Mistake(
                "whole width on each side",
                lambda: _limits(np.sqrt(12) * phmlib.sd(BACKLASH)),
                "You found the whole width b - a, and went that far on each side of the mean. Go half.",
            ),
            Mistake(
                "divisor n for n - 1",
                lambda: _limits(np.sqrt(3) * phmlib.sd(BACKLASH, "n")),
                "Your standard deviation has divisor n. Give np.std the argument ddof=1.",
            ),
        ],
        hints=[
            "The standard deviation fixes the width b - a, and the mean says where its middle is.",
            "Setting (b - a)**2 / 12 equal to s**2 gives a width of s times the square root of 12.",
        ],
        praise="Now compare b with the largest reading: a fit by moments can call your own data impossible.",
    ),
    Exercise(
        name="widest_gap",
        may_use=TOOLS,
        key=_gap,
        parts=["the gap D", "the value at which it occurs", "the side"],
        options=["optimistic", "pessimistic"],
        cases=[
            Case(x=[10.3, 9.3, 11.2, 8.8, 9.5, 9.0], model=stats.norm(9, 1)),
            Case(x=[95.0, 20.0, 310.0, 45.0, 60.0], model=stats.expon(scale=200)),
        ],
        mistakes=[
            Mistake(
                "tops of the steps only",
                lambda x, model: _widest(np.sort(x), model, [1]),
                "You measured only to the top of each step, i/n. Where the curve runs above the staircase, "
                "the foot, (i - 1)/n, is further away.",
            ),
            Mistake(
                "feet of the steps only",
                lambda x, model: _widest(np.sort(x), model, [0]),
                "You measured only to the foot of each step. np.arange(n) starts at 0, and i starts at 1.",
            ),
            Mistake(
                "values not sorted",
                lambda x, model: _widest(x, model, [0, 1]),
                "The ith step belongs to the ith smallest value. Sort x first.",
            ),
            Mistake(
                "place read from the unsorted values",
                _place_unsorted,
                "The gap is right, but you looked up its position in the unsorted values.",
            ),
            Mistake(
                "CDF read as reliability",
                _side_reversed,
                "The numbers are right, but a CDF counts failures. Is a model that runs above the staircase "
                "expecting too many of them, or too few?",
            ),
        ],
        hints=[
            "Sort the values. Each then has two gaps, to the top and to the foot of its step: "
            "keep the larger.",
            "The ith smallest of n values has its foot at (i - 1) / n and its top at i / n. Make an array "
            "of each kind of gap, and see which array holds the largest.",
            "With i = np.arange(1, n + 1), the gaps are i / n - F and F - (i - 1) / n. The first kind "
            "means that more parts had failed than the model expected.",
        ],
        praise="D alone cannot say whether a model wastes parts or lets them fail. The place and the side can.",
    ),
    Exercise(
        name="refitted_p",
        may_use=[*TOOLS, phmlib.ks_test],
        key=_share_as_wide,
        cases=[
            _simulation_case([310.0, 420.0, 95.0, 510.0, 260.0, 700.0, 380.0, 150.0], rows=20),
            _simulation_case([33.0, 48.0, 17.0, 21.0, 110.0, 26.0, 65.0], rows=16),
        ],
        mistakes=[
            Mistake(
                "simulated samples not refitted",
                lambda x, rows: np.mean(_exponential_gaps(rows, x.mean()) >= _exponential_gaps(x, x.mean())),
                "You held every row against the curve fitted to x, which reproduces the printed table. "
                "Give each row a fit of its own, as x had.",
            ),
            Mistake(
                "narrower gaps counted",
                lambda x, rows: 1 - _share_as_wide(x, rows),
                "That is the share with a narrower gap. A bad fit should give a small p-value.",
            ),
            Mistake(
                "count for fraction",
                lambda x, rows: len(rows) * _share_as_wide(x, rows),
                "That is the number of rows. Divide by how many there are.",
            ),
        ],
        hints=[
            "Write a small function that takes any sample, fits an exponential to it and returns the gap.",
            "Inside it, the rate must come from the mean of the sample that it was given, and not from x.",
            "That gap is phmlib.ks_distance(sample, phmlib.exponential(1 / sample.mean())). Compare its "
            "value for each row with its value for x.",
        ],
        praise="The recipe works for any family and any measure of misfit: do to the "
        "simulations exactly what "
        "you did to the data.",
    ),
    Exercise(
        name="design_strength",
        may_use=[*TOOLS, phmlib.ks_test],
        key=lambda: _design(phmlib.rank_families(STRENGTHS).best.family, phmlib.quantile(STRENGTHS, 0.05)),
        parts=["the best-ranked family", "its gap D", "the strength"],
        options=["normal", "lognormal", "weibull", "rayleigh", "exponential"],
        mistakes=[
            Mistake(
                "winner trusted",
                lambda: _design("lognormal"),
                "That strength comes from the winning curve. Does it pass the test? Its parameters were "
                "fitted to these strengths, so the printed table will not tell you.",
            ),
            Mistake(
                "highest AIC taken as best",
                lambda: _design("exponential", phmlib.quantile(STRENGTHS, 0.05)),
                "That family has the highest AIC. Lower is better.",
            ),
            Mistake(
                "quantile not interpolated",
                lambda: _design("lognormal", phmlib.quantile(STRENGTHS, 0.05, "inverted_cdf")),
                "Your reasoning is right, but the rule asks for the interpolated quantile, NumPy's default.",
            ),
        ],
        hints=[
            "Ranking and testing are separate steps. The best of five families can still be rejected.",
            "Give phmlib.ks_test the family's name. Given a ready-made distribution, it assumes that you "
            "chose it before you saw the data.",
        ],
        praise="The lognormal wins by 7 points of AIC and is still rejected, where the printed table would "
        "have passed it.",
    ),
    Exercise(
        name="binned_chi_square",
        may_use=[*TOOLS, phmlib.ks_test],
        key=lambda *inputs: _pearson(_counts(*inputs)),
        cases=[
            Case(x=INTERVALS, cuts=[25.5, 50.5, 100.5, 200.5], model=stats.expon(scale=100)),
            Case(x=STRENGTHS, cuts=[12.5, 20.5, 30.5, 45.5], model=stats.norm(25, 15)),
        ],
        mistakes=[
            Mistake(
                "tails left out",
                lambda *inputs: _pearson(_counts(*inputs)[:, 1:-1]),
                "You used only the bins between cuts. The values below the first cut and above the last "
                "make two more.",
            ),
            Mistake(
                "first bin starts at zero",
                lambda x, cuts, model: _pearson(_counts(x, cuts, model, start=0)),
                "Your first bin starts at zero, but a normal model expects some values below that. Start "
                "at -np.inf, so that the expected counts add up to n.",
            ),
            Mistake(
                "divided by the observed count",
                lambda *inputs: _pearson(_counts(*inputs)[::-1]),
                "Divide each squared miss by the expected count. It is the model that says how much a "
                "count should scatter.",
            ),
            Mistake(
                "shares for counts",
                lambda x, cuts, model: _pearson(_counts(x, cuts, model) / len(x)),
                "You compared shares, so the size of the sample has dropped out. Compare counts.",
            ),
        ],
        hints=[
            "Make one array of edges, from -np.inf through the cuts to np.inf. A CDF accepts "
            "infinite values.",
            "The expected counts are len(x) * np.diff(model.cdf(edges)), and they must add up to len(x).",
        ],
        praise="With both tails in, the expected counts add up to n, which is why one degree "
        "of freedom is lost.",
    ),
    Exercise(
        name="trip_test",
        may_use=[*TOOLS, phmlib.ks_test],
        key=lambda: _trip_verdict(HOURS),
        parts=["the statistic", "the p-value", "the verdict"],
        options=["reject", "do not reject"],
        rtol=2e-3,
        mistakes=[
            Mistake(
                "running hours ignored",
                lambda: _trip_verdict(np.ones(4)),
                "You expected 20 trips at every site, but a site that runs longer should trip more often.",
            ),
            Mistake(
                "total counted twice",
                lambda: _trip_verdict(HOURS, fitted_parameters=1),
                "You took off a degree of freedom for the common rate. It only makes the expected counts "
                "add up to 80, which the 1 in bins - 1 has already paid for.",
            ),
            Mistake(
                "df equal to the bins",
                lambda: (_trip_verdict(HOURS)[0], stats.chi2.sf(_trip_verdict(HOURS)[0], 4), "do not reject"),
                "Four counts with a fixed total are not four free numbers. Check the degrees of freedom.",
            ),
            Mistake(
                "lower tail",
                lambda: (_trip_verdict(HOURS)[0], 1 - _trip_verdict(HOURS)[1], "do not reject"),
                "That is the chance of a smaller statistic. We want one at least as large: sf, not cdf.",
            ),
        ],
        hints=[
            "If the rate is the same everywhere, each site's share of the 80 trips is its "
            "share of the hours.",
            "expected = 80 * hours / hours.sum(), and the p-value is stats.chi2.sf(statistic, df).",
        ],
        praise="The site with most trips is blameless. The one to watch is C, with 17 where "
        "9.6 were expected.",
    ),
    Exercise(
        name="cv_error",
        may_use=[*TOOLS, phmlib.ks_test],
        key=_cv_error,
        rtol=0.14,  # 2,000 resamples scatter by 1.7%: over six of those, after the key's own chance error
        mistakes=[
            Mistake(
                "drawn without replacement",
                lambda: 0.0,
                "Every resample gave the same value. Without replacement you only shuffle the sample.",
            ),
            Mistake(
                "divided by the root of n",
                lambda: _cv_error() / np.sqrt(STRENGTHS.size),
                "Each resampled value already comes from 126 strengths. Their standard deviation is the "
                "standard error, with no further division by the root of n.",
            ),
            Mistake(
                "divided by the root of the resamples",
                lambda: _cv_error() / np.sqrt(2000),
                "Do not divide by the root of the number of resamples: more computing is not more data.",
            ),
            Mistake(
                "estimate for its error",
                lambda: phmlib.cv(STRENGTHS),
                "That is the coefficient of variation itself. How much does it scatter between resamples?",
            ),
            _family_assumed("normal", "a normal"),
            _family_assumed("lognormal", "a lognormal"),
            _family_assumed("weibull", "a Weibull or a Rayleigh"),
            _family_assumed("exponential", "an exponential"),
        ],
        hints=[
            "Draw 126 strengths with replacement and compute s / mean. Do that 2,000 times.",
            "rng.choice(strengths, size=(2000, 126)) holds one resample a row. A standard error is the "
            "standard deviation of an estimate over repeats, and each row is a repeat.",
        ],
        praise="So the coefficient is 0.56, give or take 0.024. The same two lines would serve for a median.",
    ),
    Exercise(
        name="seal_plan",
        may_use=[*TOOLS, phmlib.ks_test],
        key=_seal_plan,
        parts=["the Weibull's risk", "the lognormal's risk", "the decision"],
        options=["approve", "hold"],
        rtol=0.03,  # the conventions for a sample quantile differ by up to 2.6% here
        mistakes=[
            Mistake(
                "fits taken as exact",
                lambda: _seal_verdict(*(float(each.fitted.distribution.cdf(900)) for each in _seal_refits())),
                "Those are the risks under the two original fits. Each of the 1,000 refits has its own.",
            ),
            Mistake(
                "hopeful end",
                lambda: _seal_plan(0.025),
                "Those are the lower ends. A short life is the danger, but a small risk is not.",
            ),
            Mistake(
                "5% in each tail",
                lambda: _seal_plan(0.95),
                "The middle 95% leaves 2.5% of the refits on each side, and you left 5%.",
            ),
            Mistake(
                "worst parameters combined",
                _seal_plan_from_corners,
                "You joined the worst end of one parameter's interval to the worst end of the other's. "
                "Keep each refit's pair together, find its risk, and take the quantile last.",
            ),
            Mistake(
                "one family enough",
                lambda: (*_seal_plan()[:2], "approve"),
                "Your risks are right. The rule asks for both of them to be below 0.05.",
            ),
        ],
        hints=[
            "Each refit is a whole distribution, so it has a risk of failing by 900 h. Find all 1,000.",
            "The lesson built its distributions from refits.samples and asked for ppf(0.01), an age. You "
            "have the age and want the share. Which end of the middle 95% of those shares is the danger?",
        ],
        praise="Both fits approve the plan, and so does one interval. It took both kinds of doubt to stop it.",
    ),
)
check, hint = tutor.check, tutor.hint
