from django.conf import settings
from django.db import migrations, models

ID = {"auto_created": True, "primary_key": True, "serialize": False, "verbose_name": "ID"}


class Migration(migrations.Migration):
    initial = True
    dependencies = [("workspace", "0001_initial"), migrations.swappable_dependency(settings.AUTH_USER_MODEL)]

    operations = [
        migrations.CreateModel(
            "SignInAttempt",
            [
                ("id", models.BigAutoField(**ID)),
                ("name_hash", models.CharField(db_index=True, max_length=64)),
                ("address", models.CharField(db_index=True, max_length=64)),
                ("at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            "Invitation",
            [
                ("id", models.BigAutoField(**ID)),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("expires", models.DateTimeField()),
                ("role", models.CharField(blank=True, max_length=10)),
                ("project", models.ForeignKey("workspace.project", models.CASCADE, "invitations", null=True)),
                ("by", models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", null=True)),
                ("user", models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", null=True)),
            ],
        ),
    ]
