from sayso.themes import sub_themes as module
from sayso.themes.sub_themes import sub_themes

COMPLAINTS = {
    "legroom": ["the seats had no legroom", "hardly any legroom", "my seat had too little legroom", "legroom is poor"],
    "recline": ["the seat would not recline", "my seat does not recline", "seats that never recline", "no recline"],
    "dirty": ["the seat was dirty", "dirty seats", "my seat was dirty and stained", "a dirty, sticky seat"],
}
PHRASES = [phrase for phrases in COMPLAINTS.values() for phrase in phrases] * 3


def groups(themes, phrases=PHRASES):
    return sorted(sorted({phrases[row] for row in theme.rows}) for theme in themes)


def test_complaints_are_parted_by_what_is_wrong(english):
    themes = sub_themes(PHRASES, topic="Seats", embedder=english)
    assert groups(themes) == sorted(map(sorted, COMPLAINTS.values()))
    assert all(any(word in theme.name for theme in themes) for word in COMPLAINTS)


def test_complaints_about_people_are_parted_by_what_they_did(english):
    phrases = [f"the {who} was {how}" for how in ("rude", "slow") for who in ("waiter", "waitress", "staff")] * 4
    themes = sub_themes(phrases, topic="service", embedder=english)
    assert {theme.name: {phrases[row].split()[-1] for row in theme.rows} for theme in themes} == {
        "rude": {"rude"},
        "slow": {"slow"},
    }


def test_the_largest_are_kept(english):
    phrases = PHRASES + COMPLAINTS["dirty"] * 2 + COMPLAINTS["legroom"]
    first, second = sub_themes(phrases, topic="seats", most=2, embedder=english)
    assert ("dirty" in first.name, first.size) == (True, 20)
    assert ("legroom" in second.name, second.size) == (True, 16)


def test_phrases_beyond_the_sample_are_counted(english, monkeypatch):
    monkeypatch.setattr(module, "MOST_TEXTS", 40)
    assert [theme.size for theme in sub_themes(PHRASES * 3, topic="seats", embedder=english)] == [36, 36, 36]


def test_too_little_gives_none(english):
    assert sub_themes([]) == sub_themes(PHRASES[:5]) == sub_themes([""] * 50) == ()
    assert sub_themes(["the seats"] * 50, topic="seats", embedder=english) == ()
