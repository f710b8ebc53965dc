from django.conf import settings
from django.db import models


class Invitation(models.Model):
    """A link that works once. It makes the first account, adds a member to a project, or resets a password."""

    token_hash = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()
    project = models.ForeignKey("workspace.Project", null=True, on_delete=models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, blank=True)
    # The account whose password the link resets.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.CASCADE, related_name="+")
    # The person or the key that made it. A link that `sayso serve` prints has neither.
    by_key = models.ForeignKey("workspace.ApiKey", null=True, on_delete=models.CASCADE, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.CASCADE, related_name="+")


class SignInAttempt(models.Model):
    """An attempt that failed, or is being checked. Names are hashed, as people type passwords there by mistake."""

    name_hash = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)
