"""KMS keys. S3 encrypts output under one, but sayso cannot encrypt its own disk, and must not seem to."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings

from sayso.server.comprehend.wire.errors import ServiceError


def refuse_unusable_keys(request: Mapping[str, Any]) -> None:
    for_the_disk = {**request, **request.get("DataSecurityConfig", {})}
    if settings.S3_FOLDER:
        for_the_disk |= request.get("OutputDataConfig", {})
    named = [member for member, key in for_the_disk.items() if member.endswith("KmsKeyId") and key]
    if named and not settings.DISK_ENCRYPTED:
        message = (
            f"sayso keeps this on its own disk, and cannot encrypt it under {' or '.join(named)}. Leave that out or, "
            "if the disk is encrypted, start the server with --disk-encrypted."
        )
        raise ServiceError("KmsKeyValidationException", message)
