"""Categories proposed from the project's texts, which a person edits before any of them is added."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from sayso.analysis.collection.columns import Columns
from sayso.errors import SaysoError
from sayso.schema import Category, Prediction, Task, text_key
from sayso.serialization import from_json, to_json
from sayso.server.errors import Conflict
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job, JobStatus
from sayso.server.workspace.models import Project
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import terms
from sayso.server.workspace.storage import chunks, storable
from sayso.server.workspace.themes import results
from sayso.server.workspace.versions import from_names

KIND = "discover"
_MOST_TEXTS = 20_000
MOST_EXAMPLES = 20
LONGEST_DESCRIPTION = 1000  # and the longest example


@dataclass(frozen=True)
class ProposedCategory:
    name: str
    description: str
    examples: tuple[str, ...]
    size: int  # of the texts that were read


@dataclass(frozen=True)
class Proposal:
    task: Task
    texts: int  # how many were read. A large project is sampled
    unassigned: int
    categories: tuple[ProposedCategory, ...]


def start(project: Project) -> Job:
    """Look for themes afresh, unless a job is doing so."""
    with projects.locked(project):
        if not project.rows.exists():
            raise Conflict("no-rows", "{name} has no texts to look through. Upload some.", name=project.name)
        job = latest_job(project)
        return job if job and job.active else queue.enqueue(KIND, project=project)


def latest_job(project: Project) -> Job | None:
    return project.jobs.filter(kind=KIND).order_by("id").last()


def proposal_of(job: Job | None) -> Proposal | None:
    return from_json(Proposal, job.result) if job and job.status == JobStatus.DONE else None


def find_categories(job: Job) -> None:
    from sayso.api.collection import writers_words
    from sayso.embedding.index import PhraseIndex
    from sayso.groups.themes import find_themes

    project = job.project
    stored = project.rows.order_by("id").values_list("id", "text", "columns")
    ids = from_names.sample_ids(project, _MOST_TEXTS)
    rows = [
        Prediction(pk, text, (), columns=cells)
        for part in chunks(ids)
        for pk, text, cells in stored.filter(pk__in=part)
    ]
    # Stars are a surer sign of reviews than the wording is.
    task = Task(project.task) if project.task else Task.REVIEW if Columns(rows).rating(None) else None
    found = find_themes(PhraseIndex.of(writers_words([row.text for row in rows])[0]), None, task)
    proposed = (ProposedCategory(**vars(theme.category()), size=theme.size) for theme in found.themes)
    proposal = Proposal(found.task, found.text_count, found.unassigned, tuple(proposed))
    results.finish(job, to_json(proposal), {row.row: row.text for row in rows})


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
