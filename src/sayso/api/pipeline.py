"""The one road from a file to its insights: read, index, group, count."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sayso.analysis.collection.corpus import Corpus, InsightOptions
from sayso.analysis.collection.periods import read_period
from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.emerging import search_window, with_new_issues
from sayso.analysis.comparisons.trends import check_period
from sayso.analysis.insights import Insights, find_insights
from sayso.analysis.problems.issues import with_issues
from sayso.analysis.shares.estimator import Estimator
from sayso.api import labelling
from sayso.api.collection import Collection, read_collection, writers_words
from sayso.api.grouping import Guidance, are_reviews, issues_in, learn_tones
from sayso.datasets.categories import read_categories
from sayso.embedding.embedder import Embedder
from sayso.embedding.index import PhraseIndex
from sayso.embedding.ratings import with_known_tones
from sayso.errors import Message, SaysoError
from sayso.groups.emerging import find_emerging
from sayso.groups.themes import Discovery, find_themes
from sayso.model.model import Model
from sayso.progress import ProgressTracker
from sayso.report.insights.page import check_page_size
from sayso.schema import Category, Example, Finding, Prediction, Progress, Schema, Task
from sayso.tables.options import NO_OPTIONS, ReadOptions
from sayso.text.wording import listed

_NO_SCHEMA = Schema(Task.MULTI_LABEL, ())
# Shares of the progress bar.
_INDEXING, _STEP = 0.7, 0.1


@dataclass(frozen=True)
class Settings:
    """What `insights` and `ask` are both told."""

    reading: ReadOptions = NO_OPTIONS
    meanings: InsightOptions = field(default_factory=InsightOptions)
    guidance: Guidance = field(default_factory=Guidance)
    period: str | None = None
    progress: Callable[[Progress], None] | None = None


_DEFAULTS = Settings()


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
        task = task or (Task.REVIEW if is_toned or are_reviews(index, self.columns) else Task.MULTI_CLASS)
        return find_themes(index, count, task)

    def with_reading(self, insights: Insights) -> Insights:
        return replace(insights.noting(self.collection.findings), text_columns=self.collection.text_columns)


def analyse(
    data: Any,
    settings: Settings = _DEFAULTS,
    *,
    model: Model | None = None,
    categories: Any = None,
    audit: Any = None,
    themes: bool = True,
    all_texts: bool = False,
) -> Insights:
    """`data` holds predictions, labelled texts, or texts with few labels or none, which are then labelled here."""
    if model and categories is not None:
        raise SaysoError("bad-option", "A model has its own categories. Give {@model} or {@categories}, not both.")
    data = list(data) if isinstance(data, Iterator) else data
    named = () if categories is None else read_categories(categories)
    collection = read_collection(data, settings.reading, model, named)
    if all_texts:
        check_page_size(len(collection.predictions), sum(map(len, collection.texts)))
    run = Run(collection, settings.meanings, settings.progress, [category.name for category in named])
    columns = run.columns if collection.needs_model or settings.period else None
    if columns and settings.period:
        check_period(columns, Selection(), read_period(settings.period))

    schema, predictions, dataset = collection.schema, collection.predictions, collection.to_learn_from
    if model and collection.needs_model:
        schema = model.schema
    elif dataset:
        schema = dataset.schema
    elif not schema:
        schema, predictions = _by_names(run, named, settings)
    audited, findings = labelling.read_audit(audit, settings.reading, schema, collection)
    if dataset:
        if dataset.unlabelled and not audited:
            labelling.refuse_complaints_alone(schema, dataset.examples, settings.meanings)
            if not settings.reading.blank_rows:
                labelling.refuse_mentions_alone(dataset, collection, run.index)
        model = labelling.learn(dataset, run.index, settings.progress, settings.guidance.notify)
    examples: Sequence[Example] = ()
    if model and collection.needs_model:
        examples = collection.examples
        predictions = labelling.by_model(model, predictions, settings.progress, scores=bool(audited or model.held_out))

    positions = {one.row: position for position, one in enumerate(predictions)}
    confirmed = collection.confirmed | {positions[example.row]: example for example in examples} | audited
    # The model is right too often on what it learnt from, so those texts cannot show its mistakes.
    unseen = {position for position, example in audited.items() if not (model and model.has_seen(example.text))}
    if count := len(audited) - len(unseen):
        template = "The model learnt from {count:,} texts of {@audit}, so those were not used to measure its mistakes."
        findings.append(Finding("audit-overlap", "warning", Message(template, count=count)))
    corpus = Corpus(schema, predictions, settings.meanings, confirmed=confirmed, audited=unseen)
    estimator = Estimator(corpus, labelling.facts_of(model, corpus, examples) if model else None)
    insights = run.with_reading(find_insights(corpus, period=settings.period, estimator=estimator).noting(findings))
    return _with_groups(insights, run, settings.guidance) if themes else insights


def _by_names(run: Run, named: Sequence[Category], settings: Settings) -> tuple[Schema, list[Prediction]]:
    """Without categories, the themes of the texts are the categories."""
    task = settings.reading.task
    if not named:
        found = run.themes(None, task)
        named, task = found.categories(), found.task
        settings.guidance.notify(f"Found {len(named)} themes: {listed((one.name for one in named), 30)}.")
    index = run.index
    run.tracker.step("Sorting the texts", _STEP)
    return labelling.by_names(run.collection, index, named, task or Task.REVIEW)


def _with_groups(insights: Insights, run: Run, guidance: Guidance) -> Insights:
    """The rest of the insights may need no download, so it is still given where the pretrained model cannot be had."""
    try:
        index = run.index
    except SaysoError as error:
        message = Message("Issues, and what is new, were not looked for. {reason}", reason=error.message)
        return insights.noting([Finding("themes-unavailable", "warning", message)])
    run.tracker.step("Finding issues", _STEP)
    issues = issues_in(index, insights.corpus, guidance)
    insights = with_issues(insights, issues).noting(guidance.unused(issues))
    if not (window := search_window(insights)):
        return insights
    groups = find_emerging(index, window.recent, window.earlier, are_reviews=are_reviews(index, insights.corpus))
    return with_new_issues(insights, window.period, groups)
