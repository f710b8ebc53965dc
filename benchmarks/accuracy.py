"""Train sayso and its peers on datasets, score them on the test files, and update the table of docs/accuracy.md.

    python benchmarks/accuracy.py FOLDER [NAME ...] [--tool WORD ...] [--work DIR]

FOLDER has a folder for each dataset, with train.csv, test.csv and perhaps dev.csv. NAME@10 trains on ten rows of
each class, and NAME:600 on 600 rows. A tool is named by a word of its name. The peers are the extra `peers`.
"""

import argparse
import csv
import json
import multiprocessing
import os
import platform
import random
import re
import shutil
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from contenders import CONTENDERS

import sayso

PAGE = Path(__file__).parent.parent / "docs" / "accuracy.md"
HEADER = (
    "| Data | Tool | Figure | Training, s | Texts a second | Size, MB | Hardware |\n|---|---|--:|--:|--:|--:|---|\n"
)
TABLE = re.compile(re.escape(HEADER) + r"((?:\|.*\n)*)")


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def prepare(data, name, work):
    """Put the training rows of NAME in `work`, and return its test file."""
    dataset, kind, size = re.fullmatch(r"(.+?)(?:([@:])(\d+))?", name).groups()
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    header, *rows = read_rows(data / dataset / "train.csv")
    if kind:
        groups = defaultdict(list)
        for row in rows:
            groups[kind == "@" and row[1]].append(row)
        rows = [row for group in groups.values() for row in random.Random(0).sample(group, int(size))]
    elif (data / dataset / "dev.csv").exists():
        shutil.copy(data / dataset / "dev.csv", work)
    with (work / "train.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return data / dataset / "test.csv"


def timed(function, *arguments):
    started = time.perf_counter()
    return function(*arguments), time.perf_counter() - started


def measure(data, name, tool, work):
    test = prepare(data, name, work)
    texts = [row[0] for row in read_rows(test)[1:]]
    predict, training = timed(CONTENDERS[tool], work)
    answers, predicting = timed(predict, texts)
    with (work / "predictions.jsonl").open("w", encoding="utf-8") as file:
        for row, (text, own) in enumerate(zip(texts, answers, strict=True)):
            labels = [] if tool.startswith("sayso") else [{"category": one[0], "label": one[1]} for one in own]
            line = own.to_dict() if tool.startswith("sayso") else {"row": row, "text": text, "labels": labels}
            print(json.dumps(line), file=file)
    metrics = sayso.score(test, work / "predictions.jsonl").to_dict()
    size = sum(path.stat().st_size for path in [work / "model", *(work / "model").rglob("*")] if path.is_file())
    speed = float(f"{len(texts) / predicting:.2g}")
    return [name, tool, headline(metrics), f"{training:,.0f}", f"{speed:,.0f}", f"{size / 1e6:,.0f}", hardware()]


def headline(metrics):
    if metrics["task"] == "multi-label":
        return f"{100 * metrics['macro']['f1']:.1f}, {100 * metrics['micro']['f1']:.1f}"
    return f"{100 * (metrics['mentions']['f1'] if metrics['task'] == 'review' else metrics['accuracy']):.1f}"


def hardware():
    if not Path("/proc/cpuinfo").exists():
        return f"{os.cpu_count()} × {platform.processor()}"
    described = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*?)(?: \d+-Core.*| CPU @.*)?\n", described)
    older = ", no VNNI" if "avx2" in described and "vnni" not in described else ""
    return f"{len(os.sched_getaffinity(0))} × {model[1] if model else platform.machine()}{older}"


def write_row(row):
    page = PAGE.read_text(encoding="utf-8")
    rows = [line[2:-2].split(" | ") for line in TABLE.search(page)[1].splitlines()]
    latest = {(cells[0], list(CONTENDERS).index(cells[1])): cells for cells in [*rows, row]}
    table = HEADER + "".join(f"| {' | '.join(latest[key])} |\n" for key in sorted(latest))
    PAGE.write_text(TABLE.sub(lambda _: table, page), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="FOLDER")
    parser.add_argument("names", nargs="*", metavar="NAME")
    words = {tool.split()[-1].lower(): tool for tool in CONTENDERS}
    parser.add_argument("--tool", nargs="+", choices=words, default=[word for word in words if word != "best"])
    parser.add_argument("--work", type=Path, help="keep the models and predictions here")
    given = parser.parse_args()
    names = given.names or sorted(path.parent.name for path in given.data.glob("*/test.csv"))
    # A process each, so that no tool inherits the caches or the memory of another.
    processes = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as scratch, processes:
        for name in names:
            for word in given.tool:
                work = (given.work or Path(scratch)) / word / name
                row = processes.submit(measure, given.data, name, words[word], work).result()
                print(*row, sep=" | ", flush=True)
                write_row(row)


if __name__ == "__main__":
    main()
