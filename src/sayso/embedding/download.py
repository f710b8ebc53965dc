"""The files of a pretrained model, from Hugging Face at a fixed revision or from the user's folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from sayso.errors import SaysoError

FOLDER_VARIABLE = "SAYSO_PRETRAINED"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class HubModel:
    name: str
    revision: str

    def folder(self) -> Path:
        """Downloads the files the first time. After that it uses no network."""
        if own := os.environ.get(FOLDER_VARIABLE):
            return self._in_folder(Path(own, self.name))
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download

        try:
            paths = [hf_hub_download(self.name, name, revision=self.revision) for name in _FILES]
        except Exception as error:  # the hub and its HTTP client have errors of their own
            raise SaysoError(
                "download-failed",
                "Cannot download the pretrained model {name} from Hugging Face ({reason}). Connect to the internet "
                "once. Or copy its {files} into FOLDER/{name}, and set the environment variable {variable} to FOLDER. "
                "With labelled texts, {@preset=fast} needs no download.",
                name=self.name,
                reason=getattr(error, "strerror", None) or type(error).__name__,
                files=", ".join(_FILES),
                variable=FOLDER_VARIABLE,
            ) from error
        return Path(paths[0]).parent

    def _in_folder(self, folder: Path) -> Path:
        if missing := [name for name in _FILES if not (folder / name).is_file()]:
            raise SaysoError(
                "pretrained-missing",
                "{variable} is set, but {folder} lacks {files}. Copy them there from {name} on Hugging Face.",
                variable=FOLDER_VARIABLE,
                folder=folder,
                files=", ".join(missing),
                name=self.name,
            )
        return folder
