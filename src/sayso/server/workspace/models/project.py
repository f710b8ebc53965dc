from django.db import models

from sayso.schema import Label, Schema, Task
from sayso.server.fields import JsonText


class Project(models.Model):
    name = models.CharField(max_length=63, unique=True)  # fixed, and valid in an ARN
    title = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    task = models.CharField(max_length=20, default="")  # empty until the first upload, unless it was given
    labels = JsonText(default=list)
    categories = JsonText(default=list)
    label_column = models.TextField(default="label")
    # {former name: present name}, so that later uploads and earlier models follow a rename or a merge.
    renamed_labels = JsonText(default=dict)
    renamed_categories = JsonText(default=dict)

    deployed = models.ForeignKey("Version", null=True, on_delete=models.RESTRICT, related_name="+")
    last_version = models.PositiveIntegerField(default=0)
    keep_api_texts = models.BooleanField(default=False)
    preferences = JsonText(default=dict)  # what the pages remember, such as which labels are bad news

    @property
    def schema(self) -> Schema | None:
        if not self.task:
            return None
        return Schema(Task(self.task), tuple(self.labels), tuple(self.categories), self.label_column)

    def present_name(self, label: Label) -> Label:
        category, name = label
        return self.renamed_categories.get(category, category), self.renamed_labels.get(name, name)
