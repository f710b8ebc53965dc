"""What a dataset holds, and what would make it better."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sayso.data.dataset import Dataset
from sayso.data.skew import count_families
from sayso.schema import Example, Finding, Task


@dataclass(frozen=True)
class Check:
    task: Task
    rows: int  # usable examples
    counts: Mapping[str, Any]  # {label: n}, or for reviews {category: {label: n}} without NONE
    findings: tuple[Finding, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "task": self.task.value,
            "rows": self.rows,
            "counts": dict(self.counts),
            "findings": [finding.to_dict() for finding in self.findings],
        }


def check_dataset(dataset: Dataset, test: Sequence[Example] | None = None) -> Check:
    return Check(dataset.schema.task, len(dataset.examples), _counts(dataset), dataset.findings)


def _counts(dataset: Dataset) -> dict[str, Any]:
    families = count_families(dataset.examples)

    def in_order(family: str | None) -> dict[str, int]:
        counts = families.get(family, {})
        return {label: counts[label] for label in dataset.schema.labels if label in counts}

    if dataset.schema.task is Task.REVIEW:
        return {category: in_order(category) for category in dataset.schema.categories}
    return in_order(None)
