"""Labelled examples from S3, for a classifier or for a flywheel's dataset."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from sayso.errors import SaysoError
from sayso.schema import MAX_LABELS, Example, Task
from sayso.server import limits
from sayso.server.comprehend.files.manifests import read_manifest
from sayso.server.comprehend.files.storage import Storage
from sayso.server.comprehend.files.training_csv import read_training_csv
from sayso.server.comprehend.tasks.transfers import download_all, scratch_folder

# As a request gives them: each has an S3Uri, and a manifest's AttributeNames or a CSV file's LabelDelimiter.
Sources = Sequence[Mapping[str, Any]]


def read_examples(storage: Storage, task: Task, sources: Sources, limit: int) -> list[Example]:
    examples = list(islice(_read(storage, task, sources), limit + 1))
    if sources and not 0 < len(examples) <= limit:
        template = "{uris} must hold from 1 to {limit:,} examples, and it holds {found}."
        uris, found = ", ".join(source["S3Uri"] for source in sources), "more" if examples else "none"
        raise SaysoError("example-count", template, uris=uris, limit=limit, found=found)
    return [replace(example, row=row) for row, example in enumerate(examples)]


def _read(storage: Storage, task: Task, sources: Sources) -> Iterator[Example]:
    with scratch_folder() as folder:
        copies = download_all(storage, [source["S3Uri"] for source in sources], limits.MAX_UPLOAD_BYTES, folder)
        for source, objects in zip(sources, copies, strict=True):
            for location, path in objects:
                if "AttributeNames" in source:
                    yield from read_manifest(path, task, source["AttributeNames"], str(location))
                else:
                    yield from read_training_csv(path, task, source.get("LabelDelimiter", "|"), str(location))


def check_labels(examples: Sequence[Example], test: Sequence[Example] = (), known: Sequence[str] = ()) -> None:
    """The files have no header, so only odd labels can show that their columns are not label,text."""
    counts = Counter(label for example in examples for label in example.labels)
    single = {label for label, count in counts.items() if count == 1} - {(None, name) for name in known}
    lone = [example for example in examples if example.labels and example.labels <= single]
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
