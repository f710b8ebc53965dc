"""Which encoder to tune and for how long, chosen from the size, scripts and labels of the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec

from sayso.errors import SaysoError
from sayso.extras import install_command
from sayso.schema import Preset, Schema, Task
from sayso.text.scripts import is_english

ENGLISH = "intfloat/e5-small-v2"
SHALLOW_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BEST_ENGLISH = "intfloat/e5-base-v2"
BEST_MULTILINGUAL = "FacebookAI/xlm-roberta-base"

# With this many classes the task is one of topics, for which the shallow encoder was made.
_MANY_CLASSES = 15
# Small data cannot spare validation rows, and is quick to tune on once for each fold.
_FEWEST_ROWS_TO_SPARE, _MOST_ROWS_TO_TUNE_IN_FOLDS, _MOST_TOKENS_IN_FOLDS = 300, 1_000, 30_000
_TOKENS_FOR_ONE_EPOCH = 1_000_000
_TOKENS_OF_GUESSES = 180_000
_MOST_EPOCHS = 10
_USUAL_STEPS = 900
# A time limit is planned with this nominal speed, so that the plan itself does not depend on the clock.
_WEIGHT_TOKENS_A_SECOND = 2e10
_SMALL_WEIGHTS = 21e6


@dataclass(frozen=True)
class EncoderRequest:
    preset: Preset
    encoder: str | None
    seed: int
    seconds: float | None
    may_fold: bool = False
    from_guesses: bool = False  # most targets are another model's answers


@dataclass(frozen=True)
class Plan:
    epochs: float
    batch_tokens: int
    rate: float
    frozen_share: float  # of the layers, from the lowest
    join_share: float  # of the rows, in each epoch
    fold_count: int  # 1 means one set of validation rows
    seconds_an_epoch: float  # nominal


def can_finetune() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers", "onnx", "onnxscript"))


def require_finetune() -> None:
    if not can_finetune():
        raise SaysoError(
            "extra-missing",
            "Encoders, which every preset but fast fine-tunes, need the `finetune` extra. Run: {command}",
            command=install_command("finetune"),
        )


def choose_encoder(schema: Schema, texts: Sequence[str], preset: Preset, seconds: float | None) -> str:
    if not is_english(texts):
        return BEST_MULTILINGUAL if preset is Preset.BEST else MULTILINGUAL
    if preset is Preset.BEST:
        return BEST_ENGLISH
    two_epochs = 2 * sum(map(len, texts)) / 4 * _SMALL_WEIGHTS / _WEIGHT_TOKENS_A_SECOND
    is_about_topics = schema.task is Task.MULTI_CLASS and len(schema.labels) >= _MANY_CLASSES
    return SHALLOW_ENGLISH if is_about_topics or (seconds and seconds < two_epochs) else ENGLISH


def make_plan(schema: Schema, rows: int, tokens: int, weights: int, request: EncoderRequest) -> Plan:
    """`tokens` counts those of all the rows, and `weights` those of the encoder's layers."""
    is_small = rows < _FEWEST_ROWS_TO_SPARE or (rows <= _MOST_ROWS_TO_TUNE_IN_FOLDS and tokens <= _MOST_TOKENS_IN_FOLDS)
    fold_count = 3 if request.may_fold and is_small else 1
    # More data needs fewer passes over it, so ten times the data takes two and a half times as long.
    epochs = min(_MOST_EPOCHS, (_TOKENS_FOR_ONE_EPOCH / tokens / fold_count) ** 0.6)
    rate = 2e-4 * min(1.0, _SMALL_WEIGHTS / weights)
    is_pruned = request.preset is Preset.COMPACT
    if is_pruned:
        # It has lost some of its pretraining, and a pass over the data costs it less.
        epochs, rate = min(_MOST_EPOCHS, 1.4 * epochs), 1.5 * rate
    if schema.task is Task.MULTI_CLASS:
        epochs = min(epochs, _MOST_EPOCHS / 2)  # it need not learn where to look
    if request.from_guesses:
        # Longer or harder training would only learn the teacher's mistakes.
        epochs, rate = min(2, _TOKENS_OF_GUESSES / tokens), 0.6 * rate
    # Tried and no better on validation rows: tuning every layer, more epochs, masking tokens, adversarial steps.
    return Plan(
        epochs=epochs,
        batch_tokens=int(
            min(max(epochs * tokens / _USUAL_STEPS, 384 if request.from_guesses else 256), tokens / 8 + 1, 1024)
        ),
        rate=rate,
        frozen_share=0 if is_pruned else 1 / 3,
        join_share=0.0 if schema.task is Task.MULTI_CLASS else 0.5,
        fold_count=fold_count,
        seconds_an_epoch=tokens * weights / _WEIGHT_TOKENS_A_SECOND,
    )
