"""A copy of this process's workspace, to fill it again after a test's transaction has been rolled back."""

import shutil
import uuid

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction


class Copy:
    def __init__(self, folder):
        self._folder, self._tables = folder, {}
        with connection.cursor() as cursor:
            for app in ("jobs", "workspace"):
                for model in apps.get_app_config(app).get_models():
                    cursor.execute(f"SELECT * FROM {model._meta.db_table}")
                    self._tables[model._meta.db_table] = cursor.fetchall()
        del self._tables["workspace_apikey"]  # each test makes its own
        cells = {cell for rows in self._tables.values() for row in rows for cell in row if isinstance(cell, str)}
        for path in settings.HOME.glob("*/*/"):
            if path.name in cells:
                shutil.copytree(path, folder / path.relative_to(settings.HOME))

    def restore(self):
        """The folders get new names, because models are cached by those."""
        renamed = {}
        for path in self._folder.glob("*/*"):
            renamed[path.name] = uuid.uuid4().hex
            shutil.copytree(path, settings.HOME / path.parent.name / renamed[path.name])
        with transaction.atomic(), connection.cursor() as cursor:  # foreign keys are checked at its end
            for table, rows in self._tables.items():
                if rows:
                    values = [[renamed.get(cell, cell) for cell in row] for row in rows]
                    cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(rows[0]))})", values)
