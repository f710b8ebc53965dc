"""Augmented manifests: the JSON Lines that SageMaker Ground Truth writes."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.schema import Example, Task
from sayso.server.comprehend.files.documents import plain_text, read_lines


def read_manifest(path: Path, task: Task, attributes: Sequence[str], name: str) -> Iterator[Example]:
    """A row's labels are those of all the named attributes that it has."""
    for number, line in enumerate(read_lines(path, name), 1):
        if not line.strip():
            continue
        where = f"{name}, line {number}"
        record = _record(line, where)
        labels = _labels(record, attributes, where)
        if task is Task.MULTI_CLASS and len(labels) != 1:
            raise SaysoError(f"{where} has {len(labels)} labels. Give it one, or set Mode to MULTI_LABEL.")
        text = plain_text(record["source"], where)
        yield Example(text, frozenset((None, label) for label in labels), line=number)


def _record(line: str, where: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise SaysoError(f"{where} is not a JSON object. A manifest has one whole object on each line.")
    if not isinstance(record.get("source"), str) or not record["source"].strip():
        raise SaysoError(f'{where} has no text under "source". Add it there; "source-ref" is not followed.')
    return record


def _labels(record: dict[str, Any], attributes: Sequence[str], where: str) -> set[str]:
    present = [attribute for attribute in attributes if attribute in record]
    if not present:
        raise SaysoError(
            f"{where} has none of the attributes [{', '.join(attributes)}]. "
            "Check AttributeNames, or remove the rows that nobody labelled."
        )
    return {label for attribute in present for label in _labels_under(record, attribute, where)}


def _labels_under(record: dict[str, Any], attribute: str, where: str) -> list[str]:
    metadata = _as_object(record.get(f"{attribute}-metadata"))
    if isinstance(record[attribute], list):
        wanted = '"class-map" that names each of its numbers'
        class_map = _as_object(metadata.get("class-map"))
        names = [class_map.get(str(index)) if isinstance(index, int | str) else None for index in record[attribute]]
    else:
        wanted = '"class-name"'
        names = [metadata.get("class-name")]
    labels = [name for name in names if isinstance(name, str) and name.strip()]
    if len(labels) < len(names):
        raise SaysoError(f'{where} has "{attribute}", so its "{attribute}-metadata" needs a {wanted}.')
    return [plain_text(label.strip(), where) for label in labels]


def _as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
