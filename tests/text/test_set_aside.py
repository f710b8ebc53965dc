import pytest

from sayso.text.set_aside import set_aside, set_aside_findings

PEOPLE = ["The lid is cracked.", "My parcel never came.", "The app logs me out."]


@pytest.mark.parametrize(
    "text",
    [
        "N/A",
        "n.a.",
        "-",
        "...",
        "No comment.",
        "No Negative",
        "Don’t know",
        "nothing to add",
        "k. A.",
        "Weiß nicht",
        "R.A.S.",
        "Sin comentarios",
        "n.v.t.",
        "特になし。",
        "无",
        "없음",
    ],
)
def test_a_non_answer_is_set_aside(text):
    assert set_aside([*PEOPLE, text]) == {"non-answers": [3]}


@pytest.mark.parametrize(
    "text",
    [
        *[
            "good",
            "ok",
            "👍",
            ":(",
            "10/10",
            "No refund",
            "No response",
            "Nothing works",
            "Not available",
            "Nothing special",
            "不好",
        ],
        "Automatic reply is all I ever get",
        "All I got was an automatic reply: nobody read my mail.",
        "I am on holiday until 3 May, so please hold my parcel.",
    ],
)
def test_a_persons_answer_stays(text):
    assert set_aside([*PEOPLE, text]) == {}


@pytest.mark.parametrize(
    "text",
    [
        "Out of Office: Your order\nBack soon.",
        "Thank you for writing. I am currently out of the office and will reply next week.",
        "Automatische Antwort: Ihre Bestellung",
        "Je suis actuellement absente. Je vous répondrai à mon retour.",
        "Undeliverable: Your receipt",
        "We have your request. This is an automated message, so do not answer.",
        "自動返信：ご注文について",
    ],
)
def test_a_mail_that_says_it_is_automatic_is_set_aside(text):
    assert set_aside([*PEOPLE, text]) == {"machine-mails": [3]}


def test_a_long_template_is_a_machine_and_a_short_complaint_is_not():
    alerts = [
        f"The nightly backup of volume {n} finished at 02:{n} and needs no further action." for n in range(10, 16)
    ]
    complaints = [f"Order {n} never came." for n in range(6)] + ["The checkout page freezes " * 4 + "at step 2"] * 6
    assert set_aside(alerts + complaints) == {"machine-mails": list(range(6))}
    [finding] = set_aside_findings(set_aside(alerts + complaints))
    assert (finding.code, finding.rows) == ("machine-mails", tuple(range(6)))


def test_findings_count_each_kind():
    findings = set_aside_findings(set_aside(["", "n/a", *PEOPLE, " "]))
    assert [(one.code, one.rows) for one in findings] == [("no-text", (0, 5)), ("non-answers", (1,))]
    assert findings[0].message.startswith("Set aside 2 rows")
