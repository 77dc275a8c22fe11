"""Unpacks one student's files from a download, under names that are safe to write."""

from collections.abc import Iterator
from io import BytesIO
from itertools import count
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from phmlib.classroom import CourseError
from phmlib.classroom.grading.submission import BOOKKEEPING, REFUSED, may_be_notebook
from phmlib.classroom.lms.download import ZIP_ERRORS, Entry, within_limits, zip_entries
from phmlib.classroom.lms.naming import Placed
from phmlib.classroom.notebooks import Notebook, parse_notebook, write_whole

LARGEST_INNER_ZIP_MB = 200  # unpacked
Files = list[tuple[Placed, Entry]]


def _contents(name: PurePosixPath, entry: Entry) -> Iterator[tuple[PurePosixPath, bytes | str]]:
    """The file, or the files in it if the student zipped their work; text stands for a refusal."""
    try:
        if entry.problem:
            yield name, f"{name} {entry.problem}"
        elif name.suffix.lower() != ".zip":
            yield name, entry.read()
        else:
            with ZipFile(BytesIO(entry.read())) as archive:
                for inner in within_limits(zip_entries(archive), name.name, LARGEST_INNER_ZIP_MB * 2**20):
                    yield (
                        (name, f"{inner.path} {inner.problem}")
                        if inner.problem
                        else (inner.path, inner.read())
                    )
    except CourseError as error:
        yield name, str(error).partition(". ")[0]
    except ZIP_ERRORS:
        yield name, f"{name} could not be unpacked"


def _all_contents(files: Files) -> Iterator[tuple[PurePosixPath, bytes | str]]:
    return (pair for placed, entry in files if placed.file for pair in _contents(placed.file, entry))


def notebooks_among(files: Files) -> Iterator[Notebook | None]:
    """Each notebook, without writing anything; None for one that cannot be read."""
    for name, content in _all_contents(files):
        if isinstance(content, str):
            yield None
        elif may_be_notebook(Path(name)):
            try:
                yield parse_notebook(content, name.name)
            except CourseError:
                yield from [None] * (".ipynb" in name.name.lower())


def unpack(files: Files, folder: Path) -> list[str]:
    """Write one attempt's files into `folder`. Returns what had to be refused."""
    refusals = []
    for name, content in _all_contents(files):
        name = PurePosixPath(
            *(part.replace(":", "-").lstrip(".") or "file" for part in name.parts or ["file"])
        )
        if isinstance(content, str):
            refusals.append(content)
            if name.suffix.lower() in (".ipynb", ".zip"):  # so that an earlier score cannot stand in for it
                note = f"{content}. Ask for the notebook alone, with its outputs cleared."
                write_whole(folder / f"{name.stem[:100]}.ipynb{REFUSED}", note.encode(errors="replace"))
        elif name.name not in BOOKKEEPING:  # a student does not get to say when they handed in
            options = (name if n == 0 else name.with_stem(f"{name.stem} ({n})") for n in count())
            try:
                write_whole(
                    next(folder / option for option in options if not (folder / option).exists()), content
                )
            except (FileExistsError, NotADirectoryError):
                refusals.append(f"{name} is in a folder that has the name of a file")
    # A folder that holds everything is only packaging, and would come between the notebook and its data.
    while len(inside := list(folder.iterdir())) == 1 and inside[0].is_dir():
        wrapper = inside[0].rename(folder / ".wrapper")
        for path in wrapper.iterdir():
            path.rename(folder / path.name)
        wrapper.rmdir()
    return refusals
