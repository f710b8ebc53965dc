"""The texts that are worth labelling next."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Unpack

from sayso.api.loading import ModelOrFolder, loaded
from sayso.api.notices import log
from sayso.datasets.layout.text_parts import with_evidence_columns
from sayso.datasets.texts import open_texts
from sayso.labelling import pick as choosing
from sayso.model.keywords import ReadingKeywords, read_options
from sayso.predictions.frames import PredictionList
from sayso.predictions.writer import SUFFIXES, as_record, json_lines, write_predictions
from sayso.tables.export import check_destination, checked_suffix
from sayso.text.wording import counted


def pick(
    model: ModelOrFolder, data: Any, count: int = 100, *, random: bool = False, **reading: Unpack[ReadingKeywords]
) -> PredictionList:
    """The texts most worth labelling next, best first, with the model's guesses. `row` is each one's place in `data`.

    With `random` they are a random sample, which is what `insights` needs as its `audit`.
    """
    model = loaded(model)
    with open_texts(data, read_options(reading), like=model.schema) as texts:
        chosen = (choosing.pick_at_random if random else choosing.pick)(model, texts, count)
    return PredictionList(chosen, model.schema, texts.text_column)


def pick_from_files(
    folder: Path,
    data: Sequence[Path],
    out: Path | Callable[[bytes], object],
    *,
    count: int,
    random: bool,
    seed: int,
    force: bool,
    **reading: Unpack[ReadingKeywords],
) -> None:
    """`out` is a file, or takes JSON Lines."""
    if isinstance(out, Path):
        checked_suffix(out, SUFFIXES)
        check_destination(out, data, force=force)
    model = loaded(folder)
    with open_texts(data, read_options(reading), like=model.schema) as texts:
        chosen = choosing.pick_at_random(model, texts, count, seed) if random else choosing.pick(model, texts, count)
    chosen = [with_evidence_columns(prediction, texts.joined_from) for prediction in chosen]
    if len(chosen) < count:
        log.warning(f"The data has only {counted(len(chosen), 'text')} to choose from.")

    if not isinstance(out, Path):
        out(json_lines(map(as_record, chosen)))
        return
    header = list(dict.fromkeys([*texts.header, *(column for prediction in chosen for column in prediction.columns)]))
    findings = write_predictions(chosen, model.schema, out, header=header, text_column=texts.text_column, source=data)
    for finding in findings:
        log.warning(finding.message)
    log.info(f"Wrote {counted(len(chosen), 'text')} to {out}. Correct the guesses, then train on it with your data.")
