"""What the figures come to, in a sentence for someone who is no statistician."""

import math
from collections.abc import Sequence

from sayso.metrics.automation import AutomationLevel
from sayso.metrics.comparison import Comparison
from sayso.metrics.evaluation import Evaluation
from sayso.metrics.reliability import ReliabilityDiagram
from sayso.report.rendering import number, percent
from sayso.report.wording import baseline_words, row_noun
from sayso.schema import Task
from sayso.text.wording import counted

_WIDE_INTERVAL = 0.2
_FEW_ANSWERS = 30
_CLOSE_CONFIDENCE = 0.05
_WIDE_CONFIDENCE = 0.1
_FLAT_CURVE = 0.01  # gain per doubling of the rows


def summary(metrics: Evaluation) -> str:
    rows = f"On {counted(metrics.rows, row_noun(metrics))}"
    if not metrics.overlap:
        rows += " that it did not learn from"
    if metrics.task == Task.MULTI_CLASS:
        return f"{rows}, the model gives the right label {percent(metrics.accuracy)} of the time."
    found, noun = metrics.mentions or metrics.micro, "mentions" if metrics.mentions else "labels"
    if not (found and metrics.reliability.answers):
        return f"{rows}, the model gives no {noun} at all."
    return (
        f"{rows}, the model finds {percent(found.recall)} of the true {noun}, "
        f"and {percent(found.precision)} of those it reports are right."
    )


def warnings(metrics: Evaluation) -> list[str]:
    """Reasons not to take the headline at face value."""
    low, high = metrics.headline.interval
    found = []
    if overlap := metrics.overlap:
        found.append(
            f"The model learnt from {number(overlap)} of these {counted(metrics.rows, 'text')}, "
            "and its answers to those flatter it. For a fair figure, leave them out."
        )
    if high - low > _WIDE_INTERVAL:
        found.append(
            f"These are few rows to judge by: the true figure may be anywhere from {low:.0%} to {high:.0%}. "
            "More labelled texts would narrow that."
        )
    if low <= metrics.baseline.value:
        found.append(f"These rows do not show that the model does better than {baseline_words(metrics)}.")
    return found


def confidence(reliability: ReliabilityDiagram) -> str:
    bins, answers = reliability.bins, reliability.answers
    if answers < _FEW_ANSWERS:
        return f"It is too early to tell from {counted(answers, 'answer')}."
    given = sum(each.confidence * each.answers for each in bins) / answers
    right = sum(each.accuracy * each.answers for each in bins) / answers
    facts = f"Its answers have a mean confidence of {given:.2f}, and {right:.0%} of them are right."
    if reliability.ece <= _CLOSE_CONFIDENCE and reliability.ece_interval[1] <= _WIDE_CONFIDENCE:
        return f"Yes. {facts}"
    if reliability.ece <= max(reliability.chance_error, _CLOSE_CONFIDENCE):
        return f"As far as so few answers can show, yes. {facts}"
    if abs(given - right) <= _CLOSE_CONFIDENCE:
        return f"On average, but not at every level. {facts}"
    return f"The model is {'too sure of itself' if given > right else 'more often right than it claims'}. {facts}"


def calibration_certainty(metrics: Evaluation) -> str:
    """How far the check of the confidences can itself be trusted."""
    reliability = metrics.reliability
    low, high = reliability.ece_interval
    words = (
        f"This check rests on {counted(reliability.answers, 'answer')}. Confidence was off by {reliability.ece:.2f} on "
        f"average, and on many more texts that would probably be between {low:.2f} and {high:.2f}. By luck alone, "
        f"exact confidences could look off by up to {reliability.chance_error:.2f}."
    )
    if metrics.source in ("validation", "cross-validation"):
        return f"{words} The same rows set the confidences, so check them on new labelled texts too."
    return words


def not_measured(labels_to_measure: int) -> str:
    """What stands in place of the figures of a model that has none."""
    return (
        "Too few texts were labelled by a person to tell how often this model is right, so its confidences are "
        f"uncalibrated guesses. Label {counted(labels_to_measure, 'more text')} and train again to measure it."
    )


def learning(curve: Sequence[Sequence[float]], name: str) -> str:
    rows, value = curve[-1]
    fewer, before = min(curve[:-1], key=lambda point: abs(point[0] - rows / 2))
    step = f"From {number(fewer)} to {number(rows)} rows, {name} went from {percent(before)} to {percent(value)}."
    if value - before > _FLAT_CURVE * math.log2(rows / fewer):
        return f"Probably: the curve is still rising. {step}"
    return f"Not much: the curve has levelled off. {step} Mending wrong labels may do more."


def automation(level: AutomationLevel) -> tuple[str, str] | None:
    """Whether the test rows bore a level out, and the look of that verdict."""
    test = level.test
    if not test or not test.answers:
        return None
    if round(test.accuracy, 3) >= level.target:  # as it is shown
        return "held", "good"
    if test.interval[1] >= level.target:
        return "missed, maybe by chance", "warn"
    return "did not hold", "bad"


def comparison(compared: Comparison, a: str, b: str) -> str:
    if not compared.flipped:
        return "No difference: the two models give the same labels to every row."
    if compared.better is None:
        return "Too close to call: a difference this small could be chance on this many rows."
    better = a if compared.better == "a" else b
    gap = 100 * abs(compared.difference)
    return f"{better} is better, by {gap:.1f} points of {compared.a.name}. That is more than chance would give."
