"""Findings about how many examples each label has."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches

from sayso.errors import Message, Option
from sayso.schema import Example, Finding, Label, Schema, Task
from sayso.text.wording import counted, listed, name_rows, quoted

MAX_SKEW = 10
ENOUGH_EXAMPLES = 10

Families = Mapping[str | None, Counter[str]]


def too_few_labels(schema: Schema, families: Families) -> Iterator[Finding]:
    classes = families.get(None, ())
    if schema.task is Task.MULTI_CLASS and len(classes) == 1:
        message = "Every row has the label {label}. Add examples of at least one more."
        yield Finding("one-label", "warning", Message(message, label=quoted(next(iter(classes)))))


def skew(schema: Schema, examples: Sequence[Example], families: Families) -> Iterator[Finding]:
    """One finding for labels or categories, and one for the sentiments of all categories."""
    skewed = {family: counts for family, counts in families.items() if _ratio(counts) > MAX_SKEW}
    drop = Message("Training with {option} drops the surplus.", option=Option("max_skew", str(MAX_SKEW)))
    if counts := skewed.pop(None, None):
        kind = "categories" if schema.task is Task.REVIEW else "labels"
        smallest = _ascending(counts)[0]
        rows = [example for example in examples if smallest in {category or name for category, name in example.labels}]
        message = Message("The {kind} are uneven: {advice} {drop}", kind=kind, advice=_advice(counts, rows), drop=drop)
        yield Finding("skew", "warning", message, tuple(example.row for example in rows))
    if skewed:
        worst = sorted(skewed, key=lambda category: (-_ratio(skewed[category]), category))
        carriers = _carriers(examples, [(category, _ascending(skewed[category])[0]) for category in worst])
        lines = [f"In {quoted(name or '')}, {_advice(skewed[name], rows)}" for (name, _), rows in carriers.items()]
        rest = f" Uneven too: {listed(quoted(category or '') for category in worst[3:])}." if worst[3:] else ""
        message = Message("Sentiments are uneven. {advice} {drop}", advice=" ".join(lines[:3]) + rest, drop=drop)
        yield Finding("skew", "warning", message, _rows_of(carriers))


def rare_labels(schema: Schema, examples: Sequence[Example]) -> Iterator[Finding]:
    counts = Counter(label for example in examples for label in example.labels)
    if schema.task is Task.REVIEW:
        used = {category for category, _ in counts}
        unused = [category for category in schema.categories if category not in used]
    else:
        unused = [name for name in schema.labels if (None, name) not in counts]
    rare = sorted(
        (label for label in counts if counts[label] < ENOUGH_EXAMPLES), key=lambda label: (counts[label], label)
    )
    if not rare and not unused:
        return
    carriers = _carriers(examples, rare)
    needs = [f"{quoted(name)} has none and needs {ENOUGH_EXAMPLES}" for name in unused]
    needs += [
        f"{_name(label)} has {len(rows)} ({name_rows((example.line for example in rows), 3)}) "
        f"and needs {ENOUGH_EXAMPLES - len(rows)} more"
        for label, rows in carriers.items()
    ]
    shown = listed(needs, separator="; ", rest="other rare label")
    template = (
        "A label needs at least {enough} examples to be learnt and tested: {needs}. "
        "Add examples, or merge a rare label into a related one.{typos}"
    )
    typos = _likely_typos(rare[:100], counts)
    message = Message(template, enough=ENOUGH_EXAMPLES, needs=shown, typos=typos)
    yield Finding("rare-label", "warning", message, _rows_of(carriers))


def labels_on_one_side(training: Sequence[Example], test: Sequence[Example]) -> Iterator[Finding]:
    taught = {label for example in training for label in example.labels}
    tested = {label for example in test for label in example.labels}
    if untested := sorted(taught - tested):
        template = "No test row has {labels}, so that goes unmeasured. Add a few examples of each to the test rows."
        yield Finding("label-not-in-test", "notice", Message(template, labels=listed(map(_name, untested))))
    if untaught := _carriers(test, sorted(tested - taught)):
        lines = sorted({example.line for rows in untaught.values() for example in rows})
        template = "No training row has {labels}, so a model will miss {rows}. Add examples, or correct the spelling."
        rows = f"{counted(len(lines), 'test row')} (test {name_rows(lines)})"
        message = Message(template, labels=listed(map(_name, untaught)), rows=rows)
        yield Finding("label-not-in-training", "warning", message, _rows_of(untaught))


def _name(label: Label) -> str:
    category, name = label
    return quoted(name) if category is None else f"{quoted(name)} in {quoted(category)}"


def _ratio(counts: Counter[str]) -> float:
    return max(counts.values()) / min(counts.values())


def _ascending(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda name: (counts[name], name))


def _advice(counts: Counter[str], smallest_rows: Sequence[Example]) -> str:
    """How uneven the counts are, and what to add or drop."""
    order = _ascending(counts)
    smallest, largest = order[0], order[-1]
    floor, cap = math.ceil(counts[largest] / MAX_SKEW), MAX_SKEW * counts[smallest]
    add = [f"{floor - counts[name]:,} to {quoted(name)}" for name in order if counts[name] < floor]
    drop = [f"{counts[name] - cap:,} from {quoted(name)}" for name in reversed(order) if counts[name] > cap]
    rows = name_rows((example.line for example in smallest_rows), 3)
    return (
        f"{quoted(largest)} has {counted(counts[largest], 'example')} and {quoted(smallest)} has {counts[smallest]:,} "
        f"({rows}), or {math.ceil(10 * _ratio(counts)) / 10:,g}:1. "
        f"To reach {MAX_SKEW}:1, add {listed(add, 4)}, or drop {listed(drop, 4)}."
    )


def _carriers(examples: Sequence[Example], labels: Iterable[Label]) -> dict[Label, list[Example]]:
    carriers: dict[Label, list[Example]] = {label: [] for label in labels}
    for example in examples:
        for label in example.labels:
            if label in carriers:
                carriers[label].append(example)
    return carriers


def _rows_of(carriers: Mapping[Label, Sequence[Example]]) -> tuple[int, ...]:
    return tuple(sorted({example.row for rows in carriers.values() for example in rows}))


def _likely_typos(rare: Sequence[Label], counts: Counter[Label]) -> str:
    by_name: Counter[str] = Counter()
    for (_, name), count in counts.items():
        by_name[name] += count
    common = [name for name, _ in by_name.most_common(200)]
    guesses = []
    for name in dict.fromkeys(name for _, name in rare):
        # Names that differ in a digit, such as "tier 1" and "tier 2", are different on purpose.
        if not any(map(str.isdigit, name)) and len(name) <= 100:
            candidates = [other for other in common if by_name[other] >= 3 * by_name[name] and len(other) <= 100]
            matches = get_close_matches(name, candidates, 1, 0.85)
            guesses += [f"{quoted(name)} for {quoted(match)}" for match in matches]
    return f" Perhaps mistyped: {listed(guesses, 5)}." if guesses else ""
