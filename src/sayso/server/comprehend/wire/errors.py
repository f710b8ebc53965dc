"""Refusals, under the names from which AWS clients pick their exception classes."""

from typing import Any


class ServiceError(Exception):
    def __init__(self, kind: str, message: str, *, status: int = 400, **members: Any) -> None:
        super().__init__(message)
        self.kind = kind
        self.status = status
        self.members = members

    def body(self) -> dict[str, Any]:
        key = "message" if self.kind == "ValidationException" else "Message"
        return {"__type": self.kind, key: str(self), **self.members}


def invalid(message: str) -> ServiceError:
    return ServiceError("InvalidRequestException", message)


def invalid_document(reason: str, message: str) -> ServiceError:
    return ServiceError("InvalidRequestException", message, Reason="INVALID_DOCUMENT", Detail={"Reason": reason})


def unreadable(message: str) -> ServiceError:
    return ServiceError("SerializationException", message)


def in_use(message: str) -> ServiceError:
    return ServiceError("ResourceInUseException", message)


def unavailable(message: str) -> ServiceError:
    return ServiceError("ResourceUnavailableException", message)


def not_offered(what: str) -> ServiceError:
    return invalid(f"sayso does not offer {what}. It offers custom classification only.")
