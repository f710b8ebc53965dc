"""Truth and predictions written in short, and simulated models whose true quality is known."""

from functools import cache
from random import Random

from sayso.metrics.comparison import compare_predictions
from sayso.schema import Answer, Example, Prediction, Schema, Task

CLASSES = Schema(Task.MULTI_CLASS, ("a", "b", "c", "d"))
TAGS = Schema(Task.MULTI_LABEL, ("a", "b", "c", "d"))
REVIEWS = Schema(Task.REVIEW, ("-2", "-1", "0", "1", "2"), ("fit", "price", "look"))


@cache
def labels(words):
    """'a b' for a classifier, 'fit=1 price=-2' for a review."""
    parts = [word.rpartition("=") for word in words.split()]
    return frozenset((category or None, label) for category, _, label in parts)


def examples(*rows, unknown=()):
    return [Example(f"text {row}", labels(words), frozenset(unknown), row, row + 2) for row, words in enumerate(rows)]


def predictions(*rows, confidence=0.9):
    """A row is its words, or (words, confidence)."""
    made = []
    for row, given in enumerate(rows):
        words, sure = given if isinstance(given, tuple) else (given, confidence)
        answers = tuple(Answer(category, label, sure) for category, label in sorted(labels(words)))
        made.append(Prediction(row, f"text {row}", answers))
    return made


def draw_truth(schema, rows, random):
    def one():
        if schema.task is Task.MULTI_CLASS:
            return random.choice(schema.labels)
        if schema.task is Task.MULTI_LABEL:
            return " ".join(label for label in schema.labels if random.random() < 0.4)
        mentioned = [category for category in schema.categories if random.random() < 0.5]
        return " ".join(f"{category}={random.choice(schema.labels)}" for category in mentioned)

    return [one() for _ in range(rows)]


def spoil(words):
    """As many labels, all wrong."""
    return " ".join(word + "0" for word in words.split())


def simulate(truth, quality, random):
    """A model that gets a row wholly right or wholly wrong, so its true headline figure is `quality` in every task."""
    return [words if random.random() < quality else spoil(words) for words in truth]


def simulated_comparisons(schema, quality_a, quality_b, runs, shared=0.0, rows=1000):
    """On a `shared` part of the rows both models have the same luck."""
    truth = draw_truth(schema, rows, Random(0))
    known, right, wrong = examples(*truth), predictions(*truth), predictions(*map(spoil, truth))
    for seed in range(runs):
        random = Random(seed)
        a, b = [], []
        for good, bad in zip(right, wrong, strict=True):
            luck_a = random.random()
            luck_b = luck_a if random.random() < shared else random.random()
            a.append(good if luck_a < quality_a else bad)
            b.append(good if luck_b < quality_b else bad)
        yield compare_predictions(schema, known, a, b)
