"""A Ray cluster of two nodes on loopback, in a process of its own so that the tests never import Ray."""

import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass

from sayso.batch.cluster import LOOPBACK_ONLY, NO_TELEMETRY, without_usage_process

# No workers are started in case, and none waits for all the other tests to leave it a core.
QUICK = {"RAY_enable_worker_prestart": "0", "RAY_prestart_worker_first_driver": "0", "RAY_worker_niceness": "0"}


@dataclass
class TwoNodes:
    address: str
    environment: dict  # for processes that join the cluster
    second_node: int  # the process id of its raylet, whose children are its workers


@contextmanager
def two_nodes():
    # Ray puts sockets in this folder, and pytest's paths are too long for a socket's name.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as folder:
        secret = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
        environment = {**os.environ, **NO_TELEMETRY, **LOOPBACK_ONLY, **QUICK, **secret, "RAY_TMPDIR": folder}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, __file__], env=environment, text=True, **pipes) as process:
            address, second_node = process.stdout.readline().split()
            yield TwoNodes(address, environment, int(second_node))


def serve_until_input_closes():
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    # By default a dead node goes unnoticed for most of a minute.
    prompt = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}
    with without_usage_process():
        cluster.add_node(num_cpus=0, include_dashboard=False, no_monitor=True, _system_config=prompt)
    second = cluster.add_node()  # it does all the work
    print(cluster.address, second.all_processes["raylet"][0].process.pid, flush=True)
    sys.stdin.read()
    cluster.shutdown()


if __name__ == "__main__":
    serve_until_input_closes()
