"""Augmented manifests: the JSON Lines that SageMaker Ground Truth writes."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.schema import Example, Task
from sayso.server.comprehend.files.plain_text import plain_text, read_lines


def read_manifest(path: Path, task: Task, attributes: Sequence[str], name: str) -> Iterator[Example]:
    """A row's labels are those of all the named attributes that it has."""
    for number, line in enumerate(read_lines(path, name), 1):
        if not line.strip():
            continue
        where = f"{name}, line {number}"
        record = _record(line, where)
        labels = _labels(record, attributes, where)
        if task is Task.MULTI_CLASS and len(labels) != 1:
            template = "{where} has {count} labels. Give it one, or set Mode to MULTI_LABEL."
            raise SaysoError("manifest-label-count", template, where=where, count=len(labels))
        yield Example(plain_text(record["source"], where), frozenset((None, label) for label in labels), line=number)


def _record(line: str, where: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        template = "{where} is not a JSON object. A manifest has one whole object on each line."
        raise SaysoError("manifest-not-json", template, where=where)
    if not isinstance(record.get("source"), str) or not record["source"].strip():
        template = '{where} has no text under "source". Add it there; "source-ref" is not followed.'
        raise SaysoError("manifest-no-text", template, where=where)
    return record


def _labels(record: dict[str, Any], attributes: Sequence[str], where: str) -> set[str]:
    if not record.keys() & attributes:
        template = "{where} has none of the attributes [{names}]. Check AttributeNames, or remove the unlabelled rows."
        raise SaysoError("manifest-no-attribute", template, where=where, names=", ".join(attributes))
    return {label for name in attributes if name in record for label in _labels_under(record, name, where)}


def _labels_under(record: dict[str, Any], attribute: str, where: str) -> list[str]:
    match record[attribute], record.get(f"{attribute}-metadata"):
        case [*indexes], {"class-map": dict(class_map)}:
            names = [class_map.get(str(index)) if isinstance(index, int | str) else None for index in indexes]
        case [*indexes], _:
            names = [None] * len(indexes)
        case _, metadata:
            names = [metadata.get("class-name") if isinstance(metadata, dict) else None]
    labels = [plain_text(name.strip(), where) for name in names if isinstance(name, str) and name.strip()]
    if len(labels) < len(names):
        template = '{where} has "{name}", so "{name}-metadata" must name its labels, in "class-name" or "class-map".'
        raise SaysoError("manifest-no-label-name", template, where=where, name=attribute)
    return labels
