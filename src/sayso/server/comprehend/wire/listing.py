"""Filters, pages and times, as the List operations have them."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Any

from django.core import signing
from django.db.models import Q, QuerySet

from sayso.server.comprehend.wire.errors import ServiceError, invalid

_DEFAULT_PAGE_SIZE = 100
_MILLISECOND = timedelta(milliseconds=1)

Conditions = Mapping[str, Callable[[Any], Q]]


def seconds(time: datetime) -> float:
    return round(_whole_milliseconds(time).timestamp(), 3)


def compact_time(time: datetime) -> str:
    return f"{time:%Y%m%dT%H%M%SZ}"


def time_conditions(member: str, field: str) -> Conditions:
    """Before and after, judged on the times that clients see, which are cut to milliseconds."""
    return {
        f"{member}Before": lambda time: Q(**{f"{field}__lt": time}),
        f"{member}After": lambda time: Q(**{f"{field}__gte": _whole_milliseconds(time) + _MILLISECOND}),
    }


def status_condition(names: Mapping[Any, str], field: str) -> Callable[[str], Q]:
    return lambda asked: Q(**{f"{field}__in": [status for status, name in names.items() if name == asked]})


def refuse_several_conditions(request: Mapping[str, Any], error: str = "InvalidFilterException") -> None:
    if len(asked := request.get("Filter", {})) > 1:
        raise ServiceError(error, f"Filter on one condition at a time, not on {' and '.join(asked)}.")


def filtered(rows: QuerySet, request: Mapping[str, Any], conditions: Conditions) -> QuerySet:
    return rows.filter(*(conditions[member](value) for member, value in request.get("Filter", {}).items()))


def page(rows: QuerySet, request: Mapping[str, Any], member: str, describe: Callable[[Any], Any]) -> dict[str, Any]:
    """A token names the last row given, so that rows made or deleted meanwhile shift nothing."""
    newest_first = "SubmitTimeAfter" in request.get("Filter", {})
    if "NextToken" in request:
        last = _read_token(request["NextToken"], member)
        rows = rows.filter(pk__lt=last) if newest_first else rows.filter(pk__gt=last)
    size = request.get("MaxResults", _DEFAULT_PAGE_SIZE)
    found = list(rows.order_by("-pk" if newest_first else "pk")[: size + 1])
    reply: dict[str, Any] = {member: [describe(row) for row in found[:size]]}
    if len(found) > size:
        reply["NextToken"] = signing.Signer(salt=member).sign_object(found[size - 1].pk)
    return reply


def _read_token(token: str, member: str) -> int:
    try:
        return signing.Signer(salt=member).unsign_object(token)
    except signing.BadSignature:
        raise invalid("NextToken is not one that this operation gave.") from None


def _whole_milliseconds(time: datetime) -> datetime:
    return time.replace(microsecond=time.microsecond // 1000 * 1000)
