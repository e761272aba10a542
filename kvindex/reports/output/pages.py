"""Reports as self-contained HTML pages: no script, and nothing to fetch."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from kvindex.base.errors import InputError
from kvindex.base.progress import Progress, no_progress
from kvindex.base.xml import writable
from kvindex.matching.matcher import Matcher
from kvindex.reports.consistency import Consistency
from kvindex.reports.evaluation import Evaluation
from kvindex.reports.output import consistency_findings, evaluation_findings, wording
from kvindex.reports.pictures import drawing
from kvindex.reports.pictures.maps import Choices, ConceptMap, NetPicture

CONSISTENCY_MAPS, EVALUATION_MAPS = 40, 6
# Okabe and Ito's colours, which stay apart in each kind of colour blindness, with the ink that reads on each.
_PEOPLE = [
    ("#0072b2", "#fff"), ("#e69f00", "#000"), ("#009e73", "#000"), ("#f0e442", "#000"),
    ("#d55e00", "#000"), ("#56b4e9", "#000"), ("#cc79a7", "#000"),
]  # fmt: skip
_PROGRAMS = [("#1b1f23", "#fff"), ("#c4c9ce", "#000")]


class Badge(NamedTuple):
    """An indexer's mark. Colours repeat, so it also has a number, and a program's is square."""

    number: int
    name: str
    is_program: bool
    colour: str
    ink: str


@dataclass(frozen=True)
class Plate:
    """The pictures of one document."""

    number: int
    id: str
    title: str
    indexers: list[int]
    map: ConceptMap
    nets: NetPicture | None  # None without the text


class Origin(NamedTuple):
    """The collection of the workbench that a report is on."""

    name: str
    url: str
    json_url: str
    is_blind: bool
    matcher: Matcher


def consistency_page(
    report: Consistency, maps: Collection[str] = (), progress: Progress = no_progress, origin: Origin | None = None
) -> str:
    """`maps` are the ids of the documents to draw. By default, those with most disagreement are."""
    panel, rows = report.panel, {row.number: row for row in report.documents}
    numbers = _wanted({number: row.id for number, row in rows.items()}, maps, CONSISTENCY_MAPS)
    has_text = any(panel.documents[number].text for number in numbers)
    matcher = origin.matcher if origin else None
    if has_text and not matcher:
        matcher = Matcher.compile(panel.terms.vocabulary, panel.terms.lang)
    pairs = {
        key: each.agreement for each in report.pairs for key in ((each.first, each.second), (each.second, each.first))
    }
    return _render(
        "consistency.html",
        report=report,
        findings=consistency_findings.findings(report),
        badges=_badges([(each.name, each.program) for each in panel.coverage]),
        pairs=pairs,
        rows=rows,
        origin=origin,
        plates=_plates({number: _panel_choices(report, number) for number in numbers}, matcher, progress),
        picked=bool(maps),
    )


def evaluation_page(report: Evaluation, maps: Collection[str] = (), progress: Progress = no_progress) -> str:
    """`maps` are the ids of the documents to draw. By default, those with the lowest F1 are."""
    from kvindex.reports.pictures import charts

    worst = sorted(enumerate(report.by_document), key=lambda pair: (pair[1].f1, len(pair[1].similar)))
    numbers = _wanted({number: row.id for number, row in worst}, maps, EVALUATION_MAPS)
    return _render(
        "evaluation.html",
        report=report,
        findings=evaluation_findings.findings(report),
        badges=_badges([("The indexers", False), (report.system, True)]),
        most_wrong=evaluation_findings.most_wrong(report),
        most_missed=evaluation_findings.most_missed(report),
        calibration_chart=report.calibration and charts.calibration_chart(report.calibration),
        curve_chart=report.learning_curve and charts.learning_curve_chart(report.learning_curve),
        worst=worst,
        plates=_plates({number: _run_choices(report, number) for number in numbers}, report.gold.matcher, progress),
        picked=bool(maps),
    )


def concept_map_svg(report: Consistency, document_id: str) -> str:
    """One document's map with its key, as a file of its own."""
    numbers = _wanted({row.number: row.id for row in report.documents}, [document_id], 1)
    plate = _plates({numbers[0]: _panel_choices(report, numbers[0])}, None, no_progress)[0]
    badges = _badges([(each.name, each.program) for each in report.panel.coverage])
    return _render("map.svg", plate=plate, badges=badges)


def nets_svg(choices: Choices, matcher: Matcher) -> str:
    """The best lexical nets of one document, as a file of its own."""
    return _render("nets.svg", drawing=choices.net_picture(matcher).drawing)


def _wanted(ids: dict[int, str], asked: Collection[str], most: int) -> list[int]:
    if missing := sorted(set(asked) - set(ids.values())):
        remedy = f"Give the id of one that is, such as {next(iter(ids.values()))}."
        raise InputError(missing[0], "no such document is in the report", remedy)
    return [number for number, id in ids.items() if id in asked] if asked else list(ids)[:most]


def _panel_choices(report: Consistency, number: int) -> Choices:
    panel = report.panel
    return Choices(
        panel.documents[number], panel.choosers(number), panel.indexer[panel.document == number].tolist(), panel.terms
    )


def _run_choices(report: Evaluation, number: int) -> Choices:
    (document, subjects), answer = report.gold.records[number], report.run.answers[number]
    sets = (subjects, answer.terms[: report.cut or answer.chosen])
    choosers = {term: [who for who, own in enumerate(sets) if term in own] for each in sets for term in each}
    return Choices(document, choosers, [0, 1], report.gold.terms)


def _plates(documents: dict[int, Choices], matcher: Matcher | None, progress: Progress) -> list[Plate]:
    plates: list[Plate] = []
    for number, choices in documents.items():
        progress("Drawing the maps", len(plates), len(documents))
        document = choices.document
        nets = choices.net_picture(matcher) if matcher and document.text else None
        plates.append(Plate(number, document.id, document.title, choices.indexers, choices.concept_map(), nets))
    return plates


def _badges(indexers: Sequence[tuple[str, bool]]) -> list[Badge]:
    palettes = {False: cycle(_PEOPLE), True: cycle(_PROGRAMS)}
    return [
        Badge(number, name, program, *next(palettes[program])) for number, (name, program) in enumerate(indexers, 1)
    ]


def _render(template: str, **values: Any) -> str:
    return writable(_environment().get_template(template).render(values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("kvindex.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: round(value, 1) if isinstance(value, float) else value,
    )
    environment.globals |= {"say": wording, "size": drawing}
    environment.filters["thousands"] = "{:,}".format
    return environment
