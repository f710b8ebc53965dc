"""Amazon S3, or a compatible server."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import boto3
from boto3.exceptions import Boto3Error, RetriesExceededError
from boto3.s3.transfer import TransferConfig
from botocore import exceptions
from botocore.config import Config

from sayso.errors import SaysoError
from sayso.server.comprehend.files.storage import Location, Storage

# Unlike get_object, a managed transfer starts again when the connection is cut in the middle of a body.
_TRANSFER = TransferConfig(use_threads=False, preferred_transfer_client="classic")
_UNREACHABLE = (
    "The connection to S3 kept failing for {location} ({reason}). "
    "Check the server's network and its AWS_ENDPOINT_URL_S3, and try again."
)


class S3Storage(Storage):
    """It uses the server's own AWS credentials, so it reaches only the buckets that the operator allows."""

    def __init__(self, allowed: Collection[str], kms_key: str | None = None) -> None:
        self._allowed = allowed
        self._encryption = {"ServerSideEncryption": "aws:kms", "SSEKMSKeyId": kms_key} if kms_key else {}
        # Some compatible servers refuse the checksums that boto3 adds to every upload by default.
        checksums = os.environ.get("AWS_REQUEST_CHECKSUM_CALCULATION", "when_required")
        try:
            self._client = boto3.Session().client("s3", config=Config(request_checksum_calculation=checksums))
        except (ValueError, exceptions.BotoCoreError) as error:
            template = "The server's AWS settings are wrong: {reason}. Check its AWS_PROFILE and AWS_ENDPOINT_URL_S3."
            raise SaysoError("bad-aws-settings", template, reason=error) from error

    @contextmanager
    def _accessing(self, location: Location, failure: str) -> Iterator[None]:
        with super()._accessing(location, failure):
            if location.bucket not in self._allowed:
                raise PermissionError(f"the server was not started with --s3-bucket {location.bucket}.")
            try:
                yield
            except (RetriesExceededError, exceptions.ConnectionError, exceptions.HTTPClientError) as error:
                reason = type(getattr(error, "last_exception", error)).__name__
                raise SaysoError("storage-unreachable", _UNREACHABLE, location=location, reason=reason) from error
            except (Boto3Error, exceptions.BotoCoreError, exceptions.ClientError) as error:
                raise OSError(str(error)) from error

    def _list(self, prefix: Location) -> Iterator[tuple[Location, int]]:
        pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=prefix.bucket, Prefix=prefix.key)
        for page in pages:
            for entry in page.get("Contents", ()):
                if entry["Key"].endswith("/"):
                    continue
                yield Location(prefix.bucket, entry["Key"]), entry["Size"]
                # Keys are listed in order, so an exact match comes first.
                if entry["Key"] == prefix.key:
                    return

    def _download(self, source: Location, target: Path) -> None:
        self._client.download_file(source.bucket, source.key, str(target), Config=_TRANSFER)

    def _upload(self, source: Path, target: Location) -> None:
        # upload_file would put the path of `source` in its error, which the client gets to see.
        with source.open("rb") as file:
            self._client.upload_fileobj(file, target.bucket, target.key, dict(self._encryption), Config=_TRANSFER)

    def _try_writing(self, target: Location) -> None:
        # Starting an upload takes the same permission as a write. It creates no object, and sets off no event.
        place = {"Bucket": target.bucket, "Key": target.key}
        started = self._client.create_multipart_upload(**place, **self._encryption)
        with suppress(exceptions.ClientError):
            self._client.abort_multipart_upload(**place, UploadId=started["UploadId"])
