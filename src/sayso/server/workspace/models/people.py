from enum import StrEnum

from django.conf import settings
from django.db import models


class Role(StrEnum):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"


class Member(models.Model):
    project = models.ForeignKey("Project", on_delete=models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role")]


class ApiKey(models.Model):
    project = models.ForeignKey("Project", null=True, on_delete=models.CASCADE, related_name="keys")  # None: all
    role = models.CharField(max_length=20)
    name = models.TextField(default="")
    # It never outranks her. A key from the command line has no maker, nor has one from before makers were recorded.
    maker = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.CASCADE, related_name="keys")
    from_command_line = models.BooleanField(default=False)
    prefix = models.CharField(max_length=20)  # enough to recognise it by
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    revoked = models.DateTimeField(null=True)

    @property
    def made_by(self) -> str | None:
        return self.maker.username if self.maker else "the command line" if self.from_command_line else None
