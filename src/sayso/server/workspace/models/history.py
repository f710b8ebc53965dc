from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.db import models

from sayso.schema import Schema
from sayso.server.fields import JsonText, MessageText
from sayso.server.workspace.models.vocabulary import TermKind


class VersionStatus(StrEnum):
    QUEUED = "queued"
    TRAINING = "training"
    TRAINED = "trained"
    FAILED = "failed"
    STOPPED = "stopped"


class Version(models.Model):
    """Point at one with on_delete=PROTECT, and it cannot be deleted."""

    project = models.ForeignKey("Project", on_delete=models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    task = models.CharField(max_length=20)
    status = models.CharField(max_length=20, default=VersionStatus.QUEUED.value)
    message = MessageText(default="")  # why it failed
    preset = models.CharField(max_length=20, default="")
    options = JsonText(default=dict)
    imported = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)
    last_deployed = models.DateTimeField(null=True)

    # Set once it is trained.
    folder = models.CharField(max_length=32, default="")  # under models/
    stored_schema = JsonText(null=True)
    term_keys = JsonText(default=dict)  # {kind: {name that it learnt: key of the project's term}}
    metrics = JsonText(null=True)
    info = JsonText(default=dict)  # model.json's rows, findings and so on

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_version_number")]

    @property
    def schema(self) -> Schema | None:
        return Schema.from_dict(self.stored_schema) if self.stored_schema else None

    @property
    def path(self) -> Path:
        return settings.HOME / "models" / self.folder

    @property
    def active(self) -> bool:
        return self.status in (VersionStatus.QUEUED, VersionStatus.TRAINING)

    def key_now(self, kind: TermKind, name: str) -> str | None:
        return self.project.vocabulary.present(kind, self.term_keys.get(kind, {}).get(name))

    def questions_now(self) -> frozenset[str]:
        """The present names of the project's questions that it answers."""
        vocabulary = self.project.vocabulary
        kind = vocabulary.question_kind
        keys = {"", *(self.key_now(kind, name) for name in self.term_keys.get(kind, ()))}
        return frozenset(name for key, name in vocabulary.questions.items() if key in keys)


class SnapshotRow(models.Model):
    """A text as a version was trained or tested on it."""

    version = models.ForeignKey(Version, on_delete=models.CASCADE, related_name="snapshot", db_index=False)
    row_id = models.BigIntegerField(null=True)  # None if it came from a file and not from the project's rows
    split = models.CharField(max_length=20)
    digest = models.CharField(max_length=32)
    labels = JsonText()  # [[category, label], ...]
    unknown = JsonText()
    answers = JsonText(null=True)  # for test rows, the `labels` of the version's prediction
    text = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["version", "split", "digest"], name="snapshot_by_split")]
