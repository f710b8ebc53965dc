"""A project's webhook, and the table of alerts as the queue of what to send to it."""

import re
from datetime import timedelta
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from sayso.errors import SaysoError
from sayso.server.errors import Conflict
from sayso.server.weekly import alerts
from sayso.server.weekly.models import Alert, AlertKind, DeliveryStatus, Routine, Webhook
from sayso.server.weekly.webhook import addresses, messages, posting
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import Project
from sayso.server.workspace.projects import projects
from sayso.server.workspace.storage import storable

# The wait after each failure: a day in all.
RETRY_SECONDS = (5, 30, 120, 600, 3_600, 3 * 3_600, 8 * 3_600, 12 * 3_600)
_PASSING = (408, 409, 425, 429)  # any other refusal would only be repeated
PATIENCE_SECONDS = posting.MOST_ADDRESSES * posting.CONNECT_SECONDS + posting.ANSWER_SECONDS
# If a server dies while it sends, another tries after this long.
_LEASE = timedelta(seconds=PATIENCE_SECONDS + 20)


def webhook_of(project: Project) -> Webhook | None:
    return Webhook.objects.filter(project=project).first()


def host_of(webhook: Webhook) -> str:
    """What may be shown to every member. The rest of the address is often a secret, as Slack's is."""
    return urlsplit(webhook.url).netloc


def set_webhook(project: Project, url: str, site: str) -> Webhook:
    """It gets a new signing secret. The first one turns on the checks, without which little would be sent."""
    addresses.read_url(url := url.strip(), _allowed())
    with projects.locked(project):
        replaced, _ = Webhook.objects.filter(project=project).delete()
        if not replaced:
            Routine.objects.update_or_create(project=project, defaults={"watch": True})
        project.alerts.filter(delivery=DeliveryStatus.WAITING, failures__gt=0).update(failures=0)
        return Webhook.objects.create(project=project, url=url, site=site.rstrip("/"), set_by=project.actor)


def remove_webhook(project: Project) -> None:
    with projects.locked(project):
        Webhook.objects.filter(project=project).delete()
        waiting = project.alerts.filter(delivery=DeliveryStatus.WAITING)
        waiting.update(delivery=DeliveryStatus.NO_WEBHOOK, next_attempt=None)


def send_test(project: Project) -> Alert:
    _require_webhook(project)
    return alerts.raise_alert(project.pk, AlertKind.TEST, "", "A test", "Alerts from this project will arrive here.")


def send_again(project: Project, alert_id: int) -> Alert:
    """One that was given up, or that was raised while there was no webhook."""
    alert = get_one(project.alerts, "alert", pk=alert_id)
    _require_webhook(project)
    unsent = project.alerts.filter(pk=alert_id, delivery__in=(DeliveryStatus.FAILED, DeliveryStatus.NO_WEBHOOK))
    if not unsent.update(delivery=DeliveryStatus.WAITING, next_attempt=timezone.now(), failures=0):
        raise Conflict("already-sent", "That alert has been delivered, or is on its way.")
    alert.refresh_from_db()
    return alert


def send_next() -> bool:
    """Try the alert that has been due for longest, and say whether there was one."""
    now = timezone.now()
    alert = Alert.objects.filter(next_attempt__lte=now).order_by("next_attempt", "id").first()
    if alert is None:
        return False
    if not Alert.objects.filter(pk=alert.pk, next_attempt=alert.next_attempt).update(next_attempt=now + _LEASE):
        return True  # another sender has it
    held = Alert.objects.filter(pk=alert.pk, next_attempt=now + _LEASE)
    if (webhook := webhook_of(alert.project)) is None:
        held.update(delivery=DeliveryStatus.NO_WEBHOOK, next_attempt=None)
        return True
    status, problem = _attempt(alert, webhook)
    may_pass = status is None or status in _PASSING or status >= 500
    with transaction.atomic():
        if not problem:
            Alert.objects.filter(pk=alert.pk).update(delivery=DeliveryStatus.DELIVERED, next_attempt=None)
        elif may_pass and alert.failures < len(RETRY_SECONDS):
            wait = timedelta(seconds=RETRY_SECONDS[alert.failures])
            held.update(failures=alert.failures + 1, next_attempt=timezone.now() + wait)
        else:
            held.update(delivery=DeliveryStatus.FAILED, next_attempt=None)
        if Alert.objects.filter(pk=alert.pk).exists():  # its project may have been deleted meanwhile
            alert.attempts.create(host=host_of(webhook), status=status, problem=problem)
    return True


def _attempt(alert: Alert, webhook: Webhook) -> tuple[int | None, str]:
    """The receiver's status if it gave one, and what went wrong if anything did."""
    body = messages.body_of(alert, alerts.quotes_of([alert])[0], webhook)
    try:
        target = addresses.read_url(webhook.url, _allowed())
        status, reason = posting.post(target, body, messages.headers_of(alert, body, webhook), _allowed())
    except SaysoError as error:
        return None, str(error)
    if 200 <= status < 300:
        return status, ""
    advice = " Redirects are not followed: set the address that it leads to." * (300 <= status < 400)
    # Every member sees the reason, and a receiver may repeat the secret parts of its address in it.
    secrets = [target.path.partition("?")[0].strip("/"), *re.findall(r"(?<==)[^&]{4,}|[^/?&=]{12,}", target.path)]
    for secret in filter(None, (*secrets, *map(unquote, secrets))):
        reason = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", "…", reason)
    said = storable(" ".join(reason.split())[:300])
    return status, f"The receiver answered {status}: {said}" if said else f"The receiver answered {status}.{advice}"


def _require_webhook(project: Project) -> None:
    if webhook_of(project) is None:
        raise Conflict("no-webhook", "{name} has no webhook. An owner can set one.", name=project.name)


def _allowed() -> list[addresses.Network]:
    return addresses.read_networks([settings.WEBHOOK_ALLOW])
