"""The shipped schemes of categories, loaded once."""

from functools import cache

from kvindex.categories.scheme import Scheme
from kvindex.text.languages import primary_code

SCHEMES = {"jd": "MEDLINE disciplines (JDs)", "st": "Semantic types"}


@cache
def scheme(name: str) -> Scheme:
    return Scheme.load(name)


def suits(lang: str) -> bool:
    return primary_code(lang) == scheme("jd").lexicon.rules.language.code
