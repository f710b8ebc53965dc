"""What the operations that create or delete a resource have in common."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal

from django.conf import settings
from django.db import IntegrityError, transaction

from sayso.server.comprehend.lookup import Row
from sayso.server.comprehend.models import Flywheel
from sayso.server.comprehend.operations.tags import merged_tags
from sayso.server.comprehend.wire.errors import invalid
from sayso.server.errors import Conflict
from sayso.server.jobs.models import JobStatus
from sayso.server.workspace.models import Project
from sayso.server.workspace.projects import projects

# While a job fills a flywheel or a dataset. Each has its own word for done.
CREATION = {
    JobStatus.QUEUED: "CREATING",
    JobStatus.RUNNING: "CREATING",
    JobStatus.FAILED: "FAILED",
    JobStatus.STOPPED: "FAILED",
}


def create_once(table: type[Row], request: Mapping[str, Any], create: Callable[..., Row]) -> Row:
    """Call `create(tags=, request_digest=)` in a transaction, unless this very request has been served before."""
    digest = None
    if "ClientRequestToken" in request:
        digest = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()

    @transaction.atomic
    def attempt() -> Row:
        earlier = table.objects.filter(request_digest=digest).first() if digest else None
        return earlier or create(tags=merged_tags(request.get("Tags", ())), request_digest=digest)

    try:
        return attempt()
    except IntegrityError:
        # Another server has just taken the token or the name, or deleted the model. A second attempt reports which.
        return attempt()


def subset(request: Mapping[str, Any], *members: str) -> dict[str, Any]:
    return {member: request[member] for member in members if member in request}


def output_config(request: Mapping[str, Any], kind: Literal["CLR", "CLN"], run_id: str) -> dict[str, Any]:
    """With the archive's exact address, which clients depend on. CLR is a training's, and CLN a job's."""
    config = dict(request.get("OutputDataConfig", {}))
    if "S3Uri" in config:
        folder = config["S3Uri"].removesuffix("/")
        config["S3Uri"] = f"{folder}/{settings.AWS_ACCOUNT_ID}-{kind}-{run_id}/output/output.tar.gz"
    return config


def project_named(name: str) -> Project:
    """The workspace's project of this name, which is created if there is none."""
    with suppress(Conflict):
        projects.create_project(name)
    return projects.named(name)


def delete_if_empty(project: Project) -> None:
    """Delete a project that a Comprehend client created, if nothing of it is left and nobody has added to it."""
    parts = (project.versions, project.rows, project.uploads, project.issues, Flywheel.objects.filter(project=project))
    people = (project.members, project.keys, project.invitations)
    described = any(each.description or each.examples for each in project.vocabulary.described)
    has_settings = project.keep_api_texts or hasattr(project, "routine") or hasattr(project, "webhook")
    in_use = described or has_settings or any(part.exists() for part in (*parts, *people))
    if project.title == project.name and not in_use:
        projects.delete_project(project)


def refuse_semi_structured(configs: Iterable[Mapping[str, Any]]) -> None:
    if any(config.get("DocumentType") == "SEMI_STRUCTURED_DOCUMENT" for config in configs):
        raise invalid(
            "sayso does not train on PDF, Word or image files (SEMI_STRUCTURED_DOCUMENT). "
            "Train on their text: the classifier then takes such files."
        )


def require_storage() -> None:
    if not settings.S3_FOLDER and not settings.S3_BUCKETS:
        raise invalid("This server can reach no s3:// address. Start it with --s3-bucket NAME or --s3-folder DIR.")
