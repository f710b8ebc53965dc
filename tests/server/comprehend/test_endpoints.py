import pytest
from botocore.exceptions import ClientError

from sayso.server.errors import Conflict
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import versions
from tests.documents import pdf, picture, word


def test_an_endpoint_is_described_updated_and_filtered(service, trained):
    arn = service.endpoint(trained, ClientRequestToken="once")
    assert service.endpoint(trained, ClientRequestToken="once") == arn
    with pytest.raises(ClientError, match="ResourceInUseException"):
        service.endpoint(trained)
    service.client.update_endpoint(EndpointArn=arn, DesiredInferenceUnits=3)
    found = service.client.describe_endpoint(EndpointArn=arn)["EndpointProperties"]
    assert (found["CurrentInferenceUnits"], found["DesiredInferenceUnits"]) == (3, 3)
    assert found["ModelArn"] == found["DesiredModelArn"] == trained

    def count(**conditions):
        return len(service.client.list_endpoints(Filter=conditions)["EndpointPropertiesList"])

    assert count(ModelArn=trained) == count(Status="IN_SERVICE") == count(CreationTimeAfter="2001-01-01") == 1
    assert count(ModelArn=f"{trained}0") == count(Status="FAILED") == count(CreationTimeBefore="2001-01-01") == 0
    with pytest.raises(ClientError, match="InvalidRequestException"):
        count(ModelArn=trained, Status="IN_SERVICE")


def test_an_endpoint_needs_a_model(service, trained):
    with pytest.raises(ClientError, match="Invalid resource ARN: null"):
        service.client.create_endpoint(EndpointName="live", DesiredInferenceUnits=1)
    with pytest.raises(ClientError, match="not both"):
        service.endpoint(trained, FlywheelArn="arn:aws:comprehend:us-east-1:123456789012:flywheel/wheel")
    with pytest.raises(ClientError, match="ResourceNotFoundException"):
        service.endpoint(f"{trained}0")


def test_the_workspace_cannot_delete_what_an_endpoint_uses(service, trained):
    service.endpoint(trained)
    project = projects.named("desk")
    with pytest.raises(Conflict, match="endpoint live"):
        versions.delete_version(project.versions.get())
    with pytest.raises(Conflict, match="endpoint live"):
        projects.delete_project(project)


def test_bytes_are_one_page_of_plain_text(service, trained):
    arn, text = service.endpoint(trained), "the café site is down"
    as_text = service.client.classify_document(EndpointArn=arn, Text=text)
    as_bytes = service.client.classify_document(EndpointArn=arn, Bytes=text.encode("utf-8-sig"))
    assert as_bytes["Classes"] == [{**entry, "Page": 1} for entry in as_text["Classes"]]
    assert as_bytes["DocumentMetadata"] == {"Pages": 1, "ExtractedCharacters": [{"Page": 1, "Count": 21}]}
    assert as_bytes["DocumentType"] == [{"Page": 1, "Type": "PLAIN_TEXT"}]


def test_a_pdf_is_classified_page_by_page_and_a_word_document_whole(service, trained):
    arn = service.endpoint(trained)
    reply = service.client.classify_document(EndpointArn=arn, Bytes=pdf("the site is down", "I cannot sign in"))
    assert [(entry["Page"], entry["Name"]) for entry in reply["Classes"][::3]] == [(1, "outage"), (2, "login")]
    assert reply["DocumentType"] == [{"Page": 1, "Type": "NATIVE_PDF"}, {"Page": 2, "Type": "NATIVE_PDF"}]
    assert reply["DocumentMetadata"]["ExtractedCharacters"] == [{"Page": 1, "Count": 16}, {"Page": 2, "Count": 16}]
    reply = service.client.classify_document(EndpointArn=arn, Bytes=word("Hello,", "the parcel is late"))
    assert (reply["Classes"][0]["Name"], reply["DocumentType"]) == ("delivery", [{"Page": 1, "Type": "MS_WORD"}])


def test_without_ocr_a_scan_names_the_extra(service, trained, monkeypatch):
    monkeypatch.setattr("sayso.tables.ocr.find_spec", lambda name: None)
    arn = service.endpoint(trained)
    forced = {"DocumentReadAction": "TEXTRACT_DETECT_DOCUMENT_TEXT", "DocumentReadMode": "FORCE_DOCUMENT_READ_ACTION"}
    for document in ({"Bytes": pdf(picture("late"))}, {"Bytes": pdf("late"), "DocumentReaderConfig": forced}):
        with pytest.raises(ClientError, match=r"InvalidRequestException.*`ocr` extra.*rapidocr"):
            service.client.classify_document(EndpointArn=arn, **document)


def test_documents_that_are_refused(service, trained):
    arn = service.endpoint(trained)

    def refusal(**document):
        with pytest.raises(ClientError) as caught:
            service.client.classify_document(EndpointArn=arn, **document)
        return caught.value.response.get("Detail", {}).get("Reason") or caught.value.response["Error"]["Code"]

    assert refusal() == refusal(Text="a", Bytes=b"a") == "InvalidRequestException"
    assert refusal(Text="é" * 5121) == "TextSizeLimitExceededException"
    assert refusal(Bytes=b"a" * 10241) == "DOCUMENT_SIZE_EXCEEDED"
    assert refusal(Bytes=pdf(*"a" * 11)) == "PAGE_LIMIT_EXCEEDED"
    assert refusal(Bytes=b"%PDF-1.7") == refusal(Bytes=b"\x89PNG\r\n") == "UNSUPPORTED_DOC_TYPE"
    service.client.classify_document(EndpointArn=arn, Text="é" * 5120)
    service.client.delete_endpoint(EndpointArn=arn)
    assert refusal(Text="a") == "ResourceUnavailableException"


def test_texts_are_kept_only_when_the_project_asks(service, trained):
    arn, project = service.endpoint(trained), projects.named("desk")
    service.client.classify_document(EndpointArn=arn, Text="not kept")
    projects.update_project(project, keep_api_texts=True)
    service.client.classify_document(EndpointArn=arn, Text="kept")
    assert [row.text for row in project.rows.all()] == ["kept"]
