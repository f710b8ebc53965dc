from django.db import models

from sayso.schema import Category
from sayso.server.fields import JsonText


class IndexEntry(models.Model):
    """A row's part of the phrase index. It is replaced and never changed, so the ids tell whether any has been."""

    row = models.OneToOneField("Row", on_delete=models.CASCADE, related_name="index_entry")
    project = models.ForeignKey("Project", on_delete=models.CASCADE, related_name="index_entries")
    embedder = models.CharField(max_length=20)
    words = models.CharField(max_length=32)  # a digest of the writer's own words, which depend on the other texts too
    set_aside = models.CharField(max_length=20, default="")  # the code of the finding, if it is nobody's opinion
    entry = models.BinaryField()


class ListedIssue(models.Model):
    """An issue that has been found, or a question that has been checked. It stays as texts come in."""

    project = models.ForeignKey("Project", on_delete=models.CASCADE, related_name="issues")
    name = models.TextField()
    description = models.TextField(default="")
    examples = JsonText(default=list)
    is_question = models.BooleanField(default=False)
    # Once it is tracked: the keys of its category, and of the label that a yes gives in a review.
    category = models.TextField(default="")
    label = models.TextField(default="")

    def described(self) -> Category:
        return Category(self.name, self.description, tuple(self.examples))


class IssueCheck(models.Model):
    """A person's answer to "does this text say so?". Of several for one text, the latest holds."""

    issue = models.ForeignKey(ListedIssue, on_delete=models.CASCADE, related_name="checks")
    row = models.ForeignKey("Row", on_delete=models.CASCADE, related_name="checks")
    is_yes = models.BooleanField()
    who = models.TextField()
    created = models.DateTimeField(auto_now_add=True)
    action = models.ForeignKey("Action", null=True, on_delete=models.SET_NULL, related_name="+")  # the label it gave


class Analysis(models.Model):
    """What a job last worked out from the index. It quotes texts, so it goes whenever one is erased."""

    project = models.OneToOneField("Project", primary_key=True, on_delete=models.CASCADE, related_name="+")
    # Each stamp is of what the part below it was made from.
    texts_stamp = models.CharField(max_length=32)
    names_stamp = models.CharField(max_length=32, default="")
    first_answer = JsonText(null=True)  # while no version is deployed
    checks_stamp = models.CharField(max_length=32, default="")
    issues = JsonText(default=list)
    is_as_found = models.BooleanField(default=True)  # a fresh search of these texts gives the whole list
    new_issues = JsonText(default=dict)  # by the period and segment that were searched
