from dataclasses import dataclass
from math import inf

from sayso.embedding.embedder import Embedder
from sayso.engines.finetuned.plan import can_finetune
from sayso.errors import Option, SaysoError
from sayso.schema import Preset


@dataclass(frozen=True)
class TrainOptions:
    preset: Preset | None = None  # None: balanced if it can be had, or else fast
    encoder: str | None = None
    seed: int = 0
    test_size: float = 0.1
    max_skew: float | None = None
    time_limit: float | None = None  # minutes
    distil: bool = True  # False for a first look: with few labels, no encoder is fine-tuned
    embedder: Embedder | None = None  # one that has read these texts already

    def __post_init__(self) -> None:
        for name, is_valid, wanted in (
            ("test_size", 0 <= self.test_size < 1, "a share from 0 to below 1, such as 0.1"),
            ("seed", 0 <= self.seed < 2**32, f"a whole number from 0 to {2**32 - 1}"),
            ("max_skew", self.max_skew is None or 1 <= self.max_skew < inf, "a ratio of 1 or more, such as 10"),
            ("time_limit", self.time_limit is None or 0 < self.time_limit < inf, "a number of minutes above 0"),
        ):
            if not is_valid:
                template = "{option} is {given}. Give {wanted}."
                raise SaysoError("bad-option", template, option=Option(name), given=getattr(self, name), wanted=wanted)
        if self.encoder and self.preset == Preset.FAST:
            raise SaysoError("bad-option", "The fast preset uses no encoder. Leave out {@encoder}, or choose another.")


def default_preset() -> Preset:
    return Preset.BALANCED if can_finetune() else Preset.FAST
