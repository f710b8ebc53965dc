"""Rows with no label: whether they become examples, and what the user is told."""

from collections.abc import Sequence

from sayso.datasets.findings import rows_finding
from sayso.errors import SaysoError
from sayso.schema import Example, Finding, Task
from sayso.text.wording import name_rows


def judge_blank_rows(
    task: Task, blank: Sequence[Example], total: int, choice: str | None, name: str
) -> tuple[bool, list[Finding]]:
    """Whether rows with no label are examples of "none of these", and the notice that says so."""
    if not blank:
        return False, []
    if task is Task.MULTI_CLASS or choice == "skip":
        message = "Left out {rows} with no label. Label more of them to have more examples."
        return False, [rows_finding("unlabelled-rows", message, blank)]
    meaning = "mentioning no category" if task is Task.REVIEW else "having none of the labels"
    if choice is None and 2 * len(blank) > total:
        message = (
            "{count:,} of the {total:,} rows of {name} have no label ({rows}), so it is probably labelled in part. "
            "Choose one:\n  {@blank_rows=skip}   learn from the labelled rows only\n"
            "  {@blank_rows=keep}   learn the others too, as {meaning}"
        )
        rows = name_rows(example.line for example in blank)
        raise SaysoError("half-labelled", message, count=len(blank), total=total, name=name, rows=rows, meaning=meaning)
    message = "Kept {rows} with no label, as {meaning}. If nobody has labelled them yet, add {@blank_rows=skip}."
    return True, [rows_finding("unlabelled-rows", message, blank, meaning=meaning)]
