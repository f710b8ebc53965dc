"""Addresses are given as values. Nothing here looks up a name or opens a connection."""

from ipaddress import IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.errors import SaysoError
from sayso.server.weekly.webhook.addresses import Target, allowed_among, is_allowed, read_networks, read_url

PUBLIC = "93.184.216.34"


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 "  # noqa: SIM905
    ":: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::10.0.0.1 2001::1 64:ff9b:1::a00:1".split(),
)
def test_what_is_not_on_the_public_internet_is_refused(address):
    assert not is_allowed(address)


def test_public_addresses_are_allowed():
    assert all(map(is_allowed, [PUBLIC, "172.32.0.1", "2606:2800:220:1::1"]))


@given(st.ip_addresses(v=4))
def test_an_ipv4_address_is_judged_alike_inside_an_ipv6_one(address):
    for form in (f"::ffff:{address}", f"64:ff9b::{address}", str(IPv6Address(0x2002 << 112 | int(address) << 80))):
        assert is_allowed(form) == is_allowed(str(address))


def test_the_operator_allows_the_networks_named_and_no_others():
    allowed = read_networks(["10.0.0.0/24, ::1", "127.0.0.1"])
    assert all(is_allowed(one, allowed) for one in ("10.0.0.7", "::1", "127.0.0.1", "::ffff:10.0.0.7", PUBLIC))
    assert not any(is_allowed(one, allowed) for one in ("10.0.1.7", "127.0.0.2", "169.254.1.1"))
    with pytest.raises(SaysoError, match="intranet"):
        read_networks(["intranet"])


def test_of_a_names_addresses_only_the_allowed_are_kept():
    assert allowed_among("hooks.example", ["10.0.0.1", PUBLIC, "::1", PUBLIC], []) == [PUBLIC]
    with pytest.raises(SaysoError, match="SAYSO_WEBHOOK_ALLOW") as refusal:
        allowed_among("hooks.example", ["10.0.0.1"], [])
    assert "10.0.0.1" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "code"),
    [
        ("hooks.example/x", "bad-webhook"),
        ("ftp://hooks.example/x", "bad-webhook"),
        ("https:///x", "bad-webhook"),
        ("https://hooks.example:99999/", "bad-webhook"),
        ("https://hooks.example/a\r\nb", "bad-webhook"),
        ("https://ann:secret@hooks.example/", "bad-webhook"),
        ("http://2130706433/", "bad-webhook"),
        ("https://hooks.example/" + "x" * 2000, "bad-webhook"),
        ("http://LOCALHOST:9000/", "address-not-allowed"),
        ("http://[::1]/", "address-not-allowed"),
        ("http://192.168.0.5/", "address-not-allowed"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_an_address_that_cannot_work_is_refused_when_it_is_set(url, code):
    with pytest.raises(SaysoError) as refusal:
        read_url(url, [])
    assert refusal.value.code == code


def test_an_address_in_any_script_is_sent_as_ascii():
    assert read_url("https://Bücher.example/é?a=%20#b", []) == Target(
        True, "xn--bcher-kva.example", 443, "/%C3%A9?a=%20"
    )
