"""Model-written texts whose subjects are known."""

import random

from sayso.embedding.embedder import Embedder
from sayso.embedding.index import PhraseIndex
from sayso.text.writing import own_words

TICKETS = {
    "password": [
        "How do I reset my password?",
        "I forgot my password and cannot get in.",
        "The link to reset the password has expired.",
        "Can you send me a new password?",
        "My password is not accepted any more.",
        "Where can I change my password?",
        "I need to reset my password, please.",
        "Locked out after typing the wrong password.",
    ],
    "invoice": [
        "Can you send me last month's invoice?",
        "Where do I download an invoice?",
        "The invoice has the wrong VAT number.",
        "I need a copy of my invoice.",
        "Please put our company name on the invoice.",
        "Why is my invoice higher this month?",
        "I never received the invoice for March.",
        "Could the invoice go to our accountant?",
    ],
    "printer": [
        "The printer has jammed again, can you come?",
        "How do I add the printer to my laptop?",
        "Why does the printer say that it is offline?",
        "Our printer needs new toner.",
        "The printer leaves streaks on each page.",
        "Nothing comes out when I send a job to the printer.",
        "Can the printer print on both sides?",
        "Please fix the printer by the kitchen.",
    ],
}
PARKING = [
    "The car park barrier will not open for my badge.",
    "My badge no longer opens the car park barrier.",
    "Can someone open the barrier of the car park?",
    "I am stuck at the car park barrier.",
    "Why is the car park barrier closed?",
    "The barrier in the car park is broken again.",
    "The car park barrier did not lift this morning.",
    "Please repair the car park barrier.",
    "Nobody can get past the barrier of the car park.",
    "The car park barrier refuses every badge.",
]

# For each aspect, its name as the owner would write it, and praise and complaints.
CHINESE = {
    "物流": ["物流很快", "快递第二天就到了", "发货太慢了", "物流慢得要命", "快递等了十天"],
    "价格": ["价格很实惠", "性价比很高", "价格太贵了", "这个价格不划算", "价钱比别家便宜"],
    "电池": ["电池很耐用", "续航很给力", "电池一天要充三次", "电池掉电太快", "充电速度不错"],
}
KOREAN = {
    "배송": ["배송이 정말 빨라요", "배송이 너무 늦었어요", "택배가 하루 만에 왔어요", "배송이 일주일 걸렸어요"],
    "가격": ["가격이 저렴해서 좋아요", "가격이 너무 비싸요", "가성비가 최고예요", "가격이 좀 부담돼요"],
    "사이즈": ["사이즈가 딱 맞아요", "사이즈가 너무 작아요", "사이즈가 생각보다 커요", "정사이즈라서 좋아요"],
}
GERMAN = {
    "Lieferung": ["Die Lieferung war schnell", "Leider kam die Lieferung zu spät", "Auch die Lieferung ist top"],
    "Preis": ["Der Preis ist fair", "Leider ist der Preis zu hoch", "Für den Preis sehr gut"],
    "Farbe": ["Die Farbe ist wunderschön", "Leider ist die Farbe hässlich", "Mir gefällt die Farbe"],
}


# What passengers say: three complaints in several wordings, and what is no issue.
AIRLINE = {
    "legroom": [
        "The seats had no legroom",
        "There was hardly any legroom",
        "My seat had too little legroom",
        "Legroom is poor",
        "Far too little room for my legs",
        "The legroom was cramped",
    ],
    "bag fee": [
        "They charged extra for a bag at the gate",
        "We had to pay a fee for our bag at the gate",
        "A huge bag fee at the gate",
        "I was charged for my cabin bag",
        "They made us pay extra for hand luggage",
    ],
    "delay": [
        "The flight was delayed for hours",
        "Our flight was badly delayed",
        "We left three hours late",
        "A long delay with no explanation",
        "The departure was delayed again",
    ],
}
WISHES = ["Please add wifi on board", "I wish there was wifi on board", "They should offer wifi", "I wish it had wifi"]
PRAISE = ["The crew were friendly", "Very friendly and helpful crew", "The cabin crew was lovely", "Kind, smiling crew"]
VERDICTS = ["Never again", "Worst airline ever", "Terrible experience", "Avoid this airline", "I hate this airline"]
STORY = ["We flew from Rome to Oslo", "I got to the airport at six", "We booked in March", "It was a return trip"]
OPPOSITES = ["The flight left on time", "Our flight was not delayed", "We were not charged for the bag at the gate"]


def index_of(texts, kind="english"):
    return PhraseIndex.of(own_words(texts), Embedder.of(kind))


def flights(count=150, seed=0, weights=(5, 3, 2)):
    """Reviews that each tell a story and make one remark, and the rows of each kind of remark."""
    pick, remarks = random.Random(seed), AIRLINE | {"wish": WISHES, "praise": PRAISE, "opposite": OPPOSITES}
    kinds = pick.choices(list(remarks), [*weights, 1.5, 3, 1.5], k=count)
    texts = [
        f"{pick.choice(STORY)}. {pick.choice(remarks[kind])}." + f" {pick.choice(VERDICTS)}." * (kind in AIRLINE)
        for kind in kinds
    ]
    return texts, {name: {row for row, kind in enumerate(kinds) if kind == name} for name in remarks}


def overlap(found, true):
    return 2 * len(set(found) & true) / (len(found) + len(true))


def reviews(aspects, count=60, stop=". "):
    """Texts about two aspects each, and the rows that mention each aspect."""
    pick = random.Random(0)
    subjects = [pick.sample(list(aspects), 2) for _ in range(count)]
    texts = [stop.join(pick.choice(aspects[name]) for name in names) for names in subjects]
    return texts, {name: {row for row, names in enumerate(subjects) if name in names} for name in aspects}


def tickets():
    return [text for texts in TICKETS.values() for text in texts]
