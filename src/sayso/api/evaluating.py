"""Measure a model folder on labelled files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from sayso.datasets.reader import read_dataset
from sayso.metrics.evaluation import Evaluation
from sayso.model.model import load_model
from sayso.report import verdicts
from sayso.report.model_report import ModelSummary, model_report
from sayso.tables.export import check_destination, whole_file
from sayso.tables.options import ReadOptions
from sayso.text.wording import counted, listed


def evaluate_files(
    folder: Path,
    data: Sequence[Path],
    options: ReadOptions,
    report: Path | None,
    *,
    force: bool,
    notify: Callable[[str], None],
) -> Evaluation:
    if report:
        check_destination(report, data, force=force)
    model = load_model(folder)
    dataset = read_dataset(data, options, like=model.schema)
    for finding in dataset.findings:
        notify(finding.with_level)

    evaluation = model.evaluate(dataset)
    if evaluation.left_out:
        notify(f"Left out {counted(evaluation.left_out, 'row')} that the model learnt from.")
    for warning in verdicts.warnings(evaluation):
        notify(f"Warning: {warning}")
    if report:
        files = listed(path.name for path in data)
        facts = {"Model": folder.resolve().name, "Preset": model.info["preset"], "Evaluated on": files}
        page = model_report(ModelSummary(dataset.schema, evaluation, findings=dataset.findings, facts=facts))
        with whole_file(report) as draft:
            draft.write_text(page, encoding="utf-8")
        notify(f"Report: {report}")
    return evaluation
