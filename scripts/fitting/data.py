"""Labelled rows to fit on: a folder for each data set, with a `train.csv` whose first column is the text."""

import csv
import json
import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

TONES = ("negative", "neutral", "positive")
FITTED = Path(__file__).parents[2] / "src" / "sayso" / "embedding" / "fitted"


@dataclass(frozen=True)
class Rows:
    name: str
    header: list[str]
    rows: list[list[str]]
    opinions: dict[str, list[tuple[int, int, str]]]  # by text, where the data set marks them: start, end and label

    @property
    def texts(self) -> list[str]:
        return [row[0] for row in self.rows]

    @property
    def is_review(self) -> bool:
        return len(self.header) > 2


def read_rows(folder: Path, most: int) -> Rows:
    with (folder / "train.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    opinions = defaultdict(list)
    for path in folder.glob("train-evidence.jsonl"):
        for mark in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            text = rows[mark["row"]][0]
            opinions[text].append((*(mark["opinion"] or mark["target"] or (0, len(text))), mark["label"]))
    return Rows(folder.name, header, random.Random(1).sample(rows, min(most, len(rows))), dict(opinions))
