"""What Prometheus is told. Each server process counts for itself."""

import collections
from collections.abc import Sequence

from prometheus_client import Counter, Gauge, Histogram

from sayso.schema import Prediction

LOW_CONFIDENCE = 0.6

REQUESTS = Counter("sayso_requests", "Requests answered.", ["route", "status"])
SECONDS = Histogram("sayso_request_seconds", "Time to answer, without the wait in the queue.", ["route"])
WAITING = Gauge("sayso_waiting_requests", "Requests that wait for a thread.")
REFUSED = Counter("sayso_refused_requests", "Requests turned away unread: busy (503) or too large (413).", ["status"])
JOBS = Gauge("sayso_jobs", "Jobs in the whole workspace that have not ended.", ["status"])

TEXTS = Counter("sayso_predicted_texts", "Texts labelled on request.", ["project", "version"])
LABELS = Counter("sayso_predicted_labels", "Labels given to those texts.", ["project", "version", "category", "label"])
DOUBTFUL = Counter(
    "sayso_low_confidence_texts",
    f"Texts given a label with a confidence under {LOW_CONFIDENCE}.",
    ["project", "version"],
)


def count_predictions(project: str, version: int | str, predictions: Sequence[Prediction]) -> None:
    TEXTS.labels(project, version).inc(len(predictions))
    doubtful = sum(any(each.confidence < LOW_CONFIDENCE for each in one.labels) for one in predictions)
    DOUBTFUL.labels(project, version).inc(doubtful)
    mix = collections.Counter((answer.category or "", answer.label) for one in predictions for answer in one.labels)
    for label, count in mix.items():
        LABELS.labels(project, version, *label).inc(count)
