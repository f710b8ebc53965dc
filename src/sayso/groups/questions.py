"""The texts that say what a question, or an issue's name, says."""

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import Smoother, Space
from sayso.embedding.tone import BAD, GOOD, NEUTRAL
from sayso.groups.checks import Guess, Kind
from sayso.groups.naming import stems_of
from sayso.groups.terms import denied_tokens, follows_negation
from sayso.numerics import Floats, Ints, unit
from sayso.text.phrases import name_in_words
from sayso.text.tokens import keys

# A match is at least this much as like the question as the best few are. `scripts/fitting/questions.py` sets both.
EDGE, SLOPE = 0.74, 20.0
# Similarities to the question as typed: what the best phrase must reach, and what any match must.
_SOMEBODY_SAYS_IT = {"english": 0.5, "multilingual": 0.55}
_LEAST_SIMILARITY = 0.33
_SMALLEST_POOL, _SEEDS = 1_000, 10
_OPPOSITE = 8.0  # taken from the log-odds of a phrase that says the opposite


def guess_by_question(question: str, units: PhraseIndex) -> Guess:
    [asked], [tone] = units.embedder.embed_with_tones([name_in_words(question) if "_" in question else question])
    space, similarity = Space.around(units.mean), units.map_vectors(lambda vectors: vectors @ asked)
    order, best = np.argsort(-similarity, kind="stable"), similarity.max(initial=0)
    pool = order[: max(_SMALLEST_POOL, 2 * np.count_nonzero(similarity >= max(0.7 * best, _LEAST_SIMILARITY)))]
    smoother = Smoother.of(space.place(np.vstack([units.vectors(pool), asked][: 1 + (not len(pool))])))
    kind = None if tone[NEUTRAL] > 0.5 else Kind.COMPLAINT if tone[BAD] > tone[GOOD] else Kind.PRAISE

    def penalty(units: PhraseIndex, phrases: Ints) -> Floats:
        """Similar is not the same: "we left on time" lies close to "the flight was delayed"."""
        far = 30 * np.maximum(_LEAST_SIMILARITY - units.vectors(phrases) @ asked, 0)
        if best < _SOMEBODY_SAYS_IT[units.embedder.kind]:
            far += SLOPE * (1 - EDGE) + _OPPOSITE
        if kind is None:
            return far
        opposed = units.tones[phrases, GOOD if kind is Kind.COMPLAINT else BAD]
        # A polite ticket reads as praise, though it holds the question word for word.
        opposed = opposed * [question.casefold() not in units.strings[at].casefold() for at in phrases.tolist()]
        denied = [_denies(units.strings[at], question) for at in phrases.tolist()]
        return far + _OPPOSITE * np.maximum(np.clip(2 * opposed - 0.5, 0, 1), denied)

    # The question is one wording. The phrases nearest to it show the others.
    name, near = space.place_names(asked), pool[: 20 * _SEEDS]
    near = near[(similarity[near] >= 0.8 * best) & (penalty(units, near) < 2)]
    smoothed = smoother.smooth(space.place(units.vectors(near)))
    centre = unit(name + unit(smoothed[np.argsort(-smoothed @ name)[:_SEEDS]].sum(axis=0)))
    top = np.sort(smoothed @ centre)[-_SEEDS:].mean() if len(near) else 1

    def logits(units: PhraseIndex, phrases: Ints, placed: Floats, smoothed: Floats) -> Floats:
        return SLOPE * (smoothed @ centre / top - EDGE) - penalty(units, phrases)

    return Guess(question, (), kind, space, smoother, logits, pool)


def _denies(phrase: str, question: str) -> bool:
    """Whether the phrase negates a word of a question that has no negation itself."""
    asked = keys(question)
    if any(follows_negation(asked, place) for place in range(len(asked) + 1)):
        return False
    return bool(stems_of(asked) & stems_of(list(denied_tokens(keys(phrase)))))
