"""Label a file of any size, a pipe, or a few texts."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Unpack

from sayso.api.notices import log
from sayso.batch.batches import in_batches
from sayso.batch.files import Files
from sayso.batch.labelling import Request
from sayso.batch.lines import line_batches
from sayso.batch.predicting import Run, Source
from sayso.errors import SaysoError
from sayso.model.keywords import ReadingKeywords, read_options
from sayso.schema import Progress
from sayso.text.wording import counted


def predict_files(
    folder: Path,
    data: Sequence[Path],
    texts: Sequence[str],
    out: Path | Callable[[bytes], None],
    *,
    scores: bool,
    review_below: float | None,
    force: bool,
    resume: bool,
    ray: str | None,
    progress: Callable[[Progress], None] | None,
    **reading: Unpack[ReadingKeywords],
) -> None:
    """`data` may be -, for standard input. `out` is a file, or takes JSON Lines."""
    if bool(data) == bool(texts):
        raise SaysoError("bad-option", "Give either a file of texts, or - for standard input, or {@text} and a text.")
    if resume and not isinstance(out, Path):
        raise SaysoError("bad-option", "{@resume} needs {@out}: only a run that writes a file can be continued.")
    options = read_options(reading)
    source: Source = in_batches((text, {}) for text in texts)
    if data:
        source = line_batches(sys.stdin.fileno(), options.encoding) if data == [Path("-")] else Files.at(data, options)
    run = Run(folder, Request(scores, review_below), ray, progress=progress, notify=log.warning)
    if isinstance(out, Path):
        log.info(f"Wrote {counted(run.to_file(source, out, force=force, resume=resume), 'row')} to {out}.")
    else:
        run.to_stream(source, out)
