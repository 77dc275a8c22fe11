"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5 or 1 234,5."""

import re

from phmlib.datasets.errors import ReadError

Cell = str | float  # a workbook's numbers arrive as numbers, and have no notation to settle
Column = dict[int, Cell]  # by line


def _notation(decimal: str, thousands: str) -> re.Pattern[str]:
    # The groups of two are for the Indian 1,23,456.
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}\s'’]\d{{3}})+|[1-9]\d?(?:{re.escape(thousands)}\d\d)+,\d{{3}}"
    return re.compile(rf"[-+]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}


def quoted(cell: object, longest: int = 60) -> str:
    """Someone's text, fit for a message: short, on one line, and with no control characters."""
    text = str(cell)
    return repr(text if len(text) <= longest else text[:longest] + "...")


def value_of(cell: Cell, decimal: str) -> float | None:
    """The number that `cell` is if its decimal mark is `decimal`, or None if it is then no number.

    >>> value_of("1,234", "."), value_of("1,234", ","), value_of("1,23", ".")
    (1234.0, 1.234, None)
    """
    if not isinstance(cell, str):
        return float(cell)
    text = cell.replace("−", "-")
    if not _NOTATIONS[decimal].fullmatch(text):
        return None
    return float(re.sub(rf"[^-+\deE{decimal}]", "", text).replace(",", "."))


def is_number(cell: Cell) -> bool:
    return any(value_of(cell, decimal) is not None for decimal in _NOTATIONS)


def refuse(line: int, cell: Cell, heading: str, fault: str) -> ReadError:
    """The error for one cell that cannot be used."""
    found = "nothing" if cell == "" else quoted(cell)
    return ReadError(
        f"Line {line} has {found} under {quoted(heading)}, {fault}. "
        f"Correct it, or leave the line out with skip_lines=[{line}]."
    )


def read_numbers(column: Column, heading: str, decimal: str | None) -> list[float]:
    """A column in one notation. A single 17,5 settles what 1,234 means; without one, `decimal` has to."""
    if decimal not in (None, *_NOTATIONS):
        raise ReadError(f'decimal must be "." or ",", not {quoted(decimal)}.')
    readings: dict[str, list[float]] = {mark: [] for mark in _NOTATIONS if decimal in (None, mark)}
    settled_by = f'decimal="{decimal}"'
    for line, cell in column.items():
        values = {mark: value for mark in readings if (value := value_of(cell, mark)) is not None}
        if not values:
            clash = f"whose decimal mark disagrees with {settled_by}"
            raise refuse(line, cell, heading, clash if is_number(cell) else "where a plain number is needed")
        if len(values) < len(readings):
            readings, settled_by = {mark: readings[mark] for mark in values}, f"{quoted(cell)} on line {line}"
        for mark, value in values.items():
            readings[mark].append(value)
    first, *others = readings.values()
    if others and others[0] != first:
        line, point, comma = next(
            each for each in zip(column, first, *others, strict=True) if each[1] != each[2]
        )
        raise ReadError(
            f"Line {line} has {quoted(column[line])} under {quoted(heading)}, which can be read in two ways. "
            f'Add decimal="." if it means {point:g}, or decimal="," if it means {comma:g}.'
        )
    return first
