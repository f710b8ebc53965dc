import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("workspace", "0006_handed_items")]

    operations = [
        migrations.AddField("project", "salt", models.UUIDField(default=uuid.uuid4)),
        migrations.AddField("upload", "choices", models.TextField(default="")),
        migrations.CreateModel(
            "ErasedText",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("salted_hash", models.CharField(max_length=32)),
                ("project", models.ForeignKey("workspace.project", on_delete=models.CASCADE, related_name="erased")),
            ],
        ),
    ]
