"""The one road from a file to its insights: read, index, group, count."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sayso.analysis.collection.corpus import Corpus, InsightOptions
from sayso.analysis.collection.periods import read_period
from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.trends import check_period
from sayso.analysis.insights import Insights, find_insights
from sayso.analysis.shares.basis import ModelFacts
from sayso.analysis.shares.estimator import Estimator
from sayso.api import labelling
from sayso.api.collection import Collection, read_collection, read_texts_alone, writers_words
from sayso.api.grouping import Guidance, are_reviews, find_groups, learn_tones
from sayso.datasets.categories import read_categories
from sayso.datasets.reader import read_dataset
from sayso.embedding.embedder import Embedder
from sayso.embedding.index import PhraseIndex
from sayso.embedding.ratings import with_known_tones
from sayso.errors import Message, SaysoError
from sayso.groups.themes import Discovery, check_count, find_themes
from sayso.model.model import Model
from sayso.progress import ProgressTracker
from sayso.schema import Category, Example, Finding, Origin, Prediction, Progress, Schema, Task, labels_of
from sayso.tables.options import NO_OPTIONS, ReadOptions
from sayso.text.wording import listed

_NO_MEANINGS, _NO_GUIDANCE = InsightOptions(), Guidance()
_NO_SCHEMA = Schema(Task.MULTI_LABEL, ())
# Shares of the progress bar.
_INDEXING, _STEP = 0.7, 0.1


@dataclass(frozen=True)
class Run:
    """A collection, and its index, which is made when a step first needs it."""

    collection: Collection
    meanings: InsightOptions
    progress: Callable[[Progress], None] | None
    names: Sequence[str] = ()  # to be looked for in the texts

    @cached_property
    def tracker(self) -> ProgressTracker:
        return ProgressTracker(1, self.progress)

    @cached_property
    def columns(self) -> Corpus:
        """Its dates, segments and ratings. Read them first, so that a mistake shows before the long work."""
        meanings = self.meanings if self.collection.schema else replace(self.meanings, good=(), bad=())
        return Corpus(self.collection.schema or _NO_SCHEMA, self.collection.predictions, meanings)

    @cached_property
    def index(self) -> PhraseIndex:
        words = self.collection.words or writers_words(self.collection.texts)[0]
        embedder = Embedder.for_texts([one.text for one in words if one.text], self.names)
        index = PhraseIndex.of(words, embedder, self.tracker.step("Reading the texts", _INDEXING))
        return with_known_tones(learn_tones(index, self.columns), self.collection.tones)

    def themes(self, count: int | None, task: Task | None) -> Discovery:
        index, is_toned = self.index, bool(self.collection.tones)
        self.tracker.step("Finding themes", _STEP)
        return find_themes(
            index, count, task or (Task.REVIEW if is_toned or are_reviews(index, self.columns) else Task.MULTI_CLASS)
        )


def discover(
    data: Any, reading: ReadOptions, count: int | None, progress: Callable[[Progress], None] | None = None
) -> Discovery:
    check_count(count)
    collection = read_texts_alone(data, reading)
    # Themes need no dates, so ambiguous ones must not stop them.
    found = Run(collection, InsightOptions(date_column="", by=""), progress).themes(count, reading.task)
    rows = [one.row for one in collection.predictions]
    themes = tuple(replace(theme, rows=tuple(rows[at] for at in theme.rows)) for theme in found.themes)
    return replace(found, themes=themes, text_columns=collection.text_columns, findings=tuple(collection.findings))


def analyse(
    data: Any,
    reading: ReadOptions = NO_OPTIONS,
    meanings: InsightOptions = _NO_MEANINGS,
    *,
    model: Model | None = None,
    categories: Any = None,
    audit: Any = None,
    period: str | None = None,
    themes: bool = True,
    guidance: Guidance = _NO_GUIDANCE,
    progress: Callable[[Progress], None] | None = None,
    notify: Callable[[str], None] = lambda _: None,
    check_size: Callable[[int, int], None] | None = None,
) -> Insights:
    """`data` holds predictions, labelled texts, or texts with few labels or none, which are then labelled here.

    `check_size` is told the number of texts and of their characters before the long work starts, and may refuse.
    """
    if model and categories is not None:
        raise SaysoError("bad-option", "A model has its own categories. Give {@model} or {@categories}, not both.")
    data = list(data) if isinstance(data, Iterator) else data
    named = () if categories is None else read_categories(categories)
    collection = read_collection(data, reading, model.schema if model else None, has_categories=bool(named))
    if check_size:
        check_size(len(collection.predictions), sum(map(len, collection.texts)))
    run = Run(collection, meanings, progress, [category.name for category in named])
    columns = run.columns if collection.needs_model or period else None
    if columns and period:
        check_period(columns, Selection(), read_period(period))

    schema, predictions, examples = collection.schema, collection.predictions, list[Example]()
    if schema and collection.needs_model and not model:
        named = named or tuple(map(Category, schema.topics))
        dataset = read_dataset(data, replace(reading, task=schema.task), categories=named)
        if not labelling.read_audit(audit, reading, dataset.schema, collection)[0] and dataset.unlabelled:
            labelling.refuse_complaints_alone(dataset.schema, dataset.examples, meanings)
        model, named, examples = (
            labelling.learn(dataset, run.index, progress, notify),
            dataset.categories,
            list(dataset.examples),
        )
    elif collection.needs_model:
        examples = [Example(one.text, labels_of(one), row=one.row) for one in predictions if one.labels]
    if model and collection.needs_model:
        schema = model.schema
        predictions = labelling.by_model(model, predictions, progress, scores=bool(audit is not None or model.held_out))
    elif not schema:
        named, schema, predictions = _by_names(run, named, reading.task, notify)

    positions = {one.row: position for position, one in enumerate(predictions)}
    examples = [one for one in examples if one.row in positions and one.origin is not Origin.MODEL]
    audited, findings = labelling.read_audit(audit, reading, schema, collection)
    confirmed = collection.confirmed | {positions[example.row]: example for example in examples} | audited
    # The model is right too often on what it learnt from, so those texts cannot show its mistakes.
    unseen = {position for position, example in audited.items() if not (model and model.has_seen(example.text))}
    if count := len(audited) - len(unseen):
        template = "The model learnt from {count:,} texts of {@audit}, so those were not used to measure its mistakes."
        findings.append(Finding("audit-overlap", "warning", Message(template, count=count)))
    corpus = Corpus(schema, predictions, meanings, confirmed=confirmed, audited=unseen)
    facts = (
        replace(ModelFacts.of(model), is_fair=labelling.is_tested_fairly(model, corpus, examples)) if model else None
    )
    insights = find_insights(corpus, period=period, estimator=Estimator(corpus, facts))
    insights = replace(
        insights,
        findings=[*insights.findings, *findings, *collection.findings],
        categories=named or insights.categories,
        text_columns=collection.text_columns,
    )
    return _with_groups(insights, run, guidance) if themes else insights


def _by_names(
    run: Run, named: tuple[Category, ...], task: Task | None, notify: Callable[[str], None]
) -> tuple[tuple[Category, ...], Schema, list[Prediction]]:
    """Without categories, the themes of the texts are the categories."""
    if not named:
        found = run.themes(None, task)
        named, task = found.categories(), found.task
        notify(
            Message("Found {count} themes: {names}.", count=len(named), names=listed((one.name for one in named), 30))
        )
    index = run.index
    run.tracker.step("Sorting the texts", _STEP)
    return named, *labelling.by_names(run.collection, index, named, task or Task.REVIEW)


def _with_groups(insights: Insights, run: Run, guidance: Guidance) -> Insights:
    """The rest of the insights may need no download, so it is still given where the pretrained model cannot be had."""
    try:
        index = run.index
    except SaysoError as error:
        message = Message("Issues, and what is new, were not looked for. {reason}", reason=error.message)
        return replace(insights, findings=[*insights.findings, Finding("themes-unavailable", "warning", message)])
    run.tracker.step("Finding issues", _STEP)
    return find_groups(insights, index, guidance)
