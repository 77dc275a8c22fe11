"""Writes each student's feedback page, a zip of them all, and the class report."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.grading.batch import copy_bookkeeping
from phmlib.classroom.grading.grader import Grader
from phmlib.classroom.grading.pages import render
from phmlib.classroom.grading.report import Report
from phmlib.classroom.grading.results import Result, results
from phmlib.classroom.lms.origins import is_from_moodle
from phmlib.classroom.notebooks import write_whole
from phmlib.classroom.rehearsal import is_simulated


def feedback_page(assignment: Assignment, result: Result, notebook: str) -> str:
    """One notebook's page. It is built from verdicts and the student's own text, never from test cells."""
    marks, penalty = result.marks.get(notebook, []), result.penalties.get(notebook, 0)
    return render(
        "feedback",
        assignment=assignment.name if len(assignment.templates) == 1 else f"{assignment.name}, {notebook}",
        lesson=assignment.lesson,
        result=result,
        marks=marks,
        penalty=penalty,
        total=sum(mark.points or 0 for mark in marks) - penalty,
        simulated=is_simulated(result.student),
    )


@dataclass(frozen=True)
class Published:
    """The class report, and where it and the zipped feedback were written."""

    report: Report
    report_page: Path
    feedback_zip: Path


def _folder_in_zip(result: Result, for_moodle: bool) -> str:
    """Moodle hands back the files of a zip whose folders are named as in its download."""
    origin = result.origin
    if origin and for_moodle and not origin.folder and re.fullmatch(r"[^_]+_\d+", origin.name):
        return f"{origin.name}_assignsubmission_file"  # emailed as name_id
    return origin.folder if origin and origin.folder else result.student


def publish(grader: Grader) -> Published:
    """Bring every page up to date with the gradebook, manual marks included."""
    assignment, report, simulated = grader.assignment, Report(), False
    folder = assignment.course.root / "reports"
    folder.mkdir(exist_ok=True)
    published = Published(
        report, folder / f"{assignment.name}.html", folder / f"{assignment.name}-feedback.zip"
    )
    partial = folder / f".{assignment.name}.partial"
    for_moodle = is_from_moodle(assignment.course, assignment.name)
    with ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for result in results(grader):
            report.add(result)
            simulated |= is_simulated(result.student)
            for notebook in assignment.templates:
                page = feedback_page(assignment, result, notebook).encode(errors="replace")
                path = assignment.folder("feedback", result.student) / f"{notebook}.html"
                if not path.exists() or path.read_bytes() != page:
                    write_whole(path, page)
                archive.writestr(f"{_folder_in_zip(result, for_moodle)}/{notebook}-feedback.html", page)
            copy_bookkeeping(grader, result.student, "feedback")
    os.replace(partial, published.feedback_zip)
    page = render("report", assignment=assignment.name, report=report, simulated=simulated).encode(
        errors="replace"
    )
    write_whole(published.report_page, page)
    return published
