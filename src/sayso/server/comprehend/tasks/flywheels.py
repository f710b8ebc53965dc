"""A flywheel's jobs. Their results are members of the Describe replies."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from sayso.datasets.build import build_dataset
from sayso.metrics.scores import score_labels
from sayso.schema import Example, Labels, Origin, Task, labels_of
from sayso.server import limits
from sayso.server.comprehend.models import FlywheelDataset, FlywheelIteration
from sayso.server.comprehend.results import evaluation_metrics
from sayso.server.comprehend.tasks.examples import check_labels, read_examples
from sayso.server.comprehend.tasks.transfers import open_storage
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.models import Project, Split, Version
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows.reading import examples_of
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.versions import loading, names, snapshots

_FIGURES = ("F1Score", "Precision", "Recall", "Accuracy")


def copy_texts(job: Job) -> dict[str, Any] | None:
    """Start the project with the texts that the flywheel's first model was trained and tested on."""
    project, version = job.project, job.version
    if not version.snapshot.exists():
        return {"Message": "The active model was imported without its texts. Iterations train on the datasets alone."}
    rows = version.snapshot.order_by("id")
    if version.project_id == project.pk:
        rows = rows.filter(row_id=None)  # the others are the project's own rows
    # A text that a language model labelled must not become a test text.
    origins = {example.id: example.origin for example in examples_of(version.project, Split.TRAIN)}
    present = cache(partial(names.present_label, version))
    with projects.locked(project), queue.holding(job):
        for side in (Split.TRAIN, Split.TEST):
            examples = [
                Example(
                    stored.text,
                    frozenset(present(tuple(label)) for label in stored.labels),
                    frozenset(present((None, name))[1] for name in stored.unknown),
                    row=position,
                    origin=origins.get(stored.row_id, Origin.PERSON),
                )
                for position, stored in enumerate(rows.filter(split=side))
            ]
            if examples:
                _add(project, f"{version.project.name}, version {version.number} ({side})", examples, side)
        queue.finish(job)
    return None


def add_dataset(job: Job) -> None:
    dataset, project = FlywheelDataset.objects.get(job=job), job.project
    examples = read_examples(open_storage(), Task(project.task), job.params["sources"], limits.MAX_ROWS_PER_UPLOAD)
    named = dataset.flywheel.echoed["TaskConfig"]["DocumentClassificationConfig"].get("Labels", [])
    check_labels(examples, known=[*named, *project.labels])
    queue.reconnect()
    with projects.locked(project), queue.holding(job):
        _add(project, dataset.name, examples, Split(dataset.echoed["DatasetType"].lower()))
        queue.finish(job, {"NumberOfDocuments": len(examples)})


def _add(project: Project, name: str, examples: Sequence[Example], side: Split) -> None:
    uploads.add_dataset(project, name, build_dataset(Task(project.task), examples, like=project.schema), split=side)


def evaluate(job: Job) -> dict[str, Any]:
    """Score the new model and the active one on the same test rows, which neither has learnt from."""
    active, trained = FlywheelIteration.objects.get(evaluation=job).evaluated, job.version
    model = loading.model_of(active) if active else None
    tested = list(snapshots.tested(trained)) if trained.metrics else []
    fair = [(example, answer) for example, answer in tested if not (model and model.has_seen(example.text))]
    if not fair:
        return {"Message": "There are no metrics: too few texts were new to both models. Add a dataset of type TEST."}

    truth = [replace(example, labels=_present(trained, example.labels)) for example, _ in fair]
    answers = {"TrainedModelMetrics": [_present(trained, labels_of(answer)) for _, answer in fair]}
    if model:
        predictions = model.predict([example.text for example in truth])
        answers["EvaluatedModelMetrics"] = [_present(active, labels_of(answer)) for answer in predictions]
    result: dict[str, Any] = {}
    for member, predicted in answers.items():
        metrics = score_labels(trained.schema, truth, predicted)
        figures = evaluation_metrics(metrics.to_dict())
        result[member] = {f"Average{name}": figures[name] for name in _FIGURES}
    if len(fair) < len(tested):
        result["Message"] = f"Scored on {len(fair):,} of {len(tested):,} test texts: the active model learnt the rest."
    return result


def _present(version: Version, labels: Labels) -> Labels:
    """A label may have been renamed in the browser since the version learnt it."""
    return frozenset(names.present_label(version, label) for label in labels)
