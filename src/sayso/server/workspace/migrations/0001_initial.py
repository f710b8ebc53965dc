from django.conf import settings
from django.db import migrations, models

from sayso.server.fields import JsonText, MessageText
from sayso.server.workspace.migrations._fields import belongs_to, id_field, keyed_by, optional_link


class Migration(migrations.Migration):
    initial = True

    dependencies = [migrations.swappable_dependency(settings.AUTH_USER_MODEL)]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                id_field(),
                ("name", models.CharField(max_length=63, unique=True)),
                ("title", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("task", models.CharField(default="", max_length=20)),
                ("labels", JsonText(default=list)),
                ("categories", JsonText(default=list)),
                ("label_column", models.TextField(default="label")),
                ("renamed_labels", JsonText(default=dict)),
                ("renamed_categories", JsonText(default=dict)),
                ("last_version", models.PositiveIntegerField(default=0)),
                ("keep_api_texts", models.BooleanField(default=False)),
                ("preferences", JsonText(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Row",
            fields=[
                id_field(),
                ("split", models.CharField(max_length=20)),
                ("unknown", JsonText(default=list)),
                ("corrected", JsonText(default=list)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("digest", models.CharField(max_length=32)),
                ("folded", models.TextField()),
                ("text", models.TextField()),
                ("columns", JsonText(default=dict)),
                ("project", belongs_to("workspace.project", "rows")),
            ],
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                id_field(),
                ("role", models.CharField(max_length=20)),
                ("name", models.TextField(default="")),
                ("prefix", models.CharField(max_length=20)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("revoked", models.DateTimeField(null=True)),
                ("project", belongs_to("workspace.project", "keys", null=True)),
            ],
        ),
        migrations.CreateModel(
            name="QueueItem",
            fields=[
                id_field(),
                ("queue", models.CharField(max_length=20)),
                ("category", models.TextField(default="")),
                ("suggested", JsonText(default=list)),
                ("score", models.FloatField(default=0)),
                ("dismissed", models.BooleanField(default=False)),
                ("project", belongs_to("workspace.project", "queue_items")),
                ("row", belongs_to("workspace.row", "queue_items")),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                id_field(),
                ("name", models.TextField()),
                ("status", models.CharField(default="preview", max_length=20)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("applied", models.DateTimeField(null=True)),
                ("folder", models.CharField(default="", max_length=32)),
                ("split", models.CharField(default="", max_length=20)),
                ("added", models.PositiveIntegerField(default=0)),
                ("merged", models.PositiveIntegerField(default=0)),
                ("introduced", JsonText(default=dict)),
                ("project", belongs_to("workspace.project", "uploads")),
            ],
        ),
        migrations.AddField("row", "upload", optional_link("workspace.upload", "rows")),
        migrations.CreateModel(
            name="UploadChange",
            fields=[
                id_field(),
                ("before", JsonText(null=True)),
                ("row", belongs_to("workspace.row", "+")),
                ("upload", belongs_to("workspace.upload", "changes")),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                id_field(),
                ("number", models.PositiveIntegerField()),
                ("task", models.CharField(max_length=20)),
                ("status", models.CharField(default="queued", max_length=20)),
                ("message", MessageText(default="")),
                ("preset", models.CharField(default="", max_length=20)),
                ("options", JsonText(default=dict)),
                ("imported", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("started", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                ("last_deployed", models.DateTimeField(null=True)),
                ("folder", models.CharField(default="", max_length=32)),
                ("stored_schema", JsonText(null=True)),
                ("metrics", JsonText(null=True)),
                ("info", JsonText(default=dict)),
                ("project", belongs_to("workspace.project", "versions")),
            ],
        ),
        migrations.CreateModel(
            name="SnapshotRow",
            fields=[
                id_field(),
                ("row_id", models.BigIntegerField(null=True)),
                ("split", models.CharField(max_length=20)),
                ("digest", models.CharField(max_length=32)),
                ("labels", JsonText()),
                ("unknown", JsonText()),
                ("answers", JsonText(null=True)),
                ("text", models.TextField()),
                ("version", belongs_to("workspace.version", "snapshot", db_index=False)),
            ],
        ),
        migrations.AddField(
            "project", "deployed", models.ForeignKey("workspace.version", models.RESTRICT, related_name="+", null=True)
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                id_field(),
                ("kind", models.CharField(max_length=60)),
                ("params", JsonText(default=dict)),
                ("folder", models.CharField(default="", max_length=32)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("status", models.CharField(db_index=True, default="queued", max_length=20)),
                ("holder", models.TextField(default="")),
                ("lease_until", models.DateTimeField(null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("started", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                ("stage", models.TextField(default="")),
                ("done", models.FloatField(default=0)),
                ("seconds_left", models.FloatField(null=True)),
                ("message", MessageText(default="")),
                ("result", JsonText(default=dict)),
                ("project", belongs_to("workspace.project", "jobs", null=True)),
                ("version", optional_link("workspace.version", "jobs")),
            ],
        ),
        migrations.CreateModel(
            name="Inference",
            fields=[
                ("row", keyed_by("workspace.row", "inference")),
                ("version", models.PositiveIntegerField()),
                ("confidence", models.FloatField()),
                ("disagrees", models.BooleanField(default=False)),
                ("project", belongs_to("workspace.project", "+", db_index=False)),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                id_field(),
                ("role", models.CharField(max_length=20)),
                ("user", belongs_to(settings.AUTH_USER_MODEL, "memberships")),
                ("project", belongs_to("workspace.project", "members")),
            ],
            options={"constraints": [models.UniqueConstraint(fields=("project", "user"), name="one_role")]},
        ),
        migrations.CreateModel(
            name="InferredLabel",
            fields=[
                id_field(),
                ("category", models.TextField()),
                ("label", models.TextField()),
                ("confidence", models.FloatField()),
                ("evidence", JsonText(default=list)),
                ("row", belongs_to("workspace.row", "inferred_labels")),
                ("project", belongs_to("workspace.project", "+", db_index=False)),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["project", "category", "label", "row"], name="inferredlabel_by_label"),
                    models.Index(fields=["project", "category", "row"], name="inferredlabel_by_category"),
                ],
            },
        ),
        migrations.CreateModel(
            name="RowLabel",
            fields=[
                id_field(),
                ("category", models.TextField()),
                ("label", models.TextField()),
                ("project", belongs_to("workspace.project", "+", db_index=False)),
                ("row", belongs_to("workspace.row", "labels")),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["project", "category", "label", "row"], name="rowlabel_by_label"),
                    models.Index(fields=["project", "category", "row"], name="rowlabel_by_category"),
                ],
            },
        ),
        migrations.AddIndex("row", models.Index(fields=["project", "split", "id"], name="rows_by_split")),
        migrations.AddIndex("row", models.Index(fields=["project", "digest"], name="rows_by_digest")),
        migrations.AddConstraint(
            "version", models.UniqueConstraint(fields=("project", "number"), name="one_version_number")
        ),
        migrations.AddIndex(
            "snapshotrow", models.Index(fields=["version", "split", "digest"], name="snapshot_by_split")
        ),
        migrations.AddIndex(
            "inference",
            models.Index(fields=["project", "row", "disagrees", "confidence", "version"], name="inferences"),
        ),
    ]
