"""The dashboard's pages and filters on 100,000 rows against 1,000. Exits with 1 if one takes over three times as long.

python benchmarks/dashboard.py

Each size has a workspace of its own, filled with the sample's reviews and a fast model's answers.
Set SAYSO_DATABASE_URL to an empty database to measure PostgreSQL, where the two projects share it.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from importlib.resources import files
from itertools import cycle, islice
from pathlib import Path

import sayso
from sayso.server.home import open_home

LIMIT = 3
SIZES = (1_000, 100_000)
SAMPLE = files("sayso") / "sample" / "reviews.csv"
QUERIES = {
    "First page": "",
    "Last page": "after={near_end}",
    "Split": "split=test",
    "Category": "category=price",
    "Category and label": "category=fit&label=-2",
    "Label in any category": "label=-2",
    "Disagreements": "disagrees=1",
    "Low confidence": "confidence_below=0.6",
    "Search, common word": "search=the",
}
# A search for a piece of any word has to read each text until its page is full.
UNBOUNDED = {"Search, no match": "search=zanzibar"}


def filled_project(size, model):
    from django.db import connection

    from sayso.server.workspace import seeding
    from sayso.server.workspace.projects import projects
    from sayso.server.workspace.rows import log, writing
    from sayso.server.workspace.rows.cells import Edit
    from sayso.server.workspace.versions import inferences

    project = seeding.seed_project(f"rows-{size}", "", SAMPLE, model)
    rows = list(project.rows.order_by("id"))
    cells = log.Log(project).cells([row.pk for row in rows])
    pairs = list(zip(rows, inferences.predict_rows(project.deployed, rows), strict=True))
    copies = list(islice(cycle(pairs), size - len(rows)))
    with projects.locked(project):
        ids = writing.insert(project, ((f"{row.text} #{n}", row.columns) for n, (row, _) in enumerate(copies)))
        originals = (cells[row.pk] for row, _ in copies)
        log.record(project, {pk: Edit(one.known, one.labels, one.side) for pk, one in zip(ids, originals, strict=True)})
        answers = [replace(answer, row=row) for row, (_, answer) in zip(ids, copies, strict=True)]
        inferences.store(project, project.deployed, answers)
    project.jobs.all().delete()
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # it does so by itself within a minute
    return project, ids[-51]


def measure(size, folder):
    open_home(folder / f"home-{size}")
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.urls import reverse

    project, near_end = filled_project(size, folder / "model")
    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.create_superuser(project.name))
    # SQLite works in this process, so processor time counts it all, and other programs cannot disturb that.
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter

    def seconds(query):
        start = clock()
        response = client.get(f"{reverse('dashboard', args=[project.name])}?{query.format(near_end=near_end)}")
        assert response.status_code == 200
        return clock() - start

    return {name: statistics.median(seconds(query) for _ in range(9)) for name, query in (QUERIES | UNBOUNDED).items()}


def main():
    with tempfile.TemporaryDirectory() as folder:
        sayso.train(SAMPLE, preset="fast").save(Path(folder, "model"))
        small, large = (json.loads(subprocess.check_output([sys.executable, __file__, str(n), folder])) for n in SIZES)
    print(f"| | {SIZES[0]:,} rows | {SIZES[1]:,} rows | Ratio |\n|---|---:|---:|---:|")
    for name in small:
        print(
            f"| {name} | {small[name] * 1000:.0f} ms | {large[name] * 1000:.0f} ms | {large[name] / small[name]:.1f} |"
        )
    sys.exit(any(large[name] > LIMIT * small[name] for name in QUERIES))


if __name__ == "__main__":
    print(json.dumps(measure(int(sys.argv[1]), Path(sys.argv[2])))) if sys.argv[1:] else main()
