import boto3
import pytest
from botocore.exceptions import ClientError
from moto import mock_aws

from tests.server.comprehend.conftest import ROLE


def test_a_key_for_the_servers_own_disk_is_refused_unless_that_is_encrypted(service, trained, settings):
    lake = {"DataAccessRoleArn": ROLE, "DataLakeS3Uri": "s3://data/lake", "ActiveModelArn": trained}
    flywheel = service.client.create_flywheel(FlywheelName="first", **lake)["FlywheelArn"]
    calls = [
        lambda: service.create("a", VolumeKmsKeyId="key"),
        lambda: service.create("b", ModelKmsKeyId="key"),
        lambda: service.create("c", OutputDataConfig={"S3Uri": "s3://out", "KmsKeyId": "key"}),  # to a folder
        lambda: service.start(trained, "s3://data/train.csv", VolumeKmsKeyId="key"),
        lambda: service.client.import_model(SourceModelArn=trained, ModelName="d", ModelKmsKeyId="key"),
        lambda: service.client.create_flywheel(FlywheelName="e", DataSecurityConfig={"DataLakeKmsKeyId": "k"}, **lake),
        lambda: service.client.update_flywheel(FlywheelArn=flywheel, DataSecurityConfig={"ModelKmsKeyId": "key"}),
    ]
    for call in calls:
        with pytest.raises(ClientError, match=r"KmsKeyValidationException.*--disk-encrypted"):
            call()
    settings.DISK_ENCRYPTED = True
    for call in calls:
        call()


@mock_aws
def test_output_in_s3_is_encrypted_under_its_key(service, settings, tickets):
    settings.S3_FOLDER, settings.S3_BUCKETS = None, ["data"]
    s3, output = boto3.client("s3", "us-east-1"), {"S3Uri": "s3://data/out", "KmsKeyId": "alias/mine"}
    s3.create_bucket(Bucket="data")
    s3.put_object(Bucket="data", Key="train.csv", Body=tickets.csv(60))
    classifier = service.train(OutputDataConfig=output)
    started = service.start(classifier["DocumentClassifierArn"], "s3://data/train.csv", OutputDataConfig=output)
    for made in (classifier, service.finished(started)):
        stored = s3.head_object(Bucket="data", Key=made["OutputDataConfig"]["S3Uri"].removeprefix("s3://data/"))
        assert (stored.get("ServerSideEncryption"), stored.get("SSEKMSKeyId")) == ("aws:kms", "alias/mine")
