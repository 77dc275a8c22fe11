"""An instructor's path through the commands, rehearsed and then for real."""

import csv
import zipfile

import pytest

from phmlib.classroom import CourseError
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.lms.handout import handout
from phmlib.classroom.notebooks import files_in, notebook_bytes
from phmlib.classroom.simulate import simulate
from phmlib.classroom.workspace import HANDOUT_MARK, refresh
from tests.grading_helpers import hand_in, mark_by_hand, standing
from tests.helpers import ASSIGNMENT, answering, command, linux_only, solved, zipped


def test_a_handout_has_no_solutions_and_starting_it_adds_none(course, tmp_path):
    command(course.root, "phm", "handout")
    zipfile.ZipFile(course.root / "handouts/course.zip").extractall(tmp_path / "student")
    refresh(tmp_path / "student")
    names = files_in(tmp_path / "student")
    assert {name.parts[0] for name in names} == {"course", "assignments"}
    text = "".join((tmp_path / "student" / name).read_text("utf-8") for name in names)
    assert not any(
        word in text for word in ("SOLUTION", "HIDDEN", "Marking guide", "solutions/", "../release/")
    )
    assert "not started" in command(tmp_path / "student", "phm", "check")


def test_a_later_handout_replaces_nothing_of_an_earlier_one(course):
    def contents(name):
        return set(zipfile.ZipFile(handout(course, (name,)).path).namelist())

    first, later = contents(ASSIGNMENT), contents("02b-dependence")  # here, a lesson with no assignment
    assert first & later == {HANDOUT_MARK}
    assert later - first == {"course/2-descriptors/02b-dependence.ipynb"}
    with pytest.raises(CourseError, match="no assignment called"):
        handout(course, ("02c",))


@linux_only
def test_a_rehearsal_and_then_a_real_class(course, tmp_path):
    def phm(*arguments, **options):
        return command(course.root, "phm", *arguments, **options)

    phm("simulate", ASSIGNMENT, "--students", 12)
    assert "11 graded (0 unchanged), 1 not graded" in phm("grade")
    rehearsed = standing(course)
    assert (rehearsed["simulated-0001"].total, rehearsed["simulated-0002"].total) == (11, 0)
    for mark in (mark for result in rehearsed.values() for mark in result.all_marks):
        answer = "".join(mark.item.answers.values())
        assert (repr(mark.item.mistake) in answer) if "# Simulated" in answer else not mark.item.mistake
    assert "Simulated work" in (course.root / f"reports/{ASSIGNMENT}.html").read_text("utf-8")

    work = notebook_bytes(
        answering(solved(), charge_cv="def charge_cv(x):\n    return np.std(x) / (x.mean() + 101.3)")
    )
    (tmp_path / "moodle.zip").write_bytes(zipped({"Ana <b>Peña_7_assignsubmission_file/mine.ipynb": work}))
    assert "--clear" in phm("collect", ASSIGNMENT, tmp_path / "moodle.zip", succeeds=False)
    phm("simulate", "--clear")
    phm("collect", ASSIGNMENT, tmp_path / "moodle.zip")
    phm("grade", ASSIGNMENT)
    returned = zipfile.ZipFile(course.root / f"reports/{ASSIGNMENT}-feedback.zip")
    assert returned.namelist() == ["Ana <b>Peña_7_assignsubmission_file/02a-exercises-feedback.html"]
    page = returned.read(returned.namelist()[0]).decode()
    assert all(
        words in page for words in ("Ana &lt;b&gt;Peña", "divisor n for n - 1", "When should the bearings")
    )

    mark_by_hand(course, "Ana-b-Peña", "two_suppliers", 2.5)
    (tmp_path / "sheet.csv").write_text("Identifier,Grade,Maximum Grade\nParticipant 7,,14.00\n")
    phm("export", ASSIGNMENT, "--into", tmp_path / "sheet.csv")
    assert list(csv.reader((tmp_path / f"sheet-{ASSIGNMENT}.csv").read_text().splitlines()))[1][1] == "12.5"
    with course.gradebook() as gradebook:
        assert [student.id for student in gradebook.students] == ["Ana-b-Peña"]


def test_simulated_and_real_work_never_mix(course):
    assignment = Assignment.load(course, ASSIGNMENT)
    simulate(assignment, 2)
    hand_in(course, "ada", solved())
    with pytest.raises(CourseError, match="holds real work"):
        simulate(assignment, 2)
    with pytest.raises(CourseError, match="both real and simulated"):
        standing(course)
