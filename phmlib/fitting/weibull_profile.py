"""Maximum likelihood for the Weibull, reduced to one equation in one unknown.

For a given shape k the best scale has a closed form, scale^k = sum(x^k) / failures. Putting that back into
the likelihood leaves the profile likelihood of k, which peaks where

    1 / k = sum(x^k ln x) / sum(x^k) - (mean of ln x over the failures).

The sums run over all units, failed or not. It holds only when every failure has a known age.
"""

from typing import Any

import numpy as np

from phmlib.fitting.newton import MOST_STEPS, NOT_CONVERGED
from phmlib.fitting.observations import Observations, dot
from phmlib.validation import Floats


def weibull_mle(data: Observations) -> tuple[Floats, Floats]:
    """The most likely shape and scale."""
    # Measured against the longest life, x has no unit and x^k cannot overflow.
    longest, failures = data.values.max(axis=-1), data.failures
    log_x = np.log(data.values / longest[..., None])
    shape = 1 / _inverse_shape(data, log_x, failures)
    total = data.total(np.exp(log_x * shape[..., None]))
    return shape, longest * (total / failures) ** (1 / shape)


def _inverse_shape(data: Observations, log_x: Floats, failures: Any) -> Any:
    """Solve the equation above for s = 1 / k by Newton's method, kept inside a bracket round the root."""
    squares, failure_mean = log_x * log_x, dot(log_x, data.weighted(data.failed)) / failures
    low, high = 0.0, -failure_mean  # no weighted mean of log_x exceeds 0
    s = high / (1 + failures / data.units)  # the root nears `high` as censoring grows
    for _ in range(MOST_STEPS):
        weights = data.weighted(np.exp(log_x / s[..., None]))
        total = weights.sum(axis=-1)
        mean = dot(weights, log_x) / total
        variance = dot(weights, squares) / total - mean * mean
        step = (mean - failure_mean - s) / (1 + variance / (s * s))
        # Each step squares the error, so taking this last one leaves about 1e-12.
        if (abs(step) < 1e-6 * s).all():
            return s + step
        low, high = np.where(step > 0, s, low), np.where(step < 0, s, high)  # type: ignore[assignment]
        # One outlier among thousands can make full steps swing from side to side; half the bracket cannot.
        s = s + np.copysign(np.minimum(abs(step), (high - low) / 2), step)
    raise ValueError(NOT_CONVERGED)
