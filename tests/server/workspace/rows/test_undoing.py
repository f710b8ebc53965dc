"""Undoing leaves what there would be if the change had never been made, whatever came between."""

import pytest
from django.core.files.base import ContentFile

from sayso.server.workspace.models import TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import editing, exporting, log, search, terms, undoing
from sayso.server.workspace.uploads import uploads
from tests.server.projects import as_csv

pytestmark = pytest.mark.database

CATEGORY, LABEL = TermKind
F = ("text,fit,price", ("Too tight", "-1", ""), ("A bargain", "", "1"))
S = ("text,size,price", ("Too short", "-1", ""), ("Cheap", "", "1"))
BOTH = ("text,fit,size,price", ("Too short", "", "-1", ""), ("Too tight", "-1", "", "1"))


@pytest.fixture
def cells(entries):
    return lambda: [(entry.text, entry.labels, entry.unknown) for entry in entries()]


def undo_last(project, kind):
    undoing.undo(project, project.actions.filter(kind=kind, undone=False).latest("id").pk)


@pytest.mark.parametrize("names", [("size", "fit"), ("fit", "size")])
def test_a_merge_with_an_undone_files_category_leaves_the_other_file_as_it_was(project, upload, cells, names):
    upload(*F)
    before, second = cells(), upload(*S)
    terms.merge(project, CATEGORY, *names)
    uploads.undo(second)
    assert (cells(), project.categories) == (before, ["fit", "price"])


def test_a_merged_category_that_someone_has_answered_since_stays_and_loses_nothing(project, upload, entries, cells):
    upload(*F)
    second = upload(*S)
    terms.merge(project, CATEGORY, "fit", "size")
    editing.correct(project, entries()[0].id, {"size": "1"})
    uploads.undo(second)
    assert cells() == [("Too tight", {("size", "1")}, set()), ("A bargain", {("price", "1")}, set())]


def test_undoing_every_upload_leaves_a_project_that_takes_any_file(project, upload):
    first, second = upload(*BOTH), upload(*BOTH)
    terms.merge(project, CATEGORY, "size", "fit")
    uploads.undo(first)
    uploads.undo(second)
    assert upload("text,topic", ("Refund me", "billing"), ("No signal", "outage")).added == 2
    assert (project.task, project.categories) == ("multi-class", [])


def test_undoing_a_merge_gives_a_later_file_its_own_columns_back(project, upload, cells):
    upload(*BOTH)
    before = cells()
    terms.merge(project, CATEGORY, "size", "fit")
    upload(*BOTH, ("Too long", "", "-1", ""))
    undo_last(project, "merge")
    assert cells() == [*before, ("Too long", {("size", "-1")}, set())]


def test_an_export_that_repeats_a_merge_does_not_outlast_it(project, upload, cells):
    upload(*BOTH)
    before = cells()
    terms.merge(project, CATEGORY, "size", "fit")
    with exporting.export_rows(project, search.RowFilter(), "csv") as file:
        uploads.add_file(project, ContentFile(file.read(), "export.csv"))
    undo_last(project, "merge")
    assert cells() == before


def test_a_rename_outlasts_the_undoing_of_its_upload(project, upload, entries):
    upload(*F)
    second = upload(*S)
    terms.rename(project, CATEGORY, "size", "sizing")
    uploads.undo(second)
    assert (len(entries()), project.categories) == (2, ["fit", "price"])
    assert upload(*S).result.effects.new_categories == ["sizing"]
    assert entries()[2].labels == {("sizing", "-1")}


@pytest.mark.parametrize("is_merged", [False, True])
def test_a_column_under_an_earlier_name_is_not_missed(project, upload, is_merged):
    upload(*F)
    if is_merged:
        terms.merge(project, CATEGORY, "fit", terms.add(project, CATEGORY, "sizing").name)
    else:
        terms.rename(project, CATEGORY, "fit", "sizing")
    _, again = uploads.add_file(project, as_csv(*F))
    assert "missing-columns" not in [one.code for one in again.contents.check.findings]


@pytest.mark.parametrize("task", ["multi-class", "multi-label"])
def test_a_class_goes_with_the_last_answer_that_used_it_if_an_answer_made_it(project, upload, entries, task):
    upload("text,label", ("Refund me", "refund"), ("No signal", "outage"), ("Still down", "outage"), task=task)
    terms.add(project, LABEL, "billing")
    first, second, third = (entry.id for entry in entries())
    with projects.locked(project):
        terms.add(project, LABEL, "refnud")
        editing.correct(project, first, editing.all_labels(project, ["refnud"]))
    editing.correct(project, second, editing.all_labels(project, ["refnud"]))
    editing.correct(project, third, editing.all_labels(project, ["billing"]))
    for edit, is_left in zip(project.actions.filter(kind="edit").order_by("id"), (True, False, False), strict=True):
        undoing.undo(project, edit.pk)
        assert project.labels == ["outage", "refund", "billing", *["refnud"] * is_left]


def test_a_rows_history_can_be_read_after_the_task_has_gone(project, upload, entries):
    upload("text", ("Too tight",), split="unlabelled")
    uploads.undo(upload(*F))
    assert ("fit", None, "-1") in log.history(project, entries()[0].id)[1].changes
