from django.conf import settings
from django.db import migrations, models

from sayso.server.fields import JsonText
from sayso.server.workspace.migrations._fields import belongs_to, id_field


class Migration(migrations.Migration):
    dependencies = [("workspace", "0001_initial"), migrations.swappable_dependency(settings.AUTH_USER_MODEL)]

    operations = [
        migrations.AddField("project", "revision", models.BigIntegerField(default=0)),
        migrations.AddField("project", "terms", JsonText(default=list)),
        migrations.AddField("project", "columns", JsonText(default=list)),
        migrations.AddField("row", "origin", models.CharField(default="person", max_length=20)),
        migrations.AddField("upload", "date_orders", JsonText(null=True)),
        migrations.AddField("version", "term_keys", JsonText(default=dict)),
        migrations.AddField("apikey", "maker", belongs_to(settings.AUTH_USER_MODEL, "keys", null=True)),
        migrations.AddField("apikey", "from_command_line", models.BooleanField(default=False)),
        migrations.CreateModel(
            name="Action",
            fields=[
                id_field(),
                ("project", belongs_to("workspace.project", "actions", db_index=False)),
                ("kind", models.CharField(max_length=20)),
                ("who", models.TextField(default="")),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("upload", belongs_to("workspace.upload", "actions", null=True)),
                ("asked", JsonText(default=list)),
                ("details", JsonText(default=dict)),
                ("undone", models.BooleanField(default=False)),
            ],
            options={"indexes": [models.Index(fields=["project", "kind", "id"], name="actions_by_kind")]},
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                id_field(),
                ("action", belongs_to("workspace.action", "entries")),
                ("row", belongs_to("workspace.row", "log")),
                ("answers", JsonText(default=dict)),
                ("skipped", JsonText(default=list)),
                ("side", models.CharField(default="", max_length=20)),
                ("origin", models.CharField(default="person", max_length=20)),
                ("replaced", JsonText(null=True)),
            ],
        ),
    ]
