"""Typical quotes of a group that are short, and that do not repeat each other."""

from collections.abc import Callable, Sequence

import numpy as np

from sayso.numerics import Floats
from sayso.text.tokens import keys
from sayso.themes.pieces import phrases_of
from sayso.themes.vectors import centre_of
from sayso.themes.vocabulary import length_of

_QUOTES = 5
_FEWEST_COMPARED = 60
_SHORT = 90  # characters


def typical_quotes(strings: Sequence[str], vectors: Floats, place: Callable[[list[str]], Floats]) -> tuple[str, ...]:
    """`place` gives the vectors of other strings, for when long texts have to be cut."""
    centre = centre_of(vectors)
    ranked = np.argsort(-vectors @ centre, kind="stable").tolist()
    typical = list({strings[at].casefold(): at for at in ranked}.values())
    typical = typical[: max(_FEWEST_COMPARED, len(typical) // 2)]
    short = [at for at in typical if len(strings[at]) <= _SHORT]
    if len(short) >= min(_QUOTES, len(typical)):
        quotes, vectors = [strings[at] for at in short], vectors[short]
    else:
        quotes = list(dict.fromkeys(quote for at in typical[: 2 * _QUOTES] for quote in _shortened(strings[at])))
        vectors = place(quotes)
    # One or two words are a keyword, and show nothing of how people write.
    merit = vectors @ centre - 0.3 * np.array([length_of(keys(quote)) < 3 for quote in quotes])
    chosen: list[int] = []
    while len(chosen) < min(_QUOTES, len(quotes)):
        scores = merit - 0.5 * (vectors @ vectors[chosen].T).max(axis=1, initial=0)
        scores[chosen] = -np.inf
        chosen.append(int(scores.argmax()))
    return tuple(" ".join(quotes[at].split()) for at in chosen)


def _shortened(text: str) -> list[str]:
    return [text] if len(text) <= _SHORT else phrases_of(text) or [text]
