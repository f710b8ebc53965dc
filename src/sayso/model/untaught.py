"""Categories with hardly any labelled examples. Only the engine that starts from names can answer for them."""

from collections.abc import Sequence

import numpy as np

from sayso.engines.interface import EngineOutput, Logits
from sayso.numerics import Floats, Ints, log_softmax
from sayso.schema import Schema, Task

_FEWEST_EXAMPLES = 3


def examples_of_topics(schema: Schema, targets: Ints) -> Ints:
    if schema.task is Task.MULTI_CLASS:
        return np.bincount(targets[targets >= 0], minlength=len(schema.labels))
    return (targets >= 0).sum(axis=0)


def untaught_topics(schema: Schema, targets: Ints) -> tuple[int, ...]:
    """Positions in `schema.topics`."""
    return tuple(np.flatnonzero(examples_of_topics(schema, targets) < _FEWEST_EXAMPLES).tolist())


def with_zero_shot_answers(
    task: Task, outputs: Sequence[EngineOutput], untaught: Sequence[int], source: int
) -> Sequence[EngineOutput]:
    """For these topics, the engines before `source` answer as that one does."""
    if not untaught or len(outputs) == 1:
        return outputs

    def mixed(own: Floats, by_name: Floats) -> Floats:
        own, topics = own.copy(), list(untaught)
        if task is not Task.MULTI_CLASS:
            own[:, topics] = by_name[:, topics]
        elif own.ndim == 3:
            # The engine shares out among its own classes only what the names leave to them.
            by_name, taught = log_softmax(by_name), np.setdiff1d(np.arange(own.shape[2]), topics)
            if len(taught):
                left = np.logaddexp.reduce(by_name[:, :, taught], axis=2, keepdims=True)
                by_name[:, :, taught] = log_softmax(own[:, :, taught]) + left
            return by_name
        return own

    named = outputs[source]
    return [
        EngineOutput(
            Logits(mixed(one.logits.presence, named.logits.presence), mixed(one.logits.choice, named.logits.choice)),
            mixed(one.phrase_presence, named.phrase_presence),
            mixed(one.phrase_choice, named.phrase_choice),
            one.familiarity,
        )
        for one in outputs[:source]
    ] + list(outputs[source:])
