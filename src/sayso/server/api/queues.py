from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from sayso.server.api.auth import EDITOR, VIEWER
from sayso.server.api.shapes import Body, Id, JobJson, Listing, Paging, RowJson, Shape
from sayso.server.workspace.queues import queues, sampling
from sayso.server.workspace.rows.exporting import entry_to_dict

router = Router(tags=["improving"])

Queue = Literal["mistakes", "label-next"]


class Item(Shape):
    id: int
    row: RowJson
    category: str | None = Field(description="Of a likely mistake in a review.")
    suggested: list[str] = Field(description="For a likely mistake, the labels that the cell should have.")


class SampleSize(Body):
    count: int | None = Field(
        default=None, description="If left out, as many as would measure the deployed version, or 100."
    )


class RandomSample(Shape):
    waiting: int
    checked: int = Field(description="Drawn at random and labelled since the last training.")


@router.post("/projects/{name}/sample", auth=EDITOR, response=RandomSample)
def draw_sample(request: HttpRequest, name: str, body: SampleSize | None = None) -> Any:
    """Draw unlabelled rows into the queue `random`. Their labels measure the model and correct the insights."""
    sampling.draw(request.project, (body or SampleSize()).count)
    return {"waiting": queues.size(request.project, "random"), "checked": sampling.checked(request.project)}


@router.post("/projects/{name}/queues/{queue}", auth=EDITOR, response={202: JobJson})
def fill_queue(request: HttpRequest, name: str, queue: Queue) -> Any:
    """Start a job that finds likely label mistakes in the training rows, or the rows most worth labelling."""
    return queues.start(request.project, queue)


@router.get("/projects/{name}/queues/{queue}", auth=VIEWER, response=Listing[Item])
def list_queue(request: HttpRequest, name: str, queue: Queue | Literal["random"], paging: Query[Paging]) -> Any:
    found = queues.waiting(request.project, queue, limit=paging.limit + 1, after=paging.after)
    items = [
        {
            "id": item.pk,
            "row": entry_to_dict(entry),
            "category": request.project.vocabulary.categories.get(item.category),
            "suggested": queues.suggestion(request.project, item),
        }
        for item, entry in found[: paging.limit]
    ]
    return {"items": items, "next": items[-1]["id"] if len(found) > len(items) else None}


@router.post("/projects/{name}/queue-items/{item_id}/accept", auth=EDITOR, response=RowJson)
def accept_item(request: HttpRequest, name: str, item_id: Id) -> Any:
    """Take the suggested labels, or for a row to label, the model's answers."""
    return entry_to_dict(queues.accept(request.project, item_id))


@router.post("/projects/{name}/queue-items/{item_id}/dismiss", auth=EDITOR, response={204: None})
def dismiss_item(request: HttpRequest, name: str, item_id: Id) -> None:
    queues.dismiss(request.project, item_id)
