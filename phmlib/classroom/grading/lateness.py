"""Due dates, extensions and the penalty for late work."""

import math
from datetime import UTC, datetime, timedelta
from typing import Any

from nbgrader.plugins import LateSubmissionPlugin
from traitlets import Float

from phmlib.classroom import CourseError
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.grading.marking import submission_of

SECONDS_A_DAY = 86_400


class LatePenalty(LateSubmissionPlugin):
    """Takes a share of the score for each day, or part of one, that the work is late."""

    percent_per_day = Float(0, min=0, max=100, help="Of the student's score, for each day begun.").tag(
        config=True
    )

    def late_submission_penalty(self, student_id: str, score: float, total_seconds_late: float) -> float:
        if self.penalty_method == "zero":
            return score
        return score * min(1, self.percent_per_day / 100 * math.ceil(total_seconds_late / SECONDS_A_DAY))


def set_due_date(assignment: Assignment, when: str, student: str | None = None) -> datetime:
    """Set the class's due date, or one student's. A time with no zone is this computer's. Returns it in UTC."""
    try:
        due = datetime.fromisoformat(when if ":" in when else f"{when} 23:59:59").astimezone(UTC)
    except ValueError:
        raise CourseError(f'{when!r} is not a date. Write it as "2027-02-01 17:00", year first.') from None
    with assignment.course.gradebook() as gradebook:
        entry: Any = gradebook.find_assignment(assignment.name)
        if student is None:
            earlier, entry.duedate = entry.duedate, due.replace(tzinfo=None)
            # nbgrader stores an extension as an offset. Its date must hold, even if the offset turns negative.
            for submission in entry.submissions:
                if submission.extension is not None and earlier:
                    submission.extension += earlier - entry.duedate
        elif entry.duedate is None:
            raise CourseError(
                "An extension needs a due date for the class. Set that first, without --student."
            )
        elif student not in {*assignment.students(), *(known.id for known in gradebook.students)}:
            raise CourseError(
                f"There is no student {student!r}. Use the name of their folder in submitted/. If they have "
                "handed in nothing yet, set the extension after you collect: it counts just the same."
            )
        elif (extension := due.replace(tzinfo=None) - entry.duedate) < timedelta(0):
            for_class = entry.duedate.replace(tzinfo=UTC).astimezone()
            raise CourseError(
                f"An extension cannot end before the class's date, {for_class:%Y-%m-%d %H:%M:%S}. Give a later "
                "one, or that one to take an extension back."
            )
        else:
            submission_of(gradebook.db, assignment.name, student).extension = extension or None
        gradebook.db.commit()
    return due
