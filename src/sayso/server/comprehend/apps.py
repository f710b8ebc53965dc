from django.apps import AppConfig
from django.db.models.signals import post_save

from sayso.server.jobs import kinds

TRAIN = "comprehend-train"
CLASSIFY = "comprehend-classify"
COPY_TEXTS = "comprehend-copy-texts"
ADD_DATASET = "comprehend-dataset"
EVALUATE = "comprehend-evaluate"


class ComprehendConfig(AppConfig):
    name = "sayso.server.comprehend"

    def ready(self) -> None:
        from sayso.server.comprehend.models import assign_arn, queue_evaluation

        post_save.connect(assign_arn, sender="workspace.Version")
        post_save.connect(queue_evaluation, sender="workspace.Version")
        kinds.register(TRAIN, f"{self.name}.tasks.training.train", trains=True)
        kinds.register(CLASSIFY, f"{self.name}.tasks.classifying.classify")
        kinds.register(COPY_TEXTS, f"{self.name}.tasks.flywheels.copy_texts", retried=True)
        kinds.register(ADD_DATASET, f"{self.name}.tasks.flywheels.add_dataset", retried=True)
        kinds.register(EVALUATE, f"{self.name}.tasks.flywheels.evaluate", retried=True)
