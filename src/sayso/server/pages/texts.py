"""The texts behind a number: in a layer over the page that asked, or as a page of their own."""

from collections.abc import Mapping, Sequence
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from sayso.schema import Answer, Evidence, Prediction
from sayso.server.pages.rendering import render_project
from sayso.server.pages.table import PAGE_SIZE, table_for
from sayso.server.workspace.models import Project


def render_texts(
    request: HttpRequest,
    project: Project,
    texts: Sequence[tuple[Prediction, Sequence[Answer]]],
    *,
    heading: str,
    tab: str,
    noun: str = "text",
    columns: Sequence[str] = (),
    marks: Mapping[int, Sequence[Evidence]] | None = None,
) -> HttpResponse:
    """Each text comes with the answers that the number counted, or else has `marks` under its id."""
    return render_project(
        request,
        project,
        "texts",
        page=Paginator(texts, PAGE_SIZE).get_page(request.GET.get("page")),
        page_link=lambda number: f"{request.path}?{urlencode(request.GET.dict() | {'page': number})}",
        table=table_for(project, project.schema),
        heading=heading,
        tab=tab,
        noun=noun,
        columns=columns,
        marks=marks or {},
    )
