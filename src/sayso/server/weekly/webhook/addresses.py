"""Where a webhook may point. A project's owner must not be able to make the server call into its own network."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import quote, urlsplit

from sayso.errors import SaysoError

Network = IPv4Network | IPv6Network

LONGEST_URL = 2_000
_NAT64 = ip_network("64:ff9b::/96")
_HOST_NAME = re.compile(r"[a-z0-9_.-]{1,253}")


@dataclass(frozen=True)
class Target:
    is_secure: bool
    host: str
    port: int
    path: str  # with the query


def read_networks(written: Iterable[str]) -> list[Network]:
    try:
        return [ip_network(one, strict=False) for part in written for one in part.replace(",", " ").split()]
    except ValueError as error:
        message = "{@webhook_allow} takes an IP address or a range, such as 10.0.0.5 or 10.0.0.0/24: {reason}."
        raise SaysoError("bad-network", message, reason=error) from None


def is_allowed(address: str, allowed: Sequence[Network] = ()) -> bool:
    """Whether an IP address is on the public internet, or in a network that the operator allows."""
    found = ip_address(address)
    if isinstance(found, IPv6Address):
        # These forms carry an IPv4 address, and lead to it.
        translated = IPv4Address(int(found) & 0xFFFFFFFF) if found in _NAT64 else None
        found = found.ipv4_mapped or found.sixtofour or translated or found
    if any(found in network for network in allowed):
        return True
    is_site_local = isinstance(found, IPv6Address) and found.is_site_local
    return found.is_global and not (found.is_multicast or found.is_reserved or is_site_local)


def allowed_among(host: str, addresses: Iterable[str], allowed: Sequence[Network]) -> list[str]:
    """Those of a host's addresses that may be called. The refusal names none, as that would map the network."""
    if usable := [address for address in dict.fromkeys(addresses) if is_allowed(address, allowed)]:
        return usable
    message = (
        "{host} is not on the public internet: it is this machine, or a private or link-local address. "
        "Whoever runs this server can allow it with SAYSO_WEBHOOK_ALLOW."
    )
    raise SaysoError("address-not-allowed", message, host=host)


def read_url(url: str, allowed: Sequence[Network]) -> Target:
    """No name is looked up here. It may lead elsewhere by tomorrow, so each delivery does that."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        path = quote(f"{parts.path or '/'}{'?' * bool(parts.query)}{parts.query}", safe="%/:=&?~+!$,;'@()*[]")
        is_literal = ":" in host or host.replace(".", "").isdecimal()
        addresses = [str(ip_address(host))] if is_literal else ["127.0.0.1", "::1"] if host == "localhost" else []
        is_sound = parts.scheme in ("http", "https") and (is_literal or _HOST_NAME.fullmatch(host)) and port != 0
    except ValueError:
        is_sound = False
    if not is_sound or len(url) > LONGEST_URL or not url.isprintable() or " " in url:
        message = "A webhook is an address such as https://hooks.example.com/sayso, of at most {most:,} characters."
        raise SaysoError("bad-webhook", message, most=LONGEST_URL)
    if parts.username is not None:
        raise SaysoError("bad-webhook", "A webhook takes no user name or password. Check its signature instead.")
    if addresses:
        allowed_among(host, addresses, allowed)
    is_secure = parts.scheme == "https"
    return Target(is_secure, host, port or (443 if is_secure else 80), path)
