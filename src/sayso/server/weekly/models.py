import uuid
from enum import StrEnum

from django.db import models
from django.utils import timezone

from sayso.server.fields import JsonText

CHECK, PROPOSE = "check-new-texts", "propose-version"  # kinds of job


class AlertKind(StrEnum):
    NEW_ISSUE = "new-issue"
    RISE = "rise"
    DRIFT = "drift"
    FAILED_JOB = "failed-job"
    RETRAINED = "retrained"
    TEST = "test"


class DeliveryStatus(StrEnum):
    NO_WEBHOOK = "no-webhook"
    WAITING = "waiting"
    DELIVERED = "delivered"
    FAILED = "failed"


class Routine(models.Model):
    """What a project does unasked. One that has no such record does nothing."""

    project = models.OneToOneField("workspace.Project", primary_key=True, on_delete=models.CASCADE)
    watch = models.BooleanField(default=False)  # check new texts as they arrive
    retrain_after = models.PositiveIntegerField(null=True)  # this many new labels
    last_retrained = models.DateTimeField(null=True)  # kept here too, since that version can be deleted


class Webhook(models.Model):
    project = models.OneToOneField("workspace.Project", primary_key=True, on_delete=models.CASCADE)
    url = models.TextField()
    salt = models.UUIDField(default=uuid.uuid4)  # with the workspace's secret, it gives the signing secret
    site = models.TextField()  # this server, as the owner reached it: where an alert's link leads
    set_by = models.TextField()
    created = models.DateTimeField(auto_now_add=True)


class Check(models.Model):
    """One look at the latest texts."""

    project = models.ForeignKey("workspace.Project", on_delete=models.CASCADE, related_name="checks")
    job = models.OneToOneField("workspace.Job", on_delete=models.CASCADE, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    last_row = models.BigIntegerField()  # the newest when it was asked for

    # Set once it is done. The new texts are those from `first_row` on, and the days are their first and last.
    first_row = models.BigIntegerField(null=True)
    first_day = models.DateField(null=True)
    last_day = models.DateField(null=True)
    texts = models.PositiveIntegerField(default=0)
    earlier_texts = models.PositiveIntegerField(default=0)
    raised = models.PositiveIntegerField(default=0)
    repeated = models.PositiveIntegerField(default=0)  # findings that an earlier alert has told of
    note = models.TextField(default="")  # what could not be looked for, and why


class Alert(models.Model):
    project = models.ForeignKey("workspace.Project", on_delete=models.CASCADE, related_name="alerts")
    message_id = models.UUIDField(default=uuid.uuid4)  # the same in every attempt to deliver it
    kind = models.CharField(max_length=20)
    subject = models.TextField()  # what it is about, so that the same thing is not told twice
    created = models.DateTimeField(auto_now_add=True)
    last_seen = models.DateTimeField(default=timezone.now)  # when a check last found it

    title = models.TextField()
    message = models.TextField()
    keywords = JsonText(default=list)
    rows = JsonText(default=list)  # the ids of its texts, the most typical first
    quotes = JsonText(default=list)  # [[row, start, end], ...]: no words, so that a deleted text leaves none here

    delivery = models.CharField(max_length=20, default=DeliveryStatus.NO_WEBHOOK.value)
    next_attempt = models.DateTimeField(null=True, db_index=True)
    failures = models.PositiveIntegerField(default=0)  # since it was last queued


class DeliveryAttempt(models.Model):
    alert = models.ForeignKey(Alert, on_delete=models.CASCADE, related_name="attempts")
    created = models.DateTimeField(auto_now_add=True)
    host = models.TextField()
    status = models.PositiveIntegerField(null=True)  # of the receiver's answer, if it gave one
    problem = models.TextField()  # empty if it was delivered

    class Meta:
        ordering = ["id"]


class Proposal(models.Model):
    """A version that was trained unasked, for a person to deploy or not."""

    version = models.OneToOneField("workspace.Version", primary_key=True, on_delete=models.CASCADE)
    new_labels = models.PositiveIntegerField()
    job = models.OneToOneField("workspace.Job", null=True, on_delete=models.SET_NULL, related_name="+")

    # Set once the job has compared it.
    against = models.PositiveIntegerField(null=True)  # the number of the version that was deployed then
    verdict = models.CharField(max_length=20, default="")  # better, worse, unclear or not-compared
    summary = models.TextField(default="")
