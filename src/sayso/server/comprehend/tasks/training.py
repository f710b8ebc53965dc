from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from django.utils import timezone

from sayso.datasets.build import build_dataset
from sayso.errors import SaysoError
from sayso.model.model import Model
from sayso.schema import MAX_LABELS, Example, Task
from sayso.server import limits
from sayso.server.comprehend.files.archives import write_training_archive
from sayso.server.comprehend.files.manifests import read_manifest
from sayso.server.comprehend.files.storage import Location, Storage
from sayso.server.comprehend.files.training_csv import read_training_csv
from sayso.server.comprehend.models import Classifier
from sayso.server.comprehend.results import confusion_matrix
from sayso.server.comprehend.tasks.transfers import download_all, open_storage, scratch_folder
from sayso.server.comprehend.wire.listing import seconds
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.versions.training import train_version

MAX_EXAMPLES = 1_000_000


def train(job: Job) -> None:
    classifier, storage, task = Classifier.objects.get(version=job.version), open_storage(), Task(job.version.task)
    output = classifier.echoed["OutputDataConfig"].get("S3Uri")
    if output:
        storage.check_output(Location.parse(output))
    config = classifier.echoed["InputDataConfig"]
    examples, test = (_examples(storage, task, config, side) for side in ("TRAIN", "TEST"))
    _check_labels(examples, test)

    def before_publish(model: Model) -> None:
        classifier.echoed["TrainingEndTime"] = seconds(timezone.now())
        try:
            if output:
                _upload_confusion_matrix(storage, model, Location.parse(output))
        except SaysoError as error:
            classifier.echoed["Message"] = f"The classifier works, but its confusion matrix was not saved. {error}"
        queue.reconnect()
        with queue.holding(job):
            classifier.save(update_fields=["echoed"])

    train_version(job, build_dataset(task, examples), test, before_publish=before_publish)


def _examples(storage: Storage, task: Task, config: dict[str, Any], side: str) -> list[Example]:
    """The examples of TRAIN or TEST. Only a side that the request leaves out can be empty."""
    if config["DataFormat"] == "COMPREHEND_CSV":
        uri = config.get("S3Uri" if side == "TRAIN" else "TestS3Uri")
        sources = [{"S3Uri": uri}] if uri else []
    else:
        sources = [each for each in config["AugmentedManifests"] if each.get("Split", "TRAIN") == side]
    examples = list(islice(_read(storage, task, sources, config.get("LabelDelimiter", "|")), MAX_EXAMPLES + 1))
    if sources and not 0 < len(examples) <= MAX_EXAMPLES:
        template = "{uris} must hold from 1 to {limit:,} examples, and it holds {found}."
        uris, found = ", ".join(source["S3Uri"] for source in sources), "more" if examples else "none"
        raise SaysoError("example-count", template, uris=uris, limit=MAX_EXAMPLES, found=found)
    return [replace(example, row=row) for row, example in enumerate(examples)]


def _read(storage: Storage, task: Task, sources: list[dict[str, Any]], delimiter: str) -> Iterator[Example]:
    with scratch_folder() as folder:
        copies = download_all(storage, [source["S3Uri"] for source in sources], limits.MAX_UPLOAD_BYTES, folder)
        for source, objects in zip(sources, copies, strict=True):
            for location, path in objects:
                if "AttributeNames" in source:
                    yield from read_manifest(path, task, source["AttributeNames"], str(location))
                else:
                    yield from read_training_csv(path, task, delimiter, str(location))


def _check_labels(examples: list[Example], test: list[Example]) -> None:
    """The files have no header, so only odd labels can show that their columns are not label,text."""
    counts = Counter(label for example in examples for label in example.labels)
    lone = [example for example in examples if example.labels and all(counts[each] == 1 for each in example.labels)]
    if len(lone) > len(examples) / 2:
        template = (
            "{lone:,} of the {rows:,} training rows have a label that no other row has, such as {example}. "
            "Put the label first and a comma after it, and give each label several examples."
        )
        raise SaysoError("unique-labels", template, lone=len(lone), rows=len(examples), example=_quoted(lone[0]))
    if len(counts) > MAX_LABELS:
        template = "Found {found} unique labels. The maximum allowed number of unique labels is {limit}."
        raise SaysoError("too-many-labels", template, found=len(counts), limit=MAX_LABELS)
    labelled = [example for example in test if example.labels]
    if labelled and not any(label in counts for example in labelled for label in example.labels):
        template = "No test label, such as {example}, is a training label. Give both the same columns and spelling."
        raise SaysoError("test-labels-differ", template, example=_quoted(labelled[0]))


def _quoted(example: Example) -> str:
    return f"{min(label for _, label in example.labels)[:60]!r} on line {example.line}"


def _upload_confusion_matrix(storage: Storage, model: Model, target: Location) -> None:
    with scratch_folder() as folder:
        write_training_archive(folder / "archive", confusion_matrix(model.schema, model.metrics))
        storage.upload(folder / "archive", target)
