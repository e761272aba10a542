"""The matcher against a reference that tries every way of matching, with no index and no pruning of partial matches."""

from itertools import count, pairwise, product

from hypothesis import given, settings
from hypothesis import strategies as st

from kvindex import Patterns
from kvindex.patterns.allowance import Allowance
from kvindex.patterns.scan import Scan
from kvindex.patterns.search import UNORDERED, Search
from kvindex.patterns.syntax import Constant
from kvindex.text.tokens import tokenize

ANY = 99
LEAVES = {
    "cat": [["cat"]], "dog": [["dog"]], "owl": [["owl"]], '"cat dog"': [["cat", "dog"]],
    "/cat|7/": [["cat"], ["7"]], "{dog owl}": [["dog"], ["owl"]],
}  # fmt: skip
leaves = st.sampled_from(sorted(LEAVES)).map(lambda text: ("leaf", text))
variables = st.sampled_from([("slot", 1, ANY), ("slot", 1, 1), ("slot", 1, 2), ("slot", 2, 3), ("constant",)])
gaps = st.sampled_from([("gap", 0, 0), ("gap", 0, 1), ("gap", 0, 2)])


def sequences(elements, edges):
    between = st.lists(variables | gaps, max_size=2)
    edge = st.lists(variables, max_size=2) if edges else st.just([])
    rest = st.lists(st.tuples(between, elements), max_size=2)
    return st.tuples(edge, elements, rest, edge).map(
        lambda p: ("sequence", [*p[0], p[1], *(each for fillers, part in p[2] for each in [*fillers, part]), *p[3]])
    )


def groups(kind, parts):
    return st.lists(parts, min_size=2, max_size=3).map(lambda each: (kind, each))


def around(inner):
    return sequences(inner, False) | groups("any", inner) | groups("all", inner) | st.tuples(st.just("typed"), inner)


closed = st.recursive(leaves, around, max_leaves=3)
patterns = st.recursive(closed, lambda inner: sequences(inner, True) | groups("any", inner), max_leaves=3)
sentences = st.lists(st.sampled_from(["cat", "cat", "dog", "dog", "owl", "7"]), min_size=3, max_size=7)


def named(node, names):
    """The pattern's text, and the node with a name for each variable."""
    match node:
        case ("leaf", text):
            return text, node
        case ("gap", least, most):
            return f"~{most}", ("slot", None, least, most)
        case ("slot", least, most):
            return f"${(name := next(names))}" + f":{least}..{most}" * (most < ANY), ("slot", name, least, most)
        case ("constant",):
            return f"${(name := next(names))}=yes", ("constant", name)
        case ("typed", inner):
            name, (text, inner) = next(names), named(inner, names)
            return f"${name}:" + (f"{{{text}}}" if text.isalpha() else text), ("typed", name, inner)
    texts, parts = zip(*(named(part, names) for part in node[1]), strict=True)
    return " ".join(texts).join({"sequence": "[]", "any": "{}", "all": "()"}[node[0]]), (node[0], parts)


def pieces(node, words, first, last, bounds):
    """(start, end, cost, values) of a part that is matched by itself."""
    match node:
        case ("leaf", text):
            spans = [(at, at + len(phrase), phrase) for phrase in LEAVES[text] for at in range(first, last)]
            whole = [span for span in spans if not any(span[0] < bound < span[1] for bound in bounds)]
            return [(start, end, 0, {}) for start, end, phrase in whole if words[start:end] == phrase]
        case ("typed", name, inner):
            found = pieces(inner, words, first, last, bounds)
            return [(start, end, cost, values | {name: (start, end)}) for start, end, cost, values in found]
        case ("any", parts):
            return [piece for part in parts for piece in pieces(part, words, first, last, bounds)]
        case ("all", parts):
            found = []
            for chosen in product(*(pieces(part, words, first, last, bounds) for part in parts)):
                start, end = min(each[0] for each in chosen), max(each[1] for each in chosen)
                values = {name: span for each in chosen for name, span in each[3].items()}
                found.append((start, end, UNORDERED + end - start, values))
            return best_by_end(found)
    own = [(low, high) for low, high in pairwise(bounds) if first <= low < last]
    return best_by_end([piece for low, high in own for piece in in_order(node, words, low, high, bounds)])


def layouts(node, words, first, last, bounds):
    """Every list of pieces and fillers that a pattern can be written out as."""
    match node:
        case ("sequence", parts):
            choices = product(*(layouts(part, words, first, last, bounds) for part in parts))
            return [[item for layout in choice for item in layout] for choice in choices]
        case ("any", parts):
            return [layout for part in parts for layout in layouts(part, words, first, last, bounds)]
        case ("slot" | "constant", *_):
            return [[node]]
    return [[piece] for piece in pieces(node, words, first, last, bounds)]


def in_order(node, words, first, last, bounds):
    for layout in layouts(node, words, first, last, bounds):
        found, runs = [], [[]]
        for item in layout:
            if isinstance(item[0], int):
                found.append(item)
                runs.append([])
            else:
                runs[-1].append(item)
        least = [sum(item[2] for item in run if item[0] == "slot") for run in runs]
        fits = found[0][0] - first >= least[0] and last - found[-1][1] >= least[-1]
        values, cost = {name: span for piece in found for name, span in piece[3].items()}, sum(p[2] for p in found)
        for (before, after), run in zip(pairwise(found), runs[1:], strict=False):
            slots, at, room = [item for item in run if item[0] == "slot"], before[1], after[0] - before[1]
            sizes = [each for each in product(*(range(s[2], min(s[3], room) + 1) for s in slots)) if sum(each) == room]
            fits &= bool(sizes) if slots else room >= 0
            for slot, size in zip(slots, max(sizes, default=()), strict=False):
                values |= {slot[1]: (at, at + size)} if slot[1] else {}
                at += size
            values |= {item[1]: "yes" for item in run if item[0] == "constant"}
            cost += room
        if fits:
            yield found[0][0], found[-1][1], cost, values


def best_by_end(found):
    return [one for one in found if all((one[2], one[0]) <= (each[2], each[0]) for each in found if each[1] == one[1])]


def values_of(match):
    pairs = ((each.name, each.value) if isinstance(each, Constant) else (each[0], each[1:]) for each in match.bindings)
    return dict(pairs)


@settings(max_examples=400)
@given(patterns, st.lists(sentences, min_size=1, max_size=2))
def test_the_matcher_agrees_with_the_reference(pattern, text):
    source, node = named(pattern, (f"v{number}" for number in count()))
    words, bounds = [word for each in text for word in each], [0, len(text[0]), sum(map(len, text))]
    expected = best_by_end(pieces(node, words, 0, len(words), sorted(set(bounds))))

    parsed, plain = Patterns.parse(source), "! ".join(map(" ".join, text))
    scan = Scan(parsed.dictionary, tokenize([plain], parsed.language), None, Allowance(None))
    matches = Search(scan).matches(parsed.extractions[0].pattern)
    actual = best_by_end([(each.start, each.end, each.cost, values_of(each)) for each in matches])
    assert {each[:3] for each in actual} == {each[:3] for each in expected}
    assert all(each in expected for each in actual)
    assert bool(parsed.extract(plain)) == bool(expected)
