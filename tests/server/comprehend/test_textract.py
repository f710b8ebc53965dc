import json

import pytest
from botocore.exceptions import ClientError

from sayso.server.comprehend.files.plain_text import read_textract


def textract(*pages, api="DetectDocumentText"):
    """A reply as botocore describes it. Its ids name another class, and take it over the limit for plain text."""
    blocks = []
    for number, page in enumerate(pages, 1):
        found = [("LINE", line) for line in page.splitlines()] + [("WORD", word) for word in page.split()]
        blocks.append({"BlockType": "PAGE", "Page": number, "Id": "I was charged twice " * 600})
        blocks += [{"BlockType": kind, "Text": text, "Page": number} for kind, text in found]
    reply = {"DocumentMetadata": {"Pages": len(pages)}, "Blocks": blocks, f"{api}ModelVersion": "1.0"}
    return json.dumps(reply).encode()


def test_textracts_json_is_classified_by_its_lines(service, trained):
    arn = service.endpoint(trained)
    reply = service.client.classify_document(EndpointArn=arn, Bytes=textract("the site\nis down", "I cannot sign in"))
    assert [(entry["Page"], entry["Name"]) for entry in reply["Classes"][::3]] == [(1, "outage"), (2, "login")]
    assert [page["Count"] for page in reply["DocumentMetadata"]["ExtractedCharacters"]] == [16, 16]
    assert reply["DocumentType"][1] == {"Page": 2, "Type": "TEXTRACT_DETECT_DOCUMENT_TEXT_JSON"}
    reply = service.client.classify_document(EndpointArn=arn, Bytes=textract("late", api="AnalyzeDocument"))
    assert reply["DocumentType"] == [{"Page": 1, "Type": "TEXTRACT_ANALYZE_DOCUMENT_JSON"}]
    with pytest.raises(ClientError, match="has 11 pages"):
        service.client.classify_document(EndpointArn=arn, Bytes=textract(*"a" * 11))


def test_a_job_reads_it_as_one_document(service, trained, unpack):
    service.put("in/a.json", textract("Hello,", "the parcel is late"))
    job = service.finished(service.start(trained, "s3://data/in", "ONE_DOC_PER_FILE"))
    line = json.loads(unpack(service.get(job["OutputDataConfig"]["S3Uri"]))["predictions.jsonl"])
    assert (line["File"], line["Classes"][0]["Name"]) == ("a.json", "delivery")


def test_the_replies_of_a_long_document_are_joined():
    replies = b"[%s, %s]" % (textract("the parcel"), textract("is late", "Yours"))
    assert read_textract(replies, "in").text == "the parcel is late\n\nYours"


@pytest.mark.parametrize("content", [b"42", b"[]", b'{"Blocks": "my card"}', b'{"text": "late"}', b"[" * 9999, b"\xff"])
def test_other_json_is_left_for_plain_text(content):
    assert read_textract(content, "in") is None
