from django.apps import AppConfig

from sayso.server.jobs.kinds import register


class WorkspaceConfig(AppConfig):
    name = "sayso.server.workspace"

    def ready(self) -> None:
        register("train", f"{self.name}.training.train_on_rows", trains=True)
        register("infer", f"{self.name}.inferences.infer_rows", retried=True)
        register("label-file", f"{self.name}.labelling.label_file")
        register("mistakes", f"{self.name}.suggesting.fill_mistakes")
        register("label-next", f"{self.name}.suggesting.fill_label_next")
