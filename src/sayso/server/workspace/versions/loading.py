"""The models that this process has in memory. A version's folder never changes, so its name is the key."""

import threading
from typing import TYPE_CHECKING

from cachetools import LRUCache, cached

from sayso.errors import SaysoError
from sayso.server.errors import BrokenModel, Conflict, NotFound
from sayso.server.workspace.models import Version, VersionStatus

if TYPE_CHECKING:
    from sayso.model.model import Model

MAX_LOADED = 8

_loaded: "LRUCache[str, Model]" = LRUCache(MAX_LOADED)
_loading = threading.Condition()  # requests that want the same model wait for one load, and others do not wait


@cached(_loaded, key=lambda version: version.folder, condition=_loading)
def model_of(version: Version) -> "Model":
    from sayso.model.model import load_model

    require_trained(version)
    try:
        return load_model(version.path)
    except SaysoError as error:
        if not Version.objects.filter(pk=version.pk).exists():
            raise NotFound("no-version", "Version {number} has been deleted.", number=version.number) from None
        problem = str(error).replace(str(version.path), f"version {version.number}")
        raise BrokenModel(error.code, "{problem}", problem=problem) from None


def require_trained(version: Version) -> None:
    if version.status != VersionStatus.TRAINED:
        message = "Version {number} has no model: its status is {status}."
        raise Conflict("not-trained", message, number=version.number, status=version.status)


def unload(folder: str) -> None:
    with _loading:
        _loaded.pop(folder, None)
