"""Tell what a text feels from what it is about. The multilingual model carries these English probes to any language."""

from collections.abc import Sequence

import numpy as np

from sayso.embedding.embedder import Embedder
from sayso.numerics import Floats
from sayso.themes.pieces import sample_pieces, whole
from sayso.themes.vectors import centre_of

_SUBJECTS = ("the room", "the price", "the screen", "the meal", "the driver", "the fabric")
_VERDICTS = (
    *("great", "excellent", "amazing", "good", "nice", "wonderful", "perfect", "the best", "just okay"),
    *("terrible", "awful", "bad", "poor", "disappointing", "horrible", "the worst", "not good"),
)
_TONE_DIRECTIONS = 5

_TEXTS_TO_JUDGE = 150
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


def tone_directions(embedder: Embedder) -> Floats:
    """The main ways in which a vector moves when a verdict is added to its text."""
    judged = embedder.embed([f"{subject} is {verdict}" for verdict in _VERDICTS for subject in _SUBJECTS])
    moves = judged.reshape(len(_VERDICTS), len(_SUBJECTS), -1).mean(axis=1) - embedder.embed(_SUBJECTS).mean(axis=0)
    return np.linalg.svd(moves, full_matrices=False)[2][:_TONE_DIRECTIONS]


def read_as_reviews(texts: Sequence[str], embedder: Embedder) -> bool:
    """Whether many of the texts give opinions, where others would ask for something or report what happened."""
    judged, _ = sample_pieces(texts, range(len(texts)), whole, _TEXTS_TO_JUDGE)
    kinds = np.stack([centre_of(embedder.embed(probes)) for probes in (_OPINIONS, _REQUESTS, _REPORTS)])
    opinions = np.count_nonzero((embedder.embed(judged.strings) @ kinds.T).argmax(axis=1) == 0)
    return bool(opinions > _OPINIONS_IN_REVIEWS * len(judged))
