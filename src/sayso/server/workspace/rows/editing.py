"""What a person does to rows: confirming labels, moving them between train and test, keeping new texts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sayso.errors import SaysoError
from sayso.schema import NONE, Label, Task
from sayso.server.errors import Conflict
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import Project, Queue, Row, Split
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import writing
from sayso.server.workspace.rows.reading import Entry, askable, entries_of
from sayso.server.workspace.rows.writing import Content

# {category: labels}. A classifier's one category is "". No labels is NONE, and None makes the cell unknown again.
Cells = Mapping[str, Sequence[str] | None]


def get_row(project: Project, row_id: int) -> Entry:
    return entries_of(project, [_row(project, row_id)])[0]


def correct(project: Project, row_id: int, cells: Cells, *, revision: int | None = None) -> Entry:
    """Confirm these cells and leave the others. With the `revision` that was shown, a change since is a Conflict."""
    with projects.locked(project):
        row = _row(project, row_id, revision)
        [content] = writing.contents_of([row])
        for category, labels in cells.items():
            content = _with_cell(project, content, category, labels)
        if row.split == Split.UNLABELLED and content.split != Split.UNLABELLED:
            repeated_in_test = project.rows.filter(digest=row.digest, split=Split.TEST).exists()
            content = replace(content, split=Split.TEST if repeated_in_test else Split.TRAIN)
        elif content.split != Split.UNLABELLED:
            content = replace(content, split=row.split)
        row.corrected = sorted({*row.corrected, *cells})
        writing.update(project, [(row, content)])
        row.queue_items.filter(queue=Queue.MISTAKES, category__in=list(cells), dismissed=False).delete()
        return get_row(project, row_id)


def confirm(project: Project, row_id: int, *, revision: int | None = None) -> Entry:
    """Take the model's answer for every cell that is unknown."""
    with projects.locked(project):
        entry = get_row(project, row_id)
        if entry.prediction is None:
            raise Conflict("no-answer", "No model has labelled this row yet. Choose its labels, or deploy a version.")
        answers = entry.prediction.labels
        if project.task == Task.REVIEW:
            cells = {name: [each.label for each in answers if each.category == name] for name in entry.unknown}
        elif entry.unknown:
            guessed = [
                each.label for each in answers if project.task == Task.MULTI_CLASS or each.label in entry.unknown
            ]
            cells = {"": [*(label for _, label in entry.labels), *guessed]}
        else:
            cells = {}
        return correct(project, row_id, cells, revision=revision)


def move(project: Project, row_id: int, split: str, *, revision: int | None = None) -> Entry:
    """Repeats of the text move with it, or the model would be tested on what it has learnt."""
    with projects.locked(project):
        row = _row(project, row_id, revision)
        if row.split == Split.UNLABELLED:
            raise Conflict("unlabelled-row", "Only labelled rows train or score. Confirm a label of this one first.")
        repeats = list(project.rows.filter(digest=row.digest).exclude(split__in=[Split.UNLABELLED, split]))
        moved = [replace(content, split=split) for content in writing.contents_of(repeats)]
        writing.update(project, zip(repeats, moved, strict=True))
        return get_row(project, row_id)


def _row(project: Project, row_id: int, revision: int | None = None) -> Row:
    row = get_one(project.rows, "row", pk=row_id)
    if revision is not None and revision != row.revision:
        raise Conflict("stale", "Someone changed this row after you saw it. Look at it again, then repeat your change.")
    return row


def _with_cell(project: Project, content: Content, category: str, given: Sequence[str] | None) -> Content:
    """The result is unlabelled or in train; the caller settles between train and test."""
    labels = _checked(project, category, given)
    if project.task != Task.REVIEW:
        return Content(content.text, content.columns, Split.UNLABELLED if given is None else Split.TRAIN, labels)
    unknown = askable(project) if content.split == Split.UNLABELLED else content.unknown
    unknown = unknown | {category} if given is None else unknown - {category}
    if unknown >= askable(project):
        return Content(content.text, content.columns)
    others = frozenset(label for label in content.labels if label[0] != category)
    return Content(content.text, content.columns, Split.TRAIN, others | labels, unknown)


def _checked(project: Project, category: str, given: Sequence[str] | None) -> frozenset[Label]:
    if not project.task:
        raise Conflict("no-task", "The project has no labels yet. Upload a labelled file, or add them in its settings.")
    review = project.task == Task.REVIEW
    if category not in (project.categories if review else [""]):
        message = "{name} has no category {category}."
        raise SaysoError("no-category", message, name=project.name, category=repr(category))
    names = set(given or ()) - ({NONE} if review else set())
    if strange := sorted(names - set(project.labels)):
        message = "{name} has no label {label}. Add it in the settings first."
        raise SaysoError("no-label", message, name=project.name, label=repr(strange[0]))
    too_many = len(names) > 1 and project.task != Task.MULTI_LABEL
    if too_many or (given is not None and not names and project.task == Task.MULTI_CLASS):
        message = "{cell} takes one label, and {count} were given."
        raise SaysoError("one-label", message, cell=category or "A row", count=len(names))
    return frozenset((category or None, name) for name in names)
