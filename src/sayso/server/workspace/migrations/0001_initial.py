import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=63, unique=True)),
                ("title", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("task", models.CharField(default="", max_length=20)),
                ("labels", models.JSONField(default=list)),
                ("categories", models.JSONField(default=list)),
                ("label_column", models.TextField(default="label")),
                ("renamed_labels", models.JSONField(default=dict)),
                ("renamed_categories", models.JSONField(default=dict)),
                ("last_version", models.PositiveIntegerField(default=0)),
                ("keep_api_texts", models.BooleanField(default=False)),
                ("preferences", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Row",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("split", models.CharField(max_length=20)),
                ("unknown", models.JSONField(default=list)),
                ("corrected", models.JSONField(default=list)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("digest", models.CharField(max_length=32)),
                ("folded", models.TextField()),
                ("text", models.TextField()),
                ("columns", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rows", to="workspace.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.CharField(max_length=20)),
                ("name", models.TextField(default="")),
                ("prefix", models.CharField(max_length=20)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("revoked", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="keys",
                        to="workspace.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="QueueItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("queue", models.CharField(max_length=20)),
                ("category", models.TextField(default="")),
                ("suggested", models.JSONField(default=list)),
                ("score", models.FloatField(default=0)),
                ("dismissed", models.BooleanField(default=False)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="queue_items", to="workspace.project"
                    ),
                ),
                (
                    "row",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="queue_items", to="workspace.row"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("status", models.CharField(default="preview", max_length=20)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("applied", models.DateTimeField(null=True)),
                ("folder", models.CharField(default="", max_length=32)),
                ("split", models.CharField(default="", max_length=20)),
                ("added", models.PositiveIntegerField(default=0)),
                ("merged", models.PositiveIntegerField(default=0)),
                ("introduced", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="workspace.project"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="row",
            name="upload",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="rows", to="workspace.upload"
            ),
        ),
        migrations.CreateModel(
            name="UploadChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("before", models.JSONField(null=True)),
                (
                    "row",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.row"
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="workspace.upload"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("task", models.CharField(max_length=20)),
                ("status", models.CharField(default="queued", max_length=20)),
                ("message", models.TextField(default="")),
                ("preset", models.CharField(default="", max_length=20)),
                ("options", models.JSONField(default=dict)),
                ("imported", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("started", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                ("last_deployed", models.DateTimeField(null=True)),
                ("folder", models.CharField(default="", max_length=32)),
                ("stored_schema", models.JSONField(null=True)),
                ("metrics", models.JSONField(null=True)),
                ("info", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="workspace.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SnapshotRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("row_id", models.BigIntegerField(null=True)),
                ("split", models.CharField(max_length=20)),
                ("digest", models.CharField(max_length=32)),
                ("labels", models.JSONField()),
                ("unknown", models.JSONField()),
                ("answers", models.JSONField(null=True)),
                ("text", models.TextField()),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshot",
                        to="workspace.version",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="project",
            name="deployed",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="workspace.version"
            ),
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=60)),
                ("params", models.JSONField(default=dict)),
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
                ("message", models.TextField(default="")),
                ("result", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="workspace.project",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="jobs",
                        to="workspace.version",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Inference",
            fields=[
                (
                    "row",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="inference",
                        serialize=False,
                        to="workspace.row",
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("confidence", models.FloatField()),
                ("disagrees", models.BooleanField(default=False)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspace.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.CharField(max_length=20)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="workspace.project"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "user"), name="one_role")],
            },
        ),
        migrations.CreateModel(
            name="InferredLabel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("category", models.TextField()),
                ("label", models.TextField()),
                ("confidence", models.FloatField()),
                ("evidence", models.JSONField(default=list)),
                (
                    "row",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="inferred_labels", to="workspace.row"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspace.project",
                    ),
                ),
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
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("category", models.TextField()),
                ("label", models.TextField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspace.project",
                    ),
                ),
                (
                    "row",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="labels", to="workspace.row"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["project", "category", "label", "row"], name="rowlabel_by_label"),
                    models.Index(fields=["project", "category", "row"], name="rowlabel_by_category"),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="row",
            index=models.Index(fields=["project", "split", "id"], name="rows_by_split"),
        ),
        migrations.AddIndex(
            model_name="row",
            index=models.Index(fields=["project", "digest"], name="rows_by_digest"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="one_version_number"),
        ),
        migrations.AddIndex(
            model_name="snapshotrow",
            index=models.Index(fields=["version", "split", "digest"], name="snapshot_by_split"),
        ),
        migrations.AddIndex(
            model_name="inference",
            index=models.Index(fields=["project", "row", "disagrees", "confidence", "version"], name="inferences"),
        ),
    ]
