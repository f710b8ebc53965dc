"""What Prometheus is told. Each server process counts for itself."""

from prometheus_client import Counter, Gauge, Histogram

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
