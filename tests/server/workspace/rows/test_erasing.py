import html
import sqlite3
import threading
from contextlib import closing
from unittest import mock

import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection

import sayso
from sayso.schema import Category
from sayso.server.accounts import keys
from sayso.server.errors import NotFound
from sayso.server.jobs import queue
from sayso.server.workspace import write_ahead_log
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import erasing, terms
from sayso.server.workspace.storage import digest
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.versions import inferences, labelling, training, versions
from tests.server.projects import add_rows, as_csv

pytestmark = pytest.mark.database


def _quoted_row(project, version):
    report = html.unescape((version.path / "report.html").read_text(encoding="utf-8"))
    return next(row for row in project.rows.filter(split="test") if row.text[:20] in report)


def _holders(text):
    """The files of the workspace, the database's among them, that hold the start of a text in any case."""
    files = (path for path in settings.HOME.rglob("*") if path.is_file())
    return [path for path in files if text[:20].lower().encode() in path.read_bytes().lower()]


@pytest.mark.django_db(transaction=True)
def test_no_file_holds_an_erased_text(seeded, run_jobs):
    version = versions.get_version(seeded, 1)
    row = _quoted_row(seeded, version)
    ours = {version.path / "report.html", *settings.HOME.glob("*.sqlite3*")}
    elsewhere = set(_holders(row.text)) - ours  # the files of other tests
    file = ContentFile(f'text\n"{row.text}"\n'.encode(), "texts.csv")
    uploads.stage(seeded, file)
    job = labelling.start_labelling(version, file)
    run_jobs()
    job.refresh_from_db()
    assert labelling.result_of(job)[0] in _holders(row.text)

    assert erasing.erase_rows(seeded, [row.pk, 10**9]) == erasing.Erased(1, complete=True)
    assert set(_holders(row.text)) <= elsewhere
    assert not version.snapshot.filter(text=row.text).exists()
    job.refresh_from_db()
    with pytest.raises(NotFound, match="Send it again"):
        labelling.result_of(job)


def test_a_text_erased_during_a_training_does_not_come_back(seeded, run_jobs):
    row = _quoted_row(seeded, versions.get_version(seeded, 1))
    version = training.start_training(seeded)
    train = training._train

    def train_and_erase(*arguments):
        erasing.erase_rows(seeded, [row.pk])
        return train(*arguments)

    with mock.patch.object(training, "_train", train_and_erase):
        run_jobs()
    version.refresh_from_db()
    assert version.snapshot.count() == seeded.rows.count()
    with pytest.raises(StopIteration):
        _quoted_row(seeded, version)


SECRET = 'Mrs "Q" Zyxwv of Flat 9\nwrote that the refund never came'


def _train_on_repeats(project, upload):
    """Findings quote a text that is there twice with two labels."""
    others = [(f"Ticket {n}: {words}", words) for n in range(15) for words in ("refund", "login")]
    upload("text,label", (SECRET, "refund"), (SECRET, "login"), *others)
    return training.start_training(project)


def _secret_holders():
    return _holders("zyxwv")


@pytest.mark.django_db(transaction=True)
def test_a_text_that_a_finding_quoted_is_gone_and_the_model_still_loads(project, upload, entries, run_jobs):
    version = _train_on_repeats(project, upload)
    run_jobs()
    version.refresh_from_db()
    terms.describe(project, [Category("refund", examples=("Zyxwv of Flat 9", "money back"))])
    assert {version.path / "model.json", version.path / "report.html"} <= set(_secret_holders())
    erasing.erase_rows(project, [entry.id for entry in entries(search="zyxwv")])
    version.refresh_from_db()
    assert _secret_holders() == [] and "Zyxwv" not in str(version.info)
    assert sayso.load(version.path).predict(["refund"])[0].labels
    assert project.vocabulary.described[1].examples == ("money back",)


def test_only_the_files_that_held_the_text_go(seeded, django_capture_on_commit_callbacks):
    inferences.add_texts(seeded, [SECRET])
    files = {holds: as_csv("text", ("Fine",), (SECRET if holds else "Good",)) for holds in (True, False)}
    waiting = {holds: uploads.stage(seeded, file) for holds, file in files.items()}
    jobs = {holds: labelling.start_labelling(seeded.deployed, file) for holds, file in files.items()}
    queue.claim(jobs[True], "tests/runner/claim")
    for killed in ("tmp/tmpabc.upload.csv", f"files/{'0' * 32}/input.csv", "tmp/export-abc/rows.csv"):
        (settings.HOME / killed).parent.mkdir(exist_ok=True)
        (settings.HOME / killed).write_bytes(files[True].open().read())

    with django_capture_on_commit_callbacks(execute=True):
        erasing.erase_rows(seeded, [seeded.rows.last().pk])
    assert [path for path in _secret_holders() if "sqlite" not in path.name] == []
    assert list(seeded.uploads.filter(status="preview")) == [waiting[False]]
    assert [seeded.jobs.get(pk=jobs[holds].pk).status for holds in (True, False)] == ["stopped", "queued"]
    assert uploads.path_of(waiting[False]).exists()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="the write-ahead log is SQLite's")
@pytest.mark.django_db(transaction=True)
def test_a_reader_holds_up_no_writer_and_the_caller_is_told(project, client, monkeypatch):
    monkeypatch.setattr(write_ahead_log, "PATIENCE_SECONDS", 0)
    inferences.add_texts(project, [SECRET])
    headers = {"Authorization": f"Bearer {keys.create_key(None)[1]}"}
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM workspace_row").fetchall()
        reply = client.post(
            "/api/v1/projects/shop/erase", {"ids": [project.rows.get().pk]}, "application/json", headers=headers
        )
        assert (reply.status_code, reply.json()) == (202, {"rows": 1, "complete": False})
        assert inferences.add_texts(project, ["Another"]) == 1
    [emptying] = [thread for thread in threading.enumerate() if thread.name == "erasing"]
    emptying.join()
    assert _secret_holders() == []


def test_a_deleted_text_does_not_come_back_with_its_file_unless_she_asks(project, upload, entries):
    rows = ["date,text,label", ("05/12/2026", SECRET, "refund"), ("25/12/2026", "Great!", "praise")]
    upload(*rows, ("26/12/2026", "Fine", "praise"))
    erasing.erase_rows(project, [entry.id for entry in entries()[:2]])
    again = upload(*rows, ("2027-01-09", "Great!", "praise"), ("2027-01-09", SECRET.upper(), "refund"))
    assert [(one.text, one.columns["date"]) for one in entries()] == [("Fine", "26/12/2026"), ("Great!", "2027-01-09")]
    [notice] = [one for one in again.result.findings if one.code == "deleted-texts"]
    assert "3 rows" in notice.message and "Zyxwv" not in notice.message
    assert digest(SECRET) not in project.erased.values_list("salted_hash", flat=True)
    uploads.undo(upload(*rows))
    assert upload(*rows, add_deleted_texts=True).added == 2
    assert add_rows(projects.create_project("other"), *rows).added == 2


def test_the_phrases_of_an_issue_go_with_its_last_text(project, upload, entries):
    texts = ["The Zyxwv courier was rude", "A rude zyxwv courier again", "My parcel was late"]
    upload("text,label", *((text, "delivery") for text in texts))
    theme = {"name": "zyxwv courier", "keywords": ["zyxwv courier", "parcel", "rude zyxwv"]}
    terms.describe(project, [Category("couriers", ", ".join([*theme["keywords"], "Anything about drivers"]))])
    job = queue.enqueue("themes", project=project)
    proposed = {"name": "zyxwv courier", "description": "zyxwv courier", "examples": [], "size": 2}
    project.jobs.filter(pk=job.pk).update(result={"issues": [theme], "categories": [proposed]})

    def left_after_erasing(entry):
        erasing.erase_rows(project, [entry.id])
        job.refresh_from_db()
        return job.result["issues"][0]["keywords"], project.vocabulary.described[-1].description

    assert left_after_erasing(entries()[0])[0] == theme["keywords"]
    assert left_after_erasing(entries()[0]) == (["parcel"], "parcel, Anything about drivers")
    assert "zyxwv" not in str(job.result)
