"""Requests made from the OpenAPI description, valid and not. SAYSO_FUZZ_EXAMPLES=200 makes a longer search."""

import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks

from sayso.server.accounts import keys

pytestmark = [pytest.mark.database, pytest.mark.slow]

EXAMPLES = int(os.environ.get("SAYSO_FUZZ_EXAMPLES", 6))


@pytest.fixture
def application():
    """As Django's own test client does, this leaves the test's connection open."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_request_crashes_the_server_and_every_answer_is_as_described(project, application):
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    headers = {"Authorization": f"Bearer {keys.create_key(None)[1]}"}
    row = project.rows.filter(split="train").first()
    existing = {
        "name": project.name,
        "version": 1,
        "row_id": row.pk,
        "upload_id": project.uploads.get().pk,
        "job_id": project.jobs.get().pk,
        "item_id": project.queue_items.create(row=row, queue="mistakes", category="fit").pk,
    }
    wanted = [
        checks.not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    succeeded = set()

    def attack(operation):
        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]), st.integers(0, 4))
        def send(case, made_up):
            if made_up < 4:  # made-up names and ids would all end at 404
                case.path_parameters.update({name: existing[name] for name in existing.keys() & case.path_parameters})
            with transaction.atomic():
                response = case.call(headers=headers)
                case.validate_response(response, checks=wanted)
                transaction.set_rollback(True)
            if response.status_code < 300:
                succeeded.add(operation.label)

        send()

    operations = [each.ok() for each in schema.get_all_operations()]
    for operation in operations:
        attack(operation)
    assert len(succeeded) > len(operations) / 2
