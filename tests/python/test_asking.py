"""Questions, and the files of issues and answers, with the real pretrained model."""

import json

import pandas as pd
import pytest

import sayso
from tests.analysis.made_up import tickets
from tests.labelling.llm.conftest import server  # noqa: F401

QUESTION = "I was charged twice"
ROWS = [{"text": f"{row['text']} Case {at}.", "date": row["date"]} for at, row in enumerate(tickets()[:150])]


@pytest.fixture(scope="module")
def asked():
    return sayso.ask(ROWS, [QUESTION, "mould in the shower"])


def test_a_question_gets_its_texts_and_one_that_nobody_wrote_about_gets_none(asked):
    twice, mould = asked.to_dict()["issues"]
    assert set(twice["rows"]) == {at for at, row in enumerate(ROWS) if "twice" in row["text"]}
    assert (mould["name"], mould["count"], mould["quotes"]) == ("mould in the shower", 0, [])
    assert asked.to_frame().loc[QUESTION, "count"] == twice["count"]


def test_the_texts_to_check_are_read_back_and_their_answers_are_kept(asked, tmp_path):
    asked.save_to_check(first := tmp_path / "first.csv")
    table = pd.read_csv(first, dtype=str).query("name == @QUESTION")
    table.assign(answer=["yes" if "twice" in text else "no" for text in table["text"]]).to_csv(first, index=False)
    again = sayso.ask(ROWS, QUESTION, answers=first)
    assert again.to_dict()["issues"][0]["checked"] == len(table) == 10
    with pytest.raises(sayso.SaysoError, match="is the input"):
        again.save_to_check(first, force=True)
    again.save_to_check(second := tmp_path / "second.csv")
    both = pd.read_csv(second, dtype=str)
    assert (both["answer"].notna().sum(), both["text"].nunique()) == (10, 20)


def test_a_saved_list_is_edited_and_counted_again(tmp_path):
    found = sayso.insights(ROWS, categories=["account", "billing"], task="multi-class")
    found.save_issues(path := tmp_path / "issues.csv")
    with pytest.raises(sayso.SaysoError, match="force="):
        found.save_issues(path)
    table, largest = pd.read_csv(path, dtype=str), found.to_dict()["issues"][0]
    table[:2].replace({"name": {largest["name"]: "Our own name"}}).to_csv(path, index=False)
    again = sayso.insights(ROWS, categories=["account", "billing"], task="multi-class", issues=path).to_dict()["issues"]
    assert (len(again), again[0]["name"], set(again[0]["rows"])) == (2, "Our own name", set(largest["rows"]))


def test_a_notebook_masks_the_quotes_and_the_users_own_rows_stay_whole(tmp_path):
    asked = sayso.ask(
        [{**row, "text": row["text"].replace("twice", "twice via ann@example.com")} for row in ROWS], QUESTION
    )
    assert "•••" in asked._repr_html_() and "ann@" not in asked._repr_html_()
    asked.save(tmp_path / "matches.csv")
    assert all("ann@example.com" in text for text in pd.read_csv(tmp_path / "matches.csv")["text"])


def test_a_report_does_not_replace_a_persons_workbook(tmp_path):
    found, path = sayso.insights(tickets(), themes=False), tmp_path / "categories.xlsx"
    path.write_bytes(b"edited by hand")
    with pytest.raises(sayso.SaysoError, match="force="):
        found.save(path)
    found.save(path, force=True)
    found.save(path)
    assert path.read_bytes().startswith(b"PK")


def test_a_language_models_answers_are_counted_apart_from_a_persons(server):  # noqa: F811
    def answer(text, request=None):
        items = json.loads(text)["items"]
        return [{"id": item["id"], "answer": "yes" if "twice" in item["text"] else "no"} for item in items]

    server.answer = answer
    asked = sayso.ask(ROWS, QUESTION, llm=server.url, llm_model="any")
    [issue] = asked.to_dict()["issues"]
    assert (issue["checked"], issue["model_checked"] > 0) == (0, True)
    assert "model-labelled" in str(asked)
