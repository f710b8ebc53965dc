from django.apps import AppConfig

from sayso.server.jobs.kinds import register


class WeeklyConfig(AppConfig):
    name = "sayso.server.weekly"
    label = "routine"  # in the names of its tables

    def ready(self) -> None:
        from sayso.server.jobs.queue import status_changed
        from sayso.server.weekly import alerts
        from sayso.server.weekly.models import CHECK, PROPOSE
        from sayso.server.workspace.rows.erasing import texts_erased

        status_changed.connect(alerts.report_failed_job)
        texts_erased.connect(alerts.remove_traces)
        register(CHECK, f"{self.name}.check_job.check_new_texts", retried=True)
        register(PROPOSE, f"{self.name}.retraining.compare_with_deployed", retried=True)
