"""What a server is started with is checked at once, and not when a request or a job first needs it."""

from urllib.parse import urlsplit

from sayso.batch.cluster import check_address
from sayso.errors import SaysoError


def check_settings(*, aws_account_id: str | None, public_url: str | None, ray: str | None) -> None:
    if aws_account_id and not (len(aws_account_id) == 12 and aws_account_id.isdecimal()):
        raise SaysoError("bad-account", "{@aws_account_id} takes twelve digits, not '{given}'.", given=aws_account_id)
    url = urlsplit(public_url or "")
    if public_url and (url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/") or url.query):
        template = "{@public_url} takes an address with no path, such as https://sayso.example.com, not '{url}'."
        raise SaysoError("bad-public-url", template, url=public_url)
    if ray:
        check_address(ray)
