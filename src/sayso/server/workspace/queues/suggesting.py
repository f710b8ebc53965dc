"""The jobs that fill the two queues."""

from collections.abc import Iterator
from typing import Any

from sayso.labelling.mistakes import likely_mistakes
from sayso.labelling.pick import pick, varied
from sayso.schema import Example, Preset, Progress
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.models import Queue, QueueItem, Split
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows.reading import examples_of, in_pages
from sayso.server.workspace.versions import inferences, loading, training

MOST_MISTAKES = 500
ROWS_TO_LABEL = 100  # the model learns from them before it picks more


def fill_mistakes(job: Job) -> dict[str, Any]:
    project, notices = job.project, list[str]()
    with projects.locked(project):
        dataset, _ = training.labelled_dataset(project)
    suspects = likely_mistakes(
        dataset.schema,
        dataset.examples,
        encoder=training.default_preset() is not Preset.FAST,
        progress=queue.progress_reporter(job),
        notify=notices.append,
    )
    queue.reconnect()
    with projects.locked(project), queue.holding(job):
        dismissed = set(project.queue_items.filter(queue=Queue.MISTAKES, dismissed=True).values_list("row", "category"))
        suspects = [each for each in suspects if (each.example.row, each.category or "") not in dismissed]
        suspects = suspects[:MOST_MISTAKES]
        # People may have corrected, moved or deleted rows meanwhile.
        rows = project.rows.filter(pk__in=[each.example.row for each in suspects], split=Split.TRAIN)
        labels_now = {example.row: example.labels for example in examples_of(rows)}
        items = [
            QueueItem(row_id=each.example.row, category=each.category or "", suggested=each.suggested, score=each.score)
            for each in suspects
            if labels_now.get(each.example.row) == each.example.labels
        ]
        return {"rows": _replace_items(job, items), "notices": notices}


def fill_label_next(job: Job) -> dict[str, Any]:
    project, version = job.project, job.version
    if version:
        ids = [each.row for each in pick(loading.model_of(version), _pool(job), ROWS_TO_LABEL)]
        guesses = inferences.predict_rows(version, list(project.rows.filter(pk__in=ids)))
    else:
        ids, guesses = [each.row for each in varied(_pool(job), ROWS_TO_LABEL)], []
    queue.reconnect()
    with projects.locked(project), queue.holding(job):
        texts = dict(project.rows.filter(pk__in=ids, split=Split.UNLABELLED).values_list("id", "text"))
        if version and project.deployed_id in (None, version.pk):
            inferences.store(project, version, [each for each in guesses if texts.get(each.row) == each.text])
        return {"rows": _replace_items(job, [QueueItem(row_id=row) for row in ids if row in texts]), "notices": []}


def _pool(job: Job) -> Iterator[Example]:
    dismissed = job.project.queue_items.filter(queue=Queue.LABEL_NEXT, dismissed=True).values("row")
    rows = job.project.rows.filter(split=Split.UNLABELLED).exclude(pk__in=dismissed)
    report, total, done = queue.progress_reporter(job), rows.count(), 0
    for page in in_pages(rows):
        yield from (Example(row.text, row=row.pk) for row in page)
        done += len(page)
        report(Progress("Reading the unlabelled rows", done / max(total, done)))


def _replace_items(job: Job, items: list[QueueItem]) -> int:
    job.project.queue_items.filter(queue=job.kind, dismissed=False).delete()
    for item in items:
        item.project, item.queue = job.project, job.kind
    return len(QueueItem.objects.bulk_create(items))
