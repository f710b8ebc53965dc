"""What the writer of a review or a mail wrote, and where it stands in the text as given."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from operator import itemgetter

from sayso.text.mails import last_paragraphs, trimmings
from sayso.text.markup import Edit, entity_edits, tag_edits

_FOOTER_USES = 4  # different messages above the same paragraph

Change = tuple[int, int, int, int]  # a span of the edited text, and the span that it replaced


@dataclass(frozen=True, slots=True)
class OwnWords:
    text: str
    changes: tuple[tuple[Change, ...], ...] = ()  # for each round of edits, the latest first

    def as_given(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of `text` is in the text as given."""
        for changes in self.changes:
            if at := bisect_right(changes, start, key=itemgetter(0)):
                _, last, given_first, given_last = changes[at - 1]
                start = given_first if start < last else given_last + start - last
            if at := bisect_left(changes, end, key=itemgetter(0)):
                _, last, _, given_last = changes[at - 1]
                end = given_last + max(0, end - last)
        return start, max(start, end)

    def edited(self, edits: Sequence[Edit]) -> "OwnWords":
        if not edits:
            return self
        parts, changes, done, length = [], [], 0, 0
        for start, end, new in edits:
            parts += [self.text[done:start], new]
            length += start - done + len(new)
            changes.append((length - len(new), length, start, end))
            done = end
        return OwnWords("".join(parts) + self.text[done:], (tuple(changes), *self.changes))


def own_words(texts: Sequence[str]) -> list[OwnWords]:
    """Each text without markup, quoted mails, greetings, signatures, disclaimers and the collection's footers."""
    own = [_trimmed(_shown(text)) for text in texts]
    if footers := _footers(own):
        return [_trimmed(one, footers) if "\n" in one.text else one for one in own]
    return own


def _shown(text: str) -> OwnWords:
    words = OwnWords(text).edited(tag_edits(text))
    words = words.edited(entity_edits(words.text))
    # Some exports escape a mail's tags once more.
    return words.edited(tag_edits(words.text)) if "&lt;" in text else words


def _trimmed(words: OwnWords, footers: Container[str] = ()) -> OwnWords:
    size = len(words.text)
    cuts = trimmings(words.text, footers)
    words = words.edited([(start, end, "\n" if 0 < start < end < size else "") for start, end in cuts])
    return _stripped(words) if words.changes else words


def _stripped(words: OwnWords) -> OwnWords:
    size, end = len(words.text), len(words.text.rstrip())
    edges = [(0, end - len(words.text.strip()), ""), (end, size, "")]
    return words.edited([edge for edge in edges if edge[0] < edge[1]])


def _footers(texts: Sequence[OwnWords]) -> set[str]:
    """A paragraph that some text opens with is somebody's message, however often it recurs."""
    above: dict[str, set[int]] = defaultdict(set)
    for first, last in (last_paragraphs(one.text) for one in texts if one.text.count("\n") > 1):
        for paragraph in last:
            above[paragraph].add(hash(first))
    footers = {paragraph for paragraph, messages in above.items() if len(messages) >= _FOOTER_USES}
    return footers and footers.difference(last_paragraphs(one.text)[0] for one in texts)
