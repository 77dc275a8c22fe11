"""Zips what students get: lessons and assignments, with no solutions or hidden tests."""

import re
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from phmlib.classroom.build import require_working
from phmlib.classroom.bundle import ASSIGNMENTS, BUNDLE, for_students, student_docs
from phmlib.classroom.course import Course
from phmlib.classroom.lms.lesson_files import lesson_files
from phmlib.classroom.notebooks import notebook_bytes, write_whole
from phmlib.classroom.releasing import make_versions, register_assignments
from phmlib.classroom.workspace import HANDOUT_MARK

_SOLUTION_LINK = re.compile(rb"\[([^\]\n]*)\]\((?:\.\./)+solutions/[^)\n]*\)")


def _title(names: list[str], lessons: list[str]) -> str:
    if len(names) < 2:
        return names[0] if names else "course"
    if any(lessons[start : start + len(names)] == names for start in range(len(lessons))):
        return f"{names[0]}-to-{names[-1]}"
    return f"{names[0]}-and-{names[1]}" if len(names) == 2 else f"{names[0]}-and-{len(names) - 1}-more"


@dataclass(frozen=True)
class Handout:
    """The zip, the instructor's own files that went into it, and those of `course/` that did not."""

    path: Path
    extras: list[str]
    left_out: list[str]


def handout(course: Course, wanted: tuple[str, ...] = ()) -> Handout:
    """Write the zip, from `source/` as it stands.

    `wanted` names assignments, or lessons that have none. No other lesson goes in, because unzipping it over
    an earlier handout would replace the student's copy.
    """
    lessons, known = course.lessons(), course.assignments()
    names = list(dict.fromkeys(Path(name).name for name in wanted))
    assigned = tuple(name for name in names if name in known or name not in lessons)
    made = make_versions(course, assigned) if assigned or not names else {}
    require_working(course, made)
    register_assignments(course, made)
    files, left_out = lesson_files(course, names)
    extras = {name for name in files if not (BUNDLE / name).exists()}
    for path, version in made.items():
        folder = f"{ASSIGNMENTS}/{path.parent.name}"
        files[f"{folder}/{path.name}"] = for_students(notebook_bytes(version.released))
        for file, content in course.companion_files(path.parent.name).items():
            files[f"{folder}/{file.as_posix()}"] = content
            if file != Path("checks.py"):
                extras.add(f"{folder}/{file.as_posix()}")
    files |= dict(student_docs(course.root))
    files[HANDOUT_MARK] = b"This folder came from an instructor, so `phm start` adds nothing to it.\n"

    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            if name.endswith(".ipynb"):
                content = _SOLUTION_LINK.sub(rb"\1 (from your instructor)", content)
            entry = ZipInfo(name)  # with no date, so that the same handout is the same file
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    path = course.root / "handouts" / f"{_title(names, list(lessons))}.zip"
    write_whole(path, packed.getvalue())
    return Handout(path, sorted(extras), left_out)
