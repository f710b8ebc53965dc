"""What a dataset holds, and what would make it better."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sayso.datasets.checks import balance, damage, repeats
from sayso.datasets.checks.alike import labels_alike
from sayso.datasets.dataset import Dataset
from sayso.datasets.skew import count_families
from sayso.errors import Naming, as_keyword
from sayso.schema import Example, Finding, Task, text_key


@dataclass(frozen=True)
class CheckResult:
    """What a file of labelled texts holds, and what would make it better."""

    task: Task
    rows: int  # usable examples
    counts: Mapping[str, Any]  # {label: n}, or for reviews {category: {label: n}} without NONE
    findings: tuple[Finding, ...]

    def to_dict(self, naming: Naming = as_keyword) -> dict[str, Any]:
        return {
            "task": self.task.value,
            "rows": self.rows,
            "counts": dict(self.counts),
            "findings": [finding.to_dict(naming) for finding in self.findings],
        }


def check_dataset(dataset: Dataset, test: Sequence[Example] | None = None) -> CheckResult:
    """`test` holds the examples that a model trained on `dataset` will be tested on."""
    schema, examples = dataset.schema, dataset.examples
    families = count_families(examples)
    keys = [text_key(example.text) for example in examples]
    findings = [
        *dataset.findings,
        *damage.garbled_texts(examples),
        *damage.joined_labels(schema, examples),
        *damage.filler_sentiment(schema, examples),
        *balance.too_few_labels(schema, families),
        *balance.skew(schema, examples, families),
        *balance.rare_labels(schema, examples),
        *repeats.repeated_texts(examples, keys),
        *labels_alike(schema, examples),
    ]
    if test is not None:
        findings += repeats.overlap_with_test(keys, test)
        findings += balance.labels_on_one_side(examples, test)
    return CheckResult(schema.task, len(examples), _counts(dataset, families), tuple(findings))


def _counts(dataset: Dataset, families: balance.Families) -> dict[str, Any]:
    def in_order(family: str | None) -> dict[str, int]:
        counts: Mapping[str, int] = families.get(family, {})
        return {label: counts[label] for label in dataset.schema.labels if label in counts}

    if dataset.schema.task is Task.REVIEW:
        return {category: in_order(category) for category in dataset.schema.categories}
    return in_order(None)
