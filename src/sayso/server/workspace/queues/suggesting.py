"""The jobs that fill the two queues."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from sayso.errors import message_to_json
from sayso.labelling.mistakes import likely_mistakes
from sayso.labelling.pick import pick, varied
from sayso.model.novelty import UNFAMILIAR
from sayso.schema import Example, Preset, Progress
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.models import Inference, Queue, QueueItem, Split, TermKind, Version
from sayso.server.workspace.projects import projects
from sayso.server.workspace.storage import chunks
from sayso.server.workspace.versions import inferences, loading, training

MOST_MISTAKES = 500
ROWS_TO_LABEL = 100  # the model learns from them before it picks more
_UNFAMILIAR_EVERY = 5  # one place in so many goes to an unfamiliar text


def fill_mistakes(job: Job) -> dict[str, Any]:
    project, notices = job.project, list[str]()
    with projects.locked(project):
        dataset, _ = training.labelled_dataset(project)
        then, revisions = project.vocabulary, dict(project.rows.filter(split=Split.TRAIN).values_list("id", "revision"))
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
        # People may have corrected, moved or deleted rows meanwhile, or renamed things.
        unchanged = {pk for pk, revision in project.rows.values_list("id", "revision") if revisions.get(pk) == revision}
        found = (
            QueueItem(
                row_id=each.example.id,
                category=then.find(TermKind.CATEGORY, each.category) if each.category else "",
                suggested=[then.find(TermKind.LABEL, label) for label in each.suggested],
                score=each.score,
            )
            for each in suspects
            if each.example.id in unchanged
        )
        items = [item for item in found if (item.row_id, item.category) not in dismissed][:MOST_MISTAKES]
        return {"rows": _replace_items(job, items), "notices": list(map(message_to_json, notices))}


def fill_label_next(job: Job) -> dict[str, Any]:
    project, version = job.project, job.version
    dismissed = project.queue_items.filter(queue=Queue.LABEL_NEXT, dismissed=True).values("row")
    pool = list(project.unlabelled.exclude(pk__in=dismissed).order_by("id").values_list("id", flat=True))
    if version:
        ids = [pool[each.row] for each in pick(loading.model_of(version), _texts(job, pool), ROWS_TO_LABEL)]
        ids = _with_unfamiliar(version, ids, pool)
        guesses = inferences.predict_rows(version, list(project.rows.filter(pk__in=ids)))
    else:
        ids, guesses = [pool[each.row] for each in varied(_texts(job, pool), ROWS_TO_LABEL)], []
    queue.reconnect()
    with projects.locked(project), queue.holding(job):
        texts = dict(project.unlabelled.filter(pk__in=ids).values_list("id", "text"))
        if version and project.deployed_id in (None, version.pk):
            inferences.store(project, version, [each for each in guesses if texts.get(each.row) == each.text])
        return {"rows": _replace_items(job, [QueueItem(row_id=row) for row in ids if row in texts]), "notices": []}


def _with_unfamiliar(version: Version, picked: list[int], pool: list[int]) -> list[int]:
    """A text of a class that has no label yet may get a confident answer, so doubt alone would never bring it up."""
    answers = Inference.objects.filter(project=version.project_id, version=version.number, novelty__gt=UNFAMILIAR)
    free = set(pool).difference(picked)
    strangest = (one for one in answers.order_by("-novelty", "row").values_list("row", "row__text") if one[0] in free)
    candidates = (Example(text, row=row) for row, text in islice(strangest, ROWS_TO_LABEL))
    mixed = list(picked)
    for turn, example in enumerate(varied(candidates, ROWS_TO_LABEL // _UNFAMILIAR_EVERY), 1):
        mixed.insert(turn * _UNFAMILIAR_EVERY - 1, example.row)
    return mixed[:ROWS_TO_LABEL]


def _texts(job: Job, ids: list[int]) -> Iterator[Example]:
    report = queue.progress_reporter(job)
    for chunk in chunks(enumerate(ids)):
        texts = dict(job.project.rows.filter(pk__in=[pk for _, pk in chunk]).values_list("id", "text"))
        yield from (Example(texts.get(pk, ""), row=position) for position, pk in chunk)
        report(Progress("Reading the unlabelled rows", chunk[-1][0] / len(ids)))


def _replace_items(job: Job, items: list[QueueItem]) -> int:
    job.project.queue_items.filter(queue=job.kind, dismissed=False).delete()
    for item in items:
        item.project, item.queue = job.project, job.kind
    return len(QueueItem.objects.bulk_create(items))
