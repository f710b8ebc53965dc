"""Reviews that overlapping exports hold more than once."""

import re
from collections.abc import Sequence

from sayso.datasets.findings import rows_finding
from sayso.schema import Example, Finding, Prediction, text_key
from sayso.tables.column_roles import FILE_COLUMN

_ID_NAME = re.compile(r"(review|ticket|case|comment|response|feedback|message|post|conversation)?[ _.-]?(id|uuid|guid)")


def without_repeated_rows(predictions: Sequence[Prediction]) -> tuple[list[Prediction], list[Finding]]:
    """Of the rows with one id and one text, the last. An id alone proves nothing: each export may count from 1."""
    names = dict.fromkeys(name for one in predictions for name in one.columns)
    column = next((name for name in names if _ID_NAME.fullmatch(text_key(name))), "")
    ids = [one.columns.get(column, "").strip() if column else "" for one in predictions]
    if 4 * len(set(ids)) < sum(map(bool, ids)):
        return list(predictions), []  # a product's id, perhaps

    def contents(one: Prediction) -> object:
        return text_key(one.text) or tuple(cell for name, cell in one.columns.items() if name != FILE_COLUMN)

    last = {(own, contents(one)) if own else one.row: one.row for own, one in zip(ids, predictions, strict=True)}
    kept = set(last.values())
    repeats = [Example(one.text, row=one.row, line=one.row + 2) for one in predictions if one.row not in kept]
    message = "Left out {rows} that a later row repeats, with the same text and the same '{column}'."
    findings = [rows_finding("repeated-reviews", message, repeats, column=column)] if repeats else []
    return [one for one in predictions if one.row in kept], findings
