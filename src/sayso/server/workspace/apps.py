from django.apps import AppConfig

from sayso.server.jobs.kinds import register


class WorkspaceConfig(AppConfig):
    name = "sayso.server.workspace"

    def ready(self) -> None:
        from sayso.server.jobs.queue import status_changed
        from sayso.server.workspace.versions.versions import follow_job

        status_changed.connect(follow_job)
        register("train", f"{self.name}.versions.training.train_on_rows", trains=True)
        register("infer", f"{self.name}.versions.inferences.infer_rows", retried=True)
        register("label-file", f"{self.name}.versions.labelling.label_file")
        register("discover", f"{self.name}.insights.proposals.find_categories")
        register("themes", f"{self.name}.insights.analysing.analyse", retried=True)
        register("mistakes", f"{self.name}.queues.suggesting.fill_mistakes")
        register("label-next", f"{self.name}.queues.suggesting.fill_label_next")
