from django.db import migrations, models

from sayso.server.fields import JsonText


def _id() -> tuple[str, models.Field]:
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


def _of(table: str, related_name: str) -> models.Field:
    return models.ForeignKey(f"workspace.{table}", models.CASCADE, related_name=related_name)


class Migration(migrations.Migration):
    dependencies = [("workspace", "0007_erased_texts_and_upload_choices")]

    operations = [
        migrations.AddField("row", "tones", JsonText(null=True)),
        migrations.CreateModel(
            "IndexEntry",
            [
                _id(),
                ("row", models.OneToOneField("workspace.row", models.CASCADE, related_name="index_entry")),
                ("project", _of("project", "index_entries")),
                ("embedder", models.CharField(max_length=20)),
                ("words", models.CharField(max_length=32)),
                ("set_aside", models.CharField(default="", max_length=20)),
                ("entry", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            "ListedIssue",
            [
                _id(),
                ("project", _of("project", "issues")),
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
                _id(),
                ("issue", _of("listedissue", "checks")),
                ("row", _of("row", "checks")),
                ("is_yes", models.BooleanField()),
                ("who", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("action", models.ForeignKey("workspace.action", models.SET_NULL, null=True, related_name="+")),
            ],
        ),
        migrations.CreateModel(
            "Analysis",
            [
                (
                    "project",
                    models.OneToOneField(
                        "workspace.project", models.CASCADE, primary_key=True, related_name="+", serialize=False
                    ),
                ),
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
