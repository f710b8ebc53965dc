from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("workspace", "0008_index_issues_and_checks")]

    # The results of these jobs were only a cache, and have another shape.
    operations = [migrations.RunSQL("DELETE FROM workspace_job WHERE kind = 'themes'", migrations.RunSQL.noop)]
