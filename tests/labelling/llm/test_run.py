import json
import socket

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sayso
from sayso.datasets.reader import read_dataset
from sayso.datasets.texts import open_texts
from sayso.labelling.llm.client import LanguageModel
from sayso.labelling.llm.prompt import Prompt
from sayso.labelling.llm.run import LONGEST_TEXT, label_texts
from sayso.schema import Category, Origin, Task

CATEGORIES = [Category("fit"), Category("price")]
TEXTS = [f"Order {number}: {['too tight', 'a fair price', 'came on Monday'][number % 3]}" for number in range(15)]


def sensible(text, request=None):
    if "tight" in text:
        return [{"category": "fit", "label": "negative", "evidence": "too tight"}]
    return [{"category": "price", "label": "positive", "evidence": "fair price"}] if "price" in text else []


def label(url, out, texts=TEXTS, task=Task.REVIEW, name="small", count=100, **options):
    records = [{"text": text, "shop": "north" if row % 2 else "south"} for row, text in enumerate(texts)]
    with open_texts(records) as rows:
        return label_texts(
            rows, Prompt(task, CATEGORIES), LanguageModel(url, name), out, count=count, notify=print, **options
        )


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_the_file_is_read_back_as_model_labelled_training_rows(server, tmp_path, suffix):
    server.answer, out = sensible, tmp_path / f"out.{suffix}"
    assert label(server.url, out).labelled == 15
    examples = read_dataset(out).examples
    assert [example.text for example in examples] == TEXTS
    assert [set(one.labels) for one in examples[:3]] == [{("fit", "negative")}, {("price", "positive")}, set()]
    assert {example.origin for example in examples} == {Origin.MODEL}
    assert [path.name for path in tmp_path.iterdir()] == [out.name]


@pytest.mark.parametrize("task", [Task.MULTI_CLASS, Task.MULTI_LABEL])
def test_a_classifier_gets_its_labels(server, tmp_path, task):
    server.answer = lambda text, _: [{"label": "fit" if "tight" in text else "price", "evidence": ""}]
    label(server.url, tmp_path / "out.csv", task=task)
    assert read_dataset(tmp_path / "out.csv").examples[0].labels == {(None, "fit")}


def test_a_parquet_files_other_columns_keep_their_types(server, tmp_path):
    server.answer, data, out = sensible, tmp_path / "texts.parquet", tmp_path / "out.parquet"
    pq.write_table(table := pa.table({"text": TEXTS, "sizes": [[row] for row in range(15)]}), data)
    with open_texts([data]) as rows:
        prompt, model = Prompt(Task.REVIEW, CATEGORIES), LanguageModel(server.url, "small")
        label_texts(rows, prompt, model, out, count=15, source=[data], notify=print)
    assert pq.read_table(out)["sizes"].to_pylist() == table["sizes"].to_pylist()


def test_its_labels_measure_no_model(server, tmp_path, review_model):
    server.answer, model = sensible, sayso.load(review_model)
    label(server.url, tmp_path / "out.csv")
    for measure in (model.evaluate, lambda data: sayso.compare(model, model, data)):
        with pytest.raises(sayso.SaysoError) as refusal:
            measure(tmp_path / "out.csv")
        assert refusal.value.code == "only-model-labels"


def test_only_so_many_different_texts_are_sent_and_no_other_column(server, tmp_path):
    server.answer = sensible
    label(server.url, tmp_path / "out.csv", texts=[*TEXTS, *TEXTS, ""], count=4)
    assert len({request["text"] for request in server.requests}) == len(server.requests) == 4
    assert "north" not in json.dumps(server.requests)


def test_texts_without_a_usable_reply_are_left_out_and_named(server, tmp_path):
    faults = {TEXTS[1]: [{"category": "fit", "label": "hacked"}], TEXTS[2]: (400, {"error": {"message": "Too long"}})}
    server.answer = lambda text, _: faults.get(text) or sensible(text)
    result = label(server.url, tmp_path / "out.csv", texts=[*TEXTS, "a " * LONGEST_TEXT])
    assert [(finding.code, finding.rows) for finding in result.findings] == [("llm-refused", (1, 2, 15))]
    assert len(read_dataset(tmp_path / "out.csv").examples) == result.labelled == 13
    assert "response_format" in server.requests[-1]
    assert {request["text"] for request in server.requests} == {*TEXTS, "Thank you."}


def test_a_model_that_cannot_do_it_is_not_asked_about_every_text(server, tmp_path):
    server.answer = lambda *_: "I like turtles."
    with pytest.raises(sayso.SaysoError, match="5 replies in a row"):
        label(server.url, tmp_path / "out.csv")
    assert len(server.requests) == 5
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("unknown", [{"response_format"}, {"temperature"}, {"response_format", "temperature"}])
def test_only_the_option_that_a_server_refuses_is_dropped(server, tmp_path, unknown):
    server.answer = lambda text, request: (400, {}) if unknown & set(request) else sensible(text)
    assert label(server.url, tmp_path / "out.csv").labelled == 15
    for request in server.requests[-15:]:
        assert {"response_format", "temperature"} - set(request) == unknown


@pytest.mark.parametrize("answered", [2, 14])
@pytest.mark.parametrize(
    "failure",
    [
        (400, {"error": {"message": "No credit left"}}),
        (400, [{"error": {"code": 400, "message": "No credit left"}}]),
        (402, {"error": {"code": 402, "message": "No credit left"}}),
        (403, {"error": "No credit left"}),
        (200, {"error": {"code": 402, "message": "No credit left"}}),
        (200, {"error": {"message": "No credit left"}}),
        (200, {"choices": [{"message": {"content": ""}, "error": {"code": 502, "message": "No credit left"}}]}),
    ],
)
def test_a_failing_account_stops_the_run_with_its_reason_and_loses_no_text(server, tmp_path, failure, answered):
    server.answer = lambda text, _: failure if len(server.requests) > answered else sensible(text)
    with pytest.raises(sayso.SaysoError, match="No credit left") as stop:
        label(server.url, tmp_path / "out.csv")
    assert "ends in /v1" not in str(stop.value)
    server.answer, server.requests = sensible, []
    assert label(server.url, tmp_path / "out.csv").labelled == 15
    assert [request["text"] for request in server.requests] == TEXTS[answered:]


@pytest.mark.parametrize(("mended", "labelled"), [(True, 15), (False, 10)])
def test_a_run_of_useless_replies_stops_and_is_asked_again_once(server, tmp_path, mended, labelled):
    server.answer = lambda text, _: "Out of order." if text in TEXTS[2:7] else sensible(text)
    with pytest.raises(sayso.SaysoError, match="5 replies in a row"):
        label(server.url, tmp_path / "out.csv")
    server.answer = sensible if mended else server.answer
    assert label(server.url, tmp_path / "out.csv").labelled == labelled


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((403, {"error": {"code": 403, "message": "Your input was flagged"}}), "flagged"),
        ((200, {"choices": [{"message": {"content": None, "refusal": "I will not"}}]}), "I will not"),
        ((200, {"choices": [{"message": {"content": '{"answers": []}'}, "finish_reason": "length"}]}), "cut off"),
        ((200, {"choices": [{"message": {"content": ""}, "finish_reason": "content_filter"}]}), "filter"),
    ],
)
def test_one_refused_text_is_left_out_with_the_reason(server, tmp_path, reply, reason):
    server.answer = lambda text, _: reply if text == TEXTS[3] else sensible(text)
    [finding] = label(server.url, tmp_path / "out.csv").findings
    assert finding.rows == (3,)
    assert reason in finding.message


def test_a_limit_by_the_minute_is_waited_out_but_not_spent_credit(server, tmp_path, monkeypatch):
    slept, server.names_a_time = [], False
    monkeypatch.setattr("time.sleep", slept.append)
    server.answer = lambda text, _: (429, {}) if sum(slept) < 60 else sensible(text)
    assert label(server.url, tmp_path / "out.csv").labelled == 15
    slept.clear()
    server.answer = lambda *_: (429, {"error": {"code": "insufficient_quota", "message": "Over your quota"}})
    with pytest.raises(sayso.SaysoError, match="Over your quota"):
        label(server.url, tmp_path / "other.csv")
    assert sum(slept) < 10


def test_personal_details_are_not_sent_and_stay_in_the_users_file(server, tmp_path):
    text = "Too tight, so write to ann@example.com or call\n+44 20 7946 0958"
    server.answer = lambda sent, _: [{"category": "fit", "label": "negative", "evidence": sent[11:]}]
    categories = [Category("fit", "As bob@example.com says", ("Card 4111 1111 1111 1111 pinches",))]
    with open_texts([{"text": text}]) as rows:
        model, out = LanguageModel(server.url, "small"), tmp_path / "out.jsonl"
        label_texts(rows, Prompt(Task.REVIEW, categories), model, out, count=1, notify=print)
    sent = json.dumps([request["messages"] for request in server.requests])
    assert not [detail for detail in ("ann@", "7946", "bob@", "4111") if detail in sent]
    written = json.loads(out.read_text())
    assert (written["text"], written["labels"][0]["evidence"][0]["text"]) == (text, text[11:])


def test_nothing_of_an_openai_account_goes_to_another_server(server, tmp_path, monkeypatch):
    for variable in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(variable, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: Bearer private\nX-Token: private")
    server.answer = sensible
    label(server.url, tmp_path / "out.csv", count=1)
    assert "private" not in server.requests[0]["headers"]


@pytest.mark.parametrize(
    ("url", "variable"),
    [
        ("https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("https://eu.api.openai.com/v1", "OPENAI_API_KEY"),
        ("http://api.openai.com/v1", "SAYSO_LLM_KEY"),
        ("https://api.openai.com.example/v1", "SAYSO_LLM_KEY"),
    ],
)
def test_openais_key_is_chosen_only_for_openai_over_https(url, variable):
    assert LanguageModel(url, "small").key_variable == variable  # nothing is sent


def test_a_stopped_run_goes_on_without_asking_again(server, tmp_path):
    out = tmp_path / "out.csv"
    server.answer = lambda text, _: (429, {}) if text == TEXTS[7] else sensible(text)
    with pytest.raises(sayso.SaysoError, match="429"):
        label(server.url, out)
    assert not out.exists()
    with pytest.raises(sayso.SaysoError, match="different language model"):
        label(server.url, out, name="other")

    server.answer, server.requests = sensible, []
    label(server.url, out)
    assert [request["text"] for request in server.requests] == TEXTS[7:]
    label(server.url, tmp_path / "whole.csv")
    assert out.read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_the_key_comes_from_the_environment_and_is_never_shown(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_LLM_KEY", "made-up-key")
    server.answer = lambda *_: (401, {"error": {"message": "made-up-key is wrong"}})
    with pytest.raises(sayso.SaysoError, match="SAYSO_LLM_KEY") as refusal:
        label(server.url, tmp_path / "out.csv")
    assert [request["key"] for request in server.requests] == ["Bearer made-up-key"]
    assert "made-up-key" not in str(refusal.value)


@pytest.mark.parametrize("reply", [(307, {}), (404, {}), (200, {"choices": []}), (200, "a page"), (200, {})])
def test_a_wrong_address_stops_the_run_and_no_redirect_is_followed(server, tmp_path, reply):
    server.answer = lambda *_: reply
    with pytest.raises(sayso.SaysoError, match="/v1"):
        label(server.url, tmp_path / "out.csv")
    assert [request["path"] for request in server.requests] == ["/v1/chat/completions"]
    assert list(tmp_path.iterdir()) == []


def test_a_server_that_is_not_running_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("sayso.labelling.llm.client._RETRIES", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(sayso.SaysoError, match="server is running"):
            label(f"http://127.0.0.1:{closed.getsockname()[1]}/v1", tmp_path / "out.csv")


@pytest.mark.parametrize("url", ["", "localhost:8080", "ftp://localhost", "http://me:secret@localhost", "http://a:b"])
def test_an_address_is_checked_before_it_is_used(url):
    with pytest.raises(sayso.SaysoError, match="must be an address") as refusal:
        LanguageModel(url, "small")
    assert "secret" not in str(refusal.value)


def test_the_command_says_where_the_texts_go(server, tmp_path, cli):
    server.answer = sensible
    (tmp_path / "texts.csv").write_text("\n".join(["text", *TEXTS]))
    (tmp_path / "names.csv").write_text("name\nfit\nprice\n")
    flags = ["--categories", "names.csv", "--llm", server.url, "--llm-model", "small", "--out", "out.jsonl"]
    said = cli("label", "texts.csv", *flags, "--count", 6, cwd=tmp_path).stderr
    assert f"Sending 6 texts and your categories to {server.url}" in said
    assert "model-labelled" in said
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 6
    assert {request["model"] for request in server.requests} == {"small"}
