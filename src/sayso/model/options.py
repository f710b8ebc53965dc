from dataclasses import dataclass

from sayso.engines.encoder.plan import can_finetune
from sayso.errors import SaysoError
from sayso.schema import Preset


@dataclass(frozen=True)
class TrainOptions:
    preset: Preset | None = None  # None: balanced if it can be had, or else fast
    encoder: str | None = None
    seed: int = 0
    test_size: float = 0.1
    max_skew: float | None = None
    time_limit: float | None = None  # minutes

    def __post_init__(self) -> None:
        if not 0 <= self.test_size < 1:
            raise SaysoError(f"The test size is {self.test_size}. Give a share from 0 to below 1, such as 0.1.")
        if not 0 <= self.seed < 2**32:
            raise SaysoError(f"The seed is {self.seed}. Give a whole number from 0 to {2**32 - 1}.")
        if self.max_skew is not None and not 1 <= self.max_skew < float("inf"):
            raise SaysoError(f"The maximum skew is {self.max_skew}. Give a ratio of 1 or more, such as 10.")
        if self.time_limit is not None and not 0 < self.time_limit < float("inf"):
            raise SaysoError(f"The time limit is {self.time_limit}. Give a number of minutes above 0.")
        if self.encoder and self.preset == Preset.FAST:
            raise SaysoError("The fast preset uses no encoder. Leave out the encoder, or choose balanced or best.")


def default_preset() -> Preset:
    return Preset.BALANCED if can_finetune() else Preset.FAST
