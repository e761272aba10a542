// The chosen term: its passages, its notes, and the linked terms that could replace it.

import { counted, fill, h } from "../dom.js";
import { termExpertise } from "./expert.js";
import { heading } from "./list.js";

const PASSAGES_SHOWN = 3;
const LINKS_SHOWN = 8;
export const LINKS = { broader: "Broader", narrower: "Narrower", related: "Related" };

export const part = (title, ...content) => h("section", {}, h("h3", {}, title), content);

function passages({ evidence }, { text, actions, passage }) {
  if (!evidence) return null;
  const all = evidence.passages;
  if (!all.length) return part("Passages", h("p.soft", {}, "The text never names it, nor any linked term."));
  const first = passage - (passage % PASSAGES_SHOWN);
  const step = (name, by, key) =>
    h(
      "button.quiet.small",
      {
        "data-place": name,
        "aria-label": `${name} passage`,
        title: `${name} passage (${key})`,
        onclick: () => actions.showPassage(passage + by),
      },
      by > 0 ? "›" : "‹",
    );
  const count = `${passage + 1} of ${all.length}${evidence.occurrences > all.length ? ` (${counted(evidence.occurrences, "mention")})` : ""}`;
  return h(
    "section",
    {},
    h(
      "div.line",
      {},
      h("h3", {}, "Passages"),
      all.length > 1 && [h("small", {}, count), step("Previous", -1, "Shift+N"), step("Next", 1, "N")],
    ),
    !evidence.occurrences && h("p.soft", {}, "The text never names it. These words point to it:"),
    all.slice(first, first + PASSAGES_SHOWN).map((each, at) => {
      const attributes = { "data-place": `passage ${at}`, "aria-current": first + at === passage || null };
      return h("button.passage", { ...attributes, onclick: () => actions.showPassage(first + at) }, text.excerpt(each));
    }),
  );
}

function links(term, concept, kind, { actions, locked, browse }) {
  if (!concept[kind].length) return null;
  const item = (other) =>
    h(
      "li",
      {},
      h("a", { href: browse(other.uri), target: "_blank" }, other.label),
      !locked &&
        h(
          "button.quiet.small",
          { "aria-label": `Replace with ${other.label}`, onclick: () => actions.replace(term, other) },
          "Replace",
        ),
    );
  const more = concept[kind].length - LINKS_SHOWN;
  return part(
    LINKS[kind],
    h("ul.links", {}, concept[kind].slice(0, LINKS_SHOWN).map(item)),
    more > 0 && h("button.link", { onclick: actions.askReplacement }, `${more.toLocaleString("en")} more…`),
  );
}

function fromVocabulary(term, concept, context) {
  if (concept instanceof Error) return h("p.notice.warning", {}, concept.message);
  return [
    Object.keys(LINKS).map((kind) => links(term, concept, kind, context)),
    concept.synonyms.length > 0 && part("Used for", h("p.soft", {}, concept.synonyms.join("; "))),
  ];
}

function sections(term, concept, context) {
  const { actions, locked, expert } = context;
  const choices = term.choosers
    .filter((each) => each.verdict !== "rejected")
    .map((each) => h("li", {}, h("b", {}, each.name), ` ${heading(each)}`));
  return [
    h(
      "header",
      {},
      h("h2", {}, term.label),
      h(
        "small",
        {},
        term.uri ? (term.notation ?? term.uri) : "Proposed for the vocabulary. It is neither exported nor learned.",
      ),
      !locked &&
        concept?.subheadings?.length > 0 &&
        h(
          "button.small",
          { "data-place": "subheadings", onclick: actions.askSubheadings },
          "Subheadings ",
          h("kbd", {}, "S"),
        ),
    ),
    term.verdict === "accepted" &&
      term.doubts.length > 0 &&
      h("p.notice.warning", {}, h("b", {}, "An outlier: "), `${term.doubts.join("; ")}.`),
    term.rules.length > 0 && part("House rules", h("p", {}, term.rules.join("; "))),
    term.qualifiers.length > 0 &&
      part("Qualifiers", h("p", {}, term.qualifiers.map((each) => `${each.kind}: ${each.value}`).join("; "))),
    choices.length > 0 && part("Chosen by", h("ul.plain", {}, choices)),
    concept?.notes?.length > 0 &&
      part(
        "Scope note",
        concept.notes.map((note) => h("p", {}, note)),
      ),
    passages(term, context),
    expert && termExpertise(term, concept),
    concept && fromVocabulary(term, concept, context),
  ];
}

export function drawDetail(element, term, concept, context) {
  const place = element.contains(document.activeElement) && document.activeElement.dataset.place;
  fill(
    element,
    term ? sections(term, concept, context) : h("p.empty", {}, "Choose a term to see its notes and its linked terms."),
  );
  if (place) element.querySelector(`[data-place="${place}"]`)?.focus();
}
