"""How the engine that starts from names does with few labels, and with each of its spreads halved and doubled.

    python -m scripts.fitting.few_labels FOLDER... [--vary]

Each FOLDER is a data set (see data.py). The figure is mention F1, or accuracy, on its rows that were given no label.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sayso.engines.interface import ABSENT
from sayso.engines.zero_shot import fitting
from sayso.engines.zero_shot.trainer import ZeroShotTrainer
from sayso.groups.mentions import SCALE
from sayso.schema import Schema, Task
from sayso.training.calibration import calibrate
from scripts.fitting.data import read_rows

_LABELLED, _DRAWS = (0, 30, 100), 3
_MOST_CHARACTERS = 200_000


class Trial:
    def __init__(self, folder: Path) -> None:
        data = read_rows(folder, 3_000)
        rows = data.rows[: np.searchsorted(np.cumsum([*map(len, data.texts)]), _MOST_CHARACTERS)]
        labels = tuple(
            dict.fromkeys([*SCALE * data.is_review, *sorted({cell for row in rows for cell in row[1:] if cell})])
        )
        self.name, self.task = data.name, Task.REVIEW if data.is_review else Task.MULTI_CLASS
        self.schema = Schema(self.task, labels, tuple(data.header[1:]) * data.is_review)
        self.targets = np.array([[labels.index(cell) if cell else ABSENT for cell in row[1:]] for row in rows])
        self.trainer = ZeroShotTrainer(self.schema, (), [row[0] for row in rows], self.targets, seed=0)
        self.trainer.prepare(lambda _: None)

    def f1(self, labelled: int, draw: int) -> float:
        trainer, taught = self.trainer, np.arange(draw * labelled, (draw + 1) * labelled)
        logits = trainer.fit(taught, lambda _: None).logits_of(trainer.index)[0]
        untaught = ~np.isin(trainer.rows, taught)
        logits = type(logits)(logits.presence[untaught], logits.choice[untaught])
        nothing = type(logits)(logits.presence[:0], logits.choice[:0])
        calibration = calibrate(self.schema, [nothing], self.targets[:0])
        return 100 * calibration.f1(self.task, [logits], self.targets[trainer.rows[untaught]])


def report(name: str, trials: Sequence[Trial]) -> None:
    table = np.array(
        [
            [np.mean([one.f1(count, draw) for draw in range(_DRAWS if count else 1)]) for count in _LABELLED]
            for one in trials
        ]
    )
    print(f"{name:16} {table[:, 1:].mean():.2f} ", *(row.round(1) for row in table), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--vary", action="store_true")
    args = parser.parse_args()
    trials = [Trial(folder) for folder in args.folders]
    print(f"With {_LABELLED} labels:", *(one.name for one in trials))
    report("as they are", trials)
    for name, value in list(fitting.SPREADS.items()) * args.vary:
        for fitting.SPREADS[name] in (value / 2, value * 2):
            report(f"{name} {fitting.SPREADS[name]}", trials)
        fitting.SPREADS[name] = value


if __name__ == "__main__":
    main()
