import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.text.writing import own_words

SAID = "The lid is cracked."
LEGAL = "This message is confidential and meant for the\naddressee alone. If it reached you in error, delete it."


@pytest.mark.parametrize(
    "wrapping",
    [
        '<html><head><style>p {color: red}</style></head><body><!-- x --><p class="a">\n@@&nbsp;</p></body></html>',
        '<div>@@</div><div class="gmail_signature"><div>Ann</div>We sell tents all year</div>',
        '<div>Hi,<br><br>@@</div><blockquote type="cite">Your kettle has shipped.</blockquote>',
        "&lt;p&gt;@@&lt;/p&gt;",
        "Dear Mr Lee,\r\n\r\n@@\r\n\r\nBest regards,\r\nAnn Roe\r\nHead of Sales | Tents Ltd\r\n+44 20 7946 0958",
        f"Hello team, @@\n\nThanks\nAnn\n\n{LEGAL}",
        f"@@\n{LEGAL}",
        "@@\n-- \nAnn Roe\nwww.example.com\nThink of the environment before printing.",
        "Sehr geehrte Damen und Herren,\n@@\nMit freundlichen Grüßen\nAnna Roth\n\nVon meinem iPhone gesendet",
        "Bonjour,\n@@\nCordialement,\nAnne\n\nLe 2 mars 2026 à 09:14, Magasin a écrit :\n> Votre colis est parti.",
        "Hola,\n@@\nUn saludo\n\nEl lun, 2 mar 2026 a las 9:14, Tienda escribió:\nSu pedido ha salido.",
        "@@\n\nOp 2 mrt 2026 om 09:14 schreef Winkel <w@example.nl>:\n> Uw pakket is onderweg.",
        "お世話になっております。\n@@\nよろしくお願いいたします。\n山田\n\niPhoneから送信",
        "@@\n\nOn Mon, 2 Mar 2026 at 09:14, The Shop <\nshop@example.com> wrote:\n\n> It has shipped.",
        "On 2 Mar 2026, Shop wrote:\n> How is the kettle?\n\n@@",
        "@@\n________________\nVon: Laden\nGesendet: 2. März 2026 09:14\nAn: Anna\nBetreff: Paket\n\nEs ist unterwegs.",
        "From: ann@example.com\nTo: shop@example.com\n\n@@",
        "@@ -----Original Message----- From: Shop It has shipped.",
        "@@ On Mon, 2 Mar 2026 at 09:14, Shop wrote: It has shipped.",
        "Hi, @@ Kind regards, Ann Roe Sent from my Samsung Galaxy smartphone.",
    ],
)
def test_only_the_message_is_left_and_can_be_found_again(wrapping):
    text = wrapping.replace("@@", SAID)
    [own] = own_words([text])
    assert own.text == SAID
    assert text[slice(*own.as_given(0, len(SAID)))] == SAID


@pytest.mark.parametrize(
    "text",
    [
        "Love it <3 but size S < M & R&D; <sigh> a <b grade at best",
        "Faults:\n- loud\n- slow\n\nAlso:\n> leaks\n> rusts",
        "Good start.\nThanks to the driver it came early.\nBest kettle so far",
        "Nice room.\n--\nUpdate: the heating broke on the second night.",
        "Hello Fresh, never again",
        "Thank you!",
        "It broke.\nOn Monday the manager wrote:\nno refunds. What a cheek.",
        "Late again.\nFrom: Leeds\nTo: York\nDate: 2 March 2026 09:14\nWe stood all the way.",
        "Bad.\nSent from my local store and it came broken",
        "A leak.\n\nYou sent my confidential file by mail to the wrong recipient.",
    ],
)
def test_a_review_stays_as_it_is(text):
    [own] = own_words([text])
    assert (own.text, own.as_given(2, 7)) == (text, (2, 7))


def test_a_sentence_below_the_signature_stays():
    [own] = own_words([f"{SAID}\nThanks,\nAnn\nPS the box was wet too"])
    assert own.text == f"{SAID}\nPS the box was wet too"


def test_blocks_are_lines_and_entities_letters():
    text = "<ul><li>Caf&eacute; <b>shut</b></li><li>Tea &amp; cake</li></ul>"
    [own] = own_words([text])
    assert own.text == "Café shut\nTea & cake"
    assert text[slice(*own.as_given(0, 4))] == "Caf&eacute;"


def test_a_recurring_footer_goes_and_a_recurring_complaint_stays():
    footer, complaint = (
        "Tents Ltd has been voted the best shop 12 years running.",
        "The zip broke on the very first night out.",
    )
    messages = [f"The {part} is torn." for part in ("roof", "door", "floor", "bag")]
    texts = [f"{message}\n\n{last}" for last in (footer, complaint) for message in messages] + [complaint]
    assert [own.text for own in own_words(texts)] == messages + texts[4:]


PIECES = (
    "<p>|</p>|<br>|<style>|<!--|-->|<![x|<|&amp;|&#0;|\n|\n\n| |> |--|Hi,|Thanks|. |Regards|To: a@b|Sent from my iPad"
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split("|"), "qq", "qq"]), max_size=14).map("".join))
def test_offsets_always_lead_back(text):
    [own] = own_words([text])
    spans = [own.as_given(*letter.span()) for letter in re.finditer("q", own.text)]
    assert all(text[start:end] == "q" for start, end in spans)
    assert spans == sorted(set(spans))
