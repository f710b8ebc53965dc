import json
import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from sayso.display import framed_page
from sayso.engines.arrays import read_array
from sayso.engines.registry import load_engine
from sayso.errors import SaysoError
from sayso.metrics.evaluation import Evaluation, evaluate_predictions, labelled_by_people
from sayso.model.folder import HELD_OUT, NOVELTY_REFERENCES, REPORT, SEEN_TEXTS, damaged, read_folder, write_folder
from sayso.model.held_out import HeldOut
from sayso.model.keywords import ReadingKeywords, read_options
from sayso.model.manifest import Manifest
from sayso.model.novelty import NoveltyDetector
from sayso.model.predictor import Predictor
from sayso.model.seen import SeenTexts
from sayso.predictions.frames import PredictionList
from sayso.schema import MAX_TEXT_LENGTH
from sayso.serialization import from_json, to_json
from sayso.text.scripts import script_of

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, kw_only=True, repr=False)
class UnseenEvaluation(Evaluation):
    """An evaluation that passed over the rows that the model learnt from."""

    left_out: int

    def _summary(self) -> Sequence[str]:
        told = [f"Rows that the model learnt from were left out: {self.left_out:,}."] if self.left_out else []
        return [*super()._summary(), *told]


class Model:
    """A trained model. Get one from `sayso.train` or `sayso.load`. Threads may share it."""

    def __init__(self, manifest: Manifest, files: Mapping[str, bytes], predictor: Predictor) -> None:
        self.manifest, self.schema = manifest, manifest.schema
        self.label_counts = {(category, label): count for category, label, count in manifest.label_counts}
        self._files, self._predictor = files, predictor
        self._seen = SeenTexts(read_array(files[SEEN_TEXTS], np.int64))
        self.held_out = HeldOut.from_bytes(self.schema, files[HELD_OUT]) if HELD_OUT in files else None

    def __repr__(self) -> str:
        return f"<sayso.Model: {self.schema.task}, {self.manifest.preset}>"

    def _repr_html_(self) -> str | None:
        report = self._files.get(REPORT)
        return framed_page(report.decode(errors="replace"), "Model report") if report else None

    @cached_property
    def info(self) -> dict[str, Any]:
        """The manifest, as model.json has it."""
        return to_json(self.manifest)

    @cached_property
    def _checksum(self) -> str:
        """It starts with a letter, so that no spreadsheet takes it for a number."""
        sums = [zlib.crc32(content) for name, content in sorted(self._files.items()) if name != REPORT]
        return f"m{zlib.crc32(ascii((sums, self.schema.topics)).encode()):08x}"

    @property
    def metrics(self) -> Any:
        """The figures measured in training, as `sayso evaluate --json` prints them. None if not yet measured."""
        return self.info["metrics"]

    def predict(
        self, texts: Iterable[str], *, scores: bool = False, review_below: float | None = None
    ) -> PredictionList:
        """One prediction for each text, in order.

        `scores` adds every label's probability. `review_below` marks the texts with an answer less sure than that.
        """
        if review_below is not None and not 0 <= review_below <= 1:
            raise SaysoError("bad-option", "{@review_below} is {given}. Give 0 to 1, such as 0.8.", given=review_below)
        said = self._predictor.predict(_checked_texts(texts), scores, review_below)
        return PredictionList([replace(one, model=self._checksum) for one in said], self.schema)

    def predict_frame(
        self,
        frame: "DataFrame",
        text_column: str | Sequence[str] | None = None,
        *,
        scores: bool = False,
        review_below: float | None = None,
    ) -> "DataFrame":
        """A copy of the frame, with its index, and with `predicted:`, `confidence:` and `evidence:` columns added."""
        from sayso.model.frames import with_predictions

        predict = partial(self.predict, scores=scores, review_below=review_below)
        marks = review_below is not None
        return with_predictions(frame, self.schema, predict, text_column, scores=scores, needs_review=marks)

    def evaluate(self, data: Any, **reading: Unpack[ReadingKeywords]) -> UnseenEvaluation:
        """Score the model on the labelled texts that it did not learn from. Arguments are those of `sayso.check`."""
        from sayso.datasets.dataset import Dataset
        from sayso.datasets.reader import read_dataset

        dataset = data if isinstance(data, Dataset) else read_dataset(data, read_options(reading), like=self.schema)
        labelled = labelled_by_people(dataset.examples)
        examples = [example for example in labelled if not self.has_seen(example.text)]
        if not examples:
            problem = "The model learnt from every one of these texts, so they cannot judge it. Give other texts."
            raise SaysoError("all-texts-seen", problem)
        evaluation = evaluate_predictions(
            self.schema,
            examples,
            self.predict([example.text for example in examples]),
            source="test",
            training_counts=self.label_counts,
            training_rows=self.manifest.rows.learnt,
        )
        return UnseenEvaluation(**vars(evaluation), left_out=len(labelled) - len(examples))

    def has_seen(self, text: str) -> bool:
        """Whether the model learnt from this text, whatever its case and spacing."""
        return text in self._seen

    def warnings(self, texts: Iterable[str]) -> list[str]:
        """Reasons to distrust the answers for these texts."""
        strange = set(map(script_of, texts)) - {None, *self.manifest.scripts}
        return [
            f"Some texts are in the {script} script, which the training texts were not. Do not rely on their "
            "answers; add labelled texts like them and train again."
            for script in sorted(map(str, strange))
        ]

    def with_report(self, html: str) -> "Model":
        return Model(self.manifest, {**self._files, REPORT: html.encode(errors="replace")}, self._predictor)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the model's folder, with its report. `force` replaces a model that is already there."""
        write_folder(Path(path), self.info, self._files, force)


def load_model(path: str | os.PathLike[str], *, threads: int | None = None) -> Model:
    folder = Path(path)
    try:
        info, files = read_folder(folder)
        manifest = from_json(Manifest, info)
        engines = [load_engine(name, manifest.schema, files, threads) for name in manifest.engines]
        by_name = next((at for at, name in enumerate(manifest.engines) if name in ("prototype", "zero-shot")), -1)
        stored = files.get(NOVELTY_REFERENCES)
        references = None if stored is None else read_array(stored, np.float16, (-1, len(manifest.schema.labels)))
        predictor = Predictor(
            manifest.schema,
            engines,
            manifest.passages,
            manifest.calibration,
            manifest.untaught,
            by_name,
            NoveltyDetector(manifest.novelty, references) if manifest.novelty else None,
        )
        model = Model(manifest, files, predictor)
        # One prediction, so that a fault shows now and not in the middle of a job.
        json.dumps([model.predict(["a"], scores=True)[0].to_dict(), model.info], allow_nan=False)
    except SaysoError:
        raise
    except OSError as error:
        raise SaysoError(
            "unreadable-model", "Cannot read the model in {folder}: {reason}.", folder=folder, reason=error.strerror
        ) from error
    except Exception as error:  # ONNX Runtime and tokenizers raise nothing more exact
        raise damaged(folder, f"its files do not fit together ({type(error).__name__}: {error!s:.200})") from error
    return model


def pack_model(model: Model) -> dict[str, bytes]:
    """The files of its folder, to send to another process. An encoder's running session cannot be pickled."""
    with TemporaryDirectory() as folder:
        model.save(folder)
        return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def unpack_model(files: Mapping[str, bytes], *, threads: int | None = None) -> Model:
    with TemporaryDirectory(prefix="sayso-model-") as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return load_model(folder, threads=threads)


def _checked_texts(texts: Iterable[str]) -> Sequence[str]:
    if isinstance(texts, str | bytes | Mapping) or hasattr(texts, "columns") or not isinstance(texts, Iterable):
        template = "predict takes a list of texts, not a {kind}. Try predict([text])."
        raise SaysoError("not-texts", template, kind=type(texts).__name__)
    texts = list(texts)
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            template = "Text {index} is {found}, not a string. Give '' for a missing text."
            raise SaysoError("not-texts", template, index=index, found=f"{text!r:.40}")
        if len(text) > MAX_TEXT_LENGTH:
            template = "Text {index} has {length:,} characters, over the limit of {limit:,}. Split it."
            raise SaysoError("text-too-long", template, index=index, length=len(text), limit=MAX_TEXT_LENGTH)
    return texts
