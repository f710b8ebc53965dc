"""Review analysis and text classification from a spreadsheet of texts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sayso.errors import SaysoError
from sayso.schema import Answer, Evidence, Prediction
from sayso.version import __version__ as __version__

# The module of sayso.api that has each verb. They need NumPy and SciPy, and `sayso --help` should not wait for those.
_MODULES = {
    "checking": ["check"],
    "loading": ["Model", "load"],
    "measuring": ["compare", "score"],
    "picking": ["pick"],
    "understanding": ["ask", "discover", "insights"],
    "verbs": ["train"],
}
__all__ = ["Answer", "Evidence", "Model", "Prediction", "SaysoError"]
__all__ += ["ask", "check", "compare", "discover", "insights", "load", "pick", "score", "train"]

if TYPE_CHECKING:
    from sayso import sklearn as sklearn
    from sayso.api.checking import check
    from sayso.api.loading import Model, load
    from sayso.api.measuring import compare, score
    from sayso.api.picking import pick
    from sayso.api.understanding import ask, discover, insights
    from sayso.api.verbs import train
else:
    # A type checker must not see this function, or it would accept any name.
    def __getattr__(name: str) -> Any:
        if name == "sklearn":
            return import_module("sayso.sklearn")
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"sayso.api.{module}"), name)
        raise AttributeError(f"module 'sayso' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
