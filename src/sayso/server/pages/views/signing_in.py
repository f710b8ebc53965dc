"""The pages that need no account."""

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_POST

from sayso.errors import SaysoError
from sayso.server.accounts import access, invitations
from sayso.server.accounts.models import Invitation
from sayso.server.pages.errors import refusal
from sayso.server.pages.guard import local_address
from sayso.server.pages.rendering import render

_WRONG = "That name and password do not match an account."
THROTTLED = "Too many attempts have failed. Wait five minutes, then try again."
_FIELD_WORDS = {
    "username": ("User name", "Letters, digits and @ . + - _ only."),
    "old_password": ("Present password", ""),
    "password1": ("Password", "At least 10 characters, and not a common one."),
    "password2": ("Password again", ""),
    "new_password1": ("New password", "At least 10 characters, and not a common one."),
    "new_password2": ("New password again", ""),
}


@require_http_methods(["GET", "HEAD", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    name, error, status = request.POST.get("username", "").strip().replace("\0", ""), None, 200
    if request.method == "POST":
        if not invitations.may_attempt(name, request.META.get("REMOTE_ADDR", "")):
            error, status = THROTTLED, 429
        elif user := auth.authenticate(username=User.normalize_username(name), password=request.POST.get("password")):
            invitations.forget_attempts(name)
            auth.login(request, user)
            return redirect(local_address(request, request.GET.get("next")))
        else:
            error = _WRONG
    return render(request, "sign_in", status=status, username=name, error=error, has_accounts=User.objects.exists())


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("sign-in")


@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find_invitation(token)
    if not invitation:
        return refusal(request, 410, invitations.SPENT_LINK)
    form = _form_for(request, invitation)
    if request.method != "POST" or (form and not form.is_valid()):
        return render(request, "join", invitation=invitation, form=form)
    try:
        with transaction.atomic():
            user = form.save() if form else request.user
            invitations.accept(invitation, user)
    except SaysoError as error:
        return refusal(request, 410, str(error))
    auth.login(request, user)
    if invitation.project:
        messages.success(request, f"Your role in this project is {access.role_of(user, invitation.project)}.")
        return redirect("dashboard", invitation.project.name)
    return redirect(local_address(request, request.GET.get("next")))


def _form_for(request: HttpRequest, invitation: Invitation) -> forms.BaseForm | None:
    sent = request.POST if request.method == "POST" else None
    if invitation.user:
        return in_our_words(SetPasswordForm(invitation.user, sent))
    if invitation.project and request.user.is_authenticated:
        return None
    return in_our_words(UserCreationForm(sent))


def in_our_words(form: forms.BaseForm) -> forms.BaseForm:
    for name, field in form.fields.items():
        field.label, field.help_text = _FIELD_WORDS[name]
    return form
