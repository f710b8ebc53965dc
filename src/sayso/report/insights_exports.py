"""Moved."""

from sayso.report.insights.exports import export as export
