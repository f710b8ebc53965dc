"""sayso's predictions and metrics in Comprehend's words."""

import heapq
from collections.abc import Mapping
from typing import Any

from sayso.schema import Prediction, Schema, Task

MODES: Mapping[str, str] = {Task.MULTI_CLASS: "MULTI_CLASS", Task.MULTI_LABEL: "MULTI_LABEL"}
TASKS = {mode: Task(task) for task, mode in MODES.items()}
_SHOWN = 3


def ranked_labels(task: Task, prediction: Prediction, *, decimals: int | None = None) -> dict[str, Any]:
    """`Classes` or `Labels`: what the model chose, filled up to three with the next best, highest score first."""
    scores = prediction.scores or {}
    chosen = {answer.label for answer in prediction.labels}
    shown = heapq.nlargest(max(_SHOWN, len(chosen)), scores, key=lambda name: (name in chosen, scores[name]))
    entries = [
        {"Name": name, "Score": scores[name] if decimals is None else round(scores[name], decimals)}
        for name in sorted(shown, key=scores.__getitem__, reverse=True)
    ]
    return {"Labels" if task is Task.MULTI_LABEL else "Classes": entries}


def evaluation_metrics(metrics: Mapping[str, Any]) -> dict[str, float]:
    macro, micro = metrics["macro"], metrics["micro"]
    figures = {
        "Accuracy": metrics["accuracy"],
        "Precision": macro["precision"],
        "Recall": macro["recall"],
        "F1Score": macro["f1"],
        "MicroPrecision": micro["precision"],
        "MicroRecall": micro["recall"],
        "MicroF1Score": micro["f1"],
        "HammingLoss": metrics["hamming_loss"],
    }
    return {name: round(figure, 4) for name, figure in figures.items()}


def confusion_matrix(schema: Schema, metrics: Mapping[str, Any] | None) -> dict[str, Any]:
    """A model with too few labels to be measured has an empty one."""
    confusion = metrics["confusion"] if metrics else {"matrix": [], "labels": []}
    return {
        "confusion_matrix": confusion["matrix"],
        "labels": confusion["labels"],
        "type": "multi_label" if schema.task is Task.MULTI_LABEL else "multi_class",
        "all_labels": sorted({*schema.labels, *confusion["labels"]}),
    }
