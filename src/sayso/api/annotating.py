"""Have the user's language model label texts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Unpack

from sayso.api.notices import log, tell
from sayso.batch.partial import can_resume
from sayso.datasets.categories import read_categories
from sayso.datasets.texts import open_texts
from sayso.errors import SaysoError
from sayso.labelling.llm.client import LanguageModel
from sayso.labelling.llm.prompt import Prompt
from sayso.labelling.llm.run import label_texts
from sayso.model.keywords import ReadingKeywords, read_options
from sayso.predictions.writer import SUFFIXES
from sayso.schema import Progress, Task
from sayso.tables.export import check_destination, checked_suffix
from sayso.text.wording import counted


def label_files(
    data: Sequence[Path],
    categories: Path,
    scale: Sequence[str],
    out: Path,
    *,
    llm: str,
    llm_model: str,
    count: int,
    force: bool,
    resume: bool,
    progress: Callable[[Progress], None] | None,
    **reading: Unpack[ReadingKeywords],
) -> None:
    checked_suffix(out, SUFFIXES)
    check_destination(out, [*data, categories], force=force)
    options, notify = read_options(reading), log.warning
    prompt = Prompt(options.task or Task.REVIEW, read_categories(categories), scale)
    model, restart = LanguageModel(llm, llm_model), force and not resume
    try:
        with open_texts(data, options) as texts:
            result = label_texts(
                texts, prompt, model, out, count=count, source=data, restart=restart, progress=progress, notify=notify
            )
    except (SaysoError, KeyboardInterrupt) as error:
        if can_resume(out) and getattr(error, "code", None) != "cannot-resume":
            notify(f"The answers so far are kept. To go on, run the same command{' with --resume' if force else ''}.")
        raise
    tell(result.findings)
    log.info(
        f"Wrote {counted(result.labelled, 'text')} to {out}, marked as model-labelled. They can train a model, but "
        "only labels from a person can measure one. Read some before you train."
    )
