"""How often a new subject is called out, and how often chance is.

    python benchmarks/emerging.py FILE [--runs 20] [--null-runs 1]

FILE has the columns `text` and `label`. In each run one class occurs only in 25 texts of the last of twelve months.
It is found if one of the first three groups has ten of them or more, and they are at least half of it. The dates are
then shuffled, after which any group is a false alarm.
"""

import argparse
import csv
import random
from collections import Counter
from pathlib import Path

from sayso.embedding.index import PhraseIndex
from sayso.groups.emerging import find_emerging
from sayso.text.writing import own_words

PLANTED = 25
# The number of texts, the weight of each month, and how many of the file's texts are joined into one.
COLLECTIONS = {
    "3,000 short texts, even months": (3_000, [1] * 12, 1),
    "3,000 short texts, the last month five times as busy": (3_000, [1] * 11 + [5], 1),
    "1,000 long texts on six subjects each": (1_000, [1] * 12, 6),
}


def run(rows, collection, chance, null_runs):
    size, weights, joined = collection
    new = chance.choice(sorted(label for label, count in Counter(row[1] for row in rows).items() if count >= PLANTED))
    usual = chance.sample([text for text, label in rows if label != new], size * joined)
    parts = [usual[start::size] for start in range(size)]
    for own, text in zip(parts, chance.sample([text for text, label in rows if label == new], PLANTED), strict=False):
        own[chance.randrange(joined)] = text
    index = PhraseIndex.of(own_words(["\n".join(own) for own in parts]))
    months = [12] * PLANTED + chance.choices(range(1, 13), weights, k=size - PLANTED)

    def groups(months):
        recent, earlier = ([row for row in range(size) if (months[row] == 12) is side] for side in (True, False))
        return find_emerging(index, recent, earlier, are_reviews=False)

    found = any(2 * sum(row < PLANTED for row in group.rows) >= max(group.size, 20) for group in groups(months)[:3])
    return found, sum(bool(groups(chance.sample(months, size))) for _ in range(null_runs))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--null-runs", type=int, default=1, help="Shuffles in each run.")
    given = parser.parse_args()
    with given.file.open(encoding="utf-8", newline="") as file:
        rows = [(row["text"], row["label"]) for row in csv.DictReader(file)]
    print("| Collection | Found | False alarms |\n|---|--:|--:|")
    for name, collection in COLLECTIONS.items():
        chance = random.Random(name)
        runs = [run(rows, collection, chance, given.null_runs) for _ in range(given.runs)]
        found, alarms = map(sum, zip(*runs, strict=True))
        print(f"| {name} | {found} of {given.runs} | {alarms} of {given.runs * given.null_runs} |", flush=True)


if __name__ == "__main__":
    main()
