"""Working out what a file would do to a project. The preview shows the plan, and applying carries it out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter

from sayso.datasets.build import check_limits
from sayso.datasets.feedback import TonedSpan
from sayso.errors import SaysoError
from sayso.schema import Example, Origin, Schema, Task
from sayso.server.errors import Conflict
from sayso.server.workspace.models import UNSET, Project, Row, RowLabel, Split, TermKind, Vocabulary, is_number
from sayso.server.workspace.rows import matching
from sayso.server.workspace.rows.cells import Cells, Edit
from sayso.server.workspace.rows.columns import ColumnReader, find_date_orders, own_name, with_iso_dates
from sayso.server.workspace.rows.log import Log
from sayso.server.workspace.rows.matching import Comparable
from sayso.server.workspace.rows.reading import stored_labels
from sayso.server.workspace.storage import chunks, digest, short_text, storable
from sayso.server.workspace.uploads.contents import Contents
from sayso.server.workspace.uploads.effects import RANDOM, CellDifference, Effects, Outcome, UploadOptions
from sayso.server.workspace.versions.training import TEST_SHARE
from sayso.tables.column_roles import SPLIT_COLUMN, is_output
from sayso.training.split import split


@dataclass(slots=True)
class Incoming:
    """A row of the file."""

    text: str
    digest: str
    columns: dict[str, str]
    line: int
    stated_side: str | None
    edit: Edit  # by the file's own names, so that undoing a merge can part them again
    merged: Edit
    tones: Sequence[TonedSpan] | None
    match: Row | None = None


class UploadPlan:
    def __init__(self, project: Project, contents: Contents, options: UploadOptions) -> None:
        self._project, self._contents, self._options = project, contents, options
        self._read_columns, self._log = ColumnReader(project), Log(project)
        self.effects = Effects()
        self.vocabulary = self._grown(contents.dataset.schema) if contents.dataset else project.vocabulary
        self.rows = self._incoming()
        lines = ((row.line, row.columns) for row in self.rows)
        self.date_orders, self.date_findings = find_date_orders(lines, options.date_order)
        self.rewritten: dict[Row, tuple[str, dict[str, str]]] = {}  # new texts and columns
        self.moved: list[int] = []  # repeats that are not in the file, and go to test with one that is

        digests = {row.digest for row in self.rows}
        repeats = [row for chunk in chunks(digests) for row in project.rows.filter(digest__in=chunk).defer("folded")]
        self._match({row.pk: row for row in sorted(repeats, key=lambda row: row.pk)})
        if not options.add_deleted_texts:
            self._leave_out_erased()
        matched = [row.match for row in self.rows if row.match]
        cells = self._log.cells(list({row.pk for row in (*repeats, *matched)}))
        self._reconcile(cells)
        self._place(repeats, cells)
        self.effects.matched, self.effects.added = len(matched), len(self.rows) - len(matched)

    def _grown(self, theirs: Schema) -> Vocabulary:
        vocabulary = self._project.vocabulary
        if vocabulary.task not in ("", theirs.task):
            message = "The project is {task}, and {file} is {found}. Upload it to another project."
            raise Conflict("other-task", message, task=vocabulary.task, file=self._contents.name, found=theirs.task)
        grown = vocabulary.adding_from_file(TermKind.LABEL, list(map(_stored_name, theirs.labels)))
        grown = grown.adding_from_file(TermKind.CATEGORY, list(map(_stored_name, theirs.categories)))
        new = grown.terms[len(vocabulary.terms) :]
        labels, categories = (
            [one.name for one in new if one.kind is kind] for kind in (TermKind.LABEL, TermKind.CATEGORY)
        )
        self.effects.new_labels, self.effects.new_categories = labels, categories
        ours = [term.first_name for term in vocabulary.live(TermKind.LABEL)]
        if theirs.task is Task.REVIEW and ours and labels:
            kinds = set(map(is_number, ours))
            self.effects.other_scale = len(labels) > 1 and kinds.isdisjoint(map(is_number, labels))
        check_limits(len(ours) + len(labels), len(vocabulary.categories) + len(categories))
        return replace(grown, task=theirs.task, label_column=vocabulary.label_column if ours else theirs.label_column)

    def _incoming(self) -> list[Incoming]:
        dataset, vocabulary = self._contents.dataset, self.vocabulary
        labelled = dataset.examples if dataset else ()
        examples = sorted([*labelled, *self._contents.unlabelled, *self._contents.without_text], key=attrgetter("row"))
        # A column of this name is ours if it holds nothing but sides.
        is_ours = all(one.columns.get(SPLIT_COLUMN, "") in ("", *Split) for one in examples)

        @cache
        def heading(name: str) -> str | None:
            is_note = is_output(name) or (name == SPLIT_COLUMN and is_ours)
            return None if is_note else self._read_columns.heading(storable(own_name(name)))

        @cache
        def key(kind: TermKind, name: str | None) -> str:
            return "" if name is None else vocabulary.called(kind, _stored_name(name)) or ""

        @cache
        def asked(unknown: frozenset[str]) -> frozenset[str]:
            if dataset is None or vocabulary.task == Task.MULTI_CLASS:
                return vocabulary.question_keys
            names = (name for name in dataset.schema.questions if name not in unknown)
            return frozenset(key(vocabulary.question_kind, name) for name in names)

        def edit(example: Example) -> Edit:
            given = defaultdict(set)
            for category, label in example.labels:
                keys = key(TermKind.CATEGORY, category), key(TermKind.LABEL, label)
                given[vocabulary.question_of(*keys)].add(keys[1])
            # Two columns of the file may be a category's old and new name. Where they differ, neither is taken.
            answers = {question: labels.pop() for question, labels in given.items() if len(labels) == 1}
            questions = asked(example.unknown)
            if not questions.issuperset(given) or len(answers) < len(given):
                questions = questions.difference(given).union(answers)
            return Edit(questions, answers, origin=example.origin)

        def columns(example: Example) -> dict[str, str]:
            found: dict[str, str] = {}
            for name, cell in example.columns.items():
                if ours := heading(name):
                    found[name if ours in found else ours] = cell
            return found

        edits = {id(example): edit(example) for example in labelled}
        return [
            Incoming(
                storable(one.text) if one.text.strip() else "",
                digest(one.text),
                columns(one),
                one.line,
                one.columns.get(SPLIT_COLUMN),
                written := edits.get(id(one), Edit()),
                self._log.merged(written, self._log.standing),
                self._contents.tones.get(one.row),
            )
            for one in examples
        ]

    def _match(self, repeats: dict[int, Row]) -> None:
        labels, is_review = stored_labels(RowLabel, list(repeats)), self.vocabulary.task == Task.REVIEW
        here = {
            pk: Comparable(
                row.digest,
                _filled(self._read_columns(row.columns, row.upload_id)),
                frozenset(labels[pk]),
                len(row.text),
            )
            for pk, row in repeats.items()
        }
        theirs = [
            Comparable(
                row.digest,
                _filled(with_iso_dates(row.columns, self.date_orders)),
                frozenset(
                    (question if is_review else "", label or "") for question, label in row.merged.answers.items()
                ),
                len(row.text),
            )
            for row in self.rows
        ]
        by_id = self._match_ids(theirs)
        taken = set(by_id.values())
        matches = by_id | matching.by_text(
            {at: row for at, row in enumerate(theirs) if at not in by_id},
            {pk: row for pk, row in here.items() if pk not in taken},
            text_alone=self._options.text_alone and not self._options.id_column,
        )
        rows = repeats | Row.objects.defer("folded").in_bulk(taken - repeats.keys())
        for at, pk in matches.items():
            self.rows[at].match = rows[pk]
            self._rewrite(self.rows[at], rows[pk], theirs[at].columns, same_id=at in by_id)
        alike = {row.digest: row for row in here.values()}
        for at, row in enumerate(theirs):
            if at not in matches and row.digest in alike:
                self.effects.same_words.update(matching.differing(row.columns, alike[row.digest].columns)[:1])

    def _leave_out_erased(self) -> None:
        if erased := set(self._project.erased.values_list("salted_hash", flat=True)):
            salt, count = self._project.salt.bytes, len(self.rows)
            hashes = (matching.salted_hash(salt, row.digest, len(row.text), row.columns) for row in self.rows)
            self.rows = [row for row, one in zip(self.rows, hashes, strict=True) if row.match or one not in erased]
            self.effects.deleted = count - len(self.rows)

    def _match_ids(self, theirs: list[Comparable]) -> dict[int, int]:
        if not self._options.id_column or not self.rows:
            return {}
        column, headings = self._read_columns.heading(own_name(self._options.id_column)), self.rows[0].columns
        if column not in headings:
            message = "The file has no column {column} beside its text and labels. It has: {others}."
            raise SaysoError("no-id-column", message, column=repr(column), others=", ".join(headings) or "none")
        found = self._project.rows.values_list("id", "columns").iterator()
        stored = {self._read_columns(columns, None).get(column, "").strip(): pk for pk, columns in found}
        return matching.by_id(theirs, stored, column)

    def _rewrite(self, incoming: Incoming, row: Row, columns: Mapping[str, str], *, same_id: bool) -> None:
        """A matched row takes the file's columns, but for blank ones, and its text if it has the same id."""
        ours = _filled(self._read_columns(row.columns, row.upload_id))
        differing = matching.differing(columns, ours)
        new = {name: cell for name, cell in columns.items() if name not in ours or name in differing}
        text = incoming.text if same_id and incoming.text else row.text
        self.effects.reworded += digest(text) != row.digest
        if new or text != row.text:
            self.rewritten[row] = text, row.columns | new
            incoming.edit = replace(incoming.edit, replaced={"text": row.text, "columns": row.columns})

    def _reconcile(self, cells: Mapping[int, Cells]) -> None:
        """Take out of each matched row's edit what must not overwrite the project's answer."""
        vocabulary, options = self.vocabulary, self._options
        clashes = [
            (row, row.match, question)
            for row in self.rows
            if row.match
            for here in [cells[row.match.pk]]
            for question in sorted(here.labels.keys() | row.merged.answers.keys())
            if question in row.merged.asked and here.value(question) not in (None, row.merged.value(question))
        ]
        names_of = cache(self._names)
        names = {(row.line, name) for row, _, question in clashes for name in names_of(question)}
        written = self._contents.written(names) if not options.blanks_erase else names
        for row, match, question in clashes:
            here, theirs = cells[match.pk], row.merged.value(question)
            outcome: Outcome = "changed"
            if row.edit.origin is Origin.MODEL and question not in here.by_model:
                outcome = "model"
            elif theirs == UNSET and written.isdisjoint((row.line, name) for name in names_of(question)):
                outcome = "blank"
            elif question in here.by_hand and not options.replace_corrections:
                outcome = "correction"
            name, ours, given = vocabulary.question_name(question), here.value(question), vocabulary.answer_name(theirs)
            difference = CellDifference(
                match.pk, row.line, match.text, name, vocabulary.answer_name(ours), given, outcome
            )
            self.effects.note(difference)
            if outcome != "changed":
                row.edit = self._without(row.edit, {question})
        for row in self.rows:
            if row.match and row.edit.origin is Origin.MODEL:
                here = cells[row.match.pk]
                kept = vocabulary.question_keys if here.side == Split.TEST else here.known - here.by_model
                row.edit = self._without(row.edit, kept)

    def _without(self, edit: Edit, questions: Set[str]) -> Edit:
        kind = self.vocabulary.question_kind
        return edit.without({one for one in edit.asked if (self.vocabulary.present(kind, one) or "") in questions})

    def _names(self, question: str) -> tuple[str, ...]:
        """What the file may call a question."""
        if not question:
            return (self.vocabulary.label_column,)
        kind, terms = self.vocabulary.question_kind, self.vocabulary.terms
        joined = (one for one in terms if one.kind is kind and self.vocabulary.present(kind, one.key) == question)
        return tuple(name for term in joined for name in (term.name, *term.former_names))

    def _place(self, repeats: list[Row], cells: Mapping[int, Cells]) -> None:
        """Give each labelled text its side. Repeats stay together, and no upload takes a row out of test."""
        labelled = [row for row in self.rows if row.edit.asked]
        testable = [row for row in labelled if row.edit.origin is not Origin.MODEL]
        present = [(row.digest, cells[row.pk].side) for row in repeats]
        present += [(row.digest, cells[row.match.pk].side) for row in self.rows if row.match]
        sides = {key: side for wanted in (Split.TRAIN, Split.TEST) for key, side in present if side == wanted}
        if self._options.split == Split.TEST:
            sides.update((row.digest, Split.TEST) for row in testable)
        elif self._options.split == RANDOM and self.vocabulary.schema:
            for row in testable:
                if row.stated_side in (Split.TRAIN, Split.TEST):
                    sides.setdefault(row.digest, str(row.stated_side))
            new = [row for row in testable if row.digest not in sides]
            examples = [Example(row.text, self._labels(row.merged), row=at) for at, row in enumerate(new)]
            sides.update((new[one.row].digest, Split.TEST) for one in split(examples, TEST_SHARE, seed=0)[1])
        for row in labelled:
            side = Split.TRAIN if row.edit.origin is Origin.MODEL else sides.get(row.digest, Split.TRAIN)
            if not row.match or cells[row.match.pk].side != side:
                row.edit = replace(row.edit, side=side)
        matched = {row.match.pk for row in labelled if row.match}
        for repeat in repeats:
            is_behind = cells[repeat.pk].split == Split.TRAIN and sides.get(repeat.digest) == Split.TEST
            if is_behind and repeat.pk not in matched and self._options.split == Split.TEST:
                self.moved.append(repeat.pk)

    def _labels(self, edit: Edit) -> frozenset[tuple[str | None, str]]:
        """By name, so that the same file is split in the same way in any project."""
        is_review, named = self.vocabulary.task == Task.REVIEW, self.vocabulary.named
        return frozenset(
            filter(None, (named(one if is_review else "", key or "") for one, key in edit.answers.items()))
        )


def _stored_name(name: str) -> str:
    return short_text(name, f"The name that starts {name[:30]!r}")


def _filled(columns: Mapping[str, str]) -> dict[str, str]:
    return {name: cell.strip() for name, cell in columns.items() if cell.strip()}
