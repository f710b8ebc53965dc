"""Refusals that a caller may want to tell apart. Any other SaysoError is bad input."""

import errno

from sayso.errors import SaysoError

FULL_DISK = "The server could not write to its disk, which may be full. Nothing was changed. Make room and try again."


class NotFound(SaysoError):
    """It does not exist, or the caller may not know that it does."""


class Unauthorized(SaysoError):
    """There is no key, or no such key."""


class Forbidden(SaysoError):
    """The caller's role does not allow it."""


class Conflict(SaysoError):
    """The present state does not allow it: a name is taken, a model is in use, a row has changed."""


class BrokenModel(Conflict):
    """A version's stored folder cannot be loaded. It is no fault of the caller's."""


class TooLarge(SaysoError):
    """It is past a stated limit."""


STATUSES = {Unauthorized: 401, Forbidden: 403, NotFound: 404, Conflict: 409, BrokenModel: 409, TooLarge: 413}


def is_full_disk(error: BaseException | None) -> bool:
    while error is not None:
        if (
            getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            or getattr(error, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
            or getattr(error, "sqlstate", None) == "53100"  # PostgreSQL's disk_full
        ):
            return True
        error = error.__cause__ or error.__context__
    return False
