"""A CSV or Excel file as numbered rows of cells, and which of those rows is the header."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from phmlib.datasets.errors import ReadError
from phmlib.datasets.numerals import Cell, is_number, quoted

LARGEST_FILE_MB = 10
MOST_ROWS = 100_000
_HEADER_IS_WITHIN = 50  # filled rows of the top
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SEPARATORS = "\t;|,"  # the comma comes last, because it also turns up inside numbers

IsAge = Callable[[str], bool]


@dataclass(frozen=True)
class Row:
    """`line` counts from 1, as an editor or a spreadsheet does. A cell past the end is empty."""

    line: int
    cells: list[Cell]
    runs_on: bool = False  # over several lines of a text file

    def __getitem__(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell != ""]

    def __str__(self) -> str:
        return quoted(" | ".join(map(str, self.filled)), longest=75)


def find_header(rows: list[Row], is_age: IsAge, header_line: int | None) -> Row | None:
    """The row of words that best heads a column of ages: a title has fewer cells, or is further from them."""
    if header_line is not None:
        return next((row for row in rows if row.line == header_line and row.filled), None)
    top = list(islice((row for row in rows if row.filled), _HEADER_IS_WITHIN))

    def merit(at: int) -> tuple[bool, int, bool]:
        ages = [column for column, cell in enumerate(top[at].cells) if is_age(str(cell))]
        heads_ages = any(is_number(row[column]) for row in top[at + 1 : at + 4] for column in ages)
        heads_numbers = any(is_number(cell) for row in top[at + 1 : at + 2] for cell in row.cells)
        return heads_ages, len(top[at].filled), heads_numbers

    in_words = [at for at, row in enumerate(top) if not any(map(is_number, row.cells))]
    return top[max(in_words, key=merit)] if in_words else None


def _split(text: str, separator: str, strict: bool) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 1
    try:
        for cells in reader:
            yield Row(start, [cell.strip() for cell in cells], runs_on=reader.line_num > start)
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ReadError(
                f"Line {start} cannot be split into cells ({error}). Look there for a stray quotation mark."
            ) from None


def _separator(text: str, is_age: IsAge, header_line: int | None) -> str:
    """The first that splits both the header and most of the rows below it."""
    for separator in _SEPARATORS:
        rows = list(islice(_split(text, separator, strict=False), 1000))
        header = find_header(rows, is_age, header_line)
        table = [row for row in rows if row.filled and (header is None or row.line >= header.line)]
        split = [len(row.cells) > 1 for row in table]
        if 2 * sum(split) > len(split) and (header is None or split[0]):
            return separator
    return _SEPARATORS[0]  # there is one column, in which a comma is part of a number


def _text_rows(
    path: Path, encoding: str, separator: str | None, is_age: IsAge, header_line: int | None
) -> list[Row]:
    try:
        text = path.read_text(encoding=encoding)
    except UnicodeError:
        raise ReadError(
            f'{quoted(path.name)} is not {encoding} text. Save it as .xlsx or as "CSV UTF-8", or add its '
            'encoding: encoding="cp1252" for Western Windows, encoding="utf-16" for Excel\'s "Unicode Text".'
        ) from None
    except (LookupError, TypeError):
        raise ReadError(f'There is no encoding {quoted(encoding)}. Try "cp1252" or "utf-16".') from None
    if declared := re.match(r"sep=(.)$", text, re.MULTILINE):  # a first line that Excel obeys
        separator = separator or declared[1]
    if separator is not None and (not isinstance(separator, str) or len(separator) != 1):
        raise ReadError(f'separator must be one character, such as ";", not {quoted(separator)}.')
    rows = _split(text, separator or _separator(text, is_age, header_line), strict=True)
    return list(islice(rows, MOST_ROWS + 1))


def _cell(value: object) -> Cell:
    """A workbook's numbers stay numbers. Its dates and its TRUE and FALSE become text."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).strip()
    return int(value) if float(value).is_integer() else value  # so that a message says 1, as the sheet does


def _workbook_rows(path: Path, sheet: str | None) -> list[Row]:
    try:
        with CalamineWorkbook.from_path(path) as book:
            names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            asked = [name for name in names if sheet is None or name.casefold() == str(sheet).casefold()]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in asked or names]
    except CalamineError as error:
        raise ReadError(
            f"{quoted(path.name)} cannot be opened as a workbook ({error}). "
            "Open it in your spreadsheet, and save it again as .xlsx without a password."
        ) from None
    used = [each for each in sheets if each.height]
    if used and (len(used) > 1 or not asked):
        raise ReadError(
            f"Which sheet holds the lives? The workbook has {', '.join(quoted(each.name) for each in used)}. "
            'Add sheet="its name".'
        )
    values = used[0].to_python(skip_empty_area=False, nrows=MOST_ROWS + 1) if used else []
    return [Row(line, [_cell(value) for value in row]) for line, row in enumerate(values, start=1)]


def read_rows(
    path: Path,
    sheet: str | None,
    encoding: str,
    separator: str | None,
    is_age: IsAge,
    header_line: int | None,
) -> list[Row]:
    """Every row of the file, empty ones included."""
    if not path.is_file():
        raise ReadError(
            f"There is no file {str(path)!r}, looking from {Path.cwd()}. "
            "Put it in the notebook's folder, and give its whole name, with the .csv or .xlsx."
        )
    too_large = (
        f"{quoted(path.name)} is over the limit of {LARGEST_FILE_MB} MB or {MOST_ROWS:,} rows with the header. "
        'Keep only the columns needed, and merge equal rows under a "Count" column.'
    )
    if path.stat().st_size > LARGEST_FILE_MB * 10**6:
        raise ReadError(too_large)
    if path.suffix.lower() in _WORKBOOKS:
        rows = _workbook_rows(path, sheet)
    else:
        rows = _text_rows(path, encoding, separator, is_age, header_line)
    if len(rows) > MOST_ROWS:
        raise ReadError(too_large)
    return rows
