"""What Comprehend's API needs to store beside the workspace's projects, versions and jobs."""

from itertools import chain, count
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_save
from django.dispatch import receiver

from sayso.schema import Task
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.workspace.models import Project, Version, VersionStatus

# The kinds of its jobs.
TRAIN = "comprehend-train"
CLASSIFY = "comprehend-classify"
COPY_TEXTS = "comprehend-copy-texts"
ADD_DATASET = "comprehend-dataset"
EVALUATE = "comprehend-evaluate"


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


class Flywheel(Resource):
    """It has the name of its project, whose rows are its data and whose versions are the models that it trains."""

    project = models.OneToOneField(Project, on_delete=models.PROTECT, related_name="+")
    active = models.ForeignKey(Version, null=True, on_delete=models.PROTECT, related_name="+")
    # Copies the texts of its first model into the project. None if it started with no model.
    job = models.OneToOneField(Job, null=True, on_delete=models.PROTECT, related_name="+")
    created = models.DateTimeField()
    modified = models.DateTimeField()

    def __str__(self) -> str:
        return f"the Comprehend flywheel {self.project.name}"


class FlywheelDataset(Resource):
    """Its job adds the examples to the project, as an upload."""

    flywheel = models.ForeignKey(Flywheel, on_delete=models.CASCADE, related_name="datasets")
    name = models.CharField(max_length=63)
    job = models.OneToOneField(Job, on_delete=models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["flywheel", "name"], name="one_dataset_name")]


class FlywheelIteration(Resource):
    """An ordinary training of the project, and then a job that scores the new model and the active one."""

    flywheel = models.ForeignKey(Flywheel, on_delete=models.CASCADE, related_name="iterations")
    public_id = models.CharField(max_length=16)
    evaluated = models.ForeignKey(Version, null=True, on_delete=models.SET_NULL, related_name="+")
    training = models.OneToOneField(Job, on_delete=models.CASCADE, related_name="+")
    evaluation = models.OneToOneField(Job, null=True, on_delete=models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["flywheel", "public_id"], name="one_iteration_id")]


class Endpoint(Resource):
    name = models.CharField(max_length=40, unique=True)
    version = models.ForeignKey(Version, on_delete=models.PROTECT, related_name="endpoints")
    # If it is set, `version` follows the flywheel's active model.
    flywheel = models.ForeignKey(Flywheel, null=True, on_delete=models.PROTECT, related_name="endpoints")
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


@receiver(post_save, sender=Version)
def assign_arn(instance: Version, created: bool, raw: bool, **_: Any) -> None:
    """Name each new version after its number. It is stored, so that an ARN never comes to mean another model."""
    if raw or not created or instance.task == Task.REVIEW:
        return
    siblings = Classifier.objects.filter(project_id=instance.project_id)
    names = chain([str(instance.number)], (f"{instance.number}-{n}" for n in count(1)))
    free = next(name for name in names if not siblings.filter(version_name=name).exists())
    Classifier.objects.create(version=instance, project_id=instance.project_id, version_name=free)


@receiver(post_save, sender=Version)
def queue_evaluation(instance: Version, raw: bool, **_: Any) -> None:
    """It runs in the transaction that publishes a version, so that no crash leaves an iteration between its jobs."""
    if raw or instance.status != VersionStatus.TRAINED:
        return
    for iteration in FlywheelIteration.objects.filter(training__version=instance, evaluation=None):
        iteration.evaluation = queue.enqueue(EVALUATE, project=instance.project, version=instance)
        iteration.save(update_fields=["evaluation"])
