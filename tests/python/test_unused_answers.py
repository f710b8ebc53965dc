import sayso
from tests.tickets import tickets


def test_answers_whose_name_fits_no_question_are_reported_and_the_others_are_used():
    rows = [{"text": row["text"]} for row in tickets(billing=20, login=20)]
    text = next(row["text"] for row in rows if "twice" in row["text"])
    answers = [{"name": name, "text": text, "answer": "yes"} for name in ("i was CHARGED twice", "Double charges")]
    asked = sayso.ask(rows, "I was charged twice", answers=answers).to_dict()
    (message,) = [one["message"] for one in asked["findings"] if one["code"] == "answers-unused"]
    assert message == 'The answers for "Double charges" were not used, since no issue or question has that name.'
    assert asked["issues"][0]["checked"] == 1
