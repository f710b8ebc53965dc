"""What the pages' forms and query strings may hold. The workspace's operations check what it means."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from sayso.errors import SaysoError
from sayso.schema import Preset, Task
from sayso.server.errors import Conflict
from sayso.server.workspace.models import Project, Role, Split
from sayso.server.workspace.rows.exporting import FORMATS
from sayso.server.workspace.rows.terms import names_stamp
from sayso.server.workspace.uploads.uploads import SPLITS
from sayso.tables.dates import DateOrder

MOST_LINKED = 300  # rows that one address names


def read(request: HttpRequest, **fields: forms.Field) -> dict[str, Any]:
    """The values of these fields, from a posted form or else from the query string."""
    form = forms.Form(request.POST if request.method == "POST" else request.GET)
    form.fields = fields
    for field, problems in form.errors.items():
        message = "{field}: {problem}"
        raise SaysoError("bad-field", message, field=field.replace("_", " ").capitalize(), problem=problems[0])
    return form.cleaned_data


def require_same_names(request: HttpRequest, project: Project) -> None:
    """A page that labels says which names it was drawn with, since one may now stand for something else."""
    if read(request, names=number())["names"] not in (None, names_stamp(project)):
        message = "Categories or labels were renamed or merged after this page opened. Nothing was saved: reload it."
        raise Conflict("stale", message)


def sent_file(request: HttpRequest) -> UploadedFile:
    if "file" not in request.FILES:
        raise SaysoError("no-file", "Choose a file first.")
    return request.FILES["file"]


text = partial(forms.CharField, required=False)
name = partial(text, strip=False)  # of something that exists, to be taken letter for letter
number = partial(forms.IntegerField, required=False, min_value=0, max_value=2**62)
switch = partial(forms.BooleanField, required=False)


def one_of(values: Iterable[str], *, required: bool = False) -> forms.Field:
    """It gives the value itself, such as an enum's member, or None."""
    named = {str(value): value for value in values}
    return forms.TypedChoiceField(required=required, choices=named, coerce=named.get, empty_value=None)


class Several(forms.Field):
    """A parameter that may be repeated, each of whose values `each` checks."""

    widget = forms.MultipleHiddenInput

    def __init__(self, each: forms.Field) -> None:
        super().__init__(required=False)
        self.each = each

    def clean(self, value: list[str] | None) -> tuple[Any, ...]:
        return tuple(self.each.clean(one) for one in value or ())


class Ids(forms.RegexField):
    """Numbers with commas between them."""

    def __init__(self) -> None:
        super().__init__(rf"^[0-9]{{1,15}}(,[0-9]{{1,15}}){{,{MOST_LINKED - 1}}}$", required=False)

    def clean(self, value: str | None) -> tuple[int, ...]:
        return tuple(int(one) for one in super().clean(value).split(",") if one)


ROW_FILTER = {
    "search": text(),
    "split": forms.ChoiceField(required=False, choices={one.value: one.value for one in Split}),
    "category": name(),
    "label": name(),
    "inferred": switch(),
    "disagrees": switch(),
    "confidence_below": forms.FloatField(required=False, min_value=0, max_value=1),
    "upload": number(),
    "ids": Ids(),
}
READ_OPTIONS = {
    "task": one_of(Task),
    "text_column": name(),
    "label_columns": Several(name()),
    "none_label": text(),
    "blank_rows": one_of(["skip", "keep"]),
    "label_delimiter": name(),
    "encoding": text(),
    "sheet": name(),
}
INSIGHT_OPTIONS = {
    "date_column": name(),
    "by": name(),
    "rating_column": name(),
    "date_order": one_of(map(str, DateOrder)),
}
DESTINATION = one_of(SPLITS)
FILE_FORMAT = one_of(FORMATS, required=True)
PRESET = one_of(Preset)
ROLE = one_of(Role, required=True)
TASK = one_of(Task)
