"""Which engines learn, and how their work is checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sayso.engines.finetuned.plan import EncoderRequest, can_finetune, require_finetune
from sayso.engines.interface import Trainer
from sayso.engines.ngram.trainer import NgramTrainer
from sayso.errors import Message, SaysoError
from sayso.model.untaught import untaught_topics
from sayso.numerics import Ints
from sayso.schema import Preset, Task
from sayso.text.phrases import Phrases
from sayso.training.options import TrainOptions
from sayso.training.partition import FEWEST_TEXTS, Partition

_MOST_ROWS_FOR_FOLDS = 2_500
# With fewer labelled rows, a pretrained encoder does as well as it is, and is far quicker.
_FEWEST_ROWS_TO_FINE_TUNE = 300
_FEWEST_ROWS_TO_FIND_MENTIONS = 80  # where a text can have several answers, tuning pays sooner
_FEWEST_TEXTS_TO_DISTIL = 500
# At this many labelled rows the n-grams and the zero-shot engine get equal weight.
_ROWS_FOR_EQUAL_WEIGHTS = 1_000


@dataclass(frozen=True)
class Recipe:
    preset: Preset
    fold_count: int  # 1 means one set of validation rows
    # The n-grams come first, if there are labels to learn from, and the engine that starts from names comes last.
    trainers: tuple[Trainer, ...]
    # An encoder to fine-tune on their answers, to take the last one's place, and the texts for that.
    student: EncoderRequest | None = None
    student_texts: Sequence[str] = ()

    @property
    def starts_from_names(self) -> bool:
        return self.trainers[-1].name == "zero-shot"

    @property
    def fine_tunes(self) -> bool:
        return any(trainer.name == "encoder" for trainer in self.trainers)

    def prior_weights(self, rows: int) -> list[float]:
        """Each engine's weight before any held-out row is seen. Empty if none is favoured."""
        if not self.starts_from_names or len(self.trainers) != 2:
            return []
        learnt = rows / (rows + _ROWS_FOR_EQUAL_WEIGHTS)
        return [learnt, 1 - learnt]


def choose_recipe(
    rows: Partition, phrases: Phrases, targets: Ints, options: TrainOptions, notify: Callable[[str], None]
) -> Recipe:
    has_labels = len(targets) >= FEWEST_TEXTS and bool((targets >= 0).any())
    linear = (NgramTrainer(rows.schema, phrases, targets),) if has_labels else ()
    fold_count = 4 if len(targets) <= _MOST_ROWS_FOR_FOLDS else 1
    if (preset := options.preset or Preset.BALANCED) is not Preset.FAST:
        try:
            return _with_pretrained(Recipe(preset, fold_count, linear), rows, phrases, targets, options)
        except SaysoError as error:
            if options.preset or options.encoder or rows.categories:
                raise
            notify(Message("Using the fast preset. {reason}", reason=error.message))
    if rows.categories:
        template = (
            "The fast preset downloads nothing, so it cannot start from the names of categories. "
            "Leave out {@preset}, or leave out {@categories} and {@unlabelled} to learn from labels alone."
        )
        raise SaysoError("names-need-download", template)
    return Recipe(Preset.FAST, fold_count, linear)


def _with_pretrained(linear: Recipe, rows: Partition, phrases: Phrases, targets: Ints, options: TrainOptions) -> Recipe:
    seconds = options.time_limit and 60 * options.time_limit
    insists = bool(options.encoder) or linear.preset is not Preset.BALANCED
    tunes_early = options.distil and rows.schema.task is not Task.MULTI_CLASS and can_finetune()
    fewest = _FEWEST_ROWS_TO_FIND_MENTIONS if tunes_early else _FEWEST_ROWS_TO_FINE_TUNE
    is_enough = len(targets) >= fewest or (insists and not rows.unlabelled)
    fine_tunes = bool(linear.trainers) and is_enough
    # Without the extra, names will do where they were given, or where `balanced` was asked of few labels.
    if insists or not (rows.categories or (options.preset and not fine_tunes)):
        require_finetune()
    fine_tunes = fine_tunes and can_finetune()

    by_name = None
    # A fine-tuned encoder starts from the names too, but cannot go by a name alone.
    if not fine_tunes or (rows.categories and untaught_topics(rows.schema, targets)):
        from sayso.engines.zero_shot.trainer import ZeroShotTrainer

        texts = [*phrases.texts, *rows.unlabelled]
        try:
            by_name = ZeroShotTrainer(
                rows.schema, rows.categories, texts, targets, options.seed, seconds and seconds / 3, options.embedder
            )
        except SaysoError:
            # A machine with no network may have the encoder to fine-tune, and not the models that read the names.
            if rows.categories or not (linear.trainers and can_finetune()):
                raise

    request = EncoderRequest(linear.preset, options.encoder, options.seed, seconds)
    if fine_tunes or not by_name:
        from sayso.engines.finetuned.trainer import EncoderTrainer

        may_fold = not (seconds or rows.validation or rows.labels_to_measure)
        encoder = EncoderTrainer(rows.schema, phrases.texts, targets, replace(request, may_fold=may_fold))
        return Recipe(linear.preset, encoder.plan.fold_count, (*linear.trainers, encoder, *filter(None, [by_name])))
    recipe = replace(linear, trainers=(*linear.trainers, by_name))
    # A student is as accurate as its teacher and no more, so it is for whoever wants that very encoder.
    if not (insists and options.distil) or len(by_name.unlabelled) < _FEWEST_TEXTS_TO_DISTIL:
        return recipe
    student = replace(request, seconds=seconds and seconds / 2, from_guesses=True)
    return replace(recipe, student=student, student_texts=by_name.unlabelled)
