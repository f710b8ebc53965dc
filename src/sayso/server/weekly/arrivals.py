"""New feedback: adding it, and telling which texts are the latest."""

import json
from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.core.files.base import ContentFile
from django.db.models import Max, Min

from sayso.server.request_size import check_size
from sayso.server.workspace.models import Project, Row, Split, Upload
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.uploads.effects import UploadOptions
from sayso.tables.options import ReadOptions

WEEK = timedelta(days=7)
FEWEST_TEXTS = 20  # fewer show little, and wait for more


def add_feedback(project: Project, records: Sequence[Mapping[str, object]], id_column: str | None = None) -> Upload:
    """Each record has a `text`. They are matched with the project's rows as a file's are, and can be undone as one."""
    check_size([str(record["text"]) for record in records])
    file = ContentFile("\n".join(map(json.dumps, records)).encode(), "feedback.jsonl")
    options = UploadOptions(Split.UNLABELLED, id_column=id_column)
    return uploads.add_file(project, file, ReadOptions(text_column="text"), options)[0]


def newest_row(project: Project) -> Row | None:
    return project.rows.only("created", "upload", "project").order_by("id").last()


def start_of_latest(project: Project) -> int:
    """The id of the first row of the last upload or, where texts come a few at a time, of their last week."""
    if (newest := newest_row(project)) is None:
        return 0
    if newest.upload and newest.upload.added >= FEWEST_TEXTS:
        return newest.upload.rows.aggregate(first=Min("id"))["first"]
    labelled_uploads = project.rows.filter(upload__isnull=False).exclude(upload__split=Split.UNLABELLED)
    after = labelled_uploads.aggregate(last=Max("id"))["last"] or 0
    recent = project.rows.filter(id__gt=after, created__gt=newest.created - WEEK)
    return recent.aggregate(first=Min("id"))["first"] or newest.pk
