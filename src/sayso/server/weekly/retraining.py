"""Training again once there are enough new labels, and proposing the result. Only a person deploys it."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from sayso.errors import SaysoError
from sayso.report import verdicts
from sayso.server.jobs import queue
from sayso.server.jobs.models import Job
from sayso.server.weekly import alerts
from sayso.server.weekly.models import PROPOSE, AlertKind, Proposal, Routine
from sayso.server.workspace.models import ActionKind, LogEntry, Project, SnapshotRow, Split, Version, VersionStatus
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import comparing, training
from sayso.text.wording import counted

_TITLES = {
    "better": "Version {number} is better, and is ready to deploy",
    "unclear": "Version {number} is ready to deploy, and scores about the same",
    "worse": "Version {number} is worse, so keep the deployed one",
    "not-compared": "Version {number} is trained, but could not be compared",
}


def count_new_labels(routine: Routine) -> int:
    """Training rows that were labelled or corrected since the last training began."""
    versions = routine.project.versions.order_by("number").only("created", "started", "project")
    entries = LogEntry.objects.filter(action__project=routine.project, action__undone=False, row__split=Split.TRAIN)
    moments = [routine.last_retrained, (last := versions.last()) and (last.started or last.created)]
    if since := max(filter(None, moments), default=None):
        entries = entries.filter(action__created__gt=since)
    # An export that overlaps the last one touches rows that were learnt from already.
    learnt = SnapshotRow.objects.filter(version=versions.filter(status=VersionStatus.TRAINED).last(), row_id__gt=0)
    is_new = Q(action__kind=ActionKind.UPLOAD) & ~Q(row__in=learnt.values("row_id"))
    return entries.filter(is_new | Q(action__kind=ActionKind.EDIT)).values("row").distinct().count()


def is_due(routine: Routine) -> bool:
    project = routine.project
    if routine.retrain_after is None or not project.deployed_id:
        return False
    is_training = project.versions.filter(status__in=(VersionStatus.QUEUED, VersionStatus.TRAINING)).exists()
    return not is_training and count_new_labels(routine) >= routine.retrain_after


def start(routine: Routine) -> None:
    """Call it inside `projects.locked`."""
    project, count = routine.project, count_new_labels(routine)
    deployed = project.deployed
    version = training.start_training(project, preset=deployed.preset, max_skew=deployed.options.get("max_skew"))
    Proposal.objects.create(version=version, new_labels=count)
    Routine.objects.filter(pk=routine.pk).update(last_retrained=timezone.now())


def uncompared() -> QuerySet[Proposal]:
    return Proposal.objects.filter(job=None, verdict="", version__status=VersionStatus.TRAINED)


def start_comparing(proposal: Proposal) -> None:
    version = proposal.version
    with projects.locked(version.project):
        if (waiting := uncompared().filter(pk=proposal.pk)).exists():
            waiting.update(job=queue.enqueue(PROPOSE, project=version.project, version=version))


def compare_with_deployed(job: Job) -> None:
    project, version = job.project, job.version
    deployed, proposal = project.deployed, Proposal.objects.get(version=version)
    proposal.against = deployed and deployed.number
    proposal.verdict, outcome = _judge(deployed, version)
    proposal.summary = f"It was trained after {counted(proposal.new_labels, 'new label')}. {outcome}"
    queue.reconnect()
    with queue.holding(job):
        proposal.save()
        if deployed != version:
            title = _TITLES[proposal.verdict].format(number=version.number)
            alerts.raise_alert(project.pk, AlertKind.RETRAINED, str(version.number), title, proposal.summary)
        queue.finish(job, {"verdict": proposal.verdict})


def _judge(deployed: Version | None, version: Version) -> tuple[str, str]:
    if deployed is None or deployed == version:
        return "not-compared", "No other version was deployed to compare it with."
    try:
        compared = comparing.compare_versions(deployed, version)
    except SaysoError as error:
        return "not-compared", alerts.in_plain_words(error.message)
    figures = (
        f"On {counted(compared.rows, 'test row')}, its {compared.b.name} is {compared.b.value:.1%}, "
        f"against {compared.a.value:.1%} for version {deployed.number}."
    )
    sentence = verdicts.comparison(compared, f"Version {deployed.number}", f"Version {version.number}")
    return {"a": "worse", "b": "better", None: "unclear"}[compared.better], f"{figures} {sentence}"


def open_proposal(project: Project) -> Proposal | None:
    """The latest, until it or a later version has been deployed."""
    last_used = project.versions.exclude(last_deployed=None).order_by("number").values_list("number", flat=True).last()
    later = Proposal.objects.filter(version__project=project, version__number__gt=last_used or 0)
    return later.select_related("version", "job").order_by("version__number").last()
