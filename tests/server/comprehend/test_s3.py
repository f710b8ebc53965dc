"""boto3 against a small S3 server that misbehaves."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sayso.errors import SaysoError
from sayso.server.comprehend.files.s3 import S3Storage
from sayso.server.comprehend.files.storage import Location

CONTENT = b"billing,I was charged twice\n" * 100
OBJECT = Location("data", "train.csv")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def reply(self, status, body=b"", sent=None):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body[:sent])

    def do_HEAD(self):
        self.reply(200, CONTENT, 0)

    def do_GET(self):
        self.server.cuts -= 1
        self.reply(200, CONTENT, 50 if self.server.cuts >= 0 else None)

    def do_PUT(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        if "read-only" in self.path:
            self.reply(403, b"<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>")
        else:
            self.reply(400 if any("checksum" in name.lower() for name in self.headers) else 200)

    do_POST = do_PUT

    def log_message(self, *_):
        pass


@pytest.fixture
def s3(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{server.server_port}")
        server.storage = S3Storage(["data", "read-only"])
        yield server
        server.shutdown()


def test_a_cut_download_starts_again_and_is_never_blamed_on_access(s3, tmp_path):
    s3.cuts = 2
    assert s3.storage.download(OBJECT, tmp_path).read_bytes() == CONTENT
    s3.cuts = 100
    with pytest.raises(SaysoError, match=r"^The connection to S3 kept failing for s3://data/train\.csv"):
        s3.storage.download(OBJECT, tmp_path)


def test_an_upload_carries_no_checksum_and_its_refusal_no_path(s3, tmp_path):
    (tmp_path / "archive").write_bytes(CONTENT)
    s3.storage.upload(tmp_path / "archive", OBJECT)
    with pytest.raises(SaysoError, match=r"NO_WRITE_ACCESS_TO_OUTPUT.*Access Denied") as caught:
        s3.storage.upload(tmp_path / "archive", Location("read-only", "out"))
    assert str(tmp_path) not in caught.value.message


def test_an_unwritable_bucket_shows_before_the_training(s3, service, settings):
    settings.S3_FOLDER, settings.S3_BUCKETS = None, ["read-only"]
    found = service.train(OutputDataConfig={"S3Uri": "s3://read-only/out"})
    assert found["Status"] == "IN_ERROR"
    assert found["Message"].startswith("NO_WRITE_ACCESS_TO_OUTPUT")  # its input could not be read either


@pytest.mark.parametrize(("name", "value"), [("AWS_PROFILE", "misspelt"), ("AWS_ENDPOINT_URL_S3", "misspelt")])
def test_wrong_aws_settings_are_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SaysoError, match=f"AWS settings are wrong.*misspelt.*{name}"):
        S3Storage(["data"])
