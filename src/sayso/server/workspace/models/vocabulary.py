"""A project's categories and labels. Stored rows know each by a key that never changes, and people by its name."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

from sayso.schema import NONE, Category, Label, Schema, Task, text_key
from sayso.text.sentiment_words import Tone, scale_tones, tone_of

# A cell's value is a label's key, None while nobody has confirmed it, or this: not mentioned, or absent.
UNSET = ""


class TermKind(StrEnum):
    CATEGORY = "category"
    LABEL = "label"


@dataclass(frozen=True)
class Term:
    """A category or a label."""

    key: str
    kind: TermKind
    name: str
    former_names: tuple[str, ...] = ()  # oldest first
    tone: Tone | None = None  # as a person set it
    description: str = ""
    examples: tuple[str, ...] = ()
    retired: bool = False  # merged or deleted, and kept for the log and for undoing
    merged_into: str | None = None

    @property
    def first_name(self) -> str:
        return (*self.former_names, self.name)[0]


@dataclass(frozen=True)
class Vocabulary:
    """A question is a review's category, a multi-label label, or in multi-class the only one, whose key is empty."""

    task: str
    terms: tuple[Term, ...]
    label_column: str

    def live(self, kind: TermKind) -> list[Term]:
        terms = [term for term in self.terms if term.kind is kind and not term.retired]
        numbers = self._numbers if kind is TermKind.LABEL else {}
        return sorted(terms, key=lambda term: numbers.get(term.key, float("inf")))

    @cached_property
    def labels(self) -> dict[str, str]:
        """Names by key."""
        return {term.key: term.name for term in self.live(TermKind.LABEL)}

    @cached_property
    def categories(self) -> dict[str, str]:
        return {term.key: term.name for term in self.live(TermKind.CATEGORY)}

    @cached_property
    def questions(self) -> dict[str, str]:
        if self.task == Task.MULTI_CLASS:
            return {"": self.label_column}
        return self.categories if self.task == Task.REVIEW else self.labels

    @cached_property
    def question_keys(self) -> frozenset[str]:
        return frozenset(self.questions)

    @property
    def question_kind(self) -> TermKind:
        return TermKind.CATEGORY if self.task == Task.REVIEW else TermKind.LABEL

    @cached_property
    def schema(self) -> Schema | None:
        names = tuple(self.labels.values()), tuple(self.categories.values())
        return Schema(Task(self.task), *names, self.label_column) if self.task else None

    @cached_property
    def tones(self) -> dict[str, Tone]:
        """By name. Unless a person has set it, a label has the tone of the name that it came with."""
        terms = self.live(TermKind.LABEL)
        of_numbers = scale_tones([term.first_name for term in terms if term.key in self._numbers])
        usual = {
            one.name: of_numbers.get(one.first_name) or tone_of(one.first_name) or tone_of(one.name) for one in terms
        }
        # One class called "complaint" among many topics does not make a classifier's labels a scale.
        if self.task != Task.REVIEW and 2 * sum(map(bool, usual.values())) <= len(terms):
            usual = {}
        return {term.name: tone for term in terms if (tone := term.tone or usual.get(term.name))}

    @property
    def described(self) -> tuple[Category, ...]:
        """What a model that starts from names is told."""
        return tuple(Category(term.name, term.description, term.examples) for term in self.live(self.question_kind))

    def term(self, kind: TermKind, key: str) -> Term:
        return self._by_key[kind, key]

    def present(self, kind: TermKind, key: str | None) -> str | None:
        """The key that stands for this one after any merges, or None if it was deleted."""
        while (term := self._by_key.get((kind, key or ""))) and term.retired:
            key = term.merged_into
        return term.key if term else None

    def find(self, kind: TermKind, name: str, *, former: bool = True) -> str | None:
        """The key of the term that has this name, in any case, or else of the one that stands for it."""
        return self.present(kind, self.called(kind, name, former=former))

    def called(self, kind: TermKind, name: str, *, former: bool = True) -> str | None:
        """The same, but a term that was merged into another gives its own key."""
        now, earlier = self._by_name
        key = now.get((kind, name)) or now.get((kind, text_key(name)))
        return key or (earlier.get((kind, text_key(name))) if former else None)

    def question_of(self, category: str, label: str) -> str:
        """The question that a stored label answers."""
        return label if self.task == Task.MULTI_LABEL else category

    def named(self, category: str, label: str) -> Label | None:
        """A stored label as the library has it. None if the project no longer has its label or its category."""
        known = label in self.labels and (not category or category in self.categories)
        return (self.categories.get(category), self.labels[label]) if known else None

    def question_name(self, key: str) -> str:
        """The log also has questions from before the project's task changed."""
        term = self._by_key.get((self.question_kind, key)) or next((one for one in self.terms if one.key == key), None)
        return term.name if term else self.label_column

    def answer_name(self, value: str | None) -> str | None:
        """A cell's value as in `Schema.answers`."""
        if value is None:
            return None
        if self.task == Task.MULTI_LABEL:
            return "present" if value else "absent"
        return self.term(TermKind.LABEL, value).name if value else NONE

    def adding(self, kind: TermKind, names: Iterable[str]) -> Self:
        spellings = {text_key(name): name for name in names}.values()
        return replace(self, terms=(*self.terms, *(Term(secrets.token_hex(5), kind, name) for name in spellings)))

    def adding_from_file(self, kind: TermKind, names: Sequence[str]) -> Self:
        """A file follows a rename, even if the renamed term has gone since."""
        gone = {text_key(name): term for term in self.terms if term.kind is kind for name in term.former_names}
        new = {text_key(name): name for name in names if not self.find(kind, name)}
        renamed = {gone[key] for key in new.keys() & gone.keys() if not self.find(kind, gone[key].name)}
        again = {text_key(term.name): term for term in self.terms if term in renamed}.values()
        copies = (replace(term, key=secrets.token_hex(5), retired=False, merged_into=None) for term in again)
        grown = replace(self, terms=(*self.terms, *copies))
        return grown.adding(kind, [name for name in new.values() if not grown.find(kind, name)])

    def changing(self, term: Term, **fields: Any) -> Self:
        return replace(self, terms=tuple(replace(one, **fields) if one == term else one for one in self.terms))

    @cached_property
    def _by_key(self) -> Mapping[tuple[TermKind, str], Term]:
        return {(term.kind, term.key): term for term in self.terms}

    @cached_property
    def _by_name(self) -> tuple[dict[tuple[TermKind, str], str], dict[tuple[TermKind, str], str]]:
        live = [term for term in self.terms if not term.retired]
        now = {(term.kind, spelt(term.name)): term.key for spelt in (text_key, str) for term in live}
        earlier = {
            (term.kind, text_key(name)): term.key
            for term in self.terms
            if self.present(term.kind, term.key)
            for name in (*term.former_names, term.name)
        }
        return now, earlier

    @cached_property
    def _numbers(self) -> dict[str, float]:
        """The place on a review's scale of each label that came as a number."""
        labels = (term for term in self.terms if term.kind is TermKind.LABEL and not term.retired)
        numeric = (term for term in labels if self.task == Task.REVIEW and is_number(term.first_name))
        return {term.key: float(term.first_name) for term in numeric}


def is_number(label: str) -> bool:
    return Schema(Task.REVIEW, (label,)).scale is not None
