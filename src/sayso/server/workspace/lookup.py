"""Finding one record."""

from typing import Any, Generic, TypeVar

from django.db import connections, models

from sayso.server.errors import NotFound
from sayso.server.fields import JsonText

M = TypeVar("M", bound=models.Model)


class Finder(Generic[M]):
    """For the look-ups of every prediction, where composing the SQL anew would cost more than a fast model.

    Dates, and the fields in `later`, are read when first used.
    """

    def __init__(self, table: type[M], condition: str, later: tuple[str, ...] = ()) -> None:
        self._table = table
        self._fields = [
            field
            for field in table._meta.concrete_fields
            if field.name not in later and not isinstance(field, models.DateTimeField)
        ]
        self._names = [field.attname for field in self._fields]
        columns = ", ".join(f'"{field.column}"' for field in self._fields)
        self._sql = f"SELECT {columns} FROM {table._meta.db_table} WHERE {condition}"

    def __call__(self, *values: Any) -> M | None:
        with connections["default"].cursor() as cursor:
            cursor.execute(self._sql, values)
            found = cursor.fetchone()
        return found and self._table.from_db("default", self._names, list(map(_converted, self._fields, found)))


def _converted(field: models.Field, value: Any) -> Any:
    if isinstance(field, JsonText):
        return field.from_db_value(value)
    return bool(value) if isinstance(field, models.BooleanField) else value


def get_one(among: models.QuerySet, noun: str, **key: int) -> Any:
    if (found := among.filter(**key).first()) is None:
        message = "There is no {noun} {key} here. It may have been deleted."
        raise NotFound("not-found", message, noun=noun, key=next(iter(key.values())))
    return found
