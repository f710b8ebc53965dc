"""A text in several columns, such as a title and a body. The table gains one more column that joins them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sayso.errors import Message
from sayso.schema import Evidence, Finding, Prediction, Schema, text_key
from sayso.tables.cells import TableRow, within_limits
from sayso.tables.column_roles import EVIDENCE_IN
from sayso.tables.options import ReadOptions
from sayso.tables.table import Table
from sayso.tables.values import has_no_text
from sayso.text.wording import listed, quoted

BETWEEN_HEADINGS = " + "
BETWEEN_PARTS = "\n"


def with_joined_text(table: Table, options: ReadOptions, like: Schema | None) -> Table:
    parts = _parts(table, options, like)
    if len(parts) < 2:
        return replace(table, text_columns=parts or table.text_columns)
    heading = BETWEEN_HEADINGS.join(parts)
    header = table.header if heading in table.header else (*table.header, heading)
    places, place = [header.index(part) for part in parts], header.index(heading)

    def rows() -> Iterator[TableRow]:
        for row in table.rows:
            text = BETWEEN_PARTS.join(row.cells[at] for at in places if not has_no_text(row.cells[at]))
            yield TableRow(row.line, [*row.cells[:place], text, *row.cells[place + 1 :]])

    return replace(table, header=header, rows=within_limits(rows(), table.name), text_columns=parts)


def with_evidence_columns(prediction: Prediction, parts: Sequence[str]) -> Prediction:
    """Says which column each phrase is from. One that runs over two is cut in two."""
    if not parts:
        return prediction
    bounds, start = {}, 0
    for part in parts:
        if not has_no_text(cell := prediction.columns[part]):
            bounds[part] = (start, start + len(cell))
            start += len(cell) + len(BETWEEN_PARTS)

    def located(spans: Sequence[Evidence]) -> Iterator[Evidence]:
        for span in spans:
            for part, (first, last) in bounds.items():
                if (start := max(span.start, first)) < (end := min(span.end, last)):
                    yield Evidence(start, end, prediction.text[start:end], part)

    answers = tuple(replace(answer, evidence=tuple(located(answer.evidence))) for answer in prediction.labels)
    return replace(prediction, labels=answers)


def _parts(table: Table, options: ReadOptions, like: Schema | None) -> tuple[str, ...]:
    """Those that the user names, those that the model learnt from, or those that `predict` joined for this file."""
    if options.text_columns:
        return tuple(dict.fromkeys(map(table.find, options.text_columns))) if len(options.text_columns) > 1 else ()
    by_key = {text_key(heading): heading for heading in table.header}
    if like and like.text_columns:
        if missing := [part for part in like.text_columns if text_key(part) not in by_key]:
            template = "The model learnt from texts with {columns} too, which {name} lacks. It may do less well."
            message = Message(template, columns=listed(map(quoted, missing)), name=table.name)
            table.findings.append(Finding("missing-text-columns", "warning", message))
        return tuple(by_key[key] for key in map(text_key, like.text_columns) if key in by_key)
    if not any(heading.startswith(EVIDENCE_IN) for heading in table.header):
        return ()
    joined = (tuple(heading.split(BETWEEN_HEADINGS)) for heading in table.header)
    return next((parts for parts in joined if len(parts) > 1 and set(parts) <= set(table.header)), ())
