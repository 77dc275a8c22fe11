"""Which tests to run: to screen factors, to tell models apart, and to pin parameters down (lesson 7)."""

from itertools import combinations_with_replacement, islice, product
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from phmlib.validation import Floats, as_floats, as_parameter, as_sample, require_broadcast

_MOST_FACTORS = 16
_MOST_ROWS_TRIED = 10**7  # designs times runs, in an exhaustive search
_BLOCK = 10**6  # numbers held at once during it


def factorial(factors: int, *, half: bool = False) -> Floats:
    """A two-level plan for up to 16 factors: a row for each run, with -1 for low and +1 for high.

    The `half` fraction sets the last factor to the product of the others, and so cannot tell that
    factor's effect from their joint one.

    >>> factorial(3, half=True).tolist()
    [[-1.0, -1.0, 1.0], [-1.0, 1.0, -1.0], [1.0, -1.0, -1.0], [1.0, 1.0, 1.0]]
    """
    fewest = 3 if half else 1
    if not isinstance(factors, int | np.integer) or not fewest <= factors <= _MOST_FACTORS:
        raise ValueError(f"factors must be a whole number from {fewest} to {_MOST_FACTORS}, not {factors}.")
    plan = np.array(list(product([-1.0, 1.0], repeat=factors - 1 if half else factors)))
    return np.column_stack([plan, plan.prod(axis=1)]) if half else plan


def main_effects(plan: ArrayLike, y: ArrayLike) -> Floats:
    """For each factor of a two-level plan, the mean of `y` at its high level less the mean at its low one."""
    levels, results = as_floats(plan, "plan"), as_sample(y, "y")
    if levels.ndim != 2 or len(levels) != results.size or (np.abs(levels) != 1).any():
        raise ValueError(f"plan must have {results.size} rows, one for each result, of -1 and +1 only.")
    runs, factors = levels.shape
    # No balanced plan has as many factors as runs, and asking that first spares a huge table of products.
    if factors >= runs or levels.sum(axis=0).any() or (levels.T @ levels != runs * np.eye(factors)).any():
        raise ValueError(
            "The plan is not balanced, so one factor's effect would leak into another's. "
            "Use every run of a plan from factorial(), equally often."
        )
    return np.asarray(2 * results @ levels / results.size)


def separation(mean_a: ArrayLike, sd_a: ArrayLike, mean_b: ArrayLike, sd_b: ArrayLike) -> Floats:
    """The gap between two models' predictions of a reading, over their combined spread. Arrays broadcast.

    Each sd must include the noise of the reading as well as the model's doubt about its parameters.

    >>> float(separation(10, 3, 20, 4))
    2.0
    """
    mean_a, sd_a = as_floats(mean_a, "mean_a"), as_parameter(sd_a, "sd_a", positive=True)
    mean_b, sd_b = as_floats(mean_b, "mean_b"), as_parameter(sd_b, "sd_b", positive=True)
    require_broadcast(mean_a=mean_a, sd_a=sd_a, mean_b=mean_b, sd_b=sd_b)
    return np.asarray(np.abs(mean_a - mean_b) / np.hypot(sd_a, sd_b))


def d_optimal(sensitivities: ArrayLike, runs: int) -> list[int]:
    """The positions of the `runs` candidate tests that maximise det(J^T J). A test may be repeated.

    `sensitivities` has a row for each candidate and a column for each parameter: the derivative of the
    prediction with respect to that parameter, at its present estimate. Readings must have independent
    noise of equal size. Every design is tried, so designs times runs may be at most 10^7.

    >>> d_optimal([[1, x] for x in range(5)], runs=2)  # a straight line is best held by its ends
    [0, 4]
    """
    rows = as_floats(sensitivities, "sensitivities")
    if rows.ndim != 2 or rows.size == 0:
        raise ValueError("sensitivities needs a row for each candidate test and a column for each parameter.")
    candidates, parameters = rows.shape
    if not isinstance(runs, int | np.integer) or runs < parameters:
        raise ValueError(f"runs must be a whole number, at least {parameters} (one for each parameter).")
    most_designs = _MOST_ROWS_TRIED // int(runs)
    # There are at least as many designs as candidates, and counting a vast number exactly takes minutes.
    if candidates > most_designs or comb(candidates + runs - 1, runs) > most_designs:
        raise ValueError(
            f"{runs} runs among {candidates} candidates are too many to try. Use fewer of either."
        )
    # A parameter's unit multiplies every determinant alike, so we may choose units that round well.
    largest = np.abs(rows).max(axis=0)
    rows = rows / np.where(largest > 0, largest, 1)
    if np.linalg.matrix_rank(rows) < parameters:
        raise ValueError(
            "No choice of these tests can tell the parameters apart. Add tests of another kind, or fix a parameter."
        )
    # Mixing the columns also multiplies every determinant alike. Making them perpendicular keeps the digits
    # that nearly parallel ones, such as a year and its square, would lose.
    rows = np.linalg.qr(rows).Q

    designs = combinations_with_replacement(range(candidates), runs)
    best: tuple[int, ...] = ()
    highest = -np.inf
    while block := list(islice(designs, max(_BLOCK // (runs * parameters), 1))):
        jacobians = rows[np.array(block)]
        _, log_determinants = np.linalg.slogdet(jacobians.transpose(0, 2, 1) @ jacobians)
        if log_determinants.max() > highest:
            best, highest = block[np.argmax(log_determinants)], log_determinants.max()
    return list(best)
