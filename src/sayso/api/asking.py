"""Count the texts that say what a question says, and read what a person has said of the issues."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sayso.analysis.collection.corpus import InsightOptions
from sayso.analysis.insights import Insights, find_insights
from sayso.analysis.problems.issues import with_issues
from sayso.api.collection import read_texts_alone
from sayso.api.grouping import Guidance, answer_questions, check_questions
from sayso.api.pipeline import Run
from sayso.datasets.answers import read_answers
from sayso.datasets.categories import read_categories
from sayso.errors import SaysoError
from sayso.groups.checks import Check
from sayso.labelling.llm.client import LanguageModel
from sayso.schema import Progress
from sayso.tables.options import ReadOptions


def read_guidance(
    issues: Any, answers: Any, llm: str | None, llm_model: str | None, notify: Callable[[str], None]
) -> Guidance:
    if bool(llm) != bool(llm_model):
        raise SaysoError("bad-option", "Give both {@llm}, the server's address, and {@llm_model}, the model's name.")
    return Guidance(
        listed=None if issues is None else read_categories(issues),
        answers=[] if answers is None else [(name, Check(text, yes)) for name, text, yes in read_answers(answers)],
        llm=LanguageModel(llm, llm_model) if llm and llm_model else None,
        notify=notify,
    )


def ask(
    data: Any,
    questions: Sequence[str],
    reading: ReadOptions,
    meanings: InsightOptions,
    guidance: Guidance,
    period: str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Insights:
    """Insights with no categories, whose issues are the questions, in their order."""
    check_questions(questions)
    collection = read_texts_alone(data, reading)
    run = Run(collection, meanings, progress, questions)
    insights = find_insights(run.columns, period=period)
    issues = answer_questions(run.index, run.columns, questions, guidance)
    findings = [*insights.findings, *collection.findings, *guidance.unused(issues)]
    return replace(with_issues(insights, issues), findings=findings, text_columns=collection.text_columns)
