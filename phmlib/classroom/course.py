"""An instructor's course folder, as nbgrader lays it out."""

import os
import sysconfig
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from phmlib.classroom import CourseError
from phmlib.classroom.notebooks import files_in

CONFIG_FILE = "nbgrader_config.py"


@dataclass(frozen=True)
class Course:
    """The folder's settings, and where they put things."""

    config: Config
    folders: CourseDirectory

    @classmethod
    def find(cls, start: Path) -> "Course":
        """The course that `start` is in."""
        start = start.resolve()
        root = next((path for path in (start, *start.parents) if (path / CONFIG_FILE).is_file()), None)
        if root is None:
            raise CourseError(
                f"{start} is not in a course folder. Change to one, or make one with `phm init DIR`."
            )
        try:
            config = PyFileConfigLoader(CONFIG_FILE, path=str(root)).load_config()
        except Exception as error:
            raise CourseError(
                f"{root / CONFIG_FILE} has a mistake: {error}. Correct it and try again."
            ) from error
        config.CourseDirectory.setdefault("root", str(root))
        return cls(config, CourseDirectory(config=config))

    @property
    def root(self) -> Path:
        return Path(self.folders.root)

    @property
    def source(self) -> Path:
        return self.root / str(self.folders.source_directory)

    @property
    def release(self) -> Path:
        return self.root / str(self.folders.release_directory)

    @property
    def solutions(self) -> Path:
        return self.root / str(self.folders.solution_directory)

    @property
    def submitted(self) -> Path:
        return self.root / str(self.folders.submitted_directory)

    @property
    def private_folders(self) -> list[Path]:
        """What a confined notebook must not read, even if Python is installed inside it."""
        return [self.root, Path(self.config.Exchange.get("root", self.root)), Path.home()]

    def lessons(self) -> dict[str, Path]:
        """The lessons by name. An assignment is named after its lesson."""
        return {path.stem: path for path in sorted(self.root.glob("course/[!.]*/*.ipynb"))}

    def gradebook(self) -> Gradebook:
        # nbgrader runs `alembic` by name to make a database, and `phm` may not be in an activated environment.
        scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
        if scripts not in path.split(os.pathsep):
            os.environ["PATH"] = scripts + os.pathsep + path
        return Gradebook(self.folders.db_url, self.folders.course_id)

    @property
    def has_gradebook(self) -> bool:
        """False in the project's own repository, where building should leave no database behind."""
        url = str(self.folders.db_url)
        return not url.startswith("sqlite:///") or Path(url.removeprefix("sqlite:///")).exists()

    def companion_files(self, assignment: str) -> dict[Path, bytes]:
        """The files that nbgrader sends out beside an assignment's notebooks, by path within its folder."""
        folder, ignored = self.source / assignment, [*self.folders.ignore, "*.ipynb"]
        return {
            name: (folder / name).read_bytes()
            for name in files_in(folder)
            if not any(fnmatch(part, pattern) for part in name.parts for pattern in ignored)
        }

    def source_notebooks(self, assignment: str) -> list[Path]:
        return sorted((self.source / assignment).glob("[!.]*.ipynb"))

    def handed_in(self, wanted: tuple[str, ...] = ()) -> list[str]:
        """The assignments `wanted`, which must have submissions; if none is named, all that have."""
        present = {path.name for path in self.submitted.glob("*/*")}
        names = [name for name in self.assignments(wanted) if wanted or name in present]
        if not names or not present >= set(names):
            which = ", ".join(name for name in names if name not in present) or "any assignment"
            raise CourseError(
                f"Nothing has been handed in for {which}. Run `phm collect` or `phm simulate` first."
            )
        return names

    def assignments(self, wanted: tuple[str, ...] = ()) -> list[str]:
        """The assignments named in `wanted`, by name or by folder; all of them if it is empty."""
        known = sorted({path.parent.name for path in self.source.glob("[!.]*/[!.]*.ipynb")})
        names = [Path(name).name for name in wanted]
        for name in names:
            if name not in known:
                raise CourseError(f"There is no assignment called {name!r}. Choose from: {', '.join(known)}.")
        return list(dict.fromkeys(names)) or known
