"""Sums up a class, one result at a time."""

import math
import statistics
from collections import Counter
from dataclasses import dataclass, field

from phmlib.classroom.grading.pages import points
from phmlib.classroom.grading.results import Result
from phmlib.exercises.verdict import State

_MOST_BANDS = 15


@dataclass
class Tally:
    """How the class did on one exercise."""

    title: str
    passed: int = 0
    failed: int = 0
    blank: int = 0
    waiting: int = 0


@dataclass
class Report:
    """What the class report shows. The lists of pairs hold a student and what to say about them."""

    possible: float = 0
    totals: list[float] = field(default_factory=list)
    exercises: dict[tuple[str, str], Tally] = field(default_factory=dict)
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)
    not_graded: list[tuple[str, str]] = field(default_factory=list)
    doubtful: list[tuple[str, str]] = field(default_factory=list)
    repaired: list[tuple[str, str]] = field(default_factory=list)
    late: list[tuple[str, str]] = field(default_factory=list)
    to_mark: list[str] = field(default_factory=list)

    def add(self, result: Result) -> None:
        who = result.student if result.name in result.student else f"{result.name} ({result.student})"
        if result.not_graded:
            self.not_graded.append((who, result.not_graded))
            return
        self.totals.append(result.total)
        self.possible = sum(mark.possible for mark in result.all_marks)
        for notebook, marks in result.marks.items():
            for mark in marks:
                tally = self.exercises.setdefault((notebook, mark.item.name), Tally(mark.item.title))
                if mark.points is None or mark.look_again:
                    tally.waiting += 1
                elif not mark.lost:
                    tally.passed += 1
                elif mark.item.state == State.NOT_ATTEMPTED:
                    tally.blank += 1
                else:
                    tally.failed += 1
                if mark.item.mistake:
                    self.mistakes[mark.item.title, mark.item.mistake] += 1
        for listed, notes in ((self.doubtful, result.doubts), (self.repaired, result.repairs)):
            if notes:
                listed.append((who, "; ".join(notes)))
        if result.seconds_late:
            minutes = math.ceil(result.seconds_late / 60)
            delay = f"{minutes} min" if minutes < 60 else f"{minutes / 60:.1f} h"
            self.late.append((who, f"by {delay}; penalty {points(result.penalty)}"))
        if result.to_mark:
            self.to_mark.append(who)

    @property
    def median(self) -> float:
        return statistics.median(self.totals)

    def distribution(self) -> dict[str, int]:
        """How many totals fall in each band of whole points, highest first."""
        top = math.floor(max(self.possible, *self.totals))
        width = math.ceil((top + 1) / _MOST_BANDS)
        counts = Counter(max(0, math.floor(total + 1e-9)) // width for total in self.totals)
        bands = {}
        for band in reversed(range(top // width + 1)):
            low, high = band * width, min(top, (band + 1) * width - 1)
            bands[f"{low} to {high}" if high > low else f"{low}"] = counts[band]
        return bands
