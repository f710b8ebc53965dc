"""Cells to labels, for each format of table."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import compress
from typing import NoReturn

from sayso.datasets.labels.joined import UNASKED, LabelSplitter, find_delimiter
from sayso.datasets.labels.mentions import mentions_in
from sayso.datasets.labels.spellings import Spellings
from sayso.datasets.layout.candidates import Candidate, Format
from sayso.datasets.layout.columns import Column, value_key
from sayso.datasets.layout.loaded import LoadedTable
from sayso.errors import Message, Option, SaysoError
from sayso.schema import NONE, Finding, Label, Labels, Schema, Task, text_key
from sayso.tables import values
from sayso.tables.cells import UnsavedFormula
from sayso.tables.options import ReadOptions
from sayso.text.wording import listed, name_rows, quoted

_Written = tuple[Label, ...]  # labels as the file spells them


@dataclass
class ParsedLabels:
    """A table's labels, row by row."""

    task: Task
    labels: list[Labels]
    categories: list[str]  # in the file's order; for 0/1 columns, the labels
    unknown: list[frozenset[str]]  # the categories or labels of which nobody has said anything
    unknown_marks: set[str]  # the cells that say so
    findings: list[Finding]


@dataclass
class LabelReader:
    loaded: LoadedTable
    options: ReadOptions
    like: Schema | None
    named: Sequence[str] = ()  # from a categories file
    _splitters: dict[Column, LabelSplitter] = field(default_factory=dict)
    _unknown_marks: frozenset[str] = frozenset()

    def read(self, candidate: Candidate) -> ParsedLabels:
        task = self._task(candidate)
        for column in candidate.columns:
            if formula := next((cell for cell in column.distinct if isinstance(cell, UnsavedFormula)), None):
                self._refuse(formula, column, "is a formula with no saved value. Open the workbook and save it again.")
        self._unknown_marks = self._marks_of_unknown(candidate)
        if candidate.format is Format.LABELS and task is Task.MULTI_LABEL:
            self._splitters = {column: self._splitter(column) for column in candidate.columns if not column.structures}
        written = self._written(candidate, task)
        if task is Task.REVIEW:
            written = self._on_one_scale(written)
        known_categories = [*(self.named if task is Task.REVIEW else ()), *(self.like.categories if self.like else ())]
        counts = Counter(label for labels in written for label in labels)
        headings = Counter(column.name for column in candidate.columns)
        categories = headings if candidate.format is Format.CATEGORIES else Counter[str]()
        names = headings if candidate.format is Format.FLAGS else Counter[str]()
        for (category, name), count in counts.items():
            names[name] += count
            if category is not None:
                categories[category] += count
        category_as, name_as = Spellings(categories, known_categories), Spellings(names, self._known_labels(task))

        @cache
        def spelt(labels: _Written) -> Labels:
            return frozenset((category and category_as[category], name_as[name]) for category, name in labels)

        findings = [*self._merge_notice(written, category_as, name_as), *self._split_notices()]
        spellings, topics = (category_as, categories) if task is Task.REVIEW else (name_as, names)
        in_order = list(dict.fromkeys(spellings[topic] for topic in topics))
        unknown, marks = [frozenset[str]()] * len(self.loaded.lines), set()
        for column in candidate.columns:
            if found := self._unknown_marks.intersection(column.distinct):
                marks |= {mark.strip() for mark in found}
                for position in (position for position, cell in enumerate(column.cells) if cell in found):
                    unknown[position] |= {spellings[column.name]}
        return ParsedLabels(task, list(map(spelt, written)), in_order, unknown, marks, findings)

    def _known_labels(self, task: Task) -> list[str]:
        return [*(() if task is Task.REVIEW else self.named), *(self.like.labels if self.like else ())]

    def _marks_of_unknown(self, candidate: Candidate) -> frozenset[str]:
        """The cells that say that nobody has answered: "?", and -1 among 0s and 1s."""
        if candidate.format not in (Format.CATEGORIES, Format.FLAGS) or self._takes_all_values:
            return frozenset()
        has_zeros = candidate.format is Format.FLAGS and any("0" in column.counts for column in candidate.columns)
        keys = {values.UNANSWERED, *(["-1"] if has_zeros else [])} - {value_key(self.options.none_label or "")}
        return frozenset(cell for column in candidate.columns for cell in column.distinct if value_key(cell) in keys)

    def _delimiter(self, column: Column, *, is_multi_label: bool) -> str | None:
        cells = {cell.strip() for cell in column.distinct}.union(self._known_labels(Task.MULTI_LABEL))
        return self.options.label_delimiter or find_delimiter(cells, is_multi_label=is_multi_label)

    def _splitter(self, column: Column) -> LabelSplitter:
        known = self._known_labels(Task.MULTI_LABEL)
        has_new_cells = not {cell.strip() for cell in column.distinct} <= set(known)
        delimiter = self._delimiter(column, is_multi_label=True) if has_new_cells else self.options.label_delimiter
        return LabelSplitter(delimiter or "|", column.distinct, known)

    def _split_notices(self) -> Iterator[Finding]:
        for column, splitter in self._splitters.items():
            whole = {name for cell in column.distinct for name in splitter.split(cell) if splitter.delimiter in name}
            is_guessed = splitter.delimiter not in ("|", self.options.label_delimiter)
            if is_guessed or whole:
                kept = f", but kept {listed(map(quoted, sorted(whole)))} whole" if whole else ""
                template = "Split the labels in {column} at {sign}{kept}. If that is wrong, join them by | instead."
                message = Message(template, column=quoted(column.heading), sign=quoted(splitter.delimiter), kept=kept)
                yield Finding("split-labels", "notice", message)

    def _is_unset(self, cell: str, task: Task) -> bool:
        key = text_key(cell)
        if task is Task.REVIEW:
            return key in ("", text_key(NONE)) or value_key(cell) == value_key(self.options.none_label or "")
        return key in ("", text_key(self.options.none_label or ""))

    def _task(self, candidate: Candidate) -> Task:
        if not candidate.columns:
            return self.like.task if self.like else self.options.task or Task.REVIEW
        if candidate.format is not Format.LABELS:
            return Task.MULTI_LABEL if candidate.format is Format.FLAGS else Task.REVIEW
        if task := self.like.task if self.like else self.options.task:
            return task
        column = candidate.columns[0]
        if column.structures and all(_is_one_prediction(structure) for structure in column.structures):
            return Task.MULTI_CLASS
        is_joined = any("|" in cell or values.is_plainly_a_structure(cell) for cell in column.distinct)
        is_joined = is_joined or self._delimiter(column, is_multi_label=False) in UNASKED
        return Task.MULTI_LABEL if is_joined or self.options.label_delimiter else Task.MULTI_CLASS

    def _written(self, candidate: Candidate, task: Task) -> list[_Written]:
        if candidate.format is Format.MENTION_ROWS:
            pairs = list(zip(*(column.cells for column in candidate.columns), strict=True))
            parsed = {pair: self._mention(pair, pairs) for pair in dict.fromkeys(pairs)}
            return [parsed[pair] for pair in pairs]
        parse: Callable[[str, Column, Task], _Written] = {
            Format.LABELS: self._named_labels,
            Format.FLAGS: self._flag,
            Format.CATEGORIES: self._sentiment,
            Format.MENTION_LISTS: self._listed_mentions,
        }[candidate.format]
        written: list[_Written] = [()] * len(self.loaded.lines)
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
        if cell.strip() in (self.like.labels if self.like else self.named):
            names = [cell]
        elif structure is not None:
            mentions = mentions_in(structure)
            if mentions is None or any(category is not None for category, _ in mentions):
                self._refuse(cell, column, 'is not a list of labels. Write it like ["billing", "outage"].')
            names = [name for _, name in mentions]
            if len(names) > 2 and set(names) <= {"0", "1"}:
                self._refuse(cell, column, "does not name its labels. List their names, or give each a 0/1 column.")
        elif column in self._splitters:
            names = self._splitters[column].split(cell)
        elif task is Task.MULTI_LABEL or (self.like and "|" in cell):
            names = [name.strip() for name in cell.split(self.options.label_delimiter or "|")]
        else:
            names = [cell]
        names = [name for name in names if not self._is_unset(name, task)]
        if task is Task.MULTI_CLASS and len(names) > 1:
            self._refuse(cell, column, "holds several labels, and a multi-class task has one a row. Keep one.")
        if names and text_key(cell) in values.SPREADSHEET_ERRORS and not self._takes_all_values:
            self._refuse(cell, column, "is a spreadsheet's error. Correct it, or add {as_none}.")
        return tuple((None, name) for name in names)

    def _flag(self, cell: str, column: Column, task: Task) -> _Written:
        is_set = False if self._is_unset(cell, task) or cell in self._unknown_marks else column.as_flag(text_key(cell))
        if is_set is None:
            self._refuse(cell, column, "is neither 0 nor 1. Correct it or, if it means 0, add {as_none}.")
        return ((None, column.name),) if is_set else ()

    def _sentiment(self, cell: str, column: Column, task: Task) -> _Written:
        return () if self._is_unset(cell, task) or cell in self._unknown_marks else ((column.name, cell),)

    def _listed_mentions(self, cell: str, column: Column, task: Task) -> _Written:
        structure = [] if self._is_unset(cell, task) else values.as_structure(cell)
        mentions = None if structure is None else mentions_in(structure)
        if mentions is None or not all(category and category.strip() for category, _ in mentions):
            example = '[{"category": "fit", "sentiment": "positive"}].'
            self._refuse(cell, column, "is not a list of mentions. Write it like " + example)
        return tuple(mention for mention in mentions if not self._is_unset(mention[1], task))

    def _mention(self, pair: tuple[str, ...], pairs: list[tuple[str, ...]]) -> _Written:
        category, sentiment = pair
        if not sentiment.strip() and not self._is_unset(category, Task.REVIEW):
            problem = "{where}: the category {cell} has no sentiment. Fill it in, or write NONE."
        elif self._is_unset(sentiment, Task.REVIEW):
            return ()
        elif not category.strip():
            problem = "{where}: the sentiment {cell} has no category. Fill it in, or clear the sentiment."
        else:
            return ((category, sentiment),)
        where = f"{self.loaded.table.name}, row {self.loaded.lines[pairs.index(pair)]}"
        raise SaysoError("half-a-mention", problem, where=where, cell=quoted(category.strip() or sentiment))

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
                self._refuse_sentiment(sentiment, written, "a number" if is_numeric else "a sentiment")

        @cache
        def respelt(labels: _Written) -> _Written:
            return tuple((category, numbers[sentiment] or sentiment) for category, sentiment in labels)

        return list(map(respelt, written))

    @property
    def _takes_all_values(self) -> bool:
        return self.options.none_label == NONE

    def _refuse(self, cell: str, column: Column, problem: str) -> NoReturn:
        line = self.loaded.lines[column.cells.index(cell)]
        where = f"{self.loaded.table.name}, row {line}, column {quoted(column.heading)}"
        as_none = Option("none_label", cell.strip())
        raise SaysoError("bad-label", "{where}: {cell} " + problem, where=where, cell=quoted(cell), as_none=as_none)

    def _refuse_sentiment(self, sentiment: str, written: list[_Written], kind: str) -> NoReturn:
        found = [(at, category) for at, labels in enumerate(written) for category, each in labels if each == sentiment]
        rows = name_rows(dict.fromkeys(self.loaded.lines[at] for at, _ in found))
        where = f"{self.loaded.table.name}, {rows}: {quoted(sentiment)}, under {quoted(found[0][1] or '')}"
        message = (
            '{where}, is not {kind}. Correct it or, if it means "not mentioned", add {as_none}. '
            "To keep it as a sentiment, add {@none_label=NONE}."
        )
        as_none = Option("none_label", sentiment.strip())
        raise SaysoError("bad-sentiment", message, where=where, kind=kind, as_none=as_none)

    def _merge_notice(self, written: list[_Written], *spellings: Spellings) -> list[Finding]:
        categories, names = (each.merged for each in spellings)
        if not categories and not names:
            return []
        is_merged = (any(category in categories or name in names for category, name in row) for row in written)
        positions = list(compress(range(len(written)), is_merged))
        merges = listed(f"{quoted(old)} as {quoted(new)}" for old, new in (categories | names).items())
        where = f" ({name_rows(self.loaded.lines[position] for position in positions)})" if positions else ""
        message = (
            "Read {merges}{where}: they differ only in case, spaces or punctuation. To keep them apart, rename one."
        )
        rows = tuple(self.loaded.positions[position] for position in positions)
        return [Finding("merged-spellings", "notice", Message(message, merges=merges, where=where), rows)]


def _is_one_prediction(structure: object) -> bool:
    """A multi-class model's own output lists one object for each text."""
    return isinstance(structure, list) and len(structure) <= 1 and all(isinstance(item, dict) for item in structure)
