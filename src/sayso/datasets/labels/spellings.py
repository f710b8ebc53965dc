"""One spelling for each label."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sayso.schema import text_key

# Marks of no width, which come along when a label is pasted from a web page.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad"))


def spelling_key(spelling: str) -> str:
    """Spellings with the same key are one label. The full stop of "delivery." is a slip, unlike the sign of "C#"."""
    key = text_key(spelling.translate(_INVISIBLE))
    bare = key.rstrip(".,;:!。、 ")
    return bare if any(map(str.isalpha, bare)) else key


class Spellings:
    """Spellings that differ in case, spaces or a closing punctuation mark take a known one, or else the commonest."""

    def __init__(self, spellings: Counter[str], known: Iterable[str] = ()) -> None:
        self._known = set(known)
        self._groups: dict[str, Counter[str]] = defaultdict(Counter)
        for spelling, count in spellings.items():
            self._groups[spelling_key(spelling)][spelling] += count
        by_key = {spelling_key(name): name for name in sorted(self._known)}
        self._chosen: dict[str, str] = {}
        for key, group in self._groups.items():
            trimmed: Counter[str] = Counter()
            for spelling, count in group.items():
                trimmed[spelling.strip()] += count
            commonest = by_key.get(key) or max(trimmed, key=lambda each: (trimmed[each], -len(each)))
            self._chosen.update({each: each if each in self._known else commonest for each in group})

    def __getitem__(self, spelling: str) -> str:
        return self._chosen[spelling]

    @property
    def merged(self) -> dict[str, str]:
        """The spellings that gave way to another, leaving aside spaces that a label has everywhere."""
        return {
            spelling: self[spelling]
            for group in self._groups.values()
            for spelling in group
            if self[spelling] != (spelling if len(group) > 1 else spelling.strip())
        }
