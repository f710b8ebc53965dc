"""Which unlabelled texts are most worth a person's time."""

import hashlib
import heapq
import random
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice

import numpy as np

from sayso.datasets.labels.origin import to_be_checked
from sayso.engines.interface import choice_count, label_at
from sayso.errors import SaysoError
from sayso.labelling.variety import covering
from sayso.model.held_out import probabilities_of
from sayso.model.model import Model
from sayso.numerics import Floats
from sayso.schema import Example, Origin, Prediction, Task, text_key

MOST_PICKS = 10_000
_BATCH_ROWS = 512
_SPARE = 8


def pick(model: Model, texts: Iterable[Example], count: int) -> list[Prediction]:
    """The model's guesses for the texts most worth labelling, best first, each with its own `row` and `columns`.

    Empty texts, repeats and texts that the model learnt from are passed over. `texts` is read once, as a stream.
    """
    _check_count(count)
    unseen = (example for example in texts if not model.has_seen(example.text))
    # While some categories are known by name alone, each of them needs examples more than any needs many.
    spare = _SPARE if model.manifest.untaught else 1
    guesses = _guesses(model, _choose(unseen, spare * count, lambda batch: _worth(model, batch)), Origin.PICKED)
    return _spread(guesses, count) if spare > 1 else guesses


def pick_at_random(model: Model, texts: Iterable[Example], count: int, seed: int = 0) -> list[Prediction]:
    """The model's guesses for a fair sample of the texts. Once checked, these can measure it and correct its shares."""
    _check_count(count)
    chance = random.Random(seed)
    sample = heapq.nsmallest(count, (example for example in texts if example.text.strip()), lambda _: chance.random())
    return _guesses(model, sample, Origin.PERSON)


def varied(texts: Iterable[Example], count: int) -> list[Example]:
    """Typical texts that differ from each other, best first: where to start with no model."""
    _check_count(count)
    # A hash is an even sample of a long file, whatever its order.
    return _choose(texts, count, lambda batch: np.array([1 + _hash(text) / 1000 for text in batch]))


def _check_count(count: int) -> None:
    if not 1 <= count <= MOST_PICKS:
        template = "Cannot pick {count:,} texts. Ask for 1 to {most:,}, label them, train and pick again."
        raise SaysoError("bad-option", template, count=count, most=MOST_PICKS)


def _guesses(model: Model, chosen: list[Example], origin: Origin) -> list[Prediction]:
    guesses = zip(chosen, model.predict([example.text for example in chosen]), strict=True)
    return [to_be_checked(replace(guess, row=one.row, columns=one.columns), origin) for one, guess in guesses]


def _spread(guesses: list[Prediction], count: int) -> list[Prediction]:
    """The best guess for each category, then the second best for each, and so on."""
    taken: Counter[str] = Counter()
    rounds = []
    for guess in guesses:
        rarest = min((answer.category or answer.label for answer in guess.labels), key=taken.__getitem__, default="")
        rounds.append(taken[rarest])
        taken[rarest] += 1
    return [guesses[position] for position in np.argsort(rounds, kind="stable")[:count]]


def _choose(examples: Iterable[Example], count: int, worth_of: Callable[[list[str]], Floats]) -> list[Example]:
    size = int(np.clip(20 * count, 2_000, 2 * MOST_PICKS))
    shortlist: list[tuple[float, str, Example]] = []
    listed: set[str] = set()
    waiting = (example for example in examples if example.text.strip())
    while batch := list(islice(waiting, _BATCH_ROWS)):
        for example, worth in zip(batch, worth_of([example.text for example in batch]).tolist(), strict=True):
            if (key := text_key(example.text)) not in listed:
                listed.add(key)
                heapq.heappush(shortlist, (worth, key, example))
                if len(shortlist) > size:
                    listed.remove(heapq.heappop(shortlist)[1])
    shortlist.sort(reverse=True)
    chosen = covering([key for _, key, _ in shortlist], np.array([worth for worth, _, _ in shortlist]), count)
    return [shortlist[position][2] for position in chosen]


def _hash(text: str) -> float:
    return int.from_bytes(hashlib.sha256(text_key(text).encode(errors="surrogatepass")).digest()[:4]) / 2**32


def _worth(model: Model, texts: list[str]) -> Floats:
    probabilities = probabilities_of(model.schema, model.predict(texts, scores=True))
    second, best = np.moveaxis(np.sort(probabilities, axis=2)[:, :, -2:], 2, 0)
    return ((1 - best + second) ** 2 * (probabilities * _rarity(model)).sum(axis=2)).max(axis=1)


def _rarity(model: Model) -> Floats:
    """By question and answer, laid out as the probabilities are. An answer with few examples is worth more."""
    schema, known = model.schema, model.label_counts
    asked, choices = range(len(schema.questions)), range(choice_count(schema))
    counts = np.array([[known.get(label_at(schema, question, one), 0) for one in choices] for question in asked])
    if schema.task is not Task.MULTI_CLASS:
        counts = np.c_[model.manifest.rows.learnt - counts.sum(axis=1), counts]
    return 1 / (counts + 3)
