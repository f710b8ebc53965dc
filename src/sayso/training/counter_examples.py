"""Likely counter-examples for a category or label that people have confirmed only where it applies.

An engine that has seen no text without it finds it everywhere. Most other texts do not have it, so they can stand in.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sayso.engines.interface import ABSENT, UNKNOWN, targets_of
from sayso.engines.ngram.features import NgramVocabulary, count_ngrams, document_frequency, sum_by_text
from sayso.numerics import Floats, Ints
from sayso.schema import Example, Origin, Task
from sayso.text.phrases import Phrases
from sayso.training.partition import LABELS_TO_MEASURE, Partition

# With more examples than this for each confirmed absence, the texts were picked for having it.
_LOPSIDED = 3
# The texts most like the examples are the likeliest to have it too, so they stay unknown.
_SPARED_SHARE = 0.25
_FOR_EACH_EXAMPLE = 5  # more make an engine miss what is unlike its few examples
_MOST_BORROWED = 100
_MOST_COMPARED = 2_000
_CHARACTERS_COMPARED = 1_000


def with_counter_examples(rows: Partition, seed: int) -> tuple[Partition, Ints]:
    """The rows to learn from, and the targets to give the engines. The examples keep what people confirmed.

    Where the labelled rows are too few, some unlabelled texts join those that are learnt from and never held out.
    """
    schema, labelled = rows.schema, len(rows.learning)
    targets = targets_of(schema, rows.learning)
    examples, absences = (targets >= 0).sum(axis=0), (targets == ABSENT).sum(axis=0)
    # In more rows with every answer given, it may really be in all of them, such as an overall verdict.
    may_be_picked = (examples < LABELS_TO_MEASURE) | (targets == UNKNOWN).any()
    lopsided = np.flatnonzero((examples > _LOPSIDED * absences) & may_be_picked)
    if schema.task is Task.MULTI_CLASS or not len(lopsided):
        return rows, targets

    random = np.random.default_rng(seed)
    spare = [rows.unlabelled[row] for row in random.permutation(len(rows.unlabelled))[:_MOST_BORROWED]]
    texts = [*(example.text for example in rows.learning), *spare]
    targets = np.vstack([targets, np.full((len(spare), targets.shape[1]), UNKNOWN, dtype=targets.dtype)])
    for question in lopsided:
        answers, wanted = targets[:, question], _FOR_EACH_EXAMPLE * examples[question]
        others = np.flatnonzero(answers == UNKNOWN)
        if (others < labelled).sum() >= min(wanted, _MOST_BORROWED):
            others = others[others < labelled]
        if len(others) <= examples[question]:
            continue  # most texts have been answered, so it is simply common
        own, others = (random.permutation(side)[:_MOST_COMPARED] for side in (np.flatnonzero(answers >= 0), others))
        similarity = _similarity([texts[row] for row in others], [texts[row] for row in own])
        answers[others[similarity <= np.quantile(similarity, 1 - _SPARED_SHARE)][:wanted]] = ABSENT

    is_used = np.r_[np.ones(labelled, dtype=bool), (targets[labelled:] == ABSENT).any(axis=1)]
    borrowed = dict.fromkeys(texts[row] for row in np.flatnonzero(is_used)[labelled:])
    added = [Example(text, unknown=frozenset(schema.questions), origin=Origin.MODEL) for text in borrowed]
    unlabelled = [text for text in rows.unlabelled if text not in borrowed]
    return replace(rows, model_labelled=[*rows.model_labelled, *added], unlabelled=unlabelled), targets[is_used]


def _similarity(others: Sequence[str], examples: Sequence[str]) -> Floats:
    """How much each of the other texts has of the wording that sets the examples apart."""
    phrases = Phrases.of([text[:_CHARACTERS_COMPARED] for text in (*others, *examples)])
    counts = count_ngrams(phrases)
    frequency = document_frequency([sum_by_text(counts, phrases.bounds)])
    vocabulary = NgramVocabulary.learn(frequency, len(phrases.texts), len(frequency))
    features = vocabulary.features(counts, phrases.bounds).texts
    of_others, of_examples = features[: len(others)], features[len(others) :]
    return of_others @ (of_examples.mean(axis=0) - of_others.mean(axis=0))
