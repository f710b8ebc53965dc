"""A pretrained model's files as a transformer that ONNX Runtime can run."""

import json
from pathlib import Path
from typing import Any

from safetensors import safe_open

from sayso.embedding.download import HubModel
from sayso.embedding.transformer.frozen import FrozenTransformer
from sayso.embedding.transformer.graph import bert_graph
from sayso.errors import SaysoError

# Finding themes, training and predicting read the same phrases one after the other.
_CACHE_BYTES = 150_000_000


def load_checkpoint(model: HubModel) -> FrozenTransformer:
    folder = model.folder()
    try:
        config = json.loads((folder / "config.json").read_bytes())
        graph = bert_graph(config, lambda name: _weight(folder, name))
        return FrozenTransformer(graph, (folder / "tokenizer.json").read_text("utf-8"), cache_bytes=_CACHE_BYTES)
    except Exception as error:  # tokenizers raises nothing more exact
        raise SaysoError(
            "pretrained-damaged",
            "The pretrained model in {folder} is damaged ({reason}). Delete that folder, and get the model again.",
            folder=folder,
            reason=f"{error!s:.200}",
        ) from error


def _weight(folder: Path, name: str) -> Any:
    # Opened for each array, so that the whole file is never in memory at once.
    with safe_open(folder / "model.safetensors", "numpy") as file:
        return file.get_tensor(name)
