"""Resource policies are stored and given back. They enforce nothing."""

import json
import secrets
from typing import Any

from django.db import transaction
from django.utils import timezone

from sayso.server.comprehend import lookup
from sayso.server.comprehend.models import Classifier
from sayso.server.comprehend.wire.errors import invalid
from sayso.server.comprehend.wire.listing import seconds


def revised_policy(document: str, earlier: dict[str, Any] | None = None) -> dict[str, Any]:
    try:
        json.loads(document)
    except (ValueError, RecursionError):
        raise invalid("The policy is not JSON.") from None
    now = seconds(timezone.now())
    return {
        "ResourcePolicy": document,
        "CreationTime": earlier["CreationTime"] if earlier else now,
        "LastModifiedTime": now,
        "PolicyRevisionId": secrets.token_hex(16),
    }


@transaction.atomic
def put_resource_policy(request: dict[str, Any]) -> dict[str, Any]:
    classifier = _at_revision(request)
    classifier.policy = revised_policy(request["ResourcePolicy"], classifier.policy)
    classifier.save(update_fields=["policy"])
    return {"PolicyRevisionId": classifier.policy["PolicyRevisionId"]}


def describe_resource_policy(request: dict[str, Any]) -> dict[str, Any]:
    return lookup.find(Classifier, request["ResourceArn"]).policy or {}


@transaction.atomic
def delete_resource_policy(request: dict[str, Any]) -> None:
    classifier = _at_revision(request)
    classifier.policy = None
    classifier.save(update_fields=["policy"])


def _at_revision(request: dict[str, Any]) -> Classifier:
    classifier = lookup.find(Classifier, request["ResourceArn"], lock=True)
    revision = (classifier.policy or {}).get("PolicyRevisionId")
    if request.get("PolicyRevisionId", revision) != revision:
        raise invalid("PolicyRevisionId is not the policy's present revision. DescribeResourcePolicy gives it.")
    return classifier
