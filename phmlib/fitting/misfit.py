"""Does a fit miss its own data? Unlike the tests in `phmlib.goodness`, these two allow survivors."""

import numpy as np
from scipy import special

from phmlib.fitting.estimate import Fit
from phmlib.nonparametric import kaplan_meier

FEW_FAILURES = 10
_SPANS = 5  # of age, in which to compare the failures with the fit


def _leaves_the_band(fitted: Fit) -> bool:
    """Whether the curve passes wholly above or below some step of a Kaplan-Meier band.

    The band is a wide one because every step is another chance of a false alarm.
    """
    data = fitted.data
    steps = kaplan_meier(data.values, data.failed, counts=data.counts, confidence=0.9999)
    curve = fitted.distribution.sf(steps.ages)
    return bool(((curve < steps.lower) | (curve > np.append(1, steps.upper)[:-1])).any())


def _misplaces_the_failures(fitted: Fit) -> bool:
    """Whether the failures in a few spans of age differ, at the 5% level, from what the fitted hazard expects.

    This finds a bathtub in far fewer failures than the band does. A unit is expected to add -ln R to the count,
    at the age to which it was watched. The statistic is twice the gain in ln L from giving each span its own
    multiple of the hazard. Fitting has used up at least one degree of freedom, so the test errs toward silence.
    """
    data = fitted.data
    units, failures = data.weighted(np.ones(data.size)), data.weighted(data.failed)
    cuts = np.quantile(data.values, np.arange(1, _SPANS) / _SPANS, weights=failures, method="inverted_cdf")
    ages = np.unique(data.values[data.failed])
    half_step = np.diff(ages, prepend=0).min() / 2  # a rounded age stands for lives on both sides of it
    ends = np.append(np.unique(cuts[cuts < ages[-1]]) + half_step, data.values.max())
    if data.failures < FEW_FAILURES or ends.size < 2:
        return False
    seen = [failures[data.values <= end].sum() for end in ends]
    expected = [-np.sum(units * fitted.distribution.logsf(np.minimum(data.values, end))) for end in ends]
    statistic = 2 * special.kl_div(np.diff(seen, prepend=0), np.diff(expected, prepend=0)).sum()
    return bool(special.chdtrc(ends.size - 1, statistic) < 0.05)


def misses_the_data(fitted: Fit) -> bool:
    """Whether either test objects. Every failure must have a known age."""
    return _misplaces_the_failures(fitted) or _leaves_the_band(fitted)
