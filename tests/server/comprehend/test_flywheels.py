import json

import pytest
from botocore.exceptions import ClientError

from sayso.server.errors import Conflict
from sayso.server.workspace.models.vocabulary import TermKind
from sayso.server.workspace.projects import projects
from sayso.server.workspace.rows import terms
from sayso.server.workspace.versions import versions

pytestmark = pytest.mark.database

ROLE = "arn:aws:iam::123456789012:role/comprehend"
ARN = "arn:aws:comprehend:us-east-1:123456789012:"


class Wheel:
    def __init__(self, service, name="wheel", mode="MULTI_CLASS", **members):
        config = {"LanguageCode": "en", "DocumentClassificationConfig": {"Mode": mode}}
        members = members or {"ModelType": "DOCUMENT_CLASSIFIER", "TaskConfig": config}
        self.service, self.client = service, service.client
        self.arn = self.client.create_flywheel(
            FlywheelName=name, DataAccessRoleArn=ROLE, DataLakeS3Uri="s3://data/lake", **members
        )["FlywheelArn"]

    def describe(self):
        return self.client.describe_flywheel(FlywheelArn=self.arn)["FlywheelProperties"]

    def submit(self, name, content, delimiter="|", **members):
        table = {"S3Uri": self.service.put(name, content), "LabelDelimiter": delimiter}
        members = {"InputDataConfig": {"DocumentClassifierInputDataConfig": table}, **members}
        return self.client.create_dataset(FlywheelArn=self.arn, DatasetName=name, **members)["DatasetArn"]

    def add(self, name, content, **members):
        arn = self.submit(name, content, **members)
        self.service.run_jobs()
        return self.client.describe_dataset(DatasetArn=arn)["DatasetProperties"]

    def start(self, **members):
        return self.client.start_flywheel_iteration(FlywheelArn=self.arn, **members)["FlywheelIterationId"]

    def iteration(self, name):
        reply = self.client.describe_flywheel_iteration(FlywheelArn=self.arn, FlywheelIterationId=name)
        return reply["FlywheelIterationProperties"]

    def iterate(self):
        name = self.start()
        self.service.run_jobs()
        return self.iteration(name)

    def promote(self, model):
        self.client.update_flywheel(FlywheelArn=self.arn, ActiveModelArn=model)


def without(label, csv):
    return "".join(line for line in csv.splitlines(keepends=True) if not line.startswith(label))


@pytest.mark.parametrize("protocol", ["json", "smithy-rpc-v2-cbor"])
def test_a_second_iteration_is_better_and_endpoints_and_jobs_follow_its_promotion(service, tickets):
    wheel, client = Wheel(service), service.client
    assert (wheel.arn, wheel.describe()["Status"]) == (f"{ARN}flywheel/wheel", "ACTIVE")
    assert wheel.describe()["DataLakeS3Uri"].startswith("s3://data/lake/wheel/schemaVersion=1/")
    wheel.add("january", without("outage", tickets.csv(60)))
    test = wheel.add("test", tickets.csv(40, seed=1), DatasetType="TEST")
    assert (test["Status"], test["NumberOfDocuments"]) == ("COMPLETED", 40)

    first = wheel.iterate()
    assert first["Status"] == "COMPLETED"
    assert not {"EvaluatedModelArn", "EvaluatedModelMetrics"} & set(first)
    assert first["TrainedModelArn"].startswith(f"{ARN}document-classifier/wheel/version/Comprehend-Generated-v1-")
    model = service.describe(first["TrainedModelArn"])
    assert (model["FlywheelArn"], model["ClassifierMetadata"]["NumberOfTestDocuments"]) == (wheel.arn, 40)
    figures = model["ClassifierMetadata"]["EvaluationMetrics"]
    assert first["TrainedModelMetrics"] == {name: figures[name[7:]] for name in first["TrainedModelMetrics"]}

    following = {"EndpointName": "live", "FlywheelArn": wheel.arn, "DesiredInferenceUnits": 1}
    with pytest.raises(ClientError, match=r"ResourceUnavailableException.*no active model"):
        client.create_endpoint(**following)
    wheel.promote(first["TrainedModelArn"])
    live, fixed = client.create_endpoint(**following)["EndpointArn"], service.endpoint(first["TrainedModelArn"], "old")

    def knows_outages(endpoint):
        return client.classify_document(EndpointArn=endpoint, Text="the site is down")["Classes"][0]["Name"] == "outage"

    wheel.add("february", tickets.csv(60, seed=2))
    second = wheel.iterate()
    assert second["EvaluatedModelArn"] == first["TrainedModelArn"]
    assert second["EvaluatedModelMetrics"] == first["TrainedModelMetrics"]
    assert second["TrainedModelMetrics"]["AverageF1Score"] > first["TrainedModelMetrics"]["AverageF1Score"] + 0.2
    assert not knows_outages(live)
    wheel.promote(second["TrainedModelArn"])
    assert (knows_outages(live), knows_outages(fixed)) == (True, False)
    assert client.describe_endpoint(EndpointArn=live)["EndpointProperties"]["FlywheelArn"] == wheel.arn

    places = {"InputDataConfig": {"S3Uri": service.put("new", "down")}, "OutputDataConfig": {"S3Uri": "s3://out"}}
    job = service.finished(
        client.start_document_classification_job(FlywheelArn=wheel.arn, DataAccessRoleArn=ROLE, **places)
    )
    assert (job["JobStatus"], job["FlywheelArn"]) == ("COMPLETED", wheel.arn)
    assert job["DocumentClassifierArn"] == second["TrainedModelArn"]
    history = client.list_flywheel_iteration_history(FlywheelArn=wheel.arn)["FlywheelIterationPropertiesList"]
    assert history == [first, second]
    assert wheel.describe()["LatestFlywheelIteration"] == second["FlywheelIterationId"]

    with pytest.raises(ClientError, match=r"ResourceInUseException.*endpoint live"):
        client.delete_flywheel(FlywheelArn=wheel.arn)
    client.update_endpoint(EndpointArn=live, DesiredModelArn=first["TrainedModelArn"])
    with pytest.raises(ClientError, match=r"ResourceInUseException.*flywheel wheel"):
        client.delete_document_classifier(DocumentClassifierArn=second["TrainedModelArn"])
    client.delete_flywheel(FlywheelArn=wheel.arn)
    assert service.describe(second["TrainedModelArn"])["Status"] == "TRAINED"
    assert projects.named("wheel").rows.filter(split="test").count() == 40


@pytest.mark.parametrize("name", ["wheel", "tickets"])
def test_a_flywheel_starts_from_a_model_and_its_texts(service, tickets, name):
    model = service.train(LanguageCode="de")
    wheel = Wheel(service, name, ActiveModelArn=model["DocumentClassifierArn"])
    assert wheel.describe()["Status"] == "CREATING"
    with pytest.raises(ClientError, match=r"ResourceInUseException.*still being created"):
        wheel.start()
    wheel.add("more", tickets.csv(20, seed=1))
    config = {"LanguageCode": "de", "DocumentClassificationConfig": {"Mode": "MULTI_CLASS", "Labels": tickets.labels}}
    assert (wheel.describe()["Status"], wheel.describe()["TaskConfig"]) == ("ACTIVE", config)
    ended = wheel.iterate()
    before, after = model["ClassifierMetadata"], service.describe(ended["TrainedModelArn"])["ClassifierMetadata"]
    assert after["NumberOfTrainedDocuments"] == before["NumberOfTrainedDocuments"] + 20
    assert after["NumberOfTestDocuments"] == before["NumberOfTestDocuments"]
    assert ended["EvaluatedModelMetrics"]["AverageAccuracy"] == before["EvaluationMetrics"]["Accuracy"]


def test_texts_that_the_active_model_learnt_score_neither_model(service, trained, tickets):
    wheel = Wheel(service, ActiveModelArn=trained)
    wheel.add("new", tickets.csv(40, seed=1))
    assert "without its texts" in wheel.describe()["Message"]
    wheel.add("learnt", tickets.csv(60), DatasetType="TEST")
    assert " of 60 test texts: the active model learnt the rest" in wheel.iterate()["Message"]


def test_a_multi_label_flywheel_takes_files_and_manifests(service, tickets):
    wheel = Wheel(service, mode="MULTI_LABEL")
    wheel.add("file", tickets.csv(60, multi_label=True, delimiter="~"), delimiter="~")
    record = {"source": "late and down", "t": [0, 1], "t-metadata": {"class-map": {"0": "delivery", "1": "outage"}}}
    manifests = [{"S3Uri": service.put("rows.jsonl", json.dumps(record)), "AttributeNames": ["t"]}]
    found = wheel.add("rows", "", InputDataConfig={"DataFormat": "AUGMENTED_MANIFEST", "AugmentedManifests": manifests})
    assert (found["Status"], found["NumberOfDocuments"]) == ("COMPLETED", 1)
    assert projects.named("wheel").labels == tickets.labels
    assert wheel.iterate()["TrainedModelMetrics"]["AverageF1Score"] > 0.5


def test_a_bad_dataset_fails_and_adds_nothing(service):
    wheel = Wheel(service)
    assert "bad, line 2 has no text" in wheel.add("bad", "a,fine\nonly one cell\n")["Message"]
    assert "Put the label first" in wheel.add("swapped", "one text,a\nanother,a\n")["Message"]
    with pytest.raises(ClientError, match=r"InvalidRequestException.*nothing to train on"):
        wheel.start()
    with pytest.raises(ClientError, match=r"ResourceInUseException.*named bad"):
        wheel.submit("bad", "a,b")
    with pytest.raises(ClientError, match="InvalidRequestException"):
        wheel.submit("other", "a,b", InputDataConfig={})
    with pytest.raises(Conflict, match="flywheel wheel"):
        projects.delete_project(projects.named("wheel"))
    service.client.delete_flywheel(FlywheelArn=wheel.arn)
    assert Wheel(service, mode="MULTI_LABEL").describe()["Status"] == "ACTIVE"


def test_one_iteration_runs_at_a_time_and_its_failure_shows(service):
    wheel = Wheel(service)
    wheel.submit("one-class", "".join(f"a,text {n}\n" for n in range(20)))
    with pytest.raises(ClientError, match=r"ResourceInUseException.*dataset one-class"):
        wheel.start()
    service.run_jobs()
    name = wheel.start(ClientRequestToken="once")
    assert (wheel.start(ClientRequestToken="once"), wheel.iteration(name)["Status"]) == (name, "TRAINING")
    with pytest.raises(ClientError, match=f"ResourceInUseException.*{name}"):
        wheel.start()
    versions.stop(projects.named("wheel").versions.get())
    assert wheel.iteration(name)["Status"] == "STOPPED"
    failed = wheel.iterate()
    assert (failed["Status"], "one class" in failed["Message"].lower()) == ("FAILED", True)
    with pytest.raises(ClientError, match="ResourceNotFoundException"):
        wheel.iteration("20010101T000000Z")


def test_flywheels_that_cannot_be_created_or_updated(service, trained):
    config = {"LanguageCode": "en", "DocumentClassificationConfig": {"Mode": "MULTI_CLASS"}}
    for members in ({"TaskConfig": config}, {"ActiveModelArn": trained, "TaskConfig": config}):
        with pytest.raises(ClientError, match=r"InvalidRequestException.*either"):
            Wheel(service, **members)
    with pytest.raises(ClientError, match="does not offer entity"):
        Wheel(service, ModelType="ENTITY_RECOGNIZER")
    with pytest.raises(ClientError, match=r"ResourceInUseException.*multi-class project named desk"):
        Wheel(service, "desk", "MULTI_LABEL")
    wheel = Wheel(service, mode="MULTI_LABEL")
    with pytest.raises(ClientError, match=r"ResourceInUseException.*flywheel named wheel"):
        Wheel(service)
    with pytest.raises(ClientError, match="that model is MULTI_CLASS"):
        wheel.promote(trained)


def test_flywheels_and_datasets_are_listed_filtered_and_tagged(service, trained):
    client, wheel, other = service.client, Wheel(service), Wheel(service, "other", ActiveModelArn=trained)
    arns = [wheel.submit("a", "a,b"), wheel.submit("b", "a,b", DatasetType="TEST"), other.submit("a", "a,b")]

    def datasets(**request):
        return [each["DatasetArn"] for each in client.list_datasets(**request)["DatasetPropertiesList"]]

    def flywheels(**conditions):
        return [each["FlywheelArn"] for each in client.list_flywheels(Filter=conditions)["FlywheelSummaryList"]]

    assert arns[0] == f"{wheel.arn}/dataset/a"
    assert (datasets(), datasets(FlywheelArn=wheel.arn)) == (arns, arns[:2])
    assert datasets(Filter={"DatasetType": "TEST", "Status": "CREATING"}) == arns[1:2]
    assert (flywheels(Status="ACTIVE"), flywheels(Status="CREATING")) == ([wheel.arn], [other.arn])
    for arn in (wheel.arn, arns[0]):
        client.tag_resource(ResourceArn=arn, Tags=[{"Key": "of", "Value": arn[-9:]}])
    assert client.list_tags_for_resource(ResourceArn=wheel.arn)["Tags"] == [{"Key": "of", "Value": wheel.arn[-9:]}]
    assert client.list_tags_for_resource(ResourceArn=arns[2])["Tags"] == []


def test_a_label_that_was_renamed_between_iterations_is_no_mistake(service, tickets):
    wheel = Wheel(service)
    wheel.add("train", tickets.csv(60))
    wheel.add("test", tickets.csv(20, seed=1), DatasetType="TEST")
    first = wheel.iterate()
    wheel.promote(first["TrainedModelArn"])
    terms.rename(projects.named("wheel"), TermKind.LABEL, "billing", "money")
    assert wheel.iterate()["EvaluatedModelMetrics"] == first["TrainedModelMetrics"]
