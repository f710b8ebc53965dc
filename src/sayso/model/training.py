"""From labelled examples to a model, its figures and its report."""

import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from typing import Any

from sayso.datasets.checks.check import check_dataset
from sayso.datasets.dataset import Dataset
from sayso.engines.arrays import array_bytes
from sayso.engines.interface import targets_of
from sayso.errors import Message
from sayso.metrics.automation import automation
from sayso.metrics.evaluation import evaluate_predictions
from sayso.model.calibration import ENOUGH_HELD_OUT
from sayso.model.fitting import Fitted, fit
from sayso.model.model import SEEN_TEXTS, Model
from sayso.model.options import TrainOptions
from sayso.model.partition import Partition, partition
from sayso.model.recipe import Recipe, choose_recipe
from sayso.model.seen import SeenTexts
from sayso.model.summary import ModelSummary
from sayso.schema import Example, Finding, Progress, Task
from sayso.text.phrases import Phrases
from sayso.text.scripts import script_of
from sayso.version import __version__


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
    for finding in findings:
        notify(Message("{level}: {message}", level=finding.level.capitalize(), message=finding.message))

    phrases = Phrases.of([example.text for example in rows.learning])
    targets = targets_of(rows.schema, rows.learning)
    recipe = choose_recipe(rows, phrases, targets, options, notify)
    fitted = fit(rows, phrases, targets, recipe, options.seed, progress)
    if recipe.encoder and recipe.encoder.name not in fitted.engines:
        notify("The encoder did not help on the validation rows, so the model holds the fast engine alone.")
        recipe = replace(recipe, encoder=None)

    seen = SeenTexts.of(phrases.texts)
    summary = _measure(rows, recipe, fitted, seen, findings, started)
    files = {name: content for engine in fitted.engines.values() for name, content in engine.files().items()}
    files[SEEN_TEXTS] = array_bytes(seen.hashes)
    return Model(_describe(rows, recipe, fitted, summary, options), files, fitted.predictor), summary


def _measure(
    rows: Partition, recipe: Recipe, fitted: Fitted, seen: SeenTexts, findings: Sequence[Finding], started: float
) -> ModelSummary:
    schema = rows.schema
    counts = Counter(label for example in rows.learning for label in example.labels)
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
        "Engine": f"{recipe.encoder.encoder}, blended with n-grams" if recipe.encoder else "n-grams",
        "Learnt from": f"{len(rows.learning):,} rows",
        "Training time": f"{time.monotonic() - started:,.0f} s",
    }
    return ModelSummary(
        schema,
        evaluation,
        cross_validated=held_out if tested and crossed else None,
        findings=findings,
        automation=automation(tuning, tested),
        cautious=[name for name, count in zip(topics, examples, strict=True) if count < ENOUGH_HELD_OUT],
        learning_curve=fitted.learning_curve,
        facts=facts,
    )


def _describe(
    rows: Partition, recipe: Recipe, fitted: Fitted, summary: ModelSummary, options: TrainOptions
) -> dict[str, Any]:
    """The contents of model.json."""
    counts = Counter(label for example in rows.learning for label in example.labels)
    libraries = ["numpy", "scikit-learn", *(["torch", "transformers", "onnxruntime"] if recipe.encoder else [])]
    content = json.dumps([(example.text, sorted(example.labels, key=str)) for example in rows.learning])
    return {
        "schema": rows.schema.to_dict(),
        "preset": recipe.preset.value,
        "encoder": recipe.encoder.encoder if recipe.encoder else None,
        "seed": options.seed,
        "trained_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"sayso": __version__} | {name: version(name) for name in libraries},
        "data_fingerprint": hashlib.sha256(content.encode()).hexdigest(),
        "rows": {"train": len(rows.train), "validation": len(rows.validation), "test": len(rows.test)},
        "label_counts": sorted(([*label, count] for label, count in counts.items()), key=str),
        "scripts": sorted({script for example in rows.learning if (script := script_of(example.text))}),
        "engines": list(fitted.engines),
        "passages": asdict(fitted.predictor.passages),
        "calibration": fitted.predictor.calibration.to_dict(),
        "cautious": list(summary.cautious),
        "findings": [finding.to_dict() for finding in summary.findings],
        "automation": list(summary.automation),
        "learning_curve": [list(point) for point in summary.learning_curve],
        "metrics": summary.evaluation.to_dict(),
        "cross_validated": summary.cross_validated.to_dict() if summary.cross_validated else None,
    }
