"""Stratified splits. Repeats of a text stay together, and the order of the rows has no effect."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sayso.schema import Example, Label, text_key

# Rows with no label are spread evenly too, as if this were their label.
_NO_LABEL: Label = (None, "")


@dataclass(slots=True)
class _Repeats:
    """The rows that share a text."""

    positions: list[int]
    labels: Counter[Label]


def split(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """The examples to keep, and about `share` of each label held out. No label loses its last kept text."""
    groups = _shuffled_repeats(examples, seed)
    texts_kept = Counter(label for group in groups for label in group.labels)
    held_rows: Counter[Label] = Counter()
    held: set[int] = set()
    # Rounding is carried from label to label, so that many small labels still fill the share.
    carry = 0.0
    for label, total, candidates in _rarest_first(groups):
        wanted = share * total + carry
        for group in candidates:
            fits = held_rows[label] + group.labels[label] / 2 < wanted
            if fits and all(texts_kept[other] > 1 for other in group.labels):
                held.update(group.positions)
                held_rows.update(group.labels)
                texts_kept.subtract(group.labels.keys())
        carry = max(-0.5, min(0.5, wanted - held_rows[label]))
    kept = [example for position, example in enumerate(examples) if position not in held]
    return kept, [examples[position] for position in sorted(held)]


def folds(examples: Sequence[Example], count: int, seed: int) -> list[int]:
    """A fold number, from 0 to `count` - 1, for each example."""
    numbers = [0] * len(examples)
    sizes = [0] * count
    label_rows: list[Counter[Label]] = [Counter() for _ in range(count)]
    for label, _, candidates in _rarest_first(_shuffled_repeats(examples, seed)):
        for group in candidates:
            _, _, fold = min((label_rows[fold][label], sizes[fold], fold) for fold in range(count))
            sizes[fold] += len(group.positions)
            label_rows[fold].update(group.labels)
            for position in group.positions:
                numbers[position] = fold
    return numbers


def _shuffled_repeats(examples: Sequence[Example], seed: int) -> list[_Repeats]:
    by_text: dict[str, _Repeats] = defaultdict(lambda: _Repeats([], Counter()))
    for position, example in enumerate(examples):
        group = by_text[text_key(example.text)]
        group.positions.append(position)
        for label in example.labels or (_NO_LABEL,):
            group.labels[label] += 1
    groups = [by_text[key] for key in sorted(by_text)]
    random.Random(seed).shuffle(groups)
    return groups


def _rarest_first(groups: Sequence[_Repeats]) -> Iterator[tuple[Label, int, list[_Repeats]]]:
    """Each label, its number of rows, and the groups whose rarest label it is."""
    totals: Counter[Label] = Counter()
    for group in groups:
        totals.update(group.labels)
    order = sorted(totals, key=lambda label: (totals[label], label[0] or "", label[1]))
    rank = {label: place for place, label in enumerate(order)}
    candidates = defaultdict(list)
    for group in groups:
        candidates[min(group.labels, key=rank.__getitem__)].append(group)
    for label in order:
        yield label, totals[label], candidates[label]
