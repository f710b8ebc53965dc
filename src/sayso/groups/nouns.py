"""Guess which words name things, from the words around them."""

from collections.abc import Sequence

from sayso.groups.terms import Terms
from sayso.text.ngrams import Gram
from sayso.text.stop_words import NEVER_LAST, TOO_BLAND
from sayso.text.tokens import BREAK, is_unspaced, keys

ARTICLES = frozenset(keys("the a an my our your their no der die das den le la les el los las il o os het de"))
_POINTERS = frozenset(("this", "these"))
# Chinese has no articles. There a noun starts a clause or follows 的, and a word like "very" comes next.
_BEFORE_CHINESE = frozenset((BREAK, "的", "是"))
_AFTER_CHINESE = frozenset("很不也还比挺非太都是有特超蛮真")
_KOREAN_PARTICLES = "이가을를도"
_OCCURRENCES_READ = 200


def is_noun(gram: Gram, terms: Terms) -> bool:
    if is_unspaced(gram[0]):
        around = _neighbours(gram, terms)
        uses = [before in _BEFORE_CHINESE and after in _AFTER_CHINESE for before, after in around]
        return len(gram) <= 4 and _share(uses) >= 0.15 and not TOO_BLAND & {gram[0], gram[-1]}
    if len(gram) > 2 or not TOO_BLAND.isdisjoint(gram) or not ARTICLES.isdisjoint(gram):
        return False
    if "가" <= gram[-1][-1] <= "힣":
        strings = [terms.strings[position] for position in terms.holders[gram][:_OCCURRENCES_READ]]
        uses = [any(f"{gram[-1]}{particle} " in string for particle in _KOREAN_PARTICLES) for string in strings]
        return len(gram) == 1 and _share(uses) >= 0.2
    around = _neighbours(gram, terms)
    return _share([before in ARTICLES and (after == BREAK or after in NEVER_LAST) for before, after in around]) >= 0.12


def is_the_thing_reviewed(gram: Gram, terms: Terms) -> bool:
    """People write "these shoes" and "this hotel", but "the laces" and "the breakfast"."""
    uses = [before in _POINTERS for before, _ in _neighbours(gram, terms)]
    return sum(uses) >= 3 and _share(uses) >= 0.09


def _neighbours(gram: Gram, terms: Terms) -> list[tuple[str, str]]:
    """The token before and the token after, in each phrase that holds the gram."""
    found = []
    for position in terms.holders[gram][:_OCCURRENCES_READ]:
        tokens = (BREAK, *terms.tokens[position], BREAK)
        start = next(start for start in range(len(tokens)) if tokens[start : start + len(gram)] == gram)
        found.append((tokens[start - 1], tokens[start + len(gram)]))
    return found


def _share(uses: Sequence[bool]) -> float:
    return sum(uses) / len(uses)
