"""What a server makes of other servers' jobs, and of its own claims, when the database comes back."""

from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from sayso.server.jobs import queue, runner
from sayso.server.jobs.models import Job

pytestmark = pytest.mark.database


@pytest.fixture
def after_outage(db, monkeypatch):
    """A runner whose last look at the table failed."""
    monkeypatch.setattr(runner, "close_old_connections", lambda: None)
    made = runner.Runner(chore=lambda: None)

    def away():
        raise OperationalError

    made._guarded(away)
    return made


def test_a_lease_that_ran_out_during_an_outage_can_still_be_renewed(after_outage):
    job = queue.enqueue("label-file")
    queue.claim(job, "another-machine/runner/claim")
    Job.objects.update(lease_until=timezone.now() - timedelta(minutes=5))
    after_outage._tick()
    assert Job.objects.get().status == "running"
    runner.Runner(chore=lambda: None)._tick()
    assert Job.objects.get().status == "failed"


def test_a_claim_whose_reply_was_lost_goes_back_to_the_queue(after_outage):
    queue.claim(queue.enqueue("label-file"), f"this-machine/{after_outage._id}/claim")
    after_outage._tick()
    assert Job.objects.get().status == "queued"
