"""The stand-alone page that says how good a model is."""

from sayso.report import confusion, fragments, verdicts, wording
from sayso.report.evidence import highlighted
from sayso.report.rendering import render
from sayso.text.masking import masked
from sayso.training.summary import ModelSummary

# A map or a table for each of hundreds of categories or labels would make the page huge, and nobody would read them.
_PARTS_SHOWN = 40

# Every quoted text stands between these two. Users' text is escaped, so it cannot hold them.
_QUOTES_START = "<!-- quotes -->"
_QUOTES_END = "<!-- /quotes -->"


def model_report(summary: ModelSummary) -> str:
    page = render(
        "model_report.html" if summary.evaluation else "unmeasured_report.html",
        summary=summary,
        metrics=summary.evaluation,
        crossed=summary.cross_validated,
        parts_shown=_PARTS_SHOWN,
        fragments=fragments,
        confusion=confusion,
        verdicts=verdicts,
        wording=wording,
        highlighted=highlighted,
        masked=masked,
    )
    return str(page)


def without_quotes(report: str) -> str:
    """A model report with none of the users' texts left in it."""
    before, _, rest = report.partition(_QUOTES_START)
    return before + rest.partition(_QUOTES_END)[2]
