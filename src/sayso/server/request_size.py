"""The limits on one request to predict, for the workspace and for a server with one model."""

from collections.abc import Sequence

from sayso.server import limits
from sayso.server.errors import TooLarge


def check_size(texts: Sequence[str]) -> None:
    for found, limit, unit in (
        (len(texts), limits.MAX_TEXTS_PER_REQUEST, "texts"),
        (sum(map(len, texts)), limits.MAX_CHARACTERS_PER_REQUEST, "characters"),
    ):
        if found > limit:
            message = "Found {found:,} {unit}, and one request may hold {limit:,}. Send several, or a file."
            raise TooLarge("request-too-large", message, found=found, unit=unit, limit=limit)
