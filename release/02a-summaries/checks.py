"""Checks and hints for assignment 2a. Reading on will spoil the exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

import phmlib
from phmlib.exercises import Case, Exercise, Mistake, Tutor
from phmlib.validation import Floats

INTERVALS = phmlib.datasets.load("air_conditioning_intervals")["interval_h"].to_numpy()
AIR = 101.3  # kPa
TAUGHT: list[Callable[..., Any]] = [
    phmlib.birthday_probability,
    phmlib.modes,
    phmlib.quantile,
    phmlib.cv,
    phmlib.skewness,
    phmlib.kurtosis,
    phmlib.rms,
    phmlib.describe,
]


def _taught_except(*answers: Callable[..., Any]) -> list[Callable[..., Any]]:
    return [function for function in TAUGHT if function not in answers]


def pump_records() -> Floats:
    """Simulated vibration in g, indexed by pump (10), day (3) and sample (12,000)."""
    rng = np.random.default_rng(20)
    damage = [0, 0, 0, 0.22, 0, 0, 0, 0, 0.27, 0]
    loudness = np.array([1.1, 2.3, 0.9, 0.85, 1.0, 1.2, 1.9, 1.0, 0.8, 1.3])
    simulate = phmlib.datasets.simulate_bearing_vibration
    records = np.array([[simulate(d, rng).acceleration_g for _day in range(3)] for d in damage])
    records[5, 1, 4321] = 1.9
    return np.asarray(records * loudness[:, None, None])


def _top_two(scores: Floats) -> list[int]:
    return sorted(np.argsort(scores)[-2:].tolist())


def _pump_kurtosis() -> Floats:
    return np.apply_along_axis(phmlib.kurtosis, 2, pump_records())


def _same_pumps(given: list[int], expected: list[int]) -> str | None:
    if len(given) != 2:
        return "Give the numbers of exactly two pumps, such as [0, 9]."
    return None if sorted(map(float, given)) == expected else "Those are not the two with pitted bearings."


def _bill(lives: Floats, age: float, planned: float, failure: float) -> float:
    return float(np.where(lives <= age, failure, planned).sum())


def _variance_from_totals(n: int, total: float, total_of_squares: float) -> float:
    return (total_of_squares / n - (total / n) ** 2) * n / (n - 1)


def _mean_power(share: float, power: int) -> float:
    """The average over the record of a power of the noise's standard deviation, 1 or 5."""
    return float(1 - share + share * 5**power)


IN_THE_BIN = np.count_nonzero((INTERVALS >= 50) & (INTERVALS < 75))

tutor = Tutor(
    Exercise(
        name="share_below_mean",
        key=lambda: np.mean(phmlib.mean(INTERVALS) > INTERVALS),
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "count for fraction",
                lambda: float(np.sum(INTERVALS.mean() > INTERVALS)),
                "That is how many intervals are shorter than the mean. What fraction of all of them is it?",
            ),
            Mistake(
                "percentage for fraction",
                lambda: 100 * np.mean(INTERVALS.mean() > INTERVALS),
                "That is the percentage. Give a fraction, between 0 and 1.",
            ),
            Mistake(
                "wrong side of the mean",
                lambda: np.mean(INTERVALS.mean() < INTERVALS),
                "That is the share that is longer than the mean. Turn the comparison round.",
            ),
            Mistake(
                "mean taken for median",
                lambda: 0.5,
                "Half of the values lie below the median. The mean is somewhere else, so count them.",
            ),
        ],
        hints=[
            "Comparing an array with a number gives True or False for each element.",
            "True counts as 1 and False as 0, so the mean of such an array is the fraction that is True.",
        ],
        praise="About two intervals in three fall short of the mean, as a long right tail leads us to expect.",
    ),
    Exercise(
        name="bar_height",
        key=lambda: phmlib.histogram_density(INTERVALS, [0, 50, 75, 1000])[1],
        rtol=2e-3,
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "count for density",
                lambda: float(IN_THE_BIN),
                "That is the count in the bin. In a unit-area histogram the bar's area is a fraction.",
            ),
            Mistake(
                "bin width left out",
                lambda: IN_THE_BIN / INTERVALS.size,
                "That is the fraction in the bin, which is the bar's area. The bar is 25 h wide.",
            ),
            Mistake(
                "sample size left out",
                lambda: IN_THE_BIN / 25,
                "You divided by the width, but these bars would have a total area of 205 instead of 1.",
            ),
            Mistake(
                "one bin holds all the area",
                lambda: 1 / 25,
                "That bar has an area of 1 by itself. NumPy scales to the values that fall inside the bins "
                "you give it, so they must cover all the data.",
            ),
            Mistake(
                "wrong bin edges",
                lambda: np.mean((INTERVALS > 50) & (INTERVALS < 75)) / 25,
                "Nearly. An interval of exactly 50 h belongs in this bin.",
            ),
        ],
        hints=[
            "Count the intervals in the bin first: np.sum counts the True values in an array.",
            "Height times width must equal count / n.",
        ],
        praise="The unit is per hour: each hour of this bin holds about 0.7% of the intervals.",
    ),
    Exercise(
        name="charge_cv",
        key=lambda gauge: phmlib.cv(gauge + AIR),
        cases=[Case(gauge=[20.0, 40.0, 90.0]), Case(gauge=[148.0, 152.5, 161.0, 139.0, 155.5])],
        may_use=_taught_except(phmlib.cv, phmlib.describe),
        may_not_use=[phmlib.sd, phmlib.variance],
        mistakes=[
            Mistake(
                "gauge's zero taken as true",
                phmlib.cv,
                "That is the coefficient of variation of the readings. A damper that reads zero is not "
                "empty, and this ratio needs a scale with a true zero.",
            ),
            Mistake(
                "divisor n for n - 1",
                lambda gauge: phmlib.cv(gauge + AIR, "n"),
                "You divided by n, as np.std does unless told otherwise. Deviations from a sample's own "
                "mean run small, so divide by n - 1.",
            ),
            Mistake(
                "gauge's zero, and divisor n",
                lambda gauge: phmlib.cv(gauge, "n"),
                "Two things are off. The sum of squares needs divisor n - 1, which np.std does not use "
                "unless told. And a damper that reads zero is not empty.",
            ),
            Mistake(
                "scatter shifted with the mean",
                lambda gauge: (phmlib.sd(gauge) + AIR) / (gauge.mean() + AIR),
                "You added 101.3 to the standard deviation too. What happens to the deviations when every "
                "value moves by the same amount?",
            ),
            Mistake(
                "variance for standard deviation",
                lambda gauge: phmlib.variance(gauge) / (gauge.mean() + AIR),
                "You divided the variance by the mean, which leaves a unit of kPa. Take the root first.",
            ),
            Mistake(
                "not divided by the mean",
                phmlib.sd,
                "That is the standard deviation, in kPa. The coefficient of variation has no unit.",
            ),
            Mistake(
                "percentage for fraction",
                lambda gauge: 100 * phmlib.cv(gauge + AIR),
                "That is the percentage. Give a fraction.",
            ),
        ],
        hints=[
            "A constant factor cancels from s / mean, so the mass has the same coefficient of variation as "
            "the absolute pressure. Which of s and the mean changes when you add 101.3 to every reading?",
            "Square the deviations, add them, divide by (len(gauge) - 1) and take the root. Divide that by "
            "the mean absolute pressure.",
        ],
        praise="For readings of 20, 40 and 90 kPa it is 0.24, where the bare readings would say 0.72.",
    ),
    Exercise(
        name="b_life",
        key=lambda lives, fraction: phmlib.quantile(lives, fraction, "inverted_cdf"),
        cases=[
            Case(lives=[70.0, 20.0, 90.0, 40.0, 55.0], fraction=0.3),
            Case(lives=[8.0, 3.0, 6.0, 1.0, 9.0, 4.0, 7.0, 12.0], fraction=0.25),
            Case(lives=[70.0, 20.0, 90.0, 40.0, 55.0], fraction=0.05),
            Case(lives=[70.0, 20.0, 90.0, 40.0, 55.0], fraction=0.25),
            Case(lives=[5.0, 2.0, 2.0, 9.0], fraction=0.9),
        ],
        may_use=_taught_except(phmlib.quantile),
        mistakes=[
            Mistake(
                "interpolated quantile",
                phmlib.quantile,
                "That is the interpolated quantile, NumPy's default. This exercise asks for the "
                "definition, whose answer is always one of the lives.",
            ),
            Mistake(
                "one place too far",
                lambda lives, fraction: np.sort(lives)[int(fraction * len(lives))],
                "When the fraction is reached exactly, you go one life too far. The 2nd of 8 lives already "
                "has a quarter at or below it, and Python calls it index 1.",
            ),
            Mistake(
                "rank used as index",
                lambda lives, fraction: np.sort(lives)[int(np.ceil(fraction * len(lives)))],
                "You have the right rank, but Python counts from 0: the kth shortest life is at index k - 1.",
            ),
            Mistake(
                "rank rounded to nearest",
                lambda lives, fraction: np.sort(lives)[max(round(fraction * len(lives)) - 1, 0)],
                "Rounding to the nearest rank can stop short of the fraction. Always round up.",
            ),
            Mistake(
                "lives not sorted",
                lambda lives, fraction: lives[int(np.ceil(fraction * len(lives))) - 1],
                "That is the right position in the wrong list. Sort the lives first.",
            ),
        ],
        hints=[
            "Once the lives are sorted, the kth one has at least k/n of the sample at or below it.",
            "You need the smallest whole k with k/n >= fraction. np.ceil rounds up; an index must be an int.",
        ],
        praise="For the air conditioners B10 is 11 h, an eighth of the mean.",
    ),
    Exercise(
        name="kurtosis",
        key=lambda share: 3 * _mean_power(share, 4) / _mean_power(share, 2) ** 2,
        cases=[Case(share=0.01), Case(share=0.5), Case(share=0.0)],
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "excess for plain kurtosis",
                lambda share: 3 * _mean_power(share, 4) / _mean_power(share, 2) ** 2 - 3,
                "That is the excess kurtosis, which is 3 less. With no ringing at all, the score should be 3.",
            ),
            Mistake(
                "kurtoses averaged",
                lambda _share: 3.0,
                "Each part alone scores 3, but ratios do not average. Find m2 and m4 for the whole record, "
                "and divide afterwards.",
            ),
            Mistake(
                "m4 taken as the sd to the fourth",
                lambda share: _mean_power(share, 4) / _mean_power(share, 2) ** 2,
                "That suits a signal that jumps between plus and minus its standard deviation. If normal "
                "noise has a kurtosis of 3, what is its m4?",
            ),
            Mistake(
                "m2 not squared",
                lambda share: 3 * _mean_power(share, 4) / _mean_power(share, 2),
                "That ratio still has squared units. What power of m2 cancels the units of m4?",
            ),
            Mistake(
                "standard deviations averaged",
                lambda share: 3 * _mean_power(share, 4) / _mean_power(share, 1) ** 4,
                "You averaged the two standard deviations. m2 is an average of squares, so average the "
                "two variances.",
            ),
        ],
        hints=[
            "Find m2 and m4 for the quiet part and for the ringing part. Each is an average over time, so "
            "the whole record's is a weighted average of the two.",
            "Normal noise has m2 = sd**2, and its kurtosis of 3 means that m4 = 3 * sd**4. The quiet part "
            "has weight 1 - share.",
        ],
        praise="Ringing 1% of the time scores 14, and half of the time under 6: the lesson's rise and fall.",
    ),
    Exercise(
        name="logger_sd",
        key=lambda *totals: np.sqrt(_variance_from_totals(*totals)),
        cases=[Case(n=3, total=15.0, total_of_squares=101.0), Case(n=50, total=-20.0, total_of_squares=90.0)],
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "divisor n for n - 1",
                lambda n, total, squares: np.sqrt(squares / n - (total / n) ** 2),
                "The mean of the squares less the square of the mean is the variance with divisor n. "
                "Convert it to divisor n - 1 before you take the root.",
            ),
            Mistake(
                "n - 1 in the first term only",
                lambda n, total, squares: np.sqrt(squares / (n - 1) - (total / n) ** 2),
                "You changed the divisor in one term only. Find the whole sum of squared deviations first, "
                "and then divide by n - 1.",
            ),
            Mistake(
                "variance for standard deviation",
                _variance_from_totals,
                "That is the sample variance. Take its square root.",
            ),
        ],
        hints=[
            "The variance with divisor n is the mean of the squares less the square of the mean.",
            "Multiply that by n to recover the sum of squared deviations. Then divide by n - 1, and take the root.",
        ],
        praise="Three stored numbers now do the work of a whole record.",
    ),
    Exercise(
        name="cost_rate",
        key=lambda lives, age, *costs: _bill(lives, age, *costs) / np.minimum(lives, age).sum(),
        cases=[
            Case(lives=[20.0, 50.0, 90.0], age=40.0, planned=100.0, failure=1000.0),
            Case(lives=[35.0, 80.0, 10.0, 60.0], age=60.0, planned=50.0, failure=400.0),
            Case(lives=[20.0, 50.0, 90.0], age=500.0, planned=100.0, failure=1000.0),
        ],
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "every unit runs to the planned age",
                lambda lives, age, *costs: _bill(lives, age, *costs) / (age * len(lives)),
                "You credit every bearing with the full planned age, but one that fails early stops early.",
            ),
            Mistake(
                "unused life counted as running",
                lambda lives, age, *costs: _bill(lives, age, *costs) / lives.sum(),
                "You credit every bearing with its whole life, but one that is replaced runs only to `age`.",
            ),
            Mistake(
                "mean of ratios",
                lambda lives, age, planned, failure: np.mean(
                    np.where(lives <= age, failure, planned) / np.minimum(lives, age)
                ),
                "You averaged each bearing's own cost rate, which gives a brief life as much weight as a "
                "long one. Divide the total cost by the total running.",
            ),
            Mistake(
                "per revolution",
                lambda lives, age, *costs: _bill(lives, age, *costs) / np.minimum(lives, age).sum() / 1e6,
                "That is the cost of one revolution. Leave the running in millions, as it was given.",
            ),
            Mistake(
                "failure at the planned age",
                lambda lives, age, planned, failure: (
                    np.sum(np.where(lives < age, failure, planned)) / np.minimum(lives, age).sum()
                ),
                "A bearing whose life equals `age` counts as a failure here.",
            ),
        ],
        hints=[
            "For lives of 20, 50 and 90 and an age of 40: one failure, two planned changes, 100 of running.",
            "Find two totals over the batch, the dollars paid and the running obtained, and then divide.",
            "np.minimum(lives, age) is how far each one runs, and np.sum(lives <= age) counts the failures.",
        ],
        praise="Try it on the lesson's bearings: with costs of 100 and 1,000, age 72 costs twice what 32 does.",
    ),
    Exercise(
        name="pitted_pumps",
        key=lambda: _top_two(np.median(_pump_kurtosis(), axis=1)),
        judge=_same_pumps,
        may_use=TAUGHT,
        mistakes=[
            Mistake(
                "ranked by RMS",
                lambda: _top_two(pump_records().std(axis=(1, 2))),
                "Those two are the loudest, but the pumps carry different loads. Which descriptor ignores "
                "the size of a signal and notices rare strikes?",
            ),
            Mistake(
                "misled by one spike",
                lambda: _top_two(_pump_kurtosis().mean(axis=1)),
                "One of those owes its place to a single record. A pit would be there on all three days: "
                "look at the days separately.",
            ),
        ],
        hints=[
            "Print the RMS and the kurtosis of records[pump, day] for every pump and day.",
            "Load changes the RMS and leaves the kurtosis alone. A knocked cable spoils one day only.",
        ],
        praise="They are two of the quietest pumps in the station, and an RMS alarm would have missed both.",
    ),
)
check, hint = tutor.check, tutor.hint
