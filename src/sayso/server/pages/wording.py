"""A message names an option. The pages have a field for each, and name that."""

from typing import Any

from sayso.errors import Option, message_from_json, render

_FIELDS = {
    "task": "Kind",
    "none_label": "Word for “not mentioned”",
    "blank_rows": "Rows with no label",
    "label_delimiter": "Between labels",
    "date_order": "Order in dates",
    "by": "Compare by",
    "split": "Where the rows go",
    "id_column": "Same review if: same id",
    "text_alone": "Same review if: same words",
    "blanks_erase": "Blank cells erase labels",
    "replace_corrections": "Replace corrections made here",
    "mix_scales": "Accept another scale",
    "keep": "Where they differ, keep",
    "good": "Good news",
    "bad": "Bad news",
}


def as_field(option: Option) -> str:
    field = _FIELDS.get(option.name, option.name.replace("_", " ").capitalize())
    return f"“{field}”" if option.value is None else f"“{field}: {option.value}”"


def explained(message: Any) -> str:
    """Takes a message, or one stored as JSON."""
    return render(message_from_json(message), as_field)
