"""Vague numbers, and vague probabilities carried through a small network by alpha-cuts (lesson 8)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize

from phmlib.network import Network, Node, State, as_state
from phmlib.validation import Floats, as_floats, as_list_of, as_number

_MOST_DOUBLINGS = 14  # each node doubles the cases, and each vague entry doubles the corners


def _highest_level(holds: Callable[[float], bool]) -> float:
    """The greatest alpha at which `holds` is true. Cuts are nested, so it is true at every lower one."""
    if holds(1):
        return 1.0
    if not holds(0):
        return 0.0
    return round(optimize.bisect(lambda alpha: 1 if holds(alpha) else -1, 0, 1, xtol=1e-12), 10)


class FuzzyNumber(ABC):
    """A vague quantity, known by its cuts."""

    @abstractmethod
    def cut(self, alpha: float) -> tuple[float, float]:
        """The ends of the interval with membership `alpha` or more. Level 0 gives those of the support."""

    def possibility_above(self, limit: float) -> float:
        """How well the best-fitting value above `limit` fits, from 0 to 1. It is not a probability."""
        as_number(limit, "limit")
        return _highest_level(lambda alpha: self.cut(alpha)[1] > limit)

    def necessity_above(self, limit: float) -> float:
        """One minus the possibility of being at or below `limit`."""
        as_number(limit, "limit")
        return 1 - _highest_level(lambda alpha: self.cut(alpha)[0] <= limit)


@dataclass(frozen=True)
class Triangle(FuzzyNumber):
    """Membership that rises in a straight line from 0 at `low` to 1 at `peak`, and falls to 0 at `high`.

    >>> Triangle(2, 3, 5).cut(0.5), Triangle(2, 3, 5).possibility_above(4)
    ((2.5, 4.0), 0.5)
    """

    low: float
    peak: float
    high: float

    def __post_init__(self) -> None:
        corners = [as_number(getattr(self, name), name) for name in ("low", "peak", "high")]
        if corners != sorted(corners):
            raise ValueError(f"Give three numbers in the order low <= peak <= high, not {corners}.")

    def membership(self, x: ArrayLike) -> Floats:
        """How well each value of `x` fits the description, from 0 to 1."""
        values = as_floats(x, "x")
        rising = np.interp(values, [self.low, self.peak], [0, 1])
        falling = np.interp(values, [self.peak, self.high], [1, 0])
        return np.select([values < self.peak, values > self.peak], [rising, falling], default=1.0)

    def cut(self, alpha: float) -> tuple[float, float]:
        if not 0 <= as_number(alpha, "alpha") <= 1:
            raise ValueError(f"alpha is a level of membership. Choose one from 0 to 1, not {alpha}.")
        low, high = (
            np.interp(alpha, [0, 1], [self.low, self.peak]),
            np.interp(alpha, [0, 1], [self.high, self.peak]),
        )
        return float(low), float(high)


Entry = float | Triangle
FuzzyTable = Mapping[tuple[bool, ...], Entry] | Mapping[bool, Entry]


def _as_triangle(entry: Entry) -> Triangle:
    if isinstance(entry, Triangle):
        return entry
    if np.ndim(entry):
        raise ValueError(f"{entry} is not one probability. Write a vague one as Triangle(low, peak, high).")
    return Triangle(entry, entry, entry)


class FuzzyNode:
    """Like `phmlib.Node`, but any probability may be a `Triangle`."""

    def __init__(self, name: str, probability: Entry | FuzzyTable, parents: str | Sequence[str] = ()) -> None:
        self.name, self.parents = name, parents
        rows = probability.items() if isinstance(probability, Mapping) else [((), probability)]
        self.table = {key if isinstance(key, tuple) else (key,): _as_triangle(p) for key, p in rows}
        self.vague_entries = sum(p.low < p.high for p in self.table.values())
        if self.vague_entries > _MOST_DOUBLINGS:
            raise ValueError(f"{name!r} has over {_MOST_DOUBLINGS} vague entries. Make some plain numbers.")

    def corners(self, alpha: float) -> list[Node]:
        """An ordinary node for each way of putting every entry at one end of its cut."""
        ends = [set(p.cut(alpha)) for p in self.table.values()]
        return [
            Node(self.name, dict(zip(self.table, row, strict=True)), self.parents) for row in product(*ends)
        ]


class FuzzyProbability(FuzzyNumber):
    """P(event | given) in a network of vague nodes, parents first, by the extension principle.

    As a function of any one entry the answer is a ratio of two straight lines, which never turns back, so
    its extremes lie at corners. Every entry varies by itself, even if one `Triangle` is used for several.
    The nodes and the vague entries may number 14 together.

    >>> nodes = [FuzzyNode("cold", Triangle(0, 0.5, 1)), FuzzyNode("stall", {True: 0.5, False: 0}, "cold")]
    >>> FuzzyProbability(nodes, "stall").cut(0.5)
    (0.125, 0.375)
    """

    def __init__(self, nodes: Sequence[FuzzyNode], event: str | State, given: State | None = None) -> None:
        self.nodes = tuple(as_list_of(nodes, FuzzyNode, "nodes", "a FuzzyNode"))
        self.event, self.given = event, as_state(given, "given")
        doublings = sum(1 + node.vague_entries for node in self.nodes)
        if doublings > _MOST_DOUBLINGS:
            raise ValueError(
                f"The nodes and vague entries number {doublings}, and the limit is {_MOST_DOUBLINGS}. "
                "Make the least vague entries plain numbers, or merge some nodes."
            )
        self.cut(0)  # the widest cut meets any fault in the tables or the question

    def cut(self, alpha: float) -> tuple[float, float]:
        corners = product(*(node.corners(alpha) for node in self.nodes))
        answers = [Network(nodes).probability(self.event, self.given) for nodes in corners]
        return min(answers), max(answers)
