"""Labels that people gave, which outrank the model's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sayso.errors import Message, SaysoError
from sayso.schema import NONE, Answer, Example, Finding, Origin, Prediction, Schema, Task, text_key
from sayso.tables.values import UNANSWERED, as_number

# A column named like a category holds its labels only if this much of it does. It may hold prices or sizes.
_MOSTLY = 0.9


def with_labels(prediction: Prediction, example: Example) -> Prediction:
    """The person's labels, with the model's evidence for the same topic, and its answers where she gave none."""
    said = {answer.category or answer.label: answer for answer in prediction.labels}
    answers = [answer for topic, answer in said.items() if topic in example.unknown]
    for category, label in sorted(example.labels):
        guess = said.get(category or label)
        answers.append(Answer(category, label, 1.0, guess.evidence if guess else ()))
    return replace(prediction, labels=tuple(answers))


def labels_in_columns(schema: Schema, predictions: Sequence[Prediction], none_label: str | None) -> dict[int, Example]:
    """By position, the labels that came through `predict` in the input's own columns. A blank row is the model's."""
    labels = {_key(label): label for label in schema.labels}
    unset = {"", _key(NONE), _key(none_label or "")}
    headings = {_key(name): name for prediction in predictions for name in prediction.columns}
    is_review = schema.task is Task.REVIEW
    columns: dict[str | None, list[list[str]]] = {}
    for name in schema.categories if is_review else (schema.label_column,):
        if heading := headings.get(_key(name)):
            cells = (prediction.columns.get(heading, "") for prediction in predictions)
            keys = [list(map(_key, cell.split("|") if schema.task is Task.MULTI_LABEL else [cell])) for cell in cells]
            written = [key in labels for own in keys for key in own if key not in unset and key != UNANSWERED]
            if sum(written) >= _MOSTLY * len(written):
                columns[name if is_review else None] = keys
    if 2 * len(columns) < len(schema.categories):
        return {}
    confirmed = {}
    for position, prediction in enumerate(predictions):
        row = [(category, key) for category, keys in columns.items() for key in keys[position]]
        given = frozenset((category, labels[key]) for category, key in row if key in labels)
        read = {category for category, key in row if key in labels or key in unset}
        if given:
            confirmed[position] = Example(prediction.text, given, frozenset(schema.categories) - read)
    return confirmed


def _key(cell: str) -> str:
    return as_number(text_key(cell)) or text_key(cell)


def find_audited(
    audit: Sequence[Example], predictions: Sequence[Prediction]
) -> tuple[dict[int, Example], list[Finding]]:
    """The position of each audited text among the predictions."""
    if any(example.origin is not Origin.PERSON for example in audit):
        problem = (
            "{@audit} holds rows that were picked for being doubtful, or whose labels are still a model's. They cannot "
            "correct a share. Give it texts that were drawn at random and labelled by a person. If every guess of "
            "`pick` was right, delete the column sayso:guess."
        )
        raise SaysoError("audit-not-random", problem)
    places = defaultdict(list)
    for position in reversed(range(len(predictions))):
        places[text_key(predictions[position].text)].append(position)
    found = {free.pop(): example for example in audit if (free := places.get(text_key(example.text)))}
    missing = len(audit) - len(found)
    template = (
        "{missing:,} of the {count:,} texts of {@audit} are not among these texts, so they cannot be used. "
        "An audit is a random sample of the very texts that the insights are about."
    )
    message = Message(template, missing=missing, count=len(audit))
    if missing > len(found):
        raise SaysoError("audit-of-other-texts", message)
    return found, [Finding("audit-texts-missing", "warning", message)] if missing else []
