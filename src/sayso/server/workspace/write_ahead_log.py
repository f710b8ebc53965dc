"""SQLite's write-ahead log holds pages as they were, deleted texts among them, until it is emptied."""

import sqlite3
import threading
import time
from contextlib import closing

from django.db import connection, transaction

PATIENCE_SECONDS = 2.0
# Emptying waits for every reader, and holds up every writer while it waits. So it tries briefly, and often.
_WAIT_SECONDS, _PAUSE_SECONDS = 0.05, 0.25


def empty() -> bool:
    """False if a reader is in the way. It is then emptied as soon as that one has gone."""
    if connection.vendor != "sqlite":
        return True
    database = str(connection.settings_dict["NAME"])
    if connection.in_atomic_block:  # the caller's own transaction has to end first
        transaction.on_commit(lambda: _keep_trying(database, 0))
        return True
    if not (emptied := _keep_trying(database, time.monotonic() + PATIENCE_SECONDS)):
        threading.Thread(target=_keep_trying, args=(database, float("inf")), name="erasing", daemon=True).start()
    return emptied


def _keep_trying(database: str, deadline: float) -> bool:
    with closing(sqlite3.connect(database, timeout=_WAIT_SECONDS)) as own:
        while own.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            if time.monotonic() > deadline:
                return False
            time.sleep(_PAUSE_SECONDS)
    return True
