"""What new feedback has brought: alerts, drift and a proposed version, and where alerts are sent."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from sayso.server.accounts.invitations import public_address
from sayso.server.pages import forms
from sayso.server.pages.guard import action, go_back, page
from sayso.server.pages.rendering import render_project
from sayso.server.weekly import alerts, checks, drift, options, retraining
from sayso.server.weekly.webhook import deliveries, messages
from sayso.server.weekly.window import days_name
from sayso.server.workspace.models import Project, Role
from sayso.server.workspace.versions import inferences

_ALERTS_ON_A_PAGE, _CHECKS_SHOWN, _UNUSUAL_SHOWN = 20, 8, 5


@page("weekly", "weekly", Role.VIEWER)
def weekly(request: HttpRequest, project: Project) -> HttpResponse:
    before = forms.read(request, before=forms.number())["before"]
    listed = project.alerts.filter(pk__lt=before) if before else project.alerts
    found = list(listed.prefetch_related("attempts").order_by("-id")[: _ALERTS_ON_A_PAGE + 1])
    shown = found[:_ALERTS_ON_A_PAGE]
    routine, measured, webhook = options.routine_of(project), drift.measure(project), deliveries.webhook_of(project)
    return render_project(
        request,
        project,
        "weekly",
        routine=routine,
        alerts=list(zip(shown, alerts.quotes_of(shown), strict=True)),
        older=shown[-1].pk if len(found) > len(shown) else None,
        checks=project.checks.select_related("job").order_by("-id")[:_CHECKS_SHOWN],
        days_name=days_name,
        job=checks.running(project) or inferences.running(project),
        drift=measured,
        unusual=drift.rows_to_label(project, measured, _UNUSUAL_SHOWN),
        new_labels=retraining.count_new_labels(routine),
        fewest_labels=options.FEWEST_NEW_LABELS,
        proposal=retraining.open_proposal(project),
        webhook=webhook,
        host=webhook and deliveries.host_of(webhook),
        signing_secret=messages.secret_of(webhook) if webhook and project.role == Role.OWNER else None,
    )


@action("weekly/check", "check-now", Role.EDITOR)
def check_now(request: HttpRequest, project: Project) -> HttpResponse:
    checks.start(project)
    return go_back(request)


@action("weekly/options", "weekly-options", Role.EDITOR)
def save_options(request: HttpRequest, project: Project) -> HttpResponse:
    options.set_options(project, **forms.read(request, watch=forms.switch(), retrain_after=forms.number()))
    return go_back(request, "Saved.")


@action("weekly/label-unusual", "label-unusual", Role.EDITOR)
def label_unusual(request: HttpRequest, project: Project) -> HttpResponse:
    drift.queue_unusual(project)
    return redirect("label-next", project.name)


@action("weekly/alerts/<int:alert>/send", "send-alert", Role.EDITOR)
def send_again(request: HttpRequest, project: Project, alert: int) -> HttpResponse:
    deliveries.send_again(project, alert)
    return go_back(request, "The alert is on its way.")


@action("settings/webhook", "set-webhook", Role.OWNER)
def set_webhook(request: HttpRequest, project: Project) -> HttpResponse:
    address = forms.read(request, address=forms.text(required=True))["address"]
    deliveries.set_webhook(project, address, public_address(request, "/"))
    return go_back(request, "Saved. Send a test to see that alerts arrive.")


@action("settings/webhook/remove", "remove-webhook", Role.OWNER)
def remove_webhook(request: HttpRequest, project: Project) -> HttpResponse:
    deliveries.remove_webhook(project)
    return go_back(request, "Alerts are no longer sent. They still show on this page.")


@action("settings/webhook/test", "test-webhook", Role.OWNER)
def send_test(request: HttpRequest, project: Project) -> HttpResponse:
    deliveries.send_test(project)
    return go_back(request, "A test is on its way. The list of alerts shows whether it arrived.")
