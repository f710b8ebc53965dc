"""The insights' tables as a workbook, and their charts as pictures."""

import io
import re
from collections.abc import Callable
from functools import partial

from sayso.analysis.insights import Insights
from sayso.analysis.records import tables
from sayso.errors import SaysoError
from sayso.groups.checks import Kind
from sayso.report.insights import charts
from sayso.text.masking import masked

WORKBOOK = "insights.xlsx"
_WORKBOOK_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_SHARE_KEY = re.compile(r"(share|(?<!net_)estimate|difference)(_low|_high)?$|^(low|high)$")
_WIDTHS = {"topic": 24, "segment": 24, "phrase": 28, "when": 22, "quotes": 90, "message": 90}
_WIDTHS |= {"sentence": 140, "name": 44, "examples": 90}


def export(insights: Insights, file_name: str) -> tuple[bytes, str]:
    """A file that the page offers for download, and its media type."""
    if file_name == WORKBOOK:
        return workbook(insights), _WORKBOOK_TYPE
    drawers = pictures(insights)
    if file_name not in drawers:
        raise SaysoError("no-file", "There is no '{name}', only {files}.", name=file_name, files=", ".join(drawers))
    return drawers[file_name]().encode(errors="replace"), "image/svg+xml"


def pictures(insights: Insights) -> dict[str, Callable[[], str]]:
    """What draws each SVG file, by its name."""
    drawers: dict[str, Callable[[], str]] = {"topics.svg": partial(charts.topics_picture, insights)}
    if insights.ranked(Kind.COMPLAINT):
        drawers["issues.svg"] = partial(charts.issues_picture, insights)
    if insights.problems:
        drawers["problems.svg"] = partial(charts.problems_picture, insights)
    trends = {f"problem-{rank}.svg": problem.trend for rank, problem in enumerate(insights.problems, 1)}
    trends |= {f"trend-{number}.svg": trend for number, trend in enumerate(insights.trends, 1)}
    drawers |= {name: partial(charts.trend_chart, insights, trend) for name, trend in trends.items() if trend}
    if insights.ratings and insights.ratings.gaps:
        drawers["ratings.svg"] = partial(charts.ratings_picture, insights.ratings)
    if insights.ratings and insights.ratings.trend:
        drawers["rating-trend.svg"] = partial(charts.rating_chart, insights)
    return drawers


def workbook(insights: Insights) -> bytes:
    """A sheet for each table that has rows."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True})
        share, decimal = book.add_format({"num_format": "0.0%"}), book.add_format({"num_format": "0.000"})
        for name, records in tables(insights, to_pass_on=True).items():
            if not records:
                continue
            sheet = book.add_worksheet(name.replace("_", " ").capitalize())
            sheet.freeze_panes(1, 0)
            keys = [key for key in records[0] if key != "keywords"]  # a lone word of an address cannot be masked
            sheet.autofilter(0, 0, len(records), len(keys) - 1)
            for column, key in enumerate(keys):
                sheet.set_column(column, column, _WIDTHS.get(key, max(len(key) + 4, 12)))
                sheet.write_string(0, column, key.replace("_", " ").capitalize(), bold)
                for row, value in enumerate((record[key] for record in records), 1):
                    # Only write_string keeps a text that looks like a formula or a link as text.
                    if isinstance(value, list):
                        sheet.write_string(row, column, _storable("\n".join(value)), wrapped)
                    elif isinstance(value, str):
                        sheet.write_string(row, column, _storable(value))
                    elif isinstance(value, float):
                        sheet.write_number(row, column, value, share if _SHARE_KEY.search(key) else decimal)
                    elif value is not None:
                        sheet.write(row, column, value)
    return file.getvalue()


def _storable(text: str) -> str:
    """JSON can hold half of a surrogate pair, and XML cannot."""
    return masked(text).encode(errors="replace").decode()
