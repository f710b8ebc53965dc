import pytest

from sayso.groups import emerging
from sayso.groups.emerging import find_emerging
from tests.groups.texts import PARKING, index_of, tickets

EARLIER = tickets() * 5


def find(recent, earlier, are_reviews=False):
    positions = range(len(recent) + len(earlier))
    return find_emerging(
        index_of(recent + earlier), positions[: len(recent)], positions[len(recent) :], are_reviews=are_reviews
    )


def test_a_new_subject_is_named_and_counted():
    [theme] = find(PARKING + tickets(), [*EARLIER, PARKING[0]])
    assert "barrier" in theme.name or "car park" in theme.name
    assert set(theme.rows) == set(range(10))
    assert (theme.share, theme.earlier_share) == pytest.approx((10 / 34, 1 / 121))
    assert set(theme.category().examples) <= {text.rstrip(".") for text in PARKING}


def test_more_of_everything_is_not_new():
    assert find(tickets() * 12, EARLIER) == ()


def test_texts_after_the_period_do_not_count():
    texts = PARKING + tickets() + EARLIER + PARKING * 10
    [theme] = find_emerging(index_of(texts), range(34), range(34, 154), are_reviews=False)
    assert (theme.size, theme.earlier_share) == (10, 0)


def test_a_new_remark_is_found_inside_long_reviews(sample_rows):
    texts = [" ".join(row["text"] for row in sample_rows[start : start + 2]) for start in range(0, len(sample_rows), 2)]
    remarks = ["It smells of petrol.", "There is a strong chemical smell.", "The smell is awful.", "It stinks of fuel."]
    for row in range(12):
        texts[row] += f" {remarks[row % 4]}"
    [theme] = find(texts[:40], texts[40:], are_reviews=True)
    assert "smell" in theme.name
    assert len(set(theme.rows) ^ set(range(12))) <= 3


def test_one_long_text_sent_many_times_is_not_a_trend():
    assert find([f"{PARKING[0]} {PARKING[3]}"] * 15 + tickets(), EARLIER) == ()


def test_texts_beyond_the_sample_are_counted(monkeypatch):
    monkeypatch.setattr(emerging, "_MOST_PHRASES", 160)
    [theme] = find(PARKING * 5 + tickets() * 5, EARLIER)
    assert set(theme.rows) == set(range(50))


def test_too_few_texts_give_none():
    assert find(PARKING, []) == find([], EARLIER) == find([""] * 20, EARLIER) == ()
