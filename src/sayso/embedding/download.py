"""The files of a pretrained model, from Hugging Face at a fixed revision or from the user's folder."""

import errno
import os
import re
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
                "Cannot download the pretrained model {name} from Hugging Face. {reason} "
                "Or copy its {files} into FOLDER/{name}, and set the environment variable {variable} to FOLDER. "
                "With labelled texts, {@preset=fast} needs no download.",
                name=self.name,
                reason=why_download_failed(error),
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


def why_download_failed(error: BaseException) -> str:
    """The cause, and what to do. The hub words most failures as a lost connection, and keeps the real one beneath."""
    from urllib.request import getproxies

    from huggingface_hub import constants

    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    kinds = {type(cause).__name__ for cause in causes}
    numbers = {getattr(cause, "errno", None) for cause in causes}
    answers = [answer for cause in causes if (answer := getattr(cause, "response", None)) is not None]
    status = answers[-1].status_code if answers else 0
    words = " ".join(map(str, causes))  # the hub's native downloader gives only words
    if errno.ENOSPC in numbers or re.search(r"os error (28|112|122)\)|quota exceeded", words):
        return f"The disk that holds {constants.HF_HUB_CACHE} is full. Make room, or set HF_HOME to another folder."
    if constants.HF_HUB_OFFLINE:
        return "Offline mode is on. Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE for one run."
    if status == 407 or ("ProxyError" in kinds and re.search(r"\b407\b", words)):
        return "Your proxy asks you to sign in (407). Set HTTPS_PROXY to http://USER:PASSWORD@HOST:PORT."
    if "scheme for proxy" in words:  # those words would show its address
        return "HTTPS_PROXY, HTTP_PROXY and ALL_PROXY must start with http://, https:// or socks5://. Mend yours."
    if "CERTIFICATE_VERIFY_FAILED" in words:
        return "Its certificate is not trusted. If your network inspects traffic, set SSL_CERT_FILE to its certificate."
    if status == 429 or status >= 500:
        return f"It answered {status}: it is {'limiting your requests' if status == 429 else 'down'}. Try again later."
    if status or "FileMetadataError" in kinds:
        answer = f"It was refused ({status})" if status else "Something else answered in its place"
        return f"{answer}. Ask whether your network blocks it, and check HF_TOKEN and HF_ENDPOINT if you have set them."
    if numbers & {errno.EACCES, errno.EROFS, errno.ENOTDIR} and "ConnectError" not in kinds:
        return f"{constants.HF_HUB_CACHE} cannot be written. Set HF_HOME to another folder."
    reason = (str(causes[-1]).partition("\n")[0][:200] or type(causes[-1]).__name__).rstrip(".")
    if "ProxyError" in kinds or getproxies().keys() & {"http", "https", "all"}:
        return (
            f"It failed through your proxy ({reason}). Check HTTPS_PROXY and ALL_PROXY, and that the proxy allows it."
        )
    return f"It cannot be reached ({reason}). Connect to the internet once."
