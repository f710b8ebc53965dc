from importlib.util import find_spec

from sayso.errors import SaysoError

ENGLISH = "intfloat/e5-small-v2"
SHALLOW_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def can_finetune() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers", "onnx", "onnxscript"))


def require_finetune() -> None:
    if not can_finetune():
        raise SaysoError(
            "Encoders, which the more accurate presets balanced and best use, need the `finetune` extra: "
            "run pip install '.[finetune]' in sayso's folder."
        )
