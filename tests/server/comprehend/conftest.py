"""Real boto3 clients, whose every reply is checked against the service model, and tickets to train on."""

import io
import json
import random
import tarfile
from types import SimpleNamespace
from urllib.parse import urlsplit

import boto3
import botocore.session
import pytest
import regex
from botocore.awsrequest import AWSResponse
from botocore.config import Config

ROLE = "arn:aws:iam::123456789012:role/comprehend"
PHRASES = {
    "billing": ["I was charged twice", "the invoice is wrong", "please refund my payment", "why is the bill so high"],
    "delivery": ["the parcel is late", "the courier never came", "my parcel went elsewhere", "delivery took weeks"],
    "login": ["I cannot sign in", "my password is refused", "the account is locked", "no reset mail for my password"],
    "outage": ["the site is down", "the app crashes", "every page times out", "the server gives errors"],
}
JSON_TYPES = {"structure": dict, "list": list, "string": str, "integer": int}


def check_shape(shape, value):
    """botocore would drop an unknown member or take a wrong enum without a word."""
    assert isinstance(value, JSON_TYPES.get(shape.type_name, int | float)), (shape, value)
    if shape.type_name == "structure":
        assert set(shape.required_members) <= set(value) <= set(shape.members), (shape, value)
        for name, member in value.items():
            check_shape(shape.members[name], member)
    elif shape.type_name == "list":
        for item in value:
            check_shape(shape.member, item)
    else:
        rules, size = shape.metadata, len(value) if isinstance(value, str) else value
        assert rules.get("min", size) <= size <= rules.get("max", size), (shape, value)
        assert value in rules.get("enum", [value]), (shape, value)
        assert "pattern" not in rules or regex.fullmatch(rules["pattern"], value), (shape, value)


def check_reply(http_response, model, **_):
    assert http_response.headers["x-amzn-RequestId"]
    if model.service_model.resolved_protocol == "json":
        assert http_response.headers["Content-Type"] == "application/x-amz-json-1.1"
        if http_response.status_code == 200:
            check_shape(model.output_shape, json.loads(http_response.content))
    else:
        assert http_response.headers["Content-Type"] == "application/cbor"
        assert http_response.headers["Smithy-Protocol"] == "rpc-v2-cbor"


@pytest.fixture(scope="session")
def connect():
    sessions = {}
    for protocol in ("json", "smithy-rpc-v2-cbor"):
        # botocore takes JSON whenever the service model lists it.
        core = botocore.session.get_session()
        description = core.get_component("data_loader").load_service_model("comprehend", "service-2", api_version=None)
        description["metadata"]["protocols"] = [protocol]
        sessions[protocol] = boto3.Session(region_name="us-east-1", botocore_session=core)
    config = Config(retries={"total_max_attempts": 1}, read_timeout=180)

    def client(url, access_key_id, secret_access_key, protocol="json", **options):
        keys = {"aws_access_key_id": access_key_id, "aws_secret_access_key": secret_access_key}
        made = sessions[protocol].client("comprehend", endpoint_url=url, config=config, **keys, **options)
        made.meta.events.register("after-call", check_reply)
        return made

    return client


@pytest.fixture(scope="session")
def tickets():
    def rows(count, *, multi_label=False, seed=0):
        chance = random.Random(seed)
        for number in range(count):
            labels = sorted(chance.sample(sorted(PHRASES), chance.randint(1, 2) if multi_label else 1))
            yield labels, ", ".join([*(chance.choice(PHRASES[label]) for label in labels), f"case {seed}-{number}"])

    def csv(count, *, delimiter="|", **options):
        return "".join(f'{delimiter.join(labels)},"{text}"\n' for labels, text in rows(count, **options))

    return SimpleNamespace(rows=rows, csv=csv, labels=sorted(PHRASES))


@pytest.fixture(scope="session")
def unpack():
    def members(content):
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:gz") as archive:
            return {each.name: archive.extractfile(each).read() if each.isfile() else None for each in archive}

    return members


class InProcessService:
    """boto3 wired to Django's test client, over a storage folder. Jobs wait until `run_jobs` is called."""

    def __init__(self, client, folder, run_jobs):
        self.client, self.folder, self.run_jobs = client, folder, run_jobs

    def put(self, key, content):
        path = self.folder / "data" / key
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return f"s3://data/{key}"

    def get(self, uri):
        return (self.folder / uri.removeprefix("s3://")).read_bytes()

    def create(self, name="tickets", **members):
        request = {"LanguageCode": "en", "InputDataConfig": {"S3Uri": "s3://data/train.csv"}, **members}
        reply = self.client.create_document_classifier(DocumentClassifierName=name, DataAccessRoleArn=ROLE, **request)
        return reply["DocumentClassifierArn"]

    def describe(self, arn):
        return self.client.describe_document_classifier(DocumentClassifierArn=arn)["DocumentClassifierProperties"]

    def train(self, name="tickets", **members):
        arn = self.create(name, **members)
        self.run_jobs()
        return self.describe(arn)

    def endpoint(self, arn, name="live", **members):
        reply = self.client.create_endpoint(EndpointName=name, ModelArn=arn, DesiredInferenceUnits=1, **members)
        return reply["EndpointArn"]

    def start(self, arn, uri, form="ONE_DOC_PER_LINE", **members):
        request = {"InputDataConfig": {"S3Uri": uri, "InputFormat": form}, "OutputDataConfig": {"S3Uri": "s3://out"}}
        return self.client.start_document_classification_job(
            DocumentClassifierArn=arn, DataAccessRoleArn=ROLE, **request | members
        )

    def finished(self, started):
        self.run_jobs()
        reply = self.client.describe_document_classification_job(JobId=started["JobId"])
        return reply["DocumentClassificationJobProperties"]


@pytest.fixture
def protocol():
    return "json"


@pytest.fixture
def service(protocol, connect, client, settings, tmp_path, run_jobs, tickets):
    from sayso.server.comprehend.keys import create_access_key

    def send(request, **_):
        headers = {
            name: value.decode() if isinstance(value, bytes) else value for name, value in request.headers.items()
        }
        kind = headers.pop("Content-Type")
        reply = client.post(
            urlsplit(request.url).path, request.body, content_type=kind, headers={"Host": "127.0.0.1", **headers}
        )
        content = SimpleNamespace(stream=lambda: [reply.content])
        return AWSResponse(request.url, reply.status_code, dict(reply.headers), content)

    settings.S3_FOLDER = tmp_path
    comprehend = connect("http://127.0.0.1", *create_access_key(), protocol)
    comprehend.meta.events.register("before-send", send)
    made = InProcessService(comprehend, tmp_path, run_jobs)
    made.put("train.csv", tickets.csv(60))
    return made


@pytest.fixture(scope="session")
def trained_model(tickets, tmp_path_factory):
    import sayso

    folder = tmp_path_factory.mktemp("comprehend") / "model"
    sayso.train([{"text": text, "label": label} for [label], text in tickets.rows(60)], preset="fast").save(folder)
    return folder


@pytest.fixture
def trained(service, trained_model):
    """The ARN of a version that came from the workspace, and not through Comprehend."""
    from sayso.server.workspace.projects import projects
    from sayso.server.workspace.versions import archives

    archives.import_folder(projects.create_project("desk"), trained_model)
    return "arn:aws:comprehend:us-east-1:123456789012:document-classifier/desk/version/1"
