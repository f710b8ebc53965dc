import uuid

from django.db import migrations, models

from sayso.server.workspace.migrations._fields import belongs_to, id_field


class Migration(migrations.Migration):
    dependencies = [("workspace", "0006_handed_items")]

    operations = [
        migrations.AddField("project", "salt", models.UUIDField(default=uuid.uuid4)),
        migrations.AddField("upload", "choices", models.TextField(default="")),
        migrations.CreateModel(
            "ErasedText",
            [
                id_field(),
                ("salted_hash", models.CharField(max_length=32)),
                ("project", belongs_to("workspace.project", "erased")),
            ],
        ),
    ]
