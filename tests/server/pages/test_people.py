"""What is left of someone's access once they are removed, lowered or blocked."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from sayso.server.accounts import access, invitations, keys
from sayso.server.comprehend.keys import list_access_keys
from sayso.server.workspace.models import ApiKey

SETTINGS = "/projects/shop/settings"


def _secret(response):
    return {"Authorization": f"Bearer {re.search('sayso_[0-9a-f]{48}', response.text)[0]}"}


def _reads(key):
    return Client().get("/api/v1/projects/shop/rows", headers=key).status_code == 200


@pytest.fixture
def cy(project, ann):
    """An owner, beside ann."""
    client = Client(HTTP_REFERER=SETTINGS)
    client.force_login(user := User.objects.create_user("cy"))
    for owner in (user, User.objects.get(username="ann")):
        access.set_member(project, owner, "owner")
    return client


def test_a_key_never_outranks_its_maker_nor_does_one_that_it_made(ann, cy, client):
    first = _secret(cy.post(f"{SETTINGS}/keys", {"role": "owner"}))
    second = _secret(client.post("/api/v1/projects/shop/keys", {"role": "owner"}, "application/json", headers=first))
    assert ann.get(SETTINGS).text.count("<td>cy</td>") == 2

    ann.post(f"{SETTINGS}/members", {"user_name": "cy", "role": "viewer"})
    for key in (first, second):
        back = client.put("/api/v1/projects/shop/members/cy", {"role": "owner"}, "application/json", headers=key)
        assert (back.status_code, _reads(key)) == (403, True)
    ann.post(f"{SETTINGS}/members/remove", {"user_name": "cy"})
    ann.post(f"{SETTINGS}/members", {"user_name": "cy", "role": "owner"})
    assert not (_reads(first) or _reads(second))


def test_unblocking_brings_back_no_session_key_or_link(project, ann, bo):
    key = _secret(bo.post("/administration/keys"))
    bo.post("/administration/comprehend-keys")
    link = invitations.invite(project=project, role="owner", by=User.objects.get(username="bo"))
    assert _reads(key) and list_access_keys()
    for standing in ("blocked", "administrator"):
        ann.post("/administration/accounts", {"user_name": "bo", "standing": standing})
    assert (_reads(key), list_access_keys(), Client().get(link).status_code) == (False, [], 410)
    assert bo.get("/").headers["Location"] == "/sign-in"


def test_keys_with_no_recorded_maker_work_and_are_pointed_out(project, ann, cy):
    _, secret = keys.create_key(project)
    assert "older key" not in ann.post(f"{SETTINGS}/members", {"user_name": "cy", "role": "editor"}, follow=True).text
    ApiKey.objects.update(from_command_line=False)
    assert "1 older key" in ann.post(f"{SETTINGS}/members/remove", {"user_name": "cy"}, follow=True).text
    assert _reads({"Authorization": f"Bearer {secret}"})


@pytest.mark.parametrize(("has", "offered", "gets"), [("viewer", "editor", "editor"), ("editor", "viewer", "editor")])
def test_an_invitation_raises_a_role_and_says_what_it_is(project, cy, has, offered, gets):
    access.set_member(project, User.objects.get(username="cy"), has)
    link = invitations.invite(project=project, role=offered, by=User.objects.get(username="ann"))
    assert f"Your role in this project is {gets}" in cy.post(link, follow=True).text
