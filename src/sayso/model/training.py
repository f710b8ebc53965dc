"""From labelled examples to a model, its figures and its report."""

import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version

from sayso.datasets.checks.check import check_dataset
from sayso.datasets.dataset import Dataset
from sayso.engines.arrays import array_bytes
from sayso.engines.interface import targets_of
from sayso.errors import Message, first_line
from sayso.metrics.automation import automation_levels
from sayso.metrics.evaluation import evaluate_predictions
from sayso.model.calibration import ENOUGH_HELD_OUT
from sayso.model.fitting import Fitted, fit
from sayso.model.folder import SEEN_TEXTS
from sayso.model.manifest import Manifest, RowCounts
from sayso.model.model import Model
from sayso.model.options import TrainOptions
from sayso.model.partition import Partition, partition
from sayso.model.recipe import Recipe, choose_recipe
from sayso.model.seen import SeenTexts
from sayso.model.summary import ModelSummary
from sayso.schema import Example, Finding, Progress, Task
from sayso.text.phrases import Phrases
from sayso.text.scripts import script_of
from sayso.text.wording import counted
from sayso.version import __version__

_FINDINGS_SHOWN = 3


def fit_model(
    dataset: Dataset,
    options: TrainOptions,
    *,
    test: Sequence[Example] | None = None,
    validation: Sequence[Example] | None = None,
    progress: Callable[[Progress], None] | None = None,
    notify: Callable[[str], None] | None = None,
) -> tuple[Model, ModelSummary]:
    """`notify` gets the findings before the long work starts, and any change of plan."""
    started = time.monotonic()
    notify = notify or (lambda _: None)
    rows = partition(dataset, options, test, validation)
    findings = [*check_dataset(dataset, test).findings, *rows.findings]
    for line in _brief(findings):
        notify(line)

    phrases = Phrases.of([example.text for example in rows.learning])
    targets = targets_of(rows.schema, rows.learning)
    recipe = choose_recipe(rows, phrases, targets, options, notify)
    fitted = fit(rows, phrases, targets, recipe, options.seed, progress)
    if len(fitted.trainers) <= len(recipe.trainers):
        notify("The encoder did not help on the validation rows, so the model holds the fast engine alone.")

    seen = SeenTexts.of(phrases.texts)
    summary = _measure(rows, recipe, fitted, seen, findings, started)
    files = {name: content for engine in fitted.engines for name, content in engine.files().items()}
    files[SEEN_TEXTS] = array_bytes(seen.hashes)
    return Model(_describe(rows, recipe, fitted, summary, options.seed), files, fitted.predictor), summary


def _measure(
    rows: Partition, recipe: Recipe, fitted: Fitted, seen: SeenTexts, findings: Sequence[Finding], started: float
) -> ModelSummary:
    schema, counts = rows.schema, Counter(label for example in rows.learning for label in example.labels)
    evaluate = partial(evaluate_predictions, schema, training_counts=counts, training_rows=len(rows.learning))
    crossed = recipe.fold_count > 1 and not rows.validation
    tuning = fitted.held_out, fitted.held_out_predictions
    evaluation = held_out = evaluate(*tuning, source="cross-validation" if crossed else "validation")
    tested = None
    if texts := [example.text for example in rows.test]:
        tested = rows.test, fitted.predictor.predict(texts, scores=False, review_below=None)
        evaluation = evaluate(*tested, source="test", overlap=sum(text in seen for text in texts))

    topics = schema.labels if schema.task is Task.MULTI_CLASS else schema.questions
    examples = fitted.predictor.calibration.held_out
    facts = {
        "Preset": recipe.preset.value,
        "Engine": ", blended with ".join(trainer.description for trainer in reversed(fitted.trainers)),
        "Learnt from": f"{len(rows.learning):,} rows",
        "Training time": f"{time.monotonic() - started:,.0f} s",
    }
    return ModelSummary(
        schema,
        evaluation,
        cross_validated=held_out if tested and crossed else None,
        findings=findings,
        automation=automation_levels(tuning, tested),
        cautious=[name for name, count in zip(topics, examples, strict=True) if count < ENOUGH_HELD_OUT],
        learning_curve=fitted.learning_curve,
        facts=facts,
    )


def _brief(findings: Sequence[Finding]) -> list[str]:
    """The few findings that matter, a line each. The report has them all, whole."""
    shown = sorted(findings, key=lambda finding: finding.level != "warning")[:_FINDINGS_SHOWN]
    lines: list[str] = [
        Message("{level}: {line}", level=finding.level.capitalize(), line=first_line(finding.message))
        for finding in shown
    ]
    if hidden := len(findings) - len(shown):
        lines.append(f"The report has {counted(hidden, 'more finding')}.")
    return lines


def _describe(rows: Partition, recipe: Recipe, fitted: Fitted, summary: ModelSummary, seed: int) -> Manifest:
    counts = Counter(label for example in rows.learning for label in example.labels)
    content = json.dumps([(example.text, sorted(example.labels, key=str)) for example in rows.learning])
    return Manifest(
        schema=rows.schema,
        preset=recipe.preset,
        encoder=next((one.description for one in fitted.trainers if one.name == "encoder"), None),
        seed=seed,
        trained_at=datetime.now(UTC).isoformat(timespec="seconds"),
        versions={"sayso": __version__} | {name: version(name) for one in fitted.trainers for name in one.libraries},
        data_fingerprint=hashlib.sha256(content.encode()).hexdigest(),
        rows=RowCounts(len(rows.train), len(rows.validation), len(rows.test)),
        label_counts=tuple(sorted(((*label, count) for label, count in counts.items()), key=str)),
        scripts=tuple(sorted({script for example in rows.learning if (script := script_of(example.text))})),
        engines=tuple(trainer.name for trainer in fitted.trainers),
        passages=fitted.predictor.passages,
        calibration=fitted.predictor.calibration,
        cautious=tuple(summary.cautious),
        findings=tuple(summary.findings),
        automation=tuple(summary.automation),
        learning_curve=tuple(summary.learning_curve),
        metrics=summary.evaluation,
        cross_validated=summary.cross_validated,
    )
