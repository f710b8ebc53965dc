"""Which columns and labels are taken for what."""

import pytest

from sayso.analysis.collection.columns import read_rating
from sayso.analysis.collection.tones import label_tones
from sayso.errors import SaysoError
from sayso.schema import Schema, Task
from tests.analysis.made_up import corpus_of, prediction


def sides(*labels, **said):
    found = label_tones(Schema(Task.REVIEW, labels, ("fit",)), **said)
    return [found.get(label) for label in labels]


def with_columns(**columns):
    rows = zip(*columns.values(), strict=True)
    answer = ("fit", "negative", "Too tight")
    return [prediction(row, answer, **dict(zip(columns, cells, strict=True))) for row, cells in enumerate(rows)]


def test_the_user_says_which_of_their_words_are_good_and_bad():
    assert sides("ugh", "meh", "yay") == [None, None, None]
    assert sides("ugh", "meh", "yay", good=["Yay"], bad=["ugh"]) == ["bad", "neutral", "good"]
    assert sides("1", "2", "3", "4", "5", bad=["1,2,3"]) == ["bad", "bad", "bad", "good", "good"]


@pytest.mark.parametrize(
    ("said", "message"),
    [
        ({"bad": ["boo"]}, "not among the labels: ugh, yay"),
        ({"bad": ["ugh"], "good": ["ugh"]}, "both good= and bad="),
    ],
)
def test_refuses_sides_that_do_not_fit(said, message):
    with pytest.raises(SaysoError, match=message):
        sides("ugh", "yay", **said)


def test_warns_of_a_scale_with_no_known_side():
    corpus = corpus_of([prediction(0, ("fit", "ugh", "Tight"))], Schema(Task.REVIEW, ("ugh",), ("fit",)))
    assert not corpus.has_sentiment
    assert corpus.findings[0].code == "unknown-polarity"
    assert "good= and bad=" in corpus.findings[0].message


@pytest.mark.parametrize(
    ("cell", "rating"),
    [("4", 4), ("4,5", 4.5), ("4/5", 4), ("4.0 out of 5 stars", 4), ("★★★☆☆", 3), ("2026-11-30", None), ("n/a", None)],
)
def test_reads_a_rating(cell, rating):
    assert read_rating(cell) == rating


def test_finds_the_obvious_columns():
    rows = with_columns(
        order_date=["2026-01-01"] * 4,
        reviewDate=["2026-02-01"] * 4,
        product_id=["1", "1", "2", "2"],
        product_name=["Hat", "Hat", "Coat", "Coat"],
        Stars=["1", "2", "3", "4"],
    )
    corpus = corpus_of(rows)
    assert (corpus.date_column, corpus.by, corpus.rating_column) == ("reviewDate", "product_name", "Stars")
    assert corpus_of(rows, by="").by is None


def test_merges_spellings_of_a_product():
    corpus = corpus_of(with_columns(shop=["Leeds", "Leeds", "LEEDS ", ""]), by="Shop")
    assert corpus.segments == ("Leeds", "(blank)")


def test_a_missing_column_is_named_beside_those_there_are():
    with pytest.raises(SaysoError, match=r"by= names the column 'shop'.* 'product'"):
        corpus_of(with_columns(product=["Hat"]), by="shop")


def test_a_few_unreadable_dates_are_reported_and_many_are_refused():
    [finding, _] = corpus_of(with_columns(day=["2026-01-01", "2026-01-02", "soon"]), date_column="day").findings
    assert (finding.code, finding.rows) == ("missing-date", (2,))
    with pytest.raises(SaysoError, match="does not hold dates: row 2 holds 'soon'"):
        corpus_of(with_columns(day=["soon", "later", "2026-01-01"]), date_column="day")


def test_a_missing_rating_is_a_notice():
    [finding, _] = corpus_of(with_columns(stars=["4", "5", ""])).findings
    assert (finding.code, finding.level, finding.rows) == ("missing-rating", "notice", (2,))


def test_finds_a_product_column_with_many_products_or_many_blanks():
    products = ["Hat", "Hat", "Coat", "Coat", *map(str, range(10)), *[""] * 16]
    assert corpus_of(with_columns(product=products)).by == "product"


def coded(*rows, stars=None, **options):
    """Each row has a code for each of three categories, or None."""
    categories = ("fit", "price", "delivery")
    predictions = [
        prediction(
            row,
            *((name, str(code), "Words") for name, code in zip(categories, codes, strict=True) if code is not None),
            **({"stars": str(stars[row])} if stars else {}),
        )
        for row, codes in enumerate(rows)
    ]
    labels = tuple(str(code) for code in sorted({code for codes in rows for code in codes} - {None}))
    return corpus_of(predictions, Schema(Task.REVIEW, labels, categories), **options)


@pytest.mark.parametrize(("absent", "good", "bad"), [(-2, 1, -1), (0, 1, 2), (9, 1, -1)])
def test_asks_about_a_code_that_may_mean_not_mentioned(absent, good, bad):
    rows = [(good, absent, absent), (absent, bad, absent), (bad, absent, good)]
    with pytest.raises(SaysoError, match=f"none_label='{absent}'.* good= and bad="):
        coded(*rows)
    assert coded(*rows, good=(str(good),), bad=(str(bad),)).tones[str(absent)] == "neutral"


def test_a_survey_in_which_most_give_top_marks_is_not_doubted():
    assert not coded((5, 5, 4), (5, 1, 5), (3, 5, 5)).findings


def test_small_codes_are_read_as_a_scale_with_a_warning_unless_the_stars_say_otherwise():
    rows = [(1, None, None), (None, 3, None)] * 12
    assert [finding.code for finding in coded(*rows, stars=[1, 5, 2, 4] * 6).findings] == [
        "assumed-scale",
        "nobody-writes-about",
    ]
    with pytest.raises(SaysoError, match="labelled 3 have lower ratings"):
        coded(*rows, stars=[5, 1, 4, 2] * 6)
