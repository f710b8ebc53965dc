"""Count the texts that say what a question says."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sayso.analysis.collection.corpus import InsightOptions
from sayso.analysis.insights import Insights, find_insights
from sayso.analysis.problems.issues import with_issues
from sayso.api.collection import read_texts_alone
from sayso.api.grouping import Guidance, answer_questions, check_questions
from sayso.api.pipeline import Run
from sayso.schema import Progress
from sayso.tables.options import ReadOptions


def ask(
    data: Any,
    questions: Sequence[str],
    reading: ReadOptions,
    meanings: InsightOptions,
    guidance: Guidance,
    progress: Callable[[Progress], None] | None = None,
) -> Insights:
    """Insights with no categories, whose issues are the questions, in their order."""
    check_questions(questions)
    collection = read_texts_alone(data, reading)
    run = Run(collection, meanings, progress, questions)
    insights = find_insights(run.columns)
    issues = answer_questions(run.index, run.columns, questions, guidance)
    findings = [*insights.findings, *collection.findings, *guidance.unused(issues)]
    return replace(with_issues(insights, issues), findings=findings, text_columns=collection.text_columns)
