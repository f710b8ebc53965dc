"""What the encoder is shown: training rows, and pairs of them joined."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sayso.embedding.transformer.tokenizer import WINDOW, WindowTokenizer
from sayso.engines.interface import ABSENT
from sayso.numerics import Ints

# A target beside those in `interface`: the question applies, but no one choice is right.
PRESENT = -3
# Training reads the two ends of a longer text. Predicting reads all of it.
_MOST_TOKENS = 8 * WINDOW
_BATCHES_SORTED_TOGETHER = 12


@dataclass(frozen=True)
class TrainingExample:
    ids: Ints
    targets: Ints  # one for each question
    # For two joined texts: where the second starts, and which half has each answer (-1, 1, or 0 for both or neither).
    second_start: int = 0
    side: Ints | None = None


def row_examples(tokenizer: WindowTokenizer, texts: Sequence[str], targets: Ints) -> list[TrainingExample]:
    half = _MOST_TOKENS // 2
    clipped = (ids if len(ids) <= _MOST_TOKENS else np.r_[ids[:half], ids[-half:]] for ids in tokenizer.ids(texts))
    return [TrainingExample(ids, own) for ids, own in zip(clipped, targets, strict=True)]


def applies(targets: Ints) -> Ints:
    return (targets >= 0) | (targets == PRESENT)


def joined(first: TrainingExample, second: TrainingExample) -> TrainingExample:
    """Two texts as one. It is known which half has each answer, and so attention learns to be evidence."""
    one, other = first.targets, second.targets
    targets = np.where(applies(one) | (other == ABSENT), one, other)
    # A half that may speak of the question as well may also say something else of it.
    targets[applies(targets) & (one != other) & (one != ABSENT) & (other != ABSENT)] = PRESENT
    side = (applies(other) & (one == ABSENT)).astype(np.int8) - (applies(one) & (other == ABSENT))
    return TrainingExample(np.r_[first.ids, second.ids], targets, len(first.ids), side)


def epoch(
    examples: Sequence[TrainingExample], batch_tokens: int, join_share: float, random: np.random.Generator
) -> list[list[TrainingExample]]:
    """Every example once, in batches of texts of like length."""
    shuffled = [examples[index] for index in random.permutation(len(examples))]
    paired = 2 * int(join_share * len(shuffled) / 2)
    mixed = shuffled[paired:]
    for first, second in zip(shuffled[:paired:2], shuffled[1:paired:2], strict=True):
        mixed += [joined(first, second)] if len(first.ids) + len(second.ids) <= WINDOW else [first, second]
    mixed = [mixed[index] for index in random.permutation(len(mixed))]

    batches: list[list[TrainingExample]] = []
    for group in _portions(mixed, batch_tokens * _BATCHES_SORTED_TOGETHER):
        batches += _portions(sorted(group, key=lambda example: len(example.ids)), batch_tokens)
    return [batches[index] for index in random.permutation(len(batches))]


def token_count(examples: Sequence[TrainingExample]) -> int:
    return sum(len(example.ids) + 2 for example in examples)


def _portions(examples: Sequence[TrainingExample], size: int) -> list[list[TrainingExample]]:
    """Runs of about `size` tokens, with no small one left over."""
    ends = np.cumsum([len(example.ids) + 2 for example in examples])
    numbers = (ends - 1) * max(1, round(ends[-1] / size)) // ends[-1]
    portions: dict[int, list[TrainingExample]] = {}
    for number, example in zip(numbers.tolist(), examples, strict=True):
        portions.setdefault(number, []).append(example)
    return list(portions.values())
