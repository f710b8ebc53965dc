"""Run a model over an input of any size, to a stream or to a file."""

import hashlib
import json
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sayso.batch.batches import Batch, BatchSource
from sayso.batch.files import Files, Survey
from sayso.batch.labelling import LabelledBatch, Request
from sayso.batch.local import label_here
from sayso.batch.partial import PartialOutput, can_resume, partial_output
from sayso.batch.remote import label_on_ray
from sayso.errors import Message, SaysoError
from sayso.model.folder import MANIFEST
from sayso.model.model import Model, load_model
from sayso.predictions.writer import SUFFIXES, Sheet
from sayso.schema import Prediction, Progress
from sayso.tables import export
from sayso.tables.options import ReadOptions
from sayso.tables.parquet import Originals
from sayso.version import __version__

# Files can be read again. Batches, from a pipe or the command line, come only once.
Source = BatchSource | Iterator[Batch]

_SECONDS_TO_ESTIMATE = 10  # before that, starting up would dominate the time left
_BARE_TEXTS = Survey(0, ("text",), "text", 0)


def predict_file(
    model: Path, source: Path, out: Path, options: ReadOptions, *, force: bool, name: str, **run: Any
) -> int:
    """Label a file that messages call `name`, and return the number of rows. `run` are the fields of a Run."""
    return Run(model, Request(), **run).to_file(Files.at(source, options, name), out, force=force)


@dataclass(frozen=True)
class Run:
    folder: Path
    request: Request
    ray: str | None = None
    progress: Callable[[Progress], None] | None = None  # raise from it to stop the run
    notify: Callable[[str], None] | None = None

    @cached_property
    def model(self) -> Model:
        return load_model(self.folder)

    def predictions(self, source: Source) -> Iterator[Prediction]:
        source = self._for_model(source)
        with closing(self._labelled(source, replace(self.request, suffix=None), 0, None)) as results:
            for labelled in results:
                yield from labelled.content

    def to_stream(self, source: Source, write: Callable[[bytes], None]) -> None:
        source = self._for_model(source)
        total = source.survey().rows if isinstance(source, Files) and (self.progress or self.ray) else None
        with closing(self._labelled(source, self.request, 0, total)) as results:
            for labelled in results:
                write(labelled.content)

    def to_file(self, source: Source, out: Path, *, force: bool = False, resume: bool = False) -> int:
        suffix = export.checked_suffix(out, SUFFIXES)
        if resume and not isinstance(source, Files):
            message = "{@resume} needs a file or a folder as input, to check that it is unchanged."
            raise SaysoError("bad-option", message)
        inputs = source.files.given if isinstance(source, Files) else ()
        export.check_destination(out, inputs, force=force)
        source = self._for_model(source)
        files = source if isinstance(source, Files) else None
        survey = files.survey() if files else _BARE_TEXTS
        request = replace(self.request, suffix=suffix)
        if suffix != ".jsonl":
            # One answer shows what this model says of a text, and so which columns are needed.
            [sample] = self.model.predict(["a"], scores=request.scores, review_below=request.review_below)
            sheet = Sheet.like(sample, self.model.schema, survey.header, survey.text_column)
            self._check_sheet(sheet, survey, suffix)
            request = replace(request, sheet=sheet)

        with partial_output(out, self._identity(files) if files else None, force=force, resume=resume) as partial:
            if resume:
                self._say(f"Resuming after {partial.rows:,} of {survey.rows:,} rows.")
            try:
                self._fill(partial, source, request, survey.rows if files else None)
                export.check_destination(out, inputs, force=force)  # hours may have passed
                self._publish(partial.path, request, out, files)
            except BaseException:
                if can_resume(out):
                    message = "The work so far is in {folder}. Repeat the command with {@resume}."
                    self._say(Message(message, folder=partial.path.parent))
                raise
        return partial.rows

    def _for_model(self, source: Source) -> Source:
        return replace(source, like=self.model.schema) if isinstance(source, Files) else source

    def _fill(self, partial: PartialOutput, source: Source, request: Request, total: int | None) -> None:
        if request.sheet and request.suffix == ".csv" and not partial.rows:
            partial.append(export.csv_header(request.sheet.header), rows=0)
        with closing(self._labelled(source, request, partial.rows, total)) as results:
            for labelled in results:
                partial.append(labelled.content, labelled.rows)
        partial.finish()

    def _labelled(
        self, source: Source, request: Request, skip: int, total: int | None
    ) -> Generator[LabelledBatch, None, None]:
        done, started = skip, time.monotonic()
        warned: set[str] = set()
        with closing(self._start(source, request, skip)) as results:
            for labelled in results:
                self._say(*(warning for warning in labelled.warnings if warning not in warned))
                warned.update(labelled.warnings)
                yield labelled
                done += labelled.rows
                if self.progress and total and labelled.rows:
                    spent = time.monotonic() - started
                    seconds_left = spent / (done - skip) * (total - done) if spent > _SECONDS_TO_ESTIMATE else None
                    self.progress(Progress("Labelling", min(done / total, 1), seconds_left))
        if total is not None and done != total:
            message = "The input changed during the run, from {total:,} rows to {done:,}. Start again."
            raise SaysoError("input-changed", message, total=total, done=done)

    def _start(self, source: Source, request: Request, skip: int) -> Generator[LabelledBatch, None, None]:
        model = self.model  # a damaged folder is refused here, and not once by each worker
        if self.ray and isinstance(source, Iterator):
            raise SaysoError("bad-option", "{@ray} needs a file or a folder of files. Save the texts in one.")
        batches = source if isinstance(source, Iterator) else source.batches(skip)
        if self.ray:
            return label_on_ray(self.ray, self.folder, request, batches)
        return label_here(model, self.folder, request, batches)

    def _identity(self, files: Files) -> dict[str, str]:
        return {
            "input": files.fingerprint(),
            "model": hashlib.sha256((self.folder / MANIFEST).read_bytes()).hexdigest(),  # it has the checksums
            "choice of scores": str(self.request.scores),
            "confidence to review below": str(self.request.review_below),
            "set of reading options": json.dumps(vars(files.options)),
            "version of sayso": __version__,
        }

    def _check_sheet(self, sheet: Sheet, survey: Survey, suffix: str) -> None:
        if suffix == ".xlsx":
            export.check_sheet_size(survey.rows, len(sheet.header))
        elif suffix == ".csv" and (survey.rows >= export.EXCEL_ROWS or survey.longest_text > export.EXCEL_CELL_LENGTH):
            self._say(
                "The output will be whole, but has more rows or longer cells than Excel opens. Do not save it there."
            )
        if replaced := [column for column in survey.header if column in sheet.added_columns]:
            self._say(f"The new predictions take the place of the input's {', '.join(replaced)}.")

    def _publish(self, rows: Path, request: Request, out: Path, files: Files | None) -> None:
        if (sheet := request.sheet) and request.suffix != ".csv":
            originals = Originals(files.files, sheet.repeated_columns) if files else None
            with rows.open("rb") as lines:
                cells = (list(map(export.cell_from_json, json.loads(line))) for line in lines)
                findings = export.write_table(out, sheet.header, cells, originals)
            self._say(*(finding.message for finding in findings))
        else:
            export.put_in_place(rows, out)

    def _say(self, *messages: str) -> None:
        if self.notify:
            for message in messages:
                self.notify(message)
