"""Which of a model's labels are complaints, and which are praise."""

from collections.abc import Mapping, Sequence

import numpy as np

from sayso.errors import Message, Option, SaysoError
from sayso.schema import Finding, Schema, Task, text_key
from sayso.text.sentiment_words import Tone, scale_tones, tone_of
from sayso.text.wording import listed

# A table is full when this share of its cells has a label. A label in _TOO_COMMON of them may then be a code.
_FULL, _TOO_COMMON = 0.95, 0.4


def label_tones(schema: Schema, good: Sequence[str] = (), bad: Sequence[str] = ()) -> dict[str, Tone]:
    """The tone of each label that has one. The labels that the user calls good or bad replace the usual ones."""
    # One class called "complaint" among many topics does not make a classifier's labels a scale.
    usual = scale_tones(schema.labels) if schema.task is Task.REVIEW or all(map(tone_of, schema.labels)) else {}
    said = {Tone.GOOD: _named(schema, good, "good"), Tone.BAD: _named(schema, bad, "bad")}
    if both := said[Tone.GOOD] & said[Tone.BAD]:
        problem = "The label '{label}' is given with both {@good} and {@bad}. Give it with one of them."
        raise SaysoError("good-and-bad", problem, label=min(both))
    tones = dict.fromkeys(schema.labels, Tone.NEUTRAL) if good and bad else usual
    tones = {label: Tone.NEUTRAL if said.get(tone) else tone for label, tone in tones.items()}
    return tones | {label: tone for tone, labels in said.items() for label in labels}


def _named(schema: Schema, given: Sequence[str], option: str) -> set[str]:
    by_key = {text_key(label): label for label in schema.labels}
    words = [word for value in given for word in ([value] if text_key(value) in by_key else value.split(","))]
    if unknown := [word for word in words if text_key(word) not in by_key]:
        problem, labels = "{option} names '{word}', which is not among the labels: {labels}.", listed(schema.labels, 20)
        raise SaysoError("unknown-label", problem, option=Option(option), word=unknown[0], labels=labels)
    return {by_key[text_key(word)] for word in words}


def check_codes(schema: Schema, counts: Mapping[str, int], cells: int) -> None:
    """Refuse a scale of numbers in which one seems to be a code for "not mentioned". `counts` are of answers."""
    if not schema.scale or len(schema.categories) < 2 or len(counts) < 2 or sum(counts.values()) < _FULL * cells:
        return
    commonest = max(counts, key=counts.__getitem__)
    values = sorted(schema.scale[label] for label in counts)
    stands_apart = schema.scale[commonest] == values[-1] and values[-1] - values[-2] > 2
    if counts[commonest] >= _TOO_COMMON * cells and (schema.scale[commonest] == values[0] or stands_apart):
        problem = (
            "Every text has a value for every category, and {share:.0%} of them are {code}. If that means "
            '"not mentioned", add {option}. Say which values are praise and which are complaints with {@good} and '
            "{@bad}. The values are {labels}."
        )
        share, labels = counts[commonest] / cells, listed(schema.labels, 20)
        option = Option("none_label", commonest)
        raise SaysoError("ambiguous-scale", problem, share=share, code=commonest, option=option, labels=labels)


def doubt_scale(schema: Schema, tones: Mapping[str, Tone], ratings: Mapping[Tone, np.ndarray]) -> Finding | None:
    """For numbers that nobody has explained. `ratings` are those of the texts with an answer of each tone."""
    if not schema.scale or not tones:
        return None
    good, bad = (listed(label for label in tones if tones[label] is side) for side in (Tone.GOOD, Tone.BAD))
    praised, blamed = ratings[Tone.GOOD], ratings[Tone.BAD]
    if min(len(praised), len(blamed)) >= 10:
        error = np.sqrt(praised.var() / len(praised) + blamed.var() / len(blamed))
        if blamed.mean() - praised.mean() > 3 * error:
            problem = (
                "Texts labelled {good} have lower ratings than those labelled {bad}, so higher may not mean better. "
                "Say which values are praise and which are complaints with {@good} and {@bad}."
            )
            raise SaysoError("ambiguous-scale", problem, good=good, bad=bad)
    if min(schema.scale.values()) < 0 or max(schema.scale.values()) > 3:
        return None
    template = (
        "The labels may be codes and not a scale. {bad} was taken for a complaint, and {good} for praise. "
        "Confirm or correct that with {@good} and {@bad}."
    )
    return Finding("assumed-scale", "warning", Message(template, good=good, bad=bad))
