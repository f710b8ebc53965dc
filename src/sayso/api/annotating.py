"""Have the user's language model label texts."""

from collections.abc import Callable, Sequence
from pathlib import Path

from sayso.batch.partial import can_resume
from sayso.datasets.categories import read_categories
from sayso.datasets.texts import open_texts
from sayso.errors import SaysoError
from sayso.labelling.llm.client import LanguageModel
from sayso.labelling.llm.prompt import Prompt
from sayso.labelling.llm.run import LabellingResult, label_texts
from sayso.predictions.writer import SUFFIXES
from sayso.schema import Progress, Task
from sayso.tables.export import check_destination, checked_suffix
from sayso.tables.options import ReadOptions


def label_files(
    data: Sequence[Path],
    options: ReadOptions,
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
    notify: Callable[[str], None],
) -> LabellingResult:
    checked_suffix(out, SUFFIXES)
    check_destination(out, [*data, categories], force=force)
    prompt = Prompt(options.task or Task.REVIEW, read_categories(categories), scale)
    model, restart = LanguageModel(llm, llm_model), force and not resume
    try:
        with open_texts(data, options) as texts:
            return label_texts(
                texts, prompt, model, out, count=count, source=data, restart=restart, progress=progress, notify=notify
            )
    except (SaysoError, KeyboardInterrupt) as error:
        if can_resume(out) and getattr(error, "code", None) != "cannot-resume":
            notify(f"The answers so far are kept. To go on, run the same command{' with --resume' if force else ''}.")
        raise
