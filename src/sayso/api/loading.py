"""Open a model. Whoever only predicts does not wait for the imports of training."""

import os

from sayso.errors import SaysoError
from sayso.model.model import Model, load_model

ModelOrFolder = Model | str | os.PathLike[str]


def load(path: str | os.PathLike[str]) -> Model:
    """Open a model folder."""
    return load_model(path)


def loaded(model: ModelOrFolder) -> Model:
    if not isinstance(model, Model | str | os.PathLike):
        raise SaysoError("not-a-model", "Expected a model or its folder; found a {kind}.", kind=type(model).__name__)
    return model if isinstance(model, Model) else load_model(model)
