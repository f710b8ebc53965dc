import pytest
from botocore.exceptions import ClientError

pytestmark = pytest.mark.database


def test_every_kind_of_resource_takes_tags(service, trained):
    tags = [{"Key": "team", "Value": "a"}, {"Key": "gone", "Value": ""}, {"Key": "Team"}]
    job = service.start(trained, "s3://data/in", Tags=tags)["JobArn"]
    for arn in (service.create(Tags=tags), service.endpoint(trained, Tags=tags), job):
        service.client.tag_resource(ResourceArn=arn, Tags=[{"Key": "team", "Value": "b"}])
        service.client.untag_resource(ResourceArn=arn, TagKeys=["gone", "never there"])
        found = service.client.list_tags_for_resource(ResourceArn=arn)
        assert (found["ResourceArn"], found["Tags"]) == (arn, [{"Key": "team", "Value": "b"}, {"Key": "Team"}])
    with pytest.raises(ClientError, match="RESOURCE_NOT_FOUND"):
        service.client.list_tags_for_resource(ResourceArn=f"{job}/version/1")


def test_the_limits_on_tags(service):
    many = [{"Key": str(number)} for number in range(51)]
    with pytest.raises(ClientError, match="TooManyTagsException"):
        service.create(Tags=many)
    arn = service.create(Tags=many[:50])
    with pytest.raises(ClientError, match="TooManyTagsException"):
        service.client.tag_resource(ResourceArn=arn, Tags=many[50:])
    with pytest.raises(ClientError, match="TooManyTagKeysException"):
        service.client.untag_resource(ResourceArn=arn, TagKeys=[tag["Key"] for tag in many])
    with pytest.raises(ClientError, match="reserved"):
        service.client.tag_resource(ResourceArn=arn, Tags=[{"Key": "aws:owner"}])


def test_a_policy_is_stored_under_a_revision(service):
    arn = service.create(ModelPolicy="{}")
    first = service.client.describe_resource_policy(ResourceArn=arn)
    assert first["ResourcePolicy"] == "{}"
    revision = {"ResourceArn": arn, "PolicyRevisionId": first["PolicyRevisionId"]}
    service.client.put_resource_policy(**revision, ResourcePolicy='{"Statement": []}')
    with pytest.raises(ClientError, match="present revision"):
        service.client.delete_resource_policy(**revision)
    with pytest.raises(ClientError, match="not JSON"):
        service.client.put_resource_policy(ResourceArn=arn, ResourcePolicy="{")
    second = service.client.describe_resource_policy(ResourceArn=arn)
    assert (second["ResourcePolicy"], second["CreationTime"]) == ('{"Statement": []}', first["CreationTime"])
    service.client.delete_resource_policy(ResourceArn=arn)
    assert set(service.client.describe_resource_policy(ResourceArn=arn)) == {"ResponseMetadata"}
