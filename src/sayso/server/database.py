"""Django's database settings: SQLite in the workspace, or PostgreSQL from a URL."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sayso.errors import SaysoError
from sayso.extras import install_command

SQLITE_FILE = "sayso.sqlite3"

_EXAMPLE_URL = "postgresql://USER:PASSWORD@HOST:5432/DATABASE"
# libpq ends a password at its first / or @. Here it runs to the last @ before the URL's parameters.
_WITH_PASSWORD = re.compile(
    r"(?P<scheme>postgres(ql)?://)(?P<user>[^:/?]*):(?P<password>((?!\?\w+=).)*)@(?P<place>[^@/]*/.+)"
)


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
    options = postgres_options(url)
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": options.pop("dbname"),
        "OPTIONS": options,
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
    }


def postgres_options(url: str) -> dict[str, Any]:
    """The keywords for psycopg.connect. The password may be written as it is, or percent-encoded."""
    try:
        import psycopg
    except ImportError as error:
        template = "SAYSO_DATABASE_URL needs the `postgres` extra. Run: {command}"
        raise SaysoError("missing-extra", template, command=install_command("postgres")) from error
    account = {}
    if parts := _WITH_PASSWORD.fullmatch(url):
        url = parts["scheme"] + parts["place"]
        account = {name: unquote(parts[name]) for name in ("user", "password")}
    try:
        options = psycopg.conninfo.conninfo_to_dict(url)
    except psycopg.ProgrammingError:  # its message would quote the password
        options = {}
    # An @ anywhere else means that part of a password was taken for a name, which a later error would print.
    if "dbname" not in options or any("@" in str(options.get(name)) for name in ("host", "port", "dbname")):
        raise SaysoError("bad-database-url", "SAYSO_DATABASE_URL should look like " + _EXAMPLE_URL)
    return {"connect_timeout": 10, **account, **options}
