"""Raw exports: which columns are the customer's words, and which the rating."""

import pytest

from sayso.analysis.collection.columns import Columns, read_rating
from sayso.datasets.feedback import read_feedback
from sayso.datasets.reader import read_texts
from sayso.errors import SaysoError
from sayso.predictions.reader import is_raw_export
from sayso.schema import MAX_TEXT_LENGTH, Schema, Task
from sayso.tables.options import NO_OPTIONS, ReadOptions
from tests.datasets.tables import CLASSES, FIT, PRICE, TEXTS, finding, records, save_csv, table

REPLIES = [f"Thank you for telling us, guest {number}. {'We will look into it at once. ' * 6}" for number in range(6)]
TITLES = ["Weak zip", "", "Slow post", "Too small", "A bargain", "I would buy…"]
LIKED = ["The pool", "The view", "No Positive", "Our host", "-", "The garden"]
DISLIKED = ["The lift", "No Negative", "The noise", "Nothing", "n/a", "Thin walls"]
STARS = ["1", "5", "", "2", "4", "5"]


def export(columns, repeat=1):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)] * repeat


@pytest.mark.parametrize(
    ("review", "reply"),
    [
        ("Review Text", "Developer Reply Text"),
        ("comment", "reviewReply.comment"),
        ("content", "replyContent"),
        ("Review", "Response"),
        ("What happened?", "Response from the owner"),
        ("Bewertung", "Antwort des Inhabers"),
        ("Avis", "Réponse"),
        ("评论", "商家回复"),
    ],
)
def test_the_shops_reply_is_not_the_review(review, reply):
    rows = export({reply: REPLIES, review: TEXTS})
    assert read_feedback(rows, NO_OPTIONS).text_columns == (review,)
    assert [row.text for row in read_texts(rows)] == TEXTS


def test_a_surveys_response_is_the_customers():
    assert read_feedback(export({"Name": CLASSES, "Response": TEXTS}), NO_OPTIONS).text_columns == ("Response",)


@pytest.mark.parametrize("title", ["Review Title", "subject", "Titel", "Titre de l'avis", "タイトル"])
def test_a_title_is_read_with_the_body(title):
    read = read_feedback(export({"body": TEXTS, title: TITLES, "stars": STARS}), NO_OPTIONS)
    assert read.text_columns == (title, "body")
    assert [read.rows[at].text for at in (0, 1, 5)] == [f"Weak zip\n{TEXTS[0]}", TEXTS[1], TEXTS[5]]
    assert read.rows[0].columns == {"stars": "1"}
    assert finding(read, "joined-columns")


@pytest.mark.parametrize("heading", ["title", "product_title"])
def test_a_products_title_is_not_read(heading):
    rows = export({heading: ["Oak Desk with Two Drawers", "Ash Chair"] * 3, "body": TEXTS}, 2)
    assert read_feedback(rows, NO_OPTIONS).text_columns == ("body",)


@pytest.mark.parametrize(
    ("options", "learnt", "read"),
    [
        (ReadOptions(text_column="body"), None, ("body",)),
        (NO_OPTIONS, (), ("body",)),
        (NO_OPTIONS, ("body", "title"), ("body", "title")),
    ],
)
def test_the_user_or_the_model_settles_the_columns(options, learnt, read):
    like = None if learnt is None else Schema(Task.MULTI_CLASS, ("a", "b"), text_columns=learnt)
    found = read_feedback(export({"title": TITLES, "body": TEXTS}), options, like)
    assert found.text_columns == read
    assert "body + title" not in found.rows[0].columns


@pytest.mark.parametrize(
    ("liked", "disliked"),
    [
        ("Positive_Review", "Negative_Review"),
        ("Pros", "Cons"),
        ("What did you like?", "What didn't you like?"),
        ("What do we do well?", "What could we improve?"),
        ("Vorteile", "Nachteile"),
        ("Points forts", "Points faibles"),
        ("良かった点", "悪かった点"),
    ],
)
def test_liked_and_disliked_columns_give_the_tone(liked, disliked):
    rows = export({liked: LIKED, disliked: DISLIKED, "likes": STARS}, 3)
    assert is_raw_export(rows)
    read = read_feedback(iter(rows), NO_OPTIONS)
    assert [row.text for row in read.rows[:5]] == ["The pool\nThe lift", "The view", "The noise", "Our host", ""]
    assert [read.tones.get(at) for at in (0, 2, 4)] == [((0, 8, "good"), (9, 17, "bad")), ((0, 9, "bad"),), None]


def test_a_general_question_is_read_beside_pros_and_cons():
    rows = export({"Why did you give that score?": TEXTS, "Pros": LIKED, "Cons": DISLIKED})
    assert read_feedback(rows, NO_OPTIONS).rows[0].text == f"{TEXTS[0]}\nThe pool\nThe lift"


def test_a_row_of_totals_is_no_rating():
    rows = export({"review": [*TEXTS, "Total"], "stars": [*STARS, "17"]})
    assert [row.text for row in read_feedback(rows, NO_OPTIONS).rows] == TEXTS


def test_several_files_are_joined_alike(tmp_path):
    rows = [["Pros", "Cons"], *zip(LIKED, DISLIKED, strict=True)]
    read = read_feedback([save_csv(tmp_path / name, rows) for name in ("a.csv", "b.csv")], NO_OPTIONS)
    assert (read.rows[6].text, read.rows[6].columns) == ("The pool\nThe lift", {"source_file": "b.csv"})


def test_rows_with_a_rating_alone_are_kept():
    rows = [{"stars": "4", "why": ""}] * 1200 + export({"stars": STARS, "why": TEXTS}, 2)
    read = read_feedback(rows, NO_OPTIONS)
    assert [(row.row, row.text) for row in read.rows[1199:1201]] == [(1199, ""), (1200, TEXTS[0])]


def test_a_joined_text_keeps_to_the_limit():
    half = MAX_TEXT_LENGTH // 4 + 1
    with pytest.raises(SaysoError, match="longer than the limit"):
        read_feedback([{"title": "a " * half, "body": "b " * half}], NO_OPTIONS)


@pytest.mark.parametrize(
    "cell",
    [
        "5つ星のうち4.0",
        "5点満点中4点",
        "별 5개 중 4.0",
        "5점 만점에 4점",
        "5 üzerinden 4",
        "Out of 5: 4",
        "4,0 von 5 Sternen",
        "4.0 out of 5.0",
        "★4",
        "FOUR",
        "four_stars",
        "Vier Sterne",
        "quatre étoiles",
        "四星",
        "Somewhat satisfied",
        "4 - Likely to come again",
    ],
)
def test_a_rating_is_read_however_it_is_written(cell):
    assert read_rating(cell) == 4


NPS = "How likely are you to recommend us to a friend?"
HOTELS, AVERAGES = ["North", "South"] * 3, ["8.4", "7.7"] * 3


@pytest.mark.parametrize(
    ("columns", "rating"),
    [
        ({NPS: ["0", "9", "10", "7", "", "3"]}, NPS),
        ({"Wie zufrieden sind Sie mit uns?": STARS}, "Wie zufrieden sind Sie mit uns?"),
        ({"starRating": ["ONE", "FIVE", "TWO"] * 2}, "starRating"),
        ({"Average_Score": AVERAGES, "Reviewer_Score": STARS}, "Reviewer_Score"),
        ({"name": HOTELS, "rating": AVERAGES, "stars given": STARS}, "stars given"),
        ({"hotel": HOTELS, "stars": ["3", "4"] * 3, "score": STARS}, "score"),
        ({"hotel": HOTELS, "rating": AVERAGES}, None),
        ({"Service rating": STARS[::-1], "Overall rating": STARS, "Recommended": "010101"}, "Overall rating"),
        ({"rating": STARS, "Sleep": ["3", "", "5", "1", "", "4"], "Spa": ["", "2", "", "5", "4", ""]}, "rating"),
        ({"rating": STARS, "Type of visit": ["Work", "Family"] * 3}, "rating"),
    ],
)
def test_the_rating_is_the_reviewers_own_and_no_label(columns, rating):
    rows = records(table(3, **columns))
    assert is_raw_export(rows)
    assert Columns(read_feedback(rows, NO_OPTIONS).rows).rating(None) == rating


def test_the_kind_of_visit_is_a_segment():
    rows = read_feedback(records(table(2, TripType=["Work", "Family"] * 3)), NO_OPTIONS).rows
    assert Columns(rows).segment(None, []) == "TripType"


@pytest.mark.parametrize(
    "columns",
    [
        {"stars": STARS, "fit": FIT, "room": PRICE},
        {"stars": STARS, "fit": ["-2", "", "1", "2", "", "0"], "price": ["", "2", "-1", "", "1", ""]},
        {"stars": STARS, "label": "123455"},
        {"score": ["0.9", "0.7", "0.55"] * 2, "guess": CLASSES},
    ],
)
def test_labels_beside_a_rating_are_still_labels(columns):
    assert not is_raw_export(records(table(3, **columns)))
