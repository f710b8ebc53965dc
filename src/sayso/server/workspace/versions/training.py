"""Training a version: the request, and the job that does it."""

import shutil
import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from sayso.datasets.build import build_dataset
from sayso.datasets.dataset import Dataset
from sayso.errors import Message, SaysoError
from sayso.schema import Example, Finding, Origin, Preset, Task
from sayso.server.errors import Conflict
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.models import Project, Split, TermKind, Version
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows.reading import examples_of
from sayso.server.workspace.rows.traces import Traces
from sayso.server.workspace.versions import from_names, snapshots, versions
from sayso.training.options import TrainOptions
from sayso.training.options import default_preset as installed_preset
from sayso.training.split import split

if TYPE_CHECKING:
    from sayso.model.model import Model

TEST_SHARE = 0.1
_NO_PRETRAINED_MODEL = ("download-failed", "pretrained-missing")


def default_preset() -> Preset:
    return Preset(settings.DEFAULT_PRESET) if settings.DEFAULT_PRESET else installed_preset()


def preset_for(project: Project) -> Preset:
    """The server's default, unless that is `fast` and the names of the categories are wanted, which it cannot read."""
    if default_preset() is not Preset.FAST:
        return default_preset()
    is_wanted = from_names.are_needed(project) or (not settings.DEFAULT_PRESET and from_names.would_help(project))
    return Preset.BALANCED if is_wanted else Preset.FAST


def start_training(
    project: Project,
    *,
    preset: str | None = None,
    max_skew: float | None = None,
    quick: bool = False,
    deploy: bool = False,
) -> Version:
    """`quick` fine-tunes no encoder on few labels. With `deploy`, the version is deployed once it is trained."""
    TrainOptions(max_skew=max_skew)  # refuses a bad one now, and not in the job
    with projects.locked(project):
        chosen = Preset(preset) if preset else preset_for(project)
        by_name = chosen is not Preset.FAST and from_names.are_read(project)
        if not project.rows.filter(split=Split.TRAIN).exists():
            _check_names(project, chosen)
        from_names.ensure_scale(project)
        options = {
            "max_skew": max_skew,
            "from_names": by_name,
            "quick": quick,
            "deploy": deploy,
            "any_preset": not preset,
        }
        version = versions.new_version(project, project.task, preset=chosen.value, options=options)
        queue.enqueue("train", project=project, version=version)
    return version


def _check_names(project: Project, preset: Preset) -> None:
    """With no labelled rows, they are all that there is to learn from."""
    if not (project.vocabulary.described and project.unlabelled.exists()):
        message = "{name} has no labelled rows to train on. Upload some or, with unlabelled texts, name categories."
        raise Conflict("no-rows", message, name=project.name)
    if preset is Preset.FAST:
        message = "{name} has no labelled rows, and the fast preset learns from nothing else. Use {@preset=balanced}."
        raise Conflict("no-rows", message, name=project.name)
    if project.task == Task.MULTI_CLASS and len(project.labels) < 2:
        raise Conflict("one-class", "There is only one class to choose from. Name at least one other.")


def labelled_dataset(project: Project) -> tuple[Dataset, list[Example]]:
    """The training rows and the test rows. The schema leaves out what no row could teach."""
    train = list(examples_of(project, Split.TRAIN))
    test = list(examples_of(project, Split.TEST, first=len(train)))
    schema = build_dataset(Task(project.task), train, label_column=project.label_column).schema
    if schema.task is Task.REVIEW:
        categories = tuple(name for name in project.categories if name in schema.categories)
        schema = replace(schema, labels=tuple(project.labels), categories=categories)
    asked = frozenset(schema.questions)
    train = [replace(example, unknown=example.unknown & asked) if example.unknown else example for example in train]
    return Dataset(schema, tuple(train)), test


def train_on_rows(job: Job) -> None:
    with projects.locked(job.project):  # or an upload could land between reading the two sides
        dataset, test = labelled_dataset(job.project)
        named = from_names.named_dataset(job.project) if job.version.options.get("from_names") else None
        # Now, since a name may have gone to another category by the time the training ends.
        terms = [term for term in job.project.vocabulary.terms if not term.retired]
        job.version.term_keys = {
            kind.value: {one.name: one.key for one in terms if one.kind is kind} for kind in TermKind
        }
    try:
        train_version(job, named or dataset, test)
    except SaysoError as error:
        # A server with no internet still trains on its labels.
        if not (error.code in _NO_PRETRAINED_MODEL and job.version.options.get("any_preset") and dataset.examples):
            raise
        template = "It learnt from the labels alone, and cannot answer for a category that has none. {reason}"
        finding = Finding("labels-alone", "warning", Message(template, reason=error.message))
        job.version.preset, job.version.options["from_names"] = Preset.FAST.value, False
        train_version(job, dataset, test, findings=[finding])


def train_version(
    job: Job,
    dataset: Dataset,
    test: Sequence[Example] | None = None,
    *,
    before_publish: "Callable[[Model], None] | None" = None,
    findings: Sequence[Finding] = (),
) -> None:
    """Train and publish the job's version, in the job's process.

    With no `test` a tenth is held out, unless the model starts from names and has few labels: it is cross-validated.
    """
    version, test = job.version, test or []
    if not test and not (dataset.categories and len(dataset.examples) < from_names.FEW_LABELS):
        by_model = [example for example in dataset.examples if example.origin is Origin.MODEL]
        by_people = [example for example in dataset.examples if example.origin is not Origin.MODEL]
        train, test = split(by_people, TEST_SHARE, seed=0)
        dataset = replace(dataset, examples=(*train, *by_model))
    folder = new_model_folder()
    try:
        model = _train(job, replace(dataset, findings=(*dataset.findings, *findings)), test, folder)
        if before_publish:
            before_publish(model)
        predictions = model.predict([example.text for example in test])
        queue.reconnect()
        with projects.locked(version.project), queue.holding(job):
            erased = snapshots.store(version, dataset.examples, test, predictions)
            versions.publish(version, model, folder, {one.row: one.id for one in (*dataset.examples, *test) if one.id})
            if erased:
                traces = Traces(erased, version.project)
                traces.remove_from_model(folder)
                Version.objects.filter(pk=version.pk).update(info=traces.scrubbed(version.info))
            if version.options.get("deploy"):
                versions.put_in_service(version)
            queue.finish(job)
    except Exception:
        # A commit whose reply was lost has published the folder all the same.
        if not Version.objects.filter(folder=folder.name).exists():
            shutil.rmtree(folder, ignore_errors=True)
        raise


def new_model_folder() -> Path:
    return settings.HOME / "models" / uuid.uuid4().hex


def _train(job: Job, dataset: Dataset, test: Sequence[Example], folder: Path) -> "Model":
    from sayso.api.verbs import train_model
    from sayso.server.jobs.remote import train_on_ray

    train = partial(train_on_ray, settings.RAY_ADDRESS) if settings.RAY_ADDRESS else train_model
    preset = Preset(job.version.preset or default_preset())
    chosen = job.version.options
    options = TrainOptions(preset=preset, test_size=0, max_skew=chosen.get("max_skew"), distil=not chosen.get("quick"))
    model = train(dataset, options, test=test or None, progress=queue.progress_reporter(job))
    model.save(folder)
    return model
