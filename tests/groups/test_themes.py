import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.embedding import neighbours
from sayso.errors import SaysoError
from sayso.groups import themes
from sayso.groups.themes import find_themes
from sayso.schema import Task
from tests.groups.texts import CHINESE, GERMAN, KOREAN, TICKETS, index_of, reviews, tickets


def discover(texts, count=None, task=None, kind="english"):
    return find_themes(index_of(texts, kind), count, task)


@pytest.fixture(scope="module")
def found(sample_index):
    return find_themes(sample_index)


def by_name(discovery):
    return {theme.name: theme for theme in discovery.themes}


@pytest.mark.parametrize("category", ["fit", "quality", "comfort", "price", "delivery"])
def test_reviews_are_grouped_by_subject_and_not_by_tone(found, sample_rows, category):
    assert found.task is Task.REVIEW
    labels = [sample_rows[row][category] for row in by_name(found)[category].rows]
    assert sum(map(bool, labels)) > 0.85 * len(labels)
    assert sum(map(bool, labels)) > 0.3 * sum(bool(row[category]) for row in sample_rows)
    assert min(sum(label in side for label in labels) for side in (("1", "2"), ("-1", "-2"))) > 0.15 * len(labels)


def test_no_theme_repeats_another(found):
    for one in found.themes:
        for other in found.themes:
            assert one is other or len(set(one.rows) & set(other.rows)) < 0.7 * one.size


def test_sizes_and_the_rest_are_counts_of_texts(found, sample_texts):
    sizes = [theme.size for theme in found.themes]
    assert sizes == sorted(sizes, reverse=True) == [len(set(theme.rows)) for theme in found.themes]
    assert 0 < found.unassigned == len(sample_texts) - len({row for theme in found.themes for row in theme.rows})
    assert list(json.loads(json.dumps(found.to_dict()))["themes"][0]) == [
        "name",
        "keywords",
        "size",
        "rows",
        "examples",
    ]


def test_categories_have_short_quotes_from_their_own_texts(found, sample_texts):
    for theme, category in zip(found.themes, found.categories(), strict=True):
        assert (category.name, category.description) == (theme.name, ", ".join(theme.keywords))
        assert len(set(category.examples)) == 5
        for quote in category.examples:
            assert len(quote) <= 90
            assert any(quote in sample_texts[row] for row in theme.rows)


def test_a_count_keeps_the_main_themes(sample_index):
    assert set(by_name(find_themes(sample_index, 3))) == {"fit", "price", "delivery"}


def test_a_handful_of_reviews_is_enough(sample_texts):
    assert {"fit", "price"} <= set(by_name(discover(sample_texts[:12])))


def test_an_aspect_that_no_list_has_is_named_by_the_texts_own_noun():
    texts, rows = reviews(
        {
            "nozzle": ["The nozzle is great", "Sadly the nozzle is awful", "I love the nozzle", "A fine nozzle"],
            "hose": ["The hose is lovely", "I hate the hose", "The hose is poor", "What a good hose"],
            "price": ["The price is fair", "Far too expensive", "A real bargain"],
        }
    )
    assert {name: set(theme.rows) for name, theme in by_name(discover(texts)).items()} == rows


@pytest.mark.parametrize(("subjects", "stop"), [(CHINESE, "，"), (KOREAN, ". "), (GERMAN, ". ")])
def test_themes_are_named_in_the_texts_language(subjects, stop):
    texts, rows = reviews(subjects, stop=stop)
    found = discover(texts, kind="multilingual")
    assert found.task is Task.REVIEW
    assert set(by_name(found)) == set(rows)
    for name, theme in by_name(found).items():
        assert len(rows[name] & set(theme.rows)) >= 0.75 * len(rows[name] | set(theme.rows))


def test_tickets_get_one_theme_each_and_rows_skip_no_blank():
    texts = ["", *tickets(), "  ", "???"]
    found = discover(texts)
    assert (found.task, found.text_count, found.unassigned) == (Task.MULTI_CLASS, 24, 0)
    groups = {theme.name.split()[-1]: {texts[row] for row in theme.rows} for theme in found.themes}
    assert groups == {name: set(own) for name, own in TICKETS.items()}


def test_a_stray_ticket_fits_no_theme():
    found = discover([*tickets(), "Is a giraffe taller than an elephant?"], 3)
    assert found.unassigned == 1
    assert all(24 not in theme.rows for theme in found.themes)


def test_repeats_of_a_text_are_not_split_to_reach_the_count():
    texts = tickets() + ["Where is my parcel?"] * 40
    largest = discover(texts, 20).themes[0]
    assert (set(largest.rows), largest.examples) == (set(range(24, 64)), ("Where is my parcel?",))


def test_long_tickets_are_quoted_by_their_telling_phrase():
    texts = [
        f"Good morning to the whole team. {text} Many thanks in advance, from the second floor." for text in tickets()
    ]
    for theme in discover(texts, 3, task=Task.MULTI_CLASS).themes:
        assert any(word in theme.examples[0] for word in TICKETS)
        assert "Good morning" not in theme.examples[0]


def test_a_large_file_learns_from_a_sample_and_sorts_the_rest(sample_index, sample_rows, monkeypatch):
    monkeypatch.setattr(themes, "MOST_PHRASES", 500)
    assert sample_index.sample(500).text_count < 250
    found = find_themes(sample_index)
    rows = by_name(found)["price"].rows
    assert found.text_count == len(sample_rows)
    priced = sum(bool(row["price"]) for row in sample_rows)
    assert sum(bool(sample_rows[row]["price"]) for row in rows) > 0.8 * max(len(rows), priced)


def test_tickets_beyond_the_sample_join_their_theme(monkeypatch):
    monkeypatch.setattr(themes, "MOST_COMPARED", 30)
    monkeypatch.setattr(neighbours, "MOST_COMPARED", 30)
    found = discover(tickets() * 5, 3)
    subjects = sorted([row % 24 // 8 for row in theme.rows] for theme in found.themes)
    assert subjects == [[0] * 40, [1] * 40, [2] * 40]


def test_a_verdict_on_the_thing_reviewed_is_no_theme():
    texts, _ = reviews(
        {
            "verdict": ["This app is the best app", "The best app, and this app is great", "It is the worst app"],
            "price": ["The price is fair", "Far too expensive", "A real bargain"],
            "battery": ["The battery drains", "It is kind to the battery", "The battery gets hot"],
        }
    )
    assert set(by_name(discover(texts))) == {"price", "battery"}


@pytest.mark.parametrize(
    ("texts", "count", "code"),
    [
        ([], None, "too-few-texts"),
        (["Fine", "fine ", "5", "👍"] * 50, None, "too-few-texts"),
        (tickets(), 0, "bad-count"),
        (tickets(), 301, "bad-count"),
        (tickets(), 24, "no-themes"),
    ],
)
def test_refusals(texts, count, code):
    with pytest.raises(SaysoError) as refused:
        discover(texts, count)
    assert refused.value.code == code


WORDS = [
    "the price",
    "not",
    "is",
    "top-up",
    "配送",
    "배송이",
    "ß",
    "İ",
    "ﬁt",
    "'s",
    "\u0301",
    "👍",
    "\n",
    ".",
    "12",
    "-",
    "x" * 300,
]


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join), min_size=20, max_size=30),
    st.sampled_from([None, 1, 5]),
    st.sampled_from(Task),
)
def test_odd_texts_give_themes_or_a_clear_refusal(texts, count, task):
    try:
        found = discover(texts, count, task=task)
    except SaysoError as error:
        assert error.code in ("too-few-texts", "no-themes")
        return
    names = [theme.name for theme in found.themes]
    assert all(names) and len(set(names)) == len(names) <= (count or 40)
    assert all(theme.rows and theme.examples for theme in found.themes)
