"""Runs of tokens that can stand alone as a word or a phrase."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sayso.text.stop_words import NEVER_FIRST, NEVER_LAST
from sayso.text.tokens import BREAK, is_unspaced

# The keys of consecutive tokens.
Gram = tuple[str, ...]

# A phrase gives way to a longer one that accounts for this much of it.
MOSTLY = 0.6


def spans_of_grams(tokens: Sequence[str], most_words: int = 4, most_characters: int = 7) -> Iterator[tuple[int, int]]:
    """`most_characters` is the limit in scripts that have no spaces, where each character is a token."""
    for start, first in enumerate(tokens):
        if first in NEVER_FIRST:
            continue
        unspaced = is_unspaced(first)
        for end in range(start + 1, min(start + (most_characters if unspaced else most_words), len(tokens)) + 1):
            last = tokens[end - 1]
            if BREAK in (first, last):
                break
            is_scrap = end == start + 1 and (unspaced or first.isdigit() or (len(first) == 1 and first.isascii()))
            if last not in NEVER_LAST and not is_scrap:
                yield start, end


def grams(tokens: Sequence[str], most_words: int = 4, most_characters: int = 7) -> Iterator[Gram]:
    return (tuple(tokens[start:end]) for start, end in spans_of_grams(tokens, most_words, most_characters))


def whole_grams(counts: Counter[Gram]) -> list[Gram]:
    """Without the pieces of longer phrases, which in Chinese are often no words at all."""
    pieces = set()
    for gram, count in counts.items():
        for piece in (gram[start:end] for start in range(len(gram)) for end in range(start + 1, len(gram) + 1)):
            if piece != gram and count >= MOSTLY * counts[piece]:
                pieces.add(piece)
    return [gram for gram in counts if gram not in pieces]
