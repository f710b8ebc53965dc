"""Which phrases state something that could be acted on, and which of a group's says it best."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import Space, centre_of
from sayso.embedding.tone import BAD, GOOD
from sayso.groups.checks import Kind
from sayso.groups.probes import GENERAL_REMARKS, is_vague
from sayso.groups.terms import length_of
from sayso.numerics import Flags, Ints
from sayso.text.stop_words import TOO_BLAND
from sayso.text.tokens import content_words, key_of, keys

_WISH = re.compile(
    r"\b((please|pls|plz|kindly) (\w+ )?(add|allow|bring|give|include|introduce|let|make|offer|provide|remove)"
    r"|i (just |only |do |really )?(wish|request)|should (also )?(add|allow|have an?|include|offer|provide|be an? )"
    r"|(would|it'?d|will) be (\w+ )?(nice|great|good|better|helpful|useful) (if|to)"
    r"|would (have )?(like|love|prefer)d?"
    r"|(could|can) you add|^add )|wünsch|wäre (schön|gut|toll)|j'aimerais|serait (bien|mieux)|merci d'ajouter|ojalá"
    r"|me gustaría|estaría bien|sarebbe (bello|utile)|seria bom|zou (fijn|handig) zijn"
    r"|希望|建议|ほしい|欲しい|좋겠",
    re.IGNORECASE,
)
_POINTED_AT = re.compile(r"\b(?:this|these|dies\w+|cette?|est[ae]|deze|dit) (\w+)", re.IGNORECASE)
_PROPER_NOUN = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_FILLER = re.compile(
    r"^(?:(?:also|and|but|so|then|now|even|still|plus|well|yes|oh|actually|honestly|overall|unfortunately|sadly|however"
    r"|sometimes|firstly|secondly|finally|although|though|because|as|hi|hello|sir|please|i think|i feel|i found)\b[ ,:]*)+"
    r"|^\W+|[\s.!,;:…]+$|[^\w)?%\"']+$",
    re.IGNORECASE,
)
_STORY = re.compile(r"\b(i|i'm|i've|my|me|we|us|our)\b|\d|^(it|it's|its|this|that|they|he|she|which|when|if)\b", re.I)
_SAMPLE = 20_000
_CONSIDERED = 150
_KEYWORDS = 5


class Statements:
    def __init__(self, index: PhraseIndex, units: PhraseIndex, brands: Sequence[str]) -> None:
        self._index, self._units, words = index, units, index.words
        sample = index.strings[:: 1 + len(index) // _SAMPLE]
        self._uses = Counter(word for string in sample for word in content_words(string))
        # People write "this app" and "these shoes" of the whole thing, and give a capital to brands and places.
        pointed, proper = (
            Counter(word.lower() for string in sample for word in pattern.findall(string))
            for pattern in (_POINTED_AT, _PROPER_NOUN)
        )
        subjects = [word for word, count in pointed.most_common(5) if count >= max(0.1 * self._uses[word], 5)]
        subjects += [word for brand in brands[:20] for word in content_words(brand)]
        self.subjects = index.embedder.embed([word for word in subjects if self._uses[word] >= 5][:8])
        empty = {*map(key_of, subjects), *TOO_BLAND} | {key_of(w) for w, n in proper.items() if n > self._uses[w] / 2}
        is_empty = is_vague(words.spellings, index.embedder, words.vectors)
        is_empty |= np.array([key_of(word) in empty for word in words.spellings], bool)
        self._empty = {word for word, flag in zip(words.spellings, is_empty, strict=True) if flag}
        # A phrase with no other words is a verdict, such as "worst app ever".
        is_specific = words.max_by_phrase(~is_empty) > 0
        self.is_specific = is_specific if units is index else index.max_by_text(is_specific, 0)[units.owners] > 0
        self._remarks = index.embedder.embed(GENERAL_REMARKS)

    def are_requests(self, units: PhraseIndex, phrases: Ints) -> Flags:
        return np.array([bool(_WISH.search(units.strings[at])) for at in phrases.tolist()], bool)

    def are_wishes(self, examples: Sequence[str]) -> bool:
        return 2 * sum(bool(_WISH.search(example)) for example in examples) > len(examples)

    def state_one_thing(self, members: Ints, are_reviews: bool) -> bool:
        """False for a cluster of verdicts or of odds and ends, which share no word that says anything."""
        if not are_reviews:
            return bool(self._units.tones[members, GOOD].mean() < 0.7)
        shared = self._shared_words(members)
        is_verdict = (self._remarks @ centre_of(self._units.vectors(members))).max() > 0.7
        return not is_verdict and sum(share for _, share in shared[:3]) >= 0.5

    def name(self, members: Ints, space: Space, kind: Kind) -> tuple[str, tuple[str, ...]]:
        """The member that would best go on a slide, and keywords. `members` come most typical first."""
        index, units, members = self._index, self._units, members[:_CONSIDERED]
        centre, shared = centre_of(space.place(units.vectors(members))), self._shared_words(members)
        phrases = members if units is index else index.phrases_of(units.owners[members])
        names = [_FILLER.sub("", " ".join(index.strings[at].split())) or index.strings[at] for at in phrases]
        usage = Counter(word for name in names for word in set(content_words(name)))
        scores = space.place(index.vectors(phrases)) @ centre
        if units is index and kind is not Kind.REQUEST:
            scores += 0.3 * index.tones[phrases, BAD if kind is Kind.COMPLAINT else GOOD]
        elif kind is Kind.REQUEST:
            scores += 0.3 * self.are_requests(index, phrases)
        for at, name in enumerate(names):
            words, length = content_words(name), length_of(keys(name))
            # A word that the others do not use is this writer's own detail, or a slip.
            rare = sum(usage[word] < max(2, len(members) / 25) for word in words) / (1 if name.isascii() else 2)
            says_little = sum(word not in self._empty for word in words) < 2
            misses_subject = bool(shared) and shared[0][0] not in map(key_of, words)
            scores[at] -= 0.04 * max(length - 7, 0) + 0.1 * max(3 - length, 0) + 0.07 * rare + 0.12 * says_little
            scores[at] -= 0.1 * bool(_STORY.search(name)) + 0.1 * misses_subject + 0.1 * name.isupper()
        best = names[int(scores.argmax())]
        best = best.capitalize() if best.isupper() else best[0].upper() + best[1:]
        spellings = {key_of(word): word for word, _ in reversed(usage.most_common())}
        return best[:120], tuple(spellings[key] for key, _ in shared[:_KEYWORDS] if key in spellings)

    def _shared_words(self, members: Ints) -> list[tuple[str, float]]:
        """Each word that says something, with the share of the members that use it."""
        held = (
            {key_of(word) for word in content_words(self._units.strings[at]) if word not in self._empty}
            for at in members
        )
        counts = Counter(key for own in held for key in sorted(own))
        return [(key, count / len(members)) for key, count in counts.most_common(10) if count > 1]
