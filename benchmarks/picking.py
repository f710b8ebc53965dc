"""How many labels `pick` needs to match 3,000 random ones, with the fast preset.

    python benchmarks/picking.py DATASET

DATASET is a multi-class folder with train.csv, whose labels stay hidden until a text is picked, and test.csv.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path
from statistics import mean

from sayso.api.verbs import train_model
from sayso.datasets.reader import read_dataset
from sayso.labelling.pick import pick
from sayso.schema import Preset
from sayso.training.options import TrainOptions

RANDOM_LABELS = 3_000
ROUND = 200
MOST_LABELS = 1_800


def train(dataset, examples):
    labels = tuple(sorted({label for example in examples for _, label in example.labels}))
    known = replace(dataset, schema=replace(dataset.schema, labels=labels), examples=tuple(examples))
    return train_model(known, TrainOptions(Preset.FAST, test_size=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    given = parser.parse_args()
    dataset = read_dataset(given.dataset / "train.csv")
    test = read_dataset(given.dataset / "test.csv", like=dataset.schema)
    by_row = {example.row: example for example in dataset.examples}

    at_random, picked = [], {count: [] for count in range(ROUND, MOST_LABELS + 1, ROUND)}
    for seed in given.seeds:
        pool = random.Random(seed).sample(dataset.examples, len(dataset.examples))
        at_random.append(train(dataset, pool[:RANDOM_LABELS]).evaluate(test).to_dict()["accuracy"])
        labelled = pool[:ROUND]
        for accuracies in picked.values():
            model = train(dataset, labelled)
            accuracies.append(model.evaluate(test).to_dict()["accuracy"])
            labelled += [by_row[guess.row] for guess in pick(model, pool, ROUND)]
    print(f"{RANDOM_LABELS:,} at random: {mean(at_random):.1%}")
    for count, accuracies in picked.items():
        print(f"{count:,} picked: {mean(accuracies):.1%}")


if __name__ == "__main__":
    main()
