from collections.abc import Sequence
from typing import Any

from django.db import transaction

from sayso.server.comprehend import lookup
from sayso.server.comprehend.wire.errors import ServiceError, invalid

_MAX_TAGS = 50

Tags = Sequence[dict[str, str]]


def merged_tags(given: Tags, present: Tags = ()) -> list[dict[str, str]]:
    if any(tag["Key"].lower().startswith("aws:") for tag in given):
        raise invalid("Tag keys that start with aws: are reserved. Choose another key.")
    by_key = {tag["Key"]: tag for tag in (*present, *given)}
    if len(by_key) > _MAX_TAGS:
        raise ServiceError("TooManyTagsException", f"That makes {len(by_key)} tags, and the limit is {_MAX_TAGS}.")
    return list(by_key.values())


@transaction.atomic
def tag_resource(request: dict[str, Any]) -> None:
    resource = lookup.find_resource(request["ResourceArn"], lock=True)
    resource.tags = merged_tags(request["Tags"], resource.tags)
    resource.save(update_fields=["tags"])


@transaction.atomic
def untag_resource(request: dict[str, Any]) -> None:
    if len(request["TagKeys"]) > _MAX_TAGS:
        raise ServiceError("TooManyTagKeysException", f"Remove at most {_MAX_TAGS} tags at a time.")
    resource = lookup.find_resource(request["ResourceArn"], lock=True)
    resource.tags = [tag for tag in resource.tags if tag["Key"] not in request["TagKeys"]]
    resource.save(update_fields=["tags"])


def list_tags_for_resource(request: dict[str, Any]) -> dict[str, Any]:
    return {"ResourceArn": request["ResourceArn"], "Tags": lookup.find_resource(request["ResourceArn"]).tags}
