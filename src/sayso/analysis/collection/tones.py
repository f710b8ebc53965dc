"""Which of a model's labels are complaints, and which are praise."""

from collections.abc import Sequence

from sayso.errors import Option, SaysoError
from sayso.schema import Schema, Task, text_key
from sayso.text.sentiment_words import Tone, scale_tones, tone_of
from sayso.text.wording import listed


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
