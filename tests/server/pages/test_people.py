"""What is left of someone's access once they are removed, lowered or blocked."""

import re

import pytest
from django.contrib.auth.models import User
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django.utils import timezone

from sayso.server.accounts import access, invitations, keys
from sayso.server.comprehend.keys import create_access_key, list_access_keys
from sayso.server.workspace.models import ApiKey

pytestmark = pytest.mark.database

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


def _older_key(project):
    """As it is after an upgrade from before makers were recorded."""
    key, secret = keys.create_key(project, role="owner")
    ApiKey.objects.filter(pk=key.pk).update(from_command_line=False)
    return {"Authorization": f"Bearer {secret}"}


def test_removing_a_member_revokes_the_older_keys_that_she_may_have_made(project, ann, cy):
    older, of_workspace = _older_key(project), _older_key(None)
    from_command_line = {"Authorization": f"Bearer {keys.create_key(project, role='owner')[1]}"}
    User.objects.create_user("newcomer")
    ann.post(f"{SETTINGS}/members/add", {"user_name": "newcomer", "role": "viewer"})
    ann.post(f"{SETTINGS}/members/remove", {"user_name": "newcomer"})
    assert _reads(older) and "made by “unknown”" in ann.get(SETTINGS).text

    ann.post(f"{SETTINGS}/members", {"user_name": "cy", "role": "viewer"})
    back = Client().put("/api/v1/projects/shop/members/cy", {"role": "owner"}, "application/json", headers=older)
    assert (back.status_code, _reads(older)) == (403, True)
    assert Client().delete("/api/v1/projects/shop/members/cy", headers=from_command_line).status_code == 204
    assert [_reads(key) for key in (older, of_workspace, from_command_line)] == [False, True, True]


@pytest.mark.parametrize("standing", ["member", "blocked"])
def test_an_administrator_who_steps_down_takes_the_older_keys_along(project, ann, bo, cy, standing):
    older = [_older_key(project), _older_key(None)]
    create_access_key("older")
    MigrationRecorder.Migration.objects.filter(app="comprehend").update(applied=timezone.now())
    create_access_key("from the command line")
    ann.post("/administration/accounts", {"user_name": "cy", "standing": "member"})
    assert all(map(_reads, older)) and len(list_access_keys()) == 2
    ann.post("/administration/accounts", {"user_name": "bo", "standing": standing})
    assert not any(map(_reads, older)) and [key.name for key in list_access_keys()] == ["from the command line"]


def test_adding_someone_who_is_a_member_changes_nothing(project, ann, cy):
    cy.post(f"{SETTINGS}/keys", {"role": "owner"})
    address = re.search(r'action="([^"]*)"(?:(?!<form).)*Add member', ann.get(SETTINGS).text, re.DOTALL)[1]
    assert "cy is already a member" in ann.post(address, {"user_name": "cy", "role": "editor"}, follow=True).text
    assert (project.members.get(user__username="cy").role, ApiKey.objects.get().role) == ("owner", "owner")


@pytest.mark.parametrize(("has", "offered", "gets"), [("viewer", "editor", "editor"), ("editor", "viewer", "editor")])
def test_an_invitation_raises_a_role_and_says_what_it_is(project, cy, has, offered, gets):
    access.set_member(project, User.objects.get(username="cy"), has)
    link = invitations.invite(project=project, role=offered, by=User.objects.get(username="ann"))
    assert f"Your role in this project is {gets}" in cy.post(link, follow=True).text
