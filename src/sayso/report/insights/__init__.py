"""The insights as a page, charts and a workbook."""

from sayso.report.insights.fragment import *  # noqa: F403
