"""sayso and its peers behind one interface: `train(folder)` gives a function from texts to answers.

`folder` holds train.csv and perhaps dev.csv. Peers learn from both. What they store goes in model/.
"""

import pickle
import re
from functools import partial

import numpy as np

import sayso
from sayso.datasets.reader import read_dataset
from sayso.schema import Task

SETFIT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SETFIT_STEPS = 700


def train_sayso(folder, preset):
    validation = folder / "dev.csv" if (folder / "dev.csv").exists() else None
    sayso.train(folder / "train.csv", preset=preset, test_size=0, validation=validation).save(folder / "model")
    return sayso.load(folder / "model").predict


def train_svm(folder):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_union
    from sklearn.svm import LinearSVC

    task, texts, labels = labelled(folder)
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True),
    )
    heads = fit_heads(LinearSVC, features.fit_transform(texts), task, labels)
    (folder / "model").write_bytes(pickle.dumps((features, heads)))
    return lambda texts: answers_of(heads, features.transform(texts))


def train_fasttext(folder):
    import fasttext

    task, texts, labels = labelled(folder)
    names = sorted(set().union(*labels), key=str)
    with (folder / "lines.txt").open("w", encoding="utf-8") as file:
        for row in np.random.default_rng(0).permutation(len(texts)):
            print(*(f"__label__{names.index(label)}" for label in labels[row]), spaced(texts[row]), file=file)
    is_single = task is Task.MULTI_CLASS
    epochs = int(np.clip(500_000 / len(texts), 10, 200))
    settings = {"epoch": epochs, "lr": 0.5, "wordNgrams": 2, "dim": 50, "bucket": 200_000, "thread": 1, "verbose": 0}
    model = fasttext.train_supervised(str(folder / "lines.txt"), loss="softmax" if is_single else "ova", **settings)
    model.save_model(str(folder / "model"))

    def best_of_each_question(found):
        answers = [names[int(label.removeprefix("__label__"))] for label in reversed(found)]
        return list(dict(answers).items()) if task is Task.REVIEW else answers

    def predict(texts):
        wanted = {"k": 1} if is_single else {"k": -1, "threshold": 0.2}
        return [best_of_each_question(found) for found in model.predict(list(map(spaced, texts)), **wanted)[0]]

    return predict


def train_setfit(folder, encoder=SETFIT_ENCODER, steps=SETFIT_STEPS):
    from setfit import SetFitModel, Trainer, TrainingArguments
    from sklearn.linear_model import LogisticRegression

    task, texts, labels = labelled(folder)
    names = sorted(set().union(*labels), key=str)
    targets = [[int(name in own) for name in names] for own in labels]
    is_single = task is Task.MULTI_CLASS
    model = SetFitModel.from_pretrained(encoder, multi_target_strategy=None if is_single else "one-vs-rest")
    if steps:
        settings = {"save_strategy": "no", "report_to": "none", "show_progress_bar": False}
        arguments = TrainingArguments(output_dir=str(folder / "steps"), max_steps=steps, batch_size=16, **settings)
        targets = [own.index(1) for own in targets] if is_single else targets
        Trainer(model=model, args=arguments).train_embeddings(texts, targets, args=arguments)
    encode = partial(model.encode, show_progress_bar=False)
    heads = fit_heads(partial(LogisticRegression, C=10, max_iter=500), encode(texts), task, labels)
    model.model_body.save(str(folder / "model"))
    return lambda texts: answers_of(heads, encode(texts))


def labelled(folder):
    dataset = read_dataset(folder / "train.csv")
    examples = list(dataset.examples)
    if (folder / "dev.csv").exists():
        examples += read_dataset(folder / "dev.csv", like=dataset.schema).examples
    return dataset.schema.task, [one.text for one in examples], [one.labels for one in examples]


def fit_heads(classifier, features, task, labels):
    """A classifier for each question, with its answers. Weights are balanced where "no answer" would swamp the rest."""

    def question(label):
        return label[1] if task is Task.MULTI_LABEL else label[0]

    heads = []
    for asked in sorted({question(label) for own in labels for label in own}, key=str):
        given = [next((label for label in own if question(label) == asked), None) for own in labels]
        answers = sorted(set(given), key=str)
        head = classifier(class_weight=None if task is Task.MULTI_CLASS else "balanced")
        heads.append((head.fit(features, [answers.index(answer) for answer in given]), answers))
    return heads


def answers_of(heads, features):
    columns = [[answers[index] for index in head.predict(features)] for head, answers in heads]
    return [list(filter(None, row)) for row in zip(*columns, strict=True)]


def spaced(text):
    """fastText splits at spaces only, so signs and Chinese and Korean characters get spaces of their own."""
    return " ".join(re.sub(r"([^\w\s']|[\u3040-\u9fff\uac00-\ud7a3])", r" \1 ", text.lower()).split())


CONTENDERS = {
    "sayso best": partial(train_sayso, preset="best"),
    "sayso balanced": partial(train_sayso, preset="balanced"),
    "sayso compact": partial(train_sayso, preset="compact"),
    "sayso fast": partial(train_sayso, preset="fast"),
    "SetFit": train_setfit,
    "TF-IDF + SVM": train_svm,
    "fastText": train_fasttext,
}
