from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("pages", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="invitation",
            name="by_key",
            field=models.ForeignKey(null=True, on_delete=models.CASCADE, related_name="+", to="workspace.apikey"),
        ),
    ]
