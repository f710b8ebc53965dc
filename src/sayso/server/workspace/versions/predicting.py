"""Answering a request for predictions."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from django.db import DatabaseError

from sayso.schema import Prediction
from sayso.server import limits, monitoring
from sayso.server.errors import Conflict, TooLarge
from sayso.server.workspace.lookup import Finder
from sayso.server.workspace.models import Project, Version
from sayso.server.workspace.versions import inferences, loading

log = logging.getLogger("sayso.workspace")
# The metrics can be megabytes, and no prediction needs them.
_version = Finder(Version, "id = %s", later=("metrics", "info", "stored_schema", "options", "message"))


def deployed_version(project: Project) -> Version:
    version = _version(project.deployed_id)
    if version is None:
        message = "{name} has no deployed model. Train a version and deploy it."
        raise Conflict("not-deployed", message, name=project.name)
    version.project = project
    return version


def predict(
    version: Version,
    texts: Sequence[str],
    *,
    scores: bool = False,
    review_below: float | None = None,
    from_api: bool = True,
) -> list[Prediction]:
    """Texts `from_api` are counted for Prometheus, and kept on the dashboard if the project asks for that."""
    check_size(texts)
    keep = from_api and version.project.keep_api_texts
    predictions = loading.model_of(version).predict(list(texts), scores=scores or keep, review_below=review_below)
    if from_api:
        _count(version, predictions)
    if not keep:
        return predictions
    try:
        inferences.keep_predictions(version, predictions)
    except DatabaseError:
        log.exception("cannot keep the texts")  # the caller still gets its answer
    return predictions if scores else [replace(prediction, scores=None) for prediction in predictions]


def check_size(texts: Sequence[str]) -> None:
    for found, limit, unit in (
        (len(texts), limits.MAX_TEXTS_PER_REQUEST, "texts"),
        (sum(map(len, texts)), limits.MAX_CHARACTERS_PER_REQUEST, "characters"),
    ):
        if found > limit:
            message = "Found {found:,} {unit}, and one request may hold {limit:,}. Send several, or a file."
            raise TooLarge("request-too-large", message, found=found, unit=unit, limit=limit)


def _count(version: Version, predictions: Sequence[Prediction]) -> None:
    model = (version.project.name, version.number)
    monitoring.TEXTS.labels(*model).inc(len(predictions))
    doubtful = sum(any(each.confidence < monitoring.LOW_CONFIDENCE for each in one.labels) for one in predictions)
    monitoring.DOUBTFUL.labels(*model).inc(doubtful)
    mix = Counter((answer.category or "", answer.label) for one in predictions for answer in one.labels)
    for label, count in mix.items():
        monitoring.LABELS.labels(*model, *label).inc(count)
