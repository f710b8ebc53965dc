"""A workspace from before the log, with the renames, corrections and overlapping uploads that its release allowed."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from sayso.server.accounts import keys
from sayso.server.workspace.models import TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import log, search, writing
from sayso.server.workspace.uploads import uploads
from tests.server.projects import add_rows

pytestmark = pytest.mark.database

FIRST = [("workspace", "0001_initial"), ("pages", "0001_initial")]


def _store_as_the_first_release_did(apps):
    project = apps.get_model("workspace", "Project").objects.create(
        name="shop",
        task="review",
        labels=["poor", "1"],
        categories=["size", "price"],
        renamed_labels={"-1": "poor", "-2": "1"},
        renamed_categories={"fit": "size"},
        preferences={"insights": {"bad": ["1"], "good": ["-1"], "by": "product"}},
    )
    first, second = (project.uploads.create(name=name, status="applied", applied=timezone.now()) for name in "ab")

    def row(text, split, labels, upload=first, **fields):
        made = project.rows.create(
            upload=upload, split=split, **writing._fields(text, {"Date": "25/03/2026"}), **fields
        )
        for category, label in labels.items():
            made.labels.create(project=project, category=category, label=label)
        return made

    row("Corrected", "test", {"size": "1"}, corrected=["size", "price"], unknown=["price"])
    changed = row("Changed by the second", "test", {"size": "1", "price": "1"})
    before = {"text": "Changed", "columns": {}, "split": "train", "labels": [["fit", "-1"]], "unknown": ["price"]}
    second.changes.create(row=changed, before=before)
    row("Added by the second", "train", {"price": "poor"}, upload=second)
    row("Kept from the API, then labelled", "train", {}, upload=None, corrected=["size"], unknown=["price"])
    row("Unlabelled", "unlabelled", {})
    project.versions.create(
        number=1, task="review", stored_schema={"labels": ["-1", "1"], "categories": ["fit", "gone"]}
    )
    project.keys.create(role="owner", digest=keys.hashed("sayso_old"))


@pytest.mark.django_db(transaction=True)
def test_it_opens_whole_and_its_uploads_can_still_be_undone():
    executor = MigrationExecutor(connection)
    latest = executor.loader.graph.leaf_nodes()
    executor.migrate(FIRST[:1])
    try:
        _store_as_the_first_release_did(executor.loader.project_state(FIRST).apps)
    finally:
        MigrationExecutor(connection).migrate(latest)
    project = projects.named("shop")

    def rows():
        project.refresh_from_db()
        return [
            (one.text, one.split, dict(one.labels), one.unknown)
            for one in search.all_entries(project, search.RowFilter())
        ]

    stored = rows()
    assert [row[1:] for row in stored] == [
        ("test", {"size": "1"}, {"price"}),
        ("test", {"size": "1", "price": "1"}, set()),
        ("train", {"price": "poor"}, set()),
        ("train", {}, {"price"}),
        ("unlabelled", {}, {"size", "price"}),
    ]
    with projects.locked(project):
        writing.store_cells(project, log.Log(project).cells(list(project.rows.values_list("id", flat=True))))
    assert rows() == stored and not project.rows.exclude(revision=0).exists(), "the log adds up to what was stored"
    assert (project.vocabulary.tones, project.columns) == ({"poor": "good", "1": "bad"}, ["Date"])
    assert project.labels == ["poor", "1"]
    version = project.versions.get()
    assert [version.key_now(TermKind.CATEGORY, name) for name in ("fit", "gone")] == ["size", None]
    assert (keys.authenticate("sayso_old").made_by, keys.without_a_maker(project)) == (None, 1)

    kept = add_rows(project, "text,fit", ("Corrected", "-1"))
    assert kept.result.effects.cells == {"correction": 1}
    uploads.undo(project.uploads.get(name="b"))
    assert rows() == [stored[0], ("Changed", "train", {"size": "poor"}, {"price"}), *stored[3:]]
