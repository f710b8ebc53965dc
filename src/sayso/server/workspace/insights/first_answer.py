"""With no version deployed, the texts are sorted by the categories' names, as `sayso insights` sorts a raw export."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sayso.groups.mentions import SCALE
from sayso.schema import Answer, Category, Evidence, Prediction, Schema, Task
from sayso.serialization import from_json, to_json
from sayso.server.workspace.insights import stored
from sayso.server.workspace.models import Analysis, Project
from sayso.server.workspace.rows.columns import ColumnReader


def applies(project: Project) -> bool:
    """Labels that are many, or on a scale of their own, are for a trained version to count."""
    if project.deployed_id or (project.task == Task.REVIEW and not set(project.labels) <= set(SCALE)):
        return False
    return 2 * project.unlabelled.count() > project.texts.count()


def is_ready(project: Project) -> bool:
    stamps = {"texts_stamp": stored.texts_stamp(project), "names_stamp": stored.names_stamp(project)}
    return Analysis.objects.filter(project=project, **stamps).exists()


def bare_rows(project: Project) -> list[Prediction]:
    read_columns, rows = ColumnReader(project), project.rows.order_by("id")
    found = rows.values_list("id", "text", "columns", "upload").iterator()
    return [Prediction(pk, text, (), columns=read_columns(cells, upload)) for pk, text, cells, upload in found]


def packed(schema: Schema, categories: Sequence[Category], predictions: Sequence[Prediction]) -> dict[str, Any]:
    def pack(answer: Answer) -> tuple[Any, ...]:
        return answer.category, answer.label, answer.confidence, [(one.start, one.end) for one in answer.evidence]

    answers = [(one.row, list(map(pack, one.labels))) for one in predictions]
    return {"schema": schema.to_dict(), "categories": list(map(to_json, categories)), "answers": answers}


def read(project: Project) -> tuple[Schema | None, list[Prediction]]:
    if not (applies(project) and is_ready(project) and (found := _stored(project))):
        return None, []
    answers = dict(found["answers"])

    def labelled(row: Prediction) -> Prediction:
        own = (
            Answer(category, label, confidence, tuple(Evidence(a, b, row.text[a:b]) for a, b in spans))
            for category, label, confidence, spans in answers[row.row]
        )
        return replace(row, labels=tuple(own), calibrated=False)

    return Schema.from_dict(found["schema"]), [labelled(row) for row in bare_rows(project) if row.row in answers]


def categories(project: Project) -> tuple[Category, ...]:
    """The project's or, until it has any, the themes that stand in for them."""
    if project.vocabulary.described or not (found := _stored(project)):
        return project.vocabulary.described
    return from_json(tuple[Category, ...], found["categories"])


def _stored(project: Project) -> dict[str, Any] | None:
    return Analysis.objects.filter(project=project).values_list("first_answer", flat=True).first()
