"""Rows with no text or no label: which become examples, and what the user is told."""

from collections.abc import Sequence

from sayso.errors import SaysoError
from sayso.schema import Example, Finding, Task
from sayso.text.wording import counted, name_rows


def about_rows(code: str, message: str, examples: Sequence[Example], *, warn: bool = False) -> Finding:
    """A finding whose message has "{rows}" filled in with "2 rows (rows 5, 9)"."""
    rows = f"{counted(len(examples), 'row')} ({name_rows(example.line for example in examples)})"
    positions = tuple(example.row for example in examples)
    return Finding(code, "warning" if warn else "notice", message.replace("{rows}", rows), positions)


def judge_blank_rows(
    task: Task, blank: Sequence[Example], total: int, choice: str | None, name: str
) -> tuple[bool, list[Finding]]:
    """Whether rows with no label are examples of "none of these", and the notice that says so."""
    if not blank:
        return False, []
    if task is Task.MULTI_CLASS or choice == "skip":
        message = "Left out {rows} with no label. Label more of them to have more examples."
        return False, [about_rows("unlabelled-rows", message, blank)]
    meaning = "mentioning no category" if task is Task.REVIEW else "having none of the labels"
    if choice is None and 2 * len(blank) > total:
        raise SaysoError(
            f"{len(blank):,} of the {total:,} rows of {name} have no label "
            f"({name_rows(example.line for example in blank)}), so it is probably labelled in part. Choose one:\n"
            f"  --blank-rows skip   learn from the {counted(total - len(blank), 'labelled row')} only\n"
            f"  --blank-rows keep   learn the others too, as {meaning}"
        )
    message = f"Kept {{rows}} with no label, as {meaning}. If nobody has labelled them yet, add --blank-rows skip."
    return True, [about_rows("unlabelled-rows", message, blank)]
