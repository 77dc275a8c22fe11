"""Checks and hints for assignment 4c. Reading on will spoil the exercises."""

import numpy as np
from scipy import special

import phmlib
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

_GROWTH = phmlib.datasets.load("alloy_a_crack_growth")
CRACKS = _GROWTH["crack_length_in"].to_numpy()[_GROWTH["cycles"].to_numpy() == 50_000]
READINGS = np.array([6.41, 6.44, 6.39, 6.44])
BEFORE = np.array([4.1, 7.8, 2.9, 6.3, 9.4, 3.6, 5.2, 8.1])
AFTER = np.array([3.7, 7.0, 3.1, 5.6, 8.8, 3.9, 4.7, 7.9])
BROKEN_BY = {"at least": "less", "at most": "greater", "exactly": "two-sided"}


def weld_strengths() -> Floats:
    """Simulated strengths in MPa, indexed by batch of wire (5) and specimen (8)."""
    batch_means = np.array([521, 494, 512, 530, 499])
    return np.round(np.random.default_rng(4).normal(batch_means[:, None], 6, size=(5, 8)))


def simulated_trials(count: int, panels: int, seed: int) -> Floats:
    """Simulated stripping times in minutes with a mean of 10, one trial in each row."""
    return np.random.default_rng(seed).normal(10, 0.9, size=(count, panels))


def _wall(margin: float) -> tuple[float, float]:
    return READINGS.mean() - margin, READINGS.mean() + margin


def _bound(x: Floats, danger: str, critical: float, ddof: int = 1) -> float:
    margin = critical * x.std(ddof=ddof) / np.sqrt(len(x))
    return float(x.mean() + (margin if danger == "high" else -margin))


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


def _balancing_p() -> float:
    return phmlib.t_test(AFTER - BEFORE, 0, alternative="less").p_value


def _unpaired_p() -> float:
    standard_error = np.sqrt((BEFORE.var(ddof=1) + AFTER.var(ddof=1)) / 8)
    return _tail_area((AFTER.mean() - BEFORE.mean()) / standard_error, 14, "less")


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
        name="safe_bound",
        key=_safe_bound,
        cases=[
            Case(x=[6.1, 5.8, 6.4, 5.9], confidence=0.95, danger="low"),
            Case(x=[71.0, 78.0, 74.0], confidence=0.9, danger="high"),
            Case(x=CRACKS, confidence=0.99, danger="high"),
        ],
        mistakes=[
            Mistake(
                "alpha halved for one side",
                lambda x, confidence, danger: _safe_bound(x, (1 + confidence) / 2, danger),
                "That is one end of a two-sided interval. A single bound has all of alpha in one tail.",
            ),
            Mistake(
                "bound on the hopeful side",
                lambda x, confidence, danger: 2 * x.mean() - _safe_bound(x, confidence, danger),
                "Your bound is on the wrong side of the mean. If low values are dangerous, how low could the "
                "mean be? Check also that your critical value is positive.",
            ),
            Mistake(
                "z for t",
                lambda x, confidence, danger: _bound(x, danger, phmlib.z_critical(1 - confidence)),
                "You used the normal curve. The scatter is estimated from x, so the point comes from t.",
            ),
            Mistake(
                "divisor n for n - 1",
                lambda x, confidence, danger: _bound(
                    x, danger, phmlib.t_critical(1 - confidence, len(x) - 1), ddof=0
                ),
                "The t interval is built on s, with divisor n - 1. NumPy needs ddof=1.",
            ),
            Mistake(
                "n degrees of freedom",
                lambda x, confidence, danger: _bound(x, danger, phmlib.t_critical(1 - confidence, len(x))),
                "A sample of n values has n - 1 degrees of freedom.",
            ),
        ],
        hints=[
            "Start from the sample mean and move toward the danger, by a number of standard errors.",
            "That number is stats.t.isf(1 - confidence, df=len(x) - 1). Add for 'high', subtract for 'low'.",
        ],
        praise="It bounds the mean only. Count how many of the 21 cracks are longer than their 99% bound.",
    ),
    Exercise(
        name="p_value",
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
            "Use stats.t.cdf(t, n - 1) for 'at least', sf for 'at most', and twice sf of abs(t) otherwise.",
        ],
        praise="Nine bores averaging 50.03 mm with s = 0.04 give p = 0.055: suspicious, yet not below 0.05.",
    ),
    Exercise(
        name="balancing",
        key=lambda: _verdict(_balancing_p()),
        parts=["p-value", "verdict"],
        options=["reject", "do not reject"],
        mistakes=[
            Mistake(
                "pairing ignored",
                lambda: _verdict(_unpaired_p()),
                "You treated the readings as two unrelated groups of fans. Each fan was measured twice: "
                "work with its own change.",
            ),
            Mistake(
                "mean before taken as known",
                lambda: _verdict(phmlib.t_test(AFTER, BEFORE.mean(), alternative="less").p_value),
                "Your s is the scatter between fans, which swamps the effect. Which eight numbers would "
                "be zero on average if balancing did nothing?",
            ),
            Mistake(
                "two-sided for one-sided",
                lambda: _verdict(2 * _balancing_p()),
                "That is the two-sided p-value. The claim, made before the trial, is that vibration falls.",
            ),
            Mistake(
                "wrong tail",
                lambda: _verdict(1 - _balancing_p()),
                "That is the other tail. Check which way round you subtracted, and what sign a fall has.",
            ),
            Mistake(
                "verdict reversed",
                lambda: (_balancing_p(), "do not reject"),
                "The p-value is right. It is a small p, below alpha, that counts against the null hypothesis.",
            ),
        ],
        hints=[
            "The fans differ far more from one another than any fan changes. Reduce each fan to one number.",
            "Take after - before, and test whether the mean of those eight changes is less than 0.",
        ],
        praise="Comparing each fan with itself cut the standard deviation from over 2 mm/s to 0.4.",
    ),
    Exercise(
        name="miss_probability",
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
            "It is normal with mean c = drift * sqrt(n) / sigma and sd 1. Find Phi(z - c) - Phi(-z - c).",
        ],
        praise="A check on four bores misses a drift of three quarters of sigma two times in three.",
    ),
    Exercise(
        name="share_bought",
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
        key=lambda: _qualify(_safe_bound(_batch_means(), 0.95, "low")),
        parts=["bound", "decision"],
        options=["approve", "hold"],
        rtol=2e-4,
        may_use=[phmlib.t_interval, phmlib.t_critical, phmlib.mean, phmlib.sd, phmlib.describe],
        mistakes=[
            Mistake(
                "grouped readings taken as independent",
                lambda: _qualify(_safe_bound(weld_strengths().ravel(), 0.95, "low")),
                "You counted 40 independent values. Compare the scatter within a row with the differences "
                "between rows. How many times has the supplier's wire really been sampled?",
            ),
            Mistake(
                "z for t",
                lambda: _qualify(_bound(_batch_means(), "low", phmlib.z_critical(0.05))),
                "You found the right values to count, but so few give a poor estimate of sigma. Use t.",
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
            "Treat each batch's mean, strengths.mean(axis=1), as one value, and bound the mean of those.",
        ],
        praise="More welds from these batches would hardly move the bound. The plant needs more batches.",
    ),
)
check, hint = tutor.check, tutor.hint
