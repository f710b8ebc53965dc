"""Give stored categories and labels their keys, and stored labels their entries in the log.

A stored term's key is the name that it has now, so no row, label or queue has to be rewritten.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db import migrations

ROWS_AT_ONCE = 900
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def fill(apps: Any, schema_editor: Any) -> None:
    for project in apps.get_model("workspace", "Project").objects.all():
        _name_terms(project)
        _Log(apps, project).fill()


def _name_terms(project: Any) -> None:
    said = project.preferences.get("insights", {})
    tones = {project.renamed_labels.get(name, name): tone for tone in ("good", "bad") for name in said.pop(tone, ())}
    if {"good", "bad"} <= set(tones.values()):
        tones = dict.fromkeys(project.labels, "neutral") | tones
    kinds = [
        ("label", project.labels, project.renamed_labels),
        ("category", project.categories, project.renamed_categories),
    ]
    project.terms = [
        {
            "key": name,
            "kind": kind,
            "name": name,
            "former_names": _former_names(name, renamed),
            "tone": tones.get(name) if kind == "label" else None,
        }
        for kind, names, renamed in kinds
        for name in names
    ]
    headings: dict[str, str] = {}
    for columns in project.rows.order_by("id").values_list("columns", flat=True).iterator():
        for name in columns:
            headings.setdefault(" ".join(unicodedata.normalize("NFKC", name).casefold().split()), name)
    project.columns = list(headings.values())
    project.save()
    for version in project.versions.exclude(stored_schema=None):
        learnt = {"label": version.stored_schema["labels"], "category": version.stored_schema["categories"]}
        version.term_keys = {
            kind: {name: renamed.get(name, name) for name in learnt[kind] if renamed.get(name, name) in names}
            for kind, names, renamed in kinds
        }
        version.save(update_fields=["term_keys"])


def _former_names(name: str, renamed: dict[str, str]) -> list[str]:
    """The first gives a label its tone. Merges were stored like renames, so only a number turned into a word counts."""
    former = [old for old, present in renamed.items() if present == name]
    was_a_number = len(former) == 1 and _NUMBER.fullmatch(former[0]) and not _NUMBER.fullmatch(name)
    return former if was_a_number or not former else [name, *former]


class _Log:
    """Each upload gets an entry for each of its rows, with what the row was after it. Corrections come last."""

    def __init__(self, apps: Any, project: Any) -> None:
        self.project = project
        self.Entry, self.Label, self.Change = (
            apps.get_model("workspace", one) for one in ("LogEntry", "RowLabel", "UploadChange")
        )
        self.questions = {"review": project.categories, "multi-label": project.labels}.get(project.task, [""])
        self.renamed = project.renamed_categories if project.task == "review" else project.renamed_labels
        self.actions = {None: project.actions.create(kind="earlier", asked=self.questions)}
        for upload in project.uploads.filter(status="applied").order_by("applied"):
            self.actions[upload.pk] = project.actions.create(kind="upload", upload=upload, asked=self.questions)
            project.actions.filter(upload=upload).update(created=upload.applied)
            for kind, renamed in (("labels", project.renamed_labels), ("categories", project.renamed_categories)):
                upload.introduced[kind] = [renamed.get(name, name) for name in upload.introduced.get(kind, ())]
            upload.save()
        self.corrections = project.actions.create(kind="earlier", asked=self.questions)

    def fill(self) -> None:
        last = 0
        while rows := list(self.project.rows.filter(id__gt=last).order_by("id")[:ROWS_AT_ONCE]):
            labels, changes = defaultdict(list), defaultdict(list)
            for row, *label in self.Label.objects.filter(row__in=rows).values_list("row", "category", "label"):
                labels[row].append(label)
            for change in self.Change.objects.filter(row__in=rows).order_by("upload__applied"):
                changes[change.row_id].append(change)
            self.Entry.objects.bulk_create(
                one for row in rows for one in self.entries(row, labels[row.pk], changes[row.pk])
            )
            last = rows[-1].pk

    def entries(self, row: Any, labels: list[Any], changes: list[Any]) -> Iterator[Any]:
        now = {"text": row.text, "columns": row.columns, "split": row.split, "labels": labels, "unknown": row.unknown}
        states = [now]
        for change in reversed(changes):
            states.insert(0, self.in_present_names(change.before) if change.before else states[0])
        uploads = [row.upload_id if row.upload_id in self.actions else None, *(change.upload_id for change in changes)]
        for upload, before, after in zip(uploads, [None, *states], states, strict=False):
            if upload or after["split"] != "unlabelled":
                yield self.entry(row, self.actions[upload], before, after, self.questions)
        if corrected := [one for one in self.questions if one in row.corrected or "" in row.corrected]:
            yield self.entry(row, self.corrections, now, now, corrected)

    def entry(self, row: Any, action: Any, before: Any, after: Any, questions: list[str]) -> Any:
        unknown, asked = self.unknown(after), set(questions)
        answers: dict[str, str | None] = {self.question(*label): label[1] for label in after["labels"]}
        answers |= dict.fromkeys(unknown - self.unknown(before))
        asked -= unknown & self.unknown(before)
        is_rewritten = before and (before["text"], before["columns"]) != (after["text"], after["columns"])
        return self.Entry(
            action=action,
            row_id=row.pk,
            answers={question: label for question, label in answers.items() if question in asked},
            skipped=[question for question in self.questions if question not in asked],
            side="" if after["split"] in ("unlabelled", before and before["split"]) else after["split"],
            replaced={"text": before["text"], "columns": before["columns"]} if is_rewritten else None,
        )

    def question(self, category: str, label: str) -> str:
        return label if self.project.task == "multi-label" else category

    def unknown(self, state: Any) -> set[str]:
        return set(self.questions if state is None or state["split"] == "unlabelled" else state["unknown"])

    def in_present_names(self, state: Any) -> Any:
        project = self.project
        labels = [
            (project.renamed_categories.get(category, category or ""), project.renamed_labels.get(label, label))
            for category, label in state["labels"]
        ]
        labels = [label for label in labels if label[1] in project.labels]
        unknown = {self.renamed.get(name, name) for name in state["unknown"]} - {self.question(*one) for one in labels}
        return state | {"labels": labels, "unknown": unknown}


class Migration(migrations.Migration):
    dependencies = [("workspace", "0002_log")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
