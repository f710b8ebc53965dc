"""Review analysis and text classification from a spreadsheet of labelled texts."""

from typing import TYPE_CHECKING, Any

from sayso.errors import SaysoError
from sayso.schema import Answer, Evidence, Prediction
from sayso.version import __version__ as __version__

if TYPE_CHECKING:
    from sayso.api import Model, check, load, score, train

__all__ = ["Answer", "Evidence", "Model", "Prediction", "SaysoError", "check", "load", "score", "train"]


def __getattr__(name: str) -> Any:
    # These functions need NumPy and SciPy, and `sayso --help` should not wait for those.
    if name in __all__:
        from sayso import api

        return getattr(api, name)
    raise AttributeError(f"module 'sayso' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
