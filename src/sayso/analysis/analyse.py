"""The whole road from a file to its insights."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sayso.analysis.collection.confirmed import find_audited
from sayso.analysis.collection.corpus import Corpus, InsightOptions
from sayso.analysis.collection.periods import read_period
from sayso.analysis.collection.selection import Selection
from sayso.analysis.collection.tones import label_tones
from sayso.analysis.comparisons.trends import check_period
from sayso.analysis.insights import Insights, find_insights
from sayso.analysis.shares.basis import ModelFacts
from sayso.analysis.shares.estimator import Estimator
from sayso.analysis.shares.likeness import is_one_sided, read_alike
from sayso.analysis.sources import ModelRun, Source, read_source
from sayso.datasets.categories import read_categories
from sayso.datasets.reader import read_dataset
from sayso.errors import Message, SaysoError
from sayso.model.model import Model
from sayso.schema import Example, Finding, Origin, Progress, Schema, Task, labels_of
from sayso.tables.options import NO_OPTIONS, ReadOptions
from sayso.text.sentiment_words import Tone

_NO_MEANINGS = InsightOptions()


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
    progress: Callable[[Progress], None] | None = None,
    notify: Callable[[str], None] | None = None,
    check_size: Callable[[int, int], None] | None = None,
) -> Insights:
    """`data` holds predictions, labelled texts, or texts with few labels or none, which are then labelled here.

    `check_size` is told the number of texts and of their characters before the long work starts, and may refuse.
    """
    if model and categories is not None:
        raise SaysoError("bad-option", "A model has its own categories. Give {@model} or {@categories}, not both.")
    data = list(data) if isinstance(data, Iterator) else data
    named = () if categories is None else read_categories(categories)
    source = read_source(data, reading, model.schema if model else None, has_categories=bool(named))
    if check_size:
        check_size(len(source.predictions), sum(len(one.text) for one in source.predictions))
    schema, predictions, confirmed = source.schema, source.predictions, source.confirmed
    checked: tuple[dict[int, Example], list[Finding]] | None = None
    examples: list[Example] = []
    if source.needs_model or not schema:
        columns = _check_columns(source, meanings, period)
        run = ModelRun(data, reading, source, progress, notify or (lambda _: None))
        if model:
            examples = [Example(one.text, labels_of(one), row=one.row) for one in predictions if one.labels]
        else:
            dataset = run.dataset(named, has_ratings=bool(columns.rating_column))
            checked = _read_audit(audit, reading, dataset.schema, source)
            if audit is None and dataset.unlabelled:
                _refuse_complaints_alone(dataset.schema, dataset.examples, meanings)
            model, named, examples = run.train(dataset), dataset.categories, list(dataset.examples)
        positions = {one.row: position for position, one in enumerate(predictions)}
        examples = [one for one in examples if one.row in positions and one.origin is not Origin.MODEL]
        schema, confirmed = model.schema, {positions[example.row]: example for example in examples}
        checked = checked or _read_audit(audit, reading, schema, source)
        predictions = run.predict(model, scores=audit is not None or model.held_out is not None)

    audited, findings = checked or _read_audit(audit, reading, schema, source)
    confirmed = confirmed | audited
    # The model is right too often on what it learnt from, so those texts cannot show its mistakes.
    unseen = {position for position, example in audited.items() if not (model and model.has_seen(example.text))}
    corpus = Corpus(schema, predictions, meanings, confirmed=confirmed, audited=unseen)
    facts = replace(ModelFacts.of(model), is_fair=_is_tested_fairly(model, corpus, examples)) if model else None
    insights = find_insights(
        corpus, period=period, estimator=Estimator(corpus, facts), themes=themes, progress=progress
    )
    if count := len(audited) - len(unseen):
        template = "The model learnt from {count:,} texts of {@audit}, so those were not used to measure its mistakes."
        findings.append(Finding("audit-overlap", "warning", Message(template, count=count)))
    findings += source.findings
    return replace(insights, findings=[*insights.findings, *findings], categories=named or insights.categories)


def _check_columns(source: Source, meanings: InsightOptions, period: str | None) -> Corpus:
    """Reads the dates, segments and ratings, so that a mistake in them shows now and not after the training."""
    if source.schema:
        corpus = Corpus(source.schema, source.predictions, meanings)
    else:
        corpus = Corpus(Schema(Task.MULTI_LABEL, ()), source.predictions, replace(meanings, good=(), bad=()))
    if period:
        check_period(corpus, Selection(), read_period(period))
    return corpus


def _read_audit(
    audit: Any, reading: ReadOptions, schema: Schema, source: Source
) -> tuple[dict[int, Example], list[Finding]]:
    if audit is None:
        return {}, []
    # A random sample has texts that mention nothing, and leaving them out would raise every share.
    blank_rows = None if schema.task is Task.MULTI_CLASS else reading.blank_rows
    options = ReadOptions(none_label=reading.none_label, label_delimiter=reading.label_delimiter, blank_rows=blank_rows)
    return find_audited(read_dataset(audit, options, like=schema).examples, source.predictions)


def _refuse_complaints_alone(schema: Schema, examples: Sequence[Example], meanings: InsightOptions) -> None:
    """A model that has seen nothing but complaints finds one in every text."""
    if schema.task is not Task.REVIEW:
        return
    tones = label_tones(schema, meanings.good, meanings.bad)
    if is_one_sided([any(tones.get(label) is Tone.BAD for _, label in one.labels) for one in examples]):
        problem = (
            "The {count:,} labelled rows are all complaints, so they cannot stand for the others. If the others "
            "complain of nothing, add {@blank_rows=keep}. If not, label 100 rows drawn at random, whatever they say."
        )
        raise SaysoError("only-complaints-labelled", problem, count=len(examples))


def _is_tested_fairly(model: Model, corpus: Corpus, labelled: Sequence[Example]) -> bool:
    """Whether the model's held-out rows can stand for the texts that it is left to label."""
    if model.held_out is None:
        return True
    rest = [one.text for at, one in enumerate(corpus.predictions) if one.text.strip() and at not in corpus.confirmed]
    sample = rest[:: len(rest) // 2000 + 1]
    # It is right more often on texts that it learnt from.
    if sum(map(model.has_seen, sample)) > 0.2 * len(sample):
        return False
    return read_alike([one.text for one in labelled if one.origin is Origin.PERSON and model.has_seen(one.text)], rest)
