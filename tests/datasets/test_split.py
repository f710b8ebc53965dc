from collections import Counter

from sayso.datasets.build import build_dataset
from sayso.datasets.skew import cap_skew
from sayso.schema import Example, Task, text_key
from sayso.training.split import folds, split


def dataset(**sizes):
    names = [name for name, size in sizes.items() for _ in range(size)]
    examples = [Example(f"text {row}", frozenset({(None, name)}), row=row) for row, name in enumerate(names)]
    return build_dataset(Task.MULTI_CLASS, examples)


def counts(examples):
    return Counter(name for example in examples for _, name in example.labels)


def test_each_label_is_held_out_in_its_share_and_keeps_its_last_text():
    data = dataset(a=100, b=20, c=1)
    kept, held = split(data.examples, 0.2, seed=0)
    assert counts(held) == {"a": 20, "b": 4}
    assert sorted(example.row for example in [*kept, *held]) == list(range(121))


def test_the_seed_decides_a_split_and_the_order_of_rows_does_not():
    data = dataset(a=50, b=50)

    def held(examples, seed):
        return set(split(examples, 0.2, seed)[1])

    assert held(data.examples, 0) == held(data.examples[::-1], 0) != held(data.examples, 1)


def test_repeats_of_a_text_stay_together():
    data = dataset(a=30, b=30)
    examples = [*data.examples, *(Example(f" {one.text.upper()}", one.labels) for one in data.examples)]
    kept, held = split(examples, 0.3, seed=0)
    assert held and not {text_key(one.text) for one in kept} & {text_key(one.text) for one in held}
    numbers = folds(examples, 3, seed=0)
    assert numbers[:60] == numbers[60:]


def test_every_fold_has_its_share_of_every_label():
    data = dataset(a=50, b=10)
    numbers = folds(data.examples, 5, seed=0)
    for fold in range(5):
        assert counts(one for one in data.examples if numbers[one.row] == fold) == {"a": 10, "b": 2}


def test_capping_skew_drops_only_the_surplus():
    data = dataset(a=100, b=12, c=5)
    assert counts(cap_skew(data.examples, 3, seed=0)) == {"a": 15, "b": 12, "c": 5}
