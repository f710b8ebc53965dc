"""One POST, to an address that has been checked.

The socket is opened here and handed to http.client. A client that looked the name up again could be led elsewhere,
and one that followed redirects or a proxy too.
"""

import socket
import ssl
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection

from sayso.errors import SaysoError
from sayso.server.weekly.webhook.addresses import Network, Target, allowed_among

CONNECT_SECONDS, ANSWER_SECONDS = 5, 10
MOST_ADDRESSES = 3
_LONGEST_REASON = 4_096  # bytes


def post(target: Target, body: bytes, headers: Mapping[str, str], allowed: Sequence[Network]) -> tuple[int, str]:
    """The answer's status and, if that is an error, the start of its body."""
    try:
        with _connect(target, allowed) as plain, plain.dup() as handle:
            # A socket's own timeout starts again with every byte, so a receiver could answer for ever.
            deadline = threading.Timer(ANSWER_SECONDS, _hang_up, [handle])
            deadline.start()
            try:
                return _exchange(plain, target, body, headers)
            finally:
                deadline.cancel()
    except socket.gaierror:
        raise SaysoError("no-such-host", "The name {host} was not found.", host=target.host) from None
    except ssl.SSLCertVerificationError as error:
        message = "The receiver's certificate is not trusted: {reason}"
        raise SaysoError("bad-certificate", message, reason=error.verify_message) from None
    except (HTTPException, TimeoutError):
        message = "The receiver gave no HTTP answer within {seconds} seconds."
        raise SaysoError("no-answer", message, seconds=ANSWER_SECONDS) from None
    except OSError as error:
        raise SaysoError("no-connection", "The connection failed: {reason}.", reason=error.strerror or error) from None


def _connect(target: Target, allowed: Sequence[Network]) -> socket.socket:
    found = socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)
    *others, last = allowed_among(target.host, (str(one[4][0]) for one in found), allowed)[:MOST_ADDRESSES]
    for address in others:
        with suppress(OSError):
            return socket.create_connection((address, target.port), CONNECT_SECONDS)
    return socket.create_connection((last, target.port), CONNECT_SECONDS)


def _exchange(plain: socket.socket, target: Target, body: bytes, headers: Mapping[str, str]) -> tuple[int, str]:
    plain.settimeout(ANSWER_SECONDS)
    with closing((HTTPSConnection if target.is_secure else HTTPConnection)(target.host, target.port)) as connection:
        connection.sock = plain
        if target.is_secure:
            connection.sock = ssl.create_default_context().wrap_socket(plain, server_hostname=target.host)
        connection.request("POST", target.path, body, dict(headers))
        with connection.getresponse() as answer:
            with suppress(OSError, HTTPException):
                if answer.status >= 400:
                    return answer.status, answer.read(_LONGEST_REASON).decode(errors="replace")
            return answer.status, ""


def _hang_up(handle: socket.socket) -> None:
    with suppress(OSError):
        handle.shutdown(socket.SHUT_RDWR)
