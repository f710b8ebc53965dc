"""Random work by two people, checked after every step against a model that is simple enough to be plainly right.

The model is the list of what people asked for. Playing it from the start, without what they undid, gives every label.
In `Team` the names are there beforehand. In `Files` they come and go with the uploads.
SAYSO_STATEFUL_EXAMPLES=300 makes a longer search.
"""

import os
from collections import Counter
from dataclasses import dataclass, field

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from sayso import SaysoError
from sayso.schema import NONE, Task
from sayso.server.errors import Conflict
from sayso.server.pages.table import table_for
from sayso.server.workspace.models import TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import editing, exporting, log, search, terms, undoing
from sayso.server.workspace.uploads import uploads
from tests.server.projects import add_rows

pytestmark = [pytest.mark.database, pytest.mark.slow]

TEXTS = ["Too small", "배송이 빨라요", "It came a week late, alas"]
NAMES = ["fit", "price", "delivery", "colour", "comfort"]
SCALE = ["bad", "good", "mixed"]
PEOPLE = st.sampled_from(["ann", "bo"])


@dataclass(eq=False)
class Request:
    """Questions and labels are numbered, so that a name means nothing."""

    action: int
    cells: dict = field(default_factory=dict)  # {(text, question): label, NONE or None}
    sides: dict = field(default_factory=dict)
    by_hand: bool = False
    merge: tuple | None = None  # (of questions?, source, target, whose label stays)
    by_name: bool = True  # people added the merged names, so both exist whatever is undone
    after: list = field(default_factory=list)  # of a file, the merges that stood when it came
    questions: tuple = ()  # those that it uses


def played(requests):
    cells, corrected, asked = {}, set(), set()
    for at, request in enumerate(requests):
        standing = [merge for merge in request.after if merge in requests]
        said = joined(request.cells, standing)
        if standing != request.after:  # what a file only repeated of a merge goes when that merge is undone
            then = sorted([*requests[:at], *(one for one in request.after if one not in requests)], key=_when)
            seen, was_said = played(then)[0], joined(request.cells, request.after)
            repeated = {cell for cell, value in seen.items() if was_said.get(cell) in (None, value)}
            said = {cell: one for cell, one in said.items() if repeated.isdisjoint(joined({cell: NONE}, request.after))}
        for cell, value in said.items():
            if request.by_hand and value is not None:
                corrected.add(cell)
            elif value != cells.get(cell):
                corrected.discard(cell)
            cells[cell] = value
        asked.update(request.questions)
        if request.merge:
            _merge(cells, corrected, *request.merge, both_exist=request.by_name or asked >= set(request.merge[1:3]))
            asked.update(request.merge[2:3] if request.merge[1] in asked else ())
    return {cell: value for cell, value in cells.items() if value is not None}, corrected


def joined(file, merges):
    """What a file says under the names that are left after these merges."""
    cells = dict(file)
    for request in merges:
        _, source, target, _ = request.merge
        asked = {question for _, question in cells}
        _merge(cells, set(), *request.merge, both_exist=asked >= {source, target})
        cells = {cell: value for cell, value in cells.items() if cell[1] != target or asked & {source, target}}
    return {cell: value for cell, value in cells.items() if value is not None} if merges else cells


def _when(request):
    return request.action


def _merge(cells, corrected, of_questions, source, target, keep, both_exist):
    if not of_questions:
        cells.update({cell: target for cell, value in cells.items() if value == source})
        return
    for text in TEXTS:
        both = {"source": cells.pop((text, source), None), "target": cells.get((text, target)), "neither": None}
        labels = {both["source"], both["target"]} - {None, NONE}
        agreed = NONE if [both["source"], both["target"]].count(NONE) >= 1 + both_exist else None
        cells[text, target] = both[keep] if len(labels) == 2 else labels.pop() if labels else agreed
        if (text, source) in corrected:
            corrected.add((text, target))
        corrected -= {(text, source), *([(text, target)] if cells[text, target] is None else [])}


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.transaction, self.requests = transaction.atomic(), []
        self.transaction.__enter__()

    def teardown(self):
        transaction.set_rollback(True)
        self.transaction.__exit__(None, None, None)

    def entries(self, project=None):
        project = project or self.project
        project.refresh_from_db()
        return {entry.text: entry for entry in search.all_entries(project, search.RowFilter())}

    def shown(self, project=None):
        project = project or self.project
        found = self.entries(project)
        return {text: table_for(project, project.schema).confirmed(entry) for text, entry in found.items()}

    def asked(self, **request):
        self.requests.append(Request(self.project.actions.latest("id").pk, **request))

    def merges(self):
        return [request for request in self.requests if request.merge]


class Team(Machine):
    @initialize(task=st.sampled_from(Task), data=st.data())
    def start(self, task, data):
        self.task, self.copies = task, 0
        self.project = projects.create_project("shop", task=task)
        self.kind = self.project.vocabulary.question_kind
        self.questions = {0: "label"} if task is Task.MULTI_CLASS else dict(enumerate(NAMES[:3]))
        self.labels = {10: "present"} if task is Task.MULTI_LABEL else dict(enumerate(SCALE, 10))
        self.unset = {Task.REVIEW: NONE, Task.MULTI_LABEL: "absent"}.get(task)
        for name in self.questions.values() if self.unset else ():
            terms.add(self.project, self.kind, name)
        for name in self.labels.values() if task is not Task.MULTI_LABEL else ():
            terms.add(self.project, TermKind.LABEL, name)
        self.in_test = set()
        # Every run starts with labels from a file and from a person, so that a short one has something to lose.
        self.upload(data, "test", False)
        for _ in range(3 if self.project.rows.exists() else 0):
            self.edit(data, "ann", False)

    def word(self, value):
        return self.unset if value == NONE else self.labels.get(value)

    def values(self, *others):
        return st.sampled_from([*self.labels, *([NONE] if self.unset else []), *others])

    @rule(data=st.data(), split=st.sampled_from(["train", "test"]), blanks_erase=st.booleans())
    def upload(self, data, split, blanks_erase):
        texts = data.draw(st.sampled_from([TEXTS, TEXTS[:2], TEXTS[1:], TEXTS[2:]]))
        values = self.values("") if self.task is Task.REVIEW else self.values()
        file = {(text, question): data.draw(values) for text in texts for question in self.questions}
        spelt = {10: "1", NONE: "0"}.get if self.task is Task.MULTI_LABEL else lambda value: self.word(value) or ""
        if self.task is Task.MULTI_LABEL and len(self.questions) == 1:
            return  # one column of 0 and 1 reads as a list of labels
        rows = [(text, *(spelt(file[text, question]) for question in self.questions)) for text in texts]
        header = ",".join(["text", *self.questions.values()])
        try:
            add_rows(self.project, header, *rows, split=split, blanks_erase=blanks_erase)
        except SaysoError as error:
            assert error.code == "no-labels" and not any(file.values()), error
            return
        now, corrected = played(self.requests)
        taken = {
            cell: value or NONE
            for cell, value in file.items()
            if now.get(cell) in (None, value or NONE) or (cell not in corrected and (value or blanks_erase))
        }
        self.asked(cells=taken, after=self.merges())
        if split == "test":
            self.in_test.update(texts)

    @precondition(lambda self: self.project.rows.exists())
    @rule(data=st.data(), who=PEOPLE, is_stale=st.booleans())
    def edit(self, data, who, is_stale):
        text, entry = data.draw(st.sampled_from(sorted(self.entries().items())))
        question, value = data.draw(st.sampled_from(list(self.questions))), data.draw(self.values(None))
        now = played(self.requests)[0].get((text, question))
        saw = data.draw(self.values(None)) if is_stale else now
        name, self.project.actor = self.questions[question], who
        try:
            editing.correct(self.project, entry.id, {name: self.word(value)}, saw={name: self.word(saw)})
        except Conflict:
            assert now not in (saw, value)
        else:
            assert now in (saw, value)
            self.asked(cells={(text, question): value}, by_hand=True)

    @precondition(lambda self: self.project.rows.exists())
    @rule(data=st.data(), who=PEOPLE)
    def edit_and_upload_over_it(self, data, who):
        self.edit(data, who, False)
        self.upload(data, "train", False)

    @precondition(lambda self: self.project.rows.exclude(split="unlabelled").exists())
    @rule(data=st.data(), side=st.sampled_from(["train", "test"]))
    def move(self, data, side):
        row = data.draw(st.sampled_from(list(self.project.rows.exclude(split="unlabelled").order_by("id"))))
        if editing.move(self.project, [row.pk], side):
            self.asked(sides={row.text: side})
        (self.in_test.add if side == "test" else self.in_test.discard)(row.text)

    def terms_of(self, data):
        of_questions = self.task is Task.MULTI_LABEL or (self.task is Task.REVIEW and data.draw(st.booleans()))
        return of_questions, *((self.kind, self.questions) if of_questions else (TermKind.LABEL, self.labels))

    @rule(data=st.data(), new=st.sampled_from(NAMES))
    def rename(self, data, new):
        _, kind, names = self.terms_of(data)
        number = data.draw(st.sampled_from(list(names)))
        if new not in names.values():
            terms.rename(self.project, kind, names[number], new)
            names[number] = new

    @precondition(lambda self: self.unset)
    @rule(new=st.sampled_from(NAMES))
    def add_question(self, new):
        if new not in self.questions.values():
            self.questions[100 + len(self.project.vocabulary.terms)] = terms.add(self.project, self.kind, new).name

    @rule(data=st.data(), keep=st.sampled_from(["source", "target", "neither"]))
    def merge(self, data, keep):
        of_questions, kind, names = self.terms_of(data)
        if len(names) > 2:
            source, target = data.draw(st.permutations(list(names)))[:2]
            terms.merge(self.project, kind, names[source], names[target], keep)
            self.asked(merge=(of_questions, source, target, keep))
            self.requests[-1].name = names.pop(source)

    @precondition(lambda self: self.requests)
    @rule(data=st.data())
    def undo(self, data):
        request = data.draw(st.sampled_from(self.requests))
        names = self.questions if request.merge and request.merge[0] else self.labels
        if request.merge and request.name in names.values():
            with pytest.raises(Conflict, match="already"):
                undoing.undo(self.project, request.action)
            return
        undoing.undo(self.project, request.action)
        self.requests.remove(request)
        if request.merge:
            names[request.merge[1]] = request.name
        elif not request.by_hand:  # she asked for its rows to go back
            self.in_test -= {*request.sides, *(text for text in TEXTS if not request.sides)}

    @precondition(lambda self: self.project.rows.exists())
    @rule(file_format=st.sampled_from(exporting.FORMATS), to_itself=st.booleans())
    def export_and_upload(self, file_format, to_itself):
        with exporting.export_rows(self.project, search.RowFilter(), file_format) as file:
            exported = ContentFile(file.read(), f"rows.{file_format}")
        self.copies += 1
        copy = self.project if to_itself else projects.create_project(f"copy-{self.copies}")
        before = self.shown(), {text: entry.split for text, entry in self.entries().items()}
        uploads.add_file(copy, exported)
        assert (self.shown(copy), {text: entry.split for text, entry in self.entries(copy).items()}) == before
        if to_itself:
            self.asked(cells=played(self.requests)[0], after=self.merges())

    @invariant()
    def every_label_is_what_people_asked_for(self):
        shown = {(text, name): word for text, row in self.shown().items() for name, word in row.items() if word}
        wanted = played(self.requests)[0]
        assert shown == {(text, self.questions[question]): self.word(one) for (text, question), one in wanted.items()}

    @invariant()
    def only_a_person_takes_a_row_out_of_test(self):
        assert not self.project.rows.filter(text__in=self.in_test, split="train").exists()


class Files(Machine):
    """A review whose categories are known by the headings that the files have. A category is there while it is used."""

    @initialize(data=st.data())
    def start(self, data):
        self.project, self.names = projects.create_project("shop"), {name: name for name in NAMES[:4]}
        self.upload(data)
        self.upload(data)

    def categories(self):
        used = {question for request in self.requests for question in request.questions}
        return sorted(used - {request.merge[1] for request in self.merges()})

    @rule(data=st.data())
    def upload(self, data):
        texts = data.draw(st.sampled_from([TEXTS, TEXTS[:1], TEXTS[1:]]))
        headings = data.draw(st.permutations(list(self.names)))[: data.draw(st.integers(2, 3))]
        values = st.sampled_from([NONE, *SCALE[:2]])
        file = {(text, one): data.draw(values) for text in texts for one in headings} | {(texts[0], headings[0]): "bad"}
        now, corrected = played(self.requests)
        said = joined(file, self.merges())
        kept = {cell for cell in corrected if said.get(cell, now[cell]) != now[cell]}
        rows = [(text, *(file[text, one] for one in headings)) for text in texts]
        upload = add_rows(self.project, ",".join(["text", *headings]), *rows)
        taken = {cell: value for cell, value in file.items() if kept.isdisjoint(joined({cell: NONE}, self.merges()))}
        new = set(headings) - {*self.categories(), *(one.merge[1] for one in self.merges())}
        used = new.union(question for _, question in taken)
        self.asked(cells=taken, after=self.merges(), questions=tuple(used))
        present = {self.names[question] for _, question in said}
        for finding in upload.result.contents.check.findings:
            assert finding.code != "missing-columns" or not any(f'"{name}"' in finding.message for name in present)

    @precondition(lambda self: self.categories())
    @rule(data=st.data())
    def edit(self, data):
        text, entry = data.draw(st.sampled_from(sorted(self.entries().items())))
        question = data.draw(st.sampled_from(self.categories()))
        value = data.draw(st.sampled_from([NONE, *self.project.labels]))
        editing.correct(self.project, entry.id, {self.names[question]: value})
        self.asked(cells={(text, question): value}, by_hand=True, questions=(question,))

    @precondition(lambda self: self.categories())
    @rule(data=st.data())
    def rename(self, data):
        question = data.draw(st.sampled_from(self.categories()))
        terms.rename(self.project, TermKind.CATEGORY, self.names[question], new := f"{self.names[question]}s")
        self.names[question] = new

    @precondition(lambda self: len(self.categories()) > 1)
    @rule(data=st.data(), keep=st.sampled_from(["source", "target", "neither"]))
    def merge(self, data, keep):
        source, target = data.draw(st.permutations(self.categories()))[:2]
        terms.merge(self.project, TermKind.CATEGORY, self.names[source], self.names[target], keep)
        self.asked(merge=(True, source, target, keep), by_name=False)

    @precondition(lambda self: self.requests)
    @rule(data=st.data())
    def undo(self, data):
        request = data.draw(st.sampled_from(self.requests))
        undoing.undo(self.project, request.action)
        self.requests.remove(request)
        used = {question for request in self.requests for question in request.questions}
        self.requests = [one for one in self.requests if not one.merge or one.merge[2] in used]

    @invariant()
    def there_is_what_the_standing_requests_would_have_made(self):
        shown = {(text, name): word for text, row in self.shown().items() for name, word in row.items() if word}
        assert shown == {(text, self.names[one]): word for (text, one), word in played(self.requests)[0].items()}
        assert sorted(self.project.categories) == sorted(self.names[one] for one in self.categories())
        assert bool(self.project.task) == bool(self.requests)

    @invariant()
    def each_history_ends_where_its_row_is(self):
        for entry in self.entries().values() if self.requests else ():
            cells = log.Log(self.project).cells([entry.id])[entry.id]
            told = Counter()
            for step in log.history(self.project, entry.id):
                told.update(after for _, _, after in step.changes)
                told.subtract(before for _, before, _ in step.changes)
            words = map(self.project.vocabulary.answer_name, map(cells.value, cells.known))
            assert Counter({word: count for word, count in told.items() if word}) == Counter(words)


@pytest.mark.parametrize("machine", [Team, Files])
def test_no_confirmed_label_changes_unless_a_person_asks(db, machine):
    examples = int(os.environ.get("SAYSO_STATEFUL_EXAMPLES", 10))
    chosen = settings(
        max_examples=examples, stateful_step_count=20, deadline=None, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(seed(12)(machine), settings=chosen)
