"""What each text says of each category, by the categories' names alone."""

from collections.abc import Sequence

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import Smoother, Space, centre_of
from sayso.groups.rules import Rules, text_logits
from sayso.numerics import Floats, Ints, linear, sigmoid, softmax, unit
from sayso.schema import Answer, Category, Evidence, Task
from sayso.text.phrases import name_in_words

# The labels of a review with none of its own, in the order of the columns of tones.
SCALE = ("negative", "neutral", "positive")
# With calibrated probabilities, about as many mentions are then missed as are wrongly found.
ANSWERED_FROM = 1 / 3
CLASS_SHARPNESS = 25.0
_ROUNDS = 4
_LEAST_CLASS_SIMILARITY = 0.1


def answers_by_name(
    index: PhraseIndex, texts: Sequence[str], categories: Sequence[Category], rules: Rules, task: Task
) -> list[tuple[Answer, ...]]:
    """For each of `texts`, which are those of the index as they were given."""
    logits = rules.phrase_logits(index)
    if task is Task.MULTI_CLASS:
        presence = _class_probabilities(index, categories, rules)
        answered = (presence == presence.max(axis=1, keepdims=True)) & (presence > 0)
    else:
        presence = sigmoid(text_logits(index, logits))
    choice: Floats = np.ones((*presence.shape, 1))
    if task is Task.REVIEW:
        choice = softmax(linear(rules.tone_features(index, logits), rules.tone_weights))
    if task is not Task.MULTI_CLASS:
        answered = presence * np.sqrt(choice.max(axis=2)) >= ANSWERED_FROM

    answers: list[list[Answer]] = [[] for _ in texts]
    for at, category in enumerate(categories):
        tones = choice[:, at].argmax(axis=1)
        support = logits[:, at].copy()
        if task is Task.REVIEW:
            support += np.log(index.tones[np.arange(len(index)), tones[index.owners]] + 0.02)
        phrases = index.best_phrases(support)
        for phrase in phrases[answered[index.owners[phrases], at]].tolist():
            text, (start, end) = index.owners[phrase], index.spans[phrase].tolist()
            topic, label = (category.name, SCALE[tones[text]]) if task is Task.REVIEW else (None, category.name)
            confidence = round(float(presence[text, at] * choice[text, at].max()), 6)
            answers[text].append(
                Answer(topic, label, min(confidence, 0.99), (Evidence(start, end, texts[text][start:end]),))
            )
    return [tuple(own) for own in answers]


def class_names(categories: Sequence[Category], index: PhraseIndex, space: Space) -> Floats:
    """The name, the description and the examples each count the same."""
    vectors = []
    for category in categories:
        parts = [
            part for part in ([name_in_words(category.name)], [category.description], category.examples) if any(part)
        ]
        vectors.append(np.mean([centre_of(index.embedder.embed(part)) for part in parts or [[category.name]]], axis=0))
    # Half of what all the names share, such as their being names, is taken away.
    names = np.stack(vectors)
    return space.place(names - (names.mean(axis=0) - index.mean) / 2 * (1 - 1 / len(names)))


def class_centres(names: Floats, vectors: Floats, given: Ints) -> Floats:
    """Centres that start at the names and move toward their texts. `given` is a text's class, or negative."""
    known = given >= 0
    labels = np.eye(len(names), dtype=np.float32)[given[known]]
    start = centres = unit(names + 0.3 * labels.T @ vectors[known])
    for _ in range(_ROUNDS if len(vectors) else 0):
        logits = CLASS_SHARPNESS * vectors @ centres.T
        # A class that is losing its texts to a neighbour gets some of them back.
        for _ in range(_ROUNDS):
            logits -= np.log(softmax(logits).mean(axis=0) + 0.1 / len(names)) / 2
        shares = softmax(logits)
        shares[known] = labels
        members = shares.sum(axis=0)[:, None]
        centres = unit(start + 1.5 * members / (members + 3) * unit(shares.T @ vectors))
    return centres


def _class_probabilities(index: PhraseIndex, categories: Sequence[Category], rules: Rules) -> Floats:
    """Classes share out the texts. One that nobody writes about gets none, and a text far from all of them has none."""
    wholes, found = index.whole_texts, np.flatnonzero(rules.is_found)
    probabilities = np.zeros((index.text_count, len(categories)))
    if len(found):
        space = Space.around(wholes.mean)
        smoother = Smoother.of(space.place(wholes.sample(10_000).vectors()))
        names = class_names([categories[at] for at in found.tolist()], wholes, space)
        centres = class_centres(names, smoother.smooth(smoother.references), np.full(len(smoother.references), -1))
        alike = wholes.map_vectors(lambda vectors: smoother.smooth(space.place(vectors)) @ centres.T)
        is_near = alike.max(axis=1, keepdims=True) >= _LEAST_CLASS_SIMILARITY
        probabilities[np.ix_(wholes.owners, found)] = softmax(CLASS_SHARPNESS / 3 * alike) * is_near
    return probabilities
