"""A server set up with nobody there, behind real nginx with the configuration that the manual gives."""

import re
import shutil
import socket
import subprocess
from pathlib import Path

import boto3
import pytest
import requests
from botocore.exceptions import ClientError

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
MANUAL = Path(__file__).parents[3] / "docs" / "operating.md"
PASSWORD = "seven wet herons"

pytestmark = pytest.mark.skipif(not NGINX, reason="needs nginx")


def _configuration(folder, port, upstream):
    block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}").replace("/etc/ssl/sayso", str(folder))
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    block = block.replace("http://127.0.0.1:8000", upstream)
    return f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch} {block} }}"


@pytest.fixture(scope="module")
def site(start_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    certificate = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost"
    certificate += " -addext subjectAltName=DNS:localhost -keyout key.pem -out certificate.pem"
    subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = start_server("--public-url", f"https://localhost:{port}", env={"SAYSO_ADMIN_PASSWORD": PASSWORD})
    server.public_url, server.certificate = f"https://localhost:{port}", str(folder / "certificate.pem")
    (folder / "nginx.conf").write_text(_configuration(folder, port, server.url))
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as nginx:
        try:
            server.wait_for(lambda: (folder / "pid").exists() or nginx.poll() is not None)
            yield server
        finally:
            nginx.terminate()
    server.stop()


def test_signing_in(site):
    assert site.first_account_url is None
    browser = requests.Session()
    browser.trust_env, browser.verify = False, site.certificate
    page = browser.get(site.public_url)
    assert page.url == f"{site.public_url}/sign-in"
    form = {"username": "admin", "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    assert browser.post(page.url, form, headers={"Origin": "https://elsewhere.test"}).status_code == 403
    page = browser.post(page.url, form, headers={"Origin": site.public_url})
    assert (page.status_code, page.url) == (200, f"{site.public_url}/")
    assert {cookie.name: cookie.secure for cookie in browser.cookies} == {"csrftoken": True, "sessionid": True}


def test_signed_requests_from_boto3(site):
    keys = {f"aws_{name}": value for name, value in site.create_key("--comprehend").items()}

    def classifiers(**changes):
        options = {"endpoint_url": site.public_url, "verify": site.certificate, "region_name": "us-east-1"}
        return boto3.client("comprehend", **options, **keys | changes).list_document_classifiers()

    assert classifiers()["DocumentClassifierPropertiesList"] == []
    with pytest.raises(ClientError, match="InvalidSignature"):
        classifiers(aws_secret_access_key="another")


def test_a_large_upload_passes(site):
    site.api("POST", "/projects", json={"name": "large"})
    files = {"file": ("long.csv", "text\n" + "".join(f"{n} {'word ' * 4000}\n" for n in range(100)))}
    options = {"headers": {"Authorization": f"Bearer {site.key}"}, "verify": site.certificate}
    url = f"{site.public_url}/api/v1/projects/large/check"
    assert requests.post(url, {"split": "unlabelled"}, files=files, **options).json()["rows"] == 100
