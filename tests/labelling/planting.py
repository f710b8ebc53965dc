"""Change labels at random, to see whether they are found again."""

import random
from dataclasses import replace


def plant(schema, examples, share, seed):
    """The examples with one label changed in this share of them, and the rows that were changed."""
    chance = random.Random(seed)
    changed = chance.sample([example for example in examples if example.labels], round(share * len(examples)))
    planted = {example.row: _with_one_changed(schema, example, chance) for example in changed}
    return [planted.get(example.row, example) for example in examples], set(planted)


def _with_one_changed(schema, example, chance):
    category, label = chance.choice(sorted(example.labels))
    others = [(category, other) for other in schema.labels if (category, other) not in example.labels]
    return replace(example, labels=example.labels - {(category, label)} | {chance.choice(others)})


def share_found(suspects, planted):
    """The share of planted mistakes among as many top suspects."""
    return sum(suspect.example.row in planted for suspect in suspects[: len(planted)]) / len(planted)
