import pytest
from hypothesis import given
from hypothesis import strategies as st

from kvindex import Document, Model, Vocabulary
from kvindex.base.resources import shipped
from kvindex.matching.cues import cues_of
from kvindex.matching.negation import HEDGED, NEGATED, ruled_out, word_stances
from kvindex.text.languages import Language
from kvindex.text.tokens import tokenize

ENGLISH = Language.named("en")


def words_with(bit, text, language=ENGLISH):
    tokens = tokenize([text], language)
    spans = zip(tokens.start, tokens.end, word_stances(tokens), strict=True)
    return " ".join(tokens.text[start:end] for start, end, stance in spans if stance & bit)


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("No pleural effusion. Mild edema.", "pleural effusion"),
        ("NO PLEURAL EFFUSION", "PLEURAL EFFUSION"),
        ("No mass, effusion, or edema is seen", "mass effusion or edema"),
        ("No evidence of pneumonia in the lung", "evidence of pneumonia"),
        ("Negative for: flu, measles, mumps", "flu measles mumps"),
        ("She denies fever and chills.", "fever and chills"),
        ("No fever but a cough", "fever"),
        ("No fever, cough is present", "fever"),
        ("No effusion and cardiomegaly is present", "effusion"),
        ("No fever; cough", "fever"),
        ("The heart is big, pneumothorax is absent", "pneumothorax"),
        ("Effusion or edema was not seen", "Effusion or edema"),
        ("The heart is not enlarged", "enlarged"),
        ("We found no effect of aspirin on stroke", ""),
        ("An effect on stroke was not seen", ""),
        ("Aspirin did not reduce mortality", "reduce"),
        ("No change in the nodule", ""),
        ("No aspirin benefit was found", ""),
        ("No effusion. Change is slight", "effusion"),
        ("No effusion or mass effect", "effusion or mass effect"),
        ("Neither aspirin nor warfarin prevented stroke", ""),
        ("There is neither edema nor effusion", "edema nor effusion"),
        ("There is not any effusion", "effusion"),
        ("Pleural effusion: none. Edema: absent", "Pleural effusion Edema"),
        ("Bacteria: negative rods. Of the rats none died", ""),
        ("With or without diabetes", ""),
        ("NO synthase, no-till maize and No. 5 fuel", ""),
        ("Pneumonia is not ruled out", ""),
    ],
)
def test_reach_of_negation(text, negated):
    assert words_with(NEGATED, text) == negated


@pytest.mark.parametrize(
    ("text", "hedged"),
    [
        ("Opacity may represent pneumonia or edema.", "pneumonia or edema"),
        ("Pneumonia cannot be excluded.", "Pneumonia"),
        ("Smokers were more likely obese", ""),
    ],
)
def test_reach_of_hedges(text, hedged):
    assert words_with(HEDGED, text) == hedged


@pytest.mark.parametrize(
    ("code", "text", "negated"),
    [
        ("fr", "Pas d'épanchement pleural. Pas d'effet du sel.", "épanchement pleural"),
        ("de", "Kein Erguss oder Infiltrat. Keine Wirkung von Salz.", "Erguss oder Infiltrat"),
        ("es", "No hay derrame pleural. Sin embargo tose.", "derrame pleural"),
        ("sv", "Ingen vätska.", ""),
    ],
)
def test_other_languages(code, text, negated):
    assert words_with(NEGATED, text, Language.named(code)) == negated


def test_every_file_of_cues_loads():
    codes = [path.stem for path in shipped("vocabularies/cues").glob("*.toml")]
    assert "en" in codes
    assert all(cues_of(Language.named(code)).roles.any() for code in codes)


@given(
    st.lists(
        st.lists(
            st.sampled_from(["no", "not", "is", "absent", "flu", ",", "or", ".", "possible", ":", "none", "effect"])
        )
    )
)
def test_a_text_is_judged_alike_in_any_batch(texts):
    texts = [" ".join(words) for words in texts]
    alone = [stance for text in texts for stance in word_stances(tokenize([text], ENGLISH)).tolist()]
    assert word_stances(tokenize(texts, ENGLISH)).tolist() == alone


@pytest.mark.parametrize("limit", [None, 50])
def test_a_denied_concept_is_not_suggested(demo, trained, limit):
    for model in (Model.untrained(demo), trained):

        def labels(document, model=model):
            return [each.label.lower() for each in model.suggest(document, limit)]

        assert "floods" not in labels("The rice grew well. There were no floods.")
        assert "floods" not in labels("The rice was harvested without floods.")
        assert "floods" in labels("There were no floods in May. Floods came in June.")
        assert {"floods", "rice"} <= set(labels("We found no effect of floods on rice."))
        assert "floods" in labels("A year without floods")
        assert "floods" in labels(Document("A year without floods.", metadata={"title": "A year without floods."}))


def test_nothing_is_suggested_for_its_link_to_a_denied_concept(demo):
    suggestions = Model.untrained(demo).suggest("No floods.", limit=50)
    assert suggestions == []


def test_a_negated_word_is_no_evidence_for_another_label(turtle):
    labels = {"a": "pleural effusion", "b": "pleural neoplasms", "c": "lungs"}
    concepts = "".join(f':{name} a skos:Concept; skos:prefLabel "{label}"@en .' for name, label in labels.items())
    model = Model.untrained(Vocabulary.load(turtle(concepts)))

    def denied(text):
        return [model.vocabulary.label(each) for each in ruled_out(model.matcher.analyze([Document(text)])).tolist()]

    assert denied("Clear lungs. No pleural effusion.") == ["pleural effusion", "pleural neoplasms"]
    assert denied("Several neoplasms. No pleural effusion.") == ["pleural effusion"]
    assert denied("Surgery without pleural effusion") == []
