"""Rows that have a rating and no text count for the average rating, and for nothing else."""

import pytest
from django.core.files.base import ContentFile

from sayso.analysis.records import to_dict
from sayso.api.pipeline import analyse
from sayso.server.errors import Conflict
from sayso.server.workspace.insights import live_insights
from sayso.server.workspace.projects import projects
from sayso.server.workspace.queues import queues, sampling
from sayso.server.workspace.rows import editing, erasing, exporting, search
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.versions import archives, versions
from tests.server.projects import as_csv

RATED = [(f"2026-0{1 + n % 3}-1{n % 7}", 5, "") for n in range(30)]
WRITTEN = [(f"2026-0{1 + n % 3}-1{n % 7}", 1 + n % 2, f"Far too tight, says buyer {n}") for n in range(30)]


@pytest.fixture
def rated(project, upload, review_model, run_jobs):
    upload("date,stars,text", *WRITTEN[:3], *RATED, ("", "", ""), split="unlabelled")
    versions.deploy(archives.import_folder(project, review_model))
    run_jobs()
    return project.rows.filter(text="").first().pk


def test_a_labelled_file_has_the_command_lines_average_rating(project, review_model, run_jobs, tmp_path):
    labels = [("-1", "")] * 20 + [("", "1")] * 10 + [("", "")] * 30
    file = as_csv("date,stars,text,fit,price", *(row + own for row, own in zip(WRITTEN + RATED, labels, strict=True)))
    (path := tmp_path / "rows.csv").write_bytes(file.read())
    versions.deploy(archives.import_folder(project, review_model))
    _, done = uploads.add_file(project, file)
    assert "no-text" in [one.code for one in done.findings]
    run_jobs()
    project.refresh_from_db()
    ours = to_dict(live_insights.insights_of(project, live_insights.corpus_of(project), {}))
    theirs = to_dict(analyse(path, themes=False))
    assert (ours["rows"], ours["rating_trend"]) == (30, theirs["rating_trend"])


def test_nobody_is_asked_to_label_them(project, rated, run_jobs):
    sampling.draw(project)
    queues.start(project, "label-next")
    run_jobs()
    assert [queues.size(project, queue) for queue in ("random", "label-next")] == [3, 3]
    assert editing.confirm(project, [rated]) == 0
    with pytest.raises(Conflict, match="no text"):
        editing.correct(project, rated, {"fit": "1"})


@pytest.mark.parametrize("file_format", exporting.FORMATS)
def test_they_are_matched_and_exported_as_other_rows_are(project, rated, upload, file_format):
    assert upload("date,stars,text", *WRITTEN[:3], *RATED, RATED[0], split="unlabelled").added == 1
    with exporting.export_rows(project, search.RowFilter(), file_format) as file:
        exported = ContentFile(file.read(), f"rows.{file_format}")
    assert [uploads.add_file(one, exported)[0].added for one in (project, projects.create_project("copy"))] == [0, 34]


def test_deleting_one_removes_no_file_for_having_an_empty_cell(project, rated):
    waiting = uploads.stage(project, as_csv("text,note", ("Fine", "")))
    assert erasing.erase_rows(project, [rated]).rows == 1
    assert project.uploads.filter(pk=waiting.pk).exists()


def test_a_later_export_without_a_reviews_text_does_not_erase_it(upload, entries):
    upload("id,stars,text", (1, 2, "Too tight"), (2, 1, "Too dear"), split="unlabelled")
    upload("id,stars,text", (1, 3, ""), (2, 1, "Too dear"), split="unlabelled", id_column="id")
    assert (entries()[0].text, entries()[0].columns["stars"]) == ("Too tight", "3")
