"""From labelled examples to a model, its figures and its report."""

import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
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
from sayso.model.folder import HELD_OUT, NOVELTY_REFERENCES, SEEN_TEXTS
from sayso.model.held_out import HeldOut
from sayso.model.manifest import Manifest, RowCounts
from sayso.model.model import Model
from sayso.model.seen import SeenTexts
from sayso.schema import Example, Finding, Prediction, Progress
from sayso.text.phrases import Phrases
from sayso.text.scripts import script_of
from sayso.text.wording import counted
from sayso.training.counter_examples import with_counter_examples
from sayso.training.fitting import Fitted, fit
from sayso.training.options import TrainOptions
from sayso.training.partition import Partition, partition
from sayso.training.recipe import Recipe, choose_recipe
from sayso.training.summary import ModelSummary
from sayso.version import __version__

_FINDINGS_SHOWN = 3
_ABOUT_FEW_LABELS = ("one-label", "rare-label", "skew", "label-not-in-test", "label-not-in-training")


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
    checked = check_dataset(dataset, test).findings
    # With names to start from, a label with few examples or none is expected.
    findings = [one for one in (*checked, *rows.findings) if not (dataset.categories and one.code in _ABOUT_FEW_LABELS)]
    for line in _brief(findings):
        notify(line)

    taught, likely = with_counter_examples(rows, options.seed)
    phrases = Phrases.of([example.text for example in taught.learning])
    recipe = choose_recipe(taught, phrases, likely, options, notify)
    fitted = fit(taught, phrases, targets_of(rows.schema, taught.learning), recipe, options.seed, progress)
    if hurried := [one.description for one in (*recipe.trainers, *fitted.trainers) if one.was_hurried]:
        template = (
            "The time limit cut short the work of {engine}, so it is weaker than it could be. "
            "Raise {@time_limit}, or leave it out."
        )
        notify(Message(template, engine=hurried[-1]))

    seen = SeenTexts.of(phrases.texts)
    texts = [] if rows.labels_to_measure else [example.text for example in rows.test]
    tested = fitted.predictor.predict(texts, scores=True, review_below=None)
    summary = replace(
        _measure(rows, recipe, fitted, tested, seen), findings=findings, facts=_facts(rows, recipe, fitted, started)
    )
    files = {name: content for engine in fitted.predictor.engines for name, content in engine.files().items()}
    files[SEEN_TEXTS] = array_bytes(seen.hashes)
    if (novelty := fitted.predictor.novelty) and novelty.references is not None:
        files[NOVELTY_REFERENCES] = array_bytes(novelty.references)
    # Evening out the labels leaves training rows that are no fair sample.
    fair = [] if options.max_skew else list(zip(fitted.held_out, fitted.held_out_predictions, strict=True))
    fair += [pair for pair in zip(rows.test, tested, strict=False) if pair[0].text not in seen]
    if held_out := HeldOut.of(rows.schema, fair):
        files[HELD_OUT] = held_out.to_bytes()
    return Model(_describe(rows, recipe, fitted, summary, options.seed), files, fitted.predictor), summary


def _measure(
    rows: Partition, recipe: Recipe, fitted: Fitted, tested: list[Prediction], seen: SeenTexts
) -> ModelSummary:
    schema, counts = rows.schema, Counter(label for example in rows.learning for label in example.labels)
    evaluate = partial(evaluate_predictions, schema, training_counts=counts, training_rows=len(rows.learning))
    source = "cross-validation" if recipe.fold_count > 1 and not rows.validation else "validation"
    tuning = fitted.held_out, fitted.held_out_predictions
    on_held_out = evaluate(*tuning, source=source) if fitted.held_out else None
    overlap = sum(example.text in seen for example in rows.test)
    on_test = evaluate(rows.test, tested, source="test", overlap=overlap) if tested else None
    examples = fitted.predictor.calibration.held_out
    return ModelSummary(
        schema,
        on_test or on_held_out,
        cross_validated=on_held_out if on_test and source == "cross-validation" else None,
        automation=automation_levels(tuning, (rows.test, tested) if tested else None) if on_held_out else (),
        cautious=[name for name, count in zip(schema.topics, examples, strict=True) if count < ENOUGH_HELD_OUT],
        learning_curve=fitted.learning_curve,
        labels_to_measure=rows.labels_to_measure,
    )


def _facts(rows: Partition, recipe: Recipe, fitted: Fitted, started: float) -> dict[str, str]:
    sources = {
        "labelled row": len(rows.train) + len(rows.validation),
        "model-labelled row": len(rows.model_labelled),
        "unlabelled text": len(rows.unlabelled) * recipe.starts_from_names,
    }
    return {
        "Preset": recipe.preset.value,
        "Engine": ", blended with ".join(trainer.description for trainer in reversed(fitted.trainers)),
        "Learnt from": ", ".join(counted(count, noun) for noun, count in sources.items() if count),
        "Training time": f"{time.monotonic() - started:,.0f} s",
    }


def _brief(findings: Sequence[Finding]) -> list[str]:
    """The few findings that matter, a line each. The report has them all, whole."""
    shown = sorted(findings, key=lambda finding: finding.level != "warning")[:_FINDINGS_SHOWN]
    lines = [first_line(finding.with_level) for finding in shown]
    if hidden := len(findings) - len(shown):
        lines.append(f"The report has {counted(hidden, 'more finding')}.")
    return lines


def _describe(rows: Partition, recipe: Recipe, fitted: Fitted, summary: ModelSummary, seed: int) -> Manifest:
    counts = Counter(label for example in rows.learning for label in example.labels)
    content = json.dumps([(example.text, sorted(example.labels, key=str)) for example in rows.learning])
    texts = [*(example.text for example in rows.learning), *rows.unlabelled]
    return Manifest(
        schema=rows.schema,
        preset=recipe.preset,
        encoder=next((one.description for one in fitted.trainers if one.name == "encoder"), None),
        seed=seed,
        trained_at=datetime.now(UTC).isoformat(timespec="seconds"),
        versions={"sayso": __version__} | {name: version(name) for one in fitted.trainers for name in one.libraries},
        data_fingerprint=hashlib.sha256(content.encode()).hexdigest(),
        rows=RowCounts(
            len(rows.train) + len(rows.model_labelled), len(rows.validation), len(rows.test), len(rows.unlabelled)
        ),
        label_counts=tuple(sorted(((*label, count) for label, count in counts.items()), key=str)),
        scripts=tuple(sorted(set(filter(None, map(script_of, texts))))),
        engines=tuple(trainer.name for trainer in fitted.trainers),
        passages=fitted.predictor.passages,
        calibration=fitted.predictor.calibration,
        cautious=tuple(summary.cautious),
        findings=tuple(summary.findings),
        automation=tuple(summary.automation),
        learning_curve=tuple(summary.learning_curve),
        metrics=summary.evaluation,
        cross_validated=summary.cross_validated,
        labels_to_measure=rows.labels_to_measure,
        untaught=fitted.predictor.untaught,
        novelty=fitted.predictor.novelty.scale if fitted.predictor.novelty else None,
    )
