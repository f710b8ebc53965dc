"""What Comprehend's API needs to store beside the workspace's projects, versions and jobs."""

from itertools import chain, count
from typing import Any

from django.conf import settings
from django.db import models

from sayso.schema import Task
from sayso.server.jobs.models import Job
from sayso.server.workspace.models import Project, Version


class Resource(models.Model):
    # The members of the request that Describe gives back, under Comprehend's names.
    echoed = models.JSONField(default=dict)
    tags = models.JSONField(default=list)
    # A hash of the request that created it, with its ClientRequestToken, so that a retry finds the same resource.
    request_digest = models.CharField(max_length=64, null=True, unique=True)

    class Meta:
        abstract = True


class Classifier(Resource):
    """One version of a classifier project. Its name is the project's."""

    version = models.OneToOneField(Version, on_delete=models.CASCADE, related_name="+")
    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="+")  # for the constraint
    version_name = models.CharField(max_length=63)  # empty if it was created without one
    policy = models.JSONField(null=True)  # the reply to DescribeResourcePolicy

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "version_name"], name="one_version_name")]


class Endpoint(Resource):
    name = models.CharField(max_length=40, unique=True)
    version = models.ForeignKey(Version, on_delete=models.PROTECT, related_name="endpoints")
    created = models.DateTimeField()
    modified = models.DateTimeField()

    def __str__(self) -> str:
        return f"the Comprehend endpoint {self.name}"


class ClassificationJob(Resource):
    job = models.OneToOneField(Job, on_delete=models.CASCADE, related_name="+")
    public_id = models.CharField(max_length=32, unique=True)
    name = models.CharField(max_length=256)


class AccessKey(models.Model):
    access_key_id = models.CharField(max_length=20, unique=True)
    # Checking a signature takes the secret itself, so it cannot be hashed.
    encrypted_secret = models.TextField()
    name = models.TextField(default="")
    maker = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    revoked = models.DateTimeField(null=True)


def assign_arn(instance: Version, created: bool, raw: bool, **_: Any) -> None:
    """Name each new version after its number. It is stored, so that an ARN never comes to mean another model."""
    if raw or not created or instance.task == Task.REVIEW:
        return
    siblings = Classifier.objects.filter(project_id=instance.project_id)
    names = chain([str(instance.number)], (f"{instance.number}-{n}" for n in count(1)))
    free = next(name for name in names if not siblings.filter(version_name=name).exists())
    Classifier.objects.create(version=instance, project_id=instance.project_id, version_name=free)
