import unicodedata

import pytest

from kvindex import Model

DIABETES = ["Diabetes Mellitus, Type 1", "Diabetes Mellitus, Type 2"]

# The labels, a text, and every label that may be suggested for it.
ONLY_THESE = [
    (["Vitamin A", "Vitamin D"], "vitamin D intake", ["Vitamin D"]),
    (["Vitamin A", "Vitamin D"], "A vitamin is a nutrient, and vitamin D is one.", ["Vitamin D"]),
    (["Vitamin A", "Vitamin D"], "Low vitamin A intake", ["Vitamin A"]),
    (["Vitamin A", "Vitamin D"], "low vitamin a intake", ["Vitamin A"]),
    (["Hepatitis B", "Hepatitis C"], "Chronic hepatitis B in adults", ["Hepatitis B"]),
    (["Hepatitis B", "Hepatitis C"], "Chronic hepatitis C in adults", ["Hepatitis C"]),
    (["Hepatitis B", "Hepatitis C"], "B cells and vitamin C", []),
    (DIABETES, "Children with type 1 diabetes mellitus", DIABETES[:1]),
    (DIABETES, "Diagnosis: diabetes mellitus, type 2", DIABETES[1:]),
    (["UK", "EU", "pH"], "Soil pH in the UK and the EU", ["EU", "UK", "pH"]),
    (["UK", "USA", "U.N."], "Aid from the U.K., the U.S.A. and the UN", ["U.N.", "UK", "USA"]),
    (["UK", "MS"], "Dr M.S. Rao met the U.K. Government", ["UK"]),
    (["US", "U.S."], "Those who told us", []),
    (["C++", "C#"], "C# programming", ["C#"]),
    (["Hodgkin Disease|Hodgkin lymphoma"], "Non-Hodgkin lymphoma", []),
    (["Carbutamide|Diabetal"], "Living with diabetes", []),
    (["WHO", "US"], "Those who told us", []),
    (["WHO", "US"], "The WHO and the US agreed", ["US", "WHO"]),
    (["AIDS"], "hearing aids", []),
    (["AIDS"], "FOOD AID", []),
    (["AIDS"], "AIDS care", ["AIDS"]),
    (["AIDS vaccines"], "aid for vaccines", []),
    (["水稻", "病害", "小麦"], "水稻病害2例", ["水稻", "病害"]),
    (["牛奶", "奶牛"], "牛奶的价格", ["牛奶"]),
]


@pytest.mark.parametrize(("labels", "text", "expected"), ONLY_THESE)
def test_only_the_right_labels_are_suggested(vocabulary_of, labels, text, expected):
    lang = "en" if text.isascii() else "zh"
    model = Model.untrained(vocabulary_of(labels, lang), lang)
    assert sorted(each.label for each in model.suggest(text, limit=10)) == expected


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("bird predation", "predatory birds"),
        ("milk production", "production of milk"),
        ("foot-and-mouth disease", "foot and mouth disease"),
        ("foot-and-mouth disease", "foot\u2011and\u2011mouth disease"),
        ("foot-and-mouth disease", "foot-and-\nmouth disease"),
        ("fertilizers", "fertili-\nzers"),
        ("fertilizers", "fertili-\r\n  zers"),
        ("fertilizers", "fertili\u00adzers"),
        ("fertilizers", "fertili\u00ad\nzers"),
        ("fertilizers", "fertilisers"),
        ("fisheries", "\ufb01sheries"),
        ("anemia", "anaemia"),
        ("labour", "labor"),
        ("fibres", "fiber"),
        ("café", unicodedata.normalize("NFD", "café")),
        ("café", "CAFÉ"),
        ("Crohn Disease", "Crohn’s disease"),
        ("E. coli", "E. coli"),
        ("2,4-D", "2,4-D"),
        ("South Africa", "South\nAfrica"),
        ("in vitro", "in vitro"),
        ("Vitamin A Deficiency", "deficiency of vitamin A"),
        ("pipes (smoking)", "pipes"),
        ("NGOs", "NGO"),
        ("USA", "U.S.A"),
        ("U.S.A.", "USA"),
        ("US Virgin Islands", "U.S. Virgin Islands"),
        ("U.S. Virgin Islands", "US Virgin Islands"),
        ("UK agriculture", "U.K. agriculture"),
        ("C.I. 46005", "C.I. 46005"),
        ("Mice", "mouse"),
        ("preschool child", "preschool children"),
        ("flooding|floods", "flood"),
        ("strategy|policy", "policies"),
        ("hue|color", "colours"),
        ("germ|virus", "VIRUSES"),
        ("overweight|obesity", "obesity"),
        ("Convention on International Trade in Endangered Species of Wild Fauna and Flora",) * 2,
    ],
)
def test_a_label_is_found_as_texts_write_it(mentions, label, words):
    # The ligature and the emoji would shift offsets that counted normalised text or UTF-16 units.
    assert mentions([label], f"\ufb02ax 🌾 and {words} today") == [(label.split("|")[0], words)]


@pytest.mark.parametrize("between", [". ", ", ", "; ", "\n\n", "\n", " (", "。"])
def test_no_phrase_crosses_punctuation_or_a_heading(mentions, between):
    found = mentions(["milk", "production", "milk production"], f"The price of milk{between}Production of cheese")
    assert [label for label, _ in found] == ["milk", "production"]


@pytest.mark.parametrize(
    ("label", "text"),
    [("Low Back Pain", "low pain"), ("in vitro", "vitro"), ("aid", "AIDS care"), ("care without walls", "wall care")],
)
def test_words_that_a_label_depends_on_are_required(mentions, label, text):
    assert mentions([label], text) == []


@pytest.mark.parametrize(
    ("labels", "text"),
    [
        (["Developing countries", "Developed countries"], "a developing country"),
        (["Nursing Homes", "Home Nursing"], "nursing home residents"),
        (["C++", "C"], "in C++"),
    ],
)
def test_the_closest_label_displaces_those_with_the_same_stems(mentions, labels, text):
    assert [label for label, _ in mentions(labels, text)] == labels[:1]


def test_a_label_that_is_a_stop_word_needs_a_capital(mentions):
    assert mentions(["Été"], "Le rapport a été publié.", "fr") == []
    assert mentions(["Recht"], "Das Recht ist recht alt.", "de") == [("Recht", "Recht")]


def test_text_in_another_language_is_noticed(kvindex, samples):
    german = "Die Inflation hat sich im letzten Jahr in Deutschland deutlich abgeschwächt. " * 8
    assert "another language" not in kvindex("index", samples / "rice-floods.txt").stderr
    assert "another language" in kvindex("index", "-", stdin=german.replace(" in ", " für ")).stderr


def test_a_vocabulary_in_capitals_has_no_acronyms(mentions):
    assert mentions(["WAR", "POVERTY", "HOUSING POLICY"], "war and poverty") == [("WAR", "war"), ("POVERTY", "poverty")]


def test_nested_labels_of_one_concept_count_once(mentions):
    assert mentions(["blood pressure|pressure"], "high blood pressure") == [("blood pressure", "blood pressure")]


@pytest.mark.parametrize(
    ("lang", "label", "before", "words"),
    [
        ("fi", "kirjastot", "Kysyin asiaa ", "kirjastosta"),
        ("fi", "lasten laulut", "Etsin ", "lasten lauluja"),
        ("fr", "eau potable", "La qualité de l’", "eau potable"),
        ("fr", "production laitière", "Les ", "productions laitières"),
        ("fr", "Élevage", "DE L'", "ELEVAGE"),
        ("de", "Arbeitsmarkt", "Auf den ", "Arbeitsmärkten"),
        ("de", "Straße", "IN DER ", "STRASSE"),
        ("es", "enfermedades de las plantas", "Una ", "enfermedad de la planta"),
        ("ru", "сельское хозяйство", "Развитие ", "сельского хозяйства"),
        ("tr", "iklim", "KÜRESEL ", "İKLİM"),
        ("hi", "किसान", "भारत के ", "किसानों"),
        ("zh", "水稻", "2020年", "水稻"),
        ("ja", "データ", "気象", unicodedata.normalize("NFD", "データ")),
        ("ko", "농업", "한국의 ", unicodedata.normalize("NFD", "농업")),
        ("th", "ข้าว", "การปลูก", "ข้าว"),
    ],
)
def test_languages(mentions, lang, label, before, words):
    assert mentions([label], f"{before}{words}.", lang) == [(label, words)]
