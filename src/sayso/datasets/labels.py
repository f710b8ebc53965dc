"""Cells to labels, for each shape of table."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NoReturn

from sayso.datasets.detection.candidates import Candidate, Shape
from sayso.datasets.detection.columns import Column, value_key
from sayso.datasets.mentions import mentions_in
from sayso.datasets.spellings import Spellings
from sayso.errors import SaysoError
from sayso.schema import NONE, Finding, Label, Labels, Schema, Task, text_key
from sayso.tables import values
from sayso.tables.options import ReadOptions
from sayso.text.wording import flag, listed, name_rows, quoted

_Written = tuple[Label, ...]  # labels as the file spells them


@dataclass
class ParsedLabels:
    """A table's labels, row by row."""

    task: Task
    labels: list[Labels]
    categories: list[str]  # in the file's order; for 0/1 columns, the labels
    findings: list[Finding] = field(default_factory=list)


@dataclass(frozen=True)
class LabelReader:
    name: str
    lines: Sequence[int]
    rows: Sequence[int]
    options: ReadOptions
    like: Schema | None

    def read(self, candidate: Candidate) -> ParsedLabels:
        task = self._task(candidate)
        written = self._written(candidate, task)
        if task is Task.REVIEW:
            written = self._on_one_scale(written)
        known_categories, known_labels = (self.like.categories, self.like.labels) if self.like else ((), ())
        counts = Counter(label for labels in written for label in labels)
        categories: Counter[str] = Counter()
        names: Counter[str] = Counter()
        if candidate.shape in (Shape.CATEGORIES, Shape.FLAGS):
            (names if candidate.shape is Shape.FLAGS else categories).update(
                column.name for column in candidate.columns
            )
        for (category, name), count in counts.items():
            names[name] += count
            if category is not None:
                categories[category] += count
        category_as, name_as = Spellings(categories, known_categories), Spellings(names, known_labels)

        @cache
        def spelt(labels: _Written) -> Labels:
            return frozenset((category and category_as[category], name_as[name]) for category, name in labels)

        in_order = (
            map(name_as.__getitem__, names) if task is not Task.REVIEW else map(category_as.__getitem__, categories)
        )
        findings = self._merge_notice(written, category_as.merged, name_as.merged)
        return ParsedLabels(task, list(map(spelt, written)), list(dict.fromkeys(in_order)), findings)

    def is_unset(self, cell: str, task: Task) -> bool:
        key = text_key(cell)
        if task is Task.REVIEW:
            return key in ("", text_key(NONE)) or value_key(cell) == value_key(self.options.none_label or "")
        return key in ("", text_key(self.options.none_label or ""))

    def is_unanswered(self, cell: str) -> bool:
        return cell.strip() == values.UNANSWERED and self.options.none_label not in (NONE, values.UNANSWERED)

    def _task(self, candidate: Candidate) -> Task:
        if candidate.shape is not Shape.LABELS:
            return Task.MULTI_LABEL if candidate.shape is Shape.FLAGS else Task.REVIEW
        if task := self.like.task if self.like else self.options.task:
            return task
        column = candidate.columns[0]
        if column.structures and all(_is_one_prediction(structure) for structure in column.structures):
            return Task.MULTI_CLASS
        is_joined = any("|" in cell or values.is_plainly_a_structure(cell) for cell in column.distinct)
        return Task.MULTI_LABEL if is_joined or self.options.label_delimiter else Task.MULTI_CLASS

    def _written(self, candidate: Candidate, task: Task) -> list[_Written]:
        if candidate.shape is Shape.MENTION_ROWS:
            pairs = list(zip(*(column.cells for column in candidate.columns), strict=True))
            parsed = {pair: self._mention(pair, pairs) for pair in dict.fromkeys(pairs)}
            return [parsed[pair] for pair in pairs]
        parse: Callable[[str, Column, Task], _Written] = {
            Shape.LABELS: self._named_labels,
            Shape.FLAGS: self._flag,
            Shape.CATEGORIES: self._sentiment,
            Shape.MENTION_LISTS: self._listed_mentions,
        }[candidate.shape]
        written: list[_Written] = [()] * len(self.lines)
        for column in candidate.columns:
            # Each different cell is parsed once.
            labels_in = {cell: parse(cell, column, task) for cell in column.distinct}
            for position, cell in enumerate(column.cells):
                if found := labels_in.get(cell):
                    written[position] += found
        return written

    def _named_labels(self, cell: str, column: Column, task: Task) -> _Written:
        is_list = column.structures or (task is Task.MULTI_LABEL and values.is_plainly_a_structure(cell))
        structure = values.as_structure(cell) if is_list else None
        if self.like and ("|" in cell or structure) and cell.strip() in self.like.labels:
            names = [cell]
        elif structure is not None:
            mentions = mentions_in(structure)
            if mentions is None or any(category is not None for category, _ in mentions):
                self._refuse(cell, column, 'is not a list of labels. Write it like ["billing", "outage"].')
            names = [name for _, name in mentions]
            if len(names) > 2 and set(names) <= {"0", "1"}:
                self._refuse(cell, column, "does not name its labels. List their names, or give each a 0/1 column.")
        elif task is Task.MULTI_LABEL or (self.like and "|" in cell):
            names = [name.strip() for name in cell.split(self.options.label_delimiter or "|")]
        else:
            names = [cell]
        names = [name for name in names if not self.is_unset(name, task)]
        if task is Task.MULTI_CLASS and len(names) > 1:
            self._refuse(cell, column, "holds several labels, and a multi-class task has one a row. Keep one.")
        if names and text_key(cell) in values.SPREADSHEET_ERRORS and not self._takes_all_values:
            self._refuse(cell, column, f"is a spreadsheet's error. Correct it, or add {flag('--none-label', cell)}.")
        return tuple((None, name) for name in names)

    def _flag(self, cell: str, column: Column, task: Task) -> _Written:
        is_set = False if self.is_unset(cell, task) else values.as_flag(text_key(cell))
        if is_set is None:
            fix = f"Correct it or, if it means 0, add {flag('--none-label', cell.strip())}."
            self._refuse(cell, column, f"is neither 0 nor 1. {fix}")
        return ((None, column.name),) if is_set else ()

    def _sentiment(self, cell: str, column: Column, task: Task) -> _Written:
        return () if self.is_unset(cell, task) or self.is_unanswered(cell) else ((column.name, cell),)

    def _listed_mentions(self, cell: str, column: Column, task: Task) -> _Written:
        structure = [] if self.is_unset(cell, task) else values.as_structure(cell)
        mentions = None if structure is None else mentions_in(structure)
        if mentions is None or not all(category and category.strip() for category, _ in mentions):
            example = '[{"category": "fit", "sentiment": "positive"}]'
            self._refuse(cell, column, f"is not a list of mentions. Write it like {example}.")
        return tuple(mention for mention in mentions if not self.is_unset(mention[1], task))

    def _mention(self, pair: tuple[str, ...], pairs: list[tuple[str, ...]]) -> _Written:
        category, sentiment = pair
        if not sentiment.strip() and not self.is_unset(category, Task.REVIEW):
            problem = f"the category {quoted(category)} has no sentiment. Fill it in, or write {NONE}."
        elif self.is_unset(sentiment, Task.REVIEW):
            return ()
        elif not category.strip():
            problem = f"the sentiment {quoted(sentiment)} has no category. Fill it in, or clear the sentiment."
        else:
            return ((category, sentiment),)
        raise SaysoError(f"{self.name}, row {self.lines[pairs.index(pair)]}: {problem}")

    def _on_one_scale(self, written: list[_Written]) -> list[_Written]:
        """Numbers get one spelling each. A value that cannot be a sentiment is refused."""
        counts = Counter(sentiment for labels in written for _, sentiment in labels)
        numbers = {sentiment: values.as_number(text_key(sentiment)) for sentiment in counts}
        is_numeric = 2 * sum(count for sentiment, count in counts.items() if numbers[sentiment]) > counts.total()
        known = set(map(text_key, self.like.labels)) if self.like else set()
        for sentiment in counts:
            key = text_key(sentiment)
            if numbers[sentiment] or key in known or self._takes_all_values:
                continue
            is_a_minus = key == "-" and "+" in counts
            if is_numeric or key in values.SPREADSHEET_ERRORS or (key in values.PLACEHOLDERS and not is_a_minus):
                self._refuse_sentiment(sentiment, written, "is not a number" if is_numeric else "is not a sentiment")

        @cache
        def respelt(labels: _Written) -> _Written:
            return tuple((category, numbers[sentiment] or sentiment) for category, sentiment in labels)

        return list(map(respelt, written))

    @property
    def _takes_all_values(self) -> bool:
        return self.options.none_label == NONE

    def _refuse(self, cell: str, column: Column, problem: str) -> NoReturn:
        line = self.lines[column.cells.index(cell)]
        raise SaysoError(f"{self.name}, row {line}, column {quoted(column.heading)}: {quoted(cell)} {problem}")

    def _refuse_sentiment(self, sentiment: str, written: list[_Written], problem: str) -> NoReturn:
        places = [
            (line, category)
            for line, labels in zip(self.lines, written, strict=True)
            for category, each in labels
            if each == sentiment
        ]
        raise SaysoError(
            f"{self.name}, {name_rows(dict.fromkeys(line for line, _ in places))}: {quoted(sentiment)}, under "
            f'{quoted(places[0][1] or "")}, {problem}. Correct it or, if it means "not mentioned", '
            f"add {flag('--none-label', sentiment.strip())}. To keep it as a sentiment, add --none-label {NONE}."
        )

    def _merge_notice(
        self, written: list[_Written], categories: dict[str, str], names: dict[str, str]
    ) -> list[Finding]:
        if not categories and not names:
            return []
        positions = [
            position
            for position, labels in enumerate(written)
            if any(category in categories or name in names for category, name in labels)
        ]
        merges = listed(f"{quoted(old)} as {quoted(new)}" for old, new in (categories | names).items())
        where = f" ({name_rows(self.lines[position] for position in positions)})" if positions else ""
        message = f"Read {merges}{where}: they differ only in case or spaces. To keep them apart, rename one."
        return [Finding("merged-spellings", "notice", message, tuple(self.rows[position] for position in positions))]


def _is_one_prediction(structure: object) -> bool:
    """A multi-class model's own output lists one object for each text."""
    return isinstance(structure, list) and len(structure) <= 1 and all(isinstance(item, dict) for item in structure)
