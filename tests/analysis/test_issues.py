"""An issue's count, trend, cost and quotes, and what may be said of them."""

import random
from dataclasses import replace
from datetime import date, timedelta

import pytest

from sayso.analysis.collection.selection import Selection
from sayso.analysis.comparisons.emerging import search_window, with_new_issues
from sayso.analysis.insights import find_insights
from sayso.analysis.problems.issues import count_issue, with_issues
from sayso.analysis.records import to_dict
from sayso.analysis.summary import summarise
from sayso.groups.checks import Kind
from sayso.groups.emerging import EmergingGroup
from tests.analysis.made_up import corpus_of, issue_of, prediction

ZIP, LATE, SOFT = "The zip broke at once", "It came a week late", "So soft to the touch"
_ANSWERS = {ZIP: ("quality", "negative"), LATE: ("delivery", "negative"), SOFT: ("comfort", "positive")}


def collection(*stretches):
    """Each is (first day, days, texts, product, the share that says ZIP). Every tenth text says LATE."""
    rows = []
    for first, days, texts, product, share in stretches:
        for at in range(texts):
            words = ZIP if int((at + 1) * share) > int(at * share) else LATE if at % 10 == 0 else SOFT
            day = date.fromisoformat(first) + timedelta(days=at * days // texts)
            columns = {"date": str(day), "product": product, "stars": "5" if words == SOFT else "1"}
            rows.append(prediction(len(rows), (*_ANSWERS[words], words), **columns))
    return rows


def insights_of(rows, **options):
    issues = [issue_of(rows, ZIP), issue_of(rows, LATE), issue_of(rows, SOFT, kind=Kind.PRAISE)]
    return with_issues(find_insights(corpus_of(rows), **options), issues)


def told(insights):
    return " ".join(summarise(insights))


RISING = collection(("2026-01-01", 273, 600, "Coat", 0.0), ("2026-10-01", 92, 200, "Coat", 0.5))


def test_the_list_has_counts_ranges_trends_and_costs_largest_first():
    result = to_dict(insights_of(RISING))
    first, second = result["issues"]
    assert (first["name"], first["count"], first["low"], first["high"]) == (ZIP, 100, 80, 120)
    assert (first["outcome"], second["outcome"] == "a clear change") == ("a clear change", False)
    assert sum(point["count"] for point in first["trend"]) == len(first["rows"]) == 100
    stars = [int(one.columns["stars"]) for one in RISING]
    without = [rating for at, rating in enumerate(stars) if at not in first["rows"]]
    assert first["rating_cost"] == pytest.approx(sum(without) / len(without) - sum(stars) / len(stars))
    assert ([one["name"] for one in result["praise"]], result["requests"]) == ([SOFT], [])


def test_a_period_has_its_own_counts_and_quotes_and_no_issue_without_texts():
    [late] = to_dict(insights_of(RISING, period="2026-03"))["issues"]
    assert (late["name"], late["count"]) == (LATE, 7)
    assert late["quotes"] and {RISING[quote["row"]].columns["date"][:7] for quote in late["quotes"]} == {"2026-03"}


def test_the_range_of_a_part_holds_its_truth_wherever_the_mistakes_fall():
    chance, insights, held = random.Random(0), find_insights(corpus_of(RISING), period="2026-11"), []
    issue, here = issue_of(RISING, ZIP), set(insights.corpus.text_mask(insights.texts.selection).nonzero()[0])
    counted = count_issue(insights, issue)
    others = sorted(set(range(len(RISING))) - set(issue.rows))
    for _ in range(200):  # the whole is at one end of its range
        for truth in (chance.sample(issue.rows, issue.low), [*issue.rows, *chance.sample(others, 20)]):
            held.append(counted.low <= len(here.intersection(truth)) <= counted.high)
    assert sum(held) >= 0.95 * len(held)
    assert counted.high - counted.low < issue.high - issue.low


@pytest.mark.parametrize(
    ("share", "words"), [(0.11, "The top issues are about level"), (0.4, "The commonest issue is")]
)
def test_a_narrow_lead_is_called_level(share, words):
    assert told(insights_of(collection(("2026-01-01", 365, 500, "Coat", share)))).startswith(words)


def test_a_top_rating_is_not_quoted_as_a_complaint():
    rows = [replace(one, columns={**one.columns, "stars": "5"}) if one.row < 700 else one for one in RISING]
    quotes = insights_of(rows).issues[0].quotes
    assert quotes and all(quote.row >= 700 for quote in quotes)


@pytest.mark.parametrize(
    ("last", "note"), [(("2026-07-01", 4, 150), "is incomplete"), (("2026-07-01", 31, 20), "has only 20 texts")]
)
def test_a_slight_last_period_is_marked_and_drives_no_headline(last, note):
    insights = insights_of(collection(("2026-01-01", 181, 900, "Coat", 0.02), (*last, "Coat", 1.0)))
    assert f"Jul 2026 {note}" in to_dict(insights)["window"]["notes"][0]
    assert not (insights.changes or insights.issues[0].change or "fell" in told(insights))
    assert search_window(insights).period.name == "Jun and Jul 2026"


def test_a_chosen_period_is_not_called_incomplete_when_later_texts_follow():
    rows = collection(("2026-01-01", 70, 300, "Coat", 0.1), ("2026-04-01", 30, 100, "Coat", 0.1))
    assert to_dict(insights_of(rows, period="2026-03"))["window"]["notes"] == []


def test_a_product_that_joins_is_no_trend_and_nothing_new():
    rows = collection(("2026-01-01", 365, 900, "Hat", 0.02), ("2026-12-01", 31, 400, "Coat", 0.5))
    insights = insights_of(rows)
    broken = insights.issues[0]
    assert (broken.trend.change.outcome, insights.ratings.change.outcome) == ("a change in the mix",) * 2
    assert (insights.changes, broken.segment) == ([], "Coat")
    assert "Allowing for the mix" in told(insights)
    members = tuple(row for row in broken.issue.rows if rows[row].columns["date"] >= "2026-12")
    group = EmergingGroup(ZIP, (), len(members), members, (), 0.42, 0.02, 0.001)
    assert not with_new_issues(insights, search_window(insights).period, [group]).new_issues


def test_a_new_products_name_is_nothing_new_though_a_few_others_use_it():
    hats = ("2026-01-01", 334, 900, "Hat", 0.0), ("2026-12-01", 31, 300, "Hat", 0.02)
    rows = collection(*hats, ("2026-12-01", 31, 400, "Coat", 0.5))
    insights = insights_of(rows)
    members = insights.issues[0].issue.rows
    group = EmergingGroup(ZIP, (), len(members), members, (), len(members) / 700, 0.0, 0.001)
    assert not with_new_issues(insights, search_window(insights).period, [group]).new_issues


def test_a_real_rise_is_still_told_when_a_product_joins():
    hats = ("2026-01-01", 273, 600, "Hat", 0.02), ("2026-10-01", 92, 200, "Hat", 0.3)
    insights = insights_of(collection(*hats, ("2026-10-01", 92, 300, "Coat", 0.3)))
    assert f"“{ZIP}” is up from" in told(insights)
    assert "It fell from" in told(insights)


def test_a_filter_on_a_category_keeps_its_issues_alone():
    insights = insights_of(RISING, within=Selection(category="delivery"))
    assert [one["name"] for one in to_dict(insights)["issues"]] == [LATE]


def test_a_doubtful_lead_does_not_make_the_headline():
    sure = issue_of(RISING, ZIP, "Sure", doubt=0.05)
    more = [row for row in range(len(RISING)) if row not in sure.rows][: sure.size + 3]
    loose = replace(sure, name="Loose", size=len(more), rows=tuple(more), spans=((0, 3),) * len(more))
    loose = replace(loose, low=sure.size // 2, high=2 * sure.size, quotes=())
    insights = with_issues(find_insights(corpus_of(RISING)), [loose, sure])
    assert insights.ranked(Kind.COMPLAINT)[0].issue is loose
    assert summarise(insights)[0] == f"The top issues are about level. The surest is “Sure” ({sure.size} texts)."
