import json
import os
import re
import shutil
import socket
import subprocess
import sys

import psutil
import pytest

from sayso.batch.cluster import NO_TELEMETRY, check_address
from sayso.batch.predicting import predict_file
from sayso.errors import SaysoError
from sayso.tables.export import guard_finding
from tests.batch.two_nodes import two_nodes

pytestmark = pytest.mark.slow

pytest.importorskip("pyarrow", reason="needs the ray extra")


def records(lines):
    """Numbers to three decimals apart, for processors may differ in the last digits."""
    return [json.loads(line, parse_float=lambda number: pytest.approx(float(number), abs=0.001)) for line in lines]


def workers_of(raylet):
    return [child for child in psutil.Process(raylet).children() if "PredictionWorker" in " ".join(child.cmdline())]


def test_two_nodes_give_the_local_result_though_a_worker_is_killed(review_model, texts_file, tmp_path, start, wait_for):
    texts = texts_file(12_000)
    predict_file(review_model, texts, tmp_path / "local.jsonl")

    with two_nodes() as cluster:
        process = start(review_model, texts, "--ray", cluster.address, env=cluster.environment)
        [worker] = wait_for(lambda: workers_of(cluster.second_node))
        lines = [process.stdout.readline()]
        worker.kill()
        lines += process.stdout.readlines()
        assert process.wait() == 0, process.stderr.read()

    assert [json.loads(line) for line in lines] == records((tmp_path / "local.jsonl").read_bytes().splitlines())


def test_a_private_cluster_resumes_a_folder_and_reaches_only_loopback(review_model, texts_file, tmp_path):
    from pyarrow import parquet, table

    folder, out, trace = tmp_path / "in", tmp_path / "ray.csv", tmp_path / "trace"
    folder.mkdir()
    shutil.copy(texts_file(700), folder / "a.csv")
    parquet.write_table(table({"text": ["=Too tight", None], "stars": [1, 2]}), folder / "b.parquet")
    predict_file(review_model, folder, tmp_path / "local.csv")
    with pytest.raises(ZeroDivisionError):
        predict_file(review_model, folder, out, progress=lambda progress: 1 / 0)

    strace = (
        ["strace", "-f", "--seccomp-bpf", "-e", "trace=bind,connect", "-o", trace] if shutil.which("strace") else []
    )
    command = [sys.executable, "-m", "sayso", "predict", review_model, folder, "--out", out, "--resume", "--ray=local"]
    # The command has to turn telemetry off by itself.
    environment = {name: value for name, value in os.environ.items() if name not in NO_TELEMETRY}
    result = subprocess.run([*strace, *command], env=environment, capture_output=True, text=True, timeout=600)
    # Ray's core prints a dated warning, of no consequence, for each of Ray Data's workers.
    said = [line for line in result.stderr.splitlines() if not line.startswith(("Labelling", "[20"))]
    expected = ["Resuming after 512 of 702 rows.", guard_finding().message, f"Wrote 702 rows to {out}."]
    assert (result.stdout, said) == ("", expected)
    assert out.read_bytes() == (tmp_path / "local.csv").read_bytes()

    if not strace:
        pytest.skip("the output is right, but watching the network needs strace")
    addresses = set(re.findall(r'(?:inet_addr\(|AF_INET6, )"([^"]+)"', trace.read_text()))
    assert addresses and addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


def test_bad_addresses_are_refused_at_once():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        closed = f"127.0.0.1:{silent.getsockname()[1]}"
        mistakes = {closed: "No Ray cluster", f"ray://{closed}": "does not work over", "127.0.0.1": "HOST:PORT"}
        for address, said in mistakes.items():
            with pytest.raises(SaysoError, match=said):
                check_address(address)
