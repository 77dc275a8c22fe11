"""The package carries the course when it is installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from phmlib.classroom.notebooks import files_in
from tests.truth import ROOT

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def wheel(tmp_path):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT], check=True)
    (built,) = tmp_path.glob("*.whl")
    assert not any("checkpoint" in name or "pycache" in name for name in zipfile.ZipFile(built).namelist())
    return str(built)


def git_url(tmp_path):
    repository = tmp_path / "repository"
    shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "The course", "--no-gpg-sign"]):
        subprocess.run([*git, *step], check=True)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("origin", [wheel, git_url])
def test_start_and_init_work_from_an_installed_copy(origin, tmp_path):
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, origin(tmp_path)], check=True)
    (site / "phmlib/bundled/course/installed.txt").write_text("only the installed copy has this")
    for arguments in (["start", "student", "--no-launch"], ["init", "teacher"]):
        environment = os.environ | {"PYTHONPATH": str(site)}
        subprocess.run(
            [sys.executable, site / "bin/phm", *arguments], cwd=tmp_path, env=environment, check=True
        )
        assert (tmp_path / arguments[1] / "course/installed.txt").exists()
        assert "| $X$, $x$ |" in (tmp_path / arguments[1] / "docs/notation.md").read_text("utf-8")
    assert files_in(tmp_path / "student/assignments") == files_in(ROOT / "release")
    assert files_in(tmp_path / "teacher/source") == files_in(ROOT / "source")
    assert (site / "phmlib/classroom/jupyter/labconfig/page_config.json").exists()


def test_every_pinned_package_installs_on_the_oldest_python():
    """Debian 12 has 3.11.2, and some packages ask for a later 3.11."""
    installed = {(canonicalize_name(each.name), each.version): each for each in metadata.distributions()}
    checked = 0
    for line in (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        pin = Requirement(line)
        package = installed.get((canonicalize_name(pin.name), str(pin.specifier).removeprefix("==")))
        if package and (pin.marker is None or pin.marker.evaluate({"python_full_version": "3.11.0"})):
            assert "3.11.0" in SpecifierSet(package.metadata.get("Requires-Python", "")), line
            checked += 1
    assert checked
