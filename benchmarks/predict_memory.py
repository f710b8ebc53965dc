"""Peak memory of `sayso predict` on COUNT texts, against a tenth as many. Exits with 1 above a ratio of 1.3.

python benchmarks/predict_memory.py                      # 1,000,000 texts through a fast model of the sample
python benchmarks/predict_memory.py --model MODEL --count 100000
"""

import argparse
import csv
import random
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import psutil

LIMIT = 1.3
SAYSO = [sys.executable, "-m", "sayso"]
SAMPLE = files("sayso") / "sample" / "reviews.csv"


def write_texts(path, count):
    """Each text has a word of its own, so that anything which remembers texts or words would grow."""
    with SAMPLE.open(encoding="utf-8", newline="") as file:
        reviews = [row["text"] for row in csv.DictReader(file)]
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text"])
        writer.writerows([row, f"{chance.choice(reviews)} Order {chance.getrandbits(40):x}."] for row in range(count))


def resident_bytes(process):
    total = 0
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_info().rss
    return total


def children_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(model, count, suffix, folder):
    texts, out = folder / "texts.csv", folder / f"labelled.{suffix}"
    write_texts(texts, count)
    started, cpu_before, peak = time.perf_counter(), children_cpu_seconds(), 0
    process = psutil.Popen([*SAYSO, "predict", model, texts, "--out", out, "--force"])
    while process.poll() is None:
        peak = max(peak, resident_bytes(process))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(process.returncode)
    seconds, cpu = time.perf_counter() - started, children_cpu_seconds() - cpu_before
    print(
        f"{count:>11,} texts: peak {peak / 1e6:,.0f} MB over all processes, {seconds:,.0f} s, "
        f"{cpu / seconds:.2f} cores busy, {count / cpu:,.0f} texts a CPU second"
    )
    return peak


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--count", type=int, default=1_000_000)
    parser.add_argument("--format", choices=["jsonl", "csv", "xlsx"], default="jsonl")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model = given.model or folder / "model"
        if not given.model:
            subprocess.run(
                [*SAYSO, "train", SAMPLE, "--preset", "fast", "--out", model], check=True, capture_output=True
            )
        small, large = (measure(model, count, given.format, folder) for count in (given.count // 10, given.count))
    print(f"Ten times the texts took {large / small:.2f} times the memory.")
    sys.exit(large / small > LIMIT)


if __name__ == "__main__":
    main()
