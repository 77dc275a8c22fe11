"""Draws from a density that is known up to a constant, by slice sampling (lesson 10b).

The step is Neal's stepping out and shrinking. All the chains take it together, as arrays. Warm-up
measures the density's covariance, and the kept draws move along axes in which that covariance is round.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from phmlib import diagnostics
from phmlib.progress_bar import progress_bar
from phmlib.results import Result
from phmlib.validation import Floats, as_bounds, as_count, require_function, require_moderate, require_rng

LARGEST_R_HAT = 1.01
FEWEST_EFFECTIVE_DRAWS = 400

_WIDTH = 5  # of the first interval, in standard deviations: wide enough that stepping out is seldom needed
_MOST_STEPS_OUT = 100
_MOST_SHRINKS = 2000  # enough to close any interval down to the last bit of a float
_WARM_UP_ROUNDS = 5
_MOST_VALUES = 5 * 10**7  # 400 MB of draws


@dataclass(frozen=True)
class Samples(Result):
    """The draws after warm-up, with each parameter's diagnostics.

    `samples["E"]` pools the chains, and refuses if they have not converged. `samples.chains["E"]` has a
    row for each chain and is always there, for finding out what went wrong.
    """

    chains: Mapping[str, Floats] = field(repr=False)
    r_hat: Mapping[str, float]
    ess: Mapping[str, float]
    converged: bool

    @property
    def verdict(self) -> str:
        """What the diagnostics say, in words."""
        figures = f"largest R-hat {max(self.r_hat.values()):.3f}, smallest ESS {min(self.ess.values()):,.0f}"
        if self.converged:
            return f"No sign of trouble: {figures}."
        return (
            f"Not converged: {figures}, where at most {LARGEST_R_HAT} and at least {FEWEST_EFFECTIVE_DRAWS} "
            "are needed. Plot the traces in .chains, then raise draws and warm_up, or rethink the model."
        )

    def __getitem__(self, name: str) -> Floats:
        if name not in self.chains:
            raise KeyError(f"Name one of the parameters {list(self.chains)}, not {name!r}.")
        if not self.converged:
            raise ValueError(self.verdict)
        return self.chains[name].ravel()

    def rows(self) -> dict[str, object]:
        rows: dict[str, object] = {"verdict": self.verdict}
        for name, draws in self.chains.items():
            sd, ess = draws.std(ddof=1), self.ess[name]
            estimate = f"mean {draws.mean():.6g} (Monte Carlo error {sd / ess**0.5:.2g}), sd {sd:.4g}, "
            rows[name] = f"{estimate if self.converged else ''}ESS {ess:,.0f}, R-hat {self.r_hat[name]:.3f}"
        return rows


class _Chains:
    """Where the chains are now: `points` has a row for each parameter and a column for each chain."""

    def __init__(
        self,
        log_density: Callable[..., ArrayLike],
        names: list[str],
        points: Floats,
        rng: np.random.Generator,
    ) -> None:
        self.log_density, self.names, self.points, self.rng = log_density, names, points, rng
        self.heights = self.log_f(points).copy()
        if np.isneginf(self.heights).any():
            raise ValueError(
                f"The density is zero at the starting point {self._place(points, self.heights.argmin())}. "
                "Narrow the start ranges to where it is positive, and work in logs throughout."
            )

    def _place(self, points: Floats, chain: np.intp) -> str:
        return ", ".join(f"{name} = {x:g}" for name, x in zip(self.names, points[:, chain], strict=True))

    def log_f(self, points: Floats) -> Floats:
        values = np.asarray(self.log_density(**dict(zip(self.names, points, strict=True))), dtype=float)
        if values.shape != points.shape[1:]:
            raise ValueError(
                f"log_density returned shape {values.shape} for {points.shape[1]} points. "
                "Each parameter arrives as an array: return one value for each position in it."
            )
        if not values.max() < np.inf:
            chain = np.argmin(values < np.inf)
            raise ValueError(
                f"log_density is {values[chain]} at {self._place(points, chain)}. "
                "Return -np.inf wherever the parameters are impossible; np.where can do that."
            )
        return values

    def slice_along(self, step: Floats) -> None:
        """Move each chain once along the line `point + t * step`, where t = 1 is one width."""
        count, origins, step = self.heights.size, self.points, step[:, None]
        levels = self.heights - self.rng.standard_exponential(count)  # ln of a uniform height under f

        # Step out. The left ends come first in `ends`, then the right ends.
        left = -self.rng.random(count)
        ends, outward = np.concatenate([left, left + 1]), np.repeat([-1.0, 1.0], count)
        # A limit on the steps leaves the density unchanged only if it is split between the ends at random.
        leftward = self.rng.integers(_MOST_STEPS_OUT + 1, size=count)
        allowance = np.concatenate([leftward, _MOST_STEPS_OUT - leftward])
        moving, steps_taken = np.flatnonzero(allowance), 0
        while moving.size:
            chain, steps_taken = moving % count, steps_taken + 1
            moving = moving[self.log_f(origins.take(chain, axis=1) + step * ends[moving]) >= levels[chain]]
            ends[moving] += outward[moving]
            moving = moving[allowance[moving] > steps_taken]

        # Shrink. Each pass works on the chains that have not yet landed in their slice.
        chain, left, right = np.arange(count), ends[:count], ends[count:]
        moves = np.empty(count)
        for _ in range(_MOST_SHRINKS):
            t = left + (right - left) * self.rng.random(chain.size)
            heights = self.log_f(origins.take(chain, axis=1) + step * t)
            self.heights[chain], moves[chain] = heights, t  # a miss is overwritten by a later pass
            missed = np.flatnonzero(heights < levels[chain])
            if not missed.size:
                self.points = origins + step * moves
                return
            chain, t = chain[missed], t[missed]
            left, right = np.where(t < 0, t, left[missed]), np.where(t < 0, right[missed], t)
        raise ValueError("log_density gave two values at one point. It must not be random or keep a state.")

    def run(self, sweeps: int, axes: Floats, advance: Callable[[], None]) -> Floats:
        """Slice along each column of `axes` in turn. The result is indexed by parameter, chain and sweep."""
        visited = np.empty((*self.points.shape, sweeps))
        for sweep in range(sweeps):
            for axis in axes.T:
                self.slice_along(_WIDTH * axis)
            visited[..., sweep] = self.points
            advance()
        return visited


def _round_axes(visited: Floats) -> Floats:
    """Axes, one standard deviation long, along which the points visited are uncorrelated."""
    try:
        return np.linalg.cholesky(np.atleast_2d(np.cov(visited.reshape(len(visited), -1))))
    except np.linalg.LinAlgError:
        raise ValueError(
            "Warm-up found no spread in some direction. Use more chains, and check that no parameter is "
            "fixed by the others."
        ) from None


def sample(
    log_density: Callable[..., ArrayLike],
    start: Mapping[str, ArrayLike],
    *,
    rng: np.random.Generator,
    chains: int = 32,
    draws: int = 1000,
    warm_up: int = 100,
    progress: bool = True,
) -> Samples:
    """Run `chains` chains for `warm_up` sweeps, then keep `draws` sweeps of each: 5 × 10^7 values at most.

    `log_density(**parameters)` takes an array for each name in `start`, and returns ln f up to a constant,
    or -inf where f is zero. The chains begin at random within the (low, high) ranges of `start`, which
    should be wider than the density and do not confine them. List a noise level last: the last parameter
    is the one that moves alone, which a funnel needs. A long run shows a bar unless `progress` is False.

    >>> samples = sample(lambda x: -((x - 3) ** 2) / 2, {"x": (-10, 10)}, rng=np.random.default_rng(1))
    >>> samples.converged, round(float(samples["x"].mean()), 1)
    (True, 3.0)
    """
    if not isinstance(start, Mapping) or not start:
        raise ValueError('start must give a range for each parameter, as in {"scale": (500, 2000)}.')
    require_function(log_density, "log_density", keywords=start)
    require_rng(rng)
    chains, draws = as_count(chains, "chains", 4), as_count(draws, "draws", 10)
    warm_up = as_count(warm_up, "warm_up", 20)
    if len(start) * chains * max(draws, warm_up) > _MOST_VALUES:
        raise ValueError(f"That run would hold more than {_MOST_VALUES:,} values. Use fewer chains or draws.")
    low, high = np.transpose([as_bounds(ends) for ends in start.values()])
    for name, width in zip(start, high - low, strict=True):
        require_moderate(width, f"the range of {name}")

    # Stepping out goes beyond where the model is defined. A nan that comes back is still an error.
    with np.errstate(all="ignore"), progress_bar("Sampling", warm_up + draws, progress) as advance:
        points = rng.uniform(low, high, (chains, len(start))).T.copy()
        state, axes = _Chains(log_density, list(start), points, rng), np.diag(high - low) / _WIDTH
        for sweeps in map(len, np.array_split(np.arange(warm_up), _WARM_UP_ROUNDS)):
            axes = _round_axes(state.run(sweeps, axes, advance)[..., sweeps // 2 :])
        # From here the axes are fixed: a chain that kept adapting would not keep the right density.
        visited = state.run(draws, axes, advance)

    visited.flags.writeable = False
    kept = dict(zip(start, visited, strict=True))
    r_hat = {name: diagnostics.r_hat(values) for name, values in kept.items()}
    ess = {name: diagnostics.effective_sample_size(values) for name, values in kept.items()}
    converged = max(r_hat.values()) <= LARGEST_R_HAT and min(ess.values()) >= FEWEST_EFFECTIVE_DRAWS
    return Samples(kept, r_hat, ess, converged)
