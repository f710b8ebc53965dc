"""Connect to Ray, or start it, such that it reports to nobody."""

import logging
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.util import find_spec
from urllib.parse import urlsplit

from sayso.errors import SaysoError
from sayso.extras import install_command

LOCAL = "local"
NO_TELEMETRY = {"RAY_USAGE_STATS_ENABLED": "0", "ORT_DISABLE_TELEMETRY": "1"}
# Despite its name, this keeps Ray to loopback on any system, and stops it looking for a route to 8.8.8.8.
LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
_CONNECT_SECONDS = 10


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Join the cluster at HOST:PORT or "auto" from one of its nodes, or run a private one for "local".

    Ray reads its settings when it is first imported, so import it only inside this block.
    """
    check_address(address)
    os.environ.update(NO_TELEMETRY)
    if address == LOCAL:
        # Without a token, anyone with an account on this machine could run code as us.
        os.environ.update(LOOPBACK_ONLY, RAY_AUTH_MODE="token")
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    import ray

    try:
        with without_usage_process():
            ray.init(
                address,
                include_dashboard=False,
                log_to_driver=False,  # standard output is for results
                logging_level=logging.ERROR,
                runtime_env={"env_vars": NO_TELEMETRY},
            )
    except (ConnectionError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        template = (
            "Could not use Ray at {address}: {reason}\n"
            "sayso must run on a node of the cluster, with its version of Ray and, if it has one, its token."
        )
        raise SaysoError("ray-unreachable", template, address=address, reason=error.__cause__ or error) from None
    else:
        yield
    finally:
        ray.shutdown()


def check_address(address: str) -> None:
    """Fail at once where Ray would retry for minutes."""
    if not find_spec("ray"):
        template = "{@ray} needs the `ray` extra. Run: {command}"
        raise SaysoError("missing-extra", template, command=install_command("ray"))
    if address in (LOCAL, "auto"):
        return
    if "://" in address:
        template = "sayso does not work over {address}. Run it on a node of the cluster, with {@ray} HOST:PORT."
        raise SaysoError("bad-ray-address", template, address=address)
    try:
        parts = urlsplit(f"//{address}")
        if not parts.hostname or not parts.port:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
    except ValueError:
        template = "{@ray} takes HOST:PORT, auto or local, not '{address}'."
        raise SaysoError("bad-ray-address", template, address=address) from None
    except OSError as error:
        template = "No Ray cluster answers at {address} ({reason}). Give what `ray start` printed, or {@ray=local}."
        raise SaysoError("ray-unreachable", template, address=address, reason=error.strerror or error) from None


def without_usage_process() -> AbstractContextManager[object]:
    """Start a head node without its API server.

    With no dashboard, that process only gathers usage figures. It asks the metadata addresses of three clouds
    even when reports are off, and Ray has no setting to leave it out.
    """
    from unittest.mock import patch  # slow to import

    return patch("ray._private.node.Node.start_api_server")
