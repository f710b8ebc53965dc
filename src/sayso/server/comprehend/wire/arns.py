"""Amazon Resource Names in the account and region that the server is set to."""

from django.conf import settings

CLASSIFIER = "document-classifier"
ENDPOINT = "document-classifier-endpoint"
JOB = "document-classification-job"
FLYWHEEL = "flywheel"


def build(kind: str, name: str, version_name: str = "") -> str:
    version = f"/version/{version_name}" if version_name else ""
    return f"{_prefix()}{kind}/{name}{version}"


def parse(arn: str, kind: str) -> tuple[str, str] | None:
    """The name and version name, if the ARN is one that `build` could have made."""
    name, _, version_name = arn.removeprefix(f"{_prefix()}{kind}/").partition("/version/")
    return (name, version_name) if build(kind, name, version_name) == arn else None


def hint(arn: str) -> str:
    """A sentence to add to a not-found message, when the account or the region is the cause."""
    if arn.startswith(_prefix()):
        return ""
    return f" This server's ARNs start with {_prefix()} (see --aws-region and --aws-account-id)."


def _prefix() -> str:
    partition = "aws-us-gov" if settings.AWS_REGION.startswith("us-gov-") else "aws"
    return f"arn:{partition}:comprehend:{settings.AWS_REGION}:{settings.AWS_ACCOUNT_ID}:"
