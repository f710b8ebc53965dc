import os
import re
import shutil
import socket
import subprocess
import sys
from importlib.util import find_spec

import pytest

from sayso.batch.cluster import NO_TELEMETRY, check_address
from sayso.errors import SaysoError
from sayso.tables.export import guard_finding
from tests.batch.running import predict_file
from tests.batch.two_nodes import QUICK

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")]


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
    environment = {name: value for name, value in os.environ.items() if name not in NO_TELEMETRY} | QUICK
    result = subprocess.run([*strace, *command], env=environment, capture_output=True, text=True, timeout=600)
    said = [line for line in result.stderr.splitlines() if not line.startswith("Labelling")]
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
