"""Writes grades out: as a table of our own, or into the sheet that an LMS wants back."""

import csv
import io
import math
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from phmlib.classroom import CourseError
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.grading.pages import points
from phmlib.classroom.grading.results import Result
from phmlib.classroom.lms.origins import is_from_moodle
from phmlib.classroom.lms.sheet import Row, Sheet, as_number, plain
from phmlib.classroom.notebooks import write_whole
from phmlib.classroom.stored import StoredTable

COLUMNS = [
    "assignment",
    "student_id",
    "name",
    "score",
    "max_score",
    "points_so_far",
    "late_penalty",
    "status",
]
TO_MARK = "has answers to mark by hand"
_NO_GRADE = ("", "-", "needs grading", "in progress")
_ID_HEADINGS = ("Identifier", "Username", "ID", "student_id", "Student ID", "Student")


def _as_text(text: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return (
        f"'{text}"
        if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
        else text
    )


def reason_for_no_score(result: Result, *, partial: bool) -> str:
    """Why a student's total is not yet a grade; empty if it is."""
    if result.not_graded:
        return f"not graded: {result.not_graded}"
    return TO_MARK if result.to_mark and not partial else ""


def grade_row(assignment: str, result: Result, *, partial: bool = False) -> list[str]:
    """One row under `COLUMNS`. The score is blank unless it is final, or `partial` accepts it as it stands."""
    reason = reason_for_no_score(result, partial=partial)
    figures = (sum(mark.possible for mark in result.all_marks), result.total, result.penalty)
    numbers = [
        "" if reason else points(result.total),
        *("" if result.not_graded else points(x) for x in figures),
    ]
    status = reason_for_no_score(result, partial=False) or "graded"
    return [*map(_as_text, (assignment, result.student, result.name)), *numbers, status]


@dataclass
class Exported:
    """How many grades were written, and what the instructor should know."""

    written: int = 0
    without_score: list[tuple[str, str]] = field(default_factory=list)
    to_mark: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def leave_out(self, student: str, reason: str) -> None:
        if reason == TO_MARK:
            self.to_mark.append(student)
        else:
            self.without_score.append((student, reason))


def export_table(assignment: str, results: Iterable[Result], to: Path, *, partial: bool) -> Exported:
    """Write a row for every student who handed in."""
    text, done = io.StringIO(), Exported()
    table = csv.writer(text)
    table.writerow(COLUMNS)
    for result in results:
        table.writerow(grade_row(assignment, result, partial=partial))
        if reason := reason_for_no_score(result, partial=partial):
            done.leave_out(result.student, reason)
        else:
            done.written += 1
    write_whole(to, text.getvalue().encode("utf-8-sig", "replace"))
    return done


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text).casefold().strip()


def _one_column(sheet: Sheet, found: Sequence[int], what: str, option: str) -> int:
    if len(found) != 1:
        headings = ", ".join(repr(sheet.headings[index]) for index in found or range(len(sheet.headings)))
        raise CourseError(f"Which column holds {what}? Name it with {option}. The choices are {headings}.")
    return found[0]


def _columns_called(sheet: Sheet, name: str) -> list[int]:
    """The columns with exactly this heading, or failing that with these words in it."""
    exact = [index for index, heading in enumerate(sheet.headings) if plain(heading) == plain(name)]
    words = re.compile(rf"\b0*{re.escape(_letters(name).lstrip('0'))}\b")
    return exact or [index for index, heading in enumerate(sheet.headings) if words.search(_letters(heading))]


def _id_column(sheet: Sheet, named: str | None, from_moodle: bool) -> int:
    if named:
        return _one_column(sheet, _columns_called(sheet, named), "the students' ids", "--id-column")
    found = [column for heading in _ID_HEADINGS if (column := sheet.column(heading)) is not None]
    return _one_column(sheet, found[:1] or [0] * from_moodle, "the students' ids", "--id-column")


def _grade_column(sheet: Sheet, named: str | None, assignment: str) -> int:
    if named:
        found = _columns_called(sheet, named)
    else:  # only a heading that is the name and no more, apart from the id that the LMS appends
        titles = [
            _letters(re.sub(r"\(\d+\)\s*$|\[.*|\|.*", "", heading)).lstrip("0") for heading in sheet.headings
        ]
        wanted = _letters(assignment).lstrip("0")
        found = [
            index for index, title in enumerate(titles) if title == (wanted if wanted in titles else "grade")
        ]
    return _one_column(sheet, found, "this assignment's grades", "--column")


def _out_of(sheet: Sheet, column: int, id_column: int, from_moodle: bool) -> float | None:
    """What the LMS takes to be full marks, where the sheet says."""
    if blackboard := re.search(r"\[[^\]\d]*(\d+(?:[.,]\d+)?)[^\]]*\]\s*\|", sheet.headings[column]):
        return as_number(blackboard[1])
    # Moodle's maximum follows the grade. Canvas's is in a row that has no id.
    stated = (
        as_number(row[column + 1] if from_moodle else row[column])
        for row in sheet.rows[:5]
        if from_moodle or not row[id_column].strip()
    )
    maximum = next((number for number in stated if number), None)
    labels = [row[0] for row in sheet.rows[:5]] + sheet.headings[column + 1 : column + 2]
    if maximum is None and {"points possible", "maximum grade"} & set(map(plain, labels)):
        raise CourseError(
            f"The maximum for {sheet.headings[column]!r} is not a number above 0, so the scores cannot be put on "
            "its scale. Set the assignment's points in the LMS, and download the sheet again."
        )
    return maximum


def _history(assignment: Assignment) -> StoredTable:
    """Each score that we have exported, and when, which tells them from grades entered in the LMS."""
    path = assignment.course.root / ".phm" / "exported" / f"{assignment.name}.json"
    return StoredTable(path, "scores", "export again; grades already in the sheet will then need --overwrite")


def _ours_in(exports: list[tuple[float, float]], downloaded: float) -> list[float]:
    """Our scores that a sheet can hold. One that we had replaced before the download may have been typed back."""
    replaced = [when for _, when in exports[1:]] + [math.inf]
    return [score for (score, _), when in zip(exports, replaced, strict=False) if when > downloaded]


def _row_key(result: Result, rows: dict[str | None, list[Row]]) -> str | None:
    keys = map(plain, result.origin.keys if result.origin else [result.student])
    # Work emailed as name_id, by someone who uploaded nothing. The name must fit too: the id might be a date.
    name, _, number = result.student.rpartition("_")
    words = _letters(rows[number][0].text).replace(" ", "") if number in rows else ""
    fits = name and _letters(name).replace(" ", "") in words
    return next((key for key in keys if key in rows), number if fits else None)


def fill_sheet(
    assignment: Assignment,
    results: Iterable[Result],
    source: Path,
    to: Path,
    *,
    column: str | None = None,
    id_column: str | None = None,
    partial: bool = False,
    overwrite: bool = False,
) -> Exported:
    """Write a copy of the LMS's sheet with the grades in. A grade that came from elsewhere is left alone."""
    sheet, done = Sheet(source), Exported()
    from_moodle = is_from_moodle(assignment.course, assignment.name)
    ids, grades = _id_column(sheet, id_column, from_moodle), _grade_column(sheet, column, assignment.name)
    if ids == grades:
        raise CourseError("The ids and the grades cannot share a column. Check --column and --id-column.")
    rows: dict[str | None, list[Row]] = {}
    for row in sheet.rows:
        # Moodle writes "Participant 123" in the site's language.
        rows.setdefault(re.sub(r"\D", "", row[ids]) if from_moodle else plain(row[ids]), []).append(row)

    history = _history(assignment)
    exported = history.read(lambda exports: [(float(score), float(when)) for score, when in exports])
    out_of, mark = _out_of(sheet, grades, ids, from_moodle), "," if sheet.uses_decimal_comma else "."
    matched, changes, downloaded = 0, [], source.stat().st_mtime
    for result in results:
        own_rows = rows.pop(_row_key(result, rows), [])
        matched += bool(own_rows)
        reason = reason_for_no_score(result, partial=partial) if own_rows else "has no row in the sheet"
        if reason:
            done.leave_out(result.student, reason)
            continue
        possible = sum(item.possible for item in result.all_marks)
        score = round(result.total * (out_of / possible if out_of and possible else 1), 2)
        scale = (
            f"scaled from {points(possible)} to its {points(out_of)}" if out_of and out_of != possible else ""
        )
        done.notes = [f"Filled in {sheet.headings[grades]!r}, {scale or f'out of {points(possible)}'}."]
        ours = exported.setdefault(result.student, [])
        there = own_rows[0][grades].strip()
        is_grade = plain(there) not in _NO_GRADE
        if is_grade and as_number(there) not in (score, *_ours_in(ours, downloaded)) and not overwrite:
            reason = (
                f"already has {there} in the sheet, where we have {points(score)}; --overwrite replaces it"
            )
            done.leave_out(result.student, reason)
            continue
        for row in own_rows:
            sheet.set(row, grades, points(score).replace(".", mark))
        if is_grade and as_number(there) != score:
            changes.append(f"{result.student} {there} to {points(score)}")
        if not ours or ours[-1][0] != score:
            ours.append((score, time.time()))
        done.written += 1
    if not matched:
        raise CourseError(
            f"No student was found in the column {sheet.headings[ids]!r} of {source.name}. Check that the sheet "
            "is for this assignment, or name the column of ids with --id-column."
        )
    if changes:
        done.notes.append(f"Changed: {', '.join(changes)}.")
    if absent := [key for key in rows if key]:
        done.notes.append(
            f"No work was collected for these ids, whose rows are unchanged: {', '.join(absent)}."
        )
    history.write(exported)
    write_whole(to, sheet.to_bytes())
    return done
