"""Findings about texts that occur more than once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sayso.datasets.findings import rows_finding
from sayso.errors import Message
from sayso.schema import Example, Finding, Labels, text_key
from sayso.text.masking import masked
from sayso.text.wording import counted, listed, name_rows, quoted

_SHOWN = 3


def repeated_texts(examples: Sequence[Example], keys: Sequence[str]) -> Iterator[Finding]:
    first: dict[str, Example] = {}
    groups: dict[str, list[Example]] = defaultdict(list)
    for example, key in zip(examples, keys, strict=True):
        if first.setdefault(key, example) is not example:
            groups[key].append(example)
    repeats = [[first[key], *later] for key, later in groups.items()]
    if conflicts := [group for group in repeats if _disagree(group)]:
        yield _conflicts(conflicts)
    if copies := [(group[0], extra) for group in repeats if (extra := _copies(group))]:
        rows = tuple(sorted(example.row for _, extra in copies for example in extra))
        shown = [
            f"{quoted(masked(original.text), 40)} again in {name_rows((example.line for example in extra), 3)}"
            for original, extra in copies[:_SHOWN]
        ]
        template = (
            "Found {count} with the same text and labels as an earlier row, such as {shown}. "
            "Repeats teach nothing new and weigh more in the figures: remove those made by accident."
        )
        message = Message(template, count=counted(len(rows), "row"), shown="; ".join(shown))
        yield Finding("duplicates", "notice", message, rows)


def overlap_with_test(training_keys: Sequence[str], test: Sequence[Example]) -> Iterator[Finding]:
    seen = set(training_keys)
    if shared := [example for example in test if text_key(example.text) in seen]:
        message = (
            "The training rows hold test texts: {rows} of the {total:,} test rows, such as {text}. "
            "A model gets these right by memory, which flatters it: remove them from one side."
        )
        text = quoted(masked(shared[0].text), 40)
        yield rows_finding("test-overlap", message, shared, warn=True, total=len(test), text=text)


def _disagree(group: Sequence[Example]) -> bool:
    unknown = frozenset().union(*(example.unknown for example in group))
    confirmed = {frozenset(label for label in each.labels if (label[0] or label[1]) not in unknown) for each in group}
    return len(confirmed) > 1


def _copies(group: Sequence[Example]) -> list[Example]:
    first: dict[Labels, Example] = {}
    return [example for example in group if first.setdefault(example.labels, example) is not example]


def _conflicts(groups: Sequence[Sequence[Example]]) -> Finding:
    shown = []
    for group in groups[:_SHOWN]:
        lines = {example.labels: example.line for example in reversed(group)}
        sides = sorted((line, _describe(labels)) for labels, line in lines.items())
        shown.append(
            f"{quoted(masked(group[0].text), 40)} has " + listed((f"{side} in row {line}" for line, side in sides), 3)
        )
    template = "Found {count} with different labels in different rows: {shown}. Decide which is right."
    message = Message(template, count=counted(len(groups), "text"), shown="; ".join(shown))
    rows = sorted(example.row for group in groups for example in group)
    return Finding("conflicting-labels", "warning", message, tuple(rows))


def _describe(labels: Labels) -> str:
    names = sorted(name if category is None else f"{category} {name}" for category, name in labels)
    return quoted(" | ".join(names)) if names else "no label"
