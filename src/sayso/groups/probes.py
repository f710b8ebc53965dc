"""Model-written texts and words of no one trade, to hold a collection's against. They serve in any language."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import cycle, islice
from typing import Any

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import centre_of
from sayso.numerics import Flags, Floats
from sayso.text.tokens import key_of, keys

_SUBJECTS = ("the room", "the price", "the screen", "the meal", "the driver", "the fabric")
_VERDICTS = (
    *("great", "excellent", "amazing", "good", "nice", "wonderful", "perfect", "the best", "just okay"),
    *("terrible", "awful", "bad", "poor", "disappointing", "horrible", "the worst", "not good"),
)
_TONE_DIRECTIONS = 5

# Similarities. The multilingual model puts all single words closer together.
_SAME_ASPECT = {"english": 0.7, "multilingual": 0.85}
_ASPECT_WORDS = 13
_SAME_WORD = {"english": 0.85, "multilingual": 0.9}
# Angry reviews often read as requests or reports, while tickets hardly ever read as opinions.
_OPINIONS_IN_REVIEWS = 0.35
_OPINIONS = (
    "Really good, I love it.",
    "It looks nice and feels solid.",
    "They were friendly and quick.",
    "Excellent value, highly recommended.",
    "It works great and is easy to use.",
    "Very disappointing, and far too expensive.",
    "The quality is poor.",
    "It was a bit small but comfortable.",
    "The worst we have ever had.",
    "Not bad, nothing special.",
)
_REQUESTS = (
    "How do I change it?",
    "Can you help me with this?",
    "Why has it not come yet?",
    "I need to cancel it.",
    "Please tell me what to do.",
    "Where can I find that?",
    "I tried twice and it does not let me.",
    "I would like to get a new one.",
    "Is it possible to do this today?",
    "Something went wrong, please check.",
)
_REPORTS = (
    "The government announced a new plan on Monday.",
    "Officials said that talks would continue next year.",
    "The company reported a fall in profits.",
    "Researchers have published a study of the method.",
    "The team won the match in the final minutes.",
    "Critics say that the law should be changed.",
    "The meeting has been moved to the second floor.",
    "A man was injured when a machine failed.",
)

# Remarks that could stand in a review of anything.
GENERAL_REMARKS = (
    "I love it",
    "I highly recommend it",
    "I would not recommend it",
    "I will be back",
    "never again",
    "I will buy it again",
    "very disappointed",
    "it was great",
    "five stars",
    "I bought this last month",
    "I went there with my friends",
    "this was my first time",
    "I got it as a gift",
    "thank you",
    "you must try it",
    "I read the reviews",
    "I don't know why",
)


@cache
def tone_directions(embedder: Embedder) -> Floats:
    """The main ways in which a vector moves when a verdict is added to its text."""
    judged = embedder.embed([f"{subject} is {verdict}" for verdict in _VERDICTS for subject in _SUBJECTS])
    moves = judged.reshape(len(_VERDICTS), len(_SUBJECTS), -1).mean(axis=1) - embedder.embed(_SUBJECTS).mean(axis=0)
    return np.linalg.svd(moves, full_matrices=False)[2][:_TONE_DIRECTIONS]


def read_as_reviews(index: PhraseIndex) -> bool:
    """Whether many of the texts give opinions, where others would ask for something or report what happened."""
    kinds = np.stack([centre_of(index.embedder.embed(probes)) for probes in (_OPINIONS, _REQUESTS, _REPORTS)])
    nearest = index.whole_texts.map_vectors(lambda vectors: (vectors @ kinds.T).argmax(axis=1))
    return bool(np.count_nonzero(nearest == 0) > _OPINIONS_IN_REVIEWS * len(nearest))


def related_words(names: Floats, embedder: Embedder) -> list[str]:
    """The words of the common aspects that these names stand for."""
    is_same = (aspect_vectors(embedder)[:, :3] @ names.T).max(axis=(1, 2)) > _SAME_ASPECT[embedder.kind]
    languages = 1 if embedder.kind == "english" else None
    aspects = (lines[:languages] for lines, same in zip(common_aspects(), is_same, strict=True) if same)
    return [word for lines in aspects for line in lines for word in split_words(line)]


@cache
def aspect_vectors(embedder: Embedder) -> Floats:
    """(aspects, words, width), with each aspect's names first."""
    words = [word for english, *_ in common_aspects() for word in islice(cycle(split_words(english)), _ASPECT_WORDS)]
    return embedder.embed(words).reshape(len(common_aspects()), _ASPECT_WORDS, -1)


def common_aspects() -> list[list[str]]:
    """For each aspect, a line of words in each language."""
    return _word_lists()["aspects"]


def is_vague(words: Sequence[str], embedder: Embedder, vectors: Floats | None = None) -> Flags:
    """For each word, whether it could be said of anything, as "problem" and "worst" can."""
    vectors = embedder.embed(words) if vectors is None else vectors
    listed = set(keys(_word_lists()["vague"]))
    is_listed = np.array([key_of(word) in listed for word in words], bool)
    return is_listed | ((vectors @ _vague_words(embedder).T).max(axis=1) >= _SAME_WORD[embedder.kind])


@cache
def _vague_words(embedder: Embedder) -> Floats:
    return embedder.embed(split_words(_word_lists()["vague"]) + split_words(_word_lists()["verdicts"]))


@cache
def _word_lists() -> dict[str, Any]:
    return tomllib.loads((files("sayso.groups") / "common_aspects.toml").read_text(encoding="utf-8"))


def split_words(line: str) -> list[str]:
    return [word.strip() for word in re.split("[,/]", line)]
