"""Runs every benchmark in turn and prints the table in docs/performance.md. Install the `peers` extra first."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from table import ROWS_FILE, markdown

RUNS = [
    ["grading.py", "--baseline", "25"],
    ["grading.py", "02a-summaries"],
    ["class_size.py"],
    ["frames.py"],
    ["key_press.py"],
    ["fitting.py"],
    ["sampling.py"],
    ["notebooks.py"],
    ["commands.py"],
    ["growth.py"],
]


def main() -> None:
    began, failed = time.monotonic(), []
    with tempfile.TemporaryDirectory() as folder:
        (rows := Path(folder, "rows.jsonl")).touch()
        for script, *arguments in RUNS:
            print("\n==", script, *arguments, flush=True)
            command = [sys.executable, "-u", Path(__file__).with_name(script), *arguments]
            if subprocess.run(command, env=os.environ | {ROWS_FILE: str(rows)}).returncode:
                failed.append(script)
        print(f"\n{markdown(rows)}\n\nThat took {(time.monotonic() - began) / 60:.0f} minutes.")
    if failed:
        sys.exit(f"These stopped early, so the table lacks some of their rows: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
