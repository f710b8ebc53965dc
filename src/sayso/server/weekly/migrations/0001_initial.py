import uuid

from django.db import migrations, models
from django.utils import timezone

from sayso.server.fields import JsonText
from sayso.server.workspace.migrations._fields import belongs_to, id_field, keyed_by


class Migration(migrations.Migration):
    initial = True

    dependencies = [("workspace", "0005_novelty_and_probabilities")]

    operations = [
        migrations.CreateModel(
            name="Routine",
            fields=[
                ("project", keyed_by("workspace.project")),
                ("watch", models.BooleanField(default=False)),
                ("retrain_after", models.PositiveIntegerField(null=True)),
                ("last_retrained", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("project", keyed_by("workspace.project")),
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
                id_field(),
                ("message_id", models.UUIDField(default=uuid.uuid4)),
                ("kind", models.CharField(max_length=20)),
                ("subject", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_seen", models.DateTimeField(default=timezone.now)),
                ("title", models.TextField()),
                ("message", models.TextField()),
                ("keywords", JsonText(default=list)),
                ("rows", JsonText(default=list)),
                ("quotes", JsonText(default=list)),
                ("delivery", models.CharField(default="no-webhook", max_length=20)),
                ("next_attempt", models.DateTimeField(db_index=True, null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("project", belongs_to("workspace.project", "alerts")),
            ],
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                id_field(),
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
                ("job", models.OneToOneField("workspace.job", models.CASCADE, related_name="+")),
                ("project", belongs_to("workspace.project", "checks")),
            ],
        ),
        migrations.CreateModel(
            name="DeliveryAttempt",
            fields=[
                id_field(),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("host", models.TextField()),
                ("status", models.PositiveIntegerField(null=True)),
                ("problem", models.TextField()),
                ("alert", belongs_to("routine.alert", "attempts")),
            ],
            options={"ordering": ["id"]},
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("version", keyed_by("workspace.version")),
                ("new_labels", models.PositiveIntegerField()),
                ("against", models.PositiveIntegerField(null=True)),
                ("verdict", models.CharField(default="", max_length=20)),
                ("summary", models.TextField(default="")),
                ("job", models.OneToOneField("workspace.job", models.SET_NULL, null=True, related_name="+")),
            ],
        ),
    ]
