import csv
import os
import time

import pytest

from phmlib.classroom import CourseError
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.grading.records import Item
from phmlib.classroom.grading.results import Mark, Result
from phmlib.classroom.lms.export import export_table, fill_sheet
from phmlib.classroom.lms.origins import Origin, write_origins
from tests.helpers import ASSIGNMENT

CANVAS = """Student,ID,SIS User ID,Section,Quiz (7),02a-summaries (88),Current Score
    Points Possible,,,,10.00,14.00,(read only)
"Peña, Ana",101,007,A,9.50,{},95
"Lee, Bo",102,008,A,,,
Absent,103,009,A,1.00,,10
"""
MOODLE = """Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)"
"Participant 101","Ana Peña",Submitted,,100.00,-
"Participant 102","Bo Lee",Submitted,,100.00,-
"""
BLACKBOARD = """"Last Name","Username","Student ID","2a Summaries [Total Pts: 14 Score] |4711"
"Peña","101","007","{}"
"Lee","102","008","Needs Grading"
"""


def result(key, points, lms="canvas", name="Ana", **fields):
    marks = {"n": [Mark(Item("a", "A", points, "", {}), 14, points, False, False, [])]}
    return Result(
        key,
        Origin(lms, f"HW_1_{key}" if lms == "blackboard" else key, name),
        {} if fields else marks,
        **fields,
    )


@pytest.fixture
def fill(course, tmp_path):
    assignment = Assignment.load(course, ASSIGNMENT)

    def fill(sheet, lms="canvas", points=10.5, encoding="utf-8", **options):
        results = [
            result("101", points, lms),
            result("102", None, lms, not_graded="cut short"),
            result("999", 1, lms),
        ]
        write_origins(course, ASSIGNMENT, {r.student: r.origin for r in results})
        (tmp_path / "in.csv").write_bytes(sheet.encode(encoding))
        fill.done = fill_sheet(assignment, results, tmp_path / "in.csv", tmp_path / "out.csv", **options)
        return (tmp_path / "out.csv").read_bytes().decode(encoding)

    return fill


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize(
    "save_as",
    [
        str,
        lambda text: text.replace("\n", "\r\n").rstrip(),
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t"),
        lambda text: "Grades, spring term\n\n" + text.replace("Absent", "\n,,,,,,\nAbsent"),
        str.upper,
    ],
)
def test_only_the_grades_change_however_the_sheet_was_saved(fill, save_as, encoding):
    assert fill(save_as(CANVAS.format("")), encoding=encoding) == save_as(CANVAS.format("10.5"))
    assert fill.done.without_score == [("102", "not graded: cut short"), ("999", "has no row in the sheet")]
    assert "103" in fill.done.notes[-1]


def test_blackboard_keeps_its_quotes_and_column_id(fill):
    assert fill(BLACKBOARD.format("Needs Grading"), "blackboard") == BLACKBOARD.format("10.5")


def test_moodle_is_scaled_to_its_maximum_in_any_language(fill):
    assert list(csv.reader(fill(MOODLE, "moodle").splitlines()))[1][3] == "75"
    german = (
        MOODLE.replace("Identifier", "ID")
        .replace(",Grade,", ",Bewertung,")
        .replace("Participant ", "Teilnehmer/in")
    )
    german = german.replace("Maximum Grade", "Bestwertung").replace(
        "Last modified (grade)", "Zuletzt geändert"
    )
    with pytest.raises(CourseError, match="--column"):
        fill(german, "moodle")
    assert ",75," in fill(german, "moodle", column="bewertung")


def test_a_grade_entered_in_the_lms_stays_but_our_own_is_corrected(fill):
    assert fill(CANVAS.format("A-")) == CANVAS.format("A-")
    assert fill(CANVAS.format("12")) == CANVAS.format("12")
    assert fill(CANVAS.format("12"), overwrite=True) == CANVAS.format("10.5")
    assert fill(CANVAS.format("10.50"), points=11) == CANVAS.format("11")


def test_an_old_score_of_ours_that_was_typed_back_stays(fill, tmp_path, course):
    fill(CANVAS.format(""), points=7)
    fill(CANVAS.format("7"), points=0)
    assert "Changed: 101 7 to 0." in fill.done.notes
    again = [
        Assignment.load(course, ASSIGNMENT),
        [result("101", 0)],
        tmp_path / "in.csv",
        tmp_path / "out.csv",
    ]
    assert fill_sheet(*again).written == 1, "the sheet was downloaded before the 0 was exported"
    os.utime(tmp_path / "in.csv", (later := time.time() + 60, later))
    assert fill_sheet(*again).written == 0


@pytest.mark.parametrize(("student", "written"), [("leebo_102", 2), ("homework_102", 1)])
def test_emailed_work_finds_its_row_if_both_name_and_id_fit(course, tmp_path, student, written):
    (tmp_path / "in.csv").write_text(CANVAS.format(""), encoding="utf-8")
    results = [result("101", 3), result(student, 5, "folder")]
    done = fill_sheet(Assignment.load(course, ASSIGNMENT), results, tmp_path / "in.csv", tmp_path / "out.csv")
    assert done.written == written


@pytest.mark.parametrize(("content", "cause"), [("[1", "is damaged"), ('{"format": 2}', "newer version")])
def test_an_unreadable_record_of_exports_stops_the_export(fill, course, content, cause):
    fill(CANVAS.format(""))
    (course.root / f".phm/exported/{ASSIGNMENT}.json").write_text(content)
    with pytest.raises(CourseError, match=cause):
        fill(CANVAS.format("10.5"), points=11)


def test_unmarked_work_is_left_blank_unless_asked_for(fill):
    assert fill(CANVAS.format(""), points=None) == CANVAS.format("")
    assert fill.done.to_mark == ["101"]
    assert fill(CANVAS.format(""), points=None, partial=True) == CANVAS.format("0")


@pytest.mark.parametrize(
    ("sheet", "encoding", "cause"),
    [
        (CANVAS, "utf-16", "CSV UTF-8"),
        (CANVAS.replace("14.00", "n/a"), "utf-8", "maximum"),
        ("", "utf-8", "no row of column headings"),
        (CANVAS.replace("02a-summaries", "02a-summaries quiz"), "utf-8", "Which column"),
        (CANVAS.replace(",10", ",55"), "utf-8", "No student was found"),
    ],
)
def test_an_unusable_sheet_is_explained(fill, sheet, encoding, cause):
    with pytest.raises(CourseError, match=cause):
        fill(sheet, encoding=encoding)


def test_the_plain_table_keeps_names_as_text_and_never_writes_an_unearned_zero(tmp_path):
    names = ["=1+1", "+x", "-x", "@x", "Lee, Bo"]
    results = [result("1", 3, name=name) for name in names] + [result("2", None, not_graded="cut short")]
    export_table("a", results, tmp_path / "grades.csv", partial=True)
    rows = list(csv.DictReader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows[:5]] == ["'=1+1", "'+x", "'-x", "'@x", "Lee, Bo"]
    assert [row["score"] for row in rows] == ["3"] * 5 + [""]
