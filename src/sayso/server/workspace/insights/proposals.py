"""Categories proposed from the project's texts, which a person edits before any of them is added."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from django.db.models import Q

from sayso.analysis.collection.corpus import Corpus
from sayso.api.grouping import are_reviews
from sayso.embedding.index import PhraseIndex
from sayso.errors import SaysoError
from sayso.groups.themes import find_themes
from sayso.schema import Category, Task, text_key
from sayso.serialization import from_json, to_json
from sayso.server.errors import Conflict
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job, JobStatus
from sayso.server.workspace.insights import indexing, live_insights, stored
from sayso.server.workspace.models import Project
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import terms
from sayso.server.workspace.storage import storable
from sayso.server.workspace.versions import from_names

KIND = "discover"
MOST_EXAMPLES = 20
LONGEST_DESCRIPTION = 1000  # and the longest example


@dataclass(frozen=True)
class ProposedCategory:
    name: str
    description: str
    examples: tuple[str, ...]
    size: int

    def category(self) -> Category:
        return Category(self.name, self.description, self.examples)


@dataclass(frozen=True)
class Proposal:
    task: Task
    texts: int
    unassigned: int
    categories: tuple[ProposedCategory, ...]
    decided: int = 0  # themes that are left out, as they were kept, dropped, renamed or merged before


def start(project: Project) -> Job:
    """Look for themes afresh, unless a job is doing so."""
    with projects.locked(project):
        if not project.rows.exists():
            raise Conflict("no-rows", "{name} has no texts to look through. Upload some.", name=project.name)
        job = latest_job(project)
        return job if job and job.active else queue.enqueue(KIND, project=project)


def latest_job(project: Project) -> Job | None:
    """The first answer proposes categories too."""
    answered = Q(kind=stored.KIND, status=JobStatus.DONE) & ~Q(result={})
    return project.jobs.filter(Q(kind=KIND) | answered).order_by("id").last()


def proposal_of(job: Job | None) -> Proposal | None:
    return from_json(Proposal, job.result) if job and job.status == JobStatus.DONE else None


def offered(project: Project) -> tuple[ProposedCategory, ...]:
    proposal = proposal_of(latest_job(project))
    return proposal.categories if proposal else ()


def find_categories(job: Job) -> None:
    indexing.update(job)
    project, storing = job.project, indexing.guard(job)
    corpus = live_insights.bare_corpus(project)
    proposal = propose(project, indexing.index_of(project, corpus), corpus)
    with storing():
        queue.finish(job, to_json(undecided(project, proposal)))


def propose(project: Project, index: PhraseIndex, corpus: Corpus) -> Proposal:
    is_review = project.rows.exclude(tones=None).exists() or are_reviews(index, corpus)
    found = find_themes(index, None, Task(project.task or (Task.REVIEW if is_review else Task.MULTI_CLASS)))
    proposed = (ProposedCategory(**vars(theme.category()), size=theme.size) for theme in found.themes)
    return Proposal(found.task, found.text_count, found.unassigned, tuple(proposed))


def undecided(project: Project, proposal: Proposal) -> Proposal:
    """A theme's name can change as texts come in, so it is also known by its keywords."""
    vocabulary = project.vocabulary
    decided = [(one["name"], one["description"]) for one in project.preferences.get("decided", ())]
    ever = (term for term in vocabulary.terms if term.kind is vocabulary.question_kind)
    decided += [(name, term.description) for term in ever for name in (term.name, *term.former_names)]
    known = [(text_key(name), _keywords(description)) for name, description in decided]

    def is_decided(one: ProposedCategory) -> bool:
        own = _keywords(one.description)
        return any(name == text_key(one.name) or 2 * len(own & words) > len(own) for name, words in known)

    left = tuple(one for one in proposal.categories if not is_decided(one))
    return replace(proposal, categories=left, decided=proposal.decided + len(proposal.categories) - len(left))


def remember(project: Project, themes: Iterable[ProposedCategory]) -> None:
    """These are not proposed again."""
    with projects.locked(project):
        records = ({"name": one.name, "description": one.description, "size": one.size} for one in themes)
        decided = [*project.preferences.get("decided", ()), *records]
        projects.update_project(project, preferences=project.preferences | {"decided": decided})
        if (job := latest_job(project)) and (proposal := proposal_of(job)):
            project.jobs.filter(pk=job.pk).update(result=to_json(undecided(project, proposal)))


def _keywords(description: str) -> set[str]:
    return set(filter(None, map(text_key, description.split(","))))


def adopt(project: Project, categories: Sequence[Category], task: Task | None = None) -> None:
    """Add them all or none. Those of one name become one, also with a category that the project has."""
    if not categories:
        raise SaysoError("no-categories", "No category was given. Keep one, or add your own.")
    with projects.locked(project):
        if task or not project.task:
            proposal = proposal_of(latest_job(project))
            terms.set_task(project, task or (proposal.task if proposal else Task.REVIEW))
        by_name: dict[str, list[Category]] = {text_key(category.name): [] for category in categories}
        for category in (*project.vocabulary.described, *map(_checked, categories)):
            by_name.get(text_key(category.name), []).append(category)
        terms.describe(project, list(map(_merged, by_name.values())))
        from_names.ensure_scale(project)


def _checked(category: Category) -> Category:
    if max(map(len, (category.description, *category.examples))) > LONGEST_DESCRIPTION:
        message = "The description or an example of {name} has over {limit:,} characters. Shorten it."
        raise SaysoError("description-too-long", message, name=repr(category.name[:70]), limit=LONGEST_DESCRIPTION)
    return Category(category.name, storable(category.description).strip(), tuple(map(storable, category.examples)))


def _merged(alike: Sequence[Category]) -> Category:
    """Their examples take turns, so that the first few speak for all."""
    parts = _distinct(part.strip() for category in alike for part in category.description.split(", "))
    examples = _distinct(one for turn in zip_longest(*(category.examples for category in alike)) for one in turn)
    return Category(alike[0].name, ", ".join(parts), examples[:MOST_EXAMPLES])


def _distinct(texts: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))
