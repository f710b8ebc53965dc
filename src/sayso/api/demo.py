"""A folder to try sayso in: the bundled sample, the same with no labels, and a model of it."""

import filecmp
import shutil
from collections.abc import Callable
from pathlib import Path

from sayso.api.notices import log
from sayso.api.reading import read_training_data
from sayso.api.verbs import train_model
from sayso.errors import SaysoError
from sayso.model.folder import MANIFEST, REPORT, check_destination
from sayso.model.model import Model
from sayso.schema import Preset, Progress
from sayso.tables.export import write_table
from sayso.tables.options import NO_OPTIONS
from sayso.training.options import TrainOptions

SAMPLE = Path(__file__).parent.parent / "sample" / "reviews.csv"


def write_demo(
    folder: Path, raw: Path, preset: Preset, progress: Callable[[Progress], None] | None
) -> tuple[Model, Path]:
    """Gives the model and its report. The sample is copied beside its `folder`, and `raw` gets its texts."""
    check_destination(folder, force=True)
    manifest, ours = folder / MANIFEST, folder.with_name(".demo-model.json")
    if manifest.exists() and not (ours.exists() and filecmp.cmp(manifest, ours, shallow=False)):
        raise SaysoError("bad-out", "{folder} holds a model that may be yours. Choose another {@out}.", folder=folder)
    log.info("The sample is model-written and model-labelled: its figures show how sayso works, not how well.\n")
    dataset = read_training_data(SAMPLE, NO_OPTIONS)
    model = train_model(dataset, TrainOptions(preset), progress=progress)
    model.save(folder, force=True)
    shutil.copyfile(manifest, ours)
    if not (copy := folder.with_name(SAMPLE.name)).exists():  # it may have been edited since
        shutil.copyfile(SAMPLE, copy)
    if not raw.exists():
        rows = ([*example.columns.values(), example.text] for example in dataset.examples)
        write_table(raw, [*dataset.examples[0].columns, "text"], rows)
    return model, folder / REPORT
