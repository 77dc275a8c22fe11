"""Small Bayesian networks of true-or-false events, solved by listing every case (lesson 5a)."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import fsum, prod

from phmlib.validation import as_probabilities

State = Mapping[str, bool]
Table = Mapping[tuple[bool, ...], float] | Mapping[bool, float]

_MOST_NODES = 16  # each node doubles the number of cases


class Node:
    """An event, and the probability that it is true for each state of its parents.

    Without parents, `probability` is a number. With one it is a dict such as {True: 0.95, False: 0.01}.
    With several, the keys are tuples such as (True, False), in the order of `parents`.
    """

    def __init__(self, name: str, probability: float | Table, parents: str | Sequence[str] = ()) -> None:
        self.name = name
        self.parents = (parents,) if isinstance(parents, str) else tuple(parents)
        rows = probability.items() if isinstance(probability, Mapping) else [((), probability)]
        self.table = {
            key if isinstance(key, tuple) else (key,): float(as_probabilities(value, f"P({name})"))
            for key, value in rows
        }
        count = len(self.parents)
        if len(self.table) != 2**count or set(self.table) != set(product((True, False), repeat=count)):
            raise ValueError(
                f"{name!r} has {count} parent(s), so it needs {2**count} probability value(s), one for each "
                "combination of True and False. Check its table and its parents."
            )

    def __repr__(self) -> str:
        return f"Node({self.name!r}, {self.table}, parents={self.parents})"

    def chance(self, state: State) -> float:
        """P(this node is as in `state` | its parents are as in `state`)."""
        if_true = self.table[tuple(state[parent] for parent in self.parents)]
        return if_true if state[self.name] else 1 - if_true


class Network:
    """Up to 16 nodes, parents first, whose joint probability is the product of P(node | parents).

    >>> part = Network([Node("crack", 0.2), Node("hit", {True: 0.75, False: 0.0625}, parents="crack")])
    >>> round(part.probability("crack", given={"hit": True}), 6)
    0.75
    """

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = tuple(nodes)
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
        wanted = {event: True} if isinstance(event, str) else dict(event)
        known = dict(given or {})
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
        choices = [(fixed[name],) if name in fixed else (True, False) for name in self.names]
        cases = (dict(zip(self.names, values, strict=True)) for values in product(*choices))
        return fsum(prod(node.chance(case) for node in self.nodes) for case in cases)
