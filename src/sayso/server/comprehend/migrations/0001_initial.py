from django.db import migrations, models

from sayso.server.comprehend.migrations import create_resource, create_table


class Migration(migrations.Migration):
    initial = True
    dependencies = [("workspace", "0001_initial")]

    operations = [
        create_table(
            "AccessKey",
            access_key_id=models.CharField(max_length=20, unique=True),
            encrypted_secret=models.TextField(),
            name=models.TextField(default=""),
            created=models.DateTimeField(auto_now_add=True),
            revoked=models.DateTimeField(null=True),
        ),
        create_resource(
            "ClassificationJob",
            public_id=models.CharField(max_length=32, unique=True),
            name=models.CharField(max_length=256),
            job=models.OneToOneField("workspace.job", models.CASCADE, related_name="+"),
        ),
        create_resource(
            "Endpoint",
            name=models.CharField(max_length=40, unique=True),
            created=models.DateTimeField(),
            modified=models.DateTimeField(),
            version=models.ForeignKey("workspace.version", models.PROTECT, related_name="endpoints"),
        ),
        create_resource(
            "Classifier",
            models.UniqueConstraint(fields=("project", "version_name"), name="one_version_name"),
            version_name=models.CharField(max_length=63),
            policy=models.JSONField(null=True),
            project=models.ForeignKey("workspace.project", models.CASCADE, related_name="+"),
            version=models.OneToOneField("workspace.version", models.CASCADE, related_name="+"),
        ),
    ]
