"""Lets a named result display itself as a small table in a notebook."""

from dataclasses import dataclass, fields
from html import escape

import numpy as np


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, np.ndarray):
        return np.array2string(value, precision=4, threshold=12, separator=", ")
    return str(value)


# With eq=True, a subclass that opts out would inherit a comparison of no fields, and all would be equal.
@dataclass(frozen=True, eq=False)
class Result:
    """Base of the library's results: immutable, with one table row for each field."""

    def rows(self) -> dict[str, object]:
        """The labelled values to display."""
        return {f.name.replace("_", " "): getattr(self, f.name) for f in fields(self) if f.repr}

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><th>{escape(label)}</th><td>{escape(_cell(value))}</td></tr>"
            for label, value in self.rows().items()
        )
        return f"<table>{rows}</table>"
