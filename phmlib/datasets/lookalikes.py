"""Refuses what would pass for ages and give a believable, wrong life: dates, tallies, mixed units and totals."""

import math
import re

from phmlib.datasets.errors import ReadError
from phmlib.datasets.numerals import Cell, Column, quoted, value_of
from phmlib.datasets.status import words

AGES_FROM_DATES = (
    "Add a column of ages: the date of failure, or today's for a unit that is still working, "
    "minus the date when it went in."
)
_DATE = re.compile(r"(\d{1,4}([-/.])\d\d?\2\d{1,4}|\d\d?[- ][^\W\d]{3,9}\.?[- ]\d{2,4})([ T].*)?")
_DATE_NUMBERS = [(32_874, 54_789), (19_900_101, 20_500_101)]  # 1990 to 2050, as Excel counts and as YYYYMMDD
_SPELLINGS = {
    "hours": ("h", "hr", "hrs", "hour"),
    "minutes": ("min", "mins", "minute"),
    "days": ("d", "day"),
    "weeks": ("wk", "week"),
    "months": ("mo", "month"),
    "years": ("yr", "yrs", "year"),
    "cycles": ("cyc", "cycle"),
    "km": (),
    "miles": ("mi", "mile"),
}
_UNITS = {spelling: unit for unit, others in _SPELLINGS.items() for spelling in (unit, *others)}
_TALLY = r"((number|no|num|n|qty|units) (of )?)?"
_FAILURES = re.compile(_TALLY + "(failures|failed|fails)")
_SURVIVORS = re.compile(
    _TALLY + "(suspensions|suspended|survivors|survived|censored|(still )?running|runouts)"
)
_FEWEST_SUMMED = 5  # a short list, such as 1, 2, 3, can end in its sum by chance


def holds_dates(column: Column) -> bool:
    """Whether most of what it holds is written as a date."""
    filled = [str(cell) for cell in column.values() if cell != ""]
    return 2 * sum(bool(_DATE.fullmatch(cell)) for cell in filled) > len(filled)


def _could_be_a_date(cell: Cell) -> bool:
    numbers = (value_of(cell, decimal) or 0 for decimal in ".,")
    return any(low <= number <= high for number in numbers for low, high in _DATE_NUMBERS)


def require_no_dates(heading: str, column: Column) -> None:
    """A date that has lost its format is a number, and only the heading can tell it from an age."""
    if holds_dates(column):
        raise ReadError(f"{quoted(heading)} holds dates, and not ages. {AGES_FROM_DATES}")
    said = set(words(heading).split())
    if said & {"time", "date"} and not said & _UNITS.keys():
        filled = [cell for cell in column.values() if cell != ""]
        if filled and all(map(_could_be_a_date, filled)):
            raise ReadError(
                f"The numbers under {quoted(heading)}, such as {quoted(filled[0])}, look like dates. "
                f'{AGES_FROM_DATES} If they are ages, put their unit in the heading, as in "Time (h)".'
            )


def require_one_unit(headings: dict[int, str], columns: dict[int, Column]) -> None:
    for at, heading in headings.items():
        cells = set(columns[at].values())
        if not all(value in _UNITS for value in map(words, cells) if value):
            continue
        if len(units := sorted({_UNITS[value] for value in map(words, cells) if value})) > 1:
            raise ReadError(
                f"{quoted(heading)} mixes {' and '.join(units)}. Convert the ages to one unit, and correct or "
                "remove that column."
            )


def require_no_tallies(headings: dict[int, str], columns: dict[int, Column]) -> None:
    """A row with both failures and survivors has no one status, and no one count."""
    failures, survivors = (
        next((at for at, heading in headings.items() if kind.fullmatch(words(heading))), None)
        for kind in (_FAILURES, _SURVIVORS)
    )
    if failures is None or survivors is None:
        return
    for line in columns[failures]:
        pair = columns[failures][line], columns[survivors][line]
        if sum(value_of(cell, ".") or 0 for cell in pair) > 1:
            raise ReadError(
                f"{quoted(headings[failures])} and {quoted(headings[survivors])} seem to count units, as on line "
                f'{line}. Give the failures and the survivors at each age a row each, with a "Status" column that '
                'says "failed" or "running", and their number under "Count".'
            )


def require_no_total(ages: list[float], last_line: int) -> None:
    """A spreadsheet's sum often stands under its column with no label."""
    *others, last = ages
    if len(others) >= _FEWEST_SUMMED and last > max(others) and math.isclose(last, sum(others), rel_tol=1e-9):
        raise ReadError(
            f"Line {last_line} is the sum of the ages above it. Add skip_lines=[{last_line}], or if it is a "
            "unit, move it up."
        )
