"""The phrase index, stored with the rows. A job embeds only what is new, and a server keeps the index in memory."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from django.db.models import Count, Max

from sayso.analysis.collection.corpus import Corpus
from sayso.api.collection import writers_words
from sayso.api.grouping import learn_tones
from sayso.embedding.embedder import Embedder
from sayso.embedding.index import PhraseIndex
from sayso.embedding.ratings import with_known_tones
from sayso.progress import ProgressTracker
from sayso.server.errors import Conflict
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.models import IndexEntry, Project
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows.erasing import texts_erased
from sayso.server.workspace.storage import chunks
from sayso.text.sentiment_words import Tone
from sayso.text.writing import OwnWords

_ROWS_AT_ONCE = 500


def update(job: Job) -> None:
    """Give every row its entry. What is done stays done if the job is cut short."""
    project = job.project
    rows = list(project.rows.order_by("id").values_list("id", "text"))
    words, findings = writers_words([text for _, text in rows])
    aside = {position: finding.code for finding in findings for position in finding.rows}
    embedder = Embedder.for_texts([one.text for one in words if one.text])
    stored = set(project.index_entries.values_list("row", "embedder", "words", "set_aside"))
    wanted = [(pk, embedder.kind, _digest(words[at]), aside.get(at, "")) for at, (pk, _) in enumerate(rows)]
    missing = [at for at, one in enumerate(wanted) if one not in stored]
    report = ProgressTracker(1, queue.progress_reporter(job)).step("Reading the texts", 1)
    for done, part in enumerate(chunks(missing, _ROWS_AT_ONCE), 1):
        index, ids = PhraseIndex.of([words[at] for at in part], embedder), [rows[at][0] for at in part]
        queue.reconnect()
        with projects.locked(project), queue.holding(job):
            present = set(project.rows.filter(pk__in=ids).values_list("id", "text"))
            project.index_entries.filter(row__in=ids).delete()
            IndexEntry.objects.bulk_create(
                IndexEntry(row_id=pk, project=project, embedder=kind, words=own, set_aside=code, entry=index.entry(i))
                for i, (pk, kind, own, code) in enumerate(wanted[at] for at in part)
                if rows[part[i]] in present
            )
        report(min(done * _ROWS_AT_ONCE / len(missing), 1))


def index_of(project: Project, corpus: Corpus) -> PhraseIndex:
    """Of the corpus's texts, in their order. One that has no entry yet has no phrases."""
    state = project.index_entries.aggregate(count=Count("id"), last=Max("id"))
    if not state["count"]:
        raise Conflict("not-read", "The texts have not been read yet. Open the insights, and wait for them.")
    ids = tuple(one.row for one in corpus.predictions)
    return _loaded(_Source(project, (project.created, *state.values(), corpus.text_rating.tobytes()), ids, corpus))


def guard(job: Job) -> Callable[[], AbstractContextManager[None]]:
    """Call it before reading the texts, and store what quotes them inside what it gives.

    If a text has been erased meanwhile, or another job has listed issues, the job starts again.
    """
    project = job.project

    def state() -> tuple[int, int]:
        return project.erased.count(), project.issues.filter(is_question=False).count()

    @contextmanager
    def storing() -> Iterator[None]:
        queue.reconnect()
        with projects.locked(project), queue.holding(job):
            if state() == before:
                yield
                return
            queue.release(job)
        raise queue.LeaseLost

    before = state()
    project.refresh_from_db()
    return storing


@dataclass(frozen=True)
class _Source:
    """Every label makes a new corpus, and must not make the index load again."""

    project: Project
    state: tuple[Any, ...]
    ids: tuple[int, ...]
    corpus: Corpus = field(compare=False)


@lru_cache(maxsize=2)
def _loaded(source: _Source) -> PhraseIndex:
    entries, ids = source.project.index_entries, source.ids
    embedder = Embedder.of(entries.values_list("embedder", flat=True).latest("id"))
    stored = dict(entries.filter(embedder=embedder.kind).values_list("row", "entry").iterator())
    blank = PhraseIndex.of([OwnWords("")], embedder).entry(0)
    index = PhraseIndex.from_entries([bytes(stored.pop(pk, blank)) for pk in ids], embedder)
    given = dict(source.project.rows.exclude(tones=None).values_list("id", "tones"))
    tones = {at: [(a, b, Tone(tone)) for a, b, tone in given[pk]] for at, pk in enumerate(ids) if pk in given}
    return with_known_tones(learn_tones(index, source.corpus), tones)


def _digest(words: OwnWords) -> str:
    return blake2b(repr(words).encode(), digest_size=16).hexdigest()


texts_erased.connect(lambda **_: _loaded.cache_clear(), weak=False)
