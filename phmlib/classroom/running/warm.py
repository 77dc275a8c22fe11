"""The warm process: imports the libraries once, then forks a session for each notebook.

It is started afresh, and a notebook's cells travel on pipes that only the fork reads, so it never holds a
solution, a gradebook or anyone's work. Its one argument is its settings, in JSON, and the rest come as the first
message on its control socket: see launcher.py. Where forking is not safe it is given no such socket, and
serves one notebook itself on its standard input and output.
"""

import gc
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from phmlib.classroom.running.job import Limits
from phmlib.classroom.running.session import serve
from phmlib.classroom.running.shell import NotebookShell, make_shell

_LONGEST_MESSAGE = 2**16


def _serve_on(shell: NotebookShell, confinement: Any, requests: int, replies: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    complaints = os.fdopen(os.dup(2), "w")
    for standard_stream in range(3):
        os.dup2(nowhere, standard_stream)

    def settle(folder: Path, limits: Limits) -> None:
        if confinement:
            confinement.enter(folder, limits)
        complaints.close()  # it is the user's terminal

    try:
        serve(shell, os.fdopen(requests, "rb"), os.fdopen(replies, "wb"), settle)
    except Exception:
        if not complaints.closed:
            traceback.print_exc(file=complaints)
            complaints.flush()
    finally:
        os._exit(0)


def _preload(modules: list[str]) -> None:
    for name in modules:
        with suppress(Exception):  # the cell that needs it will report the error
            module = import_module(name)
            if name.startswith("phmlib"):  # its names load on first use
                for public in getattr(module, "__all__", ()):
                    getattr(module, public)


def _fork_sessions(shell: NotebookShell, confinement: Any, control: socket.socket) -> None:
    while pipes := socket.recv_fds(control, 1, 2)[1]:
        session = os.fork()
        if session == 0:
            control.close()
            _serve_on(shell, confinement, *pipes)
        try:
            os.setpgid(session, session)
            for pipe in pipes:
                os.close(pipe)
            control.send(str(session).encode())
            control.recv(1)  # returns when the runner has finished with it, or has itself been killed
        finally:
            os.killpg(session, signal.SIGKILL)
            os.waitpid(session, 0)
        control.send(b".")


def _confinement(out_of_bounds: list[str] | None) -> Any:
    if out_of_bounds is None:
        return None
    from phmlib.classroom.running.confinement import Confinement  # Linux only

    return Confinement([Path(path) for path in out_of_bounds])


def main(folder: str, control: int | None, preload: list[str]) -> None:
    """Serve until the runner goes away, then remove `folder`."""
    shell = make_shell(folder)
    if control is None:
        _serve_on(shell, None, os.dup(0), os.dup(1))
    gc.disable()  # importing makes many objects and little garbage
    _preload(preload)
    with suppress(ConnectionError), socket.socket(fileno=control) as runner:
        if message := runner.recv(_LONGEST_MESSAGE):
            settings = json.loads(message)
            confinement = _confinement(settings["out_of_bounds"])
            _preload(settings["preload"])
            gc.freeze()  # or each fork's first collection would copy every page
            gc.enable()
            _fork_sessions(shell, confinement, runner)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
