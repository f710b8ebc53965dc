"""Pages are drawn with the reports' Jinja environment, so that both use the same fragments."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any
from urllib.parse import urlencode

from django.contrib.messages import get_messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.templatetags.static import static
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django_htmx.jinja import htmx_script
from jinja2 import ChoiceLoader, Environment, PackageLoader, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from sayso.report import confusion, fragments, rendering, verdicts, wording
from sayso.report.evidence import highlighted
from sayso.schema import NONE, Answer, Evidence, Prediction
from sayso.server import limits
from sayso.server.accounts.access import allows
from sayso.server.pages.table import PAGE_SIZE, strongest_evidence, table_for
from sayso.server.pages.wording import explained, with_buttons
from sayso.server.workspace.insights.checking import is_tracked
from sayso.server.workspace.models import Project, Role
from sayso.server.workspace.rows.terms import names_stamp
from sayso.server.workspace.versions.versions import labels_to_measure


def render(request: HttpRequest, template: str, /, *, status: int = 200, **values: Any) -> HttpResponse:
    values = {"request": request, "messages": get_messages(request), **values}
    response = HttpResponse(_environment().get_template(f"pages/{template}.html").render(values), status=status)
    # Pages hold people's texts, and now and then a new key.
    add_never_cache_headers(response)
    return response


def render_project(request: HttpRequest, project: Project, template: str, /, **values: Any) -> HttpResponse:
    """`project` is as the guard gave it, with the reader's role."""
    shared: dict[str, Any] = {
        "project": project,
        "may_edit": allows(project.role, Role.EDITOR),
        "may_manage": allows(project.role, Role.OWNER),
        "deployed": project.deployed_number,
        "labels_to_measure": labels_to_measure(project, project.deployed_id),
    }
    return render(request, template, **shared, **values)


def macro(request: HttpRequest, template: str, name: str, /, *arguments: Any) -> Markup:
    """A piece of a page, for a report's fragment to hold."""
    module = _environment().get_template(f"pages/{template}.html").make_module({"request": request})
    return Markup(getattr(module, name)(*arguments))


def url(name: str, /, *args: object, **query: object) -> str:
    """The path of a route, with the query parameters that are not blank."""
    return reverse(name, args=args, query={key: value for key, value in query.items() if value not in (None, "")})


def _moment(when: datetime) -> Markup:
    """app.js rewrites it in the reader's own time zone."""
    return Markup('<time datetime="{}">{}</time>').format(
        when.isoformat(timespec="seconds"), f"{when.day} {when:%b %Y, %H:%M} UTC"
    )


@pass_context
def _csrf_field(context: Context) -> Markup:
    return Markup('<input type="hidden" name="csrfmiddlewaretoken" value="{}">').format(get_token(context["request"]))


@cache
def _environment() -> Environment:
    loader = ChoiceLoader([PackageLoader("sayso.server.pages"), PackageLoader("sayso.report")])
    jinja = rendering.environment().overlay(loader=loader)
    # An overlay shares these two with its parent.
    jinja.filters = {**jinja.filters, "moment": _moment, "explained": explained, "with_buttons": with_buttons}
    jinja.globals = {
        **jinja.globals,
        "url": url,
        "static": static,
        "htmx_script": htmx_script,
        "csrf_field": _csrf_field,
        "NONE": NONE,
        "formats": {"xlsx": "Excel", "csv": "CSV", "jsonl": "JSON Lines"},
        "limits": limits,
        "confusion": confusion,
        "fragments": fragments,
        "highlighted": highlighted,
        "strongest_evidence": strongest_evidence,
        "names_stamp": names_stamp,
        "is_tracked": is_tracked,
        "verdicts": verdicts,
        "wording": wording,
    }
    return jinja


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
