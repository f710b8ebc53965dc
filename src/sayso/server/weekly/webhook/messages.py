"""What a receiver gets: JSON that Slack can show as it is, signed as the Standard Webhooks specification says."""

import base64
import hmac
import html
import json
import time
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.crypto import salted_hmac

from sayso.server.weekly.models import Alert, Webhook


def secret_of(webhook: Webhook) -> str:
    return "whsec_" + base64.b64encode(_key(webhook)).decode()


def alert_to_dict(alert: Alert, quotes: Sequence[str]) -> dict[str, Any]:
    return {
        "id": alert.pk,
        "kind": alert.kind,
        "created": alert.created.isoformat(timespec="seconds"),
        "title": alert.title,
        "message": alert.message,
        "keywords": alert.keywords,
        "quotes": list(quotes),
        "rows": alert.rows,
    }


def body_of(alert: Alert, quotes: Sequence[str], webhook: Webhook) -> bytes:
    project = alert.project
    link = f"{settings.PUBLIC_URL or webhook.site}{reverse('weekly', args=[project.name])}#alert-{alert.pk}"
    lines = [f"{project.title} · {alert.title}", alert.message, *(f"“{quote}”" for quote in quotes), link]
    # Escaped as Slack asks, and with its formatting off, so that a review cannot call a channel or pose as a link.
    for_slack = {"text": html.escape("\n".join(lines), quote=False), "mrkdwn": False}
    for_slack |= {"unfurl_links": False, "unfurl_media": False}
    for_programs = {"project": project.name, "url": link, "alert": alert_to_dict(alert, quotes)}
    return json.dumps(for_slack | for_programs).encode()


def headers_of(alert: Alert, body: bytes, webhook: Webhook) -> dict[str, str]:
    message_id, now = f"msg_{alert.message_id.hex}", int(time.time())
    signature = hmac.digest(_key(webhook), f"{message_id}.{now}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "User-Agent": "sayso",
        "webhook-id": message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


def _key(webhook: Webhook) -> bytes:
    return salted_hmac("sayso.routine.webhook", webhook.salt.hex, algorithm="sha256").digest()
