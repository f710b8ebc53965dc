"""A project's model history: adding, deploying, stopping and deleting versions."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from sayso.schema import Finding
from sayso.server.errors import Conflict
from sayso.server.jobs import queue
from sayso.server.jobs.kinds import KINDS
from sayso.server.jobs.models import Job, JobStatus
from sayso.server.workspace.lookup import get_one
from sayso.server.workspace.models import Project, TermKind, Version, VersionStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import writing
from sayso.server.workspace.storage import remove_on_commit
from sayso.server.workspace.versions import loading, names

if TYPE_CHECKING:
    from sayso.model.model import Model

_KEPT_INFO = (
    "preset",
    "encoder",
    "rows",
    "findings",
    "automation",
    "learning_curve",
    "cautious",
    "cross_validated",
    "labels_to_measure",
)


def get_version(project: Project, number: int) -> Version:
    return get_one(project.versions, "version", number=number)


def new_version(project: Project, task: str, **fields: Any) -> Version:
    """The next version, queued. Give it a job in the same transaction."""
    with projects.locked(project):
        project.last_version += 1
        project.save()
        return Version.objects.create(project=project, number=project.last_version, task=task, **fields)


def publish(version: Version, model: "Model", folder: Path, ids: Mapping[int, int] | None = None) -> None:
    """Record that `folder`, under models/, holds this version's whole model. Call it inside `projects.locked`."""
    version.status, version.finished = VersionStatus.TRAINED, timezone.now()
    version.folder, version.preset = folder.name, model.info["preset"]
    version.task, version.stored_schema = model.schema.task.value, model.schema.to_dict()
    version.metrics = model.metrics
    version.info = {name: model.info[name] for name in _KEPT_INFO if name in model.info}
    if ids:  # findings give positions among the examples
        version.info["findings"] = [
            each | {"rows": [ids[row] for row in each["rows"] if row in ids]} for each in model.info["findings"]
        ]
    version.save()
    project = version.project
    if not project.labels and project.task in ("", version.task):
        vocabulary = replace(project.vocabulary, task=version.task, label_column=model.schema.label_column)
        new = [name for name in model.schema.categories if not vocabulary.find(TermKind.CATEGORY, name)]
        vocabulary = vocabulary.adding(TermKind.CATEGORY, new).adding(TermKind.LABEL, model.schema.labels)
        writing.set_vocabulary(project, vocabulary)
    names.bind(version)


def findings_of(version: Version) -> list[Finding]:
    """Their rows are the ids of the project's rows, unless the version was imported."""
    return [*map(Finding.from_dict, version.info.get("findings", [])), *names.mismatches(version)]


def is_measured(project: Project, number: int | None) -> bool:
    return not project.versions.filter(number=number, metrics=None).exists()


def labels_to_measure(project: Project, version_id: int | None) -> int:
    """How many more labelled texts the version needed in order to be measured. 0 if it is, or is not trained."""
    unmeasured = project.versions.filter(pk=version_id, metrics=None).values_list("info", flat=True)
    return (unmeasured.first() or {}).get("labels_to_measure", 0)


def training_job(version: Version) -> Job | None:
    """While it is queued or training: `.stage`, `.done` and `.seconds_left` say how far it is."""
    return version.jobs.filter(status__in=queue.ACTIVE).first() if version.active else None


def follow_job(job: Job, status: str, signal: object, sender: object, **changes: Any) -> None:
    """A version's status follows that of the job that trains it."""
    if KINDS[job.kind].trains:
        unfinished = Version.objects.filter(
            pk=job.version_id, status__in=(VersionStatus.QUEUED, VersionStatus.TRAINING)
        )
        unfinished.update(status=VersionStatus.TRAINING if status == JobStatus.RUNNING else status, **changes)


def stop(version: Version) -> None:
    """A version that has ended stays as it is."""
    with projects.locked(version.project):
        version.refresh_from_db()
        if job := training_job(version):
            queue.stop(job)
        version.refresh_from_db()


def deploy(version: Version) -> None:
    loading.model_of(version)  # so that no request waits for it, and none meets a damaged one
    put_in_service(version)


def put_in_service(version: Version) -> None:
    """Deploy a version whose model is known to load."""
    project = version.project
    with projects.locked(project):
        options = get_version(project, version.number).options | {"rolled_back": False}
        project.versions.filter(pk=version.pk).update(last_deployed=timezone.now(), options=options)
        project.deployed = version
        project.save()
        if names.bind(version):
            writing.forget_inferences(project.rows.values("id"))
        writing.request_inferences(project)


def previous_deployment(project: Project) -> Version | None:
    """A version that was rolled back is passed over until someone deploys it again."""
    earlier = project.versions.exclude(last_deployed=None).exclude(pk=project.deployed_id).defer("metrics", "info")
    return next((one for one in earlier.order_by("-last_deployed") if not one.options.get("rolled_back")), None)


def roll_back(project: Project, to: int | None = None) -> Version:
    """`to` is the version that the person was told it would be."""
    version = previous_deployment(project)
    if version is None:
        message = "No version of {name} was deployed before this one, so there is none to go back to."
        raise Conflict("no-earlier-version", message, name=project.name)
    loading.model_of(version)
    with projects.locked(project):
        if to not in (None, version.number) or previous_deployment(project) != version:
            raise Conflict("stale", "Someone has deployed since you looked. Nothing changed: look again.")
        for left in project.versions.filter(pk=project.deployed_id):
            left.options["rolled_back"] = True
            left.save(update_fields=["options"])
        put_in_service(version)
    return version


def undeploy(project: Project) -> None:
    projects.update_project(project, deployed=None)


def delete_version(version: Version) -> None:
    project, what = version.project, f"version {version.number}"
    with projects.locked(project), projects.refusing_protected(what):
        version = get_version(project, version.number)
        if project.deployed_id == version.pk:
            raise Conflict("in-use", "Cannot delete {what} while it is deployed. Deploy another first.", what=what)
        if version.jobs.filter(status__in=queue.ACTIVE).exists():
            reason = "it trains. Stop it first" if version.active else "a job uses it. Wait for that to end"
            raise Conflict("in-use", "Cannot delete {what} while {reason}.", what=what, reason=reason)
        remove_on_commit("models", [version.folder])
        version.delete()
    loading.unload(version.folder)
