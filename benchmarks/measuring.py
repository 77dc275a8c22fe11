"""Times a command as a user would run it."""

import compileall
import os
import subprocess
import sysconfig
import time
from pathlib import Path

import phmlib

SCRIPTS = Path(sysconfig.get_path("scripts"))
# Without bytecode every import is about twice as slow, which would flatter us beside a cold kernel.
compileall.compile_dir(Path(phmlib.__file__).parent, quiet=1)


def seconds(folder: Path, program: str, *arguments: object, check: bool = True) -> float:
    """Wall-clock time of one of this environment's programs, run in `folder`."""
    environment = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    command = [SCRIPTS / program, *map(str, arguments)]
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=check)
    return time.perf_counter() - began
