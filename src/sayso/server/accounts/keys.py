"""API keys. They are long and random, so a plain hash is as safe as a slow one, and quick enough for every request."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from sayso.server.accounts import access
from sayso.server.errors import NotFound
from sayso.server.workspace.lookup import Finder
from sayso.server.workspace.models import ApiKey, Project, Role
from sayso.server.workspace.storage import short_text

_valid_key = Finder(ApiKey, "digest = %s AND revoked IS NULL")


def create_key(
    project: Project | None, *, by: User | ApiKey | None = None, name: str = "", role: str = Role.EDITOR
) -> tuple[ApiKey, str]:
    """The key's record, and the key. One without a project is an owner of them all.

    A key that a key makes has the same maker. With nobody as `by`, it comes from the command line.
    """
    secret = f"sayso_{secrets.token_hex(24)}"
    with transaction.atomic():
        key = ApiKey.objects.create(
            project=project,
            role=Role(role) if project else Role.OWNER,
            name=short_text(name, "The key's name"),
            maker=by.maker if isinstance(by, ApiKey) else by,
            from_command_line=by.from_command_line if isinstance(by, ApiKey) else by is None,
            prefix=secret[:12],
            digest=hashed(secret),
        )
        if key.maker:
            access.limit_keys(key.maker)  # she may have been removed since the request began
    return key, secret


def authenticate(secret: str) -> ApiKey | None:
    return _valid_key(hashed(secret))


def list_keys(project: Project | None) -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(project=project, revoked=None).select_related("maker").order_by("-id")


def without_a_maker(project: Project) -> int:
    """How many of its keys are from before makers were recorded."""
    return list_keys(project).filter(maker=None, from_command_line=False).count()


def revoke_key(project: Project | None, key_id: int) -> None:
    if not list_keys(project).filter(pk=key_id).update(revoked=timezone.now()):
        raise NotFound("no-key", "There is no key {id} here. It may have been revoked already.", id=key_id)


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
