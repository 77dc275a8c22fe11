"""A student's own copy of the course, which an upgrade can refresh without touching their work."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from phmlib.classroom import CourseError
from phmlib.classroom.bundle import ASSIGNMENTS, BUNDLE, student_docs, student_files
from phmlib.classroom.notebooks import parse_notebook, write_whole
from phmlib.classroom.stored import StoredTable

RECORD = ".phm/workspace.json"
HANDOUT_MARK = ".phm/handout"


@dataclass
class Refresh:
    """What `refresh` did. `kept` maps a file that the student changed to its new version beside it."""

    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)


def find_workspace() -> Path:
    """The workspace or unzipped handout that the current folder is in, or else the default one."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / RECORD).is_file() or ((folder / ASSIGNMENTS).is_dir() and (folder / "course").is_dir()):
            return folder
    return Path.home() / "phm-workspace"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _what_was_typed(name: str, content: bytes) -> str:
    """A digest that running and saving a notebook does not change, and that any edit does."""
    if not name.endswith(".ipynb"):
        return _digest(content)
    try:
        cells = parse_notebook(content, name)["cells"]
    except CourseError:
        return _digest(content)
    # Running the last cell makes JupyterLab add an empty one.
    return _digest(
        json.dumps([(cell["cell_type"], cell["source"]) for cell in cells if cell["source"]]).encode()
    )


def _put_beside(path: Path, content: bytes) -> Path:
    names = (f"{path.stem}-new{'' if number == 1 else number}{path.suffix}" for number in count(1))
    beside = next(p for p in map(path.with_name, names) if not p.exists() or p.read_bytes() == content)
    write_whole(beside, content)
    return beside


def _shipped(bundle: Path) -> Iterator[tuple[str, bytes]]:
    for folder, called in (("course", "course"), ("release", ASSIGNMENTS), ("solutions", "solutions")):
        yield from student_files(bundle / folder, called)
    yield from student_docs(bundle)


def refresh(workspace: Path, bundle: Path = BUNDLE) -> Refresh:
    """Add what is missing and update what was never edited. Nothing is deleted or written over."""
    if (workspace / "nbgrader_config.py").exists() and (workspace / "source").is_dir():
        raise CourseError(
            f"{workspace} holds the course's source. Name a folder of your own: `phm start DIR`."
        )
    if (workspace / HANDOUT_MARK).exists():
        return Refresh()
    stored = StoredTable(workspace / RECORD, "files", "try again; your notebooks will be kept")
    record, done = stored.read(lambda entry: {key: entry[key] for key in ("shipped", "typed")}), Refresh()
    for name, content in _shipped(bundle):
        path, before = workspace / name, record.get(name, {})
        if path.exists() and before.get("shipped") == _digest(content):
            continue
        typed = _what_was_typed(name, content)
        if not path.exists():
            write_whole(path, content)
            done.added.append(name)
        elif (theirs := _what_was_typed(name, path.read_bytes())) in (before.get("typed"), typed):
            if before or theirs != typed:
                write_whole(path, content)
                done.refreshed.append(name)
        elif before.get("typed") != typed:
            done.kept[name] = _put_beside(path, content).name
        record[name] = {"shipped": _digest(content), "typed": typed}
    stored.write(record)
    return done
