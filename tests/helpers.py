"""Ways to act as a user does."""

import io
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from copy import deepcopy
from unittest.mock import patch

import pytest

from phmlib.classroom import initialise
from phmlib.classroom.course import Course
from phmlib.classroom.notebooks import grade_id, is_answer, notebook_bytes, read_notebook
from tests.truth import ROOT

ASSIGNMENT = "02a-summaries"
NOTEBOOK = "02a-exercises.ipynb"
SCRIPTS = sysconfig.get_path("scripts")


def command(folder, program, *arguments, succeeds=True, **environment):
    """Run `phm` or `nbgrader` in `folder`, and return all that it printed."""
    result = subprocess.run(
        [os.path.join(SCRIPTS, program), *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"PATH": SCRIPTS + os.pathsep + os.environ["PATH"]} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )
    assert (result.returncode == 0) == succeeds, result.stdout
    return result.stdout


def small_course(folder):
    """What `phm init` makes, with one assignment in place of them all."""
    bundle = folder.with_name("bundle")
    for part in ("source", "release", "solutions"):
        shutil.copytree(ROOT / part / ASSIGNMENT, bundle / part / ASSIGNMENT)
    shutil.copytree(ROOT / "course/2-descriptors", bundle / "course/2-descriptors")
    shutil.copy(ROOT / "nbgrader_config.py", bundle)
    with patch.object(initialise, "BUNDLE", bundle):
        initialise.initialise(folder)
    return Course.find(folder)


def cell_named(notebook, name):
    return next(cell for cell in notebook["cells"] if grade_id(cell) == name)


def new_cell(source, kind="code"):
    extras = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source, **extras}


def blank(assignment=ASSIGNMENT, root=ROOT):
    return read_notebook(next((root / "release" / assignment).glob("*.ipynb")))


def solved(assignment=ASSIGNMENT, root=ROOT):
    """The released notebook with the model answers typed in."""
    source = read_notebook(next((root / "source" / assignment).glob("*.ipynb")))
    notebook = blank(assignment, root)
    for cell in filter(is_answer, notebook["cells"]):
        cell["source"] = cell_named(source, grade_id(cell))["source"]
    return notebook


def answering(notebook, **answers):
    notebook = deepcopy(notebook)
    for name, source in answers.items():
        cell_named(notebook, name)["source"] = source
    return notebook


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(notebook_bytes(notebook))
    return path


def zipped(files, day=1):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2027, 2, day, 12, 0, 0)), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def snapshot(page, name):
    if folder := os.environ.get("PHM_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="student code is confined only on Linux")
