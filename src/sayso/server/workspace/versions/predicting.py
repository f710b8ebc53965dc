"""Answering a request for predictions."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from django.db import DatabaseError

from sayso.schema import Prediction
from sayso.server import monitoring
from sayso.server.errors import Conflict
from sayso.server.request_size import check_size
from sayso.server.workspace.lookup import Finder
from sayso.server.workspace.models import Project, Version
from sayso.server.workspace.versions import inferences, loading, versions

log = logging.getLogger("sayso.workspace")
# The metrics can be megabytes, and no prediction needs them.
_version = Finder(Version, "id = %s", later=("metrics", "info", "stored_schema", "term_keys", "options", "message"))


def deployed_version(project: Project) -> Version:
    version = _version(project.deployed_id)
    if version is None:
        message = "{name} has no deployed model. Train a version and deploy it."
        raise Conflict("not-deployed", message, name=project.name)
    version.project = project
    return version


def chosen_version(project: Project, number: int | None) -> Version:
    return deployed_version(project) if number is None else versions.get_version(project, number)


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
        monitoring.count_predictions(version.project.name, version.number, predictions)
    if not keep:
        return predictions
    try:
        inferences.keep_predictions(version, predictions)
    except DatabaseError:
        log.exception("cannot keep the texts")  # the caller still gets its answer
    return predictions if scores else [replace(prediction, scores=None) for prediction in predictions]
