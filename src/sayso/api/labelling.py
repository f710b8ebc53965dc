"""Give each text of a collection its answers: from the user's model, from a few labels, or from names alone."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from scipy.stats import fisher_exact

from sayso.analysis.collection.confirmed import find_audited
from sayso.analysis.collection.corpus import Corpus, InsightOptions
from sayso.analysis.collection.tones import label_tones
from sayso.analysis.shares.basis import ModelFacts
from sayso.analysis.shares.likeness import is_one_sided, read_alike
from sayso.api.collection import Collection
from sayso.datasets.dataset import Dataset
from sayso.datasets.reader import read_dataset
from sayso.embedding.index import PhraseIndex
from sayso.errors import SaysoError
from sayso.groups.mentions import SCALE, answers_by_name
from sayso.groups.rules import Rules, check_names_fit
from sayso.model.model import Model
from sayso.progress import ProgressTracker
from sayso.schema import Category, Example, Finding, Origin, Prediction, Progress, Schema, Task
from sayso.tables.options import ReadOptions
from sayso.text.sentiment_words import Tone
from sayso.training.options import TrainOptions

_LEARNT_FROM = 5000  # unlabelled texts. The others are only predicted
_PREDICTED_AT_ONCE = 1000


def by_names(
    collection: Collection, index: PhraseIndex, categories: Sequence[Category], task: Task
) -> tuple[Schema, list[Prediction]]:
    names, rules = tuple(category.name for category in categories), Rules.of(categories, index)
    if task is Task.MULTI_CLASS:
        check_names_fit(rules, index, task)
    answers = answers_by_name(index, collection.texts, categories, rules, task)
    said = [
        replace(one, labels=own, calibrated=False) for one, own in zip(collection.predictions, answers, strict=True)
    ]
    return Schema(task, SCALE, names) if task is Task.REVIEW else Schema(task, names), said


def learn(
    dataset: Dataset, index: PhraseIndex, progress: Callable[[Progress], None] | None, notify: Callable[[str], None]
) -> Model:
    from sayso.training.train import fit_model  # here, since scikit-learn takes a second to import

    sample = random.Random(0).sample(dataset.unlabelled, min(len(dataset.unlabelled), _LEARNT_FROM))
    dataset = replace(dataset, unlabelled=tuple(sorted(sample, key=lambda example: example.row)))
    notify(f"Learning from the {len(dataset.examples):,} labelled rows.")
    options = TrainOptions(test_size=0, distil=False, embedder=index.recalling_embedder())
    return fit_model(dataset, options, progress=progress)[0]


def by_model(
    model: Model, rows: Sequence[Prediction], progress: Callable[[Progress], None] | None, *, scores: bool
) -> list[Prediction]:
    predictions: list[Prediction] = []
    report = ProgressTracker(1, progress).step("Labelling the texts", 1)
    for start in range(0, len(rows), _PREDICTED_AT_ONCE):
        batch = rows[start : start + _PREDICTED_AT_ONCE]
        said = model.predict([row.text for row in batch], scores=scores)
        predictions += (replace(one, row=row.row, columns=row.columns) for one, row in zip(said, batch, strict=True))
        report(len(predictions) / len(rows))
    return predictions


def read_audit(
    audit: Any, reading: ReadOptions, schema: Schema, collection: Collection
) -> tuple[dict[int, Example], list[Finding]]:
    if audit is None:
        return {}, []
    # A random sample has texts that mention nothing, and leaving them out would raise every share.
    blank_rows = None if schema.task is Task.MULTI_CLASS else reading.blank_rows
    options = ReadOptions(none_label=reading.none_label, label_delimiter=reading.label_delimiter, blank_rows=blank_rows)
    return find_audited(read_dataset(audit, options, like=schema).examples, collection.predictions)


def refuse_complaints_alone(schema: Schema, examples: Sequence[Example], meanings: InsightOptions) -> None:
    """A model that has seen nothing but complaints finds one in every text."""
    if schema.task is not Task.REVIEW:
        return
    tones = label_tones(schema, meanings.good, meanings.bad)
    if is_one_sided([any(tones.get(label) is Tone.BAD for _, label in one.labels) for one in examples]):
        problem = (
            "The {count:,} labelled rows are all complaints, so they cannot stand for the others. If the others "
            "complain of nothing, add {@blank_rows=keep}. If not, label 100 rows drawn at random, whatever they say."
        )
        raise SaysoError("only-complaints-labelled", problem, count=len(examples))


def refuse_mentions_alone(dataset: Dataset, collection: Collection, index: PhraseIndex) -> None:
    """A row that was read and mentions nothing is blank too. To learn without those would raise every share."""
    task, named = dataset.schema.task, dataset.categories
    lie_together = any(finding.code == "unlabelled-rows" for finding in dataset.findings)
    if task is Task.MULTI_CLASS or lie_together or not all(one.labels for one in dataset.examples):
        return
    answers = answers_by_name(index, collection.texts, named, Rules.of(named, index), task)
    mentions = {one.row for one, own in zip(collection.predictions, answers, strict=True) if own}
    sides = dataset.examples, dataset.unlabelled
    counts = [[sum((one.row in mentions) is says for one in side) for says in (True, False)] for side in sides]
    say_less = fisher_exact(counts, alternative="greater").pvalue < 0.01
    if say_less or not read_alike(*([one.text for one in side] for side in sides)):
        problem = (
            "Each of the {count:,} labelled rows mentions something, and the blank rows are unlike them. Choose one:\n"
            "  write NONE in the rows that were read and mention nothing\n"
            "  {@blank_rows=keep}   all rows were read, and the blank ones mention nothing\n"
            "  {@blank_rows=skip}   nobody has read any blank row"
        )
        raise SaysoError("only-mentions-labelled", problem, count=len(dataset.examples))


def facts_of(model: Model, corpus: Corpus, labelled: Sequence[Example]) -> ModelFacts:
    return replace(ModelFacts.of(model), is_fair=model.held_out is None or _is_tested_fairly(model, corpus, labelled))


def _is_tested_fairly(model: Model, corpus: Corpus, labelled: Sequence[Example]) -> bool:
    """Whether the model's held-out rows can stand for the texts that it is left to label."""
    rest = [one.text for at, one in enumerate(corpus.predictions) if one.text.strip() and at not in corpus.confirmed]
    sample = rest[:: len(rest) // 2000 + 1]
    # It is right more often on texts that it learnt from.
    if sum(map(model.has_seen, sample)) > 0.2 * len(sample):
        return False
    return read_alike([one.text for one in labelled if one.origin is Origin.PERSON and model.has_seen(one.text)], rest)
