from datetime import date, datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, ConfigDict, Field

from sayso.server.accounts.invitations import public_address
from sayso.server.api.auth import EDITOR, OWNER, VIEWER
from sayso.server.api.shapes import Body, Id, JobJson, Listing, Paging, Shape, page_of
from sayso.server.api.uploads import UploadJson
from sayso.server.errors import NotFound
from sayso.server.weekly import alerts, arrivals, checks, drift, options, retraining
from sayso.server.weekly.models import Alert, AlertKind, DeliveryStatus, Webhook
from sayso.server.weekly.webhook import deliveries, messages
from sayso.server.workspace.models import Project

router = Router(tags=["every week"])


class FeedbackItem(BaseModel):
    """A text, and beside it any other fields, such as `date`, `product` or an id."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str | int | float | None] = Field(init=False)

    text: str


class Feedback(Body):
    items: list[FeedbackItem] = Field(min_length=1)
    id_column: str | None = Field(None, description="Match rows that are there already by this, and not by their text.")


class RoutineOptions(Body):
    watch: bool = Field(description="Check new texts for new issues, rises and drift as they arrive.")
    retrain_after: int | None = Field(None, description="Train and propose a version after this many new labels.")


class DriftJson(Shape):
    status: drift.DriftStatus
    message: str
    version: int | None
    texts: int
    unusual: int
    to_label: list[int] = Field(description="The ids of unusual rows with no labels, the most unusual first.")


class CheckOfTexts(Shape):
    job: JobJson
    first_day: date | None
    last_day: date | None
    texts: int
    earlier_texts: int
    raised: int = Field(description="New alerts.")
    repeated: int = Field(description="Findings that an earlier alert has told of.")
    note: str


class ProposalJson(Shape):
    version: int
    against: int | None
    verdict: Literal["better", "worse", "unclear", "not-compared"] | None = Field(description="Null until compared.")
    summary: str


class WeeklyJson(RoutineOptions):
    new_labels: int
    drift: DriftJson
    last_check: CheckOfTexts | None
    proposal: ProposalJson | None


class AttemptJson(Shape):
    created: datetime
    host: str
    status: int | None
    problem: str


class AlertJson(Shape):
    id: int
    kind: AlertKind
    created: datetime
    title: str
    message: str
    keywords: list[str]
    quotes: list[str]
    rows: list[int]
    delivery: DeliveryStatus
    next_attempt: datetime | None
    attempts: list[AttemptJson]


class WebhookAddress(Body):
    url: str


class WebhookJson(Shape):
    url: str
    secret: str = Field(description="Deliveries are signed with it, as Standard Webhooks specifies.")
    set_by: str


def _weekly(project: Project) -> dict[str, Any]:
    routine, proposal = options.routine_of(project), retraining.open_proposal(project)
    return {
        "watch": routine.watch,
        "retrain_after": routine.retrain_after,
        "new_labels": retraining.count_new_labels(routine),
        "drift": drift.measure(project),
        "last_check": project.checks.order_by("id").last(),
        "proposal": proposal
        and vars(proposal) | {"version": proposal.version.number, "verdict": proposal.verdict or None},
    }


def _alert(alert: Alert) -> dict[str, Any]:
    delivery = {"delivery": alert.delivery, "next_attempt": alert.next_attempt, "attempts": list(alert.attempts.all())}
    return messages.alert_to_dict(alert, alerts.quotes_of([alert])[0]) | delivery


def _webhook(webhook: Webhook) -> dict[str, Any]:
    return {"url": webhook.url, "secret": messages.secret_of(webhook), "set_by": webhook.set_by}


@router.post("/projects/{name}/feedback", auth=EDITOR, response={201: UploadJson})
def add_feedback(request: HttpRequest, name: str, body: Feedback) -> Any:
    """Add texts with their dates and other fields. Those that the project has already are `merged`, not `added`."""
    return arrivals.add_feedback(request.project, [item.model_dump() for item in body.items], body.id_column)


@router.get("/projects/{name}/weekly", auth=VIEWER, response=WeeklyJson)
def get_weekly(request: HttpRequest, name: str) -> Any:
    """Drift, the last check, the proposed version, and what the project does unasked."""
    return _weekly(request.project)


@router.put("/projects/{name}/weekly", auth=EDITOR, response=WeeklyJson)
def set_weekly(request: HttpRequest, name: str, body: RoutineOptions) -> Any:
    options.set_options(request.project, watch=body.watch, retrain_after=body.retrain_after)
    return _weekly(request.project)


@router.post("/projects/{name}/weekly/check", auth=EDITOR, response={202: JobJson})
def check_new_texts(request: HttpRequest, name: str) -> Any:
    """Look for new issues, rises and drift in the latest texts now."""
    return checks.start(request.project)


@router.post("/projects/{name}/weekly/label-unusual", auth=EDITOR, response={204: None})
def queue_unusual_texts(request: HttpRequest, name: str) -> None:
    """Fill the queue `label-next` with the most unusual of the latest texts."""
    drift.queue_unusual(request.project)


@router.get("/projects/{name}/alerts", auth=VIEWER, response=Listing[AlertJson])
def list_alerts(request: HttpRequest, name: str, paging: Query[Paging]) -> Any:
    return page_of(request.project.alerts.prefetch_related("attempts"), paging, _alert)


@router.post("/projects/{name}/alerts/{alert_id}/send", auth=EDITOR, response={202: AlertJson})
def send_alert(request: HttpRequest, name: str, alert_id: Id) -> Any:
    """Queue an alert that was given up, or that was raised while there was no webhook."""
    return _alert(deliveries.send_again(request.project, alert_id))


@router.get("/projects/{name}/webhook", auth=OWNER, response=WebhookJson)
def get_webhook(request: HttpRequest, name: str) -> Any:
    if (webhook := deliveries.webhook_of(request.project)) is None:
        raise NotFound("no-webhook", "{name} has no webhook.", name=name)
    return _webhook(webhook)


@router.put("/projects/{name}/webhook", auth=OWNER, response=WebhookJson)
def set_webhook(request: HttpRequest, name: str, body: WebhookAddress) -> Any:
    """Each call makes a new signing secret. The first also turns `watch` on."""
    return _webhook(deliveries.set_webhook(request.project, body.url, public_address(request, "/")))


@router.delete("/projects/{name}/webhook", auth=OWNER, response={204: None})
def remove_webhook(request: HttpRequest, name: str) -> None:
    deliveries.remove_webhook(request.project)


@router.post("/projects/{name}/webhook/test", auth=OWNER, response={202: AlertJson})
def send_test_alert(request: HttpRequest, name: str) -> Any:
    return _alert(deliveries.send_test(request.project))
