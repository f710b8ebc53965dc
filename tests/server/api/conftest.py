import pytest

from sayso.server.accounts import keys


@pytest.fixture
def project(db, seed_sample):
    return seed_sample()


@pytest.fixture
def call(db, client):
    """call(method, path, body) in this process, with a key for the workspace unless another is given."""
    secret = keys.create_key(None)[1]

    def send(method, path, body=None, *, status=None, key=secret, form=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        options = {"data": form} if form else {"data": body or "", "content_type": "application/json"}
        response = getattr(client, method.lower())(f"/api/v1{path}", headers=headers, **options)
        assert status in (None, response.status_code), (method, path, response.content)
        return response

    return send
