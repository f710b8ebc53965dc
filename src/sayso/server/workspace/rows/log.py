"""The one way to write a label: add an entry to the log. A row's cells are what its standing entries add up to.

Undoing an action takes its entries out of that sum, so a cell that someone has answered since stays as it is.
Call whatever writes inside `projects.locked`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sayso.schema import Origin, Task
from sayso.serialization import from_json
from sayso.server.workspace.models import UNSET, Action, ActionKind, LogEntry, Project, Split, Upload
from sayso.server.workspace.rows import writing
from sayso.server.workspace.rows.cells import Cells, Edit, Merge
from sayso.server.workspace.storage import chunks

# The entries of other actions only tell what followed from a merge or an undo, for the row's history.
ANSWERING = (ActionKind.EDIT, ActionKind.UPLOAD, ActionKind.EARLIER)
RETIRING = (ActionKind.MERGE, ActionKind.DELETE)

Entries = Sequence[tuple[Action, Edit]]


@dataclass(frozen=True)
class Step:
    """An entry of a row's history, in present names. A change is (question, answer before, answer after)."""

    action: Action
    changes: list[tuple[str, str | None, str | None]] = field(default_factory=list)
    moved: tuple[str, str] | None = None
    reworded: bool = False


def begin(project: Project, kind: ActionKind, **fields: Any) -> Action:
    return project.actions.create(kind=kind, who=project.actor, **fields)


def record(project: Project, edits: Mapping[int, Edit], upload: Upload | None = None) -> None:
    """Make these edits, by the row's id, as one action. An upload's are by the file's own names, merged or not."""
    if not (edits or upload):
        return
    log = Log(project)
    if upload:
        action = begin(project, ActionKind.UPLOAD, upload=upload, details={"merges": list(log.standing)})
    else:
        made = [term.key for term in project.vocabulary.terms[project.terms_when_locked :]]
        action = begin(project, ActionKind.EDIT, details={"labels": made} if made else {})
    _append(action, edits)
    for ids in chunks(edits):
        writing.store_cells(project, log.cells(ids))


def recompute(project: Project, ids: Iterable[int], cause: Action) -> int:
    """Bring rows into line after a merge or an undo, and log what that changed. How many rows did it change?"""
    log, consequences = Log(project), {}
    for chunk in chunks(ids):
        entries = log.entries(chunk)
        after = {row: log.summed(entries[row]) for row in chunk}
        for row in chunk:
            before = Cells()
            for action, edit in entries[row]:
                before.apply(log.as_it_was(action, edit))
            if difference := before.edit_to(after[row]):
                consequences[row] = difference
        writing.store_cells(project, after)
    _append(cause, consequences)
    return len(consequences)


def history(project: Project, row_id: int) -> list[Step]:
    """Oldest first."""
    vocabulary, cells, steps = project.vocabulary, Cells(), []
    name, log = vocabulary.answer_name, Log(project)
    for action, written in log.entries([row_id])[row_id]:
        edit = log.as_it_was(action, written)
        before, side = {question: cells.value(question) for question in edit.asked}, cells.side
        cells.apply(edit)
        changes = [
            (vocabulary.question_name(question), name(value), name(cells.value(question)))
            for question, value in before.items()
            # A classifier has too many absent labels to list.
            if (value, cells.value(question)) != (None, UNSET) or project.task == Task.REVIEW or len(before) == 1
            if value != cells.value(question) or action.kind != ActionKind.UPLOAD
        ]
        moved = (side or Split.UNLABELLED.value, cells.side) if cells.side != side else None
        steps.append(Step(action, sorted(changes, key=lambda change: change[0]), moved, edit.replaced is not None))
    return steps


class Log:
    """Reads entries, and each action once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._actions: dict[int, tuple[Action, frozenset[str]]] = {}
        retiring = list(project.actions.filter(kind__in=RETIRING).order_by("id"))
        self._merges = {action.pk: from_json(Merge, action.details) for action in retiring}
        self.standing = tuple(action.pk for action in retiring if not action.undone)

    def cells(self, ids: Sequence[int]) -> dict[int, Cells]:
        entries = self.entries(ids)
        return {row: self.summed(entries[row]) for row in ids}

    def entries(self, ids: Sequence[int]) -> dict[int, list[tuple[Action, Edit]]]:
        found = defaultdict(list)
        fields = ("row", "action", "skipped", "answers", "side", "origin", "replaced")
        for chunk in chunks(ids):
            stored = list(LogEntry.objects.filter(row__in=chunk).order_by("action").values_list(*fields))
            unread = {entry[1] for entry in stored} - self._actions.keys()
            for pk, action in Action.objects.select_related("upload").in_bulk(unread).items():
                self._actions[pk] = action, frozenset(action.asked)
            for row, pk, skipped, answers, side, origin, replaced in stored:
                action, asked = self._actions[pk]
                asked = asked.difference(skipped) if skipped else asked
                found[row].append((action, Edit(asked, answers, side, Origin(origin), replaced)))
        return found

    def merged(self, edit: Edit, merges: Sequence[int]) -> Edit:
        return edit.through((self._merges[pk] for pk in merges), self._project.task) if merges else edit

    def as_it_was(self, action: Action, edit: Edit) -> Edit:
        return self.merged(edit, action.details.get("merges", ()))

    def summed(self, entries: Entries) -> Cells:
        standing = [(action, edit) for action, edit in entries if action.kind in ANSWERING and not action.undone]
        cells = self._played(standing, self.standing)
        for question in cells.known - self._project.vocabulary.question_keys:
            cells.set(question, None)
        # Labels can outlast the upload that gave the row its side, and that must not move it.
        if cells.known and not cells.side:
            cells.side = next((edit.side for _, edit in entries if edit.side), Split.TRAIN.value)
        return cells

    def _played(self, entries: Entries, merges: Sequence[int]) -> Cells:
        cells, waiting = Cells(), list(merges)
        for at, (action, written) in enumerate(entries):
            while waiting and waiting[0] < action.pk:
                cells.merge(self._merges[waiting.pop(0)], self._project.task)
            then = action.details.get("merges", ())
            edit = self.merged(written, [pk for pk in then if pk in merges])
            if any(pk not in merges for pk in then):
                # Where a file only repeated what a merge had made, it must not outlast that merge.
                seen, said = self._played(entries[:at], then), self.merged(written, then)
                differing = {one: self._joined(one, then) for one in edit.asked if edit.value(one) != cells.value(one)}
                edit = edit.without({one for one, to in differing.items() if _repeats(said.value(to), seen.value(to))})
            cells.apply(edit, by_hand=action.kind != ActionKind.UPLOAD)
        for pk in waiting:
            cells.merge(self._merges[pk], self._project.task)
        return cells

    def _joined(self, question: str, merges: Sequence[int]) -> str:
        return min(self.merged(Edit(frozenset([question])), merges).asked, default=question)


def _repeats(said: str | None, seen: str | None) -> bool:
    return seen is not None and said in (None, seen)


def _append(action: Action, edits: Mapping[int, Edit]) -> None:
    shapes = {edit.asked for edit in edits.values()}
    asked: frozenset[str] = frozenset().union(*shapes)
    skipped = {shape: sorted(asked - shape) for shape in shapes}
    action.asked = sorted(asked)
    action.save(update_fields=["asked"])
    for chunk in chunks(edits.items()):
        LogEntry.objects.bulk_create(
            LogEntry(
                action_id=action.pk,
                row_id=row,
                answers={question: value for question, value in edit.answers.items() if value != UNSET},
                skipped=skipped[edit.asked],
                side=edit.side,
                origin=edit.origin.value,
                replaced=edit.replaced,
            )
            for row, edit in chunk
        )
