"""Findings about how many examples each label has."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches

from sayso.schema import Example, Finding, Label, Schema, Task
from sayso.text.wording import counted, listed, name_rows, quoted

MAX_SKEW = 10
ENOUGH_EXAMPLES = 10

Families = Mapping[str | None, Counter[str]]
_SHOWN = 8


def too_few_labels(schema: Schema, families: Families) -> Iterator[Finding]:
    classes = families.get(None, ())
    if schema.task is Task.MULTI_CLASS and len(classes) == 1:
        message = f"Every row has the label {quoted(next(iter(classes)))}. Add examples of at least one more."
        yield Finding("one-label", "warning", message)


def skew(schema: Schema, examples: Sequence[Example], families: Families) -> Iterator[Finding]:
    """One finding for labels or categories, and one for the sentiments of all categories."""
    skewed = {family: counts for family, counts in families.items() if _ratio(counts) > MAX_SKEW}
    drop = f"`sayso train --max-skew {MAX_SKEW}` drops the surplus from the training rows."
    if counts := skewed.pop(None, None):
        kind = "categories" if schema.task is Task.REVIEW else "labels"
        smallest = _ends(counts)[1]
        rows = [example for example in examples if smallest in {category or name for category, name in example.labels}]
        message = f"The {kind} are uneven: {_comparison(counts, rows)}. {_remedy(counts)}. {drop}"
        yield Finding("skew", "warning", message, tuple(example.row for example in rows))
    if skewed:
        worst = sorted(skewed, key=lambda category: (-_ratio(skewed[category]), category))
        carriers = _carriers(examples, [(category, _ends(skewed[category])[1]) for category in worst])
        lines = [
            f"In {quoted(category or '')}, {_comparison(skewed[category], rows)}. {_remedy(skewed[category])}."
            for (category, _), rows in carriers.items()
        ]
        rest = f" Uneven too: {listed(quoted(category or '') for category in worst[3:])}." if worst[3:] else ""
        message = f"Sentiments are uneven. {' '.join(lines[:3])}{rest} {drop}"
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
    message = (
        f"A label needs at least {ENOUGH_EXAMPLES} examples to be learnt and tested: {listed(needs, _SHOWN, '; ')}. "
        f"Add examples, or merge a rare label into a related one.{_likely_typos(rare[:100], counts)}"
    )
    yield Finding("rare-label", "warning", message, _rows_of(carriers))


def labels_on_one_side(training: Sequence[Example], test: Sequence[Example]) -> Iterator[Finding]:
    taught = {label for example in training for label in example.labels}
    tested = {label for example in test for label in example.labels}
    if untested := sorted(taught - tested):
        message = (
            f"No test row has {listed(map(_name, untested))}, so the figures say nothing of "
            f"{'it' if len(untested) == 1 else 'them'}. Add a few examples of each to the test rows."
        )
        yield Finding("label-not-in-test", "notice", message)
    if untaught := _carriers(test, sorted(tested - taught)):
        lines = sorted({example.line for rows in untaught.values() for example in rows})
        message = (
            f"No training row has {listed(map(_name, untaught))}, so a model will miss "
            f"{counted(len(lines), 'test row')} (test {name_rows(lines)}). "
            "Add training examples, or correct the spelling."
        )
        yield Finding("label-not-in-training", "warning", message, _rows_of(untaught))


def _name(label: Label) -> str:
    category, name = label
    return quoted(name) if category is None else f"{quoted(name)} in {quoted(category)}"


def _ratio(counts: Counter[str]) -> float:
    return max(counts.values()) / min(counts.values())


def _ends(counts: Counter[str]) -> tuple[str, str]:
    """The largest and the smallest."""
    order = sorted(counts, key=lambda name: (counts[name], name))
    return order[-1], order[0]


def _comparison(counts: Counter[str], smallest_rows: Sequence[Example]) -> str:
    largest, smallest = _ends(counts)
    return (
        f"{quoted(largest)} has {counted(counts[largest], 'example')} and {quoted(smallest)} has {counts[smallest]:,} "
        f"({name_rows((example.line for example in smallest_rows), 3)}), "
        f"or {math.ceil(10 * _ratio(counts)) / 10:,g}:1"
    )


def _remedy(counts: Counter[str]) -> str:
    floor, cap = math.ceil(max(counts.values()) / MAX_SKEW), MAX_SKEW * min(counts.values())
    order = sorted(counts, key=lambda name: (counts[name], name))
    add = [f"{floor - counts[name]:,} to {quoted(name)}" for name in order if counts[name] < floor]
    drop = [f"{counts[name] - cap:,} from {quoted(name)}" for name in reversed(order) if counts[name] > cap]
    return f"To reach {MAX_SKEW}:1, add {listed(add, 4)}, or drop {listed(drop, 4)}"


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
