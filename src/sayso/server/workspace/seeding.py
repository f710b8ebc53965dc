"""A project made from a file and a model that was trained on it."""

from pathlib import Path

from django.core.files import File
from django.db import transaction

from sayso.server.workspace.models import Project, Split
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import editing
from sayso.server.workspace.rows.reading import examples_of
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.uploads.effects import UploadOptions
from sayso.server.workspace.versions import archives, inferences, loading, snapshots, versions


@transaction.atomic
def seed_project(name: str, title: str, data: Path, model_folder: Path) -> Project:
    """The rows that the model never saw become the test rows. A project of this name is left as it is."""
    if project := Project.objects.filter(name=name).first():
        return project
    project = projects.create_project(name, title=title)
    with data.open("rb") as file:
        uploads.add_file(project, File(file), options=UploadOptions(Split.TRAIN))
    version = archives.import_folder(project, model_folder)
    model = loading.model_of(version)

    rows = list(examples_of(project, Split.TRAIN))
    train, test = ([row for row in rows if model.has_seen(row.text) is seen] for seen in (True, False))
    editing.move(project, [row.id for row in test if row.id], Split.TEST)
    snapshots.store(version, train, test, model.predict([row.text for row in test]))
    project.versions.update(imported=False)
    # Here and not in the deployment's job, so that the first page shown is complete.
    inferences.store(project, version, inferences.predict_rows(version, list(project.rows.all())))
    versions.deploy(version)
    return project
