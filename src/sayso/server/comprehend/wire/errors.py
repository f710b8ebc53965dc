"""Refusals, under the names from which AWS clients pick their exception classes."""

from functools import partial
from typing import Any


class ServiceError(Exception):
    def __init__(self, kind: str, message: str, *, status: int = 400, **members: Any) -> None:
        super().__init__(message)
        self.kind, self.status = kind, status
        self.body = {"__type": kind, "message" if kind == "ValidationException" else "Message": message, **members}


invalid = partial(ServiceError, "InvalidRequestException")
unreadable = partial(ServiceError, "SerializationException")
in_use = partial(ServiceError, "ResourceInUseException")
unavailable = partial(ServiceError, "ResourceUnavailableException")


def not_offered(what: str) -> ServiceError:
    return invalid(f"sayso does not offer {what}. It offers custom classification only.")
