"""How `phm` words its results. Names and messages are printed as text, never as markup."""

import os
import re
from collections import defaultdict
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from phmlib.classroom.grading.feedback import Published
    from phmlib.classroom.lms.export import Exported
    from phmlib.classroom.progress import Progress

_COLOURS = {"correct": "green", "not right yet": "red"}


def say(text: str = "", colour: str | None = None) -> None:
    """Print, less any control characters that a file's name or contents brought along."""
    click.secho(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text), fg=colour)


def nearby(path: Path) -> str:
    """The path as it would be typed from here."""
    return os.path.relpath(path) if path.resolve().is_relative_to(Path.cwd()) else str(path)


def print_notebook(progress: "Progress") -> None:
    """Each exercise's state, with the advice for those that are wrong."""
    say(nearby(progress.path))
    for exercise in progress.exercises:
        say(f"  {exercise.state:<14} {exercise.name}", _COLOURS.get(exercise.state))
        if exercise.state == "not right yet":
            say(indent(exercise.message.removeprefix("Not right yet.\n"), " " * 19))
    for name, answered in progress.written.items():
        say(f"  {'answered' if answered else 'not attempted':<14} {name} (written; marked by a person)")
    for note in progress.notes:
        say(f"  {note}", "yellow")
    say(f"{progress.correct} of {len(progress.exercises)} exercises correct.")


def print_course(workspace: Path, assignments: Iterable["Progress"]) -> None:
    """One line for each assignment, then what to do next."""
    unfinished = []
    for progress in assignments:
        state = (
            f"{progress.correct} of {len(progress.exercises)} correct" if progress.started else "not started"
        )
        say(f"  {progress.path.parent.name:<28} {state}", None if progress.to_do else "green")
        for note in progress.notes:
            say(f"    {note}", "yellow")
        unfinished += [progress] if progress.to_do else []
    if not unfinished:
        say("Everything is done. Compare your written answers with the marking guides in the solutions.")
        return
    upcoming = next((progress for progress in unfinished if progress.started), unfinished[0])
    notebook = upcoming.path.relative_to(workspace)
    lesson = next(workspace.glob(f"course/*/{upcoming.path.parent.name}.ipynb"), None)
    if upcoming.started or lesson is None:
        say(f"Next: {upcoming.to_do[0]} in {notebook}")
    else:
        say(f"Next: read {lesson.relative_to(workspace)}, then work {notebook}")


def with_progress(work: Generator[str, None, None], total: int, label: str) -> None:
    """Run `work` to its end under a progress bar. An interruption closes it, which stops its workers."""
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    title = progress.TextColumn("Grading {task.description}", markup=False)
    with closing(work), progress.Progress(title, *columns, console=Console(stderr=True)) as bar:
        for _student in bar.track(work, total, description=label):
            pass


def print_report(name: str, attempted: int, published: "Published") -> None:
    """The gist of the class report."""
    report = published.report
    unchanged = len(report.totals) + len(report.not_graded) - attempted
    say(f"{name}: {len(report.totals)} graded ({unchanged} unchanged), {len(report.not_graded)} not graded.")
    for student, cause in report.not_graded:
        say(f"  {student}: {cause}", "red")
    say(
        f"  Repaired: {len(report.repaired)}. Worth a look: {len(report.doubtful)}. To mark: {len(report.to_mark)}."
    )
    say(f"  Class report: {nearby(published.report_page)}")
    say(f"  Feedback to return: {nearby(published.feedback_zip)}")


def print_export(done: "Exported", path: Path) -> None:
    """What was written, and everyone for whom nothing was."""
    say(f"Wrote {done.written} grades to {nearby(path)}")
    for note in done.notes:
        say(f"  {note}")
    by_reason = defaultdict(list)
    for student, reason in done.without_score:
        by_reason[reason].append(student)
    for reason, students in by_reason.items():
        say(f"  No grade written for {', '.join(students)}: {reason}", "yellow")
    if done.to_mark:
        say(
            f"  No grade written for {len(done.to_mark)} with answers still to mark: {', '.join(done.to_mark)}",
            "yellow",
        )
        say("  Mark them in formgrader, or pass --partial to export the points so far.", "yellow")
        say(
            "  If the work or its points changed after you marked it, change the mark or press Resolve.",
            "yellow",
        )
