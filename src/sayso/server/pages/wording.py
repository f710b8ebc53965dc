"""Messages in the pages' own words. An option becomes its field, and a command the button that does its job."""

import re
from typing import Any

from markupsafe import Markup

from sayso.errors import Message, Option, Rewording, message_from_json, render
from sayso.report.wording import TASK_NAMES

FIELDS = {
    "task": "Kind",
    "text_column": "Text column",
    "label_columns": "Label columns",
    "date_column": "Date column",
    "rating_column": "Rating column",
    "sheet": "Sheet",
    "encoding": "Encoding",
    "none_label": "Word for “not mentioned”",
    "blank_rows": "Rows with no label",
    "label_delimiter": "Between labels",
    "date_order": "Order in dates",
    "by": "Compare by",
    "period": "Period",
    "preset": "Preset",
    "max_skew": "Even out the labels",
    "split": "Where the rows go",
    "id_column": "Same review if: Same id",
    "text_alone": "Same review if: Same words",
    "blanks_erase": "Blank cells erase labels",
    "replace_corrections": "Replace corrections made here",
    "add_deleted_texts": "Add deleted texts",
    "mix_scales": "Accept another scale",
    "keep": "Where they differ, keep",
}
_CHOICES: dict[str, dict[Any, str]] = {
    "task": TASK_NAMES,
    "date_order": {"dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"},
    "keep": {"target": "The label that it is merged into", "source": "The label that is merged"},
}
_PROPOSE = "add the file with {@split=unlabelled}, and then press “Choose categories” on the Dashboard"
# Patterns for the parts of templates that speak of something that the pages do in another way.
_ADVICE = {
    r"start from `sayso insights`.*?\{@categories}": _PROPOSE,
    r"let `sayso discover`.*?\{@categories}": _PROPOSE,
    r"with \{@good} and \{@bad}": "in Settings, where each label has a tone",
    r"Label 100 of these texts.*?\{@audit}": "Check random texts, from Label next, to correct that",
    r"give a BERT-like .*?\{@encoder}, or ": "",
    r"Leave out \{@preset}, or .*?labels alone": "Use {@preset=balanced}",
    r"bring the skew towards .*": "even out the labels.",
    r"\b([Aa]) multi-class task": r"\1 project of the kind “Classifier, one label”",
    r"labels for a \{task} task": "labels of that kind",
    r"no task yet\. Choose one": "no kind yet. Choose one in Settings",
    r"project's task": "project's kind",
    r"the `\w+` extra": "a part of sayso that is not installed",
    r"[.:] ([Rr]un:?|In sayso's folder:) (\{command}|pip install.*)": ". Ask whoever runs this server to add it.",
}
# The same for the sections that a version's page shares with its report.
_IN_SECTIONS = {
    "pass one to <code>sayso predict --review-below</code>": "type one into <b>Confidence below</b> on the Dashboard",
    "To have the other answers marked for a person to read": "To find the other answers and read them",
    "<code>sayso pick</code> chooses": "<b>Label next</b> chooses",
    "<code>sayso evaluate --json</code> has": "The API's record of this version has",
}


def _field(option: Option) -> str:
    field = FIELDS.get(option.name, option.name.replace("_", " ").capitalize())
    if option.value is None or option.name == "max_skew":  # which is a box to tick
        return f"“{field}”"
    is_listed = option.name in ("preset", "split", "blank_rows", "keep")
    value = _CHOICES.get(option.name, {}).get(option.value, option.value.capitalize() if is_listed else option.value)
    return f"“{field}: {value}”"


def _reworded(message: Message) -> Message:
    """Only templates are searched, so a user's own text is never changed."""
    template, parameters = message.template, dict(message.parameters)
    for pattern, words in _ADVICE.items():
        template = re.sub(pattern, words, template)
    if "task" in parameters:
        kinds = (name for name in ("task", "found", "other") if parameters.get(name) in TASK_NAMES)
        parameters |= {name: f"of the kind “{TASK_NAMES[parameters[name]]}”" for name in kinds}
    return Message(template, **parameters)


as_field = Rewording(_field, _reworded)


def with_buttons(section: Markup) -> Markup:
    for words, ours in _IN_SECTIONS.items():
        section = section.replace(Markup(words), Markup(ours))
    return section


def explained(message: Any) -> str:
    """Takes a message, or one stored as JSON."""
    return render(message_from_json(message), as_field)
