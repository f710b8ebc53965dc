import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workspace", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="AccessKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("access_key_id", models.CharField(max_length=20, unique=True)),
                ("encrypted_secret", models.TextField()),
                ("name", models.TextField(default="")),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("revoked", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="ClassificationJob",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("echoed", models.JSONField(default=dict)),
                ("tags", models.JSONField(default=list)),
                ("request_digest", models.CharField(max_length=64, null=True, unique=True)),
                ("public_id", models.CharField(max_length=32, unique=True)),
                ("name", models.CharField(max_length=256)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.job"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("echoed", models.JSONField(default=dict)),
                ("tags", models.JSONField(default=list)),
                ("request_digest", models.CharField(max_length=64, null=True, unique=True)),
                ("name", models.CharField(max_length=40, unique=True)),
                ("created", models.DateTimeField()),
                ("modified", models.DateTimeField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="endpoints", to="workspace.version"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Classifier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("echoed", models.JSONField(default=dict)),
                ("tags", models.JSONField(default=list)),
                ("request_digest", models.CharField(max_length=64, null=True, unique=True)),
                ("version_name", models.CharField(max_length=63)),
                ("policy", models.JSONField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.project"
                    ),
                ),
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.version"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "version_name"), name="one_version_name")],
            },
        ),
    ]
