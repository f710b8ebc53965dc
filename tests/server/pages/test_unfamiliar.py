"""Texts that are unlike the training texts, whatever the model's confidence."""

from unittest import mock

from sayso.server.workspace.queues import queues, suggesting
from sayso.server.workspace.rows import search
from sayso.server.workspace.rows.exporting import entry_to_dict
from sayso.server.workspace.versions import inferences

SAMPLE = "/projects/sample"
STRANGE = "Quarterly zoning bylaws prohibit unlicensed beekeeping"


def test_an_unfamiliar_text_is_marked_and_comes_up_for_review(seeded, ann, run_jobs):
    usual = [row.text for row in seeded.rows.filter(split="train").order_by("id")[:40]]
    for text, is_marked in ((usual[0], False), (STRANGE, True)):
        asked = {"texts": text, "text": text, "version": 1}
        assert ("unfamiliar" in ann.post(f"{SAMPLE}/inference/predict", asked).text) == is_marked
        assert ("is unlike those" in ann.post(f"{SAMPLE}/inference/details", asked).text) == is_marked

    inferences.add_texts(seeded, [STRANGE, *(f"{text} {usual[0]}" for text in usual)])
    run_jobs()
    [doubtful] = search.all_entries(seeded, search.RowFilter(split="unlabelled", confidence_below=0.01))
    assert doubtful.text == STRANGE and entry_to_dict(doubtful)["inference"]["novelty"] > 0.95

    queues.start(seeded, "label-next")
    with mock.patch.object(suggesting, "ROWS_TO_LABEL", 5):
        run_jobs()
    assert queues.waiting(seeded, "label-next")[-1][1].text == STRANGE
    assert "It may need a category" in ann.get(f"{SAMPLE}/label-next?row={doubtful.id}").text
