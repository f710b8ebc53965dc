import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.text.masking import masked


@pytest.mark.parametrize(
    "marked",
    [
        "Write to «ann.o'neil+shop@mail.example.co.uk».",
        "邮箱是«li@example.cn»谢谢",
        "I am on «+44 20 7946 0958» after 6",
        "«+1 (202) 555-0143», any time",
        "Use «0049 30 901820» instead",
        "It is «(202) 555-0143» or «555-123-4567» or «202.555.0143» or «1-800-555-0199».",
        "Mine is «07700 900123», hers «07700900456».",
        "Bitte unter «030/12345678» oder «0171 - 2345678» melden",
        "C'est le «06 12 34 56 78» ou le «06.12.34.56.78»",
        "Es el «612 34 56 78» o el «612 345 678»",
        "«010-1234-5678»로 주세요",
        "«０９０-１２３４-５６７８»まで",
        "电话«13812345678»",
        "Call me on «2025550143» about order 2025550199",
        "About my order, call «98765 43210»",
        "Card «4111 1111 1111 1111» 12/28 was charged on 03.04.2026",
        "Cards «5555555555554444» and «3782-822463-10005».",
        "Pay to «DE89 3704 0044 0532 0130 00» now, or «gb82west12345698765432».",
    ],
)
def test_private_details_are_hidden_letter_for_letter(marked):
    parts = marked.replace("»", "«").split("«")
    expected = "".join("•" * len(part) if at % 2 else part for at, part in enumerate(parts))
    assert masked("".join(parts)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I called on 03.04.2026 and on 2026-04-05 10:30, and again 04/06/2026 09:15.",
        "From 01.02.2026 - 05.02.2026, in the years 2019-2026",
        "It cost $1,234,567.89, or 612 345 678 €, or 1.234.567,00 EUR",
        "Order 0123456789, order number: 202-555-0143, #0987654321 and 112-3456789-1234567",
        "I called about order 48213377. Bestellnummer 0301234567. INV-0012345678",
        "The code 4006381333931 or 48213377 or 1Z999AA10123456784",
        "Tracking number 4111111111111111",
        "Version 10.0.19045.3803 @home, 5 @ 3.50, sizes 36 38 40 42 44",
    ],
)
def test_dates_prices_and_order_numbers_stay(text):
    assert masked(text) == text


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("0123456789 +()-./@aD٣０", max_size=60))
def test_only_hides_and_keeps_the_length(text):
    assert all(new in (old, "•") for old, new in zip(text, masked(text), strict=True))
