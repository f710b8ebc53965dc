"""How uneven the labels are, and which examples to drop to even them out."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from sayso.schema import Example, Label


def count_families(examples: Iterable[Example]) -> dict[str | None, Counter[str]]:
    """The counts that are compared with each other.

    Under None are a classifier's labels or a review's categories; under a category, its sentiments.
    """
    families: dict[str | None, Counter[str]] = defaultdict(Counter)
    for label, count in Counter(label for example in examples for label in example.labels).items():
        for family, member in _memberships(label):
            families[family][member] += count
    return dict(families)


def cap_skew(examples: Sequence[Example], ratio: float, seed: int) -> list[Example]:
    """The examples left once the largest labels are cut to `ratio` times the smallest.

    A row that also carries a smallest label stays, so the ratio can be out of reach where rows have several labels.
    """
    order = list(range(len(examples)))
    random.Random(seed).shuffle(order)
    # Cutting a category's largest sentiment can make that category the smallest, so go round until nothing moves.
    while dropped := _surplus(examples, order, ratio):
        order = [position for position in order if position not in dropped]
    return [examples[position] for position in sorted(order)]


def _memberships(label: Label) -> tuple[Label, ...]:
    category, _ = label
    return (label,) if category is None else (label, (None, category))


def _surplus(examples: Sequence[Example], order: Sequence[int], ratio: float) -> set[int]:
    counts = count_families(examples[position] for position in order)
    cap = {family: ratio * min(members.values()) for family, members in counts.items()}
    floor = {
        family: min(min(members.values()), math.ceil(max(members.values()) / ratio))
        for family, members in counts.items()
    }

    def too_many(label: Label) -> bool:
        return any(counts[family][member] > cap[family] for family, member in _memberships(label))

    def can_spare(label: Label) -> bool:
        category, name = label
        above_floor = all(counts[family][member] > floor[family] for family, member in _memberships(label))
        return above_floor or counts[category][name] > cap[category]

    dropped: set[int] = set()
    # Rows whose every label is in surplus go first: they cost the other labels nothing.
    for surplus_in in (all, any):
        for position in order:
            labels = examples[position].labels
            if position in dropped or not labels:
                continue
            if surplus_in(map(too_many, labels)) and all(map(can_spare, labels)):
                dropped.add(position)
                for label in labels:
                    for family, member in _memberships(label):
                        counts[family][member] -= 1
    return dropped
