"""The frequency of a resonance, from the dying ring that follows a tap (lesson 6).

The model is y = A exp(-t / tau + i (2 pi f t + phase)) + noise, sampled `rate` times a second from t = 0.
The real and imaginary parts of y are two channels in quadrature, each with its own independent normal
noise. Times are in seconds and frequencies in hertz. Frequencies `rate` apart give identical samples.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phmlib.posterior import grid_prior
from phmlib.results import Result
from phmlib.validation import (
    Floats,
    as_count,
    as_number,
    as_parameter,
    as_positive,
    as_sample,
    require_moderate,
    require_rng,
)

Signal = NDArray[np.complex128]

_MOST_VALUES = 10**7  # 160 MB for each complex array
_HIGHEST_EDGE = 0.01  # of the peak; a normal density is this high 3 sd from its mean


def _as_signal(y: ArrayLike) -> Signal:
    if not np.iscomplexobj(y):
        raise ValueError("y must be complex. Join the two channels as first + 1j * second.")
    signal = np.asanyarray(y)
    return np.asarray(as_sample(signal.real, "y", at_least=3) + 1j * as_sample(signal.imag, "y"))


def simulate_tap(
    frequency: float,
    rng: np.random.Generator,
    *,
    decay_time: float = 0.015,
    amplitude: float = 1.0,
    noise_sd: float = 0.1,
    rate: float = 1000.0,
    samples: int = 64,
) -> Signal:
    """One simulated record, with a random phase. `noise_sd` is for each channel, and may be zero."""
    require_rng(rng)
    frequency, amplitude = as_number(frequency, "frequency"), as_number(amplitude, "amplitude")
    samples = as_count(samples, "samples")
    if as_number(noise_sd, "noise_sd") < 0 or not 1 <= samples <= _MOST_VALUES:
        raise ValueError(f"Give a noise_sd of 0 or more, and from 1 to {_MOST_VALUES:,} samples.")
    t = np.arange(samples) / as_positive(rate, "rate")
    angle = 2 * np.pi * frequency * t + rng.uniform(0, 2 * np.pi)
    first, second = noise_sd * rng.normal(size=(2, samples))
    ring = amplitude * np.exp(-t / as_positive(decay_time, "decay_time") + 1j * angle)
    return np.asarray(ring + first + 1j * second)


def dft_peak(y: ArrayLike, rate: float, points: int | None = None) -> float:
    """The frequency, from -rate / 2 to rate / 2, at which the discrete Fourier transform is largest.

    The candidates are rate / points apart. More `points` than samples (up to 10^7) pads y with zeros.

    >>> dft_peak([1, 1j, -1, -1j], rate=1000)
    250.0
    """
    signal = _as_signal(y)
    points = signal.size if points is None else as_count(points, "points")
    if not signal.size <= points <= _MOST_VALUES:
        raise ValueError(f"points must lie between the {signal.size} samples of y and {_MOST_VALUES:,}.")
    if not signal.any():
        raise ValueError("y is zero throughout, so it has no peak. Check the sensor.")
    frequencies = np.fft.fftfreq(points, 1 / as_positive(rate, "rate"))
    return float(frequencies[np.abs(np.fft.fft(signal, points)).argmax()])


def _match(signal: Signal, rate: float, frequencies: Floats, decay_times: Floats) -> tuple[Floats, Floats]:
    """|B|^2 / S, the part of sum |y|^2 that each (frequency, decay time) can explain, and S itself."""
    sizes = sorted([signal.size, frequencies.size, decay_times.size])
    if sizes[1] * sizes[2] > _MOST_VALUES:
        raise ValueError(
            f"Samples, frequencies and decay times may multiply in pairs to {_MOST_VALUES:,} at most. "
            "Cut the record where the ring has died, or use smaller grids."
        )
    t = np.arange(signal.size) / as_positive(rate, "rate")
    envelopes = np.exp(-np.outer(t, 1 / as_parameter(decay_times, "decay_times", positive=True)))
    unwound = signal * np.exp(-2j * np.pi * np.outer(frequencies, t))
    energy = np.sum(envelopes**2, axis=0)
    # This is unwound @ envelopes, without the threads that slow a small product tenfold on a busy machine.
    matched = np.einsum("ft,td->fd", unwound, envelopes)
    return np.abs(matched) ** 2 / energy, energy


def log_likelihood(
    y: ArrayLike, rate: float, noise_sd: float, frequencies: ArrayLike, decay_times: ArrayLike
) -> Floats:
    """|B|^2 / (2 sigma^2 S) - ln S, with a row for each frequency and a column for each decay time.

    B = sum y exp(-t / tau - 2 pi i f t) and S = sum exp(-2 t / tau). Up to a constant, this is the log
    likelihood with amplitude and phase integrated out, under flat priors for A cos(phase) and A sin(phase).
    """
    grids = as_sample(frequencies, "frequencies"), as_sample(decay_times, "decay_times")
    signal, noise_sd = _as_signal(y), as_positive(noise_sd, "noise_sd")
    require_moderate(noise_sd, "noise_sd")
    require_moderate(np.append(signal, noise_sd), "y")
    explained, energy = _match(signal, rate, *grids)
    return np.asarray(explained / (2 * noise_sd**2) - np.log(energy))


@dataclass(frozen=True)
class Resonance(Result):
    """Posterior means, the frequency's posterior sd, and its density at each of the given frequencies.

    `leftover_sd` is the scatter in each channel about the best ring. If it is well above the noise, the
    model is wrong (a second resonance, perhaps) or the grids miss the truth.
    """

    frequency: float
    frequency_sd: float
    decay_time: float
    leftover_sd: float
    density: Floats = field(repr=False)


def fit(
    y: ArrayLike, rate: float, noise_sd: float, frequencies: ArrayLike, decay_times: ArrayLike
) -> Resonance:
    """The posterior of one resonance, under a flat prior over two increasing grids.

    The ends of `decay_times` are taken as real limits. A posterior that reaches an end of `frequencies`, or
    falls between the points of either grid, is refused.
    """
    signal = _as_signal(y)
    prior = grid_prior({"frequency": frequencies, "decay_time": decay_times})
    f, tau = prior.grid.values()
    if np.ptp(f) >= as_positive(rate, "rate"):
        raise ValueError(f"Frequencies {rate:g} Hz apart give identical samples. Use a narrower grid.")
    table = log_likelihood(signal, rate, noise_sd, f, tau)
    posterior = prior.update(lambda _tap, **_grid: table, data=0)  # the whole record is one observation
    if posterior.edge_height("frequency") > _HIGHEST_EDGE:
        raise ValueError(
            f"The posterior has not died away at the ends of the grid, {f[0]:g} and {f[-1]:g} Hz. Widen it "
            "around dft_peak(y, rate), or tap harder if the ring is lost in the noise."
        )
    best = posterior.mode
    explained, _ = _match(signal, rate, np.array([best["frequency"]]), np.array([best["decay_time"]]))
    leftover = max(np.sum(np.abs(signal) ** 2) - explained.item(), 0)
    leftover_sd = float(np.sqrt(leftover / (2 * signal.size - 4)))  # four parameters were fitted
    if tau[0] > signal.size / rate and leftover_sd > 1.2 * noise_sd:
        raise ValueError(
            f"Even the shortest decay time, {tau[0]:g} s, outlasts the record, and the fit is poor. "
            "Give decay_times in seconds, and include shorter ones."
        )
    return Resonance(
        frequency=posterior.mean("frequency"),
        frequency_sd=posterior.sd("frequency"),
        decay_time=posterior.mean("decay_time"),
        leftover_sd=leftover_sd,
        density=posterior.marginal("frequency"),
    )
