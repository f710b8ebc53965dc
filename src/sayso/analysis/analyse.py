"""The whole road from a file to its insights."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from sayso.analysis.collection.confirmed import find_audited
from sayso.analysis.collection.corpus import Corpus, InsightOptions
from sayso.analysis.collection.periods import read_period
from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.trends import check_period
from sayso.analysis.insights import Insights, find_insights
from sayso.analysis.shares.basis import ModelFacts
from sayso.analysis.shares.estimator import Estimator
from sayso.analysis.sources import Labeller, Source, read_source
from sayso.datasets.categories import read_categories
from sayso.datasets.reader import read_dataset
from sayso.errors import Message, SaysoError
from sayso.model.model import Model
from sayso.schema import Example, Finding, Progress, Schema, Task, labels_of
from sayso.tables.options import NO_OPTIONS, ReadOptions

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
    if source.needs_model or not schema:
        rehearsal = _rehearse(source, meanings, period)
        labeller = Labeller(data, reading, source, progress, notify or (lambda _: None))
        if model:
            examples = [Example(one.text, labels_of(one), row=one.row) for one in predictions if one.labels]
        else:
            dataset = labeller.dataset(named, has_ratings=bool(rehearsal.rating_column))
            checked = _read_audit(audit, reading, dataset.schema, source)
            model, named, examples = labeller.train(dataset), dataset.categories, list(dataset.examples)
        positions = {one.row: position for position, one in enumerate(predictions)}
        schema, confirmed = model.schema, {positions[example.row]: example for example in examples}
        checked = checked or _read_audit(audit, reading, schema, source)
        predictions = labeller.predict(model, scores=audit is not None or model.held_out is not None)

    audited, findings = checked or _read_audit(audit, reading, schema, source)
    confirmed = confirmed | audited
    # The model is right too often on what it learnt from, so those texts cannot show its mistakes.
    unseen = {position for position, example in audited.items() if not (model and model.has_seen(example.text))}
    corpus = Corpus(schema, predictions, meanings, confirmed=confirmed, audited=unseen)
    estimator = Estimator(corpus, ModelFacts.of(model) if model else None)
    insights = find_insights(corpus, period=period, estimator=estimator, themes=themes, progress=progress)
    findings += _learnt_from(corpus, model, len(audited) - len(unseen)) if model else []
    return replace(insights, findings=[*insights.findings, *findings], categories=named or insights.categories)


def _rehearse(source: Source, meanings: InsightOptions, period: str | None) -> Corpus:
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


def _learnt_from(corpus: Corpus, model: Model, audited: int) -> list[Finding]:
    findings = []
    if audited:
        template = "The model learnt from {count:,} texts of {@audit}, so those were not used to measure its mistakes."
        findings.append(Finding("audit-overlap", "warning", Message(template, count=audited)))
    others = [one.text for position, one in enumerate(corpus.predictions) if position not in corpus.confirmed]
    sample = others[:: len(others) // 2000 + 1]
    if not corpus.is_all_confirmed and sample and (share := sum(map(model.has_seen, sample)) / len(sample)) > 0.2:
        template = (
            "The model learnt from {share:.0%} of these texts, and is right more often on them than the correction "
            "supposes. Keep their label columns in the file, so that people's labels are used for them."
        )
        findings.append(Finding("texts-learnt-from", "warning", Message(template, share=share)))
    return findings
