"""On the PYTHONPATH of a server and its jobs, this halts a thread just after a chosen SQL statement.

A test can then strike at the worst moment, in the middle of a transaction, however fast the machine is.
"""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from django.db.backends.signals import connection_created

FOLDER = Path(os.environ["PAUSES"])


def _wanted():
    with suppress(FileNotFoundError):
        return (FOLDER / "after").read_text()


def _pause(execute, sql, *rest):
    result = execute(sql, *rest)
    if (wanted := _wanted()) and wanted in sql:
        (FOLDER / f"{os.getpid()}.{threading.get_ident()}.paused").touch()
        while _wanted() == wanted:
            time.sleep(0.05)
    return result


def _watch(connection, **_):
    connection.execute_wrappers[:] = [_pause]


connection_created.connect(_watch)
