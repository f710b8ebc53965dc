"""Fixtures for tests that fill a project and call it in this process."""

import csv
import io

import pytest
from django.core.files.base import ContentFile

from sayso.schema import Task
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import search
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.uploads.effects import UploadOptions
from sayso.tables.options import ReadOptions

BESIDE = ("text", "id", "date", "product", "stars", "helpfulvotes", "split", "sayso:origin")


def as_csv(header, *rows):
    content = io.StringIO()
    csv.writer(content).writerows([header.split(","), *rows])
    return ContentFile(content.getvalue().encode(), "rows.csv")


def add_rows(project, header, *rows, split="train", task=None, **options):
    """Columns are labels unless they are in BESIDE. The upload has `.result`: what it did."""
    labels = tuple(name for name in header.split(",") if name.lower() not in BESIDE)
    reading = ReadOptions(
        task=task and Task(task),
        text_column="text",
        label_columns=labels,
        blank_rows="keep" if len(labels) > 1 else None,
    )
    upload, upload.result = uploads.add_file(project, as_csv(header, *rows), reading, UploadOptions(split, **options))
    return upload


@pytest.fixture
def project(db):
    return projects.create_project("shop")


@pytest.fixture
def upload(project):
    return lambda *rows, **options: add_rows(project, *rows, **options)


@pytest.fixture
def entries(project):
    def find(**wanted):
        project.refresh_from_db()
        return list(search.all_entries(project, search.RowFilter(**wanted)))

    return find


@pytest.fixture
def seeded(db, seed_sample):
    """The sample reviews, with their model deployed."""
    return seed_sample()
