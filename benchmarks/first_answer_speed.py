"""The time of a whole `sayso insights`, against that of only embedding the same sentences with sentence-transformers.

    python benchmarks/first_answer_speed.py FILE [--text-column text] [--rounds 2] [--alone]

sayso is timed from its start to the written page. The peer is timed after it has loaded all-MiniLM-L6-v2, which is
BERTopic's first step. The two take turns, and both may use every core. It needs the `peers` extra.
"""

import argparse
import csv
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def run_sayso(file, *options):
    """Seconds, and the most memory in GB."""
    with tempfile.TemporaryDirectory() as work:
        command = [sys.executable, "-m", "sayso", "insights", file, "--out", Path(work, "insights.html"), *options]
        started, process = (
            time.monotonic(),
            subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL),
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: {' '.join(map(str, command))}")
        return time.monotonic() - started, usage.ru_maxrss / 2**20


def embed_sentences(file, column):
    from sentence_transformers import SentenceTransformer

    with file.open(encoding="utf-8", newline="") as rows:
        sentences = [one for row in csv.DictReader(rows) for one in re.split(r"(?<=[.!?])\s+", row[column]) if one]
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    started = time.monotonic()
    model.encode(sentences)
    print(time.monotonic() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--text-column", default="text")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--alone", action="store_true", help="run sayso only, to see its memory on a large file")
    parser.add_argument("--peer", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.peer:
        return embed_sentences(given.file, given.text_column)
    for _ in range(given.rounds):
        whole, memory = run_sayso(given.file)
        print(f"sayso: {whole:.1f} s, {memory:.2f} GB", flush=True)
        if not given.alone:
            peer = float(subprocess.check_output([sys.executable, *sys.argv, "--peer"], stderr=subprocess.DEVNULL))
            without_issues, _ = run_sayso(given.file, "--no-themes")
            print(f"peer: {peer:.1f} s. Ratio {whole / peer:.2f}, or {without_issues / peer:.2f} with --no-themes")


if __name__ == "__main__":
    main()
