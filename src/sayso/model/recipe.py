"""Which engines learn, and how their work is checked."""

from collections.abc import Callable
from dataclasses import dataclass

from sayso.engines.encoder.plan import EncoderRequest, require_finetune
from sayso.engines.interface import Ints, Trainer
from sayso.errors import Message, SaysoError
from sayso.model.options import TrainOptions
from sayso.model.partition import Partition
from sayso.schema import Preset
from sayso.text.phrases import Phrases

_MOST_ROWS_FOR_FOLDS = 2_500


@dataclass(frozen=True)
class Recipe:
    preset: Preset
    fold_count: int  # 1 means one set of validation rows
    trainers: tuple[Trainer, ...] = ()  # beside that of the n-grams, which every model has


def choose_recipe(
    rows: Partition, phrases: Phrases, targets: Ints, options: TrainOptions, notify: Callable[[str], None]
) -> Recipe:
    if (preset := options.preset or Preset.BALANCED) is not Preset.FAST:
        try:
            require_finetune()
            from sayso.engines.encoder.trainer import EncoderTrainer

            seconds = options.time_limit and 60 * options.time_limit
            request = EncoderRequest(preset, options.encoder, options.seed, seconds, may_fold=not rows.validation)
            trainer = EncoderTrainer(rows.schema, phrases.texts, targets, request)
            return Recipe(preset, trainer.plan.fold_count, (trainer,))
        except SaysoError as error:
            if options.preset or options.encoder:
                raise
            notify(Message("Using the fast preset. {reason}", reason=error.message))
    return Recipe(Preset.FAST, 4 if len(targets) <= _MOST_ROWS_FOR_FOLDS else 1)
