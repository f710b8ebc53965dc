import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sayso.engines.arrays import read_array
from sayso.engines.interface import Engine
from sayso.engines.ngram.engine import NgramEngine
from sayso.engines.passages import Passages
from sayso.errors import SaysoError
from sayso.model.calibration import Calibration
from sayso.model.folder import REPORT, damaged, read_folder, write_folder
from sayso.model.predictor import Predictor
from sayso.model.seen import SeenTexts
from sayso.schema import MAX_TEXT_LENGTH, Prediction, Schema
from sayso.text.scripts import script_of

if TYPE_CHECKING:
    from sayso.metrics.evaluation import Evaluation

SEEN_TEXTS = "seen-texts.npy"


class Model:
    """A trained model. Get one from `sayso.train` or `sayso.load`. Threads may share it."""

    def __init__(self, info: Mapping[str, Any], files: Mapping[str, bytes], predictor: Predictor) -> None:
        self.info = info
        self.schema = predictor.schema
        self._files = files
        self._predictor = predictor
        self._seen = SeenTexts(read_array(files[SEEN_TEXTS], np.int64))
        self._scripts = set(info["scripts"])
        self._label_counts = {(category, label): int(count) for category, label, count in info["label_counts"]}
        self._training_rows = int(info["rows"]["train"]) + int(info["rows"]["validation"])

    def __repr__(self) -> str:
        return f"<sayso.Model: {self.schema.task}, {self.info['preset']}>"

    @property
    def metrics(self) -> dict[str, Any]:
        """The figures measured in training, as `sayso evaluate --json` prints them."""
        return self.info["metrics"]

    def predict(
        self, texts: Iterable[str], *, scores: bool = False, review_below: float | None = None
    ) -> list[Prediction]:
        """One prediction for each text, in order.

        `scores` adds every label's probability. `review_below` marks the texts with an answer less sure than that.
        """
        if review_below is not None and not 0 <= review_below <= 1:
            raise SaysoError(f"The confidence to review below is {review_below}. Give one from 0 to 1, such as 0.8.")
        return self._predictor.predict(_checked_texts(texts), scores, review_below)

    def evaluate(self, data: Any, **reading: Any) -> "Evaluation":
        """Score the model on labelled texts: a path, a DataFrame or records. Keywords are those of `sayso.check`."""
        from sayso.datasets.dataset import Dataset
        from sayso.datasets.reader import read_dataset
        from sayso.metrics.evaluation import evaluate_predictions
        from sayso.model.keywords import read_options

        dataset = data if isinstance(data, Dataset) else read_dataset(data, read_options(reading), like=self.schema)
        texts = [example.text for example in dataset.examples]
        return evaluate_predictions(
            self.schema,
            dataset.examples,
            self.predict(texts),
            source="test",
            overlap=sum(map(self.has_seen, texts)),
            training_counts=self._label_counts,
            training_rows=self._training_rows,
        )

    def has_seen(self, text: str) -> bool:
        """Whether the model learnt from this text, whatever its case and spacing."""
        return text in self._seen

    def warnings(self, texts: Iterable[str]) -> list[str]:
        """Reasons to distrust the answers for these texts."""
        strange = set(map(script_of, texts)) - {None, *self._scripts}
        return [
            f"Some texts are in the {script} script, which the training texts were not. Do not rely on their "
            "answers; add labelled texts like them and train again."
            for script in sorted(map(str, strange))
        ]

    def with_report(self, html: str) -> "Model":
        return Model(self.info, {**self._files, REPORT: html.encode(errors="replace")}, self._predictor)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the model's folder, with its report. `force` replaces a model that is already there."""
        write_folder(Path(path), self.info, self._files, force)


def load_model(path: str | os.PathLike[str], *, threads: int | None = None) -> Model:
    folder = Path(path)
    try:
        info, files = read_folder(folder)
        schema = Schema.from_dict(info["schema"])
        engines = [_load_engine(name, schema, files, threads) for name in info["engines"]]
        predictor = Predictor(schema, engines, Passages(**info["passages"]), Calibration.from_dict(info["calibration"]))
        model = Model(info, files, predictor)
        _try_out(model)
    except SaysoError:
        raise
    except OSError as error:
        raise SaysoError(f"Cannot read the model in {folder}: {error.strerror}.") from error
    except Exception as error:  # ONNX Runtime and tokenizers raise nothing more exact
        raise damaged(folder, f"its files do not fit together ({type(error).__name__}: {error!s:.200})") from error
    return model


def _load_engine(name: str, schema: Schema, files: Mapping[str, bytes], threads: int | None) -> Engine:
    if name == "ngram":
        return NgramEngine.from_files(schema, files)
    from sayso.engines.encoder.engine import EncoderEngine

    return EncoderEngine(schema, files, threads)


def _try_out(model: Model) -> None:
    """Use the model once, so that a fault shows now and not in the middle of a job."""
    schema, counts = model.schema, model._label_counts
    names = [*schema.labels, *schema.categories, schema.label_column, model.info["preset"]]
    if not all(isinstance(name, str) for name in names):
        raise ValueError("a name is no text")
    if not all(0 < count <= model._training_rows for count in counts.values()):
        raise ValueError("the counts of its labels do not fit its rows")
    if model.metrics["task"] != schema.task or not 0 <= model.metrics["headline"]["value"] <= 1:
        raise ValueError("the figures are not those of its task")
    [prediction] = model.predict(["a"], scores=True)
    json.dumps([prediction.to_dict(), model.info], allow_nan=False)


def _checked_texts(texts: Iterable[str]) -> Sequence[str]:
    if isinstance(texts, str | bytes | Mapping) or hasattr(texts, "columns") or not isinstance(texts, Iterable):
        raise SaysoError(f"predict takes a list of texts, not a {type(texts).__name__}. Try predict([text]).")
    texts = list(texts)
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise SaysoError(f"Text {index} is {text!r:.40}, not a string. Give '' for a missing text.")
        if len(text) > MAX_TEXT_LENGTH:
            raise SaysoError(
                f"Text {index} has {len(text):,} characters, over the limit of {MAX_TEXT_LENGTH:,}. Split it."
            )
    return texts
