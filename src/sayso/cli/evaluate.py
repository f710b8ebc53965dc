"""`sayso evaluate`"""

from pathlib import Path
from typing import Annotated

import typer

from sayso.cli import options
from sayso.cli.terminal import notice, print_json, show_findings


@options.reads_data
def evaluate(
    context: typer.Context,
    model: options.ModelArgument,
    data: options.DataFiles,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write the figures as a page.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the report if it exists.")] = False,
    as_json: options.JsonFlag = False,
) -> None:
    """Measure a model on labelled texts.

    Example: sayso evaluate my-model december.csv --report december.html
    """
    from sayso.cli.tables import show_metrics
    from sayso.datasets.reader import read_dataset
    from sayso.model.model import load_model
    from sayso.report import verdicts
    from sayso.report.model_report import ModelSummary, model_report
    from sayso.tables.export import check_destination, whole_file
    from sayso.text.wording import counted, listed

    if report:
        check_destination(report, data, force=force)
    loaded = load_model(model)
    dataset = read_dataset(data, options.read_options(context), like=loaded.schema)
    show_findings(dataset.findings)
    evaluation = loaded.evaluate(dataset)
    if evaluation.left_out:
        notice(f"Left out {counted(evaluation.left_out, 'row')} that the model learnt from.")
    for warning in verdicts.warnings(evaluation):
        notice(f"Warning: {warning}")

    if report:
        facts = {
            "Model": model.resolve().name,
            "Preset": loaded.info["preset"],
            "Evaluated on": listed(path.name for path in data),
        }
        page = model_report(ModelSummary(dataset.schema, evaluation, findings=dataset.findings, facts=facts))
        with whole_file(report) as partial:
            partial.write_text(page, encoding="utf-8")
        notice(f"Report: {report}")
    if as_json:
        print_json(evaluation.to_dict())
    else:
        show_metrics(evaluation)
