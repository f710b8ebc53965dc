from typing import Any

from django.db import migrations, models


def create_table(model: str, *constraints: models.UniqueConstraint, **fields: Any) -> migrations.CreateModel:
    key = models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")
    return migrations.CreateModel(model, [("id", key), *fields.items()], {"constraints": list(constraints)})


def create_resource(model: str, *constraints: models.UniqueConstraint, **fields: Any) -> migrations.CreateModel:
    """With the fields that `Resource` had at first. Migrations that have run depend on these staying as they are."""
    digest = models.CharField(max_length=64, null=True, unique=True)
    echoed, tags = models.JSONField(default=dict), models.JSONField(default=list)
    return create_table(model, *constraints, echoed=echoed, tags=tags, request_digest=digest, **fields)
