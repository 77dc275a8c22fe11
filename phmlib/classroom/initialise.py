"""Makes an instructor's course folder."""

from pathlib import Path

from phmlib.classroom import CourseError
from phmlib.classroom.bundle import BUNDLE, student_docs
from phmlib.classroom.course import CONFIG_FILE, Course
from phmlib.classroom.notebooks import files_in, write_whole
from phmlib.classroom.releasing import make_versions, register_assignments
from phmlib.classroom.workspace import RECORD


def initialise(root: Path) -> list[Path]:
    """Copy in whatever is missing, and enter the assignments in the gradebook. Returns the files added.

    Nothing that is there is changed, even after an upgrade: a class must be graded on what it was given.
    """
    if (root / RECORD).exists():
        raise CourseError(f"{root} is a student's workspace. Name another folder for the course.")
    own_config = root / CONFIG_FILE
    if own_config.exists() and b"phmlib.classroom" not in own_config.read_bytes():
        raise CourseError(
            f"{root} is already an nbgrader course, and its settings would release the worked solutions. "
            "Name a new folder, then copy your own assignments into its source/."
        )
    present = {path.parent.name for path in root.glob("source/*/*.ipynb")}
    names = [Path(CONFIG_FILE), *(Path("course", name) for name in files_in(BUNDLE / "course"))]
    for folder in ("release", "solutions", "source"):
        # An assignment counts as present once its source notebook is, so that is written last.
        inside = sorted(files_in(BUNDLE / folder), key=lambda name: name.suffix == ".ipynb")
        names += [Path(folder, name) for name in inside if name.parts[0] not in present]
    files = {name: (BUNDLE / name).read_bytes() for name in names}
    files |= {Path(name): content for name, content in student_docs(BUNDLE)}
    added = [name for name in files if not (root / name).exists()]
    for name in added:
        write_whole(root / name, files[name])
    (root / "exchange").mkdir(exist_ok=True)
    course = Course.find(root)
    register_assignments(course, make_versions(course, ()))
    return added
