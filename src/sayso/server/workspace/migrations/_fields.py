"""Fields that many tables have. Stored databases were made with these, so they never change."""

from django.db import models


def id_field() -> tuple[str, models.Field]:
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


def belongs_to(table: str, related_name: str, **options: bool) -> models.Field:
    """The row is deleted with that of the other table."""
    return models.ForeignKey(table, models.CASCADE, related_name=related_name, **options)


def optional_link(table: str, related_name: str) -> models.Field:
    return models.ForeignKey(table, models.SET_NULL, related_name=related_name, null=True)


def keyed_by(table: str, related_name: str | None = None) -> models.Field:
    return models.OneToOneField(table, models.CASCADE, related_name=related_name, primary_key=True, serialize=False)
