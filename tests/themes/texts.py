"""Model-written texts whose subjects are known."""

import random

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


def reviews(aspects, count=60, stop=". "):
    """Texts about two aspects each, and the rows that mention each aspect."""
    pick = random.Random(0)
    subjects = [pick.sample(list(aspects), 2) for _ in range(count)]
    texts = [stop.join(pick.choice(aspects[name]) for name in names) for names in subjects]
    return texts, {name: {row for row, names in enumerate(subjects) if name in names} for name in aspects}


def tickets():
    return [text for texts in TICKETS.values() for text in texts]
