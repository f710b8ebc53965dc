"""The examples of docs/python.md, run as they are written."""

import re
import shutil
from pathlib import Path

import sayso

PAGE = Path(__file__).parent.parent.parent / "docs" / "python.md"


def test_the_pandas_and_scikit_learn_examples_run(sample, tmp_path, monkeypatch):
    shutil.copy(sample, tmp_path / "reviews.csv")
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.M | re.S):
        exec(code, names)

    assert list(names["labelled"].index) == ["A17", "A18", "A19"]
    assert float(names["labelled"].loc["A17", "predicted:fit"]) < 0
    assert names["first"].schema.categories == ("fit", "price")
    assert all(name in Path("categories.csv").read_text(encoding="utf-8") for name in names["themes"].to_frame().index)
    assert "fit" in set(names["found"].to_frame()["topic"])
    assert '<details class="issue">' in Path("insights.html").read_text(encoding="utf-8")
    assert names["accuracies"].mean() > (~names["about_fit"]).mean()
    assert sayso.load("about-fit").schema.labels == ("False", "True")
