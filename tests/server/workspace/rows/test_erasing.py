import html
from unittest import mock

import pytest
from django.conf import settings
from django.core.files.base import ContentFile

from sayso.server.errors import NotFound
from sayso.server.workspace.rows import erasing
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.versions import labelling, training, versions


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

    assert erasing.erase_rows(seeded, [row.pk, 10**9]) == 1
    assert set(_holders(row.text)) == elsewhere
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
