from django.db import migrations, models

from sayso.server.fields import JsonText
from sayso.server.workspace.migrations._fields import belongs_to, id_field, keyed_by, optional_link


class Migration(migrations.Migration):
    dependencies = [("workspace", "0007_erased_texts_and_upload_choices")]

    operations = [
        migrations.AddField("row", "tones", JsonText(null=True)),
        migrations.CreateModel(
            "IndexEntry",
            [
                id_field(),
                ("row", models.OneToOneField("workspace.row", models.CASCADE, related_name="index_entry")),
                ("project", belongs_to("workspace.project", "index_entries")),
                ("embedder", models.CharField(max_length=20)),
                ("words", models.CharField(max_length=32)),
                ("set_aside", models.CharField(default="", max_length=20)),
                ("entry", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            "ListedIssue",
            [
                id_field(),
                ("project", belongs_to("workspace.project", "issues")),
                ("name", models.TextField()),
                ("description", models.TextField(default="")),
                ("examples", JsonText(default=list)),
                ("is_question", models.BooleanField(default=False)),
                ("category", models.TextField(default="")),
                ("label", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            "IssueCheck",
            [
                id_field(),
                ("issue", belongs_to("workspace.listedissue", "checks")),
                ("row", belongs_to("workspace.row", "checks")),
                ("is_yes", models.BooleanField()),
                ("who", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("action", optional_link("workspace.action", "+")),
            ],
        ),
        migrations.CreateModel(
            "Analysis",
            [
                ("project", keyed_by("workspace.project", "+")),
                ("texts_stamp", models.CharField(max_length=32)),
                ("names_stamp", models.CharField(default="", max_length=32)),
                ("first_answer", JsonText(null=True)),
                ("checks_stamp", models.CharField(default="", max_length=32)),
                ("issues", JsonText(default=list)),
                ("is_as_found", models.BooleanField(default=True)),
                ("new_issues", JsonText(default=dict)),
            ],
        ),
    ]
