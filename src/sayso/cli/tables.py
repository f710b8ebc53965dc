"""Metrics as short tables for the terminal."""

from sayso.metrics.evaluation import Evaluation
from sayso.metrics.scores import Metrics


def show_metrics(result: Evaluation | Metrics) -> None:
    print(f"{result.headline.name}: {result.headline.value:.1%}")
