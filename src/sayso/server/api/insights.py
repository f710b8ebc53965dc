from datetime import date
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from sayso.analysis.insights import Insights
from sayso.analysis.records import to_dict
from sayso.server.api.auth import EDITOR, VIEWER
from sayso.server.api.categories import DescribedCategory
from sayso.server.api.shapes import Body, Shape, as_parameter
from sayso.server.errors import Conflict
from sayso.server.workspace.models import Project
from sayso.server.workspace.themes import live_themes
from sayso.server.workspace.versions import inferences, live_insights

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
    name: str = Field(description="Of a group under `emerging` in the insights.")


def _insights(project: Project, only: InsightFilter) -> Insights:
    if job := inferences.running(project):
        raise Conflict("still-labelling", "Job {id} is still labelling the texts. Ask again when it ends.", id=job.pk)
    corpus = live_insights.corpus_of(project, only.by)
    return live_insights.insights_of(project, corpus, only.model_dump(mode="json"))


@router.get("/projects/{name}/insights", auth=VIEWER, response=dict[str, Any])
def get_insights(request: HttpRequest, name: str, only: Query[InsightFilter]) -> Any:
    """As `sayso insights --json`, from the deployed version's answers and the confirmed labels.

    While `themes_job` is not null, that job is looking for sub-themes and new issues. Ask again when it has ended.
    """
    insights, job = live_themes.with_themes(request.project, _insights(request.project, only))
    return to_dict(insights, as_parameter) | {"themes_job": job and job.pk}


@router.post("/projects/{name}/insights/categories", auth=EDITOR, response=DescribedCategory)
def make_issue_a_category(request: HttpRequest, name: str, only: Query[InsightFilter], body: IssueName) -> Any:
    """Give the filters of the insights that showed the group. The next training answers for the category."""
    insights, _ = live_themes.with_themes(request.project, _insights(request.project, only), start=False)
    return live_themes.make_category(request.project, insights, body.name)
