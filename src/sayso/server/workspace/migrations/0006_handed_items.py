from django.conf import settings
from django.db import migrations, models

from sayso.server.workspace.migrations._fields import optional_link


class Migration(migrations.Migration):
    dependencies = [
        ("workspace", "0005_novelty_and_probabilities"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField("queueitem", "handed_to", optional_link(settings.AUTH_USER_MODEL, "+")),
        migrations.AddField("queueitem", "handed", models.DateTimeField(null=True)),
    ]
