"""Every page's route, as found in the URL table, so that a new one cannot be forgotten."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from sayso.server.accounts import access, invitations, keys
from sayso.server.pages import urls
from sayso.server.workspace.projects import projects

pytestmark = pytest.mark.database


PUBLIC = {"/sign-in", "/sign-out", "/join/1", "/insights.css"}
ROUTES = sorted(
    {"/" + re.sub(r"<.+?>", "1", str(one.pattern).replace("<project>", "shop")) for one in urls.urlpatterns} - PUBLIC
)
OF_A_PROJECT = [path for path in ROUTES if path.startswith("/projects/shop")]
VIEWERS_POST = {f"/projects/shop/inference/{name}" for name in ("predict", "details", "files")}
PASSWORD = "correct-horse-battery"


@pytest.fixture(autouse=True)
def project(db):
    return projects.create_project("shop")


@pytest.fixture
def user(db):
    return User.objects.create_user("analyst", password=PASSWORD)


def test_a_stranger_is_sent_to_sign_in_even_with_a_key(client):
    _, key = keys.create_key(projects.create_project("other"))
    for path in ROUTES:
        for send in (client.get,) if path == "/" else (client.get, client.post):  # Comprehend's clients post there
            for headers in ({}, {"Authorization": f"Bearer {key}"}):
                assert send(path, headers=headers).headers.get("Location", "").startswith("/sign-in"), path


def test_another_projects_owner_finds_nothing(client, user):
    access.set_member(projects.create_project("other"), user, "owner")
    client.force_login(user)
    for path in OF_A_PROJECT:
        assert {client.get(path).status_code, client.post(path).status_code} == {404, 405}, path
    for path in (path for path in ROUTES if path.startswith("/administration")):
        assert {client.get(path).status_code, client.post(path).status_code} == {403, 405}, path


def test_a_viewer_changes_nothing(client, user, project):
    access.set_member(project, user, "viewer")
    client.force_login(user)
    assert {path for path in OF_A_PROJECT if client.post(path).status_code not in (403, 405)} == VIEWERS_POST


def test_an_editor_manages_neither_people_nor_keys(client, user, project):
    access.set_member(project, user, "editor")
    client.force_login(user)
    refused = {path for path in OF_A_PROJECT if client.post(path).status_code == 403}
    assert refused >= {
        path for path in OF_A_PROJECT if re.search("/settings/(members|invitations|keys|webhook|delete)", path)
    }
    assert all("/settings/" in path for path in refused)


def test_a_form_from_another_site_is_refused(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    assert client.post("/projects", {"title": "Forged"}).status_code == 403


def test_guessing_a_password_is_throttled(client, user):
    for _ in range(invitations.ATTEMPTS_PER_NAME):
        assert client.post("/sign-in", {"username": "analyst", "password": "guess"}).status_code == 200
    assert client.post("/sign-in", {"username": "analyst", "password": PASSWORD}).status_code == 429


def test_signing_in_leads_to_no_other_site(client, user):
    reply = client.post("/sign-in?next=//elsewhere.invalid/", {"username": "analyst", "password": PASSWORD})
    assert reply.headers["Location"] == "/"


def test_the_link_to_the_first_account_works_once(client):
    link, earlier = invitations.first_account_path(), invitations.first_account_path()
    client.post(link, {"username": "first", "password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.get().is_superuser
    assert Client().get(link).status_code == Client().get(earlier).status_code == 410
