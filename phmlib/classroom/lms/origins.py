"""Who each collected submission is to the LMS that it came from."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from phmlib.classroom.course import Course
from phmlib.classroom.stored import StoredTable


@dataclass(frozen=True)
class Origin:
    """A student as one LMS knows them.

    `key` finds their row in a grade sheet, and `folder` is Moodle's, where feedback must go back. `version`
    fingerprints the notebooks last uploaded there, and `serial` and `late` are what Canvas said of that upload.
    `downloaded` dates the latest Moodle zip that held them, and `collected` fingerprints each whole upload so far.
    """

    lms: str
    key: str
    name: str
    late: bool = False
    folder: str = ""
    serial: int = 0
    downloaded: str = ""
    version: str = ""
    collected: Sequence[str] = ()

    @property
    def keys(self) -> list[str]:
        """What a sheet may call them. Blackboard's key is `item_username`, and either part may hold a `_`."""
        words = self.key.split("_")
        return (
            ["_".join(words[start:]) for start in range(len(words))]
            if self.lms == "blackboard"
            else [self.key]
        )


def _stored(course: Course, assignment: str) -> StoredTable:
    path = course.root / ".phm" / "origins" / f"{assignment}.json"
    return StoredTable(path, "students", "run `phm collect` on the download again")


def read_origins(course: Course, assignment: str) -> dict[str, Origin]:
    """By student. They are kept for each assignment, because Moodle's ids are."""
    return _stored(course, assignment).read(lambda fields: Origin(**fields))


def is_from_moodle(course: Course, assignment: str) -> bool:
    return any(origin.lms == "moodle" for origin in read_origins(course, assignment).values())


def write_origins(course: Course, assignment: str, origins: dict[str, Origin]) -> None:
    _stored(course, assignment).write({student: asdict(origin) for student, origin in origins.items()})
