"""Learn a model."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Unpack

from sayso.api.notices import log
from sayso.api.reading import read_held_out, read_training_data
from sayso.datasets.dataset import Dataset
from sayso.model.folder import REPORT, check_destination
from sayso.model.keywords import PresetName, ReadingKeywords, one_of, read_options
from sayso.model.model import Model
from sayso.schema import Preset, Progress
from sayso.training.options import TrainOptions


def train(
    data: Any,
    *,
    preset: PresetName | None = None,
    encoder: str | os.PathLike[str] | None = None,
    test: Any = None,
    test_size: float = 0.1,
    validation: Any = None,
    seed: int = 0,
    max_skew: float | None = None,
    time_limit: float | None = None,
    categories: Any = None,
    unlabelled: Any = None,
    distil: bool = True,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadingKeywords],
) -> Model:
    """Learn from labelled texts. The arguments are the flags of `sayso train`, and the keywords those of `check`.

    With `categories`, `data` may have few labels or none. They are a categories file, a list of names, a dict of
    names and descriptions, or what `discover` returned. `unlabelled` holds more texts to learn from.
    `distil=False` gives a quick first look: with under 300 labels, it does without fine-tuning where it can.

    Findings about the data go to the logger `sayso`.
    """
    plan = TrainOptions(
        one_of(Preset, preset), os.fspath(encoder) if encoder else None, seed, test_size, max_skew, time_limit, distil
    )
    options = read_options(reading)
    dataset = read_training_data(data, options, categories, unlabelled)
    test = read_held_out("Test", test, options, dataset.schema)
    validation = read_held_out("Validation", validation, options, dataset.schema)
    return train_model(dataset, plan, test=test, validation=validation, progress=progress, notify=log.warning)


def train_to_folder(data: Any, out: Path, *, force: bool, **arguments: Any) -> tuple[Model, Path]:
    """The model and its report. A folder that cannot be written is refused before the work starts."""
    check_destination(out, force)
    model = train(data, **arguments)
    model.save(out, force=force)
    return model, out / REPORT


def train_model(dataset: Dataset, options: TrainOptions, **arguments: Any) -> Model:
    """A model with its report, for the server too. The arguments are those of `fit_model`."""
    from sayso.report.model_report import model_report
    from sayso.training.train import fit_model

    model, summary = fit_model(dataset, options, **arguments)
    return model.with_report(model_report(summary))
