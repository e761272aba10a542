// The review page's state, and everything that an indexer can do to it.

import { byId, counted } from "../dom.js";
import { get, withQuery } from "../http.js";
import * as asking from "./asking.js";
import { drawDetail, LINKS } from "./detail.js";
import { TermList } from "./list.js";
import { keyOf, Review } from "./saving.js";
import { drawStatus, say } from "./status.js";
import { Terms } from "./terms.js";
import { DocumentText } from "./text.js";

const JUDGE_AFTER_MS = 300;

function decision(term, verdict, changes = {}) {
  const kept = verdict !== "accepted" ? null : term.verdict === "accepted" ? term.decision : term.asGiven;
  return {
    uri: term.uri,
    label: term.label,
    verdict,
    major: kept?.major ?? false,
    subheadings: kept?.subheadings ?? [],
    ...changes,
  };
}

export class Desk {
  #concepts = new Map();
  #judged = "";
  #leaving = false;
  chosen = null;
  passage = 0;
  expert = false;

  constructor(urls, work) {
    Object.assign(this, {
      urls,
      blind: work.blind,
      terms: new Terms(work),
      review: new Review(urls.changes, work.review),
    });
    this.text = new DocumentText(byId("text"), work.text, document.querySelector("h1").title, (key) =>
      this.choose(this.terms.get(key), false),
    );
    this.list = new TermList(byId("terms"), this);
    this.review.addEventListener("change", () => this.draw());
    this.draw();
    this.choose(this.terms.all.find((term) => !term.verdict && term.group !== "unlikely") ?? this.terms.all[0], false);
  }

  get locked() {
    return this.review.saved.locked;
  }

  draw() {
    this.terms.follow(this.review.decisions);
    const all = this.terms.all;
    if (!all.includes(this.chosen)) this.chosen = all[0];
    byId("no-terms").hidden = all.length > 0;
    this.list.draw(all, this.chosen, this.locked);
    this.text.mark(all, this.chosen);
    const browse = (uri) => withQuery(this.urls.browse, { uri });
    const context = {
      actions: this,
      text: this.text,
      passage: this.passage,
      locked: this.locked,
      expert: this.expert,
      browse,
    };
    drawDetail(byId("detail"), this.chosen, this.#concepts.get(this.chosen?.uri)?.value, context);
    drawStatus(this.review, this.terms);
    clearTimeout(this.judging);
    if (!this.blind && !this.review.waiting.length) this.judging = setTimeout(() => this.#judge(), JUDGE_AFTER_MS);
  }

  /** Asks for the evidence of the accepted terms, and which of them are outliers. */
  async #judge() {
    const accepted = this.terms.accepted.map(keyOf).join(" ");
    if (accepted === this.#judged) return;
    this.#judged = accepted;
    const answer = await get(this.urls.judgements).catch(() => say("The terms could not be checked for outliers."));
    if (!answer || accepted !== this.#judged) return;
    this.terms.judge(answer.judgements);
    this.draw();
  }

  /** Resolves to what the vocabulary says of a term, or to an Error. */
  #concept({ uri }) {
    if (!this.#concepts.has(uri) || this.#concepts.get(uri).value instanceof Error) {
      const entry = {};
      entry.promise = get(this.urls.concept, { uri })
        .catch((failure) => failure)
        .then((value) => {
          entry.value = value;
          if (this.chosen?.uri === uri) this.draw();
          return value;
        });
      this.#concepts.set(uri, entry);
    }
    return this.#concepts.get(uri).promise;
  }

  choose = (term, reveal = true) => {
    if (term) Object.assign(this, { chosen: term, passage: 0 });
    if (term?.uri) this.#concept(term);
    this.draw();
    this.list.focus();
    byId("detail").scrollTop = 0;
    if (reveal) this.text.reveal(0);
  };

  move(by) {
    const all = this.terms.all;
    this.choose(all[all.indexOf(this.chosen) + by] ?? this.chosen);
  }

  showPassage = (number) => {
    const count = this.chosen?.evidence?.passages.length;
    if (!count) return;
    this.passage = (number + count) % count;
    this.draw();
    this.text.reveal(this.passage);
  };

  #decide(...decisions) {
    if (this.locked) return say("This document is signed off, so its terms cannot be changed.");
    if (decisions.length) this.review.change("decide", decisions);
  }

  /** The one way to reject a proposal is to withdraw it. */
  set(term, verdict) {
    if (!term || term.verdict === verdict) return;
    if (term.uri) this.#decide(decision(term, verdict));
    else if (verdict === "rejected" && term.verdict) this.#decide(decision(term, null));
  }

  toggle = (term, verdict) => {
    // A term of the record is never undecided: it stays unless it is rejected.
    const otherwise = term.inRecord ? (verdict === "accepted" ? "rejected" : "accepted") : null;
    this.set(term, term.verdict === verdict ? otherwise : verdict);
    this.choose(term, false);
  };

  toggleMajor = (term) => {
    if (!term?.uri) return;
    this.#decide(decision(term, "accepted", { major: !term.decision?.major }));
    this.choose(term, false);
  };

  acceptSuggested() {
    const open = this.terms.all.filter((term) => term.group === "likely" && !term.verdict);
    this.#decide(...open.map((term) => decision(term, "accepted")));
    if (!this.locked) say(`Accepted ${counted(open.length, "suggestion")}.`);
  }

  add(concept) {
    const term = this.terms.add(concept, "added");
    this.set(term, "accepted");
    this.choose(term);
  }

  propose(text) {
    if (this.locked) return this.#decide();
    asking.askProposal(text, async (label) => {
      // The vocabulary may have it after all, as a synonym.
      const { results } = await get(byId("add").dataset.url, { q: label }).catch(() => ({ results: [] }));
      const known = results.find((each) => each.matched.toLowerCase() === label.toLowerCase());
      if (known) {
        say(`The vocabulary has “${known.label}” for this, which was added.`);
        return this.add(known);
      }
      this.#decide(decision({ uri: null, label }, "proposed"));
      this.choose(this.terms.get(label));
    });
  }

  replace = (term, concept) => {
    if (concept.uri === term.uri) return;
    const isReplacement = !this.terms.get(concept.uri);
    const other = Object.assign(this.terms.add(concept, term.group, term), { isReplacement });
    const major = Boolean(term.decision?.major || other.decision?.major);
    if (term.decision?.subheadings.length)
      say("The subheadings stayed behind. Press S to attach those that the new term allows.");
    this.#decide(decision(term, "rejected"), decision(other, "accepted", { major }));
    this.choose(other);
  };

  async #withConcept(isPossible, otherwise, ask) {
    const term = this.chosen;
    if (this.locked) return this.#decide();
    if (!term?.uri) return;
    const concept = this.#concepts.get(term.uri)?.value?.uri
      ? this.#concepts.get(term.uri).value
      : await this.#concept(term);
    if (concept instanceof Error) say(concept.message);
    else if (isPossible(concept)) ask(term, concept);
    else say(`“${term.label}” ${otherwise}.`);
  }

  askReplacement = () =>
    this.#withConcept(
      (concept) => Object.keys(LINKS).some((kind) => concept[kind].length),
      "has no linked terms",
      (term, concept) => asking.askReplacement(term, concept, (other) => this.replace(term, other)),
    );

  askSubheadings = () =>
    this.#withConcept(
      (concept) => concept.subheadings.length,
      "takes no subheadings",
      (term, concept) =>
        asking.askSubheadings(term, concept, (name) => {
          const now = term.decision?.subheadings ?? [];
          const subheadings = now.includes(name) ? now.filter((each) => each !== name) : [...now, name];
          this.#decide(decision(term, "accepted", { subheadings }));
        }),
    );

  async undo() {
    if (this.locked) return this.#decide();
    const answer = await this.review.change("undo");
    if (!answer) return;
    say(answer.undone?.text ?? "There is nothing to undo.");
    if (answer.undone && !this.review.waiting.length) this.choose(this.terms.get(answer.undone.term));
  }

  async finish(isSure = false) {
    if (this.#leaving) return;
    const isDone = this.review.saved.finished || this.locked;
    if (!isDone && !isSure && !this.terms.accepted.length) return byId("none-accepted").showModal();
    this.#leaving = true;
    if (isDone || (await this.review.change("finish"))) this.next();
    this.#leaving = false;
  }

  /** The next page is asked for only when every change has been stored. */
  next() {
    if (this.review.problem) say("Some changes were not saved. See the message at the top.");
    else if (!this.review.waiting.length) byId("next").submit();
    else this.review.addEventListener("change", () => this.review.problem || this.next(), { once: true });
  }
}
