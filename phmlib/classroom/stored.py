"""The small JSON files under `.phm/`. Each holds a format number and one table of entries by name."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from phmlib.classroom import CourseError
from phmlib.classroom.notebooks import write_whole

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class StoredTable:
    """`table` is the key that holds the entries, and `if_deleted` finishes the advice on a damaged file."""

    path: Path
    table: str
    if_deleted: str
    format: int = 1

    def read(self, convert: Callable[[Any], Entry]) -> dict[str, Entry]:
        """The entries, each passed through `convert`; none if there is no file."""
        if not self.path.exists():
            return {}
        try:
            stored = json.loads(self.path.read_bytes())
            if stored["format"] > self.format:
                raise CourseError(
                    f"A newer version of phmlib wrote {self.path}. Upgrade phmlib and try again."
                )
            return {name: convert(entry) for name, entry in stored[self.table].items()}
        except (ValueError, KeyError, TypeError, AttributeError):
            raise CourseError(f"{self.path} is damaged. Delete it and {self.if_deleted}.") from None

    def write(self, entries: Mapping[str, object]) -> None:
        write_whole(self.path, json.dumps({"format": self.format, self.table: entries}, indent=1).encode())
