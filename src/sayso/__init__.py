"""Review analysis and text classification from a spreadsheet of texts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sayso.errors import SaysoError
from sayso.schema import Answer, Evidence, Prediction
from sayso.version import __version__ as __version__

__all__ = [
    "Answer",
    "Evidence",
    "Model",
    "Prediction",
    "SaysoError",
    "ask",
    "check",
    "compare",
    "discover",
    "insights",
    "load",
    "pick",
    "score",
    "train",
]

if TYPE_CHECKING:
    from sayso import sklearn as sklearn
    from sayso.api.verbs import Model, ask, check, compare, discover, insights, load, pick, score, train
else:
    # These need NumPy and SciPy, and `sayso --help` should not wait for those. A type checker must not see this
    # function, or it would accept any name.
    def __getattr__(name: str) -> Any:
        if name == "sklearn":
            return import_module("sayso.sklearn")
        if name in __all__:
            return getattr(import_module("sayso.api.verbs"), name)
        raise AttributeError(f"module 'sayso' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
