"""The deployed model's answer for each row, stored apart from the confirmed labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from sayso.model.held_out import probabilities_of
from sayso.schema import NONE, Answer, Prediction, Task
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.models import Inference, InferredLabel, Project, Row, TermKind, Version
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import writing
from sayso.server.workspace.rows.columns import ColumnReader, set_apart
from sayso.server.workspace.rows.reading import entries_of, in_pages
from sayso.server.workspace.storage import chunks, digest, storable
from sayso.server.workspace.versions import loading, names

_ROWS_AT_ONCE = 500
_STORED_FLOAT = "<f2"


def running(project: Project) -> Job | None:
    return project.jobs.filter(kind="infer", status__in=queue.ACTIVE).order_by("id").first()


def stored_predictions(project: Project) -> Iterator[Prediction]:
    """Those of the deployed version alone, with each row's columns. `Prediction.row` is the row's id."""
    if project.deployed is None:
        return
    read_columns = ColumnReader(project)
    heading = cache(lambda name: set_apart(name, project.categories))  # or it would be taken for a category's labels
    for page in in_pages(project.rows.filter(inference__version=project.deployed.number)):
        for entry in entries_of(project, page):
            if entry.prediction:
                columns = read_columns(entry.columns, entry.upload)
                yield replace(entry.prediction, columns={heading(name): cell for name, cell in columns.items()})


def stored_probabilities(version: Version, ids: Sequence[int]) -> np.ndarray | None:
    """By row, and the version's questions and answers. None if any row's were not kept."""
    kept = Inference.objects.filter(project=version.project_id, version=version.number, probabilities__isnull=False)
    by_row = dict(kept.values_list("row", "probabilities").iterator())
    if not ids or not by_row.keys() >= set(ids):
        return None
    schema = loading.model_of(version).schema
    table = np.frombuffer(b"".join(by_row[row] for row in ids), _STORED_FLOAT).astype(np.float32)
    table = table.reshape(len(ids), len(schema.questions), len(schema.answers))
    # Rounding can take a sum past 1.
    return table / np.maximum(table.sum(axis=2, keepdims=True), 1)


def infer_rows(job: Job) -> None:
    project = job.project
    version = project.deployed
    if version is None or version.task != project.task:
        return
    with projects.locked(project):
        version.project = project
        if names.bind(version):  # the project has gained a name that the version answers with
            writing.forget_inferences(project.rows.values("id"))
    waiting = project.rows.exclude(inference__version=version.number)
    total, done = waiting.count(), 0
    for page in in_pages(waiting, _ROWS_AT_ONCE):
        predictions = predict_rows(version, page)
        done += len(page)
        with projects.locked(project), queue.holding(job):
            if project.deployed_id != version.pk:
                return  # that deployment has a job of its own
            texts = dict(Row.objects.filter(pk__in=[row.pk for row in page]).values_list("id", "text"))
            store(project, version, [each for each in predictions if texts.get(each.row) == each.text])
            queue.held(job).update(stage="Labelling the rows", done=done / max(total, done))


def predict_rows(version: Version, rows: Sequence[Row]) -> list[Prediction]:
    predictions = loading.model_of(version).predict([row.text for row in rows], scores=True)
    return [replace(prediction, row=row.pk) for row, prediction in zip(rows, predictions, strict=True)]


def store(project: Project, version: Version, predictions: Sequence[Prediction]) -> None:
    """`Prediction.row` is the row's id, and `scores` are there. Call it inside `projects.locked`."""
    if version.task != project.task or (schema := version.schema) is None:
        return
    version.project = project  # as it is under the lock
    for chunk in chunks(predictions):
        ids = [prediction.row for prediction in chunk]
        writing.forget_inferences(ids)
        tables = probabilities_of(schema, chunk).astype(_STORED_FLOAT)
        Inference.objects.bulk_create(
            Inference(
                row_id=each.row,
                project_id=project.pk,
                version=version.number,
                confidence=_least_sure(version, each),
                novelty=each.novelty,
                probabilities=table.tobytes(),
            )
            for each, table in zip(chunk, tables, strict=True)
        )
        InferredLabel.objects.bulk_create(label for each in chunk for label in _inferred_labels(project, version, each))
        writing.mark_disagreements(project, ids)


def add_texts(project: Project, texts: Iterable[str]) -> int:
    """Keep those that the project lacks as unlabelled rows, and say how many that was."""
    with projects.locked(project):
        added = writing.insert(project, [(storable(text), {}) for text in _new(project, texts)])
        writing.request_inferences(project)
    return len(added)


def keep_predictions(version: Version, predictions: Sequence[Prediction]) -> None:
    """The same for texts that a version has just labelled, with scores."""
    project = version.project
    by_text = {prediction.text: prediction for prediction in predictions}
    with projects.locked(project):
        texts = _new(project, by_text)
        ids = writing.insert(project, [(storable(text), {}) for text in texts])
        if version.pk == project.deployed_id or project.deployed_id is None:
            labelled = [replace(by_text[text], row=row) for text, row in zip(texts, ids, strict=True)]
            store(project, version, labelled)
        elif ids:
            writing.request_inferences(project)


def _new(project: Project, texts: Iterable[str]) -> list[str]:
    by_digest = {digest(text): text for text in texts if text.strip()}
    for chunk in chunks(list(by_digest)):
        for present in project.rows.filter(digest__in=chunk).values_list("digest", flat=True):
            by_digest.pop(present, None)
    return list(by_digest.values())


def _inferred_labels(project: Project, version: Version, prediction: Prediction) -> Iterator[InferredLabel]:
    """An answer with a label that the project lacks is kept without one, so that it does not read as NONE."""
    # After a merge, two of the model's answers may be to one question. The surer is kept.
    surest: dict[str, tuple[tuple[str, str], Answer]] = {}
    for answer in sorted(prediction.labels, key=lambda answer: -answer.confidence):
        category = version.key_now(TermKind.CATEGORY, answer.category) if answer.category else ""
        label = version.key_now(TermKind.LABEL, answer.label) or ""
        if category is not None:
            surest.setdefault(project.vocabulary.question_of(category, label), ((category, label), answer))
    for (category, label), answer in surest.values():
        yield InferredLabel(
            project_id=project.pk,
            row_id=prediction.row,
            category=category,
            label=label,
            confidence=answer.confidence,
            evidence=[[span.start, span.end] for span in answer.evidence],
        )


def _least_sure(version: Version, prediction: Prediction) -> float:
    """What is left out counts too: a doubtful NONE may be a missed complaint."""
    given = {answer.category or answer.label for answer in prediction.labels}
    left_out = [score for name, score in (prediction.scores or {}).items() if name not in given]
    chances = [answer.confidence for answer in prediction.labels]
    if version.task == Task.REVIEW:
        chances += [score[NONE] for score in left_out]
    elif version.task == Task.MULTI_LABEL:
        chances += [1 - score for score in left_out]
    return min(chances, default=1.0)
