"""Confines the current process, and all that it starts, with Linux's Landlock, seccomp and resource limits.

Landlock decides which files can be opened. seccomp refuses the system calls that Landlock does not cover.
Neither needs root, and neither can be undone.
"""

import ctypes
import errno
import os
import resource
import site
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil
import pyseccomp as seccomp
from py_landlock import AccessFs, Landlock, get_abi_version

import phmlib
from phmlib.classroom.running.job import Limits

_LANDLOCK_SCOPES_SIGNALS = 6  # Linux 6.12

_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/localtime", "/etc/fonts"]
_SYSTEM += ["/etc/mime.types", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu", "/dev/urandom"]
_READ_FILE = AccessFs.READ_FILE | AccessFs.EXECUTE

_REFUSED = [
    *("socket", "io_uring_setup"),  # the network, and local services
    *("setsid", "setpgid"),  # leaving the process group, which is how the runner finds and ends everything
    *("unshare", "setns", "ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd", "bpf"),
    *("setpriority", "ioprio_set", "sched_setscheduler", "sched_setattr", "sched_setparam"),
    *("keyctl", "add_key", "request_key", "inotify_add_watch", "fanotify_init"),
    *("shmget", "shmat", "shmctl", "msgget", "msgsnd", "msgrcv", "msgctl", "semget", "semop", "semctl"),
    *("mq_open", "mq_unlink", "memfd_create", "fallocate"),  # storage that no limit below would count
]
# Landlock leaves a file's mode, owner and times open to change. These report success, for `shutil.copy`.
_IGNORED = [
    *("chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat"),
    *("utime", "utimes", "futimesat", "utimensat"),
    *("setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
]
# Newer ways to do the same, by number because libseccomp may not know their names:
# fchmodat2, setxattrat, removexattrat and file_setattr.
_TOO_NEW = [452, 463, 466, 469]


def _around(path: Path, holes: Sequence[Path]) -> Iterator[Path]:
    """`path`, or its parts that hold none of `holes`: Landlock can only allow, never deny."""
    inside = [hole for hole in holes if hole.is_relative_to(path)]
    if not inside:
        yield path
    elif path not in inside:
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _around(child, inside)


def _file_rules(out_of_bounds: Sequence[Path]) -> Landlock:
    package = Path(phmlib.__file__).resolve().parent
    libraries = {Path(p).resolve() for p in (*site.getsitepackages(), site.getusersitepackages())}
    roots = {package, *libraries, *(Path(p).resolve() for p in (sys.prefix, sys.base_prefix, *_SYSTEM))}
    holes = [path.resolve() for path in (*out_of_bounds, package / "bundled")]
    holes += [library / "phmlib" / "bundled" for library in libraries]
    holes = [hole for hole in holes if hole.exists()]

    rules = Landlock(strict=False)
    for part in {part for root in roots if root.exists() for part in _around(root, holes)}:
        rules.add_path_rule(part, access=_READ_FILE | AccessFs.READ_DIR if part.is_dir() else _READ_FILE)
    # Importing lists these folders, even where a part of them is closed.
    rules.add_path_rule(*filter(Path.exists, {package, *libraries}), access=AccessFs.READ_DIR)
    return rules.add_path_rule(
        os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    )


def _restrict_system_calls(landlock_version: int) -> None:
    refuse = seccomp.ERRNO(errno.EPERM)
    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    for name in _REFUSED:
        calls.add_rule(refuse, name)
    for name in _IGNORED:
        calls.add_rule(seccomp.ERRNO(0), name)
    for number in _TOO_NEW:
        calls.add_rule(seccomp.ERRNO(errno.ENOSYS), number)
    for name in ("prlimit64", "sched_setaffinity"):  # allowed on process 0, which means oneself
        calls.add_rule(refuse, name, seccomp.Arg(0, seccomp.NE, 0))
    if landlock_version < _LANDLOCK_SCOPES_SIGNALS:
        for name in ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"):
            calls.add_rule(refuse, name, seccomp.Arg(0, seccomp.NE, os.getpid()))
        calls.add_rule(refuse, "pidfd_send_signal")
        # F_SETOWN, F_SETOWN_EX, FIOSETOWN and SIOCSPGRP have the kernel send the signal instead.
        for name, command in (("fcntl", 8), ("fcntl", 15), ("ioctl", 0x8901), ("ioctl", 0x8902)):
            calls.add_rule(refuse, name, seccomp.Arg(1, seccomp.MASKED_EQ, 0xFFFFFFFF, command))
    calls.load()


def _drop_capabilities() -> None:
    """Root could otherwise lift its own limits. The standard library has no capset(2)."""
    header = (ctypes.c_uint32 * 2)(0x20080522, 0)
    if ctypes.CDLL(None, use_errno=True).capset(header, (ctypes.c_uint32 * 6)()) != 0:
        raise OSError(ctypes.get_errno(), "could not drop capabilities")


def _cap(kind: int, most: int) -> None:
    already = resource.getrlimit(kind)[1]
    most = most if already == resource.RLIM_INFINITY else min(most, already)
    resource.setrlimit(kind, (most, most))


class Confinement:
    """Allows writing only in one folder, and reading only there and in Python's and the system's libraries.

    It is prepared once, in the warm process, and entered in each fork.
    """

    def __init__(self, out_of_bounds: Sequence[Path]) -> None:
        self._files = _file_rules(out_of_bounds)

    def enter(self, folder: Path, limits: Limits) -> None:
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(folder)
        os.environ["PIP_NO_INDEX"] = "1"  # or pip, started some other way, would keep trying the network
        _cap(resource.RLIMIT_AS, psutil.Process().memory_info().vms + limits.memory_mb * 2**20)
        _cap(resource.RLIMIT_FSIZE, limits.file_mb * 2**20)
        _cap(resource.RLIMIT_CORE, 0)
        self._files.allow_read_write(folder).add_path_rule(folder, access=AccessFs.REFER).apply()
        _cap(resource.RLIMIT_NOFILE, 256)
        _drop_capabilities()
        _restrict_system_calls(get_abi_version())
