"""Takes a download into `submitted/`, under an id for each student."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from phmlib.classroom import CourseError
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.lms.attempts import Attempts, usable_work
from phmlib.classroom.lms.download import ESCAPES, open_download
from phmlib.classroom.lms.naming import place
from phmlib.classroom.lms.origins import Origin, read_origins, write_origins
from phmlib.classroom.lms.unpacking import Files, notebooks_among
from phmlib.classroom.rehearsal import is_simulated, require_real_class
from phmlib.classroom.repair import SAME_ASSIGNMENT, resemblance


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


def _alias(name: str) -> str:
    """Before an id, the order of the letters is free: Canvas writes "Cy Dow" as dowcy."""
    name = _safe(name).casefold()
    with_id = re.fullmatch(r"(\D+)_(\d+)", name)
    return f"{''.join(sorted(filter(str.isalpha, with_id[1])))}_{with_id[2]}" if with_id else name


def _aliases(student: str, origin: Origin) -> set[str]:
    """What a notebook that came by email may be named after."""
    names = (student, origin.name, f"{origin.name}_{origin.key}", *origin.keys)
    return set(map(_alias, names))


def _same_people(found: list[Origin], known: dict[str, Origin]) -> dict[tuple[str, str], str]:
    """Work that came by email, before or after the download, joins the one student whom its name fits."""
    senders = {(origin.lms, origin.key): origin for origin in found}
    emailed = {_alias(origin.key): student for student, origin in known.items() if origin.lms == "folder"}
    uploaders, fits = defaultdict(list), defaultdict(list)
    for student, origin in known.items():
        for alias in _aliases(student, origin) if origin.lms != "folder" else ():
            uploaders[alias].append(student)
    joined = {}
    for who, origin in senders.items():
        if origin.lms != "folder":
            for alias in _aliases(origin.name, origin) & emailed.keys():
                fits[emailed[alias]].append(who)
        elif len(same := uploaders[_alias(origin.name)]) == 1:
            joined[who] = same[0]
        elif same:
            choices = " or ".join(_safe(f"{known[each].name}_{known[each].key}") for each in same)
            raise CourseError(f"More than one student is called {origin.name}. Name the work {choices}.")
    return joined | {whos[0]: student for student, whos in fits.items() if len(whos) == 1}


def _student_ids(found: list[Origin], known: dict[str, Origin]) -> dict[tuple[str, str], str]:
    """An id for each LMS user that stays the same from one download to the next, and is nobody else's."""
    ids = _same_people(found, known) | {
        (origin.lms, origin.key): student for student, origin in known.items()
    }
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


def _take(
    assignment: Assignment, student: str, files: Files, before: Origin | None, done: Collected
) -> Origin:
    """Take in one student's uploads, and return their origin as it now stands."""
    current = assignment.folder("submitted", student)
    existed = current.is_dir()
    sender = max((placed.origin for placed, _ in files), key=lambda origin: origin.serial)
    if sender.lms == "moodle":  # it names no time or number, but dates a zip's files as it makes the zip
        sender = replace(sender, downloaded=max(entry.dated for _, entry in files))
    # An email says nothing of who they are to the LMS.
    origin = before if before and sender.lms == "folder" else sender
    past = before if before and existed else Origin(origin.lms, origin.key, origin.name)
    origin = replace(past, lms=origin.lms, key=origin.key, name=origin.name, folder=origin.folder)
    attempts = Attempts(assignment, student, origin)
    if past.lms == "folder" and sender.lms != "folder" and usable_work(assignment, current):
        attempts.take_after_email(files, sender, past)
    else:
        attempts.take(files, sender)
    done.problems += [f"{student}: {problem}" for problem in attempts.problems]
    (done.unchanged if not attempts.changed else done.updated if existed else done.new).append(student)
    return attempts.origin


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
                current = assignment.folder("submitted", student)
                if others[student] is not None and usable_work(assignment, current):
                    done.problems.append(
                        f"{student}: handed in some other notebook; their earlier work stands"
                    )
                else:
                    known[student] = _take(assignment, student, files, known.get(student), done)
        finally:
            write_origins(course, assignment.name, known)
    return done
