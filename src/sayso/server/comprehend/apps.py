from django.apps import AppConfig
from django.db.models.signals import post_save


class ComprehendConfig(AppConfig):
    name = "sayso.server.comprehend"

    def ready(self) -> None:
        from sayso.server.comprehend.models import give_arn

        post_save.connect(give_arn, sender="workspace.Version")
