"""Lets nbgrader's own commands, and formgrader's buttons, grade as `phm` does. nbgrader_config.py names these.

nbgrader picks files by name and parses them before any preprocessor runs, so that part is done here.
"""

import csv
import weakref
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import from_dict
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin

from phmlib.classroom import CourseError
from phmlib.classroom.course import Course
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.grading.feedback import feedback_page
from phmlib.classroom.grading.grader import Grader
from phmlib.classroom.grading.marking import marks_in_doubt, put_in_doubt
from phmlib.classroom.grading.preprocessors import to_grade
from phmlib.classroom.grading.results import results
from phmlib.classroom.lms.export import COLUMNS, grade_row
from phmlib.classroom.notebooks import notebook_bytes, read_notebook


def _close(graders: dict[str, Grader]) -> None:
    for grader in graders.values():
        grader.close()


class _CourseExporter(NotebookExporter):
    """Has a grader ready for each assignment that nbgrader's converter is about to go through."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        self.converter = options["parent"]
        self.course = Course(self.converter.config, self.converter.coursedir)
        self.graders: dict[str, Grader] = {}
        weakref.finalize(self, _close, self.graders)
        try:
            for name in {Path(folder).name for folder in self.converter.assignments}:
                self.graders[name] = Grader(Assignment.load(self.course, name))
                self.prepare(self.graders[name])
        except CourseError as error:
            self.converter.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def prepare(self, grader: Grader) -> None:
        """Called once for each assignment, before nbgrader has changed anything."""


class SubmissionExporter(_CourseExporter):
    """For `autograde`: finds each notebook by its content, and gives the preprocessors their grader."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        with self.course.gradebook() as gradebook:
            self._in_doubt = marks_in_doubt(gradebook.db)

    def prepare(self, grader: Grader) -> None:
        grader.require_confinement()
        grader.require_sound_tests()
        wanted = self.converter.coursedir.notebook_id
        names = [name for name in grader.assignment.templates if wanted in ("*", name)]
        for folder in self.converter.assignments:
            if Path(folder).name == grader.assignment.name:
                self.converter.assignments[folder] = [str(Path(folder, f"{name}.ipynb")) for name in names]

    def from_filename(self, filename: str, resources: Any = None, **_options: Any) -> Any:
        names = resources["nbgrader"]
        grader, student, path = self.graders[names["assignment"]], names["student"], Path(filename)
        resources = {**resources, "phm": grader, "output_extension": ".ipynb"}
        # nbgrader has just cleared these flags, if it did not find the notebook under its own name.
        if flagged := self._in_doubt.pop((grader.assignment.name, student), None):
            with self.course.gradebook() as gradebook:
                put_in_doubt(gradebook.db, flagged)
                gradebook.db.commit()
        try:
            # nbgrader makes two passes: from submitted/ to autograded/, and then within autograded/.
            if path.parent == grader.assignment.folder("submitted", student):
                notebook = to_grade(grader, student)[names["notebook"]]
            else:
                notebook = from_dict(read_notebook(path))
            for step in self._preprocessors:
                notebook, resources = step(notebook, resources)
        except Exception as error:
            grader.refuse(student, error)
            raise
        finally:
            # Formgrader's server would otherwise keep a warm process for each click.
            if grader.assignment.folder("submitted", student) == Path(max(self.converter.assignments)):
                _close(self.graders)
        return notebook_bytes(notebook).decode(), resources


class FeedbackExporter(_CourseExporter):
    """For `generate_feedback`: the page that `phm grade` writes, which shows no hidden test."""

    def from_filename(self, filename: str, resources: Any = None, **_options: Any) -> Any:
        names = resources["nbgrader"]
        grader = self.graders[names["assignment"]]
        (result,) = results(grader, names["student"])
        return feedback_page(grader.assignment, result, names["notebook"]), {
            **resources,
            "output_extension": ".html",
        }


class CsvExport(ExportPlugin):
    """For `nbgrader export`: the rows that `phm export` writes, for every assignment."""

    def export(self, gradebook: Any) -> None:
        app: Any = self.parent
        course = Course(self.config, app.coursedir)
        with open(self.to or "grades.csv", "w", newline="", encoding="utf-8-sig") as file:
            table = csv.writer(file)
            table.writerow(COLUMNS)
            for name in course.assignments(tuple(self.assignment)):
                with Grader(Assignment.load(course, name)) as grader:
                    for result in results(grader):
                        if not self.student or result.student in self.student:
                            table.writerow(grade_row(name, result))
