from dataclasses import replace
from datetime import date
from unittest import mock

import pytest

from sayso import SaysoError
from sayso.server import limits
from sayso.server.errors import Conflict, TooLarge
from sayso.server.workspace.insights import live_insights
from sayso.server.workspace.models import TermKind
from sayso.server.workspace.rows import editing, terms, writing
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.uploads.effects import UploadOptions
from sayso.tables.dates import DateOrder
from tests.server.projects import add_rows, as_csv

pytestmark = pytest.mark.database

CATEGORY, LABEL = TermKind
SMALL, LATE, DEAR = "It is far too small for me.", "The parcel came a week late.", "Much too dear for what it is."


def test_an_overlapping_export_merges_and_keeps_corrections(project, upload, entries):
    upload("text,fit,price", (SMALL, "1", ""), (DEAR, "", "-1"))
    editing.correct(project, entries()[0].id, {"fit": "-1"})
    second = upload("text,fit,price", (SMALL.upper(), "1", "1"), (DEAR, "1", "-1"), (LATE, "1", ""))
    assert (second.added, second.merged) == (1, 2)
    small, dear, _ = entries()
    assert small.labels == {("fit", "-1"), ("price", "1")}
    assert dear.labels == {("fit", "1"), ("price", "-1")}


def test_an_id_follows_a_row_whose_text_was_edited(upload, entries):
    upload("id,text,label", (1, SMALL, "fit"), (2, DEAR, "price"))
    second = upload("id,text,label", (1, LATE, "delivery"), (3, DEAR, "price"), id_column="id")
    assert "texts-reworded" in [one.code for one in second.result.findings]
    assert [(entry.columns["id"], entry.text) for entry in entries()] == [("1", LATE), ("2", DEAR), ("3", DEAR)]


@pytest.mark.parametrize(("id_column", "message"), [("id", "2 rows have '1'"), ("key", "no column 'key'")])
def test_a_column_that_is_no_id_is_refused(project, upload, id_column, message):
    with pytest.raises(SaysoError, match=message):
        upload("id,text,label", (1, SMALL, "fit"), (1, DEAR, "price"), id_column=id_column)
    project.refresh_from_db()
    assert (project.task, project.rows.count(), project.uploads.count()) == ("", 0, 0)


@pytest.mark.parametrize("text", ["Great!", DEAR, "배송이 빨라요"])
def test_the_same_words_are_one_review_unless_another_column_differs(upload, entries, text):
    header = "date,product,stars,text,label"
    upload(header, ("2026-12-05", "Coat", "5", text, "good"), ("2026-12-20", "Hat", "1", LATE, "bad"))
    spellings = ["2026년 12월 5일", "2026. 12. 5.", "5 Dec 2026", "05/12/2026", ""]
    for day in spellings:
        assert upload(header, (day, "coat", "5.0", text, "good")).merged == 1, day
    january = upload(header, ("2027-01-05", "Hat", "2", text, "bad"), ("2026-05-12", "Coat", "5", text, "bad"))
    assert (january.added, [one.code for one in january.result.findings]) == (2, ["same-words"])
    assert (entries()[0].labels, entries()[0].columns["date"]) == ({(None, "good")}, "2026-12-05")
    assert upload(header, ("2027-03-01", "Hat", "1", LATE, "bad"), text_alone=True).merged == 1


def test_a_later_export_of_the_same_reviews_adds_none_though_votes_or_stars_changed(upload, entries):
    header = "id,date,stars,helpfulVotes,text,label"
    upload(header, ("1", "2026-12-05", "5", "0", "Great!", "good"), ("2", "2026-12-06", "1", "0", LATE, "bad"))
    again = upload(header, ("1", "2026-12-05", "5", "7", "Great!", "good"), ("2", "2026-12-06", "2", "3", LATE, "bad"))
    assert (again.added, again.merged) == (0, 2)
    assert [(one.columns["stars"], one.columns["helpfulVotes"]) for one in entries()] == [("5", "7"), ("2", "3")]
    assert upload(header, ("1", "2027-01-09", "4", "0", "Great!", "good")).added == 1, "its id only numbers the rows"


def test_a_blank_erases_only_if_asked_but_a_written_none_does(upload, entries):
    upload("text,fit,price", (SMALL, "-1", "1"), (DEAR, "1", "-1"))
    rows = ("text,fit,price", (SMALL, "-1", ""), (DEAR, "NONE", "-1"))
    result = upload(*rows).result
    effects = result.effects
    assert [one.code for one in result.findings] == ["labels-changed", "blanks-ignored"]
    assert [(one.text, one.here, one.outcome) for one in effects.differences] == [
        (SMALL, "1", "blank"),
        (DEAR, "1", "changed"),
    ]
    assert [len(entry.labels) for entry in entries()] == [2, 1]
    upload(*rows, blanks_erase=True)
    assert [len(entry.labels) for entry in entries()] == [1, 1]


def test_another_scale_is_refused_and_new_names_are_told(project, upload):
    upload("text,fit,price", (SMALL, "negative", ""), (DEAR, "", "positive"))
    numbers = ("text,fit,delivery", (LATE, "1", "-1"), ("Fine", "1", ""))
    staged = uploads.stage(project, as_csv(*numbers))
    assert uploads.preview(staged).findings[0].code == "other-scale"
    with pytest.raises(Conflict, match="another scale"):
        upload(*numbers)
    effects = upload(*numbers, mix_scales=True).result.effects
    assert (effects.new_labels, effects.new_categories) == (["-1", "1"], ["delivery"])
    assert [one.code for one in upload("text,fit,price", ("So so", "mixed", "")).result.findings] == ["new-names"]


def test_a_correction_is_kept_and_said_to_be_but_an_emptied_cell_is_filled(project, upload, entries):
    rows = ("text,fit,price", (SMALL, "1", "1"), (DEAR, "", "-1"))
    upload(*rows)
    editing.correct(project, entries()[0].id, {"fit": "-1", "price": None})
    upload("text,fit,price", (SMALL, "-1", "?"))  # agreeing with it does not make it the file's
    assert [one.code for one in upload(*rows).result.findings] == ["corrections-kept"]
    assert entries()[0].labels == {("fit", "-1"), ("price", "1")}
    upload(*rows, replace_corrections=True)
    assert entries()[0].labels == {("fit", "1"), ("price", "1")}


def test_each_file_has_its_own_heading_and_order_of_dates(seeded, run_jobs):
    add_rows(seeded, "Date,text", ("25/03/2027", "Day first."), ("04/03/2027", "Day first too."), split="unlabelled")
    add_rows(seeded, "DATE,text", ("03/25/2027", "Month first."), ("03/04/2027", "Month too."), split="unlabelled")
    unclear = ("date,text", ("03/04/2027", "Unclear."))
    preview = uploads.preview(uploads.stage(seeded, as_csv(*unclear)), options=UploadOptions("unlabelled"))
    assert [one.code for one in preview.findings] == ["unclear-dates"]
    add_rows(seeded, *unclear, split="unlabelled", date_order=DateOrder.MDY)
    run_jobs()
    seeded.refresh_from_db()
    days = [date.fromordinal(day).isoformat() for day in live_insights.corpus_of(seeded).text_day[-5:]]
    assert days == ["2027-03-25", "2027-03-04", "2027-03-25", "2027-03-04", "2027-03-04"]


def test_a_language_models_labels_never_test_nor_replace_a_persons(project, upload, entries):
    upload("text,label", (SMALL, "fit"), (DEAR, "price"))
    guesses = upload("text,label,sayso:origin", (SMALL, "price", "model"), (LATE, "price", "model"), split="test")
    assert [one.code for one in guesses.result.findings] == ["model-labels-ignored"]
    assert [(one.labels, one.split, one.origin) for one in entries()[::2]] == [
        ({(None, "fit")}, "train", "person"),
        ({(None, "price")}, "train", "model"),
    ]
    with pytest.raises(Conflict, match="language model"):
        editing.move(project, [entries()[2].id], "test")
    assert editing.correct(project, entries()[2].id, {"label": "price"}).origin == "person"


def test_no_upload_takes_a_text_out_of_test(upload, entries):
    upload("text,label", (SMALL, "fit"), (SMALL, "fit"), (DEAR, "price"))
    upload("text,label", (SMALL, "fit"), (LATE, "delivery"), split="test")
    upload("text,label", (LATE, "delivery"), (LATE, "delivery"), (DEAR, "price"))
    assert {entry.text for entry in entries(split="train")} == {DEAR}
    assert sorted(entry.text for entry in entries(split="test")) == [SMALL, SMALL, LATE, LATE]


def test_a_random_split_tests_a_tenth_of_each_label(upload, entries):
    upload("text,label", *((f"text {n}", "ab"[n % 2]) for n in range(100)), split="random")
    assert [len(entries(split="test", label=label)) for label in "ab"] == [5, 5]


def test_cells_that_no_file_had_are_unknown(upload, entries):
    upload("text,fit,price", (SMALL, "-1", ""), (DEAR, "", "-1"))
    upload("text,fit,delivery", (LATE, "", "-1"), (SMALL, "-1", ""))
    assert {entry.text: entry.unknown for entry in entries()} == {SMALL: set(), DEAR: {"delivery"}, LATE: {"price"}}


def test_unlabelled_texts_wipe_no_labels(upload, entries):
    upload("text,label", (SMALL, "fit"), (DEAR, "price"))
    upload("text", (SMALL,), (LATE,), split="unlabelled")
    assert [(entry.split, bool(entry.labels)) for entry in entries()] == [("train", True)] * 2 + [("unlabelled", False)]


def test_undoing_puts_everything_back(project, upload, entries):
    first = upload("text,fit,price", (SMALL, "-1", ""), (DEAR, "", "-1"))
    before, schema = entries(), project.schema
    second = upload("date,text,fit,delivery", ("May", SMALL, "1", ""), ("May", LATE, "", "-2"), split="test")
    uploads.undo(second)
    assert [replace(entry, revision=0) for entry in entries()] == [replace(entry, revision=0) for entry in before]
    assert project.schema == schema
    uploads.undo(first)
    assert (entries(), project.schema) == ([], None)


def test_undoing_keeps_later_corrections_and_names(project, upload, entries):
    upload("text,fit,price", (SMALL, "-1", ""), (DEAR, "", "-1"))
    second = upload("text,fit,price", (SMALL, "1", "1"), (DEAR, "", "-1"))
    editing.correct(project, entries()[0].id, {"price": "-1"})
    terms.rename(project, CATEGORY, "fit", "size")
    terms.add(project, CATEGORY, "colour")
    uploads.undo(second)
    assert (entries()[0].labels, entries()[0].unknown) == ({("size", "-1"), ("price", "-1")}, {"colour"})


def test_undoing_leaves_later_moves_and_what_others_have_built_on_it(project, upload, entries):
    first = upload("text,label", (SMALL, "fit"), (DEAR, "price"), (LATE, "fit"), ("Only here", "fit"))
    second = upload("text,label", (SMALL, "price"), (DEAR, "price"))
    editing.move(project, [entries()[0].id], "test")
    editing.correct(project, entries()[2].id, {"label": "price"})
    uploads.undo(first)
    assert [(one.text, one.labels) for one in entries()] == [(text, {(None, "price")}) for text in (SMALL, DEAR, LATE)]
    third = upload("text,label", (SMALL, "fit"))
    editing.move(project, [entries()[0].id], "train")
    uploads.undo(third)
    assert (entries()[0].labels, entries()[0].split) == ({(None, "price")}, "train")
    uploads.undo(second)
    assert [(one.text, one.split) for one in entries()] == [(SMALL, "unlabelled"), (LATE, "train")]


def test_an_upload_that_breaks_off_leaves_nothing(project, upload):
    with mock.patch.object(writing, "store_cells", side_effect=OSError), pytest.raises(OSError):
        upload("text,label", (SMALL, "fit"), (DEAR, "price"))
    project.refresh_from_db()
    assert (project.schema, project.rows.count()) == (None, 0)


@pytest.mark.parametrize("limit", ["MAX_ROWS_PER_UPLOAD", "MAX_UPLOAD_BYTES"])
def test_limits(upload, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(TooLarge, match="Split it"):
        upload("text,label", (SMALL, "fit"), (DEAR, "price"))


LONG = "The zip broke on the second day, the seams came apart in the first wash, and nobody answers my letters."


@pytest.mark.parametrize("changed", ["product", "stars", "id"])
def test_a_later_export_with_one_changed_column_adds_nothing(upload, entries, changed):
    def export(**cells):
        rows = [{"id": n, "date": "2026-12-05", "product": "Coat", "stars": 5} for n in range(4)]
        rows = [(row | {name: cell + row["id"] for name, cell in cells.items()}).values() for row in rows]
        texts = zip(rows, (SMALL, LATE, DEAR, "Great!"), strict=True)
        return upload("id,date,product,stars,text", *((*row, text) for row, text in texts), split="unlabelled")

    export()
    assert export(**{changed: 100}).added == 0
    assert entries()[0].columns[changed] == "100"


@pytest.mark.parametrize(
    ("column", "cells", "texts", "added"),
    [
        ("stars", (1, 2), [LONG], 0),
        ("date", ("2026-12-05", "2026-12-09"), [LONG, LONG[::-1], DEAR], 1),
        ("id", (1, 2), [LONG], 1),
        ("product", ("Coat", "Hat"), [LATE, "Great!"], 2),
    ],
)
def test_a_changed_column_makes_another_review_only_of_words_that_others_may_write(upload, column, cells, texts, added):
    uploaded = [upload(f"{column},text", *((cell, text) for text in texts), split="unlabelled") for cell in cells]
    assert uploaded[1].added == added


@pytest.mark.parametrize("run", ["at the end", "one month", "one product"])
def test_a_run_of_blank_rows_is_stored_as_unlabelled_and_a_stray_one_as_mentioning_nothing(project, entries, run):
    blank, rows = set(range(60, 80) if run == "at the end" else range(3, 80, 4)), []
    for n in range(80):
        month = 12 if run == "one month" and n in blank else 11
        product = "Hat" if run == "one product" and n in blank else "Coat"
        labels = ("", "") if n in blank or n == 10 else ("negative", "") if n % 3 else ("", "positive")
        rows.append((f"2026-{month}-{n % 9 + 1:02}", product, f"This is what buyer number {n} thinks of it", *labels))
    uploads.add_file(project, as_csv("date,product,text,fit,price", *rows))
    assert {at for at, entry in enumerate(entries()) if entry.split == "unlabelled"} == blank
    assert (entries()[10].labels, entries()[10].unknown) == (set(), set())


@pytest.mark.parametrize("moment", ["2026-12-05 09:{}", "5 Dec 2026 09.{}", "20261205T09{}00"])
def test_the_same_words_at_another_minute_are_another_review(upload, moment):
    added = [upload("date,text", (moment.format(at), "Great!"), split="unlabelled").added for at in (41, 52, 41)]
    assert added == [1, 1, 0]
