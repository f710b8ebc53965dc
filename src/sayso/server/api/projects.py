from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from sayso.schema import Task
from sayso.server.accounts import access
from sayso.server.api.auth import ANY_KEY, EDITOR, OWNER, VIEWER, WORKSPACE
from sayso.server.api.paging import Listing, Paging, page_of
from sayso.server.api.shapes import Body, Shape
from sayso.server.workspace.models import Project
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import search, vocabulary

router = Router(tags=["projects"])


class NewProject(Body):
    name: str = Field(description="Letters, digits and inner hyphens. It cannot be changed.", examples=["reviews"])
    title: str = ""
    task: Task | None = Field(None, description="If left out, the first upload sets it.")


class ProjectChange(Body):
    title: str | None = None
    task: Task | None = Field(None, description="Only while the project has no labels.")
    keep_api_texts: bool | None = None


class Name(Body):
    name: str


class Rename(Body):
    old: str
    new: str = Field(description="If there is one of this name, the two are merged.")


class ProjectJson(Shape):
    name: str
    title: str
    task: Task | None
    labels: list[str]
    categories: list[str]
    rows: dict[str, int]
    deployed: int | None
    keep_api_texts: bool
    created: datetime


def _shaped(project: Project) -> dict[str, Any]:
    return {
        **{name: getattr(project, name) for name in ("name", "title", "labels", "categories", "keep_api_texts")},
        "task": project.task or None,
        "rows": search.split_sizes(project),
        "deployed": project.versions.filter(pk=project.deployed_id).values_list("number", flat=True).first(),
        "created": project.created,
    }


@router.get("/projects", auth=ANY_KEY, response=Listing[ProjectJson])
def list_projects(request: HttpRequest, paging: Query[Paging]) -> Any:
    return page_of(access.visible_projects(request.auth), paging, _shaped)


@router.post("/projects", auth=WORKSPACE, response={201: ProjectJson})
def create_project(request: HttpRequest, body: NewProject) -> Any:
    return _shaped(projects.create_project(body.name, title=body.title, task=body.task))


@router.get("/projects/{name}", auth=VIEWER, response=ProjectJson)
def get_project(request: HttpRequest, name: str) -> Any:
    return _shaped(request.project)


@router.patch("/projects/{name}", auth=OWNER, response=ProjectJson)
def change_project(request: HttpRequest, name: str, body: ProjectChange) -> Any:
    with projects.locked(request.project):
        if body.task:
            vocabulary.set_task(request.project, body.task)
        projects.update_project(request.project, **body.model_dump(exclude={"task"}, exclude_none=True))
    return _shaped(request.project)


@router.delete("/projects/{name}", auth=OWNER, response={204: None})
def delete_project(request: HttpRequest, name: str) -> None:
    """With its rows, models and keys, for good."""
    projects.delete_project(request.project)


@router.post("/projects/{name}/labels", auth=EDITOR, response=ProjectJson)
def add_label(request: HttpRequest, name: str, body: Name) -> Any:
    vocabulary.add_label(request.project, body.name)
    return _shaped(request.project)


@router.post("/projects/{name}/labels/rename", auth=EDITOR, response=ProjectJson)
def rename_label(request: HttpRequest, name: str, body: Rename) -> Any:
    vocabulary.rename_label(request.project, body.old, body.new)
    return _shaped(request.project)


@router.post("/projects/{name}/categories", auth=EDITOR, response=ProjectJson)
def add_category(request: HttpRequest, name: str, body: Name) -> Any:
    """Rows that are there already are unknown under it."""
    vocabulary.add_category(request.project, body.name)
    return _shaped(request.project)


@router.post("/projects/{name}/categories/rename", auth=EDITOR, response=ProjectJson)
def rename_category(request: HttpRequest, name: str, body: Rename) -> Any:
    vocabulary.rename_category(request.project, body.old, body.new)
    return _shaped(request.project)
