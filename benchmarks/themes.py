"""How well sayso's themes match the true classes, beside BERTopic and k-means on the same vectors.

    python benchmarks/themes.py FILE [--bertopic PYTHON] [--seeds 0 1 2]

FILE has the columns `text` and `label`. PYTHON is the interpreter of an environment that has `bertopic`. The figure
is normalised mutual information, with the texts that are in no theme as one more theme. Times leave out embedding.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score

NO_THEME = -1


def sayso_themes(index, count):
    from sayso.groups.themes import find_themes

    themes = np.full(index.text_count, NO_THEME)
    for place, theme in enumerate(find_themes(index, count).themes):
        themes[list(theme.rows)] = place
    return themes


def bertopic_themes(folder):
    """Runs in BERTopic's environment. One fit gives its defaults, and then its own ways to reach the count."""
    from bertopic import BERTopic
    from umap import UMAP

    given, vectors = json.loads((folder / "given.json").read_text()), np.load(folder / "vectors.npy")
    results = []
    for seed in given["seeds"]:
        started = time.process_time()
        # BERTopic's own settings for UMAP, with a seed.
        model = BERTopic(umap_model=UMAP(15, 5, metric="cosine", min_dist=0.0, random_state=seed))
        themes, _ = model.fit_transform(given["texts"], vectors)
        results.append(("BERTopic, choosing the count", list(themes), time.process_time() - started))
        model.reduce_topics(given["texts"], given["count"] + 1)  # its count includes the outliers
        themes = model.reduce_outliers(given["texts"], model.topics_, strategy="embeddings", embeddings=vectors)
        results.append(("BERTopic, told the count, outliers assigned", themes, time.process_time() - started))
    (folder / "results.json").write_text(json.dumps(results, default=int))


def run_bertopic(python, texts, vectors, count, seeds):
    with tempfile.TemporaryDirectory() as work:
        Path(work, "given.json").write_text(json.dumps({"texts": texts, "count": count, "seeds": seeds}))
        np.save(Path(work, "vectors.npy"), vectors)
        subprocess.run([python, __file__, "--in-bertopic", work], check=True)
        return json.loads(Path(work, "results.json").read_text())


def timed(name, function, *arguments):
    started = time.process_time()
    return name, function(*arguments), time.process_time() - started


def main():
    from sayso.embedding.index import PhraseIndex
    from sayso.text.writing import own_words

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--bertopic", metavar="PYTHON")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    given = parser.parse_args()
    with given.file.open(encoding="utf-8", newline="") as file:
        texts, labels = map(list, zip(*((row["text"], row["label"]) for row in csv.DictReader(file)), strict=True))
    _, index, seconds = timed("", PhraseIndex.of, own_words(texts))
    count, vectors = len(set(labels)), index.whole_texts.vectors()
    print(f"{len(texts):,} texts in {count} classes. Embedding them took {seconds:.0f} s of CPU.\n")

    runs = [timed("sayso, told the count", sayso_themes, index, count)]
    runs.append(timed("sayso, choosing the count", sayso_themes, index, None))
    for seed in given.seeds:
        runs.append(timed("k-means, told the count", KMeans(count, random_state=seed).fit_predict, vectors))
    if given.bertopic:
        runs += run_bertopic(given.bertopic, texts, vectors, count, given.seeds)

    print("| Tool | NMI | Themes | In no theme | CPU, s |\n|---|--:|--:|--:|--:|")
    for tool in dict.fromkeys(name for name, _, _ in runs):
        own = [(np.array(themes), seconds) for name, themes, seconds in runs if name == tool]
        nmi = mean(normalized_mutual_info_score(labels, themes) for themes, _ in own)
        found = mean(len(set(themes) - {NO_THEME}) for themes, _ in own)
        left = mean(np.mean(themes == NO_THEME) for themes, _ in own)
        # The first run's, which is what a user waits for: BERTopic compiles its code then.
        print(f"| {tool} | {100 * nmi:.1f} | {found:.0f} | {left:.1%} | {own[0][1]:.1f} |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--in-bertopic"]:
        bertopic_themes(Path(sys.argv[2]))
    else:
        main()
