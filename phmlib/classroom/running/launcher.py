"""Starts the warm process (see warm.py), and gets a fresh session from it for each notebook."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from phmlib.classroom import CourseError

# Elsewhere, forking after the numerical libraries have loaded is unsafe or impossible.
CAN_FORK = sys.platform == "linux"
USUAL_LIBRARIES = ("matplotlib.pyplot", "scipy.stats")  # what any student may import
_NEEDED_TO_START = ("HOME", "LANG", "LD_LIBRARY_PATH", "PYTHONPATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

Session = tuple[int, IO[bytes], IO[bytes]]  # its process id, and the pipes for requests and for replies


class RunnerError(CourseError):
    """No notebook can be run, whatever is in it."""


class Launcher:
    """Begins to import `preload` at once, in the background. Call `prepare` before the first `session`.

    One that is `for_strangers` passes on none of the user's environment, where secrets may be.
    """

    def __init__(self, preload: Collection[str] = (), *, for_strangers: bool = False) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="phm-"))
        self._environment = dict(os.environ)
        if for_strangers:
            self._environment = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
            self._environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
        if CAN_FORK:
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._warm = self._start(theirs.fileno(), sorted(preload))

    def _start(self, control: int | None, preload: list[str]) -> subprocess.Popen[bytes]:
        settings = {"folder": str(self.folder), "control": control, "preload": preload}
        streams = subprocess.PIPE if control is None else subprocess.DEVNULL
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "phmlib.classroom.running.warm", json.dumps(settings)],
            env=self._environment | _ONE_THREAD | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"},
            cwd=self.folder,
            stdin=streams,
            stdout=streams,
            start_new_session=True,
            pass_fds=[] if control is None else [control],
        )

    def prepare(self, preload: Collection[str], out_of_bounds: Sequence[Path] | None) -> None:
        """Import these too. With `out_of_bounds`, confine every session, and close those paths to it."""
        closed = None if out_of_bounds is None else [str(path) for path in out_of_bounds]
        if CAN_FORK:
            with suppress(ConnectionError):  # the first session will report that it has died
                self._control.send(json.dumps({"preload": sorted(preload), "out_of_bounds": closed}).encode())
        elif closed is not None:
            raise RunnerError("Students' code can be confined only on Linux.")

    @contextmanager
    def session(self) -> Iterator[Session]:
        """A process that has run nothing yet. It is ended, with all that it started, after the block."""
        if not CAN_FORK:
            with suppress(BrokenPipeError), self._start(None, []) as process:
                assert process.stdin and process.stdout
                yield process.pid, process.stdin, process.stdout
            return
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        with suppress(BrokenPipeError), open(requests, "wb") as writer, open(replies, "rb") as reader:
            try:
                socket.send_fds(self._control, [b"."], [their_requests, their_replies])
                pid = int(self._control.recv(32))
            except (OSError, ValueError):
                raise RunnerError(
                    "Python could not be started to run the notebook. See the error above."
                ) from None
            finally:
                os.close(their_requests)
                os.close(their_replies)
            try:
                yield pid, writer, reader
            finally:
                self._control.send(b".")
                self._control.recv(1)

    def close(self) -> None:
        if CAN_FORK:
            self._control.close()
            self._warm.kill()
            self._warm.wait()
        shutil.rmtree(self.folder, ignore_errors=True)
