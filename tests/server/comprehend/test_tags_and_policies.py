import pytest
from botocore.exceptions import ClientError


def test_every_kind_of_resource_takes_tags(here, trained):
    tags = [{"Key": "team", "Value": "a"}, {"Key": "gone", "Value": ""}, {"Key": "Team"}]
    job = here.start(trained, "s3://data/in", Tags=tags)["JobArn"]
    for arn in (here.create(Tags=tags), here.endpoint(trained, Tags=tags), job):
        here.client.tag_resource(ResourceArn=arn, Tags=[{"Key": "team", "Value": "b"}])
        here.client.untag_resource(ResourceArn=arn, TagKeys=["gone", "never there"])
        found = here.client.list_tags_for_resource(ResourceArn=arn)
        assert (found["ResourceArn"], found["Tags"]) == (arn, [{"Key": "team", "Value": "b"}, {"Key": "Team"}])
    with pytest.raises(ClientError, match="RESOURCE_NOT_FOUND"):
        here.client.list_tags_for_resource(ResourceArn=f"{job}/version/1")


def test_the_limits_on_tags(here):
    many = [{"Key": str(number)} for number in range(51)]
    with pytest.raises(ClientError, match="TooManyTagsException"):
        here.create(Tags=many)
    arn = here.create(Tags=many[:50])
    with pytest.raises(ClientError, match="TooManyTagsException"):
        here.client.tag_resource(ResourceArn=arn, Tags=many[50:])
    with pytest.raises(ClientError, match="TooManyTagKeysException"):
        here.client.untag_resource(ResourceArn=arn, TagKeys=[tag["Key"] for tag in many])
    with pytest.raises(ClientError, match="reserved"):
        here.client.tag_resource(ResourceArn=arn, Tags=[{"Key": "aws:owner"}])


def test_a_policy_is_stored_under_a_revision(here):
    arn = here.create(ModelPolicy="{}")
    first = here.client.describe_resource_policy(ResourceArn=arn)
    assert first["ResourcePolicy"] == "{}"
    revision = {"ResourceArn": arn, "PolicyRevisionId": first["PolicyRevisionId"]}
    here.client.put_resource_policy(**revision, ResourcePolicy='{"Statement": []}')
    with pytest.raises(ClientError, match="present revision"):
        here.client.delete_resource_policy(**revision)
    with pytest.raises(ClientError, match="not JSON"):
        here.client.put_resource_policy(ResourceArn=arn, ResourcePolicy="{")
    second = here.client.describe_resource_policy(ResourceArn=arn)
    assert (second["ResourcePolicy"], second["CreationTime"]) == ('{"Statement": []}', first["CreationTime"])
    here.client.delete_resource_policy(ResourceArn=arn)
    assert set(here.client.describe_resource_policy(ResourceArn=arn)) == {"ResponseMetadata"}
