"""Rebuilds a submission from the trusted assignment and the student's own cells."""

import re
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from phmlib.classroom.code import modules_imported, names_set, parse
from phmlib.classroom.matching import match, same_text
from phmlib.classroom.notebooks import (
    AS_GIVEN,
    Cell,
    Notebook,
    cell_label,
    code_cells,
    grade_id,
    is_answer,
    is_locked,
    is_test,
    marks,
    steps,
    text_stamp,
)
from phmlib.classroom.running.runner import Job

# Links are rewritten in a workspace or a handout, which is no edit of the student's.
_LINK_PARTS = re.compile(r"\[|\]\([^)]*\)| \(from your instructor\)")
SAME_ASSIGNMENT = 0.3  # the least `resemblance` of a copy; different assignments share a cell or two


def names_answered(notebook: Notebook) -> set[str]:
    """The names that its answer cells set."""
    cells = code_cells(notebook["cells"])
    return {name for cell in cells if is_answer(cell) for name in names_set(cell["source"])}


@dataclass(frozen=True)
class Template:
    """One notebook of an assignment: as `released`, as `graded`, and, where it is known, as `solved`."""

    released: Notebook
    graded: Notebook
    solved: Notebook | None = None

    @cached_property
    def names_in_blanks(self) -> list[set[str]]:
        """For each cell, the names that it sets as released, if it is an answer."""
        return [names_set(cell["source"]) if is_answer(cell) else set() for cell in self.released["cells"]]

    @cached_property
    def answer_names(self) -> set[str]:
        """The names that the student is meant to set."""
        return names_answered(self.solved or self.released)

    @cached_property
    def imports(self) -> set[str]:
        cells = code_cells(self.graded["cells"])
        return {module for cell in cells for module in modules_imported(cell["source"])}

    def job(self, cells: Sequence[Cell], folder: Path, trusted_folder: Path) -> Job:
        """Run rebuilt `cells` in `folder`. The assignment's own modules are those in `trusted_folder`."""
        own = [module for module in self.imports if (trusted_folder / f"{module}.py").is_file()]
        return Job(steps(cells), folder, answers=self.answer_names, modules=own)


@dataclass(frozen=True)
class Rebuilt:
    """The cells to grade, what had to be repaired, and the repairs that a person should confirm."""

    cells: list[Cell]
    repairs: list[str]
    doubts: list[str]


def _own_cell(cell: Cell, position: int) -> Cell:
    """The student's text and nothing else: no tags, no outputs, no claim to points."""
    own = {"cell_type": cell["cell_type"], "id": f"own-{position}", "metadata": {}, "source": cell["source"]}
    if cell["cell_type"] == "code":
        return own | {"execution_count": None, "outputs": []}
    return own | ({"attachments": cell["attachments"]} if isinstance(cell.get("attachments"), dict) else {})


def _describe(cell: Cell) -> str:
    kind = "answer" if is_answer(cell) else "test" if is_test(cell) else "cell"
    return f"{kind} {cell_label(cell, 30)}"


class _Rebuild:
    def __init__(self, template: Template, submitted: Sequence[Cell]) -> None:
        self.template, self.submitted = template, submitted
        self.released: list[Cell] = template.released["cells"]
        self.matches = match(self.released, submitted, template.names_in_blanks)
        self.repairs: list[str] = []
        self.doubts = [
            f"several cells could be {_describe(self.released[slot])}" for slot in self.matches.guessed
        ]
        self.chosen = {slot: self._choose(slot) for slot, copies in enumerate(self.matches.copies) if copies}

    def _edited(self, slot: int, position: int) -> bool:
        theirs = self.submitted[position]
        is_as_given = theirs["metadata"].get(AS_GIVEN) == text_stamp(theirs["source"])
        return not is_as_given and not same_text(theirs["source"], self.released[slot]["source"])

    def _choose(self, slot: int) -> int:
        """Of duplicate answers, the one that its check saw when the student ran the notebook."""
        copies = self.matches.copies[slot]
        worked = [position for position in copies if self._edited(slot, position)]
        if len(copies) > 1:
            self.repairs.append(f"{_describe(self.released[slot])} was duplicated")
        if is_locked(self.released[slot]) or not worked:
            return copies[0]
        later = range(slot + 1, len(self.released))
        checks = (self.matches.copies[s] for s in later if is_test(self.released[s]))
        check = next(checks, None) or [len(self.submitted)]
        before_check = [position for position in worked if position < check[0]]
        return before_check[-1] if before_check and self.released[slot]["cell_type"] == "code" else worked[0]

    def _added_to(self, slot: int, position: int) -> str:
        """An answer that was typed into a question or a test, in an editor that ignores the lock."""
        original, theirs = self.released[slot], self.submitted[position]
        if not self._edited(slot, position) or self._is_older_release(slot):
            return ""
        given = {_LINK_PARTS.sub("", line).strip() for line in original["source"].splitlines()}
        added = "\n".join(
            line for line in theirs["source"].splitlines() if _LINK_PARTS.sub("", line).strip() not in given
        )
        return added if not is_test(original) or names_set(added) & self.template.answer_names else ""

    def own_cells(self) -> dict[int, list[Cell]]:
        """The student's extra cells, under the assignment's cell that each follows (-1 for the top)."""
        slot_of = {position: slot for slot, copies in enumerate(self.matches.copies) for position in copies}
        following: dict[int, list[Cell]] = defaultdict(list)
        anchor = -1
        for position, cell in enumerate(self.submitted):
            slot = slot_of.get(position)
            if slot is None:
                keep = bool(cell["source"].strip())
                if keep and grade_id(cell):
                    self.repairs.append(
                        f"{_describe(cell)} is not from this assignment; kept as an extra cell"
                    )
            else:
                original, is_chosen = self.released[slot], self.chosen[slot] == position
                anchor = slot if is_chosen else anchor
                # An import added to a locked set-up cell is the student's work; a changed test is not.
                can_add_to = original["cell_type"] == "code" and not is_test(original)
                keep = self._edited(slot, position) and (can_add_to if is_locked(original) else not is_chosen)
                if is_locked(original) and not keep and (added := self._added_to(slot, position)):
                    # An answer typed into a test has to run before it.
                    following[slot - is_test(original)].append(_own_cell(cell | {"source": added}, position))
            if keep:
                following[anchor].append(_own_cell(cell, position))
        return following

    def cell(self, slot: int, following: dict[int, list[Cell]]) -> Cell:
        """The trusted cell, holding the student's text where that is theirs to write."""
        cell: Cell = deepcopy(dict(self.template.graded["cells"][slot]))
        matters = cell["cell_type"] == "code" or is_answer(cell)
        if slot not in self.chosen:
            if matters:
                self.repairs.append(f"{_describe(cell)} was missing")
            if is_answer(cell) and cell["cell_type"] == "code" and self._set_elsewhere(slot):
                cell["source"] = "# This cell was missing. The answer is in a cell of the student's own."
        else:
            theirs = self.submitted[self.chosen[slot]]
            if not is_locked(cell):
                if self._edited(slot, self.chosen[slot]):
                    cell["source"] = theirs["source"]
                if cell["cell_type"] == "markdown" and isinstance(theirs.get("attachments"), dict):
                    cell["attachments"] = theirs["attachments"]
            elif matters and self._edited(slot, self.chosen[slot]) and not self._is_older_release(slot):
                self.repairs.append(f"{_describe(cell)} was edited")
            if matters and theirs["cell_type"] != cell["cell_type"]:
                self.repairs.append(f"{_describe(cell)} had been changed to {theirs['cell_type']}")
        if is_answer(cell) and cell["cell_type"] == "markdown":
            self._gather_prose(cell, slot, following)
        if slot not in self.chosen and is_answer(cell) and cell["source"] == self.released[slot]["source"]:
            self.doubts.append(
                f"{_describe(cell)} counts as blank: it was deleted, or the handout is an older one"
            )
        return cell

    def _is_older_release(self, slot: int) -> bool:
        """Whether the instructor has changed this cell since the student fetched it."""
        cells = (self.submitted[self.chosen[slot]], self.released[slot])
        theirs, ours = (marks(cell).get("checksum") for cell in cells)
        return theirs is not None and theirs != ours

    def _set_elsewhere(self, slot: int) -> bool:
        """A restored blank must not override an answer that is in another cell."""
        names = self.template.names_in_blanks[slot] or self.template.answer_names
        return any(names & names_set(cell["source"]) for cell in code_cells(self.submitted))

    def _gather_prose(self, cell: Cell, slot: int, following: dict[int, list[Cell]]) -> None:
        """A written answer typed beside the untouched placeholder would otherwise score 0 unread."""
        if not same_text(cell["source"], self.released[slot]["source"]):
            return
        graded = [s for s, other in enumerate(self.released) if is_answer(other) or is_test(other)]
        first = max((s + 1 for s in graded if s < slot), default=0)
        last = slot if graded[-1] > slot else len(self.released)
        texts = []
        for anchor in range(first, last + 1):
            for own in list(following[anchor]):
                if own["cell_type"] != "code":
                    cell.setdefault("attachments", {}).update(own.get("attachments", {}))
                    following[anchor].remove(own)
                # Prose may be in a code cell, which is the kind that JupyterLab adds.
                texts += [own["source"]] * (
                    own["cell_type"] != "code" or anchor == slot or not parse(own["source"]).body
                )
        if texts:
            cell["source"] = "\n\n".join(texts)
            self.repairs.append(f"{_describe(cell)} was written in another cell")


def rebuild(template: Template, submission: Notebook) -> Rebuilt:
    """The assignment's cells in their order, with the student's answers and extra cells in place."""
    work = _Rebuild(template, submission["cells"])
    following = work.own_cells()
    trusted = [work.cell(slot, following) for slot in range(len(work.released))]
    cells = following[-1] + [cell for slot, own in enumerate(trusted) for cell in (own, *following[slot])]
    if list(work.chosen.values()) != sorted(work.chosen.values()):
        work.repairs.append("cells were out of order")
    if any(grade_id(work.released[s]) != grade_id(work.submitted[p]) for s, p in work.chosen.items()):
        work.repairs.append("cells had lost their metadata, and were matched by id or content")
    return Rebuilt(cells, work.repairs, work.doubts)


def resemblance(template: Template, notebook: Notebook) -> float:
    """The share of the assignment's cells that `notebook` has, by id or by text."""
    ids = {(grade_id(cell), marks(cell).get("checksum")) for cell in notebook["cells"] if grade_id(cell)}
    names = {grade_id(cell) for cell in notebook["cells"]} | {
        str(cell.get("id")) for cell in notebook["cells"]
    }
    texts = {tuple(cell["source"].split()) for cell in notebook["cells"]}
    cells = template.released["cells"]
    scores = (
        1.0
        if tuple(cell["source"].split()) in texts or (grade_id(cell), marks(cell).get("checksum")) in ids
        else 0.5 * bool((grade_id(cell) or cell.get("id")) in names - {""})
        for cell in cells
    )
    return sum(scores) / max(len(cells), 1)
