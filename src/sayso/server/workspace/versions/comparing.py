"""Two versions on the same rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from sayso.metrics.comparison import Comparison, compare_predictions
from sayso.schema import Example, Prediction, Schema
from sayso.server.errors import Conflict
from sayso.server.workspace.models import Split, TermKind, Version
from sayso.server.workspace.rows.reading import examples_of
from sayso.server.workspace.versions import loading, names, snapshots

MAX_COMPARED = 10_000


def compare_versions(a: Version, b: Version) -> Comparison:
    """On the project's test rows as they are now or, without any, on those that the two were tested on."""
    model_a, model_b = loading.model_of(a), loading.model_of(b)
    if a.task != b.task:
        message = "Version {a} is {task} and version {b} is {other}, so they do not compare."
        raise Conflict("other-task", message, a=a.number, task=a.task, b=b.number, other=b.task)
    rows = _test_rows(a, b)
    unseen = (row for row in rows if not model_a.has_seen(row.text) and not model_b.has_seen(row.text))
    fair = [replace(row, row=row.id or row.row) for row in unseen]  # a flipped row is reported by its id
    if not fair:
        message = "There are no test rows that neither version has learnt from. Upload some to test."
        raise Conflict("no-test-rows", message)
    left_out = len(rows) - len(fair)
    return compare_predictions(
        _present_schema(b, model_b.schema), fair, _answers(a, fair), _answers(b, fair), left_out=left_out
    )


def _test_rows(a: Version, b: Version) -> list[Example]:
    project = a.project
    rows = list(islice(examples_of(project, Split.TEST), MAX_COMPARED))
    if rows and project.task == a.task:
        return rows
    then = {
        example.text: replace(example, labels=frozenset(names.present_label(version, one) for one in example.labels))
        for version in (a, b)
        for example, _ in snapshots.tested(version)
    }
    return list(islice(then.values(), MAX_COMPARED))


def _answers(version: Version, rows: Sequence[Example]) -> list[Prediction]:
    known = {example.text: prediction for example, prediction in snapshots.tested(version)}
    missing = [row.text for row in rows if row.text not in known]
    known.update(zip(missing, loading.model_of(version).predict(missing), strict=True))
    return [names.in_present_names(version, known[row.text]) for row in rows]


def _present_schema(version: Version, schema: Schema) -> Schema:
    def present(kind: TermKind, learnt: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names.present_name(version, kind, name) for name in learnt))

    labels, categories = present(TermKind.LABEL, schema.labels), present(TermKind.CATEGORY, schema.categories)
    return replace(schema, labels=labels, categories=categories)
