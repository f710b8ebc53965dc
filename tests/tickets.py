"""Made-up support tickets, whose labels a model can learn from a few dozen."""

import random

SUBJECTS = {
    "billing": ["my invoice is wrong", "I was charged twice", "the refund never came", "please send a receipt"],
    "login": ["I forgot my password", "the account is locked", "no code for signing in", "my user name is refused"],
    "delivery": ["the parcel is late", "the courier never rang", "tracking shows nothing", "the box came crushed"],
}
OPENINGS = ["Hello", "Good morning", "Hi there", "Sorry to bother you", "Once more", "Dear team"]


def tickets(**counts):
    """Records with a text and a label, sorted by label. No two texts are the same."""
    chance = random.Random(0)
    return [
        {"text": f"{chance.choice(OPENINGS)}, {chance.choice(SUBJECTS[label])}, case {number}", "label": label}
        for label, count in (counts or dict.fromkeys(SUBJECTS, 40)).items()
        for number in chance.sample(range(1000, 10_000), count)
    ]
