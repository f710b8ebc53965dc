"""Insights from the deployed version's answers, or else the first answer, with people's labels in their place."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any

from sayso.analysis.collection.columns import Columns
from sayso.analysis.collection.corpus import Corpus, InsightOptions
from sayso.analysis.collection.selection import Selection
from sayso.analysis.insights import Insights, find_insights
from sayso.analysis.shares.estimator import Estimator
from sayso.analysis.shares.likeness import read_alike
from sayso.api.collection import Collection
from sayso.api.labelling import facts_of
from sayso.api.pipeline import Run
from sayso.errors import Message
from sayso.schema import Example, Finding, Origin, Prediction, Schema, Task
from sayso.server.errors import Conflict
from sayso.server.jobs.models import Job
from sayso.server.workspace.insights import first_answer, stored
from sayso.server.workspace.models import Project, Queue, Split, TermKind, Version
from sayso.server.workspace.rows.erasing import texts_erased
from sayso.server.workspace.rows.reading import examples_of
from sayso.server.workspace.versions import inferences, loading, names
from sayso.tables.dates import DateOrder
from sayso.text.sentiment_words import Tone
from sayso.text.set_aside import set_aside_findings
from sayso.text.wording import listed, quoted

# A column that is left blank is found by its name and contents. This turns it off.
NO_COLUMN = "-"
# The library's own words ask for a file of checked texts.
_UNLIKE = Message(
    "The texts that the model was tested on are not like these, so they cannot correct the shares. "
    "Check 100 random texts."
)
_MOST_ADDED = 0.25  # of the texts, since the random ones were drawn


def awaited(project: Project, filters: Mapping[str, Any]) -> Job | None:
    """The job that has to label the texts before there are insights. That for a first answer is started here."""
    job = inferences.running(project)
    project.refresh_from_db()
    is_due = not job and first_answer.applies(project) and not first_answer.is_ready(project)
    return stored.request(project, filters) if is_due else job


def insights_of(project: Project, corpus: Corpus, filters: Mapping[str, Any]) -> Insights:
    return _insights(project, corpus, Selection.from_query(filters), filters.get("period") or None)


@lru_cache(maxsize=2)
def _insights(project: Project, corpus: Corpus, within: Selection, period: str | None) -> Insights:
    if within.segment not in corpus.segments:
        within = replace(within, segment=None)  # it was chosen when comparing by another column
    found = find_insights(corpus, within=within, period=period, estimator=_estimator(project, corpus))
    findings = [replace(one, message=_UNLIKE) if one.code == "texts-unlike-held-out" else one for one in found.findings]
    if unlearnt := unlearnt_topics(project):
        template = "The deployed version has not learnt {names}. Train again to see {them} here."
        message = Message(template, names=listed(map(quoted, unlearnt)), them="them" if unlearnt[1:] else "it")
        findings.append(Finding("not-learnt", "warning", message))
    findings += set_aside_findings(_set_aside(project))
    return replace(found, findings=findings, categories=first_answer.categories(project))


def corpus_of(project: Project, by: str | None = None) -> Corpus:
    state = _state(project)
    schema, predictions = _predictions(project, state)
    if not (schema and predictions):
        raise Conflict("no-predictions", "No text has been labelled by a deployed model yet.")
    return _corpus(project, schema, state, _options(project, predictions, by))


def bare_corpus(project: Project) -> Corpus:
    """Every text with its rating, and no answers. Dates are left unread, so that unclear ones stop nothing."""
    rows = _without_set_aside(project, first_answer.bare_rows(project))
    return Run(Collection(None, rows), replace(_options(project, rows), date_column="", by=""), None).columns


def predictions_of(project: Project) -> list[Prediction]:
    return _predictions(project, _state(project))[1]


def _options(project: Project, predictions: list[Prediction], by: str | None = None) -> InsightOptions:
    saved, present = project.preferences.get("insights", {}), Columns(predictions).names
    chosen = {name: saved.get(name) for name in ("date_column", "rating_column")} | {"by": by or saved.get("by")}
    columns = {name: "" if one == NO_COLUMN else one if one in present else None for name, one in chosen.items()}
    order = DateOrder(saved["date_order"]) if saved.get("date_order") else None
    tones = project.vocabulary.tones
    good, bad = (tuple(label for label in tones if tones[label] is tone) for tone in (Tone.GOOD, Tone.BAD))
    return InsightOptions(**columns, date_order=order, good=good, bad=bad)


def unlearnt_topics(project: Project) -> list[str]:
    """The categories, or a classifier's labels, that were added after the deployed version was trained."""
    if not project.deployed_id:
        return []
    version, kind = _deployed(project), project.vocabulary.question_kind
    learnt = {version.key_now(kind, name) for name in version.term_keys.get(kind, ())}
    return [term.name for term in project.vocabulary.live(kind) if term.key not in learnt]


def _still_fair(audited: set[int], predictions: list[Prediction]) -> tuple[set[int], list[Finding]]:
    """A random sample stands for the texts that came after it only if they are few, or read like it."""
    # The texts are in the order that they came, and a fair sample reaches nearly to the last.
    later = [one.text for one in predictions[max(audited, default=len(predictions)) + 1 :] if one.text]
    if len(later) <= _MOST_ADDED * sum(bool(one.text) for one in predictions):
        return audited, []
    is_alike = read_alike([predictions[at].text for at in sorted(audited)], later)
    effect = "read like them, so those still correct" if is_alike else "are not like them, so those no longer correct"
    template = (
        "About {count:,} texts came after the random ones were drawn. They {effect} the shares. "
        "Check some more random texts."
    )
    finding = Finding("audit-out-of-date", "warning", Message(template, count=len(later), effect=effect))
    return audited if is_alike else set(), [finding]


def _state(project: Project) -> str:
    """It changes whenever the stored predictions could have, in this process or another."""
    return repr((project.created, project.revision))


# Reading every prediction takes far longer than drawing the page, and each link from it needs them again.
@lru_cache(maxsize=2)
def _predictions(project: Project, state: str) -> tuple[Schema | None, list[Prediction]]:
    if project.deployed_id:
        schema, predictions = project.schema, list(inferences.stored_predictions(project))
    else:
        schema, predictions = first_answer.read(project)
    return schema, _without_set_aside(project, predictions)


def _set_aside(project: Project) -> dict[str, list[int]]:
    """The ids of unlabelled rows that are nobody's opinion, by the reason."""
    found, entries = defaultdict(list), project.index_entries.exclude(set_aside="").filter(row__split=Split.UNLABELLED)
    for row, code in entries.order_by("row").values_list("row", "set_aside"):
        found[code].append(row)
    return found


def _without_set_aside(project: Project, predictions: list[Prediction]) -> list[Prediction]:
    """Such a row stays, with an empty text, since its rating counts."""
    aside = set(chain(*_set_aside(project).values()))
    return [replace(one, text="", labels=()) if one.row in aside else one for one in predictions]


@lru_cache(maxsize=2)
def _corpus(project: Project, schema: Schema, state: str, options: InsightOptions) -> Corpus:
    predictions = _predictions(project, state)[1]
    if not project.deployed_id:
        return Corpus(schema, predictions, options, confirmed=_confirmed(project, predictions, frozenset()))
    model = loading.model_of(_deployed(project))
    # The model says nothing of such a category, which must not be read as nobody mentioning it.
    unlearnt = frozenset(unlearnt_topics(project) if schema.task is not Task.MULTI_CLASS else ())
    confirmed = _confirmed(project, predictions, unlearnt)
    drawn = set(project.queue_items.filter(queue=Queue.RANDOM).values_list("row", flat=True))
    # The model is right too often on what it learnt from, and held-out rows already stand for its test rows.
    drawn -= set(_deployed(project).snapshot.values_list("row_id", flat=True) if drawn else ())
    audited = {
        position
        for position, example in confirmed.items()
        if example.id in drawn and example.origin is Origin.PERSON and not model.has_seen(example.text)
    }
    learnt = tuple(name for name in schema.topics if name not in unlearnt)
    schema = replace(schema, categories=learnt) if schema.task is Task.REVIEW else replace(schema, labels=learnt)
    good, bad = (tuple(label for label in side if label in schema.labels) for side in (options.good, options.bad))
    audited, findings = _still_fair(audited, predictions)
    corpus = Corpus(schema, predictions, replace(options, good=good, bad=bad), confirmed=confirmed, audited=audited)
    corpus.findings += findings
    return corpus


def _confirmed(project: Project, predictions: list[Prediction], left_out: frozenset[str]) -> dict[int, Example]:
    """By position. A language model's labels are not people's."""
    positions = {prediction.row: position for position, prediction in enumerate(predictions)}
    return {
        positions[example.id]: replace(
            example,
            labels=frozenset(label for label in example.labels if (label[0] or label[1]) not in left_out),
            unknown=example.unknown - left_out,
        )
        for example in chain(examples_of(project, Split.TRAIN), examples_of(project, Split.TEST))
        if example.origin is not Origin.MODEL and example.id in positions
    }


@lru_cache(maxsize=2)
def _estimator(project: Project, corpus: Corpus) -> Estimator:
    if not project.deployed_id:
        return Estimator(corpus)
    version = _deployed(project)
    facts = facts_of(loading.model_of(version), corpus, list(corpus.confirmed.values()))
    version.metrics = facts.metrics
    wanted = max(facts.labels_to_measure - len(corpus.audited), 1) if facts.labels_to_measure else 0
    schema, metrics = _present_schema(version, facts.schema), names.metrics_in_present_names(version)
    probabilities = inferences.stored_probabilities(version, [prediction.row for prediction in corpus.predictions])
    return Estimator(corpus, replace(facts, schema=schema, metrics=metrics, labels_to_measure=wanted), probabilities)


def _present_schema(version: Version, schema: Schema) -> Schema:
    """For the held-out rows. They say nothing of questions that have been merged since, so those lose their names."""

    def present(kind: TermKind, learnt: tuple[str, ...], *, are_questions: bool) -> tuple[str, ...]:
        now = [names.present_name(version, kind, name) if version.key_now(kind, name) else "" for name in learnt]
        counts = Counter(now)
        return tuple("" if are_questions and counts[name] > 1 else name for name in now)

    labels = present(TermKind.LABEL, schema.labels, are_questions=schema.task is Task.MULTI_LABEL)
    return replace(schema, labels=labels, categories=present(TermKind.CATEGORY, schema.categories, are_questions=True))


def _deployed(project: Project) -> Version:
    return project.versions.defer("metrics", "info").get(pk=project.deployed_id)


def _forget(**_: Any) -> None:
    for cached in (_predictions, _corpus, _estimator, _insights):
        cached.cache_clear()


texts_erased.connect(_forget)
