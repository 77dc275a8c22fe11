"""`phm`: parses arguments, calls `classroom`, prints. Each command imports only what it needs."""

import atexit
import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from phmlib.classroom import CourseError
from phmlib.terminal import (
    nearby,
    print_course,
    print_export,
    print_notebook,
    print_report,
    say,
    with_progress,
)

if TYPE_CHECKING:
    from phmlib.classroom.grading.assignment import Assignment

_FOLDER = click.Path(file_okay=False, path_type=Path)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CourseError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if not error.filename:
                raise
            remedy = "Check the path, its permissions and the free space, then try again."
            raise click.ClickException(f"{error.filename}: {error.strerror}. {remedy}") from None


@click.group(cls=_Commands)
@click.version_option(package_name="phmlib")
def main() -> None:
    """Probability and statistics for PHM. Students need only `start` and `check`."""
    # jsonschema's optional checker of IRIs, which no notebook needs, is half the time of importing nbgrader.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Importing it also makes many objects. By default, searching them for garbage, as they load and again at
    # exit, takes a quarter of a regrade.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


@main.command()
@click.argument("folder", required=False, type=_FOLDER)
@click.option("--no-launch", is_flag=True, help="Only make or refresh the workspace.")
@click.option("--no-browser", is_flag=True, help="Print JupyterLab's address without opening a browser.")
@click.option("--port", type=click.IntRange(1, 65535), help="The port for JupyterLab.")
def start(folder: Path | None, no_launch: bool, no_browser: bool, port: int | None) -> None:
    """Make or refresh your workspace, and open it in JupyterLab.

    FOLDER is the workspace that you are in, or else phm-workspace in your home folder.
    """
    from phmlib.classroom.launch import launch
    from phmlib.classroom.workspace import find_workspace, refresh

    folder = folder or find_workspace()
    done = refresh(folder)
    say(f"Workspace {folder.resolve()}: {len(done.added)} files added, {len(done.refreshed)} refreshed.")
    for name, beside in done.kept.items():
        say(f"Your {name} is as you left it. A newer version is beside it, as {beside}.")
    if not no_launch:
        say("Opening JupyterLab. Leave this window open while you work; press Ctrl+C twice to stop.")
        launch(folder, ["--no-browser"] * no_browser + [f"--port={port}"] * bool(port))


@main.command()
@click.argument("notebooks", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def check(notebooks: tuple[Path, ...]) -> None:
    """Run saved NOTEBOOKS afresh; with none, show your progress.

    With NOTEBOOKS, the exit status is 1 unless every checked exercise is correct.
    """
    from phmlib.classroom import progress
    from phmlib.classroom.running.runner import Runner
    from phmlib.classroom.workspace import find_workspace

    with Runner(preload=() if len(notebooks) == 1 else ("phmlib", "phmlib.exercises")) as runner:
        if not notebooks:
            workspace = find_workspace()
            print_course(workspace, progress.course_progress(workspace, runner))
        unsolved = 0
        for path in notebooks:
            print_notebook(result := progress.check(path, runner))
            unsolved += len(result.exercises) - result.correct
    raise SystemExit(1 if unsolved else 0)


@main.command()
@click.argument("folder", type=_FOLDER)
def init(folder: Path) -> None:
    """Make an instructor's course folder."""
    from phmlib.classroom.initialise import initialise

    added = initialise(folder)
    say(f"The course is in {folder.resolve()}: {len(added)} files added, none changed.")
    say("Run `phm` and `nbgrader` commands, and `jupyter lab` for formgrader, from that folder.")


@main.command()
@click.argument("names", nargs=-1)
@click.option("--check", "only_check", is_flag=True, help="Change nothing; fail if anything is out of date.")
@click.option("--lessons", is_flag=True, help="Instead, rerun the lessons and store their outputs.")
def build(names: tuple[str, ...], only_check: bool, lessons: bool) -> None:
    """Build release/ and solutions/ from source/, for NAMES or for all."""
    from phmlib.classroom import build as building
    from phmlib.classroom.course import Course

    if only_check and lessons:
        raise click.UsageError("--check looks at release/ and solutions/ only. Leave out --lessons.")
    course = Course.find(Path.cwd())
    if only_check:
        if stale := building.stale_files(course, names):
            raise CourseError("\n  ".join(["These are out of date. Run `phm build`.", *map(nearby, stale)]))
    else:
        for path in (building.refresh_lessons if lessons else building.build)(course, names):
            say(f"{'Wrote' if path.exists() else 'Removed'} {nearby(path)}")
    say("Everything is up to date.")


def _assignment(name: str) -> "Assignment":
    from phmlib.classroom.course import Course
    from phmlib.classroom.grading.assignment import Assignment

    return Assignment.load(Course.find(Path.cwd()), name)


@main.command()
@click.argument("assignments", nargs=-1)
def handout(assignments: tuple[str, ...]) -> None:
    """Zip the lessons and ASSIGNMENTS that students get, or all."""
    from phmlib.classroom.course import Course
    from phmlib.classroom.lms.handout import handout as make_handout

    made = make_handout(Course.find(Path.cwd()), assignments)
    say(f"Wrote {nearby(made.path)}")
    if made.extras:
        say(f"  Students also get: {', '.join(made.extras)}.", "yellow")
    if made.left_out:
        say(
            f"  Left out, as no lesson here uses them or they seem to hold answers: {', '.join(made.left_out)}."
        )


@main.command()
@click.argument("assignment")
@click.argument("when")
@click.option("--student", help="Set this student's date only: an extension.")
def due(assignment: str, when: str, student: str | None) -> None:
    """Set a due date, such as "2027-02-01 17:00", in this computer's time."""
    from phmlib.classroom.grading.lateness import set_due_date

    moment = set_due_date(_assignment(assignment), when, student)
    say(f"Due {moment.astimezone():%A %d %B %Y, %H:%M %Z}, for {student or 'the class'}.")


@main.command()
@click.argument("assignment")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def collect(assignment: str, path: Path) -> None:
    """Take in an LMS zip, a folder of students' work, or a notebook."""
    from phmlib.classroom.lms.collect import collect as take_in

    done = take_in(_assignment(assignment), path)
    say(f"Collected {len(done.new)} new, {len(done.updated)} resubmitted, {len(done.unchanged)} unchanged.")
    if done.updated:
        say(f"  Resubmitted: {', '.join(done.updated)}.")
    for problem in done.problems:
        say(f"  {problem}", "yellow")


@main.command()
@click.argument("assignments", nargs=-1)
@click.option("--force", is_flag=True, help="Grade unchanged work again too.")
@click.option(
    "--workers", type=click.IntRange(1), help="How many to grade at once. Default: one for each core."
)
@click.option(
    "--trust-submissions", is_flag=True, help="Run students' code unconfined, with your own rights."
)
def grade(assignments: tuple[str, ...], force: bool, workers: int | None, trust_submissions: bool) -> None:
    """Grade submitted/; write the gradebook, feedback and a report."""
    from phmlib.classroom.running.launcher import USUAL_LIBRARIES, Launcher

    # First, so that SciPy loads on one core while nbgrader loads on another: a regrade is little else.
    launcher = Launcher(USUAL_LIBRARIES, for_strangers=True)
    click.get_current_context().call_on_close(launcher.close)
    started_early = iter([launcher])

    from phmlib.classroom.course import Course
    from phmlib.classroom.grading import batch
    from phmlib.classroom.grading.assignment import Assignment
    from phmlib.classroom.grading.feedback import publish
    from phmlib.classroom.grading.grader import Grader

    course = Course.find(Path.cwd())
    for name in course.handed_in(assignments):
        with Grader(Assignment.load(course, name), started_early) as grader:
            grader.trust_submissions |= trust_submissions
            if students := batch.students_to_grade(grader, force=force):
                grader.require_confinement()
                try:
                    with_progress(batch.grade(grader, students, workers), len(students), name)
                except KeyboardInterrupt:
                    raise CourseError("Stopped. What was graded is kept; run `phm grade` to go on.") from None
            print_report(name, len(students), publish(grader))


@main.command()
@click.argument("assignment")
@click.option("--into", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="The LMS's CSV.")
@click.option("--to", type=click.Path(dir_okay=False, path_type=Path), help="The file to write.")
@click.option("--column", help="The heading of the column to fill in.")
@click.option("--id-column", help="The heading of the column that identifies students.")
@click.option("--partial", is_flag=True, help="Count written answers that are not yet marked as 0.")
@click.option("--overwrite", is_flag=True, help="Replace grades that were entered in the LMS itself.")
def export(assignment: str, into: Path | None, to: Path | None, partial: bool, **sheet_options: Any) -> None:
    """Write the grades, or fill in a copy of the LMS's CSV."""
    from phmlib.classroom.grading.feedback import publish
    from phmlib.classroom.grading.grader import Grader
    from phmlib.classroom.grading.results import results
    from phmlib.classroom.lms.export import export_table, fill_sheet

    with Grader(loaded := _assignment(assignment)) as grader:
        loaded.course.handed_in((loaded.name,))
        if into:
            to = to or into.with_name(f"{into.stem}-{loaded.name}.csv")
            done = fill_sheet(loaded, results(grader), into, to, partial=partial, **sheet_options)
        else:
            to = to or loaded.course.root / "reports" / f"{loaded.name}-grades.csv"
            done = export_table(loaded.name, results(grader), to, partial=partial)
        # Publish again, or the feedback would lack the marks that are in these grades.
        if done.written and (doubtful := publish(grader).report.doubtful):
            done.notes.append(
                f"Worth a look first, in the class report: {', '.join(who for who, _ in doubtful)}."
            )
    print_export(done, to)


@main.command()
@click.argument("assignment", required=False)
@click.option("--students", type=click.IntRange(1, 10_000), default=30, show_default=True)
@click.option("--seed", type=int, default=0, help="Another seed gives another class.")
@click.option("--clear", is_flag=True, help="Remove the simulated class, from every assignment.")
def simulate(assignment: str | None, students: int, seed: int, clear: bool) -> None:
    """Fill submitted/ with a made-up class, to rehearse grading."""
    from phmlib.classroom.course import Course
    from phmlib.classroom.rehearsal import clear_simulated
    from phmlib.classroom.simulate import simulate as make_up

    if clear:
        say(f"Removed {clear_simulated(Course.find(Path.cwd()))} simulated students.")
    elif assignment is None:
        raise click.UsageError("Name the assignment to simulate, or pass --clear.")
    else:
        damaged = sum(map(bool, make_up(loaded := _assignment(assignment), students, seed).values()))
        say(
            f"Made {students} simulated submissions, {damaged} of them damaged. Next: phm grade {loaded.name}"
        )
