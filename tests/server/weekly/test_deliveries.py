"""Every delivery goes to a receiver of the test's own, on loopback."""

import base64
import hashlib
import hmac
import json
import socket
import ssl
import threading
import time
from contextlib import suppress
from datetime import timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.contrib.auth.models import User
from django.utils import timezone

from sayso.errors import SaysoError
from sayso.server.accounts import access
from sayso.server.jobs import queue
from sayso.server.weekly import alerts
from sayso.server.weekly.models import Alert, AlertKind, DeliveryAttempt, Webhook
from sayso.server.weekly.webhook import addresses, deliveries, messages, posting
from sayso.server.workspace.rows import erasing

LOOPBACK = addresses.read_networks(["127.0.0.1"])


def send_all_that_wait():
    Alert.objects.exclude(next_attempt=None).update(next_attempt=timezone.now())
    while deliveries.send_next():
        pass


def test_an_alert_is_signed_readable_by_slack_and_sent_once(project, webhook, receiver, call):
    alerts.raise_alert(project.pk, AlertKind.RISE, "fit", "Fit <!channel> & more", "Ça *monte*.")
    send_all_that_wait()
    send_all_that_wait()
    [sent] = receiver.requests
    assert sent.path == "/hook?token=hush"
    assert sent.json["text"].startswith(
        "shop · Fit &lt;!channel&gt; &amp; more\nÇa *monte*.\nhttps://sayso.example.com/p"
    )
    assert (sent.json["mrkdwn"], sent.json["alert"]["title"]) == (False, "Fit <!channel> & more")
    key = base64.b64decode(call("GET", "/projects/shop/webhook").json()["secret"].removeprefix("whsec_"))
    signed = f"{sent.headers['webhook-id']}.{sent.headers['webhook-timestamp']}.".encode() + sent.body
    assert (
        sent.headers["webhook-signature"]
        == "v1," + base64.b64encode(hmac.new(key, signed, hashlib.sha256).digest()).decode()
    )


def test_a_failure_is_logged_and_tried_later_and_no_redirect_is_followed(project, webhook, receiver, call, ann):
    receiver.statuses = [500, 302]
    call("POST", "/projects/shop/webhook/test", status=202)
    assert deliveries.send_next() and not deliveries.send_next()
    send_all_that_wait()
    assert "Redirects are not followed" in ann.get("/projects/shop/weekly").text
    call("POST", f"/projects/shop/alerts/{Alert.objects.get().pk}/send", status=202)
    send_all_that_wait()
    [alert] = call("GET", "/projects/shop/alerts").json()["items"]
    assert (alert["delivery"], [one["status"] for one in alert["attempts"]]) == ("delivered", [500, 302, 200])
    assert len({(one.path, one.headers["webhook-id"]) for one in receiver.requests}) == 1


@pytest.mark.parametrize(("status", "delivery"), [(400, "failed"), (404, "failed"), (429, "waiting"), (503, "waiting")])
def test_the_receivers_reason_is_shown_and_only_a_passing_fault_is_tried_again(
    project, webhook, receiver, upload, status, delivery
):
    receiver.statuses, receiver.reason = [status], b'No "Webhook"\x00 at /hook?token=hush for Jane'
    deliveries.send_test(project)
    send_all_that_wait()
    problem = DeliveryAttempt.objects.get().problem
    assert Alert.objects.get().delivery == delivery
    assert 'No "Webhook"' in problem and "hush" not in problem and "/hook" not in problem
    upload("text", ["Jane"], split="unlabelled")
    erasing.erase_rows(project, [project.rows.get().pk])
    assert DeliveryAttempt.objects.get().problem == f"The receiver answered {status}."


def test_each_chat_gets_its_own_shape(project):
    alert = alerts.raise_alert(project.pk, AlertKind.RISE, "fit", "Fit rose", "By half.")

    def body(url, quote="<users/all> [pay](here)"):  # built, and not sent
        return json.loads(messages.body_of(alert, [quote], Webhook(url=url, site="https://sayso.example.com")))

    link = f"https://sayso.example.com/projects/shop/weekly#alert-{alert.pk}"
    start = "shop · Fit rose\nBy half.\n"
    assert body("https://chat.googleapis.com/v1/spaces/a") == {"text": f"{start}“‹users/all› ［pay］(here)”\n{link}"}
    discord = body("https://discord.com/api/webhooks/1/a")
    assert discord["content"] == f"{start}“\\<users/all\\> \\[pay\\](here)”\n{link}"
    assert discord["allowed_mentions"] == {"parse": []}
    long = body("https://discord.com/api/webhooks/1/a", "😀" * 3000)["content"]
    assert len(long.encode("utf-16-le")) <= 4000 and long.endswith(link)
    for host in ("a.westus.logic.azure.com:443", "a.environment.api.powerplatform.com"):
        [attachment] = body(f"https://{host}/workflows/a")["attachments"]
        runs = [block["inlines"][0]["text"] for block in attachment["content"]["body"]]
        assert runs == ["shop · Fit rose", "By half.", "“<users/all> [pay](here)”"]
    assert body("https://discord.com/api/webhooks/1/a/slack") == body("https://hooks.example.com/sayso")


def test_an_alert_passes_on_no_personal_details_even_from_a_cut_quote(project, webhook, receiver, upload):
    upload("text", [text := "Charged twice on 4111 1111 1111 1111, says ann@example.com"], split="unlabelled")
    details = {"quotes": [[project.rows.get().pk, 0, 26]], "keywords": ["ann@example.com"]}
    alerts.raise_alert(project.pk, AlertKind.NEW_ISSUE, "", text, text, **details)
    send_all_that_wait()
    assert receiver.requests[0].json["alert"]["quotes"][0].startswith("Charged twice")
    assert "4111" not in str(receiver.requests[0].json) and "ann@" not in str(receiver.requests[0].json)


def test_an_alert_that_was_given_up_can_be_sent_again(project, webhook, receiver, call):
    receiver.statuses = [503] * (len(deliveries.RETRY_SECONDS) + 1)
    alert = deliveries.send_test(project)
    for _ in range(len(receiver.statuses) + 1):
        send_all_that_wait()
    assert Alert.objects.get().delivery == "failed"
    call("POST", f"/projects/shop/alerts/{alert.pk}/send", status=202)
    send_all_that_wait()
    assert Alert.objects.get().delivery == "delivered"
    call("POST", f"/projects/shop/alerts/{alert.pk}/send", status=409)


def test_an_alert_whose_sender_died_waits_for_its_lease_and_is_then_sent(project, webhook, receiver, monkeypatch):
    deliveries.send_test(project)
    with monkeypatch.context() as dying, pytest.raises(SystemExit):
        dying.setattr(posting, "post", lambda *_: exit())
        deliveries.send_next()
    assert not deliveries.send_next()
    send_all_that_wait()
    assert len(receiver.requests) == 1


def test_the_rule_is_applied_at_each_delivery(project, webhook, receiver, settings, call):
    settings.WEBHOOK_ALLOW = ""
    alert = deliveries.send_test(project)
    send_all_that_wait()
    assert "not on the public internet" in alert.attempts.get().problem and not receiver.requests
    call("PUT", "/projects/shop/webhook", {"url": receiver.url}, status=400)


def test_nothing_is_sent_once_the_webhook_is_removed(project, webhook, receiver, call):
    deliveries.send_test(project)
    call("DELETE", "/projects/shop/webhook", status=204)
    send_all_that_wait()
    assert not receiver.requests


def test_only_an_owner_sees_the_secret_and_no_page_shows_the_path(project, webhook, client, ann):
    access.set_member(project, editor := User.objects.create_user("editor"), "editor")
    client.force_login(editor)
    for_editor, for_owner = (one.get("/projects/shop/weekly").text for one in (client, ann))
    assert "whsec_" in for_owner and "whsec_" not in for_editor and "hush" not in for_editor + for_owner


def test_jobs_that_fail_alike_are_told_once_and_its_quote_goes_with_the_text(project, webhook, receiver, upload):
    upload("text", ["Jane Doe of 4 Elm Road complains"], split="unlabelled")
    for _ in range(2):
        job = queue.enqueue("train", project=project)
        queue.claim(job, "tests/runner/claim")
        queue.fail(job, 'Cannot use "Jane Doe of 4 Elm Road complains".')
    send_all_that_wait()
    assert [one.json["alert"]["title"] for one in receiver.requests] == ["Training failed"]
    erasing.erase_rows(project, [project.rows.get().pk])
    assert "Jane" not in str(list(Alert.objects.values()))


@pytest.fixture
def looked_up(monkeypatch):
    """The names that were looked up. Each leads to loopback, and no real resolver is asked."""
    names, numeric = [], socket.getaddrinfo

    def resolve(host, port, *_, **__):
        names.append(host)
        return numeric("127.0.0.1", port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return names


def test_a_name_is_looked_up_once_and_the_connection_goes_to_what_was_checked(receiver, looked_up):
    target = addresses.read_url(f"http://hooks.example:{receiver.open().port}/", [])
    assert posting.post(target, b"{}", {}, LOOPBACK) == (200, "")
    assert looked_up == ["hooks.example", "127.0.0.1"]
    with pytest.raises(SaysoError, match="not on the public internet"):
        posting.post(target, b"{}", {}, [])
    assert [one.headers["Host"] for one in receiver.requests] == [f"hooks.example:{receiver.port}"]


def test_a_certificate_is_checked_against_the_name(receiver, looked_up, tmp_path, monkeypatch):
    key, name, now = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test"), timezone.now()
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
    draft = draft.add_extension(x509.SubjectAlternativeName([x509.DNSName("hooks.example")]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (file := tmp_path / "receiver.pem").write_bytes(draft.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    receiver.socket = context.wrap_socket(receiver.socket, server_side=True)
    receiver.open()
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    assert posting.post(addresses.Target(True, "hooks.example", receiver.port, "/"), b"{}", {}, LOOPBACK) == (200, "")
    with pytest.raises(SaysoError, match="certificate"):
        posting.post(addresses.Target(True, "other.example", receiver.port, "/"), b"{}", {}, LOOPBACK)


def test_a_receiver_that_never_finishes_its_answer_is_cut_off(monkeypatch):
    def dribble(listener):
        with suppress(OSError), listener.accept()[0] as connection:
            while connection.send(b"H"):
                time.sleep(0.02)

    monkeypatch.setattr(posting, "ANSWER_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=dribble, args=[listener], daemon=True).start()
        with pytest.raises(SaysoError):
            posting.post(addresses.Target(False, "127.0.0.1", listener.getsockname()[1], "/"), b"{}", {}, LOOPBACK)
