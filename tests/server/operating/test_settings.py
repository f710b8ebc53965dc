from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.cli.serve import _proxy_address
from sayso.errors import SaysoError
from sayso.server.database import postgres_options

pytestmark = pytest.mark.database


def connection(url):
    pytest.importorskip("psycopg")
    found = postgres_options(url)
    return [found.get(name) for name in ("user", "password", "host", "port", "dbname")]


@given(st.text("ab/@:#?&é ", min_size=1), st.booleans(), st.sampled_from(["", "?application_name=a@b/c"]))
def test_a_password_is_read_as_typed_or_percent_encoded(password, encoded, query):
    url = f"postgresql://me@site:{quote(password, safe='') if encoded else password}@db:5433/sayso{query}"
    assert connection(url) == ["me@site", password, "db", "5433", "sayso"]


def test_a_password_in_pgpassword_is_used_as_it_is(postgres, monkeypatch):
    if not postgres:
        pytest.skip("needs PostgreSQL")
    monkeypatch.setenv("PGPASSWORD", "a%41@/b")  # as compose.yaml gives it
    with pytest.importorskip("psycopg").connect(**postgres_options(postgres.new_database())) as opened:
        assert opened.info.password == "a%41@/b"


def test_a_url_may_have_no_password():
    assert connection("postgres://db:5433/sayso?user=me@site") == ["me@site", None, "db", "5433", "sayso"]
    assert connection("postgresql://me@/sayso?host=/run/pg") == ["me", None, "/run/pg", None, "sayso"]


@pytest.mark.parametrize("rest", ["hun/ter@db", "hun@ter@db", "hun@ter@db/", "hun/t?e=r@db/sayso", "hun@t/e?r=@db/x"])
def test_a_url_that_cannot_be_read_is_refused_without_its_password(rest):
    with pytest.raises(SaysoError, match="should look like") as caught:
        connection(f"postgresql://me:{rest}")
    assert "hun" not in caught.value.message


@pytest.mark.parametrize("given", ["10.0.0.0/8", "proxy.internal", "10.0.0.1,10.0.0.2", "10.0.0.1:80"])
def test_a_trusted_proxy_that_could_never_match_is_refused(given):
    with pytest.raises(SaysoError, match="one IP address"):
        _proxy_address(given)


def test_a_trusted_proxy_is_written_as_a_socket_reports_it():
    assert list(map(_proxy_address, ["*", "10.0.0.5", "FD00:0:0::5"])) == ["*", "10.0.0.5", "fd00::5"]
