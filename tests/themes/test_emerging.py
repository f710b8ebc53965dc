import pytest
from sayso.themes import emerging
from sayso.themes.emerging import find_emerging

from tests.themes.texts import PARKING, tickets

EARLIER = tickets() * 5


def find(recent, earlier, embedder):
    positions = range(len(recent) + len(earlier))
    return find_emerging(recent + earlier, positions[: len(recent)], positions[len(recent) :], embedder=embedder)


def test_a_new_subject_is_named_and_counted(english):
    [theme] = find(PARKING + tickets(), [*EARLIER, PARKING[0]], english)
    assert "barrier" in theme.name or "car park" in theme.name
    assert set(theme.rows) == set(range(10))
    assert (theme.share, theme.earlier_share) == pytest.approx((10 / 34, 1 / 121))
    assert set(theme.category().examples) <= set(PARKING)


def test_more_of_everything_is_not_new(english):
    assert find(tickets() * 12, EARLIER, english) == ()


def test_texts_after_the_period_do_not_count(english):
    texts = PARKING + tickets() + EARLIER + PARKING * 10
    [theme] = find_emerging(texts, range(34), range(34, 154), embedder=english)
    assert (theme.size, theme.earlier_share) == (10, 0)


def test_a_new_remark_is_found_inside_long_reviews(english, sample_rows):
    texts = [" ".join(row["text"] for row in sample_rows[start : start + 2]) for start in range(0, len(sample_rows), 2)]
    remarks = ["It smells of petrol.", "There is a strong chemical smell.", "The smell is awful.", "It stinks of fuel."]
    for row in range(12):
        texts[row] += f" {remarks[row % 4]}"
    [theme] = find(texts[:40], texts[40:], english)
    assert "smell" in theme.name
    assert len(set(theme.rows) ^ set(range(12))) <= 3


def test_one_long_text_sent_many_times_is_not_a_trend(english):
    assert find([f"{PARKING[0]} {PARKING[3]}"] * 15 + tickets(), EARLIER, english) == ()


def test_texts_beyond_the_sample_are_counted(english, monkeypatch):
    monkeypatch.setattr(emerging, "_MOST_PIECES", 160)
    [theme] = find(PARKING * 5 + tickets() * 5, EARLIER, english)
    assert set(theme.rows) == set(range(50))


def test_too_few_texts_give_none(english):
    assert find(PARKING, [], english) == find([], EARLIER, english) == find([""] * 20, EARLIER, english) == ()
