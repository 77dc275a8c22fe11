"""What was seen of each unit."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phmlib.validation import Floats, as_floats, as_sample

Flags = NDArray[np.bool_]

_MOST_UNITS = 1_000_000_000


def dot(first: Any, second: Any) -> Any:
    """The sum of products along each sample.

    np.vecdot would share a long sum among threads, and waiting for them is slow on a busy machine.
    """
    return np.einsum("...i,...i", first, second)


@dataclass(frozen=True, eq=False)
class Observations:
    """One sample, or a sample in each row. Where `failed` is False the unit outlasted its value.

    Where `width` is above zero, the unit failed somewhere between `after` and the value; elsewhere those two
    are equal. (The width is kept because a change of origin can round a narrow one away.)
    Each entry stands for `counts` units. These three are None when the data have no need of them.
    """

    values: Floats
    failed: Flags
    counts: Floats | None = None
    after: Floats | None = None
    width: Floats | None = None

    @classmethod
    def exact(cls, values: Floats) -> "Observations":
        return cls(values, np.ones(values.shape, dtype=bool))

    def __getitem__(self, index: Any) -> "Observations":
        extras = (None if each is None else each[index] for each in (self.counts, self.after, self.width))
        return Observations(self.values[index], self.failed[index], *extras)

    def where(self, wanted: Flags) -> "Observations":
        """The samples that are wanted. As a rule all are, and then nothing need be copied."""
        return self if wanted.all() else self[wanted]

    def counted(self, counts: Floats) -> "Observations":
        """The entries of this one sample, with new counts or with a row of counts for each resample."""
        # An entry that stands for no unit takes another's place, so it cannot be the earliest or the latest.
        kept = np.where(counts > 0, np.arange(self.size), counts.argmax(axis=-1, keepdims=True))
        return replace(self[kept], counts=counts)

    def in_logs(self) -> "Observations":
        if self.after is None or self.width is None:
            return Observations(np.log(self.values), self.failed, self.counts)
        after = np.maximum(self.after, 0)
        with np.errstate(divide="ignore", over="ignore"):  # age zero becomes -inf: no lower limit
            ends = np.log(after), np.log1p(self.width / after)
        return Observations(np.log(self.values), self.failed, self.counts, *ends)

    def standardised(self, location: Any, spread: Any) -> "Observations":
        """(value - location) / spread, with a location and a spread for each sample."""
        location, spread = np.asarray(location)[..., None], np.asarray(spread)[..., None]
        z = (self.values - location) / spread
        if self.after is None or self.width is None:
            return Observations(z, self.failed, self.counts)
        return Observations(
            z, self.failed, self.counts, (self.after - location) / spread, self.width / spread
        )

    def weighted(self, terms: Any) -> Any:
        return terms if self.counts is None else terms * self.counts

    def total(self, terms: Any) -> Any:
        """The sum of a term over each sample's units."""
        return self.weighted(terms).sum(axis=-1)

    def mean_and_sd(self, ddof: int) -> tuple[Any, Any]:
        mean = self.total(self.values) / self.units
        return mean, np.sqrt(self.total((self.values - mean[..., None]) ** 2) / (self.units - ddof))

    @property
    def size(self) -> int:
        """The number of entries in a sample."""
        return int(self.values.shape[-1])

    @property
    def units(self) -> Any:
        return self.size if self.counts is None else self.counts.sum(axis=-1)

    @property
    def failures(self) -> Any:
        return self.total(self.failed)

    @property
    def timed(self) -> Flags:
        """Where the age at failure is known exactly."""
        return self.failed if self.width is None else self.failed & (self.width == 0)

    @property
    def reached(self) -> Floats:
        """The greatest age that each unit is known to have reached."""
        return self.values if self.after is None else self.after

    @property
    def censored(self) -> bool:
        return not self.timed.all()

    def shows_spread(self) -> Any:
        """Whether some unit outlasted a failure. If none did, the narrower a density the better it fits."""
        return (self.failed & (self.values < self.reached.max(axis=-1, keepdims=True))).any(axis=-1)

    def shows_ageing(self) -> Any:
        """False if each unit was only found failed or found sound, and the failed are on average no older.

        Then the wider a density the better it fits.
        """
        boxed_in = (self.failed & np.isfinite(self.reached)).any(axis=-1)
        excess = self.values - (self.total(self.values) / self.units)[..., None]
        return boxed_in | (self.total(excess * self.failed) > 1e-9 * self.total(abs(excess)))


def _one_each(column: Floats, name: str, values: Floats) -> Floats:
    if column.shape != values.shape:
        raise ValueError(
            f"x has {values.size} values but {name} has shape {column.shape}. Give one for each."
        )
    return column


def _as_flags(failed: ArrayLike, values: Floats) -> Flags:
    flags = _one_each(as_floats(failed, "failed"), "failed", values)
    has_failed: Flags = flags == 1
    if (flags != has_failed).any():
        raise ValueError(
            f"failed holds {flags[flags != has_failed][0]:g}. Use 1 or True for a failure, "
            "and 0 or False for a unit that was still working."
        )
    return has_failed


def _with_intervals(data: Observations, after: ArrayLike) -> Observations:
    no_limit = np.asarray(after) == -np.inf
    ages = as_floats(np.where(no_limit, 0, after) if no_limit.any() else after, "after")
    ages = np.where(no_limit, -np.inf, ages)
    gaps = data.values - (_one_each(ages, "after", data.values) if ages.ndim else ages)
    if (gaps < 0).any():
        raise ValueError(
            f"after is above x at position {np.argmax(gaps < 0)}. Give the age when the unit was last seen "
            "working as after, and the age when it was found failed as x."
        )
    between = data.failed & (gaps > 0)
    if not between.any():
        return data
    return replace(data, after=np.where(between, ages, data.values), width=np.where(between, gaps, 0))


def _as_counts(counts: ArrayLike, values: Floats) -> Floats:
    numbers = _one_each(as_floats(counts, "counts"), "counts", values).copy()
    if (wrong := (numbers < 0) | (numbers % 1 != 0)).any():
        raise ValueError(
            f"counts holds {numbers[wrong][0]:g}. Give the whole number of units that each value stands for."
        )
    if not 0 < numbers.sum() <= _MOST_UNITS:
        raise ValueError(f"counts add up to {numbers.sum():g}. Give from 1 to {_MOST_UNITS:,} units in all.")
    return numbers


def observe(
    x: ArrayLike, failed: ArrayLike | None, after: ArrayLike | None = None, counts: ArrayLike | None = None
) -> Observations:
    """Check a user's data, and copy them so that a later edit cannot change a fit."""
    values = as_sample(x).copy()
    data = Observations.exact(values) if failed is None else Observations(values, _as_flags(failed, values))
    if after is not None:
        data = _with_intervals(data, after)
    return data if counts is None else data.counted(_as_counts(counts, values))
