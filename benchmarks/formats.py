"""The same records in each format that kvindex reads, for timing the readers."""

import csv
import textwrap
from html import escape
from pathlib import Path

Abstracts = list[tuple[str, str]]  # title and text

# What opens a file, each record, and what closes the file.
_TEMPLATES = {
    "nbib": ("", "PMID- {id}\nTI  - {title}\nAB  - {text}\nMH  - Humans\n\n", ""),
    "ris": ("", "TY  - JOUR\nID  - {id}\nTI  - {title}\nAB  - {text}\nER  - \n\n", ""),
    "bib": ("", "@article{{a{id},\n  title = {{{title}}},\n  abstract = {{{text}}}\n}}\n", ""),
    "pubmed.xml": (
        "<PubmedArticleSet>",
        "<PubmedArticle><MedlineCitation><PMID>{id}</PMID><Article><ArticleTitle>{title}</ArticleTitle><Abstract>"
        "<AbstractText>{text}</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>",
        "</PubmedArticleSet>",
    ),
    "nxml": ("<article><front/><body>", "<sec><title>{title}</title><p>{text}</p></sec>", "</body></article>"),
    "html": ("<!doctype html><html><body>", "<h2>{title}</h2><p>{text}</p>", "</body></html>"),
    "md": ("", "## {title}\n\n{text}\n\n", ""),
}


def write_all(stem: Path, texts: list[str]) -> None:
    """Write STEM.csv, STEM.ris and so on. Formats that hold one document get the records as its sections."""
    plain = str.maketrans("{}\\\n", "()/ ")
    abstracts = [(text[:80].translate(plain), text[80:].translate(plain)) for text in texts]
    for suffix, (opening, template, closing) in _TEMPLATES.items():
        quote = escape if opening else str
        parts = [template.format(id=n, title=quote(one), text=quote(two)) for n, (one, two) in enumerate(abstracts, 1)]
        stem.with_suffix(f".{suffix}").write_text(opening + "".join(parts) + closing, "utf-8")
    _tables(stem, abstracts)
    _docx(stem.with_suffix(".docx"), abstracts)
    _pdf(stem.with_suffix(".pdf"), abstracts)


def _tables(stem: Path, abstracts: Abstracts) -> None:
    from openpyxl import Workbook

    rows, book = [("title", "abstract"), *abstracts], Workbook(write_only=True)
    with stem.with_suffix(".csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(stem.with_suffix(".xlsx"))


def _docx(path: Path, abstracts: Abstracts) -> None:
    from docx import Document

    document = Document()
    for title, text in abstracts:
        document.add_paragraph(title + text)
    document.save(str(path))


def _pdf(path: Path, abstracts: Abstracts) -> None:
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    text = " ".join(title + text for title, text in abstracts).encode("ascii", "ignore").decode()
    lines = textwrap.wrap(text, 200)
    with rc_context({"pdf.use14corefonts": True, "font.weight": "medium"}), PdfPages(path) as pages:
        for first in range(0, len(lines), 50):
            page = Figure(figsize=(12, 8))
            page.text(0, 0, "\n".join(lines[first : first + 50]), size=7, parse_math=False)
            pages.savefig(page)
