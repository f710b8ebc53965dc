"""The tone of many phrases, by two pretrained models that are too slow to run for users.

A logistic regression on their vectors learns what "neutral" is from the phrases whose tone is known.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from transformers import AutoModel, AutoTokenizer

from sayso.embedding.transformer.encoder import Encoder
from sayso.embedding.transformer.graph import bert_graph
from sayso.text.phrases import Phrases, trimmed
from scripts.fitting.data import TONES, Rows

TEACHERS = (
    "intfloat/e5-small-v2",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
)
_EMOTIONS = {
    0: {"anger", "annoyance", "disappointment", "disapproval", "disgust"},
    1: {"neutral", "curiosity"},
    2: {"admiration", "gratitude", "joy", "love", "excitement"},
}
_BERT_TO_DISTILBERT = {
    "encoder.layer": "transformer.layer",
    "self.query": "q_lin",
    "self.key": "k_lin",
    "self.value": "v_lin",
    "attention.output.dense": "attention.out_lin",
    "attention.output.LayerNorm": "sa_layer_norm",
    "intermediate.dense": "ffn.lin1",
    "output.dense": "ffn.lin2",
    "output.LayerNorm": "output_layer_norm",
}


def phrases_with_tones(data: Rows) -> Iterator[tuple[str, int]]:
    """Every phrase, with its tone where people's labels settle it, and -1 elsewhere."""
    phrases = Phrases.of(data.texts)
    for place, (text, *cells) in enumerate(data.rows):
        spans = phrases.spans_of(place)
        for start, end in (trimmed(text, *span) for span in spans):
            if data.opinions:
                labels = {label for first, last, label in data.opinions.get(text, ()) if first < end and start < last}
                tones = {TONES.index(label) for label in labels}
            elif len(spans) > 1:
                tones = set()
            elif data.is_review:
                tones = {TONES.index(cell) if cell in TONES else -1 for cell in cells if cell}
            else:
                tones = {tone for tone, emotions in _EMOTIONS.items() if emotions.issuperset(cells[0].split("|"))}
            yield _untokenised(text[start:end]), tones.pop() if len(tones) == 1 else -1


def teacher_vectors(name: str, phrases: Sequence[str]) -> np.ndarray:
    model = AutoModel.from_pretrained(name)
    config, weights = model.config.to_dict(), {key: value.numpy() for key, value in model.state_dict().items()}
    renames = _BERT_TO_DISTILBERT if config["model_type"] == "distilbert" else {}
    if renames:
        config |= {"num_hidden_layers": config["n_layers"], "num_attention_heads": config["n_heads"]}
        config["layer_norm_eps"] = 1e-12
        weights["embeddings.token_type_embeddings.weight"] = np.zeros((1, config["dim"]), np.float32)

    def weight(key: str) -> np.ndarray:
        for old, new in renames.items():
            key = key.replace(old, new)
        return weights[key]

    encoder = Encoder(bert_graph(config, weight), AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str())
    return encoder.pooled(phrases, lambda states: states.mean(axis=1))


def teach(vectors: np.ndarray, tones: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each phrase's probabilities of the three tones."""
    vectors, known = StandardScaler().fit_transform(vectors), tones >= 0
    fitted = LogisticRegression(C=0.002, max_iter=300).fit(vectors[known], tones[known], sample_weight=weights[known])
    return fitted.predict_proba(vectors)


def _untokenised(phrase: str) -> str:
    """Some data sets are published as "don ' t"."""
    return re.sub(r" ' (?=(s|t|m|d|ve|re|ll)\b)| n ' t\b", lambda found: found[0].replace(" ", ""), phrase)
