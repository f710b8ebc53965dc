import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import sayso.server.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workspace", "0005_novelty_and_probabilities"),
    ]

    operations = [
        migrations.CreateModel(
            name="Routine",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="workspace.project",
                    ),
                ),
                ("watch", models.BooleanField(default=False)),
                ("retrain_after", models.PositiveIntegerField(null=True)),
                ("last_retrained", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="workspace.project",
                    ),
                ),
                ("url", models.TextField()),
                ("salt", models.UUIDField(default=uuid.uuid4)),
                ("site", models.TextField()),
                ("set_by", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("message_id", models.UUIDField(default=uuid.uuid4)),
                ("kind", models.CharField(max_length=20)),
                ("subject", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_seen", models.DateTimeField(default=django.utils.timezone.now)),
                ("title", models.TextField()),
                ("message", models.TextField()),
                ("keywords", sayso.server.fields.JsonText(default=list)),
                ("rows", sayso.server.fields.JsonText(default=list)),
                ("quotes", sayso.server.fields.JsonText(default=list)),
                ("delivery", models.CharField(default="no-webhook", max_length=20)),
                ("next_attempt", models.DateTimeField(db_index=True, null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="alerts", to="workspace.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_row", models.BigIntegerField()),
                ("first_row", models.BigIntegerField(null=True)),
                ("first_day", models.DateField(null=True)),
                ("last_day", models.DateField(null=True)),
                ("texts", models.PositiveIntegerField(default=0)),
                ("earlier_texts", models.PositiveIntegerField(default=0)),
                ("raised", models.PositiveIntegerField(default=0)),
                ("repeated", models.PositiveIntegerField(default=0)),
                ("note", models.TextField(default="")),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.job"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="checks", to="workspace.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DeliveryAttempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("host", models.TextField()),
                ("status", models.PositiveIntegerField(null=True)),
                ("problem", models.TextField()),
                (
                    "alert",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="attempts", to="routine.alert"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="workspace.version",
                    ),
                ),
                ("new_labels", models.PositiveIntegerField()),
                ("against", models.PositiveIntegerField(null=True)),
                ("verdict", models.CharField(default="", max_length=20)),
                ("summary", models.TextField(default="")),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="workspace.job"
                    ),
                ),
            ],
        ),
    ]
