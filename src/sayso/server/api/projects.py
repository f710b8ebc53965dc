from datetime import datetime
from functools import partial
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from sayso.schema import Task
from sayso.server.accounts import access
from sayso.server.api.auth import ANY_KEY, EDITOR, OWNER, VIEWER, WORKSPACE
from sayso.server.api.shapes import Body, Listing, Paging, Shape, page_of
from sayso.server.workspace.models import Project, TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import search, terms
from sayso.server.workspace.rows.cells import Keep
from sayso.text.sentiment_words import Tone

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
    keep: Keep | None = Field(None, description="In a merge, whose label stays where a text has one under both.")


class LabelTone(Name):
    tone: Tone | None = Field(description="Null goes back to what the label's name suggests.")


class ProjectJson(Shape):
    name: str
    title: str
    task: Task | None
    labels: list[str]
    categories: list[str]
    tones: dict[str, Tone]
    rows: dict[str, int]
    deployed: int | None
    keep_api_texts: bool
    created: datetime


def _shaped(project: Project) -> dict[str, Any]:
    return {
        **{name: getattr(project, name) for name in ("name", "title", "labels", "categories", "keep_api_texts")},
        "task": project.task or None,
        "tones": project.vocabulary.tones,
        "rows": search.split_sizes(project),
        "deployed": project.deployed_number,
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
            terms.set_task(request.project, body.task)
        projects.update_project(request.project, **body.model_dump(exclude={"task"}, exclude_none=True))
    return _shaped(request.project)


@router.delete("/projects/{name}", auth=OWNER, response={204: None})
def delete_project(request: HttpRequest, name: str) -> None:
    """With its rows, models and keys, for good."""
    projects.delete_project(request.project)


@router.post("/projects/{name}/labels/tone", auth=EDITOR, response=ProjectJson)
def set_tone(request: HttpRequest, name: str, body: LabelTone) -> Any:
    """Say whether a label is good news, bad news or neither."""
    terms.update(request.project, TermKind.LABEL, body.name, tone=body.tone)
    return _shaped(request.project)


def _add_routes(kind: TermKind, plural: str) -> None:
    post, path = partial(router.post, auth=EDITOR, response=ProjectJson), f"/projects/{{name}}/{plural}"

    @post(path, operation_id=f"add_{kind}", summary=f"Add {kind.title()}")
    def add(request: HttpRequest, name: str, body: Name) -> Any:
        """Rows that are there already are unknown under a new category."""
        terms.add(request.project, kind, body.name)
        return _shaped(request.project)

    @post(f"{path}/rename", operation_id=f"rename_{kind}", summary=f"Rename {kind.title()}")
    def rename(request: HttpRequest, name: str, body: Rename) -> Any:
        with projects.locked(project := request.project):
            taken = project.vocabulary.find(kind, body.new.strip(), former=False)
            if taken in (None, terms.named(project, kind, body.old).key):
                terms.rename(project, kind, body.old, body.new)
            else:
                terms.merge(project, kind, body.old, body.new.strip(), body.keep)
        return _shaped(project)

    @post(f"{path}/delete", operation_id=f"delete_{kind}", summary=f"Delete {kind.title()}")
    def delete(request: HttpRequest, name: str, body: Name) -> Any:
        """A category goes with the labels under it. Cells that had a label become unknown. It can be undone."""
        terms.merge(request.project, kind, body.name, None)
        return _shaped(request.project)


_add_routes(TermKind.LABEL, "labels")
_add_routes(TermKind.CATEGORY, "categories")
