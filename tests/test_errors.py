import json
import pickle

from sayso.cli.terminal import as_flag
from sayso.errors import Message, Option, SaysoError, first_line, message_from_json, message_to_json, render

INNER = Message("Use {@blank_rows=skip} or {column}.", column=Option("text_column", "it's {count}"))


def test_each_interface_names_an_option_in_its_own_way():
    error = SaysoError(
        "blank-rows", "{count:,} rows of {name} are blank. {advice}", count=1200, name="{@x}", advice=INNER
    )
    assert str(error) == "1,200 rows of {@x} are blank. Use blank_rows='skip' or text_column=\"it's {count}\"."
    assert render(error.message, as_flag).endswith("Use --blank-rows skip or --text-column 'it'\"'\"'s {count}'.")


def test_a_message_keeps_its_options_in_another_process_and_in_storage():
    error = pickle.loads(pickle.dumps(SaysoError("blank-rows", "No. {advice}", advice=INNER)))
    stored = message_from_json(json.loads(json.dumps(message_to_json(error.message))))
    assert error.code == "blank-rows"
    assert render(stored, as_flag) == "No. " + render(INNER, as_flag)


def test_a_first_line_keeps_its_options():
    assert render(first_line(Message("Use {@force}:\n  {rows}", rows="a\nb")), as_flag) == "Use --force"
