import json
import re

import pytest
from botocore.exceptions import ClientError

from sayso.schema import Category
from sayso.server.accounts import invitations
from sayso.server.comprehend import keys
from sayso.server.comprehend.lookup import arn_of_version
from sayso.server.comprehend.models import AccessKey
from sayso.server.weekly.models import Routine, Webhook
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import terms
from sayso.server.workspace.versions import versions

pytestmark = pytest.mark.database

ARN = "arn:aws:comprehend:us-east-1:123456789012:document-classifier/"


def names(reply):
    return [each["DocumentClassifierArn"].removeprefix(ARN) for each in reply["DocumentClassifierPropertiesList"]]


def test_settings_that_enforce_nothing_are_echoed(service, settings):
    settings.DISK_ENCRYPTED = True
    vpc = {"SecurityGroupIds": ["sg-1"], "Subnets": ["subnet-1"]}
    members = {"LanguageCode": "zh-TW", "VpcConfig": vpc, "VolumeKmsKeyId": "a", "ModelKmsKeyId": "b"}
    found = service.describe(service.create(**members))
    assert {name: found[name] for name in members} == members
    assert (found["Status"], found["Mode"], found["OutputDataConfig"]) == ("SUBMITTED", "MULTI_CLASS", {})
    assert found["InputDataConfig"] == {"DataFormat": "COMPREHEND_CSV", "S3Uri": "s3://data/train.csv"}
    assert not {"ClassifierMetadata", "EndTime", "VersionName", "Message"} & set(found)


def test_a_retry_gets_the_first_result_and_a_taken_name_is_refused(service):
    assert service.create(ClientRequestToken="once") == service.create(ClientRequestToken="once")
    with pytest.raises(ClientError, match="ResourceInUseException"):
        service.create()
    service.create(ClientRequestToken="once", VersionName="other")
    assert names(service.client.list_document_classifiers()) == ["tickets", "tickets/version/other"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('a,fine\nb,fine too\na,"never closed\nb,x\n', "bad.csv, line 3"),
        ("a,fine\nonly one cell\n", "bad.csv, line 2"),
        ("", "s3://data/bad.csv"),
        ("".join(f"a,text {n}\n" for n in range(20)), "one class"),
        ("".join(f"text {n},{'ab'[n % 2]}\n" for n in range(20)), "'text 0' on line 1. Put the label first"),
        ("".join(f"{n // 2},text {n}\n" for n in range(4002)), "Found 2001 unique labels"),
    ],
    ids=["quote", "cell", "empty", "one class", "text first", "too many labels"],
)
def test_a_bad_training_file_ends_in_error(service, content, message):
    found = service.train(InputDataConfig={"S3Uri": service.put("bad.csv", content)})
    assert found["Status"] == "IN_ERROR"
    assert re.search(message, found["Message"], re.IGNORECASE), found["Message"]
    service.client.delete_document_classifier(DocumentClassifierArn=found["DocumentClassifierArn"])


def test_a_test_set_with_other_labels_ends_in_error(service):
    data = {"S3Uri": "s3://data/train.csv", "TestS3Uri": service.put("test.csv", "the site is down,outage\n")}
    assert "'the site is down' on line 1" in service.train(InputDataConfig=data)["Message"]


def test_every_language_of_the_service_model_is_taken(service):
    codes = service.client.meta.service_model.shape_for("LanguageCode").enum
    assert [service.describe(service.create(code, LanguageCode=code))["LanguageCode"] for code in codes] == codes


def test_storage_that_cannot_be_reached_ends_in_error(service):
    assert service.train("a", InputDataConfig={"S3Uri": "s3://data/none"})["Message"].startswith("NO_READ_ACCESS")
    assert service.train("b", OutputDataConfig={"S3Uri": "s3://data/../.."})["Message"].startswith("NO_WRITE_ACCESS")
    assert service.train("c", OutputDataConfig={"S3Uri": "s3://data/train.csv"})["Status"] == "IN_ERROR"


def test_a_model_outlives_an_output_that_fails_after_the_training(service, monkeypatch):
    monkeypatch.setattr("sayso.server.comprehend.files.storage.FolderStorage._try_writing", lambda *_: None)
    found = service.train(OutputDataConfig={"S3Uri": "s3://data/train.csv"})
    assert found["Status"] == "TRAINED"
    assert "NO_WRITE_ACCESS_TO_OUTPUT" in found["Message"]


def test_too_much_training_data_is_refused(service, monkeypatch):
    monkeypatch.setattr("sayso.server.comprehend.tasks.training.MAX_EXAMPLES", 59)
    assert "from 1 to 59 examples" in service.train("rows")["Message"]
    monkeypatch.setattr("sayso.server.limits.MAX_UPLOAD_BYTES", 100)
    assert "the limit is" in service.train("bytes")["Message"]


def test_a_prefix_of_files_with_another_delimiter(service, tickets):
    for seed in (1, 2):
        service.put(f"parts/{seed}.csv", tickets.csv(30, multi_label=True, delimiter="~", seed=seed))
    found = service.train(Mode="MULTI_LABEL", InputDataConfig={"S3Uri": "s3://data/parts/", "LabelDelimiter": "~"})
    counts = found["ClassifierMetadata"]
    assert (counts["NumberOfLabels"], counts["NumberOfTrainedDocuments"] + counts["NumberOfTestDocuments"]) == (4, 60)


def test_augmented_manifests(service, tickets):
    def manifest(split, count):
        rows = tickets.rows(count, seed=count)
        lines = (json.dumps({"source": text, "t": 0, "t-metadata": {"class-name": label}}) for [label], text in rows)
        return {"S3Uri": service.put(split, "\n".join(lines)), "Split": split, "AttributeNames": ["t"]}

    manifests = [manifest("TEST", 12), manifest("TRAIN", 50)]
    found = service.train(
        InputDataConfig={"DataFormat": "AUGMENTED_MANIFEST", "AugmentedManifests": manifests, "S3Uri": ""}
    )
    counts = found["ClassifierMetadata"]
    assert (counts["NumberOfTrainedDocuments"], counts["NumberOfTestDocuments"]) == (50, 12)
    assert found["InputDataConfig"]["AugmentedManifests"] == manifests


@pytest.mark.parametrize(
    "config",
    [
        {},
        {"DataFormat": "AUGMENTED_MANIFEST", "S3Uri": "s3://data/train.csv"},
        {"S3Uri": "s3://data/train.csv", "DocumentType": "SEMI_STRUCTURED_DOCUMENT"},
    ],
)
def test_input_that_cannot_work_is_refused_at_once(service, config):
    with pytest.raises(ClientError, match="InvalidRequestException"):
        service.create(InputDataConfig=config)


def test_a_server_without_storage_names_the_flags(service, settings):
    settings.S3_FOLDER = None
    with pytest.raises(ClientError, match="--s3-bucket NAME or --s3-folder"):
        service.create()


def test_a_training_is_stopped_before_it_is_deleted(service):
    arn = service.create()
    with pytest.raises(ClientError, match="ResourceUnavailableException"):
        service.endpoint(arn)
    with pytest.raises(ClientError, match="ResourceInUseException"):
        service.client.delete_document_classifier(DocumentClassifierArn=arn)
    service.client.stop_training_document_classifier(DocumentClassifierArn=arn)
    service.run_jobs()
    assert service.describe(arn)["Status"] == "STOPPED"
    service.client.delete_document_classifier(DocumentClassifierArn=arn)
    with pytest.raises(ClientError, match="Could not find specified model"):
        service.client.delete_document_classifier(DocumentClassifierArn=arn)


@pytest.mark.parametrize(
    "add",
    [
        lambda project: Webhook.objects.create(project=project),
        lambda project: Routine.objects.create(project=project, watch=True),
        lambda project: project.issues.create(name="charged twice"),
        lambda project: invitations.invite(project=project, role="editor"),
        lambda project: projects.update_project(project, keep_api_texts=True),
        lambda project: (terms.set_task(project, "multi-class"), terms.describe(project, [Category("a", "Bills")])),
    ],
    ids=["webhook", "weekly check", "issue", "invitation", "setting", "description"],
)
def test_a_project_that_someone_has_added_to_outlives_its_last_classifier(service, add):
    arn = service.create()
    add(projects.named("tickets"))
    service.client.stop_training_document_classifier(DocumentClassifierArn=arn)
    service.client.delete_document_classifier(DocumentClassifierArn=arn)
    assert not projects.named("tickets").versions.exists()


def test_filters_and_pages(service):
    arns = [service.create(name, VersionName=version) for name, version in ["ax", "bx", "ay", "cx"]]
    service.client.stop_training_document_classifier(DocumentClassifierArn=arns[2])
    times = [service.describe(arn)["SubmitTime"] for arn in arns]

    def matching(**conditions):
        pages = service.client.get_paginator("list_document_classifiers").paginate(Filter=conditions, MaxResults=1)
        return " ".join(name.replace("/version/", "") for page in pages for name in names(page))

    assert matching() == matching(SubmitTimeBefore="2999-01-01") == "ax bx ay cx"
    assert matching(DocumentClassifierName="a") == "ax ay"
    assert matching(Status="STOPPED") == "ay"
    assert matching(Status="DELETING") == matching(SubmitTimeBefore=times[0]) == ""
    assert matching(SubmitTimeAfter="2001-01-01") == "cx ay bx ax"
    with pytest.raises(ClientError, match="InvalidFilterException"):
        matching(Status="STOPPED", DocumentClassifierName="a")
    with pytest.raises(ClientError, match=r"InvalidRequestException.*NextToken"):
        service.client.list_document_classifiers(NextToken="made:up")

    first = service.client.list_document_classifier_summaries(MaxResults=1)
    assert first["DocumentClassifierSummariesList"] == [
        {
            "DocumentClassifierName": "a",
            "NumberOfVersions": 2,
            "LatestVersionCreatedAt": times[2],
            "LatestVersionName": "y",
            "LatestVersionStatus": "STOPPED",
        }
    ]
    rest = service.client.list_document_classifier_summaries(NextToken=first["NextToken"])
    assert [each["DocumentClassifierName"] for each in rest["DocumentClassifierSummariesList"]] == ["b", "c"]
    assert "NextToken" not in rest


def test_an_imported_model_outlives_its_source(service, trained, django_capture_on_commit_callbacks):
    copy = service.client.import_model(SourceModelArn=trained, ModelName="copy", VersionName="v1")["ModelArn"]
    assert copy == f"{ARN}copy/version/v1"
    assert service.describe(copy)["SourceModelArn"] == trained
    assert service.describe(copy)["ClassifierMetadata"] == service.describe(trained)["ClassifierMetadata"]
    with django_capture_on_commit_callbacks(execute=True):
        service.client.delete_document_classifier(DocumentClassifierArn=trained)
    assert projects.named("desk"), "a project that Comprehend did not make stays"
    answer = service.client.classify_document(EndpointArn=service.endpoint(copy), Text="the site is down")
    assert answer["Classes"][0]["Name"] == "outage"


def test_a_version_from_the_workspace_never_takes_a_name_in_use(service):
    service.create(VersionName="2")
    assert arn_of_version(versions.new_version(projects.named("tickets"), "multi-class")) == f"{ARN}tickets/version/2-1"


def test_a_review_analysis_is_not_a_classifier(service):
    assert arn_of_version(versions.new_version(projects.create_project("shoes", task="review"), "review")) is None
    assert names(service.client.list_document_classifiers()) == []
    with pytest.raises(ClientError, match=r"ResourceInUseException.*review analysis"):
        service.create("shoes")


def test_an_arn_of_another_region_is_explained(service, trained):
    with pytest.raises(ClientError, match=r"ResourceNotFoundException.*--aws-region"):
        service.describe(trained.replace("us-east-1", "eu-west-1"))


def test_what_is_not_offered_says_so(service):
    with pytest.raises(ClientError, match=r"InvalidRequestException.*does not offer DetectSentiment"):
        service.client.detect_sentiment(Text="good", LanguageCode="en")


def test_a_secret_is_stored_encrypted_and_ends_with_its_key(service, settings):
    stored = AccessKey.objects.get()
    secret = keys.secret_of(stored.access_key_id)
    assert secret not in str(vars(stored))
    service.client.list_endpoints()
    keys.revoke_access_key(stored.access_key_id)
    with pytest.raises(ClientError, match="UnrecognizedClientException"):
        service.client.list_endpoints()
    other, _ = keys.create_access_key()
    settings.SECRET_KEY = "another workspace's"
    assert keys.secret_of(other) is None


def test_the_keys_that_one_person_made_are_revoked_together(db, django_user_model):
    person = django_user_model.objects.create_user("ann")
    own, other = keys.create_access_key(maker=person)[0], keys.create_access_key()[0]
    keys.revoke_access_keys_of(person)
    assert (keys.secret_of(own), bool(keys.secret_of(other))) == (None, True)
