from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("workspace", "0003_fill_the_log")]

    operations = [
        migrations.DeleteModel("UploadChange"),
        migrations.RemoveField("row", "corrected"),
        *(
            migrations.RemoveField("project", name)
            for name in ("labels", "categories", "renamed_labels", "renamed_categories")
        ),
    ]
