from django.db import migrations, models

from sayso.server.comprehend.migrations import create_resource


class Migration(migrations.Migration):
    dependencies = [("comprehend", "0002_access_key_maker"), ("workspace", "0001_initial")]

    operations = [
        create_resource(
            "Flywheel",
            created=models.DateTimeField(),
            modified=models.DateTimeField(),
            active=models.ForeignKey("workspace.version", models.PROTECT, null=True, related_name="+"),
            job=models.OneToOneField("workspace.job", models.PROTECT, null=True, related_name="+"),
            project=models.OneToOneField("workspace.project", models.PROTECT, related_name="+"),
        ),
        migrations.AddField(
            "endpoint",
            "flywheel",
            models.ForeignKey("comprehend.flywheel", models.PROTECT, null=True, related_name="endpoints"),
        ),
        create_resource(
            "FlywheelDataset",
            models.UniqueConstraint(fields=("flywheel", "name"), name="one_dataset_name"),
            name=models.CharField(max_length=63),
            flywheel=models.ForeignKey("comprehend.flywheel", models.CASCADE, related_name="datasets"),
            job=models.OneToOneField("workspace.job", models.CASCADE, related_name="+"),
        ),
        create_resource(
            "FlywheelIteration",
            models.UniqueConstraint(fields=("flywheel", "public_id"), name="one_iteration_id"),
            public_id=models.CharField(max_length=16),
            evaluated=models.ForeignKey("workspace.version", models.SET_NULL, null=True, related_name="+"),
            evaluation=models.OneToOneField("workspace.job", models.CASCADE, null=True, related_name="+"),
            flywheel=models.ForeignKey("comprehend.flywheel", models.CASCADE, related_name="iterations"),
            training=models.OneToOneField("workspace.job", models.CASCADE, related_name="+"),
        ),
    ]
