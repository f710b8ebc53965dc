from dataclasses import replace

import pytest

from sayso.groups.checks import Check, Kind, settle
from sayso.groups.issues import find_issues
from sayso.groups.questions import guess_by_question
from sayso.schema import Category
from tests.groups.texts import AIRLINE, TICKETS, flights, index_of, overlap, tickets

TEXTS, ROWS = flights()


@pytest.fixture(scope="module")
def index():
    return index_of(TEXTS)


@pytest.fixture(scope="module")
def issues(index):
    return find_issues(index, are_reviews=True)


def of_kind(issues, kind):
    return [issue for issue in issues if issue.kind is kind]


def about(name, issues):
    return max(issues, key=lambda issue: overlap(issue.rows, ROWS[name]))


def ask(question, index, checks=()):
    return settle(guess_by_question(question, index), index, index, checks)


def test_each_complaint_is_one_entry_largest_first_and_verdicts_and_stories_are_none(issues):
    complaints = of_kind(issues, Kind.COMPLAINT)
    assert len(complaints) == len(AIRLINE)
    assert [issue.size for issue in complaints] == sorted((issue.size for issue in complaints), reverse=True)
    for name, word in {"legroom": "legroom", "bag fee": "bag", "delay": "delay"}.items():
        issue = about(name, complaints)
        assert overlap(issue.rows, ROWS[name]) > 0.85
        assert word in issue.name.lower() and len(issue.name.split()) >= 3
        assert issue.low <= issue.size == len(issue.rows) <= issue.high


def test_requests_and_praise_have_their_own_lists(issues):
    [request], praise = of_kind(issues, Kind.REQUEST), of_kind(issues, Kind.PRAISE)
    assert overlap(request.rows, ROWS["wish"]) > 0.85 and "wifi" in request.name
    assert set(about("praise", praise).rows) <= ROWS["praise"]


def test_quotes_are_unlike_each_other_and_point_into_their_texts(issues):
    for issue in of_kind(issues, Kind.COMPLAINT):
        assert len({quote.text for quote in issue.quotes}) == 3
        for quote in issue.quotes:
            assert quote.row in issue.rows and TEXTS[quote.row][quote.start : quote.end] == quote.text
            assert any(quote.text in wordings for wordings in AIRLINE.values())


def test_tickets_need_no_stars_and_no_tone():
    found = find_issues(index_of(tickets()), are_reviews=False)
    assert sorted(sorted(issue.rows) for issue in found) == [list(range(start, start + 8)) for start in (0, 8, 16)]
    assert all(any(word in issue.name.lower() for issue in found) for word in TICKETS)


def test_a_saved_list_gives_the_same_counts_under_any_names(index, issues):
    listed = [replace(issue.category(), name=f"Issue {at}") for at, issue in enumerate(issues)]
    again = {issue.name: (set(issue.rows), issue.kind) for issue in find_issues(index, are_reviews=True, listed=listed)}
    assert again == {f"Issue {at}": (set(issue.rows), issue.kind) for at, issue in enumerate(issues)}


def test_a_saved_list_counts_next_month_and_an_issue_that_is_over_has_no_texts(issues):
    texts, rows = flights(seed=1, weights=(0, 2, 6))
    listed = [about(name, issues).category() for name in AIRLINE]
    found = {issue.name: issue.rows for issue in find_issues(index_of(texts), are_reviews=True, listed=listed)}
    legroom, fee, delay = (found[one.name] for one in listed)
    assert (legroom, overlap(fee, rows["bag fee"]) > 0.8, overlap(delay, rows["delay"]) > 0.8) == ((), True, True)


def test_a_person_can_merge_issues_and_add_one_by_name(index, issues):
    legroom, fee = about("legroom", issues), about("bag fee", issues)
    listed = [Category("Both", examples=legroom.examples + fee.examples), Category("the flight was delayed")]
    both, added = find_issues(index, are_reviews=True, listed=listed)
    assert set(both.rows) == {*legroom.rows, *fee.rows}
    assert {row for row in ROWS["delay"] if "flight was" in TEXTS[row]} <= set(added.rows) <= ROWS["delay"]


@pytest.mark.parametrize(
    ("question", "name"), [("the flight was delayed", "delay"), ("charged for a bag at the gate", "bag fee")]
)
def test_a_text_that_says_the_opposite_is_no_match(index, question, name):
    found = ask(question, index)
    assert set(found.rows) <= ROWS[name] and found.size > len(ROWS[name]) / 3


@pytest.mark.parametrize("question", ["the soup was cold", "mould in the shower", "the lecturer mumbles"])
def test_a_question_that_nobody_wrote_about_gets_none(index, question):
    found = ask(question, index)
    assert (found.size, found.rows, found.quotes) == (0, (), ())


def test_answers_improve_the_matches_and_narrow_the_range(sample_index, sample_rows):
    true = {at for at, row in enumerate(sample_rows) if row["delivery"].startswith("-")}
    first = last = ask("it arrived late", sample_index)
    checks = []
    for _ in range(3):
        checks += [Check(one.text, one.row in true, one.row) for one in last.check_next[:10]]
        last = ask("it arrived late", sample_index, checks)
    assert last.checked == len({one.row for one in checks}) == 30
    assert overlap(last.rows, true) > overlap(first.rows, true) + 0.05
    assert last.high - last.low < first.high - first.low
    assert all((one.row in last.rows) == one.is_yes for one in checks)


def test_answers_about_other_texts_teach_too(index):
    question, noes = "the flight was delayed", [f"{wording} today." for wording in AIRLINE["delay"]] * 3
    taught = ask(question, index, [Check(text, False) for text in noes])
    assert taught.checked == 15 and taught.size < ask(question, index).size / 2


def test_a_persons_answer_outranks_a_language_models(index):
    row = min(ROWS["delay"])
    found = ask("the flight was delayed", index, [Check("", False, row), Check("", True, row, by_model=True)])
    assert (row in found.rows, found.checked, found.model_checked) == (False, 1, 0)


@pytest.mark.parametrize("texts", [[], [""], ["👍", "5"], ["Bad"] * 5, ["The zip broke."]])
@pytest.mark.parametrize("are_reviews", [True, False])
def test_too_little_gives_none(texts, are_reviews):
    index = index_of(texts)
    assert find_issues(index, are_reviews=are_reviews) == []
    assert ask("the flight was delayed", index).size == 0


def test_a_name_does_not_deny_what_most_members_say():
    wordings = [
        f"The {thing} was {how} challenging." for thing in ("quiz", "exam", "test") for how in ("too", "far too")
    ]
    texts = [*TEXTS, *wordings * 3, "Not very challenging.", "The quiz was not challenging."]
    [name] = [one.name for one in find_issues(index_of(texts), are_reviews=True) if "challenging" in one.name]
    assert "not" not in name.lower()
