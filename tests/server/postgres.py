"""A PostgreSQL cluster that lasts as long as this process, and listens on a socket in its own folder."""

import atexit
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

from django.db import connections


class Cluster:
    def __init__(self):
        # Debian keeps the server's programs off the PATH.
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        assert found, "install PostgreSQL, or put its initdb on the PATH"
        self._programs = Path(found).resolve().parent
        self._folder = tempfile.mkdtemp(prefix="sayso-pg-", dir="/tmp")  # a socket's path must be short
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        atexit.register(shutil.rmtree, self._folder, ignore_errors=True)
        self._run("initdb", "--username=sayso", "--encoding=UTF8", "--no-locale", "--auth=trust", "--no-sync")
        self.start()
        atexit.register(self.crash)

    def start(self):
        options = f"-c listen_addresses= -k {self._folder} -c fsync=off -c max_connections=300"
        self._run("pg_ctl", "start", "--timeout=180", f"--log={self._folder}/log", "-o", options)

    def crash(self):
        """Stop with no checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--mode=immediate")
        connections.close_all()  # or the next test in this process would inherit a dead one

    def new_database(self, name=None, like=None):
        import psycopg

        name = name or f"sayso_{uuid.uuid4().hex}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like or 'DEFAULT'}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://sayso@/{name}?host={self._folder}"

    def _run(self, program, *arguments):
        command = [self._programs / program, f"--pgdata={self._folder}/data", *arguments]
        result = subprocess.run(command, user=self._user, cwd=self._folder, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
