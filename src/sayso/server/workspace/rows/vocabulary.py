"""A project's categories and labels: adding, renaming and merging them. Versions keep the names they learnt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from django.db.models import QuerySet

from sayso.datasets.build import check_limits
from sayso.errors import SaysoError
from sayso.schema import NONE, Schema, Task
from sayso.server.errors import Conflict, NotFound
from sayso.server.workspace.models import InferredLabel, Project, Queue, Row, RowLabel, Split, UploadChange
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import writing
from sayso.server.workspace.rows.reading import askable
from sayso.server.workspace.rows.writing import Content
from sayso.server.workspace.storage import chunks, short_text


def set_task(project: Project, task: str) -> None:
    """For a project that starts with no labelled file."""
    with projects.locked(project):
        if project.task != task and (project.labels or project.categories):
            message = "{name} is {task}, and has labels already. Make another project."
            raise Conflict("task-is-set", message, name=project.name, task=project.task)
        project.task = Task(task).value
        project.save()


def add_label(project: Project, name: str) -> None:
    with projects.locked(project):
        schema, name = _schema(project), _checked_name(project, name)
        project.renamed_labels.pop(name, None)
        grow(project, replace(schema, labels=tuple(dict.fromkeys([*schema.labels, name]))))


def add_category(project: Project, name: str) -> None:
    """Rows that are there already are unknown under it, until someone confirms them."""
    with projects.locked(project):
        schema, name = _schema(project), _checked_name(project, name)
        if schema.task is not Task.REVIEW:
            message = "Only a review analysis has categories, and {name} is {task}."
            raise SaysoError("not-a-review", message, name=project.name, task=schema.task)
        project.renamed_categories.pop(name, None)
        grow(project, replace(schema, categories=tuple(dict.fromkeys([*schema.categories, name]))))


def rename_label(project: Project, old: str, new: str) -> None:
    """If there is a label called `new`, the two are merged."""
    with projects.locked(project):
        schema, new = _schema(project), _checked_name(project, new)
        if _is_change(project.labels, old, new, "label"):
            _rename(project, "label", old, new, merge=new in project.labels)
            project.renamed_labels = _redirected(project.renamed_labels, old, new)
            projects.set_schema(project, replace(schema, labels=_replaced(schema.labels, old, new)))


def rename_category(project: Project, old: str, new: str) -> None:
    """If there is a category called `new`, the two are merged. A row with a label under both keeps that of `new`."""
    with projects.locked(project):
        schema, new = _schema(project), _checked_name(project, new)
        if _is_change(project.categories, old, new, "category"):
            _rename(project, "category", old, new, merge=new in project.categories)
            _change_lists(project.rows.all(), "corrected", lambda names: {new if n == old else n for n in names})
            project.renamed_categories = _redirected(project.renamed_categories, old, new)
            projects.set_schema(project, replace(schema, categories=_replaced(schema.categories, old, new)))


def grow(project: Project, schema: Schema) -> None:
    """Take on a schema that holds all of the project's. Call it inside `projects.locked`."""
    check_limits(len(schema.labels), len(schema.categories))
    asked = askable(project)
    projects.set_schema(project, schema)
    if added := askable(project) - asked:
        _change_lists(_labelled(project), "unknown", lambda names: names | added)
        for change in UploadChange.objects.filter(upload__project=project).exclude(before=None):
            change.before["unknown"] += sorted(added)
            change.save(update_fields=["before"])


def remove_unused(
    project: Project, task: bool = False, labels: Sequence[str] = (), categories: Sequence[str] = ()
) -> None:
    """Take back what an upload brought to the schema, unless a row or a stored answer has it now."""
    if project.schema is None:
        return
    used = set()
    for table in (RowLabel, InferredLabel):
        used.update(table.objects.filter(project=project).values_list("category", "label").distinct())
    spare_labels = set(labels) - {label for _, label in used}
    spare_categories = set(categories) - {category for category, _ in used}
    project.labels = [name for name in project.labels if name not in spare_labels]
    project.categories = [name for name in project.categories if name not in spare_categories]
    if task and not project.labels and not project.categories and not _labelled(project).exists():
        project.task = ""
    project.save()
    _change_lists(_labelled(project), "unknown", lambda names: names & askable(project))


def stored_name(renamed: Mapping[str, str], name: str) -> str:
    """What a file's label or category is called here."""
    name = short_text(name, f"The name that starts {name[:30]!r}")
    return renamed.get(name, name)


def in_present_names(project: Project, content: Content) -> Content:
    if content.split == Split.UNLABELLED:
        return replace(content, unknown=frozenset())
    renamed = project.renamed_categories if project.task == Task.REVIEW else project.renamed_labels
    labels = {label[0] or label[1]: label for label in map(project.present_name, sorted(content.labels))}
    unknown = {renamed.get(name, name) for name in content.unknown} - labels.keys()
    return replace(content, labels=frozenset(labels.values()), unknown=askable(project) & unknown)


def _schema(project: Project) -> Schema:
    if project.schema is None:
        raise Conflict("no-task", "{name} has no task yet. Choose one, or upload a labelled file.", name=project.name)
    return project.schema


def _checked_name(project: Project, name: str) -> str:
    name = short_text(name, "The name")
    if not name:
        raise SaysoError("empty-name", "The name is empty. Type one.")
    if project.task == Task.REVIEW and name.upper() == NONE:
        message = "{NONE} stands for a category that is not mentioned. Choose another name."
        raise SaysoError("reserved-name", message, NONE=NONE)
    if project.task == Task.MULTI_LABEL and "|" in name:
        message = "In a spreadsheet, | parts one label from the next. Choose a name without it."
        raise SaysoError("reserved-name", message)
    return name


def _is_change(names: Sequence[str], old: str, new: str, what: str) -> bool:
    if old not in names:
        raise NotFound("no-name", "The project has no {what} {old}.", what=what, old=repr(old))
    return old != new


def _rename(project: Project, field: str, old: str, new: str, *, merge: bool) -> None:
    # Is this what a row is asked about, or only one of the answers?
    question = field == "category" or project.task == Task.MULTI_LABEL
    for table in (RowLabel, InferredLabel):
        labels = table.objects.filter(project=project)
        if question:
            labels.filter(**{field: old}, row__in=labels.filter(**{field: new}).values("row")).delete()
        labels.filter(**{field: old}).update(**{field: new})
    if question:
        # Nothing under one name and unknown under the other is unknown; a label under either is known.
        answered = RowLabel.objects.filter(project=project, **{field: new}).values("row")
        _change_lists(_labelled(project).filter(pk__in=answered), "unknown", lambda names: names - {old, new})
        _change_lists(_labelled(project), "unknown", lambda names: {new if name == old else name for name in names})
    project.queue_items.filter(queue=Queue.MISTAKES, dismissed=False).delete()
    if merge:
        for chunk in chunks(list(_labelled(project).filter(inference__isnull=False).values_list("id", flat=True))):
            writing.mark_disagreements(chunk)


def _labelled(project: Project) -> QuerySet[Row]:
    return project.rows.exclude(split=Split.UNLABELLED)


def _change_lists(rows: QuerySet[Row], field: str, change: Callable[[set[str]], set[str]]) -> None:
    """Most rows have the same list, so this takes few statements. Making `change` twice must equal making it once."""
    for names in list(rows.values_list(field, flat=True).distinct()):
        if (changed := sorted(change(set(names)))) != names:
            rows.filter(**{field: names}).update(**{field: changed})


def _replaced(names: Sequence[str], old: str, new: str) -> tuple[str, ...]:
    return tuple(new if name == old else name for name in names if name != old or new not in names)


def _redirected(renamed: Mapping[str, str], old: str, new: str) -> dict[str, str]:
    followed = {former: new if present == old else present for former, present in renamed.items() if former != new}
    return {**followed, old: new}
