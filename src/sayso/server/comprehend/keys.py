"""The access keys with which Comprehend clients sign. Each one reaches the whole workspace's classifiers."""

import base64
import secrets

from cryptography.fernet import Fernet, InvalidToken
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.crypto import salted_hmac

from sayso.errors import SaysoError
from sayso.server.comprehend.models import AccessKey
from sayso.server.errors import NotFound
from sayso.server.limits import MAX_NAME_LENGTH


def create_access_key(name: str = "", maker: User | None = None) -> tuple[str, str]:
    """The key's id and its secret, which cannot be shown again."""
    if len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise SaysoError("bad-name", "A key's name is one line of at most {limit} characters.", limit=MAX_NAME_LENGTH)
    access_key_id = "SAYSO" + secrets.token_hex(8).upper()[:15]
    secret = secrets.token_hex(20)
    encrypted = _cipher().encrypt(secret.encode()).decode()
    AccessKey.objects.create(access_key_id=access_key_id, encrypted_secret=encrypted, name=name, maker=maker)
    return access_key_id, secret


def list_access_keys() -> list[AccessKey]:
    return list(AccessKey.objects.filter(revoked=None).select_related("maker").order_by("pk"))


def revoke_access_key(access_key_id: str) -> None:
    if not AccessKey.objects.filter(access_key_id=access_key_id, revoked=None).update(revoked=timezone.now()):
        raise NotFound("no-key", "There is no Comprehend key {key}, or it is revoked already.", key=access_key_id)


def revoke_access_keys_of(maker: User) -> None:
    AccessKey.objects.filter(maker=maker, revoked=None).update(revoked=timezone.now())


def secret_of(access_key_id: str) -> str | None:
    key = AccessKey.objects.filter(access_key_id=access_key_id, revoked=None).first()
    try:
        return _cipher().decrypt(key.encrypted_secret).decode() if key else None
    except InvalidToken:
        # The workspace's secret has changed, so keys that were encrypted with the old one no longer work.
        return None


def _cipher() -> Fernet:
    key = salted_hmac("sayso.comprehend.access-keys", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
