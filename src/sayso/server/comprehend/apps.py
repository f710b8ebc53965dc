from django.apps import AppConfig

from sayso.server.jobs.kinds import register


class ComprehendConfig(AppConfig):
    name = "sayso.server.comprehend"

    def ready(self) -> None:
        from sayso.server.comprehend import models

        register(models.TRAIN, f"{self.name}.tasks.training.train", trains=True)
        register(models.CLASSIFY, f"{self.name}.tasks.classifying.classify")
        register(models.COPY_TEXTS, f"{self.name}.tasks.flywheels.copy_texts", retried=True)
        register(models.ADD_DATASET, f"{self.name}.tasks.flywheels.add_dataset", retried=True)
        register(models.EVALUATE, f"{self.name}.tasks.flywheels.evaluate", retried=True)
