from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("workspace", "0004_drop_what_the_log_replaces")]

    operations = [
        migrations.AddField("inference", "novelty", models.FloatField(null=True)),
        migrations.AddField("inference", "probabilities", models.BinaryField(null=True)),
    ]
