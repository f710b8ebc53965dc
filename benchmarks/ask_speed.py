"""How long a question takes in the workspace, against the time that indexing its texts took.

    python benchmarks/ask_speed.py reviews.csv "the app keeps crashing" "I cannot log in" --texts 20000

Both are timed in one process, on SQLite. A question goes through the API, and its answer is counted afresh.
"""

import argparse
import csv
import statistics
import tempfile
import time
from itertools import islice
from pathlib import Path

from sayso.server.home import open_home


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="A raw export, as CSV in UTF-8.")
    parser.add_argument("questions", nargs="+")
    parser.add_argument("--texts", type=int, default=20_000, help="At most this many of its rows.")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        data = Path(folder) / "texts.csv"
        with args.data.open(encoding="utf-8", newline="") as source, data.open("w", encoding="utf-8", newline="") as to:
            csv.writer(to).writerows(islice(csv.reader(source), args.texts + 1))
        open_home(Path(folder) / "home")
        measure(data, args.questions)


def measure(data: Path, questions: list[str]) -> None:
    from django.test import Client

    from sayso.server.accounts.keys import create_key
    from sayso.server.jobs import child, queue
    from sayso.server.workspace.insights import indexing
    from sayso.server.workspace.seeding import project_for_file

    project = project_for_file(data)
    job = project.jobs.get()
    queue.claim(job, "benchmark/ask/1")
    started = time.perf_counter()
    indexing.update(job)
    indexed = time.perf_counter() - started
    child.run(job)
    print(f"{project.rows.count():,} texts indexed in {indexed:.1f} s")
    print(f"The first answer and its issues took {time.perf_counter() - started - indexed:.1f} s more")

    client, times = Client(headers={"Authorization": f"Bearer {create_key(None)[1]}", "Host": "localhost"}), []
    for question in [questions[0], *questions]:
        started = time.perf_counter()
        answer = client.post(f"/api/v1/projects/{project.name}/ask", {"questions": [question]}, "application/json")
        times.append(time.perf_counter() - started)
        print(f"{times[-1]:5.2f} s  {answer.json()['issues'][0]['count']:6,}  {question}")
    print(f"After the first, the median question takes 1/{indexed / statistics.median(times[1:]):.0f} of indexing")


if __name__ == "__main__":
    main()
