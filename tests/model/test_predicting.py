"""What both engines promise of their answers."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sayso
from sayso.datasets.reader import read_dataset

pytestmark = pytest.mark.slow

MIXED = "I'm happy that the fit is good, but it is too expensive."


@pytest.fixture(scope="module", params=["review_model", "tuned_model"])
def model(request):
    return sayso.load(request.getfixturevalue(request.param))


def evidence(model, text):
    return {answer.category: answer.evidence[0] for answer in model.predict([text])[0].labels}


def probabilities(prediction):
    return [chance for scores in prediction.scores.values() for chance in scores.values()]


def test_two_categories_get_a_phrase_each(model):
    found = evidence(model, MIXED)
    assert "fit is good" in found["fit"].text
    assert found["price"].text == "it is too expensive"
    assert found["fit"].end <= found["price"].start


def test_a_category_that_is_only_implied_has_evidence(model):
    assert "cost a fortune" in evidence(model, "The parcel came a week late, and it cost a fortune.")["price"].text


def test_a_complaint_that_ends_2000_words_is_found_and_pointed_at(model):
    text = "We went to my sister's house on Sunday afternoon to talk. " * 182 + "It is far too expensive."
    [price] = [answer for answer in model.predict([text])[0].labels if answer.category == "price"]
    assert int(price.label) < 0
    assert "expensive" in price.evidence[0].text


def test_an_answer_depends_on_its_text_alone(model, sample):
    texts = [example.text for example in read_dataset(sample).examples[:300]]
    together, backwards = model.predict(texts, scores=True), model.predict(texts[::-1], scores=True)[::-1]
    for row in range(0, 300, 7):
        alone = pytest.approx(probabilities(model.predict([texts[row]], scores=True)[0]), abs=0.001)
        assert probabilities(together[row]) == alone == probabilities(backwards[row])


@settings(max_examples=60)
@given(st.lists(st.text() | st.sampled_from([MIXED, " ", "\r\n", "İ ﬁ 👩‍👩‍👧", "\ud83d", "太贵了。"])).map("".join))
def test_any_text_gets_exact_offsets_and_confidences_in_range(model, text):
    [prediction] = model.predict([text], scores=True)
    assert all(sum(scores.values()) == pytest.approx(1, abs=0.01) for scores in prediction.scores.values())
    for answer in prediction.labels:
        assert 0 <= answer.confidence <= 1
        assert all(text[span.start : span.end] == span.text != "" for span in answer.evidence)


def test_empty_texts_keep_their_place_and_get_no_answer(model):
    assert [bool(prediction.labels) for prediction in model.predict(["", MIXED, " \n"])] == [False, True, False]


def test_a_script_that_training_lacked_is_warned_of(model):
    assert model.warnings([MIXED]) == []
    assert "Hangul" in model.warnings(["가격이 너무 비싸요"])[0]


@pytest.mark.parametrize(("texts", "message"), [(MIXED, "list"), ([None], "Text 0"), (["a" * 1_000_001], "limit")])
def test_what_is_no_list_of_texts_is_refused(model, texts, message):
    with pytest.raises(sayso.SaysoError, match=message):
        model.predict(texts)


def test_tuning_beats_the_fast_preset(tuned_model):
    folder = tuned_model.parent
    fast = sayso.train(folder / "train.csv", validation=folder / "validation.csv", test_size=0, preset="fast")
    assert sayso.load(tuned_model).metrics["mentions"]["f1"] > fast.metrics["mentions"]["f1"] + 0.05


def test_a_tuned_model_predicts_without_torch_or_a_network(tuned_model):
    program = """if True:
        import json, socket, sys
        sys.modules.update(dict.fromkeys(["torch", "transformers", "huggingface_hub", "onnx", "django"]))
        socket.socket.connect = socket.getaddrinfo = None
        import sayso
        print(json.dumps(sayso.load(sys.argv[1]).predict(sys.argv[2:])[0].to_dict()))
    """
    printed = subprocess.check_output([sys.executable, "-c", program, tuned_model, MIXED])
    assert json.loads(printed) == sayso.load(tuned_model).predict([MIXED])[0].to_dict()
