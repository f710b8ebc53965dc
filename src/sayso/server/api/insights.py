from datetime import date, datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from sayso.analysis.insights import Insights
from sayso.analysis.problems.issues import with_issues
from sayso.analysis.records import issue_record, to_dict
from sayso.server import limits
from sayso.server.api.auth import EDITOR, VIEWER
from sayso.server.api.categories import DescribedCategory
from sayso.server.api.shapes import Body, Id, Listing, Paging, Shape, as_parameter, page_of
from sayso.server.errors import Conflict
from sayso.server.workspace.insights import checking, live_insights, stored
from sayso.server.workspace.models import IssueCheck, Project

router = Router(tags=["insights"])


class InsightFilter(Shape):
    by: str | None = Field(None, description="The column to compare by, such as product.")
    segment: str | None = Field(None, description="One value of that column.")
    category: str | None = None
    label: str | None = None
    period: str | None = Field(None, description="A month, quarter or year, such as 2026-11, 2026-Q4 or 2026.")
    start: date | None = None
    end: date | None = None


class IssueName(Body):
    name: str = Field(description="Of an issue, or of a group under `emerging`. Anything else is taken as a question.")


class Questions(Body):
    questions: list[str] = Field(examples=[["the parcel came late"]])


class YesOrNo(Body):
    row: Id
    yes: bool


class Answers(IssueName):
    answers: list[YesOrNo] = Field(min_length=1, max_length=limits.MAX_PAGE_SIZE)


class CheckedText(Shape):
    id: int
    name: str
    row: int
    yes: bool
    who: str
    created: datetime


def _insights(project: Project, only: InsightFilter) -> Insights:
    if job := live_insights.awaited(project, only.model_dump(mode="json")):
        raise Conflict("still-labelling", "Job {id} is still labelling the texts. Ask again when it ends.", id=job.pk)
    corpus = live_insights.corpus_of(project, only.by)
    return live_insights.insights_of(project, corpus, only.model_dump(mode="json"))


def _shaped(check: IssueCheck) -> dict[str, Any]:
    return vars(check) | {"name": check.issue.name, "row": check.row_id, "yes": check.is_yes}


@router.get("/projects/{name}/insights", auth=VIEWER, response=dict[str, Any])
def get_insights(request: HttpRequest, name: str, only: Query[InsightFilter]) -> Any:
    """As `sayso insights --json`. With no version deployed, it is the first answer, which needs no labels.

    The answer is 409 while a job labels the texts. While `themes_job` is not null, that job is counting the issues and
    looking for what is new. Ask again when it has ended.
    """
    insights, job = stored.with_groups(request.project, _insights(request.project, only), only.model_dump(mode="json"))
    return to_dict(insights, as_parameter) | {"themes_job": job and job.pk}


@router.post("/projects/{name}/ask", auth=VIEWER, response=dict[str, Any])
def ask(request: HttpRequest, name: str, only: Query[InsightFilter], body: Questions) -> Any:
    """`issues` is as in `sayso ask --json`. While `themes_job` is not null, a listed issue lacks its latest answers."""
    project, insights = request.project, _insights(request.project, only)
    job = stored.recount(project, only.model_dump(mode="json"))
    insights = with_issues(insights, checking.ask(project, insights.corpus, body.questions))
    return {"issues": [issue_record(insights, one) for one in insights.issues], "themes_job": job and job.pk}


@router.post("/projects/{name}/insights/checks", auth=EDITOR, response={201: Listing[CheckedText]})
def check_texts(request: HttpRequest, name: str, body: Answers) -> Any:
    """Say whether these texts state an issue or a question. Those under its `check_next` help most."""
    checks = checking.answer(request.project, body.name, {one.row: one.yes for one in body.answers})
    return {"items": list(map(_shaped, checks)), "next": None}


@router.get("/projects/{name}/insights/checks", auth=VIEWER, response=Listing[CheckedText])
def list_checks(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    """Of several answers for one text and name, the latest holds."""
    return page_of(checking.checks_of(request.project).select_related("issue"), paging, _shaped)


@router.post("/projects/{name}/insights/checks/{check_id}/undo", auth=EDITOR, response={204: None})
def undo_check(request: HttpRequest, name: str, check_id: Id) -> None:
    """Take back an answer, and the label that it gave."""
    checking.undo(request.project, check_id)


@router.post("/projects/{name}/insights/categories", auth=EDITOR, response=DescribedCategory)
def make_issue_a_category(request: HttpRequest, name: str, only: Query[InsightFilter], body: IssueName) -> Any:
    """Its answers become labels. For a group under `emerging`, give the filters of the insights that showed it."""
    project, filters = request.project, only.model_dump(mode="json")
    insights, _ = stored.with_groups(project, _insights(project, only), filters, start=False)
    return checking.track(project, insights, body.name)
