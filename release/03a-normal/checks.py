"""Checks and hints for assignment 3a. Reading on will spoil the exercises."""

from collections.abc import Callable

import numpy as np
from scipy import stats

import phmlib
from phmlib.distributions import Distribution
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

# What earlier lessons taught, and so may serve for a side step.
TOOLS: list[Callable[..., object]] = [
    phmlib.birthday_probability,
    phmlib.correlation,
    phmlib.covariance,
    phmlib.cv,
    phmlib.describe,
    phmlib.independent_joint,
    phmlib.kurtosis,
    phmlib.marginals,
    phmlib.modes,
    phmlib.quantile,
    phmlib.rms,
    phmlib.skewness,
]
Z = phmlib.normal(0, 1)
SHAFT = phmlib.normal(4, 6)


def gauge_trial() -> dict[str, Floats]:
    """Simulated readings in micrometres: 40 from each of three gauges, of a block that is truly 500."""
    readings = np.random.default_rng(4).normal([509, 500.5, 494.5], [3, 9, 5], size=(40, 3))
    return dict(zip("ABC", readings.round(1).T, strict=True))


TRIAL = gauge_trial()


def _through(low: float, z_low: float, high: float, z_high: float) -> tuple[float, float]:
    """The mean and standard deviation that put two values at the given standard scores."""
    sigma = (high - low) / (z_high - z_low)
    return low - sigma * z_low, sigma


def _negative(bore: Distribution, shaft: Distribution, variance: float) -> float:
    return float(Z.cdf((shaft.mean() - bore.mean()) / np.sqrt(variance)))


def _clearance_variance(bore: Distribution, shaft: Distribution, rho: float) -> float:
    return float(bore.var() + shaft.var() - 2 * rho * bore.std() * shaft.std())


def _roughest(others: Floats, n: int, limit: float, risk: float) -> float:
    left_over = (limit / Z.isf(risk / 2)) ** 2 - np.sum(others**2)
    return float(np.sqrt(n * max(left_over, 0)))


def _run_out(life: Distribution, n: int, mission: float, _rng: object = None) -> float:
    """Exact for gamma lives, of which the exponential is one: their sum is gamma too."""
    scale = life.var() / life.mean()
    return float(stats.gamma.cdf(mission, n * life.mean() / scale, scale=scale))


def _tails(gauge: str, averaged: int = 4, share_of_bias: float = 1, ddof: int = 1) -> Floats:
    """The chances that a gauge's report is too low, and too high."""
    readings = TRIAL[gauge]
    bias, sd = share_of_bias * (readings.mean() - 500), readings.std(ddof=ddof) / np.sqrt(averaged)
    return np.asarray(Z.cdf(np.array([-10 - bias, bias - 10]) / sd))


def _best_gauge(averaged: int = 4, share_of_bias: float = 1, ddof: int = 1) -> tuple[str, float]:
    risks = {gauge: float(_tails(gauge, averaged, share_of_bias, ddof).sum()) for gauge in TRIAL}
    return min(risks.items(), key=lambda item: item[1])


tutor = Tutor(
    Exercise(
        name="share_accepted",
        key=lambda: SHAFT.cdf(12) - SHAFT.cdf(-10),
        may_use=TOOLS,
        mistakes=[
            Mistake(
                "variance for standard deviation",
                lambda: Z.cdf(8 / 36) - Z.cdf(-14 / 36),
                "The 36 in N(4, 36) is the variance. SciPy, and the formula for z, want its square root.",
            ),
            Mistake(
                "density for probability",
                lambda: SHAFT.pdf(12) - SHAFT.pdf(-10),
                "You subtracted two heights of the density. A probability is an area, so use the CDF.",
            ),
            Mistake(
                "sign of the lower limit lost",
                lambda: SHAFT.cdf(12) - SHAFT.cdf(10),
                "That is the share between 10 and 12 over. A shaft 10 µm under nominal has an excess of -10.",
            ),
            Mistake(
                "one limit only",
                lambda: SHAFT.cdf(12),
                "That is everything below the upper limit, and includes the shafts that are too thin.",
            ),
            Mistake(
                "rejected for accepted",
                lambda: SHAFT.cdf(-10) + SHAFT.sf(12),
                "That is the share in the two tails, which is rejected. We asked for the share between them.",
            ),
            Mistake(
                "mean left out",
                lambda: Z.cdf(12 / 6) - Z.cdf(-10 / 6),
                "You centred the bell on zero, but this lathe cuts 4 µm over on average.",
            ),
        ],
        hints=[
            "Sketch the bell and mark both limits. How many standard deviations from the mean is each?",
            "With sigma = 6, the share is F(12) - F(-10), where F is the cdf of a frozen normal.",
        ],
        praise="Nine rejects in ten are too thick. Resetting the lathe's mean to 1 µm would accept 93%.",
    ),
    Exercise(
        name="alarm_limits",
        key=lambda healthy, false_alarms: (healthy.ppf(false_alarms / 2), healthy.isf(false_alarms / 2)),
        may_use=TOOLS,
        parts=["lower limit", "upper limit"],
        cases=[
            Case(healthy=phmlib.normal(40, 6), false_alarms=0.1),
            Case(healthy=phmlib.normal(3.5, 0.2), false_alarms=0.002),
        ],
        mistakes=[
            Mistake(
                "whole rate in each tail",
                lambda healthy, rate: (healthy.ppf(rate), healthy.isf(rate)),
                "Each of your limits gives the whole false-alarm rate, so together they give twice as many.",
            ),
            Mistake(
                "cdf for ppf",
                lambda healthy, rate: (healthy.cdf(rate / 2), healthy.cdf(1 - rate / 2)),
                "cdf turns a value into a probability. You have the probability and want the value.",
            ),
            Mistake(
                "limits left in z",
                lambda _healthy, rate: (Z.ppf(rate / 2), Z.isf(rate / 2)),
                "Those are the limits for a standard normal. Bring them back to the units of the reading.",
            ),
            Mistake(
                "tails exchanged",
                lambda healthy, rate: (healthy.isf(rate / 2), healthy.ppf(rate / 2)),
                "The limits are right but exchanged. ppf takes the area to the left, which is small for "
                "the lower limit.",
            ),
        ],
        hints=[
            "Share the false alarms between the two tails. What area then lies to the left of each limit?",
            "The areas are false_alarms / 2 and 1 - false_alarms / 2, and healthy.ppf turns each into a value.",
        ],
        praise="Fifty times fewer false alarms, 0.002 for 0.1, needs a band less than twice as wide.",
    ),
    Exercise(
        name="from_rejects",
        key=lambda low, under, high, over: _through(low, Z.ppf(under), high, Z.isf(over)),
        may_use=TOOLS,
        parts=["mean", "standard deviation"],
        rtol=1e-4,
        cases=[
            Case(low=190.0, under=0.02, high=210.0, over=0.1),
            Case(low=4.9, under=0.3, high=5.2, over=0.01),
        ],
        mistakes=[
            Mistake(
                "upper tail taken for area to the left",
                lambda low, under, high, over: _through(low, Z.ppf(under), high, Z.ppf(over)),
                "`over` is an area to the right of the upper limit, and ppf takes the area to the left.",
            ),
            Mistake(
                "mean taken for midpoint",
                lambda low, under, high, over: (
                    (low + high) / 2,
                    (high - low) / (Z.isf(over) - Z.ppf(under)),
                ),
                "Your standard deviation is right. The mean is midway only if the two bins fill equally; "
                "otherwise it is nearer the limit that rejects more.",
            ),
            Mistake(
                "tails halved",
                lambda low, under, high, over: _through(low, Z.ppf(under / 2), high, Z.isf(over / 2)),
                "Each share is already one tail, so there is nothing to halve.",
            ),
        ],
        hints=[
            "Each share tells you how many standard deviations its limit lies from the mean.",
            "With z from stats.norm(0, 1).ppf, low = mu + sigma * z_low and high = mu + sigma * z_high. "
            "Subtract one equation from the other.",
        ],
        praise="Two counts have given both parameters, without one part being measured.",
    ),
    Exercise(
        name="p_jam",
        key=lambda bore, shaft, rho: _negative(bore, shaft, _clearance_variance(bore, shaft, rho)),
        may_use=TOOLS,
        rtol=1e-4,
        cases=[
            Case(bore=phmlib.normal(30, 8), shaft=phmlib.normal(10, 6), rho=0.0),
            Case(bore=phmlib.normal(30, 8), shaft=phmlib.normal(10, 6), rho=0.25),
            Case(bore=phmlib.normal(12, 5), shaft=phmlib.normal(15, 3), rho=-0.3),
        ],
        mistakes=[
            Mistake(
                "variances subtracted",
                lambda bore, shaft, rho: _negative(
                    bore, shaft, _clearance_variance(bore, shaft, rho) - 2 * shaft.var()
                ),
                "You subtracted the shaft's variance. A shaft that varies makes the clearance vary more: "
                "its factor of -1 is squared.",
            ),
            Mistake(
                "standard deviations added",
                lambda bore, shaft, _rho: _negative(bore, shaft, (bore.std() + shaft.std()) ** 2),
                "You added the standard deviations, as if the two errors always conspired. Work with variances.",
            ),
            Mistake(
                "correlation ignored",
                lambda bore, shaft, _rho: _negative(bore, shaft, bore.var() + shaft.var()),
                "That is right for independent parts. The variance needs a covariance term too.",
            ),
            Mistake(
                "covariance added in a difference",
                lambda bore, shaft, rho: _negative(bore, shaft, _clearance_variance(bore, shaft, -rho)),
                "You used the variance of a sum. If large bores tend to get large shafts, does the "
                "clearance vary more or less?",
            ),
            Mistake(
                "correlation for covariance",
                lambda bore, shaft, rho: _negative(bore, shaft, bore.var() + shaft.var() - 2 * rho),
                "rho has no units. Multiply it by both standard deviations to get the covariance.",
            ),
            Mistake(
                "wrong tail",
                lambda bore, shaft, rho: 1 - _negative(bore, shaft, _clearance_variance(bore, shaft, rho)),
                "That is the chance that the shaft goes in. It jams when the clearance is below zero.",
            ),
        ],
        hints=[
            "The clearance, bore minus shaft, is normal. Find its mean and variance, then its area below zero.",
            "Its variance is the sum of the two variances less 2 * rho * bore.std() * shaft.std().",
        ],
        praise="In the example, pairing the parts to a correlation of 0.5 cuts the jams from 2.3% to 0.28%.",
    ),
    Exercise(
        name="pack_sd",
        key=lambda n, between, within: np.sqrt((n * between) ** 2 + n * within**2),
        may_use=TOOLS,
        cases=[Case(n=4, between=3.0, within=8.0), Case(n=25, between=1.0, within=2.0)],
        mistakes=[
            Mistake(
                "shared error taken for independent",
                lambda n, between, within: np.sqrt(n * (between**2 + within**2)),
                "That is right if every plate comes from a different sheet. Here the sheet's error is the "
                "same in all n plates, so it cannot cancel.",
            ),
            Mistake(
                "one plate multiplied by n",
                lambda n, between, within: n * np.hypot(between, within),
                "That treats the pack as n exact copies of one plate. The plates' own errors partly cancel.",
            ),
            Mistake(
                "shared error counted once",
                lambda n, between, within: np.sqrt(between**2 + n * within**2),
                "The sheet's error is drawn once, but it is present in every plate. What does it add to the pack?",
            ),
            Mistake(
                "standard deviations added",
                lambda n, between, within: n * between + np.sqrt(n) * within,
                "Both parts are right, but they are independent of each other, so add their variances.",
            ),
        ],
        hints=[
            "Write the pack's error as n times the sheet's error, plus the sum of n separate errors.",
            "Multiplying by n multiplies a variance by n**2. Adding n independent copies multiplies it by n.",
        ],
        praise="The shared error grows as n and the separate ones as its root, so in a tall pack the sheet wins.",
    ),
    Exercise(
        name="roughest_laser",
        key=_roughest,
        may_use=TOOLS,
        rtol=1e-3,  # allows a search
        atol=0.01,
        cases=[
            Case(others=[20.0, 10.0], n=3, limit=100.0, risk=0.001),
            Case(others=[12.0, 6.0, 4.0], n=4, limit=50.0, risk=0.02),
            Case(others=[25.0, 20.0], n=5, limit=100.0, risk=0.001),
        ],
        mistakes=[
            Mistake(
                "one tail only",
                lambda others, n, limit, risk: _roughest(others, n, limit, 2 * risk),
                "You put the whole risk in one tail. A job can be out of line in either direction.",
            ),
            Mistake(
                "standard deviations subtracted",
                lambda others, n, limit, risk: np.sqrt(n) * max(limit / Z.isf(risk / 2) - others.sum(), 0),
                "You took standard deviations off the allowance. It is variances that add, and so subtract.",
            ),
            Mistake(
                "averaging ignored",
                lambda others, _n, limit, risk: _roughest(others, 1, limit, risk),
                "That is the scatter allowed in the mean of the n readings. One reading may scatter more.",
            ),
            Mistake(
                "scatter divided by n",
                lambda others, n, limit, risk: _roughest(others, n**2, limit, risk),
                "Averaging divides the variance by n, and the standard deviation only by its square root.",
            ),
            Mistake(
                "whole stack averaged",
                lambda others, n, limit, risk: _roughest(others / np.sqrt(n), n, limit, risk),
                "You divided every variance by n. Reading again does nothing to the other errors.",
            ),
        ],
        hints=[
            "Work backwards. How large may the standard deviation of the whole stack be? How much of its "
            "variance do the other errors use up?",
            "Each tail may hold risk / 2, which fixes how many standard deviations out the limit must be. In "
            "the stack's variance, only the laser's part is divided by n.",
            "With z the 1 - risk / 2 quantile of N(0, 1), solve sigma**2 / n + sum(others**2) = (limit / z)**2. "
            "Check that something is left before you take the root.",
        ],
        praise="With three readings the lesson's workshop could use a laser of 35.6 µm, so its 30 has room to spare.",
    ),
    Exercise(
        name="p_run_out",
        key=_run_out,
        may_use=TOOLS,
        rtol=0,
        atol=0.01,  # over six standard errors of 100,000 trials
        cases=[
            Case(life=stats.expon(scale=1000), n=3, mission=2500.0, rng=np.random.default_rng(1)),
            Case(life=stats.gamma(2, scale=400), n=2, mission=2000.0, rng=np.random.default_rng(2)),
        ],
        mistakes=[
            Mistake(
                "total assumed normal",
                lambda life, n, mission, _rng: Z.cdf((mission - n * life.mean()) / (life.std() * np.sqrt(n))),
                "That is the normal approximation. A total of a few lopsided lives is still lopsided, so "
                "draw the lives themselves.",
            ),
            Mistake(
                "one life multiplied by n",
                lambda life, n, mission, _rng: life.cdf(mission / n),
                "That gives all n lamps of a beacon the same life. Each needs a draw of its own.",
            ),
            Mistake(
                "mean for total",
                lambda life, n, mission, _rng: _run_out(life, n, n * mission),
                "You compared the mean life with the mission. The lamps are used in turn, so add their lives.",
            ),
            Mistake(
                "wrong tail",
                lambda *inputs: 1 - _run_out(*inputs),
                "That is the chance that the lamps are enough. They run out when the total is below the mission.",
            ),
        ],
        hints=[
            "Draw a table of lives with one beacon in each row and one lamp in each column.",
            "A beacon runs out if the total of its row is below the mission. You want the share of such rows.",
            "life.rvs(size=(100_000, n), random_state=rng) draws the table, and axis=1 works along its rows.",
        ],
        praise="For three exponential lamps and 2,500 h the risk is 0.46, where a normal total would say 0.39.",
    ),
    Exercise(
        name="best_gauge",
        key=_best_gauge,
        may_use=TOOLS,
        parts=["gauge", "probability"],
        options=["A", "B", "C"],
        rtol=5e-3,
        mistakes=[
            Mistake(
                "bias ignored",
                lambda: _best_gauge(share_of_bias=0),
                "That gauge agrees best with itself. Compare its mean with the block's true 500 µm.",
            ),
            Mistake(
                "averaging ignored",
                lambda: _best_gauge(averaged=1),
                "That is the best choice for a single reading. The inspector reports the mean of four.",
            ),
            Mistake(
                "bias averaged down",
                lambda: _best_gauge(share_of_bias=0.5),
                "You shrank the bias along with the scatter. All four readings share it, so it stays whole.",
            ),
            Mistake(
                "scatter divided by n",
                lambda: _best_gauge(averaged=16),
                "You divided the standard deviation by 4. It is the variance that is divided by 4.",
            ),
            Mistake(
                "divisor n for n - 1",
                lambda: _best_gauge(ddof=0),
                "The right gauge, but np.std divides by n unless you pass ddof=1, and a tail feels the change.",
            ),
            Mistake(
                "risk of one reading",
                lambda: ("B", _tails("B", averaged=1).sum()),
                "That is this gauge's risk for a single reading. The inspector reports the mean of four.",
            ),
            Mistake(
                "upper tail only",
                lambda: ("B", _tails("B")[1]),
                "That counts only the reports that are too high. A report can also be 10 µm too low.",
            ),
            Mistake(
                "lower tail only",
                lambda: ("B", _tails("B")[0]),
                "That counts only the reports that are too low. A report can also be 10 µm too high.",
            ),
            Mistake(
                "steadiest gauge not compared",
                lambda: ("A", _tails("A").sum()),
                "That risk is right for gauge A. Now find it for the other two, and compare.",
            ),
            Mistake(
                "middle gauge not compared",
                lambda: ("C", _tails("C").sum()),
                "That risk is right for gauge C. Now find it for the other two, and compare.",
            ),
        ],
        hints=[
            "For each gauge find the bias, its mean less 500, and s. Which of the two does averaging reduce?",
            "A report is a mean of four readings. What are the mean and the standard deviation of its error?",
            "The error of a report is normal with mean bias and standard deviation s / 2. Add its two tails.",
        ],
        praise="The noisiest gauge wins, because its fault is the only kind that averaging can cure.",
    ),
)
check, hint = tutor.check, tutor.hint
