"""A workspace as one ZIP file: its database at one moment, and the models that it names.

Its secret and its sessions are left out, since either gives a way in to the running server.
Django is not started, so that a backup never migrates what it copies.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.model.folder import MANIFEST, REPORT
from sayso.server.database import SQLITE_FILE, postgres_options
from sayso.server.home import SECRET_FILE
from sayso.tables.export import whole_file

POSTGRES_FILE = "postgresql.dump"
_MODEL_FOLDERS = "SELECT folder FROM workspace_version WHERE folder <> ''"
_SESSIONS = "django_session"
_MODEL_FILE = re.compile(r"models/[0-9a-f]{32}/\w[\w.-]*")
_TRIES = 3


def back_up(home: Path, out: Path, database_url: str | None) -> int:
    """Write the backup and return the number of models in it. The server may be running."""
    if not (home / "models").is_dir() or not (database_url or (home / SQLITE_FILE).is_file()):
        template = "There is no workspace in {home}. Name it with {@home} and, for PostgreSQL, set SAYSO_DATABASE_URL."
        raise SaysoError("no-workspace", template, home=home)
    with whole_file(out, private=True) as draft:
        draft.touch(mode=0o600)
        for _ in range(_TRIES):
            dump = draft.with_name(POSTGRES_FILE if database_url else SQLITE_FILE)
            dump.unlink(missing_ok=True)
            folders = _dump_postgres(database_url, dump) if database_url else _dump_sqlite(home / SQLITE_FILE, dump)
            try:
                _pack(draft, home, dump, folders)
                return len(folders)
            except FileNotFoundError as error:
                missing = error.filename  # a version was deleted after the dump, most likely
        template = "The database names a model whose files are gone: {path}. Delete that version first."
        raise SaysoError("model-files-missing", template, path=missing)


def restore(archive: Path, home: Path, database_url: str | None) -> None:
    """The folder and, with PostgreSQL, the database must be empty, so that nothing can be lost."""
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(path.name != "lost+found" for path in home.iterdir()):
            raise SaysoError("home-not-empty", "{home} is not empty. Restore into a new folder.", home=home)
        with tempfile.TemporaryDirectory(prefix=".restoring-", dir=home) as scratch:
            draft = Path(scratch)
            _unpack(archive, draft, POSTGRES_FILE if database_url else SQLITE_FILE)
            if database_url:
                _load_postgres(database_url, draft / POSTGRES_FILE)
            for path in sorted(draft.iterdir(), key=lambda path: path.name == SQLITE_FILE):
                path.rename(home / path.name)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        template = "{archive} is damaged, or is no backup. Nothing was restored."
        raise SaysoError("bad-backup", template, archive=archive) from error
    except OSError as error:
        template = "Cannot restore {archive} to {home}: {reason}."
        raise SaysoError("cannot-restore", template, archive=archive, home=home, reason=error.strerror) from error


def _pack(path: Path, home: Path, dump: Path, folders: list[str]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.write(dump, dump.name)
        for folder in folders:
            model = home / "models" / folder
            # Go by the manifest's list, so that a folder that is being deleted fails and is not packed in part.
            listed = json.loads((model / MANIFEST).read_bytes())["files"]
            for name in {MANIFEST, *listed, *(file.name for file in model.glob(REPORT))}:
                archive.write(model / name, f"models/{folder}/{name}")


def _unpack(path: Path, folder: Path, dump: str) -> None:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if dump not in names:
            advice = {SQLITE_FILE: "of SQLite: unset", POSTGRES_FILE: "of PostgreSQL: set"}
            for other in advice.keys() & names:
                template = "{path} is a backup {advice} SAYSO_DATABASE_URL to restore it."
                raise SaysoError("other-database", template, path=path, advice=advice[other])
            raise zipfile.BadZipFile
        # Older backups hold the secret.
        archive.extractall(folder, [*{dump, SECRET_FILE}.intersection(names), *filter(_MODEL_FILE.fullmatch, names)])
    (folder / "models").mkdir(exist_ok=True)
    for secret in folder.glob(SECRET_FILE):
        secret.chmod(0o600)


def _dump_sqlite(database: Path, dump: Path) -> list[str]:
    try:
        with closing(sqlite3.connect(database, timeout=120)) as live, closing(sqlite3.connect(dump)) as copy:
            live.backup(copy)
            copy.executescript(f"PRAGMA secure_delete=ON; DELETE FROM {_SESSIONS}")
            return [folder for (folder,) in copy.execute(_MODEL_FOLDERS)]
    except sqlite3.Error as error:
        raise SaysoError("database-failed", "Cannot copy {path}: {reason}.", path=database, reason=error) from error


def _dump_postgres(url: str, dump: Path) -> list[str]:
    with _postgres(url) as connection:
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        [(snapshot,)] = connection.execute("SELECT pg_export_snapshot()")
        flags = ["--format=custom", f"--snapshot={snapshot}", f"--exclude-table-data={_SESSIONS}", f"--file={dump}"]
        _run_tool(url, "pg_dump", *flags)
        return [folder for (folder,) in connection.execute(_MODEL_FOLDERS)]


def _load_postgres(url: str, dump: Path) -> None:
    with _postgres(url) as connection:
        if connection.execute("SELECT to_regclass('django_migrations')").fetchone()[0]:
            raise SaysoError("database-not-empty", "SAYSO_DATABASE_URL holds a workspace already. Name a new database.")
    _run_tool(url, "pg_restore", "--single-transaction", "--no-owner", "--no-privileges", str(dump))
    dump.unlink()


@contextmanager
def _postgres(url: str) -> Iterator[Any]:
    options = postgres_options(url)  # first, because it explains a missing driver
    import psycopg

    try:
        with psycopg.connect(**options) as connection:
            yield connection
    except psycopg.Error as error:
        raise SaysoError("database-failed", "Cannot use SAYSO_DATABASE_URL: {reason}", reason=error) from error


def _run_tool(url: str, tool: str, *arguments: str) -> None:
    from psycopg import conninfo

    if not shutil.which(tool):
        template = "This needs PostgreSQL's {tool}. Install its client programs, as new as the database's."
        raise SaysoError("missing-program", template, tool=tool)
    options = postgres_options(url)
    # Anyone on the machine can read a command's arguments.
    password = {"PGPASSWORD": str(options.pop("password"))} if "password" in options else {}
    command = [tool, f"--dbname={conninfo.make_conninfo('', **options)}", *arguments]
    result = subprocess.run(command, env=os.environ | password, capture_output=True, text=True)
    if result.returncode:
        raise SaysoError("database-failed", "{tool} failed: {reason}", tool=tool, reason=result.stderr.strip())
