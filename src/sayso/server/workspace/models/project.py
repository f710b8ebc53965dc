import uuid
from functools import cached_property
from typing import Any

from django.db import models

from sayso.schema import Schema
from sayso.serialization import from_json
from sayso.server.fields import JsonText
from sayso.server.workspace.models.history import Version, VersionStatus
from sayso.server.workspace.models.texts import Row, Split
from sayso.server.workspace.models.vocabulary import Term, Vocabulary


class Project(models.Model):
    name = models.CharField(max_length=63, unique=True)  # fixed, and valid in an ARN
    title = models.TextField()
    created = models.DateTimeField(auto_now_add=True)
    revision = models.BigIntegerField(default=0)  # grows whenever anything in the project may have changed
    salt = models.UUIDField(default=uuid.uuid4)  # for the hashes of deleted texts

    task = models.CharField(max_length=20, default="")  # empty until the first upload, unless it was given
    terms = JsonText(default=list)  # read them through `vocabulary`
    label_column = models.TextField(default="label")
    columns = JsonText(default=list)  # the headings beside the texts, each as it was first spelt

    deployed = models.ForeignKey("Version", null=True, on_delete=models.RESTRICT, related_name="+")
    last_version = models.PositiveIntegerField(default=0)
    keep_api_texts = models.BooleanField(default=False)
    preferences = JsonText(default=dict)  # what the pages remember, such as which column holds the date

    actor = ""  # whom the log names for changes made through this instance
    terms_when_locked: int | None = None  # terms past this many were added by the request that holds the lock

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.task, from_json(tuple[Term, ...], self.terms), self.label_column)

    @property
    def schema(self) -> Schema | None:
        return self.vocabulary.schema

    @property
    def labels(self) -> list[str]:
        return list(self.vocabulary.labels.values())

    @property
    def categories(self) -> list[str]:
        return list(self.vocabulary.categories.values())

    @property
    def texts(self) -> models.QuerySet[Row]:
        """The rows, but for those that are kept for their rating alone."""
        return self.rows.exclude(folded="")

    @property
    def unlabelled(self) -> models.QuerySet[Row]:
        return self.texts.filter(split=Split.UNLABELLED)

    @property
    def trained(self) -> models.QuerySet[Version]:
        """Oldest first. A version's metrics can be megabytes, so they are read when first used."""
        return self.versions.filter(status=VersionStatus.TRAINED).defer("metrics", "info").order_by("number")

    @property
    def deployed_number(self) -> int | None:
        return self.versions.filter(pk=self.deployed_id).values_list("number", flat=True).first()

    def refresh_from_db(self, *args: Any, **options: Any) -> None:
        super().refresh_from_db(*args, **options)
        self.__dict__.pop("vocabulary", None)
