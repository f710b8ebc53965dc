"""The job that sets the latest texts against the earlier ones, and raises an alert for whatever is news."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.utils import timezone

from sayso.analysis.collection.corpus import Corpus
from sayso.errors import SaysoError
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.weekly import alerts, arrivals, drift
from sayso.server.weekly.models import AlertKind, Check
from sayso.server.weekly.news import News, find_issues, find_rises
from sayso.server.weekly.window import Window, choose_window
from sayso.server.workspace.models import Project, Split
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import inferences, live_insights

_FEWEST_EARLIER = 30
_ENOUGH_UNSEEN = 100


def check_new_texts(job: Job) -> dict[str, Any]:
    project, check = job.project, Check.objects.get(job=job)
    inferences.infer_rows(job)  # a check that a person asks for may come before the texts are labelled
    project.refresh_from_db()
    corpus = live_insights.corpus_of(project)
    ids = np.array([one.row for one in corpus.predictions])
    previous = project.checks.exclude(first_row=None).order_by("id").last()
    check.first_row, check.last_row = _first_new(project, ids, previous), max(check.last_row, int(ids.max()))
    window = choose_window(ids, corpus.text_day, check.first_row, previous)
    check.first_day, check.last_day = window.first_day, window.last_day
    check.texts, check.earlier_texts = len(window.recent), len(window.earlier)
    news, check.note = _find_news(job, corpus, window)

    queue.reconnect()
    with projects.locked(project), queue.holding(job):
        if any(project.rows.filter(pk__in=one.rows).count() < len(one.rows) for one in news):
            queue.release(job)  # texts were deleted meanwhile, and their words may be in an issue's name
            return {}
        for one in news:
            if alerts.remembered(project, one.kind).filter(subject=one.subject).update(last_seen=timezone.now()):
                check.repeated += 1
            else:
                details = {"rows": one.rows, "quotes": one.quotes, "keywords": one.keywords}
                alerts.raise_alert(project.pk, one.kind, one.subject, one.title, one.message, **details)
                check.raised += 1
        check.save()
        result = {"texts": check.texts, "alerts": check.raised}
        queue.finish(job, result)
    return result


def _first_new(project: Project, ids: np.ndarray, previous: Check | None) -> int:
    arrived = int((ids > previous.last_row).sum()) if previous else 0
    if previous and not arrived and (ids >= previous.first_row).any():
        return previous.first_row
    return previous.last_row + 1 if previous and arrived >= arrivals.FEWEST_TEXTS else arrivals.start_of_latest(project)


def _find_news(job: Job, corpus: Corpus, window: Window) -> tuple[list[News], str]:
    """With a note on what could not be looked for."""
    project, note = job.project, ""
    news, explained = list[News](), set[int]()
    if len(window.earlier) < _FEWEST_EARLIER:
        note = f"New issues and rises were not looked for: that takes {_FEWEST_EARLIER} earlier texts to compare with."
    else:
        try:
            news, explained = find_issues(project, corpus, window, queue.progress_reporter(job))
        except SaysoError as error:
            note = f"New issues were not looked for. {alerts.in_plain_words(error.message)}"
        # A new issue also swells some category and looks unusual. That is one piece of news, and not three.
        news += find_rises(project, corpus, _on_equal_terms(project, corpus, window.without(explained)))
    found = drift.measure(project, without={corpus.predictions[position].row for position in explained})
    if found.status is drift.DriftStatus.DRIFTING:
        title = "The new texts are unlike the training data"
        news.append(News(AlertKind.DRIFT, str(found.version), title, found.message, list(found.to_label)))
    return news, note


def _on_equal_terms(project: Project, corpus: Corpus, window: Window) -> Window:
    """The model errs less on texts that it learnt from, so a rise is set against the others if there are enough."""
    learnt = set(project.deployed.snapshot.filter(split=Split.TRAIN).values_list("row_id", flat=True))
    unseen = [position for position in window.earlier if corpus.predictions[position].row not in learnt]
    return replace(window, earlier=unseen) if len(unseen) >= _ENOUGH_UNSEEN else window
