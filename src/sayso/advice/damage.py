"""Signs that a file says something other than its author meant."""

import re
from collections.abc import Iterator, Sequence

from sayso.data.unlabelled import about_rows
from sayso.data.wording import flag, quoted
from sayso.schema import Example, Finding, Schema, Task, text_key

# A letter that was lost, or UTF-8 that was once read as Windows-1252: "Ã©" for "é", "â€™" for an apostrophe.
_GARBLED = re.compile("\ufffd|[ÃÂ][\xa1-\xbf]|â€|\\?{2,} \\?{2,} \\?{2,}")


def garbled_texts(examples: Sequence[Example]) -> Iterator[Finding]:
    if garbled := [example for example in examples if _GARBLED.search(example.text)]:
        message = (
            "Letters look garbled in {rows}, such as " + quoted(garbled[0].text) + ". "
            'Name the right --encoding, or export the file again as "CSV UTF-8" or XLSX.'
        )
        yield about_rows("garbled-text", message, garbled, warn=10 * len(garbled) > len(examples))


def joined_labels(schema: Schema, examples: Sequence[Example]) -> Iterator[Finding]:
    """A class such as "billing; login" beside the class "billing"."""
    if schema.task is Task.REVIEW:
        return
    alone = set(map(text_key, schema.labels))
    for delimiter in ";,+/":
        parts = {name: list(map(text_key, name.split(delimiter))) for name in schema.labels if delimiter in name}
        needed = any if delimiter in ";," else all
        joined = {(None, name) for name, keys in parts.items() if needed(key in alone for key in keys)}
        if rows := [example for example in examples if not joined.isdisjoint(example.labels)]:
            message = (
                "In {rows}, what looks like several labels is read as one, such as "
                f"{quoted(min(name for _, name in joined))}. To split them, add {flag('--label-delimiter', delimiter)}."
            )
            yield about_rows("joined-labels", message, rows, warn=True)
