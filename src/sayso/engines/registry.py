"""The engines that a model folder can hold, by the names in its manifest."""

from collections.abc import Mapping
from pkgutil import resolve_name

from sayso.engines.interface import Engine
from sayso.schema import Schema

# Each is imported only when a model needs it. Its files in a model folder start with its name and a hyphen.
_LOADERS = {
    "ngram": "sayso.engines.ngram.engine:NgramEngine.from_files",
    "encoder": "sayso.engines.finetuned.engine:EncoderEngine",
    "second-encoder": "sayso.engines.finetuned.engine:second_encoder",
    "prototype": "sayso.engines.prototype:PrototypeEngine",
    "zero-shot": "sayso.engines.zero_shot.engine:ZeroShotEngine.from_files",
}


def load_engine(name: str, schema: Schema, files: Mapping[str, bytes], threads: int | None) -> Engine:
    return resolve_name(_LOADERS[name])(schema, files, threads)


def is_engine_file(file_name: str) -> bool:
    return any(file_name.startswith(f"{name}-") for name in _LOADERS)
