from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html

from kvindex import Document, InputError, Subject, Vocabulary
from kvindex.matching.matcher import Matcher
from kvindex.model.indexers import Choice, Indexer, read_indexers
from kvindex.reports.consistency import consistency
from kvindex.reports.evaluation import evaluate_suggestions
from kvindex.reports.output.pages import concept_map_svg, consistency_page, evaluation_page
from kvindex.reports.pictures.drawing import WIDTH, Cluster, Edge, Node, draw
from kvindex.reports.pictures.layout import MAX_NODES
from kvindex.reports.pictures.maps import Choices
from kvindex.reports.terms import Terms

MARKUP = '"><script>alert(1)</script>\x07\ud800'


def assert_legible(drawing):
    for box in drawing.boxes:
        assert WIDTH / 2 <= box.x <= drawing.width - WIDTH / 2
        assert box.height / 2 <= box.y <= drawing.height - box.height / 2
    for one, other in combinations(drawing.boxes, 2):
        assert abs(one.x - other.x) > WIDTH or abs(one.y - other.y) > (one.height + other.height) / 2


@st.composite
def clusters(draw):
    nodes = draw(
        st.lists(
            st.builds(Node, st.text(max_size=90), st.integers(0, 20).map(range), st.just("chosen")),
            min_size=1,
            max_size=9,
        )
    )
    return Cluster(nodes, [Edge(node, draw(st.integers(0, node - 1)), True) for node in range(1, len(nodes))])


@given(st.lists(clusters(), min_size=1, max_size=4))
def test_labels_never_overlap_or_leave_the_picture(clusters):
    assert_legible(draw(clusters, 6))


def test_the_largest_and_densest_map_fits():
    edges = [Edge(0, node, False) for node in range(1, MAX_NODES)] + [
        Edge(*pair, True) for pair in combinations(range(1, 9), 2)
    ]
    assert_legible(draw([Cluster([Node("term", [0], "chosen")] * MAX_NODES, edges)], 6))


def test_the_obesity_and_vietnam_maps_hide_no_link(data):
    vocabulary = Vocabulary.load(data / "vocabularies" / "agrovoc-en.rdf.gz")
    panel = consistency(read_indexers(sorted((data / "fao30" / "indexers").iterdir())), vocabulary).panel
    ids = [document.id for document in panel.documents]
    for number in map(ids.index, ("ae228e00", "ae080e00")):
        drawing = (
            Choices(panel.documents[number], panel.choosers(number), list(range(6)), panel.terms).concept_map().drawing
        )
        assert_legible(drawing)
        assert len(drawing.lines) > 10
        assert not any(line.bent for line in drawing.lines)


def test_a_map_shows_who_chose_each_term_and_how_terms_are_linked(farm, indexer):
    panel = [indexer("one", {"a": "rice taxes"}), indexer("two", {"a": "rice cereals paddies yaks"})]
    picture = etree.fromstring(concept_map_svg(consistency(panel, farm), "a"))
    terms = {term[0].text: term for term in picture.xpath("//*[starts-with(@class, 'term')]")}
    chips = {label: term.xpath("*[@class='chip']/*/text()") for label, term in terms.items()}
    assert chips == {"rice": ["1", "2"], "taxes": ["1"], "cereals": ["2"], "paddies": ["2"], "yaks": ["2"]}
    assert (terms["rice"].get("class"), terms["yaks"].get("class")) == ("term agreed", "term unknown")
    assert sorted(picture.xpath("//*[starts-with(@class, 'link')]/@class")) == ["link broader", "link related"]


def test_an_arrow_ends_at_the_broader_term(farm):
    terms = Terms(farm, "en")
    choosers = {terms.number(Subject(label=label))[0]: [0] for label in ("cereals", "crops", "rice")}
    drawing = Choices(Document(""), choosers, [0], terms).concept_map().drawing

    def nearest(x, y):
        return min(drawing.boxes, key=lambda box: max(abs(box.x - x) / WIDTH, abs(box.y - y) / box.height)).node.label

    arrows = {(nearest(*line.points[:2]), nearest(*line.points[4:])) for line in drawing.lines}
    assert arrows == {("rice", "cereals"), ("cereals", "crops")}


def test_nets_are_scored_and_set_beside_the_terms(farm):
    terms, text = Terms(farm, "en"), "Rice, rice, rice. Cereals and wheat. Cattle are animals. Taxes, taxes."
    votes = {"rice": [0, 1], "taxes": [0], "trade": [1]}
    choosers = {terms.number(Subject(label=label))[0]: who for label, who in votes.items()}
    picture = Choices(Document(text), choosers, [0, 1], terms).net_picture(Matcher.compile(farm, "en"))
    assert [caption for *_, caption in picture.drawing.captions] == [
        "Net 1: score 2, 3 concepts",
        "Net 2: score 0, 2 concepts",
    ]
    assert picture.terms == [("rice", 2, 3, 1), ("taxes", 1, 2, None), ("trade", 1, 0, None)]


def test_markup_from_users_stays_text_and_nothing_is_fetched(turtle, caplog):
    caplog.set_level("ERROR", "kvindex")  # A warning quotes the lone surrogate, which pytest-xdist cannot pass on.
    vocabulary = Vocabulary.load(turtle(':a a skos:Concept; skos:prefLabel "<script>a</script>" .'))
    document = Document(MARKUP, MARKUP, [Subject("http://example.org/a"), Subject(label=MARKUP)])
    panel = [Indexer(MARKUP + name, [Choice(document)], name == "c") for name in "abc"]
    report = consistency(panel, vocabulary)
    pages = [consistency_page(report), evaluation_page(evaluate_suggestions(panel[2], [document], vocabulary))]
    for tree in [*map(html.fromstring, pages), etree.fromstring(concept_map_svg(report, MARKUP).encode())]:
        assert not tree.xpath("//*[local-name() = 'script'] | //@src | //@href[not(starts-with(., '#'))]")
        assert "<script>alert(1)</script>" in "".join(tree.itertext())


def test_a_large_report_draws_the_worst_documents_or_those_asked_for(farm, indexer):
    choices = {f"d{number}": "rice" for number in range(300)}
    report = consistency([indexer("one", choices), indexer("two", choices | {"d250": "taxes"})], farm)

    def drawn(*maps):
        page = html.fromstring(consistency_page(report, maps))
        assert {link[1:] for link in page.xpath("//a/@href")} <= set(page.xpath("//@id"))
        return page.xpath("//section[@class='plate']/h3/text()")

    assert (len(drawn()), drawn()[0]) == (40, "d250")
    assert drawn("d299") == ["d299"]
    with pytest.raises(InputError, match="d300: no such document"):
        drawn("d300")
