"""Simulated vibration of a ball bearing with a pit in its outer race. These are not measurements.

Each ball that rolls over the pit strikes it, and the housing rings like a bell: a decaying sine at its
resonance. The accelerometer hears that on top of the machine's ordinary noise. A small pit is struck
squarely by only some of the balls, so early impacts are faint and uneven; a large spall is struck by all.
The constants are chosen so that RMS and kurtosis, healthy and spalled, resemble those of laboratory rigs.
"""

from dataclasses import dataclass

import numpy as np

from phmlib.results import Result
from phmlib.validation import Floats, as_number, require_rng

SAMPLE_RATE_HZ = 12_000
IMPACT_RATE_HZ = 108.0  # balls passing one point of the outer race, at about 1,800 rpm
RESONANCE_HZ = 3_400.0
DECAY_TIME_S = 0.0019
NOISE_RMS_G = 0.072
SPALL_IMPACT_G = 3.1
LONGEST_RECORD_S = 600.0


@dataclass(frozen=True, eq=False)
class Vibration(Result):
    """One simulated accelerometer record."""

    time_s: Floats
    acceleration_g: Floats


def simulate_bearing_vibration(damage: float, rng: np.random.Generator, seconds: float = 1.0) -> Vibration:
    """Simulate a record for `damage` from 0 (healthy) to 1 (a large spall).

    The random draws do not depend on `damage`, so equal seeds show the effect of damage alone.
    """
    if not 0 <= as_number(damage, "damage") <= 1:
        raise ValueError(f"damage must lie between 0 (healthy) and 1 (spalled), not {damage}.")
    if not 0.01 <= as_number(seconds, "seconds") <= LONGEST_RECORD_S:
        raise ValueError(f"seconds must lie between 0.01 and {LONGEST_RECORD_S:g}, not {seconds}.")
    require_rng(rng)
    time = np.arange(round(seconds * SAMPLE_RATE_HZ)) / SAMPLE_RATE_HZ
    noise = rng.normal(0, NOISE_RMS_G, time.size)

    count = int(seconds * IMPACT_RATE_HZ)
    slip = rng.uniform(-0.02, 0.02, count)  # balls slide a little, so impacts are not quite periodic
    strikes = ((np.arange(count) + 0.5 + slip) / IMPACT_RATE_HZ * SAMPLE_RATE_HZ).astype(int)
    # One number in (0, 1) a ball; a high power leaves few that strike hard.
    squareness = rng.permutation((np.arange(count) + 0.5) / count) ** (0.1 + 12 * (1 - damage) ** 2)
    impulses = np.zeros(time.size)
    impulses[strikes] = SPALL_IMPACT_G * damage * squareness

    after = time[: round(8 * DECAY_TIME_S * SAMPLE_RATE_HZ)]
    ring = np.exp(-after / DECAY_TIME_S) * np.sin(2 * np.pi * RESONANCE_HZ * after)
    return Vibration(time, noise + np.convolve(impulses, ring)[: time.size])
