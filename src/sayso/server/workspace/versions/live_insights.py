"""Insights from the deployed version's stored answers."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from sayso.analysis.collection.columns import Columns
from sayso.analysis.collection.corpus import Corpus, InsightOptions
from sayso.analysis.collection.selection import Selection
from sayso.analysis.insights import Insights, find_insights
from sayso.schema import Prediction, Schema
from sayso.server.errors import Conflict
from sayso.server.workspace.models import Project
from sayso.server.workspace.versions import inferences, names
from sayso.tables.dates import DateOrder
from sayso.text.sentiment_words import Tone

# A column that is left blank is found by its name and contents. This turns it off.
NO_COLUMN = "-"


def insights_of(project: Project, corpus: Corpus, filters: Mapping[str, Any]) -> Insights:
    within = Selection.from_query(filters)
    if within.segment not in corpus.segments:
        within = replace(within, segment=None)  # it was chosen when comparing by another column
    metrics = names.metrics_in_present_names(project.versions.get(pk=project.deployed_id))
    return find_insights(corpus, within=within, period=filters.get("period"), metrics=metrics)


def corpus_of(project: Project, by: str | None = None) -> Corpus:
    state = _state(project)
    schema, predictions = project.schema, _predictions(project, state)
    if not (schema and predictions):
        raise Conflict("no-predictions", "No text has been labelled by a deployed model yet.")
    saved, present = project.preferences.get("insights", {}), Columns(predictions).names
    chosen = {name: saved.get(name) for name in ("date_column", "rating_column")} | {"by": by or saved.get("by")}
    columns = {name: "" if one == NO_COLUMN else one if one in present else None for name, one in chosen.items()}
    order = DateOrder(saved["date_order"]) if saved.get("date_order") else None
    tones = project.vocabulary.tones
    good, bad = (tuple(label for label in tones if tones[label] is tone) for tone in (Tone.GOOD, Tone.BAD))
    return _corpus(project, schema, state, InsightOptions(**columns, date_order=order, good=good, bad=bad))


def predictions_of(project: Project) -> list[Prediction]:
    return _predictions(project, _state(project))


def _state(project: Project) -> str:
    """It changes whenever the stored predictions could have, in this process or another."""
    return repr((project.created, project.revision))


# Reading every prediction takes far longer than drawing the page, and each link from it needs them again.
@lru_cache(maxsize=2)
def _predictions(project: Project, state: str) -> list[Prediction]:
    return list(inferences.stored_predictions(project))


@lru_cache(maxsize=2)
def _corpus(project: Project, schema: Schema, state: str, options: InsightOptions) -> Corpus:
    return Corpus(schema, _predictions(project, state), options)
