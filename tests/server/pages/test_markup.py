"""A project in which every name and text holds markup, seen on every page that links lead to."""

import html
import json
import re

import pytest
from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from sayso.server.accounts import access
from sayso.server.workspace.projects import projects
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.uploads.effects import UploadOptions
from tests.tickets import tickets

MARKUP = "\"'><x-evil>{{7*7}}"


def marked_rows(task):
    for number, row in enumerate(tickets(billing=25, login=25)):
        label = MARKUP + ("billing" if number == 40 else row["label"])
        labels = {
            "review": {f"{MARKUP}a": label, f"{MARKUP}b": [f"{MARKUP}login", ""][number % 2]},
            "multi-class": {"label": label},
            "multi-label": {"labels": [label, f"{MARKUP}urgent"][: 1 + number % 2]},
        }[task]
        beside = {"date": f"2026-0{1 + number % 4}-15", "product": f"{MARKUP}{number % 2}"}
        yield {"text": f"{MARKUP} {row['text']}"} | beside | labels


@pytest.mark.parametrize("task", ["review", "multi-class", "multi-label"])
def test_markup_shows_as_text_on_every_page(task, client, run_jobs, monkeypatch):
    monkeypatch.setattr("sayso.engines.finetuned.plan.can_finetune", lambda: False)
    user = User.objects.create_superuser("analyst")
    project = projects.create_project("shop", title=MARKUP, task=task)
    access.set_member(project, user, "owner")
    client.force_login(user)
    rows = list(marked_rows(task))
    uploads.add_file(project, ContentFile(json.dumps(rows).encode(), f"{MARKUP}.json"))
    uploads.add_file(
        project, ContentFile(f"text\n{MARKUP[1:]} new".encode(), "new.csv"), options=UploadOptions("unlabelled")
    )
    for path, form in [
        ("models/train", {"preset": "fast"}),
        ("models/train", {"preset": "fast"}),
        ("models/1/deploy", {}),
        ("queues", {"queue": "mistakes"}),
        ("queues", {"queue": "label-next"}),
        ("uploads/new", {"file": ContentFile(json.dumps(rows).encode(), f"{MARKUP}.json"), "split": "train"}),
        ("settings/keys", {"name": MARKUP}),
    ]:
        assert "<x-evil" not in client.post(f"/projects/shop/{path}", form, follow=True).text
        run_jobs()
    assert "&lt;x-evil" in client.post("/projects/shop/inference/predict", {"texts": MARKUP, "version": 1}).text

    waiting, seen = ["/", "/projects/shop/models/compare?a=1&b=2"], {}
    while waiting:
        path = waiting.pop()
        kind = re.sub(r"=[^&]*|(?<=rows/)\d+", "", path)
        if kind not in seen:
            reply = client.get(path, follow=True)
            assert reply.status_code == 200, path
            seen[kind] = page = (
                reply.text
                if reply["Content-Type"].startswith(("text/html", "image/svg")) and not reply.streaming
                else ""
            )
            assert "<x-evil" not in page and "&gt;49" not in page, path
            waiting += map(html.unescape, re.findall(r'(?:href|hx-get)="(/(?!static|api)[^"#]*)', page))
    showing = {kind.removeprefix("/projects/shop/") for kind, page in seen.items() if "&lt;x-evil" in page}
    texts = "models/1/texts?truth&predicted" if task == "multi-class" else "models/1/texts?question&truth&predicted"
    assert showing >= {
        "rows/",
        "insights",
        "models/1",
        texts,
        "models/compare?a&b",
        "mistakes",
        "label-next",
        "settings",
    }
