"""From ARNs to rows, and back."""

from typing import Any

from django.db.models import QuerySet

from sayso.server.comprehend.models import ClassificationJob, Classifier, Endpoint, Flywheel, FlywheelDataset, Resource
from sayso.server.comprehend.wire import arns
from sayso.server.comprehend.wire.errors import ServiceError, invalid, unavailable
from sayso.server.workspace.models import Version, VersionStatus

_NOT_FOUND = "RESOURCE_NOT_FOUND: Could not find specified resource."


def classifiers() -> QuerySet[Classifier]:
    return Classifier.objects.select_related("version", "project")


def classifier_arn(classifier: Classifier) -> str:
    return arns.build(arns.CLASSIFIER, classifier.project.name, classifier.version_name)


def arn_of_version(version: Version) -> str | None:
    """None for a review analysis, which Comprehend has no way to express."""
    classifier = Classifier.objects.select_related("project").filter(version=version).first()
    return classifier_arn(classifier) if classifier else None


def classifiers_at(arn: str) -> QuerySet[Classifier]:
    parts = arns.parse(arn, arns.CLASSIFIER)
    return classifiers().filter(project__name=parts[0], version_name=parts[1]) if parts else classifiers().none()


def endpoints_at(arn: str) -> QuerySet[Endpoint]:
    return Endpoint.objects.filter(name=_plain_name(arn, arns.ENDPOINT))


def flywheel_arn(flywheel: Flywheel) -> str:
    return arns.build(arns.FLYWHEEL, flywheel.project.name)


def flywheels_at(arn: str) -> QuerySet[Flywheel]:
    return Flywheel.objects.select_related("project").filter(project__name=_plain_name(arn, arns.FLYWHEEL))


def dataset_arn(dataset: FlywheelDataset) -> str:
    return f"{flywheel_arn(dataset.flywheel)}/dataset/{dataset.name}"


def datasets_at(arn: str) -> QuerySet[FlywheelDataset]:
    flywheel, _, name = arn.rpartition("/dataset/")
    return FlywheelDataset.objects.filter(flywheel__in=flywheels_at(flywheel), name=name)


def find_flywheel(arn: str, *, lock: bool = False) -> Flywheel:
    return _one(flywheels_at(arn), arn, lock)


def find_dataset(arn: str) -> FlywheelDataset:
    return _one(datasets_at(arn), arn, lock=False)


def find_model(model_arn: str | None, flywheel_arn: str | None) -> tuple[Version, Flywheel | None]:
    """The model that a request names, by its own ARN or as a flywheel's active one. Call it in a transaction."""
    if not flywheel_arn:
        return find_trained(model_arn or "").version, None
    if model_arn:
        raise invalid("Give the ARN of a model or that of a flywheel, and not both.")
    flywheel = find_flywheel(flywheel_arn, lock=True)
    if flywheel.active is None:
        raise unavailable(f"{flywheel_arn} has no active model. Run an iteration, and then UpdateFlywheel.")
    return flywheel.active, flywheel


def find_classifier(arn: str, *, lock: bool = False, message: str = _NOT_FOUND) -> Classifier:
    return _one(classifiers_at(arn), arn, lock, message)


def find_trained(arn: str) -> Classifier:
    classifier = find_classifier(arn)
    if classifier.version.status != VersionStatus.TRAINED:
        raise unavailable(f"{arn} is not in the status TRAINED. DescribeDocumentClassifier says where it stands.")
    return classifier


def find_endpoint(arn: str, *, lock: bool = False) -> Endpoint:
    return _one(endpoints_at(arn), arn, lock)


def find_resource(arn: str, *, lock: bool = False) -> Resource:
    """Anything that can have tags."""
    jobs = ClassificationJob.objects.filter(public_id=_plain_name(arn, arns.JOB))
    rows = classifiers_at(arn) or endpoints_at(arn) or flywheels_at(arn) or datasets_at(arn) or jobs
    return _one(rows, arn, lock)


def _plain_name(arn: str, kind: str) -> str | None:
    name, version_name = arns.parse(arn, kind) or (None, "")
    return None if version_name else name


def _one(rows: QuerySet[Resource], arn: str, lock: bool, message: str = _NOT_FOUND) -> Any:
    row = (rows.select_for_update(of=["self"]) if lock else rows).first()
    if row is None:
        raise ServiceError("ResourceNotFoundException", message + arns.hint(arn))
    return row
