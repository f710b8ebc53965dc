"""What a person does to rows: confirming labels, and moving rows between train and test."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sayso.errors import Message, SaysoError
from sayso.schema import NONE, Origin, Task, labels_of
from sayso.server.errors import Conflict
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import UNSET, Project, Queue, Row, Split, TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import log
from sayso.server.workspace.rows.cells import Cells, Edit
from sayso.server.workspace.rows.reading import Entry, entries_of

# By name, as in the schema's `questions` and `answers`. None is a cell that nobody has confirmed.
Answers = Mapping[str, str | None]


def get_row(project: Project, row_id: int) -> Entry:
    return entries_of(project, [get_one(project.rows, "row", pk=row_id)])[0]


def correct(
    project: Project, row_id: int, answers: Answers, *, saw: Answers | None = None, origin: Origin = Origin.PERSON
) -> Entry:
    """Confirm these cells and leave the others. A cell that no longer holds what she `saw` is a Conflict."""
    with projects.locked(project):
        row = get_one(project.rows, "row", pk=row_id)
        cells, values = log.Log(project).cells([row_id])[row_id], _keyed(project, answers)
        for question, seen in _keyed(project, saw or {}).items():
            if question in values and cells.value(question) not in (seen, values[question]):
                raise stale(project, row_id, project.vocabulary.questions[question])
        if values:
            log.record(project, {row_id: _edit(project, row, cells, values, origin)})
        return get_row(project, row_id)


def all_labels(project: Project, labels: Sequence[str]) -> Answers:
    """The answers that give a classifier's row exactly these labels."""
    if project.task == Task.MULTI_LABEL:
        return dict.fromkeys(project.labels, "absent") | dict.fromkeys(labels, "present")
    if project.task == Task.REVIEW:
        raise SaysoError("no-category", "In a review analysis each label has a category. Name it.")
    if len(set(labels)) != 1:
        raise SaysoError("one-label", "A row takes one label, and {count} were given.", count=len(set(labels)))
    return {project.label_column: labels[0]}


def confirm(project: Project, ids: Sequence[int], *, version: int | None = None, origin: Origin = Origin.PERSON) -> int:
    """Take the answer of the `version` that she saw for every unknown cell. In how many rows was there one?"""
    with projects.locked(project):
        rows, edits = [get_one(project.rows, "row", pk=pk) for pk in ids], {}
        cells = log.Log(project).cells(ids)
        for row, entry in zip(rows, entries_of(project, rows), strict=True):
            if entry.prediction is None:
                raise Conflict("no-answer", "No model has labelled this row yet. Choose its labels, or deploy one.")
            if version not in (None, entry.version):
                message = "Version {now} has answered since you looked. Reload the page, and read its answers first."
                raise Conflict("stale", message, now=entry.version)
            if questions := entry.unknown & entry.answered:
                guesses = dict(_guess(project, *label) for label in labels_of(entry.prediction))
                unset = "absent" if project.task == Task.MULTI_LABEL else NONE
                values = _keyed(project, {question: guesses.get(question, unset) for question in questions})
                edits[row.pk] = _edit(project, row, cells[row.pk], values, origin)
        log.record(project, edits)
        return len(edits)


def move(project: Project, ids: Sequence[int], split: str) -> int:
    """Repeats of a text move with it, or the model would be tested on what it has learnt. How many rows moved?"""
    with projects.locked(project):
        rows = [get_one(project.rows, "row", pk=pk) for pk in ids]
        if any(row.split == Split.UNLABELLED for row in rows):
            raise Conflict("unlabelled-row", "Only labelled rows train or score. Confirm a label of this one first.")
        if split == Split.TEST and any(row.origin == Origin.MODEL for row in rows):
            message = "A language model labelled this row, so it cannot test another model. Confirm its labels first."
            raise Conflict("model-labelled", message)
        repeats = project.rows.filter(digest__in={row.digest for row in rows}).exclude(origin=Origin.MODEL)
        moving = repeats.exclude(split__in=[Split.UNLABELLED, split]).values_list("id", flat=True)
        edits = dict.fromkeys(moving, Edit(side=split))
        log.record(project, edits)
        return len(edits)


def require_revision(project: Project, row_id: int, revision: int | None) -> None:
    if revision not in (None, get_one(project.rows, "row", pk=row_id).revision):
        raise stale(project, row_id)


def stale(project: Project, row_id: int, question: str | None = None) -> Conflict:
    """The refusal of a write that did not know of the latest change, to this question or to any."""
    advice = "Nothing was saved. Look at the text again, and repeat your change if it is still right."
    for step in reversed(log.history(project, row_id)):
        who = step.action.upload.name if step.action.upload else step.action.who or "Someone"
        if now := [(name, after) for name, _, after in step.changes if question in (None, name)]:
            said = ", ".join(f"{name} to {'unconfirmed' if after is None else after}" for name, after in now[:8])
            return Conflict(
                "stale",
                "This row has changed: {who} set {said} after you saw it. {advice}",
                who=who,
                said=said,
                advice=advice,
            )
    return Conflict("stale", Message("This row changed after you saw it. {advice}", advice=advice))


def _guess(project: Project, category: str | None, label: str) -> tuple[str, str]:
    return (label, "present") if project.task == Task.MULTI_LABEL else (category or project.label_column, label)


def _edit(project: Project, row: Row, cells: Cells, values: Answers, origin: Origin) -> Edit:
    if not row.text:
        raise Conflict("no-text", "This row has no text to label. It is kept for its rating.")
    if origin is Origin.PERSON and not cells.known >= project.vocabulary.question_keys:
        queues = set(row.queue_items.values_list("queue", flat=True))
        # It stays a text that was chosen for being doubtful, by whatever way its labels come.
        origin = Origin.PICKED if queues - {Queue.MISTAKES} == {Queue.LABEL_NEXT} else origin
    edit = Edit(frozenset(values), values, origin=origin)
    if cells.side or not any(value is not None for value in values.values()):
        return edit
    repeated_in_test = project.rows.filter(digest=row.digest, split=Split.TEST).exists()
    return replace(edit, side=Split.TEST if repeated_in_test else Split.TRAIN)


def _keyed(project: Project, answers: Answers) -> dict[str, str | None]:
    if answers and not project.task:
        raise Conflict("no-task", "The project has no labels yet. Upload a labelled file, or add them in its settings.")

    def key_of(kind: TermKind, name: str) -> str:
        if (key := project.vocabulary.find(kind, name, former=False)) is None:
            message = "{project} has no {kind} {name}. It may have been renamed. If it is new, add it in the settings."
            raise SaysoError("no-such-name", message, project=project.name, kind=kind, name=repr(name))
        return key

    def cell(name: str, answer: str | None) -> tuple[str, str | None]:
        is_only = project.task == Task.MULTI_CLASS and name == project.label_column
        question = "" if is_only else key_of(_kind_of_question(project), name)
        if answer is None:
            return question, None
        if project.task != Task.MULTI_LABEL:
            return question, UNSET if answer == NONE and not is_only else key_of(TermKind.LABEL, answer)
        if answer not in ("present", "absent"):
            raise SaysoError("bad-answer", "A label is present or absent, not {found}.", found=repr(answer))
        return question, question if answer == "present" else UNSET

    return dict(cell(name, answer) for name, answer in answers.items())


def _kind_of_question(project: Project) -> TermKind:
    return TermKind.LABEL if project.task == Task.MULTI_LABEL else TermKind.CATEGORY
