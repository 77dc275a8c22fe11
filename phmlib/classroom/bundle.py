"""The copy of the course that comes with the package."""

from collections.abc import Iterator
from pathlib import Path

from phmlib.classroom.notebooks import files_in

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course inside the package; a checkout keeps it alongside.
BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

ASSIGNMENTS = "assignments"  # what `release/` is called in a student's hands
WELCOME = "course/welcome.ipynb"
_STUDENT_DOCS = ("docs/notation.md", "docs/reference.md", "docs/data.md")


def for_students(notebook: bytes) -> bytes:
    """A notebook whose links to `release/` follow that folder's new name."""
    return notebook.replace(b"../release/", f"../{ASSIGNMENTS}/".encode())


def student_files(folder: Path, called: str) -> Iterator[tuple[str, bytes]]:
    """The files of `folder`, as they are in a student's folder `called`."""
    for name in files_in(folder):
        content = (folder / name).read_bytes()
        yield f"{called}/{name.as_posix()}", for_students(content) if name.suffix == ".ipynb" else content


def student_docs(root: Path) -> Iterator[tuple[str, bytes]]:
    """The pages of the manual that students get, with GitHub's $`mathematics`$ as JupyterLab writes it."""
    for name in _STUDENT_DOCS:
        if (root / name).exists():
            yield name, (root / name).read_bytes().replace(b"$`", b"$").replace(b"`$", b"$")
