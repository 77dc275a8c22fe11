"""Small Bayesian networks of true-or-false events, solved by listing every case (lesson 5a)."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import fsum, prod

import numpy as np
from numpy.typing import NDArray

from phmlib.validation import Floats, as_list_of, as_number, as_probabilities, number_or_array, require_kind

State = Mapping[str, bool]
Table = Mapping[tuple[bool, ...], float] | Mapping[bool, float]

_MOST_NODES = 16  # each node doubles the number of cases


def as_state(state: State | None, name: str) -> dict[str, bool]:
    """Return a copy of a dict of events and their states. None says nothing about any event."""
    if state is None:
        return {}
    require_kind(state, Mapping, name, 'a dict such as {"hit": True}')
    return dict(state)


class Node:
    """An event, and the probability that it is true for each state of its parents.

    Without parents, `probability` is a number. With one it is a dict such as {True: 0.95, False: 0.01}.
    With several, the keys are tuples such as (True, False), in the order of `parents`.
    """

    def __init__(self, name: str, probability: float | Table, parents: str | Sequence[str] = ()) -> None:
        self.name = name
        self.parents = (
            (parents,)
            if isinstance(parents, str)
            else tuple(as_list_of(parents, str, "parents", "a node's name"))
        )
        rows = probability.items() if isinstance(probability, Mapping) else [((), probability)]
        label = f"P({name})"
        self.table = {
            key if isinstance(key, tuple) else (key,): float(as_probabilities(as_number(value, label), label))
            for key, value in rows
        }
        count = len(self.parents)
        if len(self.table) != 2**count or set(self.table) != set(product((True, False), repeat=count)):
            raise ValueError(
                f"{name!r} has {count} parent(s), so it needs {2**count} probability value(s), one for each "
                "combination of True and False. Check its table and its parents."
            )
        # The same table with an axis for each parent and one for the node, indexed by 0 for false and 1 for true.
        if_true = [self.table[key] for key in product((False, True), repeat=count)]
        self._chances = np.array([(1 - p, p) for p in if_true]).reshape((2,) * (count + 1))

    def __repr__(self) -> str:
        return f"Node({self.name!r}, {self.table}, parents={self.parents})"

    def chance(self, state: Mapping[str, int | NDArray[np.int_]]) -> float | Floats:
        """P(this node is as in `state` | its parents are as in `state`). Arrays of 0 and 1 give many cases."""
        return number_or_array(self._chances[tuple(1 * state[name] for name in (*self.parents, self.name))])


class Network:
    """Up to 16 nodes, parents first, whose joint probability is the product of P(node | parents).

    >>> part = Network([Node("crack", 0.2), Node("hit", {True: 0.75, False: 0.0625}, parents="crack")])
    >>> round(part.probability("crack", given={"hit": True}), 6)
    0.75
    """

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = tuple(as_list_of(nodes, Node, "nodes", "a Node"))
        self.names = tuple(node.name for node in self.nodes)
        if len(self.nodes) > _MOST_NODES:
            raise ValueError(
                f"Enumeration handles up to {_MOST_NODES} nodes, not {len(self.nodes)}. Merge or drop some."
            )
        for position, node in enumerate(self.nodes):
            earlier = set(self.names[:position])
            if node.name in earlier:
                raise ValueError(f"Two nodes are called {node.name!r}. Rename one.")
            # Parents that always come first cannot form a cycle.
            if missing := set(node.parents) - earlier:
                raise ValueError(
                    f"{node.name!r} depends on {sorted(missing)}, which must be listed before it. "
                    "Check the spelling and the order; no event may depend on itself through a cycle."
                )

    def __repr__(self) -> str:
        return f"Network({list(self.nodes)})"

    def probability(self, event: str | State, given: State | None = None) -> float:
        """P(event | given). `event` is a name, meaning that it is true, or a dict of names and states.

        Naming every node gives one entry of the joint distribution.
        """
        wanted = {event: True} if isinstance(event, str) else as_state(event, "event")
        known = as_state(given, "given")
        if not wanted:
            raise ValueError(f"There is no event to ask about. Choose from {list(self.names)}.")
        for name, value in [*wanted.items(), *known.items()]:
            if name not in self.names:
                raise ValueError(f"There is no node called {name!r}. Choose from {list(self.names)}.")
            if value not in (True, False):
                raise ValueError(f"The state of {name!r} must be True or False, not {value!r}.")
        evidence = self._total(known)
        if evidence == 0:
            raise ValueError(
                f"The network gives {known} probability 0, so nothing can be conditioned on it. "
                "Check the observations, and any entry of exactly 0 or 1 in the tables."
            )
        if any(known.get(name, value) != value for name, value in wanted.items()):
            return 0.0
        return self._total(known | wanted) / evidence

    def _total(self, fixed: State) -> float:
        """The joint probability, summed over every case that agrees with `fixed`."""
        free = [name for name in self.names if name not in fixed]
        # Each free node gets an array axis of its own, so the product broadcasts to one entry for each case.
        cases: dict[str, int | NDArray[np.int_]] = {name: int(value) for name, value in fixed.items()}
        cases |= zip(free, np.indices((2,) * len(free), sparse=True), strict=True)
        return fsum(np.ravel(prod(node.chance(cases) for node in self.nodes)))
