import pickle
import random

import pytest

from kvindex import Document, Model, Patterns, Rules, Vocabulary
from kvindex.patterns.lexer import PatternError


@pytest.fixture(scope="module")
def model(demo):
    return Model.untrained(demo)


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("", 1, 1, "expected a pattern"),
        ("[a b", 1, 5, "at line 1, column 1 is still open"),
        ("a\r\n  {b ]", 2, 6, "expected “}”"),
        ("a]", 1, 2, "expected the end of the line"),
        ("[]", 1, 2, "expected a word"),
        ('a "b c', 1, 3, "quotation marks"),
        ("a /b", 1, 3, "closing /"),
        ("a /(b/", 1, 3, "missing )"),
        (r"/(a)\1/", 1, 1, "back-references"),
        ("/a b/", 1, 1, "one word"),
        ("[$x:numbr mg]", 1, 5, "expected a type"),
        ("[$x:3..2 mg]", 1, 5, "expected a length"),
        ("[$x= ]", 1, 6, "expected a value"),
        ("[$x a $x]", 1, 1, "$x is set twice"),
        ("{$x a}", 1, 2, "something to look for"),
        ("[~2 a]", 1, 1, "each side"),
        ("[a % b]", 1, 4, "no letter or digit"),
        ("a if !barley", 1, 6, "unless word"),
        ("rice -paper", 1, 6, "unless word"),
        ("tylenol|aspirin", 1, 1, "{a b}"),
        ('"flood* damage"', 1, 1, "can only end a single word"),
        ("wom?n", 1, 1, "regular expression"),
        ("@drug = a\n@drgu", 2, 1, "Did you mean @drug?"),
        ("@a = [@a b]", 1, 7, "not defined"),
        ("a <flods>", 1, 3, "The nearest are <floods>"),
        ("a if suggested <rice>", 1, 6, "Extraction suggests no terms"),
        ("[" * 1000, 1, 42, "at most 40 levels"),
        ("@a0 = a\n" + "".join(f"@a{n + 1} = [@a{n} @a{n}]\n" for n in range(30)), 18, 14, "at most 500,000"),
        ("\n".join(f"/a{n}/" for n in range(200)), 101, 1, "at most 100 regular"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_wrong_patterns(text, line, column, words):
    with pytest.raises(PatternError) as caught:
        Patterns.parse(text)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.line, error.column) == (line, column)
    assert words in str(error)


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("add <rice>", 1, "expected force, forbid"),
        ("force rice", 7, "angle brackets"),
        ("force <rice> if", 16, "expected a pattern or a comparison"),
        ("force <rice> if a b", 19, "quote a phrase"),
        ("force <rice> if (a and b", 25, "expected and, or"),
        ("force <rice> if a in chapter", 22, "expected sentence"),
        ("force <rice> if year > old", 24, "a number or a date"),
        ("replace <rice> by <maize>", 16, "expected “with”"),
        ("put <rice> top", 12, "first, last or before"),
        ("forbid <rice>, <maise>", 16, "The nearest are <maize>"),
        ("forbid <rice> if suggested <sweet potato>", 28, "<sweet potatoes>"),
        ("qualifier side left", 20, "expected “=”"),
    ],
)
def test_wrong_rules(model, text, column, words):
    with pytest.raises(PatternError) as caught:
        Rules.parse("# policy\n" + text, model)
    assert (caught.value.line, caught.value.column) == (2, column)
    assert words in str(caught.value)


def test_an_ambiguous_label_gets_the_choices(turtle):
    path = turtle(':a a skos:Concept; skos:prefLabel "bank"@en . :b a skos:Concept; skos:prefLabel "bank"@en .')
    with pytest.raises(PatternError, match=r"several.*<http://example.org/a>.*<http://example.org/b>"):
        Patterns.parse("<bank>", Vocabulary.load(path))


SOUND = [
    '@c = { <cereals> "sweet corn" /ri\\w+/ } \n n: [ $x:2 @c ~2 ( flood $k=v =may ) $n:number $y ] '
    "if not dry in paragraph",
    "@c = [ river burst ] \n a: force under <Asia> , <rice> if ( @c or hedged flood ) in title and year >= 1990",
    "replace <rice> with <maize> unless suggested others \n put <rice> before <floods> if journal matches /x/ \n "
    "keep most specific \n qualifier side left for <rice> = left \n put ordered first \n forbid <floods> if has id",
]
NOISE = [*"[]{}()<>/\\\"'$@~=:,#!\n\r\0\ud800é水ﾞ²", "$v:", "/(?P<", "/\\Q/", "/[/", "/\\C*/", "<!>", "~0", "9" * 30]


def test_fuzzing_finds_only_our_own_errors(model):
    generator, parts, accepted = random.Random(0), [part for text in SOUND for part in text.split(" ")] + NOISE, 0
    document = Document("Rice floods may come.\nThe river burst in Asia, left 3 fields", "d", metadata={"year": "1995"})
    for _ in range(1000):
        original = generator.choice(SOUND)
        words = original.split(" ")
        for _ in range(generator.randint(1, 2)):
            at = generator.randrange(len(words))
            words[at : at + generator.randint(0, 1)] = generator.choices(parts, k=generator.randint(0, 1))
        text = "".join(word + " " * (generator.random() < 0.99) for word in words)
        try:
            if original is SOUND[0]:
                Patterns.parse(text, model.vocabulary).extract(document)
            else:
                model.suggest(document, rules=Rules.parse(text, model), qualifiers=True)
            accepted += 1
        except PatternError:
            pass
    assert 100 < accepted < 700
