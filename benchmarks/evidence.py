"""Whether a model's evidence is faithful and, where people marked the opinions, right.

    python benchmarks/evidence.py MODEL DATASET

DATASET is a folder with test.csv and perhaps test-evidence.jsonl, whose lines give `row`, `category` and `opinion`,
a pair of offsets. Only texts of several phrases count.
"""

import argparse
import csv
import json
import random
from collections import defaultdict
from pathlib import Path
from statistics import mean

import sayso
from sayso.text.phrases import split_phrases


def chance_of(answer, prediction):
    return (prediction.scores[answer.category] if answer.category else prediction.scores)[answer.label]


def overlap(one, other):
    return min(one[1], other[1]) > max(one[0], other[0])


def marked_opinions(path):
    opinions = defaultdict(list)
    for mark in map(json.loads, path.read_text(encoding="utf-8").splitlines() if path.exists() else ()):
        if mark["opinion"]:
            opinions[mark["row"], mark["category"]].append(mark["opinion"])
    return opinions


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("dataset", type=Path)
    given = parser.parse_args()
    model, opinions = sayso.load(given.model), marked_opinions(given.dataset / "test-evidence.jsonl")
    with (given.dataset / "test.csv").open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]

    figures, chance = defaultdict(list), random.Random(0)
    for prediction in model.predict(texts, scores=True):
        text = prediction.text
        for answer in prediction.labels:
            shown = answer.evidence[0].start, answer.evidence[0].end
            if not (others := [span for span in split_phrases(text) if not overlap(span, shown)]):
                continue
            for name, (start, end) in (("its evidence", shown), ("another phrase", chance.choice(others))):
                [without] = model.predict([text[:start] + text[end:]], scores=True)
                figures[f"Drop without {name}"].append(chance_of(answer, prediction) - chance_of(answer, without))
            if marked := opinions[prediction.row, answer.category]:
                figures["Touches a marked opinion"].append(any(overlap(span, shown) for span in marked))
                figures["Share of the text"].append((shown[1] - shown[0]) / len(text))
    for name, values in figures.items():
        print(f"{name}: {mean(values):.3f} over {len(values):,} answers")


if __name__ == "__main__":
    main()
