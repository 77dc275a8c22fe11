import json
import re
import shutil

import pytest

from phmlib.classroom import CourseError
from phmlib.classroom.notebooks import read_notebook
from phmlib.classroom.workspace import RECORD, refresh
from tests.helpers import ASSIGNMENT, NOTEBOOK, answering, blank, new_cell, save
from tests.truth import ROOT

MINE = f"assignments/{ASSIGNMENT}/{NOTEBOOK}"


@pytest.fixture
def bundle(tmp_path):
    """A small course that can be upgraded."""
    shutil.copytree(ROOT / "release" / ASSIGNMENT, tmp_path / "bundle/release" / ASSIGNMENT)
    return tmp_path / "bundle"


def upgrade(bundle, words="A new exercise."):
    notebook = blank(root=bundle)
    notebook["cells"].append(new_cell(words, "markdown"))
    save(notebook, bundle / "release" / ASSIGNMENT / NOTEBOOK)


def test_an_upgrade_adds_what_is_new_and_refreshes_what_was_only_run(bundle, tmp_path):
    refresh(tmp_path, bundle)
    only_run = read_notebook(tmp_path / MINE)
    only_run["cells"][2]["execution_count"] = 7
    only_run["cells"].append(new_cell(""))
    saved = save(only_run, tmp_path / MINE).read_bytes()
    assert not refresh(tmp_path, bundle).refreshed and (tmp_path / MINE).read_bytes() == saved
    upgrade(bundle)
    save(blank(), bundle / "course/new.ipynb")
    done = refresh(tmp_path, bundle)
    assert (done.added, done.refreshed) == (["course/new.ipynb"], [MINE])
    assert "A new exercise." in (tmp_path / MINE).read_text(encoding="utf-8")


@pytest.mark.parametrize("record_survives", [True, False])
@pytest.mark.parametrize("readable", [True, False])
def test_work_is_never_written_over(bundle, tmp_path, record_survives, readable):
    refresh(tmp_path, bundle)
    work = save(answering(blank(), bar_height="bar_height = 1"), tmp_path / MINE).read_bytes()
    work = work if readable else work[:900]
    (tmp_path / MINE).write_bytes(work)
    if not record_survives:
        (tmp_path / RECORD).unlink()
    upgrade(bundle)
    beside = (tmp_path / MINE).with_name(refresh(tmp_path, bundle).kept[MINE])
    assert not refresh(tmp_path, bundle).kept
    beside.write_text("more work")
    upgrade(bundle, "Another.")
    assert refresh(tmp_path, bundle).kept == {MINE: "02a-exercises-new2.ipynb"}
    assert (tmp_path / MINE).read_bytes() == work and beside.read_text() == "more work"


def test_renaming_a_notebook_brings_a_clean_copy(bundle, tmp_path):
    refresh(tmp_path, bundle)
    (tmp_path / MINE).rename(tmp_path / "mine.ipynb")
    assert refresh(tmp_path, bundle).added == [MINE]


@pytest.mark.parametrize(("record", "remedy"), [("{", "Delete it"), (json.dumps({"format": 2}), "Upgrade")])
def test_an_unreadable_record_is_explained(bundle, tmp_path, record, remedy):
    refresh(tmp_path, bundle)
    (tmp_path / RECORD).write_text(record)
    with pytest.raises(CourseError, match=remedy):
        refresh(tmp_path, bundle)


def test_the_source_folder_is_not_a_workspace():
    with pytest.raises(CourseError, match="folder of your own"):
        refresh(ROOT)


def test_every_link_resolves_in_the_workspace_and_in_the_repository(tmp_path):
    refresh(tmp_path)
    pages = [*tmp_path.rglob("*.ipynb"), *tmp_path.rglob("*.md"), *ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    pages += [
        path
        for name in ("course", "source", "release", "solutions")
        for path in ROOT.glob(f"{name}/**/*.ipynb")
    ]
    links = [
        (page, target)
        for page in pages
        if ".ipynb_checkpoints" not in page.parts
        for target in re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 40
    assert [(str(page), target) for page, target in links if not (page.parent / target).exists()] == []
    welcome = {target.rpartition("/")[2] for page, target in links if page.name == "welcome.ipynb"}
    assert welcome >= {path.name for path in tmp_path.glob("*/*/*.ipynb")}
