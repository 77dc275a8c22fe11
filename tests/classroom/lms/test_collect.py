import itertools
import random
from datetime import UTC

import pytest

from phmlib.classroom import CourseError
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.grading.submission import find_work, handed_in_at
from phmlib.classroom.lms import download
from phmlib.classroom.lms.collect import collect
from phmlib.classroom.lms.origins import read_origins
from phmlib.classroom.notebooks import files_in, notebook_bytes
from tests.helpers import ASSIGNMENT, NOTEBOOK, answering, blank, solved, zipped

WORK, BLANK = notebook_bytes(solved()), notebook_bytes(blank())
DRAFT = notebook_bytes(answering(blank(), bar_height="bar_height = 1"))

MOODLE = "Ana_11_assignsubmission_file/a.ipynb"


@pytest.fixture
def assignment(course):
    return Assignment.load(course, ASSIGNMENT)


def take(assignment, files, name="download.zip", day=1):
    path = assignment.course.root.parent / name
    path.write_bytes(zipped(files, day))
    return collect(assignment, path)


def work_of(assignment, student):
    return notebook_bytes(
        find_work(assignment, assignment.folder("submitted", student))["02a-exercises"].notebook
    )


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (
            ["de_la_peña_ana_LATE_101_9001_hw_2_3_final.ipynb", "lee_202_9002_x.ipynb"],
            {"de_la_peña_ana_101": "101", "lee_202": "202"},
        ),
        (
            ["Ana Peña_11_assignsubmission_file/a.ipynb", "Bo Lee_12_assignsubmission_file_/sub/a.ipynb"],
            {"Ana-Peña": "11", "Bo-Lee": "12"},
        ),
        (
            ["Bo Lee_11_assignsubmission_file_a.ipynb", "Bo Lee_12_assignsubmission_file_a.IPYNB"],
            {"Bo-Lee_11": "11", "Bo-Lee_12": "12"},
        ),
        (
            [
                "HW_2_a_pena_attempt_2027-02-01-10-00-00_a.ipynb",
                "HW_2_blee_attempt_2027-02-01-11-00-00_a.ipynb",
            ],
            {"a_pena": "HW_2_a_pena", "blee": "HW_2_blee"},
        ),
        (["class/ana/a.ipynb", f"class/bo/{ASSIGNMENT}/{NOTEBOOK}"], {"ana": "ana", "bo": "bo"}),
        (["ana.ipynb", f"bo_{NOTEBOOK}"], {"ana": "ana", "bo": "bo"}),
        (
            ["ana_2027_10_12_a.ipynb", "bo_2027_10_12_a.ipynb"],
            {name: name for name in ("ana_2027_10_12_a", "bo_2027_10_12_a")},
        ),
        ([f"ana/{NOTEBOOK}"], {"ana": "ana"}),
    ],
)
def test_each_layout_is_read(assignment, names, students):
    done = take(assignment, dict.fromkeys(names, WORK) | {"__MACOSX/._a.ipynb": b"", ".DS_Store": b""})
    assert (done.new, done.problems) == (list(students), [])
    assert {
        who: origin.key for who, origin in read_origins(assignment.course, ASSIGNMENT).items()
    } == students
    for student in students:
        assert work_of(assignment, student) == WORK
        assert list(assignment.folder("submitted", student).glob("*.ipynb")), "nbgrader would not see it"


def test_a_folder_is_read_like_a_zip(assignment, tmp_path):
    (tmp_path / "inbox/ana").mkdir(parents=True)
    (tmp_path / "inbox/ana/work.zip").write_bytes(zipped({"my work/a.ipynb": WORK, "my work/data.csv": b"1"}))
    (tmp_path / "inbox/bo.ipynb").symlink_to(tmp_path / "inbox/ana/work.zip")
    done = collect(assignment, tmp_path / "inbox")
    assert list(map(str, files_in(assignment.folder("submitted", "ana")))) == ["a.ipynb", "data.csv"]
    assert "is a link" in done.problems[0]


def test_earlier_attempts_are_kept_and_an_old_download_changes_nothing(assignment):
    first, second = {"ana_1_10_a.ipynb": BLANK}, {"ana_1_11_a.ipynb": WORK}
    assert take(assignment, first).new == take(assignment, second).updated == ["ana_1"]
    assert take(assignment, first).unchanged == take(assignment, second).unchanged == ["ana_1"]
    assert work_of(assignment, "ana_1") == WORK
    assert (assignment.course.root / f"attempts/ana_1/{ASSIGNMENT}/1/a.ipynb").read_bytes() == BLANK


def test_going_back_to_an_earlier_version_is_a_resubmission(assignment):
    for serial, content in ((10, WORK), (12, DRAFT), (13, WORK), (11, DRAFT + b" ")):
        take(assignment, {f"ana_1_{serial}_a.ipynb": content})
    assert work_of(assignment, "ana_1") == WORK


def test_collecting_again_keeps_what_the_instructor_mended(assignment):
    damaged = {"ana_1_10_a.ipynb": WORK[:99]}
    take(assignment, damaged)
    folder = assignment.folder("submitted", "ana_1")
    (folder / "a.ipynb").write_bytes(WORK)
    (folder / "timestamp.txt").write_text("2027-02-01 10:00:00 UTC")
    assert take(assignment, damaged).unchanged == ["ana_1"]
    assert work_of(assignment, "ana_1") == WORK and handed_in_at(folder)


def test_emailed_work_and_a_forgotten_file_join_the_students_submission(assignment):
    take(assignment, {"HW_gus_attempt_2027-02-01-10-00-00_a.ipynb": BLANK})
    assert take(assignment, {"Gus.ipynb": WORK}).updated == ["gus"]
    assert read_origins(assignment.course, ASSIGNMENT)["gus"].lms == "blackboard"
    take(assignment, {"HW_gus_attempt_2027-02-03-10-00-00_tools.py": b"pass"})
    assert (
        work_of(assignment, "gus") == WORK and (assignment.folder("submitted", "gus") / "tools.py").exists()
    )


@pytest.mark.parametrize(
    "later",
    [
        {"HW_gus_attempt_2027-02-09-10-00-00.txt": b"a receipt, with only a comment"},
        {"HW_gus_attempt_2027-02-09-10-00-00_notes.pdf": b"%PDF"},
        {"HW_gus_attempt_2027-02-09-10-00-00_data.txt": b"1 2 3"},
        {"HW_gus_attempt_2027-02-09-10-00-00_again.ipynb": WORK},
        {"gus.ipynb": WORK + b" "},
    ],
)
def test_an_upload_with_no_new_notebook_or_no_time_leaves_the_time_alone(assignment, later):
    take(assignment, {"HW_gus_attempt_2027-02-01-10-00-00_a.ipynb": WORK})
    first = handed_in_at(folder := assignment.folder("submitted", "gus"))
    (problem,) = take(assignment, later).problems
    by_email = f"gus: this upload has no time, so {first:%Y-%m-%d %H:%M} UTC stands, in timestamp.txt"
    uploaded = "gus: a later upload has no new notebook; their earlier one and its time stand"
    assert problem == (by_email if "gus.ipynb" in later else uploaded)
    assert handed_in_at(folder) == first and work_of(assignment, "gus") == WORK
    take(assignment, {"HW_gus_attempt_2027-02-10-10-00-00_a.ipynb": DRAFT})
    assert (handed_in_at(folder) - first).days == 9


@pytest.mark.parametrize(
    ("first", "later", "email"),
    [
        ("ana_1_10_{}", "ana_1_11_{}", "ana_1.ipynb"),
        ("Ana Li_1_assignsubmission_file/{}", "Ana Li_1_assignsubmission_file/{}", "Ana Li.ipynb"),
    ],
)
def test_the_old_notebook_sent_again_with_another_file_does_not_displace_an_emailed_one(
    assignment, first, later, email
):
    (student,) = take(assignment, {first.format("a.ipynb"): DRAFT}).new
    take(assignment, {email: WORK})
    take(assignment, {later.format("a.ipynb"): DRAFT, later.format("plot.pdf"): b"%PDF"})
    assert (
        work_of(assignment, student) == WORK
        and (assignment.folder("submitted", student) / "plot.pdf").exists()
    )


@pytest.mark.parametrize("order", list(itertools.permutations(range(4)))[::3])
def test_the_latest_notebook_counts_in_whatever_order_downloads_are_collected(assignment, order):
    uploads = [("a.ipynb", DRAFT), ("a.ipynb", DRAFT + b" "), ("a.ipynb", WORK), ("plot.pdf", b"%PDF")]
    for serial in order:
        name, content = uploads[serial]
        take(assignment, {f"ana_1_{10 + serial}_{name}": content})
    assert work_of(assignment, "ana_1") == WORK


@pytest.mark.parametrize("days", list(itertools.permutations((1, 9, 10))))
@pytest.mark.parametrize(
    "first",
    [WORK, notebook_bytes(answering(blank(), bar_height="bar_height = 2"))],
    ids=["sent again", "all differ"],
)
def test_the_latest_moodle_download_counts_in_any_order(assignment, days, first):
    uploads = {1: first, 9: DRAFT, 10: WORK}
    for day in days:
        take(assignment, {MOODLE: uploads[day]}, day=day)
    assert work_of(assignment, "Ana") == WORK
    kept = {path.read_bytes() for path in assignment.course.root.glob("attempts/**/*.ipynb")}
    assert kept >= {first, DRAFT} - {WORK}
    again = take(assignment, {MOODLE: WORK}, day=11)
    assert (again.unchanged, again.problems) == (["Ana"], [])


def test_a_fresh_moodle_download_of_the_same_upload_displaces_no_email_and_shelves_no_blank_twice(assignment):
    take(assignment, {MOODLE: DRAFT})
    take(assignment, {"Ana.ipynb": WORK})
    for day, upload in enumerate([DRAFT, BLANK, BLANK], start=2):
        take(assignment, {MOODLE: upload}, day=day)
        assert work_of(assignment, "Ana") == WORK
    assert len(list(assignment.course.root.glob("attempts/Ana/*/*"))) == 2


def test_the_blank_handout_does_not_replace_work(assignment):
    take(assignment, {"ana_1_10_a.ipynb": WORK})
    assert "no answers" in take(assignment, {"ana_1_11_a.ipynb": BLANK}).problems[0]
    assert work_of(assignment, "ana_1") == WORK


def test_an_email_is_not_given_to_either_of_two_namesakes(assignment):
    take(assignment, {"Al Wu.ipynb": WORK})
    take(assignment, {f"Al Wu_{key}_assignsubmission_file/a.ipynb": DRAFT for key in (17, 18)})
    assert assignment.students() == ["Al-Wu", "Al-Wu_17", "Al-Wu_18"]
    assert take(assignment, {"Al-Wu_18.ipynb": WORK}).updated == ["Al-Wu_18"]
    with pytest.raises(CourseError, match="Al-Wu_17 or Al-Wu_18"):
        take(assignment, {"al wu.ipynb": WORK})


def test_an_upload_joins_work_that_was_emailed_under_its_id(assignment):
    take(assignment, {"ana_1.ipynb": DRAFT})
    assert take(assignment, {"ana_1_10_a.ipynb": WORK}).updated == ["ana_1"]
    assert work_of(assignment, "ana_1") == WORK


@pytest.mark.parametrize(
    ("upload", "email"),
    [
        (MOODLE, "Ana.ipynb"),
        ("dowcy_15_10_a.ipynb", "Cy Dow_15.ipynb"),
        ("HW_gus_attempt_2020-02-01-10-00-00_a.ipynb", "gus.ipynb"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_an_emailed_correction_counts_whichever_is_collected_first(assignment, upload, email, order):
    wrong = notebook_bytes(answering(solved(), bar_height="bar_height = 1"))
    for files in [*[{upload: wrong}, {email: WORK}][::order], {upload: wrong}]:
        take(assignment, files)
    (student,) = assignment.students()
    assert work_of(assignment, student) == WORK
    assert bool(handed_in_at(assignment.folder("submitted", student))) == ("attempt" in upload)
    assert wrong in {path.read_bytes() for path in assignment.shelf(student).glob("*/*.ipynb")}


def test_an_upload_made_after_an_email_was_collected_replaces_it(assignment):
    take(assignment, {"gus.ipynb": WORK})
    take(assignment, {"HW_gus_attempt_2099-02-01-10-00-00_a.ipynb": DRAFT})
    assert work_of(assignment, "gus") == DRAFT


def test_an_emailed_notebook_keeps_the_module_that_was_uploaded(assignment):
    take(assignment, {"ana_1_10_a.ipynb": DRAFT, "ana_1_11_tools.py": b"pass"})
    take(assignment, {"ana_1.ipynb": WORK})
    assert set(map(str, files_in(assignment.folder("submitted", "ana_1")))) == {"ana_1.ipynb", "tools.py"}


@pytest.mark.parametrize("seed", range(6))
def test_no_mixture_of_uploads_and_emails_loses_a_notebook(assignment, seed):
    rng, sent = random.Random(seed), set()
    upload = [
        "Ana_11_assignsubmission_file/{file}",
        "ana_1_1{day}_{file}",
        "HW_ana_attempt_2020-02-0{day}-10-00-00_{file}",
    ]
    for _ in range(10):
        day, content = (
            rng.randint(1, 9),
            rng.choice([WORK, WORK + b" ", DRAFT, DRAFT + b" ", BLANK, WORK[:99]]),
        )
        name = rng.choice([upload[seed % 3], upload[seed % 3], "ana.ipynb"])
        files = {name.format(day=day, file=rng.choice(["a.ipynb", "b.ipynb"])): content}
        take(assignment, files, day=day)
        sent.add(content)
        assert take(assignment, files, day=day).updated == []
    (student,) = assignment.students()
    folders = [assignment.folder("submitted", student), *assignment.attempts(student)]
    assert {path.read_bytes() for folder in folders for path in folder.glob("*.ipynb")} == sent


def test_blackboards_latest_attempt_counts_and_its_time_is_read(assignment):
    stem = "Homework_ana_attempt_2027-02-0{}-23-30-05"
    files = {
        f"{stem.format(2)}_a.ipynb": WORK,
        f"{stem.format(2)}.txt": b"receipt",
        f"{stem.format(1)}_a.ipynb": BLANK,
    }
    take(assignment, files | {f"{stem.format(2)}_timestamp.txt": b"2020-01-01 00:00:00 UTC"})
    time = handed_in_at(assignment.folder("submitted", "ana"))
    assert time.replace(tzinfo=UTC).astimezone().strftime("%F %T") == "2027-02-02 23:30:05"
    assert work_of(assignment, "ana") == WORK
    assert len(list(assignment.course.root.glob("attempts/ana/*/*"))) == 1


def test_the_wrong_download_is_refused_and_one_wrong_upload_displaces_nothing(assignment):
    other = notebook_bytes(blank("03a-normal"))
    (assignment.course.source / "03a-normal").mkdir()
    (assignment.course.source / "03a-normal/03a-exercises.ipynb").write_bytes(other)
    take(assignment, {"ana_1_10_a.ipynb": WORK})
    wrong = {"ana_1_20_a.ipynb": other, "bo_2_21_a.zip": zipped({"a.ipynb": other}), "cy_3_22_a.ipynb": WORK}
    with pytest.raises(CourseError, match=r"2 of its 3 student\(s\) handed in 03a-normal"):
        take(assignment, wrong)
    assert assignment.students() == ["ana_1"]
    done = take(assignment, {"ana_1_12_a.ipynb": other, "bo_2_11_a.ipynb": WORK})
    assert done.problems == ["ana_1: handed in some other notebook; their earlier work stands"]
    assert work_of(assignment, "ana_1") == work_of(assignment, "bo_2") == WORK


def test_one_emailed_notebook_can_be_collected(assignment, tmp_path):
    take(assignment, {"ana_1_10_a.ipynb": BLANK})
    (tmp_path / "ana_1.ipynb").write_bytes(WORK)
    assert collect(assignment, tmp_path / "ana_1.ipynb").updated == ["ana_1"]
    assert work_of(assignment, "ana_1") == WORK


def test_what_cannot_be_placed_is_listed(assignment):
    done = take(assignment, {"ana_1_10_a.ipynb": WORK, "bo_2_11_essay.pdf": b"%PDF", "stray.ipynb": WORK})
    assert done.problems[0].startswith("stray.ipynb") and "bo_2: No file is a copy" in done.problems[1]


def test_paths_that_escape_are_refused(assignment, tmp_path):
    outside = [
        "../evil.ipynb",
        "ana/../../evil.ipynb",
        f"{tmp_path}/evil.ipynb",
        "..\\evil.ipynb",
        "C:/evil.ipynb",
    ]
    inner = zipped({"../../evil.ipynb": WORK})
    done = take(assignment, dict.fromkeys(outside, WORK) | {"ana/a.ipynb": WORK, "bo/work.zip": inner})
    assert sum("outside the folder" in problem for problem in done.problems) == 6
    assert not list(tmp_path.rglob("evil*"))


def test_oversized_work_is_refused_without_an_earlier_score_standing_in(assignment, monkeypatch):
    take(assignment, {"ana_1_10_a.ipynb": WORK})
    monkeypatch.setattr(download, "LARGEST_NOTEBOOK_MB", 1)
    assert "larger than 1 MB" in take(assignment, {"ana_1_11_a.ipynb": bytes(2**21)}).problems[0]
    with pytest.raises(CourseError, match="larger than 1 MB"):
        work_of(assignment, "ana_1")
    monkeypatch.setattr(download, "MOST_FILES", 2)
    with pytest.raises(CourseError, match="more than 2 files"):
        take(assignment, {f"s{n}/a.ipynb": WORK for n in range(3)})
    assert assignment.students() == ["ana_1"]


def test_a_broken_zip_is_explained(assignment, tmp_path):
    (tmp_path / "half.zip").write_bytes(zipped({"ana.ipynb": WORK})[:500])
    with pytest.raises(CourseError, match="Download it again"):
        collect(assignment, tmp_path / "half.zip")
