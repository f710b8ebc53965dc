"""A name for an issue that says what is wrong or wanted, in the words of those who raise it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from sayso.embedding.neighbours import Space, centre_of
from sayso.embedding.tone import BAD, GOOD
from sayso.groups.checks import Kind
from sayso.groups.statements import WISH, Statements
from sayso.groups.terms import denied_tokens, follows_negation, length_of
from sayso.numerics import Ints
from sayso.text.ngrams import Gram, spans_of_grams
from sayso.text.tokens import BREAK, as_written, content_words, key_of, keys

_FILLER = re.compile(
    r"^(?:(?:also|and|but|so|then|now|even|still|plus|well|yes|oh|actually|honestly|overall|unfortunately|sadly|however"
    r"|sometimes|just|there (?:is|are)|the|firstly|secondly|finally|although|though"
    r"|because|as|hi|hello|sir|please|i think|i feel|i found)\b[ ,:]*)+"
    r"|^\W+|[\s.!,;:…]+$|[^\w)?%\"']+$",
    re.IGNORECASE,
)
# A heading has no writer, no figures of one case, and no word that points to something outside it.
_PERSONAL = re.compile(r"\b(i|i'm|i've|my|me|we|us|our|he|she|her|his|u|you|your)\b|\d|\.\.|[()]", re.IGNORECASE)
_DANGLING = re.compile(
    r"^(it|it's|its|this|that|these|they|which|when|if|is|are|was|were|has|have|with|of|for|to|in|despite|after)\b"
    r"|\b(it|them|that|this|there|so|not|a|an|the|and|too|in|of|to|for|also|back)$|\b(also|even|either)\b",
    re.IGNORECASE,
)
_CONSIDERED, _CANDIDATES = 150, 30
_KEYWORDS = 5
_LONGEST = 120  # characters


def heading(statements: Statements, members: Ints, space: Space, kind: Kind) -> tuple[str, tuple[str, ...]]:
    """The wording that would best go on a slide, and keywords. `members` come most typical first."""
    index, units, members = statements.index, statements.units, members[:_CONSIDERED]
    centre, shared = centre_of(space.place(units.vectors(members))), dict(statements.shared_words(members))
    phrases = members if units is index else index.phrases_of(units.owners[members[: _CONSIDERED // 2]])
    phrases = phrases[np.argsort(-space.place(index.vectors(phrases)) @ centre, kind="stable")]
    strings = [" ".join(index.strings[at].replace("’", "'").split())[:_LONGEST] for at in phrases]
    strings = list(dict.fromkeys(_FILLER.sub("", string) or string for string in strings))
    endings = _shared_endings(strings)
    short = [string for string in strings if length_of(keys(string)) <= 10][:_CANDIDATES]
    names = list(dict.fromkeys([*endings, *short, *strings[:3]]))

    vectors, tones = index.embedder.embed_with_tones(names)
    fitting = tones[:, GOOD if kind is Kind.PRAISE else BAD].clip(max=0.9)
    if kind is Kind.REQUEST:
        fitting = np.array([bool(WISH.search(name)) for name in names], np.float32)
    scores = 0.8 * space.place(vectors) @ centre + (0.6 if units is index else 0.15) * fitting
    words = Counter(word for string in strings for word in set(content_words(string)))
    uses = Counter(key for string in strings for key in set(map(key_of, content_words(string))))
    denials = Counter(key for string in strings for key in denied_tokens(keys(string)))
    for at, name in enumerate(names):
        length, own = length_of(keys(name)), content_words(name)
        telling = {key_of(word) for word in own if word not in statements.empty}
        # A word that no other member uses is this writer's own detail, or a slip.
        rare = sum(uses[key] < 2 for key in telling) + 2 * sum(not statements.is_known(word) for word in own)
        scores[at] += 0.05 * (name in endings) + 0.25 * min(sum(shared.get(key, 0) for key in telling), 1)
        scores[at] -= 0.04 * max(length - 7, 0) + 0.12 * max(3 - length, 0) + 0.04 * rare + 0.1 * (len(telling) < 2)
        scores[at] -= 0.2 * bool(_PERSONAL.search(name)) + 0.2 * bool(_DANGLING.search(name)) + 0.1 * name.isupper()
        # "Not very challenging" lies close to "very challenging", and would say the opposite of most members.
        scores[at] -= 0.3 * any(3 * denials[key] < uses[key] for key in denied_tokens(keys(name)) & telling)
    best = names[int(scores.argmax())]
    spellings = {key_of(word): word for word, _ in reversed(words.most_common())}
    keywords = tuple(spellings[key] for key in list(shared)[:_KEYWORDS] if key in spellings)
    return best.capitalize() if best.isupper() else best[0].upper() + best[1:], keywords


def _shared_endings(strings: Sequence[str]) -> list[str]:
    """Runs of words that two people wrote alike, which are then good grammar, and that end one's phrase."""
    holders, closing = defaultdict[Gram, list[str]](list), set()
    for string in strings:
        tokens = keys(string)
        spans = [(start, end) for start, end in spans_of_grams(tokens, 6, 10) if not follows_negation(tokens, start)]
        closing |= {tuple(tokens[start:end]) for start, end in spans if tokens[end : end + 1] in ([], [BREAK])}
        for gram in dict.fromkeys(tuple(tokens[start:end]) for start, end in spans if end - start > 2):
            holders[gram].append(string)
    shared = [gram for gram, own in holders.items() if len(own) > 1 and gram in closing]
    shared.sort(key=lambda gram: -len(holders[gram]) * len(gram))
    spellings = ([as_written(gram, string) for string in holders[gram][:3]] for gram in shared[:_CANDIDATES])
    return [max(own, key=lambda one: sum(map(str.islower, one))) for own in spellings]
