"""Which phrases state something that could be acted on."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from sayso.embedding.index import PhraseIndex
from sayso.embedding.neighbours import centre_of
from sayso.embedding.tone import BAD, GOOD
from sayso.groups.probes import GENERAL_REMARKS, is_vague
from sayso.numerics import Flags, Ints
from sayso.text.scripts import is_mostly_foreign
from sayso.text.stop_words import TOO_BLAND
from sayso.text.tokens import content_words, key_of

WISH = re.compile(
    r"\b((please|pls|plz|kindly) (\w+ )?(add|allow|bring|give|include|introduce|let|make|offer|provide|remove)"
    r"|i (just |only |do |really )?(wish|request)|should (also )?(add|allow|have an?|include|offer|provide|be an? )"
    r"|(would|it'?d|will) be (\w+ )?(nice|great|good|better|helpful|useful) (if|to)"
    r"|would (have )?(like|love|prefer)d?(?! to (thank|congrat|say|take|recommend))"
    r"|(could|can) you add)|wünsch|wäre (schön|gut|toll)|j'aimerais|serait (bien|mieux)|merci d'ajouter|ojalá"
    r"|me gustaría|estaría bien|sarebbe (bello|utile)|seria bom|zou (fijn|handig) zijn"
    r"|希望|建议|ほしい|欲しい|좋겠",
    re.IGNORECASE,
)
_POINTED_AT = re.compile(r"\b(?:this|these|dies\w+|cette?|est[ae]|deze|dit) (\w+)", re.IGNORECASE)
_WRITER = re.compile(r"\b(?:as|i am|i.?m) an? (\w+)(?=$|,| (?:of|in|at|and|i|from|who)\b)", re.IGNORECASE)
_PROPER_NOUN = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_NEGATED = re.compile(r"(?:\bnot|\bnever|n['’]t) (\w+)", re.IGNORECASE)
_SAMPLE = 20_000
_MOST_READ = 300


class Statements:
    def __init__(self, index: PhraseIndex, units: PhraseIndex, brands: Sequence[str]) -> None:
        self.index, self.units, words = index, units, index.words
        sample = index.strings[:: 1 + len(index) // _SAMPLE]
        self._uses = Counter(word for string in sample for word in content_words(string))
        # People write "this app" and "these shoes" of the whole thing, and give a capital to brands and places.
        pointed, proper, writers = (
            Counter(word.lower() for string in sample for word in pattern.findall(string))
            for pattern in (_POINTED_AT, _PROPER_NOUN, _WRITER)
        )
        subjects = [word for word, count in pointed.most_common(5) if count >= max(0.1 * self._uses[word], 5)]
        # Nor does it help to know that the writers are students, or guests.
        subjects += [word for word, count in writers.most_common(2) if count >= 5]
        subjects += [word for brand in brands[:20] for word in content_words(brand)]
        self.subjects = index.embedder.embed([word for word in subjects if self._uses[word] >= 5][:8])
        empty = {*map(key_of, subjects), *TOO_BLAND} | {key_of(w) for w, n in proper.items() if n > self._uses[w] / 2}
        is_empty = is_vague(words.spellings, index.embedder, words.vectors)
        is_empty |= np.array([key_of(word) in empty for word in words.spellings], bool)
        self.empty = {word for word, flag in zip(words.spellings, is_empty, strict=True) if flag}
        # A phrase with no other words is a verdict, such as "worst app ever".
        is_specific = words.max_by_phrase(~is_empty) > 0
        self.is_specific = is_specific if units is index else index.max_by_text(is_specific, 0)[units.owners] > 0
        self._remarks = index.embedder.embed(GENERAL_REMARKS)

    def is_known(self, word: str) -> bool:
        """False for what is probably misspelt: hardly anybody uses it, and the encoder has to piece it together."""
        return self._uses[word] > 3 or not word.isascii() or len(self.index.embedder.encoder.tokenizer.encode(word)) < 3

    def are_requests(self, units: PhraseIndex, phrases: Ints) -> Flags:
        return np.array([bool(WISH.search(units.strings[at])) for at in phrases.tolist()], bool)

    def are_wishes(self, examples: Sequence[str]) -> bool:
        return 2 * sum(bool(WISH.search(example)) for example in examples) > len(examples)

    def state_one_thing(self, members: Ints, are_reviews: bool) -> bool:
        """False for a cluster of verdicts or of odds and ends, which share no word that says anything."""
        if not are_reviews:
            return bool(self.units.tones[members, GOOD].mean() < 0.7)
        shared = self.shared_words(members)
        is_verdict = (self._remarks @ centre_of(self.units.vectors(members))).max() > 0.7
        # The English model takes all the texts in another language for one subject.
        is_foreign = self.index.embedder.kind == "english" and is_mostly_foreign(
            [self.units.strings[at] for at in members]
        )
        return not (is_verdict or is_foreign) and sum(share for _, share in shared[:3]) >= 0.5

    def shared_words(self, members: Ints) -> list[tuple[str, float]]:
        """Each word that says something, with the share of the members that use it."""
        held = (
            {key_of(word) for word in content_words(self.units.strings[at]) if word not in self.empty} for at in members
        )
        counts = Counter(key for own in held for key in sorted(own))
        return [(key, count / len(members)) for key, count in counts.most_common(10) if count > 1]


def negated_words(phrase: str) -> set[str]:
    return set(map(key_of, _NEGATED.findall(phrase)))


def fault_words(units: PhraseIndex, members: Ints) -> set[str]:
    """Words that are bad in themselves and that the members state, such as "charged". "Not charged" is no member."""
    strings = [units.strings[at] for at in members[:_MOST_READ]]
    used = Counter(key for string in strings for key in {*map(key_of, content_words(string))})
    negated = Counter(key for string in strings for key in negated_words(string))
    stated = [key for key in sorted(negated) if used[key] >= max(0.15 * len(strings), 2 * negated[key] + 1)]
    tones = units.embedder.embed_with_tones([f"It was {key}" for key in stated])[1]
    return {key for key, tone in zip(stated, tones, strict=True) if tone[BAD] > 0.5}
