"""How far Markov chains can be trusted (lesson 10b).

`chains` is a table of one parameter's draws, with a row for each chain. The definitions are ArviZ's:
`r_hat` is its default, and `effective_sample_size` and `monte_carlo_error` are its method "mean".
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft, special

from phmlib.descriptors import unit_free
from phmlib.validation import Floats, as_floats


def _halves(chains: ArrayLike) -> Floats:
    """Each half of a chain as a chain of its own, so that a drifting chain disagrees with itself."""
    table = np.atleast_2d(as_floats(chains, "chains"))
    if table.ndim != 2 or table.size == 0 or table.shape[1] < 10:
        raise ValueError(f"chains has shape {table.shape}. Give a row of at least 10 draws for each chain.")
    half = table.shape[1] // 2
    halves = np.vstack([table[:, :half], table[:, -half:]])
    if halves.min() == halves.max():
        raise ValueError(
            "Every draw is the same: the chains never moved, or an event is too rare or too common for this "
            "run to measure. Check the density and widths, or take more draws."
        )
    return unit_free(halves)[0]  # no diagnostic depends on the unit


def _within_and_total(halves: Floats) -> tuple[float, float]:
    """The variance within a chain, and an estimate of the whole variance that adds the part between them."""
    n = halves.shape[1]
    within = float(halves.var(axis=1, ddof=1).mean())
    return within, within * (n - 1) / n + float(halves.mean(axis=1).var(ddof=1))


def _normal_scores(values: Floats) -> Floats:
    """Replace each value by the normal quantile of its rank, which tames heavy tails."""
    # stats.rankdata gives the same ranks, but its stable sort would double the time on a long run.
    _, position, ties = np.unique(values, return_inverse=True, return_counts=True)
    ranks = np.cumsum(ties) - (ties - 1) / 2
    return np.asarray(special.ndtri((ranks - 3 / 8) / (values.size + 1 / 4))[position])


def r_hat(chains: ArrayLike) -> float:
    """The spread of all the draws over the spread within a chain. Above 1.01, the chains disagree.

    It is found for the draws and for their distances from the median, and the worse is returned, so
    that chains with one centre and different spreads are caught too.
    """
    halves, ratios = _halves(chains), []
    for values in (halves, np.abs(halves - np.median(halves))):
        within, total = _within_and_total(_normal_scores(values))
        if total > 0:  # draws of only two values may all be equally far from the median
            ratios.append(total / within if within > 0 else np.inf)
    return float(np.sqrt(max(ratios)))


def effective_sample_size(chains: ArrayLike) -> float:
    """How many independent draws would fix the mean as well: n / (1 + 2 × the sum of autocorrelations)."""
    halves = _halves(chains)
    n = halves.shape[1]
    within, total = _within_and_total(halves)
    # The Fourier transform gives the autocovariance at every lag at once. Padding stops it wrapping round.
    padded = fft.next_fast_len(2 * n, real=True)
    spectrum = fft.rfft(halves - halves.mean(axis=1, keepdims=True), padded)
    autocovariance = fft.irfft(np.mean(np.abs(spectrum) ** 2, axis=0), padded)[:n] / n
    correlation = 1 - (within - autocovariance) / total
    correlation[0] = 1

    # Far lags are only noise. Geyer's rule keeps pairs of lags while their sums are positive and falling.
    pairs = correlation[: (n - 1) // 2 * 2].reshape(-1, 2).sum(axis=1)
    stop = int(np.argmax(pairs <= 0)) if (pairs <= 0).any() else pairs.size - 1
    last = correlation[2 * stop] if pairs[stop] >= 0 else max(correlation[2 * stop], 0)
    draws_for_one = 2 * np.minimum.accumulate(pairs[:stop]).sum() - 1 + last
    return float(halves.size / max(draws_for_one, 1 / np.log10(halves.size)))


def monte_carlo_error(chains: ArrayLike) -> float:
    """The standard error of the mean of the draws. For a probability, pass draws of True and False."""
    effective = effective_sample_size(chains)
    draws, unit = unit_free(as_floats(chains, "chains"))
    return unit * float(np.std(draws, ddof=1) / np.sqrt(effective))
