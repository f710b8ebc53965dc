"""The words and short phrases of a collection, and which of its phrases hold each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from sayso.text.ngrams import Gram, grams, whole_grams
from sayso.text.stop_words import TOO_BLAND
from sayso.text.tokens import BREAK, as_written, is_unspaced, keys

_CHARACTERS_READ = 500
_SPELLINGS_COMPARED = 15
_NEGATIONS = frozenset(keys("not no never t cannot without nicht kein pas 不 没 안 못"))


class Terms:
    def __init__(self, strings: Sequence[str], most_words: int = 4) -> None:
        self.strings = [string[:_CHARACTERS_READ] for string in strings]
        self.tokens = [keys(string) for string in self.strings]
        self._grams = [list(dict.fromkeys(grams(tokens, most_words))) for tokens in self.tokens]
        self.holders: dict[Gram, list[int]] = defaultdict(list)
        for position, held in enumerate(self._grams):
            for gram in held:
                self.holders[gram].append(position)

    def recurring(self, positions: Iterable[int], fewest: int) -> Counter[Gram]:
        """How many of these phrases hold each word or phrase that says something by itself."""
        counts = Counter(gram for position in positions for gram in self._grams[position])
        counts = Counter({gram: count for gram, count in counts.items() if count >= fewest})
        whole = set(whole_grams(Counter({gram: counts[gram] for gram in counts if is_unspaced(gram[0])})))
        return Counter(
            {
                gram: count
                for gram, count in counts.items()
                if not TOO_BLAND.issuperset(gram) and (gram in whole or not is_unspaced(gram[0]))
            }
        )

    def is_negated(self, token: str, position: int) -> bool:
        return follows_negation(self.tokens[position], self.tokens[position].index(token))

    def spelling(self, gram: Gram) -> str:
        """As the texts write it most often. A capital that only starts a sentence is dropped."""
        spellings: Counter[str] = Counter()
        for position in self.holders[gram][:_SPELLINGS_COMPARED]:
            string = self.strings[position]
            written = as_written(gram, string)
            starts = string.lstrip().startswith(written) and written[1:2].islower()
            spellings[written[0].lower() + written[1:] if starts or string.isupper() else written] += 1
        return max(spellings, key=lambda spelling: (spellings[spelling], spelling.islower()))


def follows_negation(tokens: Sequence[str], place: int) -> bool:
    """Whether a word like "not" comes shortly before that token."""
    return any(word in _NEGATIONS or word.endswith("n't") for word in tokens[max(0, place - 2) : place])


def denied_tokens(tokens: Sequence[str]) -> set[str]:
    return {token for at, token in enumerate(tokens) if follows_negation(tokens, at)}


def length_of(tokens: Sequence[str]) -> float:
    """In words. Where there are no spaces, a word is about two characters."""
    return sum(0.5 if is_unspaced(token) else 1 for token in tokens if token != BREAK)
