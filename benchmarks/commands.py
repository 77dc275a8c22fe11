"""Times `phm --help` beside `nbgrader --help`, and `phm check` beside `nbgrader validate`."""

import shutil
import statistics
import tempfile
from pathlib import Path

from measuring import seconds
from table import record

from phmlib.classroom.notebooks import grade_id, is_answer, notebook_bytes, read_notebook

ROOT = Path(__file__).resolve().parents[1]
ASSIGNMENTS = ("02a-summaries", "04b-fitting", "11-life-data")


def race(label: str, folder: Path, ours: list[str], theirs: list[str], target: int) -> None:
    pairs = [(seconds(folder, "phm", *ours), seconds(folder, "nbgrader", *theirs)) for _ in range(3)]
    phm, nbgrader = map(statistics.median, zip(*pairs, strict=True))
    record(
        f"`phm {ours[0]}`", label, nbgrader / phm, target, detail=f"{phm:.2f} s; nbgrader {nbgrader:.2f} s"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        race("--help", Path(scratch), ["--help"], ["--help"], 5)
        for name in ASSIGNMENTS:
            (path,) = shutil.copytree(ROOT / "release" / name, Path(scratch, name)).glob("*.ipynb")
            source = read_notebook(ROOT / "source" / name / path.name)
            model = {grade_id(cell): cell["source"] for cell in source["cells"]}
            notebook = read_notebook(path)
            for cell in filter(is_answer, notebook["cells"]):
                cell["source"] = model[grade_id(cell)]
            path.write_bytes(notebook_bytes(notebook))
            race(name, path.parent, ["check", path.name], ["validate", path.name], 2)


if __name__ == "__main__":
    main()
