"""The operations that are offered."""

from collections.abc import Callable
from typing import Any

from sayso.errors import SaysoError
from sayso.server.comprehend.operations import classifiers, classify, endpoints, jobs, new_classifiers, policies, tags
from sayso.server.comprehend.wire.errors import ServiceError, in_use, invalid, not_offered
from sayso.server.comprehend.wire.validation import parse_request
from sayso.server.errors import Conflict, NotFound

OPERATIONS: dict[str, Callable[[dict[str, Any]], dict[str, Any] | None]] = {
    "CreateDocumentClassifier": new_classifiers.create_document_classifier,
    "ImportModel": new_classifiers.import_model,
    "DescribeDocumentClassifier": classifiers.describe_document_classifier,
    "ListDocumentClassifiers": classifiers.list_document_classifiers,
    "ListDocumentClassifierSummaries": classifiers.list_document_classifier_summaries,
    "StopTrainingDocumentClassifier": classifiers.stop_training_document_classifier,
    "DeleteDocumentClassifier": classifiers.delete_document_classifier,
    "CreateEndpoint": endpoints.create_endpoint,
    "DescribeEndpoint": endpoints.describe_endpoint,
    "UpdateEndpoint": endpoints.update_endpoint,
    "ListEndpoints": endpoints.list_endpoints,
    "DeleteEndpoint": endpoints.delete_endpoint,
    "ClassifyDocument": classify.classify_document,
    "StartDocumentClassificationJob": jobs.start_document_classification_job,
    "DescribeDocumentClassificationJob": jobs.describe_document_classification_job,
    "ListDocumentClassificationJobs": jobs.list_document_classification_jobs,
    "TagResource": tags.tag_resource,
    "UntagResource": tags.untag_resource,
    "ListTagsForResource": tags.list_tags_for_resource,
    "PutResourcePolicy": policies.put_resource_policy,
    "DescribeResourcePolicy": policies.describe_resource_policy,
    "DeleteResourcePolicy": policies.delete_resource_policy,
}


def perform(operation: str, body: bytes) -> dict[str, Any]:
    if operation not in OPERATIONS:
        raise not_offered(operation)
    try:
        return _without_unset(OPERATIONS[operation](parse_request(operation, body)) or {})
    except NotFound as error:
        raise ServiceError("ResourceNotFoundException", str(error)) from error
    except Conflict as error:
        raise in_use(str(error)) from error
    except SaysoError as error:
        raise invalid(str(error)) from error


def _without_unset(value: Any) -> Any:
    if isinstance(value, dict):
        return {member: _without_unset(inner) for member, inner in value.items() if inner is not None}
    return list(map(_without_unset, value)) if isinstance(value, list) else value
