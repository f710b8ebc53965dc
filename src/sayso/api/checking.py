"""What would make a dataset better."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from sayso.api.notices import log
from sayso.api.reading import read_held_out, read_training_data
from sayso.datasets.checks.check import CheckResult, check_dataset
from sayso.display import Tabular
from sayso.model.keywords import ReadingKeywords, read_options
from sayso.report.wording import label_order
from sayso.schema import Progress, Task, text_key
from sayso.text.wording import counted


@dataclass(frozen=True)
class CheckReport(CheckResult, Tabular):
    """What was understood of labelled texts, and how to improve them. Its table counts each label's rows."""

    def _table(self) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        if self.task is not Task.REVIEW:
            return ("label", "rows"), list(self.counts.items())
        labels = label_order({label for counts in self.counts.values() for label in counts})
        rows = [(name, *(counts.get(label, 0) for label in labels)) for name, counts in self.counts.items()]
        return ("category", *labels), rows

    def _summary(self) -> Sequence[str]:
        findings = (finding.with_level for finding in self.findings)
        return [f"{counted(self.rows, 'labelled row')}, for the task {self.task}.", *findings]


def check(
    data: Any,
    *,
    mistakes: bool = False,
    test: Any = None,
    categories: Any = None,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadingKeywords],
) -> CheckReport:
    """Say what was understood of the data, and how to improve it. `mistakes` also looks for wrong labels.

    Keywords: task, text_column, label_columns, none_label, blank_rows, label_delimiter, encoding, sheet.
    """
    options = read_options(reading)
    dataset = read_training_data(data, options, categories)
    tested = read_held_out("Test", test, options, dataset.schema)
    report = CheckReport(**vars(check_dataset(dataset, tested)))
    if not mistakes:
        return report

    from sayso.labelling.mistakes import likely_mistakes, mistakes_finding

    # Correcting test texts towards a model's opinion would flatter that model.
    spared = {text_key(example.text) for example in tested or ()}
    examples = [example for example in dataset.examples if text_key(example.text) not in spared]
    suspects = likely_mistakes(dataset.schema, examples, progress=progress, notify=log.warning)
    return replace(report, findings=(*report.findings, mistakes_finding(suspects)))
