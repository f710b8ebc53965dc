"""One-time links, and the throttle on guessing passwords."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from sayso.errors import SaysoError
from sayso.server.accounts import access
from sayso.server.accounts.keys import hashed
from sayso.server.accounts.models import Invitation, SignInAttempt
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import Project, Role

LINK_LIFE = timedelta(days=7)
THROTTLE_WINDOW = timedelta(minutes=5)
ATTEMPTS_PER_NAME = 5
ATTEMPTS_PER_ADDRESS = 50

SPENT_LINK = "This link has been used or has expired. Ask for a new one."


def first_account_path() -> str | None:
    """A fresh link that makes the administrator's account, while the workspace has no account."""
    return None if User.objects.exists() else invite()


def invite(**purpose: object) -> str:
    """The path of a new link, made `by` someone: to a `project` with a `role`, or to a new password for a `user`."""
    token = secrets.token_urlsafe(32)
    Invitation.objects.filter(expires__lt=timezone.now()).delete()
    Invitation.objects.create(token_hash=hashed(token), expires=timezone.now() + LINK_LIFE, **purpose)
    return reverse("join", args=[token])


def public_address(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def find_invitation(token: str) -> Invitation | None:
    invitation = Invitation.objects.filter(token_hash=hashed(token), expires__gt=timezone.now()).first()
    return invitation if invitation and _still_stands(invitation) else None


def open_invitations(project: Project) -> list[Invitation]:
    return list(filter(_still_stands, project.invitations.filter(expires__gt=timezone.now()).order_by("id")))


def withdraw(project: Project, invitation_id: int) -> None:
    get_one(project.invitations, "invitation", pk=invitation_id).delete()


def _still_stands(invitation: Invitation) -> bool:
    """A link ends with its maker's right to make it, or an owner who was removed could let themselves back in."""
    if key := invitation.by_key:
        return not key.revoked and access.role_of(key, invitation.project) is Role.OWNER
    maker = invitation.by
    if maker is None:
        return not User.objects.exists()
    if invitation.project:
        return maker.is_active and access.role_of(maker, invitation.project) is Role.OWNER
    return maker.is_active and maker.is_superuser


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Use a link up and give what it offers. Of two requests that race for it, one is refused."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise SaysoError("spent-link", SPENT_LINK)
    if invitation.project:
        member = invitation.project.members.filter(user=user).first()
        if not (member and access.allows(member.role, invitation.role)):  # a link never lowers a role
            access.set_member(invitation.project, user, invitation.role)
    elif invitation.user:
        Invitation.objects.filter(user=user).delete()
        forget_attempts(user.username)
    else:
        Invitation.objects.all().delete()  # every start has printed one
        user.is_superuser = True
        user.save()


@transaction.atomic
def may_attempt(name: str, address: str) -> bool:
    """Count an attempt before its password is checked, so that guesses sent together are counted too."""
    SignInAttempt.objects.filter(at__lt=timezone.now() - THROTTLE_WINDOW).delete()
    if SignInAttempt.objects.filter(name_hash=_name_hash(name)).count() >= ATTEMPTS_PER_NAME:
        return False
    if SignInAttempt.objects.filter(address=address).count() >= ATTEMPTS_PER_ADDRESS:
        return False
    SignInAttempt.objects.create(name_hash=_name_hash(name), address=address)
    return True


def forget_attempts(name: str) -> None:
    SignInAttempt.objects.filter(name_hash=_name_hash(name)).delete()


def _name_hash(name: str) -> str:
    return salted_hmac("sign-in", User.normalize_username(name.strip()).casefold(), algorithm="sha256").hexdigest()
