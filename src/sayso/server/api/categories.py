from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import Field

from sayso.schema import MAX_CATEGORIES, Category, Task
from sayso.server.api.auth import EDITOR, VIEWER
from sayso.server.api.shapes import Body, JobJson, Shape
from sayso.server.workspace.insights import proposals
from sayso.server.workspace.models import Project
from sayso.server.workspace.projects import projects

router = Router(tags=["projects"])


class DescribedCategory(Shape):
    name: str
    description: str = ""
    examples: list[str] = Field([], description="Phrases or texts that are about it.")


class DescribedCategories(Body):
    categories: list[DescribedCategory] = Field(
        max_length=10 * MAX_CATEGORIES, description="In a classifier, these are its labels."
    )
    task: Task | None = Field(None, description="Only while the project has no labels.")


class ChosenCategories(DescribedCategories):
    dropped: list[str] = Field([], description="Proposed names that were dropped, renamed or merged. None comes again.")


def _shaped(project: Project) -> dict[str, Any]:
    return {"categories": project.vocabulary.described, "task": project.task or None}


@router.post("/projects/{name}/discover", auth=EDITOR, response={202: JobJson})
def discover_categories(request: HttpRequest, name: str) -> Any:
    """Start a job that proposes categories from the texts. Its `result` has them, and nothing is added yet.

    Those that the project has or had, or that were dropped, are left out.
    """
    return proposals.start(request.project)


@router.get("/projects/{name}/descriptions", auth=VIEWER, response=DescribedCategories)
def get_descriptions(request: HttpRequest, name: str) -> Any:
    """The categories, with what a model that starts from their names is told."""
    return _shaped(request.project)


@router.post("/projects/{name}/descriptions", auth=EDITOR, response=DescribedCategories)
def describe_categories(request: HttpRequest, name: str, body: ChosenCategories) -> Any:
    """Add categories. Those of one name are joined, also with one that the project has."""
    given = [Category(one.name, one.description, tuple(one.examples)) for one in body.categories]
    with projects.locked(project := request.project):
        if given or not body.dropped:
            proposals.adopt(project, given, body.task)
        proposals.remember(project, [one for one in proposals.offered(project) if one.name in body.dropped])
    return _shaped(request.project)
