"""When a training also starts from the names of the categories, and what it is then given."""

import random
from dataclasses import replace

from sayso.datasets.dataset import Dataset
from sayso.datasets.reader import DEFAULT_SCALE
from sayso.schema import Example, Task
from sayso.server.workspace.models import Project, RowLabel, Split, TermKind
from sayso.server.workspace.rows import writing
from sayso.server.workspace.rows.reading import examples_of
from sayso.server.workspace.storage import chunks

# With fewer labelled rows the names still help, and a tenth of the rows is too few to test on.
FEW_LABELS = 300
_MOST_UNLABELLED = 10_000


def are_needed(project: Project) -> bool:
    """Whether labels alone would leave a category unanswered, or lose what the project's versions started from."""
    if not (topics := {term.key for term in project.vocabulary.live(project.vocabulary.question_kind)}):
        return False
    labels = RowLabel.objects.filter(project=project, row__split=Split.TRAIN)
    taught = set(labels.values_list(project.vocabulary.question_kind.value, flat=True).distinct())
    deployed = project.versions.filter(pk=project.deployed_id).values_list("options", flat=True).first() or {}
    return not topics <= taught or (bool(deployed.get("from_names")) and would_help(project))


def would_help(project: Project) -> bool:
    return project.unlabelled.exists() or project.rows.filter(split=Split.TRAIN).count() < FEW_LABELS


def are_read(project: Project) -> bool:
    return would_help(project) or are_needed(project)


def ensure_scale(project: Project) -> None:
    """Call it inside `projects.locked`."""
    if project.task == Task.REVIEW and not project.labels:
        writing.set_vocabulary(project, project.vocabulary.adding(TermKind.LABEL, DEFAULT_SCALE))


def named_dataset(project: Project) -> Dataset:
    """The training rows, a sample of the unlabelled ones, and every category, with examples or without."""
    assert project.schema
    rows = project.rows.order_by("id").values_list("id", "text")
    ids = list(project.unlabelled.order_by("id").values_list("id", flat=True))
    ids = sorted(random.Random(0).sample(ids, min(len(ids), _MOST_UNLABELLED)))
    unlabelled = (Example(text, id=pk) for chunk in chunks(ids) for pk, text in rows.filter(pk__in=chunk))
    dataset = Dataset(project.schema, tuple(examples_of(project, Split.TRAIN)), tuple(unlabelled))
    return replace(dataset, categories=project.vocabulary.described)
