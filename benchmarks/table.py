"""The table of results: each benchmark records its rows, and run_all.py sums them up."""

import json
import os
import statistics
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path

ROWS_FILE = "PHM_BENCHMARK_ROWS"


@dataclass(frozen=True)
class Row:
    """One measurement. A speed-up, in "x", should reach its target; anything else should stay under it.

    Some lines of the table have a stiffer target for their median case.
    """

    what: str
    case: str
    value: float
    target: float
    unit: str
    median_target: float | None = None

    @property
    def margin(self) -> float:
        """At least 1 if the target is met."""
        return self.value / self.target if self.unit == "x" else self.target / max(self.value, 1e-9)

    def figure(self, value: float) -> str:
        number = f"{value:,.0f}" if value >= 100 else f"{round(value, 1):g}"
        return number + (self.unit if self.unit == "x" else f" {self.unit}")


def record(
    what: str,
    case: str,
    value: float,
    target: float,
    unit: str = "x",
    detail: str = "",
    median_target: float | None = None,
) -> None:
    """Print a measurement, and keep it for the table. Rows with the same `what` share a line there."""
    row = Row(what, case, float(value), target, unit, median_target)
    verdict = "met" if row.margin >= 1 else "MISSED"
    print(f"{case:<48}{row.figure(value):>9}  {verdict:<7}{row.figure(target):<7} {detail}", flush=True)
    if path := os.environ.get(ROWS_FILE):
        with open(path, "a", encoding="utf-8") as file:
            print(json.dumps(asdict(row)), file=file)


def markdown(path: Path) -> str:
    """One line for each thing measured: its target, and its median and worst cases."""
    groups: dict[str, list[Row]] = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        row = Row(**json.loads(line))
        groups[row.what].append(row)
    lines = ["| What | Cases | Target | Median | Worst |", "| --- | --- | --- | --- | --- |"]
    for what, rows in groups.items():
        worst = min(rows, key=lambda row: row.margin)
        middle = statistics.median(row.value for row in rows)
        target, median = worst.figure(worst.target), worst.figure(middle)
        if worst.median_target:
            target += f"; median {worst.figure(worst.median_target)}"
            if replace(worst, value=middle, target=worst.median_target).margin < 1:
                median = f"**Missed**: {median}"
        last = f"{worst.figure(worst.value)} ({worst.case})" if len(rows) > 1 else ""
        if missed := sum(row.margin < 1 for row in rows):
            last = f"**Missed** in {missed}: {last}" if last else "**Missed**"
        lines.append(f"| {what} | {len(rows)} | {target} | {median} | {last} |")
    return "\n".join(lines)
