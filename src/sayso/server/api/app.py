from typing import Any

from django.http import Http404
from ninja import NinjaAPI, Swagger
from ninja.errors import HttpError, ValidationError

from sayso.server.api import (
    categories,
    changes,
    errors,
    insights,
    people,
    predicting,
    projects,
    queues,
    rows,
    uploads,
    versions,
    weekly,
)
from sayso.server.api.auth import WORKSPACE
from sayso.server.api.shapes import Error


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> Any:
        schema = super().get_openapi_schema(**options)
        error = Error.model_json_schema(ref_template="#/components/schemas/{model}")
        schema["components"]["schemas"].update(error.pop("$defs"), Error=error)
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"]["default"] = {"description": "An error", "content": content}
        return schema


api = Api(
    title="sayso",
    version="1",
    description="Send a key as `Authorization: Bearer KEY`. `sayso key create` or a project's settings make one.",
    auth=WORKSPACE,  # for a route that names none
    docs=Swagger(settings={"validatorUrl": None, "persistAuthorization": False}),
    urls_namespace="api",
)
for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, errors.answer)
for module in (projects, categories, uploads, rows, changes, versions, predicting, insights, queues, weekly, people):
    api.add_router("", module.router)
