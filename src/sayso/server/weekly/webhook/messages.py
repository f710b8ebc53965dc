"""What a receiver gets: JSON in the shape that it can show, signed as the Standard Webhooks specification says."""

import base64
import hmac
import html
import json
import re
import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from django.utils.crypto import salted_hmac

from sayso.server.weekly.models import Alert, Webhook
from sayso.text.masking import masked

# Google Chat has no way to escape its <users/all>, <link|words> and [words](link).
_LOOKALIKES = str.maketrans("<>[]", "‹›［］")
_DISCORD_CHARACTERS, _DISCORD_NO_PREVIEWS = 2_000, 1 << 2
_TEAMS_HOSTS = (".logic.azure.com", ".logic.azure.us", ".api.powerplatform.com", ".webhook.office.com")


def secret_of(webhook: Webhook) -> str:
    return "whsec_" + base64.b64encode(_key(webhook)).decode()


def alert_to_dict(alert: Alert, quotes: Sequence[str]) -> dict[str, Any]:
    return {
        "id": alert.pk,
        "kind": alert.kind,
        "created": alert.created.isoformat(timespec="seconds"),
        "title": masked(alert.title),
        "message": masked(alert.message),
        "keywords": list(map(masked, alert.keywords)),
        "quotes": list(quotes),
        "rows": alert.rows,
    }


def body_of(alert: Alert, quotes: Sequence[str], webhook: Webhook) -> bytes:
    project = alert.project
    link = f"{settings.PUBLIC_URL or webhook.site}{reverse('weekly', args=[project.name])}#alert-{alert.pk}"
    told = alert_to_dict(alert, quotes)
    lines = [f"{project.title} · {told['title']}", told["message"], *(f"“{quote}”" for quote in quotes)]
    for_programs = {"project": project.name, "url": link, "alert": told}
    return json.dumps(_shaped(webhook.url, lines, link, for_programs)).encode()


def _shaped(url: str, lines: list[str], link: str, for_programs: dict[str, Any]) -> dict[str, Any]:
    """In no shape can a review call a channel or pose as a link."""
    address, text = urlsplit(url), "\n".join(lines)
    host = f".{address.hostname}".rstrip(".")
    if host == ".chat.googleapis.com":  # it refuses any field that it does not know
        return {"text": f"{text.translate(_LOOKALIKES)}\n{link}"}
    if host.endswith((".discord.com", ".discordapp.com")) and not address.path.endswith("/slack"):
        escaped = re.sub(r"[\\*_~`|<>\[\]#]", r"\\\g<0>", text).encode("utf-16-le", "replace")
        shortened = escaped[: 2 * (_DISCORD_CHARACTERS - len(link) - 1)].decode("utf-16-le", "ignore")
        return {"content": f"{shortened}\n{link}", "allowed_mentions": {"parse": []}, "flags": _DISCORD_NO_PREVIEWS}
    body = {"text": html.escape(f"{text}\n{link}", quote=False), "mrkdwn": False}
    body |= {"unfurl_links": False, "unfurl_media": False} | for_programs
    if host.endswith(_TEAMS_HOSTS):  # a flow of the user's own is at such a host too, and may read the rest
        # A TextRun, unlike a TextBlock, takes no Markdown.
        blocks = [{"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": line}]} for line in lines]
        opening = {"type": "Action.OpenUrl", "title": "Open in sayso", "url": link}
        card = {"type": "AdaptiveCard", "version": "1.2", "body": blocks, "actions": [opening]}
        attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
        body |= {"type": "message", "attachments": [attachment]}
    return body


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
