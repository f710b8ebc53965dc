"""The models that this process has in memory. A version's folder never changes, so its name is the key."""

import threading
from collections import OrderedDict
from typing import TYPE_CHECKING

from sayso.errors import SaysoError
from sayso.server.errors import BrokenModel, Conflict, NotFound
from sayso.server.workspace.models import Version, VersionStatus

if TYPE_CHECKING:
    from sayso.model.model import Model

MAX_LOADED = 8

_loaded: "OrderedDict[str, Model]" = OrderedDict()
_listing = threading.Lock()
_loading = threading.Lock()  # apart, so that a slow load holds up no model that is loaded already


def model_of(version: Version) -> "Model":
    require_trained(version)
    if (model := _recall(version.folder)) is not None:
        return model
    with _loading:
        model = _recall(version.folder) or _load(version)
        with _listing:
            _loaded[version.folder] = model
            if len(_loaded) > MAX_LOADED:
                _loaded.popitem(last=False)
    return model


def require_trained(version: Version) -> None:
    if version.status != VersionStatus.TRAINED:
        raise Conflict(f"Version {version.number} has no model: its status is {version.status}.")


def unload(folder: str) -> None:
    with _listing:
        _loaded.pop(folder, None)


def _load(version: Version) -> "Model":
    from sayso.model.model import load_model

    try:
        return load_model(version.path)
    except SaysoError as error:
        if not Version.objects.filter(pk=version.pk).exists():
            raise NotFound(f"Version {version.number} has been deleted.") from None
        raise BrokenModel(str(error).replace(str(version.path), f"version {version.number}")) from None


def _recall(folder: str) -> "Model | None":
    with _listing:
        if folder in _loaded:
            _loaded.move_to_end(folder)
        return _loaded.get(folder)
