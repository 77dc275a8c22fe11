"""Does a distribution fit? The empirical CDF, and the chi-square and Kolmogorov-Smirnov tests (lesson 4b).

A distribution fitted to a sample lies closer to it than the true one does, so tables made for a distribution
named in advance reject too seldom. Given a family's name, the tests here fit it, then simulate samples from
the fit and refit each one, to see how large the statistic is when the family is right.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from phmlib.distributions import Distribution, require_distribution
from phmlib.fitting.estimate import Fit, Method, fit
from phmlib.fitting.families import Bounds
from phmlib.fitting.resampling import Seed, refits
from phmlib.results import Result
from phmlib.validation import Floats, as_count, as_floats, as_sample, number_or_array, require_level

_AS_TABULATED = "table"
_BY_BOOTSTRAP = "parametric bootstrap"


@dataclass(frozen=True, eq=False)
class GoodnessOfFit(Result):
    """The verdict of a test. Not to reject a model is only to have failed to refute it.

    `table_p_value` is what the textbook table gives, and equals `p_value` unless that was simulated.
    `simulated` then holds the statistic of each simulated sample.
    """

    statistic: float
    critical_value: float
    p_value: float
    alpha: float
    reject: bool
    p_value_from: str
    table_p_value: float
    simulated: Floats | None = field(repr=False)


@dataclass(frozen=True, eq=False)
class KSTest(GoodnessOfFit):
    widest_at: float


@dataclass(frozen=True, eq=False)
class ChiSquareTest(GoodnessOfFit):
    df: int
    observed: Floats
    expected: Floats


def ecdf(x: ArrayLike, at: ArrayLike) -> float | Floats:
    """The empirical CDF, F-hat: the share of the sample x that lies at or below each point of `at`.

    >>> ecdf([1, 2, 2, 5], at=[0, 2, 4.9, 5])
    array([0.  , 0.75, 0.75, 1.  ])
    """
    sample = np.sort(as_sample(x))
    return number_or_array(np.searchsorted(sample, as_floats(at, "at"), side="right") / sample.size)


def _verdict(
    statistic: float, table: Distribution, simulated: Floats | None, alpha: float
) -> tuple[float, float, float, float, bool, str, float, Floats | None]:
    """The fields of `GoodnessOfFit`, from the simulated statistics if there are any, or else the table."""
    require_level(alpha, "alpha")
    tabulated = float(table.sf(statistic))
    if simulated is None:
        critical, p_value, source = float(table.isf(alpha)), tabulated, _AS_TABULATED
    else:
        # The real sample counts as one more draw, so the p-value is never zero and the test keeps its size.
        possible = np.arange(1, simulated.size + 2) / (simulated.size + 1)
        rejecting = np.count_nonzero(possible <= alpha)
        if rejecting == 0:
            raise ValueError(f"With so few resamples no p-value is below {alpha:g}. Use {10 / alpha:,.0f}.")
        critical, source = float(np.sort(simulated)[-rejecting]), _BY_BOOTSTRAP
        p_value = float(possible[np.count_nonzero(simulated >= statistic * (1 - 1e-12))])
    return statistic, critical, p_value, alpha, p_value <= alpha, source, tabulated, simulated


def _cdf_at_sample(
    sample: Floats, model: Distribution | str, method: Method, bounds: Bounds | None
) -> tuple[Floats, Fit | None]:
    """F(x) under the model, and the fit if the model is a family's name."""
    if isinstance(model, Fit):
        raise ValueError(
            f'If this fit was made to x, pass its family, "{model.family}", so that the test allows for the '
            "fitting. If it was made to other data, pass its .distribution."
        )
    if not isinstance(model, str):
        require_distribution(model, "model")
        return model.cdf(sample), None
    fitted = fit(model, sample, method=method, bounds=bounds)
    if fitted.n <= len(fitted.params):
        raise ValueError(f"A fit to {fitted.n} value(s) leaves nothing to test it with. Collect more data.")
    return fitted.model.cdf(sample, fitted.estimates), fitted


def _simulate(
    fitted: Fit | None, statistic: Callable[[Floats], Floats], resamples: int, rng: Seed
) -> Floats | None:
    """The statistic of samples drawn from the fit, each judged against its own fit."""
    if fitted is None:
        return None
    blocks = refits(fitted, resamples, parametric=True, rng=rng)
    # Sorting comes first because a CDF is worked out in about half the time on values that are in order.
    cdfs = (fitted.model.cdf(np.sort(block.values), params) for block, params in blocks)
    return np.concatenate([statistic(cdf) for cdf in cdfs])


def _gaps(cdf: Floats) -> Floats:
    """From F at each sorted value, the distance to the farther of the step's top and its foot."""
    n = cdf.shape[-1]
    i = np.arange(1, n + 1)
    return np.asarray(np.maximum(i / n - cdf, cdf - (i - 1) / n))


def ks_distance(x: ArrayLike, distribution: Distribution) -> float:
    """D, the widest vertical gap between the sample's staircase and the distribution's CDF."""
    require_distribution(distribution, "distribution")
    return float(_gaps(distribution.cdf(np.sort(as_sample(x)))).max())


def ks_test(
    x: ArrayLike,
    model: Distribution | str,
    alpha: float = 0.05,
    *,
    method: Method = "mle",
    bounds: Bounds | None = None,
    resamples: int = 2000,
    rng: Seed = None,
) -> KSTest:
    """The Kolmogorov-Smirnov test of a complete sample of a continuous quantity.

    `model` is a frozen distribution chosen without looking at x, or the name of a family to be fitted to x
    with `method` and `bounds`. Coarse rounding of x widens the gap and makes the test reject too often.
    """
    sample = np.sort(as_sample(x))
    cdf, fitted = _cdf_at_sample(sample, model, method, bounds)
    gaps = _gaps(cdf)
    simulated = _simulate(fitted, lambda each: _gaps(each).max(axis=-1), resamples, rng)
    verdict = _verdict(float(gaps.max()), stats.kstwo(sample.size), simulated, alpha)
    return KSTest(*verdict, widest_at=float(sample[gaps.argmax()]))


def _pearson(observed: Floats, expected: Floats) -> Floats:
    return np.asarray(((observed - expected) ** 2 / expected).sum(axis=-1))


def _degrees_of_freedom(bins: int, fitted_parameters: int) -> int:
    if bins < fitted_parameters + 2:
        raise ValueError(f"{bins} bin(s) leave no degree of freedom. Use at least {fitted_parameters + 2}.")
    return bins - 1 - fitted_parameters


def chi_square_test(
    observed: ArrayLike, expected: ArrayLike, fitted_parameters: int = 0, alpha: float = 0.05
) -> ChiSquareTest:
    """Compare counts with expected counts, on df = bins - 1 - fitted_parameters.

    Keep every expected count near 5 or more; below 1 is an error. The df are right for parameters fitted
    to these counts. For parameters fitted to the values before binning, use `chi_square_fit_test`.

    >>> chi_square_test([30, 20], [25, 25]).statistic
    2.0
    """
    counts, means = as_sample(observed, "observed").copy(), as_sample(expected, "expected").copy()
    if counts.size != means.size:
        raise ValueError(
            f"There are {counts.size} observed and {means.size} expected counts. Give one a bin."
        )
    if (counts < 0).any() or (counts % 1).any():
        raise ValueError("observed must hold counts, whole numbers from 0 up, not shares or densities.")
    if abs(means.sum() - counts.sum()) > 1e-3 * counts.sum():
        raise ValueError(
            f"The observed counts total {counts.sum():g} and the expected {means.sum():g}. Multiply "
            "probabilities by n, and let the first and last bins take in the whole of each tail."
        )
    if means.min() < 1:
        raise ValueError(f"A bin expects only {means.min():.3g}. Merge bins until each expects about 5.")
    df = _degrees_of_freedom(counts.size, as_count(fitted_parameters, "fitted_parameters"))
    return ChiSquareTest(
        *_verdict(float(_pearson(counts, means)), stats.chi2(df), None, alpha), df, counts, means
    )


def _bin_counts(cdf: Floats, bins: int) -> Floats:
    """How many of each sample's values fall in each of `bins` equally likely bins."""
    which = np.atleast_2d(np.minimum(cdf * bins, bins - 1).astype(int))
    rows = len(which)
    counts = np.bincount((which + bins * np.arange(rows)[:, None]).ravel(), minlength=rows * bins)
    return counts.reshape(*cdf.shape[:-1], bins).astype(float)


def chi_square_fit_test(
    x: ArrayLike,
    model: Distribution | str,
    bins: int | None = None,
    alpha: float = 0.05,
    *,
    method: Method = "mle",
    bounds: Bounds | None = None,
    resamples: int = 2000,
    rng: Seed = None,
) -> ChiSquareTest:
    """The chi-square test of a complete sample, in bins that `model` (as in `ks_test`) makes equally likely.

    By default there are as many bins as keep 5 expected in each, up to 20.
    """
    sample = as_sample(x)
    cdf, fitted = _cdf_at_sample(sample, model, method, bounds)
    parameters = len(fitted.params) if fitted else 0
    count = max(min(sample.size // 5, 20), parameters + 2) if bins is None else as_count(bins, "bins")
    if count > sample.size:
        raise ValueError(f"{sample.size} values cannot fill {count} bins. Use a whole number near n / 5.")
    df = _degrees_of_freedom(count, parameters)
    observed, expected = _bin_counts(cdf, count), np.full(count, sample.size / count)
    simulated = _simulate(fitted, lambda each: _pearson(_bin_counts(each, count), expected), resamples, rng)
    verdict = _verdict(float(_pearson(observed, expected)), stats.chi2(df), simulated, alpha)
    return ChiSquareTest(*verdict, df, observed, expected)
