// The document, with its evidence marked.

import { fill, h } from "../dom.js";

// The browser lays out only the blocks in view, and only those near it are marked, which is what keeps a book smooth.
const BLOCK_UNITS = 4000;
const CONTEXT_UNITS = 55;
const PARAGRAPH_END = /\n\s*\n/;

/** The server counts code points, and JavaScript UTF-16 units, of which an emoji or a rare ideograph has two. */
function unitCounter(text) {
  const wide = [...text.matchAll(/[\u{10000}-\u{10FFFF}]/gu)].map((match, before) => match.index - before);
  return (point) => {
    let [low, high] = [0, wide.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (wide[middle] < point) low = middle + 1;
      else high = middle;
    }
    return point + low;
  };
}

/** Ends at a line end if there is one near, else at a space. */
function blockEnd(text, start) {
  const ahead = text.slice(start + BLOCK_UNITS, start + 2 * BLOCK_UNITS);
  const gap = PARAGRAPH_END.exec(ahead) ?? /\n/.exec(ahead) ?? /[\s。]/.exec(ahead) ?? /[^\uD800-\uDBFF]/.exec(ahead);
  return gap && ahead.length === BLOCK_UNITS ? start + BLOCK_UNITS + gap.index + gap[0].length : text.length;
}

/** Joins the lines that a PDF or an old editor broke in mid-sentence. The length stays the same, and so the offsets. */
const reflowed = (text) =>
  text
    .replace(/(?<=\p{L}-)\r?\n(?=\p{Ll})/gu, (end) => "\u200B".repeat(end.length))
    .replace(/(?<=[^\r\n]{30})\r?\n(?=\p{Ll})|(?<=[^\r\n]{60}[\p{Ll},] ?)(?<!^.{0,300})\r?\n(?=\p{L})/gu, (end) =>
      " ".repeat(end.length),
    );

const overlap = (one, other) => one.start < other.end && one.end > other.start;

export class DocumentText {
  #blocks = [];
  #spans = [];

  constructor(element, original, title, choose) {
    const text = reflowed(original);
    Object.assign(this, { element, text, units: unitCounter(text) });
    const heading = /^\s*(.{1,300})\r?\n\s*\n/.exec(text);
    for (let start = 0, end; start < text.length; start = end) {
      const isTitle = !start && heading?.[1].trim() === title;
      end = isTitle ? heading[0].length : blockEnd(text, start);
      this.#blocks.push({ start, end, element: h(isTitle ? "div.block.title" : "div.block"), drawn: "[]" });
    }
    fill(
      element,
      this.#blocks.map((block) => fill(block.element, text.slice(block.start, block.end))),
    );
    element.addEventListener(
      "click",
      ({ target }) => target.dataset.key && getSelection().isCollapsed && choose(target.dataset.key),
    );

    const notice = (entries) => {
      for (const { target, isIntersecting } of entries)
        this.#blocks.find((each) => each.element === target).isNear = isIntersecting;
      this.#drawNear();
    };
    const observer = new IntersectionObserver(notice, { root: element.parentElement, rootMargin: "100% 0px" });
    for (const block of this.#blocks) observer.observe(block.element);
  }

  /** Marks all the chosen term's passages, and where the text names the other terms that are still in play. */
  mark(terms, chosen) {
    const inPlay = (term) => term.verdict === "accepted" || (term.group !== "unlikely" && term.verdict !== "rejected");
    const named = terms.filter((term) => term !== chosen && term.evidence?.occurrences && inPlay(term));
    this.#spans = [chosen, ...named].flatMap((term) =>
      (term?.evidence?.passages ?? []).map(({ start, end }, number) => ({
        start: this.units(start),
        end: this.units(end),
        key: term.key,
        kind: term === chosen ? "chosen" : (term.verdict ?? "open"),
        number,
      })),
    );
    this.#drawNear();
  }

  #drawNear() {
    for (const block of this.#blocks) if (block.isNear) this.#draw(block);
  }

  #draw(block) {
    const spans = this.#spans.filter((span) => overlap(span, block));
    const signature = JSON.stringify(spans);
    if (block.drawn === signature) return;
    block.drawn = signature;
    const edges = spans.flatMap(({ start, end }) => [start, end]).filter((at) => at > block.start && at < block.end);
    const cuts = [...new Set([block.start, ...edges, block.end])].sort((one, other) => one - other);
    const pieces = cuts.slice(1).map((end, at) => {
      const piece = this.text.slice(cuts[at], end);
      // Where passages overlap, the first wins: the chosen term's, then the best term's.
      const span = spans.find((each) => overlap(each, { start: cuts[at], end }));
      return span ? h(`mark.${span.kind}`, { "data-key": span.key, "data-number": span.number }, piece) : piece;
    });
    fill(block.element, pieces);
  }

  /** Brings one of the chosen term's passages into view. */
  reveal(number) {
    const span = this.#spans.find((each) => each.kind === "chosen" && each.number === number);
    for (const block of this.#blocks) if (span && overlap(span, block)) this.#draw(block);
    for (const mark of this.element.querySelectorAll("mark.current")) mark.classList.remove("current");
    const marks = this.element.querySelectorAll(
      `mark.chosen[data-key="${CSS.escape(span?.key)}"][data-number="${number}"]`,
    );
    for (const mark of marks) mark.classList.add("current");
    if (!marks.length) return;
    const [place, frame] = [marks[0], this.element.parentElement].map((each) => each.getBoundingClientRect());
    if (place.top < frame.top + 20 || place.bottom > frame.bottom - 20) marks[0].scrollIntoView({ block: "center" });
  }

  /** A passage with a few whole words of its paragraph on either side. */
  excerpt(passage) {
    const [start, end] = [this.units(passage.start), this.units(passage.end)];
    const [from, to] = [Math.max(start - CONTEXT_UNITS, 0), end + CONTEXT_UNITS];
    const [left, right] = [
      this.text.slice(from, start).split(PARAGRAPH_END),
      this.text.slice(end, to).split(PARAGRAPH_END),
    ];
    const before = from && left.length === 1 ? left[0].replace(/^(?:\S{0,25}\s+|[\uDC00-\uDFFF]?)/, "…") : left.at(-1);
    const after =
      to < this.text.length && right.length === 1
        ? right[0].replace(/(?:\s+\S{0,25}|[\uD800-\uDBFF]?)$/, "…")
        : right[0];
    return [before, h("mark", {}, this.text.slice(start, end)), after];
  }
}
