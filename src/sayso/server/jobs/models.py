from enum import StrEnum

from django.db import models

from sayso.server.fields import JsonText, MessageText


class JobStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    STOPPED = "stopped"


class Job(models.Model):
    kind = models.CharField(max_length=60)
    project = models.ForeignKey("workspace.Project", null=True, on_delete=models.CASCADE, related_name="jobs")
    # The version that it trains or uses, which cannot be deleted meanwhile.
    version = models.ForeignKey("workspace.Version", null=True, on_delete=models.SET_NULL, related_name="jobs")
    params = JsonText(default=dict)
    folder = models.CharField(max_length=32, default="")  # under files/, if it has any
    created = models.DateTimeField(auto_now_add=True)

    status = models.CharField(max_length=20, default=JobStatus.QUEUED.value, db_index=True)
    holder = models.TextField(default="")
    lease_until = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    stage = models.TextField(default="")
    done = models.FloatField(default=0)  # from 0 to 1
    seconds_left = models.FloatField(null=True)
    message = MessageText(default="")  # why it failed
    result = JsonText(default=dict)

    class Meta:
        app_label = "workspace"  # stored databases know the table by this label, and its migrations are there

    @property
    def active(self) -> bool:
        return self.status in (JobStatus.QUEUED, JobStatus.RUNNING)
