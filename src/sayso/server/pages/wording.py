"""The library's messages name flags of the command line. The pages have a field for each, and name that."""

import re

_FIELDS = {
    "--task": "Kind",
    "--text-column": "Text column",
    "--label-column": "Label columns",
    "--none-label": "Word for “not mentioned”",
    "--blank-rows": "Rows with no label",
    "--label-delimiter": "Between labels",
    "--encoding": "Encoding",
    "--sheet": "Sheet",
    "--date-column": "Date column",
    "--date-order": "Order in dates",
    "--rating-column": "Rating column",
    "--by": "Compare by",
    "--period": "Period",
    "--good": "Good news",
    "--bad": "Bad news",
}
_VALUES = "skip|keep|dmy|mdy|ymd|review|multi-class|multi-label"
_FLAG = re.compile(rf"(?P<add>\b[Aa]dd )?(?P<flag>{'|'.join(_FIELDS)})\b(?: (?P<value>{_VALUES})\b)?")


def explained(problem: Exception | str) -> str:
    return _FLAG.sub(_field, str(problem))


def _field(found: re.Match[str]) -> str:
    verb = {"Add ": "Set ", "add ": "set "}.get(found["add"], "")
    value = f": {found['value']}" if found["value"] else ""
    return f"{verb}“{_FIELDS[found['flag']]}{value}”"
