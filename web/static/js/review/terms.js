// Every term that the page lists, from whatever source, in an order that does not change under the indexer's hands.

import { keyOf } from "./saving.js";

export const GROUPS = {
  likely: "Suggested",
  record: "Already in the record",
  others: "Chosen by indexers",
  added: "Added",
  unlikely: "Less likely",
};

export class Terms {
  #terms = new Map();

  constructor({ suggestions, record, others, automatic, is_sign_off: isSignOff }) {
    for (const each of suggestions.filter((each) => each.likely)) this.add(each, "likely");
    for (const each of automatic) this.add(each, "likely").automatic = true;
    for (const each of record) Object.assign(this.add(each, "record"), { inRecord: true, asGiven: each });
    for (const { name, terms } of others) {
      for (const each of terms) this.add(each, "others").choosers.push({ name, ...each });
    }
    // A reviser who accepts an indexer's term takes its star and subheadings with it.
    for (const term of this.all.filter(({ choosers }) => isSignOff && choosers.length)) {
      const subheadings = [...new Set(term.choosers.flatMap((each) => each.subheadings))];
      term.asGiven = { major: term.choosers.some((each) => each.major), subheadings };
    }
    for (const each of suggestions.filter((each) => !each.likely)) Object.assign(this.add(each, "unlikely"), each);
  }

  /** The listed term, which is put in the group if it is new. */
  add({ uri, label, notation, score, evidence, rules = [], qualifiers = [] }, group, after = null) {
    const key = keyOf({ uri, label });
    if (!this.#terms.has(key)) {
      const term = { key, uri, label, notation, score, evidence, rules, qualifiers, group, choosers: [], doubts: [] };
      const terms = [...this.#terms.values()];
      terms.splice(after ? terms.indexOf(after) + 1 : terms.length, 0, term);
      this.#terms = new Map(terms.map((each) => [each.key, each]));
    }
    return this.#terms.get(key);
  }

  get(key) {
    return this.#terms.get(key);
  }

  /** Follow the decisions: each needs a row, and a proposal that was withdrawn needs none. */
  follow(decisions) {
    for (const each of decisions.values()) if (each.verdict) this.add(each, "added");
    for (const term of this.all) {
      term.decision = decisions.get(term.key);
      term.verdict = term.decision?.verdict ?? null;
      if (!term.uri && !term.decision && term.group === "added") this.#terms.delete(term.key);
    }
  }

  /** The model's view of the accepted terms. */
  judge(judgements) {
    for (const term of this.all) term.doubts = [];
    for (const { uri, score, evidence, doubts } of judgements) {
      const term = this.get(uri);
      if (term) Object.assign(term, { doubts, score: term.score ?? score, evidence: term.evidence ?? evidence });
    }
  }

  get all() {
    const terms = [...this.#terms.values()];
    return Object.keys(GROUPS).flatMap((group) => terms.filter((term) => term.group === group));
  }

  get accepted() {
    return this.all.filter((term) => term.verdict === "accepted");
  }
}
