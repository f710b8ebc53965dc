"""Several labels in one cell: what joins them, and where it is part of a label instead."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from sayso.schema import text_key

# A label seldom holds one of these.
_SEPARATORS = ("\n", ";", "；", ",", "，", "、")
# These may as well be inside one: "FOOD#QUALITY", "billing/refund", "late delivery".
_JOINERS = ("#", "/", "+", " ")
# With these, cells are taken for several labels even where nobody has said that the task is multi-label.
UNASKED = ("\n", "#")
_COMMAS = (",", "，", "、")


def find_delimiter(cells: Collection[str], *, is_multi_label: bool) -> str | None:
    """What joins the labels in these different cells: the sign whose parts recur in other cells, or stand alone."""
    if any("|" in cell for cell in cells):
        return "|"
    alone = set(map(text_key, cells))
    for delimiter in (*_SEPARATORS, *_JOINERS):
        split = {frozenset(map(text_key, _parts(cell, delimiter))) for cell in cells}
        counts = Counter(part for parts in split for part in parts)
        joined = [part for parts in split if len(parts) > 1 for part in parts]
        if not joined:
            continue
        recurring = sum(counts[part] > 1 for part in joined) / len(joined)
        standing_alone = sum(part in alone for part in joined) / len(joined)
        # Two-part names such as FOOD#QUALITY recur too, but always have as many parts.
        are_combinations = len(counts) < len(split) / 2 and len(set(map(len, split))) > 1
        if is_multi_label and delimiter in _SEPARATORS and (recurring > 0 or delimiter not in _COMMAS):
            return delimiter
        # Where most labels are rare, few parts recur. One cell made wholly of other cells then settles it.
        if standing_alone >= 0.3 and any(len(parts) > 1 and parts <= alone for parts in split):
            return delimiter
        if recurring >= 0.6 and (standing_alone >= 0.4 or (is_multi_label and are_combinations)):
            return delimiter
    return None


class LabelSplitter:
    """Splits a column's cells. `counts` has each different cell, and `known` the labels that a model has."""

    def __init__(self, delimiter: str, counts: Mapping[str, int], known: Iterable[str] = ()) -> None:
        self.delimiter = delimiter
        self._inside: set[tuple[str, str]] = set()
        if delimiter.strip() in _COMMAS:
            self._inside = _pairs_inside_a_label({cell: n for cell, n in counts.items() if _is_prose(cell)}, delimiter)
            self._inside.update(pair for label in known for pair in pairwise(_parts(label, delimiter)))

    def split(self, cell: str) -> list[str]:
        if not self._inside:
            return _parts(cell, self.delimiter)
        labels: list[str] = []
        before = ""
        for piece in cell.split(self.delimiter):
            if labels and (before, piece.strip()) in self._inside:
                labels[-1] += self.delimiter + piece
            else:
                labels.append(piece)
            before = piece.strip()
        return [label.strip() for label in labels]


def _parts(cell: str, delimiter: str) -> list[str]:
    parts = [part.strip() for part in cell.split(delimiter) if part.strip()]
    ends_a_name = len(parts) == 1 and delimiter in ("#", "+") and not cell.lstrip().startswith(delimiter)  # C#, C++
    return [cell.strip()] if ends_a_name else parts


def _is_prose(cell: str) -> bool:
    """A program that writes "a,b" has no commas in its labels."""
    return "," not in cell or ", " in cell


def _pairs_inside_a_label(counts: Mapping[str, int], delimiter: str) -> set[tuple[str, str]]:
    """Neighbouring parts that belong together. Forms join the ticked options by commas, and quote none of them."""
    before: dict[str, set[str]] = defaultdict(set)
    after: dict[str, set[str]] = defaultdict(set)
    pairs: Counter[tuple[str, str]] = Counter()
    bracketed = set()
    for cell, count in counts.items():
        parts, depth = _parts(cell, delimiter), 0
        for first, second in pairwise(["", *parts, ""]):
            after[first].add(second)
            before[second].add(first)
            pairs[first, second] += count
            depth += first.count("(") + first.count("（") - first.count(")") - first.count("）")
            if depth > 0:
                bracketed.add((first, second))
    has_capitals = not any(part[:1].islower() for part in after[""])

    def belong_together(first: str, second: str) -> bool:
        continues_a_sentence = has_capitals and second.split()[0].islower()
        is_inseparable = after[first] == {second} and pairs[first, second] > 1
        return before[second] == {first} and (continues_a_sentence or is_inseparable)

    return {pair for pair in pairs if all(pair) and (pair in bracketed or belong_together(*pair))}
