"""Write the texts that are worth labelling next."""

from collections.abc import Callable, Sequence
from pathlib import Path

from sayso.datasets.layout.text_parts import with_evidence_columns
from sayso.datasets.texts import open_texts
from sayso.labelling.pick import pick, pick_at_random
from sayso.model.model import load_model
from sayso.predictions.writer import SUFFIXES, as_record, json_lines, write_predictions
from sayso.tables.export import check_destination, checked_suffix
from sayso.tables.options import ReadOptions
from sayso.text.wording import counted


def pick_from_files(
    folder: Path,
    data: Sequence[Path],
    options: ReadOptions,
    out: Path | Callable[[bytes], object],
    *,
    count: int,
    random: bool,
    seed: int,
    force: bool,
    notify: Callable[[str], None],
) -> None:
    """`out` is a file, or takes JSON Lines."""
    if isinstance(out, Path):
        checked_suffix(out, SUFFIXES)
        check_destination(out, data, force=force)
    model = load_model(folder)
    with open_texts(data, options, like=model.schema) as texts:
        chosen = pick_at_random(model, texts, count, seed) if random else pick(model, texts, count)
    chosen = [with_evidence_columns(prediction, texts.joined_from) for prediction in chosen]
    if len(chosen) < count:
        notify(f"The data has only {counted(len(chosen), 'text')} to choose from.")

    if not isinstance(out, Path):
        out(json_lines(map(as_record, chosen)))
        return
    header = list(dict.fromkeys([*texts.header, *(column for prediction in chosen for column in prediction.columns)]))
    findings = write_predictions(chosen, model.schema, out, header=header, text_column=texts.text_column, source=data)
    for finding in findings:
        notify(finding.message)
    notify(f"Wrote {counted(len(chosen), 'text')} to {out}. Correct the guesses, then train on it with your data.")
