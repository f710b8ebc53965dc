"""The true share behind any count: of a category, a month or a product, allowing for the model's mistakes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

import numpy as np

from sayso.analysis.collection.corpus import UNDATED, Corpus
from sayso.analysis.collection.periods import periods_over
from sayso.analysis.collection.selection import Estimate, Selection, Share
from sayso.analysis.shares.answers import UNKNOWN, AnswerCodes, LabelledSample, Outputs
from sayso.analysis.shares.basis import Basis, ModelFacts, choose_sample
from sayso.analysis.shares.correction import Recalibration, correct
from sayso.analysis.shares.groups import Grid, cell_offsets, group_shares, reconciled
from sayso.analysis.shares.intervals import (
    LARGER_ERROR,
    RELATIVE_ERROR,
    corrected_shares,
    counted_difference,
    counted_net,
    counted_share,
    unmeasured_share,
    widened,
)
from sayso.metrics.intervals import Z_95
from sayso.schema import Task, labels_of
from sayso.text.scripts import is_english
from sayso.text.sentiment_words import Tone

_SIDES = (Tone.BAD, Tone.GOOD)


@dataclass(frozen=True)
class _Question:
    correction: Recalibration
    confirmed: np.ndarray  # each text's answer, or UNKNOWN
    offsets: dict[bytes, np.ndarray] = field(default_factory=dict)  # for each way of joining the answers


@dataclass(frozen=True)
class _Ratios:
    """A value for each group, with the variances and parts of `GroupShares`."""

    values: np.ndarray  # each group judged on its own, which the ranges rest on
    reconciled: np.ndarray  # the same, made to average to the whole
    own: np.ndarray
    common: np.ndarray
    parts: np.ndarray

    def estimates(self, lowest: float = 0) -> list[Estimate]:
        ranges = corrected_shares(self.values, self.own + self.common, lowest)
        return [_moved_to(value, one) for value, one in zip(self.reconciled.tolist(), ranges, strict=True)]


class Estimator:
    """Making one takes most of the work, so keep it for as long as its corpus."""

    def __init__(
        self, corpus: Corpus, model: ModelFacts | None = None, probabilities: np.ndarray | None = None
    ) -> None:
        """`probabilities` stand in for the predictions' scores: by text, and the model's questions and answers."""
        self.corpus, self.model = corpus, model
        self.basis = Basis(is_unmeasured=not (corpus.is_calibrated or corpus.is_all_confirmed))
        self._codes = AnswerCodes(corpus.schema)
        self._questions: list[_Question | None] = [None] * self._codes.shape[0]
        self._any_category: dict[Tone, _Question | None] = {}
        has_labels = corpus.audited or (model and model.held_out is not None)
        if has_labels and not corpus.is_all_confirmed and corpus.topics and corpus.schema.labels:
            self._correct(probabilities)

    def share(self, selection: Selection, *, of_mentions: bool = False) -> Share:
        groups = self.corpus.text_mask(selection.base) - 1
        return self.shares(selection, groups, [selection], of_mentions=of_mentions)[0]

    def shares(
        self, subject: Selection, groups: np.ndarray, selections: Sequence[Selection], *, of_mentions: bool = False
    ) -> list[Share]:
        """The subject's share in several groups at once. `groups` has each text's place among `selections`, or -1."""
        subject, size = subject.whatever_place, len(selections)
        wholes = subject, replace(subject, tone=None) if of_mentions else subject.base
        hits, totals = (
            np.bincount(groups[self.corpus.text_mask(one) & (groups >= 0)], minlength=size) for one in wholes
        )
        counts = list(zip(hits.tolist(), totals.tolist(), strict=True))
        if ratios := self._share_ratios(subject, groups, size, of_mentions):
            estimates = ratios.estimates()
        elif self._is_guessed(subject):
            guessed = self.corpus.text_mask(wholes[1]) & ~self.corpus.text_confirmed & (groups >= 0)
            parts = (self._usual_error * np.bincount(groups[guessed], minlength=size) / np.maximum(totals, 1)).tolist()
            estimates = [unmeasured_share(*pair, part) for pair, part in zip(counts, parts, strict=True)]
        else:
            estimates = [counted_share(*pair) for pair in counts]
        return [Share(*pair, own, estimate) for pair, own, estimate in zip(counts, selections, estimates, strict=True)]

    def difference(self, one: Share, other: Share, *, of_mentions: bool = False) -> Estimate:
        """`one` less `other`, which are the same subject's shares in two separate groups."""
        here, there = (self.corpus.text_mask(share.selection.base) for share in (one, other))
        ratios = self._share_ratios(one.selection, np.select([here, there], [0, 1], -1), 2, of_mentions)
        if not ratios:
            first, second = (counted_share(share.count, share.total) for share in (one, other))
            return counted_difference(first, second, RELATIVE_ERROR * self._is_guessed(one.selection))
        value, spreads = float(ratios.values[0] - ratios.values[1]), np.sqrt(ratios.own)
        # Two groups that make up the whole lie on opposite sides of it, so their errors add up.
        opposed = min(math.sqrt(ratios.parts.prod() / max((1 - ratios.parts).prod(), 1e-12)), 1)
        # An error in the level moves both groups, each in proportion to its share.
        by_level = np.sqrt(ratios.common) * ratios.values / max(ratios.values.max(), 1e-12)
        margin = Z_95 * math.sqrt(ratios.own.sum() + 2 * opposed * spreads.prod() + (by_level[0] - by_level[1]) ** 2)
        apart = Estimate(value, max(value - margin, -1), min(value + margin, 1))
        return _moved_to(float(ratios.reconciled[0] - ratios.reconciled[1]), apart)

    def net(self, mentions: Share, good: int, bad: int) -> Estimate | None:
        """Praise less complaints, as a share of the mentions."""
        if not (question := self._question(mentions.selection)):
            if not mentions.count:
                return None
            error = RELATIVE_ERROR * math.hypot(good, bad) / mentions.count * self._is_guessed(mentions.selection)
            return widened(counted_net(good, bad, mentions.count), error, -1.0)
        praise, complaint = (self._answers(replace(mentions.selection, tone=side)) for side in (Tone.GOOD, Tone.BAD))
        groups = self.corpus.text_mask(mentions.selection.base) - 1
        return self._ratios(question, praise - complaint, self._answers(mentions.selection), groups, 1).estimates(-1)[0]

    def probabilities(self, subject: Selection) -> np.ndarray:
        """For each text, the chance that it truly says this. With nothing to correct by, that is 0 or 1."""
        if not (question := self._question(subject)):
            return self.corpus.text_mask(subject.whatever_place).astype(float)
        answers, outputs = self._answers(subject), question.correction.outputs
        guessed = (outputs.vectors @ answers)[outputs.index]
        return np.where(question.confirmed == UNKNOWN, guessed, answers[question.confirmed])

    def _share_ratios(self, subject: Selection, groups: np.ndarray, count: int, of_mentions: bool) -> _Ratios | None:
        if not (question := self._question(subject)):
            return None
        answers = self._answers(subject)
        whole = self._answers(replace(subject, tone=None)) if of_mentions else np.ones_like(answers)
        return self._ratios(question, answers, whole, groups, count)

    def _ratios(
        self, question: _Question, top: np.ndarray, bottom: np.ndarray, groups: np.ndarray, count: int
    ) -> _Ratios:
        """One weighted sum of the answers' shares over another, with variances by the delta method."""
        is_mention = np.arange(len(top)) > 0
        kinds, kind_of_answer = np.unique(np.c_[top, bottom, is_mention], axis=0, return_inverse=True)
        given = question.correction, question.confirmed, np.eye(len(kinds))[kind_of_answer]
        found = group_shares(*given, groups, count)
        below = np.maximum(found.shares @ kinds[:, 1], 1e-12)
        values = found.shares @ kinds[:, 0] / below
        slopes = (kinds[:, 0] - values[:, None] * kinds[:, 1]) / below[:, None]
        own, common = (
            np.einsum("gc,gce,ge->g", slopes, covariance, slopes).clip(0)
            for covariance in (found.own_covariance, found.common_covariance)
        )
        if (key := kind_of_answer.tobytes()) not in question.offsets:
            question.offsets[key] = cell_offsets(*given, self._grid)
        shares = reconciled(*given, question.offsets[key][self._grid.cells], groups, count)
        return _Ratios(values, shares @ kinds[:, 0] / np.maximum(shares @ kinds[:, 1], 1e-12), own, common, found.parts)

    @cached_property
    def _grid(self) -> Grid:
        corpus = self.corpus
        days = np.sort(corpus.text_day[corpus.text_counted & (corpus.text_day != UNDATED)]).tolist()
        periods = periods_over(list(map(date.fromordinal, days))) if days else []
        starts = [period.start.toordinal() for period in periods]
        return Grid.of(corpus.text_segment, np.searchsorted(starts, corpus.text_day, side="right"))

    @cached_property
    def _usual_error(self) -> int:
        is_usual = is_english([one.text for one in self.corpus.predictions if one.text])
        return 1 if is_usual and not (self.model and self.model.has_few_labels) else LARGER_ERROR

    def _is_guessed(self, subject: Selection) -> bool:
        """Whether a count that nothing corrects rests on a model whose error is not known."""
        is_unmeasured = self.basis.is_unmeasured or not (self.corpus.is_calibrated or self.corpus.is_all_confirmed)
        return is_unmeasured and bool(subject.topic or subject.tone) and not (subject.phrase or subject.theme)

    def _question(self, subject: Selection) -> _Question | None:
        if subject.phrase or subject.theme:
            return None  # nobody has labelled those
        if not subject.topic:
            return self._any_category.get(subject.tone) if subject.tone else None
        place = self._codes.place(subject.category, subject.label or "")
        return self._questions[place[0]] if place else None

    def _answers(self, subject: Selection) -> np.ndarray:
        """1 for each answer to the subject's question that counts for it."""
        if not subject.topic or self.corpus.schema.task is Task.MULTI_LABEL:
            return np.array([0.0, 1.0])
        return np.r_[0.0, self.corpus.label_mask(subject)]

    def _correct(self, probabilities: np.ndarray | None) -> None:
        corpus, codes, model = self.corpus, self._codes, self.model
        given = codes.table([labels_of(prediction) for prediction in corpus.model_predictions])
        if model and probabilities is not None:
            scored = codes.tabled_outputs(probabilities, model.schema)
        else:
            scored = codes.scored_outputs(corpus.model_predictions)
        outputs, plain = scored or codes.plain_outputs(given), scored is None
        always_answered = corpus.schema.task is Task.MULTI_CLASS
        confirmed = np.full_like(given, UNKNOWN)
        confirmed[~corpus.text_counted | (always_answered & (given[:, 0] == 0))] = 0
        confirmed[list(corpus.confirmed)] = codes.truth(list(corpus.confirmed.values()))
        held_out = None
        if model and model.held_out is not None:
            held_out = codes.held_out(model.held_out, model.schema, plain=plain)
        sample, self.basis = choose_sample(
            corpus, outputs, confirmed, held_out, plain=plain, is_fair=not model or model.is_fair
        )
        if sample is None:
            return
        corrections = correct(outputs, confirmed, sample, plain=plain, always_answered=always_answered)
        self._questions = _questions(corrections, confirmed)
        if corpus.has_sentiment:
            self._any_category = {side: self._in_any_category(side, outputs, confirmed, sample) for side in _SIDES}

    def _in_any_category(
        self, side: Tone, outputs: Sequence[Outputs], confirmed: np.ndarray, sample: LabelledSample
    ) -> _Question | None:
        """Whether a text complains of anything, or praises anything, as a question of its own."""
        answers = np.r_[0.0, self.corpus.label_mask(Selection(tone=side))]

        def joined(truth: np.ndarray) -> np.ndarray:
            return np.where((truth == UNKNOWN).any(axis=1), UNKNOWN, answers[truth].any(axis=1))[:, None]

        none = np.prod([1 - (one.vectors @ answers)[one.index] for one in outputs], axis=0).clip(0, 1)
        none_in_sample = np.prod(1 - sample.probabilities @ answers, axis=1).clip(0, 1)
        sample = LabelledSample(np.c_[none_in_sample, 1 - none_in_sample][:, None], joined(sample.truth))
        outputs, plain = [Outputs(np.c_[none, 1 - none], np.arange(len(none)))], not self.basis.has_probabilities
        confirmed = joined(confirmed)
        return _questions(correct(outputs, confirmed, sample, plain=plain, always_answered=False), confirmed)[0]


def _questions(corrections: Sequence[Recalibration | None], confirmed: np.ndarray) -> list[_Question | None]:
    return [_Question(one, known) if one else None for one, known in zip(corrections, confirmed.T, strict=True)]


def _moved_to(value: float, estimate: Estimate) -> Estimate:
    return Estimate(value, min(estimate.low, value), max(estimate.high, value), is_corrected=True)
