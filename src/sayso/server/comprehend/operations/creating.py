"""What the operations that make a resource have in common."""

import hashlib
import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.conf import settings
from django.db import IntegrityError, transaction

from sayso.server.comprehend.models import Resource
from sayso.server.comprehend.operations.tags import merged_tags
from sayso.server.comprehend.wire.errors import invalid, not_offered

ResourceT = TypeVar("ResourceT", bound=Resource)


def create_once(table: type[ResourceT], request: Mapping[str, Any], create: Callable[..., ResourceT]) -> ResourceT:
    """Call `create(tags=, request_digest=)` in a transaction, unless this very request has been served before."""
    digest = None
    if "ClientRequestToken" in request:
        digest = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()

    @transaction.atomic
    def attempt() -> ResourceT:
        earlier = table.objects.filter(request_digest=digest).first() if digest else None
        return earlier or create(tags=merged_tags(request.get("Tags", ())), request_digest=digest)

    try:
        return attempt()
    except IntegrityError:
        # Another server has just taken the token or the name, or deleted the model. A second attempt reports which.
        return attempt()


def subset(request: Mapping[str, Any], *members: str) -> dict[str, Any]:
    return {member: request[member] for member in members if member in request}


def refuse_flywheel(request: Mapping[str, Any]) -> None:
    if "FlywheelArn" in request:
        raise not_offered("flywheels")


def require_storage() -> None:
    if not settings.S3_FOLDER and not settings.S3_BUCKETS:
        raise invalid("This server can reach no s3:// address. Start it with --s3-bucket NAME or --s3-folder DIR.")
