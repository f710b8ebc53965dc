from django.apps import AppConfig
from django.db.models.signals import post_save

from sayso.server.jobs import kinds

TRAIN = "comprehend-train"
CLASSIFY = "comprehend-classify"


class ComprehendConfig(AppConfig):
    name = "sayso.server.comprehend"

    def ready(self) -> None:
        from sayso.server.comprehend.models import assign_arn

        post_save.connect(assign_arn, sender="workspace.Version")
        kinds.register(TRAIN, f"{self.name}.tasks.training.train", trains=True)
        kinds.register(CLASSIFY, f"{self.name}.tasks.classifying.classify")
