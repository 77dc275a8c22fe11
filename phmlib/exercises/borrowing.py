"""Notices an answer that gets `phmlib`, the answer key, to do the work.

This is a tutor's nudge and no security barrier: a student who wants to can copy the library's source.
"""

import ast
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from types import FrameType, ModuleType
from typing import Any

from phmlib.exercises.exercise import Exercise

_FREE_TO_USE = ("phmlib.datasets", "phmlib.explorers", "phmlib.exercises")
# What the lessons use on every page, so that no student would think of it as the answer.
_EVERYDAY = {
    "phmlib.distributions": {"normal", "exponential", "weibull", "rayleigh", "lognormal", "beta"},
    "phmlib.descriptors": {"mean", "median", "variance", "sd"},
}


def _is_key(exercise: Exercise, module: object, name: str) -> bool:
    """Whether calling this function of this module is borrowing the answer."""
    if not isinstance(module, str) or not module.startswith("phmlib.") or module.startswith(_FREE_TO_USE):
        return False

    def among(functions: Iterable[Callable[..., Any]]) -> bool:
        return any((f.__module__, getattr(f, "__name__", "")) == (module, name) for f in functions)

    if among(exercise.may_use):
        return False
    return name not in _EVERYDAY.get(module, ()) or among([exercise.key, *exercise.may_not_use])


@contextmanager
def watching_calls(exercise: Exercise, inputs: Iterable[Any]) -> Iterator[list[str]]:
    """Collect the names of the key's functions called inside this block.

    Permitted tools, functions given as inputs, and the methods of results may call whatever they need.
    """
    given = {getattr(value, "__code__", None) for value in inputs}
    key_code = getattr(exercise.key, "__code__", None)
    borrowed: list[str] = []
    inside: FrameType | None = None

    def notice(frame: FrameType, event: str, _argument: Any) -> None:
        nonlocal inside
        if inside is None and event == "call":
            code, module = frame.f_code, frame.f_globals.get("__name__")
            if code in given:
                inside = frame
            elif str(module).startswith("phmlib."):
                inside = frame
                if code.co_qualname.isidentifier() and _is_key(exercise, module, code.co_name):
                    borrowed.append(f"phmlib's {code.co_name}")
            elif code is key_code:
                inside = frame
                borrowed.append("checks.py")
        elif event == "return" and frame is inside:
            inside = None

    previous = sys.getprofile()
    sys.setprofile(notice)
    try:
        yield borrowed
    finally:
        sys.setprofile(previous)


def _resolve(node: ast.expr, namespace: Mapping[str, Any]) -> Any:
    if isinstance(node, ast.Name):
        return namespace.get(node.id)
    if isinstance(node, ast.Attribute) and isinstance(owner := _resolve(node.value, namespace), ModuleType):
        return getattr(owner, node.attr, None)
    return None


def _statements(cells: Iterable[str]) -> list[ast.stmt]:
    statements = []
    for cell in cells:
        try:
            statements += ast.parse(cell).body
        except (SyntaxError, ValueError):
            continue  # it never ran, so it set nothing
    return statements


def borrowed_for_value(exercise: Exercise, namespace: Mapping[str, Any]) -> str | None:
    """The key function that the variable's value came from, found by reading IPython's history backwards.

    Only statements that feed the variable count, so comparing one's own answer with `phmlib` is fine.
    """
    wanted = {exercise.name}
    for statement in reversed(_statements(namespace.get("_ih", ()))):
        if isinstance(statement, ast.FunctionDef):
            sets = {statement.name}
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            sets = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        else:
            continue
        if not sets & wanted:
            continue
        wanted -= sets
        nodes = list(ast.walk(statement))
        local = {node.arg for node in nodes if isinstance(node, ast.arg)}
        for node in nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in local:
                wanted.add(node.id)
            if isinstance(node, ast.Call):
                called: Callable[..., Any] = _resolve(node.func, namespace)
                name = getattr(called, "__name__", "")
                if _is_key(exercise, getattr(called, "__module__", None), name):
                    return f"phmlib's {name}"
    return None
