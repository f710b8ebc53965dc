import csv
import io

import pytest
from django.core.files.base import ContentFile

from sayso.server.workspace import seeding
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import search
from sayso.server.workspace.uploads import uploads
from sayso.tables.options import ReadOptions


@pytest.fixture
def project(db):
    return projects.create_project("shop")


@pytest.fixture
def upload(project):
    """upload(header, *rows) adds a CSV. Columns are labels unless they are the text, an id or a date."""

    def add(header, *rows, split="train", task=None, id_column=None):
        content = io.StringIO()
        csv.writer(content).writerows([header.split(","), *rows])
        labels = tuple(name for name in header.split(",") if name not in ("text", "id", "date"))
        options = ReadOptions(task=task, text_column="text", label_columns=labels)
        file = ContentFile(content.getvalue().encode(), "rows.csv")
        return uploads.add_file(project, file, options, split=split, id_column=id_column)[0]

    return add


@pytest.fixture
def entries(project):
    return lambda **wanted: list(search.all_entries(project, search.RowFilter(**wanted)))


@pytest.fixture
def seeded(db, sample, review_model):
    """The sample reviews, with their model deployed."""
    return seeding.seed_project("sample", "Sample", sample, review_model)
