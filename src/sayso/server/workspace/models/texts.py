from enum import StrEnum

from django.conf import settings
from django.db import models

from sayso.schema import Origin
from sayso.server.fields import JsonText


class Split(StrEnum):
    TRAIN = "train"
    TEST = "test"
    UNLABELLED = "unlabelled"


class UploadStatus(StrEnum):
    PREVIEW = "preview"
    APPLIED = "applied"
    UNDONE = "undone"


class Queue(StrEnum):
    MISTAKES = "mistakes"
    LABEL_NEXT = "label-next"
    RANDOM = "random"  # an item stays once its row is labelled, as the record that the row was drawn at random


class Upload(models.Model):
    project = models.ForeignKey("Project", on_delete=models.CASCADE, related_name="uploads")
    name = models.TextField()
    status = models.CharField(max_length=20, default=UploadStatus.PREVIEW.value)
    created = models.DateTimeField(auto_now_add=True)
    applied = models.DateTimeField(null=True)
    folder = models.CharField(max_length=32, default="")  # under files/, until it is applied
    choices = models.TextField(default="")  # the query of its last preview, until it is applied
    split = models.CharField(max_length=20, default="")
    added = models.PositiveIntegerField(default=0)
    merged = models.PositiveIntegerField(default=0)
    # What it brought to the project, by key, for undoing: {"task": bool, "labels": [], "categories": []}
    introduced = JsonText(default=dict)
    date_orders = JsonText(null=True)  # {column: "dmy"}, where a column's dates could be read in several orders


class Row(models.Model):
    """Its split, origin, unknown cells and labels follow from its entries in the log."""

    project = models.ForeignKey("Project", on_delete=models.CASCADE, related_name="rows")
    upload = models.ForeignKey(Upload, null=True, on_delete=models.SET_NULL, related_name="rows")
    split = models.CharField(max_length=20)
    origin = models.CharField(max_length=20, default=Origin.PERSON.value)
    # Every cell of an unlabelled row is unknown. Other rows list the keys of their unknown questions.
    unknown = JsonText(default=list)
    revision = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    digest = models.CharField(max_length=32)  # the same for repeats of a text
    folded = models.TextField()  # what searches look in
    text = models.TextField()
    columns = JsonText(default=dict)
    tones = JsonText(null=True)  # [[start, end, tone], ...]: what came from a "liked" or a "disliked" column

    class Meta:
        indexes = [
            models.Index(fields=["project", "split", "id"], name="rows_by_split"),
            models.Index(fields=["project", "digest"], name="rows_by_digest"),
        ]


class ErasedText(models.Model):
    """Enough to know a deleted text when a file brings it again, and not enough to read it."""

    project = models.ForeignKey("Project", on_delete=models.CASCADE, related_name="erased")
    salted_hash = models.CharField(max_length=32)


class LabelOfRow(models.Model):
    # The project is repeated here so that one index answers a filter.
    project = models.ForeignKey("Project", on_delete=models.CASCADE, related_name="+", db_index=False)
    category = models.TextField()  # its key, like the label's; empty in the classifier tasks
    label = models.TextField()

    class Meta:
        abstract = True
        indexes = [
            models.Index(fields=["project", "category", "label", "row"], name="%(class)s_by_label"),
            models.Index(fields=["project", "category", "row"], name="%(class)s_by_category"),
        ]


class RowLabel(LabelOfRow):
    """A confirmed label. A confirmed NONE is a known cell without one."""

    row = models.ForeignKey(Row, on_delete=models.CASCADE, related_name="labels")


class InferredLabel(LabelOfRow):
    row = models.ForeignKey(Row, on_delete=models.CASCADE, related_name="inferred_labels")
    confidence = models.FloatField()
    evidence = JsonText(default=list)  # [[start, end], ...]


class Inference(models.Model):
    """Which version gave a row its inferred labels."""

    row = models.OneToOneField(Row, primary_key=True, on_delete=models.CASCADE, related_name="inference")
    project = models.ForeignKey("Project", on_delete=models.CASCADE, related_name="+", db_index=False)
    version = models.PositiveIntegerField()  # the number, which outlives the version
    confidence = models.FloatField()  # of the least sure answer, NONE included
    disagrees = models.BooleanField(default=False)  # with a confirmed cell
    novelty = models.FloatField(null=True)  # None if the version does not measure it
    probabilities = models.BinaryField(null=True)  # float16, by the version's questions and answers

    class Meta:
        indexes = [models.Index(fields=["project", "row", "disagrees", "confidence", "version"], name="inferences")]


class QueueItem(models.Model):
    project = models.ForeignKey("Project", on_delete=models.CASCADE, related_name="queue_items")
    row = models.ForeignKey(Row, on_delete=models.CASCADE, related_name="queue_items")
    queue = models.CharField(max_length=20)
    # For a likely mistake: the cell in doubt (category empty in classifiers) and the labels it should have, by key.
    category = models.TextField(default="")
    suggested = JsonText(default=list)
    score = models.FloatField(default=0)
    dismissed = models.BooleanField(default=False)
    # Whose page shows it, so that others are given another.
    handed_to = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    handed = models.DateTimeField(null=True)
