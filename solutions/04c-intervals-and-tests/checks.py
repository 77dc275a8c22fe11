"""Checks and hints for assignment 4c. Reading on will spoil the exercises."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy import special

import phmlib
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

READINGS = np.array([6.41, 6.44, 6.39, 6.44])
BROKEN_BY = {"at least": "less", "at most": "greater", "exactly": "two-sided"}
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
    phmlib.ks_test,
    phmlib.z_critical,
    phmlib.t_critical,
    phmlib.t_interval,
    phmlib.t_power,
    phmlib.t_sample_size,
    phmlib.z_sample_size,
]
TESTS: list[Callable[..., object]] = [phmlib.t_test, phmlib.z_test]


def concrete_strengths() -> tuple[Floats, Floats]:
    """Real strengths in MPa, at 270 and at 365 days, of the ten mixes that were tested at both ages."""
    table = phmlib.datasets.load("concrete_strength")
    recipe = [column for column in table.columns if column.endswith("_kg_m3")]
    both = table[table["age_days"] == 270].merge(table[table["age_days"] == 365], on=recipe)
    return both["strength_MPa_x"].to_numpy(copy=True), both["strength_MPa_y"].to_numpy(copy=True)


def weld_strengths() -> Floats:
    """Simulated strengths in MPa, indexed by batch of wire (5) and specimen (8)."""
    batch_means = np.array([521, 494, 512, 530, 499])
    return np.round(np.random.default_rng(4).normal(batch_means[:, None], 6, size=(5, 8)))


def simulated_trials(count: int, panels: int, seed: int) -> Floats:
    """Simulated stripping times in minutes with a mean of 10, one trial in each row."""
    return np.random.default_rng(seed).normal(10, 0.9, size=(count, panels))


def _wall(margin: float) -> tuple[float, float]:
    return READINGS.mean() - margin, READINGS.mean() + margin


def _safe_bound(x: Floats, confidence: float, danger: str) -> float:
    if danger == "high":
        return phmlib.t_interval(x, confidence=confidence, bound="upper").upper
    return phmlib.t_interval(x, confidence=confidence, bound="lower").lower


def _t(n: int, mean: float, s: float, mu0: float) -> float:
    return float(np.sqrt(n) * (mean - mu0) / s)


def _tail_area(t: float, df: float, alternative: str) -> float:
    lower, upper = float(special.stdtr(df, t)), float(special.stdtr(df, -t))
    return {"less": lower, "greater": upper, "two-sided": 2 * min(lower, upper)}[alternative]


def _p_value(n: int, mean: float, s: float, mu0: float, requirement: str) -> float:
    return _tail_area(_t(n, mean, s, mu0), n - 1, BROKEN_BY[requirement])


def _verdict(p: float) -> tuple[float, str]:
    return p, "reject" if p < 0.05 else "do not reject"


@cache
def _concrete() -> tuple[Floats, Floats]:
    return concrete_strengths()


def _paired_p() -> float:
    early, late = _concrete()
    return phmlib.t_test(late - early, 0, alternative="greater").p_value


def _unpaired_p() -> float:
    early, late = _concrete()
    standard_error = np.sqrt((early.var(ddof=1) + late.var(ddof=1)) / early.size)
    return _tail_area((late.mean() - early.mean()) / standard_error, 2 * early.size - 2, "greater")


def _p_against_early_mean() -> float:
    early, late = _concrete()
    return phmlib.t_test(late, early.mean(), alternative="greater").p_value


def _parts_needed(good: float, bad: float, sigma: float, buyer_risk: float, supplier_risk: float) -> float:
    """Before rounding."""
    return float(((special.ndtri(buyer_risk) + special.ndtri(supplier_risk)) * sigma / (good - bad)) ** 2)


def _cutoff(n: float, good: float, bad: float, sigma: float, buyer_risk: float, *_: float) -> float:
    return float(bad - np.sign(good - bad) * special.ndtri(buyer_risk) * sigma / np.sqrt(n))


def _plan(*terms: float, rounding: Callable[[float], float] = np.ceil) -> tuple[int, float]:
    n = int(rounding(_parts_needed(*terms)))
    return n, _cutoff(n, *terms)


def _miss(n: int, drift: float, sigma: float, alpha: float) -> float:
    return float(1 - phmlib.z_power(n, drift, sigma, alpha=alpha))


def _p_at_each_look(trials: Floats, mu0: float, first: int, ddof: int = 1) -> Floats:
    """The lower-tailed p-values, with a row for each look and a column for each trial."""
    looks = [(n, trials[:, :n]) for n in range(first, trials.shape[1] + 1)]
    return np.array(
        [
            special.stdtr(n - 1, np.sqrt(n) * (x.mean(axis=1) - mu0) / x.std(axis=1, ddof=ddof))
            for n, x in looks
        ]
    )


def _share_rejected(p_values: Floats, alpha: float) -> float:
    return float(np.mean(p_values.min(axis=0) < alpha))


def _qualify(bound: float) -> tuple[float, str]:
    return bound, "approve" if bound > 500 else "hold"


def _batch_means() -> Floats:
    return np.asarray(weld_strengths().mean(axis=1))


tutor = Tutor(
    Exercise(
        name="bolt_sd",
        may_use=[*TOOLS, *TESTS, phmlib.z_interval],
        key=lambda: 18 * np.sqrt(8) / phmlib.t_critical(0.025, 7),
        mistakes=[
            Mistake(
                "standard error for standard deviation",
                lambda: 18 / phmlib.t_critical(0.025, 7),
                "That is the standard error, the scatter of a mean of eight. Single bolts scatter more.",
            ),
            Mistake(
                "z for t",
                lambda: 18 * np.sqrt(8) / phmlib.z_critical(0.025),
                "You used 1.96, but the laboratory estimated the scatter from eight bolts, so it used t.",
            ),
            Mistake(
                "length for margin",
                lambda: 36 * np.sqrt(8) / phmlib.t_critical(0.025, 7),
                "You used the whole length. The interval reaches half of that on each side of the mean.",
            ),
            Mistake(
                "alpha not halved",
                lambda: 18 * np.sqrt(8) / phmlib.t_critical(0.05, 7),
                "A two-sided 95% interval leaves 0.025 in each tail, and you left 0.05.",
            ),
            Mistake(
                "n degrees of freedom",
                lambda: 18 * np.sqrt(8) / phmlib.t_critical(0.025, 8),
                "Eight bolts give seven degrees of freedom.",
            ),
            Mistake(
                "interval taken to hold the bolts",
                lambda: 18 / phmlib.z_critical(0.025),
                "That would be right if 95% of the bolts lay in the interval. It is an interval for their "
                "mean, built from t and the standard error.",
            ),
        ],
        hints=[
            "The interval is the mean plus or minus a margin. Find the margin, and recall what it is made of.",
            "The margin is t * s / sqrt(n), with t = stats.t.isf(0.025, df=n - 1). Solve for s.",
        ],
        praise="One standard deviation is more than the whole margin, so many bolts lie outside the interval.",
    ),
    Exercise(
        name="wall_interval",
        may_use=[*TOOLS, *TESTS],
        key=lambda: _wall(phmlib.z_critical(0.005) * 0.12 / 2),
        parts=["lower end", "upper end"],
        mistakes=[
            Mistake(
                "known sigma ignored",
                lambda: _wall(phmlib.t_critical(0.005, 3) * phmlib.sd(READINGS) / 2),
                "That is the t interval, which trusts the scatter of four readings. You know the gauge better.",
            ),
            Mistake(
                "z with s",
                lambda: _wall(phmlib.z_critical(0.005) * phmlib.sd(READINGS) / 2),
                "You paired z with the sample's own s. It belongs with the known sigma.",
            ),
            Mistake(
                "t with known sigma",
                lambda: _wall(phmlib.t_critical(0.005, 3) * 0.12 / 2),
                "The t point pays for estimating sigma, and nothing was estimated. z has no degrees of freedom.",
            ),
            Mistake(
                "alpha not halved",
                lambda: _wall(phmlib.z_critical(0.01) * 0.12 / 2),
                "You left 1% in each tail. A two-sided 99% interval leaves 0.005 in each.",
            ),
            Mistake(
                "95% for 99%",
                lambda: _wall(phmlib.z_critical(0.025) * 0.12 / 2),
                "1.96 is the point for 95% confidence. The inspector wants 99%.",
            ),
            Mistake(
                "root n left out",
                lambda: _wall(phmlib.z_critical(0.005) * 0.12),
                "That margin suits a single reading. The mean of four has a smaller standard error.",
            ),
        ],
        hints=[
            "There are two standard deviations on offer. Which rests on more evidence, and does it take z or t?",
            "Use the mean plus or minus z * sigma / sqrt(n), with 0.005 to the right of z.",
        ],
        praise="It reaches below 6.3 mm, so the pipe is not cleared, although every reading was above 6.3.",
    ),
    Exercise(
        name="p_value",
        may_use=[*TOOLS, phmlib.z_interval],
        key=_p_value,
        cases=[
            Case(n=9, mean=50.03, s=0.04, mu0=50.0, requirement="exactly"),
            Case(n=5, mean=49.96, s=0.05, mu0=50.0, requirement="exactly"),
            Case(n=6, mean=9.7, s=0.9, mu0=10.0, requirement="at least"),
            Case(n=12, mean=73.0, s=4.0, mu0=70.0, requirement="at most"),
            Case(n=6, mean=10.8, s=0.9, mu0=10.0, requirement="at least"),
            Case(n=4, mean=68.0, s=3.0, mu0=70.0, requirement="at most"),
        ],
        mistakes=[
            Mistake(
                "two-sided p not doubled",
                lambda *test: _p_value(*test) / (2 if test[-1] == "exactly" else 1),
                "A two-sided test counts a statistic this far out in either direction, so it has two tails.",
            ),
            Mistake(
                "absolute value left out",
                lambda *test: (
                    2 * _tail_area(_t(*test[:-1]), test[0] - 1, "greater")
                    if test[-1] == "exactly"
                    else _p_value(*test)
                ),
                "For a negative t, twice the area to its right is more than 1. Use the absolute value of t.",
            ),
            Mistake(
                "tail chosen by the data",
                lambda *test: (
                    _tail_area(_t(*test[:-1]), test[0] - 1, "two-sided") / (1 if test[-1] == "exactly" else 2)
                ),
                "You always take the smaller tail. The requirement fixes the side: data that point the other "
                "way must give a p-value above one half.",
            ),
            Mistake(
                "requirement taken for the alternative",
                lambda *test: _p_value(*test) if test[-1] == "exactly" else 1 - _p_value(*test),
                "Your one-sided tails are swapped. The shop looks for evidence against the requirement, "
                "and it is low values that count against 'at least'.",
            ),
            Mistake(
                "z for t",
                lambda *test: _tail_area(_t(*test[:-1]), np.inf, BROKEN_BY[test[-1]]),
                "Those are areas under the normal curve. With s in place of sigma, use t with n - 1 degrees.",
            ),
            Mistake(
                "root n left out",
                lambda n, mean, s, mu0, requirement: _p_value(n, mean, s * np.sqrt(n), mu0, requirement),
                "You counted standard deviations of one value. The statistic counts standard errors of the mean.",
            ),
        ],
        hints=[
            "The requirement is the null hypothesis. Find t, with its sign, and ask which values would break it.",
            "Low values break 'at least', so its p-value is the area to the left of t, stats.t.cdf(t, n - 1). "
            "The lesson's table has the other two.",
        ],
        praise="Nine bores averaging 50.03 mm with s = 0.04 give p = 0.055: suspicious, yet not below 0.05.",
    ),
    Exercise(
        name="late_gain",
        may_use=[*TOOLS, *TESTS, phmlib.z_interval],
        key=lambda: _verdict(_paired_p()),
        parts=["p-value", "verdict"],
        options=["reject", "do not reject"],
        atol=5e-5,  # four decimals, as in the question's example
        mistakes=[
            Mistake(
                "pairing ignored",
                lambda: _verdict(_unpaired_p()),
                "You treated the strengths as two unrelated groups of mixes. Each mix was tested twice: "
                "work with its own change.",
            ),
            Mistake(
                "earlier mean taken as known",
                lambda: _verdict(_p_against_early_mean()),
                "Your s is the scatter between mixes, which swamps the effect. Which ten numbers would "
                "be zero on average if the concrete had stopped hardening?",
            ),
            Mistake(
                "two-sided for one-sided",
                lambda: _verdict(2 * _paired_p()),
                "That is the two-sided p-value. The claim has a direction: that strength rises.",
            ),
            Mistake(
                "wrong tail",
                lambda: _verdict(1 - _paired_p()),
                "That is the other tail. Check which way round you subtracted, and what sign a gain has.",
            ),
            Mistake(
                "verdict reversed",
                lambda: (_paired_p(), "do not reject"),
                "The p-value is right. It is a small p, below alpha, that counts against the null hypothesis.",
            ),
        ],
        hints=[
            "The mixes differ far more from one another than any mix changes. Reduce each mix to one number.",
            "Take at_365 - at_270, and test whether the mean of those ten changes is greater than 0.",
        ],
        praise="Comparing each mix with itself cut the standard deviation from over 6 MPa to 1.1.",
    ),
    Exercise(
        name="sampling_plan",
        may_use=[*TOOLS, *TESTS, phmlib.z_interval],
        key=_plan,
        parts=["the number of parts", "the cut-off"],
        cases=[
            Case(good=520.0, bad=500.0, sigma=25.0, buyer_risk=0.01, supplier_risk=0.1),
            Case(good=2.0, bad=3.0, sigma=1.1, buyer_risk=0.05, supplier_risk=0.2),
        ],
        mistakes=[
            Mistake(
                "rounded down",
                lambda *terms: _plan(*terms, rounding=np.floor),
                "With that many parts the supplier's risk is a little too high. Round up, however small "
                "the fraction.",
            ),
            Mistake(
                "not rounded",
                lambda *terms: (_parts_needed(*terms), _cutoff(_parts_needed(*terms), *terms)),
                "Parts come in whole numbers. Round up, and then find the cut-off.",
            ),
            Mistake(
                "cut-off from the unrounded n",
                lambda *terms: (_plan(*terms)[0], _cutoff(_parts_needed(*terms), *terms)),
                "Your n is right, but the cut-off comes from its value before rounding. Use the whole n.",
            ),
            Mistake(
                "risks halved",
                lambda good, bad, sigma, buyer, supplier: _plan(good, bad, sigma, buyer / 2, supplier / 2),
                "You halved the risks. There is one cut-off, so each risk lies wholly in one tail.",
            ),
            Mistake(
                "risks exchanged",
                lambda good, bad, sigma, buyer, supplier: _plan(good, bad, sigma, supplier, buyer),
                "Your n is right, but you have given the buyer the supplier's risk in placing the cut-off.",
            ),
            Mistake(
                "cut-off measured from the good mean",
                lambda good, bad, sigma, buyer, supplier: _plan(bad, good, sigma, supplier, buyer),
                "That cut-off makes the supplier's risk exact. It is the buyer's that must be, so measure "
                "from the bad mean.",
            ),
            Mistake(
                "cut-off halfway",
                lambda good, bad, *rest: (_plan(good, bad, *rest)[0], (good + bad) / 2),
                "A cut-off halfway gives both sides the same risk, and they agreed on different ones.",
            ),
            Mistake(
                "high values always good",
                lambda good, bad, *rest: _plan(bad + abs(good - bad), bad, *rest),
                "Your cut-off is always above the bad mean. It must lie on the side where the good one is.",
            ),
        ],
        hints=[
            "Treat it as a one-sided z test whose null hypothesis is that the lot is bad. Whose risk is alpha?",
            "The buyer's risk is alpha, the supplier's is beta, and Delta is the distance between the means.",
            "Find n from the lesson's formula and round up. The cut-off lies z_alpha standard errors from "
            "the bad mean, toward the good one.",
        ],
        praise="Between 500 and 520 MPa, a buyer who risks 1% to the supplier's 10% cuts past halfway, at 512.7.",
    ),
    Exercise(
        name="miss_probability",
        may_use=[*TOOLS, *TESTS, phmlib.z_interval],
        key=_miss,
        cases=[
            Case(n=4, drift=0.03, sigma=0.04, alpha=0.05),
            Case(n=9, drift=-0.02, sigma=0.04, alpha=0.01),
            Case(n=5, drift=0.0, sigma=0.04, alpha=0.1),
        ],
        mistakes=[
            Mistake(
                "power for beta",
                lambda *check: 1 - _miss(*check),
                "That is the power, the chance of an alarm. We asked for the chance of no alarm.",
            ),
            Mistake(
                "alpha not halved",
                lambda n, drift, sigma, alpha: _miss(n, drift, sigma, 2 * alpha),
                "You put alpha in each tail. The two tails share it.",
            ),
            Mistake(
                "far tail left out",
                lambda n, drift, sigma, alpha: (
                    1 - phmlib.z_power(n, abs(drift), sigma, alternative="greater", alpha=alpha / 2)
                ),
                "You counted only the limit nearer to the drift. The alarm can also sound at the other one.",
            ),
            Mistake(
                "upper limit only",
                lambda n, drift, sigma, alpha: (
                    1 - phmlib.z_power(n, drift, sigma, alternative="greater", alpha=alpha / 2)
                ),
                "That is the chance of staying below the upper limit. Take away the area below the lower one.",
            ),
            Mistake(
                "root n left out",
                lambda _n, drift, sigma, alpha: _miss(1, drift, sigma, alpha),
                "That is the answer for a single bore. The mean of n has standard error sigma / sqrt(n).",
            ),
        ],
        hints=[
            "There is no alarm while the z statistic is between two limits. Where is it centred after a drift?",
            "The limits stay at -z and z, with alpha / 2 beyond each. The statistic still has sd 1, but its "
            "mean moves by the drift, counted in standard errors.",
            "That mean is c = drift * sqrt(n) / sigma. Find Phi(z - c) - Phi(-z - c).",
        ],
        praise="A check on four bores misses a drift of three quarters of sigma two times in three.",
    ),
    Exercise(
        name="share_bought",
        may_use=[*TOOLS, *TESTS, phmlib.z_interval],
        key=lambda trials, mu0, alpha, first: _share_rejected(_p_at_each_look(trials, mu0, first), alpha),
        cases=[
            Case(trials=simulated_trials(20, 7, seed=347), mu0=10.0, alpha=0.1, first=3),
            Case(trials=simulated_trials(10, 5, seed=2521), mu0=10.3, alpha=0.2, first=4),
        ],
        atol=1e-9,
        mistakes=[
            Mistake(
                "last look only",
                lambda trials, mu0, alpha, first: _share_rejected(
                    _p_at_each_look(trials, mu0, first)[-1:], alpha
                ),
                "You tested only the complete trials. This buyer stops at any look where p is below alpha.",
            ),
            Mistake(
                "last look left out",
                lambda trials, mu0, alpha, first: _share_rejected(
                    _p_at_each_look(trials, mu0, first)[:-1], alpha
                ),
                "You never test the complete trial. Python's range stops one short of its second argument.",
            ),
            Mistake(
                "first look left out",
                lambda trials, mu0, alpha, first: _share_rejected(
                    _p_at_each_look(trials, mu0, first + 1), alpha
                ),
                "You begin one panel late. The first test uses exactly `first` times, which is row[:first].",
            ),
            Mistake(
                "looks counted for trials",
                lambda trials, mu0, alpha, first: np.mean(_p_at_each_look(trials, mu0, first) < alpha),
                "That is the share of all looks that reject. Count each trial once, if any of its looks does.",
            ),
            Mistake(
                "trial counted at every look",
                lambda trials, mu0, alpha, first: (
                    np.sum(_p_at_each_look(trials, mu0, first) < alpha) / len(trials)
                ),
                "You count a trial again at each look that rejects. The depot can buy only once.",
            ),
            Mistake(
                "divisor n for n - 1",
                lambda trials, mu0, alpha, first: _share_rejected(
                    _p_at_each_look(trials, mu0, first, ddof=0), alpha
                ),
                "Your standard deviations have divisor n, which makes t too large. NumPy needs ddof=1.",
            ),
        ],
        hints=[
            "Take one row. For each n from first to its full length, test row[:n]. One rejection is enough.",
            "Each look has its own mean, s and n - 1 degrees of freedom. Loop over range(first, len(row) + 1).",
        ],
        praise="Looking after every panel from the 3rd to the 23rd turns a false-alarm rate of 10% into 34%.",
    ),
    Exercise(
        name="weld_decision",
        may_use=[*TOOLS, *TESTS, phmlib.z_interval],
        key=lambda: _qualify(_safe_bound(_batch_means(), 0.95, "low")),
        parts=["bound", "decision"],
        options=["approve", "hold"],
        rtol=2e-4,
        mistakes=[
            Mistake(
                "grouped readings taken as independent",
                lambda: _qualify(_safe_bound(weld_strengths().ravel(), 0.95, "low")),
                "You counted 40 independent values. Compare the scatter within a row with the differences "
                "between rows. How many times has the supplier's wire really been sampled?",
            ),
            Mistake(
                "z for t",
                lambda: _qualify(
                    phmlib.z_interval(_batch_means(), sigma=phmlib.sd(_batch_means()), bound="lower").lower
                ),
                "You found the right values to count, but so few give a poor estimate of sigma. Use t.",
            ),
            Mistake(
                "n degrees of freedom for n - 1",
                lambda: _qualify(
                    _batch_means().mean() - special.stdtrit(5, 0.95) * phmlib.sd(_batch_means()) / 5**0.5
                ),
                "You found the right values to count. But five of them leave four degrees of freedom.",
            ),
            Mistake(
                "alpha halved for one side",
                lambda: _qualify(_safe_bound(_batch_means(), 0.975, "low")),
                "That is the end of a two-sided interval. The rule asks for a one-sided 95% bound.",
            ),
            Mistake(
                "averaged across batches",
                lambda: _qualify(_safe_bound(weld_strengths().mean(axis=0), 0.95, "low")),
                "You averaged down the columns, which hides the differences between batches. A batch is a row.",
            ),
            Mistake(
                "bound on the hopeful side",
                lambda: _qualify(_safe_bound(_batch_means(), 0.95, "high")),
                "That is how strong the welds might be. The rule asks how weak they might be.",
            ),
        ],
        hints=[
            "Look at the rows before you compute. Do two welds from one batch resemble each other?",
            "They share their batch's error. What did the lesson count as one value in Michelson's runs?",
            "Treat each batch's mean, strengths.mean(axis=1), as one value, and bound the mean of those.",
        ],
        praise="More welds from these batches would hardly move the bound. The plant needs more batches.",
    ),
)
check, hint = tutor.check, tutor.hint
