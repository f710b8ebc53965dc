"""Labels that are probably wrong: those that a model which never saw the row finds hardest to believe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sayso.engines.interface import ABSENT, UNKNOWN, targets_of
from sayso.errors import Message, SaysoError
from sayso.labelling.out_of_fold import out_of_fold_probabilities
from sayso.model.calibration import Probabilities
from sayso.numerics import Floats, Ints, log_odds, sigmoid
from sayso.schema import NONE, Example, Finding, Progress, Schema, Task, text_key
from sayso.text.masking import masked
from sayso.text.wording import counted, quoted

FEWEST_TEXTS = 20
_LISTED = 10
# With many questions to a row, nearly every row has one cell in slight doubt.
_SUSPECT_FROM = {Task.MULTI_CLASS: 0.5, Task.MULTI_LABEL: 0.85, Task.REVIEW: 0.85}
# A review can imply a category in words that no other row uses, so the models doubt many true mentions.
_PRESENCE_WEIGHT = 0.6


@dataclass(frozen=True)
class Suspect:
    """One cell in doubt. In the two classifier tasks a row has one cell, and `category` is None."""

    example: Example
    category: str | None
    given: tuple[str, ...]  # empty for NONE
    suggested: tuple[str, ...]  # all that the cell should hold
    score: float  # from 0 to 1, for ranking


def likely_mistakes(
    schema: Schema,
    examples: Sequence[Example],
    *,
    encoder: bool = True,
    progress: Callable[[Progress], None] | None = None,
    notify: Callable[[str], None] | None = None,
) -> list[Suspect]:
    """The worst cell of each row that the other rows contradict, most suspect first. Give it no test rows."""
    if (texts := len({text_key(example.text) for example in examples})) < FEWEST_TEXTS:
        template = "Looking for mistakes needs {least} different labelled texts, and there are {count}. Label more."
        raise SaysoError("too-few-texts", template, least=FEWEST_TEXTS, count=texts)
    targets = targets_of(schema, examples)
    probabilities = out_of_fold_probabilities(
        schema, examples, targets, encoder=encoder, progress=progress, notify=notify
    )
    scores, alternatives = _doubts(schema, probabilities, targets)
    worst = scores.argmax(axis=1)
    suspects = [
        _suspect(schema, example, question, alternatives[row, question], float(scores[row, question]))
        for row, (example, question) in enumerate(zip(examples, worst, strict=True))
        if scores[row, question] > _SUSPECT_FROM[schema.task]
    ]
    return sorted(suspects, key=lambda suspect: -suspect.score)


def _doubts(schema: Schema, probabilities: Probabilities, targets: Ints) -> tuple[Floats, Ints]:
    """For each cell, how strongly the other rows speak against it, from 0 to 1, and for which answer (a target)."""
    present, known = targets >= 0, targets != UNKNOWN
    own = np.take_along_axis(probabilities.choice, np.maximum(targets, 0)[:, :, None], axis=2)[:, :, 0]
    wrong_label = np.where(present & (probabilities.best != targets), -log_odds(own), -np.inf)
    # A rare category is improbable in any text, so a mention is held against how often the category comes up.
    usual = log_odds((present.sum(axis=0) + 1) / (known.sum(axis=0) + 2))
    wrong_presence = np.where(
        present, np.minimum(usual, 0) - log_odds(probabilities.presence), log_odds(probabilities.presence)
    )
    if schema.task is Task.MULTI_CLASS:
        wrong_presence[:] = -np.inf
    elif schema.task is Task.REVIEW:
        wrong_presence *= _PRESENCE_WEIGHT
    alternatives = np.where(present & (wrong_presence > wrong_label), ABSENT, probabilities.best)
    return sigmoid(np.maximum(wrong_label, wrong_presence)) * known, alternatives


def _suspect(schema: Schema, example: Example, question: int, alternative: int, score: float) -> Suspect:
    category = schema.categories[question] if schema.task is Task.REVIEW else None
    given = {label for owner, label in example.labels if owner == category}
    if schema.task is Task.MULTI_LABEL:
        suggested = given ^ {schema.labels[question]}
    else:
        suggested = {schema.labels[alternative]} if alternative >= 0 else set()
    return Suspect(example, category, tuple(sorted(given)), tuple(sorted(suggested)), score)


def mistakes_finding(suspects: Sequence[Suspect]) -> Finding:
    if not suspects:
        return Finding("likely-mislabelled", "notice", "No label looks wrong.")
    lines = "".join(f"\n  {_described(suspect)}" for suspect in suspects[:_LISTED])
    template = "The labels of {rows} may be wrong. Read the most suspect first:{lines}"
    message = Message(template, rows=counted(len(suspects), "row"), lines=lines)
    return Finding("likely-mislabelled", "notice", message, tuple(suspect.example.row for suspect in suspects))


def _described(suspect: Suspect) -> str:
    given, suggested = ("|".join(labels) or NONE for labels in (suspect.given, suspect.suggested))
    cell = f"{suspect.category} is" if suspect.category else "labelled"
    text = quoted(masked(suspect.example.text), 100)
    return f"row {suspect.example.line}: {cell} {given}, suggested {suggested}: {text}"
