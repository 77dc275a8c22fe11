"""Which units failed. Reading this column backwards gives a plausible, wrong answer, so doubt is an error."""

import re
from collections.abc import Iterable, Sequence

from phmlib.datasets.errors import ReadError
from phmlib.datasets.numerals import Cell, Column, is_number, quoted

Values = Cell | Sequence[Cell] | None

# "Removed" and "replaced" are in neither list, because people use them for both.
_FAILED = {"f", "fail", "failed", "failure", "broken", "broke", "fractured", "dead", "uncensored"}
_SURVIVED = {
    *("s", "susp", "suspended", "suspension", "c", "censored", "right censored", "survived", "survivor"),
    *("running", "working", "operating", "in service", "ok", "alive", "runout", "run out"),
    *("not failed", "unfailed", "no failure"),
}
_FLAGS = dict.fromkeys(["yes", "y", "true", "t"], "1") | dict.fromkeys(["no", "n", "false"], "0")


def words(text: object) -> str:
    """Text as it is compared.

    >>> words("Still_Running?"), words("FailureTime (h)")
    ('still running', 'failure time h')
    """
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", str(text)).casefold()))


def _key(cell: Cell) -> str:
    """One spelling for each value: yes, TRUE and 1.0 all become "1". A doubtful "failed?" stays apart."""
    text = re.sub(r"[\s_]+|(?<=\w)-", " ", str(cell).casefold()).strip().removeprefix("still ")
    return _FLAGS.get(text, re.sub(r"^(\d+)[.,]0+$", r"\1", text))


def states_outcomes(column: Column) -> bool:
    """Whether the values read like a status. One letter among others, as in sites A, B and C, does not."""
    keys = set(map(_key, column.values()))
    known = keys & (_FAILED | _SURVIVED | {"0", "1"})
    return (known == keys and keys != {"1"}) or any(len(key) > 1 for key in known)


def _keys(values: Values) -> set[str]:
    if values is None:
        return set()
    return (
        {_key(values)}
        if isinstance(values, str) or not isinstance(values, Iterable)
        else set(map(_key, values))
    )


def _evident_meanings(heading: str, column: Column, present: set[str]) -> dict[str, bool]:
    """The values that can mean only one thing under this heading, and whether that is a failure."""
    meanings = dict.fromkeys(_FAILED, True) | dict.fromkeys(_SURVIVED, False)
    question = re.sub(r"^(is|has|still) | (y n|yes no|1 0|0 1|flag)$", "", words(heading))
    answer_if_failed = meanings.get(question) if len(question) > 1 else None
    # Some programs write 1 for a censored unit and others 0, both under this same heading.
    if "censored" in question and any(map(is_number, column.values())):
        answer_if_failed = None
    if "f" in present and not present & _SURVIVED and ("1" in present or answer_if_failed):
        del meanings["f"]  # it may stand for "false"
        if answer_if_failed is not None and "t" in {str(cell).casefold() for cell in column.values()}:
            meanings["f"] = not answer_if_failed
    if answer_if_failed is not None:
        meanings |= {"1": answer_if_failed, "0": not answer_if_failed}
    return meanings


def read_status(column: Column, heading: str, failed: Values, survived: Values) -> list[bool]:
    """True for each line that is a failure. `failed` and `survived` are the user's word on the values."""
    keys = {line: _key(cell) for line, cell in column.items()}
    present, failures, survivors = set(keys.values()), _keys(failed), _keys(survived)
    if both := failures & survivors:
        raise ReadError(f"{quoted(min(both))} is in both failed and survived. Take it out of one.")
    told = dict.fromkeys(failures, True) | dict.fromkeys(survivors, False)
    meanings = _evident_meanings(heading, column, present)
    if any(meanings.get(key, meaning) != meaning for key, meaning in told.items()):
        meanings = {}  # this file does not use the words as we do
    meanings |= told
    # Once one of just two values has been named, the other is its opposite.
    if len(told) == 1 and len(others := present - told.keys()) == 1 and "" not in others:
        ((named, meaning),), (other,) = told.items(), others
        if named in present or {named, other} == {"0", "1"}:
            meanings.setdefault(other, not meaning)
    for line, key in keys.items():
        if key not in meanings:
            found = list(dict.fromkeys(map(quoted, column.values())))
            raise ReadError(
                f"Line {line} has {quoted(column[line]) if key else 'nothing'} under {quoted(heading)}. Did that "
                f"unit fail? The column holds {', '.join(found[:10])}{', ...' * (len(found) > 10)}. "
                f"Add failed={column[line]!r:.62} if this value means a failure, or survived={column[line]!r:.62} "
                "if it means still working. Each option also takes a list of values."
            )
    return [meanings[key] for key in keys.values()]
