import random
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.segments import find_differences
from sayso.analysis.insights import find_insights
from sayso.analysis.records import tables
from sayso.analysis.shares.basis import ModelFacts
from sayso.analysis.shares.estimator import Estimator
from sayso.analysis.shares.intervals import counted_net
from sayso.analysis.summary import summarise
from sayso.errors import SaysoError
from sayso.schema import Schema, Task
from sayso.text.sentiment_words import Tone
from tests.analysis.made_up import (
    OCTOBER,
    changes_in,
    corpus_of,
    drop_to,
    finds_the_drop,
    prediction,
    reviews,
    with_dates_shuffled,
)


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(reviews(complaints=drop_to(0.8)))


@pytest.fixture(scope="module")
def insights(corpus):
    return find_insights(corpus)


def test_the_planted_problem_comes_first_and_in_its_own_quarter_is_one_products(corpus, insights):
    assert (insights.problems[0].topic, insights.problems[0].worst.subject.segment) == ("quality", "Coat")
    first = find_insights(corpus, period="2026-Q4").problems[0]
    assert (first.segment, first.topic, first.trend.change.beyond_chance) == ("Coat", "quality", True)
    late = (one for one in corpus.predictions if one.columns["product"] == "Coat" and one.columns["date"] >= "2026-10")
    assert first.texts.count == sum("quality is a let-down" in one.text for one in late)


def test_a_problem_is_quoted_by_its_own_evidence_and_no_wording_twice(insights):
    assert [quote.text for quote in insights.problems[0].quotes] == ["The quality is a let-down"]


def test_every_count_is_the_number_of_texts_behind_it(corpus, insights):
    shares = [
        *(share for problem in insights.problems for share in (problem.texts, problem.overall)),
        *(share for topic in insights.topics for share in (*topic.sides.values(), *topic.labels.values())),
        *(share for trend in insights.trends for _, share in trend.points),
        *(share for row in insights.segments for share in (row.texts, *row.topics.values())),
        *(share for one in (*insights.changes, *insights.differences.call_outs) for share in (one.share, one.other)),
    ]
    assert len(shares) > 100
    assert [corpus.text_mask(share.selection).sum() for share in shares] == [share.count for share in shares]


def test_a_planted_drop_is_called_out_and_shuffled_dates_seldom_are():
    runs = [reviews(seed, complaints=drop_to(0.8)) for seed in range(1000, 1020)]
    assert sum(finds_the_drop(changes_in(run)) for run in runs) >= 18
    assert sum(bool(changes_in(with_dates_shuffled(run, seed))) for seed, run in enumerate(runs)) <= 2


def test_only_the_product_that_differs_is_called_out():
    rows = reviews(complaints=lambda product, category, day: 0.6 if (product, category) == ("Hat", "fit") else 0.2)
    [difference] = find_differences(Estimator(corpus_of(rows)), Selection()).call_outs
    assert (difference.subject.segment, difference.subject.category, difference.verdict) == ("Hat", "fit", "bad")


def test_a_period_is_set_against_earlier_ones_only():
    corpus = corpus_of(reviews(count=6000, complaints=drop_to(0.9)))
    october = find_insights(corpus, period="2026-10")
    assert finds_the_drop(october.changes)
    assert october.days == (date(2026, 10, 1), date(2026, 10, 31))
    assert not finds_the_drop(find_insights(corpus, period="2026-09").changes)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"period": "2031-01"}, "The dates run from 1 Jan 2026 to 31 Dec 2026"),
        ({"period": "last month"}, "such as 2026-11"),
        ({"within": Selection(segment="Gloves")}, "No text meets these filters"),
    ],
)
def test_says_why_there_is_nothing_to_show(corpus, asked, message):
    with pytest.raises(SaysoError, match=message):
        find_insights(corpus, **asked)


def test_filters_narrow_everything(corpus):
    narrowed = find_insights(corpus, within=Selection(category="fit", segment="Hat"))
    assert [(problem.segment, problem.topic) for problem in narrowed.problems] == [("Hat", "fit")]
    assert [topic.name for topic in narrowed.topics] == ["fit"]


def test_a_selection_survives_a_url():
    selection = Selection("fit & cut", tone=Tone.BAD, phrase="太小", start=date(2026, 1, 2), rated=True)
    assert Selection.from_query(selection.to_dict()) == selection


def test_the_interval_of_net_sentiment_holds_the_truth_95_times_in_100():
    draws = np.random.default_rng(0).multinomial(40, [0.5, 0.2, 0.3], size=2000)
    intervals = [counted_net(good, bad, 40) for good, bad, _ in draws.tolist()]
    assert 0.93 < np.mean([net.low <= 0.3 <= net.high for net in intervals]) < 0.97


def test_the_complaint_that_goes_with_low_ratings_is_found_and_no_other():
    noise = random.Random(0)
    rows = [
        replace(one, columns={"stars": str(4 - 2 * ("price is a let-down" in one.text) + noise.randint(-1, 1))})
        for one in reviews()
    ]
    worst, *others = find_insights(corpus_of(rows)).ratings.gaps
    assert (worst.topic, worst.beyond_chance) == ("price", True)
    assert worst.gap.value == pytest.approx(-2, abs=0.2)
    assert not any(gap.beyond_chance for gap in others)


def test_reliability_is_that_of_complaints_on_held_out_texts(corpus):
    confusion = {"labels": ["NONE", "negative", "positive"], "matrix": [[50, 1, 0], [4, 6, 2], [0, 1, 30]]}
    model = ModelFacts(corpus.schema, metrics={"categories": {"quality": {"confusion": confusion}}})
    first = find_insights(corpus, estimator=Estimator(corpus, model)).problems[0]
    assert (first.reliability.source, first.reliability.value, first.reliability.recall) == ("held-out", 6 / 8, 6 / 12)


def test_a_classifier_has_the_share_of_each_label():
    rows = [prediction(row, (None, "refund" if row % 4 else "login", "Help")) for row in range(40)]
    insights = find_insights(corpus_of(rows, Schema(Task.MULTI_CLASS, ("login", "refund"))))
    assert [(topic.name, topic.mentions.value) for topic in insights.topics] == [("refund", 0.75), ("login", 0.25)]


@pytest.mark.parametrize(
    ("complaints", "praise", "phrase"),
    [
        (["The zip broke today", "its zip broke again", "Zip broke, sadly"], "The zip runs well", "zip broke"),
        (["这个拉链坏了啊", "第二天拉链坏了", "拉链坏了真糟糕"], "拉链很顺滑", "拉链坏"),
        (["지퍼가 고장 났어요", "벌써 지퍼 고장", "지퍼도 고장 상태"], "지퍼가 부드러워요", "고장"),
    ],
)
def test_finds_the_phrase_that_recurs(complaints, praise, phrase):
    said = [("negative", words) for words in complaints] + [("positive", praise)] * 3
    rows = [prediction(row, ("quality", *answer)) for row, answer in enumerate(said)]
    found = tables(find_insights(corpus_of(rows)))["phrases"]
    commonest = next(one for one in found if one["measure"] == "complaints")
    assert phrase in commonest["phrase"]
    assert commonest["count"] == 3


def test_the_largest_segment_is_not_named_unless_it_complains_more():
    rows = [
        replace(one, columns={**one.columns, "product": "Hat" if one.columns["product"] == "Hat" else "Coat"})
        for one in reviews(complaints=lambda product, category, day: 0.24 if product == "Hat" else 0.2)
    ]
    assert {(problem.segment, problem.worst) for problem in find_insights(corpus_of(rows)).problems} == {(None, None)}


def test_the_ranking_is_of_the_same_time_as_the_shares_and_a_past_rise_is_no_news():
    def complaints(product, category, day):
        if category == "fit":
            return 0.95 if 5 <= day.month <= 9 else 0.1
        return 0.35 if category == "price" else 0.2

    insights = find_insights(corpus_of(reviews(count=4000, complaints=complaints)))
    assert [problem.overall for problem in insights.problems] == [topic.problem for topic in insights.topics]
    assert find_insights(insights.corpus, period="2026-Q4").problems[0].topic == "price"
    [change] = [change for change in insights.changes if change.subject == Selection("fit", tone=Tone.BAD)]
    assert (change.when, change.is_over) == ("from May 2026 to Sep 2026", True)
    assert not any("fit rose" in sentence for sentence in summarise(insights))


def test_a_rarer_complaint_comes_first_if_it_costs_more_stars():
    noise = random.Random(0)

    def rated(one):
        stars = 8 - 4 * ("price is a let" in one.text) - ("fit is a let" in one.text) + noise.randint(-1, 1)
        return replace(one, columns={"stars": str(stars)})

    rows = reviews(complaints=lambda product, category, day: 0.4 if category == "fit" else 0.2)
    first, second = find_insights(corpus_of(list(map(rated, rows)))).problems[:2]
    assert (first.topic, second.topic) == ("price", "fit")
    assert first.texts.count < second.texts.count
    assert first.gain == pytest.approx(4 * first.texts.value, rel=0.1)


def test_the_badge_beside_a_chart_is_of_what_the_chart_shows():
    """From October hardly anyone mentions fit, and those who do complain."""
    rows = [
        one if one.columns["date"] < "2026-10" or one.row % 5 == 0 else replace(one, labels=())
        for one in reviews(
            count=6000, complaints=lambda _, name, day: 0.9 if (name, day >= OCTOBER) == ("fit", True) else 0.2
        )
    ]
    insights = find_insights(corpus_of(rows, by=""))
    assert any(change.of_mentions and change.subject.category == "fit" for change in insights.changes)
    [trend] = [trend for trend in insights.trends if trend.subject.category == "fit"]
    assert not trend.change.of_mentions
    assert not trend.change.beyond_chance


def test_praise_that_the_model_took_for_a_complaint_is_not_quoted():
    said = [("negative", f"The zip broke {when}", 0.8) for when in ("today", "at once", "in a week", "twice")]
    said += [("negative", "Lovely soft wool", 0.99), ("negative", "Hard to say", 0.3)]
    said += [("positive", words, 0.9) for words in ("Lovely wool", "So soft", "Soft and lovely")]
    rows = [
        prediction(row, ("quality", label, words), confidence=sure) for row, (label, words, sure) in enumerate(said)
    ]
    quotes = find_insights(corpus_of(rows)).problems[0].quotes
    assert len(quotes) == 3
    assert all("zip broke" in quote.text for quote in quotes)


def test_the_summary_has_a_range_in_each_sentence(insights):
    summary = summarise(insights)
    assert 3 <= len(summary) <= 5
    assert summary[0].startswith("Start with quality:")
    assert summary[1].startswith("It is worst for Coat:")
    assert all("%)" in one for one in summary)


@pytest.mark.parametrize(("second", "ending"), [(48, "with price about level."), (20, "of all texts.")])
def test_a_narrow_lead_in_praise_is_not_passed_off_as_clear(second, ending):
    praised = ["fit"] * 52 + ["price"] * second
    rows = [prediction(row, (category, "positive", "Lovely")) for row, category in enumerate(praised)]
    [told] = [one for one in summarise(find_insights(corpus_of(rows))) if "most praised is fit" in one]
    assert told.endswith(ending)


def test_a_fall_in_the_stars_is_told():
    rows = [
        replace(one, columns={**one.columns, "stars": str(3 + one.row % 3 - (one.columns["date"] >= "2026-10"))})
        for one in reviews()
    ]
    insights = find_insights(corpus_of(rows))
    assert [round(rating.mean.value) for _, rating in insights.ratings.trend] == [4] * 9 + [3] * 3
    assert any("It fell from" in sentence for sentence in summarise(insights))
