"""Opening a workspace. Its configuration lives in the environment, which child processes inherit."""

import os
import secrets
from pathlib import Path

from filelock import FileLock

from sayso.errors import SaysoError

SECRET_FILE = "secret.key"


def open_home(home: Path, **variables: str | None) -> None:
    """Start Django on this folder and bring its tables up to date. `public_url=...` sets SAYSO_PUBLIC_URL."""
    home = home.expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in ("models", "files", "tmp", "locks"):
            (home / folder).mkdir(exist_ok=True)
    except OSError as error:
        template = "Cannot use {home} as the workspace: {reason}. Name another {@home}."
        raise SaysoError("bad-home", template, home=home, reason=error.strerror) from error
    os.environ["SAYSO_HOME"] = str(home)
    os.environ.update({f"SAYSO_{name.upper()}": value for name, value in variables.items() if value})
    with FileLock(home / "locks" / "start"):
        _make_secret(home / SECRET_FILE)
        start_django()
        _migrate()


def start_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "sayso.server.settings"
    django.setup()


def _make_secret(path: Path) -> None:
    if not path.exists() and not os.environ.get("SAYSO_SECRET_KEY"):
        draft = path.with_suffix(".new")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50), encoding="ascii")
        draft.replace(path)


def _migrate() -> None:
    from django.core.management import call_command
    from django.db import DatabaseError, connection
    from django.db.migrations.executor import MigrationExecutor

    try:
        executor = MigrationExecutor(connection)
        if set(executor.loader.applied_migrations) - set(executor.loader.graph.nodes):
            raise SaysoError("newer-workspace", "A later version of sayso has used this workspace. Upgrade to open it.")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
    except DatabaseError as error:
        raise SaysoError("database-failed", "Cannot open the workspace's database: {reason}", reason=error) from error
