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
from sayso.server.workspace.models import Action, ActionKind, LogEntry, Project, Split
from sayso.server.workspace.models.vocabulary import UNSET, TermKind
from sayso.server.workspace.rows import writing
from sayso.server.workspace.rows.cells import Cells, Edit, Merge
from sayso.server.workspace.storage import chunks

# The entries of other actions only tell what followed from a merge or an undo, for the row's history.
ANSWERING = (ActionKind.EDIT, ActionKind.UPLOAD, ActionKind.EARLIER)
RETIRING = (ActionKind.MERGE, ActionKind.DELETE)


@dataclass(frozen=True)
class Step:
    """An entry of a row's history, in present names. A change is (question, answer before, answer after)."""

    action: Action
    changes: list[tuple[str, str | None, str | None]] = field(default_factory=list)
    moved: tuple[str, str] | None = None
    reworded: bool = False


def begin(project: Project, kind: ActionKind, **fields: Any) -> Action:
    return project.actions.create(kind=kind, who=project.actor, **fields)


def record(project: Project, edits: Mapping[int, Edit], kind: ActionKind = ActionKind.EDIT, **fields: Any) -> None:
    """Make these edits, by the row's id, as one action."""
    if edits:
        _append(begin(project, kind, **fields), edits)
        log = Log(project)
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
            for _, edit in entries[row]:
                before.apply(edit)
            if difference := before.edit_to(after[row]):
                consequences[row] = difference
        writing.store_cells(project, after)
    _append(cause, consequences)
    return len(consequences)


def history(project: Project, row_id: int) -> list[Step]:
    """Oldest first."""
    vocabulary, cells, steps = project.vocabulary, Cells(), []
    name = vocabulary.answer_name
    for action, edit in Log(project).entries([row_id])[row_id]:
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
        standing = project.actions.filter(kind__in=RETIRING, undone=False).order_by("id")
        self._merges = [(action.pk, from_json(Merge, action.details)) for action in standing]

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

    def summed(self, entries: Sequence[tuple[Action, Edit]]) -> Cells:
        standing = [(action, edit) for action, edit in entries if action.kind in ANSWERING and not action.undone]
        steps: list[tuple[int, Edit | Merge]] = [*((action.pk, edit) for action, edit in standing), *self._merges]
        by_hand = {action.pk for action, _ in standing if action.kind != ActionKind.UPLOAD}
        cells = Cells()
        for pk, step in sorted(steps, key=lambda step: step[0]):
            if isinstance(step, Edit):
                cells.apply(step, by_hand=pk in by_hand)
            elif step.kind is TermKind.CATEGORY or self._project.task == Task.MULTI_LABEL:
                cells.merge_questions(step)
            else:
                cells.merge_labels(step)
        # Labels can outlast the upload that gave the row its side, and that must not move it.
        if cells.known and not cells.side:
            cells.side = next((edit.side for _, edit in entries if edit.side), Split.TRAIN.value)
        return cells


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
