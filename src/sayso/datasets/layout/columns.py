"""What the cells of a column have in common."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from sayso.datasets.labels.mentions import mentions_in
from sayso.schema import NONE, text_key
from sayso.tables import values
from sayso.tables.column_roles import PREDICTED, ColumnRole, exact_role, is_output, role_of
from sayso.tables.dates import is_written_date
from sayso.text.sentiment_words import is_sentiment

FEW_ROWS = 10  # below this, it means nothing that a column is full or that its values do not repeat
LABEL_ROLES = (ColumnRole.LABEL, ColumnRole.TOPIC, ColumnRole.CATEGORY, ColumnRole.SENTIMENT)

_COMMONEST = 300
_LONGEST_KEY = 300


def value_key(cell: str) -> str:
    """Cells with the same key are one value on a scale."""
    key = text_key(cell)
    return values.as_number(key) or key


class Column:
    """Judgements go by most of the cells, so that one slip of the keyboard does not change what a column is."""

    def __init__(self, heading: str, cells: Sequence[str], none_label: str | None, *, unheaded: bool = False) -> None:
        self.heading = heading
        self.name = heading.removeprefix(PREDICTED)
        self.cells = cells
        self.unheaded = unheaded
        self.role = None if unheaded else role_of(self.name)
        self.is_named_exactly = not unheaded and exact_role(self.name) is not None
        self._none_label = none_label

    @cached_property
    def distinct(self) -> Counter[str]:
        return Counter(filter(str.strip, self.cells))

    @cached_property
    def counts(self) -> Counter[str]:
        """The commonest values, by `value_key`, without those that stand for "nothing here"."""
        unset = values.PLACEHOLDERS | values.SPREADSHEET_ERRORS | {text_key(NONE), value_key(self._none_label or "")}
        counts: Counter[str] = Counter()
        for cell, count in self.distinct.most_common(_COMMONEST):
            if (key := value_key(cell[:_LONGEST_KEY])) not in unset:
                counts[key] += count
        return counts

    def share(self, test: Callable[[str], Any]) -> float:
        return sum(count for key, count in self.counts.items() if test(key)) / max(1, self.counts.total())

    @property
    def is_empty(self) -> bool:
        return not self.distinct

    @property
    def is_full(self) -> bool:
        filled = self.distinct.total() if len(self.distinct) > _COMMONEST else self.counts.total()
        return filled >= 0.95 * len(self.cells)

    @property
    def is_sparse(self) -> bool:
        """Whether so many cells are empty that it can hardly be a fact about every row."""
        return not self.is_full and self.counts.total() < 0.75 * len(self.cells)

    @cached_property
    def is_numeric(self) -> bool:
        return self.share(values.as_number) > 0.5

    @cached_property
    def numbers(self) -> list[float]:
        return [float(key) for key in self.counts if values.as_number(key)]

    @cached_property
    def is_counter(self) -> bool:
        """Whether it numbers the rows."""
        rises = self.numbers == sorted(self.numbers) and len(self.distinct) == len(self.cells) > 2
        return self.is_numeric and rises and min(self.numbers) >= 0

    @cached_property
    def is_on_a_scale(self) -> bool:
        """Whether it holds small whole numbers, or halves."""
        return self.is_numeric and not self.is_counter and self.share_between(-10, 10) >= 0.5

    def share_between(self, low: float, high: float) -> float:
        inside = {key for key in self.counts if values.as_number(key) and low <= float(key) <= high}
        return self.share(lambda key: key in inside and (2 * float(key)).is_integer())

    @property
    def is_signed(self) -> bool:
        return self.is_on_a_scale and min(self.numbers) < 0

    @cached_property
    def holds_sentiment_words(self) -> bool:
        return self.share(is_sentiment) >= 0.5

    @property
    def holds_sentiments(self) -> bool:
        return self.is_signed or self.holds_sentiment_words

    @property
    def could_be_sentiments(self) -> bool:
        return self.holds_sentiments or self.role is ColumnRole.SENTIMENT

    @cached_property
    def holds_flags(self) -> bool:
        return self.share(lambda key: self.as_flag(key) is not None) >= 0.95

    def as_flag(self, key: str) -> bool | None:
        """Survey tools tick a box by repeating its heading in the cell."""
        return key == self._heading_key or values.as_flag(key)

    @cached_property
    def _heading_key(self) -> str:
        return text_key(self.name)

    @property
    def is_unused_category(self) -> bool:
        return not (self.counts or self.role or self.unheaded or is_output(self.heading))

    @cached_property
    def holds_dates(self) -> bool:
        return self.share(is_written_date) >= 0.8

    @cached_property
    def holds_codes(self) -> bool:
        return self.share(values.is_code) >= 0.8 and len(self.distinct) > 0.5 * self.distinct.total()

    @cached_property
    def structures(self) -> list[Any]:
        """The commonest cells as lists or objects, if that is what the column holds."""
        commonest = [cell for cell, _ in self.distinct.most_common(_COMMONEST)]
        found = [values.as_structure(cell) for cell in commonest[:50]]
        structures = [structure for structure in found if structure is not None]
        is_most = 2 * len(structures) > len(found)
        return structures if is_most and any(map(values.is_plainly_a_structure, commonest)) else []

    @cached_property
    def holds_mentions(self) -> bool:
        """Whether cells list categories with their sentiments."""
        found = [mention for structure in self.structures for mention in mentions_in(structure) or ()]
        paired = [text_key(sentiment) for category, sentiment in found if category is not None]
        if any(isinstance(structure, dict) for structure in self.structures) and self.role not in LABEL_ROLES:
            return bool(paired) and all(is_sentiment(key) or key in ("-2", "-1", "0", "1", "2") for key in paired)
        return bool(paired)

    @cached_property
    def could_be_labels(self) -> bool:
        """Whether values repeat as labels do. In a few rows they cannot, and being short has to do."""
        if self.is_empty or self.holds_dates or self.is_counter:
            return False
        if self.is_on_a_scale:
            return True
        if self.is_numeric and not all(number.is_integer() for number in self.numbers):
            return False
        if 2 * len(self.distinct) <= self.distinct.total():
            return True
        is_short = self.share(lambda key: values.is_sentence(key) and "|" not in key) < 0.5
        is_joined = bool(self.structures) or any("|" in key for key in self.counts)
        return not self.holds_codes and (is_joined or (is_short and self.distinct.total() < 3 * FEW_ROWS))
