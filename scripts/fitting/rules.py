"""Fit the coefficients with which a category's name finds its phrases, and write them to src/sayso/embedding/fitted.

    python -m scripts.fitting.rules FOLDER... [--kind english|multilingual] [--work DIR]

Each FOLDER is a data set of reviews (see data.py). The figures printed for one come from coefficients that were fitted
without it.
"""

import argparse
import json
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from sayso.analysis.shares.intervals import unmeasured_share
from sayso.embedding.embedder import MODELS, Embedder
from sayso.embedding.index import PhraseIndex
from sayso.groups.mentions import ANSWERED_FROM
from sayso.groups.rules import ENOUGH_TEXTS, Rules, Seeder, text_logit_gradients, text_logits
from sayso.numerics import linear, log_sigmoid, log_softmax, sigmoid, softmax
from sayso.schema import Category
from sayso.text.writing import own_words
from scripts.fitting.data import FITTED, TONES, read_rows

_MOST_PHRASES = 6_000
_UNRELATED = (
    "screen brightness, loan approval, engine oil, hotel wifi, dental care, tax advice, software updates, visas"
)
_PENALTY = 1e-4
_FEW_TEXTS = 20


@dataclass(frozen=True)
class Domain:
    name: str
    categories: list[str]
    index: PhraseIndex
    labels: np.ndarray  # (texts, categories)
    rules: Rules
    features: np.ndarray  # (phrases, categories, features)
    unrelated: np.ndarray  # the support of names that nobody wrote about

    @property
    def weight(self) -> float:
        """Users bring whole reviews more often than single sentences."""
        return 2 if len(self.index) > 4 * self.index.text_count else 1


def read_domain(folder: Path, embedder: Embedder, work: Path | None) -> Domain:
    data, kept = read_rows(folder, 1_500), work and work / f"{folder.name}-{embedder.kind}.pickle"
    if kept and kept.exists():
        index = PhraseIndex.from_entries(pickle.loads(kept.read_bytes()), embedder)
    else:
        texts = [text for text, size in zip(data.texts, np.cumsum([*map(len, data.texts)]), strict=True) if size < 25e4]
        index = PhraseIndex.of(own_words(texts), embedder)
        if kept:
            kept.write_bytes(pickle.dumps([index.entry(text) for text in range(index.text_count)]))
    index = index.take(np.flatnonzero(index.bounds[1:] <= _MOST_PHRASES))
    rules = Rules.of([Category(name) for name in data.header[1:]], index)
    labels, features = np.array([row[1:] for row in data.rows[: index.text_count]]), rules.presence_features(index)
    unrelated = Rules.of([Category(name) for name in _UNRELATED.split(", ")], index).support
    return Domain(folder.name, data.header[1:], index, labels, rules, np.stack(list(features), axis=1), unrelated)


def fit_presence(domains: Sequence[Domain], features: Sequence[np.ndarray], chosen: Sequence[np.ndarray]) -> np.ndarray:
    """A label says that some phrase of a text speaks of a category, and not which."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = _PENALTY * weights[:-1] @ weights[:-1], 2 * _PENALTY * np.r_[weights[:-1], 0]
        for domain, inputs, own in zip(domains, features, chosen, strict=True):
            present, by_phrase = domain.labels[:, own] != "", linear(inputs, weights.astype(np.float32))
            logits, scale = text_logits(domain.index, by_phrase), domain.weight / max(present.sum(), 1)
            errors = (sigmoid(logits) - present)[domain.index.owners] * text_logit_gradients(domain.index, by_phrase)
            total -= scale * log_sigmoid(np.where(present, logits, -logits)).sum(dtype=float)
            gradient += scale * np.r_[np.tensordot(errors, inputs, 2), errors.sum()]
        return total, gradient

    start = np.r_[np.ones(features[0].shape[2]), -2]
    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x


def fit_tone(domains: Sequence[Domain], fitted: dict[str, np.ndarray]) -> np.ndarray:
    """On the mentions that the rules find. A `conflict` is half complaint and half praise."""
    inputs, targets = [], []
    for domain in domains:
        rules = replace(domain.rules, **fitted)
        logits = rules.phrase_logits(domain.index)
        found = (sigmoid(text_logits(domain.index, logits)) > ANSWERED_FROM) & (domain.labels != "")
        labels = domain.labels[found][:, None]
        inputs.append(rules.tone_features(domain.index, logits)[found])
        targets.append(
            ((labels == TONES) + (labels == "conflict") * np.array([0.5, 0, 0.5])) * domain.weight / len(labels)
        )
    features, wanted = np.vstack(inputs), np.vstack(targets)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(linear(features, flat.reshape(-1, 3)))
        errors = np.exp(logs) * wanted.sum(axis=1, keepdims=True) - wanted
        gradient = np.vstack([features.T @ errors, errors.sum(axis=0)]).ravel()
        return -(wanted * logs).sum() + _PENALTY * flat @ flat, gradient + 2 * _PENALTY * flat

    return minimize(loss, np.zeros(3 * features.shape[1] + 3), jac=True, method="L-BFGS-B").x.reshape(-1, 3)


def fit_bonuses(domains: Sequence[Domain], least_support: float) -> list[float]:
    """How much less an unrelated name fits the best of few texts, and how far its fit to the bulk is from the bar."""
    names = domains[0].index.embedder.embed(_UNRELATED.split(", "))

    def fits(texts: int) -> np.ndarray:
        seeders = [Seeder(one.index.take(np.arange(min(texts, one.index.text_count)))) for one in domains]
        return np.array([seeder.fit_of(name[None], name) for seeder in seeders for name in names]).T

    (best_of_few, _), (best, bulk) = fits(_FEW_TEXTS), fits(ENOUGH_TEXTS)
    few_bonus = (best - best_of_few).mean() / np.log(ENOUGH_TEXTS / _FEW_TEXTS)
    return [round(float(one), 3) for one in (few_bonus, least_support - bulk.mean() - 4 * bulk.std())]


def fit(domains: Sequence[Domain]) -> dict[str, np.ndarray]:
    # A category that nobody wrote about is a worse error than a vague one that is missed.
    fitted = {"least_support": np.quantile([[one.unrelated.max()] for one in domains], 0.75, axis=0)}
    named = [(one.rules.catch_all == 0) & (one.rules.support >= fitted["least_support"]) for one in domains]
    features = [one.features[:, own] for one, own in zip(domains, named, strict=True)]
    fitted["presence_weights"] = fit_presence(domains, features, named)
    rest = [one for one in domains if one.rules.catch_all.any()]
    commonest = [[np.argmax(one.rules.catch_all * (one.labels != "").sum(axis=0))] for one in rest]
    logits = [replace(one.rules, **fitted).named_logits(one.index) for one in rest]
    features = [one.rules.catch_all_features(one.index, own)[:, None] for one, own in zip(rest, logits, strict=True)]
    fitted["catch_all_weights"] = fit_presence(rest, features, commonest)
    return fitted | {"tone_weights": fit_tone(domains, fitted)}


def measure(domain: Domain, fitted: dict[str, np.ndarray]) -> None:
    rules, index, labels = replace(domain.rules, **fitted), domain.index, domain.labels
    logits = rules.phrase_logits(index)
    presence = sigmoid(text_logits(index, logits))
    choice = softmax(linear(rules.tone_features(index, logits), rules.tone_weights))
    answered = presence * np.sqrt(choice.max(axis=2)) >= ANSWERED_FROM
    said, size = np.where(answered, np.array(TONES)[choice.argmax(axis=2)], ""), answered.sum() + (labels != "").sum()
    shares = np.array([[(said == one).mean(0), np.isin(labels, (one, "conflict")).mean(0)] for one in TONES[::2]])
    errors, right = 100 * np.abs(shares[:, 0] - shares[:, 1]), (said == labels)[answered]
    ranges = [unmeasured_share(round(one * len(labels)), len(labels)) for one in shares[:, 0].ravel()]
    held = [one.low <= true <= one.high for one, true in zip(ranges, shares[:, 1].ravel(), strict=True)]
    print(
        f"{domain.name}: mention F1 {200 * right.sum() / size:.1f}.",
        f"A complaint share is off by {errors[0].mean():.1f}, and a praise share by {errors[1].mean():.1f}.",
        f"Ranges hold {np.mean(held):.0%}.",
        f"Too sure by {(presence * choice.max(axis=2))[answered].mean() - right.mean():.2f}.",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--kind", choices=MODELS, default="english")
    parser.add_argument("--work", type=Path, help="keeps the phrases' vectors for another run")
    args = parser.parse_args()
    domains = [read_domain(folder, Embedder.of(args.kind), args.work) for folder in args.folders]
    for domain in domains:
        measure(domain, fit([other for other in domains if other is not domain]))
    fitted = {name: values.round(3).tolist() for name, values in fit(domains).items()}
    fitted["bonuses"] = fit_bonuses(domains, fitted["least_support"][0])
    (FITTED / f"rules-{args.kind}.json").write_text(json.dumps(fitted) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
