"""Suggestions as people read them in a terminal."""

import re
from collections.abc import Iterator, Sequence

from kvindex.cli.terminal import format_table, printable
from kvindex.documents.document import Document
from kvindex.documents.suggestion import Evidence, Passage, Suggestion

_CONTEXT = 36
_PASSAGES = 3


def format_summary(document: Document, suggestions: Sequence[Suggestion]) -> str:
    rows = [["", f"{each.score:.2f}", _qualified(each), each.uri, _reason(each)] for each in suggestions]
    return _heading(document, suggestions) + format_table(rows) + "\n"


def format_explained(document: Document, suggestions: Sequence[Suggestion]) -> str:
    parts = [_heading(document, suggestions)]
    for each in suggestions:
        parts.append("\n" + format_table([["", f"{each.score:.2f}", _qualified(each), each.uri]]))
        reasons = [("rule", name) for name in each.rules]
        reasons += _reasons(document.text, each.evidence) if each.evidence else ()
        parts.append(format_table([" " * 6, *row] for row in reasons))
    return "".join(parts) + "\n"


def _heading(document: Document, suggestions: Sequence[Suggestion]) -> str:
    return printable(f"{document.id}: {document.title}") + ("\n" if suggestions else "\n  No terms were found.\n")


def _qualified(suggestion: Suggestion) -> str:
    return " / ".join([suggestion.label, *(each.value for each in suggestion.qualifiers)])


def _reason(suggestion: Suggestion) -> str:
    return "; ".join(filter(None, [_main_reason(suggestion.evidence), *(f"rule: {name}" for name in suggestion.rules)]))


def _main_reason(evidence: Evidence | None) -> str:
    if evidence is None:
        return ""
    if evidence.occurrences:
        return f"“{_one_line(evidence.passages[0].text)}” ×{evidence.occurrences}"
    if matched := [each.text for each in evidence.passages if each.kind == "rule"]:
        return f"“{_one_line(matched[0])}”"
    if evidence.similar_records:
        return "as in " + ", ".join(record.document_id for record in evidence.similar_records)
    leads = {"linked concept": "linked to", "label word": "from the words", "telling word": "often goes with"}
    for kind, lead in leads.items():
        if texts := [f"“{_one_line(each.text)}”" for each in evidence.passages if each.kind == kind]:
            return f"{lead} {', '.join(texts[:_PASSAGES])}"
    return evidence.features[0].description if evidence.features else ""


def _reasons(text: str, evidence: Evidence) -> Iterator[tuple[str, str]]:
    yield "occurs", {0: "never", 1: "once"}.get(evidence.occurrences, f"{evidence.occurrences:,} times")
    for passage in evidence.passages[:_PASSAGES]:
        yield (
            "rule's match" if passage.kind == "rule" else passage.kind,
            f"{_in_context(text, passage)}  ({passage.start}–{passage.end})",
        )
    if chain := evidence.chain:
        members = [f"{member.label} ×{member.occurrences}" for member in chain.members]
        others = [f"{chain.size - len(members)} more"] if chain.size > len(members) else []
        yield "chain", f"{', '.join(members + others)}  (score {chain.score})"
    for record in evidence.similar_records:
        yield "similar record", f"{record.document_id}: {record.title}  ({record.similarity:.2f})"
    for number, feature in enumerate(evidence.features):
        yield "" if number else "weighed most", f"{feature.weight:+.2f} {feature.description}"


def _in_context(text: str, passage: Passage) -> str:
    before, after = text[max(passage.start - _CONTEXT, 0) : passage.start], text[passage.end : passage.end + _CONTEXT]
    if passage.start > _CONTEXT:
        before = "…" + re.sub(r"^\S*\s", "", before)
    if passage.end + _CONTEXT < len(text):
        after = re.sub(r"\s\S*$", "", after) + "…"
    return _one_line(f"{before}[{passage.text}]{after}")


def _one_line(text: str) -> str:
    return " ".join(text.split())
