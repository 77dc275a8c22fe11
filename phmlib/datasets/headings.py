"""Which column holds the ages, which the status and which the counts."""

from collections.abc import Callable
from itertools import pairwise
from typing import Literal

from phmlib.datasets.errors import ReadError
from phmlib.datasets.lookalikes import AGES_FROM_DATES, holds_dates, require_no_dates
from phmlib.datasets.numerals import Column, is_number, quoted, value_of
from phmlib.datasets.status import states_outcomes, words

_AGE = {
    *("age", "ages", "time", "times", "life", "lives", "lifetime", "lifetimes", "duration", "ttf", "runtime"),
    *("h", "hr", "hrs", "hours", "minutes", "days", "weeks", "months", "years"),
    *("cycle", "cycles", "revolutions", "km", "miles", "mileage", "tsn", "csn"),
}
# "Downtime (h)" and "Design life" sound like ages, and are no unit's life.
_OTHER_SPANS = {
    *("downtime", "down", "outage", "repair", "labor", "labour", "lead", "wait", "response", "delay"),
    *("design", "rated", "expected", "target", "planned", "remaining", "warranty", "interval"),
    *("mtbf", "mttf", "mttr"),
}
_STATUS = {
    *("status", "state", "event", "outcome", "result", "fail", "failed", "failure", "broken"),
    *("cens", "censor", "censored", "censoring", "suspended", "suspension", "survived", "running", "runout"),
}
_DETAILS = {"date", "mode", "cause", "id"}  # "Failure date" and "Failure mode" are neither age nor status
_COUNTS = {"count", "counts", "quantity", "qty", "number of units", "no of units", "number in state"}
_PERHAPS_COUNTS = {"count", "counts", "quantity", "qty", "n", "units", "number", "num", "freq", "frequency"}
_NAMES = {
    *("id", "serial", "unit", "item", "part", "specimen", "sample", "asset", "name", "tag", "s n", "sn"),
    *("equipment", "machine", "pump", "motor", "engine", "fan", "bearing", "valve", "vehicle", "truck"),
}
_GROUPS = {
    *("site", "plant", "location", "line", "bay", "area", "position", "rig", "batch", "lot", "model"),
    *("make", "manufacturer", "supplier", "year", "model year", "year built", "year of manufacture"),
}
_MEASURES = {"cost", "price", "temp", "temperature", "load", "pressure", "speed", "rpm", "voltage"}
_RUN = 5  # so many consecutive numbers down a column are labels, and no coincidence of counts
_YEARS = range(1950, 2100)
_SERIAL_DIGITS = 5
_ONE_COLUMN = 'put all the ages in one column, and add a "Status" column that says "failed" or "running"'


def _mentions(heading: str, vocabulary: set[str]) -> bool:
    said = set(words(heading).split())
    return bool(said & vocabulary) and not said & _DETAILS


def _same(heading: str, given: object) -> bool:
    return heading.casefold().split() == str(given).casefold().split()


def names_age(heading: str, given: str | None) -> bool:
    """Whether this is the heading that the user gave or, failing one, sounds like an age."""
    return _mentions(heading, _AGE) if given is None else _same(heading, given)


def _is_surely_age(heading: str) -> bool:
    return _mentions(heading, _AGE) and not _mentions(heading, _OTHER_SPANS)


def _is_one_of(heading: str, names: set[str]) -> bool:
    """The whole heading must match: "Batch" and "Batch no." are labels, but "Batch size" may be a count."""
    *start, last = words(heading).split() or [""]
    return words(heading) in names or (last in ("no", "number", "name", "code") and " ".join(start) in names)


def _names_a_unit(heading: str) -> bool:
    """Whether it heads serial numbers or the like, as "Unit" and "Part no." do."""
    return words(heading).split()[-1:] == ["id"] or _is_one_of(heading, _NAMES)


def _could_be_status(heading: str, column: Column) -> bool:
    """Any column that we do not understand could mark the survivors. So could the gaps in one that we do."""
    if states_outcomes(column):
        return True
    if _names_a_unit(heading):
        return len(set(column.values())) == 2 < len(column)  # "Bearing" may head "worn" and "good"
    return not _is_one_of(heading, _GROUPS) or "" in column.values()


def _are_labels(numbers: list[int]) -> bool:
    """Whether they are years, long serial numbers, or a numbering of the rows, which may have been sorted."""
    if all(number in _YEARS for number in numbers):
        return True
    if len(numbers) < _RUN or len(set(numbers)) < len(numbers):
        return False
    digits = {len(str(number)) for number in numbers}
    run = sorted(numbers) if len(numbers) >= 2 * _RUN else numbers
    return (len(digits) == 1 and min(digits) >= _SERIAL_DIGITS) or all(b == a + 1 for a, b in pairwise(run))


def _could_count(heading: str, column: Column) -> bool:
    """Whether it holds mostly whole numbers, with nothing to show that they are labels or ages."""
    said = words(heading).split()
    if _names_a_unit(heading) or _is_one_of(heading, _GROUPS) or _DETAILS & set(said):
        return False
    if _mentions(heading, _PERHAPS_COUNTS) or said[:2] in (["no", "of"], ["how", "many"]):
        return True
    filled = [cell for cell in column.values() if cell != ""]
    readings = (
        value_of(cell, ",") if value_of(cell, ".") is None else value_of(cell, ".") for cell in filled
    )
    whole = [int(value) for value in readings if value is not None and value >= 0 and value % 1 == 0]
    return (
        2 * len(whole) > len(filled)
        and set(whole) != {1}
        and not (_are_labels(whole) or _mentions(heading, _AGE) or _MEASURES & {*said[:1], *said[-1:]})
    )


def _split_ages(
    headings: dict[int, str], columns: dict[int, Column], age: str | None
) -> tuple[str, str] | None:
    """Two columns of numbers that are never filled on the same line, when no one column has every age."""
    lines = {at: {line for line, cell in column.items() if cell != ""} for at, column in columns.items()}
    ages = [at for at, heading in headings.items() if names_age(heading, age)]
    if any(len(lines[at]) == len(columns[at]) for at in ages):
        return None
    numeric = [at for at in headings if lines[at] and is_number(columns[at][min(lines[at])])]
    for at in numeric:
        for other in numeric if at in ages or not ages else ():
            if lines[at].isdisjoint(lines[other]):
                return headings[at], headings[other]
    return None


def choose_columns(
    headings: dict[int, str],
    columns: dict[int, Column],
    line: int,
    age: str | None,
    status: str | Literal[False] | None,
    count: str | Literal[False] | None,
) -> tuple[int, int | None, int | None]:
    """The position of each column. One that was not named must be the only one that fits."""
    free = dict(headings)

    def ask(question: str, remedy: str) -> ReadError:
        listed = ", ".join(map(quoted, headings.values()))
        return ReadError(f"{question} The header, on line {line}, has {listed}. {remedy}")

    def take(fits: Callable[[str], bool]) -> int | None:
        found = [at for at, heading in free.items() if fits(heading)]
        if len(found) != 1:
            return None
        del free[found[0]]
        return found[0]

    def named(option: str, given: str | Literal[False] | None) -> int | None:
        if given is None or given is False:
            return None
        if (at := take(lambda heading: _same(heading, given))) is None:
            raise ask(
                f"{option}={quoted(given)} must name one column.", "Give each option a heading of its own."
            )
        return at

    age_at, status_at, count_at = named("age", age), named("status", status), named("count", count)
    if split := _split_ages(headings, columns, age):
        raise ask(
            f"The ages seem to be split between {quoted(split[0])} and {quoted(split[1])}.",
            f"Both failures and survivors are needed: {_ONE_COLUMN}.",
        )
    if age_at is None:
        age_at = take(lambda heading: len(headings) == 1 or _is_surely_age(heading))
    if age_at is None:
        otherwise = (
            f"Dates are not ages. {AGES_FROM_DATES}"
            if any(map(holds_dates, columns.values()))
            else f"If failures and survivors have a column each, {_ONE_COLUMN}."
        )
        raise ask(
            "Which column holds the ages?",
            f'Add age="its heading", or header_line if that line is wrong. {otherwise}',
        )
    require_no_dates(headings[age_at], columns[age_at])
    if count is None:
        count_at = take(lambda heading: words(heading) in _COUNTS)
    if status is None:
        status_at = take(lambda heading: _mentions(heading, _STATUS) or words(heading) in ("f s", "f or s"))
        if status_at is None and any(_could_be_status(heading, columns[at]) for at, heading in free.items()):
            raise ask(
                "Which column says whether a unit failed?",
                'Add status="its heading", or status=False if every unit failed.',
            )
    if count is None and count_at is None:
        # A count that is passed over leaves a believable fit to the wrong fleet, so any candidate is queried.
        doubtful = [heading for at, heading in free.items() if _could_count(heading, columns[at])]
        if doubtful:
            raise ask(
                f"Does {' or '.join(map(quoted, doubtful))} say how many units each row stands for?",
                f"Add {' or '.join(f'count={name!r}' for name in doubtful)} if so, "
                "or count=False if each row is one unit.",
            )
    return age_at, status_at, count_at
