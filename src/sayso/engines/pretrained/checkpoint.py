"""A pretrained model's files as a transformer that ONNX Runtime can run."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from tokenizers import BertWordPieceTokenizer

from sayso.engines.interface import Floats
from sayso.engines.pretrained.download import HubModel
from sayso.engines.transformer.frozen import FrozenTransformer
from sayso.engines.transformer.graph import bert_graph
from sayso.errors import SaysoError


def load_checkpoint(model: HubModel, *extra_weights: str) -> tuple[FrozenTransformer, list[Floats]]:
    """The transformer, and the arrays of its head that are asked for by name."""
    folder = model.folder()
    try:
        config = json.loads((folder / "config.json").read_bytes())
        graph = bert_graph(config, lambda name: _weight(folder, name))
        transformer = FrozenTransformer(graph, _tokenizer_json(folder / model.vocabulary_file))
        return transformer, [_weight(folder, name) for name in extra_weights]
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise SaysoError(
            "pretrained-damaged",
            "The pretrained model in {folder} is damaged ({reason}). Delete that folder, and get the model again.",
            folder=folder,
            reason=f"{error!s:.200}",
        ) from error


def _weight(folder: Path, name: str) -> Any:
    # Opened for each array, so that the whole file is never in memory at once.
    with safe_open(folder / "model.safetensors", "numpy") as file:
        stored = file.keys()
        return file.get_tensor(name if name in stored else f"bert.{name}")


def _tokenizer_json(path: Path) -> str:
    return path.read_text("utf-8") if path.suffix == ".json" else BertWordPieceTokenizer(str(path)).to_str()
