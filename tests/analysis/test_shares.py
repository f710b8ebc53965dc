"""Shares that allow for the model's mistakes."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection
from sayso.analysis.insights import find_insights
from sayso.analysis.records import to_dict
from sayso.analysis.shares.basis import ModelFacts
from sayso.analysis.shares.estimator import Estimator
from sayso.analysis.shares.intervals import corrected_shares
from sayso.analysis.wording import audit_sentence
from sayso.model.held_out import HeldOut
from sayso.schema import Answer, Example, Prediction, Schema, Task
from sayso.text.sentiment_words import Tone
from tests.analysis.coverage import coverage, estimates_and_truths
from tests.analysis.made_up import REVIEWS, as_a_model_would, corpus_of, labelled, model_tested_on, reviews

FIT = Selection("fit", tone=Tone.BAD)
TRUTHS = reviews()
ANGRY = reviews(1, complaints=lambda *_: 0.7)
MODEL = model_tested_on(reviews(2, 300), 1.0, 2)


def true_share(truths, selection=FIT):
    return corpus_of(truths).text_mask(selection).mean()


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def audited(truths, count, model=MODEL):
    confirmed = labelled(truths, range(count))
    return Estimator(Corpus(REVIEWS, as_a_model_would(truths, 1.0, 0), confirmed=confirmed, audited=confirmed), model)


def codes(estimator):
    return [finding.code for finding in estimator.basis.findings]


def test_intervals_hold_the_truth_where_counting_does_not():
    rows = defaultdict(list)
    for seed in range(100, 110):
        for kind, found in estimates_and_truths(seed, 1.0).items():
            rows[kind] += found
    assert min(map(coverage, rows.values())) >= 0.9
    assert max(coverage(found, 1) for found in rows.values()) < 0.85


@pytest.mark.parametrize("scores", [True, False])
def test_held_out_rows_correct_the_share_and_leave_the_count(scores):
    corpus = corpus_of(as_a_model_would(TRUTHS, 1.0, 0, scores=scores))
    result = to_dict(find_insights(corpus, estimator=Estimator(corpus, MODEL)))
    [share] = [one for one in result["shares"] if (one["topic"], one["label"]) == ("fit", "negative")]
    [topic] = [one for one in result["topics"] if one["topic"] == "fit"]
    assert share["method"] == "held-out"
    assert share["low"] < true_share(TRUTHS) < share["high"] < topic["complaints"] / topic["total"]
    assert topic["complaints"] == corpus.text_mask(FIT).sum()
    assert ("no probabilities" not in result["correction"]["message"]) == scores
    assert not result["findings"]


def test_with_nothing_to_correct_by_the_counts_are_marked():
    insights = find_insights(corpus_of([replace(one, calibrated=False) for one in as_a_model_would(TRUTHS, 1.0, 0)]))
    result = to_dict(insights)
    assert {share["method"] for share in result["shares"]} == {"uncorrected"}
    assert "uncorrected counts" in result["correction"]["message"]
    assert [finding.code for finding in insights.findings] == ["not-yet-measured"]


def test_texts_unlike_the_held_out_ones_bring_a_warning_and_an_audit_mends_the_shares():
    assert codes(audited(ANGRY, 0)) == ["texts-unlike-held-out"]
    estimator = audited(ANGRY, 100)
    assert (estimator.basis.method, estimator.basis.held_out_rows, codes(estimator)) == ("audit", 0, [])
    assert holds(estimator.share(FIT).estimate, true_share(ANGRY))
    assert holds(estimator.share(Selection(tone=Tone.BAD)).estimate, true_share(ANGRY, Selection(tone=Tone.BAD)))


def test_an_audit_narrows_the_interval_about_as_much_as_was_said():
    before, after = audited(TRUTHS[::-1], 0), audited(TRUTHS[::-1], 100)
    insights = find_insights(before.corpus, estimator=before)
    estimate = after.share(insights.topics[0].problem.selection).estimate
    promised = float(audit_sentence(insights).split("about ±")[1].split(". ")[0])
    assert after.basis.held_out_rows == 300
    assert 50 * (estimate.high - estimate.low) == pytest.approx(promised, rel=0.2)


def test_a_handful_of_audited_rows_corrects_nothing():
    estimator = audited(TRUTHS, 5, None)
    assert (estimator.basis.method, codes(estimator)) == ("uncorrected", ["small-audit"])


def test_confirmed_labels_outrank_the_model_and_make_no_trend():
    first_half = [at for at, one in enumerate(TRUTHS) if one.columns["date"] < "2026-07"]
    corpus = Corpus(REVIEWS, as_a_model_would(TRUTHS, 1.0, 0), confirmed=labelled(TRUTHS, first_half))
    assert not find_insights(corpus).changes  # though the model's surplus of complaints starts in July
    insights = find_insights(corpus, estimator=Estimator(corpus, MODEL))
    assert not insights.changes
    [(_, january), *_] = next(trend for trend in insights.trends if trend.subject == FIT).points
    assert january.count == corpus_of(TRUTHS).text_mask(january.selection).sum()
    assert (january.estimate.low, january.estimate.high) == pytest.approx((january.value, january.value))


def test_a_category_that_nobody_has_labelled_stays_uncorrected():
    truth = MODEL.held_out.truth.copy()
    truth[:, 0] = -1
    estimator = audited(TRUTHS, 0, replace(MODEL, held_out=replace(MODEL.held_out, truth=truth)))
    assert [estimator.share(Selection(name)).estimate.is_corrected for name in ("fit", "price")] == [False, True]


@pytest.mark.parametrize("task", [Task.MULTI_CLASS, Task.MULTI_LABEL])
def test_a_classifier_that_misses_half_of_a_label_is_corrected(task):
    schema, chance = Schema(task, ("login", "refund", "other")), np.random.default_rng(0)
    truth = chance.choice(3, 3400, p=[0.5, 0.3, 0.2])
    said = np.where((truth == 1) & (chance.random(3400) < 0.5), 0, truth)
    rows = [Prediction(at, "Help", (Answer(None, schema.labels[one], 0.9),)) for at, one in enumerate(said[400:])]
    true, given = (
        part[:400, None] if task is Task.MULTI_CLASS else np.eye(3, dtype=int)[part[:400]] for part in (truth, said)
    )
    held_out = HeldOut(probabilities=np.eye(len(schema.answers))[given], truth=true, answers=given)
    confirmed = {0: Example("Help", frozenset({(None, "other")}))}
    share = Estimator(Corpus(schema, rows, confirmed=confirmed), ModelFacts(schema, held_out)).share(
        Selection(label="refund")
    )
    assert share.value < 0.17 < 0.24 < share.estimate.low < (truth[400:] == 1).mean() < share.estimate.high < 0.36


def test_a_share_at_an_end_gets_a_range_as_wide_as_its_doubt_and_no_wider():
    none, few, everyone = corrected_shares(np.array([0, 0.002, 1]), np.full(3, 0.03**2))
    assert 0.06 < none.high < 0.15 and 0.06 < few.high < 0.15 and 0.85 < everyone.low < 0.94


def test_the_counts_of_an_unmeasured_model_are_less_sure_in_another_language():
    def width(text):
        said = [replace(one, text=text, calibrated=False) for one in as_a_model_would(TRUTHS, 1.0, 0)]
        estimate = find_insights(corpus_of(said)).complaints.estimate
        return estimate.high - estimate.low

    assert width("배송이 너무 늦어요") > 1.5 * width("It came far too late, and it was not what I had ordered.")
