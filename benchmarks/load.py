"""Predictions over HTTP, one text a request, against the library called one text at a time.

python benchmarks/load.py MODEL [--texts FILE.csv] [--seconds 10]

Starts a server of its own on loopback, with SAYSO_DATABASE_URL's database if that is set (give it an empty one).
The clients share the machine with the server. Exits with 1 if 64 clients get under 70% of the library's rate.
"""

import argparse
import asyncio
import csv
import itertools
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import psutil
import requests

import sayso

TARGET = 0.7
CLIENTS = (1, 8, 64)
SAYSO = [sys.executable, "-m", "sayso"]
SAMPLE = files("sayso") / "sample" / "reviews.csv"


class Server:
    def __init__(self, process, port, key):
        self.process, self.port, self.key = process, port, key

    def call(self, method, path, **options):
        url, headers = f"http://127.0.0.1:{self.port}/api/v1{path}", {"Authorization": f"Bearer {self.key}"}
        response = requests.request(method, url, headers=headers, **options)
        assert response.ok, response.text
        return response.json()

    def request_for(self, text):
        body = json.dumps({"texts": [text]})
        return (
            f"POST /api/v1/projects/served/predict HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {self.key}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        ).encode()

    def cpu_seconds(self):
        return sum(self.process.cpu_times()[:2])


@contextmanager
def serving(model):
    with tempfile.TemporaryDirectory() as scratch:
        home, log = ["--home", f"{scratch}/home"], Path(scratch, "log")
        key = subprocess.run([*SAYSO, "key", "create", *home], capture_output=True, text=True, check=True).stdout
        with log.open("w") as stderr, psutil.Popen([*SAYSO, "serve", *home, "--port", "0"], stderr=stderr) as process:
            try:
                while not (address := re.search(r"^Serving .*:(\d+)\n", log.read_text(), re.MULTILINE)):
                    assert process.poll() is None, log.read_text()
                    time.sleep(0.1)
                server = Server(process, int(address[1]), key.strip())
                archive = Path(shutil.make_archive(f"{scratch}/model", "zip", model)).read_bytes()
                server.call("POST", "/projects", json={"name": "served"})
                server.call("POST", "/projects/served/import", files={"file": archive})
                server.call("POST", "/projects/served/models/1/deploy")
                yield server
            finally:
                process.terminate()


def queue_trainings(server, preset):
    """Enough of them, one after another, to outlast the measurements."""
    server.call("POST", "/projects", json={"name": "training"})
    server.call("POST", "/projects/training/uploads", files={"file": (SAMPLE.name, SAMPLE.read_bytes())})
    for _ in range(100):
        server.call("POST", "/projects/training/models", json={"preset": preset})
    while (first := server.call("GET", "/projects/training/models/1"))["progress"] and not first["progress"]["done"]:
        time.sleep(0.2)
    assert first["status"] in ("training", "trained"), first["message"]


async def waits_of(server, texts, clients, seconds):
    """Bare sockets, since an HTTP library would take more of the processor than the server does."""
    messages, waits = itertools.cycle(list(map(server.request_for, texts))), []
    end = time.perf_counter() + seconds

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        while (start := time.perf_counter()) < end:
            writer.write(next(messages))
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
            waits.append(time.perf_counter() - start)
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return waits


def measure_server(server, texts, clients, seconds):
    started, cpu = time.perf_counter(), server.cpu_seconds()
    waits = asyncio.run(waits_of(server, texts, clients, seconds))
    return waits, time.perf_counter() - started, server.cpu_seconds() - cpu


def measure_library(model, texts, seconds):
    started, cpu, waits = time.perf_counter(), time.process_time(), []
    for text in itertools.cycle(texts):
        if (start := time.perf_counter()) > started + seconds:
            break
        model.predict([text])
        waits.append(time.perf_counter() - start)
    return waits, time.perf_counter() - started, time.process_time() - cpu


def show(name, clients, waits, seconds, cpu, *, library_rate=None):
    rate, cuts = len(waits) / seconds, statistics.quantiles(waits, n=100, method="inclusive")
    print(
        f"| {name} | {clients} | {rate:,.0f} | {rate / (library_rate or rate):.0%} | {cuts[49] * 1000:.1f} ms "
        f"| {cuts[98] * 1000:.1f} ms | {cpu / len(waits) * 1000:.2f} ms |",
        flush=True,
    )
    return rate


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("--texts", type=Path, default=SAMPLE, help="a CSV file with a column named text")
    parser.add_argument("--seconds", type=float, default=10, help="for each line of the table")
    parser.add_argument("--idle-only", action="store_true", help="leave out the lines with a training")
    given = parser.parse_args()
    with given.texts.open(encoding="utf-8-sig", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    model = sayso.load(given.model)

    print("| | Clients | Texts a second | Of the library's | Median | p99 | CPU a text |\n|---|" + "---:|" * 6)
    measure_library(model, texts, 1)
    library = show("Library", "", *measure_library(model, texts, given.seconds))
    with serving(given.model) as server:

        def lines(name):
            measured = ((n, *measure_server(server, texts, n, given.seconds)) for n in CLIENTS)
            return [show(name, *figures, library_rate=library) for figures in measured]

        measure_server(server, texts, 8, 1)
        idle = lines("Idle")
        if not given.idle_only:
            queue_trainings(server, model.info["preset"])
            lines("During a training")
            assert server.call("GET", "/projects/training/models/100")["status"] == "queued"
    sys.exit(idle[-1] < TARGET * library)


if __name__ == "__main__":
    main()
