"""The Python interface. `data` is always a path, a DataFrame or an iterable of records."""

import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, Unpack

from sayso.errors import SaysoError
from sayso.model.keywords import PresetName, ReadingKeywords, one_of, read_options
from sayso.model.model import Model, load_model
from sayso.predictions.frames import PredictionList
from sayso.schema import Preset, Progress
from sayso.tables.dates import DateOrder
from sayso.tables.options import ReadOptions
from sayso.training.options import TrainOptions

if TYPE_CHECKING:
    from sayso.api.results import Answers, CheckReport, InsightsReport, Themes
    from sayso.datasets.dataset import Dataset
    from sayso.metrics.comparison import Comparison
    from sayso.metrics.scores import Metrics

_warn = logging.getLogger("sayso").warning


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
    `distil=False` gives a quick first look: no encoder is fine-tuned on the unlabelled texts.

    Findings about the data go to the logger `sayso`.
    """
    from sayso.api.reading import read_training_data
    from sayso.datasets.reader import read_dataset

    options = TrainOptions(
        one_of(Preset, preset), os.fspath(encoder) if encoder else None, seed, test_size, max_skew, time_limit, distil
    )
    categories, how = _with_themes(categories, read_options(reading))
    dataset = read_training_data(data, how, categories, unlabelled)
    test, validation = (
        None if source is None else read_dataset(source, how, like=dataset.schema).examples
        for source in (test, validation)
    )
    return train_model(dataset, options, test=test, validation=validation, progress=progress, notify=_warn)


def train_model(dataset: "Dataset", options: TrainOptions, **arguments: Any) -> Model:
    """A model with its report, for the command line and the server too. The arguments are those of `fit_model`."""
    from sayso.report.model_report import model_report
    from sayso.training.train import fit_model

    model, summary = fit_model(dataset, options, **arguments)
    return model.with_report(model_report(summary))


def load(path: str | os.PathLike[str]) -> Model:
    """Open a model folder."""
    return load_model(path)


def check(data: Any, *, mistakes: bool = False, **reading: Unpack[ReadingKeywords]) -> "CheckReport":
    """Say what was understood of the data, and how to improve it. `mistakes` also looks for wrong labels.

    Keywords: task, text_column, label_columns, none_label, blank_rows, label_delimiter, encoding, sheet.
    """
    from sayso.api.checking import check_data
    from sayso.api.results import CheckReport
    from sayso.datasets.reader import read_dataset

    return CheckReport(**vars(check_data(read_dataset(data, read_options(reading)), mistakes=mistakes, notify=_warn)))


def score(truth: Any, predicted: Any, **reading: Unpack[ReadingKeywords]) -> "Metrics":
    """Metrics for anyone's predictions, with the rows paired in order. Keywords are those of `check`."""
    from sayso.api.scoring import score_files

    return score_files(truth, predicted, read_options(reading), notify=_warn)


def compare(
    a: Model | str | os.PathLike[str], b: Model | str | os.PathLike[str], data: Any, **reading: Unpack[ReadingKeywords]
) -> "Comparison":
    """Say which of two models, or model folders, is better on the labelled texts that neither learnt from."""
    from sayso.api.comparing import compare_models

    return compare_models(_loaded(a), _loaded(b), data, read_options(reading), notify=_warn)


def pick(
    model: Model | str | os.PathLike[str],
    data: Any,
    count: int = 100,
    *,
    random: bool = False,
    **reading: Unpack[ReadingKeywords],
) -> PredictionList:
    """The texts most worth labelling next, best first, with the model's guesses. `row` is each one's place in `data`.

    With `random` they are a random sample, which is what `insights` needs as its `audit`.
    """
    from sayso.datasets.texts import open_texts
    from sayso.labelling import pick as picking

    model = _loaded(model)
    with open_texts(data, read_options(reading), like=model.schema) as texts:
        chosen = (picking.pick_at_random if random else picking.pick)(model, texts, count)
    return PredictionList(chosen, model.schema, texts.text_column)


def discover(
    data: Any,
    count: int | None = None,
    *,
    progress: Callable[[Progress], None] | None = None,
    **reading: Unpack[ReadingKeywords],
) -> "Themes":
    """Find what texts are about, with no labels: at most `count` themes, or as many as fit."""
    from sayso.api import pipeline
    from sayso.api.results import Themes

    return Themes(**vars(pipeline.discover(data, read_options(reading), count, progress)))


def insights(
    data: Any,
    *,
    model: Model | str | os.PathLike[str] | None = None,
    categories: Any = None,
    audit: Any = None,
    period: str | None = None,
    issues: Any = None,
    answers: Any = None,
    llm: str | None = None,
    llm_model: str | None = None,
    date_column: str | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | DateOrder | None = None,
    by: str | None = None,
    rating_column: str | None = None,
    good: str | Iterable[str] = (),
    bad: str | Iterable[str] = (),
    themes: bool = True,
    all_texts: bool = False,
    progress: Callable[[Progress], None] | None = None,
    notify: Callable[[str], None] = _warn,
    **reading: Unpack[ReadingKeywords],
) -> "InsightsReport":
    """List the commonest issues, what is new, and what changed. The arguments are the flags of `sayso insights`.

    `data` holds raw texts, labelled texts or predictions. `themes=False` skips the issues and what is new, which need
    a download. `all_texts` puts every text in the page, and not only up to 200.
    """
    from sayso.analysis.collection.corpus import InsightOptions
    from sayso.api.asking import read_guidance
    from sayso.api.pipeline import analyse
    from sayso.api.results import InsightsReport, paths_among
    from sayso.report.insights.page import check_page_size

    if not themes and any(one is not None for one in (issues, answers, llm)):
        raise SaysoError("bad-option", "{@issues}, {@answers} and {@llm} have no use when the issues are skipped.")
    guidance, files = read_guidance(issues, answers, llm, llm_model, notify), paths_among(data)
    categories, how = _with_themes(categories, read_options(reading))
    found = analyse(
        data,
        how,
        InsightOptions(date_column, by, rating_column, one_of(DateOrder, date_order), _labels(good), _labels(bad)),
        model=None if model is None else _loaded(model),
        categories=categories,
        audit=audit,
        period=period,
        themes=themes,
        guidance=guidance,
        progress=progress,
        notify=notify,
        check_size=check_page_size if all_texts else None,
    )
    name = f"{len(files):,} files" if files[1:] else files[0].name if files else "your data"
    inputs = [*files, *paths_among(categories, audit, issues, answers)]
    return InsightsReport(found, guidance, inputs, notify, name=name, all_texts=all_texts)


def ask(
    data: Any,
    questions: str | Iterable[str],
    *,
    answers: Any = None,
    period: str | None = None,
    llm: str | None = None,
    llm_model: str | None = None,
    date_column: str | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | DateOrder | None = None,
    by: str | None = None,
    rating_column: str | None = None,
    progress: Callable[[Progress], None] | None = None,
    notify: Callable[[str], None] = _warn,
    **reading: Unpack[ReadingKeywords],
) -> "Answers":
    """Count the texts that say something, such as "it came late". The arguments are the flags of `sayso ask`."""
    from sayso.analysis.collection.corpus import InsightOptions
    from sayso.api import asking
    from sayso.api.results import Answers, paths_among

    guidance = asking.read_guidance(None, answers, llm, llm_model, notify)
    meanings = InsightOptions(date_column, by, rating_column, one_of(DateOrder, date_order))
    asked = list(questions) if isinstance(questions, Iterable) and not isinstance(questions, str) else [questions]
    found = asking.ask(data, asked, read_options(reading), meanings, guidance, period, progress)
    return Answers(found, guidance, paths_among(data, answers), notify)


def _loaded(model: Model | str | os.PathLike[str]) -> Model:
    if not isinstance(model, Model | str | os.PathLike):
        raise SaysoError("not-a-model", "Expected a model or its folder; found a {kind}.", kind=type(model).__name__)
    return model if isinstance(model, Model) else load_model(model)


def _labels(given: Any) -> tuple[str, ...]:
    return tuple(map(str, given if isinstance(given, Iterable) and not isinstance(given, str) else [given]))


def _with_themes(categories: Any, how: ReadOptions) -> tuple[Any, ReadOptions]:
    """What `discover` returned stands for its categories, and knows whether they are a review's or classes."""
    if categories is None:
        return None, how
    from sayso.groups.themes import Discovery

    if isinstance(categories, Discovery):
        return categories.categories(), replace(how, task=how.task or categories.task)
    return categories, how
