"""Results as DataFrames, and as HTML in a notebook. pandas is imported only when a frame is asked for."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from sayso.errors import SaysoError
from sayso.text.masking import masked

if TYPE_CHECKING:
    from pandas import DataFrame

ROWS_SHOWN = 30


class Tabular:
    """A result that is at heart a table. Its first column names its rows."""

    def _table(self) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        """The header and the rows."""
        raise NotImplementedError

    def _summary(self) -> Sequence[str]:
        """The sentences above the table."""
        raise NotImplementedError

    def to_frame(self) -> "DataFrame":
        """The result's table as a pandas DataFrame."""
        header, rows = self._table()
        return data_frame(rows, header).set_index(header[0])

    def _repr_html_(self) -> str:
        header, rows = self._table()
        return html_table(
            self._summary(), header, ([_cell(one) for one in row] for row in rows[:ROWS_SHOWN]), len(rows)
        )


def data_frame(rows: Iterable[Sequence[Any] | Mapping[str, Any]], header: Sequence[str] | None = None) -> "DataFrame":
    try:
        import pandas
    except ImportError as error:
        raise SaysoError("extra-missing", "A DataFrame needs pandas: run pip install pandas.") from error
    return pandas.DataFrame(list(rows), columns=header)


def html_table(summary: Iterable[str], header: Sequence[str], rows: Iterable[Sequence[str]], total: int) -> str:
    """The cells of `rows` are HTML already."""
    head = "".join(f'<th style="text-align: left">{escape(heading)}</th>' for heading in header)
    body = ["".join(f'<td style="text-align: left">{cell}</td>' for cell in row) for row in rows]
    parts = [f"<p>{escape(sentence)}</p>" for sentence in summary]
    if body:
        parts.append(f"<table><thead><tr>{head}</tr></thead><tbody><tr>{'</tr><tr>'.join(body)}</tr></tbody></table>")
    if total > len(body):
        parts.append(f"<p>… and {total - len(body):,} more. <code>to_frame()</code> has them all.</p>")
    # Without these classes, a notebook takes what stands between two prices in dollars for a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def framed_page(page: str, title: str) -> str:
    """A whole page in a frame, which keeps its styles and its script apart from the notebook's."""
    # Otherwise a link to a part of the page would load the notebook's own address in the frame.
    page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    return (
        f'<iframe title="{escape(title)}" sandbox="allow-scripts allow-downloads" srcdoc="{escape(page)}" '
        'style="width: 100%; height: 40rem; border: 1px solid #ddd"></iframe>'
    )


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list | tuple):
        return " · ".join(map(_cell, value))
    return "" if value is None else escape(masked(str(value)))
