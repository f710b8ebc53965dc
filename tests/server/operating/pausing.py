"""Halts a thread of a server or its jobs just after a chosen SQL statement.

A test can then strike at the worst moment, in the middle of a transaction, however fast the machine is.
"""

import os
import threading
import time
from contextlib import suppress

from django.db.backends.signals import connection_created


def allow_pauses(folder):
    def wanted():
        with suppress(FileNotFoundError):
            return (folder / "after").read_text()

    def pause(execute, sql, *rest):
        result = execute(sql, *rest)
        if (statement := wanted()) and statement in sql:
            (folder / f"{os.getpid()}.{threading.get_ident()}.paused").touch()
            while wanted() == statement:
                time.sleep(0.05)
        return result

    def watch(connection, **_):
        connection.execute_wrappers[:] = [pause]

    connection_created.connect(watch, weak=False)
