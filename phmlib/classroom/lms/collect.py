"""Takes a download into `submitted/`, keeping every earlier attempt in `attempts/`."""

import re
import shutil
import tempfile
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from phmlib.classroom import CourseError
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.grading.submission import (
    TIMESTAMP,
    find_work,
    fingerprint,
    handed_files,
    handed_in_at,
)
from phmlib.classroom.lms.download import ESCAPES, open_download
from phmlib.classroom.lms.naming import place
from phmlib.classroom.lms.origins import Origin, read_origins, write_origins
from phmlib.classroom.lms.unpacking import Files, notebooks_among, unpack
from phmlib.classroom.notebooks import Notebook, write_whole
from phmlib.classroom.rehearsal import is_simulated, require_real_class
from phmlib.classroom.repair import SAME_ASSIGNMENT, resemblance

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass
class Collected:
    """What became of a download. `problems` are the files not placed, and the students with no usable work."""

    new: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def _safe(name: str) -> str:
    """A name that is harmless as a folder, in a URL and in nbgrader's patterns."""
    return re.sub(r"[^\w.@-]+", "-", unicodedata.normalize("NFC", name)).strip(".-")[:60] or "student"


def _aliases(student: str, origin: Origin) -> set[str]:
    return {_safe(name).casefold() for name in (student, *origin.keys)}


def _student_ids(found: list[Origin], known: dict[str, Origin]) -> dict[tuple[str, str], str]:
    """An id for each LMS user that stays the same from one download to the next, and is nobody else's."""
    ids = {(origin.lms, origin.key): student for student, origin in known.items()}
    # Work that came by email under a known id, before or after the download, is the same student's.
    by_alias = defaultdict(list)
    for student, origin in known.items():
        for alias in _aliases(student, origin):
            by_alias[alias, origin.lms == "folder"].append(student)
    for origin in found:
        same = by_alias[_safe(origin.name).casefold(), origin.lms != "folder"]
        if len(same) == 1 and (origin.lms, origin.key) not in ids:
            ids[origin.lms, origin.key] = same[0] if origin.lms == "folder" else same.pop()
    new = {(origin.lms, origin.key): origin for origin in found if (origin.lms, origin.key) not in ids}
    wishes = {
        who: _safe(f"{origin.name[:40]}_{origin.key}" if origin.lms == "canvas" else origin.name)
        for who, origin in new.items()
    }
    claims = Counter(name.casefold() for name in (*wishes.values(), *ids.values()))
    taken = {name.casefold() for name in ids.values()}
    for who, wish in wishes.items():
        wish = f"student-{wish}" if is_simulated(wish) else wish
        if claims[wish.casefold()] > 1 and who[0] == "moodle":
            wish = f"{wish}_{who[1]}"
        options = (wish if number == 1 else f"{wish}-{number}" for number in count(1))
        ids[who] = next(option for option in options if option.casefold() not in taken)
        taken.add(ids[who].casefold())
    return ids


def _other_assignment(assignment: Assignment, files: Files) -> str | None:
    """If these are notebooks of something else, its name, or "" if they do not say. Otherwise None."""
    other = None
    for notebook in notebooks_among(files):
        if notebook is None or any(
            resemblance(template, notebook) >= SAME_ASSIGNMENT for template in assignment.templates.values()
        ):
            return None
        note = notebook["metadata"].get("phm")
        other = other or (str(note.get("assignment", "")) if isinstance(note, dict) else "")
    return other


def _require_right_download(assignment: Assignment, download: Path, others: list[str | None]) -> None:
    """Every LMS download has much the same name, and the wrong one would displace work that has been marked."""
    names = Counter(name for name in others if name is not None)
    if 2 * names.total() > len(others):
        known = assignment.course.assignments()
        guess = next((name for name, _ in names.most_common() if name in known), None)
        raise CourseError(
            f"{download.name} does not look like {assignment.name}: {names.total()} of its {len(others)} "
            f"student(s) handed in {guess or 'some other notebook'}. Nothing was collected. Check the download "
            "and the name. If both are right, unzip it, remove that work, and collect the folder."
        )


def _notebooks_in(assignment: Assignment, folder: Path) -> list[Notebook]:
    """Those that would be graded; none if the work cannot be."""
    try:
        return [work.notebook for work in find_work(assignment, folder).values()]
    except CourseError:
        return []


def _keep_time(assignment: Assignment, attempt: Path, current: Path) -> list[str]:
    """Work dates from the upload that brought its notebooks, and an upload with no time changes no time."""
    theirs, ours = handed_in_at(attempt), handed_in_at(current)
    if ours is None or (theirs and theirs <= ours):
        return []
    notebooks = _notebooks_in(assignment, attempt)
    if theirs and not (notebooks and notebooks == _notebooks_in(assignment, current)):
        return []
    shutil.copyfile(current / TIMESTAMP, attempt / TIMESTAMP)
    why = "a later upload has no new notebook" if theirs else "this upload has no time"
    return [f"{why}, so their earlier time stands: {ours:%Y-%m-%d %H:%M} UTC, in their {TIMESTAMP}"]


def _ready(assignment: Assignment, attempt: Path, current: Path) -> list[str]:
    """Make sure that the grader and nbgrader will find the attempt's notebooks. Returns why not, if not."""
    named_notebook = any(".ipynb" in file.name.lower() for file in handed_files(attempt))
    if current.is_dir() and not named_notebook and not _notebooks_in(assignment, attempt):
        for file in handed_files(current):  # this attempt is only a forgotten file, sent on afterwards
            if not (attempt / file).exists():
                write_whole(attempt / file, (current / file).read_bytes())
    try:
        found = find_work(assignment, attempt)
    except CourseError as error:
        return [str(error)]
    for name, work in found.items():
        if work.file and not any(attempt.glob("*.ipynb")):  # nbgrader would pass over the folder
            (attempt / work.file).rename(attempt / f"{name}.ipynb")
    return []


def _shelve(assignment: Assignment, student: str, folder: Path) -> None:
    shelf = assignment.course.root / "attempts" / student / assignment.name
    shelf.mkdir(parents=True, exist_ok=True)
    shutil.move(
        folder, next(shelf / str(number) for number in count(1) if not (shelf / str(number)).exists())
    )


def _adopt(assignment: Assignment, student: str, attempt: Path, is_older: bool) -> bool:
    """Make `attempt` the student's submission, unless it is the same or the older."""
    current = assignment.folder("submitted", student)
    if current.is_dir():
        theirs, ours = handed_in_at(attempt), handed_in_at(current)
        if fingerprint(attempt) == fingerprint(current):
            return False
        if is_older or (theirs and ours and theirs < ours):
            _shelve(assignment, student, attempt)
            return False
        _shelve(assignment, student, current)
    current.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(attempt, current)
    return True


def _take(
    assignment: Assignment, student: str, files: Files, before: Origin | None, done: Collected
) -> Origin:
    """Take in one student's attempts, oldest first, and return their origin as it now stands.

    An upload that was collected before changes nothing, so whatever the instructor has mended since stays.
    """
    current = assignment.folder("submitted", student)
    existed, changed, problems = current.is_dir(), False, []
    origin = max((placed.origin for placed, _ in files), key=lambda origin: origin.serial)
    collected = list(before.collected) if before and existed else []
    is_older = before is not None and 0 < origin.serial < before.serial
    for time in sorted({placed.time for placed, _ in files}, key=lambda time: time or _LONG_AGO):
        with tempfile.TemporaryDirectory(dir=assignment.course.root, prefix=".") as staging:
            (attempt := Path(staging, "attempt")).mkdir()
            problems = unpack([(placed, entry) for placed, entry in files if placed.time == time], attempt)
            if time:
                (attempt / TIMESTAMP).write_text(f"{time:%Y-%m-%d %H:%M:%S} UTC")
            upload = f"{fingerprint(attempt)}-{origin.serial}"
            if upload not in collected:
                problems = _ready(assignment, attempt, current) or problems
                problems += _keep_time(assignment, attempt, current)
                adopted = _adopt(assignment, student, attempt, is_older)
                collected.insert(len(collected) if adopted else -1, upload)
                changed |= adopted
            elif upload != collected[-1] and not (time or origin.serial):
                problems = ["this download has an earlier version of their work, which stays in attempts/"]
    done.problems += [f"{student}: {problem}" for problem in problems]
    (done.unchanged if not changed else done.updated if existed else done.new).append(student)
    keep_before = before is not None and (is_older or origin.lms == "folder")
    return replace(before if before and keep_before else origin, collected=collected)


def collect(assignment: Assignment, download: Path) -> Collected:
    """Take in a Canvas, Moodle or Blackboard zip, a plain folder or zip of students' work, or one notebook."""
    course, done = assignment.course, Collected()
    require_real_class(course)
    known = read_origins(course, assignment.name)
    with open_download(download) as listed:
        done.problems += [f"{entry.path} {entry.problem}" for entry in listed if entry.problem == ESCAPES]
        entries = [entry for entry in listed if entry.problem != ESCAPES]
        places = place([entry.path for entry in entries], assignment.name, assignment.templates)
        if not any(places):
            raise CourseError(
                f"No student's work was found in {download}. It should be an LMS's bulk download, or hold a "
                "folder for each student, or a notebook named after each."
            )
        ids = _student_ids([placed.origin for placed in places if placed], known)
        by_student: dict[str, Files] = defaultdict(list)
        for placed, entry in zip(places, entries, strict=True):
            if placed:
                by_student[ids[placed.origin.lms, placed.origin.key]].append((placed, entry))
            else:
                done.problems.append(f"{entry.path}: its name does not say whose it is")
        others = {student: _other_assignment(assignment, files) for student, files in by_student.items()}
        _require_right_download(assignment, download, list(others.values()))
        try:
            for student, files in by_student.items():
                if others[student] is not None and _notebooks_in(
                    assignment, assignment.folder("submitted", student)
                ):
                    done.problems.append(
                        f"{student}: handed in some other notebook; their earlier work stands"
                    )
                else:
                    known[student] = _take(assignment, student, files, known.get(student), done)
        finally:
            write_origins(course, assignment.name, known)
    return done
