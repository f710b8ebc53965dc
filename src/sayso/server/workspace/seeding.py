"""Projects that the command line makes: from a file, or from a file and a model that was trained on it."""

import hashlib
from contextlib import suppress
from pathlib import Path

from django.core.files import File
from django.db import transaction

from sayso.errors import SaysoError
from sayso.schema import Origin
from sayso.server import limits
from sayso.server.errors import Conflict
from sayso.server.workspace.insights import live_insights
from sayso.server.workspace.models import Project, Split, UploadStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import editing
from sayso.server.workspace.rows.reading import examples_of
from sayso.server.workspace.storage import files_path, remove
from sayso.server.workspace.uploads import uploads
from sayso.server.workspace.uploads.effects import RANDOM, UploadOptions
from sayso.server.workspace.versions import archives, inferences, loading, snapshots, training, versions


@transaction.atomic
def project_for_file(data: Path) -> Project:
    """The one made for this path or these contents, or else a new one. A file that has changed is added again."""
    with data.open("rb") as file:
        source = {"path": str(data.resolve()), "sha256": hashlib.file_digest(file, "sha256").hexdigest()}
        made = (
            one for one in Project.objects.order_by("id") if source.items() & one.preferences.get("file", {}).items()
        )
        title = data.stem[: limits.MAX_NAME_LENGTH]
        project = next(made, None) or projects.create_project(projects.free_name(title), title=title)
        is_there = project.uploads.filter(status=UploadStatus.APPLIED).exists()
        if not is_there or project.preferences["file"]["sha256"] != source["sha256"]:
            upload = uploads.stage(project, File(file))
            try:
                uploads.apply(upload, options=UploadOptions(Split.UNLABELLED if uploads.is_raw(upload) else RANDOM))
            except SaysoError:
                remove(files_path(upload.folder))
                raise
            projects.update_project(project, preferences=project.preferences | {"file": source})
    if not project.versions.exists() and project.rows.filter(split=Split.TRAIN, origin=Origin.PERSON).exists():
        training.start_training(project, quick=True, deploy=True)
    with suppress(Conflict):  # the page says why the last job failed
        live_insights.awaited(project, {})
    return project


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
