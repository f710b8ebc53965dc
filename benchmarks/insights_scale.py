"""The time and memory that `sayso insights` takes on 100,000 predictions with scores, apart from embedding.

python -m benchmarks.insights_scale       # from the repository's root
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from tests.analysis.made_up import REVIEWS, as_a_model_would, reviews

COUNT, BATCH, AUDITED = 100_000, 5000, 200


def write_files(folder):
    with (folder / "predictions.jsonl").open("w", encoding="utf-8") as file:
        for start in range(0, COUNT, BATCH):
            truths = [
                replace(
                    one, row=row, text=f"{one.text} Order {row}.", columns={**one.columns, "stars": str(1 + row % 5)}
                )
                for row, one in enumerate(reviews(start, BATCH), start)
            ]
            for truth, said in zip(truths, as_a_model_would(truths, 2.0, start), strict=True):
                evidence = {answer.category: answer.evidence for answer in truth.labels}
                answers = tuple(replace(one, evidence=evidence.get(one.category, ())) for one in said.labels)
                print(json.dumps(replace(said, labels=answers).to_dict()), file=file)
    with (folder / "audit.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, ["text", *REVIEWS.categories])
        table.writeheader()
        table.writerows({"text": one.text} | {a.category: a.label for a in one.labels} for one in truths[:AUDITED])


def main():
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder))
        arguments = ["insights", "predictions.jsonl", "--audit", "audit.csv", "--no-themes", "--out", "insights.html"]
        command = subprocess.Popen([sys.executable, "-m", "sayso", *arguments], cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(command.pid, 0)
    print(f"{usage.ru_utime + usage.ru_stime:.0f} s of processor time, {usage.ru_maxrss / 2**20:.2f} GB")
    return bool(status)


if __name__ == "__main__":
    sys.exit(main())
