"""What belongs to no project: one's own password, the accounts, and the keys that reach everything."""

from typing import Any

from django.contrib import auth, messages
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.models import User
from django.db import transaction
from django.db.migrations.recorder import MigrationRecorder
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from sayso.errors import SaysoError
from sayso.server.accounts import access, invitations, keys
from sayso.server.comprehend import keys as comprehend_keys
from sayso.server.pages import forms
from sayso.server.pages.guard import ADMINISTRATOR, action, go_back, page
from sayso.server.pages.rendering import render
from sayso.server.pages.views.signing_in import THROTTLED, in_our_words


@page("account", "account")
def account(request: HttpRequest) -> HttpResponse:
    return render(request, "account", form=in_our_words(PasswordChangeForm(request.user)))


@action("account/password", "change-password")
def change_password(request: HttpRequest) -> HttpResponse:
    if not invitations.may_attempt(request.user.username, request.META.get("REMOTE_ADDR", "")):
        messages.error(request, THROTTLED)
        return redirect("account")
    form = in_our_words(PasswordChangeForm(request.user, request.POST))
    if not form.has_error("old_password"):
        invitations.forget_attempts(request.user.username)
    if not form.is_valid():
        return render(request, "account", form=form)
    auth.update_session_auth_hash(request, form.save())
    messages.success(request, "Your password is changed, and you are signed out everywhere else.")
    return redirect("account")


@page("administration", "administration", ADMINISTRATOR)
def administration(request: HttpRequest, **shown_once: Any) -> HttpResponse:
    return render(
        request,
        "administration",
        users=User.objects.order_by("username"),
        keys=keys.list_keys(None),
        access_keys=comprehend_keys.list_access_keys(),
        server=invitations.public_address(request, "/").rstrip("/"),
        **shown_once,
    )


@action("administration/accounts/reset", "reset-password", ADMINISTRATOR)
def reset_password(request: HttpRequest) -> HttpResponse:
    user = _named_user(request)
    link = invitations.public_address(request, invitations.invite(user=user, by=request.user))
    return administration(request, new_link=link, link_for=user)


@action("administration/accounts", "change-account", ADMINISTRATOR)
def change_account(request: HttpRequest) -> HttpResponse:
    user = _named_user(request)
    if user == request.user:
        message = "Another administrator has to change your own account, so that there always is one."
        raise SaysoError("own-account", message)
    standings = forms.one_of([ADMINISTRATOR, "member", "blocked"], required=True)
    standing = forms.read(request, standing=standings)["standing"]
    with transaction.atomic():
        if user.is_superuser and standing != ADMINISTRATOR:
            _revoke_access_keys(user)
        access.set_standing(user, administrator=standing == ADMINISTRATOR, blocked=standing == "blocked")
    return go_back(request, f"Saved the account of {user.username}.")


def _revoke_access_keys(administrator: User) -> None:
    """Hers, and those that she may have made before makers were recorded. Later ones with none are the operator's."""
    comprehend_keys.revoke_access_keys_of(administrator)
    recorded = MigrationRecorder.Migration.objects.get(app="comprehend", name="0002_access_key_maker").applied
    for key in comprehend_keys.list_access_keys():
        if not key.maker and administrator.date_joined <= key.created < recorded:
            comprehend_keys.revoke_access_key(key.access_key_id)


@action("administration/keys", "create-workspace-key", ADMINISTRATOR)
def create_key(request: HttpRequest) -> HttpResponse:
    _, secret = keys.create_key(None, by=request.user, **forms.read(request, name=forms.text()))
    return administration(request, new_key=secret)


@action("administration/keys/<int:key>/revoke", "revoke-workspace-key", ADMINISTRATOR)
def revoke_key(request: HttpRequest, key: int) -> HttpResponse:
    keys.revoke_key(None, key)
    return go_back(request, "The key is revoked.")


@action("administration/comprehend-keys", "create-access-key", ADMINISTRATOR)
def create_access_key(request: HttpRequest) -> HttpResponse:
    key = comprehend_keys.create_access_key(maker=request.user, **forms.read(request, name=forms.text()))
    return administration(request, new_access_key=key)


@action("administration/comprehend-keys/revoke", "revoke-access-key", ADMINISTRATOR)
def revoke_access_key(request: HttpRequest) -> HttpResponse:
    comprehend_keys.revoke_access_key(forms.read(request, access_key_id=forms.text(required=True))["access_key_id"])
    return go_back(request, "The key is revoked.")


def _named_user(request: HttpRequest) -> User:
    return access.user_named(forms.read(request, user_name=forms.text(required=True))["user_name"])
