import pytest

import sayso
from sayso.datasets.labels.origin import ORIGIN_COLUMN
from tests.tickets import SUBJECTS, tickets

TEXTS = [ticket["text"] for ticket in tickets(billing=12, login=12, delivery=12)]


def test_discovered_themes_bring_their_task_to_training():
    themes = sayso.discover(TEXTS, 3, task="multi-class")
    model = sayso.train(TEXTS[::2], categories=themes, unlabelled=TEXTS[1::2], distil=False)
    assert (model.schema.task, set(model.schema.labels)) == ("multi-class", set(themes.to_frame().index))
    assert model.metrics is None
    assert "Not yet measured" in model._repr_html_()
    assert "not yet measured" in model.predict(TEXTS)._repr_html_()


def test_a_random_pick_is_marked_as_one_that_can_audit(ticket_model):
    texts = [f"{text}, again" for text in TEXTS]
    doubtful, random = (sayso.pick(ticket_model, texts, 5, random=random).to_frame() for random in (False, True))
    assert (set(doubtful[ORIGIN_COLUMN]), set(random[ORIGIN_COLUMN])) == ({"picked"}, {"person"})


def test_insights_take_a_model_or_its_predictions(ticket_model):
    predictions = ticket_model.predict(TEXTS)
    for data, model in ((TEXTS, ticket_model), (predictions, None), (predictions.to_frame(), None)):
        found = sayso.insights(data, model=model, bad="billing", themes=False)
        assert set(found.to_frame("topics")["topic"]) == set(SUBJECTS)
        assert found.to_dict()["rows"] == len(TEXTS)
    with pytest.raises(sayso.SaysoError, match=r"Use one of .*problems"):
        found.to_frame("nothing")


def test_something_that_is_no_model_is_explained():
    with pytest.raises(sayso.SaysoError, match="a model or its folder; found a list"):
        sayso.pick(TEXTS, TEXTS)
