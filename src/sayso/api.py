"""The Python interface. `data` is always a path, a DataFrame or an iterable of records."""

import logging
import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sayso.model.keywords import one_of, read_options
from sayso.model.model import Model, load_model
from sayso.model.options import TrainOptions
from sayso.schema import Preset

if TYPE_CHECKING:
    from sayso.datasets.checks.check import CheckResult
    from sayso.datasets.dataset import Dataset
    from sayso.metrics.scores import Metrics

_warn = logging.getLogger("sayso").warning


def train(
    data: Any,
    *,
    preset: str | None = None,
    encoder: str | os.PathLike[str] | None = None,
    test: Any = None,
    test_size: float = 0.1,
    validation: Any = None,
    seed: int = 0,
    max_skew: float | None = None,
    time_limit: float | None = None,
    **reading: Any,
) -> Model:
    """Learn from labelled texts. The arguments are the flags of `sayso train`, and the keywords those of `check`.

    Findings about the data go to the logger `sayso`.
    """
    from sayso.datasets.reader import read_dataset

    options = TrainOptions(
        one_of(Preset, preset), os.fspath(encoder) if encoder else None, seed, test_size, max_skew, time_limit
    )
    how = read_options(reading)
    dataset = read_dataset(data, how)
    test, validation = (
        None if source is None else read_dataset(source, how, like=dataset.schema).examples
        for source in (test, validation)
    )
    return train_model(dataset, options, test=test, validation=validation, notify=_warn)


def train_model(dataset: "Dataset", options: TrainOptions, **arguments: Any) -> Model:
    """A model with its report, for the command line and the server too. The arguments are those of `fit_model`."""
    from sayso.model.training import fit_model
    from sayso.report.model_report import model_report

    model, summary = fit_model(dataset, options, **arguments)
    return model.with_report(model_report(summary))


def load(path: str | os.PathLike[str]) -> Model:
    """Open a model folder."""
    return load_model(path)


def check(data: Any, *, mistakes: bool = False, **reading: Any) -> "CheckResult":
    """Say what was understood of the data, and how to improve it. `mistakes` also looks for wrong labels.

    Keywords: task, text_column, label_columns, none_label, blank_rows, label_delimiter, encoding, sheet.
    """
    from sayso.datasets.checks.check import check_dataset
    from sayso.datasets.reader import read_dataset

    dataset = read_dataset(data, read_options(reading))
    result = check_dataset(dataset)
    if mistakes:
        from sayso.labelling.mistakes import likely_mistakes, mistakes_finding

        suspects = likely_mistakes(dataset.schema, dataset.examples, notify=_warn)
        result = replace(result, findings=(*result.findings, mistakes_finding(suspects)))
    return result


def score(truth: Any, predicted: Any, **reading: Any) -> "Metrics":
    """Metrics for anyone's predictions, with the rows paired in order. Keywords are those of `check`."""
    from sayso.evaluation.scoring import score_files

    return score_files(truth, predicted, read_options(reading), notify=_warn)
