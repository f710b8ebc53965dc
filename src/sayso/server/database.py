"""Django's database settings: SQLite in the workspace, or PostgreSQL from a URL."""

from pathlib import Path
from typing import Any

from sayso.errors import SaysoError

SQLITE_FILE = "sayso.sqlite3"


def sqlite_settings(home: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home / SQLITE_FILE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            # secure_delete overwrites what is deleted, so that a deleted text is gone from the file too.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
        # In a file, so that tests lock and wait as the server does.
        "TEST": {"NAME": str(home / "test.sqlite3")},
    }


def postgres_settings(url: str) -> dict[str, Any]:
    try:
        import psycopg
    except ImportError as error:
        template = "SAYSO_DATABASE_URL needs a driver. In sayso's folder: pip install '.[postgres]'"
        raise SaysoError("missing-extra", template) from error
    try:
        options = psycopg.conninfo.conninfo_to_dict(url)
        name = options.pop("dbname")
    except (psycopg.ProgrammingError, KeyError):
        template = "SAYSO_DATABASE_URL should look like postgresql://USER:PASSWORD@HOST:5432/DATABASE"
        raise SaysoError("bad-database-url", template) from None  # the driver's message would quote the password
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": name,
        "OPTIONS": {"connect_timeout": 10, **options},
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
    }
