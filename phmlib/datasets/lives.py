"""Read an engineer's own file of lives, and account for every line of it."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from phmlib.datasets.errors import ReadError
from phmlib.datasets.headings import choose_columns, names_age
from phmlib.datasets.lookalikes import require_no_tallies, require_no_total, require_one_unit
from phmlib.datasets.numerals import Column, is_number, quoted, read_numbers, refuse
from phmlib.datasets.sheets import Row, find_header, read_rows
from phmlib.datasets.status import Values, read_status, words
from phmlib.results import Result
from phmlib.validation import Floats, as_count

# The fans of lesson 11, and the motor insulation at 170 degrees C, laid out as people keep such records.
# `credit("generator_fans")` and `credit("motor_insulation")` give their sources.
SAMPLES = Path(__file__).with_name("samples")

_YOUNGEST, _OLDEST, _MOST_UNITS = 1e-30, 1e30, 10**9
_SUMMARIES = {
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "mean",
    "average",
    "median",
    "mtbf",
    "mttf",
}


@dataclass(frozen=True, eq=False, repr=False)
class Lives(Result):
    """One entry for each row used. `label` is the ages' heading, and `notes` say how the file was read."""

    ages: Floats
    failed: NDArray[np.bool_]
    counts: NDArray[np.int64]
    label: str
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return "\n".join(self.notes)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"  # where a pair of dollar signs is not mathematics


def _lines(lines: list[int]) -> str:
    more = f" and {len(lines) - 10:,} more" if len(lines) > 10 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:10]))}{more}"


def _headings(header: Row, body: list[Row]) -> dict[int, str]:
    """The name of each column that has a heading or a value."""
    for row in body:
        if any(cell != "" for cell in row.cells[len(header.cells) :]):
            raise ReadError(
                f"Line {row.line}, {row}, has more cells than the header on line {header.line}. A comma in a "
                'number may have split it. Correct the line, or add separator=";" (say) or the right header_line.'
            )
    return {
        column: " ".join(str(cell).split()) or f"column {column + 1}"
        for column, cell in enumerate(header.cells)
        if cell != "" or any(row[column] != "" for row in body)
    }


def _header(rows: list[Row], age: str | None, header_line: int | None) -> Row:
    header = find_header(rows, lambda heading: names_age(heading, age), header_line)
    if header is not None:
        return header
    if header_line is not None:
        raise ReadError(
            f"Line {header_line!r} is empty or skipped. Give header_line the line of the headings."
        )
    if any(len(row.cells) > 1 for row in rows):
        raise ReadError(
            'No row of headings was found. Put one above the data, such as "Age" and "Failed", '
            "or add header_line with its line number."
        )
    return Row(0, [""])  # a bare list of numbers


def _require_only_units(above: list[Row], header: Row, body: list[Row], age: int) -> None:
    """Refuse a unit that would be passed over as a title, and a total that would be taken for a unit."""
    for row in above:
        if is_number(row[age]) and (is_number(row.filled[0]) or len(row.filled) >= len(header.filled)):
            raise ReadError(
                f"Line {row.line}, {row}, looks like data, but is above the header on line {header.line}, "
                f"{header}. Add header_line={header.line} if that is the header; otherwise correct that line."
            )
    for row in body:
        if words(row.filled[0]) in _SUMMARIES:
            raise ReadError(
                f"Line {row.line}, {row}, looks like a summary of other lines. Add skip_lines=[{row.line}]."
            )


def _ages(column: Column, heading: str, decimal: str | None) -> Floats:
    for line in (line for line, cell in column.items() if cell == ""):
        raise ReadError(
            f"Line {line} has nothing under {quoted(heading)}. If that unit is still working, enter its age so far "
            "there and mark it in a status column, because leaving survivors out makes the life too short. "
            f"If the line is not a unit, add skip_lines=[{line}]."
        )
    for line, cell in column.items():
        if (
            isinstance(cell, str)
            and cell != (bare := cell.strip("+>* "))
            and not is_number(cell)
            and is_number(bare)
        ):
            raise ReadError(
                f"Line {line} has {quoted(cell)} under {quoted(heading)}. If that marks a survivor, write {bare} "
                'there, and add a "Status" column that says "failed" or "running".'
            )
    ages = read_numbers(column, heading, decimal)
    for (line, cell), age in zip(column.items(), ages, strict=True):
        if age != 0 and not _YOUNGEST <= age <= _OLDEST:
            raise refuse(line, cell, heading, f"but an age must be positive ({_YOUNGEST:g} to {_OLDEST:g})")
    require_no_total(ages, max(column))
    return np.array(ages)


def _counts(column: Column, heading: str, decimal: str | None) -> NDArray[np.int64]:
    counts, total = read_numbers(column, heading, decimal), 0.0
    for (line, cell), count in zip(column.items(), counts, strict=True):
        if (total := total + count) > _MOST_UNITS:
            raise refuse(
                line, cell, heading, f"which takes the fleet past the limit of {_MOST_UNITS:,} units"
            )
        if count < 0 or count % 1:
            raise refuse(line, cell, heading, "where a whole number of units is needed")
    return np.array(counts, dtype=np.int64)


def _meanings(column: Column, failed: NDArray[np.bool_]) -> str:
    seen = Counter(zip(map(quoted, column.values()), failed.tolist(), strict=True))
    return ", ".join(f"{cell} = {'failed' if flag else 'survivor'}" for (cell, flag), _ in seen.most_common())


def read_lives(
    path: str | Path,
    *,
    age: str | None = None,
    status: str | Literal[False] | None = None,
    count: str | Literal[False] | None = None,
    failed: Values = None,
    survived: Values = None,
    decimal: str | None = None,
    skip_lines: Collection[int] = (),
    header_line: int | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str = "utf-8-sig",
) -> Lives:
    """Read a CSV or Excel file of at most 10 MB and 100,000 rows. Give an option only when an error asks.

    `age`, `status` and `count` are headings: of each unit's age, of whether it failed at that age, and of how
    many units the row stands for. `status=False` says that all failed, and `count=False` that a row is a unit.
    `failed` and `survived` are the status values with those meanings, one or a list of each.
    `decimal` is "." or ",". `skip_lines` and `header_line` count from 1, as a spreadsheet does.

    >>> lives = read_lives(SAMPLES / "fans.csv")
    >>> lives.ages.size, int(lives.failed.sum())
    (70, 12)
    """
    if not isinstance(path, str | PathLike):
        raise ReadError(
            f'path must name a file, such as "lives.csv", and is a {type(path).__name__}. '
            "Ages that are already in Python can go straight to fit."
        )
    path = Path(path).expanduser()
    rows = read_rows(path, sheet, encoding, separator, lambda heading: names_age(heading, age), header_line)
    listed = skip_lines if isinstance(skip_lines, Iterable) else [skip_lines]
    skip = {as_count(line, "Each of skip_lines", at_least=1) for line in listed}
    kept = [row for row in rows if row.filled and row.line not in skip]
    header = _header(kept, age, header_line)
    above, body = (
        [row for row in kept if row.line < header.line],
        [row for row in kept if row.line > header.line],
    )
    if not body:
        raise ReadError(f"{quoted(path.name)} has no rows of data. Give a header, then a row for each unit.")
    headings = _headings(header, body)
    columns = {at: {row.line: row[at] for row in body} for at in headings}
    require_no_tallies(headings, columns)
    require_one_unit(headings, columns)
    age_at, status_at, count_at = choose_columns(headings, columns, header.line, age, status, count)
    _require_only_units(above if header_line is None else [], header, body, age_at)

    ages = _ages(columns[age_at], headings[age_at], decimal)
    flags, counts = np.ones(len(body), dtype=bool), np.ones(len(body), dtype=np.int64)
    notes = [f"Ages: {quoted(headings[age_at])}, from {ages.min():.12g} to {ages.max():.12g}."]
    if status_at is not None:
        flags = np.array(read_status(columns[status_at], headings[status_at], failed, survived))
        notes.append(f"Status: {quoted(headings[status_at])}, where {_meanings(columns[status_at], flags)}.")
    elif failed is not None or survived is not None:
        raise ReadError(
            "failed and survived describe a status column. Name it with status, or leave them out."
        )
    else:
        notes.append("Status: no column, so EVERY unit is taken to have failed.")
    if count_at is not None:
        counts = _counts(columns[count_at], headings[count_at], decimal)
        notes.append(f"Units in each row: {quoted(headings[count_at])}.")
    if unused := [quoted(name) for at, name in headings.items() if at not in (age_at, status_at, count_at)]:
        notes.append(f"Columns not used: {', '.join(unused)}.")

    lines, used = np.array([row.line for row in body]), (ages > 0) & (counts > 0)
    for row in (body[at] for at in np.flatnonzero((ages == 0) & (counts > 0) & flags)):
        raise refuse(
            row.line, row[age_at], headings[age_at], "but no life model allows a failure at age zero"
        )
    if not used.any():
        raise ReadError("Every row has an age or a count of zero. Check that these are the right columns.")
    notes += [f"Left out, above the header: line {row.line}, {row}." for row in above]
    for reason, left_out in {
        "empty": [row.line for row in rows if not row.filled],
        "as you asked": [row.line for row in rows if row.filled and row.line in skip],
        "with a count of zero or no running yet": lines[~used].tolist(),
    }.items():
        notes += [f"Left out, {reason}: {_lines(left_out)}."] if left_out else []
    # Two ditto marks make one quoted cell of all that lies between them, other rows included.
    if joined := [row.line for row in body if row.runs_on]:
        notes.append(f"Check that no row is hidden in a cell of several lines: {_lines(joined)}.")
    units, failures = counts[used].sum(), counts[used & flags].sum()
    summary = f"Rows used: {used.sum():,}. Units: {units:,}, of which {failures:,} failed."
    return Lives(ages[used], flags[used], counts[used], headings[age_at], (summary, *notes))
