"""Chooses what a handout takes from `course/`, where an instructor may also keep private notes."""

import posixpath
import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from phmlib.classroom.bundle import WELCOME, student_files
from phmlib.classroom.course import Course
from phmlib.classroom.notebooks import parse_notebook
from phmlib.classroom.vetting import holds_answers, is_named_for_answers


def _text(name: str, content: bytes) -> str:
    """Where a notebook or a module may mention another file."""
    if name.endswith(".ipynb"):
        return unquote("\n".join(cell["source"] for cell in parse_notebook(content, name)["cells"]))
    return content.decode(errors="replace") if name.endswith(".py") else ""


def _mentions(text: str, folder: str, file: str) -> bool:
    """Whether text that is in `folder` gives the path of `file` or of its subfolder, or imports it."""
    path = PurePosixPath(file)
    subfolders = [parent for parent in path.parents if len(parent.parts) > 2]  # below a chapter
    names = [posixpath.relpath(path, folder), *(f"{posixpath.relpath(each, folder)}/" for each in subfolders)]
    if path.is_relative_to(folder):
        names += [path.name, *(f"{word} {path.stem}" for word in ("import", "from") if path.suffix == ".py")]
    return any(re.search(rf"(?<![\w/.-])(\./)?{re.escape(name)}", text) for name in names)


def lesson_files(course: Course, wanted: list[str]) -> tuple[dict[str, bytes], list[str]]:
    """The lessons `wanted`, or all, with the files that they use; and the names of the files held back."""
    found = dict(student_files(course.root / "course", "course"))
    lessons = {name: path.relative_to(course.root).as_posix() for name, path in course.lessons().items()}
    harmless = [file for file in found if not (is_named_for_answers(file) or holds_answers(found[file]))]
    chosen = [file for name, file in lessons.items() if (name in wanted if wanted else file in harmless)]
    chosen += [WELCOME] * (WELCOME in found)
    others = [file for file in harmless if file not in lessons.values()]
    for user in chosen:  # the list grows, since a module may use files of its own
        text, folder = _text(user, found[user]), posixpath.dirname(user)
        chosen += [file for file in others if file not in chosen and _mentions(text, folder, file)]
    held_back = [file for file in found if file not in chosen and not (wanted and file in lessons.values())]
    return {file: found[file] for file in chosen}, held_back
