"""Accuracy against the number of labels, for sayso and for peers that also need few labels or none.

    python benchmarks/first_day.py DATASET [--labels 0 30 100 600 all] [--tool plain finetune setfit entailment]

DATASET is a folder with train.csv and test.csv. sayso gets the labelled rows, up to 3,000 other texts and the bare
names of the categories. SetFit, from the extra `peers`, gets the labelled rows, and the entailment model the names.
"""

import argparse
import csv
import multiprocessing
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from contenders import SETFIT_STEPS, train_setfit

import sayso.training.recipe
from sayso.api.reading import read_training_data
from sayso.api.verbs import train_model
from sayso.datasets.reader import read_dataset
from sayso.metrics.scores import score_labels
from sayso.schema import Task, labels_of
from sayso.tables.options import ReadOptions
from sayso.text.phrases import name_in_words
from sayso.training.options import TrainOptions

ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"


def train_sayso(work, schema, count, fine_tunes):
    if not fine_tunes:
        sayso.training.recipe.can_finetune = lambda: False  # as in an install without the extra
    data = work / ("train.csv" if count else "unlabelled.csv")
    unlabelled = work / "unlabelled.csv" if count and (work / "unlabelled.csv").exists() else None
    dataset = read_training_data(data, ReadOptions(task=schema.task), list(schema.topics), unlabelled)
    model = train_model(dataset, TrainOptions(test_size=0))
    return lambda texts: [labels_of(prediction) for prediction in model.predict(texts)]


def load_entailment(schema):
    """A category is mentioned if a sentence about it is entailed, and its sentiment is that of the likeliest one."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(ENTAILMENT_MODEL)
    model = AutoModelForSequenceClassification.from_pretrained(ENTAILMENT_MODEL).eval()
    is_review = schema.task is Task.REVIEW
    sentences = ["This is about {}.", *(["The {} is bad.", "The {} is good."] if is_review else [])]
    hypotheses = [sentence.format(name_in_words(name)) for name in schema.topics for sentence in sentences]

    def predict(text):
        with torch.no_grad():
            logits = model(**tokenizer([text] * len(hypotheses), hypotheses, padding=True, return_tensors="pt")).logits
        entailed = logits.softmax(dim=1)[:, model.config.label2id["entailment"]].numpy().reshape(len(schema.topics), -1)
        strongest = entailed.max(axis=1)
        if not is_review:
            return [(None, schema.topics[strongest.argmax()])]
        mentioned = {strongest.argmax(), *np.flatnonzero(strongest > 0.5)}
        return [
            (schema.topics[at], "positive" if entailed[at, 2] > entailed[at, 1] else "negative") for at in mentioned
        ]

    return lambda texts: [predict(text) for text in texts]


def measure(folder, tool, count):
    with (folder / "train.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    random.Random(0).shuffle(rows)
    count = len(rows) if count == "all" else int(count)
    schema = read_dataset(folder / "train.csv").schema
    test = read_dataset(folder / "test.csv", like=schema).examples
    with tempfile.TemporaryDirectory() as scratch:
        work, texts = Path(scratch), [row[:1] for row in rows[count : count + 3000]]
        for name, table in {"train": [header, *rows[:count]], "unlabelled": [["text"], *texts]}.items():
            if table[1:]:
                with (work / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows(table)
        started = time.process_time()
        if tool == "entailment":
            predict = load_entailment(schema)
        elif tool == "setfit":
            # Twenty pairs of each kind for each row, as its authors advise, in steps of 16.
            predict = train_setfit(work, steps=min(SETFIT_STEPS, 40 * count // 16))
        else:
            predict = train_sayso(work, schema, count, fine_tunes=tool == "finetune")
        trained = time.process_time()
        answers = [frozenset(labels) for labels in predict([example.text for example in test])]
    speed = len(test) / (time.process_time() - trained)
    figure = 100 * score_labels(schema, test, answers).headline.value
    times = f"{trained - started:.0f} s of CPU | {speed:.0f} texts a second"
    return f"{folder.name} | {count} | {tool} | {figure:.1f} | {times}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    tools = ["plain", "finetune", "setfit", "entailment"]
    parser.add_argument("folder", type=Path, metavar="DATASET")
    parser.add_argument("--labels", nargs="+", default=["0", "30", "100", "600", "all"])
    parser.add_argument("--tool", nargs="+", choices=tools, default=tools)
    given = parser.parse_args()
    # A process each, so that no run inherits the caches of another.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as processes:
        for tool in given.tool:
            for count in given.labels:
                if tool != ("setfit" if count == "0" else "entailment"):
                    print(processes.submit(measure, given.folder, tool, count).result(), flush=True)


if __name__ == "__main__":
    main()
