"""Cut texts into phrases, the units of evidence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

Span = tuple[int, int]

LONGEST_PHRASE = 200
_SHORTEST_CLAUSE = 3  # words

_CONTRASTS = (
    "but|however|although|though|whereas|except|yet|aber|jedoch|sondern|obwohl|mais|cependant|pero|aunque|però"
    "|porém|maar|ale|lakin|ancak|но|однако|ولكن|لكن|लेकिन|nhưng|tapi|tetapi"
)
_ADDITIONS = "and|because|which|while|plus|und|et|y|и|và|dan|और"
_CUT = re.compile(
    rf"""
    (?P<stop>[.!?…;؛؟۔।॥։።]+["'”’»)\]]*(?:\s+|(?<=[a-z].)(?=(?-i:[A-Z][a-z])))
        | [。！？；～]+[”’」』）]*\s* | [!?]+(?=[^\x00-\u2e7f]) | [\r\n]\s*
        | (?<=[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff])[ ,]+(?=[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]) | ，\s*)
    | (?P<contrast>\s(?=(?:{_CONTRASTS})\s) | (?:(?<=지만)|(?<=[는은한인]데))\s | (?<=[がど])、)
    | (?P<pause>[,:،]\s+(?!(?:{_CONTRASTS})\s) | \s[-–]+\s+ | [—、] | \s(?=(?:{_ADDITIONS})\s) | (?<=[가-힣]고)\s)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ABBREVIATION = re.compile(r"(?:^|[\s.])(?:mrs?|ms|dr|st|vs|approx|ca|bzw|[b-hj-z])$", re.IGNORECASE)
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]{1,2}|\w[\w'’]*")
_OPENING = re.compile(rf"(?:(?:{_CONTRASTS}|{_ADDITIONS}),?\s+)+(?=\w)", re.IGNORECASE)
_EDGE = " \t\r\n\xa0\u3000,;:.、，。；：،-–—"


@dataclass(frozen=True)
class Phrases:
    """Some texts, each covered from end to end by one or more phrases."""

    texts: Sequence[str]
    spans: list[Span]
    bounds: NDArray[np.intp]  # text i owns spans[bounds[i]:bounds[i + 1]]

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        return cls.joining(texts, [split_phrases(text) for text in texts])

    @classmethod
    def joining(cls, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> Self:
        return cls(texts, [span for own in spans for span in own], np.cumsum([0, *map(len, spans)]))

    @property
    def owners(self) -> NDArray[np.intp]:
        """The index of each phrase's text."""
        return np.repeat(np.arange(len(self.texts)), np.diff(self.bounds))

    def spans_of(self, text: int) -> list[Span]:
        return self.spans[self.bounds[text] : self.bounds[text + 1]]

    def take(self, rows: Iterable[int]) -> Self:
        rows = list(rows)
        return self.joining([self.texts[row] for row in rows], [self.spans_of(row) for row in rows])

    def batches(self, size: int) -> Iterator[Self]:
        rows = range(len(self.texts))
        return (self.take(rows[start : start + size]) for start in rows[::size])

    def trimmed_strings(self) -> list[str]:
        owned = zip(self.owners.tolist(), self.spans, strict=True)
        return [self.texts[owner][slice(*trimmed(self.texts[owner], *span))] for owner, span in owned]

    def strings(self) -> list[str]:
        owned = zip(self.owners.tolist(), self.spans, strict=True)
        return [self.texts[owner][start:end] for owner, (start, end) in owned]


def split_phrases(text: str) -> list[Span]:
    cuts = [(match.end(), match.lastgroup) for match in _CUT.finditer(text) if not _is_abbreviation(text, match)]
    starts = [0]
    for (cut, kind), (following, _) in pairwise([*cuts, (len(text), None)]):
        # "Quick, friendly and cheap" is one remark: a pause cuts only between two clauses.
        needed = _SHORTEST_CLAUSE if kind == "pause" else 1
        before = _has_words(text, max(starts[-1], cut - LONGEST_PHRASE), cut, needed)
        if before and _has_words(text, cut, following, needed):
            starts.append(cut)
    return [piece for span in pairwise([*starts, len(text)]) for piece in _shortened(text, *span)]


def trimmed(text: str, start: int, end: int) -> Span:
    """A phrase without the spaces, punctuation and words that join it to its neighbours."""
    phrase = text[start:end]
    core = phrase.strip(_EDGE) or phrase.strip()
    start += phrase.find(core)
    if start and (opening := _OPENING.match(core)):
        return start + opening.end(), start + len(core)
    if text[start - 1 : start] in ("-", ".") and core[:1].isdigit():
        return start - 1, start + len(core)
    return start, start + len(core)


def name_in_words(name: str) -> str:
    """`card_arrival`, `CardArrival` and `CARD#ARRIVAL` as "card arrival"."""
    return " ".join(re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).lower().split())


def _is_abbreviation(text: str, cut: re.Match[str]) -> bool:
    return cut[0] == ". " and bool(_ABBREVIATION.search(text, max(0, cut.start() - 7), cut.start()))


def _has_words(text: str, start: int, end: int, count: int) -> bool:
    return len(_WORD.findall(text, start, end)) >= count


def _shortened(text: str, start: int, end: int) -> Iterator[Span]:
    """Text with no punctuation is cut at spaces, so that evidence stays short."""
    while end - start > LONGEST_PHRASE:
        middle = start + LONGEST_PHRASE // 2
        cut = text.rfind(" ", start + LONGEST_PHRASE // 4, middle) + 1 or middle
        yield start, cut
        start = cut
    yield start, end
