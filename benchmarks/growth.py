"""Times each public function of the library at its usual size and at ten times that, with its peak memory.

Run as `python benchmarks/growth.py [WORD...]`, for the jobs whose labels hold a word, or for all. Work that is
proportional to the size grows 10-fold; the target of 20-fold leaves room for sorting and for the cache.
"""

import inspect
import os
import sys
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or small jobs would get one core and large jobs two

import growth_core
import growth_later
from table import record

import phmlib

JOBS = growth_core.JOBS | growth_later.JOBS
MOST_GROWTH = 20
# Below these, the processor's cache and Python's own bookkeeping decide the figure.
LEAST_SECONDS, LEAST_BYTES = 1e-4, 100_000


def public_functions() -> Iterator[str]:
    for name in phmlib.__all__:
        value = getattr(phmlib, name)
        if inspect.isfunction(value):
            yield name
        elif inspect.ismodule(value):
            for inner, function in inspect.getmembers(value, inspect.isfunction):
                if function.__module__.startswith(value.__name__) and not inner.startswith("_"):
                    yield f"{name}.{inner}"


def cost(call: Callable[[], Any]) -> tuple[float, int]:
    """The quickest run's seconds, and the peak of the memory allocated."""
    first = timeit.timeit(call, number=1)
    seconds = min(timeit.repeat(call, number=1, repeat=min(30, 2 + int(0.1 / first))))
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return max(seconds, LEAST_SECONDS), max(peak, LEAST_BYTES)


def main(*words: str) -> None:
    covered = {label.split()[0].rstrip(",") for label in JOBS} | growth_core.FIXED | growth_later.FIXED
    if missing := set(public_functions()) - covered:
        sys.exit(f"Give each of these a job, or list it as FIXED: {', '.join(sorted(missing))}.")
    for label, (usual, prepare) in JOBS.items():
        if not words or any(word in label for word in words):
            (time, memory), (more_time, more_memory) = cost(prepare(usual)), cost(prepare(10 * usual))
            detail = f"n = {usual:,}: {1000 * time:.2f} ms, then {1000 * more_time:.2f} ms"
            record(
                "Growth of time at ten times the size", label, more_time / time, MOST_GROWTH, "fold", detail
            )
            detail = f"{memory / 1e6:.1f} MB, then {more_memory / 1e6:.1f} MB"
            record(
                "Growth of memory at ten times the size",
                label,
                more_memory / memory,
                MOST_GROWTH,
                "fold",
                detail,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
