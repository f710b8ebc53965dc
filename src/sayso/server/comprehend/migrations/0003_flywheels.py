import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("comprehend", "0002_access_key_maker"),
        ("workspace", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Flywheel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("echoed", models.JSONField(default=dict)),
                ("tags", models.JSONField(default=list)),
                ("request_digest", models.CharField(max_length=64, null=True, unique=True)),
                ("created", models.DateTimeField()),
                ("modified", models.DateTimeField()),
                (
                    "active",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="workspace.version"
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="workspace.job"
                    ),
                ),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="workspace.project"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="endpoint",
            name="flywheel",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="endpoints",
                to="comprehend.flywheel",
            ),
        ),
        migrations.CreateModel(
            name="FlywheelDataset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("echoed", models.JSONField(default=dict)),
                ("tags", models.JSONField(default=list)),
                ("request_digest", models.CharField(max_length=64, null=True, unique=True)),
                ("name", models.CharField(max_length=63)),
                (
                    "flywheel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="datasets", to="comprehend.flywheel"
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.job"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("flywheel", "name"), name="one_dataset_name")],
            },
        ),
        migrations.CreateModel(
            name="FlywheelIteration",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("echoed", models.JSONField(default=dict)),
                ("tags", models.JSONField(default=list)),
                ("request_digest", models.CharField(max_length=64, null=True, unique=True)),
                ("public_id", models.CharField(max_length=16)),
                (
                    "evaluated",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="workspace.version",
                    ),
                ),
                (
                    "evaluation",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.job"
                    ),
                ),
                (
                    "flywheel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="iterations", to="comprehend.flywheel"
                    ),
                ),
                (
                    "training",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.job"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("flywheel", "public_id"), name="one_iteration_id")],
            },
        ),
    ]
