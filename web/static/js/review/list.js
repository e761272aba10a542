// The list of terms, each with its score and its buttons.

import { bar, fill, h } from "../dom.js";
import { GROUPS } from "./terms.js";

const badge = (kind, text) => h(`span.badge${kind}`, {}, text);

export const heading = ({ label, major, subheadings = [] }) =>
  `${major ? "*" : ""}${[label, ...subheadings].join("/")}`;

function notes(term) {
  const { decision } = term;
  return [
    (decision?.subheadings ?? []).map((name) => h("span.subheading", {}, `/${name}`)),
    term.qualifiers.length > 0 && h("span.qualifiers", {}, term.qualifiers.map((each) => each.value).join(", ")),
    !term.uri && badge(".info", "Proposed"),
    term.verdict === "accepted" && term.doubts.length > 0 && badge(".warn", "Outlier"),
    term.rules.map((name) => badge(".info", `Rule: ${name}`)),
    term.isReplacement && badge("", "Replacement"),
    term.automatic && badge("", "Automatic"),
    term.inRecord && term.group !== "record" && badge("", "In the record"),
    term.choosers.map(({ name, verdict }) =>
      verdict === "rejected" ? badge(".bad", `${name} rejected`) : badge("", name),
    ),
  ]
    .flat()
    .filter(Boolean);
}

function row(term, isChosen, actions, locked) {
  const toggle = (kind, name, key, pressed, act) =>
    h(`button.toggle.${kind}`, {
      "aria-label": `${name} ${term.label}`,
      "aria-pressed": pressed,
      title: `${name} (${key})`,
      tabindex: -1,
      disabled: locked || (!term.uri && !(kind === "reject" && term.verdict)) ? "" : null,
      onclick: () => act(term),
    });
  const said = [term.verdict, term.decision?.major && "major", term.decision?.unsaved && "not saved yet"].filter(
    Boolean,
  );
  const extras = [...notes(term), ...(term.decision?.failed ? [badge(".bad", "Not saved")] : [])];
  return h(
    `li.term.${term.verdict ?? "open"}${term.decision?.unsaved ? ".unsaved" : ""}`,
    { "aria-current": isChosen || null },
    h(
      "button.name",
      { tabindex: isChosen ? 0 : -1, onclick: () => actions.choose(term) },
      h("span.label", {}, term.label),
      said.length > 0 && h("span.unseen", {}, ` (${said.join(", ")})`),
      extras.length > 0 && h("span.notes", {}, extras),
    ),
    term.score != null && h("span.score", {}, `${Math.round(100 * term.score)}%`, bar(term.score)),
    toggle("major", "Major", "M", Boolean(term.decision?.major), actions.toggleMajor),
    toggle("accept", "Accept", "A", term.verdict === "accepted", (own) => actions.toggle(own, "accepted")),
    toggle("reject", "Reject", "R", term.verdict === "rejected", (own) => actions.toggle(own, "rejected")),
  );
}

export class TermList {
  #rows = new Map();
  #groups = new Map();

  constructor(element, actions) {
    Object.assign(this, { element, actions });
    for (const [group, title] of Object.entries(GROUPS)) {
      this.#groups.set(group, h("section", {}, h("h2", {}, title), h("ul")));
    }
    element.append(...this.#groups.values());
  }

  /** Only rows that changed are made again, so that a save does not swallow a click that is under way. */
  draw(terms, chosen, locked) {
    const hadFocus = this.element.contains(document.activeElement);
    for (const [group, section] of this.#groups) {
      const rows = terms.filter((term) => term.group === group).map((term) => this.#row(term, term === chosen, locked));
      const list = section.lastChild;
      if (rows.length !== list.children.length || rows.some((each, at) => each !== list.children[at])) fill(list, rows);
      section.hidden = !rows.length;
    }
    if (hadFocus && !this.element.contains(document.activeElement)) this.focus(true);
  }

  #row(term, isChosen, locked) {
    const fresh = row(term, isChosen, this.actions, locked);
    const old = this.#rows.get(term.key);
    if (old?.term === term && old.element.isEqualNode(fresh)) return old.element;
    if (old?.element.isConnected) old.element.replaceWith(fresh);
    this.#rows.set(term.key, { term, element: fresh });
    return fresh;
  }

  focus(stay = false) {
    const current = this.element.querySelector("[aria-current]");
    (current?.firstChild ?? this.element).focus({ preventScroll: true });
    if (!stay) current?.scrollIntoView({ block: "nearest" });
  }
}
