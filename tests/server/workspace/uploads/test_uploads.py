from dataclasses import replace
from unittest import mock

import pytest

from sayso import SaysoError
from sayso.server import limits
from sayso.server.errors import Conflict, TooLarge
from sayso.server.workspace.rows import editing, vocabulary, writing
from sayso.server.workspace.uploads import uploads

SMALL, LATE, DEAR = "It is far too small for me.", "The parcel came a week late.", "Much too dear for what it is."


def test_an_overlapping_export_merges_and_keeps_corrections(project, upload, entries):
    upload("text,fit,price", (SMALL, "1", ""), (DEAR, "", "-1"))
    editing.correct(project, entries()[0].id, {"fit": ["-1"]})
    second = upload("text,fit,price", (SMALL.upper(), "1", "1"), (DEAR, "1", "-1"), (LATE, "1", ""))
    assert (second.added, second.merged) == (1, 2)
    small, dear, _ = entries()
    assert small.labels == {("fit", "-1"), ("price", "1")}
    assert dear.labels == {("fit", "1"), ("price", "-1")}


def test_an_id_follows_a_row_whose_text_was_edited(upload, entries):
    upload("id,text,label", (1, SMALL, "fit"), (2, DEAR, "price"))
    upload("id,text,label", (1, LATE, "delivery"), (3, DEAR, "price"), id_column="id")
    assert [(entry.columns["id"], entry.text) for entry in entries()] == [("1", LATE), ("2", DEAR), ("3", DEAR)]


@pytest.mark.parametrize(("id_column", "message"), [("id", "2 rows have '1'"), ("key", "no column 'key'")])
def test_a_column_that_is_no_id_is_refused(project, upload, id_column, message):
    with pytest.raises(SaysoError, match=message):
        upload("id,text,label", (1, SMALL, "fit"), (1, DEAR, "price"), id_column=id_column)
    project.refresh_from_db()
    assert (project.task, project.rows.count(), project.uploads.count()) == ("", 0, 0)


def test_a_short_text_of_another_day_is_another_review(upload, entries):
    upload("date,text,label", ("May", "Great!", "good"), ("June", "Great!", "good"), ("May", DEAR, "bad"))
    upload("date,text,label", ("June", "Great!", "good"), ("July", "Great!", "good"), ("June", DEAR, "bad"))
    assert [entry.columns["date"] for entry in entries(search="great")] == ["May", "June", "July"]
    assert len(entries(search="dear")) == 1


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
    with pytest.raises(Conflict, match="Undo that first"):
        uploads.undo(first)
    uploads.undo(second)
    assert [replace(entry, revision=0) for entry in entries()] == before
    assert project.schema == schema
    uploads.undo(first)
    assert (entries(), project.schema) == ([], None)


def test_undoing_keeps_later_corrections_and_names(project, upload, entries):
    upload("text,fit,price", (SMALL, "-1", ""), (DEAR, "", "-1"))
    second = upload("text,fit,price", (SMALL, "1", "1"), (DEAR, "", "-1"))
    editing.correct(project, entries()[0].id, {"price": ["-1"]})
    vocabulary.rename_category(project, "fit", "size")
    vocabulary.add_category(project, "colour")
    uploads.undo(second)
    assert (entries()[0].labels, entries()[0].unknown) == ({("size", "-1"), ("price", "-1")}, {"colour"})


def test_an_upload_that_breaks_off_leaves_nothing(project, upload):
    with mock.patch.object(writing, "_insert_labels", side_effect=OSError), pytest.raises(OSError):
        upload("text,label", (SMALL, "fit"), (DEAR, "price"))
    project.refresh_from_db()
    assert (project.schema, project.rows.count()) == (None, 0)


@pytest.mark.parametrize("limit", ["MAX_ROWS_PER_UPLOAD", "MAX_UPLOAD_BYTES"])
def test_limits(upload, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(TooLarge, match="Split it"):
        upload("text,label", (SMALL, "fit"), (DEAR, "price"))
