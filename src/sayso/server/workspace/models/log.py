from enum import StrEnum

from django.db import models

from sayso.schema import Origin
from sayso.server.fields import JsonText


class ActionKind(StrEnum):
    EDIT = "edit"  # a person's own answers, or her moving rows between train and test
    UPLOAD = "upload"
    EARLIER = "earlier"  # corrections from before there was a log
    RENAME = "rename"
    MERGE = "merge"
    DELETE = "delete"  # of a category or a label
    UNDO = "undo"


class Action(models.Model):
    """One request that changed labels. It is undone as a whole."""

    project = models.ForeignKey("Project", on_delete=models.CASCADE, related_name="actions", db_index=False)
    kind = models.CharField(max_length=20)
    who = models.TextField(default="")
    created = models.DateTimeField(auto_now_add=True)
    upload = models.ForeignKey("Upload", null=True, on_delete=models.CASCADE, related_name="actions")
    asked = JsonText(default=list)  # every question that one of its entries answers
    # Of a rename, a merge or a deletion. Of an undo, which action it undid. Of an upload, which merges stood then.
    # Of an edit, the labels that were made for it.
    details = JsonText(default=dict)
    undone = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["project", "kind", "id"], name="actions_by_kind")]


class LogEntry(models.Model):
    """What an action did to one row. What the row was before is in the entries before it.

    Most answers are "not mentioned", so those are left out: they are the action's questions that are neither in
    `answers` nor in `skipped`.
    """

    action = models.ForeignKey(Action, on_delete=models.CASCADE, related_name="entries")
    row = models.ForeignKey("Row", on_delete=models.CASCADE, related_name="log")
    answers = JsonText(default=dict)  # {question: label}, or null where an answer was taken back
    skipped = JsonText(default=list)
    side = models.CharField(max_length=20, default="")  # train or test, if it set that
    origin = models.CharField(max_length=20, default=Origin.PERSON.value)
    replaced = JsonText(null=True)  # the row's text and columns until then, if it changed them
