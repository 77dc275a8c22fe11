"""Runs the cells of a notebook in order, and carries on past a cell that hangs or kills its process."""

import json
import secrets
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any, Self

from phmlib.classroom.running.job import Limits, Outcome, Role, Step
from phmlib.classroom.running.launcher import Launcher, RunnerError
from phmlib.classroom.running.watchdog import Watchdog


@dataclass(frozen=True)
class Job:
    """Cells to run in `folder`.

    `answers` are the names that the student is meant to define, and `modules` the assignment's own files that
    its cells import: see `Trusted`.
    """

    steps: Sequence[Step]
    folder: Path
    limits: Limits = field(default_factory=Limits)
    answers: Collection[str] = ()
    modules: Collection[str] = ()
    environment: Mapping[str, str] = field(default_factory=dict)


def _ask(requests: IO[bytes], replies: IO[bytes], request: dict[str, Any], most_chars: int) -> Any:
    """Send a request and read its reply, or None if the session has died or talks nonsense."""
    try:
        requests.write(json.dumps(request).encode() + b"\n")
        requests.flush()
        return json.loads(replies.readline(most_chars))
    except (OSError, ValueError, RecursionError):
        return None


def _as_outcome(reply: Any, ticket: str) -> Outcome | None:
    kinds = {
        "completed": bool,
        "outputs": list,
        "value": float | bool | None,
        "verdict": dict,
        "stopped": str,
    }
    if not isinstance(reply, dict) or reply.pop("ticket", None) != ticket or reply.keys() != kinds.keys():
        return None
    return Outcome(**reply) if all(isinstance(reply[name], kinds[name]) for name in kinds) else None


def why_not_confinable() -> str | None:
    """What this machine lacks for confining a notebook, if anything."""
    if sys.platform != "linux":
        return "it needs Linux"
    try:
        import pyseccomp  # noqa: F401 (it fails without the system's libseccomp)
        from py_landlock import get_abi_version

        version = get_abi_version()
    except Exception as error:
        return f"it needs Landlock and libseccomp ({error})"
    # Before version 3, Landlock let any file be truncated.
    return None if version >= 3 else "it needs Linux 6.2 or newer"


def _stopped_by(reason: str) -> Outcome:
    """The outcome of a cell that did not get to report its own."""
    message = f"This cell {reason}."
    error = {"output_type": "error", "ename": "CellStopped", "evalue": message, "traceback": [message]}
    return Outcome(outputs=[error], stopped=reason)


def _remove(path: Path) -> None:
    if stat.S_ISDIR(path.lstat().st_mode):
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink()


class Runner:
    """Runs one job at a time. Use it in a `with` block, and one to a thread.

    With `out_of_bounds`, jobs are confined: they write only in their folder and read none of those paths.
    It takes over a `launcher` that was started ahead of time, or else starts its own.
    """

    def __init__(
        self,
        preload: Collection[str] = (),
        out_of_bounds: Sequence[Path] | None = None,
        launcher: Launcher | None = None,
    ) -> None:
        self._confined = out_of_bounds is not None
        self._launcher = launcher or Launcher(for_strangers=self._confined)
        self._launcher.prepare(preload, out_of_bounds)
        self.folder = self._launcher.folder
        self._watchdog: Watchdog | None = None
        self._cancelled = False

    @contextmanager
    def scratch(self, files: Mapping[Path, bytes]) -> Iterator[Path]:
        """A folder for one job, holding only `files`. It is removed after the block."""
        with tempfile.TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True) as name:
            folder = Path(name)
            for file, content in files.items():
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (folder / file).write_bytes(content)
            yield folder

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self._launcher.close()

    def cancel(self) -> None:
        """From another thread, make the running job and any later one raise KeyboardInterrupt."""
        self._cancelled = True
        if watchdog := self._watchdog:
            watchdog.kill()

    def _run_until_it_dies(self, job: Job, outcomes: list[Outcome], deadline: float) -> None:
        """Replay the cells that are safe to, then extend `outcomes` as far as one session gets."""
        setup = {
            "folder": str(job.folder),
            "limits": asdict(job.limits),
            "answers": sorted(job.answers),
            "modules": sorted(job.modules),
            "environment": dict(job.environment),
        }
        room = 6 * job.limits.notebook_output_chars  # JSON spends up to six characters on one
        with self._launcher.session() as (pid, requests, replies):
            self._watchdog = watchdog = Watchdog(pid, job.limits, job.folder if self._confined else None)
            watchdog.start()
            try:
                if _ask(requests, replies, setup, 100) is None and not self._cancelled:
                    raise RunnerError(
                        "The process that runs the notebook failed to start. See the error above."
                    )
                for index, step in enumerate(job.steps):
                    replaying = index < len(outcomes)
                    if replaying and outcomes[index].stopped:
                        continue
                    if time.monotonic() > deadline or self._cancelled:
                        return
                    ticket = secrets.token_hex(8)
                    watchdog.start_cell()
                    outcome = _as_outcome(
                        _ask(requests, replies, {**asdict(step), "ticket": ticket}, room), ticket
                    )
                    if outcome is None:
                        death = _stopped_by(watchdog.reason or "crashed Python")
                        if not replaying:
                            outcomes.append(death)
                        elif step.role is Role.TEST:  # the points that it earned stand
                            outcomes[index].stopped = death.stopped
                        else:
                            outcomes[index] = death
                        return
                    if not replaying:
                        outcomes.append(outcome)
                        room = max(room - len(json.dumps(outcome.outputs)), 200_000)
            finally:
                self._watchdog = None
                watchdog.finish()

    def run(self, job: Job) -> list[Outcome]:
        """One outcome for each step. After a crash, the notebook is run again without the cell at fault."""
        outcomes: list[Outcome] = []
        deadline = time.monotonic() + job.limits.notebook_seconds
        given = set(job.folder.iterdir())
        while len(outcomes) < len(job.steps) and time.monotonic() < deadline:
            if self._confined:  # what the last session wrote would count against this one
                for path in set(job.folder.iterdir()) - given:
                    _remove(path)
            self._run_until_it_dies(job, outcomes, deadline)
            if self._cancelled:
                raise KeyboardInterrupt
        late = f"was not reached within the notebook's {job.limits.notebook_seconds:g} s"
        return outcomes + [_stopped_by(late) for _ in job.steps[len(outcomes) :]]
