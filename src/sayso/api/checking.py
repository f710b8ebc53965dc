"""What would make a dataset better."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sayso.datasets.checks.check import CheckResult, check_dataset
from sayso.datasets.dataset import Dataset
from sayso.schema import Example, Progress, text_key


def check_data(
    dataset: Dataset,
    test: Sequence[Example] | None = None,
    *,
    mistakes: bool,
    progress: Callable[[Progress], None] | None = None,
    notify: Callable[[str], None],
) -> CheckResult:
    result = check_dataset(dataset, test)
    if not mistakes:
        return result

    from sayso.labelling.mistakes import likely_mistakes, mistakes_finding

    # Correcting test texts towards a model's opinion would flatter that model.
    tested = {text_key(example.text) for example in test or ()}
    examples = [example for example in dataset.examples if text_key(example.text) not in tested]
    suspects = likely_mistakes(dataset.schema, examples, progress=progress, notify=notify)
    return replace(result, findings=(*result.findings, mistakes_finding(suspects)))
