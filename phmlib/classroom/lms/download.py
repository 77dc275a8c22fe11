"""Lists the files of a zip or a folder, within limits, without unpacking anything."""

import os
import re
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from phmlib.classroom import CourseError
from phmlib.classroom.notebooks import LARGEST_NOTEBOOK_MB

MOST_FILES = 100_000
LARGEST_DOWNLOAD_GB = 8  # unpacked
DEEPEST = 12
ESCAPES = "points outside the folder"
_LONGEST_NAME_BYTES = 240
ZIP_ERRORS = (BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError, ValueError)


@dataclass(frozen=True)
class Entry:
    """One file. `problem` says why it cannot be taken, if it cannot, and `dated` is its time in a zip."""

    path: PurePosixPath
    size: int
    read: Callable[[], bytes]
    problem: str = ""
    dated: str = ""


def _entry(name: str, size: int, read: Callable[[], bytes], is_link: bool) -> Entry | None:
    path = PurePosixPath(name.replace("\\", "/"))
    problem = ""
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", str(path)):
        problem = ESCAPES
    elif not path.parts or any(part.startswith((".", "__MACOSX", "__pycache__")) for part in path.parts):
        return None  # what editors and operating systems leave about
    elif is_link:
        problem = "is a link, and not a file"
    elif len(path.parts) > DEEPEST or any(
        len(os.fsencode(part)) > _LONGEST_NAME_BYTES for part in path.parts
    ):
        problem = f"has too long a name, or is more than {DEEPEST} folders deep"
    elif size > LARGEST_NOTEBOOK_MB * 2**20:
        problem = f"is larger than {LARGEST_NOTEBOOK_MB} MB"
    return Entry(path, size, read, problem)


def within_limits(entries: Iterator[Entry | None], name: str, most_bytes: int) -> list[Entry]:
    """The entries, or a CourseError as soon as there is too much."""
    listed, size = [], 0
    for entry in filter(None, entries):
        listed.append(entry)
        size += 0 if entry.problem else entry.size
        if len(listed) > MOST_FILES or size > most_bytes:
            limit = f"{MOST_FILES:,} files or {most_bytes // 2**20:,} MB unpacked"
            raise CourseError(f"{name} holds more than {limit}. Split it, or leave out what is not work.")
    return listed


def zip_entries(archive: ZipFile) -> Iterator[Entry | None]:
    """zipfile stops at the size that an entry declares, so those sizes can be trusted as limits."""
    for info in archive.infolist():
        if not info.is_dir():
            read = partial(lambda info: archive.open(info).read(info.file_size + 1), info)
            if entry := _entry(info.filename, info.file_size, read, stat.S_ISLNK(info.external_attr >> 16)):
                yield replace(entry, dated="{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*info.date_time))


def _folder_entries(folder: Path) -> Iterator[Entry | None]:
    for parent, folders, files in os.walk(folder):
        folders.sort()
        for path in (Path(parent, name) for name in (*folders, *sorted(files))):
            if path.is_symlink() or path.is_file():
                name = path.relative_to(folder).as_posix()
                yield _entry(name, path.lstat().st_size, path.read_bytes, path.is_symlink())


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    """The files in a zip or a folder, or a lone notebook, readable until the block ends."""
    most_bytes = LARGEST_DOWNLOAD_GB * 2**30
    if path.is_dir():
        yield within_limits(_folder_entries(path), path.name, most_bytes)
        return
    if path.suffix.lower() == ".ipynb":
        entry = _entry(path.name, path.stat().st_size, path.read_bytes, is_link=False)
        yield within_limits(iter([entry]), path.name, most_bytes)
        return
    try:
        archive = ZipFile(path)
    except ZIP_ERRORS:
        raise CourseError(f"{path} is not a whole zip file. Download it again, or name a folder.") from None
    with archive:
        yield within_limits(zip_entries(archive), path.name, most_bytes)
