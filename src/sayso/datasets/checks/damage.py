"""Signs that a file says something other than its author meant."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sayso.datasets.findings import rows_finding
from sayso.datasets.labels.joined import find_delimiter
from sayso.errors import Message, Option
from sayso.schema import Example, Finding, Schema, Task, text_key
from sayso.text.masking import masked
from sayso.text.wording import quoted

_GARBLED = re.compile(
    r"\ufffd|\?{2,} \?{2,} \?{2,}"  # letters that were lost
    r"|[ÃÂ][\xa1-\xbf]|â€"  # UTF-8 that was once read as Windows-1252: "Ã©" for "é"
    r"|[\xc0-\xff][\xa1-\xff]{3}|[a-z][³¹¿][a-z]"  # another code page read as Windows-1252: "Î÷åíü", "s³aby"
    r"|[\ue000-\ue7ff].?[\ue000-\ue7ff]"  # Big5 read as GBK
)


def garbled_texts(examples: Sequence[Example]) -> Iterator[Finding]:
    if garbled := [example for example in examples if _GARBLED.search(example.text)]:
        message = 'Letters look garbled in {rows}, such as {text}. Name the {@encoding}, or export as "CSV UTF-8".'
        is_common = 10 * len(garbled) > len(examples)
        yield rows_finding("garbled-text", message, garbled, warn=is_common, text=quoted(masked(garbled[0].text)))


def joined_labels(schema: Schema, examples: Sequence[Example]) -> Iterator[Finding]:
    """A class such as "billing; login" beside the class "billing"."""
    if schema.task is Task.REVIEW:
        return
    alone = set(map(text_key, schema.labels))
    for delimiter in ";,；，、\n#+/ ":
        parts = {name: list(map(text_key, name.split(delimiter))) for name in schema.labels if delimiter in name}
        needed = any if delimiter in ";,；，、\n" else all
        shared = Counter(key for keys in parts.values() for key in set(keys))
        known = alone | {key for key in shared if shared[key] > 1 and delimiter == ";"}
        if delimiter == " " and find_delimiter(schema.labels, is_multi_label=False) != " ":
            continue
        joined = {(None, name) for name, keys in parts.items() if needed(key in known for key in keys)}
        if rows := [example for example in examples if not joined.isdisjoint(example.labels)]:
            message = "In {rows}, {label} looks like several labels, but is read as one. To split it, add {fix}."
            label, fix = quoted(min(name for _, name in joined)), Option("label_delimiter", delimiter)
            yield rows_finding("joined-labels", message, rows, warn=True, label=label, fix=fix)


def filler_sentiment(schema: Schema, examples: Sequence[Example]) -> Iterator[Finding]:
    """Some files write 0 or -2 where a category is not mentioned."""
    if len(schema.categories) < 2 or any(len(example.labels) < len(schema.categories) for example in examples):
        return
    counts = Counter(sentiment for example in examples for _, sentiment in example.labels)
    for sentiment, count in counts.most_common(1):
        if count >= 0.4 * counts.total():
            template = (
                "Every text mentions every category, and {share:.0%} of the cells hold {cell}. "
                'If that means "not mentioned", add {fix}.'
            )
            fix = Option("none_label", sentiment)
            message = Message(template, share=count / counts.total(), cell=quoted(sentiment), fix=fix)
            if counts.keys() == {"-1", "0", "1"}:
                template = '{said} If these are 0/1 labels, with -1 for "not scored", add {@task=multi-label}.'
                message = Message(template, said=message)
            yield Finding("no-empty-cells", "warning", message)
