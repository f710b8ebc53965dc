import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.server.projects import entries, project, seeded, upload  # noqa: F401


def _signed_in(name):
    client = Client(HTTP_REFERER="/")
    client.force_login(User.objects.create_superuser(name))
    return client


@pytest.fixture
def ann(db):
    return _signed_in("ann")


@pytest.fixture
def bo(db):
    return _signed_in("bo")
