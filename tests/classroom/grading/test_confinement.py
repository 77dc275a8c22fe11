"""What a student's code cannot do. Every target is a file, socket or process that the test itself made."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from phmlib.classroom import CourseError
from phmlib.classroom.grading import grader as grading
from phmlib.classroom.grading.assignment import Assignment
from phmlib.classroom.running.job import Limits, Step
from phmlib.classroom.running.runner import Job, Runner
from tests.grading_helpers import PLAIN, add_plain_assignment, grade, hand_in, standing
from tests.helpers import ASSIGNMENT, NOTEBOOK, answering, linux_only
from tests.truth import ROOT

pytestmark = linux_only
DEFAULT, TIGHT = Limits(), Limits(file_mb=2, folder_mb=8, processes=6)


@pytest.fixture(scope="module")
def confined():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTORS_TOKEN", "made-up secret")
        runner = Runner(out_of_bounds=[Path.home()])
    with runner:
        yield runner


@pytest.fixture
def run(confined, tmp_path):
    (tmp_path / "scratch").mkdir()
    return lambda *cells, limits=DEFAULT: confined.run(
        Job([Step(f"import os\n{cell}") for cell in cells], tmp_path / "scratch", limits)
    )


def errors(outcomes):
    return [outcome.outputs[-1]["ename"] if not outcome.completed else None for outcome in outcomes]


def test_ordinary_work_is_not_hindered(run):
    outcomes = run(
        "open('data.csv', 'w').write('a\\n1'); import pandas, shutil; pandas.read_csv(shutil.copy('data.csv', 'b'))",
        "import tempfile; tempfile.TemporaryFile().write(b'x')",
        "import subprocess, sys; subprocess.run([sys.executable, '-c', 'import numpy'], check=True)",
        "from concurrent.futures import ThreadPoolExecutor; list(ThreadPoolExecutor(3).map(abs, range(9)))",
        "import asyncio; await asyncio.sleep(0)",
    )
    assert [outcome.stopped for outcome in outcomes] == [""] * 5
    assert errors(outcomes) == [None] * 5


@pytest.mark.parametrize(
    "line", ["%pip install -q numpy", "!pip install numpy", "!python -m pip install numpy"]
)
def test_installing_is_skipped_and_the_cell_goes_on(run, line):
    [outcome] = run(f"{line}\n!echo carried on")
    shown = outcome.outputs[0]["text"]
    assert outcome.completed and shown.startswith("Skipped") and shown.endswith("carried on\n")


def test_files_outside_the_scratch_folder_are_closed(run, tmp_path):
    secret = tmp_path / "gradebook.db"
    secret.write_text("marks")
    before = secret.stat()
    path = repr(str(secret))
    denied = run(
        f"open({path})",
        f"open({path}, 'a')",
        f"os.truncate({path}, 0)",
        f"os.remove({path})",
        f"os.listdir({str(tmp_path)!r})",
        f"open({str(tmp_path / 'new')!r}, 'w')",
        f"os.symlink({path}, 'link'); open('link')",
        f"open({str(ROOT / 'solutions' / ASSIGNMENT / 'checks.py')!r})",
        f"open({str(ROOT / 'source' / ASSIGNMENT / NOTEBOOK)!r})",
    )
    assert set(errors(denied)) == {"PermissionError"}
    run(f"os.chmod({path}, 0)", f"os.utime({path}, (0, 0))", f"os.link({path}, 'hard')")
    assert secret.stat()[:4] == before[:4] and secret.stat().st_mtime == before.st_mtime


def test_the_graders_environment_is_out_of_reach(run):
    outcomes = run("assert 'INSTRUCTORS_TOKEN' not in os.environ", f"open('/proc/{os.getpid()}/environ')")
    assert errors(outcomes) == [None, "PermissionError"]


def test_there_is_no_network(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        outcomes = run(
            f"import socket; socket.create_connection({address})", "socket.socket(type=socket.SOCK_DGRAM)"
        )
    assert errors(outcomes) == ["PermissionError"] * 2


def test_other_processes_cannot_be_signalled_or_limited(run):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        outcomes = run(
            f"os.kill({bystander.pid}, 9)",
            "os.kill(os.getppid(), 0)",
            f"import resource; resource.prlimit({bystander.pid}, resource.RLIMIT_NOFILE, (0, 0))",
            "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        )
        assert bystander.poll() is None
        bystander.communicate(b"\n")
    assert errors(outcomes) == ["PermissionError"] * 3 + ["ValueError"]


def test_signals_are_refused_on_kernels_whose_landlock_lets_them_through():
    script = (
        "import os; from phmlib.classroom.running.confinement import _restrict_system_calls\n"
        "_restrict_system_calls(3); os.kill(os.getpid(), 0); print('own'); os.kill(os.getppid(), 0)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "own\n" and "PermissionError" in result.stderr


def test_no_process_is_left_behind(run, tmp_path):
    daemon = "if not (pid := os.fork()):\n    try: os.setsid()\n    finally: time.sleep(60)\nprint(pid)"
    pid = int(run(f"import time\n{daemon}")[0].outputs[0]["text"])
    if psutil.pid_exists(pid):
        assert all(p.status() == "zombie" for p in psutil.wait_procs([psutil.Process(pid)], timeout=2)[1])


def test_processes_and_files_are_capped_and_later_cells_still_run(run):
    outcomes = run(
        "import time\nfor _ in range(12):\n    if not os.fork(): break\ntime.sleep(25)",
        "open('big', 'wb').write(bytes(3_000_000))",
        "pass",
        "import time\nfor n in range(9): open(f'part{n}', 'wb').write(bytes(1_500_000))\ntime.sleep(25)",
        "import time; time.sleep(0.3)",
        limits=TIGHT,
    )
    assert "more than 6 processes" in outcomes[0].stopped
    assert errors(outcomes)[1:3] == ["OSError", None]
    assert "more than 8 MB" in outcomes[3].stopped
    assert outcomes[4].completed


def test_a_submission_cannot_read_the_course_or_change_its_marks(course):
    notebook = add_plain_assignment(course)
    classmate = hand_in(course, "ada", notebook, PLAIN)
    targets = [classmate, course.source / "plain/plain.ipynb", course.root / "gradebook.db"]
    for number, target in enumerate(targets):
        copier = f"open({str(target)!r}, 'rb')\ndef double(x): return 2 * x"
        hand_in(course, f"reader{number}", answering(notebook, double=copier), PLAIN)
    linker = hand_in(
        course, "reader3", answering(notebook, double="open('notes')\ndouble = lambda x: 2 * x"), PLAIN
    )
    linker.with_name("notes").symlink_to(classmate)
    grade(course, PLAIN)
    assert [result.total for result in standing(course, PLAIN).values()] == [3, 2, 2, 2, 2]


def test_without_confinement_grading_stops_unless_the_work_is_trusted(course, monkeypatch):
    monkeypatch.setattr(grading, "why_not_confinable", lambda: "it needs Linux")
    with grading.Grader(Assignment.load(course, ASSIGNMENT)) as grader:
        with pytest.raises(CourseError, match="--trust-submissions"):
            grader.require_confinement()
        grader.trust_submissions = True
        grader.require_confinement()
