from datetime import date
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import Field

from sayso.analysis.records import to_dict
from sayso.server.api.auth import VIEWER
from sayso.server.api.shapes import Shape, as_parameter
from sayso.server.errors import Conflict
from sayso.server.workspace.versions import inferences, live_insights

router = Router(tags=["insights"])


class InsightFilter(Shape):
    by: str | None = Field(None, description="The column to compare by, such as product.")
    segment: str | None = Field(None, description="One value of that column.")
    category: str | None = None
    label: str | None = None
    period: str | None = Field(None, description="A month or a quarter, such as 2026-11 or 2026-Q4.")
    start: date | None = None
    end: date | None = None


@router.get("/projects/{name}/insights", auth=VIEWER, response=dict[str, Any])
def get_insights(request: HttpRequest, name: str, only: Query[InsightFilter]) -> Any:
    """As `sayso insights --json`, from the deployed version's answers."""
    if job := inferences.running(request.project):
        raise Conflict("still-labelling", "Job {id} is still labelling the texts. Ask again when it ends.", id=job.pk)
    corpus = live_insights.corpus_of(request.project, only.by)
    return to_dict(live_insights.insights_of(request.project, corpus, only.model_dump(mode="json")), as_parameter)
