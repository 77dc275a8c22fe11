"""nbgrader's own commands, from release to feedback, in a folder from `phm init`."""

import getpass

from phmlib.classroom.build import stale_files
from tests.helpers import ASSIGNMENT, NOTEBOOK, blank, command, linux_only, save, solved


@linux_only
def test_the_solved_copy_gets_every_automatic_point_and_the_blank_none(course):
    def nbgrader(*arguments):
        return command(course.root, "nbgrader", *arguments, ASSIGNMENT)

    nbgrader("generate_assignment")
    assert stale_files(course) == []
    nbgrader("release_assignment")
    nbgrader("fetch_assignment")
    assert (course.root / "exchange/phm/outbound" / ASSIGNMENT / NOTEBOOK).exists()
    save(solved(), course.root / ASSIGNMENT / NOTEBOOK)
    nbgrader("submit")
    nbgrader("collect")
    save(blank(), course.root / "submitted/blank" / ASSIGNMENT / NOTEBOOK)
    nbgrader("autograde")
    nbgrader("generate_feedback")

    with course.gradebook() as gradebook:
        full, empty = (gradebook.find_submission(ASSIGNMENT, name) for name in (getpass.getuser(), "blank"))
        assert (full.code_score, full.max_code_score, empty.score) == (11, 11, 0)
        assert full.needs_manual_grade and not empty.needs_manual_grade
    page = (course.root / "feedback/blank" / ASSIGNMENT / "02a-exercises.html").read_text(encoding="utf-8")
    assert "How even is the charge" in page and "11.25" not in page
