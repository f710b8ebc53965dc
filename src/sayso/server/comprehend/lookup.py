"""From Amazon Resource Names, in the account and region that the server is set to, to rows. And back."""

import re
from collections.abc import Mapping
from operator import attrgetter
from typing import TypeVar

from django.conf import settings
from django.db.models import QuerySet

from sayso.server.comprehend.models import ClassificationJob, Classifier, Endpoint, Flywheel, FlywheelDataset, Resource
from sayso.server.comprehend.wire.errors import ServiceError, invalid, unavailable
from sayso.server.workspace.models import Version, VersionStatus

Row = TypeVar("Row", bound=Resource)

_NOT_FOUND = "RESOURCE_NOT_FOUND: Could not find specified resource."
_FIELD = re.compile(r"{(\w+)}")
_NO_VERSION = "/version/"  # is left off the ARN of a version that has no name
_PATHS: Mapping[type[Resource], str] = {
    Classifier: "document-classifier/{project__name}/version/{version_name}",
    Endpoint: "document-classifier-endpoint/{name}",
    ClassificationJob: "document-classification-job/{public_id}",
    Flywheel: "flywheel/{project__name}",
    FlywheelDataset: "flywheel/{flywheel__project__name}/dataset/{name}",
}


def arn_of(resource: Resource | None) -> str | None:
    if resource is None:
        return None
    path = _FIELD.sub(lambda field: attrgetter(field[1].replace("__", "."))(resource), _PATHS[type(resource)])
    return _prefix() + path.removesuffix(_NO_VERSION)


def arn_of_version(version: Version | None) -> str | None:
    """None for a review analysis, which Comprehend has no way to express."""
    return arn_of(Classifier.objects.select_related("project").filter(version=version).first())


def rows_at(table: type[Row], arn: str) -> QuerySet[Row]:
    pattern = re.escape(_prefix()) + _FIELD.sub(r"(?P<\1>[^/]*)", _PATHS[table])
    found = re.fullmatch(pattern, arn) or re.fullmatch(pattern, arn + _NO_VERSION)
    return table.objects.filter(**found.groupdict()) if found else table.objects.none()


def find(table: type[Row], arn: str, *, lock: bool = False, message: str = _NOT_FOUND) -> Row:
    rows = rows_at(table, arn)
    if row := (rows.select_for_update(of=["self"]) if lock else rows.select_related()).first():
        return row
    raise ServiceError("ResourceNotFoundException", message + hint(arn))


def find_resource(arn: str, *, lock: bool = False) -> Resource:
    """Anything that can have tags."""
    return find(next((table for table in _PATHS if rows_at(table, arn)), Classifier), arn, lock=lock)


def find_trained(arn: str) -> Classifier:
    classifier = find(Classifier, arn)
    if classifier.version.status != VersionStatus.TRAINED:
        raise unavailable(f"{arn} is not in the status TRAINED. DescribeDocumentClassifier says where it stands.")
    return classifier


def find_model(model_arn: str | None, flywheel_arn: str | None) -> tuple[Version, Flywheel | None]:
    """The model that a request names, by its own ARN or as a flywheel's active one. Call it in a transaction."""
    if not flywheel_arn:
        return find_trained(model_arn or "").version, None
    if model_arn:
        raise invalid("Give the ARN of a model or that of a flywheel, and not both.")
    flywheel = find(Flywheel, flywheel_arn, lock=True)
    if flywheel.active is None:
        raise unavailable(f"{flywheel_arn} has no active model. Run an iteration, and then UpdateFlywheel.")
    return flywheel.active, flywheel


def hint(arn: str) -> str:
    """A sentence to add to a not-found message, when the account or the region is the cause."""
    if arn.startswith(_prefix()):
        return ""
    return f" This server's ARNs start with {_prefix()} (see --aws-region and --aws-account-id)."


def _prefix() -> str:
    partition = "aws-us-gov" if settings.AWS_REGION.startswith("us-gov-") else "aws"
    return f"arn:{partition}:comprehend:{settings.AWS_REGION}:{settings.AWS_ACCOUNT_ID}:"
