"""Files as people save them are read rightly, or refused with the line, the value and the remedy."""

import datetime
import re

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phmlib.datasets import SAMPLES, load, read_lives, sheets
from phmlib.datasets.numerals import value_of


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        (tmp_path / "lives.csv").write_bytes(text.encode(saved_as))
        return read_lives(tmp_path / "lives.csv", **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    def workbook(**tables):
        book = openpyxl.Workbook()  # its own first sheet stays, empty
        for name, rows in tables.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "lives.XLSX")
        return tmp_path / "lives.XLSX"

    return workbook


def units(lives):
    return list(zip(lives.ages.repeat(lives.counts), lives.failed.repeat(lives.counts), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "TSN,Repair time (h),Design life (h),Status\n44000,3,9000,failed\n45000,0,9000,running",
        "Time (h),UOM,Status\n44000,h,failed\n45000,Hours,running",
    ],
)
def test_other_spans_of_time_and_ages_the_size_of_dates_need_no_option(read, text):
    assert units(read(text)) == [(44000, True), (45000, False)]


def test_the_samples_hold_the_published_tables():
    fans, motors = load("generator_fans"), load("motor_insulation").query("temperature_degC == 170")
    for table, lives in [
        (fans, read_lives(SAMPLES / "fans.csv")),
        (motors, read_lives(SAMPLES / "insulation.xlsx", failed=0)),
    ]:
        assert units(lives) == list(zip(table["time_h"], table["failed"] == 1, strict=True))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("age,failed\n17.5,1\n1200,0", {}),
        ("\ufeffAGE;FAILED?\r\n17,5;Yes\r\n1.200;NO\r\n", {}),
        ("Age, h;Status\r17,5;F\r1\u202f200;S", {}),
        ('Time to failure,State\n17.5, failed \n"1,200",Still running', {}),
        ("sep=;\nLife;Censored\n17,5;no\n1'200;yes", {}),
        ("Pump life, 2024\nSite\tNorth\n\nHours\tSuspended\t\n\n17.5\t0.0\t\n\t\t\n1.2E+03\t1.0\t", {}),
        ("Serial no|Running hours|Failed|Failure mode\n7|17.5|T|seal\n8|1200|F|", {}),
        ("Hours,Censored\n17.5,0\n1200,1", {"failed": 0}),
        ("Hours,Status\n17.5,2\n1200,1", {"survived": 1}),
        ("Hours,Status\n17.5,x\n1200,", {"failed": "X", "survived": ""}),
        ("Hours,Status\n17.5,S\n1200,F", {"failed": "S"}),
        ("Hours,Status\n17.5,failed\n1200,removed", {"survived": ["removed", "sold"]}),
        ("Zeit;Ausfall\n17,5;ja\n1200;nein", {"age": "zeit", "status": "Ausfall", "failed": "ja"}),
        ("Age,Failed\nh,-\n17.5,1\n1200,0\nTotal,1", {"skip_lines": [2, 5]}),
        ("Age,Failed,n\n17.5,1,4\n1200,0,5", {"count": False}),
        ("Units;2\nStatus;Age\nF;17,5\nS;1200", {"header_line": 2}),
        ("Age (µs)\tFailed\n17.5\t1\n1200\t0", {"saved_as": "utf-16", "encoding": "utf-16"}),
    ],
)
def test_the_same_two_units_however_written(read, text, options):
    assert units(read(text, **options)) == [(17.5, True), (1200, False)]


@pytest.mark.parametrize(
    "text",
    [
        "Site name,Year,Life\nC,2019,17.5\nYork,2021,1200",
        "17.5\n1200",
        "Bearings\nL\n17,5\n1200,0",
        "Rig 2, May\nLife\n17,5\n1200",
        "ID,Life\n1,17.5\n2,1200",
    ],
)
def test_with_no_status_every_unit_failed_and_the_notes_say_so(read, text):
    lives = read(text)
    assert units(lives) == [(17.5, True), (1200, True)] and "EVERY unit" in str(lives)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Age,Status\n5,1\n6,0", {}, "Line 2 has '1' under 'Status'.*failed='1'"),
        ("Age,Censored\n5,1\n6,0", {}, "Line 2 has '1' under 'Censored'"),
        ("Age,Status\n5,yes\n6,no", {}, "Did that unit fail"),
        ("Age,Failed (0=yes)\n5,1\n6,0", {}, "Did that unit fail"),
        ("Age,Failed\n5,F\n6,F", {}, "Did that unit fail"),
        ("Age,Status\n5,T\n6,F", {}, "Did that unit fail"),
        ("Age,Status\n5,failed\n6,replaced", {}, "Line 3 has 'replaced'"),
        ("Age,Status\n5,1\n6,0\n7,2", {"failed": 1}, "Did that unit fail"),
        ("Age,Status\n5,1\n6,1", {"failed": "x"}, "Did that unit fail"),
        ("Age,Status\n5,1\n6,", {"failed": 1}, "Line 3 has nothing"),
        ("Age,Status\n5,1", {"failed": 1, "survived": 1}, "both"),
        ("Age\n5", {"failed": 1}, "status column"),
        ("Age,Ausfall\n5,1\n6,0", {}, "Which column says.*status=False"),
        ("Age,Location\n5,scrap\n6,in service", {}, "Which column says"),
        ("Age,Bearing\n5,worn\n6,good\n7,worn", {}, "Which column says"),
        ("Age,Position\n5,1\n6,0", {}, "Which column says"),
        ("Age,Year\n5,2021\n6,", {}, "Which column says"),
        ("Age,Pump\n5,failed\n6,running", {}, "Which column says"),
        ("Age,Failed,Lamps\n5,1,1200\n6,0,3400", {}, "count='Lamps'"),
        ("Life, h\n17,88\n28,92", {}, "Which column"),
        ("Age,Failed,Censored\n5,1,0", {}, "Which column says"),
        ("Hours,Cycles,Failed\n5,50,1", {}, "Which column holds the ages.*'Hours', 'Cycles'"),
        ("Age,Failed,Number\n5,1,3", {}, "count='Number'.*count=False"),
        ("Age,Failed\n5,1", {"age": "Hours"}, "'Hours' must name one column"),
        ("Age;Failed\n450;1\n1,234;0", {}, "Line 3 has '1,234'.* 1234, or .* 1.234"),
        ("Age;Failed\n4,5;1\n1.5;0", {}, "Line 3 has '1.5'.*'4,5' on line 2"),
        ("Age;Failed\n4,5;1", {"decimal": "."}, "Line 2 has '4,5'"),
        ("Age,Failed\n450,1\n1,150,1", {}, "Line 3.*more cells"),
        ("Age,Failed\nn/a,yes\n6,no", {}, "Line 2 has 'n/a'.*skip_lines=.2."),
        ("Age,Failed\n5,1\n\n,0", {}, "Line 4 has nothing.*still working.*skip_lines"),
        ("Failure times,Survivor times\n5,7\n6,", {}, "a column each, put all the ages in one"),
        ("Age,Failed\n-5,1", {}, "Line 2 has '-5'"),
        ("Age,Failed\n1e999,1", {}, "Line 2 has '1e999'"),
        ("Age,Failed\n5,1\n0,1", {}, "Line 3.*age zero"),
        ("Age,Failed\n0,0", {}, "Every row"),
        ("Age,Count\n5,2.5", {}, "Line 2 has '2.5'.*whole"),
        ("Age,Count\n5,1e30", {}, "Line 2.*limit"),
        ("Unit,Life\n1,5\n2,6\nTotal:,11", {}, "Line 4.*summary"),
        ("17\n18\nlost\n20", {}, "Line 1.*looks like data"),
        ("Life\n5\n6\n9\n4\n7\n\n31", {}, "Line 8 is the sum"),
        ("Unit,Life\nA,5\nB,7\nMTBF,6", {}, "Line 4.*summary"),
        (
            "In,Downtime (h),Status\n2020-03-31,5,failed\n2020-04-02,0,running",
            {},
            "holds the ages.*minus the date",
        ),
        ("Out,Status\n31/03/2020,failed\n2 Apr 2020,running", {"age": "Out"}, "holds dates.*minus the date"),
        ("Failure time\n44057.5\n45000", {}, "look like dates.*unit in the heading"),
        ("Failure date\n20230101\n20240301", {}, "look like dates"),
        (
            "Hours,Failures,Suspensions\n1000,1,10\n2000,0,12",
            {"status": "Failures"},
            "count units.*a row each",
        ),
        ("Age,UOM,Status\n500,hrs,failed\n20,Days,running", {}, "mixes days and hours"),
        ("Age\n450\n1150+", {}, "marks a survivor, write 1150"),
        ("450,1\n460,0", {}, "No row of headings"),
        ('Age,Failed,Note\n5,1,"worn\n6,0,', {}, "Line 2.*quotation"),
        ("Age (µs)\n5", {"saved_as": "cp1252"}, "CSV UTF-8.*cp1252"),
        ("Age,Failed\n", {}, "no rows"),
        ("", {}, "no rows"),
    ],
)
def test_doubt_and_damage_are_refused(read, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


@pytest.mark.parametrize(
    "heading", ["No. of pumps", "How many", "Pumps", "Anzahl", "Fleet (pcs)", "Batch size", "Installed"]
)
@pytest.mark.parametrize("last", ["30", "1 200", ""])
def test_a_column_that_could_be_a_count_is_never_passed_over(read, heading, last):
    text = f"Age;Status;Spares;{heading}\n700;failed;4;1\n2600;failed;4;2\n1500;running;7;{last}"
    with pytest.raises(ValueError, match=f"count='Spares' or count='{re.escape(heading)}'"):
        read(text)
    assert read(text, count=False).counts.sum() == 3
    if last:
        assert read(text, count=heading).counts.tolist() == [1, 2, int(last.replace(" ", ""))]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Pump", "11 12 13 14 15"),
        ("Pump ID", "7 3 90 4 12"),
        ("Failure mode", "1 2 1 3 2"),
        ("Load", "1.5 2.25 3 0.5 1.1"),
        ("Site", "A B 4 C A"),
        ("Pumps", "1 1 1 1 1"),
        ("Installed", "2019 2021 2019 2016 2023"),
        ("Work order", "481220 390017 481305 512998 402761"),
        ("Motor", "7 3 90 4 12"),
        ("Site", "1 2 1 3 2"),
        ("Batch no.", "1 2 1 3 2"),
        ("Temp (C)", "60 75 60 80 55"),
        ("Repair cost", "200 350 0 0 410"),
    ],
)
def test_labels_and_measurements_raise_no_question(read, heading, cells):
    rows = "".join(f"\n50,failed,{cell}" for cell in cells.split())
    assert read(f"Age,Status,{heading}{rows}").counts.sum() == 5


def test_a_numbering_of_the_rows_is_known_after_sorting(read):
    rows = "".join(f"\n{number},50,F" for number in [4, 9, 1, 7, 10, 2, 6, 3, 8, 5])
    assert read(f"Nr,Age,F/S{rows}").counts.sum() == 10


def test_a_question_is_shown_without_a_traceback():
    with pytest.raises(ValueError, match="Did that unit fail") as question:
        read_lives(SAMPLES / "insulation.xlsx")
    lines = question.value._render_traceback_()[1:]
    assert " ".join(lines) == str(question.value) and max(map(len, lines)) <= 100


@pytest.mark.parametrize(
    "headings", ["Hours at failure,Hours so far", "Life,Still going", "Broke at,Seen at"]
)
def test_ages_in_two_columns_never_lead_to_dropping_the_survivors(read, headings):
    text, first = f"Unit,{headings}\n1,450,\n2,900,\n3,,1200\n4,700,", headings.split(",")[0]
    for options in ({}, {"age": first}, {"age": first, "status": False}):
        with pytest.raises(ValueError, match=r"split between.*all the ages in one column"):
            read(text, **options)


def test_a_full_column_of_ages_is_used_whatever_lies_beside_it(read):
    lives = read("Age,Failed,Repair,Resale\n17.5,1,80.5,\n1200,0,,20.5")
    assert units(lives) == [(17.5, True), (1200, False)]


def test_decimal_settles_a_doubtful_number(read):
    assert [read("Age\n1,234", decimal=mark).ages[0] for mark in ".,"] == [1234, 1.234]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.integers(0, 10**12), st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]))
def test_any_amount_in_any_notation(hundredths, marks):
    text = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert value_of(text, marks[1]) == hundredths / 100


def test_every_line_is_accounted_for(read):
    lives = read(
        "Pumps\nAge,Failed,Qty,Site\n5,1,2,A\n\n0,0,9,A\n7,1,0,B\nbad,1,1,B\n8,0,3,B", skip_lines=[7]
    )
    assert units(lives) == [(5, True)] * 2 + [(8, False)] * 3
    for note in ["line 1, 'Pumps'", "empty: line 4", "yet: lines 5, 6", "asked: line 7", "not used: 'Site'"]:
        assert note in str(lives)


def test_a_row_swallowed_by_ditto_marks_is_pointed_out(read):
    assert "several lines: line 3" in str(read('Age,Failed,Note\n4,1,worn\n5,1,"\n6,1,"\n7,0,'))


def test_the_users_text_stays_text(read):
    lives = read("<script>x</script> \x1b[31m\nAge <b>$h$</b>\n5")
    assert "\x1b" not in str(lives)
    assert lives._repr_html_().count("<") == 2 and "&lt;b&gt;$h$" in lives._repr_html_()


def test_a_workbook_keeps_its_numbers_and_its_line_numbers(workbook):
    rows = [[], [None, "Pumps"], [], [None, "Age", "Failed"], [None, 1.234, True], [None, "17,5", False]]
    assert units(read_lives(workbook(A=rows))) == [(1.234, True), (17.5, False)]
    with pytest.raises(ValueError, match="Line 7 has '2024-03-01"):
        read_lives(workbook(A=[*rows, [None, datetime.date(2024, 3, 1), True]]))


def test_a_choice_of_sheets_is_the_users(workbook):
    path = workbook(North=[["Life"], [5]], South=[["Life"], [6]])
    for sheet in (None, "East"):
        with pytest.raises(ValueError, match="'North', 'South'"):
            read_lives(path, sheet=sheet)
    assert units(read_lives(path, sheet="south")) == [(6, True)]


def test_missing_and_broken_files(tmp_path):
    with pytest.raises(ValueError, match="notebook's folder"):
        read_lives(tmp_path / "pumps.xlsx")
    (tmp_path / "pumps.xlsx").write_text("Age\n5")
    with pytest.raises(ValueError, match="cannot be opened"):
        read_lives(tmp_path / "pumps.xlsx")


def test_size_limits(read, workbook, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 3)
    assert read("Age\n1\n2").ages.size == 2
    for too_large in [
        lambda: read("Age\n1\n2\n3"),
        lambda: read_lives(workbook(A=[["Age"], [1], [], [], [], [2]])),
        lambda: read("Age\n1" + " " * 10**7),
    ]:
        with pytest.raises(ValueError, match="over the limit"):
            too_large()
