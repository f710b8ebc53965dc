"""What the figures may claim, and what they may not."""

import random
from dataclasses import replace

import numpy as np
import pytest

from sayso.analysis.collection.corpus import Corpus
from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.contrast import compare
from sayso.analysis.comparisons.trends import Timeline
from sayso.analysis.insights import find_insights
from sayso.analysis.records import to_dict
from sayso.analysis.shares.basis import ModelFacts
from sayso.analysis.shares.estimator import Estimator
from sayso.analysis.summary import summarise
from sayso.model.held_out import HeldOut
from sayso.schema import Answer, Prediction, Schema, Task
from sayso.text.sentiment_words import Tone
from tests.analysis.made_up import (
    OCTOBER,
    REVIEWS,
    as_a_model_would,
    corpus_of,
    drop_to,
    labelled,
    model_tested_on,
    prediction,
    reviews,
)

FIT = Selection("fit", tone=Tone.BAD)


def two_months(before, after, ratings=("3",)):
    """Each month is (complaints about fit, texts)."""
    months = [("2026-01-15", *before), ("2026-02-15", *after)]
    rows = [(day, at < complaints) for day, complaints, texts in months for at in range(texts)]
    return [
        prediction(row, *[("fit", "negative", "Too tight")] * complains, date=day, stars=ratings[row % len(ratings)])
        for row, (day, complains) in enumerate(rows)
    ]


def change_in(corpus):
    middle = corpus.text_day.min() + 5
    day = OCTOBER.fromordinal(middle)
    return compare(Estimator(corpus), FIT, FIT.between(day, None), FIT.between(None, day))


@pytest.mark.parametrize("seed", range(4))
def test_segments_and_periods_average_to_the_whole(seed):
    chance = random.Random(seed)
    truths, skill = reviews(seed, chance.choice([150, 600]), drop_to(0.9)), chance.choice([0.5, 1.0, 2.0])
    confirmed = labelled(truths, range(chance.choice([0, 40])))
    corpus = Corpus(REVIEWS, as_a_model_would(truths, skill, seed), confirmed=confirmed)
    estimator = Estimator(corpus, model_tested_on(reviews(seed + 50, 100), skill, seed))
    periods = Timeline(estimator, Selection(), None).periods

    def texts(selection):
        share = estimator.share(selection)
        assert share.estimate.is_corrected and share.estimate.low <= share.estimate.value <= share.estimate.high
        return share.estimate.value * share.total

    for whole in (Selection("quality", tone=Tone.BAD), Selection("price"), Selection(tone=Tone.BAD)):
        assert sum(texts(replace(whole, segment=name)) for name in corpus.segments) == pytest.approx(texts(whole))
        for part in (whole, replace(whole, segment="Coat")):
            assert sum(texts(part.between(one.start, one.end)) for one in periods) == pytest.approx(texts(part))


def test_thirty_labels_leave_a_wide_range_however_sure_the_model_is():
    schema, held = Schema(Task.MULTI_LABEL, ("workload", "teacher", "exams", "books")), []
    for seed in range(25):
        chance = np.random.default_rng(seed)
        truth = chance.random((330, 4)) < 0.24
        said = truth & (chance.random((330, 4)) < [0.5, 1, 1, 1])
        sure = np.where(said, 0.995, 0.005)
        rows = [
            Prediction(at, "A text", tuple(Answer(None, str(name), 0.995) for name in np.array(schema.labels)[own]))
            for at, own in enumerate(said[30:])
        ]
        tables = np.stack([1 - sure, sure], axis=-1)
        model = ModelFacts(schema, HeldOut(tables[:30], said[:30].astype(int), truth[:30].astype(int)))
        estimate = Estimator(Corpus(schema, rows), model, tables[30:]).share(Selection(label="workload")).estimate
        held.append(estimate.low <= truth[30:, 0].mean() <= estimate.high)
    assert np.mean(held) >= 0.88


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ((0, 80), (6, 40), "too few to tell"),
        ((4, 20), (4, 20), "too few to tell"),
        ((200, 1000), (205, 1000), "no clear change"),
    ],
)
def test_no_change_takes_a_narrow_range(before, after, outcome):
    assert change_in(corpus_of(two_months(before, after))).outcome == outcome


def test_peoples_labels_are_not_compared_with_a_models():
    rows = two_months((2, 100), (21, 100))
    assert change_in(Corpus(REVIEWS, rows, confirmed=labelled(rows, range(100)))).outcome == "not comparable"


@pytest.mark.parametrize(
    ("texts", "ratings", "words"),
    [(10, "15", "too few ratings"), (900, "15435", "no clear change"), (37, ["4.3"], "no clear change")],
)
def test_no_change_in_the_rating_takes_a_narrow_range(texts, ratings, words):
    insights = find_insights(corpus_of(two_months((3, texts), (3, 2 * texts), ratings)))
    assert any(words in sentence for sentence in summarise(insights))


def test_rows_with_no_text_count_for_the_rating_alone():
    stars = [Prediction(200 + at, "", (), columns={"date": "2026-02-15", "stars": "5"}) for at in range(600)]
    insights = find_insights(corpus_of(two_months((40, 100), (40, 100)) + stars))
    assert {topic["total"] for topic in to_dict(insights)["topics"]} == {200}
    assert (insights.changes, insights.ratings.overall.count, insights.ratings.overall.mean.value) == ([], 800, 4.5)


@pytest.mark.parametrize(("price", "is_level"), [(38, True), (10, False)])
def test_problems_that_are_level_are_said_to_be(price, is_level):
    topics = ["fit"] * 40 + ["price"] * price
    insights = find_insights(corpus_of([prediction(at, (one, "negative", "Bad")) for at, one in enumerate(topics)]))
    assert [one["level_with_first"] for one in to_dict(insights)["problems"]] == [False, is_level]
    summary = " ".join(summarise(insights))
    assert ("about level with price" in summary) == is_level


def test_a_category_that_nobody_writes_about_is_named_and_is_no_problem():
    truths = [replace(one, labels=tuple(a for a in one.labels if a.category != "price")) for one in reviews(0, 200)]
    insights = find_insights(corpus_of(truths))
    [finding] = insights.findings
    assert (finding.code, "price" in finding.message) == ("nobody-writes-about", True)
    assert "price" not in [problem.topic for problem in insights.problems]


@pytest.mark.parametrize(("after", "changes"), [(200, 0), (290, 1)])
def test_an_unmeasured_models_error_widens_ranges_and_neither_makes_nor_hides_a_change(after, changes):
    rows = [replace(one, calibrated=False) for one in two_months((200, 1000), (after, 1000))]
    insights = find_insights(corpus_of(rows))
    assert [change.difference.low > 0 for change in insights.changes] == [True] * changes
    assert "how far off such counts usually are" in to_dict(insights)["correction"]["message"]
    widths = []
    for confirmed in ((), range(0, 2000, 2), range(2000)):
        estimate = Estimator(Corpus(REVIEWS, rows, confirmed=labelled(rows, confirmed))).share(FIT).estimate
        widths.append(estimate.high - estimate.low)
    assert widths[0] > 1.5 * widths[1] > 3 * widths[2]
