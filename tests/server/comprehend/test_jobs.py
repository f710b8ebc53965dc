import json

import pytest
from botocore.exceptions import ClientError

import sayso
from tests.documents import pdf, word

pytestmark = pytest.mark.database


@pytest.fixture
def predictions(service, trained, unpack):
    def run(uri, form="ONE_DOC_PER_LINE"):
        job = service.finished(service.start(trained, uri, form))
        assert job["JobStatus"] == "COMPLETED", job
        return unpack(service.get(job["OutputDataConfig"]["S3Uri"]))["predictions.jsonl"]

    return run


def rows(content):
    return [json.loads(line) for line in content.splitlines()]


def test_lines_are_numbered_in_each_file_as_they_stand(service, predictions):
    service.put("in/a.txt", 'the site is down\r\n\r\n"I cannot sign in", again\u2028and again')
    service.put("in/deeper/b.txt", "the parcel is late\n")
    found = rows(predictions("s3://data/in"))
    assert [(row["File"], row["Line"]) for row in found] == [
        ("a.txt", "0"),
        ("a.txt", "1"),
        ("a.txt", "2"),
        ("deeper/b.txt", "0"),
    ]
    assert [entry["Score"] for entry in found.pop(1)["Classes"]] == [0, 0, 0]
    assert [row["Classes"][0]["Name"] for row in found] == ["outage", "login", "delivery"]


def test_one_document_per_file(service, predictions):
    service.put("in/a.txt", "Hello,\nthe site is down.\n")
    service.put("in/=한글.txt", "the parcel is late")
    found = rows(predictions("s3://data/in/", "ONE_DOC_PER_FILE"))
    assert [(row.pop("File"), row.pop("Classes")[0]["Name"], row) for row in found] == [
        ("=한글.txt", "delivery", {}),
        ("a.txt", "outage", {}),
    ]


def test_documents_get_a_line_each_and_a_file_of_their_pages(service, trained, unpack):
    service.put("in/a.pdf", pdf("the site is down", "I cannot sign in", "the app crashes, the site is down"))
    service.put("in/b.txt", "I was charged twice")
    service.put("in/letters/c", word("the parcel is late"))
    job = service.finished(service.start(trained, "s3://data/in", "ONE_DOC_PER_FILE"))
    archive = unpack(service.get(job["OutputDataConfig"]["S3Uri"]))
    assert sorted(archive) == ["a.pdf.out", "letters/c.out", "predictions.jsonl"]
    whole = [(row["File"], row["Classes"][0]["Name"]) for row in rows(archive["predictions.jsonl"])]
    assert whole == [("a.pdf", "outage"), ("b.txt", "billing"), ("letters/c", "delivery")]
    pages = json.loads(archive["a.pdf.out"])
    assert [page.pop("Classes")[0]["Name"] for page in pages] == ["outage", "login", "outage"]
    assert pages[1] == {"DocumentMetadata": {"PageNumber": 2, "Pages": 3}, "DocumentType": "NativePDF", "File": "a.pdf"}
    assert "ONE_DOC_PER_FILE" in service.finished(service.start(trained, "s3://data/in"))["Message"]


def test_sayso_scores_the_output(service, predictions, tmp_path):
    (tmp_path / "predictions.jsonl").write_bytes(predictions(service.put("in", "the site is down\nI cannot sign in")))
    (tmp_path / "truth.csv").write_text("text,label\nthe site is down,outage\nI cannot sign in,billing\n")
    assert sayso.score(tmp_path / "truth.csv", tmp_path / "predictions.jsonl").to_dict()["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("content", "message"), [(b"fine\ncaf\xe9", "s3://data/in, line 2 is not plain text"), (b"", "no documents")]
)
def test_bad_input_fails_the_job_and_writes_nothing(service, trained, content, message):
    job = service.finished(service.start(trained, service.put("in", content)))
    assert job["JobStatus"] == "FAILED"
    assert message in job["Message"]
    assert not (service.folder / "out").exists()


def test_jobs_are_retried_filtered_and_keep_their_classifier(service, trained):
    uri = service.put("in", "text")
    first = service.start(trained, uri, ClientRequestToken="once")["JobId"]
    assert service.start(trained, uri, ClientRequestToken="once")["JobId"] == first
    with pytest.raises(ClientError, match="ResourceInUseException"):
        service.client.delete_document_classifier(DocumentClassifierArn=trained)
    service.run_jobs()
    second = service.start(trained, uri, JobName="every night")["JobId"]

    def matching(**conditions):
        found = service.client.list_document_classification_jobs(Filter=conditions)
        return [job["JobId"] for job in found["DocumentClassificationJobPropertiesList"]]

    assert matching(JobStatus="COMPLETED") == [first]
    assert matching(JobName="every night") == [second]
    assert matching(SubmitTimeAfter="2001-01-01") == [second, first]
    with pytest.raises(ClientError, match="JobNotFoundException"):
        service.client.describe_document_classification_job(JobId="0" * 32)
