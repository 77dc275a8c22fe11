"""Times Run All, in a real kernel and with its start-up, on every lesson and every solved assignment."""

import time
from datetime import datetime
from pathlib import Path

import measuring  # noqa: F401 (compiles bytecode)
import nbformat
from nbclient import NotebookClient
from table import record

ROOT = Path(__file__).resolve().parents[1]


def run_all(path: Path) -> tuple[float, float]:
    """The whole run's seconds, and the slowest cell's."""
    notebook = nbformat.read(path, 4)
    began = time.perf_counter()
    resources = {"metadata": {"path": path.parent}}
    NotebookClient(notebook, resources=resources, extra_arguments=["--log-level=ERROR"]).execute()
    whole = time.perf_counter() - began
    stamps = [cell.metadata.execution for cell in notebook.cells if "execution" in cell.metadata]
    spans = (
        datetime.fromisoformat(stamp["iopub.status.idle"])
        - datetime.fromisoformat(stamp["iopub.status.busy"])
        for stamp in stamps
    )
    return whole, max(spans).total_seconds()


def main() -> None:
    for path in sorted(ROOT.glob("course/[!.]*/*.ipynb")) + sorted(ROOT.glob("solutions/*/*.ipynb")):
        whole, slowest = run_all(path)
        record("Run All", path.stem, whole, 15, "s")
        record("Run All, slowest cell", path.stem, slowest, 5, "s", "its slowest cell")


if __name__ == "__main__":
    main()
