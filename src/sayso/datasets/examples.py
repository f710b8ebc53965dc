"""A table's rows to examples: which are labelled, and what is unknown of each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, product

from sayso.datasets.findings import rows_finding
from sayso.datasets.label_reader import LabelReader
from sayso.datasets.labels.origin import origin_in, unchecked
from sayso.datasets.labels.spellings import spelling_key
from sayso.datasets.labels.unlabelled import judge_blank_rows
from sayso.datasets.layout.candidates import Candidate, Format
from sayso.datasets.layout.layout import as_named
from sayso.datasets.layout.loaded import LoadedTable
from sayso.datasets.sources import FileLine
from sayso.errors import Message, Option, SaysoError
from sayso.schema import Example, Finding, Origin, Schema, Task
from sayso.tables.column_roles import PREDICTED, SPLIT_COLUMN, UNKNOWN_COLUMN
from sayso.tables.options import ReadOptions
from sayso.text.wording import listed, quoted

_COLUMN_EACH = (Format.CATEGORIES, Format.FLAGS)
_SAYS_LEFT_OUT = ("rejected-annotations", "unused-predictions")
_SAYSO_ANSWER = re.compile(r'"confidence": [^,]+, "evidence"')


class ExampleReader:
    def __init__(
        self, loaded: LoadedTable, candidate: Candidate, options: ReadOptions, like: Schema | None, names: Sequence[str]
    ) -> None:
        self.loaded, self.candidate, self.options, self.like, self.names = loaded, candidate, options, like, names
        self.parsed = LabelReader(loaded, options, like, names).read(candidate)
        self.findings = list(self.parsed.findings)
        self._reads_predictions = any(column.heading.startswith(PREDICTED) for column in candidate.columns)

    def read(self, *, keep_all: bool) -> tuple[list[Example], list[Example]]:
        """The labelled examples, and the rows that nobody has labelled."""
        examples = self._examples()
        blank = self._blank_rows(examples)
        unlabelled = self._unlabelled_for_sure(examples, blank)
        if not keep_all:
            self._take_marked_predictions(examples, blank, unlabelled)
            self._refuse_guesses(examples, unlabelled)
            examples = self._with_unchecked_marked(examples)
        export = self.loaded.export
        if self.candidate.format is Format.MENTION_ROWS or (export and export.has_a_row_per_answer):
            answered = [example for example in examples if example.row not in unlabelled]
            rest = [example for example in examples if example.row in unlabelled]
            examples = sorted([*_one_for_each_text(answered), *rest], key=lambda example: example.row)
        if self.parsed.task is Task.REVIEW:
            examples = self._without_contradictions(examples)
        if keep_all:
            return examples, []
        silent = unlabelled.difference(*(finding.rows for finding in self.findings if finding.code in _SAYS_LEFT_OUT))
        if not self.names and (unnamed := [example for example in examples if example.row in silent]):
            self.findings.append(rows_finding("unlabelled-rows", "Left out {rows} that nobody has labelled.", unnamed))
        unlabelled |= self._judge([example for example in examples if example.row not in unlabelled], blank)
        left_out = [example for example in examples if example.row in unlabelled]
        left_out = [replace(example, labels=frozenset(), unknown=frozenset()) for example in left_out]
        return [example for example in examples if example.row not in unlabelled], left_out

    def _examples(self) -> list[Example]:
        loaded, parsed = self.loaded, self.parsed
        others = [column for column in loaded.columns if column not in (loaded.text, *self.candidate.columns)]
        missing = self._never_asked()
        examples = []
        for at, (position, line) in enumerate(zip(loaded.positions, loaded.lines, strict=True)):
            cells = {column.heading: column.cells[at] for column in others}
            stated = [*self._absent_from(line), *filter(None, cells.get(UNKNOWN_COLUMN, "").split("|"))]
            unknown = missing.union(parsed.unknown[at], stated) if stated or parsed.unknown[at] else missing
            text, origin = str(loaded.text.cells[at]), origin_in(cells) or Origin.PERSON
            examples.append(Example(text, parsed.labels[at], unknown, position, line, cells, origin=origin))
        if not loaded.export and (marked := list(compress(examples, parsed.unknown))):
            message = 'In {rows}, {mark} says that nobody has answered. If it means "does not apply", add {fix}.'
            mark = min(parsed.unknown_marks)
            fix = Option("none_label", mark)
            self.findings.append(rows_finding("unanswered-cells", message, marked, mark=quoted(mark), fix=fix))
        return examples

    def _never_asked(self) -> frozenset[str]:
        """The categories or labels that the model or the categories file has, and this table says nothing of."""
        if self.parsed.task is Task.MULTI_CLASS or not self.candidate.columns:
            return frozenset()
        expected = self.like.questions if self.like and self.candidate.format in _COLUMN_EACH else ()
        missing = frozenset([*expected, *self.names]).difference(self.parsed.categories)
        if missing.intersection(expected):
            message = "There is no column for {names}: these rows neither teach nor test it."
            names = listed(map(quoted, sorted(missing)))
            self.findings.append(Finding("missing-columns", "warning", Message(message, names=names)))
        return missing

    def _absent_from(self, line: int) -> list[str]:
        """Of several files, one may lack a category's column."""
        if not isinstance(line, FileLine) or not line.absent or self.candidate.format not in _COLUMN_EACH:
            return []
        absent = {spelling_key(column.name) for column in self.candidate.columns if column.heading in line.absent}
        return [name for name in self.parsed.categories if spelling_key(name) in absent]

    def _blank_rows(self, examples: Sequence[Example]) -> set[int]:
        """The rows that nobody may have labelled. Writing NONE, or 0 where other rows are empty, is labelling."""
        form, columns = self.candidate.format, self.candidate.columns
        if form is not Format.LABELS and columns:
            cells = zip(*(column.cells for column in columns), strict=True)
            empty = {example.row for example, row in zip(examples, cells, strict=True) if not any(map(str.strip, row))}
            if empty or form in (Format.CATEGORIES, Format.MENTION_ROWS) or any(self.parsed.unknown):
                return empty
        return {example.row for example in examples if not example.labels}

    def _unlabelled_for_sure(self, examples: Sequence[Example], blank: set[int]) -> set[int]:
        """The rows that the source itself calls unlabelled. Those that it calls labelled leave `blank`."""
        headings = {column.heading for column in self.candidate.columns}
        sure = {each.row for each in examples if isinstance(each.line, FileLine) and headings <= each.line.absent}
        if self.candidate.format is Format.FLAGS:
            sure |= {example.row for example in examples if example.unknown >= set(self.parsed.categories)}
        if export := self.loaded.export:
            sure |= export.unanswered
            if left_out := [example for example in examples if example.row in export.unanswered]:
                message = "Left out {rows} that annotators skipped, rejected or disagreed on in {tool}."
                self.findings.append(rows_finding("rejected-annotations", message, left_out, tool=export.tool))
        # An export from the workspace.
        stated = {example.row for example in examples if example.columns.get(SPLIT_COLUMN) == "unlabelled"}
        if not self._reads_predictions:
            stated &= blank
        if stated and self.options.blank_rows != "keep":
            sure |= stated
            if self.parsed.task is not Task.MULTI_CLASS:
                blank &= stated
        return sure if headings else blank.copy()

    def _take_marked_predictions(self, examples: list[Example], blank: set[int], unlabelled: set[int]) -> None:
        """Rows from `pick` or `label` have their labels in the predicted: columns, beside other rows' own columns."""
        columns = self.loaded.predicted
        if not columns or not self.candidate.columns or self._reads_predictions:
            return
        places = [at for at, example in enumerate(examples) if example.row in blank]
        places = [at for at in places if examples[at].columns.get(SPLIT_COLUMN) != "unlabelled"]
        marked = [at for at in places if origin_in(examples[at].columns)]
        unmarked = sorted(set(places).difference(marked))
        guessed = [examples[at] for at in unmarked if any(column.cells[at].strip() for column in columns)]
        if guessed and self.options.blank_rows != "keep":
            message = (
                "In {rows}, the only labels are in the predicted: columns, so they are not learnt. "
                'If a person has checked them, write "picked" in a column called sayso:origin.'
            )
            self.findings.append(rows_finding("unused-predictions", message, guessed, warn=True))
            unlabelled.update(example.row for example in guessed)
        if not marked:
            return
        task, known = self.parsed.task, tuple(self.parsed.categories)
        scale = tuple({name for example in examples for _, name in example.labels})
        like = Schema(task, scale, known) if task is Task.REVIEW else Schema(task, known)
        picked = LabelReader(self.loaded, self.options, like, self.names).read(
            as_named(self.loaded.text, columns, task)
        )
        unasked = frozenset(known if task is Task.REVIEW else ()).difference(picked.categories)
        for at in marked:
            examples[at] = replace(examples[at], labels=picked.labels[at], unknown=picked.unknown[at] | unasked)
            unlabelled.discard(examples[at].row)
            if picked.labels[at] or task is not Task.MULTI_CLASS:
                blank.discard(examples[at].row)
        message = "Took the labels of {rows} from the predicted: columns, where sayso wrote them to be corrected."
        self.findings.append(rows_finding("predicted-labels", message, [examples[at] for at in marked]))

    def _refuse_guesses(self, examples: Sequence[Example], unlabelled: set[int]) -> None:
        """What `predict` wrote has a confidence with each label, until a person adds a label or clears one."""
        if self.options.label_columns or self.loaded.export:
            return
        places = [at for at, one in enumerate(examples) if one.row not in unlabelled and not origin_in(one.columns)]
        # A language model gives no confidences, so `label` leaves their columns empty.
        confidences = [column for column in self.loaded.columns if column.heading.startswith("confidence:")]
        is_from_label = self._reads_predictions and confidences and all(column.is_empty for column in confidences)
        answers = set()  # whether a cell has a label, and whether it has a confidence
        for column, at in product(self.candidate.columns, places):
            cell, beside = column.cells[at].strip(), examples[at].columns.get(f"confidence:{column.name}", "").strip()
            if cell not in ("", "[]") or beside:
                answers.add((bool(cell), bool(beside if self._reads_predictions else _SAYSO_ANSWER.search(cell))))
                if answers != {(True, True)} and not is_from_label:
                    return
        if answers:
            message = (
                "The labels of {name} are a model's guesses, which can neither teach nor test a model. "
                "If a person has checked them all, name their columns with {@label_columns}."
            )
            raise SaysoError("only-guesses", message, name=self.loaded.table.name)

    def _with_unchecked_marked(self, examples: list[Example]) -> list[Example]:
        if not (guesses := unchecked(examples)):
            return examples
        message = (
            "Nobody has changed a guess in {rows}, so they count as a model's labels, and measure nothing. "
            "Correct them or, if every one is right, delete the column sayso:guess."
        )
        self.findings.append(rows_finding("unchecked-guesses", message, guesses, warn=True))
        rows = {example.row for example in guesses}
        return [replace(example, origin=Origin.MODEL) if example.row in rows else example for example in examples]

    def _judge(self, examples: Sequence[Example], blank: set[int]) -> set[int]:
        """The rows with no label that are left out."""
        task, choice = self.parsed.task, self.options.blank_rows
        doubtful = [example for example in examples if example.row in blank and not example.labels]
        if task is not Task.MULTI_CLASS and self._reads_predictions:
            doubtful = [example for example in doubtful if not origin_in(example.columns)]
        if len(doubtful) == len(examples) and not (self.like and choice == "keep"):
            return {example.row for example in doubtful}
        rows, name = {example.row for example in doubtful}, self.loaded.table.name
        unlabelled, findings = judge_blank_rows(task, examples, rows, choice, name, named=bool(self.names))
        self.findings += findings
        return unlabelled

    def _without_contradictions(self, examples: list[Example]) -> list[Example]:
        """A category to which one text gives two sentiments is unknown for that text."""
        torn = []
        for position, example in enumerate(examples):
            categories = [category for category, _ in example.labels]
            if len(set(categories)) < len(categories):
                twice = frozenset(category for category in categories if category and categories.count(category) > 1)
                labels = frozenset(label for label in example.labels if label[0] not in twice)
                examples[position] = replace(example, labels=labels, unknown=example.unknown | twice)
                torn.append(example)
        if torn:
            message = (
                "In {rows}, a text gives one category two sentiments, so that category is left unknown there. "
                "Keep the stronger one, or add a sentiment such as mixed."
            )
            self.findings.append(rows_finding("conflicting-labels", message, torn, warn=True))
        return examples


def _one_for_each_text(answers: Sequence[Example]) -> list[Example]:
    by_text = defaultdict(list)
    for answer in answers:
        by_text[answer.text.strip()].append(answer)
    return [
        replace(
            rows[0],
            labels=frozenset().union(*(row.labels for row in rows)),
            unknown=frozenset.intersection(*(row.unknown for row in rows)),
        )
        for rows in by_text.values()
    ]
