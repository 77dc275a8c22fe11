"""An assignment as the grader trusts it: read from `source/`, never from a submission."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import phmlib
from phmlib.classroom import CourseError
from phmlib.classroom.code import modules_imported
from phmlib.classroom.course import Course
from phmlib.classroom.notebooks import first_heading, notebook_bytes, read_notebook
from phmlib.classroom.releasing import make_versions, register_assignments
from phmlib.classroom.repair import Template


def digest(parts: Iterable[bytes]) -> str:
    """A fingerprint of some contents, and of where each ends."""
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part).digest())
    return whole.hexdigest()


@dataclass(frozen=True)
class Assignment:
    """Its notebooks by name, and the other files that go with them."""

    course: Course
    name: str
    templates: dict[str, Template]
    files: dict[Path, bytes]

    @classmethod
    def load(cls, course: Course, name: str) -> "Assignment":
        """Read the source, and bring the gradebook's record of it up to date."""
        (name,) = course.assignments((name,))
        made = make_versions(course, (name,))
        for path, version in made.items():
            if version.source["metadata"].get("kernelspec", {}).get("language", "python") != "python":
                raise CourseError(
                    f"{path} is not a Python notebook. Grade it in an ordinary nbgrader course."
                )
        register_assignments(course, made)
        templates = {path.stem: Template(v.released, v.graded, v.source) for path, v in made.items()}
        return cls(course, name, templates, course.companion_files(name))

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that could change a score: the tests, their files, or the answer key."""
        notebooks = [notebook_bytes(template.graded) for template in self.templates.values()]
        library = [path.read_bytes() for path in sorted(Path(phmlib.__file__).parent.rglob("*.py"))]
        return digest([*notebooks, *self.files.values(), *library])

    @property
    def libraries(self) -> set[str]:
        """The installed modules that it imports, for a warm process to load."""
        imported = {module for template in self.templates.values() for module in template.imports}
        for name, content in self.files.items():
            imported |= modules_imported(content.decode(errors="replace")) if name.suffix == ".py" else set()
        own = {name.parts[0].removesuffix(".py") for name in self.files}
        return {module for module in imported if module.partition(".")[0] not in own}

    @cached_property
    def lesson(self) -> str:
        """The lesson that it follows, in words; empty if there is none."""
        path = self.course.lessons().get(self.name)
        if path is None:
            return ""
        return f"{first_heading(read_notebook(path)['cells'][0])} ({path.relative_to(self.course.root).as_posix()})"

    def folder(self, step: str, student: str) -> Path:
        """A student's folder at one of nbgrader's steps: "submitted", "autograded" or "feedback"."""
        folders = self.course.folders
        return Path(folders.format_path(getattr(folders, f"{step}_directory"), student, self.name))

    def shelf(self, student: str) -> Path:
        """Holds a numbered folder for each of their attempts but the one that counts."""
        return self.course.root / "attempts" / student / self.name

    def attempts(self, student: str) -> list[Path]:
        """The folders on their shelf, in the order in which they were put there."""
        shelf = self.shelf(student)
        numbered = [path for path in shelf.iterdir() if path.name.isdecimal()] if shelf.is_dir() else []
        return sorted(numbered, key=lambda path: int(path.name))

    def students(self) -> list[str]:
        """Everyone who has handed something in."""
        submitted = self.course.submitted
        names = [path.name for path in submitted.iterdir()] if submitted.is_dir() else []
        excluded = str(self.course.folders.student_id_exclude).split(",")
        return sorted(
            name for name in names if name not in excluded and self.folder("submitted", name).is_dir()
        )
