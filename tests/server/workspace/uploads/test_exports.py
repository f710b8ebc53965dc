"""Any export uploads to a new project as the same rows, and to its own as no change."""

import csv
import io
import json

import pytest
from django.core.files.base import ContentFile

from sayso import SaysoError
from sayso.schema import Origin
from sayso.server.workspace.models import TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import editing, exporting, search, terms
from sayso.server.workspace.rows.search import RowFilter
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.versions import inferences
from tests.server.projects import as_csv

ROWS = {
    "review": ("fit,price", [("-1", ""), ("", "1"), ("", ""), ("1", "-1")]),
    "multi-class": ("topic", [("NONE",), ("a|b",), ("007",), ("NONE",)]),
    "multi-label": ("tags", [("bug|crash",), ("bug",), ("idea",), ("crash",)]),
}


def rows_of(project, wanted=None):
    project.refresh_from_db()
    return [
        (one.text, one.split, one.labels, one.unknown, one.origin, dict(filter(all, one.columns.items())))
        for one in search.all_entries(project, wanted or RowFilter())
    ]


def exported(project, file_format, wanted=None):
    with exporting.export_rows(project, wanted or RowFilter(), file_format) as file:
        return ContentFile(file.read(), f"export.{file_format}")


@pytest.mark.parametrize("file_format", exporting.FORMATS)
@pytest.mark.parametrize("task", ROWS)
def test_in_every_format_task_and_filter(project, upload, entries, task, file_format):
    header, labels = ROWS[task]
    rows = [(f'=Text {n}, "so"\nsaid', "AB"[n % 2], "Coat", *cells) for n, cells in enumerate(labels)]
    upload(f"text,split,product,{header}", *rows, task=task)
    kind = project.vocabulary.question_kind
    for name in ("product", "text", "split"):
        terms.add(project, kind, name)
    inferences.add_texts(project, ["Nobody has labelled this", "Picked"])
    question, answer = project.schema.questions[0], project.schema.answers[-1]
    editing.correct(project, entries()[-1].id, {question: answer}, origin=Origin.PICKED)
    editing.move(project, [entries()[1].id], "test")
    filters = [RowFilter(), RowFilter(split="test"), RowFilter(split="unlabelled"), RowFilter(search="text 2")]
    for number, wanted in enumerate(filters):
        copy, before = projects.create_project(f"copy-{number}"), rows_of(project)
        uploads.add_file(copy, exported(project, file_format, wanted))
        assert rows_of(copy) == rows_of(project, wanted)
        assert copy.schema == project.schema
        _, again = uploads.add_file(project, exported(project, file_format, wanted))
        assert (rows_of(project), again.effects.added, again.findings) == (before, 0, [])


@pytest.mark.parametrize("file_format", exporting.FORMATS)
def test_a_models_guesses_do_not_become_labels(seeded, project, entries, run_jobs, file_format):
    inferences.add_texts(seeded, ["Far too tight.", "It came a week late."])
    run_jobs()
    uploads.add_file(project, exported(seeded, file_format, RowFilter(split="unlabelled")))
    assert [(one.split, one.labels) for one in entries()] == [("unlabelled", set())] * 2


def test_an_edit_in_an_export_is_taken(project, upload, entries):
    upload("text,fit,price", ("Too small", "-1", "1"), ("A bargain", "", "1"))
    inferences.add_texts(project, ["New"])
    content = exported(project, "csv").read().replace(b"-1,1,train", b"1,NONE,train").replace(b"New,,", b"New,-1,?")
    uploads.add_file(project, ContentFile(content, "edited.csv"))
    assert [(one.labels, one.unknown) for one in entries()[::2]] == [
        ({("fit", "1")}, set()),
        ({("fit", "-1")}, {"price"}),
    ]


def test_json_lines_of_an_earlier_release_keep_their_unknown_cells(project, upload, entries):
    upload("text,fit,price", ("Too small", "-1", "1"), ("A bargain", "", "1"))
    terms.add(project, TermKind.CATEGORY, "colour")
    lines = [json.loads(line) for line in exported(project, "jsonl")]
    earlier = "\n".join(
        json.dumps({key: one[key] for key in one.keys() - {"task", "schema", "origin"}}) for one in lines
    )
    copy = projects.create_project("copy")
    uploads.add_file(copy, ContentFile(earlier.encode(), "earlier.jsonl"))
    assert rows_of(copy) == rows_of(project)
    with pytest.raises(SaysoError, match="line 3"):
        uploads.add_file(copy, ContentFile(f'{earlier}\n{{"text": "x", "labels": []}}'.encode(), "damaged.jsonl"))


def rearranged(project, change):
    """`change` takes and gives the export's columns, each a list that starts with its heading."""
    rows = csv.reader(io.StringIO(exported(project, "csv").read().decode("utf-8-sig")))
    header, *rows = zip(*change(list(map(list, zip(*rows, strict=True)))), strict=True)
    return as_csv(",".join(header), *rows)


def without(heading):
    return lambda columns: [column for column in columns if column[0] != heading]


def with_note(columns):
    after = [column[0] for column in columns].index("text") + 1
    return [*columns[:after], ["note", *(f"ask {n}" for n in range(len(columns[0]) - 1))], *columns[after:]]


IN_EXCEL = {
    "a note after the text": with_note,
    "columns reversed": lambda columns: columns[::-1],
    "rows reversed": lambda columns: [[column[0], *column[:0:-1]] for column in columns],
    "first row deleted": lambda columns: with_note([[column[0], *column[2:]] for column in columns])[::-1],
    "split deleted": lambda columns: without("split")(with_note(columns)),
    "task deleted": lambda columns: without("sayso:task")(with_note(columns)),
    "as an earlier release wrote it": lambda columns: without("sayso:label_columns")(with_note(columns))[::-1],
}


@pytest.mark.parametrize("change", IN_EXCEL)
@pytest.mark.parametrize("task", ROWS)
def test_rearranging_an_export_changes_no_label(project, upload, task, change):
    def labels_of(project):
        return {text: (labels, unknown) for text, _, labels, unknown, *_ in rows_of(project)}

    header, labels = ROWS[task]
    upload(f"stars,text,{header}", *(("1", f"Text {n}", *cells) for n, cells in enumerate(labels)), task=task)
    before, copy = labels_of(project), projects.create_project("copy", task=task)
    for target in (copy, project):
        uploads.add_file(target, rearranged(project, IN_EXCEL[change]))
        assert labels_of(target).items() <= before.items() and len(labels_of(target)) >= 3
        assert (set(target.categories), set(target.labels)) == (set(project.categories), set(project.labels))


@pytest.mark.parametrize("task", ROWS)
def test_deleting_a_column_of_labels_erases_none(project, upload, task):
    header, labels = ROWS[task]
    upload(f"text,{header}", *((f"Text {n}", *cells) for n, cells in enumerate(labels)), task=task)
    before = [row[:4] for row in rows_of(project)]
    uploads.add_file(project, rearranged(project, lambda columns: without(header.split(",")[0])(with_note(columns))))
    assert [row[:4] for row in rows_of(project)] == before
