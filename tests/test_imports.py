"""Imports go one way, and the statistics stand alone."""

import ast
import subprocess
import sys

import pytest

from tests.truth import ROOT

MAY_IMPORT = {
    "cli": {"terminal", "classroom"},
    "terminal": {"classroom"},
    "classroom": {"exercises"},
    "exercises": set(),
    "explorers": {"statistics", "datasets"},
    "datasets": {"statistics"},
    "statistics": set(),
}


def layer(name):
    return name if name in MAY_IMPORT else "statistics"


def imports_by_layer():
    """Each file's layer, with each dotted name that it imports; `from a import b` counts as a.b."""
    for path in (ROOT / "phmlib").rglob("*.py"):
        own = layer(path.relative_to(ROOT / "phmlib").parts[0].removesuffix(".py"))
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                start = node.module.split(".") if isinstance(node, ast.ImportFrom) else []
                yield from ((path, own, start + alias.name.split(".")) for alias in node.names)


def test_imports_go_one_way():
    for path, own, (top, *rest) in imports_by_layer():
        if top == "phmlib" and rest:
            assert layer(rest[0]) in MAY_IMPORT[own] | {own}, (path, rest)


def test_the_statistics_need_only_numpy_and_scipy():
    for path, own, (top, *_) in imports_by_layer():
        if own == "statistics" and path.name not in ("__init__.py", "progress_bar.py"):
            assert top in {"phmlib", "numpy", "scipy", *sys.stdlib_module_names}, (path, top)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from phmlib import *", {"matplotlib", "ipywidgets", "nbgrader"}),
        ("import phmlib.cli, phmlib.classroom.progress", {"numpy", "nbgrader"}),
    ],
)
def test_nothing_heavy_is_loaded_early(code, unwanted):
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], text=True
    )
    assert not unwanted & set(loaded.split())
