"""Which labelled texts the shares are corrected by, and whether they can be trusted to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

import numpy as np
from scipy.stats import norm

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection
from sayso.analysis.shares.answers import UNKNOWN, LabelledSample, Outputs
from sayso.analysis.shares.correction import FEWEST_LABELLED
from sayso.analysis.shares.likeness import is_one_sided
from sayso.errors import Message
from sayso.model.held_out import HeldOut
from sayso.model.model import Model
from sayso.model.novelty import UNFAMILIAR
from sayso.schema import Finding, Schema
from sayso.text.sentiment_words import Tone

_MOST_AUDITED = 3000  # more would hardly narrow an interval
# Held-out outputs come from models fitted to fewer rows, so they may differ by this many standard deviations anyway.
_REFIT_TOLERANCE = 0.1
_TOO_MANY_NOVEL = 0.2
_FEW_LABELS = 100


class Method(StrEnum):
    AUDIT = "audit"
    HELD_OUT = "held-out"
    UNCORRECTED = "uncorrected"


@dataclass(frozen=True)
class ModelFacts:
    """What is known of the mistakes of the model that made the predictions."""

    schema: Schema
    held_out: HeldOut | None = None
    metrics: Mapping[str, Any] | None = None  # as `Evaluation.to_dict()` gives them
    labels_to_measure: int = 0
    is_fair: bool = True  # False where the held-out rows are known not to stand for the texts at hand
    has_few_labels: bool = False

    @classmethod
    def of(cls, model: Model) -> Self:
        # A small model is also cross-validated, which tests it on far more texts.
        metrics = model.info.get("cross_validated") or model.metrics
        wanted, has_few = (
            0 if metrics else model.manifest.labels_to_measure,
            0 < model.manifest.rows.learnt < _FEW_LABELS,
        )
        return cls(model.schema, model.held_out, metrics, wanted, has_few_labels=has_few)


@dataclass(frozen=True)
class Basis:
    audit_rows: int = 0
    held_out_rows: int = 0
    has_probabilities: bool = False
    findings: tuple[Finding, ...] = ()
    is_unmeasured: bool = False  # nothing says how far off the model is on these texts

    @property
    def method(self) -> Method:
        return Method.AUDIT if self.audit_rows else Method.HELD_OUT if self.held_out_rows else Method.UNCORRECTED


def choose_sample(
    corpus: Corpus,
    outputs: Sequence[Outputs],
    confirmed: np.ndarray,
    held_out: LabelledSample | None,
    *,
    plain: bool,
    is_fair: bool,
) -> tuple[LabelledSample | None, Basis]:
    """The audit if there is one, and the held-out rows only if they are like the collection."""
    findings = []
    audited = np.random.default_rng(0).permutation(sorted(corpus.audited))[:_MOST_AUDITED].astype(int)
    audit = LabelledSample(np.stack([one.of(audited) for one in outputs], axis=1), confirmed[audited])
    if 0 < len(audit) < FEWEST_LABELLED:
        template = "The audit has {count} texts, too few to correct shares by. Label at least {fewest}, or better 100."
        findings.append(Finding("small-audit", "warning", Message(template, count=len(audit), fewest=FEWEST_LABELLED)))
    if held_out is not None and len(held_out) < FEWEST_LABELLED:
        held_out = None
    is_alike = held_out is not None and is_fair and _outputs_are_alike(corpus, outputs, confirmed, held_out)
    if len(audit) >= FEWEST_LABELLED:
        if held_out is not None and is_alike and _labels_are_alike(audit, held_out):
            return audit + held_out, Basis(len(audit), len(held_out), not plain)
        return audit, Basis(len(audit), 0, not plain)
    if held_out is not None and (not is_alike or _are_all_complaints(corpus, held_out)):
        message = Message(
            "The texts that the model was tested on are not like these, so they cannot correct the shares. "
            "Label 100 of these texts, drawn at random, and give them as {@audit}."
        )
        findings.append(Finding("texts-unlike-held-out", "warning", message))
        return None, Basis(0, 0, not plain, tuple(findings), is_unmeasured=True)
    return held_out, Basis(0, len(held_out or ()), not plain, tuple(findings), not (held_out or corpus.is_calibrated))


def _are_all_complaints(corpus: Corpus, held_out: LabelledSample) -> bool:
    """A model that learnt from complaints alone answers alike everywhere, so its outputs cannot show it."""
    bad = 1 + np.flatnonzero(corpus.label_mask(Selection(tone=Tone.BAD)))
    return corpus.has_sentiment and is_one_sided(np.isin(held_out.truth, bad).any(axis=1).ravel().tolist())


def _outputs_are_alike(
    corpus: Corpus, outputs: Sequence[Outputs], confirmed: np.ndarray, held_out: LabelledSample
) -> bool:
    unconfirmed = np.flatnonzero((confirmed == UNKNOWN).any(axis=1))
    if len(unconfirmed) < FEWEST_LABELLED:
        return True
    novelty = [corpus.predictions[text].novelty or 0 for text in unconfirmed]
    if np.mean(np.greater_equal(novelty, UNFAMILIAR)) > _TOO_MANY_NOVEL + len(novelty) ** -0.5:
        return False
    some = np.random.default_rng(0).permutation(unconfirmed)[:_MOST_AUDITED]
    tested = (held_out.truth != UNKNOWN).any(axis=0)
    here = np.stack([one.of(some) for one in outputs], axis=1)
    return _means_are_alike(here[:, tested], held_out.probabilities[:, tested], 0.02, _REFIT_TOLERANCE)


def _labels_are_alike(audit: LabelledSample, held_out: LabelledSample) -> bool:
    """Quick to say no: leaving the held-out rows out costs a little precision, and wrongly using them costs truth."""
    common = (audit.truth != UNKNOWN).all(axis=0) & (held_out.truth != UNKNOWN).all(axis=0)
    answers = np.arange(audit.probabilities.shape[2])
    here, there = (sample.truth[:, common, None] == answers for sample in (audit, held_out))
    return bool(common.any()) and _means_are_alike(here, there, 0.4, 0)


def _means_are_alike(here: np.ndarray, there: np.ndarray, false_alarms: float, tolerance: float) -> bool:
    """For two sets of (rows, questions, answers): each answer to each question, and each answer over all questions."""
    for one, other in ((here, there), (here.sum(axis=1), there.sum(axis=1))):
        both = np.concatenate([one, other])
        chance = norm.isf(false_alarms / 4 / max(both[0].size, 1)) * np.sqrt(1 / len(one) + 1 / len(other))
        # The floor keeps an answer that is hardly ever given from standing out by a single row.
        spread = np.maximum(both.std(axis=0), 0.1)
        if (abs(one.mean(axis=0) - other.mean(axis=0)) > (chance + tolerance) * spread).any():
            return False
    return True
