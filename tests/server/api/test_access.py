"""Every route, as found in the API itself, so that a new one cannot be forgotten."""

import re

import pytest
from django.contrib.auth.models import User

from sayso.server.accounts import access, keys
from sayso.server.api.app import api
from sayso.server.errors import Conflict
from sayso.server.workspace.models import ApiKey, ListedIssue
from sayso.server.workspace.projects import projects

ROUTES = sorted(
    (method, f"{prefix}{path}")
    for prefix, router in api._routers
    for path, view in router.path_operations.items()
    for operation in view.operations
    for method in operation.methods
)
OF_A_PROJECT = [route for route in ROUTES if "{name}" in route[1]]
VIEWERS_POST = ("/predict", "/predict-file", "/ask")


def _filled(path):
    return re.sub(r"{\w+}", "1", path.replace("{name}", "sample"))


def _needs_owner(method, path):
    return bool(re.search("/members|/keys|/invitations|/webhook", path)) or (
        path == "/projects/{name}" and method != "GET"
    )


@pytest.fixture
def project(db):
    return projects.create_project("sample")


def test_the_routes_are_those_that_the_docs_list(client):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    assert {(method.upper(), path) for path in paths for method in paths[path]} == {
        (method, f"/api/v1{path}") for method, path in ROUTES
    }
    assert ("POST", "/projects/{name}/predict") in ROUTES


def test_a_stranger_gets_nothing_and_a_cookie_is_no_key(project, call, client):
    record, revoked = keys.create_key(None)
    keys.revoke_key(None, record.pk)
    client.force_login(User.objects.create_superuser("admin"))
    for method, path in ROUTES:
        for key in (None, "sayso_guess", revoked, record.digest):
            assert call(method, _filled(path), key=key, status=401).json()["error"]["code"] == "unauthorized"
    assert client.get("/metrics").status_code == 401


def test_to_another_projects_key_the_project_does_not_exist(project, call, client):
    _, key = keys.create_key(projects.create_project("other"), role="owner")
    refusals = {route: call(route[0], _filled(route[1]), key=key, status=404).json() for route in OF_A_PROJECT}
    projects.delete_project(project)
    for method, path in ROUTES:
        response = call(method, _filled(path), key=key)
        if (method, path) in refusals:
            assert response.json() == refusals[method, path]
        else:
            assert response.status_code == (200 if (method, path) == ("GET", "/projects") else 403)
    assert client.get("/metrics", headers={"Authorization": f"Bearer {key}"}).status_code == 403


@pytest.mark.parametrize("role", ["viewer", "editor"])
def test_a_role_reaches_exactly_its_routes(project, call, role):
    _, key = keys.create_key(project, role=role)
    for method, path in OF_A_PROJECT:
        reads = method == "GET" or path.endswith(VIEWERS_POST)
        allowed = not _needs_owner(method, path) and (reads or role == "editor")
        status = call(method, _filled(path), key=key).status_code
        assert (status != 403) == allowed and status < 500, (method, path, status)


def test_ids_of_another_project_are_not_found_through_ones_own(call, seed_sample):
    theirs = seed_sample()
    theirs.name = "theirs"
    theirs.save()
    _, key = keys.create_key(projects.create_project("sample"), role="owner")
    ids = {"row_id": theirs.rows.first(), "upload_id": theirs.uploads.get(), "job_id": theirs.jobs.get()}
    ids |= {
        "invitation_id": theirs.invitations.create(expires=theirs.created),
        "alert_id": theirs.alerts.create(),
        "check_id": ListedIssue.objects.create(project=theirs).checks.create(row=ids["row_id"], is_yes=True),
        "change_id": theirs.actions.first(),
        "key_id": keys.create_key(theirs)[0],
        "item_id": theirs.queue_items.create(row=ids["row_id"], queue="mistakes"),
    }
    values = {name: thing.pk for name, thing in ids.items()} | {"name": "sample", "version": 1, "queue": "mistakes"}
    for method, path in OF_A_PROJECT:
        if re.search(r"_id}|{version}", path):
            call(method, path.format(**values), "{}" if method == "PATCH" else None, key=key, status=404)
    erased = call("POST", "/projects/sample/erase", {"ids": [values["row_id"]]}, key=key)
    assert erased.json() == {"rows": 0}


def test_a_key_is_shown_once_and_stored_hashed(project, call):
    created = call("POST", "/projects/sample/keys", {"name": "shop", "role": "viewer"}, status=201).json()
    assert created["key"] not in str(list(ApiKey.objects.values())) + call("GET", "/projects/sample/keys").text
    call("GET", "/projects/sample", key=created["key"], status=200)
    call("DELETE", f"/projects/sample/keys/{created['id']}", status=204)
    call("GET", "/projects/sample", key=created["key"], status=401)


def test_a_project_keeps_an_owner(project, call):
    ann, _ = User.objects.create_user("ann"), User.objects.create_user("bo")
    call("PUT", "/projects/sample/members/ann", {"role": "owner"}, status=200)
    call("PUT", "/projects/sample/members/ann", {"role": "viewer"}, status=409)
    with pytest.raises(Conflict):
        access.remove_member(project, ann)
    call("PUT", "/projects/sample/members/bo", {"role": "owner"}, status=200)
    call("DELETE", "/projects/sample/members/ann", status=204)
    assert call("GET", "/projects/sample/members").json()["items"] == [{"username": "bo", "role": "owner"}]


def test_an_invitation_lasts_as_long_as_the_key_that_made_it(project, call, client):
    record, key = keys.create_key(project, role="owner")
    used, withdrawn, revoked = (
        call("POST", "/projects/sample/invitations", {"role": "editor"}, key=key, status=201).json()["url"]
        for _ in range(3)
    )
    client.post(used, {"username": "ann", "password1": "correct-horse", "password2": "correct-horse"})
    assert call("GET", "/projects/sample/members").json()["items"] == [{"username": "ann", "role": "editor"}]
    assert not User.objects.get().is_superuser
    first, _ = call("GET", "/projects/sample/invitations").json()["items"]
    call("DELETE", f"/projects/sample/invitations/{first['id']}", status=204)
    assert [client.get(link).status_code for link in (used, withdrawn, revoked)] == [410, 410, 200]
    keys.revoke_key(project, record.pk)
    assert client.get(revoked).status_code == 410
