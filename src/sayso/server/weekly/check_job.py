"""The job that sets the latest texts against the earlier ones, and raises an alert for whatever is news."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from django.utils import timezone

from sayso.analysis.collection.corpus import Corpus
from sayso.errors import SaysoError
from sayso.groups.checks import Issue
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.weekly import alerts, arrivals, drift
from sayso.server.weekly.models import AlertKind, Check
from sayso.server.weekly.news import News, find_new
from sayso.server.weekly.rises import find_rises
from sayso.server.weekly.window import FEWEST_EARLIER, Window, choose_windows
from sayso.server.workspace.insights import analysing, indexing, live_insights, stored
from sayso.server.workspace.models import Project, Split
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import inferences

_ENOUGH_UNSEEN = 100


def check_new_texts(job: Job) -> None:
    project, check = job.project, Check.objects.get(job=job)
    inferences.infer_rows(job)  # a check that a person asks for may come before the texts are labelled
    try:
        analysing.count_issues(job, analysing.read_texts(job))
    except SaysoError as error:
        check.note = f"Issues were not looked for. {alerts.in_plain_words(error.message)}"
    storing, corpus = indexing.guard(job), live_insights.corpus_of(project)
    analysis = None if check.note else stored.last(project)
    issues = stored.issues_of(analysis, corpus) if analysis else None
    ids, texts = np.array([one.row for one in corpus.predictions]), np.flatnonzero(corpus.text_counted)
    previous = project.checks.exclude(first_row=None).order_by("id").last()
    is_new = _are_new(project, ids, previous)
    check.first_row, check.last_row = int(ids[is_new].min()), max(check.last_row, int(ids.max()))
    windows = choose_windows(ids[texts], corpus.text_day[texts], is_new[texts], arrivals.start_of_latest(project))
    windows = [replace(one, recent=texts[one.recent].tolist(), earlier=texts[one.earlier].tolist()) for one in windows]
    examined = np.concatenate([window.recent for window in windows]) if windows else texts[is_new[texts]]
    whole = Window.of(examined, np.setdiff1d(texts, examined), corpus.text_day)
    check.first_day, check.last_day = whole.first_day, whole.last_day
    check.texts, check.earlier_texts = len(whole.recent), len(whole.earlier)
    if not windows:
        fewest = FEWEST_EARLIER + arrivals.FEWEST_TEXTS
        check.note = f"New issues and rises were not looked for: that takes {fewest} texts in the project."

    told = set[tuple[str, str]]()
    # Each window's alerts are stored before the next is examined, so that an issue in both is known again.
    for news in _find_news(project, corpus, issues, windows):
        with storing():
            for one in news:
                if alerts.remembered(project, one.kind).filter(subject=one.subject).update(last_seen=timezone.now()):
                    check.repeated += (one.kind, one.subject) not in told
                else:
                    details = {"rows": one.rows, "quotes": one.quotes, "keywords": one.keywords}
                    alerts.raise_alert(project.pk, one.kind, one.subject, one.title, one.message, **details)
                    check.raised += 1
                told.add((one.kind, one.subject))
    queue.reconnect()
    with projects.locked(project), queue.holding(job):
        check.save()
        queue.finish(job, {"texts": check.texts, "alerts": check.raised})


def _are_new(project: Project, ids: np.ndarray, previous: Check | None) -> np.ndarray:
    """Those that came since the last check or, for the first, those that the model was not made from."""
    if previous:
        choices = [ids > previous.last_row, ids >= previous.first_row]
    else:
        labelled = project.deployed.snapshot.filter(split__in=(Split.TRAIN, Split.TEST))
        choices = [~np.isin(ids, list(labelled.exclude(row_id=None).values_list("row_id", flat=True)))]
    return next((is_new for is_new in choices if is_new.any()), np.ones(len(ids), bool))


def _find_news(
    project: Project, corpus: Corpus, issues: list[Issue] | None, windows: list[Window]
) -> Iterator[list[News]]:
    """That of each window, and then drift. `issues` is None if the texts could not be indexed."""
    explained = set[int]()
    for window in windows:
        news, members = ([], set()) if issues is None else find_new(project, corpus, issues, window)
        explained |= members
        # A new issue also swells some category and looks unusual. That is one piece of news, and not three.
        rest = _on_equal_terms(project, corpus, window.without(explained))
        yield news + find_rises(project, corpus, issues or (), rest)
    found = drift.measure(project, without={corpus.predictions[position].row for position in explained})
    if found.status is drift.DriftStatus.DRIFTING:
        title = "The new texts are unlike the training data"
        yield [News(AlertKind.DRIFT, str(found.version), title, found.message, list(found.to_label))]


def _on_equal_terms(project: Project, corpus: Corpus, window: Window) -> Window:
    """The model errs less on texts that it learnt from, so a rise is set against the others if there are enough."""
    learnt = set(project.deployed.snapshot.filter(split=Split.TRAIN).values_list("row_id", flat=True))
    unseen = [position for position in window.earlier if corpus.predictions[position].row not in learnt]
    return replace(window, earlier=unseen) if len(unseen) >= _ENOUGH_UNSEEN else window
