"""Texts in, predictions out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sayso.engines.interface import Engine, EngineOutput, Logits, choice_count, label_at
from sayso.engines.passages import Passages
from sayso.model.calibration import Calibration, Probabilities
from sayso.model.evidence import find_evidence
from sayso.model.novelty import UNFAMILIAR, NoveltyDetector
from sayso.model.untaught import with_zero_shot_answers
from sayso.numerics import Floats
from sayso.schema import Answer, Prediction, Schema, Task
from sayso.text.phrases import Phrases

_BATCH_CHARACTERS = 40_000  # small enough for a batch's arrays to stay in the processor's cache
_BATCH_LOGITS = 500_000
_DECIMALS = 6


@dataclass(frozen=True)
class Predictor:
    schema: Schema
    engines: Sequence[Engine]
    passages: Passages
    calibration: Calibration
    untaught: tuple[int, ...] = ()  # topics that the engines before `by_name` cannot answer for
    by_name: int = 0  # the position of the engine that started from names
    novelty: NoveltyDetector | None = None

    def predict(self, texts: Sequence[str], scores: bool, review_below: float | None) -> list[Prediction]:
        return [
            prediction
            for rows, phrases, outputs in self._outputs(texts)
            for prediction in decide(
                self.schema, self.calibration, phrases, outputs, rows, scores, review_below, self.novelty
            )
        ]

    def probabilities(self, texts: Sequence[str]) -> Probabilities:
        by_engine = zip(*([output.logits for output in outputs] for _, _, outputs in self._outputs(texts)), strict=True)
        return self.calibration.probabilities(self.schema.task, [Logits.joined(parts) for parts in by_engine])

    def _outputs(self, texts: Sequence[str]) -> Iterator[tuple[range, Phrases, Sequence[EngineOutput]]]:
        for rows in self._batches(texts):
            phrases = Phrases.of(texts[rows.start : rows.stop])
            outputs = [self.passages.predict_logits(engine, phrases) for engine in self.engines]
            yield rows, phrases, with_zero_shot_answers(self.schema.task, outputs, self.untaught, self.by_name)

    def _batches(self, texts: Sequence[str]) -> Iterator[range]:
        most_texts = max(1, _BATCH_LOGITS // (len(self.schema.questions) * choice_count(self.schema)))
        start = characters = 0
        for end, text in enumerate(texts, 1):
            characters += len(text) + 1
            if characters >= _BATCH_CHARACTERS or end - start >= most_texts or end == len(texts):
                yield range(start, end)
                start, characters = end, 0


def decide(
    schema: Schema,
    calibration: Calibration,
    phrases: Phrases,
    outputs: Sequence[EngineOutput],
    rows: Sequence[int],
    scores: bool = False,
    review_below: float | None = None,
    detector: NoveltyDetector | None = None,
) -> list[Prediction]:
    probabilities = calibration.probabilities(schema.task, [output.logits for output in outputs])
    confidence = calibration.confidence(schema.task, probabilities).round(_DECIMALS)
    has_text = np.array([bool(text.strip()) for text in phrases.texts])
    answered = calibration.answered(probabilities) & has_text[:, None]

    texts, questions = np.nonzero(answered)
    choices = probabilities.best[answered]
    evidence = find_evidence(schema.task, phrases, outputs, texts, questions, choices)
    answers: list[list[Answer]] = [[] for _ in rows]
    columns = texts.tolist(), questions.tolist(), choices.tolist(), confidence[answered].tolist(), evidence
    for text, question, choice, its_confidence, spans in zip(*columns, strict=True):
        answers[text].append(Answer(*label_at(schema, question, choice), its_confidence, spans))
    if schema.task is Task.MULTI_LABEL:
        answers = [sorted(own, key=lambda answer: -answer.confidence) for own in answers]

    shown_scores = _scores(schema, probabilities, has_text) if scores else [None] * len(rows)
    novelty: Floats = np.zeros(len(rows))
    novelties: list[float | None] = [None] * len(rows)
    if detector:
        novelty = detector.of(schema.task, outputs, probabilities).round(3)
        novelties = [value if is_text else None for value, is_text in zip(novelty.tolist(), has_text, strict=True)]
    needs_review = [None] * len(rows)
    if review_below is not None:
        # A doubtful NONE may be a missed complaint, and on an unfamiliar text no confidence can be relied on.
        weakest = np.where(answered, confidence, 1 - probabilities.presence).min(axis=1)
        weakest[novelty > UNFAMILIAR] = 0
        needs_review = ((weakest < review_below) & has_text).tolist()
    is_checked = calibration.is_checked
    fields = zip(rows, phrases.texts, answers, shown_scores, needs_review, novelties, strict=True)
    return [
        Prediction(row, text, tuple(own), its_scores, is_doubtful, novelty=its_novelty, calibrated=is_checked)
        for row, text, own, its_scores, is_doubtful, its_novelty in fields
    ]


def _scores(schema: Schema, probabilities: Probabilities, has_text: Any) -> list[Any]:
    presence = probabilities.presence * has_text[:, None]
    joint: Floats = presence[:, :, None] * probabilities.choice
    if schema.task is not Task.REVIEW:
        table = joint.reshape(len(joint), -1).round(_DECIMALS).tolist()
        return [dict(zip(schema.labels, row, strict=True)) for row in table]
    answers = schema.answers
    tables = np.concatenate([1 - presence[:, :, None], joint], axis=2).round(_DECIMALS).tolist()
    return [
        {name: dict(zip(answers, row, strict=True)) for name, row in zip(schema.categories, table, strict=True)}
        for table in tables
    ]
