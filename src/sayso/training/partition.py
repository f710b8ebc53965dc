"""Which rows teach the model, which tune it and which test it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sayso.datasets.dataset import Dataset
from sayso.datasets.skew import cap_skew
from sayso.errors import Message, SaysoError
from sayso.numerics import Ints
from sayso.schema import Category, Example, Finding, Origin, Schema, Task, text_key
from sayso.training.options import TrainOptions
from sayso.training.split import folds, split

FEWEST_TEXTS = 5
# A model that needs no labels from people counts as measured once it has this many.
LABELS_TO_MEASURE = 30
_VALIDATION_ROWS = (250, 3000)  # fewer calibrate badly, and more add nothing


@dataclass(frozen=True)
class Partition:
    schema: Schema
    train: list[Example]
    validation: list[Example]  # the user's own
    test: list[Example]
    findings: list[Finding]
    model_labelled: list[Example]  # learnt from, and never held out
    categories: tuple[Category, ...]  # if the model is to start from their names
    unlabelled: list[str]
    labels_to_measure: int  # how many more people must give

    @property
    def learning(self) -> list[Example]:
        return self.train + self.validation + self.model_labelled

    def held_out(self, fold_count: int, seed: int) -> list[Ints]:
        """Sets of positions in `learning` to hold out in turn: folds, one set of validation rows, or none."""
        if self.labels_to_measure or not (self.validation or len(self.train) >= FEWEST_TEXTS):
            return []
        if self.validation:
            return [np.arange(len(self.train), len(self.train) + len(self.validation))]
        if fold_count > 1:
            numbers = np.array(folds(self.train, fold_count, seed))
            return [np.flatnonzero(numbers == number) for number in np.unique(numbers)]
        wanted = min(np.clip(len(self.train) / 10, *_VALIDATION_ROWS), len(self.train) / 5)
        # Rows that were picked for being doubtful teach most, and would be the worst to calibrate on.
        fair = [example for example in self.train if example.origin is Origin.PERSON]
        pool = fair if len(fair) >= 2 * wanted else self.train
        held = set(map(id, split(pool, wanted / len(pool), seed)[1]))
        return [np.flatnonzero([id(example) in held for example in self.train])] if held else []


def partition(
    dataset: Dataset, options: TrainOptions, test: Sequence[Example] | None, validation: Sequence[Example] | None
) -> Partition:
    schema, findings = dataset.schema, list[Finding]()
    train, test, validation = (_by_people(examples or ()) for examples in (dataset.examples, test, validation))
    model_labelled = [example for example in dataset.examples if example.origin is Origin.MODEL]
    needs_people = not (dataset.categories or model_labelled)
    if dataset.categories:
        _check_has_texts(dataset)
    else:
        _check_learnable(schema, dataset.examples)
    given = len({text_key(example.text) for example in (*train, *test, *validation)})
    labels_to_measure = 0 if needs_people else max(LABELS_TO_MEASURE - given, 0)
    if test:
        train = _without_test_texts(train, test, findings)
    # Cross-validation says more of a few labels than a handful of test rows would.
    elif options.test_size and (needs_people or options.test_size * len(train) >= LABELS_TO_MEASURE):
        train, test = split(train, options.test_size, options.seed)
    if options.max_skew:
        capped = cap_skew(train, options.max_skew, options.seed)
        if dropped := len(train) - len(capped):
            template = "{count:,} training rows were left out to bring the skew towards {skew:g}:1."
            findings.append(Finding("skew-capped", "notice", Message(template, count=dropped, skew=options.max_skew)))
        train = capped
    if needs_people:
        _check_learnable(schema, train, " once rows are set aside. Lower the test size, or")
    validation = _usable(validation, [*train, *test], findings)
    # A model's label for a text that people labelled would give the held-out answer away.
    taken = set() if needs_people else {text_key(example.text) for example in (*train, *validation, *test)}
    model_labelled = [example for example in model_labelled if text_key(example.text) not in taken]
    texts = {text_key(example.text): example.text for example in dataset.unlabelled if dataset.categories}
    unlabelled = [text for key, text in texts.items() if key and key not in taken]
    return Partition(
        schema, train, validation, test, findings, model_labelled, dataset.categories, unlabelled, labels_to_measure
    )


def _by_people(examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if example.origin is not Origin.MODEL]


def _check_has_texts(dataset: Dataset) -> None:
    if dataset.schema.task is Task.MULTI_CLASS and len(dataset.schema.labels) < 2:
        raise SaysoError("one-class", "There is only one class to choose from. Name at least one other.")
    if not any(example.text.strip() for example in (*dataset.examples, *dataset.unlabelled)):
        raise SaysoError("no-texts", "There are no texts to learn from. Give some, with or without labels.")


def _check_learnable(schema: Schema, examples: Sequence[Example], remedy: str = ". To train,") -> None:
    labels = sorted({label for example in examples for _, label in example.labels})
    if schema.task is Task.MULTI_CLASS and len(labels) == 1:
        template = "Every row has the one class '{label}'{remedy} add examples of at least one other."
        raise SaysoError("one-class", template, label=labels[0], remedy=remedy)
    if not labels:
        raise SaysoError("no-labels", "No row has a label{remedy} label some texts.", remedy=remedy)
    if (texts := len({text_key(example.text) for example in examples})) < FEWEST_TEXTS:
        template = (
            "There are only {count} different labelled texts{remedy} add more: {least} is the least that "
            "can be measured, and ten for each label is a useful start."
        )
        raise SaysoError("too-few-texts", template, count=texts, remedy=remedy, least=FEWEST_TEXTS)


def _without_test_texts(train: list[Example], test: Sequence[Example], findings: list[Finding]) -> list[Example]:
    """Leave out repeats of test texts, unless that would gut the training rows. The figures then show the overlap."""
    tested = {text_key(example.text) for example in test}
    kept = [example for example in train if text_key(example.text) not in tested]
    loses_label = {label for row in train for label in row.labels} - {label for row in kept for label in row.labels}
    if len(kept) == len(train) or len(kept) < max(len(train) / 2, FEWEST_TEXTS) or loses_label:
        return train
    template = "{count:,} training rows were left out because their texts are among the test rows."
    findings.append(Finding("test-overlap", "notice", Message(template, count=len(train) - len(kept))))
    return kept


def _usable(validation: Sequence[Example], others: Sequence[Example], findings: list[Finding]) -> list[Example]:
    taken = {text_key(example.text) for example in others} if validation else set()
    usable = [example for example in validation if text_key(example.text) not in taken]
    if len(usable) < len(validation):
        template = "{count:,} validation rows were left out as repeats of other rows."
        findings.append(Finding("validation-overlap", "notice", Message(template, count=len(validation) - len(usable))))
    return usable
