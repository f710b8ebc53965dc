"""A raw export as what each customer wrote, whichever columns that is in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sayso.datasets.findings import rows_finding
from sayso.datasets.layout.loaded import is_total
from sayso.datasets.layout.review_parts import toned_columns
from sayso.datasets.layout.text_column import columns_of, feedback_columns
from sayso.datasets.layout.text_parts import BETWEEN_HEADINGS, BETWEEN_PARTS
from sayso.datasets.sources import FileLine, open_source
from sayso.errors import Message, SaysoError
from sayso.schema import MAX_TEXT_LENGTH, Example, Finding, Schema
from sayso.tables.cells import take_sample, too_long
from sayso.tables.options import ReadOptions
from sayso.tables.values import has_no_text
from sayso.text.sentiment_words import Tone
from sayso.text.set_aside import is_non_answer
from sayso.text.wording import listed, quoted

TonedSpan = tuple[int, int, Tone]


@dataclass(frozen=True)
class Feedback:
    rows: list[Example]  # every data row, in order. One with a rating alone has an empty text
    text_columns: tuple[str, ...]
    tones: dict[int, tuple[TonedSpan, ...]]  # by position: what came from a "liked" or a "disliked" column
    findings: tuple[Finding, ...]


def read_feedback(
    source: Any, options: ReadOptions, like: Schema | None = None, *, name: str | None = None
) -> Feedback:
    """`like` is the schema of the model that will read the texts. It gets the columns that it learnt from."""
    with open_source(source, options, like=like, name=name) as table:
        rows = list(table.rows)
    if not rows:
        raise SaysoError("no-rows", "{name} has no rows of data. It needs a column of texts.", name=table.name)
    # The first rows of an export may all be ratings alone.
    columns = columns_of(table, take_sample(iter(rows[:: 1 + len(rows) // 1000])), options)
    parts, toned = feedback_columns(table, columns, options, like), toned_columns(columns)
    examples, tones = [], {}
    for position, row in enumerate(rows):
        cells = dict(zip(table.header, row.cells, strict=True))
        text, spans = _joined({part: cells[part] for part in parts}, toned)
        if len(text) > MAX_TEXT_LENGTH:
            raise too_long(table.name, row.line)
        absent = row.line.absent if isinstance(row.line, FileLine) else ()
        for heading in (*parts, BETWEEN_HEADINGS.join(parts), *absent):
            cells.pop(heading, None)
        examples.append(Example(text, row=position, line=row.line, columns=cells))
        if spans:
            tones[position] = spans
    findings = list(table.findings)
    if len(rows) > 2 and is_total(rows[-1]):
        findings.append(rows_finding("total-row", "Left out {rows} of totals.", [examples.pop()]))
    if len(parts) > 1 and parts != table.text_columns:
        message = Message(
            "Read {columns} as one text. To read others, use {@text_column}.", columns=listed(map(quoted, parts))
        )
        findings.append(Finding("joined-columns", "notice", message))
    return Feedback(examples, parts, tones, tuple(findings))


def _joined(cells: Mapping[str, str], toned: Mapping[str, Tone]) -> tuple[str, tuple[TonedSpan, ...]]:
    may_be_placeholders = len(cells) > 1 or not toned.keys().isdisjoint(cells)
    said = [
        (heading, cell)
        for heading, cell in cells.items()
        if not has_no_text(cell) and not (may_be_placeholders and is_non_answer(cell))
    ]
    # Some sites make a title of the review's first words.
    if len(said) > 1 and said[0][0] not in toned and said[1][1].startswith(said[0][1].rstrip(".… ")):
        del said[0]
    spans, start = [], 0
    for heading, cell in said:
        if heading in toned:
            spans.append((start, start + len(cell), toned[heading]))
        start += len(cell) + len(BETWEEN_PARTS)
    return BETWEEN_PARTS.join(str(cell) for _, cell in said), tuple(spans)
