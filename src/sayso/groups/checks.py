"""From a first guess at a group's phrases, and the answers yes or no that it has had, to its texts and their count.

A logistic regression starts at the guess, and each answer moves it. The range comes from drawing other regressions
that would fit the answers about as well, so it allows for our mistakes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import Smoother, Space
from sayso.embedding.tone import BAD, GOOD
from sayso.groups.group import Group, Quote, typical_quotes
from sayso.numerics import Floats, Ints, sigmoid
from sayso.text.writing import own_words

# How far the truth is expected to lie from the guess, in log-odds: everywhere, in the guess's own slope, along the
# smoothed vectors and along the plain ones. `scripts/fitting/questions.py` compares other values.
BIAS_SPREAD, SLOPE_SPREAD, SMOOTHED_SPREAD, PLAIN_SPREAD = 1.6, 0.15, 5.0, 4.0
# A slip along the vectors moves some texts in and others out. Draws of its full size would only ever add texts.
DRAWN_SPREAD = 0.4
_DRAWS = 200
_TO_CHECK = 30
_MOST_DRAWN = 3_000
_EXAMPLES = 8
_STEPS = 12


class Kind(StrEnum):
    COMPLAINT = "complaint"
    REQUEST = "request"
    PRAISE = "praise"


@dataclass(frozen=True)
class Check:
    """An answer to "does this text say so?". A text from another time has no `row`, and teaches all the same."""

    text: str
    is_yes: bool
    row: int | None = None
    by_model: bool = False


@dataclass(frozen=True)
class Issue(Group):
    """One concrete thing that people say. `size` estimates how many texts truly do, and `rows` are as many."""

    kind: Kind | None  # None for a question that has no tone
    low: int
    high: int
    checked: int
    model_checked: int
    spans: tuple[tuple[int, int], ...]  # the phrase of each of `rows`
    quotes: tuple[Quote, ...]
    check_next: tuple[Quote, ...]


@dataclass(frozen=True)
class Guess:
    """`logits` takes any units, some of their positions, and those as they are placed and as they are smoothed."""

    name: str
    keywords: tuple[str, ...]
    kind: Kind | None
    space: Space
    smoother: Smoother
    logits: Callable[[PhraseIndex, Ints, Floats, Floats], Floats]
    pool: Ints  # the units that could be in the group


def settle(guess: Guess, index: PhraseIndex, units: PhraseIndex, checks: Sequence[Check] = ()) -> Issue:
    """`units` are the phrases of `index`, or its whole texts."""
    here = {one.row: one for one in sorted(checks, key=lambda one: not one.by_model) if one.row is not None}
    # What the group's phrases share is the bias's to learn, so that an answer speaks most for those like it.
    centre = guess.space.place(units.vectors(guess.pool[:20])).sum(axis=0) / max(len(guess.pool[:20]), 1)
    phrases, logits, features = _best_of_each_text(
        guess, centre, units, np.union1d(guess.pool, units.phrases_of(list(here)))
    )
    rows = units.owners[phrases]
    answered = np.flatnonzero(np.isin(rows, list(here)))
    answers = np.array([here[row].is_yes for row in rows[answered].tolist()], bool)
    taught = logits[answered], features[answered], answers
    if elsewhere := [one for one in checks if one.row is None]:
        others = PhraseIndex.of(own_words([one.text for one in elsewhere]), index.embedder)
        others = others if units is index else others.whole_texts
        own, *more = _best_of_each_text(guess, centre, others, np.arange(len(others)))
        more.append(np.array([elsewhere[row].is_yes for row in others.owners[own].tolist()], bool))
        taught = tuple(np.concatenate(pair) for pair in zip(taught, more, strict=True))  # type: ignore[assignment]

    weights, draws = _posterior(*taught)
    probabilities = sigmoid(logits + features @ weights)
    probabilities[answered] = answers
    is_open = ~np.isin(np.arange(len(rows)), answered)
    order = np.lexsort((-logits, -probabilities))
    members = phrases[order[: np.count_nonzero(probabilities > 0.5)]]
    low, high = int(answers.sum()) + _range(logits[is_open], features[is_open], draws)
    next_up = np.flatnonzero(is_open)[_most_telling(probabilities[is_open], features[is_open])]

    tone = {Kind.COMPLAINT: BAD, Kind.PRAISE: GOOD}.get(guess.kind) if units is index and guess.kind else None
    quotes = typical_quotes(index, units, members, guess.space, _EXAMPLES, tone, guess.name)
    quotes = quotes or typical_quotes(index, units, members, guess.space, _EXAMPLES)
    by_model = sum(one.by_model for one in (*here.values(), *elsewhere))
    return Issue(
        name=guess.name,
        keywords=guess.keywords,
        size=len(members),
        rows=tuple(units.owners[members].tolist()),
        examples=tuple(quote.text for quote in quotes),
        kind=guess.kind,
        low=min(int(low), len(members)),
        high=max(int(high), len(members)),
        checked=len(here) + len(elsewhere) - by_model,
        model_checked=by_model,
        spans=tuple(map(tuple, units.spans[members].tolist())),
        quotes=quotes[:3],
        check_next=tuple(Quote.of(units, at) for at in phrases[next_up].tolist()),
    )


def _best_of_each_text(guess: Guess, centre: Floats, units: PhraseIndex, pool: Ints) -> tuple[Ints, Floats, Floats]:
    """One phrase for each text, with its logit and the inputs of the regression."""
    pool = pool.astype(np.intp)
    placed = guess.space.place(units.vectors(pool))
    smoothed = guess.smoother.smooth(placed)
    logits = guess.logits(units, pool, placed, smoothed)
    order = np.argsort(-logits, kind="stable")
    best = order[np.unique(units.owners[pool[order]], return_index=True)[1]]
    spreads = BIAS_SPREAD, SLOPE_SPREAD, SMOOTHED_SPREAD, PLAIN_SPREAD
    parts = np.ones((len(best), 1)), logits[best, None], smoothed[best] - centre, placed[best] - centre
    features = np.hstack([spread * part for spread, part in zip(spreads, parts, strict=True)], dtype=np.float32)
    return pool[best], logits[best], features


def _posterior(logits: Floats, features: Floats, answers: Floats) -> tuple[Floats, Floats]:
    """The likeliest weights under a standard normal prior, and draws around them by Laplace's approximation."""
    random, kernel, dual = np.random.default_rng(0), features @ features.T, np.zeros(len(answers))
    for _ in range(_STEPS):
        probabilities = sigmoid(logits + kernel @ dual)
        noise = np.diag(1 / (probabilities * (1 - probabilities) + 0.02))
        dual += np.linalg.solve(kernel + noise, noise @ (answers - probabilities - dual))
    prior = random.standard_normal((features.shape[1], _DRAWS), np.float32)
    slips = np.sqrt(noise) @ random.standard_normal((len(answers), _DRAWS))
    weights = features.T @ dual
    errors = prior - features.T @ np.linalg.solve(kernel + noise, features @ prior + slips)
    errors[1:] *= DRAWN_SPREAD
    return weights, weights[:, None] + errors


def _range(logits: Floats, features: Floats, draws: Floats) -> Ints:
    """Of the number of these texts that are in the group."""
    random = np.random.default_rng(0)
    some = random.permutation(len(logits))[:_MOST_DRAWN]
    drawn = sigmoid(logits[some, None] + features[some] @ draws.astype(np.float32))
    counts = (random.random(drawn.shape) < drawn).sum(axis=0) * len(logits) / max(len(some), 1)
    return np.rint(np.quantile(counts, [0.025, 0.975])).astype(int)


def _most_telling(probabilities: Floats, features: Floats) -> Ints:
    """The doubtful texts, with those that are like an earlier one put off."""
    candidates = np.argsort(np.abs(probabilities - 0.5), kind="stable")[: 5 * _TO_CHECK]
    doubt = (probabilities * (1 - probabilities))[candidates]
    covariance, chosen = features[candidates] @ features[candidates].T, list[int]()
    for _ in range(min(_TO_CHECK, len(candidates))):
        # How much an answer would settle of all the doubtful texts.
        gains = doubt * (doubt @ covariance**2) / (1 + doubt * covariance.diagonal())
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        covariance = covariance - np.outer(covariance[best], covariance[best]) / (
            covariance[best, best] + 1 / (doubt[best] + 1e-6)
        )
    return candidates[chosen]
