"""Have a language model label texts and write them to a file, without ever paying twice for an answer."""

import hashlib
import json
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sayso.batch.partial import PartialOutput, partial_output
from sayso.datasets.labels.origin import marked
from sayso.datasets.layout.text_parts import with_evidence_columns
from sayso.datasets.texts import TextRows
from sayso.errors import Message, SaysoError
from sayso.labelling.llm.client import REFUSALS_IN_A_ROW, LanguageModel
from sayso.labelling.llm.prompt import Prompt, RefusedReply
from sayso.labelling.pick import varied
from sayso.predictions.writer import json_lines, write_predictions
from sayso.schema import Example, Finding, Origin, Prediction, Progress
from sayso.text.wording import counted, name_rows

LONGEST_TEXT = 20_000

# A line of the unfinished output: a prediction as JSON, or {"refused": the reason why there is none}.
_Record = dict[str, Any]


@dataclass(frozen=True)
class LabellingResult:
    labelled: int
    findings: tuple[Finding, ...]


def label_texts(
    texts: TextRows,
    prompt: Prompt,
    model: LanguageModel,
    out: Path,
    *,
    count: int,
    source: Sequence[Path] = (),
    restart: bool = False,
    progress: Callable[[Progress], None] | None = None,
    notify: Callable[[str], None],
) -> LabellingResult:
    """Labels `count` varied texts, and goes on with an unfinished run to `out` unless told to `restart`."""
    chosen = sorted(varied(texts, count), key=lambda example: example.row)
    if not chosen:
        raise SaysoError("no-texts", "There is no text to label. Check the file, and {@text_column}.")
    run = {
        "language model": model.name,
        "task, scale or list of categories": _digest([prompt.instructions]),
        "choice of texts": _digest(example.text for example in chosen),
    }
    with partial_output(out, run, force=restart, resume=not restart) as partial:
        records = [json.loads(line) for line in partial.path.read_bytes().splitlines()]
        if records:
            notify(f"Going on after the {counted(len(records), 'text')} of an unfinished run.")
        notify(model.destination(f"{counted(len(chosen) - len(records), 'text')} and your categories"))
        try:
            _ask_the_rest(chosen, records, prompt, model, partial, progress)
        finally:
            if records:
                partial.finish()
        asked = list(zip(chosen, records, strict=True))
        answered = [(example, record) for example, record in asked if "refused" not in record]
        refused = [(example, record["refused"]) for example, record in asked if "refused" in record]
        findings = []
        if answered:
            predictions = [_marked(Prediction.from_dict(record), example, texts) for example, record in answered]
            findings = write_predictions(
                predictions, prompt.schema, out, header=texts.header, text_column=texts.text_column, source=source
            )
    if not answered:
        template = "No reply could be used, after {texts}: {reason}. Check {@llm_model}, or try a more capable model."
        raise SaysoError("llm-unusable", template, texts=counted(len(refused), "text"), reason=refused[0][1])
    return LabellingResult(len(answered), (*findings, *([_refusals_finding(refused)] if refused else [])))


def _ask_the_rest(
    chosen: Sequence[Example],
    records: list[_Record],
    prompt: Prompt,
    model: LanguageModel,
    partial: PartialOutput,
    progress: Callable[[Progress], None] | None,
) -> None:
    """Refusals are held back until a good reply follows, so that a resumed run asks about those texts again."""
    started, rest, resumed_at = time.monotonic(), chosen[len(records) :], len(records)
    held: list[_Record] = []
    for asked, example in enumerate(rest, 1):
        held.append(record := _record(example, prompt, model))
        is_refused = "refused" in record and len(example.text) <= LONGEST_TEXT
        is_failing = is_refused and len(held) == REFUSALS_IN_A_ROW
        # If the texts that stopped the last run fail again they are left out, or no run could get past them.
        if is_failing and not 0 < resumed_at == len(records):
            template = (
                "{count} replies in a row could not be used: {reason}. Check {@llm_model}, or try a better model."
            )
            raise SaysoError("llm-unusable", template, count=len(held), reason=record["refused"])
        if is_failing or not is_refused or asked == len(rest):
            partial.append(json_lines(held), len(held))
            records += held
            held = []
        if progress:
            seconds_left = (time.monotonic() - started) / asked * (len(rest) - asked)
            progress(Progress("Labelling", (resumed_at + asked) / len(chosen), seconds_left))


def _record(example: Example, prompt: Prompt, model: LanguageModel) -> _Record:
    if len(example.text) > LONGEST_TEXT:
        return {"refused": f"the text has over {LONGEST_TEXT:,} characters, and was not sent"}
    try:
        answers = prompt.read_reply(model.reply(prompt.instructions, example.text, prompt.reply_format), example.text)
    except RefusedReply as refusal:
        return {"refused": str(refusal)}
    return Prediction(example.row, example.text, answers).to_dict()


def _marked(prediction: Prediction, example: Example, texts: TextRows) -> Prediction:
    prediction = replace(prediction, row=example.row, columns=example.columns)
    return marked(with_evidence_columns(prediction, texts.joined_from), Origin.MODEL)


def _refusals_finding(refused: Sequence[tuple[Example, str]]) -> Finding:
    message = Message(
        "Left out {texts} ({rows}) for want of a usable reply. With the first, {reason}. Label them yourself.",
        texts=counted(len(refused), "text"),
        rows=name_rows(example.line for example, _ in refused),
        reason=refused[0][1],
    )
    return Finding("llm-refused", "warning", message, tuple(example.row for example, _ in refused))


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256(json.dumps(list(parts)).encode()).hexdigest()
