"""Model-written phrases of many trades, with their tone. They add what public reviews have little of."""

import random
import re
from collections.abc import Sequence

from sayso.text.opinion_words import COMPLAINTS, PRAISE

BAD = """
    it does not work; it took far too long; not worth the money; nothing but problems; worse than I expected;
    we will not be back; too small; we waited forty minutes; I had to call them four times; nobody ever replied;
    it fell apart after a month; I am sending it back; they got the order wrong; I am still waiting for my money;
    it keeps crashing; they charged me extra; it came ten days after the promised date; half of it was missing;
    they ignored us; the app logs me out every day; videos keep buffering; it will not open after the update;
    too many ads; I cannot log in; the code never arrives; the screen goes black; it drains my battery;
    they took the money twice; no refund after six weeks; they keep calling me; my data was lost;
    the flight left three hours behind schedule; our bags did not arrive; we had to pay to check in;
    there was no legroom; the seat would not recline; they cancelled without telling us; we missed our connection;
    there was hair in the bath; we could hear the neighbours all night; the heating was off; the bed sagged;
    the room smelt of smoke; no hot water; the lift was out of order; the wifi kept dropping; no towels were left;
    the parcel was left in the rain; the box came crushed; the driver never rang; tracking has not moved for a week;
    the price has doubled; hidden fees everywhere; I was put on hold for an hour; they hung up on me;
    the doctor did not listen; my appointment was moved twice; the claim was turned down; they blocked my account;
    the payment was declined; the transfer has not shown up; the invoice shows the wrong amount; I was billed again;
    the battery barely lasts a day; it overheats; the button stopped responding; the sound cuts out;
    it shrank in the wash; the colour ran; the zip jams; it looks nothing like the picture; screws were missing;
    the search finds nothing; it is stuck on the loading page; downloads never finish; notifications do not come;
    could be better; it leaves a lot to be desired; I expected more; do not waste your money; stay away; one star;
    the pay is low; there is no chance of promotion; management never listens; it takes ages to load;
    there is no way to cancel; they make you watch an advert first; nobody told us anything; it is a fraud;
    the link has expired; the page shows an error; my order is a week overdue; the parcel has still not come
"""
NEUTRAL = """
    I ordered it on Monday; we went there in the evening; it comes in a box; I asked them about it;
    I bought this for my son; we had the usual one; there are two kinds; it is on the second floor; I use it at work;
    they sent an email; we were a group of four; when we arrived; I chose the blue one; it costs about twenty dollars;
    after we paid; my friend had the other one; it is average; I looked at the list; we flew from Rome to Oslo;
    when I got to the airport; I booked online; we boarded at gate nine; this was a return trip; I had one bag;
    we stayed for three nights; our room was on the top floor; we had breakfast at eight; I checked in at noon;
    I installed it last week; I have an older phone; I am a student; I use the free version; I opened the settings;
    I have an account with them; I went to the branch; I rang them on Tuesday; I filled in the form; hello; hi there;
    how do I change my address; where can I find the manual; what are your opening hours; can I pay by card;
    my order number is below; I usually take a medium; it is made of cotton; it has three settings;
    I have worked here for a year; I saw the doctor in March; I read the reviews first; here is what happened;
    on the return flight; the outbound leg was in economy; we had a layover; I went to the check-in desk; at security;
    I updated it yesterday; I asked for a refund form; I returned home on Sunday; we were travelling with a baby;
    I do not own a car; I had never been there before; we did not have dessert; I have not tried the other model;
    I did not use the pool; I am not a professional; for your information; first of all; the next morning; as I said
"""
GOOD = """
    it works as it should; it arrived a day early; good value for money; no problems at all; it has lasted well;
    better than I expected; we will be back; it never lets me down; just right; it came the next day;
    they sorted it out within minutes; the battery lasts for days; cheaper than anywhere else; five stars;
    they went out of their way for us; plenty of room; I have already ordered another; nothing was too much trouble;
    it does not slip; I did not have to wait; we left on time; we landed early; our bags were there at once;
    they did not charge us anything; the bag was free; they upgraded us; the refund came within a day; no hidden fees;
    it has never crashed; there are no ads; it loads in a second; it does everything I need; I learnt a lot;
    we slept like babies; you cannot hear the street; it is steps from the station; they answered straight away;
    I cannot fault it; I could not be happier; I cannot recommend it enough; it could not have been easier;
    no complaints; it did not disappoint; you will not regret it; nothing to complain about; you cannot go wrong;
    it still looks new; it saves me hours; the doctor took time to explain; keep it up; worth every penny;
    I never had an issue; without any hassle; no delays; it never leaks; there was no queue; it does not hurt at all
"""

_SUBJECTS = "it, the app, the room, the delivery, the staff, the price, the screen, the flight, support, the fabric"
_ADJECTIVE_ENDINGS = ("ful", "able", "ible", "ous", "ive", "y", "ing", "ed", "ent", "ant", "al", "ate", "less", "ic")
_SHORT_ADJECTIVES = "good great nice fast quick clean clear fresh fair smooth bad poor slow rude late loud weak wrong"
_PLAIN = ("{s} is {w}", "{s} was very {w}", "{w}", "{s} is always {w}", "I found {s} {w}", "{s} has been so {w}")
_NEGATED = ("{s} is not {w}", "{s} wasn't {w}", "not {w}", "{s} is never {w}", "I did not find {s} {w}")
_NEGATED += ("{s} was not {w} at all", "{s} isn't very {w}", "{s} is far from {w}", "I wouldn't call {s} {w}")
_NEGATED += ("I don't think {s} is {w}", "{s} is hardly {w}", "nothing about {s} was {w}", "{s} is no longer {w}")
_STRENGTHENED = (
    "{s} could not be more {w}",
    "I have never seen anything so {w}",
    "I could not wish for anything more {w}",
    "{s} was nothing short of {w}",
)
# For each tone: things, and deeds in the present and the past.
_THINGS = {
    0: "problems, issues, errors, delays, complaints, trouble, damage, fees, bugs, noise, hassle, pain, mess, lag, ads",
    2: "help, support, apology, refund, answer, explanation, respect, value, care, improvement, benefit, compensation",
}
_DEEDS = {
    0: """crash/crashed, break/broke, fail/failed, freeze/froze, leak/leaked, disappoint/disappointed, hurt/hurt,
        lag/lagged, cost much/cost a lot, take ages/took ages, charge extra/charged extra, let us down/let us down,
        ignore us/ignored us, keep us waiting/kept us waiting, lose anything/lost everything, wear out/wore out""",
    2: """work/worked, help/helped, last/lasted, impress/impressed, improve/improved, listen/listened, load/loaded fast,
        turn up/turned up on time, reply/replied quickly, apologise/apologised, satisfy/satisfied us""",
}
_WITHOUT = ("no {w}", "there were no {w}", "we got no {w} at all", "without any {w}", "zero {w}", "I never had any {w}")
_WITH = ("lots of {w}", "there was a lot of {w}", "we got so much {w}", "plenty of {w}")
_UNDONE = ("{s} did not {now}", "{s} doesn't {now}", "{s} never {then}", "{s} won't {now}", "not once did {s} {now}")
_DONE = ("{s} {then}", "{s} always {then}", "{s} {then} again")


def written_phrases() -> list[tuple[str, int]]:
    """The tone is 0 for a complaint, 1 for neither and 2 for praise."""
    return [(one.strip(), tone) for tone, group in enumerate((BAD, NEUTRAL, GOOD)) for one in group.split(";")]


def reworded_phrases() -> list[tuple[str, int]]:
    """The written phrases again, as they might stand in a sentence, since they are few beside the public ones."""
    forms = ("{}", "and {}", "then {}", "{} this time", "also {}", "{} by the way")
    return [(form.format(phrase).capitalize(), tone) for phrase, tone in written_phrases() for form in forms]


def templated_phrases() -> list[tuple[str, int]]:
    """Words of praise and of complaint, plain and negated."""
    draw, phrases = random.Random(0), []

    def add(templates: Sequence[str], count: int, tone: int, **words: str) -> None:
        for template in draw.choices(templates, k=count):
            phrases.append((template.format(s=draw.choice(_SUBJECTS.split(", ")), **words), tone))

    for tone, words in ((0, COMPLAINTS), (2, PRAISE)):
        for word in words:
            is_adverb = word.endswith("ly") and word[:-2] in words
            if (word.endswith(_ADJECTIVE_ENDINGS) and not is_adverb) or word in _SHORT_ADJECTIVES.split():
                add(_PLAIN + _STRENGTHENED, 5, tone, w=word)
                add(_NEGATED, 6, 2 - tone, w=word)
        for thing in _THINGS[tone].split(", "):
            add(_WITH, 4, tone, w=thing)
            add(_WITHOUT, 8, 2 - tone, w=thing)
        for now, then in (deed.strip().split("/") for deed in _DEEDS[tone].split(",")):
            add(_DONE, 6, tone, then=then)
            add(_UNDONE, 10, 2 - tone, now=now, then=then)
    return phrases


def negated(phrase: str) -> str | None:
    """A short statement turned into its opposite, or None if it is not of a form that allows that."""
    if len(phrase) > 70:
        return None
    if re.search(r"n't|\b(not|never|no)\b", phrase):
        turned, count = re.subn(r"\b(is|was|are|were|do|does|did|would)(?:n't| not)\b", r"\1", phrase, count=1)
    else:
        ending = " not" if len(phrase) % 2 else "n't"
        turned, count = re.subn(r"\b(is|was|are|were|would)\b", rf"\1{ending}", phrase, count=1)
    return turned if count else None
