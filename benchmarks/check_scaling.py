"""Time and memory of `sayso check` on 100,000 rows against 10,000, each less a run on 100.

python benchmarks/check_scaling.py [FILE.csv]      # rows are made by joining the texts of FILE, or of the sample
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

RUNS = 3


def write_rows(source, count, path):
    with source.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        for row in chance.choices(rows, k=count):
            writer.writerow(
                row | {"text": f"{row['text']} {chance.choice(rows)['text'][:30]} {chance.getrandbits(20)}"}
            )


def cost(path):
    """Seconds of processor time, and megabytes at the peak."""
    command = [sys.executable, "-m", "sayso", "check", path, "--json"]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("sayso check refused the file")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main():
    source = Path(sys.argv[1]) if sys.argv[1:] else files("sayso") / "sample" / "reviews.csv"
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (100, 10_000, 100_000):
            write_rows(source, count, Path(folder, "rows.csv"))
            costs.append(min(cost(Path(folder, "rows.csv")) for _ in range(RUNS)))
            print(f"{count:>7,} rows: {costs[-1][0]:.2f} s, {costs[-1][1]:.0f} MB")
    seconds, memory = ((large - base) / (small - base) for base, small, large in zip(*costs, strict=True))
    print(f"Ten times the rows took {seconds:.1f} times as long, in {memory:.1f} times the memory.")


if __name__ == "__main__":
    main()
